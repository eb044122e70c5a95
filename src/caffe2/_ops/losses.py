"""Softmax, losses and accuracy."""

import torch
from torch import Tensor
from torch.nn import functional

from caffe2._ops.gradients import pullback
from caffe2._ops.operands import check_same_shape, checked_indices, matrix
from caffe2._ops.registry import define
from mixtape.ops import softmax

_TINY = 1e-20  # the least probability whose logarithm is taken


def _log(p: Tensor) -> Tensor:
    return (p + (p.clamp(min=_TINY) - p).detach()).log()  # the gradient passes below the floor too


def _labels(labels: Tensor, rows: Tensor) -> Tensor:
    if labels.numel() != len(rows):
        raise ValueError(f"there are {labels.numel()} labels for {len(rows)} rows")
    return checked_indices(labels, rows.shape[1], "label").reshape(-1, 1)


@define("Softmax", grad="O0 G0 > D0")
def _softmax(x: Tensor, *, axis: int = 1) -> Tensor:
    if axis >= x.ndim:
        raise IndexError(f"axis {axis} is out of range for {x.ndim} dimensions")
    return softmax.softmax(matrix(x, axis)).reshape(x.shape)


@define("SoftmaxGradient")
def _softmax_gradient(y: Tensor, dy: Tensor, *, axis: int = 1) -> Tensor:
    return torch.ops.aten._softmax_backward_data(matrix(dy, axis), matrix(y, axis), 1, y.dtype).reshape(y.shape)


def _shares(rows: Tensor, weights: Tensor | None, scale: float, by_batch_size: bool) -> Tensor | float:
    """What each row's loss counts for."""
    if weights is None:
        return scale / max(len(rows), 1)
    total = len(rows) if by_batch_size else weights.sum().item()
    return weights.reshape(len(rows), 1) * (scale / total if total else 0.0)


@define("SoftmaxWithLoss", outputs=(2, 2), grad="I0 I1 I2 O0 G1 > D0")
def _softmax_with_loss(
    x: Tensor,
    labels: Tensor,
    weights: Tensor | None = None,
    *,
    axis: int = 1,
    scale: float = 1.0,
    label_prob: bool = False,
    average_by_batch_size: bool = False,
    only_loss: bool = False,
) -> list[Tensor]:
    logs = softmax.log_softmax(matrix(x, axis))
    picked = logs * labels.reshape(logs.shape) if label_prob else logs.gather(1, _labels(labels, logs))
    return [logs.exp().reshape(x.shape), -(picked * _shares(logs, weights, scale, average_by_batch_size)).sum()]


@define("SoftmaxWithLossGradient", inputs=(4, 5))
def _softmax_with_loss_gradient(
    x: Tensor,
    labels: Tensor,
    *rest: Tensor,
    axis: int = 1,
    scale: float = 1.0,
    label_prob: bool = False,
    average_by_batch_size: bool = False,
) -> Tensor:
    *weights, probabilities, d_loss = rest
    rows = matrix(probabilities, axis)
    dx = rows - labels.reshape(rows.shape) if label_prob else rows.scatter(1, _labels(labels, rows), -1, reduce="add")
    shares = _shares(rows, weights[0] if weights else None, scale, average_by_batch_size)
    return dx.mul_(d_loss.reshape(()) * shares).reshape(x.shape)


@define("SpatialSoftmaxWithLoss", outputs=(2, 2), grad="I0 I1 I2 O0 G1 > D0")
def _spatial_softmax_with_loss(
    x: Tensor, labels: Tensor, weights: Tensor | None = None, *, scale: float = 1.0
) -> list[Tensor]:
    """A softmax over the channels of each pixel. Pixels labelled -1 do not count."""
    counted = (labels != -1).to(x.dtype) * (1 if weights is None else weights)
    probabilities, loss = _softmax_with_loss(x.movedim(1, -1), labels * (labels != -1), counted, axis=-1, scale=scale)
    return [probabilities.movedim(-1, 1), loss]


@define("SpatialSoftmaxWithLossGradient", inputs=(4, 5))
def _spatial_softmax_with_loss_gradient(x: Tensor, *rest: Tensor, scale: float = 1.0) -> Tensor:
    return pullback(lambda x: _spatial_softmax_with_loss(x, *rest[:-2], scale=scale)[1], rest[-1], x)[0]


@define("LabelCrossEntropy", grad="derive I0 I1 G0 > D0")
def _label_cross_entropy(p: Tensor, labels: Tensor) -> Tensor:
    rows = matrix(p, min(p.ndim - 1, 1))
    return -_log(rows.gather(1, _labels(labels, rows))).reshape(-1)


@define("CrossEntropy", grad="derive I0 I1 G0 > D0")
def _cross_entropy(p: Tensor, targets: Tensor) -> Tensor:
    check_same_shape(p, targets)
    return -matrix(_log(p) * targets, min(p.ndim - 1, 1)).sum(1)


@define("SigmoidCrossEntropyWithLogits", grad="derive G0 I0 I1 > D0")
def _sigmoid_cross_entropy(
    x: Tensor, targets: Tensor, *, log_D_trick: bool = False, unjoined_lr_loss: bool = False
) -> Tensor:
    check_same_shape(x, targets)
    if log_D_trick and unjoined_lr_loss:
        raise ValueError("log_D_trick and unjoined_lr_loss exclude each other")
    if log_D_trick:
        return ((1 - 2 * targets) * functional.logsigmoid(x)).mean(-1)
    return (functional.softplus(x) * (1 - targets if unjoined_lr_loss else 1) - x * targets).mean(-1)


@define("WeightedSigmoidCrossEntropyWithLogits", grad="derive G0 I0 I1 I2 > D0")
def _weighted_sigmoid_cross_entropy(x: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    check_same_shape(x, targets, weights)
    return ((functional.softplus(x) - x * targets) * weights).mean(-1)


@define("MarginRankingCriterion", grad="derive I0 I1 I2 G0 > D0 D1")
def _margin_ranking(a: Tensor, b: Tensor, signs: Tensor, *, margin: float = 1.0) -> Tensor:
    check_same_shape(a, b, signs)
    return (margin - signs * (a - b)).relu()


@define("Accuracy", grad="")
def _accuracy(scores: Tensor, labels: Tensor, *, top_k: int = 1) -> Tensor:
    if scores.ndim != 2:
        raise ValueError("the predictions must be a matrix")
    labels = _labels(labels, scores)
    right = scores.gather(1, labels)
    earlier = torch.arange(scores.shape[1], device=scores.device) < labels  # a tie goes to the first class
    return (((scores > right) | ((scores == right) & earlier)).sum(1) < top_k).float().mean()
