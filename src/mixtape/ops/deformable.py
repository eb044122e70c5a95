"""Convolutions whose taps move by learned offsets."""

import math
from typing import Literal

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Shape
from mixtape.core.registry import AnyOperator, Definer, operator
from mixtape.core.rules import Shapes
from mixtape.ops.conv import convolution, convolution_shapes
from mixtape.ops.dense import USES_BIAS
from mixtape.ops.operands import at_least_float32, widened
from mixtape.ops.pixels import Pixels, check_images, steps
from mixtape.ops.windows import geometry, window_count

_AFTER_GROUPS = "workspace", "no_bias", "cudnn_tune", "cudnn_off", "layout"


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


def _convolved(
    data: Tensor, offset: Tensor, mask: Tensor | None, weight: Tensor, bias: Tensor | None, attrs: Attrs
) -> Tensor:
    taps = _taps(data, offset, mask, (attrs.kernel, attrs.stride, attrs.pad, attrs.dilate), attrs.num_deformable_group)
    if weight.shape != (attrs.num_filter, taps.shape[3] // attrs.num_group, *attrs.kernel):
        raise RuntimeError("the weight does not suit the data")  # the shape rule says why
    columns, filters = taps.flatten(3).movedim(3, 1), weight.flatten(1)[..., None, None]
    return widened(torch.conv2d, columns, filters, bias, groups=attrs.num_group)


def _define(name: str, alias: str, base: AnyOperator, *omitted: str) -> Definer:
    return operator(name, alias, extends=base, omits=omitted, shapes=_shapes, uses=USES_BIAS, wide=True)


@_define("_contrib_DeformableConvolution", "_npx_deformable_convolution", convolution, *_AFTER_GROUPS)
def deformable_convolution(
    data: Tensor,
    offset: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    *,
    num_deformable_group: int = 1,
    workspace: int = 1024,
    no_bias: bool = False,
    layout: Literal["NCHW"] | None = None,
    **attrs: object,
) -> Tensor:
    """A 2-D convolution in which ``offset`` moves each tap of each deformable group down and across.

    A tap that falls between pixels is interpolated. With offsets of zero it is ``Convolution``.

    Example:
        >>> images, offsets, filters = mx.nd.ones((1, 1, 4, 4)), mx.nd.zeros((1, 18, 2, 2)), mx.nd.ones((1, 1, 3, 3))
        >>> y = mx.nd.contrib.DeformableConvolution(images, offsets, filters, kernel=(3, 3), num_filter=1, no_bias=True)
        >>> y.asnumpy().tolist()
        [[[[9.0, 9.0], [9.0, 9.0]]]]
    """
    given = deformable_convolution.view(attrs | {"num_deformable_group": num_deformable_group})
    return _convolved(data, offset, None, weight, bias, given)


@_define(
    "_contrib_ModulatedDeformableConvolution", "_npx_modulated_deformable_convolution", deformable_convolution, "layout"
)
def modulated_deformable_convolution(
    data: Tensor,
    offset: Tensor,
    mask: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    *,
    im2col_step: int = 64,
    layout: Literal["NCHW"] | None = None,
    **attrs: object,
) -> Tensor:
    """``DeformableConvolution`` in which ``mask`` also scales each tap."""
    return _convolved(data, offset, mask, weight, bias, deformable_convolution.view(attrs))
