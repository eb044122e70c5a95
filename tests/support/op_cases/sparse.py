import numpy as np

from op_cases import Case, floats, normal

MATRIX = floats([[0, 1.5, 0], [0, 0, 0], [2, 0, -3]])

# The originals run these on sparse inputs only; tests/mixtape/ops/sparse has those.
CASES = [
    Case(
        "_sparse_retain",
        [normal(3, 2), floats([2, 0])],
        reference=lambda data, rows: data * floats([[1], [0], [1]]),
        differentiable=(0,),
    ),
    Case("_scatter_plus_scalar", [MATRIX], {"scalar": 2}, reference=lambda data: data + 2),
    Case("_scatter_minus_scalar", [MATRIX], {"scalar": 2}, reference=lambda data: data - 2),
    Case("_scatter_elemwise_div", [MATRIX, MATRIX + 4], reference=np.divide),
    Case("_contrib_getnnz", [MATRIX], reference=lambda data: np.array([3]), differentiable=()),
    Case("_contrib_getnnz", [MATRIX], {"axis": 0}, reference=lambda data: (data != 0).sum(0), differentiable=()),
    Case(
        "_contrib_edge_id",
        [MATRIX, floats([0, 1, 2]), floats([1, 1, 2])],
        reference=lambda data, u, v: floats([1.5, -1, -3]),
        differentiable=(),
    ),
]
