"""The threads behind nets and plans. None of them can keep a program from ending, and a fork starts without them."""

import os
import threading
from collections.abc import Callable
from queue import SimpleQueue

from mixtape.core.errors import MXNetError

GRACE_SECONDS = 1.0  # how long Ctrl-C waits for operators that are running on other threads


class _Current(threading.local):
    effort: "Effort | None" = None


current = _Current()


class Effort:
    """Work that several threads share, and that its first error ends. It may be part of an outer one."""

    def __init__(self) -> None:
        self.error: BaseException | None = None
        self.outer = current.effort

    def fail(self, error: BaseException) -> None:
        """End the work, unless an earlier error has."""
        if self.error is None:
            self.error = error


def check_still_wanted() -> None:
    """Let an operator that loops or waits end once the net or plan around it has failed."""
    effort = current.effort
    while effort is not None:
        if effort.error is not None:
            raise MXNetError("it was cancelled, or stopped by an error on another thread")
        effort = effort.outer


Jobs = SimpleQueue[Callable[[], None] | None]


def _serve(jobs: Jobs) -> None:
    for job in iter(jobs.get, None):
        job()
        del job  # it holds the pool, which must be free to go
    jobs.put(None)


class Pool:
    """Up to ``size`` threads, which start with the first jobs and end with the pool."""

    def __init__(self, size: int, name: str) -> None:
        self._size, self._name = size, name
        self._begin()

    def _begin(self) -> None:
        self._jobs: Jobs = SimpleQueue()
        self._process, self._started = os.getpid(), 0

    def submit(self, job: Callable[[], None]) -> None:
        """Have one of the threads call ``job``, which must not raise."""
        if self._process != os.getpid():
            self._begin()
        self._jobs.put(job)
        if self._started < self._size:
            self._started += 1
            threading.Thread(target=_serve, args=(self._jobs,), name=self._name, daemon=True).start()

    def __del__(self) -> None:
        self._jobs.put(None)
