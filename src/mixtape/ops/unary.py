"""Elementwise functions of one array, with ``mx.nd``'s semantics: the result has the input's type."""

import math
from collections.abc import Callable
from typing import Unpack

import torch
from torch import Tensor
from torch.nn import functional

from mixtape.core.examples import example, on_values
from mixtape.core.registry import AnyOperator, Options, operator
from mixtape.core.rules import same_shape

# By name: the bare function. Where ``mx.np`` has the same one, its operator is another spelling of ours.
FUNCTIONS: dict[str, Callable[[Tensor], Tensor]] = {}
_EXAMPLES = {
    "abs": on_values("nd.abs", [-2, 3], gives=[2.0, 3.0]),
    "exp": example("mx.nd.exp(mx.nd.array([0, 3])).round().asnumpy().tolist()", [1.0, 20.0]),
    "floor": on_values("nd.floor", [-1.5, 1.5], gives=[-2.0, 1.0]),
    "gammaln": example("mx.nd.gammaln(mx.nd.array([5])).exp().round().asnumpy().tolist()  # 4!", [24.0]),
    "log": on_values("nd.log", [1, 0], gives=[0.0, -math.inf]),
    "relu": on_values("nd.relu", [-2, 3], gives=[0.0, 3.0])
    + "\n    >>> mx.npx.relu(mx.np.array([-2, 3])).tolist()\n    [0.0, 3.0]",
    "sigmoid": on_values("nd.sigmoid", [0, 100], gives=[0.5, 1.0]),
    "sqrt": on_values("nd.sqrt", [4, 9], gives=[2.0, 3.0]),
    "square": on_values("nd.square", [-2, 3], gives=[4.0, 9.0]),
}


def _define(names: str, function: Callable[[Tensor], Tensor], text: str, **options: Unpack[Options]) -> AnyOperator:
    FUNCTIONS[names.split()[0]] = function
    text += "\n\nIt applies to each element ``x``. The result has the input's shape and type."
    options |= {"doc": text + _EXAMPLES.get(names.split()[0], ""), "shapes": same_shape, "elementwise": True}

    @operator(*names.split(), **options)
    def kernel(data: Tensor) -> Tensor:
        result = function(data)
        return result if result.dtype is data.dtype else result.to(data.dtype)

    return kernel


def square(x: Tensor) -> Tensor:
    """``x * x``."""
    return x * x


def cube_root(x: Tensor) -> Tensor:
    """The real cube root, of negative numbers too."""
    return x.sign() * x.abs().pow(1 / 3)


def gamma_function(x: Tensor) -> Tensor:
    """The gamma function, whose sign ``lgamma`` loses."""
    magnitude = x.lgamma().exp()
    return torch.where((x < 0) & (x.floor() % 2 != 0), -magnitude, magnitude)


def _round_half_away(x: Tensor) -> Tensor:
    whole = x.trunc()
    return torch.where((x - whole).abs() >= 0.5, whole + x.sign(), whole)


def _round_half_down(x: Tensor) -> Tensor:
    below = x.floor()
    return torch.where(x - below > 0.5, below + 1, below)


_define("abs", torch.abs, "The absolute value.")
_define("sign", torch.sign, "-1, 0 or 1, by the sign.", no_gradient=True)
_define("negative", torch.neg, "``-x``.")
_define("reciprocal", torch.reciprocal, "``1 / x``.", wide=True)
_define("square", square, "``x * x``.", wide=True)
_define("sqrt", torch.sqrt, "The square root.")
_define("rsqrt", torch.rsqrt, "``1 / sqrt(x)``.", wide=True)
_define("cbrt", cube_root, "The real cube root.")
_define("rcbrt", lambda x: cube_root(x).reciprocal(), "``1 / cbrt(x)``.", wide=True)
_define("exp", torch.exp, "The exponential function.", wide=True)
_define("expm1", torch.expm1, "``exp(x) - 1``, exact near zero.", wide=True)
_define("log", torch.log, "The natural logarithm.", wide=True)
_define("log2", torch.log2, "The logarithm to base 2.", wide=True)
_define("log10", torch.log10, "The logarithm to base 10.", wide=True)
_define("log1p", torch.log1p, "``log(1 + x)``, exact near zero.", wide=True)
_define("sin", torch.sin, "The sine of radians.")
_define("cos", torch.cos, "The cosine of radians.")
_define("tan", torch.tan, "The tangent of radians.", wide=True)
_define("arcsin", torch.arcsin, "The inverse sine.", wide=True)
_define("arccos", torch.arccos, "The inverse cosine.", wide=True)
_define("arctan", torch.arctan, "The inverse tangent.")
_define("sinh", torch.sinh, "The hyperbolic sine.", wide=True)
_define("cosh", torch.cosh, "The hyperbolic cosine.", wide=True)
tanh = _define("tanh", torch.tanh, "The hyperbolic tangent.")
_define("arcsinh", torch.arcsinh, "The inverse hyperbolic sine.")
_define("arccosh", torch.arccosh, "The inverse hyperbolic cosine.")
_define("arctanh", torch.arctanh, "The inverse hyperbolic tangent.", wide=True)
_define("degrees", lambda x: x * (180 / math.pi), "Radians as degrees.")
_define("radians", lambda x: x * (math.pi / 180), "Degrees as radians.")
_define("floor", torch.floor, "The nearest integer below.", no_gradient=True)
_define("ceil", torch.ceil, "The nearest integer above.", no_gradient=True)
_define("trunc", torch.trunc, "The nearest integer towards zero.", no_gradient=True)
_define("fix", torch.trunc, "The nearest integer towards zero.", no_gradient=True)
_define("round", _round_half_away, "The nearest integer; ties go away from zero.", no_gradient=True)
_define("rint", _round_half_down, "The nearest integer; ties go down.", no_gradient=True)
_define("erf _npx_erf", torch.erf, "The error function.")
_define("erfinv _npx_erfinv", torch.erfinv, "The inverse error function.", wide=True)
_define("gamma _npx_gamma", gamma_function, "The gamma function.", wide=True)
_define("gammaln _npx_gammaln", torch.lgamma, "The logarithm of the gamma function's magnitude.", wide=True)
_define("digamma _npx_digamma", torch.digamma, "The derivative of ``gammaln``.", wide=True)
_define("logical_not", torch.logical_not, "1 where the input is 0, and 0 elsewhere.", predicate=True)
relu = _define("relu _npx_relu", torch.relu, "``max(x, 0)``.")
sigmoid = _define("sigmoid _npx_sigmoid", torch.sigmoid, "``1 / (1 + exp(-x))``.")
_define("log_sigmoid", functional.logsigmoid, "``log(sigmoid(x))``, without overflow.")
_define("mish", functional.mish, "``x * tanh(log(1 + exp(x)))``.")
_define("softsign _npx_softsign", functional.softsign, "``x / (1 + abs(x))``.")


@operator("hard_sigmoid", shapes=same_shape, elementwise=True)
def hard_sigmoid(data: Tensor, *, alpha: float = 0.2, beta: float = 0.5) -> Tensor:
    """``alpha * x + beta``, clipped to [0, 1]."""
    return functional.hardtanh(data * alpha + beta, 0, 1)


@operator("clip", "_npi_clip", shapes=same_shape, elementwise=True)
def clip(data: Tensor, *, a_min: float, a_max: float) -> Tensor:
    """Limit the values to [``a_min``, ``a_max``]. The gradient passes at the limits too.

    Args:
        a_min, a_max: The lower and the upper limit.

    Example:
        >>> mx.nd.clip(mx.nd.array([-5, 1, 5]), 0, 2).asnumpy().tolist()
        [0.0, 1.0, 2.0]
    """
    if data.is_floating_point():
        largest = torch.finfo(data.dtype).max
        low, high = (limit if abs(limit) <= largest else math.copysign(math.inf, limit) for limit in (a_min, a_max))
        return data.clamp(low, high)
    info = torch.iinfo(data.dtype)
    return data.clamp(*[int(min(max(limit, info.min), info.max)) for limit in (a_min, a_max)])


@operator("smooth_l1", "_npx_smooth_l1", shapes=same_shape, elementwise=True, wide=True)
def smooth_l1(data: Tensor, *, scalar: float = 1.0) -> Tensor:
    """``(scalar * x)**2 / 2`` where ``abs(x) < 1 / scalar**2``, and ``abs(x) - 1 / (2 * scalar**2)`` elsewhere.

    Args:
        scalar: The inverse square root of the magnitude at which the parabola becomes a line.

    Example:
        >>> mx.nd.smooth_l1(mx.nd.array([0.5, -3]), scalar=1).asnumpy().tolist()
        [0.125, 2.5]
    """
    knee = 1 / scalar**2
    return torch.where(data.abs() < knee, data * data / (2 * knee), data.abs() - knee / 2)
