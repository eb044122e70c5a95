"""Pooling within regions. A region is its image's number, which one image may go without, and a box."""

from collections.abc import Callable

import torch
from torch import Tensor

from caffe2._ops.operands import Order, channels_first, in_order
from caffe2._ops.registry import define, translate
from caffe2._ops.symbols import V, Value, call, concrete
from mixtape.ops.roi import align_rotated
from mixtape.ops.unlisted import checked_indices, gather


def _numbered(rois: V, width: int) -> V:
    if rois.ndim != 2 or rois.shape[1] - width not in (0, 1):
        if isinstance(rois, Tensor) and not rois.numel():
            return rois.reshape(0, width + 1)
        raise ValueError(f"the regions must be a matrix with {width} or {width + 1} columns")
    if rois.shape[1] > width:
        return rois
    return call("Concat", call("zeros_like", call("slice_axis", rois, axis=1, begin=0, end=1)), rois)


@translate("RoIAlign", derive="I0 I1 G0 > D0")
def roi_align(
    x: Value,
    rois: Value,
    *,
    spatial_scale: float = 1.0,
    pooled_h: int = 1,
    pooled_w: int = 1,
    sampling_ratio: int = -1,
    aligned: bool = False,
    order: Order = "NCHW",
) -> Value:
    """The average of bilinear samples in each bin: ``sampling_ratio`` a side, or else about one a pixel."""
    attrs = {"pooled_size": (pooled_h, pooled_w), "spatial_scale": spatial_scale, "sample_ratio": sampling_ratio}
    y = call("_contrib_ROIAlign", channels_first(x, order), _numbered(rois, 4), aligned=aligned, **attrs)
    return in_order(y, order)


@define("RoIAlignRotated", derive="I0 I1 G0 > D0")
def _roi_align_rotated(
    x: Tensor,
    rois: Tensor,
    *,
    spatial_scale: float = 1.0,
    pooled_h: int = 1,
    pooled_w: int = 1,
    sampling_ratio: int = -1,
    aligned: bool = False,
    order: Order = "NCHW",
) -> Tensor:
    """``RoIAlign`` for boxes that are given by their centre, their size and degrees."""
    x, rois = channels_first(x, order), _numbered(rois, 5)
    return in_order(align_rotated(x, rois, (pooled_h, pooled_w), spatial_scale, sampling_ratio, aligned), order)


def _places(x: Tensor, pool: Callable[[Tensor], Value]) -> Tensor:
    """Find each bin's first maximum in its channel, or -1, by pooling the elements' ranks."""
    order = x.flatten(2).argsort(descending=True, stable=True)
    size = order.shape[2]
    keys = (size - torch.arange(size, device=x.device)) * size + order  # the rank, with the place as its last digit
    best = concrete(pool(torch.empty_like(keys).scatter_(2, order, keys).reshape(x.shape).double()))
    return best.remainder(size).where(best > 0, -1).int()


@translate("RoIPool", "RoIPoolF", outputs=(1, 2), grad="S0 I1 O1 G0 > D0")
def _roi_pool(
    x: Value,
    rois: Value,
    *,
    spatial_scale: float = 1.0,
    pooled_h: int = 1,
    pooled_w: int = 1,
    order: Order = "NCHW",
    outputs: int,
) -> list[Value]:
    """The maximum in each bin, and its place in its channel."""

    def pool(data: Value) -> Value:
        regions = _numbered(rois, 4)
        return call("ROIPooling", data, regions, pooled_size=(pooled_h, pooled_w), spatial_scale=spatial_scale)

    x = channels_first(x, order)
    results = [pool(x), *([_places(concrete(x, "a second output"), pool)] if outputs == 2 else [])]
    return [in_order(result, order) for result in results]


@define("RoIPoolGradient", "RoIPoolFGradient", arguments_of=_roi_pool, inputs=(4, 4))
def _roi_pool_gradient(
    x: Tensor, rois: Tensor, places: Tensor, dy: Tensor, *, order: Order = "NCHW", **_: int
) -> Tensor:
    x, places, dy = (channels_first(each, order) for each in (x, places, dy))
    planes = _numbered(rois, 4)[:, :1].long() * x.shape[1] + torch.arange(x.shape[1], device=x.device)
    at = planes[..., None, None] * (x.shape[2] * x.shape[3]) + places.clamp(min=0)
    return in_order(dy.new_zeros(x.shape).put_(at, dy * (places >= 0), accumulate=True), order)


@translate("PSRoIPool", outputs=(1, 2), derive="I0 I1 O1 G0 > D0")
def _position_sensitive_pool(
    x: Value, rois: Value, *, spatial_scale: float = 1.0, group_size: int = 1, output_dim: int = 1
) -> list[Value]:
    """The average in each of ``group_size`` by ``group_size`` bins, and the channel that each bin has to itself."""
    attrs = {"spatial_scale": spatial_scale, "output_dim": output_dim, "pooled_size": group_size}
    y = call("_contrib_PSROIPooling", x, rois, **attrs)
    channels = torch.arange(x.shape[1], dtype=torch.int32, device=y.device if isinstance(y, Tensor) else None)
    return [y, call("broadcast_like", channels.reshape(1, *y.shape[1:]), y)]


@translate("BatchPermutation", grad="I1 G0 > D0")
def _batch_permutation(x: Value, indices: Value) -> Value:
    """Put the rows in the order that ``indices`` gives."""
    if indices.shape != x.shape[:1]:
        raise ValueError(f"the indices must be a vector of {len(x)}")
    return call(gather, x, indices, wrap=False)


@define("BatchPermutationGradient")
def _batch_permutation_gradient(indices: Tensor, dy: Tensor) -> Tensor:
    return torch.zeros_like(dy).index_add_(0, checked_indices(indices, len(dy)), dy)
