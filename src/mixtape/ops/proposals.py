"""The stages of a two-stage detector, whose results have a row for each box found. Like ``unlisted``, unregistered.

A box is x1, y1, x2, y2 or, if rotated, its centre, its size and degrees. A region is its image's number and a box. A
row of ``info`` is an image's height, width and scale. With ``plus_one``, a box includes the pixel at x2, y2.
"""

import math
from collections.abc import Callable, Sequence
from typing import Literal, Unpack

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Floats, Shape
from mixtape.core.registry import AnyKernel, AnyOperator, Operator, Options
from mixtape.core.rules import Types, forward
from mixtape.ops.boxes import best_first, overlaps, rotated_overlaps, survivors
from mixtape.ops.pixels import steps

MOST_GROWTH = math.log(1000 / 16)


def _stage(*counts: int, **options: Unpack[Options]) -> Callable[[AnyKernel], AnyOperator]:
    """Define a stage. Its outputs at the positions ``counts`` are int32, and the rest like its first input."""

    def types(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
        return [], [torch.int32 if at in counts else inputs[0] for at in range(len(outputs))]

    return lambda kernel: Operator(kernel, [kernel.__name__], **options | {"types": types, "reads_values": True})


def _centred(boxes: Tensor, plus_one: bool) -> tuple[Tensor, Tensor]:
    if boxes.shape[-1] == 5:
        return boxes[..., :2], boxes[..., 2:4]
    size = boxes[..., 2:] - boxes[..., :2] + plus_one
    return boxes[..., :2] + size / 2, size


def _moved(boxes: Tensor, codes: Tensor, limit: Tensor, plus_one: bool, angles: Floats, upright: float) -> Tensor:
    """Apply regression outputs, and keep within the width and height ``limit`` what is turned by at most ``upright``.

    An angle that leaves the range ``angles``, if there is one, is turned back by that range's length.
    """
    (centre, size), last = _centred(boxes, plus_one), limit - int(plus_one)
    centre, size = codes[..., :2] * size + centre, codes[..., 2:4].clamp(max=MOST_GROWTH).exp() * size
    if boxes.shape[-1] == 4:
        return torch.cat(
            [x.minimum(last).clamp(min=0) for x in (centre - size / 2, centre + size / 2 - int(plus_one))], -1
        )
    angle = boxes[..., 4:] + codes[..., 4:].rad2deg()
    if angles:
        angle = angle + (angles[1] - angles[0]) * ((angle < angles[0]).int() - (angle > angles[1]).int())
    low, high = ((centre + side * (size - int(plus_one)) / 2).minimum(last).clamp(min=0) for side in (-1, 1))
    clipped = torch.cat(((low + high) / 2, high - low + plus_one, angle), -1)
    return clipped.where(angle.abs() <= upright, torch.cat((centre, size, angle), -1))


def _comparable(boxes: Tensor, plus_one: bool) -> tuple[Tensor, Callable[[Tensor, Tensor], Tensor]]:
    """Return boxes with the function that measures their overlap."""
    if boxes.shape[-1] == 5:
        return boxes, rotated_overlaps
    return torch.cat((boxes[..., :2], boxes[..., 2:] + plus_one), -1), overlaps


def _unsuppressed(boxes: Tensor, threshold: float, limit: int, plus_one: bool) -> Tensor:
    boxes, measure = _comparable(boxes, plus_one)
    return survivors(boxes, threshold, limit=limit if limit > 0 else math.inf, measure=measure)[: max(limit, 0) or None]


def _proposal_shapes(attrs: Attrs, scores: Shape, codes: Shape, info: Shape, anchors: Shape) -> list[Shape]:
    return [(-1, anchors[1] + 1), (-1,)]


@_stage(outputs=2, sized_by_values=True, shapes=forward(_proposal_shapes))
def propose(
    scores: Tensor,
    codes: Tensor,
    info: Tensor,
    anchors: Tensor,
    *,
    stride: float,
    before: int,
    after: int,
    threshold: float,
    min_size: float,
    plus_one: bool,
    angles: Floats,
    upright: float,
) -> tuple[Tensor, Tensor]:
    """Regions and their scores from a proposal network's maps, which have a pixel for each ``stride`` of the image.

    Of each image's ``before`` best anchors, once moved, the small and the suppressed go, and at most ``after`` stay.
    """
    if scores.ndim != 4 or anchors.shape not in ((scores.shape[1], 4), (scores.shape[1], 5)):
        raise ValueError("the scores must be images with a channel for each anchor, and an anchor is 4 or 5 numbers")
    (count, width), columns = anchors.shape, scores.shape[3]
    if codes.shape != (len(scores), count * width, *scores.shape[2:]) or info.shape != (len(scores), 3):
        raise ValueError(f"the deltas must have {count * width} channels, and im_info 3 numbers for each image")
    regions, chances = [scores.new_empty(0, width + 1)], [scores.new_empty(0)]
    for number, (maps, shifts, about) in enumerate(zip(scores, codes, info)):
        flat, limit = maps.permute(1, 2, 0).flatten(), about[:2].flip(0)
        best = best_first(flat, before)
        kind, y, x = best % count, best // count // columns, best // count % columns
        offset = torch.stack((x, y, x, y) if width == 4 else (x, y, *[torch.zeros_like(x)] * 3), 1) * stride
        chosen = shifts.unflatten(0, (count, width))[kind, :, y, x]
        boxes = _moved(anchors[kind] + offset, chosen, limit.trunc(), plus_one, angles, upright)
        centre, size = _centred(boxes, plus_one)
        fits = ((size >= min_size * about[2]) & (centre < limit)).all(1).nonzero()[:, 0]
        kept = fits[_unsuppressed(boxes[fits], threshold, after, plus_one)]
        regions.append(torch.cat((boxes.new_full((len(kept), 1), number), boxes[kept]), 1))
        chances.append(flat[best[kept]])
    return torch.cat(regions), torch.cat(chances)


@_stage(outputs=2, shapes=forward(lambda attrs, regions, codes, info: [codes, info[:1]]))
def refine(
    regions: Tensor,
    codes: Tensor,
    info: Tensor,
    *,
    weights: Floats,
    rescale: bool,
    rotated: bool,
    plus_one: bool,
    angles: Floats,
    upright: float,
) -> tuple[Tensor, Tensor]:
    """A box for each region and class, from ``codes / weights``, and the number of regions in each image.

    The boxes are in the coordinates of the image before it was scaled, unless ``rescale``. With only one image, the
    regions need not name it.
    """
    width = 4 + rotated
    if regions.ndim != 2 or regions.shape[1] - width not in (0, 1) or info.shape[1:] != (3,):
        raise ValueError(f"a region must be {width} or {width + 1} numbers, and im_info 3 for each image")
    if codes.ndim != 2 or len(codes) != len(regions) or codes.shape[1] % width:
        raise ValueError(f"the deltas must have a row for each region, with {width} numbers for each class")
    image = regions[:, : regions.shape[1] - width].sum(1).long()
    about = info[image, None]
    scale = torch.cat((about[..., 2:].expand(-1, -1, 4), torch.ones_like(about[..., 2:])), -1)[..., :width]
    limit = (about[..., :2].flip(-1) / about[..., 2:] + 0.5).trunc()
    codes = codes.unflatten(1, (-1, width)) / codes.new_tensor((*weights, 1)[:width])
    boxes = _moved(regions[:, None, -width:] / scale, codes, limit, plus_one, angles, upright)
    counts = (image == steps(len(info), image)[:, None]).sum(1)
    return (boxes * scale if rescale else boxes).flatten(1), counts.to(info.dtype)


def _faded(boxes: Tensor, scores: Tensor, attrs: Attrs) -> tuple[Tensor, Tensor]:
    """Soft suppression: each best box in turn lowers the scores of those that it overlaps."""
    boxes, measure = _comparable(boxes, attrs.plus_one)
    shares = measure(boxes, boxes)
    factors = (
        (-shares.square() / attrs.sigma).exp() if attrs.soft == "gaussian" else 1 - shares * (shares > attrs.threshold)
    )
    faded, factor, pending, kept = (
        scores.cpu().numpy().copy(),
        factors.cpu().numpy(),
        torch.arange(len(boxes)).numpy(),
        [],
    )
    while len(pending):
        kept.append(best := pending[faded[pending].argmax()])
        pending = pending[pending != best]
        faded[pending] *= factor[best, pending]
        pending = pending[faded[pending] >= attrs.soft_floor]
    return torch.tensor(kept, dtype=torch.int64, device=boxes.device), scores.new_tensor(faded[kept])


def _detected(scores: Tensor, boxes: Tensor, attrs: Attrs) -> list[Tensor]:
    """Find one image's detections: their rows, their classes and their scores."""
    valid = scores > attrs.floor
    found = [(steps(0, scores).long(), steps(0, scores).long(), steps(0, scores))]
    for kind in valid.any(0).nonzero()[:, 0].tolist():
        rows = valid[:, kind].nonzero()[:, 0]
        if attrs.soft:
            kept, chances = _faded(boxes[rows, kind], scores[rows, kind], attrs)
        else:
            rows = rows[best_first(scores[rows, kind], 0)]
            kept = _unsuppressed(boxes[rows, kind], attrs.threshold, attrs.limit, attrs.plus_one)
            chances = scores[rows[kept], kind]
        found.append((rows[kept], torch.full_like(kept, kind), chances))
    parts = [torch.cat(part) for part in zip(*found)]
    if not 0 < attrs.limit < len(parts[2]):
        return parts
    best = best_first(parts[2], attrs.limit).sort().values
    return [part[best] for part in parts]


def _detection_shapes(attrs: Attrs, scores: Shape, boxes: Shape, counts: Shape = (1,)) -> list[Shape]:
    return [(-1,), (-1, boxes[2]), (-1,), counts, (-1,), (*counts, scores[1])]


@_stage(4, 5, outputs=6, sized_by_values=True, shapes=forward(_detection_shapes))
def detect(
    scores: Tensor,
    boxes: Tensor,
    counts: Tensor | None = None,
    *,
    floor: float,
    threshold: float,
    limit: int,
    plus_one: bool,
    soft: Literal["", "linear", "gaussian"] = "",
    sigma: float = 0.5,
    soft_floor: float = 0.0,
) -> list[Tensor]:
    """Suppress within each class what scores above ``floor``, and keep each image's ``limit`` best, class by class.

    ``scores`` is (regions, classes), ``boxes`` is (regions, classes or 1, 4 or 5), and ``counts`` has each image's
    number of regions. The results are the scores, boxes and classes, their number for each image, their regions'
    places in that image, and their number for each image and class.
    """
    attrs, sizes = Attrs(locals()), [len(scores)] if counts is None else counts.long().tolist()
    if sum(sizes) != len(scores) or len(boxes) != len(scores):
        raise ValueError(f"there are {len(scores)} rows of scores, {len(boxes)} of boxes, and {sum(sizes)} in images")
    kinds, results = steps(scores.shape[1], scores), []
    boxes = boxes.expand(-1, len(kinds), -1)
    for own_scores, own_boxes in zip(scores.split(sizes or [0]), boxes.split(sizes or [0])):
        rows, kind, chances = _detected(own_scores, own_boxes, attrs)
        by_class = (kind[:, None] == kinds).sum(0, keepdim=True, dtype=torch.int32)
        total = scores.new_full((1,), len(rows))
        results.append((chances, own_boxes[rows, kind], kind.to(scores.dtype), total, rows.int(), by_class))
    return [torch.cat(part)[: None if sizes else 0] for part in zip(*results)]


@_stage(outputs=1, sized_by_values=True, shapes=forward(lambda attrs, regions, scores: (-1, regions[1])))
def best_regions(regions: Tensor, scores: Tensor, *, limit: int) -> Tensor:
    """The ``limit`` regions of the highest scores, best first."""
    if scores.shape != regions.shape[:1]:
        raise ValueError(f"there are {scores.numel()} scores for {len(regions)} regions")
    return regions[best_first(scores, limit)]


def _level_shapes(attrs: Attrs, regions: Shape) -> list[Shape]:
    return [regions[:1], *[(-1, regions[1])] * (attrs.highest - attrs.lowest + 1)]


@_stage(0, outputs=lambda attrs: attrs.highest - attrs.lowest + 2, sized_by_values=True, shapes=forward(_level_shapes))
def by_level(
    regions: Tensor, *, lowest: int, highest: int, size: float, level: int, plus_one: bool
) -> Sequence[Tensor]:
    """Deal regions out to a pyramid's levels. A square of ``size`` goes to ``level``, one twice as wide to the next.

    The first result has each region's place among the others, once those are joined.
    """
    if regions.shape[1:] != (5,):
        raise ValueError("the regions must have shape (regions, 5)")
    side = _centred(regions[:, 1:], plus_one)[1].prod(1).sqrt()
    levels = (level + (side / size + 1e-6).log2()).floor().nan_to_num(lowest).clamp(lowest, highest)
    places = levels.argsort(stable=True).argsort().int()
    return [places, *[regions[levels == each] for each in range(lowest, highest + 1)]]


@_stage(shapes=forward(lambda attrs, heatmaps, boxes: (heatmaps[0], 4, heatmaps[1])))
def peaks(heatmaps: Tensor, boxes: Tensor, *, with_chances: bool) -> Tensor:
    """The x, y, score and probability of each map's peak, which one Newton step places between the pixels."""
    if heatmaps.ndim != 4 or not heatmaps.shape[2] == heatmaps.shape[3] >= 2 or len(boxes) != len(heatmaps):
        raise ValueError("each box needs square heatmaps of at least 2 by 2")
    size, flat = heatmaps.shape[3], heatmaps.flatten(2)
    peak = flat.argmax(2, keepdim=True)
    row, column = peak // size, peak % size

    def near(down: int, across: int) -> Tensor:
        y, x = (size - 1 - (size - 1 - at.abs()).abs() for at in (row + down, column + across))  # mirrored
        return flat.gather(2, y * size + x)

    score, gx, gy = near(0, 0), (near(0, 1) - near(0, -1)) / 2, (near(1, 0) - near(-1, 0)) / 2
    xx, yy = near(0, -1) - 2 * score + near(0, 1), near(-1, 0) - 2 * score + near(1, 0)
    xy = (near(1, 1) - near(1, -1) - near(-1, 1) + near(-1, -1)) / 4
    determinant = xx * yy - xy * xy
    step = (torch.stack((xy * gy - yy * gx, xy * gx - xx * gy)) / determinant).where(determinant.abs() >= 1e-4, 0)
    dx, dy = step / (step.abs().amax(0) / 1.5).clamp(min=1)
    score = score + gx * dx + gy * dy + (xx * dx * dx + yy * dy * dy) / 2 + xy * dx * dy
    left, top, right, bottom = boxes[:, :4, None, None].unbind(1)
    x = left + (column + 0.5 + dx) * (right - left).clamp(min=1) / size
    y = top + (row + 0.5 + dy) * (bottom - top).clamp(min=1) / size
    chance = flat.softmax(2).gather(2, peak) if with_chances else torch.zeros_like(score)
    return torch.cat((x, y, score, chance), 2).transpose(1, 2).contiguous()
