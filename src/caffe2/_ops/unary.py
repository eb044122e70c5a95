"""Elementwise functions of one tensor. Many gradients are given the output alone, so that it may be in place."""

from collections.abc import Callable
from typing import Unpack

import numpy as np
import torch
from torch import Tensor

from caffe2._base.tensors import dtype_of
from caffe2._ops.gradients import GradientSlice, Maker, Writer, pass_through
from caffe2._ops.operands import Order, channels_first, in_order
from caffe2._ops.registry import Options, Run, Site, define, translate
from caffe2._ops.strings import spelled
from caffe2._ops.symbols import Value, call, known
from caffe2.proto.caffe2_pb2 import TensorProto

_X_G, _G_X, _Y_G = "I0 G0 > D0", "G0 I0 > D0", "O0 G0 > D0"
_SELU_ALPHA, _SELU_SCALE = 1.6732632423543772, 1.0507009873554805
_aten = torch.ops.aten


def _square_gradient(w: Writer) -> None:
    w.add("Mul", [w.add("Scale", [w.grad(0)], [w.result(0)], scale=2.0), w.input(0)], [w.result(0)])


def _root_gradient(w: Writer) -> None:
    w.add("Div", [w.add("Scale", [w.grad(0)], [w.result(0)], scale=0.5), w.op.output[0]], [w.result(0)])


def _to_host(x: Value) -> Value:
    return x.cpu() if isinstance(x, Tensor) else x


def _copied_back(kind: str) -> Maker:
    """A sparse gradient stays sparse, so that a table on another device gets sparse updates."""

    def write(w: Writer) -> None:
        if not isinstance(grad := w.output_grads[0], GradientSlice):
            return w.follow(f"{kind} G0 > D0")
        parts = [w.add(kind, [str(part)], [f"{w.op.input[0]}_grad_{field}"]) for field, part in grad._asdict().items()]
        w.input_grads[0] = GradientSlice(*parts)

    return write


def _as(engine_name: str, name: str, **options: Unpack[Options]) -> None:
    translate(name, **options)(lambda x: call(engine_name, x))


for _name in ("Abs", "Cos", "Erf", "Sin", "Softsign", "Tan", "Acos", "Asin", "Atan", "Cosh", "Sinh"):
    _engine_name = f"arc{_name[1:]}" if _name in ("Acos", "Asin", "Atan") else _name.lower()
    _as(_engine_name, _name, derive=_G_X if _name.endswith("h") else _X_G)
for _name in ("Reciprocal", "Relu", "Sigmoid", "Tanh", "Cbrt", "Rsqrt"):
    _as(_name.lower(), _name, grad="G0 O0 > D0" if _name.endswith("rt") else _Y_G)
for _name in ("Ceil", "Floor", "Sign"):
    _as(_name.lower(), _name, grad="")
_as("exp", "Exp", grad="Mul O0 G0 > D0")
_as("log", "Log", grad="Div G0 I0 > D0")
_as("mish", "Mish", derive="I0 O0 G0 > D0")
_as("negative", "Negative", grad="Negative G0 > D0")
_as("logical_not", "Not", grad="")
_as("square", "Sqr", grad=_square_gradient)
_as("sqrt", "Sqrt", grad=_root_gradient)
_as("_copy", "Copy", grad="CopyOnDeviceLike G0 S0 > D0", carries=True)
_as("_copy", "CopyCPUToGPU", grad=_copied_back("CopyGPUToCPU"))  # an operator on a GPU finds its inputs there
_as("_copy", "CopyFromCPUInput", grad="EnsureCPUOutput G0 > D0")
_as("_copy", "EnsureDense", grad=lambda w: setattr(w, "input_grads", [w.grad(0)]))
_as("_copy", "NegateGradient", grad="Negative G0 > D0")
_as("_copy", "StopGradient", grad="", carries=True)
translate("Cube", derive=_G_X)(lambda x: x * x * x)
translate("IsNaN", grad="")(lambda x: call("_npi_isnan", x).to(torch.uint8))
translate("Softplus", grad=_Y_G)(lambda x: call("Activation", x, act_type="softrelu"))
translate("Swish", derive="I0 O0 G0 > D0")(lambda x: x * call("sigmoid", x))
translate("HalfToFloat", grad="FloatToHalf G0 > D0")(lambda x: x.to(torch.float32))
translate("CopyGPUToCPU", grad=_copied_back("CopyCPUToGPU"), moves=True)(_to_host)
translate("EnsureCPUOutput", grad="CopyOnDeviceLike G0 S0 > D0", moves=True)(_to_host)
define("CopyOnDeviceLike", moves=True)(lambda x, like: x.to(like.device))
define("ZeroGradient", outputs=(0, 0), grad="ConstantFill S0 > D0")(lambda x: None)

define("CastGradient")(lambda dy, x: dy.to(x.dtype))
define("CbrtGradient")(lambda dy, y: dy / (3 * y * y))
define("ReciprocalGradient")(lambda y, dy: -dy * y * y)
define("ReluGradient")(lambda y, dy: _aten.threshold_backward.default(dy, y, 0))
define("RsqrtGradient")(lambda dy, y: dy * y**3 * -0.5)
define("SigmoidGradient")(lambda y, dy: _aten.sigmoid_backward.default(dy, y))
define("SoftplusGradient")(lambda y, dy: -dy * torch.expm1(-y))
define("TanhGradient")(lambda y, dy: _aten.tanh_backward.default(dy, y))


def _from_output(name: str, gradient: Callable[..., Tensor]) -> Callable[[Callable[..., Value]], object]:
    """Define an operator whose gradient is ``gradient(y, dy, *arguments)``, with the arguments in their order."""

    def enter(forward: Callable[..., Value]) -> object:
        defaults = forward.__kwdefaults__ or {}
        backward = define(f"{name}Gradient", inputs=(2, 2), arguments_of=forward)
        backward(lambda y, dy, **attrs: gradient(y, dy, *(defaults | attrs).values()))
        return translate(name, grad=_Y_G)(forward)

    return enter


@_from_output("Clip", lambda y, dy, low, high: dy * ((y > low) & (y < high)))
def _clip(x: Value, *, min: float = -torch.inf, max: float = torch.inf) -> Value:
    return call("clip", x, a_min=min, a_max=max)


@_from_output("ReluN", lambda y, dy, n: dy * ((y > 0) & (y < n)))
def _relu_n(x: Value, *, n: float = 6.0) -> Value:
    return call("clip", x, a_min=0.0, a_max=n)


@_from_output("HardSigmoid", lambda y, dy, alpha, beta: dy * alpha * ((y > 0) & (y < 1)))
def _hard_sigmoid(x: Value, *, alpha: float = 0.2, beta: float = 0.5) -> Value:
    return call("hard_sigmoid", x, alpha=alpha, beta=beta)


@_from_output("LeakyRelu", lambda y, dy, alpha: torch.where(y >= 0, dy, dy * alpha))
def _leaky_relu(x: Value, *, alpha: float = 0.01) -> Value:
    return call("LeakyReLU", x, slope=alpha)


@_from_output("Elu", lambda y, dy, alpha: torch.where(y < 0, dy * (y + alpha), dy))
def _elu(x: Value, *, alpha: float = 1.0) -> Value:
    return call("LeakyReLU", x, act_type="elu", slope=alpha)


@_from_output("Selu", lambda y, dy, alpha, scale: torch.where(y > 0, dy * scale, dy * (y + scale * alpha)))
def _selu(x: Value, *, alpha: float = _SELU_ALPHA, scale: float = _SELU_SCALE) -> Value:
    return call("LeakyReLU", x, act_type="elu", slope=alpha) * scale


@_from_output("ThresholdedRelu", lambda y, dy, alpha: dy * (y != 0))
def _thresholded_relu(x: Value, *, alpha: float = 1.0) -> Value:
    return call("_npi_where_lscalar", call("_npi_less_equal_scalar", x, scalar=alpha), x, scalar=0)


@define("Alias", inputs=(1, 1), binds=True, on_values=lambda x: x, grad=pass_through)
def _alias(site: Site) -> Run:
    return lambda: setattr(site.outputs[0], "value", site.inputs[0].value)


@define("AliasWithName", inputs=(1, 1), binds=True, on_values=lambda x: x, grad=pass_through)
def _named_alias(site: Site, *, name: str, is_backward: bool = False) -> Run:
    """``Alias``, with notes for an exporter."""
    return _alias(site)


@define("Accumulate", inputs=(1, 1), binds=True)
def _accumulate(site: Site, *, gamma: float = 1.0) -> Run:
    """Add the input to ``gamma`` times the output, which starts anew when it has another shape."""

    def run() -> None:
        x, total = site.inputs[0].numbers(), site.outputs[0].value
        is_fresh = not isinstance(total, Tensor) or total.shape != x.shape
        site.outputs[0].value = x.clone() if is_fresh else x.add(total, alpha=gamma)

    return run


@translate("FloatToHalf", grad="HalfToFloat G0 > D0")
def _to_half(x: Value, *, clip: bool = False) -> Value:
    """Round to float16. With ``clip``, what is too large becomes the largest number, and not infinity."""
    most = torch.finfo(torch.float16).max
    return (call("clip", x, a_min=-most, a_max=most) if clip else x).to(torch.float16)


@translate("Scale", grad="Scale G0 > D0")
def _scale(x: Value, *, scale: float = 1.0) -> Value:
    return x * scale if x.is_floating_point() else (x.to(torch.float32) * scale).to(x.dtype)


def _cast_gradient(w: Writer) -> None:
    if "from_type" in w.args:
        w.add("Cast", [w.grad(0)], [w.result(0)], to=w.args["from_type"], from_type=w.args["to"])
    else:
        w.follow("G0 S0 > D0")


@translate("Cast", grad=_cast_gradient)
def _cast(x: Value, *, to: int | str = 1, from_type: int | str | None = None) -> Value | np.ndarray:
    if str(to).upper() in ("STRING", str(TensorProto.STRING)):
        return spelled(known(x), "f")
    return x.to(dtype_of(to))


@translate("Mod", grad="")
def _mod(x: Value, *, divisor: int, sign_follow_divisor: bool = False) -> Value:
    if not divisor:
        raise ValueError("the divisor cannot be zero")
    return call("_npi_mod_scalar" if sign_follow_divisor else "_npi_fmod_scalar", x, scalar=divisor)


@translate("ReplaceNaN")
def _replace_nan(x: Value, *, value: float = 0.0) -> Value:
    return call("_npi_where_lscalar", call("_npi_isnan", x), x, scalar=value) if x.is_floating_point() else x


@translate("Logit", derive=_X_G)
def _logit(x: Value, *, eps: float = 1e-6) -> Value:
    x = call("clip", x, a_min=eps, a_max=1 - eps)
    return call("log", x / (1 - x))


@translate("Gelu", derive=_G_X)
def _gelu(x: Value, *, fast_gelu: bool = False) -> Value:
    return call("LeakyReLU", x, act_type="gelu_tanh" if fast_gelu else "gelu_erf")


@translate("PRelu", derive="O0 G0 I0 I1 > D0 D1")
def _prelu(x: Value, slope: Value, *, order: Order = "NCHW") -> Value:
    return in_order(call("LeakyReLU", channels_first(x, order), slope.flatten(), act_type="prelu"), order)
