"""The memory of arenas. Executables of a like size share it, and it goes with the last of them."""

import weakref
from collections import deque
from collections.abc import Callable
from functools import partial

import numpy as np

from mixtape.compile.backends.native.arenas import ALIGNMENT

_LARGEST_STEP, _MOST_IDLE = 256 << 20, 2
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
