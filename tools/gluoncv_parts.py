"""The cases of ``check_gluoncv.py`` for GluonCV's transforms, losses, metrics, layers and data sets."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import gluoncv
import numpy as np
import sweep
from gluoncv import loss as losses
from gluoncv.data import batchify, dataloader
from gluoncv.data.transforms import block, experimental, image, pose, presets
from gluoncv.data.transforms.presets import imagenet, segmentation
from gluoncv.nn import bbox, coder, matcher, sampler
from gluoncv.nn import block as layers
from gluoncv.utils import metrics, parallel, viz
from gluoncv.utils.metrics import accuracy, rcnn
from PIL import Image
from sweep import integers, normal

import mxnet as mx
from mxnet import autograd, gluon, nd

BOXES = np.array([[8, 10, 60, 70, 1, 0], [40, 30, 110, 90, 2, 0]], "float32")
JOINTS = 4


def photo(height: int = 100, width: int = 120) -> Any:
    """Make a smooth image, on which the ways to interpolate nearly agree."""
    y, x = np.mgrid[:height, :width]
    return nd.array(np.stack([127 + 120 * np.sin(x / a + y / 23) for a in (11, 17, 29)], -1), dtype="uint8")


def corners(*shape: int) -> Any:
    """Draw boxes."""
    start = np.random.rand(*shape, 2) * 30
    return nd.array(np.concatenate([start, start + 20 + np.random.rand(*shape, 2) * 30], -1))


def fractions(*shape: int) -> Any:
    """Draw numbers between 0 and 1."""
    return nd.array(np.random.rand(*shape))


def reading(metric: Any, *arguments: Any) -> Any:
    """Update a metric twice, and read its value."""
    metric.update(*arguments)
    metric.update(*arguments)
    return np.nan_to_num(np.array(metric.get()[1], "float64"))


def detection_metric(kind: Any) -> Any:
    """Score boxes that are near the true ones."""
    truth, labels = corners(2, 5), integers(3, 2, 5, 1)
    return reading(
        kind(class_names=list("abc")), truth + normal(2, 5, 4) * 5, labels, fractions(2, 5, 1), truth, labels
    )


def detections() -> list[Any]:
    """Make the output of a detector that found two people."""
    return [nd.zeros((1, 2, 1)), nd.ones((1, 2, 1)), nd.array(BOXES[None, :, :4])]


def joints() -> dict[str, Any]:
    """Make the label of a pose."""
    points = np.stack([np.random.rand(JOINTS, 3) * 50 + 20, np.ones((JOINTS, 3))], -1).astype("float32")
    return {"bbox": (10, 10, 80, 90), "joints_3d": points}


FUNCTIONS: dict[str, Callable[[], Any]] = {
    "transform.imresize": lambda: [image.imresize(photo(), 50, 140, kind) for kind in range(5)],
    "transform.resize_long": lambda: image.resize_long(photo(), 64),
    "transform.resize_short_within": lambda: image.resize_short_within(photo(), 64, 70, mult_base=8),
    "transform.random_pca_lighting": lambda: image.random_pca_lighting(photo().astype("float32"), 0.1),
    "transform.random_expand": lambda: image.random_expand(photo(), fill=[1, 2, 3]),
    "transform.random_flip": lambda: image.random_flip(photo(), 1, 1, copy=True),
    "transform.resize_contain": lambda: image.resize_contain(photo(), (90, 60), fill=(1, 2, 3)),
    "transform.ten_crop": lambda: image.ten_crop(photo(), (30, 20)),
    "transform.random_color_distort": lambda: [experimental.image.random_color_distort(photo()) for _ in range(6)],
    "transform.RandomCrop": lambda: block.RandomCrop(32, pad=4)(photo()),
    "transform.RandomErasing": lambda: block.RandomErasing(1.0, mean=(1, 2, 3))(photo().astype("float32")),
    "transform.imagenet": lambda: imagenet.transform_eval(photo(), 64, 48),
    "transform.segmentation": lambda: segmentation.test_transform(photo(), mx.cpu()),
    "transform.ssd": lambda: presets.ssd.SSDDefaultValTransform(64, 48)(photo(), BOXES),
    "transform.ssd_train": lambda: [presets.ssd.SSDDefaultTrainTransform(64, 48)(photo(), BOXES) for _ in range(6)],
    "transform.ssd_test": lambda: presets.ssd.transform_test(photo(), 64),
    "transform.yolo": lambda: presets.yolo.YOLO3DefaultValTransform(64, 48)(photo(), BOXES),
    "transform.yolo_train": lambda: [presets.yolo.YOLO3DefaultTrainTransform(64, 64)(photo(), BOXES) for _ in range(6)],
    "transform.rcnn": lambda: presets.rcnn.FasterRCNNDefaultValTransform(64, 80)(photo(), BOXES),
    "transform.center_net": lambda: presets.center_net.CenterNetDefaultValTransform(64, 64)(photo(), BOXES.copy()),
    "transform.simple_pose": lambda: presets.simple_pose.SimplePoseDefaultTrainTransform(JOINTS, [[0, 1]])(
        photo(), joints(), "a"
    ),
    "transform.detector_to_simple_pose": lambda: pose.detector_to_simple_pose(photo().asnumpy(), *detections()),
    "transform.detector_to_alpha_pose": lambda: pose.detector_to_alpha_pose(photo().asnumpy(), *detections()),
    "transform.heatmap_to_coord": lambda: pose.heatmap_to_coord(fractions(2, JOINTS, 8, 6), BOXES[:, :4]),
    "transform.heatmap_to_coord_alpha_pose": lambda: pose.heatmap_to_coord_alpha_pose(
        fractions(2, JOINTS, 8, 6), BOXES[:, :4]
    ),
    "transform.flip_heatmap": lambda: pose.flip_heatmap(fractions(2, JOINTS, 8, 6), [[0, 1]], shift=True),
    "batchify.Pad": lambda: batchify.Pad(pad_val=-1, ret_length=True)([BOXES, BOXES[:1]]),
    "batchify.Tuple": lambda: batchify.Tuple(batchify.Stack(), batchify.Append())([(photo(), BOXES)] * 2),
    "metric.Accuracy": lambda: reading(accuracy.Accuracy(ignore_labels=[0]), [integers(3, 9)], [normal(9, 3)]),
    "metric.Heatmap": lambda: reading(metrics.HeatmapAccuracy(), fractions(2, 3, 8, 8), fractions(2, 3, 8, 8)),
    "metric.Segmentation": lambda: reading(
        metrics.SegmentationMetric(3), [integers(4, 2, 8, 8) - 1], [normal(2, 3, 8, 8)]
    ),
    "metric.VOCMAp": lambda: detection_metric(metrics.VOCMApMetric),
    "metric.VOC07MAp": lambda: detection_metric(metrics.VOC07MApMetric),
    "metric.RPNAcc": lambda: reading(rcnn.RPNAccMetric(), [integers(2, 2, 9), integers(2, 2, 9)], [normal(2, 9)]),
    "metric.RPNL1Loss": lambda: reading(rcnn.RPNL1LossMetric(), [normal(2, 4), integers(2, 2, 4)], [normal(2, 4)]),
    "metric.RCNNAcc": lambda: reading(rcnn.RCNNAccMetric(), [integers(3, 2, 9)], [normal(2, 9, 3)]),
    "metric.RCNNL1Loss": lambda: reading(rcnn.RCNNL1LossMetric(), [normal(2, 4), integers(2, 2, 4)], [normal(2, 4)]),
    "metric.MaskAcc": lambda: reading(rcnn.MaskAccMetric(), [integers(2, 2, 9), integers(2, 2, 9)], [normal(2, 9)]),
    "metric.MaskFGAcc": lambda: reading(rcnn.MaskFGAccMetric(), [integers(2, 2, 9), integers(2, 2, 9)], [normal(2, 9)]),
    "layer.OHEMSampler": lambda: sampler.OHEMSampler(2)(
        integers(2, 2, 30) * integers(2, 2, 30) - 1, normal(2, 30, 3), fractions(2, 30, 2) / 2
    ),
    "layer.QuotaSampler": lambda: sampler.QuotaSampler(8, 0.7, 0.6)(integers(2, 2, 30) - 1, fractions(2, 30, 2)),
    "viz.plot_bbox": lambda: len(
        viz.plot_bbox(photo(), nd.array(BOXES[:, :4]), fractions(2, 1), nd.ones((2, 1)), 0).patches
    ),
    "viz.expand_mask": lambda: viz.expand_mask(
        fractions(2, 14, 14), nd.array(BOXES[:, :4]), (120, 100), nd.ones((2, 1))
    )[0].mean(),
}


def pixel_labels() -> Any:
    """Draw a mask, with pixels to ignore."""
    return integers(4, 2, 8, 8) - 1


# Each gives a block and its inputs.
BLOCKS: dict[str, Callable[[], tuple[Any, ...]]] = {
    "loss.Focal": lambda: (losses.FocalLoss(num_class=3), normal(2, 5, 3), integers(3, 2, 5)),
    "loss.SSDMultiBox": lambda: (
        losses.SSDMultiBoxLoss(),
        normal(2, 30, 3),
        normal(2, 30, 4),
        integers(3, 2, 30) * (fractions(2, 30) < 0.2),
        normal(2, 30, 4),
    ),
    "loss.YOLOV3": lambda: (
        losses.YOLOV3Loss(),
        *[normal(2, 9, n) for n in (1, 2, 2, 3)],
        integers(3, 2, 9, 1) - 1,
        *[fractions(2, 9, n) for n in (2, 2, 2, 3, 3)],
    ),
    "loss.SoftmaxCrossEntropy": lambda: (losses.SoftmaxCrossEntropyLoss(), normal(2, 3, 8, 8), pixel_labels()),
    "loss.SegmentationMulti": lambda: (
        losses.SegmentationMultiLosses(),
        *[normal(2, 3, 8, 8) for _ in range(3)],
        pixel_labels(),
    ),
    "loss.MixSoftmaxCrossEntropy": lambda: (
        losses.MixSoftmaxCrossEntropyLoss(),
        normal(2, 3, 8, 8),
        normal(2, 3, 8, 8),
        pixel_labels(),
    ),
    "loss.ICNet": lambda: (
        losses.ICNetLoss(crop_size=32),
        *[normal(2, 3, n, n) for n in (32, 8, 4, 2)],
        integers(3, 2, 32, 32),
    ),
    "loss.Distillation": lambda: (
        losses.DistillationSoftmaxCrossEntropyLoss(2),
        normal(4, 3),
        integers(3, 4),
        fractions(4, 3),
    ),
    "loss.HeatmapFocal": lambda: (losses.HeatmapFocalLoss(), normal(2, 3, 4, 4), integers(3, 2, 3, 4, 4) / 2),
    "loss.MaskedL1": lambda: (losses.MaskedL1Loss(), normal(2, 9), normal(2, 9), integers(2, 2, 9)),
    "layer.BBoxCornerToCenter": lambda: (bbox.BBoxCornerToCenter(), corners(2, 5)),
    "layer.BBoxCenterToCorner": lambda: (bbox.BBoxCenterToCorner(split=True), corners(2, 5)),
    "layer.BBoxArea": lambda: (bbox.BBoxArea(), corners(2, 5)),
    "layer.BBoxBatchIOU": lambda: (bbox.BBoxBatchIOU(), corners(2, 5), corners(2, 3)),
    "layer.BBoxClipToImage": lambda: (bbox.BBoxClipToImage(), corners(1, 5), normal(1, 3, 40, 50)),
    "layer.BoxEncoder": lambda: (
        coder.NormalizedBoxCenterEncoder(),
        integers(3, 2, 5) - 1,
        integers(3, 2, 5),
        corners(2, 5),
        corners(2, 3),
    ),
    "layer.PerClassBoxEncoder": lambda: (
        coder.NormalizedPerClassBoxCenterEncoder(3, max_pos=2),
        integers(3, 1, 5) - 1,
        integers(3, 1, 5),
        corners(1, 5),
        integers(3, 1, 3, 1),
        corners(1, 3),
    ),
    "layer.BoxDecoder": lambda: (
        coder.NormalizedBoxCenterDecoder(convert_anchor=True, clip=2),
        normal(2, 5, 4),
        corners(1, 5),
    ),
    "layer.MultiClassEncoder": lambda: (
        coder.MultiClassEncoder(),
        integers(3, 2, 5) - 1,
        integers(3, 2, 5),
        integers(4, 2, 3),
    ),
    "layer.MultiClassDecoder": lambda: (coder.MultiClassDecoder(), fractions(2, 5, 4)),
    "layer.MultiPerClassDecoder": lambda: (coder.MultiPerClassDecoder(4), fractions(2, 5, 4)),
    "layer.CenterNetDecoder": lambda: (
        coder.CenterNetDecoder(5),
        fractions(2, 3, 6, 6),
        fractions(2, 2, 6, 6),
        fractions(2, 2, 6, 6),
    ),
    "layer.matchers": lambda: (
        matcher.CompositeMatcher([matcher.BipartiteMatcher(), matcher.MaximumMatcher(0.7)]),
        fractions(2, 9, 3),
    ),
    "layer.DSNT": lambda: (layers.DSNT((4, 4), norm="softmax"), normal(2, 3, 4, 4)),
    "layer.DUC": lambda: (layers.DUC(8), normal(2, 3, 4, 4)),
}


def check_function(name: str) -> sweep.Results:
    """Call a function. Resized pixels may differ by a few levels."""
    yield "result, roughly" if name.startswith("transform") else "result", FUNCTIONS[name]()


def check_loaders() -> sweep.Results:
    """Read JPEG files through each of GluonCV's loaders, with worker processes."""
    with tempfile.TemporaryDirectory() as folder:
        for i in range(4):
            Image.fromarray(photo(100, 120 + i).asnumpy()).save(Path(folder, f"{i}.jpg"))
        listing = Path(folder, "all.lst")
        listing.write_text("".join(f"{i}\t4\t5\t120\t100\t1\t0.1\t0.2\t0.6\t0.9\t{i}.jpg\n" for i in range(4)))
        images = gluoncv.data.LstDetection(str(listing), root=folder)
        transform = presets.ssd.SSDDefaultValTransform(32, 32)
        stack = batchify.Tuple(batchify.Stack(), batchify.Pad(pad_val=-1))
        yield "test images, roughly", presets.yolo.load_test(str(Path(folder, "0.jpg")), short=64)
        for workers in (0, 2):
            options = {"batch_size": 2, "batchify_fn": stack, "num_workers": workers}
            yield f"Gluon's {workers}, roughly", list(gluon.data.DataLoader(images.transform(transform), **options))
            yield (
                f"random {workers}, roughly",
                list(dataloader.RandomTransformDataLoader([transform], images, **options)),
            )
        yield "mixup, roughly", gluoncv.data.MixupDetection(images, np.random.beta, 1.5, 1.5)[0]


def check_parallel() -> sweep.Results:
    """Train in two contexts, each in a thread of its own."""
    contexts = [mx.cpu(0), mx.cpu(1)]
    net = gluon.nn.HybridSequential()
    net.add(gluon.nn.Conv2D(3, 1, in_channels=2), gluon.nn.BatchNorm(in_channels=3))
    net.initialize(sweep.Seeded(), ctx=contexts)
    model = parallel.DataParallelModel(net, contexts, sync=True)
    criterion = parallel.DataParallelCriterion(losses.SoftmaxCrossEntropyLoss(), contexts, sync=True)
    trainer = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.1})
    x, mask = normal(2, 2, 8, 8), pixel_labels()
    for step in range(2):
        with autograd.record():
            loss = criterion(model(x), mask)
            autograd.backward(loss)
        trainer.step(2)
        yield f"loss {step}", loss


def check_fine_tuning() -> sweep.Results:
    """Change a detector's classes, keeping some weights, and export it with its preprocessing."""
    for name in ("yolo3_mobilenet0.25_voc", "ssd_300_mobilenet0.25_voc"):
        net = gluoncv.model_zoo.get_model(name, pretrained_base=False)
        sweep.initialize(net)
        net(normal(1, 3, 128, 128))
        net.reset_class(["dog", "person"], reuse_weights=["dog", "person"])
        with tempfile.TemporaryDirectory() as folder:
            gluoncv.utils.export_block(f"{folder}/net", net, data_shape=(128, 128, 3))
            files = f"{folder}/net-symbol.json", ["data"], f"{folder}/net-0000.params"
            yield name, gluon.SymbolBlock.imports(*files)(photo(128, 128).astype("float32").expand_dims(0))[1]


CASES: dict[str, sweep.Case] = {
    **{name: partial(check_function, name) for name in FUNCTIONS},
    **{name: partial(sweep.check_block, make) for name, make in BLOCKS.items()},
    "data.loaders": check_loaders,
    "utils.parallel": check_parallel,
    "utils.fine_tuning": check_fine_tuning,
}
