"""Quantized nets. Each operator applies its namesake for floats to whole numbers, and rounds the result to 8 bits.

That gives the integers' results, to within a rounding at a tie, at the speed of floats.
"""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, get_type_hints

import numpy as np
import torch

from caffe2._base.protos import raw
from caffe2._base.quantized import Int8Tensor, filled
from caffe2._ops import conv, image, pool, products, regions, unary  # noqa: F401  (they define the namesakes)
from caffe2._ops import shape as _shape  # noqa: F401
from caffe2._ops.operands import Order, matrix, shaped_like
from caffe2._ops.registry import DEFINITIONS, MANY, Given, Options, translate
from caffe2._ops.symbols import Value, call
from mixtape.core.attributes import Shape
from mixtape.core.registry import AnyKernel


@translate("Int8GivenTensorFill", grad="")
def _byte_fill(*, values: str, shape: Shape = (), Y_scale: float = 1.0, Y_zero_point: int = 0) -> Int8Tensor:
    """The bytes ``values``, of which ``Y_zero_point`` stands for zero, and whose step is ``Y_scale``."""
    return filled(np.frombuffer(raw(values), np.uint8), shape, Y_scale, Y_zero_point)


@translate("Int8GivenIntTensorFill", grad="")
def _int_fill(
    *, values: Given[Sequence[int]] = (), shape: Shape = (), Y_scale: float = 1.0, Y_zero_point: int = 0
) -> Int8Tensor:
    """``Int8GivenTensorFill`` for a bias, which has 32 bits."""
    return filled(np.array(values, np.int32), shape, Y_scale, Y_zero_point)


def _quantized(x: object) -> Int8Tensor:
    if not isinstance(x, Int8Tensor):
        raise TypeError("it takes what Int8Quantize or another Int8 operator gives")
    return x


@dataclass(kw_only=True)
class _Target:
    """The step of a result, and the byte that stands for zero."""

    Y_scale: float | None = None
    Y_zero_point: int = 0

    def rounded(self, x: Value, step: float, relu: bool = False) -> Int8Tensor:
        """Quantize ``x * step``."""
        if self.Y_scale is None or self.Y_scale <= 0:
            raise ValueError("it needs a positive Y_scale")
        limits = {"a_min": 0.0 if relu else -float(self.Y_zero_point), "a_max": 255.0 - self.Y_zero_point}
        levels = call("_npi_rint", call("clip", x * (step / self.Y_scale), **limits))
        return Int8Tensor(levels, self.Y_scale, self.Y_zero_point)

    def like(self, x: Value, source: Int8Tensor, relu: bool = False) -> Int8Tensor:
        """Quantize levels that were only moved. With no ``Y_scale``, they keep their meaning."""
        if self.Y_scale is None or (self.Y_scale, self.Y_zero_point) == (source.scale, source.zero_point):
            return Int8Tensor(call("relu", x) if relu else x, source.scale, source.zero_point)
        return self.rounded(x, source.scale, relu)


Target = Given[_Target]
_translate = partial(translate, shared=_Target, grad="")


@_translate("Int8Quantize")
def _quantize(x: Value, *, target: Target) -> Int8Tensor:
    """Round floats to the nearest of 256 levels."""
    return target.rounded(x / (target.Y_scale or 1), target.Y_scale or 1)


@translate("Int8Dequantize", grad="")
def _dequantize(x: Int8Tensor) -> Value:
    """The floats that the levels stand for."""
    return _quantized(x).levels.to(torch.float32) * x.scale


def _define_sum(names: Sequence[str], relu: bool) -> None:
    @_translate(*names)
    def add(first: Int8Tensor, *rest: Int8Tensor, target: Target) -> Int8Tensor:
        """The sum of tensors of one shape."""
        return target.rounded(DEFINITIONS["Sum"].kernel(*map(_dequantize, (first, *rest))), 1, relu)


_define_sum(("Int8Add", "Int8Sum"), relu=False)
_define_sum(("Int8AddRelu", "Int8SumRelu"), relu=True)


@_translate("Int8Sigmoid")
def _sigmoid(x: Int8Tensor, *, target: Target) -> Int8Tensor:
    """The logistic function."""
    return target.rounded(call("sigmoid", _dequantize(x)), 1)


@_translate("Int8Softmax")
def _softmax(x: Int8Tensor, *, axis: int = 1, target: Target) -> Int8Tensor:
    """A softmax over the axes from ``axis`` on."""
    return target.rounded(shaped_like(call("softmax", matrix(_dequantize(x), axis)), x.levels), 1)


@_translate("Int8Concat", inputs=(1, MANY), outputs=(1, 2))
def _concat(
    *parts: Int8Tensor, axis: int | None = None, add_axis: bool = False, order: Order | None = None, target: Target
) -> list[object]:
    """Join tensors, along their channels if there is an ``order`` and else their rows, and give each one's size."""
    if target.Y_scale is None:
        target = _Target(Y_scale=_quantized(parts[0]).scale, Y_zero_point=parts[0].zero_point)
    axis = 0 if axis is None and order is None else axis
    alike = [target.like(_quantized(part).levels, part) for part in parts]
    y, sizes = DEFINITIONS["Concat"].kernel(*[x.levels for x in alike], axis=axis, add_axis=add_axis, order=order)
    return [target.like(y, alike[0]), sizes]


@_translate("Int8Slice", inputs=(1, 3))
def _slice(
    x: Int8Tensor,
    *bounds: Value,
    starts: Shape = (),
    ends: Shape = (),
    dim: int | None = None,
    start_idx: int = 0,
    end_idx: int = -1,
    target: Target,
) -> Int8Tensor:
    """``Slice``, whose bounds may also be given for the one axis ``dim``."""
    if dim is not None:
        before = dim % _quantized(x).levels.ndim
        starts, ends = (*[0] * before, start_idx), (*[-1] * before, end_idx)
    return target.like(DEFINITIONS["Slice"].kernel(_quantized(x).levels, *bounds, starts=starts, ends=ends), x)


@_translate("Int8ResizeNearest")
def _resize_nearest(
    x: Int8Tensor,
    *,
    height_scale: float = 1.0,
    width_scale: float = 1.0,
    output_size: Shape = (),
    order: Literal["NHWC"] = "NHWC",
    target: Target,
) -> Int8Tensor:
    """``ResizeNearest``, by two factors or to the height and width in ``output_size``."""
    levels, resize = _quantized(x).levels, DEFINITIONS["ResizeNearest"].kernel
    if not output_size:
        return target.like(resize(levels, height_scale=height_scale, width_scale=width_scale, order=order), x)
    for axis, size in enumerate(output_size, 1):
        levels = call("take", levels, torch.arange(size) * levels.shape[axis] // size, axis=axis)
    return target.like(levels, x)


Rule = Callable[[AnyKernel, Sequence[Any], _Target, bool], object]


def _moved(kernel: AnyKernel, inputs: Sequence[Any], target: _Target, relu: bool) -> object:
    x, *rest = inputs
    y, *more = (
        found if isinstance(found := kernel(_quantized(x).levels, *[other.cpu() for other in rest]), list) else [found]
    )
    return [target.like(y, x, relu), *more]


def _mixed(kernel: AnyKernel, inputs: Sequence[Any], target: _Target, relu: bool) -> object:
    x, *rest = inputs
    return target.rounded(kernel(_quantized(x).levels, *[other.cpu() for other in rest]), x.scale, relu)


def _weighed(kernel: AnyKernel, inputs: Sequence[Any], target: _Target, relu: bool) -> object:
    x, weight = map(_quantized, inputs[:2])
    step = x.scale * weight.scale
    bias = [b.levels.to(torch.float32) if isinstance(b, Int8Tensor) else b / step for b in inputs[2:]]
    return target.rounded(kernel(x.levels, weight.levels, *bias), step, relu)


def _define_like(base: str, rule: Rule, relu: bool = False, **defaults: object) -> None:
    """Define the quantized form of an operator, with that one's inputs and arguments, and those of ``_Target``."""
    kernel, known = DEFINITIONS[base].kernel, DEFINITIONS[base].options

    def run(*inputs: object, Y_scale: float | None = None, Y_zero_point: int = 0, **attrs: object) -> object:
        target = _Target(Y_scale=Y_scale, Y_zero_point=Y_zero_point)
        return rule(partial(kernel, **defaults | attrs), inputs, target, relu)

    parameters = [*inspect.signature(kernel).parameters.values(), *inspect.signature(_Target).parameters.values()]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = get_type_hints(kernel, include_extras=True) | _Target.__annotations__
    options = Options(outputs=known.get("outputs", (1, 1)), grad="")
    options |= {"shared": known["shared"]} if "shared" in known else {}
    translate(f"Int8{base}{'Relu' * relu}", **options)(run)


for _base in ("Relu", "Flatten", "Reshape", "Transpose"):
    _define_like(_base, _moved)
for _relu in (False, True):
    _define_like("MaxPool", _moved, _relu)
    _define_like("AveragePool", _mixed, _relu, count_include_pad=True)
    _define_like("Conv", _weighed, _relu)
_define_like("ChannelShuffle", _moved, order="NHWC")
_define_like("LeakyRelu", _mixed)
_define_like("RoIAlign", _mixed, order="NHWC")
_define_like("ConvTranspose", _weighed)
_define_like("FC", _weighed)
