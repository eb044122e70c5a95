import numpy as np

from op_cases import Case, floats, normal

X = [normal(2, 3, 2)]
MASK = np.array([[[True], [False], [True]], [[False], [False], [False]]])

CASES = [
    *[
        Case(op, X, attrs)
        for op in ("softmax", "log_softmax", "softmin")
        for attrs in ({}, {"axis": 1, "temperature": 2.5}, {"axis": 0, "dtype": "float64"})
    ],
    Case("softmax", [*X, np.array([[3, 1], [0, 2]], "int32")], {"axis": 1, "use_length": True}),
    Case("masked_softmax", [*X, MASK], {"axis": 1, "temperature": 2}, api="2.0"),
    Case("masked_log_softmax", [*X, MASK], {"axis": 1}, api="2.0", differentiable=()),
    Case("SoftmaxActivation", X, {"mode": "channel"}),
    Case("SoftmaxActivation", X, record_gradient=False),  # the original differentiates over other axes
    Case("softmax_cross_entropy", [normal(3, 4), floats([0, 3, 1])], differentiable=(0,), constant=(1,)),
]
