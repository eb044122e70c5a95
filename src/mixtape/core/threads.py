"""Keeping small work off PyTorch's threads, each of which must get a core before any operator can end."""

import ctypes
import time
from collections.abc import Callable
from typing import TypeVar

import torch

T = TypeVar("T")
_openmp = ctypes.PyDLL(torch._C.__file__)  # which finds the names in the libraries that PyTorch has loaded
_set_count = getattr(_openmp, "omp_set_num_threads", None)
_FUNCTIONS = "GOMP_parallel", "omp_get_thread_num", "omp_get_num_threads"
_SHARED_ELEMENTS = 2**16


class Team(ctypes.Structure):
    """What native code needs of OpenMP. When a thread keeps it waiting, it goes on alone for a time, in nanoseconds."""

    _fields_ = [*[(name, ctypes.c_void_p) for name in _FUNCTIONS], ("alone_until", ctypes.c_int64)]


team = Team(*[ctypes.cast(getattr(_openmp, name, 0), ctypes.c_void_p) for name in _FUNCTIONS])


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
