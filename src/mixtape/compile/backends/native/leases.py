"""The memory of arenas and of large results. Executables share it, and it goes with the last of them."""

import sys
import weakref
from collections import deque
from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from torch import Tensor

from mixtape.compile.backends.native.arenas import ALIGNMENT
from mixtape.compile.backends.native.instructions import Layout
from mixtape.core.array import is_abandoned
from mixtape.core.locks import new_lock

_LARGEST_STEP, _MOST_IDLE = 256 << 20, 2
_LARGE_BYTES, _MOST_RESULTS = 1 << 20, 4
_HELD_ONCE = next(map(sys.getrefcount, [object()]))
_Idle = deque[tuple[np.ndarray, int]]
_pools: "weakref.WeakValueDictionary[tuple[str, int], _Idle]" = weakref.WeakValueDictionary()


class Lease:
    """An arena in use. It goes back among the idle ones when this is freed, which spares faults of fresh pages."""

    __slots__ = ("_idle", "_piece", "address")

    def __init__(self, size: int, idle: _Idle) -> None:
        self._idle = idle
        try:
            self._piece = idle.pop()
        except IndexError:
            array = np.empty(size + ALIGNMENT, np.uint8)
            self._piece = array, -(-array.ctypes.data // ALIGNMENT) * ALIGNMENT
        self.address = self._piece[1]

    def __del__(self) -> None:
        if hasattr(self, "_piece"):  # unless there was no memory for it
            self._idle.append(self._piece)


def lessor(purpose: str, size: int) -> Callable[[], Lease]:
    """Make the function that lends arenas of a size. What that is rounded up by is never touched, and so is free."""
    step = min(1 << max(size - 1, 0).bit_length(), _LARGEST_STEP)
    size = -(-size // step) * step
    return partial(Lease, size, _pools.setdefault((purpose, size), deque(maxlen=_MOST_IDLE)))


class _Recent:
    """The memory of the latest large results. Once freed, it would go back to the system and be faulted in anew."""

    shared: Callable[[], "_Recent | None"] = lambda: None

    def __init__(self) -> None:
        self._memories, self._lock = deque[torch.UntypedStorage](maxlen=_MOST_RESULTS), new_lock()
        _Recent.shared = weakref.ref(self)

    def empty(self, layout: Layout) -> Tensor:
        size = layout.extent * layout.dtype.itemsize
        with self._lock:
            # Whoever keeps a tensor's storage has this very object, and PyTorch does not count them.
            counts = zip(list(map(sys.getrefcount, self._memories)), self._memories)
            memory = next((x for n, x in counts if n == _HELD_ONCE and x.nbytes() == size and is_abandoned(x)), None)
            if memory is None:
                memory = torch.UntypedStorage(size)
            else:
                self._memories.remove(memory)
            self._memories.append(memory)
            return torch.empty(0, dtype=layout.dtype).set_(memory, 0, layout.shape, layout.strides)


def allocator(layout: Layout) -> Callable[[], Tensor]:
    """Make the function that gives an uninitialized tensor for a result."""
    if layout.extent * layout.dtype.itemsize < _LARGE_BYTES:
        return partial(torch.empty_strided, layout.shape, layout.strides, dtype=layout.dtype)
    return partial((_Recent.shared() or _Recent()).empty, layout)
