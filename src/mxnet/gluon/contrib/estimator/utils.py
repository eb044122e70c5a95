"""Checks of the arguments of an ``Estimator`` and its handlers."""

from collections.abc import Sequence
from typing import TypeVar

from mxnet.base import _as_list
from mxnet.gluon.loss import Loss, SoftmaxCrossEntropyLoss
from mxnet.metric import Accuracy, CompositeEvalMetric, EvalMetric

Metrics = EvalMetric | Sequence[EvalMetric] | None
T = TypeVar("T")


def _checked(name: str, value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise ValueError(f"{name} must be a {kind.__name__}, not {value!r}")
    return value


def _check_metrics(metrics: Metrics) -> list[EvalMetric]:
    """List a metric, a composite's members, or a list of either."""
    listed = []
    for metric in () if metrics is None else _as_list(metrics):
        if not isinstance(metric, EvalMetric):
            raise ValueError(f"metrics must be an EvalMetric or a list of them, not {metric!r}")
        listed += _check_metrics(metric.metrics) if isinstance(metric, CompositeEvalMetric) else [metric]
    return listed


def _suggest_metric_for_loss(loss: Loss) -> EvalMetric | None:
    return Accuracy() if isinstance(loss, SoftmaxCrossEntropyLoss) else None
