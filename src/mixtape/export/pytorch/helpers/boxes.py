"""Anchors, the coding of boxes, and suppression, all with results of fixed shapes."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor

from mixtape.export.pytorch.helpers.tensors import sort_order


def to_corners(boxes: Tensor) -> Tensor:
    """Turn x, y, width and height into x1, y1, x2 and y2."""
    center, size = boxes[..., :2], boxes[..., 2:]
    return torch.cat([center - size / 2, center + size / 2], -1)


def to_centers(boxes: Tensor) -> Tensor:
    """Turn x1, y1, x2 and y2 into x, y, width and height."""
    low, high = boxes[..., :2], boxes[..., 2:]
    return torch.cat([(low + high) / 2, high - low], -1)


def decode_boxes(
    codes: Tensor,
    anchors: Tensor,
    stds: tuple[float, ...] = (1, 1, 1, 1),
    clip: float | None = None,
) -> Tensor:
    """Move and scale anchors, given by their centers, and return the corners."""
    codes = torch.stack([code * std for code, std in zip(codes.unbind(-1), stds)], -1)
    growth = codes[..., 2:] if clip is None else codes[..., 2:].clamp(max=clip)
    center = codes[..., :2] * anchors[..., 2:] + anchors[..., :2]
    return to_corners(torch.cat([center, growth.exp() * anchors[..., 2:]], -1)).detach()


def box_area(low: Tensor, high: Tensor) -> Tensor:
    """Return the area between two corners, or 0 if they are the wrong way round."""
    sides = (high - low).clamp(min=0)
    return sides[..., 0] * sides[..., 1]


def box_iou(first: Tensor, second: Tensor) -> Tensor:
    """Return the intersection over union of boxes, whose lists broadcast."""
    low, high = first[..., :2], first[..., 2:]
    other_low, other_high = second[..., :2], second[..., 2:]
    shared = box_area(low.maximum(other_low), high.minimum(other_high))
    union = box_area(low, high) + box_area(other_low, other_high) - shared
    return (shared / union).masked_fill(union == 0, 0.0)


def take_rows(rows: Tensor, order: Tensor) -> Tensor:
    """Reorder each list of rows in a batch."""
    return rows.gather(1, order.unsqueeze(2).expand(-1, -1, rows.shape[2]))


def chosen_first(chosen: Tensor) -> Tensor:
    """Return the order that moves the chosen to the front of each list."""
    places = torch.arange(chosen.shape[1], device=chosen.device)
    return (places + (~chosen).long() * chosen.shape[1]).sort(1)[1]


def suppress_once(
    waiting: Tensor, kept: Tensor, boxes: Tensor, classes: Tensor, threshold: float
) -> tuple[Tensor, Tensor]:
    """Keep those of the best waiting boxes that no better waiting one overlaps."""
    best = chosen_first(waiting)[:, :128]
    places = torch.arange(waiting.shape[1], device=waiting.device)
    overlap = box_iou(take_rows(boxes, best).unsqueeze(2), boxes.unsqueeze(1))
    alike = classes.gather(1, best).unsqueeze(2) == classes.unsqueeze(1)
    strikes = (overlap > threshold) & alike & (best.unsqueeze(2) < places)
    threatened = (strikes & waiting.gather(1, best).unsqueeze(2)).any(1)
    safe = waiting & ~threatened & (best.unsqueeze(2) == places).any(1)
    struck = (strikes & safe.gather(1, best).unsqueeze(2)).any(1)
    return waiting & ~safe & ~struck, kept | safe


def suppress_all(
    waiting: Tensor, kept: Tensor, boxes: Tensor, classes: Tensor, threshold: float
) -> Tensor:
    """The loop of ``survivors``, in the form that TorchScript takes."""
    while bool(waiting.any()):
        waiting, kept = suppress_once(waiting, kept, boxes, classes, threshold)
    return kept


def survivors(
    boxes: Tensor, valid: Tensor, threshold: float, classes: Tensor | None = None
) -> Tensor:
    """Mark the valid boxes, given best first, that no better survivor overlaps."""
    boxes = boxes.detach().to(torch.promote_types(boxes.dtype, torch.float32))
    classes = torch.zeros_like(valid) if classes is None else classes.long()
    state = valid.contiguous(), torch.zeros_like(valid).contiguous()
    given = boxes.contiguous(), classes.contiguous(), threshold
    # How long this takes depends on the values, which each tool has its own way for.
    if torch.compiler.is_compiling():
        return torch.while_loop(
            lambda waiting, kept: waiting.any(),
            lambda waiting, kept: suppress_once(waiting, kept, *given),
            state,
        )[1]
    if torch.jit.is_tracing():
        return torch.jit.script(suppress_all)(state[0], state[1], *given)
    while torch.func.debug_unwrap(state[0]).any():
        state = suppress_once(state[0], state[1], *given)
    return state[1]


def box_nms(
    rows: Tensor,
    threshold: float,
    min_score: float = 0.0,
    top_k: int | None = None,
    box_at: int = 2,
    score_at: int = 1,
    class_at: int | None = None,
    background: int = -1,
    by_class: bool = True,
    centers_in: bool = False,
    centers_out: bool = False,
) -> Tensor:
    """Sort detections by score, drop those that a better one overlaps, pad with -1."""
    lists = rows.reshape(-1, rows.shape[-2], rows.shape[-1])
    valid = lists[..., score_at] > min_score
    if class_at is not None:
        valid = valid & (lists[..., class_at].long() != background)
    scores = lists[..., score_at].masked_fill(~valid, -math.inf)
    order = sort_order(scores, 1, descending=True)[:, :top_k]
    best = take_rows(lists, order)
    boxes = best[..., box_at : box_at + 4]
    corners = to_corners(boxes) if centers_in else boxes
    classes = best[..., class_at] if by_class and class_at is not None else None
    kept = survivors(corners, valid.gather(1, order), threshold, classes)
    if centers_in != centers_out:
        boxes = to_centers(boxes) if centers_out else corners
        best = torch.cat([best[..., :box_at], boxes, best[..., box_at + 4 :]], 2)
    found = take_rows(best.masked_fill(~kept[..., None], -1), chosen_first(kept))
    missing = lists.shape[1] - found.shape[1]
    return F.pad(found, (0, 0, 0, missing), value=-1).reshape(rows.shape)


def spread_boxes(boxes: Tensor, y: Tensor, x: Tensor) -> Tensor:
    """Put each of some boxes at every point of a grid."""
    y, x = torch.meshgrid(y, x, indexing="ij")
    return (torch.stack([x, y, x, y], -1)[:, :, None] + boxes).reshape(-1, 4)


def ssd_anchors(
    features: Tensor,
    sizes: tuple[float, ...],
    ratios: tuple[float, ...] = (1.0,),
    steps: tuple[float, float] = (0, 0),
    offsets: tuple[float, float] = (0.5, 0.5),
) -> Tensor:
    """Make anchors around each pixel: each size, and then each further ratio."""
    height, width = features.shape[2:]
    kinds = [(size, ratios[0]) for size in sizes] + [(sizes[0], r) for r in ratios[1:]]
    sides = [[size * ratio**0.5, size / ratio**0.5] for size, ratio in kinds]
    across, down = (torch.tensor(sides, device=features.device) / 2).unbind(1)
    across = across * height / width
    y, x = (torch.arange(n, device=features.device) for n in (height, width))
    y = (y + offsets[0]) * steps[0] if steps[0] > 0 else (y + offsets[0]) / height
    x = (x + offsets[1]) * steps[1] if steps[1] > 0 else (x + offsets[1]) / width
    boxes = torch.stack([-across, -down, across, down], 1)
    return spread_boxes(boxes, y, x)[None].to(features.dtype)


def ssd_detections(
    chances: Tensor,
    codes: Tensor,
    anchors: Tensor,
    threshold: float | None,
    min_score: float,
    stds: tuple[float, ...],
    top_k: int | None = None,
    background: int = 0,
    by_class: bool = True,
    clip: bool = True,
) -> Tensor:
    """Return rows of class, score and corners. Class -1 marks one that is unused."""
    boxes = decode_boxes(codes.unflatten(1, (-1, 4)), to_centers(anchors), stds)
    if background >= 0:
        chances = torch.cat([chances[:, :background], chances[:, background + 1 :]], 1)
    scores, classes = chances.detach().max(1)
    columns = [classes[..., None].to(boxes.dtype), scores[..., None]]
    rows = torch.cat([*columns, boxes.clamp(0, 1) if clip else boxes], 2)
    order = chosen_first(scores >= min_score)
    unused = scores.gather(1, order)[..., None] < min_score
    listed = take_rows(rows, order)
    if threshold is not None:
        best = take_rows(rows, sort_order(scores, 1, descending=True)[:, :top_k])
        groups = best[..., 0] if by_class else None
        kept = survivors(best[..., 2:], best[..., 1] >= min_score, threshold, groups)
        listed = torch.cat([best, listed[:, best.shape[1] :]], 1)
        kept = F.pad(kept.long(), (0, rows.shape[1] - best.shape[1]))[..., None]
        labels = listed[..., :1].masked_fill(kept == 0, -1)
        listed = torch.cat([labels, listed[..., 1:]], 2)
    return listed.masked_fill(unused, -1)


def propose_regions(
    chances: Tensor,
    codes: Tensor,
    image_info: Tensor,
    anchor_sizes: list[list[float]],
    stride: int,
    threshold: float,
    min_size: int,
    top_k: int | None,
    count: int,
    moves_corners: bool = False,
) -> tuple[Tensor, Tensor]:
    """Return ``count`` regions of each image, after its number, and their scores."""
    codes = codes.detach().permute(0, 2, 3, 1).flatten(1).unflatten(1, (-1, 4))
    half = torch.tensor(anchor_sizes, dtype=codes.dtype, device=codes.device) / 2
    y, x = (torch.arange(n, device=codes.device) for n in chances.shape[2:])
    cell = torch.cat([-half, half], 1) + stride / 2
    anchors = spread_boxes(cell, y * stride, x * stride)
    last = (torch.arange(4, device=codes.device) >= 2).to(codes.dtype)
    moved = anchors + codes
    boxes = (
        moved if moves_corners else decode_boxes(codes, to_centers(anchors))
    ) - last
    height, width, scale = image_info.detach()[:, None, None].unbind(3)
    boxes = boxes.minimum(torch.cat([width, height] * 2, 2) - 1).clamp(min=0)
    inside = (y[:, None] < (height / stride).floor()) & (x < (width / stride).floor())
    scores = chances.detach()[:, len(anchor_sizes) :].masked_fill(~inside[:, None], -1)
    small = (boxes[..., 2:] - boxes[..., :2] + 1 < min_size * scale).any(2)
    boxes = boxes + small[..., None] * (last - 0.5) * min_size * scale
    scores = scores.permute(0, 2, 3, 1).flatten(1).masked_fill(small, -1)
    best = sort_order(scores, 1, descending=True)[:, :top_k]
    kept = survivors(take_rows(boxes, best) + last, best >= 0, threshold)
    places = torch.arange(count, device=codes.device) % kept.sum(1, keepdim=True)
    best = best.gather(1, chosen_first(kept).gather(1, places))
    images = torch.ones_like(best).cumsum(0)[..., None].to(codes.dtype) - 1
    regions = torch.cat([images, take_rows(boxes, best)], 2)
    return regions.flatten(0, 1), scores.gather(1, best).reshape(-1, 1)
