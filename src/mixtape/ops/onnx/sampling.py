"""Resizing, sampling on a grid or in regions, and the suppression of boxes."""

import math
from collections.abc import Sequence
from typing import Literal

import torch
from torch import Tensor
from torch.nn import functional

from mixtape.ops.boxes import best_first, convert, survivors
from mixtape.ops.onnx.table import Ints, imports
from mixtape.ops.onnx.values import Value, call
from mixtape.ops.unlisted import scaled_size

Floats = Sequence[float]
Rule = Literal[
    "half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "align_corners", "asymmetric", "tf_half_pixel_for_nn"
]
Rounding = Literal["round_prefer_floor", "round_prefer_ceil", "floor", "ceil"]
_ROUNDINGS = {
    "round_prefer_floor": lambda x: (x - 0.5).ceil(),
    "round_prefer_ceil": lambda x: (x + 0.5).floor(),
    "floor": torch.floor,
    "ceil": torch.ceil,
}


def _sources(had: int, size: int, scale: float, rule: Rule) -> Tensor:
    """Where in an axis each new element lies. ``scale * had`` need not be whole."""
    at = torch.arange(size, dtype=torch.float32)
    if size == 1 and rule in ("pytorch_half_pixel", "align_corners"):
        return at
    if rule == "align_corners":
        return at * (had - 1) / (size - 1)
    if rule in ("asymmetric", "tf_half_pixel_for_nn"):
        return (at + 0.5 * (rule != "asymmetric")) / scale
    return (at + 0.5) / scale - 0.5 + (had - size / scale) / 2 * (rule == "half_pixel_symmetric")


def _cubic(distance: Tensor, a: float) -> Tensor:
    near = ((a + 2) * distance - (a + 3)) * distance**2 + 1
    far = ((distance - 5) * distance + 8) * distance * a - 4 * a
    return near.where(distance <= 1, far * (distance < 2))


def _interpolated(x: Tensor, axis: int, sources: Tensor, a: float | None, stretch: float, inside_only: bool) -> Tensor:
    """Weigh the neighbours of each source: linearly, or by the cubic with the coefficient ``a``."""
    reach = math.ceil((1 if a is None else 2) * stretch)
    cells = sources.floor()[:, None] + torch.arange(1 - reach, reach + 1)
    distance = (cells - sources[:, None]).abs().double() / stretch
    weights = (1 - distance).clamp(min=0) if a is None else _cubic(distance, a)
    weights = weights * ((cells >= 0) & (cells < x.shape[axis])) if inside_only else weights
    neighbours = x.movedim(axis, -1)[..., cells.long().clamp(0, x.shape[axis] - 1).to(x.device)]
    return (neighbours * (weights / weights.sum(1, keepdim=True)).to(x)).sum(-1).movedim(-1, axis)


def _plain_resize(x: Value, scales: Floats, sizes: Ints, mode: str, rule: Rule, rounding: Rounding) -> Value | None:
    """Enlarge images by whole factors, or interpolate them linearly to a size, with MXNet's operators."""
    if x.ndim != 4 or len(scales or sizes) != 4 or not x.is_float:
        return None
    if scales and (list(scales[:2]) != [1, 1] or any(scale % 1 for scale in scales)):
        return None
    if sizes and (x.shape or ())[:2] != tuple(sizes[:2]):
        return None
    if mode == "linear" and (rule in ("align_corners", "half_pixel") or (rule == "pytorch_half_pixel" and scales)):
        size = dict(zip(("height", "width") if sizes else ("scale_height", "scale_width"), (sizes or scales)[2:]))
        return call("_contrib_BilinearResize2D", x, align_corners=rule == "align_corners", **size)
    if (
        mode == "nearest"
        and scales
        and (rule, rounding) in (("asymmetric", "floor"), ("half_pixel", "round_prefer_floor"))
    ):
        return call("repeat", call("repeat", x, repeats=int(scales[2]), axis=2), repeats=int(scales[3]), axis=3)
    return None


@imports("Resize", since=11)
def _resize(
    x: Value,
    roi: Value | None = None,
    scales: Floats | None = None,
    sizes: Ints | None = None,
    *,
    antialias: int = 0,
    axes: Ints = (),
    coordinate_transformation_mode: Rule = "half_pixel",
    cubic_coeff_a: float = -0.75,
    exclude_outside: int = 0,
    extrapolation_value: float = 0,
    keep_aspect_ratio_policy: Literal["stretch"] = "stretch",
    mode: Literal["nearest", "linear", "cubic"] = "nearest",
    nearest_mode: Rounding = "round_prefer_floor",
) -> Value | Tensor:
    """``roi`` and ``extrapolation_value`` belong to a rule that is refused."""
    rule, scales, sizes = coordinate_transformation_mode, () if sizes else scales or (), sizes or ()
    if not (antialias or axes) and (result := _plain_resize(x, scales, sizes, mode, rule, nearest_mode)):
        return result
    data = x.data if x.is_float or mode == "nearest" else x.data.double()
    for axis, given in zip(axes or range(x.ndim), sizes or scales, strict=True):
        had = data.shape[axis]
        size, scale = (int(given), given / had) if sizes else (scaled_size(had, given), given)
        if scale == 1:
            continue
        sources = _sources(had, size, scale, rule)
        if mode == "nearest":
            data = data.index_select(axis, _ROUNDINGS[nearest_mode](sources).long().clamp(0, had - 1).to(data.device))
        else:
            a, stretch = cubic_coeff_a if mode == "cubic" else None, max(1 / scale, 1) if antialias else 1
            data = _interpolated(data, axis, sources, a, stretch, bool(exclude_outside))
    return data.to(x.dtype)


@imports("Resize Upsample")
def _upsample(
    x: Value,
    scales: Floats = (),
    *,
    height_scale: float = 1,
    width_scale: float = 1,
    mode: Literal["nearest", "linear", "bilinear"] = "nearest",
) -> Value | Tensor:
    return _resize(
        x,
        scales=scales or [1, 1, height_scale, width_scale],
        mode="nearest" if mode == "nearest" else "linear",
        coordinate_transformation_mode="asymmetric",
        nearest_mode="floor",
    )


@imports("GridSample")
def _grid_sample(
    x: Value,
    grid: Value,
    *,
    align_corners: int = 0,
    mode: Literal["linear", "bilinear", "nearest", "cubic", "bicubic"] = "linear",
    padding_mode: Literal["zeros", "border", "reflection"] = "zeros",
) -> Value | Tensor:
    kind = mode if mode == "nearest" else f"bi{mode.removeprefix('bi')}"
    if (kind, padding_mode, align_corners, x.ndim, x.dtype) == ("bilinear", "zeros", 1, 4, grid.dtype):
        return call("BilinearSampler", x, grid.permute(0, 3, 1, 2))
    return functional.grid_sample(x.data, grid.data.to(x.dtype), kind, padding_mode, bool(align_corners))


@imports("MaxRoiPool")
def _roi_pool(x: Value, rois: Value, *, pooled_shape: Ints, spatial_scale: float = 1) -> Value:
    return call("ROIPooling", x, rois, pooled_size=pooled_shape, spatial_scale=spatial_scale)


def _roi_align(since: int, default: str) -> None:
    @imports("RoiAlign", since=since)
    def translate(
        x: Value,
        boxes: Value,
        images: Value,
        *,
        coordinate_transformation_mode: str = default,
        mode: Literal["avg"] = "avg",
        output_height: int = 1,
        output_width: int = 1,
        sampling_ratio: int = 0,
        spatial_scale: float = 1,
    ) -> Value:
        rois = call("Concat", images.to(boxes.dtype).unsqueeze(1), boxes, dim=1)
        settings = {"sample_ratio": sampling_ratio or -1, "aligned": coordinate_transformation_mode == "half_pixel"}
        size = output_height, output_width
        return call("_contrib_ROIAlign", x, rois, pooled_size=size, spatial_scale=spatial_scale, **settings)


_roi_align(1, "output_half_pixel")
_roi_align(16, "half_pixel")


@imports("NonMaxSuppression", sized_by_values=True)
def _suppress(
    boxes: Value,
    scores: Value,
    most: int | None = None,
    overlap: float | None = None,
    least_score: float | None = None,
    *,
    center_point_box: int = 0,
) -> Tensor:
    """Rows of image, class and box. Either pair of opposite corners may describe a box."""
    first, second = convert(boxes.data.detach(), "center" if center_point_box else "corner", "corner").chunk(2, -1)
    corners = torch.cat((first.minimum(second), first.maximum(second)), -1)
    rows = [torch.empty(0, 3, dtype=torch.int64, device=corners.device)]
    for image, table in enumerate(scores.data.detach()):
        for kind, line in enumerate(table):
            order = best_first(line, 0)
            order = order if least_score is None else order[line[order] > least_score]
            kept = order[survivors(corners[image, order], overlap or 0, limit=most or 0)][: most or 0]
            rows.append(torch.stack((torch.full_like(kept, image), torch.full_like(kept, kind), kept), 1))
    return torch.cat(rows)
