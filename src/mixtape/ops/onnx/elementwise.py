"""Elementwise functions, casts and constants."""

import math
from collections.abc import Callable
from functools import partial, reduce
from typing import Literal

import torch
from torch import Tensor

from mixtape.ops.onnx.table import Site, imports
from mixtape.ops.onnx.values import Refused, Value, call

_UNARY = "Abs Ceil Cos Cosh Erf Exp Expm1 Floor Log Log1p Mish Reciprocal Relu Sigmoid Sin Sinh Softsign Sqrt Tan Tanh"
UNARY = {kind: kind.lower() for kind in _UNARY.split()}
UNARY |= {f"A{name}{h}": f"arc{name}{h}" for name in ("cos", "sin", "tan") for h in ("", "h")}
UNARY |= {"Neg": "negative", "Not": "_npi_logical_not", "BitwiseNot": "_npi_bitwise_not", "Round": "_npi_rint"}
UNARY |= {"IsNaN": "_npi_isnan", "Sign": "_npi_sign"}
_TESTS = {"Equal": "equal", "Less": "less", "Greater": "greater"}
_TESTS |= {"LessOrEqual": "less_equal", "GreaterOrEqual": "greater_equal"}
_TESTS |= {kind: f"logical_{kind.lower()}" for kind in ("And", "Or", "Xor")}
_TESTS |= {f"Bitwise{kind}": f"bitwise_{kind.lower()}" for kind in ("And", "Or", "Xor")}


def _unary(kind: str, name: str) -> None:
    imports(kind)(lambda x: call(name, x))


def _binary(kind: str, function: Callable[[Value, Value], Value]) -> None:
    @imports(kind)
    def translate(x: Value, y: Value, *, broadcast: int = 0, axis: int | None = None) -> Value:
        """Before opset 7, ``axis`` says where the second input's axes start."""
        if broadcast and axis is not None and y.ndim and (after := x.ndim - y.ndim - x.axis(axis)) > 0:
            y = y.reshape(-2, *[1] * after)
        return function(x, y)


def _divide(x: Value, y: Value) -> Value:
    if x.is_float:
        return x / y
    return call("_npi_floor_divide", x - call("_npi_fmod", x, y), y)  # towards zero


def _power(x: Value, y: Value) -> Value:
    dtype = x.dtype if x.is_float or not y.is_float else torch.float64
    return (x.to(dtype) ** y.to(dtype)).to(x.dtype)


for _kind, _name in UNARY.items():
    _unary(_kind, _name)
for _kind, _name in _TESTS.items():
    _binary(_kind, partial(call, f"_npi_{_name}"))
_binary("Add", Value.__add__)
_binary("Sub", Value.__sub__)
_binary("Mul", Value.__mul__)
_binary("Div", _divide)
_binary("Pow", _power)


@imports("Cast")
def _cast(x: Value, *, to: torch.dtype) -> Value:
    return x.to(to)


@imports("Constant")
def _constant(
    *,
    value: Tensor | None = None,
    value_float: float | None = None,
    value_floats: list[float] | None = None,
    value_int: int | None = None,
    value_ints: list[int] | None = None,
    site: Site,
) -> Value:
    ((name, given),) = site.call.attrs.items()
    return site.scope.constant(given, None if name == "value" else torch.float32 if "float" in name else torch.int64)


@imports("Clip")
def _clip_by_attributes(x: Value, *, min: float = -math.inf, max: float = math.inf) -> Value:
    return call("clip", x, a_min=min, a_max=max)


@imports("Clip", since=11)
def _clip(x: Value, low: Value | None = None, high: Value | None = None) -> Value:
    if x.is_float and low and high and low.is_fixed and high.is_fixed and bool(low.data <= high.data):
        return call("clip", x, a_min=low.data.item(), a_max=high.data.item())
    x = x.maximum(low) if low else x
    return x.minimum(high) if high else x


@imports("Dropout", outputs=2, random=True)
def _dropout(
    x: Value,
    ratio: float | None = 0.5,
    training_mode: bool | None = False,
    *,
    is_test: int = 0,
    seed: int | None = None,
    site: Site,
) -> list[Value]:
    share = 0.5 if ratio is None else ratio
    if training_mode and share and seed is not None:
        raise Refused("a seed in training mode")
    drop = partial(call, "Dropout", p=share, mode="always" if training_mode else "training")
    if not site.wants(1):
        return [drop(x)]
    factors = drop(call("ones_like", x))
    return [x * factors, factors.to(torch.bool).to(torch.bool if site.opset >= 10 else x.dtype)]


@imports("PRelu")
def _prelu(x: Value, slope: Value, *, site: Site) -> Value:
    """Before opset 7, a vector has a slope for each channel."""
    if site.opset < 7 and slope.ndim == 1:
        return call("LeakyReLU", x, slope, act_type="prelu")
    return x.maximum(0) + x.minimum(0) * slope


@imports("Gelu")
def _gelu(x: Value, *, approximate: Literal["none", "tanh"] = "none") -> Value:
    return call("LeakyReLU", x, act_type="gelu_tanh" if approximate == "tanh" else "gelu")


@imports("IsInf")
def _is_infinite(x: Value, *, detect_negative: int = 1, detect_positive: int = 1) -> Value:
    if not (detect_negative or detect_positive):
        return call("zeros_like", x).to(torch.bool)
    return call(f"_npi_is{'pos' * (not detect_negative)}{'neg' * (not detect_positive)}inf", x)


def _elu(x: Value, alpha: float) -> Value:
    return call("LeakyReLU", x, act_type="elu", slope=alpha)


def where(condition: Value, x: Value, y: Value) -> Value:
    """Choose between two values of one type."""
    return call("_npi_where", condition, x, y)


imports("Where")(where)
imports("Identity")(lambda x: x)
imports("CastLike")(lambda x, other: x.to(other.dtype))
imports("Sum")(lambda *xs: reduce(Value.__add__, xs))
imports("Mean")(lambda *xs: reduce(Value.__add__, xs) / len(xs))
imports("Max")(lambda *xs: reduce(Value.maximum, xs))
imports("Min")(lambda *xs: reduce(Value.minimum, xs))
imports("Mod")(lambda x, y, *, fmod=0: call("_npi_fmod" if fmod else "_npi_mod", x, y))
imports("Softplus")(lambda x: call("Activation", x, act_type="softrelu"))
imports("HardSigmoid")(lambda x, *, alpha=0.2, beta=0.5: call("hard_sigmoid", x, alpha=alpha, beta=beta))
imports("HardSwish")(lambda x: x * call("hard_sigmoid", x, alpha=1 / 6, beta=0.5))
imports("LeakyRelu")(lambda x, *, alpha=0.01: call("LeakyReLU", x, act_type="leaky", slope=alpha))
imports("Elu")(lambda x, *, alpha=1.0: _elu(x, alpha))
imports("Celu")(lambda x, *, alpha=1.0: x.maximum(0) + (call("expm1", x / alpha) * alpha).minimum(0))
imports("Selu")(lambda x, *, alpha=1.6732632423543772, gamma=1.0507009873554805: _elu(x, alpha) * gamma)
imports("ThresholdedRelu")(lambda x, *, alpha=1.0: where(call("_npi_greater", x, x.like(alpha)), x, x.like(0)))
