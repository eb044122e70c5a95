"""Operators on the layout, borders, size and colours of images."""

from typing import Any, Literal

import torch
from torch import Tensor
from torch.nn import functional

from caffe2._ops.gradients import transposed
from caffe2._ops.operands import Order, channels_first, in_order
from caffe2._ops.registry import Generator, Unparsed, define
from caffe2._ops.windows import window

Border = Literal["constant", "reflect", "edge"]

define("NCHW2NHWC", grad="NHWC2NCHW G0 > D0")(lambda x: x.movedim(1, -1))
define("NHWC2NCHW", grad="NCHW2NHWC G0 > D0")(lambda x: x.movedim(-1, 1))


@define("PadImage", shared=window, grad="G0 > D0")
def _pad_image(x: Tensor, *, mode: Border = "constant", value: float = 0.0, window: Unparsed) -> Tensor:
    x = channels_first(x, window.order)
    at = window.over(tuple(x.shape[2:]), (1,) * (x.ndim - 2))
    y = at.padded(x, value) if mode == "constant" else at.padded(x, mode="replicate" if mode == "edge" else mode)
    return in_order(y, at.order)


@define("PadImageGradient", shared=window)
def _pad_image_gradient(dy: Tensor, *, mode: Border = "constant", window: Unparsed) -> Tensor:
    padded = channels_first(dy, window.order)
    inner = window.over(tuple(padded.shape[2:]), (1,) * (dy.ndim - 2)).padded(padded, sign=-1)
    return transposed(lambda x: _pad_image(x, mode=mode, window=window), dy, in_order(inner, window.order).shape)


def _shuffled(x: Tensor, sizes: tuple[int, int], order: Order) -> Tensor:
    return in_order(channels_first(x, order).unflatten(1, sizes).transpose(1, 2).flatten(1, 2), order)


@define("ChannelShuffle", grad="G0 > D0")
def _channel_shuffle(x: Tensor, *, group: int = 1, kernel: int = 1, order: Order = "NCHW") -> Tensor:
    return _shuffled(x, (group, -1), order)


@define("ChannelShuffleGradient")
def _channel_shuffle_gradient(dy: Tensor, *, group: int = 1, kernel: int = 1, order: Order = "NCHW") -> Tensor:
    return _shuffled(dy, (-1, group), order)


def _scaled(size: int, scale: float) -> int:
    return int(torch.tensor(scale) * size)  # in float32, where 10 * 0.7 is 7


@define("UpsampleBilinear", grad="derive G0 S0 I1 > D0")
def _upsample_bilinear(
    x: Tensor, scales: Tensor | None = None, *, height_scale: float = 1.0, width_scale: float = 1.0
) -> Tensor:
    sizes = map(_scaled, x.shape[2:], (height_scale, width_scale) if scales is None else scales.tolist())
    return functional.interpolate(x, tuple(sizes), mode="bilinear", align_corners=True)


@define("ResizeNearest", grad="derive G0 S0 I1 > D0")
def _resize_nearest(
    x: Tensor,
    scales: Tensor | None = None,
    *,
    height_scale: float = 1.0,
    width_scale: float = 1.0,
    order: Order = "NCHW",
) -> Tensor:
    x = channels_first(x, order)
    for axis, scale in enumerate((height_scale, width_scale) if scales is None else scales.tolist(), 2):
        count = _scaled(x.shape[axis], scale)
        sources = (
            torch.arange(count) / scale
        ).long()  # on the CPU: a GPU multiplies by the reciprocal, and falls short
        x = x.index_select(axis, sources.clamp(max=x.shape[axis] - 1).to(x.device))
    return in_order(x, order)


@define("PackedInt8BGRANHWCToNCHWCStylizerPreprocess")
def _from_bgra(
    image: Tensor, mean: Tensor, *, noise_std: float = 10.0, noise_size: int = 0, generator: Generator
) -> Any:
    if image.ndim != 4 or image.shape[-1] != 4:
        raise ValueError("the image must have shape (batch, height, width, 4)")
    y = image[..., :3].float().sub_(mean.reshape(3))
    if noise_std:
        y.add_(torch.randn(y.shape, generator=generator, device=y.device), alpha=noise_std)
    return y.movedim(-1, 1)


@define("BRGNCHWCToPackedInt8BGRAStylizerDeprocess")
def _to_bgra(x: Tensor, mean: Tensor) -> Tensor:
    colours = (x.movedim(1, -1) + mean.reshape(3)).clamp(0, 255).to(torch.uint8)
    return torch.cat([colours, torch.full_like(colours[..., :1], 255)], -1)
