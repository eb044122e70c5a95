"""MXNet 2.0's switch for tracing, over the tracer that hybridized blocks use. Values are computed at once."""

import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from mixtape.core.array import Array
from mixtape.core.context import current_context
from mixtape.core.errors import MXNetError
from mixtape.core.mode import mode, switch
from mixtape.graph.ir import Entry
from mixtape.graph.trace import Tracer
from mxnet._calls.compose import single_entry
from mxnet.base import _as_list
from mxnet.symbol.symbol import Symbol


class _OpenTrace(Tracer):
    """A trace without an end. It forgets an array that is gone, and takes only the inputs that were named."""

    def give_up(self, reason: str) -> None:
        """Go on: a value that Python reads is a constant of the graph."""

    def bind(self, array: Array, entry: Entry) -> None:
        key = id(array)
        self._entries[key] = weakref.ref(array, lambda _: self._entries.pop(key, None)), entry

    def knows(self, array: Array) -> bool:
        return id(array) in self._entries

    def entry_of(self, array: Array) -> Entry:
        if not self.knows(array):
            raise MXNetError("deferred compute: an array was neither computed in that mode nor given to set_variable")
        return self._entries[id(array)][1]

    def share(self, source: Array, view: Array) -> None:
        """Note nothing, since no array is written to."""

    def alias(self, source: Array, other: Array) -> None:
        if self.knows(source):
            self.bind(other, self.entry_of(source))

    def overwrite(self, target: Array, source: Array) -> None:
        raise MXNetError("deferred compute: an array cannot be written to in place")


class _State(threading.local):
    def __init__(self) -> None:
        self.trace = _OpenTrace(current_context())
        self.paused: dict[str, object] | None = None  # a block's own trace, while the switch is off


_state = _State()


def is_deferred_compute() -> bool:
    """Tell whether operators are being traced, as they are while a hybridized block makes its graph."""
    return mode.tracer is not None


def set_deferred_compute(state: bool) -> bool:
    """Turn tracing on or off, and return what it was."""
    before = is_deferred_compute()
    if state and not before:
        switch(**_state.paused or {"capture": _state.trace, "tracer": _state.trace})
        _state.paused = None
    elif before and not state:
        previous = switch(capture=None, tracer=None)
        _state.paused = None if previous["tracer"] is _state.trace else previous
    return before


@contextmanager
def context(state: bool = True) -> Iterator[None]:
    """Trace, or with False do not, for the length of a ``with`` block."""
    before = set_deferred_compute(state)
    try:
        yield
    finally:
        set_deferred_compute(before)


def set_variable(arrays: Array | Sequence[Array], variables: Symbol | Sequence[Symbol]) -> None:
    """Have each array stand for a variable in the graphs that ``get_symbol`` returns."""
    for array, variable in zip(_as_list(arrays), _as_list(variables), strict=True):
        entry = single_entry(variable, "set_variable")
        if entry.node.op is not None:
            raise MXNetError(f"set_variable: {entry.name} is not a variable")
        if _state.trace.knows(array) and _state.trace.entry_of(array) != entry:
            raise MXNetError(f"set_variable: the array already stands for {_state.trace.entry_of(array).name}")
        _state.trace.bind(array, entry)


def clear(arrays: Array | Sequence[Array]) -> None:
    """Forget what the arrays stand for."""
    for array in _as_list(arrays):
        _state.trace._entries.pop(id(array), None)


def get_symbol(output_arrays: Array | Sequence[Array], *, sym_cls: type[Symbol] = Symbol) -> Symbol:
    """Return the graph that computed these arrays, as a ``sym_cls``."""
    return sym_cls([_state.trace.entry_of(array) for array in _as_list(output_arrays)])
