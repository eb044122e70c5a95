"""Softmax, losses and accuracy."""

from collections.abc import Sequence
from typing import Literal

import torch
from torch import Tensor

from caffe2._ops.operands import alike, check_same_shape, matrix, merged_from, shaped_like
from caffe2._ops.reduce import average
from caffe2._ops.registry import define, translate
from caffe2._ops.symbols import V, Value, call, concrete
from mixtape.ops.unlisted import checked_indices, gather

_TINY = 1e-20  # the least probability whose logarithm is taken


def _log(p: Value) -> Value:
    lift = call("clip", p, a_min=_TINY, a_max=torch.inf) - p
    return call("log", p + call("BlockGrad", lift))  # the gradient passes below the floor too


def _softplus(x: Value) -> Value:
    return call("Activation", x, act_type="softrelu")


def _hinge(x: Value) -> Value:
    """The positive part, with a slope of 1 at zero."""
    return x + call("relu", -x)


def _labels(labels: V, rows: Value) -> V:
    if labels.numel() != len(rows):
        raise ValueError(f"there are {labels.numel()} labels for {len(rows)} rows")
    return labels.flatten()


def _picked(rows: V, labels: V) -> V:
    return call(gather, rows, _labels(labels, rows), axis=1, batched=True, wrap=False, what="label")


@translate("Softmax", grad="O0 G0 > D0")
def _softmax(x: Value, *, axis: int = 1) -> Value:
    if axis >= x.ndim:
        raise IndexError(f"axis {axis} is out of range for {x.ndim} dimensions")
    y = call("softmax", merged_from(x, axis))
    return y if y.ndim == x.ndim else shaped_like(y, x)


@define("SoftmaxGradient")
def _softmax_gradient(y: Tensor, dy: Tensor, *, axis: int = 1) -> Tensor:
    return torch.ops.aten._softmax_backward_data(matrix(dy, axis), matrix(y, axis), 1, y.dtype).reshape(y.shape)


def _weighted(values: Value, weights: Sequence[Value], by_batch_size: bool) -> Value:
    """Weigh each row's value, so that the result is the rows' average. Weights that add up to zero give zero."""
    if not weights:
        return values
    shares = weights[0].flatten().to(values.dtype)
    if not by_batch_size:
        mean = average(shares)
        shares = shares / call("_npi_where_rscalar", mean, mean, scalar=torch.inf)
    return values * shares


@translate("SoftmaxWithLoss", inputs=(2, 3), outputs=(2, 2), grad="I0 I1 I2 O0 G1 > D0")
def _softmax_with_loss(
    x: Value,
    labels: Value,
    *weights: Value,
    axis: int = 1,
    scale: float = 1.0,
    label_prob: bool = False,
    average_by_batch_size: bool = False,
    only_loss: bool = False,
) -> list[Value]:
    logs = call("log_softmax", matrix(x, axis))
    picked = call("_np_sum", logs * shaped_like(labels, logs), axis=1) if label_prob else _picked(logs, labels)
    return [shaped_like(call("exp", logs), x), average(_weighted(picked, weights, average_by_batch_size)) * -scale]


@define("SoftmaxWithLossGradient", inputs=(4, 5), arguments_of=_softmax_with_loss)
def _softmax_with_loss_gradient(
    x: Tensor, labels: Tensor, *rest: Tensor, axis: int = 1, scale: float = 1.0, **switches: bool
) -> Value:
    *weights, probabilities, d_loss = rest
    rows = matrix(probabilities, axis)
    if switches.get("label_prob"):
        dx = rows - labels.reshape(rows.shape)
    else:
        right = checked_indices(_labels(labels, rows), rows.shape[1], "label")[:, None]
        dx = rows.scatter_add(1, right, rows.new_full(right.shape, -1))
    share = d_loss.reshape(1) * (scale / max(len(rows), 1))
    return (dx * _weighted(share, weights, switches.get("average_by_batch_size", False)).unsqueeze(1)).reshape(x.shape)


def _by_pixel(x: Value, labels: Value, weights: Sequence[Value]) -> list[Value]:
    """Give SoftmaxWithLoss its inputs. Pixels labelled -1 do not count."""
    counted = call("_npi_not_equal_scalar", labels, scalar=-1)
    shares = counted.to(x.dtype) * shaped_like(weights[0], labels) if weights else counted.to(x.dtype)
    return [x.movedim(1, -1), call("_npi_where_rscalar", counted, labels, scalar=0), shares]


@translate("SpatialSoftmaxWithLoss", inputs=(2, 3), outputs=(2, 2), grad="I0 I1 I2 O0 G1 > D0")
def _spatial_softmax_with_loss(
    x: Value, labels: Value, *weights: Value, scale: float = 1.0, order: Literal["NCHW"] = "NCHW"
) -> list[Value]:
    """A softmax over the channels of each pixel."""
    probabilities, loss = _softmax_with_loss(*_by_pixel(x, labels, weights), axis=-1, scale=scale)
    return [probabilities.movedim(-1, 1), loss]


@define("SpatialSoftmaxWithLossGradient", inputs=(4, 5))
def _spatial_softmax_with_loss_gradient(x: Tensor, labels: Tensor, *rest: Tensor, scale: float = 1.0) -> Value:
    inputs = [*map(concrete, _by_pixel(x, labels, rest[:-2])), rest[-2].movedim(1, -1), rest[-1]]
    return _softmax_with_loss_gradient(*inputs, axis=-1, scale=scale).movedim(-1, 1)


@translate("LabelCrossEntropy", derive="I0 I1 G0 > D0")
def _label_cross_entropy(p: Value, labels: Value) -> Value:
    return -_log(_picked(matrix(p, min(p.ndim - 1, 1)), labels))


@translate("CrossEntropy", derive="I0 I1 G0 > D0")
def _cross_entropy(p: Value, targets: Value) -> Value:
    check_same_shape(p, targets)
    return -call("_np_sum", matrix(_log(p) * targets, min(p.ndim - 1, 1)), axis=1)


@translate("SigmoidCrossEntropyWithLogits", derive="G0 I0 I1 > D0")
def _sigmoid_loss(x: Value, targets: Value, *, log_D_trick: bool = False, unjoined_lr_loss: bool = False) -> Value:
    check_same_shape(x, targets)
    if log_D_trick and unjoined_lr_loss:
        raise ValueError("log_D_trick and unjoined_lr_loss exclude each other")
    if log_D_trick:
        return call("_npi_mean", (1 - 2 * targets) * call("log_sigmoid", x), axis=-1)
    return call("_npi_mean", _softplus(x) * (1 - targets if unjoined_lr_loss else 1) - x * targets, axis=-1)


@translate("WeightedSigmoidCrossEntropyWithLogits", derive="G0 I0 I1 I2 > D0")
def _weighted_sigmoid_loss(x: Value, targets: Value, weights: Value) -> Value:
    check_same_shape(x, targets, weights)
    return call("_npi_mean", (_softplus(x) - x * targets) * weights, axis=-1)


@translate("MarginRankingCriterion", derive="I0 I1 I2 G0 > D0 D1")
def _margin_ranking(a: Value, b: Value, signs: Value, *, margin: float = 1.0) -> Value:
    b, signs = alike(a, b, signs)
    return _hinge(margin - signs.to(a.dtype) * (a - b))


@translate("CosineEmbeddingCriterion", derive="I0 I1 G0 > D0")
def _cosine_embedding(similarity: Value, signs: Value, *, margin: float = 0.0) -> Value:
    """The shortfall from 1 where the sign is 1, and elsewhere the excess over ``margin``."""
    is_alike = shaped_like(call("_npi_equal_scalar", signs, scalar=1), similarity)
    return call("_npi_where", is_alike, 1 - similarity, _hinge(similarity - margin))


def _entropy(p: Value) -> Value:
    return -(p * _log(p) + (1 - p) * _log(1 - p))


@translate("BernoulliJSD", derive="G0 I0 I1 > D0")
def _bernoulli_divergence(p: Value, targets: Value) -> Value:
    """The Jensen-Shannon divergence between coins with these chances."""
    targets = shaped_like(targets, p)
    return _entropy((p + targets) / 2) - (_entropy(p) + _entropy(targets)) / 2


translate("MakeTwoClass", grad="G0 > D0")(lambda p: call("stack", 1 - p, p, axis=-1))
define("MakeTwoClassGradient")(lambda dy: dy[..., 1] - dy[..., 0])


@define("Accuracy", grad="")
def _accuracy(scores: Tensor, labels: Tensor, *, top_k: int = 1) -> Tensor:
    if scores.ndim != 2:
        raise ValueError("the predictions must be a matrix")
    right = _picked(scores, labels)[:, None]
    earlier = torch.arange(scores.shape[1], device=scores.device) < labels.reshape(-1, 1)  # a tie goes to the first
    return (((scores > right) | ((scores == right) & earlier)).sum(1) < top_k).float().mean()
