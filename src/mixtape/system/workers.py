"""Mapping a function over jobs, in order, in worker threads or forked processes."""

from __future__ import annotations

import multiprocessing
import os
import random
import signal
import socket
import sys
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from contextlib import suppress
from functools import partial
from itertools import count as count_up
from itertools import islice
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

import numpy as np
import torch

from mixtape.core.errors import MXNetError
from mixtape.core.mode import mode, switch
from mixtape.core.threads import sparing
from mixtape.system import parcels
from mixtape.system.generators import OwnGenerators
from mixtape.system.memory import keep_freed

Job = TypeVar("Job")
Result = TypeVar("Result")
Outcome = tuple[Any, BaseException | None]
_INHERITED = ("np_shape", "np_array", "np_default_dtype")


class WorkerTimeout(MXNetError, TimeoutError, multiprocessing.TimeoutError):
    """A worker took too long over one job."""


def _take_over() -> Callable[[], object]:
    """Return what gives a worker this thread's NumPy semantics, and otherwise a new thread's switches."""
    fresh = vars(type(mode)())
    return partial(switch, **fresh | {name: getattr(mode, name) for name in _INHERITED})


def thread_pool(count: int) -> futures.ThreadPoolExecutor:
    """Make threads that have the caller's NumPy semantics."""
    return futures.ThreadPoolExecutor(count, "mixtape-worker", _take_over())


class Threads:
    """Workers that share the caller's memory and random streams."""

    def __init__(self, function: Callable[[Job], object], count: int) -> None:
        self._function: Callable[..., object] = function
        self._pool = thread_pool(count)

    def submit(self, job: object) -> futures.Future[object]:
        """Queue a job, and return its ticket."""
        return self._pool.submit(sparing, 0, self._function, job)  # the workers already share out the cores

    def collect(self, ticket: futures.Future[object], timeout: float | None) -> Outcome | None:
        """Wait for a job; None means that time ran out."""
        if not futures.wait([ticket], timeout).done:
            return None
        error = ticket.exception()
        return (None, error) if error else (ticket.result(), None)

    def close(self) -> None:
        """Drop the jobs that have not started."""
        self._pool.shutdown(wait=False, cancel_futures=True)


def _socket_of(line: Connection) -> socket.socket:
    channel = socket.socket(fileno=os.dup(line.fileno()))
    channel.setblocking(True)  # whatever socket.setdefaulttimeout says
    return channel


def _serve(
    function: Callable[[Job], object],
    line: Connection,
    other_end: Connection,
    seed: list[int],
    generators: OwnGenerators,
    salt: list[int],
) -> None:
    other_end.close()  # or the caller's death would go unnoticed
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    _take_over()()
    torch.set_num_threads(1)
    keep_freed()
    for_python, for_numpy, for_torch = np.random.SeedSequence(seed).generate_state(3).tolist()
    random.seed(for_python)
    np.random.seed(for_numpy)
    torch.default_generator.manual_seed(for_torch)
    if any(salt):
        generators.branch(salt)
    channel = _socket_of(line)
    with suppress(EOFError, ConnectionError):
        while True:
            job = line.recv()
            with parcels.nameless_file() as file:
                try:
                    place = parcels.Pickler(file).write((function(job), None))
                except Exception as error:
                    place = parcels.Pickler(file).write((None, parcels.portable(error)))
                for stream in filter(None, (file, sys.stdout, sys.stderr)):
                    stream.flush()
                socket.send_fds(channel, [b"."], [file.fileno()])
                line.send((place, generators.progress()))


_running: weakref.WeakSet[Processes] = weakref.WeakSet()
_overlaps = count_up(1)


class Processes:
    """Forked workers. They take jobs in turn and each has its own seed, so a seeded run repeats exactly.

    The program's own generators move on as the workers use them, so the next workers draw new numbers.
    """

    def __init__(self, function: Callable[[Job], object], count: int) -> None:
        self._owner, self._turn = os.getpid(), 0
        self._lines: list[Connection] = []
        self._processes: list[BaseProcess] = []
        seed = int(torch.randint(2**62, ()))
        self._generators = OwnGenerators(function)
        overlap = next(_overlaps) if _running else 0  # other workers may have started from these same states
        _running.add(self)
        for index in range(count):
            ours, theirs = multiprocessing.Pipe()
            arguments = (function, theirs, ours, [seed, index], self._generators, [index, overlap])
            process = multiprocessing.get_context("fork").Process(target=_serve, args=arguments, daemon=True)
            process.start()
            theirs.close()
            self._lines.append(ours)
            self._processes.append(process)

    def submit(self, job: object) -> Connection:
        """Queue a job, and return its ticket."""
        line = self._lines[self._turn % len(self._lines)]
        self._turn += 1
        with suppress(ConnectionError):  # collecting the job reports the death
            line.send(job)
        return line

    def collect(self, ticket: Connection, timeout: float | None) -> Outcome | None:
        """Wait for a job; None means that time ran out."""
        ready = wait([ticket, *(process.sentinel for process in self._processes)], timeout)
        if not ready:
            return None
        if ticket in ready:
            with suppress(ConnectionError, EOFError), _socket_of(ticket) as channel:
                for descriptor in socket.recv_fds(channel, 1, 1)[1]:
                    with open(descriptor, "rb"):
                        place, progress = ticket.recv()
                        self._generators.follow(progress)
                        return parcels.Unpickler(descriptor, place).load()
        ended = (process for process in self._processes if process.sentinel in ready)
        dead = self._processes[self._lines.index(ticket)] if ticket in ready else next(ended)
        dead.join(2)
        code = dead.exitcode or 0
        fate = f"was killed by {signal.Signals(-code).name}" if code < 0 else f"exited with status {code}"
        hint = "; the system does that when memory runs out" if code == -signal.SIGKILL else ""
        raise MXNetError(f"a worker process (pid {dead.pid}) died: it {fate}{hint}")

    def close(self) -> None:
        """End the workers at once."""
        _running.discard(self)
        if os.getpid() == self._owner:
            for process in self._processes:
                process.kill()
            for process, line in zip(self._processes, self._lines):
                process.join()
                line.close()


class OrderedMap(Iterator[Result]):
    """Yields ``function(job)`` for each job, with ``ahead`` jobs under way.

    A job's exception is raised in its place, and the iteration may go on. The workers end when the jobs do, when
    one of them dies or takes more than ``timeout`` seconds, and when the iterator is dropped.
    """

    def __init__(
        self,
        function: Callable[[Job], Result],
        jobs: Iterable[Job],
        count: int,
        *,
        ahead: int,
        processes: bool = False,
        timeout: float | None = None,
    ) -> None:
        self._jobs, self._timeout = iter(jobs), timeout
        self._workers: Any = (Processes if processes else Threads)(function, count)
        self._end_workers = weakref.finalize(self, self._workers.close)
        self._tickets = deque(map(self._workers.submit, islice(self._jobs, ahead)))

    def close(self) -> None:
        """Stop early."""
        self._jobs = iter(())
        self._tickets.clear()
        self._end_workers()

    def _outcome(self) -> Outcome:
        try:
            self._tickets.extend(map(self._workers.submit, islice(self._jobs, 1)))
            if not self._tickets:
                raise StopIteration
            outcome = self._workers.collect(self._tickets.popleft(), self._timeout)
            if outcome is None:
                raise WorkerTimeout(f"a worker gave no batch in {self._timeout} s; raise timeout= if it needs longer")
        except BaseException:
            self.close()
            raise
        if not self._tickets and (following := list(islice(self._jobs, 1))):
            self._tickets.append(self._workers.submit(following[0]))
        if not self._tickets:
            self.close()
        return outcome

    def __next__(self) -> Result:
        value, error = self._outcome()
        if error is None:
            return value
        del self  # a kept traceback must not keep the workers
        if isinstance(error, StopIteration):
            raise RuntimeError("a worker raised StopIteration") from error
        raise error
