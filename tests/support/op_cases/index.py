import numpy as np

from op_cases import Case, floats, integers, normal


def ints(values):
    return np.array(values, dtype="int32")


def assigned(lhs, rhs, indices):
    result = lhs.copy()
    result[tuple(indices)] = rhs
    return result


WILD = ints([[0, -1], [4, 2]])
PLACES = ints([[1, 0], [2, 1]])
FORWARD = {"record_gradient": False}

CASES = [
    Case("take", [normal(3, 2), floats([2, 0, 2])], differentiable=(0,)),
    # The original's gradient loses an index that was out of range.
    *[Case("take", [normal(2, 3), WILD], {"axis": -1, "mode": mode}, **FORWARD) for mode in ("clip", "wrap")],
    Case("take", [normal(2, 3, 2), PLACES], {"axis": 1, "mode": "raise"}),
    Case("batch_take", [normal(3, 2), ints([1, 0, 5])], **FORWARD),
    Case("pick", [normal(3, 2), floats([1, -1, 5])], differentiable=(0,)),
    Case("pick", [normal(2, 3, 2), WILD], {"axis": 1, "mode": "wrap", "keepdims": True}),
    Case("pick", [normal(2, 3), ints([[2], [0]])]),
    Case("pick", [normal(3), ints([2])]),
    Case("fill_element_0index", [normal(2, 3), normal(2), floats([2, 0])], differentiable=(0, 1), **FORWARD),
    Case("one_hot", [WILD], {"depth": 3}),
    Case("one_hot", [floats([1, 0])], {"depth": 2, "on_value": 8, "off_value": -1, "dtype": "int32"}),
    Case("_onehot_encode", [ints([2, 0]), normal(2, 3)], reference=lambda at, like: np.eye(3)[at]),
    Case("gather_nd", [normal(2, 3, 2), PLACES]),
    Case("gather_nd", [normal(2, 3), ints([[[1, 1], [0, -1]]])], **FORWARD),
    Case("gather_nd", [normal(2, 3), ints([[1, 1]])]),
    Case("scatter_nd", [normal(2, 2), PLACES], {"shape": (2, 3, 2)}),
    Case("_backward_gather_nd", [normal(3), ints([[1, 1, 0]])], {"shape": (3,)}),
    Case("_scatter_set_nd", [normal(2, 3), normal(2), PLACES], {"shape": (2, 3)}, reference=assigned),
    Case("where", [integers(0, 2, 2, 3), normal(2, 3), normal(2, 3)]),
    Case("where", [floats([0, -2]), normal(2, 3), normal(2, 3)], differentiable=(1, 2)),
    Case("_ravel_multi_index", [PLACES], {"shape": (-1, 3)}),
    Case("_unravel_index", [floats([5, 0, 22])], {"shape": (2, 3, 4)}, differentiable=(), **FORWARD),
    Case("_unravel_index", [PLACES], {"shape": (-1, 2)}, reference=lambda at: np.stack(divmod(at, 2))),
]
