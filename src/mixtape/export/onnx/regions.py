"""Proposing regions of interest, and pooling within them."""

from collections.abc import Callable, Sequence

import torch

from mixtape.export.onnx.builder import Value, op, where
from mixtape.export.onnx.detection import best, column, decoded, for_each, halves, survivors
from mixtape.export.onnx.elementwise import floor, sign, trunc
from mixtape.export.onnx.writer import Site, translates
from mixtape.ops.detection import anchor_sizes


def spread(shapes: Value, images: Value, stride: float) -> Value:
    """Put each of the corners ``shapes`` at every pixel of some images, ``stride`` apart, in a list."""
    y, x = (shapes.builder.count(images.size(axis)).to(shapes.dtype) * stride for axis in (2, 3))
    grid = images.size(2), images.size(3), 1, 1
    places = x.unsqueeze(1, 2).expand(*grid), y.unsqueeze(1, 2, 3).expand(*grid)
    return (op("Concat", *places * 2, axis=3) + shapes).reshape(-1, 4)


@translates("_contrib_Proposal", "_contrib_MultiProposal")
def _proposal(a: Site, chances: Value, moves: Value, sizes: Value) -> list[Value]:
    builder, stride, kinds = a.builder, a.feature_stride, len(a.scales) * len(a.ratios)
    half = torch.tensor(anchor_sizes(stride, a.scales, a.ratios), dtype=torch.float32) / 2
    anchors = spread(builder.constant(torch.cat((-half, half), 1) + stride / 2), chances, stride)
    last = builder.constant(torch.tensor([0.0, 0, 1, 1]))
    codes = op("Reshape", moves.to(torch.float32).permute(0, 2, 3, 1), [0, -1, 4])
    lists = (anchors + codes if a.iou_loss else decoded(codes, (1, 1, 1, 1), anchors)) - last
    y, x = (builder.count(chances.size(axis)).to(torch.float32) for axis in (2, 3))

    def propose(boxes: Value, maps: Value, image: Value) -> Value:
        height, width, scale = (image.cut(0, at, at + 1) for at in range(3))
        boxes = op("Max", op("Min", boxes, op("Concat", width, height, width, height, axis=0) - 1), 0)
        inside = (y < floor(height / stride)).unsqueeze(1) & (x < floor(width / stride))
        scores = where(inside, maps, -1).permute(1, 2, 0).reshape(-1, 1)
        (low, high), least = halves(boxes), scale * a.rpn_min_size
        small = (high - low + 1).reduce("Min", [1]) < least
        rows = op("Concat", where(small, boxes + (last - 0.5) * least, boxes), where(small, -1, scores), axis=1)
        scores = column(rows, 4)
        rows, valid = best(rows, scores, ~op("IsNaN", scores), a.rpn_pre_nms_top_n)
        marks = survivors(rows.cut(1, 0, 4) + last, valid, None, a.threshold, a.rpn_post_nms_top_n)
        kept = op("Compress", rows, marks, axis=0)
        return op("Gather", kept, op("Mod", builder.count(a.rpn_post_nms_top_n), kept.size(0)))

    found = for_each(propose, lists, chances.to(torch.float32).cut(1, kinds, None), sizes.to(torch.float32))
    numbers = builder.count(chances.size(0)).to(torch.float32).unsqueeze(1, 2).expand(a.rpn_post_nms_top_n, 1)
    rows = op("Concat", numbers, found, axis=2).reshape(-1, 6)
    return [rows.cut(1, 0, 5), *[rows.cut(1, 5, 6) for _ in range(a.output_score)]]


def _in_regions(rois: Value, pool: Callable[[Value, Value], Value]) -> Value:
    """A negative image number marks padding, which gives zeros."""
    images = rois.cut(1, 0, 1)
    return where((images > -1).unsqueeze(2, 3), pool(op("Max", images, 0), rois.cut(1, 1, 5)), 0)


@translates("ROIPooling")
def _roi_pooling(a: Site, x: Value, rois: Value) -> Value:
    settings = {"pooled_shape": a.pooled_size, "spatial_scale": float(a.spatial_scale)}
    return _in_regions(rois, lambda images, boxes: op("MaxRoiPool", x, op("Concat", images, boxes, axis=1), **settings))


@translates("_contrib_ROIAlign")
def _roi_align(a: Site, x: Value, rois: Value) -> Value:
    a.only(position_sensitive=False)
    settings = {"output_height": a.pooled_size[0], "output_width": a.pooled_size[1]}
    settings |= {"sampling_ratio": max(a.sample_ratio, 0), "spatial_scale": float(a.spatial_scale)}
    settings["coordinate_transformation_mode"] = "half_pixel" if a.aligned else "output_half_pixel"
    return _in_regions(rois, lambda at, boxes: op("RoiAlign", x, boxes, at.squeeze(1).to(torch.int64), **settings))


def _mean_of_rectangles(maps: Value, numbers: Value, rows: Sequence[Value], columns: Sequence[Value]) -> Value:
    """Read each from the corners of running sums, in float64 so that nothing cancels. Channels come last."""
    builder, height, width = maps.builder, maps.size(1) + 1, maps.size(2) + 1
    table = op("Pad", maps.to(torch.float64), [0, 1, 1, 0, 0, 0, 0, 0])
    for axis in (1, 2):
        table = op("CumSum", table, builder.number(axis, torch.int64))
    table = op("Flatten", table, axis=3)
    (top, bottom), (left, right) = (
        [op("Min", op("Max", edge.to(torch.int64), 0), size - 1) for edge in edges]
        for edges, size in ((rows, height), (columns, width))
    )

    def corner(y: Value, x: Value) -> Value:
        return op("Gather", table, (numbers * height + y) * width + x)

    sums = corner(bottom, right) - corner(bottom, left) - (corner(top, right) - corner(top, left))
    return sums / op("Max", (bottom - top) * (right - left), 1).to(torch.float64).unsqueeze(-1)


@translates("_contrib_PSROIPooling")
def _position_sensitive_pooling(a: Site, x: Value, rois: Value) -> Value:
    builder, bins, group = a.builder, a.pooled_size, a.group_size or a.pooled_size
    cell = torch.arange(bins) * group // bins
    maps = x.reshape(-1, a.output_dim, group**2, x.size(2), x.size(3)).permute(0, 2, 3, 4, 1)
    maps = maps.reshape(-1, x.size(2), x.size(3), a.output_dim)

    def pool(images: Value, boxes: Value) -> Value:
        first, last = halves(trunc(boxes + sign(boxes) / 2))
        start = first * a.spatial_scale
        step = op("Max", (last + 1) * a.spatial_scale - start, 0.1) / bins
        edges = builder.count(bins + 1).to(boxes.dtype) * step.unsqueeze(2) + start.unsqueeze(2)
        low, high = floor(edges.cut(2, 0, -1)), op("Ceil", edges.cut(2, 1, None))
        rows = [edge.cut(1, 1, 2).permute(0, 2, 1) for edge in (low, high)]
        numbers = images.to(torch.int64).unsqueeze(2) * group**2 + builder.constant(cell[:, None] * group + cell)
        means = _mean_of_rectangles(maps, numbers, rows, [low.cut(1, 0, 1), high.cut(1, 0, 1)])
        return means.permute(0, 3, 1, 2).to(x.dtype)

    return _in_regions(rois.to(torch.promote_types(rois.dtype, torch.float32)), pool)
