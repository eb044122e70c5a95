"""Where MXNet 1.9 and 2.0 conflict. Each conflict is a field here and a row in docs/migrating.md."""

import os
from dataclasses import dataclass, replace


@dataclass
class Dialect:
    """One version's side of every conflict. The defaults are 1.9's."""

    version: str = "1.9.1"
    numpy_at_import: bool = False
    structural_names: bool = False
    saves_npz: bool = False
    traces_overridden_forward: bool = False
    unknown_dim: int = 0
    fused_rnn_parameter: bool = False
    group_norm_per_channel: bool = False
    hybrid_lambda_takes_f: bool = True
    sequential_spreads_outputs: bool = False
    revised_losses: bool = False
    np_array_keeps_dtype: bool = True
    np_full_keeps_integers: bool = False
    float_scalar_gives_float64: bool = False
    npi_graph_names: bool = False
    npx_own_signatures: bool = False
    attach_grad_cuts_graph: bool = True
    fully_connected_no_bias: bool = False
    cast_transform_gives_tuple: bool = False
    revised_optimizers: bool = False
    revised_metrics: bool = False
    loader_splits_lists: bool = False
    workers_load_float32: bool = False
    transposed_repr_reads_forward: bool = False


DIALECTS = {
    "1.9": Dialect(),
    "2.0": Dialect(
        version="2.0.0",
        numpy_at_import=True,
        structural_names=True,
        saves_npz=True,
        traces_overridden_forward=True,
        unknown_dim=-1,
        fused_rnn_parameter=True,
        group_norm_per_channel=True,
        hybrid_lambda_takes_f=False,
        sequential_spreads_outputs=True,
        revised_losses=True,
        np_array_keeps_dtype=False,
        np_full_keeps_integers=True,
        float_scalar_gives_float64=True,
        npi_graph_names=True,
        npx_own_signatures=True,
        attach_grad_cuts_graph=False,
        fully_connected_no_bias=True,
        cast_transform_gives_tuple=True,
        revised_optimizers=True,
        revised_metrics=True,
        loader_splits_lists=True,
        workers_load_float32=True,
        transposed_repr_reads_forward=True,
    ),
}


def _chosen() -> Dialect:
    name = os.environ.get("MIXTAPE_API") or "1.9"
    if name not in DIALECTS:
        raise ValueError(f"MIXTAPE_API is {name!r}; it must be one of {', '.join(DIALECTS)}")
    return replace(DIALECTS[name])


# Read its fields when they are needed, not at import: the tests run both dialects in one process.
dialect = _chosen()
# For the engine: an operator's ``Choice`` attributes are named as these fields.
CHOICES = vars(dialect)
