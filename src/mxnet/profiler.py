"""Where the time goes: a trace for Chrome or Perfetto, and a table by operator."""

import atexit
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

from mixtape.core.errors import MXNotImplementedError, MXTypeError, MXValueError, suggestion
from mixtape.formats import files
from mixtape.system import profiling
from mxnet import _profile_report
from mxnet.attribute import AttrScope

_KINDS = {
    "profile_imperative": profiling.EAGER,
    "profile_symbolic": profiling.IN_GRAPH,
    "profile_memory": profiling.MEMORY,
}
_DEFAULTS: dict[str, Any] = {
    "filename": "profile.json",
    "profile_all": False,
    **dict.fromkeys(_KINDS, True),
    "profile_api": True,
    "aggregate_stats": True,
    "continuous_dump": True,
    "dump_period": 1.0,
}
_MARKER_SCOPES = {"global": "g", "process": "p", "thread": "t", "task": "t", "marker": "t"}


class _Session:
    """The trace and the table read one list of events, each from where it last started afresh."""

    def __init__(self) -> None:
        self.config, self.recorder = dict(_DEFAULTS), profiling.Recorder(self.dump_if_due)
        self.running, self.trace_from, self.table_from, self.due = False, 0, 0, 0.0

    def write(self) -> None:
        began, self.due = time.monotonic(), float("inf")
        events = [event.as_chrome() for event in self.recorder.events[self.trace_from :]]
        files.write(self.config["filename"], json.dumps({"traceEvents": events, "displayTimeUnit": "ms"}).encode())
        # A long trace is written less often, so that writing takes a twentieth of the time at most.
        self.due = time.monotonic() + max(self.config["dump_period"], 20 * (time.monotonic() - began))

    def dump_if_due(self) -> None:
        if self.config["continuous_dump"] and time.monotonic() > self.due:
            self.write()

    def forget_what_both_have_read(self) -> None:
        count = min(self.trace_from, self.table_from)
        del self.recorder.events[:count]
        self.trace_from, self.table_from = self.trace_from - count, self.table_from - count


_session = _Session()


def _check_process(profile_process: str) -> None:
    if profile_process != "worker":
        raise MXNotImplementedError(f"profile_process must be 'worker', not {profile_process!r}: there are no servers")


def set_config(profile_process: str = "worker", **kwargs: Any) -> None:
    """Choose what to record, and where. Options that are not given return to their defaults.

    ``profile_imperative``, ``profile_symbolic`` and ``profile_memory`` are on by default, and with ``profile_all``.
    With ``continuous_dump``, the trace goes to ``filename`` every ``dump_period`` seconds, and on stopping.
    The table is always kept, whatever ``aggregate_stats`` says, and ``profile_api`` has no C API to time.
    """
    _check_process(profile_process)
    for name in kwargs.keys() - _DEFAULTS.keys():
        raise MXTypeError(f"set_config has no option {name!r}.{suggestion(name, _DEFAULTS)}")
    config = _session.config = _DEFAULTS | kwargs
    _session.recorder.kinds = {kind for name, kind in _KINDS.items() if config[name] or config["profile_all"]}


def set_state(state: str = "stop", profile_process: str = "worker") -> None:
    """Start recording with ``"run"``, or end with ``"stop"``.

    Example:
        >>> mx.profiler.set_config()  # the defaults
        >>> mx.profiler.set_state("run")
        >>> _ = mx.nd.dot(mx.nd.ones((2, 2)), mx.nd.ones((2, 2)))
        >>> mx.profiler.set_state("stop")
        >>> "dot" in mx.profiler.dumps(reset=True)
        True
    """
    _check_process(profile_process)
    if state not in ("run", "stop"):
        raise MXValueError(f"the state must be 'run' or 'stop', not {state!r}")
    was_running, _session.running = _session.running, state == "run"
    _session.due = time.monotonic() + _session.config["dump_period"]
    profiling.activate(_session.recorder if _session.running else None)
    if was_running and state == "stop" and _session.config["continuous_dump"]:
        _session.write()


def pause(profile_process: str = "worker") -> None:
    """Leave out what follows, up to ``resume``."""
    _check_process(profile_process)
    profiling.activate(None)


def resume(profile_process: str = "worker") -> None:
    """Record again after ``pause``."""
    _check_process(profile_process)
    profiling.activate(_session.recorder if _session.running else None)


def dump(finished: bool = True, profile_process: str = "worker") -> None:
    """Write the trace. If ``finished``, recording stops, and the next trace starts empty."""
    _check_process(profile_process)
    _session.write()
    if finished:
        _session.running, _session.trace_from = False, len(_session.recorder.events)
        profiling.activate(None)
        _session.forget_what_both_have_read()


def dumps(reset: bool = False, format: str = "table", sort_by: str = "total", ascending: bool = False) -> str:
    """Return the times by operator, as a ``"table"`` or as ``"json"``. With ``reset``, the next call starts afresh."""
    text = _profile_report.report(_session.recorder.events[_session.table_from :], format, sort_by, ascending)
    if reset:
        _session.table_from = len(_session.recorder.events)
        _session.forget_what_both_have_read()
    return text


def profiler_set_config(mode: str = "symbolic", filename: files.PathLike = "profile.json") -> None:
    """The old form of ``set_config``. The mode is ``"symbolic"`` or ``"all"``."""
    if mode not in ("symbolic", "all"):
        raise MXValueError(f"the mode must be 'symbolic' or 'all', not {mode!r}")
    set_config(filename=filename, profile_imperative=mode == "all")


profiler_set_state, dump_profile = set_state, dump


def _add(name: str, category: str, phase: str, start: float, value: float = 0, **details: object) -> None:
    _session.recorder.add(profiling.Event(str(name), str(category), phase, start, value, details))


class Domain:
    """A heading for your own tasks, frames, counters and markers."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __str__(self) -> str:
        return self.name

    def new_task(self, name: str) -> "Task":
        """Make a task under this heading."""
        return Task(self, name)

    def new_frame(self, name: str) -> "Frame":
        """Make a frame under this heading."""
        return Frame(self, name)

    def new_counter(self, name: str, value: int | None = None) -> "Counter":
        """Make a counter under this heading."""
        return Counter(self, name, value)

    def new_marker(self, name: str) -> "Marker":
        """Make a marker under this heading."""
        return Marker(self, name)


class _Named:
    def __init__(self, domain: Domain, name: str) -> None:
        self.domain, self.name = domain, name

    def __str__(self) -> str:
        return self.name


class Task(_Named):
    """A stretch of your own work, from ``start`` to ``stop`` or in a ``with`` block."""

    _started: float | None = None

    def start(self) -> None:
        """Begin."""
        self._started = profiling.now()

    def stop(self) -> None:
        """End, and record the time since ``start``."""
        if self._started is None:
            raise MXValueError(f"{self.name} was not started")
        _add(self.name, self.domain.name, "X", self._started, profiling.now() - self._started)
        self._started = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()


class Frame(Task):
    """A task that recurs, such as a batch."""


class Event(Task):
    """A task that needs no domain."""

    def __init__(self, name: str) -> None:
        super().__init__(Domain("event"), name)


class Counter(_Named):
    """A number of your own, which the trace plots over time."""

    def __init__(self, domain: Domain, name: str, value: int | None = None) -> None:
        super().__init__(domain, name)
        self._value = 0
        if value is not None:
            self.set_value(value)

    def set_value(self, value: int) -> None:
        """Record a new value."""
        self._value = int(value)
        _add(self.name, self.domain.name, "C", profiling.now(), self._value)

    def increment(self, delta: int = 1) -> None:
        """Add to the value."""
        self.set_value(self._value + delta)

    def decrement(self, delta: int = 1) -> None:
        """Subtract from the value."""
        self.increment(-delta)

    def __iadd__(self, delta: int) -> Self:
        self.increment(delta)
        return self

    def __isub__(self, delta: int) -> Self:
        self.decrement(delta)
        return self


class Marker(_Named):
    """An instant of your own in the trace."""

    def mark(self, scope: str = "process") -> None:
        """Record the present moment, as a line across the ``global``, ``process`` or ``thread`` part of the trace."""
        if scope not in _MARKER_SCOPES:
            raise MXValueError(f"the scope must be one of {', '.join(_MARKER_SCOPES)}, not {scope!r}")
        _add(self.name, self.domain.name, "i", profiling.now(), s=_MARKER_SCOPES[scope])


@contextmanager
def scope(name: str = "<unk>:", append_mode: bool = True) -> Iterator[None]:
    """Time a block under a name, which follows any enclosing scope's if ``append_mode``. Symbols made in it note it."""
    outer = AttrScope.current.get({}).get("__profiler_scope__", "") if append_mode else ""
    name = f"{outer}{name.removesuffix(':')}:"
    with AttrScope(__profiler_scope__=name), Task(Domain("scope"), name):
        yield


_owner = os.getpid()
atexit.register(lambda: set_state("stop") if os.getpid() == _owner else None)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=pause)  # a worker must not write over its parent's trace
if os.environ.get("MXNET_PROFILER_AUTOSTART") == "1":
    set_state("run")
