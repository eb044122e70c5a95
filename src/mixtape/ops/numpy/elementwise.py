"""NumPy's universal functions. Each of two operands also has forms with a number on either side."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Choice, Scalar
from mixtape.core.dtypes import NAMES, constant
from mixtape.core.registry import Definer, find, operator
from mixtape.core.rules import Promoting, broadcast_shape, fixed_type, on_floats, same_shape
from mixtape.ops.binary import Binary, larger, smaller
from mixtape.ops.numpy.promotion import cast, computed, default_float, inexact, promote
from mixtape.ops.unary import FUNCTIONS, square

Working = Callable[..., torch.dtype]


class Ufunc(NamedTuple):
    """What the front end needs of a function of two operands."""

    function: Binary
    reflected: str  # the operator for a number on the left


BINARY: dict[str, Ufunc] = {}
UNARY: list[str] = []


def _integral(*types: torch.dtype) -> torch.dtype:
    dtype = promote(*types)
    if dtype.is_floating_point:
        raise TypeError(f"it takes integers or booleans, not {NAMES[dtype]}")
    return dtype


def _numeric(*types: torch.dtype) -> torch.dtype:
    dtype = promote(*types)
    return torch.int8 if dtype is torch.bool else dtype


# Under mixed precision these need float32, as do the functions of one array that need it in mx.nd.
_WIDE = {"exp2", "rtrue_divide_scalar", "power", "power_scalar", "rpower_scalar", "ldexp", "logaddexp"}


def _unary(names: str, function: Callable[[Tensor], Tensor], doc: str, working: Working, test: bool = False) -> None:
    UNARY.append(names.split()[0])
    types = fixed_type(torch.bool) if test else Promoting(lambda attrs, dtype: working(dtype))
    twin = next((name for name in names.split() if FUNCTIONS.get(name) is function and not test), None)

    @operator(
        *[f"_npi_{name}" for name in names.split()],
        doc=doc,
        shapes=same_shape,
        types=types,
        elementwise=True,
        canonical=on_floats(twin),
        wide=names in _WIDE or (names in FUNCTIONS and find(names).has("wide")),
        no_gradient=names in FUNCTIONS and find(names).has("no_gradient"),
    )
    def kernel(x: Tensor) -> Tensor:
        return computed(function, cast(x, working(x.dtype)))


def _rounding(function: Callable[[Tensor], Tensor]) -> Callable[[Tensor], Tensor]:
    return lambda x: function(x) if x.is_floating_point() else x


def _reciprocal(x: Tensor) -> Tensor:
    return x.reciprocal() if x.is_floating_point() else x * ((x == 1) | (x.long() == -1))


for _name in ("sqrt", "cbrt", "expm1", "log2", "log10", "log1p"):
    _unary(_name, FUNCTIONS[_name], find(_name).doc.splitlines()[0], inexact)
for _name, _word in {"sin": "sine", "cos": "cosine", "tan": "tangent"}.items():
    _unary(_name, FUNCTIONS[_name], f"The {_word}.", inexact)
    for _form in (f"{_name}h", f"arc{_name}", f"arc{_name}h"):
        _unary(_form, FUNCTIONS[_form], find(_form).doc.splitlines()[0], inexact)
_unary("exp", torch.exp, "``e ** x``.", inexact)
_unary("log", torch.log, "The logarithm to base e.", inexact)
_unary("degrees rad2deg", torch.rad2deg, "Radians as degrees.", inexact)
_unary("radians deg2rad", torch.deg2rad, "Degrees as radians.", inexact)
_unary("i0", torch.i0, "The modified Bessel function of the first kind and order 0.", inexact)
_unary("exp2", torch.exp2, "``2 ** x``.", inexact)
_unary("absolute abs", lambda x: x if x.dtype is torch.bool else x.abs(), "The absolute value.", promote)
_unary("negative", torch.neg, "``-x``.", promote)
_unary("sign", lambda x: torch.where(x != x, x, x.sign()), "-1, 0 or 1, by the sign.", promote)
_unary("square", square, "``x * x``.", promote)
_unary("reciprocal", _reciprocal, "``1 / x``, in the type of ``x``.", promote)
_unary("floor", _rounding(torch.floor), "The nearest integer below.", promote)
_unary("ceil", _rounding(torch.ceil), "The nearest integer above.", promote)
_unary("trunc", _rounding(torch.trunc), "The nearest integer towards zero.", promote)
_unary("fix", _rounding(torch.trunc), "The nearest integer towards zero.", promote)
_unary("rint", _rounding(torch.round), "The nearest integer; ties go to the even one.", promote)
_unary("logical_not", torch.logical_not, "True where the input is zero.", promote, test=True)
_unary("isnan", torch.isnan, "True where the input is NaN.", promote, test=True)
_unary("isinf", torch.isinf, "True where the input is infinite.", promote, test=True)
_unary("isposinf", torch.isposinf, "True where the input is positive infinity.", promote, test=True)
_unary("isneginf", torch.isneginf, "True where the input is negative infinity.", promote, test=True)
_unary("isfinite", torch.isfinite, "True where the input is neither infinite nor NaN.", promote, test=True)
_unary("signbit", torch.signbit, "True where the sign bit is set.", promote, test=True)
_unary("bitwise_not", torch.bitwise_not, "``~x``.", _integral)


def with_number(dtype: torch.dtype, scalar: float, is_int: bool, float64: bool) -> torch.dtype:
    """Find the common type of an array and a Python number, which never widens a float.

    With ``float64``, a Python float makes integers that, and not the default floating type.
    """
    if dtype.is_floating_point or isinstance(scalar, bool):
        return dtype
    if float(scalar).is_integer() and (is_int or not float64):
        return torch.int64 if dtype is torch.bool else dtype
    return torch.float64 if float64 else default_float()


def number_like(scalar: float, data: Tensor) -> Tensor:
    """Make a number a 0-d tensor of ``data``'s type, on its device."""
    number = constant(scalar, data.dtype)
    return number if data.is_cpu else number.to(data.device)


# What mx.nd calls the same function of floats: on two arrays, with a number on the right, and with one on the left.
_TWINS: dict[str, tuple[str | None, ...]] = {
    "add": ("broadcast_add", "_plus_scalar"),
    "subtract": ("broadcast_sub", "_minus_scalar", "_rminus_scalar"),
    "multiply": ("broadcast_mul", "_mul_scalar"),
    "true_divide": ("broadcast_div", "_div_scalar", "_rdiv_scalar"),
    "maximum": ("broadcast_maximum", "_maximum_scalar"),
    "minimum": ("broadcast_minimum", "_minimum_scalar"),
}


def _binary(
    name: str, function: Binary, formula: str, working: Working = promote, *, mirror: str = "", test: bool = False
) -> None:
    """``mirror`` names the function that has the operands swapped, if there is one."""
    twins = _TWINS.get(name, (None, None, None))
    BINARY[name] = Ufunc(function, f"_npi_{mirror or 'r' + name}_scalar")

    def scalar_type(dtype: torch.dtype, scalar: float, is_int: bool, float64: bool) -> torch.dtype:
        if test and not dtype.is_floating_point:  # the number need not fit the array's type
            return torch.int64 if float(scalar).is_integer() and abs(scalar) < 2**63 else torch.float64
        if name == "true_divide":
            return inexact(dtype)
        if name.startswith(("bitwise", "gcd", "lcm")):  # 2.0 is as good as 2
            float64 = False
        common = with_number(dtype, scalar, is_int, float64)
        return torch.int64 if name == "subtract" and common is torch.bool else working(common)

    def define(name: str, doc: str, twin: str | None, rule: Callable[..., torch.dtype]) -> Definer:
        shapes, kept = (same_shape, ["scalar"]) if name.endswith("_scalar") else (broadcast_shape, [])
        return operator(
            f"_npi_{name}",
            doc=f"``{doc}``.",
            shapes=shapes,
            types=fixed_type(torch.bool) if test else Promoting(rule),
            elementwise=True,
            canonical=on_floats(twin, *kept),
            wide=name in _WIDE,
        )

    @define(name, formula.format("x1", "x2"), twins[0], lambda attrs, *given: working(*given))
    def on_arrays(lhs: Tensor, rhs: Tensor) -> Tensor:
        dtype = working(lhs.dtype, rhs.dtype)
        return computed(function, cast(lhs, dtype), cast(rhs, dtype))

    def with_scalar(attrs: Attrs, dtype: torch.dtype) -> torch.dtype:
        return scalar_type(dtype, attrs.scalar, attrs.is_int, attrs.float_scalar_gives_float64)

    def define_scalar(stem: str, doc: str, ordered: Binary, twin: str | None) -> None:
        @define(f"{stem}_scalar", doc, twin, with_scalar)
        def on_number(
            data: Tensor, *, scalar: Scalar = 1, is_int: bool = True, float_scalar_gives_float64: Choice = False
        ) -> Tensor:
            data = cast(data, scalar_type(data.dtype, scalar, is_int, float_scalar_gives_float64))
            return computed(ordered, data, number_like(scalar, data))

    define_scalar(name, formula.format("data", "scalar"), function, twins[1])
    if not mirror:
        define_scalar(f"r{name}", formula.format("scalar", "data"), lambda a, b: function(b, a), twins[2])


def _dividing(function: Binary) -> Binary:
    """An integer divided by zero gives zero, as in NumPy; PyTorch raises."""

    def divide(lhs: Tensor, rhs: Tensor) -> Tensor:
        if lhs.is_floating_point():
            return function(lhs, rhs)
        undefined = rhs == 0
        return function(lhs, rhs.masked_fill(undefined, 1)).masked_fill(undefined, 0)

    return divide


def _power(lhs: Tensor, rhs: Tensor) -> Tensor:
    # With a Python number, PyTorch turns the common exponents into products and roots.
    if not rhs.ndim and rhs.is_cpu and rhs.is_floating_point() and not rhs.requires_grad:
        return lhs.pow(rhs.item())
    return lhs.pow(rhs)


def _ldexp(lhs: Tensor, rhs: Tensor) -> Tensor:
    return lhs * rhs.exp2()


def _heaviside(lhs: Tensor, rhs: Tensor) -> Tensor:
    return torch.where(lhs == 0, rhs, torch.where(lhs != lhs, lhs, (lhs > 0).to(lhs.dtype)))


_binary("subtract", Tensor.sub, "{} - {}")
_binary("true_divide", Tensor.div, "{} / {}", inexact)
_binary("floor_divide", _dividing(partial(torch.div, rounding_mode="floor")), "{} // {}", _numeric)
_binary("mod", _dividing(torch.remainder), "{} % {}", _numeric)
_binary("fmod", _dividing(torch.fmod), "math.fmod({}, {})", _numeric)
_binary("power", _power, "{} ** {}", _numeric)
_binary("arctan2", torch.atan2, "math.atan2({}, {})", inexact)
_binary("copysign", torch.copysign, "math.copysign({}, {})", inexact)
_binary("ldexp", _ldexp, "{} * 2 ** {}", inexact)
_binary("heaviside", _heaviside, "{1} if {0} == 0 else {0} > 0", inexact)
_binary("bitwise_left_shift", torch.bitwise_left_shift, "{} << {}", lambda *types: _numeric(_integral(*types)))
_binary("bitwise_right_shift", torch.bitwise_right_shift, "{} >> {}", lambda *types: _numeric(_integral(*types)))
_binary("logaddexp", torch.logaddexp, "log(exp({}) + exp({}))", inexact, mirror="logaddexp")
_binary("add", Tensor.add, "{} + {}", mirror="add")
_binary("multiply", Tensor.mul, "{} * {}", mirror="multiply")
_binary("maximum", larger, "max({}, {})", mirror="maximum")
_binary("minimum", smaller, "min({}, {})", mirror="minimum")
_binary("fmax", torch.fmax, "max({}, {}), ignoring NaN", mirror="fmax")
_binary("fmin", torch.fmin, "min({}, {}), ignoring NaN", mirror="fmin")
_binary("hypot", torch.hypot, "math.hypot({}, {})", inexact, mirror="hypot")
_binary("gcd", torch.gcd, "math.gcd({}, {})", _integral, mirror="gcd")
_binary("lcm", torch.lcm, "math.lcm({}, {})", _integral, mirror="lcm")
_binary("bitwise_and", torch.bitwise_and, "{} & {}", _integral, mirror="bitwise_and")
_binary("bitwise_or", torch.bitwise_or, "{} | {}", _integral, mirror="bitwise_or")
_binary("bitwise_xor", torch.bitwise_xor, "{} ^ {}", _integral, mirror="bitwise_xor")
_binary("equal", torch.eq, "{} == {}", mirror="equal", test=True)
_binary("not_equal", torch.ne, "{} != {}", mirror="not_equal", test=True)
_binary("greater", torch.gt, "{} > {}", mirror="less", test=True)
_binary("greater_equal", torch.ge, "{} >= {}", mirror="less_equal", test=True)
_binary("less", torch.lt, "{} < {}", mirror="greater", test=True)
_binary("less_equal", torch.le, "{} <= {}", mirror="greater_equal", test=True)
_binary("logical_and", torch.logical_and, "bool({} and {})", mirror="logical_and", test=True)
_binary("logical_or", torch.logical_or, "bool({} or {})", mirror="logical_or", test=True)
_binary("logical_xor", torch.logical_xor, "bool({}) != bool({})", mirror="logical_xor", test=True)


@operator("_npi_around", shapes=same_shape, no_gradient=True)
def around(x: Tensor, *, decimals: int = 0) -> Tensor:
    """Round to a number of decimal places; ties go to the even digit."""
    if x.is_floating_point():
        return cast((x.float() if x.element_size() < 4 else x).round(decimals=decimals), x.dtype)
    return x if decimals >= 0 else x.double().round(decimals=decimals).to(x.dtype)


@operator("_npi_nan_to_num", shapes=same_shape)
def nan_to_num(
    data: Tensor, *, copy: bool = True, nan: float = 0.0, posinf: float | None = None, neginf: float | None = None
) -> Tensor:
    """Replace NaN and the infinities, by default with zero and the extreme numbers. The caller sees to ``copy``."""
    return data.nan_to_num(nan, posinf, neginf) if data.is_floating_point() else data


def _holding(dtype: torch.dtype, scalar: float) -> torch.dtype:
    """Keep a type if the number is one of its values, and otherwise widen it."""
    if dtype.is_floating_point or (math.isfinite(scalar) and constant(scalar, dtype).item() == scalar):
        return dtype
    return default_float() if scalar % 1 else torch.int64


_filled_type = Promoting(lambda attrs, condition, dtype: _holding(dtype, attrs.scalar))


@operator("_npi_where", shapes=broadcast_shape, types=Promoting(lambda attrs, condition, x, y: promote(x, y)))
def where(condition: Tensor, x: Tensor, y: Tensor) -> Tensor:
    """``x`` where the condition is not zero, and ``y`` elsewhere."""
    dtype = promote(x.dtype, y.dtype)
    return torch.where(condition.bool(), cast(x, dtype), cast(y, dtype))


def _with_filler(x: Tensor, scalar: float) -> tuple[Tensor, Tensor]:
    x = cast(x, _holding(x.dtype, scalar))
    return x, number_like(scalar, x)


@operator("_npi_where_lscalar", shapes=broadcast_shape, types=_filled_type)
def where_left_number(condition: Tensor, x: Tensor, *, scalar: Scalar = 0) -> Tensor:
    """``scalar`` where the condition is not zero, and ``x`` elsewhere."""
    x, filler = _with_filler(x, scalar)
    return torch.where(condition.bool(), filler, x)


@operator("_npi_where_rscalar", shapes=broadcast_shape, types=_filled_type)
def where_right_number(condition: Tensor, y: Tensor, *, scalar: Scalar = 0) -> Tensor:
    """``y`` where the condition is not zero, and ``scalar`` elsewhere."""
    return torch.where(condition.bool(), *_with_filler(y, scalar))


@operator("_npi_where_scalar2", shapes=same_shape, types=Promoting(lambda attrs, condition: default_float()))
def where_numbers(condition: Tensor, *, x: float = 0.0, y: float = 0.0) -> Tensor:
    """``x`` where the condition is not zero, and ``y`` elsewhere, in the default float."""
    return torch.full_like(condition, y, dtype=default_float()).masked_fill(condition.bool(), x)
