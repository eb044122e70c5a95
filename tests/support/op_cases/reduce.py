import numpy as np

from op_cases import Case, floats, integers, normal, positive

AXES = [{}, {"axis": -1}, {"axis": (0, 2), "keepdims": True}, {"axis": 1, "exclude": True}]
TIES = floats([[1, 3, 3], [0, 0, 2]])
HOLES = floats([[1, np.nan, 3], [np.nan, np.nan, 2]])

CASES = [
    *[Case(name, [positive(2, 3, 2)], attrs) for name in ("sum", "mean", "prod", "max") for attrs in AXES],
    Case("min", [normal(2, 3, 2)], {"axis": (1, 2)}),
    Case("sum", [normal(2, 3)], {"axis": (0, 1), "exclude": True, "keepdims": True}),
    Case("sum", [normal(2, 3)], {"axis": (), "exclude": True}),
    Case("sum", [normal(2, 3)], {"keepdims": True}),
    Case("sum", [normal(3)], {"axis": 0}, api="2.0"),
    *[Case(name, [integers(-9, 9, 2, 3)], {"axis": 1}) for name in ("sum", "mean", "prod", "max")],
    *[Case(name, [TIES], {"axis": 1}, differentiable=()) for name in ("max", "min", "argmax", "argmin")],
    *[Case(name, [HOLES], {"axis": 0}, differentiable=()) for name in ("nansum", "nanprod")],
    Case("prod", [floats([[2, 0, 3]])], {"axis": 1}, reference=lambda x: x.prod(1)),
    Case("_square_sum", [normal(2, 3)], {"axis": 1, "keepdims": True}, reference=lambda x: (x * x).sum(1)[:, None]),
    Case("norm", [normal(2, 3)]),
    Case("norm", [normal(2, 3)], {"ord": 1, "axis": 1, "keepdims": True}),
    Case("norm", [normal(2, 3, 2)], {"axis": (0, 2)}),
    Case("norm", [normal(2, 3)], {"axis": 0, "out_dtype": "float64"}, reference=lambda x: np.linalg.norm(x, axis=0)),
    Case("argmax", [normal(2, 3)], {"axis": -2, "keepdims": True}),
    Case("argmax", [normal(2, 3)], reference=lambda x: np.array([x.argmax()])),
    Case("argmax", [integers(0, 99, 5)], {"axis": 0}),
    Case("argmin", [normal(2, 3, dtype="float64")], {"axis": 0}),
    Case("argmax_channel", [normal(2, 3)], record_gradient=False),
    Case("cumsum", [normal(2, 3)]),
    Case("cumsum", [np.array([True, False, True])]),
    Case("cumsum", [normal(2, 3)], {"axis": 1}),
    Case("cumsum", [integers(0, 9, 2, 3)], {"axis": 0, "dtype": "float64"}),
    Case("moments", [normal(2, 3)], reference=lambda x: [x.mean()[None], x.var()[None]]),
    Case("moments", [normal(2, 3)], {"axes": 1}),
    Case("moments", [normal(2, 3, 2)], {"axes": (0, 2), "keepdims": True}),
]
