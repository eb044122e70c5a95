from op_cases import Case, integers, normal

CASES = [
    Case("_zeros", [], {"shape": (2, 3)}),
    Case("_ones", [], {"shape": (2,), "dtype": "int32"}),
    Case("_full", [], {"shape": (2, 3), "value": 2.5, "dtype": "float64"}),
    Case("zeros_like", [normal(2, 3)]),
    Case("ones_like", [integers(0, 5, 2, 3)]),
    Case("_arange", [], {"start": 4}),
    Case("_arange", [], {"start": 5, "stop": 1, "step": -1.5, "repeat": 2}),
    Case("_linspace", [], {"start": 1, "stop": 3, "num": 5}),
    Case("_linspace", [], {"start": 1, "stop": 3, "num": 4, "endpoint": False}),
    Case("_eye", [], {"N": 3}),
    Case("_eye", [], {"N": 3, "M": 4, "k": -1, "dtype": "int64"}),
]
