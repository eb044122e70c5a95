"""Where MXNet 1.9 and 2.0 conflict. Each conflict is a field here and a row in docs/migrating.md."""

import os
from dataclasses import dataclass, field, fields, replace
from typing import TypeVar

T = TypeVar("T")


def _conflict(in_1_9: T, in_2_0: T) -> T:
    return field(default=in_1_9, metadata={"2.0": in_2_0})


@dataclass
class Dialect:
    """One version's side of every conflict. The defaults are 1.9's."""

    version: str = _conflict("1.9.1", "2.0.0")
    numpy_at_import: bool = _conflict(False, True)
    structural_names: bool = _conflict(False, True)
    children_by_reference: bool = _conflict(False, True)
    saves_npz: bool = _conflict(False, True)
    traces_overridden_forward: bool = _conflict(False, True)
    unknown_dim: int = _conflict(0, -1)
    fused_rnn_parameter: bool = _conflict(False, True)
    cells_take_activations_first: bool = _conflict(False, True)
    group_norm_per_channel: bool = _conflict(False, True)
    hybrid_lambda_takes_f: bool = _conflict(True, False)
    sequential_spreads_outputs: bool = _conflict(False, True)
    revised_losses: bool = _conflict(False, True)
    np_array_keeps_dtype: bool = _conflict(True, False)
    np_full_keeps_integers: bool = _conflict(False, True)
    float_scalar_gives_float64: bool = _conflict(False, True)
    npi_graph_names: bool = _conflict(False, True)
    npx_own_signatures: bool = _conflict(False, True)
    attach_grad_cuts_graph: bool = _conflict(True, False)
    fully_connected_no_bias: bool = _conflict(False, True)
    cast_transform_gives_tuple: bool = _conflict(False, True)
    revised_optimizers: bool = _conflict(False, True)
    revised_quantization: bool = _conflict(False, True)
    revised_executor: bool = _conflict(False, True)
    revised_metrics: bool = _conflict(False, True)
    hooks_see_symbols: bool = _conflict(True, False)
    loads_through_load_dict: bool = _conflict(False, True)
    lower_case_op_name: bool = _conflict(False, True)
    loader_splits_lists: bool = _conflict(False, True)
    workers_load_float32: bool = _conflict(False, True)
    transposed_repr_reads_forward: bool = _conflict(False, True)


DIALECTS = {"1.9": Dialect(), "2.0": Dialect(**{each.name: each.metadata["2.0"] for each in fields(Dialect)})}


def _chosen() -> Dialect:
    name = os.environ.get("MIXTAPE_API") or "1.9"
    if name not in DIALECTS:
        raise ValueError(f"MIXTAPE_API is {name!r}; it must be one of {', '.join(DIALECTS)}")
    return replace(DIALECTS[name])


# Read its fields when they are needed, not at import: the tests run both dialects in one process.
dialect = _chosen()
# For the engine: an operator's ``Choice`` attributes are named as these fields.
CHOICES = vars(dialect)
