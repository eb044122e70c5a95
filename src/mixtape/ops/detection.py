"""The anchors, training targets and detections of SSD, and the proposals of Faster R-CNN. None has a gradient."""

import math
from typing import Unpack

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Floats, Shape
from mixtape.core.registry import Definer, Options, operator
from mixtape.core.rules import Inferred, Shapes, from_data
from mixtape.ops import pixels
from mixtape.ops.boxes import best_first, convert, decode, encode, match_greedily, overlaps, survivors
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
    """Anchors around each pixel, in shares of the image: each size at the first ratio, then the other ratios."""
    pixels.check_images(data)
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
    """
    anchors = anchor.detach().reshape(-1, 4)
    if label.ndim != 3 or label.shape[2] < 5 or cls_pred.shape[::2] != (len(label), len(anchors)):
        raise ValueError("label must have shape (batch, objects, 5), and cls_pred (batch, classes, anchors)")
    codes, mask = (anchors.new_zeros(len(label), len(anchors), 4) for _ in range(2))
    classes = anchors.new_full(codes.shape[:2], ignore_label)
    for number, objects in enumerate(label.detach().to(anchors.dtype)):
        objects = objects[: int((objects[:, 0] != -1).cumprod(0).sum())]
        if not len(objects):
            continue
        shares = overlaps(anchors, objects[:, 1:5])
        best, nearest = shares.max(1)
        match = match_greedily(shares, 1e-6)[0]
        if overlap_threshold > 0:
            match = nearest.where((match < 0) & (best > overlap_threshold), match)
        positive = match >= 0
        negative = (~positive).nonzero()[:, 0]
        if negative_mining_ratio > 0:
            negative = negative[best[negative] < negative_mining_thresh]
            count = max(int(int(positive.sum()) * negative_mining_ratio), minimum_negative_samples)
            negative = negative[cls_pred[number].detach().softmax(0)[0, negative].argsort(stable=True)[:count]]
        matched = objects[match[positive]]
        classes[number, negative], classes[number, positive], mask[number, positive] = 0, matched[:, 0] + 1, 1
        codes[number, positive] = encode(matched[:, 1:5], anchors[positive]) / anchors.new_tensor(variances)
    return codes.flatten(1), mask.flatten(1), classes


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
    """Rows of class, score and corners, best first. Class -1 marks a row that is suppressed or unused."""
    count = anchor.numel() // 4
    if cls_prob.ndim != 3 or cls_prob.shape[2] != count or loc_pred.shape != (len(cls_prob), count * 4):
        raise ValueError(f"cls_prob must have shape (batch, classes, {count}), and loc_pred (batch, {count * 4})")
    boxes = decode(loc_pred.unflatten(1, (count, 4)) * anchor.new_tensor(variances), anchor)
    scores, classes = cls_prob[:, [i for i in range(cls_prob.shape[1]) if i != background_id]].max(1)
    lists = torch.cat((classes[..., None], scores[..., None], boxes.clamp(0, 1) if clip else boxes), 2).detach()
    result = torch.full_like(lists, -1)
    for rows, output in zip(lists, result):
        rows = rows[rows[:, 1] >= threshold]
        if 0 < nms_threshold <= 1:
            best = rows[best_first(rows[:, 1], nms_topk)]
            kept = survivors(best[:, 2:], nms_threshold, None if force_suppress else best[:, 0], at_equal=True)
            rows[: len(best)] = best
            rows[:, 0] = -1
            rows[kept, 0] = best[kept, 0]
        output[: len(rows)] = rows
    return result


@from_data
def _proposal_shapes(attrs: Attrs, data: Shape, others: Shapes, outputs: Shapes) -> Inferred:
    batch, count = data[0], max(data[0] * attrs.rpn_post_nms_top_n, -1)
    return [data, (batch, max(data[1] * 2, -1), *data[2:]), (batch, 3)], [(count, 5), (count, 1)]


def _anchor_sizes(stride: int, scales: Floats, ratios: Floats) -> list[list[float]]:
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
    half = codes.new_tensor(_anchor_sizes(feature_stride, scales, ratios)) / 2
    y, x = pixels.steps(height, codes), pixels.steps(width, codes)
    anchors = _spread(torch.cat((-half, half), 1) + feature_stride / 2, y * feature_stride, x * feature_stride)
    last = codes.new_tensor([0, 0, 1, 1])  # the results name a box's last pixel, not its far edge
    lists = (anchors + codes if iou_loss else decode(codes, anchors)) - last
    results = []
    for number, (rows, columns, scale) in enumerate(im_info.tolist()):
        boxes = lists[number].minimum(codes.new_tensor([columns, rows] * 2) - 1).clamp(min=0)
        inside = (y < rows // feature_stride)[:, None] & (x < columns // feature_stride)
        scores = cls_prob[number, kinds:].detach().where(inside, -1).movedim(0, -1).flatten()
        small = (boxes[:, 2:] - boxes[:, :2] + 1 < rpn_min_size * scale).any(1)
        boxes[small] += (last - 0.5) * rpn_min_size * scale
        scores = scores.masked_fill(small, -1)
        best = best_first(scores, rpn_pre_nms_top_n)
        kept = best[survivors(boxes[best] + last, threshold, limit=rpn_post_nms_top_n)]
        kept = kept[pixels.steps(rpn_post_nms_top_n, kept) % len(kept)]
        results.append(torch.column_stack((torch.full_like(kept, number), boxes[kept], scores[kept])))
    result = torch.cat(results).to(cls_prob.dtype)
    return (result[:, :5], result[:, 5:].clone()) if output_score else result[:, :5]


def _proposal_outputs(attrs: Attrs) -> tuple[str, ...]:
    return ("output", "score") if attrs.output_score else ("output",)


for _name in ("_contrib_Proposal", "_contrib_MultiProposal"):
    operator(_name, shapes=_proposal_shapes, outputs=_proposal_outputs, reads_values=True)(proposal)
