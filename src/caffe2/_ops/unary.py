"""Elementwise functions of one tensor. Many gradients are given the output alone, so that it may be in place."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from caffe2._ops.gradients import Writer, pass_through
from caffe2._ops.operands import Order, per_channel
from caffe2._ops.registry import define
from caffe2._runtime.tensors import dtype_of
from mixtape.core.registry import find
from mixtape.ops import activation, unary

_X_G, _G_X, _Y_G = "derive I0 G0 > D0", "derive G0 I0 > D0", "O0 G0 > D0"


def _square_gradient(w: Writer) -> None:
    w.add("Mul", [w.add("Scale", [w.grad(0)], [w.result(0)], scale=2.0), w.input(0)], [w.result(0)])


def _root_gradient(w: Writer) -> None:
    w.add("Div", [w.add("Scale", [w.grad(0)], [w.result(0)], scale=0.5), w.op.output[0]], [w.result(0)])


# Caffe2's name, the engine's, and the gradient.
_ENGINE: list[tuple[str, str, Any]] = [
    *[(name, name.lower(), _X_G) for name in ("Abs", "Cos", "Erf", "Sin", "Softsign", "Tan")],
    *[(f"A{name}", f"arc{name}", _X_G) for name in ("cos", "sin", "tan")],
    *[(name, name.lower(), _G_X) for name in ("Cosh", "Sinh")],
    *[(name, name.lower(), _Y_G) for name in ("Reciprocal", "Relu", "Sigmoid", "Tanh")],
    *[(name, name.lower(), "G0 O0 > D0") for name in ("Cbrt", "Rsqrt")],
    *[(name, name.lower(), "") for name in ("Ceil", "Floor", "Sign")],
    ("Exp", "exp", "Mul O0 G0 > D0"),
    ("Log", "log", "Div G0 I0 > D0"),
    ("Mish", "mish", "derive I0 O0 G0 > D0"),
    ("Negative", "negative", "Negative G0 > D0"),
    ("Not", "logical_not", ""),
    ("Sqr", "square", _square_gradient),
    ("Sqrt", "sqrt", _root_gradient),
]
for _name, _engine_name, _grad in _ENGINE:
    define(_name, grad=_grad)(find(_engine_name).kernel)

_FUNCTIONS: list[tuple[str, Callable[..., Tensor], Any]] = [
    ("Cube", lambda x: x * x * x, _G_X),
    ("IsNaN", lambda x: x.isnan().to(torch.uint8), ""),
    ("Softplus", lambda x: functional.softplus(x), _Y_G),
    ("Swish", lambda x: functional.silu(x), "derive I0 O0 G0 > D0"),
    ("FloatToHalf", lambda x: x.half(), "HalfToFloat G0 > D0"),
    ("HalfToFloat", lambda x: x.float(), "FloatToHalf G0 > D0"),
    ("Copy", lambda x: x, "CopyOnDeviceLike G0 S0 > D0"),
    ("CopyCPUToGPU", lambda x: x, "CopyGPUToCPU G0 > D0"),  # an operator on a GPU finds its inputs there
    ("CopyFromCPUInput", lambda x: x, "EnsureCPUOutput G0 > D0"),
    ("CopyGPUToCPU", lambda x: x.cpu(), "CopyCPUToGPU G0 > D0"),
    ("EnsureCPUOutput", lambda x: x.cpu(), "CopyOnDeviceLike G0 S0 > D0"),
    ("CopyOnDeviceLike", lambda x, like: x.to(like.device), None),
    ("EnsureDense", lambda x: x, lambda w: setattr(w, "input_grads", [w.grad(0)])),
    ("NegateGradient", lambda x: x, "Negative G0 > D0"),
    ("StopGradient", lambda x: x, ""),
    ("CbrtGradient", lambda dy, y: dy / (3 * y * y), None),
    ("ReciprocalGradient", lambda y, dy: -dy * y * y, None),
    ("ReluGradient", lambda y, dy: torch.ops.aten.threshold_backward.default(dy, y, 0), None),
    ("RsqrtGradient", lambda dy, y: dy * y**3 * -0.5, None),
    ("SigmoidGradient", lambda y, dy: torch.ops.aten.sigmoid_backward.default(dy, y), None),
    ("SoftplusGradient", lambda y, dy: -dy * torch.expm1(-y), None),
    ("TanhGradient", lambda y, dy: torch.ops.aten.tanh_backward.default(dy, y), None),
]
for _name, _function, _grad in _FUNCTIONS:
    define(_name, grad=_grad)(_function)

define("ZeroGradient", outputs=(0, 0), grad="ConstantFill S0 > D0")(lambda x: None)


@define("Alias", inputs=(1, 1), binds=True, grad=pass_through)
def _alias(site: Any) -> Callable[[], None]:
    return lambda: setattr(site.outputs[0], "value", site.inputs[0].value)


@define("Scale", grad="Scale G0 > D0")
def _scale(x: Tensor, *, scale: float = 1.0) -> Tensor:
    return (x * scale).to(x.dtype)


def _cast_gradient(w: Writer) -> None:
    if "from_type" in w.args:
        w.add("Cast", [w.grad(0)], [w.result(0)], to=w.args["from_type"], from_type=w.args["to"])
    else:
        w.follow("G0 S0 > D0")


@define("Cast", grad=_cast_gradient)
def _cast(x: Tensor, *, to: int | str = 1, from_type: int | str | None = None) -> Tensor:
    return x.to(dtype_of(to))


define("CastGradient")(lambda dy, x: dy.to(x.dtype))


@define("Mod", grad="")
def _mod(x: Tensor, *, divisor: int, sign_follow_divisor: bool = False) -> Tensor:
    return x.remainder(divisor) if sign_follow_divisor else x.fmod(divisor)


@define("ReplaceNaN")
def _replace_nan(x: Tensor, *, value: float = 0.0) -> Tensor:
    return x.masked_fill(x.isnan(), value)


@define("Logit", grad=_X_G)
def _logit(x: Tensor, *, eps: float = 1e-6) -> Tensor:
    return x.logit(eps)


@define("Gelu", grad=_G_X)
def _gelu(x: Tensor, *, fast_gelu: bool = False) -> Tensor:
    return activation.leaky_relu(x, act_type="gelu_tanh" if fast_gelu else "gelu_erf")


@define("PRelu", grad="derive O0 G0 I0 I1 > D0 D1")
def _prelu(x: Tensor, slope: Tensor, *, order: Order = "NCHW") -> Tensor:
    if order == "NCHW":
        return functional.prelu(x, slope.reshape(-1))
    return torch.where(x > 0, x, x * per_channel(slope, x, order))


@define("Clip", grad=_Y_G)
def _clip(x: Tensor, *, min: float = -torch.inf, max: float = torch.inf) -> Tensor:
    return unary.clip(x, a_min=min, a_max=max)


@define("ClipGradient")
def _clip_gradient(y: Tensor, dy: Tensor, *, min: float = -torch.inf, max: float = torch.inf) -> Tensor:
    return dy * ((y > min) & (y < max))


@define("ReluN", grad=_Y_G)
def _relu_n(x: Tensor, *, n: float = 6.0) -> Tensor:
    return unary.clip(x, a_min=0, a_max=n)


@define("ReluNGradient")
def _relu_n_gradient(y: Tensor, dy: Tensor, *, n: float = 6.0) -> Tensor:
    return _clip_gradient(y, dy, min=0, max=n)


define("HardSigmoid", grad=_Y_G)(unary.hard_sigmoid.kernel)


@define("HardSigmoidGradient")
def _hard_sigmoid_gradient(y: Tensor, dy: Tensor, *, alpha: float = 0.2, beta: float = 0.5) -> Tensor:
    return _clip_gradient(y, dy * alpha, min=0, max=1)


@define("LeakyRelu", grad=_Y_G)
def _leaky_relu(x: Tensor, *, alpha: float = 0.01) -> Tensor:
    return activation.leaky_relu(x, slope=alpha)


@define("LeakyReluGradient")
def _leaky_relu_gradient(y: Tensor, dy: Tensor, *, alpha: float = 0.01) -> Tensor:
    return torch.where(y > 0, dy, dy * alpha)


@define("Elu", grad=_Y_G)
def _elu(x: Tensor, *, alpha: float = 1.0) -> Tensor:
    return activation.leaky_relu(x, act_type="elu", slope=alpha)


@define("EluGradient")
def _elu_gradient(y: Tensor, dy: Tensor, *, alpha: float = 1.0) -> Tensor:
    return torch.where(y < 0, dy * (y + alpha), dy)


_SELU_ALPHA, _SELU_SCALE = 1.6732632423543772, 1.0507009873554805


@define("Selu", grad=_Y_G)
def _selu(x: Tensor, *, alpha: float = _SELU_ALPHA, scale: float = _SELU_SCALE) -> Tensor:
    return _elu(x, alpha=alpha) * scale


@define("SeluGradient")
def _selu_gradient(y: Tensor, dy: Tensor, *, alpha: float = _SELU_ALPHA, scale: float = _SELU_SCALE) -> Tensor:
    return torch.where(y > 0, dy * scale, dy * (y + scale * alpha))


@define("ThresholdedRelu", grad=_Y_G)
def _thresholded_relu(x: Tensor, *, alpha: float = 1.0) -> Tensor:
    return functional.threshold(x, alpha, 0)


@define("ThresholdedReluGradient")
def _thresholded_relu_gradient(y: Tensor, dy: Tensor, *, alpha: float = 1.0) -> Tensor:
    return dy * (y != 0)
