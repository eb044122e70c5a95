"""Boxes: overlap, suppression, matching, and coding against anchors.

A box is four numbers: "corner" is x1, y1, x2, y2, and "center" is x, y, width, height.
"""

import math
from collections.abc import Callable
from typing import Literal

import numpy as np
import torch
from torch import Tensor

from mixtape.core.registry import operator
from mixtape.core.rules import like_first
from mixtape.ops.index import indices_like
from mixtape.ops.operands import at_least_float32, contrib

Format = Literal["corner", "center"]


def convert(boxes: Tensor, source: Format, target: Format) -> Tensor:
    """Change the format."""
    if boxes.shape[-1:] != (4,):
        raise ValueError(f"a box is four numbers along the last axis, but the shape is {tuple(boxes.shape)}")
    if source == target:
        return boxes
    first, second = boxes[..., :2], boxes[..., 2:]
    if target == "corner":
        return torch.cat((first - second / 2, first + second / 2), -1)
    return torch.cat(((first + second) / 2, second - first), -1)


def overlaps(left: Tensor, right: Tensor) -> Tensor:
    """The intersection over union of each box in one list of corners with each in another."""

    def area(low: Tensor, high: Tensor) -> Tensor:
        return (high[0] - low[0]).clamp_(min=0) * (high[1] - low[1]).clamp_(min=0)

    first, second = left.T.contiguous()[:, :, None], right.T.contiguous()[:, None]
    shared = area(first[:2].maximum(second[:2]), first[2:].minimum(second[2:]))
    return (shared / (area(first[:2], first[2:]) + area(second[:2], second[2:]) - shared)).nan_to_num_(0)


def rotated_overlaps(left: Tensor, right: Tensor) -> Tensor:
    """Like ``overlaps``, for boxes given by their centre, their size, and degrees against the clock.

    Pressing one box's outline into the other box leaves a curve around their intersection, with no special cases.
    """

    def turned(points: Tensor, degrees: Tensor) -> Tensor:
        (x, y), cos, sin = points.unbind(-1), degrees.deg2rad().cos(), degrees.deg2rad().sin()
        return torch.stack((x * cos + y * sin, y * cos - x * sin), -1)

    reach = left[:, None, 2:4].norm(dim=-1) + right[:, 2:4].norm(dim=-1)
    near = ((left[:, None, :2] - right[:, :2]).norm(dim=-1) * 2 < reach).nonzero(as_tuple=True)
    a, b = left[near[0], None], right[near[1], None]  # the next axis is that of the corners
    corners = a[..., 2:4] / 2 * a.new_tensor([[1, 1], [-1, 1], [-1, -1], [1, -1]])
    start = turned(turned(corners, a[..., 4]) + (a[..., :2] - b[..., :2]), -b[..., 4])
    edge, half = start.roll(-1, 1) - start, b[..., 2:4] / 2
    crossings = torch.cat(((half - start) / edge, (-half - start) / edge, torch.zeros_like(edge[..., :1])), -1)
    shares = crossings.nan_to_num(0).clamp(0, 1).sort().values
    x, y = (start[:, :, None] + shares[..., None] * edge[:, :, None]).flatten(1, 2).clamp(-half, half).unbind(-1)
    shared = (x * y.roll(-1, 1) - y * x.roll(-1, 1)).sum(1).abs() / 2
    union = a[:, 0, 2:4].prod(1) + b[:, 0, 2:4].prod(1) - shared
    return torch.zeros_like(reach).index_put_(near, (shared / union).nan_to_num(0))


_BLOCK = 256


def survivors(
    boxes: Tensor,
    threshold: float,
    classes: Tensor | None = None,
    *,
    limit: float = math.inf,
    at_equal: bool = False,
    measure: Callable[[Tensor, Tensor], Tensor] = overlaps,
) -> Tensor:
    """Find the boxes, given best first, that no better survivor of their class overlaps by more than ``threshold``.

    Each block is checked against the survivors so far at once, and what remains of it is settled on the host.
    """
    boxes = at_least_float32(boxes)

    def clashes(better: Tensor, worse: Tensor) -> Tensor:
        found = (torch.ge if at_equal else torch.gt)(measure(boxes[better], boxes[worse]), threshold)
        return found if classes is None else found & (classes[better, None] == classes[worse])

    kept = torch.arange(0, device=boxes.device)
    for block in torch.arange(len(boxes), device=boxes.device).split(_BLOCK):
        if len(kept) >= limit:
            break
        block = block[~clashes(kept, block).any(0)] if len(kept) else block
        strikes, alive = clashes(block, block).triu(1).numpy(force=True), np.ones(len(block), bool)
        for position in np.flatnonzero(strikes.any(1)):
            if alive[position]:
                alive &= ~strikes[position]
        kept = torch.cat((kept, block[torch.from_numpy(alive)]))
    return kept


def best_first(scores: Tensor, limit: int) -> Tensor:
    """Order by falling score, keeping ties in order, and stop at a positive ``limit``."""
    if 0 < 4 * limit < len(scores) and scores.ndim == 1:  # only those that reach the last place need sorting
        reach = (~(scores < scores.topk(limit, sorted=False).values.min())).nonzero()[:, 0]
        return reach[scores[reach].argsort(descending=True, stable=True)[:limit]]
    return scores.argsort(descending=True, stable=True)[: limit if limit > 0 else None]


@operator(*contrib("box_nms"), "_contrib_box_non_maximum_suppression", shapes=like_first, reads_values=True, wide=True)
def box_nms(
    data: Tensor,
    *,
    overlap_thresh: float = 0.5,
    valid_thresh: float = 0.0,
    topk: int = -1,
    coord_start: int = 2,
    score_index: int = 1,
    id_index: int = -1,
    background_id: int = -1,
    force_suppress: bool = False,
    in_format: Format = "corner",
    out_format: Format = "corner",
) -> Tensor:
    """Sort each list of detections by score, drop those that a better one overlaps, and fill up with rows of -1.

    Only the ``topk`` best above ``valid_thresh`` that are not background take part. If there is an ``id_index``,
    classes do not suppress each other unless ``force_suppress``.
    """
    if data.ndim < 2 or not 0 <= coord_start <= data.shape[-1] - 4:
        raise ValueError("data must have shape (..., boxes, fields), with four coordinates from coord_start")
    place = slice(coord_start, coord_start + 4)
    lists = data[None].flatten(0, -3)
    result = torch.full_like(lists, -1)
    for number, rows in enumerate(lists.detach()):
        valid = rows[:, score_index] > valid_thresh
        chosen = (valid & (rows[:, id_index].long() != background_id) if id_index >= 0 else valid).nonzero()[:, 0]
        chosen = chosen[best_first(rows[chosen, score_index], topk)]
        classes = rows[chosen, id_index].long() if id_index >= 0 and not force_suppress else None
        corners = convert(rows[chosen, place], in_format, "corner")
        kept = lists[number, chosen[survivors(corners, overlap_thresh, classes)]]
        boxes = convert(kept[:, place], in_format, out_format)
        result[number, : len(kept)] = kept.slice_scatter(boxes, 1, place.start, place.stop)
    return result.reshape(data.shape)


@operator(*contrib("box_iou"), wide=True)
def box_iou(lhs: Tensor, rhs: Tensor, *, format: Format = "corner") -> Tensor:
    """The intersection over union of every box in ``lhs`` with every box in ``rhs``. It has no gradient."""
    left, right = (convert(boxes.detach(), format, "corner").reshape(-1, 4) for boxes in (lhs, rhs))
    return overlaps(left, right).reshape(lhs.shape[:-1] + rhs.shape[:-1] or (1,))


def match_greedily(scores: Tensor, threshold: float, limit: int = -1) -> tuple[Tensor, Tensor]:
    """Pair rows with columns, best score above ``threshold`` first. Return the partners of both, or -1."""
    remaining = at_least_float32(scores).nan_to_num(-math.inf)
    rows, columns = (torch.full((size,), -1, device=scores.device) for size in scores.shape)
    for _ in range(min(*scores.shape, limit if limit > 0 else len(scores))):
        row, column = divmod(int(remaining.argmax()), len(columns))
        if not remaining[row, column] > threshold:
            break
        rows[row], columns[column] = column, row
        remaining[row] = remaining[:, column] = -math.inf
    return rows, columns


@operator(*contrib("bipartite_matching"), outputs=2, reads_values=True, wide=True)
def bipartite_matching(
    data: Tensor, *, is_ascend: bool = False, threshold: float, topk: int = -1
) -> tuple[Tensor, Tensor]:
    """Greedily pair each matrix's rows and columns, at most ``topk`` times, while the score beats ``threshold``.

    Returns each row's column and each column's row, or -1. With ``is_ascend``, lower scores are better.
    """
    sign = -1 if is_ascend else 1
    pairs = [match_greedily(scores * sign, threshold * sign, topk) for scores in data.detach()[None].flatten(0, -3)]
    rows, columns = (torch.stack(side).reshape(*data.shape[:-2], len(side[0])) for side in zip(*pairs))
    return indices_like(rows, data.size(-1), data), indices_like(columns, data.size(-2), data)


def encode(boxes: Tensor, anchors: Tensor) -> Tensor:
    """Describe corners by their shift, in anchor sizes, and the logarithm of their growth."""
    boxes, anchors = convert(boxes, "corner", "center"), convert(anchors, "corner", "center")
    size = anchors[..., 2:]
    return torch.cat(((boxes[..., :2] - anchors[..., :2]) / size, (boxes[..., 2:] / size).log()), -1)


def decode(codes: Tensor, anchors: Tensor, format: Format = "corner") -> Tensor:
    """Undo ``encode``, for anchors in ``format``."""
    centre, size = convert(anchors, format, "center").chunk(2, -1)
    return convert(torch.cat((codes[..., :2] * size + centre, codes[..., 2:].exp() * size), -1), "center", "corner")


@operator(*contrib("box_encode"), outputs=2)
def box_encode(
    samples: Tensor, matches: Tensor, anchors: Tensor, refs: Tensor, means: Tensor, stds: Tensor
) -> tuple[Tensor, Tensor]:
    """Standardized regression targets from anchors to their matches in ``refs``, and the mask of positive samples."""
    positive = (samples > 0.5)[..., None].expand_as(anchors)
    matched = refs.gather(1, matches.long()[..., None].where(positive, 0))
    return ((encode(matched, anchors) - means) / stds).where(positive, 0).detach(), positive.to(anchors.dtype)


@operator(*contrib("box_decode"), shapes=like_first)
def box_decode(
    data: Tensor,
    anchors: Tensor,
    *,
    std0: float = 1.0,
    std1: float = 1.0,
    std2: float = 1.0,
    std3: float = 1.0,
    clip: float = -1.0,
    format: Format = "center",
) -> Tensor:
    """Corners from regression outputs and anchors, with no gradient. A positive ``clip`` bounds the log of growth."""
    codes = data.detach() * data.new_tensor([std0, std1, std2, std3])
    if clip > 0:
        codes[..., 2:].clamp_(max=clip)
    return decode(codes, anchors.detach(), format)
