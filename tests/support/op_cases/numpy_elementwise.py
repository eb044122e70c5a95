import numpy as np

from op_cases import Case, floats, integers, normal, positive, uniform

SMOOTH = """sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan arcsin arccos arctan sinh cosh tanh arcsinh
    arctanh degrees radians i0 absolute negative square reciprocal"""
STEPPED = "sign floor ceil trunc fix rint logical_not isnan isinf isposinf isneginf isfinite signbit"
SPECIAL = floats([-2.5, -0.0, 0.5, 1.5, np.inf, -np.inf, np.nan])
# By name: whether the function has an operator of its own for a number on the left.
ON_FLOATS = dict.fromkeys(["add", "multiply", "maximum", "minimum", "fmax", "fmin", "hypot", "logaddexp"], False)
ON_FLOATS |= dict.fromkeys(["subtract", "true_divide", "mod", "fmod", "power", "arctan2", "copysign"], True)
TESTS = "equal not_equal greater greater_equal less less_equal logical_and logical_or logical_xor"
ON_INTEGERS = dict.fromkeys(f"gcd lcm bitwise_and bitwise_or bitwise_xor {TESTS}".split(), False)
ON_INTEGERS |= dict.fromkeys(["floor_divide", "heaviside", "bitwise_left_shift", "bitwise_right_shift"], True)


def binary(name, reflects, lhs, rhs, number, function=None):
    function = function or getattr(np, name if hasattr(np, name) else name.replace("bitwise_", ""))
    yield Case(f"_npi_{name}", [lhs, rhs], reference=function)
    yield Case(f"_npi_{name}_scalar", [lhs], {"scalar": number}, reference=lambda x: function(x, number))
    if reflects:
        yield Case(f"_npi_r{name}_scalar", [rhs], {"scalar": number}, reference=lambda x: function(number, x))


MASK = integers(0, 2, 2, 3)
CASES = [
    *[Case(f"_npi_{name}", [uniform(0.1, 0.9, 2, 3)], reference=getattr(np, name)) for name in SMOOTH.split()],
    *[Case(f"_npi_{name}", [SPECIAL], reference=getattr(np, name), differentiable=()) for name in STEPPED.split()],
    Case("_npi_arccosh", [uniform(1.5, 3, 3)], reference=np.arccosh),
    Case("_npi_bitwise_not", [integers(-5, 5, 4)], reference=np.invert),
    *[case for row in ON_FLOATS.items() for case in binary(*row, positive(2, 1), positive(3), 1.25)],
    *[case for row in ON_INTEGERS.items() for case in binary(*row, integers(0, 5, 2, 1), integers(1, 4, 3), 2)],
    *binary("ldexp", True, normal(2, 1), normal(3), 1.5, lambda x, y: x * 2**y),
    Case("_npi_around", [normal(5)], {"decimals": 1}, reference=lambda x: np.around(x, 1)),
    Case("_npi_nan_to_num", [SPECIAL], {"nan": 7}, reference=lambda x: np.nan_to_num(x, nan=7), differentiable=()),
    Case("_npi_where", [MASK, normal(3), normal(2, 1)], reference=np.where),
    Case("_npi_where_lscalar", [MASK, normal(3)], {"scalar": 2}, reference=lambda c, x: np.where(c, 2, x)),
    Case("_npi_where_rscalar", [MASK, MASK], {"scalar": 0.5}, reference=lambda c, x: np.where(c, x, 0.5)),
    Case("_npi_where_scalar2", [MASK], {"x": 2, "y": 3}, reference=lambda c: np.where(c, 2, 3)),
]
