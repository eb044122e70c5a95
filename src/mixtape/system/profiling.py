"""Timing operators, forwards and backwards. While ``active`` is None, nothing here runs."""

import os
import sys
import threading
import time
import weakref
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from types import FunctionType
from typing import Any

import torch
from torch import Tensor

from mixtape.core import dispatch, gpus, sites
from mixtape.core.errors import warn
from mixtape.core.mode import close_fast_paths
from mixtape.core.registry import T

MAX_EVENTS = 1_000_000
# What can be recorded: operators that are called directly or from a graph, and their results' memory.
EAGER, IN_GRAPH, MEMORY = "eager", "in graph", "memory"
_CUSTOM = "Custom Operator"  # the category of what happens inside one
LAYERS = "__layers__"  # among a generated function's globals: the layer of each of its lines


def now() -> float:
    """Read the clock in microseconds, once the GPU has caught up."""
    gpus.synchronize()
    return time.perf_counter_ns() / 1000


def _in(layer: str) -> dict[str, Any]:
    return {"layer": layer} if layer else {}


@dataclass(slots=True)
class Event:
    """A span (``phase`` X), a counter's value (C) or an instant (i), as Chrome's trace format calls them."""

    name: str
    category: str
    phase: str
    start: float
    value: float = 0  # a span's microseconds, or a counter's reading
    details: dict[str, object] = field(default_factory=dict)
    thread: int = field(default_factory=threading.get_native_id)

    def as_chrome(self) -> dict[str, object]:
        """Describe the event for a trace viewer."""
        record = {"name": self.name, "cat": self.category, "ph": self.phase, "ts": self.start}
        extras: dict[str, dict[str, object]] = {
            "X": {"dur": self.value, "args": self.details},
            "C": {"args": {self.name: self.value}},
        }
        return record | {"pid": os.getpid(), "tid": self.thread} | extras.get(self.phase, self.details)


@dataclass(slots=True)
class _PythonCall:
    """A Python operator that is running, with the microseconds that the operators which it calls have taken."""

    name: str
    start: float
    inside: float = 0
    task: int = field(default_factory=torch._C._current_graph_task_id)


class _Running(threading.local):
    call: _PythonCall | None = None

    def current(self) -> _PythonCall | None:
        """A backward pass that failed leaves its call behind, which is over with that pass."""
        return self.call if self.call and self.call.task in (-1, torch._C._current_graph_task_id()) else None


class Recorder:
    """Collects the events of all threads. ``after_operator`` runs between operators, outside their times."""

    def __init__(self, after_operator: Callable[[], None]) -> None:
        self.kinds = {EAGER, IN_GRAPH, MEMORY}
        self.events: list[Event] = []
        self._after_operator = after_operator
        self._bytes: Counter[str] = Counter()
        self._counted: set[int] = set()
        self._running = _Running()

    def add(self, event: Event) -> Event:
        """Keep an event, if this recorder is running and has room."""
        if active is self and len(self.events) < MAX_EVENTS:
            self.events.append(event)
            if len(self.events) == MAX_EVENTS:
                warn(f"the profiler has reached its limit of {MAX_EVENTS} events, and records no more")
        return event

    @contextmanager
    def span(self, name: str, category: str, **details: object) -> Iterator[None]:
        """Time a block."""
        start = now()
        yield
        self.add(Event(name, category, "X", start, now() - start, details))

    def run(self, kind: str, name: str, kernel: Callable[..., T], /, *inputs: object, **attrs: Any) -> T:
        """Time a kernel now, and its gradient when that is computed."""
        if kind not in self.kinds:
            return kernel(*inputs, **attrs)
        custom = attrs["spec"].op_type if "spec" in attrs else None
        name, outer = f"{name}:{custom}" if custom else name, self._running.current()
        caller = sys._getframe(1)
        layers = caller.f_globals.get(LAYERS)
        layer = layers[caller.f_lineno] if layers else sites.layer_at(caller)
        tensors, first_node = [x for x in inputs if isinstance(x, Tensor)], torch.autograd._get_sequence_nr()
        row = (f"{outer.name}::{name}", _CUSTOM) if outer else (name, "operator")
        details, start = {"inputs": [tuple(x.shape) for x in tensors], **_in(layer)}, now()
        self._running.call = call = _PythonCall(custom, start) if custom else outer
        try:
            result = kernel(*inputs, **attrs)
        finally:
            self._running.call = outer
        if custom and call:
            self._add_python_time(call)
        spent = self.add(Event(*row, "X", start, now() - start, details)).value
        if outer:
            outer.inside += spent
        outputs = [x for x in (result if isinstance(result, Sequence) else [result]) if isinstance(x, Tensor)]
        own = range(first_node, torch.autograd._get_sequence_nr())
        self._time_backward(f"_backward_{name}", layer, custom, outputs, own)
        if MEMORY in self.kinds:
            self._count_memory(outputs, tensors)
        self._after_operator()
        return result

    def _add_python_time(self, call: _PythonCall) -> None:
        self.add(Event(f"{call.name}::pure_python", _CUSTOM, "X", call.start, now() - call.start - call.inside))

    def add_native(self, start: float, times: dict[str, float]) -> None:
        """Note a run of native code, as a span for each operator and layer, with the microseconds of its kernels."""
        if IN_GRAPH in self.kinds:
            self.add(Event("native region", "native", "X", start, now() - start))
            for owner, spent in times.items():
                name, _, layer = owner.partition("\n")
                self.add(Event(name, "operator", "X", start, spent, {"native": True, **_in(layer)}))
                start += spent
            self._after_operator()

    def _time_backward(self, name: str, layer: str, custom: str | None, outputs: Sequence[Tensor], own: range) -> None:
        """One operator leaves several nodes in PyTorch's graph. Their times add up to one event for each pass."""
        event, started, done = Event(name, "operator", "X", 0), 0.0, set[int]()

        def before(number: int, *_: object) -> None:
            nonlocal event, started
            started = now()
            if not done or number in done:
                event = self.add(Event(name, "operator", "X", started, details=_in(layer)))
                done.clear()
            done.add(number)
            if custom:
                self._running.call = _PythonCall(f"_backward_{custom}", started)

        def after(*_: object) -> None:
            event.value += now() - started
            if custom and (call := self._running.call):
                self._add_python_time(call)
                self._running.call = None

        pending = [output.grad_fn for output in outputs]
        hooked = set()
        while pending:
            node = pending.pop()
            if node is not None and (number := node._sequence_nr()) in own and number not in hooked:
                hooked.add(number)
                node.register_prehook(partial(before, number))
                node.register_hook(after)
                pending += [source for source, _ in node.next_functions]

    def _count_memory(self, outputs: Sequence[Tensor], inputs: Sequence[Tensor]) -> None:
        shared = set(map(dispatch.address_of, inputs))
        for storage in ((x._values() if x.is_sparse else x).untyped_storage() for x in outputs):
            if storage.data_ptr() not in shared and id(storage) not in self._counted:
                self._counted.add(id(storage))
                self._allocated(str(storage.device), storage.nbytes())
                weakref.finalize(storage, self._allocated, str(storage.device), -storage.nbytes(), id(storage))

    def _allocated(self, device: str, size: int, freed: int = 0) -> None:
        self._counted.discard(freed)
        self._bytes[device] += size
        self.add(Event(f"Memory: {device}", "Device Storage", "C", now(), self._bytes[device] / 1000))


active: Recorder | None = None


def activate(recorder: Recorder | None) -> None:
    """Record in every thread from now on, or with None stop."""
    global active
    active, dispatch.timer = recorder, None if recorder is None else partial(recorder.run, EAGER)
    close_fast_paths(__name__, recorder is not None)


def timed(name: str, kernel: Callable[..., T], kind: str = EAGER) -> Callable[..., T]:
    """Wrap a kernel, for as long as the current recorder runs."""
    return kernel if active is None else partial(active.run, kind, name, kernel)


def timed_graph(function: Callable[..., T], kernels: dict[str, str]) -> Callable[..., T]:
    """Copy a generated function onto timed kernels. ``kernels`` maps its globals to their operators' names."""
    space = function.__globals__
    return FunctionType(function.__code__, space | {key: timed(kernels[key], space[key], IN_GRAPH) for key in kernels})
