"""From a detector's maps to regions, and from regions to boxes and keypoints."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor

from caffe2._ops.operands import merged_from
from caffe2._ops.registry import MANY, Given, define, translate
from caffe2._ops.symbols import Value, call, calls
from mixtape.core.attributes import Floats
from mixtape.core.registry import Values
from mixtape.ops import proposals


def _geometry(
    *,
    legacy_plus_one: bool = True,
    angle_bound_on: bool = True,
    angle_bound_lo: int = -90,
    angle_bound_hi: int = 90,
    clip_angle_thresh: float = 1.0,
) -> Values:
    """Say in the engine's words how boxes are measured, and how the rotated ones are kept in range."""
    if angle_bound_on and (angle_bound_hi <= angle_bound_lo or (angle_bound_hi - angle_bound_lo) % 180):
        raise ValueError("angle_bound_hi must exceed angle_bound_lo by a multiple of 180")
    angles = (float(angle_bound_lo), float(angle_bound_hi)) if angle_bound_on else ()
    return {"plus_one": legacy_plus_one, "angles": angles, "upright": clip_angle_thresh}


@translate("GenerateProposals", "GenerateProposalsCPP", shared=_geometry, outputs=(2, 2), grad="")
def _generate_proposals(
    scores: Value,
    deltas: Value,
    im_info: Value,
    anchors: Value,
    *,
    spatial_scale: float = 1 / 16,
    pre_nms_topN: int = 6000,
    post_nms_topN: int = 300,
    nms_thresh: float = 0.7,
    min_size: float = 16.0,
    geometry: Given[Values],
) -> Sequence[Value]:
    """Regions and their scores: the best anchors, moved by the deltas, that are large enough and not suppressed."""
    limits = {"before": pre_nms_topN, "after": post_nms_topN, "threshold": nms_thresh, "min_size": min_size}
    return calls(proposals.propose, scores, deltas, im_info, anchors, stride=1 / spatial_scale, **limits, **geometry)


@translate("BBoxTransform", shared=_geometry, outputs=(1, 2), grad="")
def _bbox_transform(
    rois: Value,
    deltas: Value,
    im_info: Value,
    *,
    weights: Floats = (1.0, 1.0, 1.0, 1.0),
    apply_scale: bool = True,
    rotated: bool = False,
    geometry: Given[Values],
) -> Sequence[Value]:
    """Each region's box for each class, from ``deltas / weights``, and each image's number of regions."""
    if len(weights) != 4:
        raise ValueError(f"weights must be 4 numbers, not {len(weights)}")
    attrs = {"weights": weights, "rescale": apply_scale, "rotated": rotated}
    return calls(proposals.refine, rois, deltas, im_info, **attrs, **geometry)


@translate("BoxWithNMSLimit", outputs=(3, 6), grad="")
def _box_with_nms_limit(
    scores: Value,
    boxes: Value,
    batch_splits: Value | None = None,
    *,
    score_thresh: float = 0.05,
    nms: float = 0.3,
    detections_per_im: int = 100,
    soft_nms_enabled: bool = False,
    soft_nms_method: Literal["linear", "gaussian"] = "linear",
    soft_nms_sigma: float = 0.5,
    soft_nms_min_score_thres: float = 0.001,
    rotated: bool = False,
    cls_agnostic_bbox_reg: bool = False,
    input_boxes_include_bg_cls: bool = True,
    output_classes_include_bg_cls: bool = True,
    legacy_plus_one: bool = True,
    outputs: int,
) -> list[Value]:
    """The final detections. The background is the first column of scores, or the last if it has no boxes."""
    scores, boxes, width = merged_from(scores, 1), merged_from(boxes, 1), 4 + rotated
    first, classes = int(input_boxes_include_bg_cls), scores.shape[1] - 1
    if boxes.shape[1] != (columns := width * (1 if cls_agnostic_bbox_reg else classes + first)):
        raise ValueError(f"the boxes must have {columns} columns")
    scores = call("slice_axis", scores, axis=1, begin=first, end=classes + first)
    boxes = boxes.unflatten(1, (-1, width))
    boxes = boxes if cls_agnostic_bbox_reg else call("slice_axis", boxes, axis=1, begin=first, end=None)
    attrs = {"floor": score_thresh, "threshold": nms, "limit": detections_per_im, "plus_one": legacy_plus_one}
    soft = {"soft": soft_nms_method, "sigma": soft_nms_sigma, "soft_floor": soft_nms_min_score_thres}
    found = list(calls(proposals.detect, scores, boxes, batch_splits, **attrs, **(soft if soft_nms_enabled else {})))
    found[2] = found[2] + 1 if output_classes_include_bg_cls else found[2]
    if outputs == 6:  # the background has a count too
        found[5] = call("Concat", call("zeros_like", call("slice_axis", found[5], axis=1, begin=0, end=1)), found[5])
    return found[:outputs]


@dataclass(kw_only=True)
class _Pyramid:
    """The levels on which regions are proposed, and those from which they are pooled."""

    rpn_min_level: int = 2
    rpn_max_level: int = 6
    rpn_post_nms_topN: int = 2000
    roi_min_level: int = 2
    roi_max_level: int = 5
    roi_canonical_scale: int = 224
    roi_canonical_level: int = 4
    legacy_plus_one: bool = True

    def collect(self, inputs: Sequence[Value]) -> Value:
        if len(inputs) != 2 * (count := self.rpn_max_level - self.rpn_min_level + 1):
            raise ValueError(f"it takes the regions of {count} levels, and then their scores")
        scores = call("Concat", *[x.flatten() for x in inputs[count:]], dim=0)
        return call(
            proposals.best_regions, call("Concat", *inputs[:count], dim=0), scores, limit=self.rpn_post_nms_topN
        )

    def distribute(self, rois: Value, outputs: int) -> list[Value]:
        levels = {"lowest": self.roi_min_level, "highest": self.roi_max_level, "level": self.roi_canonical_level}
        size = float(self.roi_canonical_scale)
        places, *parts = calls(proposals.by_level, rois, **levels, size=size, plus_one=self.legacy_plus_one)
        if outputs != len(parts) + 1:
            raise ValueError(f"it needs an output for each of {len(parts)} levels, and one for their order")
        return [*parts, places]


Pyramid = Given[_Pyramid]


@translate("CollectRpnProposals", shared=_Pyramid, grad="")
def _collect(*inputs: Value, pyramid: Pyramid) -> Value:
    """The best regions of all levels."""
    return pyramid.collect(inputs)


@translate("DistributeFpnProposals", shared=_Pyramid, outputs=(2, MANY), grad="")
def _distribute(rois: Value, *, pyramid: Pyramid, outputs: int) -> list[Value]:
    """The regions whose size suits each level, and the permutation that restores their order."""
    return pyramid.distribute(rois, outputs)


@translate("CollectAndDistributeFpnRpnProposals", shared=_Pyramid, outputs=(3, MANY), grad="")
def _collect_and_distribute(*inputs: Value, pyramid: Pyramid, outputs: int) -> list[Value]:
    """The results of ``CollectRpnProposals``, and then those of ``DistributeFpnProposals``."""
    rois = pyramid.collect(inputs)
    return [rois, *pyramid.distribute(rois, outputs - 1)]


@translate("HeatmapMaxKeypoint", grad="")
def _heatmap_max_keypoint(heatmaps: Value, boxes: Value, *, should_output_softmax: bool = False) -> Value:
    """The x, y, score and probability of each map's peak."""
    return call(proposals.peaks, heatmaps, boxes, with_chances=should_output_softmax)


@define("RMACRegions", grad="")
def _rmac_regions(x: Tensor, *, scales: int = 3, overlap: float = 0.4) -> Tensor:
    """Grids of squares in ``scales`` sizes, of which the largest overlap along the longer side by about ``overlap``."""
    if not x.numel():
        return x.new_empty(0, 5)
    short, long = sorted(x.shape[2:])
    more = min(range(1, 7), key=lambda count: abs(1 - (long - short) / count / short - overlap))

    def starts(length: int, side: int, scale: int) -> list[int]:
        count = scale + more * (length > short)
        return (torch.arange(count) * torch.tensor((length - side) / max(count - 1, 1))).long().tolist()

    squares = [
        (left, top, left + side - 1, top + side - 1)
        for scale in range(1, scales + 1)
        if (side := 2 * short // (scale + 1))
        for left in starts(x.shape[3], side, scale)
        for top in starts(x.shape[2], side, scale)
    ]
    return x.new_tensor([(image, *square) for image in range(len(x)) for square in squares]).reshape(-1, 5)
