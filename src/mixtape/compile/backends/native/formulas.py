"""PyTorch's elementwise operators, as formulas of vectors with ATen's names and arguments.

They keep NaN and the infinities where PyTorch has them. A formula raises ``Unlowerable`` for a type that it lacks.
"""

import math
import operator
from collections.abc import Callable, Sequence
from functools import partial

import torch

from mixtape.compile.backends.native.instructions import Unlowerable
from mixtape.compile.backends.native.llvm import Vector

_LN2_HIGH, _LN2_LOW = 0.693359375, math.log(2) - 0.693359375  # the first times an exponent is exact
# By type: the integer of its size, the bits of its fraction, and the terms of a series that reach its precision.
_FORMATS = {torch.float32: (torch.int32, 23, 7), torch.float64: (torch.int64, 52, 13)}


def _format(x: Vector) -> tuple[torch.dtype, int, int, int]:
    if x.dtype not in _FORMATS:
        raise Unlowerable(f"there is no such formula for {x.dtype}")
    integer, bits, terms = _FORMATS[x.dtype]
    return integer, bits, terms, 2 ** (8 * x.dtype.itemsize - bits - 2) - 1


def _polynomial(x: Vector, coefficients: Sequence[float]) -> Vector:
    total = x.like(coefficients[-1])
    for coefficient in reversed(coefficients[:-1]):
        total = total.call("fmuladd", x, coefficient)
    return total


def _reduced(x: Vector) -> tuple[Vector, Vector]:
    """Write ``exp(x)`` as ``2**n * (1 + q)``, and return the integer ``n`` and ``q``."""
    integer, bits, terms, _ = _format(x)
    rounder = x.like(1.5 * 2**bits)  # beside which a sum has no fraction
    shifted = x.call("fmuladd", 1 / math.log(2), rounder)
    n = shifted - rounder
    r = n.call("fmuladd", -_LN2_LOW, n.call("fmuladd", -_LN2_HIGH, x))
    tail = _polynomial(r, [1 / math.factorial(k) for k in range(2, terms + 1)])
    return shifted.bits_as(integer) - rounder.bits_as(integer), (r * r).call("fmuladd", tail, r)


def _power_of_two(n: Vector, like: Vector) -> Vector:
    _, bits, _, bias = _format(like)
    return ((n + bias) << bits).bits_as(like.dtype)


def _at_least(x: Vector, low: Vector | float) -> Vector:
    return (x < low).choose(low, x)


def _at_most(x: Vector, high: Vector | float) -> Vector:
    return (x > high).choose(high, x)


def exp(x: Vector) -> Vector:
    """``e ** x``."""
    _, bits, _, bias = _format(x)
    n, q = _reduced(_at_most(_at_least(x, -(bias + bits + 2) * math.log(2)), (bias + 2) * math.log(2)))
    half = n >> 1  # in two factors, so that the result can overflow and be subnormal
    first = _power_of_two(half, x)
    return q.call("fmuladd", first, first) * _power_of_two(n - half, x)


def _bounded_expm1(x: Vector) -> Vector:
    n, q = _reduced(x)
    scale = _power_of_two(n, x)
    return q.call("fmuladd", scale, scale - 1)


def _expm1(x: Vector) -> Vector:
    return (x > 40).choose(exp(x), _bounded_expm1(_at_most(_at_least(x, -40), 40))).call("copysign", x)


def tanh(x: Vector) -> Vector:
    """The hyperbolic tangent."""
    grown = _bounded_expm1(_at_most(2 * _abs(x), 40))
    return (grown / (grown + 2)).call("copysign", x)


def sigmoid(x: Vector) -> Vector:
    """The logistic function."""
    return 1 / (1 + exp(-x))


def log(x: Vector) -> Vector:
    """The natural logarithm."""
    integer, bits, terms, _ = _format(x)
    is_tiny = x < torch.finfo(x.dtype).tiny
    raw = is_tiny.choose(x * 2.0**bits, x).bits_as(integer)
    exponent = (raw - x.like(math.sqrt(0.5)).bits_as(integer)) >> bits
    m = (raw - (exponent << bits)).bits_as(x.dtype)
    n = exponent.to(torch.int32).to(x.dtype) - is_tiny.choose(x.like(bits), 0)
    s = (m - 1) / (m + 1)
    series = (s * s * s).call("fmuladd", _polynomial(s * s, [2 / (2 * k + 3) for k in range(terms - 3)]), 2 * s)
    result = n.call("fmuladd", _LN2_HIGH, n.call("fmuladd", _LN2_LOW, series))
    return (x < math.inf).choose((x > 0).choose(result, x.eq(0).choose(x.like(-math.inf), math.nan)), x)


def _log1p(x: Vector) -> Vector:
    whole = 1 + x
    return (whole.eq(1) | x.eq(math.inf)).choose(x, log(whole) * (x / (whole - 1)))


def _erf(x: Vector) -> Vector:
    if x.dtype is not torch.float32:
        return x.in_libm("erf")
    size = _abs(x)
    near = x * _polynomial(
        x * x, [2 / math.sqrt(math.pi) * (-1) ** k / math.factorial(k) / (2 * k + 1) for k in range(8)]
    )
    # Abramowitz and Stegun, 7.1.26, which is good to 1.5e-7.
    t = 1 / (1 + 0.3275911 * size)
    far = 1 - _polynomial(t, [0, 0.254829592, -0.284496736, 1.421413741, -1.453152027, 1.061405429]) * exp(-x * x)
    return (size < 0.8).choose(near, far.call("copysign", x))


def _digamma(x: Vector) -> Vector:
    given, x = x.dtype, x.to(torch.float64)
    z = (x < 0).choose(1 - x, x)
    total = -1 / z
    for shift in range(1, 10):
        total = total - 1 / (z + shift)
    z = z + 10
    series = _polynomial(1 / (z * z), [0, 1 / 12, -1 / 120, 1 / 252, -1 / 240, 1 / 132, -691 / 32760, 1 / 12])
    total, fraction = total + log(z) - 0.5 / z - series, x - x.call("trunc")
    reflected = fraction.eq(0).choose(math.nan, total - math.pi / (math.pi * fraction).in_libm("tan"))
    return (x < 0).choose(reflected, total).to(given)


def _abs(x: Vector) -> Vector:
    return x.call("fabs") if x.dtype.is_floating_point else (x < 0).choose(-x, x)


def _sign(x: Vector) -> Vector:
    return (x > 0).to(x.dtype) - (x < 0).to(x.dtype)


def maximum(a: Vector, b: Vector) -> Vector:
    """The larger. NaN wins."""
    return ((a > b) | a.ne(a)).choose(a, b)


def minimum(a: Vector, b: Vector) -> Vector:
    """The smaller. NaN wins."""
    return ((a < b) | a.ne(a)).choose(a, b)


def _clamp(x: Vector, low: Vector | None = None, high: Vector | None = None) -> Vector:
    x = x if low is None else maximum(x, low)
    return x if high is None else minimum(x, high)


def _times(x: Vector, factor: Vector) -> Vector:
    return x if factor.constant == 1 else x * factor


def _divide(a: Vector, b: Vector, rounding_mode: str | None = None) -> Vector:
    if rounding_mode is not None:
        raise Unlowerable("there is no rounding division")
    return a / b


_POWERS: dict[float | None, Callable[[Vector], Vector]] = {
    1: lambda x: x,
    2: lambda x: x * x,
    3: lambda x: x * x * x,
    -1: lambda x: 1 / x,
    -2: lambda x: 1 / (x * x),
    0.5: lambda x: x.call("sqrt"),
    -0.5: lambda x: 1 / x.call("sqrt"),
}


def _lerp(start: Vector, end: Vector, weight: Vector) -> Vector:
    return (_abs(weight) < 0.5).choose(start + weight * (end - start), end - (end - start) * (1 - weight))


def _softplus_slope(dy: Vector, x: Vector, beta: Vector, threshold: Vector) -> Vector:
    grown = exp(x * beta)
    return (x * beta > threshold).choose(dy, dy * grown / (grown + 1))


def _elu_slope(dy: Vector, alpha: Vector, scale: Vector, inner: Vector, is_result: bool, x: Vector) -> Vector:
    below = dy * inner * (x + alpha * scale) if is_result else dy * inner * alpha * scale * exp(x * inner)
    return (x <= 0).choose(below, dy * scale)


_GELU_SLOPE, _GELU_CUBE = math.sqrt(2 / math.pi), 0.044715


def _gelu_gate(x: Vector, approximate: str) -> Vector:
    return 0.5 * (
        1 + (tanh(_GELU_SLOPE * (x + _GELU_CUBE * x * x * x)) if approximate == "tanh" else _erf(x * math.sqrt(0.5)))
    )


def _gelu_slope(dy: Vector, x: Vector, approximate: str) -> Vector:
    gate = _gelu_gate(x, approximate)
    if approximate == "tanh":
        return dy * (gate + x * 2 * gate * (1 - gate) * _GELU_SLOPE * (1 + 3 * _GELU_CUBE * x * x))
    return dy * (gate + x * exp(-0.5 * x * x) / math.sqrt(2 * math.pi))


def _silu_slope(dy: Vector, x: Vector) -> Vector:
    gate = sigmoid(x)
    return dy * gate * (1 + x * (1 - gate))


# These compute in the common type of their arguments, and give booleans.
TESTS: dict[str, Callable[..., Vector]] = {
    **{name: getattr(Vector, f"__{name}__") for name in ("lt", "le", "gt", "ge")},
    "eq": Vector.eq,
    "ne": Vector.ne,
    "isnan": lambda x: x.ne(x),
    "logical_not": lambda x: ~x.truth(),
    "logical_and": lambda a, b: a.truth() & b.truth(),
    "logical_or": lambda a, b: a.truth() | b.truth(),
    "logical_xor": lambda a, b: a.truth() ^ b.truth(),
}
# The others compute in the type of their result.
FORMULAS: dict[str, Callable[..., Vector]] = {
    **TESTS,
    **{name: partial(lambda name, *xs: xs[0].in_libm(name, *xs[1:]), name) for name in (
        "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "asinh", "acosh", "atanh",
        "lgamma", "hypot",
    )},
    **{name: partial(Vector.call, intrinsic=name) for name in ("sqrt", "floor", "ceil", "trunc")},
    "identity": _POWERS[1],
    "add": lambda a, b, alpha: a + _times(b, alpha),
    "sub": lambda a, b, alpha: a - _times(b, alpha),
    "rsub": lambda a, b, alpha: b - _times(a, alpha),
    "mul": lambda a, b: a & b if a.dtype is torch.bool else a * b,
    "div": _divide,
    "neg": operator.neg,
    "reciprocal": _POWERS[-1],
    "rsqrt": _POWERS[-0.5],
    "pow": lambda x, power: _POWERS[power.constant](x) if power.constant in _POWERS else x.in_libm("pow", power),
    "abs": _abs,
    "sign": _sign,
    "sgn": _sign,
    "addcmul": lambda x, a, b, value: x + _times(a, value) * b,
    "addcdiv": lambda x, a, b, value: x + _times(a, value) / b,
    "lerp": _lerp,
    "maximum": maximum,
    "minimum": minimum,
    "clamp": _clamp,
    "clamp_min": maximum,
    "clamp_max": minimum,
    "where": Vector.choose,
    "masked_fill": lambda x, mask, value: mask.choose(value, x),
    "bitwise_and": operator.and_,
    "bitwise_or": operator.or_,
    "bitwise_xor": operator.xor,
    "bitwise_not": operator.invert,
    "exp": exp,
    "expm1": _expm1,
    "log": log,
    "log2": lambda x: log(x.to(torch.float64)) / math.log(2),
    "log10": lambda x: log(x.to(torch.float64)) / math.log(10),
    "log1p": _log1p,
    "erf": _erf,
    "digamma": _digamma,
    "tanh": tanh,
    "tanh_backward": lambda dy, y: dy * (1 - y * y),
    "sigmoid": sigmoid,
    "sigmoid_backward": lambda dy, y: dy * (1 - y) * y,
    "relu": lambda x: _at_least(x, 0),
    "threshold_backward": lambda dy, x, threshold: (x <= threshold).choose(0, dy),
    "hardtanh": _clamp,
    "hardtanh_backward": lambda dy, x, low, high: ((x <= low) | (x >= high)).choose(0, dy),
    "leaky_relu": lambda x, slope: (x > 0).choose(x, x * slope),
    "leaky_relu_backward": lambda dy, x, slope, is_result: (x > 0).choose(dy, dy * slope),
    "softplus": lambda x, beta, threshold: (x * beta > threshold).choose(x, _log1p(exp(x * beta)) / beta),
    "softplus_backward": _softplus_slope,
    "elu": lambda x, alpha, scale, inner: (x <= 0).choose(_expm1(x * inner) * alpha * scale, x * scale),
    "elu_backward": _elu_slope,
    "gelu": lambda x, approximate: x * _gelu_gate(x, approximate),
    "gelu_backward": _gelu_slope,
    "silu": lambda x: x * sigmoid(x),
    "silu_backward": _silu_slope,
}  # fmt: skip

_SHORT = {
    *TESTS, "identity", "add", "sub", "rsub", "mul", "div", "neg", "abs", "addcmul", "maximum", "minimum", "clamp",
    "clamp_min", "clamp_max", "where", "masked_fill", "relu", "leaky_relu", "hardtanh", "pow", "threshold_backward",
    "tanh_backward", "sigmoid_backward", "hardtanh_backward", "leaky_relu_backward",
}  # fmt: skip


def length_of(name: str) -> int:
    """Estimate a formula's instructions."""
    return 1 if name in _SHORT else 12
