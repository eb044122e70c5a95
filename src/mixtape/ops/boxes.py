"""Boxes: overlap, suppression, matching, and coding against anchors.

A box is four numbers: "corner" is x1, y1, x2, y2, and "center" is x, y, width, height.
"""

import math
from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np
import torch
from torch import Tensor

from mixtape.core.registry import operator
from mixtape.core.rules import like_first
from mixtape.kernels import greedy
from mixtape.kernels.greedy import beside, on_host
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

    def areas(boxes: Tensor) -> Tensor:
        return (boxes[2] - boxes[0]).clamp_(min=0) * (boxes[3] - boxes[1]).clamp_(min=0)

    first, second = left.T.contiguous()[:, :, None], right.T.contiguous()[:, None]
    sides = first[2:].minimum(second[2:]).sub_(first[:2].maximum(second[:2])).clamp_(min=0)
    shared = sides[0] * sides[1]
    return (shared / (areas(first) + areas(second)).sub_(shared)).nan_to_num_(0)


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


def survivors(
    boxes: Tensor,
    threshold: float,
    *,
    limit: float = math.inf,
    measure: Callable[[Tensor, Tensor], Tensor] = overlaps,
) -> Tensor:
    """Find the boxes, given best first, that no better survivor overlaps by more than ``threshold``."""
    values = on_host(at_least_float32(boxes))

    def measured(better: np.ndarray, worse: np.ndarray) -> np.ndarray:
        return measure(torch.from_numpy(values[better[:, 0]]), torch.from_numpy(values[worse[0]])).numpy() > threshold

    clashes = greedy.overlapping(values, threshold) if measure is overlaps else measured
    return beside(greedy.unsuppressed(clashes, np.arange(len(values)), limit), boxes)


def best_first(scores: Tensor, limit: int) -> Tensor:
    """Order by falling score, keeping ties in order, and stop at a positive ``limit``."""
    if scores.is_cpu and scores.ndim == 1 and not np.isnan(values := on_host(scores)).any():
        return torch.from_numpy(greedy.ranked(values, limit))
    return scores.argsort(descending=True, stable=True)[: limit if limit > 0 else None]


def joined(lists: Sequence[np.ndarray], size: int) -> np.ndarray:
    """Turn positions in each of a batch's lists, which have this size, into positions in all of them end to end."""
    return np.concatenate([np.zeros(0, int), *[chosen + number * size for number, chosen in enumerate(lists)]])


def grouped(owners: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Give each pair of a list's number and a class, of at most 32 bits, a number of its own."""
    return (owners << 32) + classes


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

    The result has the input's shape.

    Args:
        data: Of shape (..., detections, fields), where the fields hold a score, a box and perhaps a class.
        overlap_thresh: The intersection over union above which the worse box is dropped.
        valid_thresh: The score that a detection must exceed.
        topk: How many of the best take part; -1 for all.
        coord_start, score_index, id_index: Which field starts the box, holds the score, and holds the class (-1 for
            none).
        background_id: A class to leave out, or -1.
        force_suppress: Whether boxes of different classes suppress each other too.

    Example:
        >>> rows = mx.nd.array([[0, 0.5, 0, 0, 2, 2], [0, 0.75, 0, 0, 2, 3], [0, 0.25, 5, 5, 6, 6]])
        >>> mx.nd.contrib.box_nms(rows)[:, 1].asnumpy().tolist()  # the scores
        [0.75, 0.25, -1.0]
    """
    if data.ndim < 2 or not 0 <= coord_start <= data.shape[-1] - 4:
        raise ValueError("data must have shape (..., boxes, fields), with four coordinates from coord_start")
    if (
        score_index < 0
        or id_index == score_index
        or any(0 <= index - coord_start < 4 for index in (score_index, id_index))
    ):
        raise ValueError("score_index, id_index and the four coordinates must be different fields")
    place, size = slice(coord_start, coord_start + 4), data.shape[-2]
    lists = data[None].flatten(0, -3)
    scores = np.ascontiguousarray(on_host(lists[..., score_index]))
    valid = scores > valid_thresh
    if id_index >= 0:
        classes = on_host(lists[..., id_index].int())
        valid &= classes != background_id
    able = [marks.nonzero()[0] for marks in valid]
    chosen = joined([some[greedy.ranked(line[some], topk)] for some, line in zip(able, scores)], size)
    rows, owners = lists.flatten(0, 1).index_select(0, beside(chosen, data)), chosen // max(size, 1)
    clashes = greedy.overlapping(on_host(convert(rows.detach()[:, place], in_format, "corner")), overlap_thresh)
    by_class = id_index >= 0 and not force_suppress
    kept = greedy.unsuppressed_in_groups(clashes, grouped(owners, classes.take(chosen)) if by_class else owners)
    owners = owners[kept]
    sources, targets = beside(
        np.stack((kept, owners * size + np.arange(len(kept)) - owners.searchsorted(owners))), data
    )
    rows = rows.index_select(0, sources)
    if in_format != out_format:
        rows = rows.slice_scatter(convert(rows[:, place], in_format, out_format), 1, place.start, place.stop)
    result = data.new_full((len(lists) * size, data.shape[-1]), -1)
    return result.index_copy_(0, targets, rows).reshape(data.shape)


@operator(*contrib("box_iou"), wide=True)
def box_iou(lhs: Tensor, rhs: Tensor, *, format: Format = "corner") -> Tensor:
    """The intersection over union of every box in ``lhs`` with every box in ``rhs``. It has no gradient."""
    left, right = (convert(boxes.detach(), format, "corner").reshape(-1, 4) for boxes in (lhs, rhs))
    return overlaps(left, right).reshape(lhs.shape[:-1] + rhs.shape[:-1] or (1,))


@operator(*contrib("bipartite_matching"), outputs=2, reads_values=True, wide=True)
def bipartite_matching(
    data: Tensor, *, is_ascend: bool = False, threshold: float, topk: int = -1
) -> tuple[Tensor, Tensor]:
    """Greedily pair each matrix's rows and columns, at most ``topk`` times, while the score beats ``threshold``.

    Returns each row's column and each column's row, or -1. With ``is_ascend``, lower scores are better.
    """
    if data.ndim < 2:
        raise ValueError("data must have shape (..., rows, columns)")
    lists, turned = at_least_float32(data.detach())[None].flatten(0, -3), data.shape[-2] > data.shape[-1]
    lists, threshold = (-lists, -threshold) if is_ascend else (lists, threshold)
    scores = on_host(lists.mT if turned else lists)  # with the short side first
    short, long = (np.full((len(scores), size), -1) for size in scores.shape[1:])
    for number, matrix in enumerate(scores if scores.size else ()):
        matrix = np.fmax(matrix, -np.inf) if np.isnan(matrix.max()) else matrix
        short[number] = partners = greedy.matched(matrix, threshold, topk, turned)
        long[number, partners[partners >= 0]] = np.flatnonzero(partners >= 0)
    sides = (long, short) if turned else (short, long)
    rows, columns = (beside(side.reshape(*data.shape[:-2], side.shape[1]), data) for side in sides)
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
    """Standardized regression targets from anchors to their matches in ``refs``, and the mask of positive samples.

    Args:
        samples: For each anchor, 1 if it is positive, of shape (batch, anchors).
        matches: For each anchor, the row of ``refs`` that it is matched to.
        refs: The true boxes' corners, of shape (batch, objects, 4).
        means, stds: Four numbers each: what the targets lose, and are then divided by.
    """
    if means.numel() != 4 or stds.numel() != 4 or len(refs) != len(anchors):
        raise ValueError("means and stds must hold 4 numbers each, and refs and anchors must have one batch size")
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
    """Corners from regression outputs and anchors, with no gradient. A positive ``clip`` bounds the log of growth.

    Args:
        data: The regression outputs, of shape (batch, anchors, 4).
        std0, std1, std2, std3: What its x, y, width and height are multiplied by.
    """
    codes = data.detach() * data.new_tensor([std0, std1, std2, std3])
    if clip > 0:
        codes[..., 2:].clamp_(max=clip)
    return decode(codes, anchors.detach(), format)
