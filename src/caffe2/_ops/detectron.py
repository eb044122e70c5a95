"""The losses and layers of Detectron's own library, which Caffe2 had for CUDA alone. Its pooling is in ``regions``."""

from typing import Literal

import torch
from torch import Tensor
from torch.nn import functional

from caffe2._ops.operands import check_same_shape
from caffe2._ops.registry import define, translate
from caffe2._ops.symbols import V, Value, call

_LEAST_LOG = -87.33654  # of the smallest normal float32


@translate("UpsampleNearest", grad="S0 G0 > D0")
def _upsample_nearest(x: Value, *, scale: int = 2) -> Value:
    """Repeat each element ``scale`` times along both of the last two axes."""
    y = call("UpSampling", x.unsqueeze(0) if x.ndim == 3 else x, scale=scale, sample_type="nearest")
    return y.squeeze(0) if x.ndim == 3 else y


@define("UpsampleNearestGradient")
def _upsample_nearest_gradient(x: Tensor, dy: Tensor, *, scale: int = 2) -> Tensor:
    return functional.avg_pool2d(dy, scale, divisor_override=1).reshape(x.shape)


@translate("SpatialNarrowAs", derive="S0 S1 G0 > D0")
def _spatial_narrow_as(x: Value, like: Value) -> Value:
    """Keep the top left corner of each image, in the height and width of ``like``."""
    if x.ndim != 4 or like.ndim not in (3, 4) or len(x) != len(like):
        raise ValueError("it takes a batch of images, and one as large with or without channels")
    if like.shape[1:-2] not in ((), x.shape[1:2]) or like.shape[-2] > x.shape[2] or like.shape[-1] > x.shape[3]:
        raise ValueError("the second input must have the first one's channels, and be no higher or wider")
    return call("slice_like", x, like if like.ndim == 4 else like.unsqueeze(1), axes=(2, 3))


@define("SampleAs", derive="S0 I1 G0 > D0", sized_by=[1])
def _sample_as(x: Tensor, labels: Tensor) -> Tensor:
    """The rows whose label is positive."""
    return x[labels.flatten() > 0]


def _by_class(x: V, num_classes: int) -> V:
    """Split the channels into anchors and their classes."""
    if x.ndim != 4 or x.shape[1] % num_classes:
        raise ValueError(f"it takes images with {num_classes} channels for each anchor")
    return x.unflatten(1, (-1, num_classes))


@translate("GroupSpatialSoftmax", grad="O0 G0 > D0")
def _group_spatial_softmax(x: Value, *, num_classes: int = 81, order: Literal["NCHW"] = "NCHW") -> Value:
    """A softmax over each run of ``num_classes`` channels."""
    return call("softmax", _by_class(x, num_classes), axis=2).flatten(1, 2)


@define("GroupSpatialSoftmaxGradient")
def _group_spatial_softmax_gradient(y: Tensor, dy: Tensor, *, num_classes: int = 81) -> Tensor:
    y, dy = _by_class(y, num_classes), _by_class(dy, num_classes)
    return (y * (dy - (y * dy).sum(2, keepdim=True))).flatten(1, 2)


@define("SigmoidCrossEntropyLoss", derive="I0 I1 G0 > D0")
def _sigmoid_cross_entropy_loss(x: Tensor, targets: Tensor, *, scale: float = 1.0, normalize: bool = True) -> Tensor:
    """The sum over the elements whose target is not -1 or, with ``normalize``, their mean."""
    if targets.numel() != x.numel():
        raise ValueError(f"there are {targets.numel()} targets for {x.numel()} logits")
    targets = targets.reshape(x.shape).to(x.dtype)
    counted = (targets != -1).to(x.dtype)
    total = functional.binary_cross_entropy_with_logits(x, targets * counted, counted, reduction="sum")
    return total * scale / counted.sum().clamp(min=1) if normalize else total * scale


def _smooth_l1(gap: Tensor, beta: float) -> Tensor:
    if beta <= 0:
        raise ValueError(f"beta must be positive, not {beta}")
    return functional.smooth_l1_loss(gap, torch.zeros_like(gap), reduction="none", beta=beta)


@define("SmoothL1Loss", derive="I0 I1 I2 I3 G0 > D0")
def _smooth_l1_loss(
    x: Tensor, targets: Tensor, inside: Tensor, outside: Tensor, *, beta: float = 1.0, scale: float = 1.0
) -> Tensor:
    """The mean over the batch of ``outside * f(inside * error)``, where ``f`` is a parabola up to ``beta``."""
    if len(targets) != len(x) or any(each.numel() != x.numel() for each in (targets, inside, outside)):
        raise ValueError("the inputs must have one size, and one batch")
    targets, inside, outside = (each.reshape(x.shape) for each in (targets, inside, outside))
    return (outside * _smooth_l1(inside * (x - targets), beta)).sum() * (scale / max(len(x), 1))


@define("SelectSmoothL1Loss", derive="I0 I1 I2 I3 G0 > D0")
def _select_smooth_l1_loss(
    x: Tensor, targets: Tensor, places: Tensor, count: Tensor, *, beta: float = 1.0, scale: float = 1.0
) -> Tensor:
    """``SmoothL1Loss`` over ``count``, of four channels from each place: an image, a channel, a row and a column."""
    image, channel, row, column = places.reshape(-1, 4, 1).long().unbind(1)
    chosen, targets = x[image, channel + torch.arange(4, device=x.device), row, column], targets.reshape(-1, 4)
    check_same_shape(chosen, targets)
    return _smooth_l1(chosen - targets, beta).sum() * scale / count.reshape(()).clamp(min=1)


def _anchor_labels(labels: Tensor, by_class: Tensor) -> Tensor:
    if labels.numel() * by_class.shape[2] != by_class.numel():
        raise ValueError("there must be a label for each anchor at each pixel")
    return labels.reshape(by_class[:, :, :1].shape).long()


def _focal_terms(x: Tensor, labels: Tensor, num_classes: int, alpha: float) -> tuple[Tensor, Tensor, Tensor]:
    """The logit of each right answer, whether that answer is yes (1) or no (-1), and its weight."""
    x = _by_class(x, num_classes)
    labels = _anchor_labels(labels, x)
    is_yes = labels == torch.arange(1, num_classes + 1, device=x.device)[:, None, None]
    sign = is_yes.to(x.dtype).mul_(2).sub_(1)
    return x * sign, sign, (sign * (alpha - 0.5)).add_(0.5).mul_(labels != -1)


@define("SigmoidFocalLoss", grad="I0 I1 I2 G0 > D0")
def _sigmoid_focal_loss(
    x: Tensor,
    labels: Tensor,
    count: Tensor,
    *,
    num_classes: int = 80,
    gamma: float = 1.0,
    alpha: float = 0.25,
    scale: float = 1.0,
) -> Tensor:
    """The cross entropy of each class apart, times ``(1 - p) ** gamma``, over ``count``.

    Label 0 is the background and -1 is ignored. A yes weighs ``alpha``, and a no ``1 - alpha``.
    """
    right, _, weight = _focal_terms(x, labels, num_classes, alpha)
    losses = functional.logsigmoid(right).mul_(weight).mul_(right.neg_().sigmoid_().pow_(gamma))
    return losses.sum() * -scale / count.reshape(()).clamp(min=1)


@define("SigmoidFocalLossGradient")
def _sigmoid_focal_loss_gradient(
    x: Tensor,
    labels: Tensor,
    count: Tensor,
    dy: Tensor,
    *,
    num_classes: int = 80,
    gamma: float = 1.0,
    alpha: float = 0.25,
    scale: float = 1.0,
) -> Tensor:
    right, sign, weight = _focal_terms(x, labels, num_classes, alpha)
    miss = right.neg().sigmoid_()
    slope = functional.logsigmoid(right).mul_(right.sigmoid_()).mul_(gamma).sub_(miss).mul_(miss.pow_(gamma))
    return slope.mul_(weight).mul_(sign).mul_(dy.reshape(()) * scale / count.reshape(()).clamp(min=1)).flatten(1, 2)


@define("SoftmaxFocalLoss", outputs=(2, 2), derive="I0 I1 I2 O1 G0 > D0")
def _softmax_focal_loss(
    x: Tensor,
    labels: Tensor,
    count: Tensor,
    *,
    num_classes: int = 81,
    gamma: float = 1.0,
    alpha: float = 0.25,
    scale: float = 1.0,
    order: Literal["NCHW"] = "NCHW",
) -> list[Tensor]:
    """``SigmoidFocalLoss`` for a softmax over the classes and the background, and that softmax."""
    logs = _by_class(x, num_classes).log_softmax(2)
    labels = _anchor_labels(labels, logs)
    right = logs.gather(2, labels.clamp(min=0)).clamp(min=_LEAST_LOG)
    weight = (labels > 0) * alpha + (labels == 0) * (1 - alpha)
    miss = (-right.expm1()).clamp(min=torch.finfo(x.dtype).tiny)  # at zero, a power below 1 has no slope
    total = (weight * miss**gamma * right).sum() * -scale / count.reshape(()).clamp(min=1)
    return [total, logs.exp().flatten(1, 2)]
