import numpy as np

from op_cases import Case, normal

CASES = [
    Case("Concat", [normal(2, 1), normal(2, 3)]),
    Case("Concat", [normal(1, 2), normal(2, 2), normal(1, 2)], {"dim": -2}),
    Case("Concat", [normal(1, 2), normal(3)], {"dim": None}, reference=lambda *xs: np.concatenate(xs, None)),
    Case("_rnn_param_concat", [normal(2), normal(3)], {"dim": 0}),
    Case("stack", [normal(2, 3)] * 2),
    Case("stack", [normal(2, 3)] * 2, {"axis": -1}),
    Case("SliceChannel", [normal(2, 4)], {"num_outputs": 2}),
    Case("SliceChannel", [normal(2, 4)], {"num_outputs": 1}),
    Case("SliceChannel", [normal(2, 3)], {"num_outputs": 3, "axis": -1, "squeeze_axis": True}),
    Case("SliceChannel", [normal(2, 1)], {"num_outputs": 2, "axis": 0, "squeeze_axis": True}),
    Case("SliceChannel", [normal(2)], {"num_outputs": 2, "axis": 0, "squeeze_axis": True}, record_gradient=False),
    Case("_split_v2", [normal(2, 5)], {"indices": (0, 1, 3)}),
    Case("_split_v2", [normal(2, 3)], {"indices": (), "sections": 2, "axis": 0, "squeeze_axis": True}),
    Case("_split_v2", [normal(2, 7)], {"indices": (), "sections": 3}, lambda a: np.array_split(a, 3, 1)),
]
