"""Callbacks for ``fit`` that keep its metrics as tables."""

import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import TYPE_CHECKING

from mxnet._compat.refusals import refused

if TYPE_CHECKING:
    from pandas import DataFrame
from mxnet.callback import BatchEndParam

_REASON = "live Bokeh charts are not written; plot the tables of a PandasLogger"

LiveBokehChart, LiveTimeSeries = refused("LiveBokehChart", _REASON), refused("LiveTimeSeries", _REASON)
LiveLearningCurve = refused("LiveLearningCurve", _REASON)


class PandasLogger:
    """Keeps a row for every ``frequent`` training batches, each evaluation and each epoch. Reading needs pandas."""

    def __init__(self, batch_size: int, frequent: int = 50) -> None:
        self.batch_size, self.frequent = batch_size, frequent
        self._rows: dict[str, list[dict[str, object]]] = {"train": [], "eval": [], "epoch": []}
        self._start = self._epoch_start = self._last_time = time.monotonic()

    @property
    def all_dataframes(self) -> dict[str, "DataFrame"]:
        """The tables by name."""
        import pandas

        return {name: pandas.DataFrame(rows) for name, rows in self._rows.items()}

    train_df = property(lambda self: self.all_dataframes["train"])
    eval_df = property(lambda self: self.all_dataframes["eval"])
    epoch_df = property(lambda self: self.all_dataframes["epoch"])

    def elapsed(self) -> timedelta:
        """Return the time since the logger was made."""
        return timedelta(seconds=time.monotonic() - self._start)

    def append_metrics(self, metrics: Mapping[str, object], df_name: str) -> None:
        """Add a row to the table ``train``, ``eval`` or ``epoch``."""
        self._rows[df_name].append(dict(metrics))

    def _note(self, param: BatchEndParam, table: str) -> None:
        row = {} if param.eval_metric is None else dict(param.eval_metric.get_name_value())
        if param.eval_metric is not None:
            param.eval_metric.reset()
        before, self._last_time = self._last_time, time.monotonic()
        speed = self.frequent / max(self._last_time - before, 1e-9)
        row |= {"batches_per_sec": speed, "records_per_sec": speed * self.batch_size, "elapsed": self.elapsed()}
        self.append_metrics(row | {"minibatch_count": param.nbatch, "epoch": param.epoch}, table)

    def train_cb(self, param: BatchEndParam) -> None:
        """Be a ``batch_end_callback``. The metric starts afresh after each row."""
        if param.nbatch % self.frequent == 0:
            self._note(param, "train")

    def eval_cb(self, param: BatchEndParam) -> None:
        """Be an ``eval_end_callback``."""
        self._note(param, "eval")

    def epoch_cb(self, *checkpoint: object) -> None:
        """Be an ``epoch_end_callback``."""
        before, self._epoch_start = self._epoch_start, time.monotonic()
        row = {"elapsed": self.elapsed(), "epoch_time": timedelta(seconds=self._epoch_start - before)}
        self.append_metrics(row, "epoch")

    def callback_args(self) -> dict[str, Callable[..., None]]:
        """Return the three callbacks, as keyword arguments for ``fit``."""
        return {
            "batch_end_callback": self.train_cb,
            "eval_end_callback": self.eval_cb,
            "epoch_end_callback": self.epoch_cb,
        }


def args_wrapper(*args: PandasLogger) -> dict[str, list[Callable[..., None]]]:
    """Join the ``callback_args`` of several objects."""
    joined = defaultdict(list)
    for each in args:
        for name, callback in each.callback_args().items():
            joined[name].append(callback)
    return dict(joined)
