"""Elementwise functions, of ``mx.nd`` and ``mx.np`` alike."""

import math
from collections.abc import Callable
from functools import partial, reduce

import torch

from mixtape.core.registry import OPERATORS
from mixtape.export.onnx.builder import Value, op, where
from mixtape.export.onnx.writer import Site, translates
from mixtape.ops.numpy.promotion import promote

Function = Callable[..., Value]


def _plain(kind: str) -> Function:
    return partial(op, kind)


exp, log, sqrt, absolute, floor, sign = map(_plain, ("Exp", "Log", "Sqrt", "Abs", "Floor", "Sign"))
equal = _plain("Equal")


def floating(x: Value) -> Value:
    """Convert integers, for a function that ONNX has only for floats."""
    return x if x.dtype.is_floating_point else x.to(torch.float32)


def _rounding(function: Function) -> Function:
    return lambda x: function(x) if x.dtype.is_floating_point else x


def trunc(x: Value) -> Value:
    """Round towards zero."""
    return where(x < 0, op("Ceil", x), floor(x))


def _round_half_away(x: Value) -> Value:
    whole = trunc(x)
    return where(absolute(x - whole) >= 0.5, whole + sign(x), whole)


def _cbrt(x: Value) -> Value:
    return sign(x) * op("Pow", absolute(x), 1 / 3)


def _log1p(x: Value) -> Value:
    """The quotient makes up for what ``1 + x`` rounds away."""
    near = x + 1
    return where(equal(near, 1) | op("IsInf", x), x, log(near) * (x / (near - 1)))


def _expm1(x: Value) -> Value:
    half = op("Tanh", x / 2)
    return where(absolute(x) < 1, 2 * half / (1 - half), exp(x) - 1)


def _relu(x: Value) -> Value:
    return op("Relu", x) if x.dtype.is_floating_point else op("Max", x, 0)


# By the name in ``mx.nd``, which ``mx.np`` has behind ``_npi_``.
_OF_FLOATS: dict[str, Function] = {
    **{name: _plain(name.title()) for name in ("sqrt", "exp", "log", "erf", "sigmoid", "softsign", "mish")},
    **{f"{name}{h}": _plain(f"{name.title()}{h}") for name in ("sin", "cos", "tan") for h in ("", "h")},
    **{f"arc{name}{h}": _plain(f"A{name}{h}") for name in ("sin", "cos", "tan") for h in ("", "h")},
    "reciprocal": _plain("Reciprocal"),
    "rsqrt": lambda x: 1 / sqrt(x),
    "cbrt": _cbrt,
    "rcbrt": lambda x: 1 / _cbrt(x),
    "exp2": lambda x: op("Pow", 2, x),
    "expm1": _expm1,
    "log1p": _log1p,
    "log2": lambda x: log(x) / math.log(2),
    "log10": lambda x: log(x) / math.log(10),
    "degrees": lambda x: x * (180 / math.pi),
    "radians": lambda x: x * (math.pi / 180),
    "softrelu": _plain("Softplus"),
    "log_sigmoid": lambda x: -op("Softplus", -x),
    "isnan": _plain("IsNaN"),
    "isinf": _plain("IsInf"),
    "isposinf": partial(op, "IsInf", detect_negative=0),
    "isneginf": partial(op, "IsInf", detect_positive=0),
    "isfinite": lambda x: ~(op("IsNaN", x) | op("IsInf", x)),
}
_OF_ANY: dict[str, Function] = {
    "abs": absolute,
    "sign": sign,
    "negative": _plain("Neg"),
    "square": lambda x: x * x,
    "relu": _relu,
    "floor": _rounding(floor),
    "ceil": _rounding(_plain("Ceil")),
    "trunc": _rounding(trunc),
    "fix": _rounding(trunc),
    "round": _rounding(_round_half_away),
    "logical_not": lambda x: ~x.to(torch.bool),
}


def _unary(function: Function, floats: bool, a: Site, x: Value) -> Value:
    if floats and not x.dtype.is_floating_point:
        x = x.to(torch.float64 if a.result.dtype is torch.float64 else torch.float32)
    return function(x)


for _name, _function in (_OF_FLOATS | _OF_ANY).items():
    _names = filter(OPERATORS.__contains__, (_name, f"_npi_{_name}", f"_contrib_{_name}_ste"))
    translates(*_names)(partial(_unary, _function, _name in _OF_FLOATS))


def _modulo(x: Value, y: Value) -> Value:
    """The remainder with the divisor's sign."""
    if not x.dtype.is_floating_point:
        return op("Mod", x, where(equal(y, 0), 1, y))
    rest = op("Mod", x, y, fmod=1)
    return where(sign(rest) * sign(y) < 0, rest + y, rest)


def _floor_divide(x: Value, y: Value) -> Value:
    if x.dtype.is_floating_point:
        return where(equal(y, 0), x / y, op("Round", (x - _modulo(x, y)) / y))
    return where(equal(y, 0), 0, (x - _modulo(x, y)) / where(equal(y, 0), 1, y))


def _logical(kind: str) -> Function:
    return lambda x, y: op(kind, x.to(torch.bool), y.to(torch.bool))


def _bitwise(kind: str) -> Function:
    return lambda *xs: op(kind if xs[0].dtype is torch.bool else f"Bitwise{kind}", *xs)


def _on_numbers(kind: str) -> Function:
    return lambda *xs: op(kind, *[x.to(torch.int32) if x.dtype is torch.bool else x for x in xs])


def _hypot(x: Value, y: Value) -> Value:
    x, y = x.to(torch.float64), y.to(torch.float64)
    return sqrt(x * x + y * y)


# The function, and its names in ``mx.nd`` (broadcasting, of equal shapes, with a number) and in ``mx.np``.
_BINARY: list[tuple[Function, str, str]] = [
    (_on_numbers("Add"), "add plus", "add"),
    (_plain("Sub"), "sub minus", "subtract"),
    (_on_numbers("Mul"), "mul", "multiply"),
    (_plain("Div"), "div", "true_divide"),
    (lambda x, y: where(equal(y, 0), 0, _modulo(x, y)), "mod", ""),
    (_modulo, "", "mod"),
    (_floor_divide, "", "floor_divide"),
    (_plain("Pow"), "power", "power"),
    (_on_numbers("Max"), "maximum", "maximum"),
    (_on_numbers("Min"), "minimum", "minimum"),
    (_hypot, "hypot", "hypot"),
    (equal, "equal", "equal"),
    (lambda x, y: ~equal(x, y), "not_equal", "not_equal"),
    (_on_numbers("Greater"), "greater", "greater"),
    (_on_numbers("GreaterOrEqual"), "greater_equal", "greater_equal"),
    (_on_numbers("Less"), "lesser", "less"),
    (_on_numbers("LessOrEqual"), "lesser_equal", "less_equal"),
    *[(_logical(kind), f"logical_{kind.lower()}", f"logical_{kind.lower()}") for kind in ("And", "Or", "Xor")],
    *[(_bitwise(kind), "", f"bitwise_{kind.lower()}") for kind in ("And", "Or", "Xor")],
]


def _binary(function: Function, reflected: bool, numpy: bool, a: Site, x: Value, y: Value | None = None) -> Value:
    dtype = a.result.dtype
    if dtype is torch.bool and y is not None:
        dtype = promote(x.dtype, y.dtype)
    elif dtype is torch.bool and numpy:  # a comparison, whose number need not fit the array's type
        whole = float(a.scalar).is_integer()
        keeps = x.dtype.is_floating_point or (x.dtype is torch.bool and isinstance(a.scalar, bool))
        dtype = x.dtype if keeps else torch.int64 if whole else torch.float64
    other = a.builder.number(a.scalar, dtype) if y is None else y.to(dtype)
    return function(other, x.to(dtype)) if reflected else function(x.to(dtype), other)


for _function, _legacy, _numpy in _BINARY:
    for _stems, _forms, _mirrored, _is_numpy in (
        (_legacy, ("broadcast_{}", "_{}", "_{}_scalar"), "_r{}_scalar", False),
        (_numpy, ("_npi_{}", "_npi_{}_scalar"), "_npi_r{}_scalar", True),
    ):
        for _patterns, _reflected in ((_forms, False), ((_mirrored,), True)):
            _all = [pattern.format(stem) for stem in _stems.split() for pattern in _patterns]
            translates(*filter(OPERATORS.__contains__, _all))(partial(_binary, _function, _reflected, _is_numpy))


@translates("clip")
def _clip(a: Site, x: Value) -> Value:
    info = torch.finfo(x.dtype) if x.dtype.is_floating_point else torch.iinfo(x.dtype)
    low, high = (min(max(limit, info.min), info.max) for limit in (a.a_min, a.a_max))
    if x.dtype.is_floating_point:  # an absent limit of Clip is finite
        low, high = (-math.inf if low == info.min else low), (math.inf if high == info.max else high)
    return op("Clip", x, low, high)


@translates("smooth_l1")
def _smooth_l1(a: Site, x: Value) -> Value:
    knee = 1 / a.scalar**2
    return where(absolute(x) < knee, x * x / (2 * knee), absolute(x) - knee / 2)


@translates("LeakyReLU")
def _leaky_relu(a: Site, x: Value, gamma: Value | None = None) -> Value:
    if gamma is not None:
        axes = range(gamma.ndim, x.ndim - (gamma.ndim == 1))
        return op("PRelu", x, gamma.unsqueeze(*axes) if axes else gamma)
    if a.act_type in ("leaky", "rrelu"):
        return op("LeakyRelu", x, alpha=a.slope if a.act_type == "leaky" else (a.lower_bound + a.upper_bound) / 2)
    if a.act_type.startswith("gelu"):
        return op("Gelu", x, approximate="tanh" if a.act_type == "gelu_tanh" else "none")
    return op("Elu", x, alpha=a.slope) if a.act_type == "elu" else op("Selu", x)


@translates("Dropout")
def _dropout(a: Site, x: Value) -> Value:
    if a.p:
        a.only(mode="training")
    return x


@translates("_npi_nan_to_num")
def _nan_to_num(a: Site, x: Value) -> Value:
    if not x.dtype.is_floating_point:
        return x
    largest = torch.finfo(x.dtype).max
    result = where(equal(x, math.inf), largest if a.posinf is None else a.posinf, x)
    return where(op("IsNaN", x), a.nan, where(equal(x, -math.inf), -largest if a.neginf is None else a.neginf, result))


def _choose(a: Site, condition: Value, *sides: Value | float) -> Value:
    dtype = a.result.dtype
    x, y = (side.to(dtype) if isinstance(side, Value) else a.builder.number(side, dtype) for side in sides)
    return where(condition.to(torch.bool), x, y)


# What only changes a type is left to the cast that follows every translator.
_UNCHANGED = """_copy BlockGrad Cast amp_cast _CrossDeviceCopy cast_storage MakeLoss make_loss IdentityAttachKLSparseReg
    _contrib_gradientmultiplier _identity_with_attr_like_rhs LinearRegressionOutput MAERegressionOutput SVMOutput"""
translates(*_UNCHANGED.split())(lambda a, x, *rest: x)
translates("amp_multicast")(lambda a, *xs: xs)
translates("LogisticRegressionOutput")(lambda a, x: op("Sigmoid", x))
translates("Activation")(lambda a, x: (_OF_FLOATS | _OF_ANY)[a.act_type](x))
translates("hard_sigmoid")(lambda a, x: op("HardSigmoid", x, alpha=a.alpha, beta=a.beta))
translates("rint")(partial(_unary, _rounding(lambda x: where(x - floor(x) > 0.5, floor(x) + 1, floor(x))), False))
translates("_npi_rint")(partial(_unary, _rounding(_plain("Round")), False))
translates("_npi_around")(lambda a, x: op("Round", floating(x) * 10.0**a.decimals) / 10.0**a.decimals)
translates("_npi_bitwise_not")(lambda a, x: _bitwise("Not")(x))
translates("add_n")(lambda a, *xs: reduce(Value.__add__, xs))
translates("_contrib_quadratic")(lambda a, x: floating(x) * (floating(x) * a.a + a.b) + a.c)
translates("_contrib_div_sqrt_dim")(lambda a, x: x / sqrt(a.builder.vector([x.size(-1)]).to(x.dtype)))
translates("where")(lambda a, mask, x, y: _choose(a, mask.unsqueeze(*range(mask.ndim, x.ndim)), x, y))
translates("_npi_where")(_choose)
translates("_npi_where_lscalar")(lambda a, mask, x: _choose(a, mask, a.scalar, x))
translates("_npi_where_rscalar")(lambda a, mask, x: _choose(a, mask, x, a.scalar))
translates("_npi_where_scalar2")(lambda a, mask: _choose(a, mask, a.x, a.y))
