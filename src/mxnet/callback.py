"""Callbacks for ``fit``. Their log lines have MXNet's form, which people's scripts parse."""

import logging
import math
import time
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from mixtape.formats.files import PathLike
from mxnet._checkpoints import save_checkpoint


class BatchEndParam(NamedTuple):
    """What a callback gets after a batch.

    Args:
        epoch, nbatch: The numbers of the epoch, and of the batch within it, from 0.
        eval_metric: The metric so far, or None.
        locals: The local variables of the loop that calls.

    Example:
        >>> mx.model.BatchEndParam(epoch=0, nbatch=7, eval_metric=None, locals=None).nbatch
        7
    """

    epoch: int
    nbatch: int
    eval_metric: Any
    locals: Any


def every(period: int, save: Callable[..., None]) -> Callable[..., None]:
    """Make an epoch's callback that calls ``save(epochs done, symbol, arg, aux)`` once in ``period`` epochs."""

    def callback(iter_no: int, sym: object = None, arg: object = None, aux: object = None) -> None:
        if (iter_no + 1) % max(int(period), 1) == 0:
            save(iter_no + 1, sym, arg, aux)

    return callback


def do_checkpoint(prefix: PathLike, period: int = 1) -> Callable[..., None]:
    """Save a checkpoint every ``period`` epochs.

    It returns a function for ``fit``'s ``epoch_end_callback``. The files count the epochs that are done.

    Example:
        >>> import os
        >>> save = mx.callback.do_checkpoint("model")
        >>> save(0, mx.sym.var("w") * 2, {"w": mx.nd.ones(2)}, {})
        >>> sorted(os.listdir())
        ['model-0001.params', 'model-symbol.json']
    """
    return every(period, lambda *checkpoint: save_checkpoint(prefix, *checkpoint))


class _Saves(Protocol):
    def save_checkpoint(self, prefix: PathLike, epoch: int, save_optimizer_states: bool, /) -> None: ...


def module_checkpoint(
    mod: _Saves, prefix: PathLike, period: int = 1, save_optimizer_states: bool = False
) -> Callable[..., None]:
    """Have a module save its checkpoint every ``period`` epochs."""
    return every(period, lambda epoch, *_: mod.save_checkpoint(prefix, epoch, save_optimizer_states))


def _scores(param: BatchEndParam, reset: bool = False) -> list[tuple[str, float]]:
    if param.eval_metric is None:
        return []
    scores = param.eval_metric.get_name_value()
    if reset:
        param.eval_metric.reset_local()
    return scores


def log_train_metric(period: int, auto_reset: bool = False) -> Callable[[BatchEndParam], None]:
    """Log the metric every ``period`` batches and, with ``auto_reset``, start it afresh."""

    def callback(param: BatchEndParam) -> None:
        for name, value in _scores(param, auto_reset) if param.nbatch % period == 0 else ():
            logging.info("Iter[%d] Batch[%d] Train-%s=%f", param.epoch, param.nbatch, name, value)

    return callback


class Speedometer:
    """Logs the speed and the metric every ``frequent`` batches. With ``auto_reset``, the metric is of those alone.

    It logs at the level INFO, which ``logging.basicConfig(level=logging.INFO)`` shows.

    Args:
        frequent: The number of batches between lines.
        auto_reset: Whether the metric starts afresh after each line.

    Example:
        >>> meter, metric = mx.callback.Speedometer(batch_size=32, frequent=2), mx.metric.Loss()
        >>> for batch in range(3):  # as fit(..., batch_end_callback=meter) does
        ...     metric.update(None, mx.nd.ones(1))
        ...     meter(mx.model.BatchEndParam(0, batch, metric, None))
        >>> metric.num_inst  # it has logged, and reset the metric
        0
    """

    def __init__(self, batch_size: int, frequent: int = 50, auto_reset: bool = True) -> None:
        self.batch_size, self.frequent, self.auto_reset = batch_size, frequent, auto_reset
        self.init, self.tic, self.last_count = False, 0.0, 0

    def __call__(self, param: BatchEndParam) -> None:
        count, now = param.nbatch, time.time()
        starts, self.last_count, self.init = not self.init or count < self.last_count, count, True
        if not starts and count % self.frequent:
            return
        seconds, self.tic = now - self.tic, now
        if starts:
            return
        speed = f"Speed: {self.frequent * self.batch_size / seconds if seconds else math.inf:.2f} samples/sec"
        if param.eval_metric is None:
            logging.info("Iter[%d] Batch [%d]\t%s", param.epoch, count, speed)
            return
        scores = "".join(f"\t{name}={value:f}" for name, value in _scores(param, self.auto_reset))
        first = count - self.frequent if self.auto_reset else 0
        logging.info("Epoch[%d] Batch [%d-%d]\t%s%s", param.epoch, first, count, speed, scores)


class ProgressBar:
    """Logs a bar of ``length`` characters, which is full after ``total`` batches."""

    def __init__(self, total: int, length: int = 80) -> None:
        self.total, self.bar_len = total, length

    def __call__(self, param: BatchEndParam) -> None:
        done = "=" * round(self.bar_len * param.nbatch / self.total)
        logging.info("[%s] %d%%\r", done.ljust(self.bar_len, "-"), math.ceil(100 * param.nbatch / self.total))


class LogValidationMetricsCallback:
    """Logs the metric at the end of an evaluation."""

    def __call__(self, param: BatchEndParam) -> None:
        for name, value in _scores(param):
            logging.info("Epoch[%d] Validation-%s=%f", param.epoch, name, value)
