"""Watching the values inside executors while they train."""

import logging
import re
from collections.abc import Callable

from mixtape.core.mode import unobserved
from mxnet.base import _as_list, py_str
from mxnet.executor import Executor
from mxnet.ndarray.ndarray import NDArray


def _root_mean_square(array: NDArray) -> NDArray:
    return array.norm() / max(array.size, 1) ** 0.5


class Monitor:
    """Every ``interval`` batches, applies ``stat_func`` to outputs, gradients and arguments that match ``pattern``."""

    def __init__(
        self,
        interval: int,
        stat_func: Callable[[NDArray], object] | None = None,
        pattern: str = ".*",
        sort: bool = False,
        monitor_all: bool = False,
    ) -> None:
        self.interval, self.stat_func, self.re_prog = interval, stat_func or _root_mean_square, re.compile(pattern)
        self.sort, self.monitor_all, self.activated, self.step = sort, monitor_all, False, 0
        self.queue: list[tuple[int, str, object]] = []
        self.exes: list[Executor] = []

    def stat_helper(self, name: bytes, array: NDArray) -> None:
        """Take in one value."""
        if self.activated and self.re_prog.match(py_str(name)):
            with unobserved():
                self.queue.append((self.step, py_str(name), self.stat_func(array)))

    def install(self, exe: Executor) -> None:
        """Watch an executor."""
        exe.set_monitor_callback(self.stat_helper, self.monitor_all)
        self.exes.append(exe)

    def tic(self) -> None:
        """Begin a batch."""
        if self.step % self.interval == 0:
            self.queue, self.activated = [], True
        self.step += 1

    def toc(self) -> list[tuple[int, str, str]]:
        """End a batch, and return (step, name, statistics as text) for what was seen."""
        for executor in self.exes if self.activated else ():
            for name, array in (executor.arg_dict | executor.aux_dict).items():
                self.stat_helper(name.encode(), array)
        seen, self.queue, self.activated = self.queue, [], False
        return [
            (step, name, "".join(f"{x.asscalar() if x.shape == (1,) else x.asnumpy()!s}\t" for x in _as_list(values)))
            for step, name, values in (sorted(seen, key=lambda row: row[1]) if self.sort else seen)
        ]

    def toc_print(self) -> None:
        """End a batch, and log what was seen."""
        for row in self.toc():
            logging.info("Batch: %7d %-30s %s", *row)
