"""The anchors, training targets and detections of SSD, and the proposals of Faster R-CNN. None has a gradient."""

import math
from typing import Unpack

import numpy as np
import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Floats, Shape
from mixtape.core.registry import Definer, Options, operator
from mixtape.core.rules import Inferred, Shapes, from_data
from mixtape.kernels import greedy
from mixtape.kernels.greedy import beside, on_host
from mixtape.ops import pixels
from mixtape.ops.boxes import convert, decode, encode, grouped, joined, overlaps
from mixtape.ops.operands import at_least_float32

_VARIANCES = (0.1, 0.1, 0.2, 0.2)


def _spread(shapes: Tensor, y: Tensor, x: Tensor) -> Tensor:
    """Put each of the corners ``shapes`` at every place of a grid."""
    return (torch.stack(torch.meshgrid(x, y, indexing="xy") * 2, -1)[:, :, None] + shapes).reshape(-1, 4)


def _multibox(part: str, **options: Unpack[Options]) -> Definer:
    return operator(f"_contrib_MultiBox{part}", f"_npx_multibox_{part.lower()}", **options | {"wide": True})


@_multibox("Prior")
def multibox_prior(
    data: Tensor,
    *,
    sizes: Floats = (1.0,),
    ratios: Floats = (1.0,),
    clip: bool = False,
    steps: Floats = (-1.0, -1.0),
    offsets: Floats = (0.5, 0.5),
) -> Tensor:
    """Anchors around each pixel, in shares of the image: each size at the first ratio, then the other ratios.

    Args:
        data: A feature map, of which only the height and width matter.
        sizes, ratios: The anchors' sides, as shares of the image, and their widths over their heights.
        steps: The distance between anchors, down and across; by default, one pixel of the map.
        offsets: Where in its step an anchor's centre lies, down and across.
    """
    pixels.check_images(data)
    if not all(0 <= offset <= 1 for offset in offsets):
        raise ValueError(f"offsets must lie in [0, 1], not {offsets}")
    height, width = data.shape[2:]
    kinds = [(size, ratios[0]) for size in sizes] + [(sizes[0], ratio) for ratio in ratios[1:]]
    frames = [[0, 0, size * ratio**0.5 * height / width, size / ratio**0.5] for size, ratio in kinds]
    shapes = torch.tensor(frames, dtype=torch.promote_types(data.dtype, torch.float32), device=data.device)
    y, x = (
        (pixels.steps(count, shapes) + offset) * (step if step > 0 else 1 / count)
        for count, offset, step in zip((height, width), offsets, steps, strict=True)
    )
    anchors = _spread(convert(shapes, "center", "corner"), y, x)[None].to(data.dtype)
    return anchors.clamp(0, 1) if clip else anchors


def _target_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    anchor, label, _ = inputs
    if anchor is None or label is None:
        return [], []
    return [], [*[(label[0], max(anchor[1] * 4, -1))] * 2, (label[0], anchor[1])]


def _shares(objects: Tensor, anchors: Tensor) -> np.ndarray:
    """Each object's overlap with each anchor, in pieces that a CPU's cache or a GPU's memory holds."""
    count = max((2**16 if anchors.is_cpu else 2**24) // max(len(anchors), 1), 1)
    by_side = anchors.T.contiguous().T
    return on_host(torch.cat([overlaps(some, by_side) for some in objects.split(count)]))


def _assigned(shares: np.ndarray, best: np.ndarray, threshold: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the anchors of one image that take an object, and their objects. ``best`` is each anchor's best share."""
    match = np.full(len(best), -1)
    if threshold > 0:
        close = np.flatnonzero(best > threshold)
        match[close] = shares[:, close].argmax(0)
    partners = greedy.matched(shares, 1e-6, columns_first=True)
    match[partners[partners >= 0]] = np.flatnonzero(partners >= 0)
    positive = np.flatnonzero(match >= 0)
    return positive, match[positive]


@_multibox("Target", shapes=_target_shapes, outputs=("loc_target", "loc_mask", "cls_target"), reads_values=True)
def multibox_target(
    anchor: Tensor,
    label: Tensor,
    cls_pred: Tensor,
    *,
    overlap_threshold: float = 0.5,
    ignore_label: float = -1.0,
    negative_mining_ratio: float = -1.0,
    negative_mining_thresh: float = 0.5,
    minimum_negative_samples: int = 0,
    variances: Floats = _VARIANCES,
) -> tuple[Tensor, Tensor, Tensor]:
    """Each anchor's regression target, its mask, and its class, with 0 for background.

    A row of ``label`` is a class and corners; class -1 ends the list. Each object takes its best anchor, and other
    anchors take an object that they overlap by more than ``overlap_threshold``. With ``negative_mining_ratio``, only
    the hardest of the rest are background, and the others get ``ignore_label``.

    Args:
        cls_pred: The scores, of shape (batch, classes, anchors), by which the hardest negatives are found.
        negative_mining_thresh: An anchor that overlaps an object by this much is no negative.
        minimum_negative_samples: The least number of negatives.
    """
    anchors = anchor.detach().reshape(-1, 4)
    if label.ndim != 3 or label.shape[2] < 5 or cls_pred.shape[::2] != (len(label), len(anchors)):
        raise ValueError("label must have shape (batch, objects, 5), and cls_pred (batch, classes, anchors)")
    label = label.detach().to(anchors.dtype)
    listed = (on_host(label[..., 0]) != -1).cumprod(1)
    objects = label.flatten(0, 1).index_select(0, beside(np.flatnonzero(listed), label))
    shares, counts = _shares(objects[:, 1:5], anchors), listed.sum(1)
    if negative_mining_ratio > 0:
        if negative_mining_thresh <= 0:
            raise ValueError(f"negative_mining_thresh must be positive, not {negative_mining_thresh}")
        chances = on_host(cls_pred.detach().softmax(1)[:, 0])  # of background
    negative, pairs = np.zeros((len(label), len(anchors)), bool), [np.zeros((3, 0), int)]
    for number, (count, end) in enumerate(zip(counts, counts.cumsum())):
        if not count:
            continue
        best = shares[end - count : end].max(0)
        positive, matches = _assigned(shares[end - count : end], best, overlap_threshold)
        pairs.append(np.stack((positive + number * len(anchors), positive, matches + end - count)))
        if negative_mining_ratio <= 0:
            negative[number] = True
        elif (wanted := max(int(len(positive) * negative_mining_ratio), minimum_negative_samples)) > 0:
            best[positive] = np.inf
            able = np.flatnonzero(best < negative_mining_thresh)
            negative[number, able[greedy.ranked(np.fmax(-chances[number, able], -np.inf), wanted)]] = True
    places, takers, taken = beside(np.concatenate(pairs, 1), anchors)
    classes = anchors.new_full(negative.shape, ignore_label).masked_fill_(beside(negative, anchors), 0)
    classes.view(-1)[places] = objects[taken, 0] + 1
    codes, mask = (anchors.new_zeros(len(label), len(anchors) * 4) for _ in range(2))
    found = encode(objects[taken, 1:5], anchors[takers]) / anchors.new_tensor(variances)
    codes.view(-1, 4)[places] = found.to(codes.dtype)
    mask.view(-1, 4).index_fill_(0, places, 1)
    return codes, mask, classes


@_multibox("Detection", shapes=from_data(lambda attrs, data, *rest: ([], [(data[0], data[-1], 6)])), reads_values=True)
def multibox_detection(
    cls_prob: Tensor,
    loc_pred: Tensor,
    anchor: Tensor,
    *,
    clip: bool = True,
    threshold: float = 0.01,
    background_id: int = 0,
    nms_threshold: float = 0.5,
    force_suppress: bool = False,
    variances: Floats = _VARIANCES,
    nms_topk: int = -1,
) -> Tensor:
    """Rows of class, score and corners, best first. Class -1 marks a row that is suppressed or unused.

    Args:
        loc_pred: The regression outputs, of shape (batch, anchors * 4).
        threshold: The least score of a detection.
        background_id: The class of the background.
        nms_threshold: The overlap above which a better detection suppresses another.
        force_suppress: Whether different classes suppress each other too.
        nms_topk: How many of the best take part in suppression; -1 for all.
    """
    count = anchor.numel() // 4
    if cls_prob.ndim != 3 or cls_prob.shape[2] != count or loc_pred.shape != (len(cls_prob), count * 4):
        raise ValueError(f"cls_prob must have shape (batch, classes, {count}), and loc_pred (batch, {count * 4})")
    chances = cls_prob.detach()
    if 0 < background_id < chances.shape[1]:
        chances = torch.cat((chances[:, :background_id], chances[:, background_id + 1 :]), 1)
    chances = chances[:, 1:] if background_id == 0 else chances
    scores, suppresses = chances.amax(1), 0 < nms_threshold <= 1
    shown, contending = [], []
    for line in on_host(scores):
        able = np.flatnonzero(line >= threshold)
        best = able[greedy.ranked(line[able], nms_topk)] if suppresses else able
        shown.append(np.concatenate((best, able[len(best) :])))  # past the best, rows stay as they were
        contending.append(np.arange(len(able)) < len(best))
    sources, targets = joined(shown, count), joined([np.arange(len(some)) for some in shown], count)
    numbers, anchors, places = beside(np.stack((*np.divmod(sources, max(count, 1)), targets)), scores)
    flat = numbers * count + anchors
    codes = loc_pred.detach().reshape(-1, 4).index_select(0, flat) * anchor.new_tensor(variances)
    boxes = decode(codes, anchor.detach().reshape(-1, 4).index_select(0, anchors))
    boxes = boxes.clamp(0, 1) if clip else boxes
    rows = torch.column_stack((scores.new_full(flat.shape, -1), scores.flatten()[flat], boxes))
    contenders = np.flatnonzero(np.concatenate([np.zeros(0, bool), *contending]))
    chosen = beside(contenders, scores)
    classes = chances[numbers[chosen], :, anchors[chosen]].argmax(1)
    if suppresses:
        owners = sources[contenders] // max(count, 1)
        clashes = greedy.overlapping(on_host(boxes.index_select(0, chosen)), nms_threshold, at_equal=True)
        groups = owners if force_suppress else grouped(owners, on_host(classes))
        kept = beside(greedy.unsuppressed_in_groups(clashes, groups), rows)
        chosen, classes = chosen[kept], classes[kept]
    rows[chosen, 0] = classes.to(rows.dtype)
    return rows.new_full((len(scores) * count, 6), -1).index_copy_(0, places, rows).reshape(len(scores), count, 6)


@from_data
def _proposal_shapes(attrs: Attrs, data: Shape, others: Shapes, outputs: Shapes) -> Inferred:
    batch, count = data[0], max(data[0] * attrs.rpn_post_nms_top_n, -1)
    return [data, (batch, max(data[1] * 2, -1), *data[2:]), (batch, 3)], [(count, 5), (count, 1)]


def anchor_sizes(stride: int, scales: Floats, ratios: Floats) -> list[list[float]]:
    """The width and height of each of a proposal's anchors."""
    widths = [math.floor(math.floor(stride**2 / ratio) ** 0.5 + 0.5) for ratio in ratios]
    return [[w * scale, math.floor(w * ratio + 0.5) * scale] for w, ratio in zip(widths, ratios) for scale in scales]


def proposal(
    cls_prob: Tensor,
    bbox_pred: Tensor,
    im_info: Tensor,
    *,
    rpn_pre_nms_top_n: int = 6000,
    rpn_post_nms_top_n: int = 300,
    threshold: float = 0.7,
    rpn_min_size: int = 16,
    scales: Floats = (4.0, 8.0, 16.0, 32.0),
    ratios: Floats = (0.5, 1.0, 2.0),
    feature_stride: int = 16,
    output_score: bool = False,
    iou_loss: bool = False,
) -> Tensor | tuple[Tensor, Tensor]:
    """Each image's best regions after suppression, repeated if need be to number ``rpn_post_nms_top_n``.

    A row of ``im_info`` is an image's height, width and scale. With ``iou_loss``, ``bbox_pred`` moves the corners.
    """
    pixels.check_images(cls_prob, bbox_pred)
    kinds, (batch, _, height, width) = len(scales) * len(ratios), cls_prob.shape
    if cls_prob.shape[1] != 2 * kinds or bbox_pred.shape != (batch, 4 * kinds, height, width):
        raise ValueError(f"for {kinds} anchors, cls_prob must have {2 * kinds} channels and bbox_pred {4 * kinds}")
    codes = at_least_float32(bbox_pred.detach()).movedim(1, -1).reshape(batch, -1, 4)
    half = codes.new_tensor(anchor_sizes(feature_stride, scales, ratios)) / 2
    y, x = pixels.steps(height, codes), pixels.steps(width, codes)
    anchors = _spread(torch.cat((-half, half), 1) + feature_stride / 2, y * feature_stride, x * feature_stride)
    last = codes.new_tensor([0, 0, 1, 1])  # the results name a box's last pixel, not its far edge
    lists = (anchors + codes if iou_loss else decode(codes, anchors)) - last
    if im_info.shape != (batch, 3):
        raise ValueError(f"im_info must have shape ({batch}, 3), not {tuple(im_info.shape)}")
    rows, columns, scale = im_info.detach().to(codes.dtype)[:, :, None, None].unbind(1)
    boxes = lists.minimum(torch.cat((columns, rows) * 2, 2) - 1).clamp(min=0)
    inside = (y[:, None] < rows // feature_stride) & (x < columns // feature_stride)
    small = (boxes[..., 2:] - boxes[..., :2] + 1 < rpn_min_size * scale).any(2)
    boxes = boxes + (last - 0.5) * (rpn_min_size * scale) * small[..., None]
    scores = cls_prob[:, kinds:].detach().where(inside[:, None], -1).movedim(1, -1).flatten(1).masked_fill(small, -1)
    best = joined([greedy.ranked(np.fmin(line, np.inf), rpn_pre_nms_top_n) for line in on_host(scores)], len(anchors))
    corners, chosen = on_host(boxes.flatten(0, 1)[beside(best, boxes)] + last), []
    for places, frames in zip(np.split(best, batch), np.split(corners, batch)):
        kept = greedy.unsuppressed(greedy.overlapping(frames, threshold), np.arange(len(places)), rpn_post_nms_top_n)
        chosen.append(np.resize(places[kept], rpn_post_nms_top_n))
    flat = beside(np.concatenate(chosen), boxes)
    result = torch.column_stack((flat // len(anchors), boxes.flatten(0, 1)[flat], scores.flatten()[flat])).to(
        cls_prob.dtype
    )
    return (result[:, :5], result[:, 5:].clone()) if output_score else result[:, :5]


def _proposal_outputs(attrs: Attrs) -> tuple[str, ...]:
    return ("output", "score") if attrs.output_score else ("output",)


for _name in ("_contrib_Proposal", "_contrib_MultiProposal"):
    operator(_name, shapes=_proposal_shapes, outputs=_proposal_outputs, reads_values=True)(proposal)
