"""The events of an ``Estimator``'s loop, and the built-in handlers.

A handler inherits from the events that it wants. Handlers run by rising ``priority``, which is 0 if they have none.
"""

from __future__ import annotations

import math
import os
import re
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack

import numpy as np

from mixtape.core.errors import MXNetError, warn
from mixtape.formats import files
from mxnet.base import _as_list
from mxnet.gluon.contrib.estimator.utils import Metrics, _check_metrics, _checked
from mxnet.metric import CompositeEvalMetric, EvalMetric, Loss
from mxnet.ndarray.ndarray import NDArray

if TYPE_CHECKING:
    from mxnet.gluon.contrib.estimator.estimator import Estimator

__all__ = [
    "BatchBegin",
    "BatchEnd",
    "CheckpointHandler",
    "EarlyStoppingHandler",
    "EpochBegin",
    "EpochEnd",
    "GradientUpdateHandler",
    "LoggingHandler",
    "MetricHandler",
    "StoppingHandler",
    "TrainBegin",
    "TrainEnd",
    "ValidationHandler",
]


class BatchDetails(TypedDict, total=False):
    """The keywords of ``batch_end``: the batch, and what the ``BatchProcessor`` made of it."""

    batch: object
    pred: Sequence[NDArray]
    label: Sequence[NDArray]
    loss: Sequence[NDArray]


class EventHandler:
    """The base of every event."""


class TrainBegin(EventHandler):
    """A handler for the start of ``fit``."""

    def train_begin(self, estimator: Estimator, *args: object, **kwargs: object) -> object:
        """Called once, before the first epoch."""


class TrainEnd(EventHandler):
    """A handler for the end of ``fit``."""

    def train_end(self, estimator: Estimator, *args: object, **kwargs: object) -> object:
        """Called once, after the last epoch."""


class EpochBegin(EventHandler):
    """A handler for the start of each epoch."""

    def epoch_begin(self, estimator: Estimator, *args: object, **kwargs: object) -> object:
        """Called before an epoch's first batch."""


class EpochEnd(EventHandler):
    """A handler for the end of each epoch."""

    def epoch_end(self, estimator: Estimator, *args: object, **kwargs: object) -> bool | None:
        """Return True to stop training."""
        return False


class BatchBegin(EventHandler):
    """A handler for the start of each batch."""

    def batch_begin(self, estimator: Estimator, *args: object, **kwargs: object) -> object:
        """Called with ``batch``."""


class BatchEnd(EventHandler):
    """A handler for the end of each batch."""

    def batch_end(self, estimator: Estimator, *args: object, **kwargs: Unpack[BatchDetails]) -> bool | None:
        """Called with ``batch``, ``pred``, ``label`` and ``loss``. Return True to end the epoch."""
        return False


Handlers = EventHandler | Sequence[EventHandler] | None


def _check_event_handlers(handlers: Handlers) -> list[EventHandler]:
    return [_checked("an event handler", each, EventHandler) for each in _as_list(handlers or [])]


def _samples(losses: NDArray | Sequence[NDArray], axis: int = 0) -> int:
    # A loss has the batch as its only axis, wherever the data has it.
    return sum(loss.shape[min(axis, loss.ndim - 1)] if loss.ndim else 1 for loss in _as_list(losses))


class _Counting(TrainBegin, BatchEnd, EpochEnd):
    """Counts batches and epochs, and calls ``_act`` at the end of every ``batch_period`` and ``epoch_period``."""

    current_batch = current_epoch = 0
    batch_period: int | None = None
    epoch_period: int | None = None

    def _act(self, estimator: Estimator, epoch: int, batch: int) -> None:
        raise NotImplementedError

    def train_begin(self, estimator: Estimator, *args: object, **kwargs: object) -> None:
        self.current_batch = self.current_epoch = 0

    def batch_end(self, estimator: Estimator, *args: object, **kwargs: object) -> bool | None:
        self.current_batch += 1
        if self.batch_period and self.current_batch % self.batch_period == 0:
            self._act(estimator, self.current_epoch, self.current_batch - 1)
        return None

    def epoch_end(self, estimator: Estimator, *args: object, **kwargs: object) -> bool | None:
        self.current_epoch += 1
        if self.epoch_period and self.current_epoch % self.epoch_period == 0:
            self._act(estimator, self.current_epoch - 1, self.current_batch)
        return None


class StoppingHandler(_Counting):
    """Stops after ``max_epoch`` epochs or ``max_batch`` batches, or else after those that ``fit`` was given."""

    def __init__(self, max_epoch: int | None = None, max_batch: int | None = None) -> None:
        self._limits = self.max_epoch, self.max_batch = max_epoch, max_batch

    @property
    def stop_training(self) -> bool:
        """Whether a limit is reached."""
        return self.current_epoch == self.max_epoch or self.current_batch == self.max_batch

    def train_begin(self, estimator: Estimator, *args: object, **kwargs: object) -> None:
        """Start counting."""
        super().train_begin(estimator)
        self.max_epoch, self.max_batch = self._limits[0] or estimator.max_epoch, self._limits[1] or estimator.max_batch

    def batch_end(self, estimator: Estimator, *args: object, **kwargs: object) -> bool:
        """Count the batch."""
        super().batch_end(estimator)
        return self.stop_training

    def epoch_end(self, estimator: Estimator, *args: object, **kwargs: object) -> bool:
        """Count the epoch."""
        super().epoch_end(estimator)
        return self.stop_training


class GradientUpdateHandler(BatchEnd):
    """Takes the trainer's step after each batch."""

    def __init__(self, priority: float = -2000) -> None:
        self.priority = priority

    def batch_end(self, estimator: Estimator, *args: object, **kwargs: Unpack[BatchDetails]) -> None:
        """Step, for as many samples as have a loss."""
        estimator.trainer.step(_samples(kwargs["loss"], estimator.batch_axis))


class MetricHandler(EpochBegin, BatchEnd):
    """Keeps metrics over each epoch. A ``Loss`` metric gets the loss, and any other the predictions."""

    def __init__(self, metrics: Metrics, priority: float = -1000) -> None:
        self.metrics, self.priority = _check_metrics(metrics), priority

    def epoch_begin(self, estimator: Estimator, *args: object, **kwargs: object) -> None:
        """Reset the metrics."""
        for metric in self.metrics:
            metric.reset()

    def batch_end(self, estimator: Estimator, *args: object, **kwargs: Unpack[BatchDetails]) -> None:
        """Update the metrics."""
        for metric in self.metrics:
            metric.update(kwargs["label"], kwargs["loss" if isinstance(metric, Loss) else "pred"])


@dataclass(eq=False, repr=False)
class ValidationHandler(_Counting):
    """Calls ``eval_fn``, such as ``Estimator.evaluate``, after every ``epoch_period`` and ``batch_period``."""

    val_data: Iterable[object]
    eval_fn: Callable[..., object]
    epoch_period: int | None = 1
    batch_period: int | None = None
    priority: float = -1000
    event_handlers: Handlers = None

    def _act(self, estimator: Estimator, epoch: int, batch: int) -> None:
        self.eval_fn(val_data=self.val_data, batch_axis=estimator.batch_axis, event_handlers=self.event_handlers)


class LoggingHandler(TrainBegin, TrainEnd, EpochBegin, EpochEnd, BatchBegin, BatchEnd):
    """Logs times and metrics after each epoch and, if ``log_interval`` is a number, every so many batches."""

    def __init__(self, log_interval: int | str = "epoch", metrics: Metrics = None, priority: float = math.inf) -> None:
        if log_interval != "epoch" and not (isinstance(log_interval, int) and log_interval > 0):
            raise ValueError(f"log_interval must be 'epoch' or a number of batches, not {log_interval!r}")
        self.log_interval, self.metrics, self.priority = log_interval, _check_metrics(metrics), priority
        self.batch_index = self.current_epoch = self.processed_samples = 0
        self.train_start = self.epoch_start = self._interval_start = time.time()

    def _log(self, estimator: Estimator, heading: str) -> None:
        scores = [pair for metric in self.metrics for pair in metric.get_name_value()]
        texts = [f"{name}: {value:.4f}" if isinstance(value, float) else f"{name}: {value}" for name, value in scores]
        estimator.logger.info(f"{heading} {', '.join(texts)}".rstrip(", "))

    def train_begin(self, estimator: Estimator, *args: object, **kwargs: object) -> None:
        """Log the optimizer and the length of the run."""
        self.current_epoch = self.processed_samples = 0
        self.train_start, trainer = time.time(), estimator.trainer
        length = f"{estimator.max_epoch} epochs" if estimator.max_epoch else f"{estimator.max_batch} batches"
        optimizer = f"{type(trainer.optimizer).__name__} with current learning rate {trainer.learning_rate:.4f}"
        estimator.logger.info(f"Training begin: using optimizer {optimizer} ")
        estimator.logger.info(f"Train for {length}.")

    def train_end(self, estimator: Estimator, *args: object, **kwargs: object) -> None:
        """Log the time and the last scores."""
        seconds = int(time.time() - self.train_start)
        self._log(estimator, f"Train finished using total {seconds}s with {self.current_epoch} epochs.")

    def epoch_begin(self, estimator: Estimator, *args: object, **kwargs: object) -> None:
        """Start the epoch's clock, and say whether it trains or validates."""
        if any("training" in metric.name for metric in self.metrics):
            rate = estimator.trainer.learning_rate
            estimator.logger.info(f"[Epoch {self.current_epoch}] Begin, current learning rate: {rate:.4f}")
        else:
            estimator.logger.info("Validation Begin")
        self.batch_index = 0
        self.epoch_start = self._interval_start = time.time()

    def epoch_end(self, estimator: Estimator, *args: object, **kwargs: object) -> None:
        """Log the epoch's time and scores."""
        self._log(estimator, f"[Epoch {self.current_epoch}] Finished in {time.time() - self.epoch_start:.3f}s,")
        self.current_epoch, self.batch_index = self.current_epoch + 1, 0

    def batch_end(self, estimator: Estimator, *args: object, **kwargs: Unpack[BatchDetails]) -> None:
        """Log the scores so far, if it is time."""
        if isinstance(self.log_interval, int):
            self.processed_samples += _samples(kwargs["loss"])
            if self.batch_index % self.log_interval == 0:
                elapsed, self._interval_start = time.time() - self._interval_start, time.time()
                where = f"[Epoch {self.current_epoch}][Batch {self.batch_index}][Samples {self.processed_samples}]"
                self._log(estimator, f"{where} time/interval: {elapsed:.3f}s")
        self.batch_index += 1


def _direction(monitor: object, mode: str) -> int:
    """Return 1 if a higher score is better, and else -1."""
    if not isinstance(monitor, EvalMetric) or isinstance(monitor, CompositeEvalMetric):
        raise ValueError(f"monitor must be one of the estimator's train_metrics or val_metrics, not {monitor!r}")
    if mode not in ("auto", "min", "max"):
        warn(f"mode {mode!r} is unknown, and taken as auto; there are also min and max", RuntimeWarning)
    rises = re.search("acc|f1|fbeta|mcc|pcc|pearson|cos_sim", monitor.name.lower()) and not isinstance(monitor, Loss)
    return 1 if mode == "max" or (mode != "min" and rises) else -1


class _Comparing:
    _sign: int

    @property
    def monitor_op(self) -> Callable[[float, float], bool | np.bool_]:
        """Tells whether its first score is better than its second: NumPy's ``greater`` or ``less``."""
        return np.greater if self._sign > 0 else np.less

    @monitor_op.setter
    def monitor_op(self, is_better: Callable[[float, float], bool | np.bool_]) -> None:
        self._sign = 1 if is_better(1, 0) else -1


def _watched(monitor: EvalMetric) -> float | None:
    name, value = monitor.get()
    if math.isnan(value):
        warn(f"{name} is NaN; is it one of the estimator's train_metrics or val_metrics?", RuntimeWarning)
    return None if math.isnan(value) else value


@dataclass(eq=False, repr=False)
class CheckpointHandler(_Counting, _Comparing):
    """Saves ``<model_prefix>-epoch<E>batch<B>.params`` and ``.states``, and keeps the last ``max_checkpoints``.

    With ``save_best`` it also keeps ``<model_prefix>-best``, by ``monitor``; the ``auto`` ``mode`` takes accuracies
    and correlations to be better when higher. With ``resume_from_checkpoint``, ``fit`` loads the latest checkpoint and
    runs what is left. A hybridized net's graph goes to ``<model_prefix>-symbol.json``.
    """

    model_dir: str | os.PathLike[str]
    model_prefix: str = "model"
    monitor: EvalMetric | None = None
    verbose: int = 0
    save_best: bool = False
    mode: str = "auto"
    epoch_period: int | None = 1
    batch_period: int | None = None
    max_checkpoints: int = 5
    resume_from_checkpoint: bool = False

    def __post_init__(self) -> None:
        self._sign = _direction(self.monitor, self.mode) if self.save_best else 1
        self.best = -self._sign * math.inf
        self.saved_checkpoints: list[str] = []
        self.trained_epoch = self.trained_batch = -1  # the numbers of the checkpoint that it resumed from
        self._reached, self._graph_is_saved = (0, 0), False
        os.makedirs(self.model_dir, exist_ok=True)

    def _path(self, stem: str, suffix: str) -> Path:
        return Path(self.model_dir, stem + suffix)

    def train_begin(self, estimator: Estimator, *args: object, **kwargs: object) -> None:
        """Resume, if that was asked for and there is a checkpoint."""
        super().train_begin(estimator)
        self.best, self._graph_is_saved = -self._sign * math.inf, False
        if self.resume_from_checkpoint:
            self._resume_from_checkpoint(estimator)

    def _resume_from_checkpoint(self, estimator: Estimator) -> None:
        pattern = re.compile(rf"({re.escape(self.model_prefix)}-epoch(\d+)batch(\d+))\.params")
        matches = filter(None, map(pattern.fullmatch, os.listdir(self.model_dir)))
        found = sorted((int(match[2]), int(match[3]), match[1]) for match in matches)
        if not found:
            estimator.logger.info("CheckpointHandler: no checkpoint found, so training starts from the beginning")
            return
        # A name counts the batches that are done if it was saved after an epoch, and one less after a batch.
        epoch, batch, stem = found[-1]
        self.trained_epoch, self.trained_batch = epoch, batch
        unit = "max_epoch" if estimator.max_epoch else "max_batch"
        if self.batch_period if estimator.max_epoch else self.epoch_period:
            other = "batch_period" if estimator.max_epoch else "epoch_period"
            raise ValueError(f"to resume a fit by {unit.removeprefix('max_')}, {other} must be None")
        self.current_epoch, self.current_batch = (epoch + 1, batch) if estimator.max_epoch else (epoch, batch + 1)
        left = getattr(estimator, unit) - (self.current_epoch if estimator.max_epoch else self.current_batch)
        if left <= 0:
            raise ValueError(f"checkpoint {stem} is at the end of the run already; there is nothing to resume")
        estimator.net.load_parameters(self._path(stem, ".params"), ctx=estimator.context)
        estimator.trainer.load_states(self._path(stem, ".states"))
        setattr(estimator, unit, left)
        self.saved_checkpoints = [stem for *_, stem in found]
        estimator.logger.info(f"CheckpointHandler: resumed from {stem}")

    def _save_params_and_trainer(self, estimator: Estimator, file_prefix: str) -> None:
        # The weights come last, since they are what marks a checkpoint as whole.
        with files.together():
            estimator.trainer.save_states(self._path(file_prefix, ".states"))
            estimator.net.save_parameters(self._path(file_prefix, ".params"))
        if self.verbose:
            estimator.logger.info(f"CheckpointHandler: saved {self._path(file_prefix, '.params')}")

    def _save_symbol(self, estimator: Estimator) -> None:
        self._graph_is_saved = True
        if getattr(estimator.net, "_active", False):
            try:
                estimator.net._as_symbols()[1].save(self._path(self.model_prefix, "-symbol.json"))
            except files.FileError:
                raise
            except MXNetError as error:
                estimator.logger.info(f"CheckpointHandler: the graph is not saved: {error}")

    def _act(self, estimator: Estimator, epoch: int, batch: int) -> None:
        self._reached = epoch, batch
        self._save_checkpoint(estimator)

    def _save_checkpoint(self, estimator: Estimator) -> None:
        epoch, batch = self._reached
        stem = f"{self.model_prefix}-epoch{epoch}batch{batch}"
        with files.together():
            self._save_params_and_trainer(estimator, stem)
            if not self._graph_is_saved:
                self._save_symbol(estimator)
        self.saved_checkpoints = [*[other for other in self.saved_checkpoints if other != stem], stem]
        while len(self.saved_checkpoints) > self.max_checkpoints:
            oldest = self.saved_checkpoints.pop(0)
            for suffix in (".params", ".states"):
                self._path(oldest, suffix).unlink(missing_ok=True)
        if not self.save_best or self.monitor is None:
            return
        value = _watched(self.monitor)
        if value is not None and self._sign * value > self._sign * self.best:
            if self.verbose:
                change = f"{self.monitor.name} improved from {self.best:.5f} to {value:.5f}"
                estimator.logger.info(f"[Epoch {epoch}] CheckpointHandler: {change}")
            self.best = value
            self._save_params_and_trainer(estimator, f"{self.model_prefix}-best")


class EarlyStoppingHandler(TrainBegin, EpochEnd, TrainEnd, _Comparing):
    """Stops once ``patience`` epochs in a row do not beat the best ``monitor`` or ``baseline`` by ``min_delta``."""

    def __init__(
        self,
        monitor: EvalMetric,
        min_delta: float = 0,
        patience: int = 0,
        mode: str = "auto",
        baseline: float | None = None,
    ) -> None:
        self._sign = _direction(monitor, mode)
        self.monitor, self.min_delta, self.patience, self.baseline = monitor, min_delta, patience, baseline
        self._start_afresh()

    def train_begin(self, estimator: Estimator, *args: object, **kwargs: object) -> None:
        """Forget any earlier run."""
        self._start_afresh()

    def _start_afresh(self) -> None:
        self.wait = self.stopped_epoch = self.current_epoch = 0
        self.stop_training = False
        self.best = -self._sign * math.inf if self.baseline is None else self.baseline

    def epoch_end(self, estimator: Estimator, *args: object, **kwargs: object) -> bool:
        """Compare the score with the best."""
        value = _watched(self.monitor)
        if value is not None and self._sign * (value - self.best) > self.min_delta:
            self.best, self.wait = value, 0
        elif value is not None:
            self.wait += 1
            if self.wait >= self.patience:
                self.stop_training, self.stopped_epoch = True, self.current_epoch
        self.current_epoch += 1
        return self.stop_training

    def train_end(self, estimator: Estimator, *args: object, **kwargs: object) -> None:
        """Say why training stopped early, if it did."""
        if self.stop_training:
            estimator.logger.info(f"[Epoch {self.stopped_epoch}] Stopped early: {self.monitor.name} is not improving")
