"""Anchors, boxes and their suppression."""

from collections.abc import Sequence

import numpy as np

from mixtape.export.pytorch.helpers import boxes, helper
from mixtape.export.pytorch.members import Value
from mixtape.export.pytorch.text.expressions import Expr, torch
from mixtape.export.pytorch.writer import Site, short, translates
from mixtape.ops import detection


def _limit(count: int) -> int | None:
    return count if count > 0 else None


def _other(value: object, default: object) -> object:
    return None if value == default else value


@translates("_contrib_box_nms")
def _box_nms(a: Site, x: Value) -> Expr:
    has_classes = a.id_index >= 0
    return helper(boxes.box_nms)(
        x,
        short(a.overlap_thresh),
        min_score=short(a.valid_thresh) or None,
        top_k=_limit(a.topk),
        box_at=_other(a.coord_start, 2),
        score_at=_other(a.score_index, 1),
        class_at=a.id_index if has_classes else None,
        background=_other(a.background_id, -1),
        by_class=False if has_classes and a.force_suppress else None,
        centers_in=a.in_format == "center" or None,
        centers_out=a.out_format == "center" or None,
    )


@translates("_contrib_box_iou")
def _box_iou(a: Site, *pair: Value) -> Expr:
    first, second = (helper(boxes.to_corners)(x) if a.format == "center" else x for x in pair)
    spread = first[(..., *[None] * (pair[1].rank - 1), slice(None))] if pair[1].rank > 1 else first
    result = helper(boxes.box_iou)(spread, second).detach()
    return torch.atleast_1d(result) if pair[0].rank == 1 == pair[1].rank else result


@translates("_contrib_box_decode")
def _box_decode(a: Site, codes: Value, anchors: Value) -> Expr:
    centers = anchors if a.format == "center" else helper(boxes.to_centers)(anchors)
    stds = tuple(map(short, (a.std0, a.std1, a.std2, a.std3)))
    return helper(boxes.decode_boxes)(codes, centers, stds, clip=short(a.clip) if a.clip > 0 else None)


@translates("_contrib_MultiBoxPrior")
def _anchors(a: Site, x: Value) -> Expr:
    sizes, ratios, steps, offsets = (tuple(map(short, each)) for each in (a.sizes, a.ratios, a.steps, a.offsets))
    settings = {"steps": steps if max(steps) > 0 else None, "offsets": _other(offsets, (0.5, 0.5))}
    anchors = helper(boxes.ssd_anchors)(x, sizes, ratios, **settings)
    return anchors.clamp(0, 1) if a.clip else anchors


@translates("_contrib_MultiBoxDetection")
def _detections(a: Site, *inputs: Value) -> Expr:
    # It also suppresses at the threshold itself, so that is written as the float32 just below.
    below = short(float(np.nextafter(np.float32(a.nms_threshold), np.float32(0))))
    return helper(boxes.ssd_detections)(
        *inputs,
        below if 0 < a.nms_threshold <= 1 else None,
        min_score=short(a.threshold),
        stds=tuple(map(short, a.variances)),
        top_k=_limit(a.nms_topk),
        background=a.background_id or None,
        by_class=False if a.force_suppress else None,
        clip=None if a.clip else False,
    )


@translates("_contrib_Proposal", "_contrib_MultiProposal")
def _proposals(a: Site, *inputs: Value) -> Sequence[Expr]:
    found = helper(boxes.propose_regions)(
        *inputs,
        anchor_sizes=detection.anchor_sizes(a.feature_stride, a.scales, a.ratios),
        stride=a.feature_stride,
        threshold=short(a.threshold),
        min_size=a.rpn_min_size,
        top_k=_limit(a.rpn_pre_nms_top_n) or Expr("None"),
        count=a.rpn_post_nms_top_n,
        moves_corners=a.iou_loss or None,
    )
    return a.unpack(found) if a.output_score else [found[0]]
