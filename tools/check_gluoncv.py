"""Run one untrained model of each family in GluonCV's zoo, eagerly and hybridized, and its transforms and losses."""

import contextlib
import copy
import os
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from typing import Any
from unittest import mock

import gluoncv
import gluoncv_parts
import numpy as np
import sweep
from gluoncv import loss as losses
from gluoncv.data import batchify
from gluoncv.data.transforms import presets
from gluoncv.model_zoo import action_recognition as actions
from gluoncv.model_zoo.alpha_pose.fast_pose import ZeroUniform
from gluoncv.model_zoo.center_net.deconv_resnet import BilinearUpSample
from gluoncv.model_zoo.rcnn.faster_rcnn.data_parallel import ForwardBackwardTask
from gluoncv.model_zoo.rcnn.faster_rcnn.doublehead_rcnn import DoubleHeadRCNN
from gluoncv.model_zoo.rcnn.faster_rcnn.faster_rcnn import FasterRCNN
from gluoncv.model_zoo.rcnn.mask_rcnn.mask_rcnn import MaskRCNN

import mxnet as mx
from mxnet import autograd, gluon

BASE = {"pretrained_base": False}
ACTIONS = {**BASE, "nclass": 4}
SEGMENTER = {**BASE, "crop_size": 48}
FEW_REGIONS = {
    "rpn_test_pre_nms": 100,
    "rpn_test_post_nms": 8,
    "rpn_train_post_nms": 32,
    "num_sample": 8,
    "max_num_gt": 2,
}
# By their names in the zoo, these all need a downloaded base.
ACTION_MODELS = {
    "ActionRecVGG16": actions.actionrec_vgg16.ActionRecVGG16,
    "ActionRecInceptionV1": actions.actionrec_inceptionv1.ActionRecInceptionV1,
    "ActionRecInceptionV3": actions.actionrec_inceptionv3.ActionRecInceptionV3,
    "ActionRecResNetV1b": actions.actionrec_resnetv1b.ActionRecResNetV1b,
}
BOXES = np.array([[8, 10, 60, 70, 1, 0], [40, 30, 110, 90, 2, 0]], "float32")

SMALL_CLASSIFIERS = [
    "resnet18_v1", "se_resnet18_v2", "resnet18_v1b", "resnet18_v1b_0.89", "resnext50_32x4d", "senet_154", "vgg11_bn",
    "mobilenet0.25", "mobilenetv2_0.25", "mobilenetv3_small", "darknet53", "cifar_resnet20_v2",
    "cifar_wideresnet16_10", "cifar_resnext29_32x4d", "cifar_residualattentionnet56",
]  # fmt: skip
FULL_SIZE_CLASSIFIERS = [
    "alexnet", "densenet121", "dla34", "googlenet", "hrnet_w18_small_v1_c", "nasnet_4_1056", "resnest14",
    "residualattentionnet56", "shufflenet_v1", "shufflenet_v2", "squeezenet1.1",
]  # fmt: skip

# A model's name, the side of its images or the shapes of its inputs, and its arguments.
PREDICTORS: list[tuple[str, Any, dict[str, Any]]] = [
    *[(name, 32, {}) for name in SMALL_CLASSIFIERS],
    *[(name, 224, {}) for name in FULL_SIZE_CLASSIFIERS],
    ("inceptionv3", 299, {}),
    ("xception", 299, {}),
    ("simple_pose_resnet18_v1b", 64, BASE),
    ("mobile_pose_mobilenetv3_small", 64, BASE),
    ("alpha_pose_resnet101_v1b_coco", 64, BASE),
    ("ActionRecVGG16", 32, ACTIONS),
    ("ActionRecInceptionV1", 224, ACTIONS),
    ("ActionRecInceptionV3", 299, ACTIONS),
    ("ActionRecResNetV1b", 32, {**ACTIONS, "depth": 18}),
    ("c3d_kinetics400", [(1, 3, 16, 112, 112)], {}),
    ("p3d_resnet50_kinetics400", [(1, 3, 16, 32, 32)], BASE),
    ("r2plus1d_resnet18_kinetics400", [(1, 3, 8, 32, 32)], BASE),
    ("i3d_nl5_resnet50_v1_kinetics400", [(1, 3, 8, 64, 64)], BASE),
    ("i3d_inceptionv1_kinetics400", [(1, 3, 8, 64, 64)], BASE),
    ("i3d_inceptionv3_kinetics400", [(1, 3, 16, 96, 96)], BASE),
    ("i3d_slow_resnet101_f16s4_kinetics700", [(1, 3, 16, 32, 32)], BASE),
    ("slowfast_4x16_resnet50_kinetics400", [(1, 3, 36, 32, 32)], BASE),
    ("siamrpn_alexnet_v2_otb15", [(1, 3, 127, 127), (1, 3, 287, 287)], {}),
    ("monodepth2_resnet18_kitti_stereo_640x192", 64, BASE),
    ("monodepth2_resnet18_posenet_kitti_mono_640x192", [(1, 6, 64, 64)], BASE),
]  # fmt: skip


def picture(side: int) -> Any:
    """Make an image of noise."""
    return sweep.integers(256, side, side, 3).astype("uint8")


def segmentation_loss(net: Any, side: int) -> Callable[[], Any]:
    """Return what computes a segmenter's loss on one batch and its gradients, as the functions below do for others."""
    x, mask = sweep.normal(2, 3, side, side), sweep.integers(4, 2, side, side) - 1
    entropy = losses.SoftmaxCrossEntropyLoss()

    def loss() -> Any:
        outputs = net(x)
        outputs = outputs if isinstance(outputs, list | tuple) else [outputs]
        return sum(entropy(mx.nd.contrib.BilinearResize2D(y, height=side, width=side), mask) for y in outputs)

    return partial(backward, loss)


def backward(loss: Callable[[], Any]) -> Any:
    """Record a loss, with BatchNorm and the detectors in training mode, and compute its gradients."""
    with autograd.record():
        value = loss()
    autograd.backward(value)
    return value


def ssd_loss(net: Any, side: int) -> Callable[[], Any]:
    """Match anchors in the data transform, and mine hard negatives."""
    with autograd.train_mode():
        anchors = net(mx.nd.zeros((1, 3, side, side)))[2]
    transform = presets.ssd.SSDDefaultTrainTransform(side, side, anchors)
    x, classes, boxes = (part.expand_dims(0) for part in transform(picture(side), BOXES))
    return partial(backward, lambda: losses.SSDMultiBoxLoss()(*net(x)[:2], classes, boxes)[0])


def yolo_loss(net: Any, side: int) -> Callable[[], Any]:
    """Prepare the fixed targets in the data transform; the net adds the dynamic ones."""
    transform = presets.yolo.YOLO3DefaultTrainTransform(side, side, copy.deepcopy(net))
    x, *targets, boxes = (mx.nd.array(part).expand_dims(0) for part in transform(picture(side), BOXES))
    return partial(backward, lambda: net(x, boxes, *targets))


def center_net_loss(net: Any, side: int) -> Callable[[], Any]:
    """Compare heat maps, sizes and offsets."""
    transform = presets.center_net.CenterNetDefaultTrainTransform(side, side, len(net.classes), net.scale)
    x, heat, *targets = (mx.nd.array(part).expand_dims(0) for part in transform(picture(side), BOXES.copy()))

    def loss() -> Any:
        found, sizes, offsets = net(x)
        distance, focal = losses.MaskedL1Loss(), losses.HeatmapFocalLoss(from_logits=True)
        return [focal(found, heat), distance(sizes, *targets[:2]), distance(offsets, *targets[2:])]

    return partial(backward, loss)


def rcnn_loss(net: Any, side: int) -> Callable[[], Any]:
    """Use GluonCV's own training task. Its samplers draw from MXNet's generator."""
    transform = presets.rcnn.FasterRCNNDefaultTrainTransform(
        side, side, net, ashape=net.ashape, multi_stage=net.num_stages > 1
    )
    batch = [
        part[0] if isinstance(part, tuple) else part
        for part in batchify.FasterRCNNTrainBatchify(net)([transform(picture(side), BOXES)])
    ]
    batch = [part.as_in_context(mx.cpu()) for part in batch]
    parts = gluon.loss.SigmoidBCELoss(), gluon.loss.HuberLoss(), gluon.loss.SoftmaxCELoss(), gluon.loss.HuberLoss()
    task = ForwardBackwardTask(net, None, *parts, mix_ratio=1.0, amp_enabled=False)
    return lambda: task.forward_backward(batch)[:4]


def mask_rcnn_loss(net: Any, side: int) -> Callable[[], Any]:
    """Train the class and mask heads."""
    x, truth = sweep.normal(1, 3, side, side), mx.nd.array(BOXES[None])
    masks = sweep.integers(2, 1, 2, side, side)

    def loss() -> Any:
        classes, _, found, regions, _, matches, _, _, _, targets, _, _, picked = net(
            x, truth[:, :, :4], truth[:, :, 4:5]
        )
        chosen = [mx.nd.take(part[0], picked[0]).expand_dims(0) for part in (regions, matches, targets)]
        expected, weights = net.mask_target(chosen[0], masks, *chosen[1:])
        return [gluon.loss.SoftmaxCELoss()(classes, targets), gluon.loss.SigmoidBCELoss()(found, expected, weights)]

    return partial(backward, loss)


TRAINED: list[tuple[str, int, dict[str, Any], Any]] = [
    ("fcn_resnet50_voc", 48, SEGMENTER, segmentation_loss),
    ("psp_resnet50_ade", 48, SEGMENTER, segmentation_loss),
    ("deeplab_resnet50_ade", 48, SEGMENTER, segmentation_loss),
    ("deeplab_v3b_plus_wideresnet_citys", 32, {**BASE, "crop_size": 32}, segmentation_loss),
    ("icnet_resnet50_citys", 96, {**BASE, "crop_size": 96}, segmentation_loss),
    ("fastscnn_citys", 64, {"crop_size": 64}, segmentation_loss),
    ("danet_resnet50_citys", 48, SEGMENTER, segmentation_loss),
    ("hrnet_w18_small_v1_s", 64, {}, segmentation_loss),
    ("ssd_300_mobilenet0.25_voc", 300, BASE, ssd_loss),
    ("ssd_300_vgg16_atrous_voc", 300, BASE, ssd_loss),
    ("yolo3_mobilenet0.25_voc", 128, BASE, yolo_loss),
    ("center_net_resnet18_v1b_voc", 128, BASE, center_net_loss),
    ("center_net_dla34_dcnv2_voc", 128, BASE, center_net_loss),
    ("faster_rcnn_resnet50_v1b_voc", 128, BASE, rcnn_loss),
    ("faster_rcnn_fpn_syncbn_resnet50_v1b_coco", 128, {**BASE, "num_devices": 1}, rcnn_loss),
    ("doublehead_rcnn_resnet50_v1b_voc", 128, BASE, rcnn_loss),
    ("mask_rcnn_fpn_resnet18_v1b_coco", 128, BASE, mask_rcnn_loss),
]


def with_few_regions(construct: Callable[..., None]) -> Callable[..., None]:
    """Wrap a constructor, to overrule its callers."""
    return lambda *args, **options: construct(*args, **options | FEW_REGIONS)


def fill_evenly(initializer: Any, name: str, array: Any) -> None:
    """Fill with small positive numbers."""
    array[:] = np.random.default_rng(0).random(array.shape) * array.shape[0] / array.size


def build(name: str, options: dict[str, Any]) -> Any:
    """Make a model of the zoo with seeded weights."""
    if name in ACTION_MODELS:
        net = ACTION_MODELS[name](**options)
    elif "rcnn" in name:  # the zoo fixes the numbers of regions, at a thousand
        with contextlib.ExitStack() as patches:
            for kind in (FasterRCNN, DoubleHeadRCNN, MaskRCNN):
                patches.enter_context(mock.patch.object(kind, "__init__", with_few_regions(kind.__init__)))
            net = gluoncv.model_zoo.get_model(name, pretrained=False, **options)
    else:
        net = gluoncv.model_zoo.get_model(name, pretrained=False, **options)
    sweep.initialize(net)
    return net


def check_prediction(name: str, shapes: Any, options: dict[str, Any]) -> sweep.Results:
    """Predict eagerly, hybridized, and from exported files."""
    net = build(name, options)
    inputs = [sweep.normal(*shape) for shape in ([(1, 3, shapes, shapes)] if isinstance(shapes, int) else shapes)]
    eager = sweep.leaves(net(*inputs))
    assert any(np.ptp(output) for output in eager), "the outputs are constant, and so prove nothing"
    yield "outputs", eager
    net.hybridize()
    sweep.assert_close("hybridized", net(*inputs), eager)
    with tempfile.TemporaryDirectory() as folder:
        prefix = os.path.join(folder, "net")
        net.export(prefix)
        names = ["data"] if len(inputs) == 1 else ["data0", "data1"]
        imported = gluon.SymbolBlock.imports(f"{prefix}-symbol.json", names, f"{prefix}-0000.params")
    sweep.assert_close("imported", imported(*inputs), eager)


def check_training(name: str, side: int, options: dict[str, Any], prepare: Any) -> sweep.Results:
    """Compute the same gradients eagerly and hybridized, and take a step that lowers the loss."""
    net = build(name, options)
    net.apply(lambda block: isinstance(block, gluon.nn.Dropout) and setattr(block, "_rate", 0))
    step = prepare(net, side)
    weights = [p for p in net.collect_params(".*weight").values() if p.grad_req != "null"]

    def run() -> tuple[Any, Any]:
        mx.random.seed(0)
        np.random.seed(0)
        loss = np.array([part.sum() for part in sweep.leaves(step())])
        return loss, np.array([p.grad().norm().asscalar() for p in weights if p._data])

    loss, norms = run()
    if "rcnn" not in name:
        yield "loss", loss
        yield "gradients, roughly", norms
    net.hybridize()
    again = run()
    sweep.assert_close("hybridized loss", again[0], loss)
    sweep.assert_close("hybridized gradients, roughly", again[1], norms)
    rate = 1e-3 * loss.sum() / (norms**2).sum()  # which should remove a thousandth of the loss
    gluon.Trainer([p for p in weights if p._data], "sgd", {"learning_rate": float(rate)}).step(
        1, ignore_stale_grad=True
    )
    assert "rcnn" in name or run()[0].sum() < loss.sum(), "a step did not lower the loss"


if __name__ == "__main__":
    for initializer in (ZeroUniform, BilinearUpSample):  # which would draw from MXNet's generator
        initializer._init_weight = fill_evenly
    if "mixtape" not in sys.modules:
        # MXNet's ROIAlign leaves a skipped region's output unwritten. Without this operator, GluonCV skips none.
        del mx.nd.contrib.box_encode, mx.sym.contrib.box_encode
    cases = {f"predict.{name}": partial(check_prediction, name, *rest) for name, *rest in PREDICTORS}
    for name, side, options, prepare in TRAINED:
        cases[f"predict.{name}"] = partial(check_prediction, name, side, options)
        cases[f"train.{name}"] = partial(check_training, name, side, options, prepare)
    sweep.main(cases | gluoncv_parts.CASES, __doc__)
