"""Convolution and its transpose, and the unfolding that underlies them."""

import math
from typing import Literal

import torch
from torch import Tensor
from torch.nn import functional

from mixtape.core import gpus
from mixtape.core.attributes import Attrs, Shape
from mixtape.core.registry import operator
from mixtape.core.rules import Inferred, Shapes, from_data
from mixtape.kernels.onednn import meets_only_padding
from mixtape.ops.dense import USES_BIAS
from mixtape.ops.operands import widened
from mixtape.ops.windows import (
    CHANNELS_LAST,
    Layout,
    check_window,
    geometry,
    join_shape,
    per_axis,
    spelled_out,
    split_shape,
    where_known,
    window_count,
)

Tuning = Literal["off", "limited_workspace", "fastest"] | None
_CONVOLUTIONS = {1: torch.conv1d, 2: torch.conv2d, 3: torch.conv3d}
_TRANSPOSES = {1: torch.conv_transpose1d, 2: torch.conv_transpose2d, 3: torch.conv_transpose3d}


def _per_group(channels: int, attrs: Attrs, what: str) -> int:
    if attrs.num_group < 1 or (channels >= 0 and channels % attrs.num_group):
        raise ValueError(f"{what}, {channels}, must be a multiple of num_group, {attrs.num_group}")
    return max(channels // attrs.num_group, -1)


@from_data
def convolution_shapes(attrs: Attrs, data: Shape, others: Shapes, outputs: Shapes) -> Inferred:
    """Relate the data, the weight, the bias and the output."""
    kernel, layout = attrs.kernel, attrs.layout
    check_window(kernel, layout, len(data))
    stride, pad, dilate = geometry(kernel, attrs.stride, attrs.pad, attrs.dilate)
    batch, channels, space = split_shape(data, layout)
    if outputs[0] is not None and len(outputs[0]) == len(data):
        result_batch, _, counts = split_shape(outputs[0], layout)
        batch = result_batch if batch < 0 else batch
        implied = where_known(_spread, counts, kernel, stride, pad, dilate)
        space = tuple(other if size < 0 and step == 1 else size for size, other, step in zip(space, implied, stride))
    _per_group(attrs.num_filter, attrs, "num_filter")
    weight = join_shape(attrs.num_filter, _per_group(channels, attrs, "the number of channels"), kernel, layout)
    result = join_shape(batch, attrs.num_filter, where_known(window_count, space, kernel, stride, pad, dilate), layout)
    return [join_shape(batch, channels, space, layout), weight, (attrs.num_filter,)], [result]


def _spread(count: int, kernel: int, stride: int, pad: int, dilate: int, adj: int = 0) -> int:
    """The size that holds ``count`` windows."""
    return (count - 1) * stride + dilate * (kernel - 1) + 1 - 2 * pad + adj


@operator(
    "Convolution",
    "_npx_convolution",
    "Convolution_v1",
    shapes=convolution_shapes,
    uses=USES_BIAS,
    canonical=spelled_out("Convolution", "stride", "pad", "dilate"),
    per_sample=True,
    product=True,
)
def convolution(
    data: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    *,
    kernel: Shape,
    stride: Shape = (),
    dilate: Shape = (),
    pad: Shape = (),
    num_filter: int,
    num_group: int = 1,
    workspace: int = 1024,
    no_bias: bool = False,
    cudnn_tune: Tuning = None,
    cudnn_off: bool = False,
    layout: Layout = None,
) -> Tensor:
    """Correlate ``data`` with ``num_filter`` filters over one, two or three axes, and add ``bias``.

    The weight has shape ``(num_filter, channels / num_group, *kernel)``, with its channels last if the layout's are.

    Along each spatial axis, a size ``n`` becomes ``(n + 2 * pad - dilate * (kernel - 1) - 1) // stride + 1``.

    Args:
        weight: The filters.

    Example:
        >>> images, filters = mx.nd.ones((1, 3, 8, 8)), mx.nd.ones((4, 3, 3, 3))
        >>> y = mx.nd.Convolution(images, filters, kernel=(3, 3), num_filter=4, no_bias=True)
        >>> y.shape, float(y[0, 0, 0, 0].asscalar())
        ((1, 4, 6, 6), 27.0)
    """
    check_window(kernel, layout, data.ndim)
    if last := layout in CHANNELS_LAST:
        data, weight = data.movedim(-1, 1), weight.movedim(-1, 1)
    if weight.shape != (num_filter, data.shape[1] // num_group, *kernel):
        raise RuntimeError("the weight does not suit the data")  # the shape rule says why
    stride, pad, dilate = geometry(kernel, stride, pad, dilate)
    if meets_only_padding(data.shape[-1], kernel[-1], stride[-1], pad[-1], dilate[-1]):
        data, pad = functional.pad(data, pad[-1:] * 2), (*pad[:-1], 0)
    gpus.refresh_settings()
    run = _CONVOLUTIONS[len(kernel)]
    result = widened(run, data, weight, bias, stride=stride, padding=pad, dilation=dilate, groups=num_group)
    return result.movedim(1, -1) if last else result


def _trim(size: int, target: int) -> int:
    if target > size:
        raise ValueError(f"target_shape asks for {target}, but the result has at most {size}")
    return size - target


@from_data
def _deconvolution_shapes(attrs: Attrs, data: Shape, others: Shapes, outputs: Shapes) -> Inferred:
    kernel, layout = attrs.kernel, attrs.layout
    check_window(kernel, layout, len(data))
    stride, pad, dilate = geometry(kernel, attrs.stride, attrs.pad, attrs.dilate)
    batch, channels, space = split_shape(data, layout)
    batch = outputs[0][0] if batch < 0 and outputs[0] else batch
    _per_group(channels, attrs, "the number of channels")
    weight = join_shape(channels, _per_group(attrs.num_filter, attrs, "num_filter"), kernel, layout)
    if any(attrs.target_shape):
        sizes = per_axis("target_shape", attrs.target_shape, 1, len(kernel))
    else:
        sizes = where_known(_spread, space, kernel, stride, pad, dilate, per_axis("adj", attrs.adj, 0, len(kernel)))
        if any(size < 1 and known > 0 for size, known in zip(sizes, space)):
            raise ValueError(f"pad {pad} leaves nothing of the result")
    data = join_shape(batch, channels, space, layout)
    return [data, weight, (attrs.num_filter,)], [join_shape(batch, attrs.num_filter, sizes, layout)]


@operator(
    "Deconvolution",
    "_npx_deconvolution",
    shapes=_deconvolution_shapes,
    uses=USES_BIAS,
    per_sample=True,
    product=True,
)
def deconvolution(
    data: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    *,
    kernel: Shape,
    stride: Shape = (),
    dilate: Shape = (),
    pad: Shape = (),
    adj: Shape = (),
    target_shape: Shape = (),
    num_filter: int,
    num_group: int = 1,
    workspace: int = 512,
    no_bias: bool = True,
    cudnn_tune: Tuning = None,
    cudnn_off: bool = False,
    layout: Layout = None,
) -> Tensor:
    """The transpose of ``Convolution``, with a weight of shape ``(channels, num_filter / num_group, *kernel)``.

    ``pad`` is cut from both ends of the result and ``adj`` is given back at the far end. ``target_shape`` sets both.

    Along each spatial axis, a size ``n`` becomes ``(n - 1) * stride - 2 * pad + dilate * (kernel - 1) + 1 + adj``.

    Args:
        weight: The filters.
        stride: How far apart the input's elements land along each spatial axis; 1 by default.
        pad: What is cut from both ends of each spatial axis.
        adj: What is added at the far end of each spatial axis.
        target_shape: The result's spatial size.

    Example:
        >>> images, filters = mx.nd.ones((1, 3, 4, 4)), mx.nd.ones((3, 5, 2, 2))
        >>> mx.nd.Deconvolution(images, filters, kernel=(2, 2), stride=(2, 2), num_filter=5).shape
        (1, 5, 8, 8)
    """
    check_window(kernel, layout, data.ndim)
    if last := layout in CHANNELS_LAST:
        data, weight = data.movedim(-1, 1), weight.movedim(-1, 1)
    if weight.shape != (data.shape[1], num_filter // num_group, *kernel) or num_filter % num_group:
        raise RuntimeError("the weight does not suit the data")  # the shape rule says why
    dims = len(kernel)
    stride, pad, dilate = geometry(kernel, stride, pad, dilate)
    adj, cut = per_axis("adj", adj, 0, dims), []
    if any(target_shape):
        whole = map(_spread, data.shape[2:], kernel, stride, (0,) * dims, dilate)
        excess = list(map(_trim, whole, per_axis("target_shape", target_shape, 1, dims)))
        pad, adj, cut = tuple(n // 2 for n in excess), (0,) * dims, [slice(n % 2, None) for n in excess]
    elif any(extra >= step for extra, step in zip(adj, stride)):
        raise ValueError(f"adj {adj} must be less than stride {stride}")
    settings = {"stride": stride, "padding": pad, "output_padding": adj, "groups": num_group, "dilation": dilate}
    gpus.refresh_settings()
    result = widened(_TRANSPOSES[dims], data, weight, bias, **settings)
    result = result[(slice(None), slice(None), *cut)] if cut else result
    return result.movedim(1, -1) if last else result


def _unfold(data: Tensor, kernel: Shape, stride: Shape, pad: Shape, dilate: Shape) -> Tensor:
    check_window(kernel, None, data.ndim)
    stride, pad, dilate = geometry(kernel, stride, pad, dilate)
    counts = list(map(window_count, data.shape[2:], kernel, stride, pad, dilate))
    windows = functional.pad(data, [side for amount in reversed(pad) for side in (amount, amount)])
    for axis, (size, step, gap) in enumerate(zip(kernel, stride, dilate), 2):
        windows = windows.unfold(axis, gap * (size - 1) + 1, step)[..., ::gap]
    dims = len(kernel)
    windows = windows.permute(0, 1, *range(2 + dims, 2 + 2 * dims), *range(2, 2 + dims))
    return windows.reshape(len(data), data.shape[1] * math.prod(kernel), math.prod(counts))


@operator("im2col")
def im2col(data: Tensor, *, kernel: Shape, stride: Shape = (), dilate: Shape = (), pad: Shape = ()) -> Tensor:
    """Lay each window out as a column, giving shape ``(batch, channels * prod(kernel), windows)``."""
    return _unfold(data, kernel, stride, pad, dilate)


@operator("col2im")
def col2im(
    data: Tensor, *, output_size: Shape, kernel: Shape, stride: Shape = (), dilate: Shape = (), pad: Shape = ()
) -> Tensor:
    """Add columns, as ``im2col`` lays them out, back into an image of ``output_size``.

    Args:
        data: The columns.
    """
    size, area = math.prod(output_size), math.prod(kernel)
    # Unfolding the cells' numbers, from 1, shows where each element goes. The padding's go to 0.
    cells = torch.arange(1, size + 1, device=data.device).reshape(1, 1, *output_size)
    targets = _unfold(cells, kernel, stride, pad, dilate)[0]
    if data.ndim != 3 or data.shape[1] % area or data.shape[2] != targets.shape[1]:
        raise ValueError(f"data must have shape (batch, a multiple of {area}, {targets.shape[1]})")
    columns = data.reshape(len(data), data.shape[1] // area, targets.numel())
    image = data.new_zeros(*columns.shape[:2], size + 1).index_add(2, targets.flatten(), columns)
    return image[..., 1:].unflatten(2, output_size)
