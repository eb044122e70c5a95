"""Threads that call a function over and over beside the training."""

import atexit
import logging
import threading
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from typing import Protocol

log = logging.getLogger(__name__)
_JOIN_SECONDS = 5.0


class _State(Protocol):
    """What a group of threads works on."""

    def start(self) -> object:
        """Prepare, just before the threads start."""

    def stop(self) -> object:
        """Let the threads end."""

    def cleanup(self) -> object:
        """Free what they have used."""


class WorkerCoordinator:
    """The threads that have one name. An error in any of them is logged, and stops all."""

    def __init__(
        self,
        worker_name: str,
        worker_ids: Sequence[int],
        init_fun: Callable[..., object] | None,
        state: _State | None = None,
        shutdown_fun: Callable[[], object] | None = None,
    ) -> None:
        self._worker_name, self._worker_ids, self._state = worker_name, worker_ids, state
        self._init_fun, self._shutdown_fun = init_fun, shutdown_fun
        self._stopped, self._has_started = threading.Event(), False
        self._workers: list[threading.Thread] = []

    def is_active(self) -> bool:
        """Tell whether the threads are to go on."""
        return not self._stopped.is_set()

    def get_worker_ids(self) -> Sequence[int]:
        """List the threads' numbers."""
        return self._worker_ids

    def add_loop(self, action: Callable[[], object]) -> None:
        """Add a thread that repeats an action."""

        def loop() -> None:
            try:
                while self.is_active():
                    action()
            except Exception:
                log.exception("a worker of %s failed, which stops the others", self._worker_name)
                self._stop()

        self._workers.append(threading.Thread(target=loop, name=f"workers {self._worker_name}", daemon=True))

    def init(self, global_coordinator: "GlobalWorkerCoordinator") -> None:
        """Call ``init_fun`` with both coordinators, unless the threads have started."""
        if self._init_fun and not self._has_started:
            self._init_fun(self, global_coordinator)

    def _start(self) -> None:
        if not self._has_started:
            self._has_started = True
            if self._state:
                self._state.start()
            for thread in self._workers:
                thread.start()

    def _stop(self) -> None:
        was_active = self.is_active()
        self._stopped.set()
        if was_active and self._shutdown_fun:
            self._shutdown_fun()
        if was_active and self._state:
            self._state.stop()

    def _wait_finish(self) -> bool:
        others = [thread for thread in self._workers if thread.is_alive() and thread is not threading.current_thread()]
        for thread in others:
            thread.join(_JOIN_SECONDS)
        have_ended = not any(thread.is_alive() for thread in others)
        if have_ended and self._state:
            self._state.cleanup()
        return have_ended


class GlobalWorkerCoordinator:
    """All groups of threads, which stop at the latest when the program ends."""

    def __init__(self) -> None:
        self._coordinators: list[WorkerCoordinator] = []
        self._numbers = count()
        atexit.register(self.stop)

    def add(self, coordinator: WorkerCoordinator) -> None:
        """Take a group on."""
        self._coordinators.append(coordinator)

    def get_new_worker_id(self) -> int:
        """Give a number that no thread has had."""
        return next(self._numbers)

    def get_worker_ids(self) -> list[int]:
        """List the threads' numbers."""
        return [number for each in self._coordinators for number in each.get_worker_ids()]

    def start(self) -> None:
        """Prepare all groups, and then start them."""
        for each in self._coordinators:
            each.init(self)
        for each in self._coordinators:
            each._start()

    def _end(self, groups: Sequence[WorkerCoordinator]) -> bool:
        self._coordinators = [each for each in self._coordinators if each not in groups]
        for each in groups:
            each._stop()
        return not [each for each in groups if not each._wait_finish()]

    def stop(self) -> bool:
        """Stop all groups, and tell whether all their threads have ended."""
        return self._end(self._coordinators)

    def stop_coordinator(self, worker_name: str) -> None:
        """Stop the groups of one name."""
        self._end([each for each in self._coordinators if each._worker_name == worker_name])


global_coordinator = GlobalWorkerCoordinator()


def check_no_loggers(external_loggers: object) -> None:
    """Refuse loggers, for which there would be nothing to log."""
    if external_loggers:
        raise ValueError("external_loggers is not supported, as workers keep no metrics")


def init_workers(
    worker_fun: Callable[[int], object],
    num_worker_threads: int = 2,
    worker_name: str = "train",
    init_fun: Callable[..., object] | None = None,
    external_loggers: object = None,
    shutdown_fun: Callable[[], object] | None = None,
) -> GlobalWorkerCoordinator:
    """Make threads that repeat ``worker_fun(their number)`` from the result's ``start()`` to its ``stop()``."""
    check_no_loggers(external_loggers)
    numbers = [global_coordinator.get_new_worker_id() for _ in range(num_worker_threads)]
    global_coordinator.add(group := WorkerCoordinator(worker_name, numbers, init_fun, None, shutdown_fun))
    for number in numbers:
        group.add_loop(partial(worker_fun, number))
    return global_coordinator
