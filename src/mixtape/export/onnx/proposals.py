"""The stages of Caffe2's two-stage detectors, for boxes that are not rotated."""

import math
from collections.abc import Sequence

import torch

from mixtape.export.onnx.builder import Size, Value, op, where
from mixtape.export.onnx.detection import best_first, column, halves, suppressed
from mixtape.export.onnx.elementwise import absolute, equal, exp, sqrt, trunc
from mixtape.export.onnx.regions import spread
from mixtape.export.onnx.writer import UNLISTED, Site
from mixtape.export.translation import Unsupported
from mixtape.ops import proposals


def _check_upright(width: int) -> None:
    if width != 4:
        raise Unsupported("rotated boxes")


def _centred(boxes: Value, plus_one: bool) -> tuple[Value, Value]:
    low, high = halves(boxes)
    size = high - low + int(plus_one)
    return low + size / 2, size


def _moved(boxes: Value, codes: Value, limit: Value, plus_one: bool) -> Value:
    (centre, size), (shift, growth), one = _centred(boxes, plus_one), halves(codes), int(plus_one)
    centre, size = shift * size + centre, exp(op("Min", growth, proposals.MOST_GROWTH)) * size
    corners = [op("Max", op("Min", x, limit - one), 0) for x in (centre - size / 2, centre + size / 2 - one)]
    return op("Concat", *corners, axis=-1)


def _to_far_edges(boxes: Value, plus_one: bool) -> Value:
    return boxes + boxes.builder.constant(torch.tensor([0, 0, 1, 1], dtype=boxes.dtype)) if plus_one else boxes


def _propose(a: Site, maps: Value, shifts: Value, info: Value, anchors: Value) -> list[Value]:
    _check_upright(anchors.example[1])
    flat = op("Flatten", maps.permute(0, 2, 3, 1), axis=1)
    scores, best = best_first(flat, flat.size(1), a.before)
    codes = op("GatherND", op("Reshape", shifts.permute(0, 2, 3, 1), [0, -1, 4]), best.unsqueeze(2), batch_dims=1)
    limit, scale = op("Gather", info, [1, 0], axis=1).unsqueeze(1), info.cut(1, 2, 3).unsqueeze(1)
    boxes = _moved(op("Gather", spread(anchors, maps, a.stride), best), codes, trunc(limit), a.plus_one)
    centre, size = _centred(boxes, a.plus_one)
    fits = ((size >= scale * a.min_size) & (centre < limit)).to(torch.float32).reduce("Min", [2], False)
    ranks = fits * (best.size(1) - a.builder.count(best.size(1))).to(torch.float32)  # which keep ties in order
    chosen = suppressed(_to_far_edges(boxes, a.plus_one), ranks.unsqueeze(1), a.threshold, 0.5, a.after)
    places = op("Gather", chosen, [0, 2], axis=1)
    regions = op("Concat", chosen.cut(1, 0, 1).to(boxes.dtype), _at(boxes, places), axis=1)
    return [regions, _at(scores, places).squeeze(1)]


def _at(x: Value, places: Value) -> Value:
    """``x[places[:, 0], places[:, 1]]``, with the rest as one axis, in steps that all take empty inputs."""
    return op("Gather", op("Flatten", x, axis=2), column(places, 0) * x.size(1) + column(places, 1))


def _membership(images: Value, count: Size) -> Value:
    """Say for each row and each of ``count`` images whether it belongs there."""
    return equal(images.unsqueeze(1), images.builder.count(count))


def _counts(numbers: Value, count: Size) -> Value:
    """How often each number below ``count`` comes. Older runtimes cannot sum over nothing, hence the -1."""
    return _membership(op("Concat", [-1], numbers, axis=0), count).to(torch.int64).reduce("Sum", [0], False)


def _refine(a: Site, regions: Value, codes: Value, info: Value) -> list[Value]:
    _check_upright(4 + a.rotated)
    images = (column(regions, 0) * (regions.example[1] - 4)).to(torch.int64)
    about = op("Gather", info, images).unsqueeze(1)
    scale, classes = about.cut(2, 2, 3), codes.size(1) // 4
    limit = trunc(op("Gather", about, [1, 0], axis=2) / scale + 0.5)
    shares = op("Reshape", codes, [0, classes, 4]) / a.builder.constant(torch.tensor(a.weights, dtype=codes.dtype))
    boxes = _moved(regions.cut(1, -4, None).unsqueeze(1) / scale, shares, limit, a.plus_one)
    counts = _counts(images, info.size(0))
    return [op("Reshape", boxes * scale if a.rescale else boxes, [0, codes.size(1)]), counts]


def _taken(values: Sequence[Value], order: Value) -> list[Value]:
    return [op("Gather", x, order) for x in values]


def _detect(a: Site, scores: Value, boxes: Value, counts: Value | None = None) -> list[Value]:
    """To NonMaxSuppression, each class is an image with boxes of its own, and each image a class."""
    _check_upright(boxes.example[2])
    if a.soft:
        raise Unsupported("soft suppression")
    builder, rows, kinds = a.builder, scores.size(0), scores.size(1)
    sizes, zero = counts.to(torch.int64) if counts else builder.vector([rows]), builder.number(0, torch.int64)
    ends, batch = op("CumSum", sizes, zero), sizes.size(0)
    inside = (builder.count(rows) >= (ends - sizes).unsqueeze(1)) & (builder.count(rows) < ends.unsqueeze(1))
    scores, boxes = scores.permute(1, 0), boxes.permute(1, 0, 2).expand(kinds, 1, 1)
    own = where(inside, scores.unsqueeze(1), -math.inf)
    chosen = suppressed(_to_far_edges(boxes, a.plus_one), own, a.threshold, a.floor, a.limit)
    places, images = op("Gather", chosen, [0, 2], axis=1), column(chosen, 1)
    found = builder.count(chosen.size(0))
    if a.limit > 0:
        found = best_first(_at(scores, places).squeeze(1), chosen.size(0))[1]
        owners = op("Gather", images, found)
        so_far = op("CumSum", _membership(owners, batch).to(torch.int64), zero)
        ranks = _at(
            so_far, op("Concat", builder.count(found.size(0)).unsqueeze(1), owners.unsqueeze(1), axis=1)
        ).squeeze(1)
        found = op("Compress", found, ranks <= a.limit, axis=0)
    by_image = best_first(-(op("Gather", images, found) * chosen.size(0) + found), found.size(0))[1]
    places, images = _taken([places, images], op("Gather", found, by_image))
    classes = column(places, 0)
    by_class = _counts(images * kinds + classes, batch * kinds).reshape(batch, kinds)
    within = column(places, 1) - op("Gather", ends - sizes, images)
    return [
        _at(scores, places).squeeze(1),
        _at(boxes, places),
        classes,
        by_class.reduce("Sum", [1], False),
        within,
        by_class,
    ]


def _by_level(a: Site, regions: Value) -> list[Value]:
    size, count = _centred(regions.cut(1, 1, 5), a.plus_one)[1], a.highest - a.lowest + 1
    ratio = sqrt(size.cut(1, 0, 1) * size.cut(1, 1, 2)) / a.size + 1e-6
    starts = a.builder.constant(2 ** (torch.arange(a.lowest, a.highest + 1, dtype=regions.dtype) - a.level))
    levels = op("Max", (ratio >= starts).to(torch.int64).reduce("Sum", [1], False) - 1, 0)
    rows = a.builder.count(regions.size(0))
    members = [op("Compress", rows, equal(levels, level), axis=0) for level in range(count)]
    places = op("ScatterElements", rows, op("Concat", *members, axis=0), rows)
    return [places, *[op("Gather", regions, each) for each in members]]


def _peaks(a: Site, heatmaps: Value, boxes: Value) -> Value:
    size = a.builder.vector([heatmaps.size(3)])
    flat = op("Reshape", heatmaps, [0, 0, size * size])
    peak = op("ArgMax", flat, axis=2)
    place = op("Mod", peak, size), peak // size

    def near(down: int, across: int) -> Value:
        x, y = (size - 1 - absolute(size - 1 - absolute(at + step)) for at, step in zip(place, (across, down)))
        return op("GatherElements", flat, y * size + x, axis=2)

    score, left, right, up, down = near(0, 0), near(0, -1), near(0, 1), near(-1, 0), near(1, 0)
    gx, gy, xx, yy = (right - left) / 2, (down - up) / 2, left - score * 2 + right, up - score * 2 + down
    xy = (near(1, 1) - near(1, -1) - near(-1, 1) + near(-1, -1)) / 4
    determinant = xx * yy - xy * xy
    steps = [where(absolute(determinant) >= 1e-4, x / determinant, 0) for x in (xy * gy - yy * gx, xy * gx - xx * gy)]
    excess = op("Max", op("Max", *map(absolute, steps)) / 1.5, 1)
    dx, dy = (step / excess for step in steps)
    score = score + gx * dx + gy * dy + (xx * dx * dx + yy * dy * dy) / 2 + xy * dx * dy
    low, high = halves(boxes.unsqueeze(1))
    cells = op("Concat", *place, axis=2).to(boxes.dtype) + 0.5 + op("Concat", dx, dy, axis=2)
    points = low + cells * op("Max", high - low, 1) / size.to(boxes.dtype)
    chance = op("GatherElements", op("Softmax", flat, axis=2), peak, axis=2) * int(a.with_chances)
    return op("Concat", points, score, chance, axis=2).permute(0, 2, 1)


UNLISTED[proposals.peaks] = _peaks
UNLISTED[proposals.propose] = _propose
UNLISTED[proposals.refine] = _refine
UNLISTED[proposals.detect] = _detect
UNLISTED[proposals.by_level] = _by_level
UNLISTED[proposals.best_regions] = lambda a, x, scores: op("Gather", x, best_first(scores, x.size(0), a.limit)[1])
