"""Proposals, boxes and pooling within regions, against the original's."""

import numpy as np
import pytest
from caffe2_cases import Cases, Draw, check, f, f32, i32, pos

CASES = Cases()
case, forward = CASES.case, CASES.forward
rng = np.random.RandomState(0)


def boxes(count, most=40, rotated=False):
    low, size = rng.uniform(0, most, (2, count, 2))
    return np.float32(np.hstack([low, size + 2, rng.uniform(-90, 90, (count, 1))] if rotated else [low, low + size]))


def regions(images, **options):
    return np.hstack([np.float32(images)[:, None], boxes(len(images), **options)])


def small(*shape):
    return Draw(shape, -0.4, 0.4)


INFO, ANCHORS = f32([50, 61, 1.5], [47.5, 40, 0.8]), f32([-8, -8, 23, 23], [-16, 0, 31, 15])
TURNED = f32([8, 8, 30, 14, 0], [8, 8, 20, 24, 80])
for plus_one in (0, 1):
    common = {"outputs": 2, "legacy_plus_one": plus_one}
    limits = {"pre_nms_topN": 20, "post_nms_topN": 6, "nms_thresh": 0.4, "min_size": 9.0}
    forward("GenerateProposals", pos(2, 2, 3, 4), small(2, 8, 3, 4), INFO, ANCHORS, **limits, **common)
    maps = pos(2, 2, 3, 4), small(2, 10, 3, 4)
    forward("GenerateProposals", *maps, INFO, TURNED, clip_angle_thresh=10.0, **limits, **common)
    forward("BBoxTransform", regions([0, 0, 1]), f(3, 8), INFO, weights=[10.0, 10.0, 5.0, 4.0], **common)
    turned = regions([0, 1, 1, 1], rotated=True), f(4, 10), INFO
    forward("BBoxTransform", *turned, rotated=1, clip_angle_thresh=45.0, weights=[9.0, 8.0, 5.0, 4.0], **common)
    levels = [regions([0, 1, 0], most=300), regions([1, 1], most=600), pos(3), pos(2)]
    pyramid = {"rpn_max_level": 3, "rpn_post_nms_topN": 4, "legacy_plus_one": plus_one}
    forward("CollectAndDistributeFpnRpnProposals", *levels, outputs=6, **pyramid)
    forward("BoxWithNMSLimit", pos(9, 3), boxes(27, 9).reshape(9, 12), outputs=6, nms=0.2, legacy_plus_one=plus_one)
forward("CollectRpnProposals", *levels, rpn_min_level=5)
forward("DistributeFpnProposals", regions([0] * 6), outputs=4, roi_max_level=4, roi_canonical_scale=30)
forward("GenerateProposalsCPP", *maps, INFO, TURNED, outputs=2, angle_bound_on=0, spatial_scale=0.1, post_nms_topN=-1)
forward("GenerateProposals", pos(2, 2, 1, 1), f(2, 8, 1, 1), INFO, ANCHORS, outputs=2, min_size=999.0)
forward("BBoxTransform", boxes(2), f(2, 4), INFO[:1], apply_scale=0, weights=[1.0, 1.0, 0.1, 0.1])
forward("BBoxTransform", f(0, 5), f(0, 8), INFO, outputs=2, weights=[1.0] * 4)
forward("BBoxTransform", *turned, rotated=1, angle_bound_lo=0, angle_bound_hi=360, weights=[1.0] * 4, apply_scale=0)

FOUND = pos(9, 3), boxes(27, 9).reshape(9, 12), f32(4, 0, 5)
forward("BoxWithNMSLimit", *FOUND, outputs=6, score_thresh=0.3, detections_per_im=3)
for method in ("linear", "gaussian"):
    soft = {"soft_nms_enabled": 1, "soft_nms_method": method, "soft_nms_min_score_thres": 0.2, "soft_nms_sigma": 0.3}
    forward("BoxWithNMSLimit", *FOUND, outputs=6, nms=0.1, detections_per_im=6, **soft)
forward("BoxWithNMSLimit", pos(9, 3), boxes(9, 9), outputs=3, cls_agnostic_bbox_reg=1, output_classes_include_bg_cls=0)
forward("BoxWithNMSLimit", pos(5, 3, 1, 1), boxes(10).reshape(5, 8, 1, 1), outputs=6, input_boxes_include_bg_cls=0)
forward("BoxWithNMSLimit", pos(30, 2), boxes(60, 20, True).reshape(30, 10), outputs=5 + 1, rotated=1)
forward("BoxWithNMSLimit", pos(0, 3), f(0, 12), outputs=4)
forward("HeatmapMaxKeypoint", f(3, 4, 4, 4), boxes(3), should_output_softmax=1)
forward("HeatmapMaxKeypoint", np.zeros((1, 1, 2, 2), "f"), boxes(1))
forward("RMACRegions", f(2, 1, 7, 12))
forward("RMACRegions", f(1, 1, 5, 3), scales=6, overlap=0.7)

BINS = {"pooled_h": 2, "pooled_w": 3, "spatial_scale": 0.125}
for aligned in (0, 1):
    case("RoIAlign", f(2, 2, 5, 6), regions([1, 0, 1]), aligned=aligned, sampling_ratio=2 * aligned, **BINS)
    forward("RoIAlignRotated", f(2, 2, 5, 6), regions([1, 0], rotated=True), aligned=aligned, **BINS)
forward("RoIAlign", f(1, 5, 6, 2), boxes(2), order="NHWC", **BINS)
forward("RoIAlignRotated", f(1, 5, 6, 2), boxes(2, rotated=True), order="NHWC", sampling_ratio=2, **BINS)
forward("RoIAlign RoIAlignRotated", f(1, 2, 3, 3), f(0, 5), **BINS)
forward("RoIPool", f(2, 2, 5, 6), regions([1, 0, 1]), outputs=2, is_test=0, **BINS)
forward("RoIPool", np.ones((1, 1, 5, 6), "f"), regions([0, 0], most=60), outputs=2, is_test=0, **BINS)
forward("RoIPool", f(1, 2, 5, 6), regions([0]), is_test=1, **BINS)
case("BatchPermutation", f(3, 2, 1), i32(2, 0, 1))
case("BatchPermutation", f(0, 2), i32())


@pytest.mark.parametrize("name", CASES)
def test_operator(name, original, device):
    check(CASES, name, original)
