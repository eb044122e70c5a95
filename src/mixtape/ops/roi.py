"""Pooling regions of interest. A region is a row: its image's number, then x1, y1, x2, y2."""

from functools import partial

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Shape
from mixtape.core.registry import operator
from mixtape.core.rules import Shapes
from mixtape.ops.operands import at_least_float32
from mixtape.ops.pixels import Pixels, check_images, steps


def _shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    data, rois = inputs[:2]
    if data is None or rois is None:
        return [], []
    if hasattr(attrs, "output_dim"):
        return [], [(rois[0], attrs.output_dim, attrs.pooled_size, attrs.pooled_size)]
    height, width = attrs.pooled_size
    return [], [(rois[0], data[1] // (height * width if vars(attrs).get("position_sensitive") else 1), height, width)]


_pooling = partial(operator, shapes=_shapes, reads_values=True)


def _regions(data: Tensor, rois: Tensor, columns: int = 5) -> tuple[Tensor, Tensor, Tensor]:
    """Return each region's image, whether it has one, and its coordinates. A negative image number marks padding."""
    check_images(data)
    if rois.shape[1:] != (columns,):
        raise ValueError(f"rois must have shape (regions, {columns})")
    rois = at_least_float32(rois.detach())
    image = rois[:, 0].long().reshape(-1, 1, 1)
    if (image >= len(data)).any():
        raise IndexError(f"a region is in image {int(image.max())}, but the batch has {len(data)}")
    return image.clamp(min=0), image >= 0, rois[:, 1:]


def _check_grid(bins: Shape, scale: float) -> None:
    if len(bins) != 2 or min(bins) < 1 or scale < 0:
        raise ValueError(
            f"pooled_size must be two positive numbers and spatial_scale not negative, not {bins} and {scale}"
        )


def _rounded(values: Tensor) -> Tensor:
    return (values + values.sign() / 2).trunc()


def _edges(start: Tensor, extent: Tensor, bins: Shape) -> list[Tensor]:
    """The top, bottom, left and right of whole-pixel bins that cover regions, given as (x, y)."""
    y, x = (steps(n + 1, start) * (extent[:, i, None] / n) + start[:, i, None] for i, n in zip((1, 0), bins))
    return [y[:, :-1, None].floor(), y[:, 1:, None].ceil(), x[:, None, :-1].floor(), x[:, None, 1:].ceil()]


@_pooling("ROIPooling", "_npx_roi_pooling")
def roi_pooling(data: Tensor, rois: Tensor, *, pooled_size: Shape, spatial_scale: float) -> Tensor:
    """The maximum in each of ``pooled_size`` bins of each region, whose corners are scaled and rounded."""
    _check_grid(pooled_size, spatial_scale)
    image, real, boxes = _regions(data, rois)
    start, end = _rounded(boxes * spatial_scale).chunk(2, 1)
    edges = _edges(torch.zeros_like(start), (end - start + 1).clamp(min=1), pooled_size)
    edges = [(edge + start[:, axis, None, None]) * real for edge, axis in zip(edges, (1, 1, 0, 0))]
    return Pixels(data).pool("max", image, *edges).movedim(-1, 1)


def _score_maps(data: Tensor, output_dim: int, group: int, bins: int, classes: int = 1) -> tuple[Pixels, Tensor]:
    """Split the channels into an image for each class and cell of the group, and number the cell of each bin."""
    if data.shape[1] != output_dim * group**2:
        raise ValueError(f"data must have {output_dim * group**2} channels")
    cell = torch.arange(bins, device=data.device) * group // bins
    return Pixels(data.unflatten(1, (classes, -1, group**2)).transpose(2, 3)), cell[:, None] * group + cell


def _covered(boxes: Tensor, scale: float) -> tuple[Tensor, Tensor]:
    start, end = _rounded(boxes).chunk(2, 1)
    return start * scale, ((end + 1) * scale - start * scale).clamp(min=0.1)


@_pooling("_contrib_PSROIPooling")
def position_sensitive_pooling(
    data: Tensor, rois: Tensor, *, spatial_scale: float, output_dim: int, pooled_size: int, group_size: int = 0
) -> Tensor:
    """The average in each bin of each region, from the channels that belong to the bin's position."""
    _check_grid((pooled_size,) * 2, spatial_scale)
    image, real, boxes = _regions(data, rois)
    group = group_size or pooled_size
    pixels, cell = _score_maps(data, output_dim, group, pooled_size)
    edges = _edges(*_covered(boxes, spatial_scale), (pooled_size, pooled_size))
    return pixels.pool("mean", image * group**2 + cell, *[edge * real for edge in edges]).movedim(-1, 1)


@_pooling("_contrib_DeformablePSROIPooling", uses={"trans": lambda attrs: not attrs.no_trans})
def deformable_pooling(
    data: Tensor,
    rois: Tensor,
    trans: Tensor | None = None,
    *,
    spatial_scale: float,
    output_dim: int,
    group_size: int,
    pooled_size: int,
    part_size: int = 0,
    sample_per_part: int = 1,
    trans_std: float = 0.0,
    no_trans: bool = False,
) -> Tensor:
    """``PSROIPooling`` of bilinear samples, with bins moved by ``trans * trans_std`` of the region's size.

    Args:
        part_size: The number of cells along each side that have a move of their own; by default ``pooled_size``.
        sample_per_part: The number of samples along each side of a bin.
        no_trans: Whether to do without ``trans``.
    """
    _check_grid((pooled_size,) * 2, spatial_scale)
    image, real, boxes = _regions(data, rois)
    classes = 1 if trans is None else trans.shape[1] // 2
    pixels, cell = _score_maps(data, output_dim, group_size, pooled_size, classes)
    # The axes are: region, class, x or y, the bin's row and column, and sample.
    start, extent = (part.reshape(-1, 1, 2, 1, 1, 1) for part in _covered(boxes, spatial_scale))
    bins, samples = (
        torch.stack(torch.meshgrid(steps(count, boxes), steps(count, boxes), indexing="xy"))
        for count in (pooled_size, sample_per_part)
    )
    shares = (bins[..., None] + samples.reshape(2, 1, 1, -1) / sample_per_part) / pooled_size
    if trans is not None:
        part = torch.arange(pooled_size, device=data.device) * (part_size or pooled_size) // pooled_size
        shares = shares + trans.unflatten(1, (classes, 2))[..., part[:, None], part, None] * trans_std
    x, y = (start - 0.5 + shares * extent).unbind(2)
    inside = (x >= -0.5) & (x <= pixels.width - 0.5) & (y >= -0.5) & (y <= pixels.height - 0.5) & real[..., None, None]
    maps = (image[..., None] * classes + steps(classes, image)[:, None, None]) * group_size**2 + cell
    weight = inside.to(x.dtype) / inside.sum(-1, keepdim=True).clamp(min=1)
    return pixels.clamped(maps[..., None], y, x, weight).movedim(-1, 2).flatten(1, 2)


def _align(
    pixels: Pixels, image: Tensor, real: Tensor, frames: Tensor, bins: Shape, ratio: int, angle: Tensor | None = None
) -> Tensor:
    """Average a grid of samples in each bin. ``frames`` holds each region's centre and size."""
    sizes = frames[:, 2:]
    grids = (sizes / frames.new_tensor(bins[::-1])).ceil() if ratio <= 0 else torch.full_like(sizes, ratio)
    # More samples than this lie outside any image, and would only exhaust the memory.
    grids = grids.nan_to_num(0).clamp(0, max(pixels.height, pixels.width, ratio) * 4).long()
    parts, order = [], []
    for across, down in grids.unique(dim=0).tolist() or [(1, 1)]:
        chosen = ((grids[:, 0] == across) & (grids[:, 1] == down)).nonzero()[:, 0]
        centre_x, centre_y, width, height = frames[chosen].T.reshape(4, len(chosen), 1, 1, 1)
        weight = real[chosen, ..., None].to(frames.dtype) * (1 / (across * down) if across * down else 0)
        across, down = max(across, 1), max(down, 1)
        rows, columns = (
            ((steps(count * each, frames) + 0.5) / (count * each) - 0.5).reshape(count, each)
            for count, each in zip(bins, (down, across))
        )
        y, x = rows.repeat_interleave(across, 1)[:, None] * height, columns.repeat(1, down) * width
        if angle is not None:
            cos, sin = (turn(angle[chosen]).reshape(-1, 1, 1, 1) for turn in (torch.cos, torch.sin))
            y, x = y * cos - x * sin, x * cos + y * sin
        y, x = y + centre_y, x + centre_x
        near = (y >= -1) & (y <= pixels.height) & (x >= -1) & (x <= pixels.width)
        parts.append(pixels.clamped(image[chosen, ..., None], y, x, weight * near))
        order.append(chosen)
    return (parts[0] if len(parts) == 1 else torch.cat(parts)[torch.cat(order).argsort()]).movedim(-1, 1)


@_pooling("_contrib_ROIAlign")
def roi_align(
    data: Tensor,
    rois: Tensor,
    *,
    pooled_size: Shape,
    spatial_scale: float,
    sample_ratio: int = -1,
    position_sensitive: bool = False,
    aligned: bool = False,
) -> Tensor:
    """The average of bilinear samples in each bin of each region: ``sample_ratio`` a side, or about one a pixel.

    ``aligned`` puts pixels' centres at halves. With ``position_sensitive``, each bin has channels of its own.

    The result has the shape ``(regions, channels, *pooled_size)``. A box is (left, top, right, bottom).

    Args:
        sample_ratio: The samples along each side of a bin, or -1 to suit the bin's size.
        position_sensitive: Whether the channels are divided among the bins.
        aligned: Whether to move the boxes by half a pixel.

    Example:
        >>> regions = mx.nd.array([[0, 0, 0, 16, 16], [0, 8, 8, 24, 30]])
        >>> mx.nd.contrib.ROIAlign(mx.nd.ones((1, 5, 8, 8)), regions, pooled_size=(2, 2), spatial_scale=0.25).shape
        (2, 5, 2, 2)
    """
    _check_grid(pooled_size, spatial_scale)
    image, real, boxes = _regions(data, rois)
    start, end = (boxes * spatial_scale - aligned / 2).chunk(2, 1)
    extent = end - start if aligned else (end - start).clamp(min=1)
    if position_sensitive:
        count = pooled_size[0] * pooled_size[1]
        data = data.unflatten(1, (-1, count)).transpose(1, 2)
        image = image * count + steps(count, image).reshape(pooled_size)
    return _align(Pixels(data), image, real, torch.cat((start + extent / 2, extent), 1), pooled_size, sample_ratio)


@_pooling("_contrib_RROIAlign")
def rotated_roi_align(
    data: Tensor, rois: Tensor, *, pooled_size: Shape, spatial_scale: float, sampling_ratio: int = -1
) -> Tensor:
    """``ROIAlign`` for rotated regions: an image's number, the centre's x and y, width, height, and degrees.

    Args:
        sampling_ratio: The samples along each side of a bin, or -1 to suit the bin's size.
    """
    _check_grid(pooled_size, spatial_scale)
    return align_rotated(data, rois, pooled_size, spatial_scale, sampling_ratio)


def align_rotated(data: Tensor, rois: Tensor, bins: Shape, scale: float, ratio: int, aligned: bool = False) -> Tensor:
    """The kernel of ``RROIAlign``, with the choice that ``ROIAlign`` has of where pixels' centres are."""
    image, real, boxes = _regions(data, rois, 6)
    frames = torch.cat((boxes[:, :2] * scale - aligned / 2, (boxes[:, 2:4] * scale).clamp(min=1 - aligned)), 1)
    return _align(Pixels(data), image, real, frames, bins, ratio, boxes[:, 4].deg2rad())
