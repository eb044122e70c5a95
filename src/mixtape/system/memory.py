"""Looking after glibc's heap around a graph's calls. The allocator's settings change only in our workers."""

import ctypes
import mmap
import platform
import re
import weakref
from functools import cache
from pathlib import Path

import torch
from torch import Tensor

# Larger than the gaps between activations, and just under the size that glibc never takes from its heap.
_FENCE_BYTES = 30 << 20
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_CALLS_BETWEEN_CHECKS, _MOST_FUTILE_RELEASES, _TOLERATED_PAGES = 4, 4, (16 << 20) // mmap.PAGESIZE


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" and Path("/proc/self/statm").exists() else None


def release_freed() -> None:
    """Hand the heap's free pages back to the system, when the work that needed them is over."""
    if glibc := _glibc():
        glibc.malloc_trim(0)


def keep_freed() -> None:
    """In a worker process of our own, have glibc keep what is freed: each batch needs the same pages again.

    The first batch gets huge pages where the system has them, as faults of small ones would be a tenth of its time.
    """
    if glibc := _glibc():
        glibc.mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        glibc.mallopt(_M_TRIM_THRESHOLD, 1 << 30)
        room = [torch.empty(_FENCE_BYTES, dtype=torch.uint8) for _ in range(4)]
        for start in map(Tensor.data_ptr, room):
            first = start + -start % mmap.PAGESIZE
            glibc.madvise(ctypes.c_void_p(first), ctypes.c_size_t(_FENCE_BYTES - mmap.PAGESIZE), mmap.MADV_HUGEPAGE)


def release_code(library: str) -> None:
    """Unmap the pages of a library's code that has done its work. They are mapped again if it runs again."""
    if glibc := _glibc():
        for start, size in _code_of(library):
            glibc.madvise(ctypes.c_void_p(start), ctypes.c_size_t(size), mmap.MADV_DONTNEED)


@cache
def _code_of(library: str) -> list[tuple[int, int]]:
    spans = re.findall(rf"^(\w+)-(\w+) r-xp .*/{library}\b", Path("/proc/self/maps").read_text("latin-1"), re.MULTILINE)
    return [(int(first, 16), int(last, 16) - int(first, 16)) for first, last in spans]


class _Fence:
    """An untouched buffer above a step's activations, which all graphs share.

    glibc hands the free end of its heap back to the system, so each step would otherwise fault its pages in anew.
    """

    shared: "weakref.ref[_Fence] | None" = None

    def __init__(self) -> None:
        torch.empty(_FENCE_BYTES, dtype=torch.uint8)  # the first of this size is mapped apart from the heap
        self.buffer = torch.empty(_FENCE_BYTES, dtype=torch.uint8)
        self._faults = self._settled = self._most_pages = self._futile_releases = 0
        _Fence.shared = weakref.ref(self)

    def release_gaps(self) -> None:
        """Small results that are kept can pin the gaps that large activations leave, so that none is used again.

        The heap then grows and grows. One that only swings between two sizes is left alone.
        """
        import resource  # which Windows lacks

        faults = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
        if self._settled and faults < self._faults + _TOLERATED_PAGES // 4:
            return
        self._faults, (_, resident, *_, pages, _) = faults, map(int, Path("/proc/self/statm").read_bytes().split())
        if pages > self._most_pages + _TOLERATED_PAGES:
            self._most_pages, self._futile_releases = pages, 0
        if not self._settled:
            self._settled = resident
        elif resident > self._settled + _TOLERATED_PAGES and self._futile_releases < _MOST_FUTILE_RELEASES:
            release_freed()
            self._settled = 0  # until the steps have their own pages back
            self._futile_releases += 1


class Heap:
    """One graph's claim on the heap. The pages that it keeps go back to the system with the last graph."""

    def __init__(self) -> None:
        self._calls = 0
        self._fence: _Fence | None = None

    def after_call(self) -> None:
        """Count a call, whose results and saved activations are still alive."""
        self._calls += 1
        is_round, is_due = self._calls.bit_count() == 1, self._calls % _CALLS_BETWEEN_CHECKS == 0
        if not (is_round or is_due) or _glibc() is None:
            return
        fence = self._fence = (_Fence.shared and _Fence.shared()) or _Fence()
        if is_round:
            fence.buffer = max(fence.buffer, torch.empty(_FENCE_BYTES, dtype=torch.uint8), key=Tensor.data_ptr)
        if is_due:
            fence.release_gaps()
