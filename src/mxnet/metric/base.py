"""``EvalMetric``, the ways to make and combine metrics, and what the built-in ones share."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, ParamSpec, Protocol, Self, TypeAlias, TypeVar

import numpy
from torch import Tensor

from mixtape.core import dtypes
from mixtape.core.array import Array
from mxnet import registry
from mxnet._calls.keywords import reordered
from mxnet._dialect import dialect
from mxnet._types import ArrayLike, Number
from mxnet.base import _as_list
from mxnet.ndarray.ndarray import NDArray

__all__ = [
    "Caffe",
    "CompositeEvalMetric",
    "CustomMetric",
    "EvalMetric",
    "Loss",
    "Torch",
    "alias",
    "check_label_shapes",
    "create",
    "np",
    "register",
]

Names = Sequence[str] | None
MetricLike: TypeAlias = "str | EvalMetric | Scorer | Mapping[str, object] | Sequence[MetricLike]"
Score: TypeAlias = Number | numpy.ndarray | NDArray  # an array, where each class is scored
Scorer = Callable[..., Score | tuple[Score, int]]  # a score, or a total and a count
P = ParamSpec("P")


def check_label_shapes(labels: Any, preds: Any, wrap: bool = False, shape: bool = False) -> tuple[Any, Any]:
    """Require equal lengths or, with ``shape``, equal shapes. With ``wrap``, single arrays come back in lists."""
    sizes = (labels.shape, preds.shape) if shape else (len(labels), len(preds))
    if sizes[0] != sizes[1]:
        raise ValueError("Shape of labels {} does not match shape of predictions {}".format(*sizes))
    return (_as_list(labels), _as_list(preds)) if wrap else (labels, preds)


def tensor_of(values: ArrayLike) -> Tensor:
    """Read an array of MXNet's or NumPy's as a dense tensor; do not write to it."""
    tensor = values._read().to_dense() if isinstance(values, Array) else dtypes.tensor_from(values)
    return tensor.cpu() if tensor.is_mps else tensor  # metrics sum in float64


def tensor_pairs(labels: ArrayLike, preds: ArrayLike) -> list[tuple[Tensor, Tensor]]:
    """Pair each label with its prediction, on the prediction's device."""
    labels, preds = check_label_shapes(_as_list(labels), _as_list(preds))
    return [(tensor_of(label).to(pred.device), pred) for label, pred in zip(labels, map(tensor_of, preds))]


def classic_order(*names: str) -> Callable[[Callable[P, None]], Callable[P, None]]:
    """Give a constructor the order of positional arguments that it has in MXNet 1.9, in that dialect."""
    return reordered(1, *names, when=lambda: not dialect.revised_metrics)


def _chosen(arrays: Mapping[str, ArrayLike], names: Names) -> list[ArrayLike]:
    return list(arrays.values()) if names is None else [arrays[name] for name in names]


def _name_value_pairs(result: tuple[object, object]) -> list[tuple[str, float]]:
    return list(zip(*[part if isinstance(part, list) else [part] for part in result]))


class EvalMetric:
    """The base class. A subclass's ``update(labels, preds)`` adds to ``sum_metric`` and ``num_inst``.

    ``update_dict`` uses the arrays named in ``output_names`` and ``label_names``, and by default all. A metric with
    ``has_global_stats`` keeps a second pair of totals, which outlive ``reset_local``.

    ``get`` returns the name and ``sum_metric / num_inst``, and ``reset`` starts afresh.

    Example:
        >>> class Positive(mx.metric.EvalMetric):
        ...     def update(self, labels, preds):
        ...         self.sum_metric += int((preds[0] > 0).sum().asscalar())
        ...         self.num_inst += preds[0].size
        >>> metric = Positive("positive")
        >>> metric.update(None, [mx.nd.array([1, -1, 2, 3])])
        >>> metric.get()
        ('positive', 0.75)
    """

    # Defaults for a subclass whose reset sets only some of them.
    sum_metric: Any = 0.0
    global_sum_metric: Any = 0.0
    num_inst: Any = 0
    global_num_inst: Any = 0
    _has_global_stats = False

    def __init__(self, name: str, output_names: Names = None, label_names: Names = None, **kwargs: object) -> None:
        self.name, self.output_names, self.label_names = str(name), output_names, label_names
        self._has_global_stats = bool(kwargs.pop("has_global_stats", self._has_global_stats))
        self._kwargs = kwargs
        self.reset()

    def __str__(self) -> str:
        return f"EvalMetric: {dict(self.get_name_value())}"

    def get_config(self) -> dict[str, Any]:
        """Return the arguments from which ``create`` builds an equal metric."""
        names = {"name": self.name, "output_names": self.output_names, "label_names": self.label_names}
        return {**self._kwargs, "metric": type(self).__name__, **names}

    def update_dict(self, label: Mapping[str, ArrayLike], pred: Mapping[str, ArrayLike]) -> None:
        """``update`` from arrays by name."""
        self.update(_chosen(label, self.label_names), _chosen(pred, self.output_names))

    def update(self, labels: Any, preds: Any) -> None:
        """Take in a batch: a label and a prediction, or a list of each."""
        raise NotImplementedError(f"{type(self).__name__} must define update(labels, preds)")

    def reset(self) -> None:
        """Forget every batch."""
        self.num_inst = self.global_num_inst = 0
        self.sum_metric = self.global_sum_metric = 0.0

    def reset_local(self) -> None:
        """Forget every batch, except in ``get_global``."""
        self.num_inst, self.sum_metric = 0, 0.0

    def _add_to_sums(self, total: Score, count: int) -> None:
        self.sum_metric += total
        self.num_inst += count
        self.global_sum_metric += total
        self.global_num_inst += count

    def _value_of_mean(self, mean: float) -> float:
        return mean

    def _named_mean(self, total: float, count: int) -> tuple[str, float]:
        value = self._value_of_mean(total / count) if count else math.nan
        return self.name, float(value) if isinstance(value, numpy.generic) else value

    def get(self) -> tuple[Any, Any]:
        """Return the name and the score so far, which is NaN before any batch."""
        return self._named_mean(self.sum_metric, self.num_inst)

    def get_global(self) -> tuple[Any, Any]:
        """Like ``get``, since the last ``reset`` and not the last ``reset_local``."""
        return self._named_mean(self.global_sum_metric, self.global_num_inst) if self._has_global_stats else self.get()

    def get_name_value(self) -> list[tuple[str, float]]:
        """Return ``get`` as a list of (name, score)."""
        return _name_value_pairs(self.get())

    def get_global_name_value(self) -> list[tuple[str, float]]:
        """Return ``get_global`` as a list of (name, score)."""
        return _name_value_pairs(self.get_global())


register = registry.get_register_func(EvalMetric, "metric")
alias = registry.get_alias_func(EvalMetric, "metric")
_create = registry.get_create_func(EvalMetric, "metric")


def create(metric: MetricLike, *args: Any, **kwargs: Any) -> EvalMetric:
    """Make a metric from its name, from a function of NumPy's (label, pred), or from a list of any of these.

    Example:
        >>> mx.metric.create("top_k_accuracy", top_k=5).name
        'top_k_accuracy_5'
    """
    if isinstance(metric, list):
        return CompositeEvalMetric([create(each, *args, **kwargs) for each in metric])
    if callable(metric) and not isinstance(metric, EvalMetric):
        return CustomMetric(metric, *args, **kwargs)
    return _create(metric, *args, **kwargs)


class Averaged(EvalMetric):
    """A metric that is a mean, to which ``_measure`` gives each pair of arrays' total and count."""

    _has_global_stats = True

    def _measure(self, label: Tensor, pred: Tensor) -> tuple[float, int]:
        raise NotImplementedError

    def update(self, labels: ArrayLike, preds: ArrayLike) -> None:
        """Take in a batch: a label and a prediction, or a list of each."""
        for label, pred in tensor_pairs(labels, preds):
            self._add_to_sums(*self._measure(label, pred))


class _Summary(Protocol):
    @property
    def total_examples(self) -> int: ...
    def __add__(self, other: Self) -> Self: ...


Tally = TypeVar("Tally", bound=_Summary)


class Pooled(EvalMetric, Generic[Tally]):
    """A metric that is not a mean. It is scored on tallies that add up, or else is the mean of each batch's score."""

    _has_global_stats = True
    _by_batch = False
    metrics: Tally | None
    _overall: Tally | None

    def _tally(self, label: Tensor, pred: Tensor) -> Tally:
        """Summarize a pair of arrays."""
        raise NotImplementedError

    def _score(self, tally: Tally) -> Score:
        raise NotImplementedError

    def _no_tally(self) -> Tally | None:
        return None

    def _batches(self, tallies: list[Tally]) -> list[Tally]:
        return [sum(tallies[1:], tallies[0])] if tallies else []

    def update(self, labels: ArrayLike, preds: ArrayLike) -> None:
        """Take in a batch: a label and a prediction, or a list of each."""
        for tally in self._batches([self._tally(label, pred) for label, pred in tensor_pairs(labels, preds)]):
            if self._by_batch:
                self._add_to_sums(self._score(tally), 1)
                continue
            self.metrics, self._overall = (
                tally if old is None else old + tally for old in (self.metrics, self._overall)
            )
            self.num_inst, self.global_num_inst = self.metrics.total_examples, self._overall.total_examples
            self.sum_metric = self._score(self.metrics) * self.num_inst
            self.global_sum_metric = self._score(self._overall) * self.global_num_inst

    def reset(self) -> None:
        """Forget every batch."""
        super().reset()
        self.metrics, self._overall = self._no_tally(), None

    def reset_local(self) -> None:
        """Forget every batch, except in ``get_global``."""
        super().reset_local()
        self.metrics = self._no_tally()


@register
@alias("composite")
class CompositeEvalMetric(EvalMetric):
    """Several metrics as one, whose ``get`` returns a list of names and a list of scores.

    Example:
        >>> metric = mx.metric.CompositeEvalMetric(["mae", "mse"])
        >>> metric.update([mx.nd.array([0, 0])], [mx.nd.array([1, 3])])
        >>> [(name, float(score)) for name, score in metric.get_name_value()]
        [('mae', 2.0), ('mse', 5.0)]
    """

    def __init__(
        self,
        metrics: Sequence[MetricLike] | None = None,
        name: str = "composite",
        output_names: Names = None,
        label_names: Names = None,
    ) -> None:
        self.metrics: list[EvalMetric] = []  # so that the first ``reset``, for a subclass, leaves the given ones alone
        super().__init__(name, output_names, label_names)
        self.metrics = [create(metric) for metric in metrics or ()]

    def add(self, metric: MetricLike) -> None:
        """Add anything that ``create`` takes."""
        self.metrics.append(create(metric))

    def get_metric(self, index: int) -> EvalMetric:
        """Return one of the metrics."""
        return self.metrics[index]

    def update_dict(self, labels: Mapping[str, ArrayLike], preds: Mapping[str, ArrayLike]) -> None:
        """``update_dict`` each metric, with the arrays that this one's names allow."""
        allowed = [
            {name: array for name, array in arrays.items() if names is None or name in names}
            for arrays, names in ((labels, self.label_names), (preds, self.output_names))
        ]
        for metric in self.metrics:
            metric.update_dict(*allowed)

    def update(self, labels: ArrayLike | None, preds: ArrayLike) -> None:
        """``update`` each metric."""
        for metric in self.metrics:
            metric.update(labels, preds)

    def reset(self) -> None:
        """``reset`` each metric."""
        for metric in self.metrics:
            metric.reset()

    def reset_local(self) -> None:
        """``reset_local`` each metric."""
        for metric in self.metrics:
            metric.reset_local()

    @staticmethod
    def _joined(results: list[tuple[object, object]]) -> tuple[list[str], list[float]]:
        pairs = [pair for names, values in results for pair in zip(_as_list(names), _as_list(values))]
        return [name for name, _ in pairs], [value for _, value in pairs]

    def get(self) -> tuple[list[str], list[float]]:
        """Return all the names, and all the scores."""
        return self._joined([metric.get() for metric in self.metrics])

    def get_global(self) -> tuple[list[str], list[float]]:
        """Like ``get``, since the last ``reset`` and not the last ``reset_local``."""
        return self._joined([metric.get_global() for metric in self.metrics])

    def get_config(self) -> dict[str, Any]:
        """Return the arguments from which ``create`` builds an equal metric."""
        return {**super().get_config(), "metrics": [metric.get_config() for metric in self.metrics]}


@register
class Loss(EvalMetric):
    """The mean of the predictions, which are losses. Labels play no part.

    Example:
        >>> metric = mx.metric.Loss()
        >>> metric.update(None, mx.nd.array([1, 2]))
        >>> float(metric.get()[1])
        1.5
    """

    _has_global_stats = True
    _default_name = "loss"

    def __init__(self, name: str | None = None, output_names: Names = None, label_names: Names = None) -> None:
        super().__init__(self._default_name if name is None else name, output_names, label_names)

    def update(self, _: object, preds: ArrayLike) -> None:
        """Take in an array of losses, or a list of them."""
        for losses in map(tensor_of, _as_list(preds)):
            self._add_to_sums(losses.double().sum().item(), losses.numel())


@register
class Torch(Loss):
    """``Loss``, named for MXNet's Torch plug-in."""

    _default_name = "torch"


@register
class Caffe(Loss):
    """``Loss``, named for MXNet's Caffe plug-in."""

    _default_name = "caffe"


@register
class CustomMetric(EvalMetric):
    """The mean of ``feval(label, pred)`` on NumPy arrays, which returns a score or a (total, count).

    With ``allow_extra_outputs``, predictions beyond the labels are left out.

    Args:
        feval: The function.

    Example:
        >>> metric = mx.metric.CustomMetric(lambda label, pred: abs(label - pred).max(), name="worst")
        >>> metric.update([mx.nd.array([0, 0])], [mx.nd.array([1, 3])])
        >>> float(metric.get()[1])
        3.0
    """

    _has_global_stats = True

    def __init__(
        self,
        feval: Scorer,
        name: str | None = None,
        allow_extra_outputs: bool = False,
        output_names: Names = None,
        label_names: Names = None,
    ) -> None:
        if name is None:
            name = getattr(feval, "__name__", type(feval).__name__)
            name = f"custom({name})" if "<" in name else name
        super().__init__(name, output_names, label_names, feval=feval, allow_extra_outputs=allow_extra_outputs)
        self._feval, self._allow_extra_outputs = feval, allow_extra_outputs

    def update(self, labels: ArrayLike, preds: ArrayLike) -> None:
        """Take in a batch: a label and a prediction, or a list of each."""
        labels, preds = _as_list(labels), _as_list(preds)
        for pair in tensor_pairs(labels, preds[: len(labels)] if self._allow_extra_outputs else preds):
            result = self._feval(*[dtypes.numpy_view(tensor).copy() for tensor in pair])
            self._add_to_sums(*(result if isinstance(result, tuple) else (result, 1)))


def np(numpy_feval: Scorer, name: str | None = None, allow_extra_outputs: bool = False) -> CustomMetric:
    """Make a metric of a function of NumPy's (label, pred)."""
    return CustomMetric(numpy_feval, name, allow_extra_outputs)
