"""Anchors, the decoding of boxes, and their suppression."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import torch

from mixtape.core.rules import ValueType
from mixtape.export.onnx.builder import Size, Value, op, where
from mixtape.export.onnx.elementwise import equal, exp
from mixtape.export.onnx.writer import Site, translates


def halves(boxes: Value) -> tuple[Value, Value]:
    """Split boxes into their two pairs of numbers."""
    return boxes.cut(-1, 0, 2), boxes.cut(-1, 2, 4)


def _convert(boxes: Value, source: str, target: str) -> Value:
    if source == target:
        return boxes
    first, second = halves(boxes)
    if target == "corner":
        return op("Concat", first - second / 2, first + second / 2, axis=-1)
    return op("Concat", (first + second) / 2, second - first, axis=-1)


def column(rows: Value, at: int) -> Value:
    """Take one field of each row."""
    return op("Gather", rows, rows.builder.number(at, torch.int64), axis=1)


def best_first(scores: Value, count: Size, limit: int = 0) -> list[Value]:
    """Sort the ``count`` scores of the last axis, and stop at a positive ``limit``."""
    kept = scores.builder.vector([count])
    inputs = [scores, op("Min", kept, limit) if limit > 0 else kept]
    return scores.builder.many("TopK", inputs, [scores.dtype, torch.int64])


def best(rows: Value, scores: Value, valid: Value, topk: int) -> tuple[Value, Value]:
    """Sort rows, the valid ones first, and keep ``topk`` of them if that is positive."""
    order = best_first(where(valid, scores, -math.inf), rows.size(0), topk)[1]
    return op("Gather", rows, order), op("Gather", valid, order)


def suppressed(boxes: Value, scores: Value, threshold: float, floor: float, limit: int) -> Value:
    """List image, class and box for what stays of (images, boxes, 4) with scores (images, classes, boxes)."""
    low, high = halves(boxes.to(torch.float32))
    corners = op("Concat", low, op("Max", low, high), axis=2)  # a box turned inside out is empty
    most = [limit if limit > 0 else boxes.size(1)]
    return op("NonMaxSuppression", corners, scores.to(torch.float32), most, min(threshold, 1.0), float(floor))


def survivors(boxes: Value, valid: Value, classes: Value | None, threshold: float, limit: int = 0) -> Value:
    """Mark those of some sorted corners that stay, up to a positive ``limit`` for each class.

    NonMaxSuppression gets ranks for scores, to keep ties in order.
    """
    builder, count = boxes.builder, boxes.builder.vector([boxes.size(0)])
    if classes is not None:
        valid = valid & equal(op("Unique", classes.to(torch.int64)).unsqueeze(1), classes.to(torch.int64))
    ranks = where(valid, (count - builder.count(count)).to(torch.float32), 0).reshape(1, -1, count)
    chosen = column(suppressed(boxes.unsqueeze(0), ranks, threshold, 0.5, limit), 2)
    return op("ScatterElements", builder.full([count], 0, torch.int64), chosen, chosen + 1) > 0


def _filled_up(kept: Value, rows: Value) -> Value:
    return op("Concat", kept, rows.builder.full([rows.size(0) - kept.size(0), rows.size(1)], -1, rows.dtype), axis=0)


def for_each(function: Callable[..., Value], *batches: Value) -> Value:
    """Apply a function to each sample, and stack the matrices that it gives."""

    def sample(*parts: Value) -> list[Value]:
        result = function(*parts)
        return [replace(result, type=ValueType(result.dtype, (-1, -1), (-1, -1)))]

    body = batches[0].builder.nested([x.dtype for x in batches], sample)
    return op("Scan", *batches, body=body, num_scan_inputs=len(batches))


@translates("_contrib_box_nms")
def _box_nms(a: Site, x: Value) -> Value:
    begin, end = a.coord_start, a.coord_start + 4

    def suppress(rows: Value) -> Value:
        scores = column(rows, a.score_index)
        valid = scores > a.valid_thresh
        if a.id_index >= 0:
            valid = valid & ~equal(column(rows, a.id_index).to(torch.int64), a.background_id)
        top, valid = best(rows, scores, valid, a.topk)
        classes = column(top, a.id_index) if a.id_index >= 0 and not a.force_suppress else None
        marks = survivors(_convert(top.cut(1, begin, end), a.in_format, "corner"), valid, classes, a.overlap_thresh)
        kept = op("Compress", top, marks, axis=0)
        boxes = _convert(kept.cut(1, begin, end), a.in_format, a.out_format)
        return _filled_up(op("Concat", kept.cut(1, 0, begin), boxes, kept.cut(1, end, None), axis=1), rows)

    return for_each(suppress, x.reshape(-1, x.size(-2), x.size(-1))).reshape_as(x)


def decoded(codes: Value, scales: Sequence[float], anchors: Value, format: str = "corner", clip: float = 0) -> Value:
    """Move and grow anchors by scaled codes, and give their corners. A positive ``clip`` bounds the log of growth."""
    shift, growth = halves(codes * codes.builder.constant(torch.tensor(scales, dtype=codes.dtype)))
    centre, size = halves(_convert(anchors, format, "center"))
    growth = op("Min", growth, clip) if clip > 0 else growth
    return _convert(op("Concat", shift * size + centre, exp(growth) * size, axis=-1), "center", "corner")


@translates("_contrib_box_decode")
def _box_decode(a: Site, x: Value, anchors: Value) -> Value:
    return decoded(x, (a.std0, a.std1, a.std2, a.std3), anchors, a.format, a.clip)


@translates("_contrib_MultiBoxDetection")
def _multibox_detection(a: Site, chances: Value, codes: Value, anchors: Value) -> Value:
    boxes = decoded(op("Reshape", codes, [0, -1, 4]), a.variances, anchors)
    if a.background_id >= 0:
        chances = op("Concat", chances.cut(1, 0, a.background_id), chances.cut(1, a.background_id + 1, None), axis=1)
    classes, scores = op("ArgMax", chances, axis=1).to(boxes.dtype), chances.reduce("Max", [1])

    def suppress(rows: Value) -> Value:
        valid = column(rows, 1) >= a.threshold
        kept = op("Compress", rows, valid, axis=0)
        if not 0 < a.nms_threshold <= 1:
            return _filled_up(kept, rows)
        top, valid = best(rows, column(rows, 1), valid, a.nms_topk)
        below = float(np.nextafter(np.float32(a.nms_threshold), np.float32(0)))  # an equal overlap suppresses too
        marks = survivors(top.cut(1, 2, 6), valid, None if a.force_suppress else column(top, 0), below)
        head = op("Compress", where(marks.unsqueeze(1) | (a.builder.count(6) > 0), top, -1), valid, axis=0)
        tail = where(a.builder.count(6) > 0, kept.cut(0, head.size(0), None), -1)
        return _filled_up(op("Concat", head, tail, axis=0), rows)

    boxes = op("Clip", boxes, 0, 1) if a.clip else boxes
    lists = op("Concat", classes.permute(0, 2, 1), scores.permute(0, 2, 1), boxes, axis=2)
    return for_each(suppress, lists)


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
    extents = builder.constant(torch.tensor([[size * ratio**0.5, size / ratio**0.5] for size, ratio in kinds]) / 2)
    extents = extents * (height / op("Concat", width, height, axis=0))
    anchors = op("Concat", centres - extents, centres + extents, axis=3).reshape(1, -1, 4)
    return op("Clip", anchors, 0, 1) if a.clip else anchors
