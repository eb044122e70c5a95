"""Operators on the layout, borders, size and colours of images."""

from math import prod
from typing import Literal

import torch
from torch import Tensor

from caffe2._ops.operands import Order, channels_first, in_order
from caffe2._ops.registry import define, translate
from caffe2._ops.symbols import Value, call, concrete, fixed_shape, known
from caffe2._ops.windows import Sliding, window
from mixtape.ops.unlisted import resize_nearest, scaled_size

Border = Literal["constant", "reflect", "edge"]

translate("NCHW2NHWC", grad="NHWC2NCHW G0 > D0")(lambda x: x.movedim(1, -1))
translate("NHWC2NCHW", grad="NCHW2NHWC G0 > D0")(lambda x: x.movedim(-1, 1))


@translate("PadImage", shared=window, grad="G0 > D0")
def _pad_image(x: Value, *, mode: Border = "constant", value: float = 0.0, window: Sliding) -> Value:
    x = channels_first(x, window.order)
    return in_order(window.over(x, (1,) * (x.ndim - 2)).padded(x, value, mode), window.order)


@define("PadImageGradient", shared=window)
def _pad_image_gradient(dy: Tensor, *, mode: Border = "constant", window: Sliding) -> Tensor:
    dy, dims = channels_first(dy, window.order), dy.ndim - 2
    at = window.over(dy, (1,) * dims)
    dx = at.padded(dy, sign=-1)
    if mode != "constant":
        backward = getattr(torch.ops.aten, f"{'replication' if mode == 'edge' else 'reflection'}_pad{dims}d_backward")
        dx = backward(dy, dx, [side for axis in reversed(range(dims)) for side in at.pads[axis::dims]])
    return in_order(dx, window.order)


def _define_shuffle(name: str, step: int, grad: str | None) -> None:
    @translate(name, grad=grad)
    def shuffle(x: Value, *, group: int = 1, kernel: int = 1, order: Order = "NCHW") -> Value:
        return in_order(channels_first(x, order).unflatten(1, (group, -1)[::step]).movedim(1, 2).flatten(1, 2), order)


_define_shuffle("ChannelShuffle", 1, "G0 > D0")
_define_shuffle("ChannelShuffleGradient", -1, None)


@translate("UpsampleBilinear", inputs=(1, 2), derive="G0 S0 I1 > D0")
def _upsample_bilinear(x: Value, *scales: Value, height_scale: float = 1.0, width_scale: float = 1.0) -> Value:
    height, width = map(scaled_size, x.shape[2:], known(*scales).tolist() if scales else (height_scale, width_scale))
    x = concrete(x, "a size that may vary") if -1 in fixed_shape(x)[2:] else x
    return call("_contrib_BilinearResize2D", x, height=height, width=width)


@translate("ResizeNearest", inputs=(1, 2), derive="G0 S0 I1 > D0")
def _resize_nearest(
    x: Value, *scales: Value, height_scale: float = 1.0, width_scale: float = 1.0, order: Order = "NCHW"
) -> Value:
    factors = tuple(known(*scales).tolist()) if scales else (height_scale, width_scale)
    return in_order(call(resize_nearest, channels_first(x, order), scales=factors), order)


@translate("ResizeNearest3D", derive="G0 S0 > D0")
def _resize_nearest_3d(
    x: Value, *, temporal_scale: float = 1.0, height_scale: float = 1.0, width_scale: float = 1.0, order: Order = "NCHW"
) -> Value:
    """``ResizeNearest`` for clips, whose first spatial axis is time."""
    scales = temporal_scale, height_scale, width_scale
    return in_order(call(resize_nearest, channels_first(x, order), scales=scales), order)


@translate("IntegralImage", derive="S0 G0 > D0")
def _integral_image(x: Value) -> Value:
    """The sum of all that lies above and to the left of each corner of the pixels."""
    padded = call("Pad", x, mode="constant", pad_width=(0, 0, 0, 0, 1, 0, 1, 0))
    return call("_np_cumsum", call("_np_cumsum", padded, axis=3), axis=2)


def _grain(images: Value, std: float, period: int) -> Value:
    """Noise for images in NHWC that repeats after ``period`` elements. It is fixed, so video does not flicker."""
    cycle = torch.randn(period, generator=torch.Generator().manual_seed(0)) * std
    if -1 in fixed_shape(images)[1:]:
        places = call("_contrib_arange_like", call("slice_axis", images, axis=0, begin=0, end=1))
        return call("take", cycle, places, mode="wrap")
    count, device = prod(images.shape[1:]), images.device if isinstance(images, Tensor) else None
    return cycle.to(device).repeat(-(-count // period))[:count].reshape(images.shape[1:])


@translate("PackedInt8BGRANHWCToNCHWCStylizerPreprocess")
def _from_bgra(x: Value, mean: Value, *, noise_std: float = 10.0, noise_size: int = 491) -> Value:
    if x.ndim != 4 or x.shape[-1] != 4:
        raise ValueError("the image must have shape (batch, height, width, 4)")
    y = call("slice_axis", x, axis=3, begin=0, end=3).to(torch.float32) - mean.reshape((3,))
    return (y + _grain(y, noise_std, noise_size) if noise_std else y).movedim(-1, 1)


@translate("BRGNCHWCToPackedInt8BGRAStylizerDeprocess")
def _to_bgra(x: Value, mean: Value) -> Value:
    colours = call("clip", x.movedim(1, -1) + mean.reshape((3,)), a_min=0.0, a_max=255.0)
    return call("Pad", colours, mode="constant", pad_width=(0,) * 7 + (1,), constant_value=255.0).to(torch.uint8)
