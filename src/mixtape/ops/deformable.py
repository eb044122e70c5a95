"""Convolutions whose taps move by learned offsets."""

import math
from typing import Literal

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Shape
from mixtape.core.registry import operator
from mixtape.core.rules import Shapes
from mixtape.ops.conv import convolution_shapes
from mixtape.ops.dense import USES_BIAS
from mixtape.ops.operands import at_least_float32, widened
from mixtape.ops.pixels import Pixels, check_images, steps
from mixtape.ops.windows import geometry, window_count


def _shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    found, results = convolution_shapes(inputs, outputs, attrs)
    if not results or (result := results[0]) is None:
        return [], []
    taps = attrs.num_deformable_group * math.prod(attrs.kernel)
    fields = [(result[0], taps * count, *result[2:]) for count in (2, 1)[: len(inputs) - 3 + attrs.no_bias]]
    return [found[0], *fields, *found[1:]], results


def _taps(data: Tensor, offset: Tensor, mask: Tensor | None, window: tuple[Shape, ...], groups: int) -> Tensor:
    """Read what each tap sees, in shape (batch, height, width, channels, taps)."""
    check_images(data, offset)
    kernel, (stride, pad, dilate) = window[0], geometry(*window)
    height, width = map(window_count, data.shape[2:], kernel, stride, pad, dilate)
    shape = len(data), groups, *kernel, 2, height, width
    if offset.shape != (len(data), math.prod(shape[1:5]), height, width):
        raise RuntimeError("the offsets do not suit the data")  # the shape rule says why
    down, across = at_least_float32(offset).reshape(shape).unbind(4)
    rows, columns = (
        steps(size, down)[:, None] * gap + steps(count, down) * step - margin
        for size, gap, count, step, margin in zip(kernel, dilate, (height, width), stride, pad)
    )
    y, x = (down + rows[:, None, :, None])[..., None], (across + columns[:, None])[..., None]
    pixels = Pixels(data.unflatten(1, (groups, -1)))
    image = torch.arange(len(data) * groups, device=data.device).reshape(-1, groups, 1, 1, 1, 1, 1)
    if mask is None:
        seen = pixels.clamped(image, y, x, (y >= 0) & (y < pixels.height) & (x >= 0) & (x < pixels.width))
    else:
        seen = pixels.interpolate(image, y, x, mask.reshape(y.shape))
    return seen.permute(0, 4, 5, 1, 6, 2, 3).reshape(len(data), height, width, data.shape[1], math.prod(kernel))


def _filtered(taps: Tensor, weight: Tensor, bias: Tensor | None, shape: Shape, groups: int) -> Tensor:
    if weight.shape != (shape[0], taps.shape[3] // groups, *shape[1:]):
        raise RuntimeError("the weight does not suit the data")  # the shape rule says why
    return widened(torch.conv2d, taps.flatten(3).movedim(3, 1), weight.flatten(1)[..., None, None], bias, groups=groups)


@operator("_contrib_DeformableConvolution", "_npx_deformable_convolution", shapes=_shapes, uses=USES_BIAS, wide=True)
def deformable_convolution(
    data: Tensor,
    offset: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    *,
    kernel: Shape,
    stride: Shape = (),
    dilate: Shape = (),
    pad: Shape = (),
    num_filter: int,
    num_group: int = 1,
    num_deformable_group: int = 1,
    workspace: int = 1024,
    no_bias: bool = False,
    layout: Literal["NCHW"] | None = None,
) -> Tensor:
    """A 2-D convolution in which ``offset`` moves each tap of each deformable group down and across."""
    taps = _taps(data, offset, None, (kernel, stride, pad, dilate), num_deformable_group)
    return _filtered(taps, weight, bias, (num_filter, *kernel), num_group)


@operator(
    "_contrib_ModulatedDeformableConvolution",
    "_npx_modulated_deformable_convolution",
    shapes=_shapes,
    uses=USES_BIAS,
    wide=True,
)
def modulated_deformable_convolution(
    data: Tensor,
    offset: Tensor,
    mask: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    *,
    kernel: Shape,
    stride: Shape = (),
    dilate: Shape = (),
    pad: Shape = (),
    num_filter: int,
    num_group: int = 1,
    num_deformable_group: int = 1,
    workspace: int = 1024,
    no_bias: bool = False,
    im2col_step: int = 64,
    layout: Literal["NCHW"] | None = None,
) -> Tensor:
    """``DeformableConvolution`` in which ``mask`` also scales each tap."""
    taps = _taps(data, offset, mask, (kernel, stride, pad, dilate), num_deformable_group)
    return _filtered(taps, weight, bias, (num_filter, *kernel), num_group)
