"""What the original computes on CUDA alone, against NumPy and central differences."""

import numpy as np
import pytest
from caffe2_cases import f32, i32, run

from caffe2.python import core, gradient_checker

rng = np.random.RandomState(0)


def draw(*shape):
    return rng.randn(*shape).astype("f")


def smooth(gap, beta=0.5):
    return np.where(abs(gap) < beta, gap**2 / 2 / beta, abs(gap) - beta / 2)


def sigmoid_loss(x, targets):
    return ((np.logaddexp(0, x) - x * targets) * (targets >= 0)).sum()


def sigmoid_focal(x, labels, count):
    p, labels = 1 / (1 + np.exp(-x.reshape(1, 2, 3, 2, 2))), labels[:, :, None]
    yes = labels == np.arange(1, 4)[:, None, None]
    losses = np.where(yes, 0.3 * (1 - p) ** 2 * np.log(p), 0.7 * p**2 * np.log(1 - p))
    return -(losses * (labels >= 0)).sum() * 2 / count


def group_softmax(x):
    powers = np.exp(x.reshape(1, 2, 3, 2, 2))
    return (powers / powers.sum(2, keepdims=True)).reshape(x.shape)


def softmax_focal(x, labels, count):
    p = np.take_along_axis(group_softmax(x).reshape(1, 2, 3, 2, 2), np.maximum(labels, 0)[:, :, None], 2)[:, :, 0]
    return -(np.where(labels > 0, 0.3, 0.7) * (labels >= 0) * (1 - p) ** 2 * np.log(p)).sum() * 2 / count


def selected(x, targets, places, count):
    chosen = [x[n, c : c + 4, row, column] for n, c, row, column in places.astype(int)]
    return smooth(np.reshape(chosen, (-1, 4)) - targets).sum() / max(count, 1)


def quarters(x, rois):
    return x.reshape(1, 2, 2, 2, 2, 2, 2, 2).mean((5, 7))[:, :, [[0], [1]], [0, 1], [[0], [1]], [0, 1]]


LOGITS, LABELS = draw(1, 6, 2, 2), i32(0, 1, 2, -1, 0, 0, 2, 1).reshape(1, 2, 2, 2)
FOCAL = {"num_classes": 3, "gamma": 2.0, "alpha": 0.3, "scale": 2.0}
BINARY, WHOLE = [draw(2, 3), i32([1, 0, -1], [0, 0, 1])], f32([0, 0, 0, 3, 3])
SPREAD = rng.permutation(32).reshape(1, 2, 4, 4).astype("f") / 8
CASES = [
    ("UpsampleNearest", [draw(1, 2, 2, 3)], {"scale": 3}, lambda x: x.repeat(3, 2).repeat(3, 3)),
    ("UpsampleNearest", [draw(2, 2, 3)], {}, lambda x: x.repeat(2, 1).repeat(2, 2)),
    ("SpatialNarrowAs", [draw(1, 2, 3, 4), draw(1, 2, 2, 3)], {}, lambda x, like: x[..., :2, :3]),
    ("SpatialNarrowAs", [draw(1, 2, 3, 4), draw(1, 1, 3)], {}, lambda x, like: x[..., :1, :3]),
    ("SampleAs", [draw(3, 2), i32(2, 0, 1)], {}, lambda x, labels: x[::2]),
    ("GroupSpatialSoftmax", [LOGITS], {"num_classes": 3}, group_softmax),
    ("SigmoidCrossEntropyLoss", BINARY, {"scale": 2.0}, lambda *xs: sigmoid_loss(*xs) * 2 / 5),
    ("SigmoidCrossEntropyLoss", BINARY, {"normalize": 0}, sigmoid_loss),
    ("SigmoidCrossEntropyLoss", [draw(2), i32(-1, -1)], {}, lambda *xs: 0),
    ("SmoothL1Loss", list(draw(4, 2, 4)), {"beta": 0.5}, lambda x, y, a, b: (b * smooth(a * (x - y))).sum() / 2),
    ("SelectSmoothL1Loss", [LOGITS, draw(2, 4), f32([0, 2, 1, 0], [0, 0, 0, 1]), f32(2)], {"beta": 0.5}, selected),
    ("SelectSmoothL1Loss", [LOGITS, draw(0, 4), draw(0, 4), f32(0)], {"beta": 0.5}, selected),
    ("SigmoidFocalLoss", [LOGITS, LABELS, f32(4)], FOCAL, sigmoid_focal),
    ("SoftmaxFocalLoss", [LOGITS, LABELS, f32(4)], FOCAL, softmax_focal),
    ("PSRoIPool", [draw(1, 8, 4, 4), WHOLE], {"group_size": 2, "output_dim": 2}, quarters),
    ("RoIPool", [SPREAD, WHOLE], {"pooled_h": 2}, lambda x, _: x.reshape(1, 2, 2, 1, 8).max(4)),
    ("RoIPoolF", [SPREAD, WHOLE], {}, lambda x, _: x.max((2, 3), keepdims=True)),
    ("RoIAlignRotated", [SPREAD, f32([0, 1, 1, 1, 1, 30])], {}, lambda x, _: x[..., 1:2, 1:2]),
]


@pytest.mark.parametrize(("kind", "inputs", "args", "reference"), CASES, ids=[case[0] for case in CASES])
def test_value_and_gradient(kind, inputs, args, reference, device):
    count = 2 if kind == "SoftmaxFocalLoss" or "Pool" in kind else 1
    np.testing.assert_allclose(run(kind, *inputs, outputs=count, **args)[0], reference(*inputs), rtol=1e-5, atol=1e-6)
    op = core.CreateOperator(kind, list("abcd"[: len(inputs)]), list("yz"[:count]), **args)
    passed, *grads = gradient_checker.GradientChecker(0.01, 0.005, device).CheckSimple(op, inputs, 0, [0])
    assert passed, grads


@pytest.mark.parametrize(
    ("second", "share"), [([0, 0, 4, 2, 180], 1), ([0, 0, 4, 2, 90], 1 / 3), ([2, 0, 4, 2, 0], 1 / 3)]
)
def test_rotated_boxes_that_share_edges_overlap_by_their_area(second, share):
    scores, boxes = f32([0, 0.9], [0, 0.8]), f32([0, 0, 4, 2, 0], second)
    for nms, count in ((share - 0.01, 1), (share + 0.01, 2)):
        found = run("BoxWithNMSLimit", scores, boxes, outputs=3, nms=nms, rotated=1, cls_agnostic_bbox_reg=1)
        assert len(found[0]) == count


@pytest.mark.parametrize("shape", [(1, 3, 2, 2), (1, 2, 4, 2), (1, 2, 4)])
def test_narrowing_refuses_other_channels_and_larger_images(shape):
    with pytest.raises(RuntimeError, match="no higher or wider"):
        run("SpatialNarrowAs", draw(1, 2, 3, 3), draw(*shape))
