"""Looking after glibc's heap around a graph's calls, without changing the allocator's settings."""

import ctypes
import platform
import weakref
from functools import cache

import torch
from torch import Tensor

# Larger than the gaps between activations, and just under the size that glibc never takes from its heap.
_FENCE_BYTES = 30 << 20
_CALLS_BETWEEN_CHECKS, _TOLERATED_GROWTH = 8, 16 << 20


@cache
def _glibc() -> ctypes.CDLL | None:
    if platform.libc_ver()[0] != "glibc":
        return None
    library = ctypes.CDLL(None)
    library.sbrk.restype = ctypes.c_size_t
    return library


class _Fence:
    """An untouched buffer above a step's activations, which all graphs share.

    glibc hands the free end of its heap back to the system, so each step would otherwise fault its pages in anew.
    """

    shared: "weakref.ref[_Fence] | None" = None

    def __init__(self) -> None:
        torch.empty(_FENCE_BYTES, dtype=torch.uint8)  # the first of this size is mapped apart from the heap
        self.buffer = torch.empty(_FENCE_BYTES, dtype=torch.uint8)
        _Fence.shared = weakref.ref(self)


class Heap:
    """One graph's claim on the heap. The pages that it keeps go back to the system with the last graph."""

    def __init__(self) -> None:
        self._calls = self._end = 0
        self._fence: _Fence | None = None

    def after_call(self) -> None:
        """Count a call, whose results and saved activations are still alive."""
        self._calls += 1
        is_round = self._calls.bit_count() == 1
        if not (is_round or self._calls % _CALLS_BETWEEN_CHECKS == 0) or (glibc := _glibc()) is None:
            return
        # Small results that are kept can split the gaps that large activations leave, so that none is used again.
        if self._calls >= 2 * _CALLS_BETWEEN_CHECKS and glibc.sbrk(0) > self._end + _TOLERATED_GROWTH:
            glibc.malloc_trim(0)
            self._end = glibc.sbrk(0)
        if is_round:
            before = glibc.sbrk(0)
            fence = self._fence = (_Fence.shared and _Fence.shared()) or _Fence()
            fence.buffer = max(fence.buffer, torch.empty(_FENCE_BYTES, dtype=torch.uint8), key=Tensor.data_ptr)
            self._end = self._end + glibc.sbrk(0) - before if self._calls > _CALLS_BETWEEN_CHECKS else glibc.sbrk(0)
