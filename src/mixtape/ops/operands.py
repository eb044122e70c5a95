"""What the kernels and rules of several families need. A shape may be unknown (None), or have unknown sizes (-1)."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Axes, Shape
from mixtape.core.dtypes import NAMES
from mixtape.core.errors import AxisError
from mixtape.core.mode import mode
from mixtape.core.registry import operator
from mixtape.core.rules import ShapeRule, Types

Dtype = torch.dtype | None


def contrib(name: str) -> tuple[str, str]:
    """Name an operator for both ``mx.nd.contrib`` and ``mx.npx``."""
    return f"_contrib_{name}", f"_npx_{name}"


def check_same_dtype(*tensors: Tensor) -> None:
    """Refuse mixed types, which ``mx.nd`` does not promote."""
    dtype = tensors[0].dtype
    for tensor in tensors:
        if tensor.dtype is not dtype:
            raise TypeError(f"the inputs must have one dtype, not {NAMES[dtype]} and {NAMES[tensor.dtype]}")


def normalize_axis(axis: int, ndim: int) -> int:
    """Count an axis from the front."""
    if not -ndim <= axis < ndim:
        raise AxisError(f"axis {axis} is out of range for {ndim} dimensions")
    return axis % ndim


def axes_of(axis: Axes | Sequence[int], ndim: int) -> Shape:
    """List axes, counted from the front. None is all of them."""
    if axis is None:
        return tuple(range(ndim))
    axes = tuple([normalize_axis(n, ndim) for n in ((axis,) if isinstance(axis, int) else axis)])
    if len(axes) > 1 and len(set(axes)) < len(axes):
        raise ValueError(f"axis {axis} names an axis twice")
    return axes


def scalar_shape() -> Shape:
    """Return the shape that ``mx.nd`` gives a single number: ``(1,)``, unless NumPy's shapes are on."""
    return () if mode.np_shape else (1,)


def legacy_scalar(tensor: Tensor) -> Tensor:
    """Give a 0-d result the ``scalar_shape``."""
    return tensor if tensor.ndim or mode.np_shape else tensor.reshape(1)


def at_least_float32(tensor: Tensor) -> Tensor:
    """Widen values for sums and positions, for which 16 bits are too coarse."""
    return tensor.to(torch.promote_types(tensor.dtype, torch.float32))


def widened(function: Callable[..., Tensor], *tensors: Tensor | None, **arguments: object) -> Tensor:
    """Call a product, convolution or pooling, in float32 if it is float16 on a CPU, which is 45 times faster.

    A GPU has none of these for integers, and its floating types would round them, so they go by way of the host.
    """
    first = tensors[0]
    if first is not None and not first.is_cpu and not first.is_floating_point():
        return function(*[None if tensor is None else tensor.cpu() for tensor in tensors], **arguments).to(first.device)
    if first is None or first.dtype is not torch.float16 or not first.is_cpu:
        return function(*tensors, **arguments)
    return function(*[None if tensor is None else tensor.float() for tensor in tensors], **arguments).half()


def product(sizes: Shape) -> int:
    """Multiply dimensions."""
    return -1 if -1 in sizes else math.prod(sizes)


def resized(shape: Shape | None, axis: int, *sizes: int) -> Shape | None:
    """Replace one dimension with ``sizes``, or drop it."""
    if shape is None:
        return None
    at = normalize_axis(axis, len(shape))
    return (*shape[:at], *sizes, *shape[at + 1 :])


def inserted(shape: Shape | None, axis: int, size: int) -> Shape | None:
    """Add a dimension, which ``axis`` then names."""
    if shape is None:
        return None
    at = normalize_axis(axis, len(shape) + 1)
    return (*shape[:at], size, *shape[at:])


def data_type(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    """The first input and output have one type. Other inputs, such as indices, may have any."""
    return outputs[:1], inputs[:1]


def fixed_shape(shape: Shape) -> ShapeRule:
    """The output has this shape, whatever the inputs have."""
    return lambda inputs, outputs, attrs: ([], [shape])


# Defines an operator whose further inputs only say where or how much, and so may have any type.
guided_operator = partial(operator, types=data_type, mixes_types=True)
