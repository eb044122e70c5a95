"""Anchors, the decoding of boxes, their suppression, and pooling within them."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import torch

from mixtape.core.rules import ValueType
from mixtape.export.onnx.builder import Value, op, where
from mixtape.export.onnx.elementwise import equal, exp
from mixtape.export.onnx.writer import Site, translates


def _halves(boxes: Value) -> tuple[Value, Value]:
    return boxes.cut(-1, 0, 2), boxes.cut(-1, 2, 4)


def _convert(boxes: Value, source: str, target: str) -> Value:
    if source == target:
        return boxes
    first, second = _halves(boxes)
    if target == "corner":
        return op("Concat", first - second / 2, first + second / 2, axis=-1)
    return op("Concat", (first + second) / 2, second - first, axis=-1)


def _column(rows: Value, at: int) -> Value:
    return op("Gather", rows, rows.builder.number(at, torch.int64), axis=1)


def _best(rows: Value, scores: Value, valid: Value, topk: int) -> tuple[Value, Value]:
    """Sort rows, the valid ones first, and keep ``topk`` of them if that is positive."""
    count = rows.builder.vector([rows.size(0)])
    inputs = [where(valid, scores, -math.inf), op("Min", count, topk) if topk > 0 else count]
    order = rows.builder.many("TopK", inputs, [rows.dtype, torch.int64])[1]
    return op("Gather", rows, order), op("Gather", valid, order)


def _survivors(boxes: Value, valid: Value, classes: Value | None, threshold: float) -> Value:
    """Mark those of some sorted corners that stay. NonMaxSuppression gets ranks for scores, to keep ties in order."""
    builder, count = boxes.builder, boxes.builder.vector([boxes.size(0)])
    if classes is not None:
        valid = valid & equal(op("Unique", classes.to(torch.int64)).unsqueeze(1), classes.to(torch.int64))
    ranks = where(valid, (count - builder.count(count)).to(torch.float32), 0).reshape(1, -1, count)
    low, high = _halves(boxes.to(torch.float32))
    corners = op("Concat", low, op("Max", low, high), axis=1).unsqueeze(0)  # a box turned inside out is empty
    chosen = op("NonMaxSuppression", corners, ranks, count, min(threshold, 1.0), 0.5).cut(1, 2, 3).squeeze(1)
    return op("ScatterElements", builder.full([count], 0, torch.int64), chosen, chosen + 1) > 0


def _filled_up(kept: Value, rows: Value) -> Value:
    return op("Concat", kept, rows.builder.full([rows.size(0) - kept.size(0), rows.size(1)], -1, rows.dtype), axis=0)


def _each(lists: Value, row: ValueType, function: Callable[[Value], Value]) -> Value:
    body = lists.builder.nested([row], lambda rows: [function(rows)])
    return op("Scan", lists, body=body, num_scan_inputs=1)


@translates("_contrib_box_nms")
def _box_nms(a: Site, x: Value) -> Value:
    begin, end = a.coord_start, a.coord_start + 4

    def suppress(rows: Value) -> Value:
        scores = _column(rows, a.score_index)
        valid = scores > a.valid_thresh
        if a.id_index >= 0:
            valid = valid & ~equal(_column(rows, a.id_index).to(torch.int64), a.background_id)
        best, valid = _best(rows, scores, valid, a.topk)
        classes = _column(best, a.id_index) if a.id_index >= 0 and not a.force_suppress else None
        marks = _survivors(_convert(best.cut(1, begin, end), a.in_format, "corner"), valid, classes, a.overlap_thresh)
        kept = op("Compress", best, marks, axis=0)
        boxes = _convert(kept.cut(1, begin, end), a.in_format, a.out_format)
        return _filled_up(op("Concat", kept.cut(1, 0, begin), boxes, kept.cut(1, end, None), axis=1), rows)

    rows = ValueType(x.dtype, (x.shape or ())[-2:], x.example[-2:])
    return _each(x.reshape(-1, x.size(-2), x.size(-1)), rows, suppress).reshape_as(x)


def _decoded(codes: Value, scales: Sequence[float], anchors: Value, format: str = "corner", clip: float = 0) -> Value:
    shift, growth = _halves(codes * codes.builder.constant(torch.tensor(scales, dtype=codes.dtype)))
    centre, size = _halves(_convert(anchors, format, "center"))
    growth = op("Min", growth, clip) if clip > 0 else growth
    return _convert(op("Concat", shift * size + centre, exp(growth) * size, axis=-1), "center", "corner")


@translates("_contrib_box_decode")
def _box_decode(a: Site, x: Value, anchors: Value) -> Value:
    return _decoded(x, (a.std0, a.std1, a.std2, a.std3), anchors, a.format, a.clip)


@translates("_contrib_MultiBoxDetection")
def _multibox_detection(a: Site, chances: Value, codes: Value, anchors: Value) -> Value:
    boxes = _decoded(op("Reshape", codes, [0, -1, 4]), a.variances, anchors)
    if a.background_id >= 0:
        chances = op("Concat", chances.cut(1, 0, a.background_id), chances.cut(1, a.background_id + 1, None), axis=1)
    classes, scores = op("ArgMax", chances, axis=1).to(boxes.dtype), chances.reduce("Max", [1])

    def suppress(rows: Value) -> Value:
        valid = _column(rows, 1) >= a.threshold
        kept = op("Compress", rows, valid, axis=0)
        if not 0 < a.nms_threshold <= 1:
            return _filled_up(kept, rows)
        best, valid = _best(rows, _column(rows, 1), valid, a.nms_topk)
        below = float(np.nextafter(np.float32(a.nms_threshold), np.float32(0)))  # an equal overlap suppresses too
        marks = _survivors(best.cut(1, 2, 6), valid, None if a.force_suppress else _column(best, 0), below)
        head = op("Compress", where(marks.unsqueeze(1) | (a.builder.count(6) > 0), best, -1), valid, axis=0)
        tail = where(a.builder.count(6) > 0, kept.cut(0, head.size(0), None), -1)
        return _filled_up(op("Concat", head, tail, axis=0), rows)

    boxes = op("Clip", boxes, 0, 1) if a.clip else boxes
    lists = op("Concat", classes.permute(0, 2, 1), scores.permute(0, 2, 1), boxes, axis=2)
    return _each(lists, ValueType(boxes.dtype, (-1, 6), (-1, 6)), suppress)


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


@translates("_contrib_MultiBoxPrior")
def _multibox_prior(a: Site, x: Value) -> Value:
    builder = a.builder
    height, width = (builder.vector([x.size(axis)]).to(torch.float32) for axis in (2, 3))
    down, across = (
        (builder.count(x.size(axis)).to(torch.float32) + offset) * (step if step > 0 else 1 / size)
        for axis, size, offset, step in zip((2, 3), (height, width), a.offsets, a.steps)
    )
    grid = x.size(2), x.size(3), 1, 1
    centres = op("Concat", across.unsqueeze(1, 2).expand(*grid), down.unsqueeze(1, 2, 3).expand(*grid), axis=3)
    kinds = [(size, a.ratios[0]) for size in a.sizes] + [(a.sizes[0], ratio) for ratio in a.ratios[1:]]
    halves = builder.constant(torch.tensor([[size * ratio**0.5, size / ratio**0.5] for size, ratio in kinds]) / 2)
    halves = halves * (height / op("Concat", width, height, axis=0))
    anchors = op("Concat", centres - halves, centres + halves, axis=3).reshape(1, -1, 4)
    return op("Clip", anchors, 0, 1) if a.clip else anchors
