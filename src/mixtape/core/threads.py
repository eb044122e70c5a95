"""Keeping small work off PyTorch's threads, each of which must get a core before any operator can end."""

import ctypes
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import torch

T = TypeVar("T")
pytorch_symbols = ctypes.PyDLL(torch._C.__file__)  # which finds the names in the libraries that PyTorch has loaded
_set_count = getattr(pytorch_symbols, "omp_set_num_threads", None)
_FUNCTIONS = "GOMP_parallel", "omp_get_thread_num", "omp_get_num_threads"
_SHARED_ELEMENTS, _PAUSE_SOFTLY, _EXITING = 2**16, 1, 4


class Team(ctypes.Structure):
    """What native code needs of OpenMP. When a thread keeps it waiting, it goes on alone for a time, in nanoseconds."""

    _fields_ = [
        *[(name, ctypes.c_void_p) for name in _FUNCTIONS],
        *[(name, ctypes.c_int64) for name in ("alone_until", "backoff")],
    ]


team = Team(*[ctypes.cast(getattr(pytorch_symbols, name, 0), ctypes.c_void_p) for name in _FUNCTIONS])


def sparing(elements: int, work: Callable[..., T], *arguments: object) -> T:
    """Call ``work`` on one thread, if its largest tensor has few elements, or other programs are using the cores."""
    count = torch.get_num_threads()
    if count == 1 or _set_count is None or (elements >= _SHARED_ELEMENTS and time.time_ns() > team.alone_until):
        return work(*arguments)
    _set_count(1)  # for this thread alone, and without the caches that torch.set_num_threads clears
    try:
        return work(*arguments)
    finally:
        _set_count(count)


def _has_ended(thread: str) -> bool:
    """A thread that has been joined may still be listed for a moment, with the flag that says that it is exiting."""
    try:
        return bool(int(Path(f"/proc/self/task/{thread}/stat").read_bytes().rpartition(b")")[2].split()[6]) & _EXITING)
    except OSError:
        return True


class _Forks:
    """OpenMP's threads do not survive a fork, and a child that waited for them would hang. So they are ended first.

    A program that had not used any is a server or a launcher, whose children do the computing, and they keep their
    threads. Any other's children are helpers, which get one each.
    """

    def __init__(self) -> None:
        self._pause = (
            getattr(pytorch_symbols, "omp_pause_resource_all", None) if os.path.isdir("/proc/self/task") else None
        )
        self._has_computed = self._pause is None

    def before(self) -> None:
        if self._pause is not None and not self._has_computed:
            threads = os.listdir("/proc/self/task")
            self._has_computed = bool(self._pause(_PAUSE_SOFTLY)) or any(map(_has_ended, threads))

    def in_child(self) -> None:
        if self._has_computed:
            torch.set_num_threads(1)


if hasattr(os, "register_at_fork"):
    _forks = _Forks()
    os.register_at_fork(before=_forks.before, after_in_child=_forks.in_child)
