"""Metrics of predicted classes and of their probabilities."""

from __future__ import annotations

import math
from collections import Counter

import numpy as np
import torch
from torch import Tensor

from mixtape.core.context import CPU
from mixtape.core.errors import ArgumentError
from mxnet._calls.keywords import one_of
from mxnet._dialect import dialect
from mxnet._types import ArrayLike
from mxnet.metric.base import Averaged, Names, Pooled, Score, alias, classic_order, register, tensor_of
from mxnet.numpy.creation import array

__all__ = [
    "F1",
    "MCC",
    "PCC",
    "Accuracy",
    "BinaryAccuracy",
    "CrossEntropy",
    "Fbeta",
    "NegativeLogLikelihood",
    "Perplexity",
    "TopKAccuracy",
]


def _flat_labels(label: Tensor, count: int) -> Tensor:
    if label.numel() != count:
        raise ArgumentError(f"Shape of labels {tuple(label.shape)} does not match the {count} predictions")
    return label.reshape(-1).long()


def _hits(label: Tensor, classes: Tensor) -> tuple[float, int]:
    return int((_flat_labels(label, classes.numel()) == classes.reshape(-1).long()).sum()), classes.numel()


def _above(pred: Tensor, threshold: ArrayLike) -> Tensor:
    return pred > (threshold if isinstance(threshold, int | float) else tensor_of(threshold).to(pred.device))


@register
@alias("acc")
class Accuracy(Averaged):
    """The share of right classes. Predictions are scores along ``axis``, or classes if they have the labels' shape.

    Example:
        >>> metric = mx.metric.Accuracy()
        >>> metric.update([mx.nd.array([1, 1])], [mx.nd.array([[0.1, 0.9], [0.8, 0.2]])])
        >>> float(metric.get()[1])
        0.5
    """

    def __init__(
        self, axis: int = 1, name: str = "accuracy", output_names: Names = None, label_names: Names = None
    ) -> None:
        super().__init__(name, output_names, label_names, axis=axis)
        self.axis = axis

    def _measure(self, label: Tensor, pred: Tensor) -> tuple[float, int]:
        return _hits(label, pred if pred.shape == label.shape else pred.argmax(self.axis))


@register
@alias("top_k_accuracy", "top_k_acc")
class TopKAccuracy(Averaged):
    """The share of labels that are among their row's ``top_k`` highest scores."""

    def __init__(
        self, top_k: int = 1, name: str = "top_k_accuracy", output_names: Names = None, label_names: Names = None
    ) -> None:
        super().__init__(name, output_names, label_names, top_k=top_k)
        self.top_k, self.name = top_k, f"{name.removesuffix(f'_{top_k}')}_{top_k}"

    def _measure(self, label: Tensor, pred: Tensor) -> tuple[float, int]:
        if pred.ndim != 2:
            raise ArgumentError(f"{self.name} needs a row of scores for each label, not shape {tuple(pred.shape)}")
        best = pred.topk(min(self.top_k, pred.shape[1])).indices
        return int((best == _flat_labels(label, len(pred))[:, None]).sum()), len(pred)


@register
class BinaryAccuracy(Averaged):
    """The share of right answers, where a prediction above ``threshold`` means 1. An array has one for each column."""

    def __init__(
        self,
        name: str = "binary_accuracy",
        output_names: Names = None,
        label_names: Names = None,
        threshold: ArrayLike = 0.5,
    ) -> None:
        super().__init__(name, output_names, label_names, threshold=threshold)
        self.threshold = threshold

    def _measure(self, label: Tensor, pred: Tensor) -> tuple[float, int]:
        return _hits(label, _above(pred, self.threshold))


def _ratio(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    return numerator / np.where(denominator == 0, 1, denominator)


class Counts:
    """For each class: how often it was the label, the prediction, and both. With ``binary``, class 1 is scored."""

    pairs: Counter[tuple[int, int]] = Counter()  # by prediction and label; only PCC counts them

    def __init__(self, table: np.ndarray, total_examples: int, binary: bool = False) -> None:
        self.table, self.total_examples, self.binary = table, total_examples, binary

    @classmethod
    def of_classes(cls, label: Tensor, chosen: Tensor, classes: int, binary: bool = False) -> Counts:
        """Count predictions that name one class each, of at least ``classes``."""
        label, chosen = _flat_labels(label, chosen.numel()), chosen.reshape(-1).long()
        both = torch.cat((label, chosen, label.new_tensor([classes - 1])))
        if both.min() < 0 or (binary and both.max() > 1):
            raise ValueError("binary classification takes the labels 0 and 1" if binary else "a class is negative")
        table = [x.bincount(minlength=int(both.max()) + 1).tolist() for x in (label, chosen, label[label == chosen])]
        return cls(np.array(table, float), len(label), binary)

    def __add__(self, other: Counts) -> Counts:
        narrow, wide = sorted((self.table, other.table), key=np.size)
        table = wide + np.pad(narrow, ((0, 0), (0, wide.shape[1] - narrow.shape[1])))
        total = Counts(table, self.total_examples + other.total_examples, self.binary)
        total.pairs = self.pairs + other.pairs
        return total

    @property
    def _scored(self) -> np.ndarray:
        return self.table[:, 1] if self.binary else self.table

    @property
    def true_positives(self) -> np.ndarray:
        """How often it was both the label and the prediction."""
        return self._scored[2]

    @property
    def false_positives(self) -> np.ndarray:
        """How often it was the prediction, but not the label."""
        return self._scored[1] - self._scored[2]

    @property
    def false_negatives(self) -> np.ndarray:
        """How often it was the label, but not the prediction."""
        return self._scored[0] - self._scored[2]

    @property
    def true_negatives(self) -> np.ndarray:
        """How often it was neither."""
        return self.total_examples - self._scored[0] - self.false_positives

    @property
    def precision(self) -> np.ndarray:
        """The share of predictions that were right."""
        return _ratio(self._scored[2], self._scored[1])

    @property
    def recall(self) -> np.ndarray:
        """The share of labels that were found."""
        return _ratio(self._scored[2], self._scored[0])

    @property
    def micro_precision(self) -> np.ndarray:
        """``precision`` for all classes as one."""
        return _ratio(self._scored[2].sum(), self._scored[1].sum())

    @property
    def micro_recall(self) -> np.ndarray:
        """``recall`` for all classes as one."""
        return _ratio(self._scored[2].sum(), self._scored[0].sum())

    def fbeta(self, beta: float = 1, merged: bool = False) -> np.ndarray:
        """Return the weighted harmonic mean of both: for each class, or for all as one."""
        labels, predictions, hits = self._scored.reshape(3, -1).sum(1) if merged else self._scored
        return _ratio((1 + beta**2) * hits, beta**2 * labels + predictions)

    fscore = property(fbeta)
    micro_fscore = property(lambda self: self.fbeta(merged=True))

    def correlation(self, undefined: float) -> float:
        """Return Matthews' coefficient, in Gorodkin's form for any number of classes."""
        (labels, predictions, hits), n = self.table, self.total_examples
        spread = math.sqrt((n * n - labels @ labels) * (n * n - predictions @ predictions))
        return (n * hits.sum() - labels @ predictions) / spread if spread else undefined


def _binary_counts(label: Tensor, pred: Tensor, threshold: ArrayLike = 0.5) -> Counts:
    if pred.ndim < 2 or pred.shape[-1] == 1:
        chosen = _above(pred, threshold)
    elif not dialect.revised_metrics and isinstance(threshold, float) and threshold == 0.5:
        chosen = pred.argmax(1)  # which serves for scores as well as for probabilities
    elif pred.shape[-1] == 2:
        chosen = _above(pred[..., 1], threshold)
    else:
        raise ValueError(f"binary classification takes 1 or 2 scores a sample, not shape {tuple(pred.shape)}")
    return Counts.of_classes(label, chosen, 2, binary=True)


_BY_DIALECT = "default"


@register
class F1(Pooled[Counts]):
    """The harmonic mean of precision and recall, for a ``binary``, ``multiclass`` or ``multilabel`` ``class_type``.

    ``average`` is ``micro`` to count all classes as one, ``macro`` for the mean of their scores, or None for each.
    In MXNet 1.9 the default is ``macro``, which for a binary problem is the mean of the batches' scores.
    """

    beta: float = 1

    @classic_order("name", "output_names", "label_names", "average")
    def __init__(
        self,
        name: str = "f1",
        output_names: Names = None,
        label_names: Names = None,
        class_type: str = "binary",
        threshold: ArrayLike = 0.5,
        average: str | None = _BY_DIALECT,
    ) -> None:
        classic = class_type == "binary" and not dialect.revised_metrics
        average = ("macro" if classic else "micro") if average == _BY_DIALECT else average
        self.class_type = one_of("class_type", class_type, "binary", "multiclass", "multilabel")
        super().__init__(name, output_names, label_names, class_type=class_type, threshold=threshold, average=average)
        self.average, self.threshold = one_of("average", average, "micro", "macro", None), threshold
        self._by_batch = classic and average == "macro"

    def _no_tally(self) -> Counts:
        """Programs read the precision and the recall from ``metrics`` at any time."""
        is_binary = self.class_type == "binary"
        return Counts(np.zeros((3, 2 * is_binary)), 0, is_binary)

    def _tally(self, label: Tensor, pred: Tensor) -> Counts:
        if self.class_type == "binary":
            return _binary_counts(label, pred, self.threshold)
        classes = pred.shape[-1]
        if self.class_type == "multiclass":
            if (label >= classes).any():
                raise ValueError(f"{self.name}: a label is {int(label.max())}, but there are {classes} classes")
            return Counts.of_classes(label, pred.argmax(-1), classes)
        actual = _flat_labels(label, pred.numel()).reshape(-1, classes) == 1
        chosen = _above(pred, self.threshold).reshape(-1, classes)
        return Counts(np.array([x.sum(0).tolist() for x in (actual, chosen, actual & chosen)], float), len(actual))

    def _score(self, tally: Counts) -> Score:
        scores = tally.fbeta(self.beta, merged=self.average == "micro")
        if self.average is None:
            return array(np.atleast_1d(scores), "float64", CPU) if dialect.revised_metrics else scores
        return float(np.mean(scores))


@register
class Fbeta(F1):
    """``F1`` in which recall counts ``beta`` times as much as precision."""

    def __init__(
        self,
        name: str = "fbeta",
        output_names: Names = None,
        label_names: Names = None,
        class_type: str = "binary",
        beta: float = 1,
        threshold: ArrayLike = 0.5,
        average: str | None = "micro",
    ) -> None:
        super().__init__(name, output_names, label_names, class_type=class_type, threshold=threshold, average=average)
        self.beta = self._kwargs["beta"] = beta


@register
class MCC(Pooled[Counts]):
    """Matthews' correlation coefficient of a binary problem.

    ``average`` is ``macro`` for the mean of the batches' scores, MXNet 1.9's default, or ``micro`` to pool them.
    """

    def __init__(
        self, name: str = "mcc", output_names: Names = None, label_names: Names = None, average: str | None = None
    ) -> None:
        average = one_of("average", average or ("micro" if dialect.revised_metrics else "macro"), "micro", "macro")
        super().__init__(name, output_names, label_names, average=average)
        self._by_batch = average == "macro"

    def _tally(self, label: Tensor, pred: Tensor) -> Counts:
        return _binary_counts(label, pred)

    def _score(self, tally: Counts) -> float:
        return tally.correlation(undefined=0)


def _confusions(counts: Counts | None) -> np.ndarray:
    matrix = np.zeros((2 if counts is None else counts.table.shape[1],) * 2)
    for pair, times in counts.pairs.items() if counts else ():
        matrix[pair] = times
    return matrix


@register
class PCC(Pooled[Counts]):
    """Matthews' correlation coefficient for any number of classes. Predictions are scores, or else classes."""

    def __init__(
        self, name: str = "pcc", output_names: Names = None, label_names: Names = None, has_global_stats: bool = True
    ) -> None:
        super().__init__(name, output_names, label_names, has_global_stats=has_global_stats)

    def _tally(self, label: Tensor, pred: Tensor) -> Counts:
        chosen = pred if pred.shape == label.shape else pred.argmax(1)
        counts = Counts.of_classes(label, chosen, 2)
        classes = counts.table.shape[1]
        codes, times = (chosen.reshape(-1).long() * classes + label.reshape(-1).long()).unique(return_counts=True)
        counts.pairs = Counter({divmod(code, classes): n for code, n in zip(codes.tolist(), times.tolist())})
        return counts

    @property
    def lcm(self) -> np.ndarray:
        """The confusion matrix since the last ``reset_local``: a row for each prediction, a column for each label."""
        return _confusions(self.metrics)

    @property
    def gcm(self) -> np.ndarray:
        """The confusion matrix since the last ``reset``."""
        return _confusions(self._overall)

    def _score(self, tally: Counts) -> float:
        return tally.correlation(undefined=math.nan)


@register
@alias("ce")
class CrossEntropy(Averaged):
    """The mean of ``-log`` of the label's probability along ``axis``, which ``eps`` keeps above 0.

    Samples whose label is ``ignore_label`` do not count. With ``from_logits``, a softmax makes the probabilities.
    """

    _adds_eps = True

    @classic_order("eps", "name", "output_names", "label_names")
    def __init__(
        self,
        eps: float = 1e-12,
        ignore_label: int | None = None,
        axis: int = -1,
        from_logits: bool = False,
        name: str = "cross-entropy",
        output_names: Names = None,
        label_names: Names = None,
    ) -> None:
        super().__init__(
            name, output_names, label_names, eps=eps, ignore_label=ignore_label, axis=axis, from_logits=from_logits
        )
        self.eps, self.ignore_label, self.axis, self.from_logits = eps, ignore_label, axis, from_logits

    def _measure(self, label: Tensor, pred: Tensor) -> tuple[float, int]:
        rows = (pred.softmax(self.axis) if self.from_logits else pred).movedim(self.axis, -1)
        rows = rows.reshape(-1, rows.shape[-1])
        label, samples = _flat_labels(label, len(rows)), torch.arange(len(rows), device=rows.device)
        if self.ignore_label is not None:
            samples = samples[label != self.ignore_label]
        label = label[samples]
        if len(label) and not -rows.shape[1] <= label.min() <= label.max() < rows.shape[1]:
            raise ValueError(f"{self.name}: a label is outside the {rows.shape[1]} classes")
        chances = rows[samples, label].double()
        chances = chances + self.eps if self._adds_eps and not dialect.revised_metrics else chances.clamp_min(self.eps)
        return -chances.log().sum().item(), len(samples)


@register
@alias("nll_loss")
class NegativeLogLikelihood(CrossEntropy):
    """``CrossEntropy`` under another name."""

    def __init__(
        self, eps: float = 1e-12, name: str = "nll-loss", output_names: Names = None, label_names: Names = None
    ) -> None:
        super().__init__(eps, name=name, output_names=output_names, label_names=label_names)
        self._kwargs = {"eps": eps}


@register
class Perplexity(CrossEntropy):
    """The exponential of ``CrossEntropy``. ``eps`` is 1e-10 by default in MXNet 1.9, and 1e-12 in 2.0."""

    _adds_eps = False

    @classic_order("ignore_label", "axis", "name", "output_names", "label_names")
    def __init__(
        self,
        eps: float | None = None,
        ignore_label: int | None = None,
        axis: int = -1,
        from_logits: bool = False,
        name: str = "perplexity",
        output_names: Names = None,
        label_names: Names = None,
    ) -> None:
        super().__init__(
            (1e-12 if dialect.revised_metrics else 1e-10) if eps is None else eps,
            ignore_label=ignore_label,
            axis=axis,
            from_logits=from_logits,
            name=name,
            output_names=output_names,
            label_names=label_names,
        )

    def _value_of_mean(self, mean: float) -> float:
        return math.exp(mean)
