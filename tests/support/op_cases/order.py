import numpy as np

from op_cases import Case, floats, integers, normal

TIES = floats([[1, 2, 2, 0, 1]])

CASES = [
    Case("sort", [normal(2, 3)], reference=np.sort),
    Case("sort", [normal(3, 2)], {"axis": 0, "is_ascend": False}),
    Case("sort", [normal(3, 2)], {"axis": None}, reference=lambda x: np.sort(x, None)),
    Case("argsort", [normal(2, 3)], {"axis": None}),
    Case("argsort", [TIES], {"is_ascend": False, "dtype": "int32"}),
    Case("topk", [normal(2, 3)]),
    Case("topk", [TIES], {"k": 3}, differentiable=()),
    Case("topk", [normal(2, 20)], {"k": 2, "ret_typ": "both", "dtype": "int32"}),
    Case("topk", [normal(3, 2)], {"k": 2, "axis": 0, "ret_typ": "value", "is_ascend": True}),
    Case("topk", [normal(2, 3)], {"k": 2, "ret_typ": "mask"}),
    Case("topk", [normal(2, 3)], {"k": 2, "axis": None, "ret_typ": "mask"}),
    Case("topk", [normal(2, 3)], {"k": 2, "axis": None}),
    Case("topk", [integers(0, 99, 4)], {"k": 0, "ret_typ": "value"}),
]
