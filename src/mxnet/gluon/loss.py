"""Losses. Each is called as ``loss(pred, label, sample_weight=None)``, and gives one value for each sample.

``sample_weight`` is broadcast against the elementwise loss, and ``weight`` is one factor for all of it.
"""

import math
from types import ModuleType
from typing import Any, Unpack

from mxnet._calls.operators import call
from mxnet._dialect import dialect
from mxnet._types import Namespace, Operand
from mxnet.gluon import _joined
from mxnet.gluon.block import BlockOptions, HybridBlock
from mxnet.gluon.nn._arguments import LayerError, one_of

__all__ = [
    "CTCLoss", "CosineEmbeddingLoss", "HingeLoss", "HuberLoss", "KLDivLoss", "L1Loss", "L2Loss", "LogisticLoss", "Loss",
    "PoissonNLLLoss", "SDMLLoss", "SigmoidBCELoss", "SigmoidBinaryCrossEntropyLoss", "SoftmaxCELoss",
    "SoftmaxCrossEntropyLoss", "SquaredHingeLoss", "TripletLoss",
]  # fmt: skip

Weights = Operand | None  # broadcast against the elementwise loss
_TINY = 1e-12  # keeps logarithms and quotients finite


def _times(x: Operand, y: Operand) -> Operand:
    """Multiply with broadcasting, which ``*`` does not do for MXNet's own symbols."""
    return x * y if x._is_numpy else call("broadcast_mul", x, y)


def _holds(x: Operand, comparison: str, scalar: float) -> Operand:
    """Compare, and give numbers even for ``mx.np``: the originals' ``where`` refuses booleans in an exported graph."""
    return call(f"_{comparison}_scalar", x, scalar=scalar)


def _weighted(loss: Operand, weight: float | None = None, sample_weight: Weights = None) -> Operand:
    if sample_weight is not None:
        loss = _times(loss, sample_weight)
    if hasattr(weight, "_is_numpy"):
        raise LayerError("a loss's weight must be a number; pass an array as sample_weight")
    return loss if weight is None else loss * weight


def _apply_weighting(*args: Any, **kwargs: Any) -> Operand:
    """``(loss, weight=None, sample_weight=None)``: scale a loss by both. MXNet 1.9 passes ``F`` first."""
    return _weighted(*args[isinstance(args[0], ModuleType) :], **kwargs)


def _reshape_like(F: Namespace, x: Operand, y: Operand) -> Operand:
    return F.reshape_like(x, y)


def _batch_mean(loss: Operand, batch_axis: int) -> Operand:
    return call("mean", loss, axis=batch_axis, exclude=True)


def _batch_sum(loss: Operand, batch_axis: int) -> Operand:
    return call("sum", loss, axis=batch_axis, exclude=True)


def _binary_cross_entropy(F: Namespace, logits: Operand, positive: Operand, negative: Operand) -> Operand:
    """Weigh the surprise of each outcome. This form is exact for large logits, and smooth at zero."""
    if_positive, if_negative = (F.Activation(x, act_type="softrelu") for x in (-logits, logits))
    return if_positive * positive + if_negative * negative


class Loss(HybridBlock):
    """The base of losses, which holds ``_weight`` and ``_batch_axis``.

    A subclass defines ``hybrid_forward``, which returns a loss for each sample.

    Example:
        >>> class Worst(mx.gluon.loss.Loss):
        ...     def hybrid_forward(self, F, pred, label):
        ...         return F.abs(pred - label).max(axis=self._batch_axis, exclude=True)
        >>> Worst(weight=None, batch_axis=0)(mx.nd.array([[1, -3]]), mx.nd.zeros((1, 2))).asnumpy().tolist()
        [3.0]
    """

    def __init__(self, weight: float | None, batch_axis: int, **kwargs: Unpack[BlockOptions]) -> None:
        super().__init__(**kwargs)
        self._weight = weight
        self._batch_axis = batch_axis

    def _per_sample(self, loss: Operand, sample_weight: Weights) -> Operand:
        return _batch_mean(_weighted(loss, self._weight, sample_weight), self._batch_axis)

    def __repr__(self) -> str:
        return f"{type(self).__name__}(batch_axis={self._batch_axis}, w={self._weight})"


class L2Loss(Loss):
    """Half the squared error.

    ``loss(pred, label)`` is ``(pred - label) ** 2 / 2``, averaged over each sample, in shape (batch,).

    Example:
        >>> mx.gluon.loss.L2Loss()(mx.nd.array([[1, 3], [0, 0]]), mx.nd.zeros((2, 2))).asnumpy().tolist()
        [2.5, 0.0]
    """

    def __init__(self, weight: float | None = 1.0, batch_axis: int = 0, **kwargs: Unpack[BlockOptions]) -> None:
        super().__init__(weight, batch_axis, **kwargs)

    def hybrid_forward(self, F: Namespace, pred: Operand, label: Operand, sample_weight: Weights = None) -> Operand:
        half = 0.5 if self._weight is None else self._weight / 2
        squares = F.square(F.reshape_like(label, pred) - pred)
        return _batch_mean(_weighted(squares, half, sample_weight), self._batch_axis)


class L1Loss(Loss):
    """The absolute error."""

    def __init__(self, weight: float | None = None, batch_axis: int = 0, **kwargs: Unpack[BlockOptions]) -> None:
        super().__init__(weight, batch_axis, **kwargs)

    def hybrid_forward(self, F: Namespace, pred: Operand, label: Operand, sample_weight: Weights = None) -> Operand:
        return self._per_sample(F.abs(F.reshape_like(label, pred) - pred), sample_weight)


class HuberLoss(Loss):
    """``error ** 2 / (2 * rho)`` for errors up to ``rho``, and ``abs(error) - rho / 2`` beyond."""

    def __init__(
        self, rho: float = 1, weight: float | None = None, batch_axis: int = 0, **kwargs: Unpack[BlockOptions]
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._rho = rho

    def hybrid_forward(self, F: Namespace, pred: Operand, label: Operand, sample_weight: Weights = None) -> Operand:
        error, rho = F.abs(F.reshape_like(label, pred) - pred), self._rho
        return self._per_sample(
            F.where(_holds(error, "greater", rho), error - rho / 2, F.square(error) * (0.5 / rho)), sample_weight
        )


class SigmoidBinaryCrossEntropyLoss(Loss):
    """The cross-entropy of labels in [0, 1] against logits or, with ``from_sigmoid``, probabilities.

    A call's ``pos_weight`` scales the loss of the positive outcomes.
    """

    def __init__(
        self,
        from_sigmoid: bool = False,
        weight: float | None = None,
        batch_axis: int = 0,
        **kwargs: Unpack[BlockOptions],
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._from_sigmoid = from_sigmoid

    def hybrid_forward(
        self,
        F: Namespace,
        pred: Operand,
        label: Operand,
        sample_weight: Weights = None,
        pos_weight: Weights = None,
    ) -> Operand:
        label = F.reshape_like(label, pred)
        positive, negative = label if pos_weight is None else _times(label, pos_weight), 1 - label
        if self._from_sigmoid:
            loss = -(F.log(pred + _TINY) * positive + F.log(1 - pred + _TINY) * negative)
        else:
            loss = _binary_cross_entropy(F, pred, positive, negative)
        return self._per_sample(loss, sample_weight)


class LogisticLoss(Loss):
    """The cross-entropy of logits against ``signed`` labels (-1 and 1) or ``binary`` ones (0 and 1)."""

    def __init__(
        self,
        weight: float | None = None,
        batch_axis: int = 0,
        label_format: str = "signed",
        **kwargs: Unpack[BlockOptions],
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._label_format = one_of(self, "label_format", label_format, ("signed", "binary"))

    def hybrid_forward(self, F: Namespace, pred: Operand, label: Operand, sample_weight: Weights = None) -> Operand:
        label = F.reshape_like(label, pred)
        positive = (label + 1) / 2 if self._label_format == "signed" else label
        return self._per_sample(_binary_cross_entropy(F, pred, positive, 1 - positive), sample_weight)


class SoftmaxCrossEntropyLoss(Loss):
    """The cross-entropy of scores along ``axis`` against class indices or, without ``sparse_label``, distributions.

    With ``from_logits``, the scores already are log-probabilities.

    ``loss(pred, label)`` is ``-log(softmax(pred)[label])``, averaged over each sample, in shape (batch,).

    Args:
        axis: The axis of the classes.
        sparse_label: Whether labels are indices, in the scores' shape without ``axis``.
        from_logits: Whether to leave out the log-softmax.

    Example:
        >>> loss = mx.gluon.loss.SoftmaxCrossEntropyLoss()(mx.nd.zeros((1, 4)), mx.nd.array([2]))
        >>> loss.exp().round().asnumpy().tolist()  # a blind guess among four
        [4.0]
    """

    def __init__(
        self,
        axis: int = -1,
        sparse_label: bool = True,
        from_logits: bool = False,
        weight: float | None = None,
        batch_axis: int = 0,
        **kwargs: Unpack[BlockOptions],
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._axis, self._sparse_label, self._from_logits = axis, sparse_label, from_logits

    def hybrid_forward(self, F: Namespace, pred: Operand, label: Operand, sample_weight: Weights = None) -> Operand:
        is_usual = (self._axis, self._sparse_label, self._from_logits, self._batch_axis) == (-1, True, False, 0)
        if (
            is_usual
            and self._weight is sample_weight is None
            and (loss := _joined.cross_entropy(pred, label)) is not None
        ):
            return loss
        log_p = pred if self._from_logits else F.log_softmax(pred, axis=self._axis)
        if self._sparse_label:
            likelihood = F.pick(log_p, label, axis=self._axis, keepdims=True)
        else:
            likelihood = F.sum(log_p * F.reshape_like(label, log_p), axis=self._axis, keepdims=True)
        return self._per_sample(-likelihood, sample_weight)


SigmoidBCELoss = SigmoidBinaryCrossEntropyLoss
SoftmaxCELoss = SoftmaxCrossEntropyLoss


class KLDivLoss(Loss):
    """The Kullback-Leibler divergence from log-probabilities or, without ``from_logits``, scores along ``axis``.

    MXNet 1.9 sums it over the classes, and 2.0 averages it.
    """

    def __init__(
        self,
        from_logits: bool = True,
        axis: int = -1,
        weight: float | None = None,
        batch_axis: int = 0,
        **kwargs: Unpack[BlockOptions],
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._from_logits, self._axis = from_logits, axis

    def hybrid_forward(self, F: Namespace, pred: Operand, label: Operand, sample_weight: Weights = None) -> Operand:
        log_q = pred if self._from_logits else F.log_softmax(pred, axis=self._axis)
        terms = _weighted(label * (F.log(label + _TINY) - log_q), self._weight, sample_weight)
        return (_batch_mean if dialect.revised_losses else _batch_sum)(terms, self._batch_axis)


class CTCLoss(Loss):
    """Connectionist temporal classification of unnormalized scores, whose last class is the blank.

    Without ``label_lengths``, each label ends at its first -1.
    """

    def __init__(
        self, layout: str = "NTC", label_layout: str = "NT", weight: float | None = None, **kwargs: Unpack[BlockOptions]
    ) -> None:
        self._layout = one_of(self, "layout", layout, ("NTC", "TNC"))
        self._label_layout = one_of(self, "label_layout", label_layout, ("NT", "TN"))
        super().__init__(weight, label_layout.index("N"), **kwargs)

    def hybrid_forward(
        self,
        F: Namespace,
        pred: Operand,
        label: Operand,
        pred_lengths: Operand | None = None,
        label_lengths: Operand | None = None,
        sample_weight: Weights = None,
    ) -> Operand:
        loss = F.CTCLoss(
            data=pred if self._layout == "TNC" else F.swapaxes(pred, dim1=0, dim2=1),
            label=label if self._label_layout == "NT" else F.swapaxes(label, dim1=0, dim2=1),
            data_lengths=pred_lengths,
            label_lengths=label_lengths,
            use_data_lengths=pred_lengths is not None,
            use_label_lengths=label_lengths is not None,
            blank_label="last",
        )
        return _weighted(loss, self._weight, sample_weight)


class _MarginLoss(Loss):
    def __init__(
        self, margin: float = 1, weight: float | None = None, batch_axis: int = 0, **kwargs: Unpack[BlockOptions]
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._margin = margin

    def _shortfall(self, F: Namespace, pred: Operand, label: Operand) -> Operand:
        return F.relu(self._margin - pred * F.reshape_like(label, pred))


class HingeLoss(_MarginLoss):
    """``max(0, margin - pred * label)``, for labels of -1 and 1."""

    def hybrid_forward(self, F: Namespace, pred: Operand, label: Operand, sample_weight: Weights = None) -> Operand:
        return self._per_sample(self._shortfall(F, pred, label), sample_weight)


class SquaredHingeLoss(_MarginLoss):
    """``max(0, margin - pred * label) ** 2``, for labels of -1 and 1."""

    def hybrid_forward(self, F: Namespace, pred: Operand, label: Operand, sample_weight: Weights = None) -> Operand:
        return self._per_sample(F.square(self._shortfall(F, pred, label)), sample_weight)


class TripletLoss(_MarginLoss):
    """How far ``positive`` is from being closer to ``pred`` than ``negative`` by ``margin``, in squared distance."""

    def hybrid_forward(
        self, F: Namespace, pred: Operand, positive: Operand, negative: Operand, sample_weight: Weights = None
    ) -> Operand:
        near, far = (F.square(F.reshape_like(other, pred) - pred) for other in (positive, negative))
        return _weighted(F.relu(_batch_sum(near - far, self._batch_axis) + self._margin), self._weight, sample_weight)


class PoissonNLLLoss(Loss):
    """The negative log-likelihood of counts, given log-rates or, without ``from_logits``, rates.

    ``compute_full`` adds Stirling's approximation of ``log(target!)``. MXNet 1.9 gives one mean for the whole batch.
    """

    def __init__(
        self,
        weight: float | None = None,
        from_logits: bool = True,
        batch_axis: int = 0,
        compute_full: bool = False,
        **kwargs: Unpack[BlockOptions],
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._from_logits, self._compute_full = from_logits, compute_full

    def hybrid_forward(
        self, F: Namespace, pred: Operand, target: Operand, sample_weight: Weights = None, epsilon: float = 1e-8
    ) -> Operand:
        target = F.reshape_like(target, pred)
        rate, log_rate = (F.exp(pred), pred) if self._from_logits else (pred, F.log(pred + epsilon))
        loss = rate - target * log_rate
        if self._compute_full:
            count = F.relu(target - 1.0) + 1  # the logarithm must stay finite even where it is not used
            stirling = (count + 0.5) * F.log(count) - count + math.log(2 * math.pi) / 2
            loss = loss + F.where(_holds(target, "greater", 1), stirling, F.zeros_like(stirling))
        if dialect.revised_losses:
            return self._per_sample(loss, sample_weight)
        return F.mean(_weighted(loss, self._weight, sample_weight))


class CosineEmbeddingLoss(Loss):
    """For pairs of vectors: ``1 - cosine`` where the label is 1, and ``max(0, cosine - margin)`` where it is -1.

    MXNet 1.9 gives a column and skips pairs with any other label; 2.0 gives a vector and takes those as -1.
    """

    def __init__(
        self, weight: float | None = None, batch_axis: int = 0, margin: float = 0, **kwargs: Unpack[BlockOptions]
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._margin = margin

    def _cosine_similarity(self, F: Namespace, x: Operand, y: Operand, axis: int = -1) -> Operand:
        lengths = call("_maximum_scalar", F.norm(x, axis=axis) * F.norm(y, axis=axis), scalar=_TINY)
        return F.reshape(F.sum(x * y, axis=axis) / lengths, shape=(-1, 1))

    def hybrid_forward(
        self, F: Namespace, input1: Operand, input2: Operand, label: Operand, sample_weight: Weights = None
    ) -> Operand:
        cosine = self._cosine_similarity(F, F.reshape_like(input1, input2), input2)
        label, apart = F.reshape(label, shape=(-1, 1)), F.relu(cosine - self._margin)
        alike = _holds(label, "equal", 1)
        if dialect.revised_losses:
            return self._per_sample(F.where(alike, 1 - cosine, apart), sample_weight)
        apart = F.where(_holds(label, "equal", -1), apart, F.zeros_like(apart))
        return _weighted(F.where(alike, 1 - cosine, apart), self._weight, sample_weight)


class SDMLLoss(Loss):
    """Smoothed deep metric learning: each row of ``x1`` should be nearest to the same row of ``x2``.

    The other rows of the batch share ``smoothing_parameter`` of the target's probability.
    """

    def __init__(
        self,
        smoothing_parameter: float = 0.3,
        weight: float | None = 1.0,
        batch_axis: int = 0,
        **kwargs: Unpack[BlockOptions],
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self.smoothing_parameter = smoothing_parameter
        self.kl_loss = KLDivLoss()

    def hybrid_forward(self, F: Namespace, x1: Operand, x2: Operand) -> Operand:
        if self._batch_axis:
            x1, x2 = (F.swapaxes(x, dim1=0, dim2=self._batch_axis) for x in (x1, x2))
        distances = F.sum(F.square(F.broadcast_sub(F.expand_dims(x1, axis=1), F.expand_dims(x2, axis=0))), axis=2)
        ones = F.ones_like(F.stop_gradient(distances))
        same = F.diag(F.diag(ones))
        others = F.broadcast_div(ones - same, F.sum(ones - same, axis=1, keepdims=True) + _TINY)
        target = same * (1 - self.smoothing_parameter) + others * self.smoothing_parameter
        return _weighted(self.kl_loss(F.log_softmax(-distances, axis=1), target), self._weight)
