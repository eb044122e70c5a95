"""The switches that each thread holds for itself."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from torch import Tensor

if TYPE_CHECKING:
    from mixtape.core.array import Array
    from mixtape.core.context import Context
    from mixtape.core.registry import AnyOperator, Values


class Capture(Protocol):
    """What code that runs needs of the graph that is being made of it. ``graph/trace.py`` has the rest."""

    caller: int
    depends_on_mode: bool
    loop_depth: int
    scratch: dict[int, Any]

    def notes(self, op: AnyOperator, attrs: Values) -> dict[str, str]: ...


class Tracer(Protocol):
    """What arrays tell a trace."""

    rehearsing: bool
    owners: dict[int, Any]

    def give_up(self, reason: str) -> None: ...
    def measure(self, array: Array) -> None: ...
    def add(
        self, op: AnyOperator, inputs: Sequence[Array], attrs: Values, outputs: Sequence[Array], name: str | None
    ) -> None: ...
    def share(self, source: Array, view: Array) -> None: ...
    def alias(self, source: Array, other: Array) -> None: ...
    def overwrite(self, target: Array, source: Array) -> None: ...


class Mode(threading.local):
    """Change these through ``switch`` or ``scope``, which keep ``observed`` up to date."""

    starts_with_numpy = starts_with_float64 = False

    def __init__(self) -> None:
        self.recording = False
        self.training = False
        self.capture: Capture | None = None  # a graph is being made, from symbols or from arrays
        self.tracer: Tracer | None = None  # ... from arrays
        self.observed = False  # recording or tracing: the one test on the fast paths
        self.symbolic = False  # operators make symbols even if they have no inputs
        self.np_shape = self.np_array = self.starts_with_numpy
        self.np_default_dtype = self.starts_with_float64
        self.context: Context | None = None
        self.instances: dict[object, Any] | None = None  # the custom operators that a running executor keeps
        self.copies: list[tuple[Tensor, Tensor]] | None = None  # see tape.stands_for
        self.reads = 0  # how often Python has been handed an array's values
        self.nudge: Callable[[Tensor], Tensor] | None = None  # changes what it is handed, to see whether that matters


mode = Mode()
_closers: set[str] = set()


def close_fast_paths(reason: str, closed: bool) -> None:
    """Send every thread's operators down the general path, for as long as any reason holds."""
    (_closers.add if closed else _closers.discard)(reason)
    if _closers:  # a property hides each thread's own value
        Mode.observed = property(lambda _: True, lambda *_: None)  # type: ignore[assignment]
    elif "observed" in vars(Mode):
        delattr(Mode, "observed")


def switch(**changes: object) -> dict[str, Any]:
    """Set switches of this thread, and return what they were."""
    held = scope(**changes)
    held.__enter__()
    return held._previous


def start_with_numpy(on: bool) -> None:
    """Say whether NumPy's shapes and arrays are on in this thread, and in each new one, with float32."""
    Mode.starts_with_float64 = False
    Mode.starts_with_numpy = mode.np_shape = mode.np_array = on


class scope:
    """Hold switches for the length of a ``with`` block."""

    __slots__ = ("_changes", "_previous")

    def __init__(self, **changes: object) -> None:
        self._changes = changes

    def __enter__(self) -> None:
        state, previous = mode.__dict__, {}
        for name in self._changes:
            previous[name] = state[name]
        state |= self._changes
        self._previous, state["observed"] = previous, state["recording"] or state["tracer"] is not None

    def __exit__(self, kind: object = None, error: object = None, traceback: object = None) -> None:
        state = mode.__dict__
        state |= self._previous
        state["observed"] = state["recording"] or state["tracer"] is not None


def unobserved() -> scope:
    """Hide a block's operators from both the tape and any trace."""
    return scope(recording=False, capture=None, tracer=None, symbolic=False)
