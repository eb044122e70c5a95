"""Loss heads. Each outputs a prediction, and sends back its loss's gradient whatever the head gradient is.

Two equal heads so send back twice what one does. None is pure, which keeps a pass from making one of them.
"""

import math
from collections.abc import Callable
from typing import Literal

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Shape
from mixtape.core.gradient import Backward
from mixtape.core.mode import mode
from mixtape.core.registry import operator
from mixtape.core.rules import Inferred, ShapeRule, Shapes, is_known, like_data, same_shape
from mixtape.ops.operands import product

Normalization = Literal["null", "batch", "valid"]


def _labelled(usual: Callable[[Shape, Attrs], Shape]) -> ShapeRule:
    """The output is like the data. A label may have several shapes, and gets the usual one if it has none."""

    def rule(attrs: Attrs, data: Shape, others: Shapes) -> Inferred:
        (label,) = others
        wanted = usual(data, attrs) if data and not is_known(label) else None
        return [(wanted[0], *label[1:]) if wanted and label and len(label) != len(wanted) else wanted], []

    return like_data(rule)


def _fitted(label: Tensor, shape: Shape) -> Tensor:
    if label.numel() != math.prod(shape):
        raise ValueError(f"label must have shape {tuple(shape)}, not {tuple(label.shape)}")
    return label.reshape(shape)


def _class_labels(data: Shape, attrs: Attrs) -> Shape:
    return (data[0], product(data[2:])) if attrs.multi_output else data[:-1] or (1,)


def _by_class(data: Tensor, multi_output: bool, preserve_shape: bool) -> Tensor:
    """Arrange as (samples, classes, positions)."""
    if multi_output:
        return data[..., None].flatten(2)
    return data.reshape(-1, data.shape[-1], 1) if preserve_shape else data[..., None].flatten(1)[..., None]


@operator("SoftmaxOutput", "Softmax", shapes=_labelled(_class_labels), loss=True)
def softmax_output(
    data: Tensor,
    label: Tensor,
    *,
    grad_scale: float = 1.0,
    ignore_label: float = -1.0,
    multi_output: bool = False,
    use_ignore: bool = False,
    preserve_shape: bool = False,
    normalization: Normalization = "null",
    out_grad: bool = False,
    smooth_alpha: float = 0.0,
) -> Tensor:
    """Softmax, with the gradient of the cross entropy against ``label``: classes, or probabilities like the data.

    The classes are all of a sample, axis 1 with ``multi_output``, or the last axis with ``preserve_shape``.
    ``normalization`` divides the gradient by the batch size or by the number of labels other than ``ignore_label``,
    which get no gradient with ``use_ignore``. ``out_grad`` multiplies it by the head gradient. ``smooth_alpha`` is the
    probability that a label gives up to the other classes.

    The result is the probabilities, in the data's shape, and the gradient is
    ``grad_scale * (result - one_hot(label))``.

    Args:
        ignore_label, use_ignore: A label that gets no gradient, and whether that applies.
        multi_output, preserve_shape: Whether the classes are along axis 1, or along the last axis.
        normalization: What the gradient is divided by.
        out_grad: Whether the head gradient counts.
        smooth_alpha: The amount of label smoothing.

    Example:
        >>> scores = mx.nd.zeros((1, 2))
        >>> scores.attach_grad()
        >>> with mx.autograd.record():
        ...     chances = mx.nd.SoftmaxOutput(scores, mx.nd.array([1]))
        >>> chances.backward()
        >>> chances.asnumpy().tolist(), scores.grad.asnumpy().tolist()
        ([[0.5, 0.5]], [[0.5, -0.5]])
    """
    return _by_class(data, multi_output, preserve_shape).squeeze(2).softmax(1).reshape(data.shape)


@softmax_output.gradient
def _cross_entropy(backward: Backward, attrs: Attrs) -> list[Tensor]:
    output, label = backward.outputs[0], backward.inputs[1]
    scale = backward.grads[0] * attrs.grad_scale if attrs.out_grad else attrs.grad_scale
    if label.shape == output.shape:
        return [(output - label.to(output.dtype)) * scale]
    chances = _by_class(output, attrs.multi_output, attrs.preserve_shape)
    samples, classes, positions = chances.shape
    label = _fitted(label, (samples, positions) if positions > 1 else (samples,)).reshape(samples, 1, positions).long()
    target = (label == torch.arange(classes, device=label.device)[:, None]).to(output.dtype)
    if attrs.smooth_alpha:
        target = target * (1 - attrs.smooth_alpha) + (1 - target) * (attrs.smooth_alpha / max(classes - 1, 1))
    valid = label != int(attrs.ignore_label)
    grad = (chances - target) * valid if attrs.use_ignore else chances - target
    if attrs.normalization == "valid":
        grad = grad / valid.sum().clamp(min=1)
    else:
        grad = grad / (positions * (samples if attrs.normalization == "batch" else 1))
    return [grad.reshape(output.shape) * scale]


_LINEAR_EXAMPLE = """

That gradient is ``grad_scale * (data - label) / outputs``. The label has as many elements as the data.

Example:
    >>> x = mx.nd.array([[3, 5]])
    >>> x.attach_grad()
    >>> with mx.autograd.record():
    ...     y = mx.nd.LinearRegressionOutput(x, mx.nd.array([[1, 1]]))
    >>> y.backward()
    >>> y.asnumpy().tolist(), x.grad.asnumpy().tolist()
    ([[3.0, 5.0]], [[1.0, 2.0]])"""


def _regression(name: str, doc: str, link: Callable[[Tensor], Tensor], slope: Callable[[Tensor], Tensor]) -> None:
    shapes = _labelled(lambda data, attrs: data[:1] if data[1:] == (1,) else data)

    doc = f"{doc}, averaged over each sample's outputs."
    doc += _LINEAR_EXAMPLE if name == "LinearRegressionOutput" else ""

    @operator(name, f"_sparse_{name}", shapes=shapes, loss=True, lenient=True, doc=doc)
    def head(data: Tensor, label: Tensor, *, grad_scale: float = 1.0) -> Tensor:
        return link(data)

    @head.gradient
    def gradient(backward: Backward, attrs: Attrs) -> list[Tensor]:
        output = backward.outputs[0]
        error = output - _fitted(backward.inputs[1], output.shape).to(output.dtype)
        return [slope(error) * (attrs.grad_scale / max(math.prod(output.shape[1:]), 1))]


_regression("LinearRegressionOutput", "The data, with half the squared error's gradient", torch.clone, torch.positive)
_regression("LogisticRegressionOutput", "The sigmoid, with the cross entropy's gradient", torch.sigmoid, torch.positive)
_regression("MAERegressionOutput", "The data, with the absolute error's gradient", torch.clone, torch.sign)


@operator("SVMOutput", shapes=_labelled(lambda data, attrs: data[:-1]), loss=True, view=True)
def svm_output(
    data: Tensor,
    label: Tensor,
    *,
    margin: float = 1.0,
    regularization_coefficient: float = 1.0,
    use_linear: bool = False,
) -> Tensor:
    """The data, with the gradient of the one-against-all hinge loss, which is squared unless ``use_linear``.

    Args:
        margin: How far on the right side a score must be to cost nothing.
        regularization_coefficient: What the loss is multiplied by.
    """
    return data


@svm_output.gradient
def _hinge(backward: Backward, attrs: Attrs) -> list[Tensor]:
    data, label = backward.inputs
    chosen = _fitted(label, data.shape[:-1]).long()[..., None] == torch.arange(data.shape[-1], device=data.device)
    sign = 1 - 2 * chosen.to(data.dtype)
    shortfall = (attrs.margin + sign * data).relu()
    return [sign * (shortfall.sign() if attrs.use_linear else 2 * shortfall) * attrs.regularization_coefficient]


@operator("MakeLoss", shapes=same_shape, loss=True, view=True)
def scaled_loss(
    data: Tensor, *, grad_scale: float = 1.0, valid_thresh: float = 0.0, normalization: Normalization = "null"
) -> Tensor:
    """Mark the data as a loss, whose gradient is ``grad_scale``.

    ``normalization`` divides that by the number of elements above ``valid_thresh``, or by the batch size. As in
    MXNet, the batch is all axes but the last, so that of a vector is 1.

    The result is the data itself. The gradient that reaches it is ignored.

    Args:
        data: The loss.
        valid_thresh: The value above which an element counts, for "valid".
        normalization: What the gradient is divided by.

    Example:
        >>> x = mx.nd.array([1, 2])
        >>> x.attach_grad()
        >>> with mx.autograd.record():
        ...     loss = mx.nd.MakeLoss(x * x, grad_scale=0.5)
        >>> loss.backward()
        >>> x.grad.asnumpy().tolist()
        [1.0, 2.0]
    """
    return data


@scaled_loss.gradient
def _constant(backward: Backward, attrs: Attrs) -> list[Tensor]:
    data = backward.inputs[0]
    batch = math.prod(data.shape[:-1]) if attrs.normalization == "batch" else 1
    grad = torch.full_like(data, attrs.grad_scale / max(batch, 1))
    return [grad / (data > attrs.valid_thresh).sum().clamp(min=1) if attrs.normalization == "valid" else grad]


@operator("make_loss", "_sparse_make_loss", shapes=same_shape, loss=True, view=True)
def make_loss(data: Tensor) -> Tensor:
    """Mark the data as a loss, whose gradient is 1."""
    return data


make_loss.gradient(lambda backward, attrs: [torch.ones_like(backward.inputs[0])])


_sparseness_shapes = like_data(lambda attrs, data, others: ([data[1:]], []))


@operator("IdentityAttachKLSparseReg", shapes=_sparseness_shapes, aux=("moving_avg",), pure=False, view=True)
def sparseness_penalty(
    data: Tensor, moving_avg: Tensor, *, sparseness_target: float = 0.1, penalty: float = 0.001, momentum: float = 0.9
) -> Tensor:
    """The data, with a gradient that also draws each unit's moving average towards ``sparseness_target``.

    Args:
        moving_avg: Each unit's running mean, an auxiliary state.
        penalty: The weight of that pull.
        momentum: The share of the running mean that each step keeps.
    """
    if mode.training:
        moving_avg.lerp_(data.mean(0), 1 - momentum)
    return data


@sparseness_penalty.gradient
def _divergence(backward: Backward, attrs: Attrs) -> list[Tensor]:
    average, target = backward.inputs[1], attrs.sparseness_target
    return [backward.grads[0] + attrs.penalty * ((1 - target) / (1 - average) - target / average)]
