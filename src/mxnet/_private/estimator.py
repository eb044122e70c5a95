"""The private names of the Estimator and its handlers that are no step of their own work."""

import os
import re
import time
from collections.abc import Sequence

from mxnet.base import _as_list
from mxnet.context import Context
from mxnet.gluon.contrib import estimator as events
from mxnet.gluon.contrib.estimator import BatchProcessor, CheckpointHandler, Estimator, LoggingHandler, utils
from mxnet.gluon.contrib.estimator.event_handler import EventHandler
from mxnet.metric import EvalMetric
from mxnet.ndarray import NDArray

_ORDER = events.TrainBegin, events.EpochBegin, events.BatchBegin, events.BatchEnd, events.EpochEnd, events.TrainEnd


def _categorize_handlers(self: Estimator, event_handlers: Sequence[EventHandler]) -> tuple[list[EventHandler], ...]:
    return tuple([each for each in event_handlers if isinstance(each, event)] for event in _ORDER)


def _get_data_and_label(
    self: Estimator, batch: object, ctx: Sequence[Context], batch_axis: int = 0
) -> tuple[list[NDArray], ...]:
    return BatchProcessor()._get_data_and_label(batch, ctx, batch_axis)


def _find_max_iteration(
    self: CheckpointHandler, dir: str, prefix: str, start: str, end: str, saved_checkpoints: list[str] | None = None
) -> int:
    """Find the highest number between ``start`` and ``end`` in the names of the weights' files, or -1."""
    names = sorted(name for name in os.listdir(dir) if name.startswith(prefix) and name.endswith(".params"))
    matches = [match for name in names if (match := re.search(rf"{re.escape(start)}(\d+){re.escape(end)}", name))]
    if saved_checkpoints is not None:
        saved_checkpoints += [match.string.removesuffix(".params") for match in matches]
    return max((int(match[1]) for match in matches), default=-1)


def _check_metric_known(handler: EventHandler, metric: EvalMetric, known_metrics: Sequence[EvalMetric]) -> None:
    if metric not in known_metrics:
        raise ValueError(f"{type(handler).__name__} has the metric {metric.name!r}, which is none of the estimator's")


def _check_handler_metric_ref(handler: EventHandler, known_metrics: Sequence[EvalMetric]) -> None:
    for name, held in vars(handler).items():
        if "metric" in name or "monitor" in name:
            for metric in _as_list(held):
                if isinstance(metric, EvalMetric):
                    _check_metric_known(handler, metric, known_metrics)


def _interval_so_far(self: LoggingHandler) -> float:
    return time.time() - self._interval_start


def _set_interval(self: LoggingHandler, seconds: float) -> None:
    self._interval_start = time.time() - seconds


for _owner, _name, _member in (
    (Estimator, "_categorize_handlers", _categorize_handlers),
    (Estimator, "_get_data_and_label", _get_data_and_label),
    (CheckpointHandler, "_find_max_iteration", _find_max_iteration),
    (LoggingHandler, "log_interval_time", property(_interval_so_far, _set_interval)),
    (utils, "_check_metric_known", _check_metric_known),
    (utils, "_check_handler_metric_ref", _check_handler_metric_ref),
):
    setattr(_owner, _name, _member)
