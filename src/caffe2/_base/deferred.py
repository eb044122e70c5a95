"""The blobs that a graph did not compute, which are computed from its inputs when something reads one."""

import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

from torch import Tensor

from mixtape.core.array import expose, is_exposed
from mixtape.core.dispatch import address_of
from mixtape.core.locks import new_lock

Replay = Callable[[Sequence[Tensor]], Mapping[int, object]]  # gives the blobs' values, by their ``id``
_unsettled: "set[weakref.ref[Deferred]]" = set()
exposures = 0  # how many buffers have been handed out, and so may move or change their shapes


class Demand:
    """Which deferred blobs have been read, and how often of late the work had to be done twice."""

    def __init__(self) -> None:
        self.blobs: set[int] = set()
        self.score = 0.0
        self.for_all = False  # whether the cause was a write to an input, which no choice of outputs avoids

    @property
    def is_steady(self) -> bool:
        """Whether a graph that computes these blobs too would be faster."""
        return self.score > 1.5


class Deferred:
    """One run's inputs, which must not change until it is settled. It holds no blob, as the blobs hold it."""

    def __init__(self, replay: Replay, inputs: Sequence[Tensor], demand: Demand) -> None:
        self._replay, self._inputs, self._demand = replay, inputs, demand
        self._values: Mapping[int, object] | None = None
        self._lock, self._entry = new_lock(), weakref.ref(self, _unsettled.discard)
        _unsettled.add(self._entry)

    @cached_property
    def _addresses(self) -> set[int]:
        return set(map(address_of, self._inputs))

    def _settle(self) -> Mapping[int, object]:
        with self._lock:
            if self._values is None:
                self._values, self._inputs = self._replay(self._inputs), ()
                self._demand.score += 1
                _unsettled.discard(self._entry)
            return self._values

    def value(self, blob: object) -> object:
        """Return what the run would have left in a blob."""
        self._demand.blobs.add(id(blob))
        return self._settle()[id(blob)]


def before_write(value: object) -> None:
    """Settle every run that still needs this buffer as it is. Whatever writes in place calls this first."""
    for entry in _unsettled.copy() if _unsettled and isinstance(value, Tensor) else ():
        if (run := entry()) is not None and address_of(value) in run._addresses:  # type: ignore[arg-type]
            run._settle()
            run._demand.for_all = run._demand.is_steady


def before_writes(values: Iterable[object]) -> None:
    """Call ``before_write`` for each."""
    for value in values if _unsettled else ():
        before_write(value)


def handed_out(tensor: Tensor) -> Tensor:
    """Prepare a buffer for code that may write to it at any time, unseen."""
    global exposures
    if not is_exposed(tensor):
        exposures += 1
        before_write(tensor)
        expose(tensor)
    return tensor
