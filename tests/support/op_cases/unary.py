import numpy as np

from op_cases import Case, floats, integers, normal, positive, uniform

ANYWHERE = """abs sign negative square cbrt exp expm1 sin cos arctan sinh cosh tanh arcsinh degrees radians floor ceil
    trunc fix round rint erf logical_not relu sigmoid softsign hard_sigmoid"""
POSITIVE = "reciprocal sqrt rsqrt rcbrt log log2 log10 log1p gamma gammaln"
TIES = floats([-2.5, -1.5, -0.5, 0, 0.49999997, 0.5, 1.5, 2.5])

CASES = [
    *[Case(name, [normal(2, 3)]) for name in ANYWHERE.split()],
    *[Case(name, [positive(2, 3)]) for name in POSITIVE.split()],
    *[Case(name, [uniform(-0.9, 0.9, 2, 3)]) for name in ("tan", "arcsin", "arccos", "arctanh", "erfinv")],
    *[Case(name, [TIES], differentiable=()) for name in ("round", "rint", "sign", "abs", "relu")],
    *[Case(name, [integers(-5, 5, 4)]) for name in ("abs", "negative", "square", "sign", "relu")],
    Case("arccosh", [uniform(1.5, 3, 4)]),
    Case("gamma", [floats([-0.5, -1.5, -2.5])]),
    Case("digamma", [positive(4)], api="2.0"),
    Case("log_sigmoid", [normal(4)], reference=lambda x: -np.log1p(np.exp(-x))),
    Case("mish", [normal(4)], reference=lambda x: x * np.tanh(np.log1p(np.exp(x)))),
    Case("hard_sigmoid", [normal(8)], {"alpha": 0.7, "beta": 0.3}),
    Case("clip", [normal(8)], {"a_min": -0.5, "a_max": 0.3}),
    Case("clip", [TIES], {"a_min": -1.5, "a_max": 0.5}, differentiable=()),
    Case("clip", [integers(-9, 9, 8)], {"a_min": -2, "a_max": 3}),
    Case("smooth_l1", [normal(8)], {"scalar": 1.5}),
]
