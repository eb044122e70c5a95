"""Anchors, the decoding of boxes, and their suppression."""

import math

import torch

from mixtape.formats.onnx.builder import Layout, Value, op, where
from mixtape.formats.onnx.elementwise import equal, exp
from mixtape.formats.onnx.writer import Site, translates


def _halves(boxes: Value) -> tuple[Value, Value]:
    return boxes.cut(-1, 0, 2), boxes.cut(-1, 2, 4)


def _convert(boxes: Value, source: str, target: str) -> Value:
    if source == target:
        return boxes
    first, second = _halves(boxes)
    if target == "corner":
        return op("Concat", first - second / 2, first + second / 2, axis=-1)
    return op("Concat", (first + second) / 2, second - first, axis=-1)


def _suppress(a: Site, rows: Value) -> list[Value]:
    """``box_nms`` of one list. NonMaxSuppression gets ranks for scores, so that ties stay in order."""
    builder, begin, end = a.builder, a.coord_start, a.coord_start + 4
    scores, ids = (op("Gather", rows, builder.number(at, torch.int64), axis=1) for at in (a.score_index, a.id_index))
    valid, ids = scores > a.valid_thresh, ids.to(torch.int64)
    valid = valid & ~equal(ids, a.background_id) if a.id_index >= 0 else valid
    count = builder.vector([rows.size(0)])
    limit = op("Min", count, a.topk) if a.topk > 0 else count
    order = builder.many("TopK", [where(valid, scores, -math.inf), limit], [rows.dtype, torch.int64])[1]
    best, valid, ids = (op("Gather", each, order) for each in (rows, valid, ids))
    if a.id_index >= 0 and not a.force_suppress:
        valid = valid & equal(op("Unique", ids).unsqueeze(1), ids)
    ranks = where(valid, (limit - builder.count(limit)).to(torch.float32), 0).reshape(1, -1, limit)
    low, high = _halves(_convert(best.cut(1, begin, end), a.in_format, "corner").to(torch.float32))
    corners = op("Concat", low, op("Max", low, high), axis=1).unsqueeze(0)  # a box turned inside out is empty
    chosen = op("NonMaxSuppression", corners, ranks, limit, min(a.overlap_thresh, 1.0), 0.5).cut(1, 2, 3).squeeze(1)
    marks = op("ScatterElements", builder.full([limit], 0, torch.int64), chosen, chosen + 1)
    kept = op("Compress", best, marks > 0, axis=0)
    boxes = _convert(kept.cut(1, begin, end), a.in_format, a.out_format)
    kept = op("Concat", kept.cut(1, 0, begin), boxes, kept.cut(1, end, None), axis=1)
    return [op("Concat", kept, builder.full([count - kept.size(0), rows.size(1)], -1, rows.dtype), axis=0)]


@translates("_contrib_box_nms")
def _box_nms(a: Site, x: Value) -> Value:
    rows = Layout(x.dtype, (x.layout.shape or ())[-2:], x.example[-2:])
    body = a.builder.nested([rows], lambda each: _suppress(a, each))
    return op("Scan", x.reshape(-1, x.size(-2), x.size(-1)), body=body, num_scan_inputs=1).reshape_as(x)


@translates("_contrib_box_decode")
def _box_decode(a: Site, x: Value, anchors: Value) -> Value:
    shift, growth = _halves(x * a.builder.constant(torch.tensor([a.std0, a.std1, a.std2, a.std3], dtype=x.dtype)))
    centre, size = _halves(_convert(anchors, a.format, "center"))
    growth = op("Min", growth, a.clip) if a.clip > 0 else growth
    return _convert(op("Concat", shift * size + centre, exp(growth) * size, axis=-1), "center", "corner")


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
