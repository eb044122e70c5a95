"""The outputs that MXNet names otherwise than ``output``, or ``output0``, ``output1`` and so on if there are several.

People cut graphs by these names. A lone ``output0`` has further outputs beside it in MXNet, which no symbol shows.
"""

from mixtape.core.attributes import Attrs
from mixtape.core.registry import find

_NAMES = {
    ("output0",): """
        CTCLoss sort _contrib_box_nms _image_random_crop _linalg_det _npi_det _npi_norm _npi_normal_n
    """,
    ("output0", "output1", "output2"): "_contrib_quantize _contrib_quantize_v2 _contrib_requantize",
    ("out",): "_npi_concatenate _npi_dstack _npi_hstack _npi_matmul",
    ("output", "out_state"): "_contrib_hawkesll",
    ("context_vec",): "_contrib_sldwin_atten_context",
    ("mask",): "_contrib_sldwin_atten_mask_like",
    ("score",): "_contrib_sldwin_atten_score",
    ("loss",): "make_loss",
    ("std",): "_npi_std",
    ("var",): "_npi_var",
}


def _of_topk(attrs: Attrs) -> tuple[str, ...]:
    return {"both": ("output0", "output1"), "value": ("output0",)}.get(attrs.ret_typ, ("output",))


def name_outputs() -> None:
    """Give these names to the operators, once all are registered."""
    for names, operators in _NAMES.items():
        for name in operators.split():
            find(name).options["output_names"] = names
    find("topk").options["output_names"] = _of_topk
