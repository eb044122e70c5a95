"""The state of the simulated devices: their streams, and what the watchers have seen."""

import contextlib
import os
import sys
import threading
from collections import Counter
from dataclasses import dataclass, field

HOST = -1


class Stream:
    """A queue of kernels. They run at once, so it only tracks how far it is known to be behind the other streams."""

    def __init__(self, device=None, priority=0):
        self.device, self.after = device, Counter()

    def record_event(self, event=None):
        event = event or Event()
        event.record(self)
        return event

    def wait_event(self, event):
        self.after |= event.after

    def wait_stream(self, stream):
        self.after |= stream.after

    def query(self):
        return self.after <= machine.finished

    def synchronize(self):
        machine.wait("synchronize", self)


class Event:
    """A point in a stream."""

    def __init__(self, *args, **kwargs):
        self.after = Counter()

    def record(self, stream=None):
        self.after = (stream or machine.thread.stream).after.copy()

    def wait(self, stream=None):
        (stream or machine.thread.stream).wait_event(self)

    def query(self):
        return self.after <= machine.finished

    def synchronize(self):
        if not self.query():
            machine.wait("event", self)


@dataclass(eq=False)
class Seen:
    """What happened on the devices, from all threads."""

    waits: Counter = field(default_factory=Counter)  # of the host for kernels, by cause and line of source
    kernels: Counter = field(default_factory=Counter)  # by ATen's name, without views; a graph's is "replay"
    calls: Counter = field(default_factory=Counter)  # of PyTorch's functions with a tensor on a device, by name
    uploads: Counter = field(default_factory=Counter)  # by the kind of memory, "pinned" or "pageable"


DEFAULT_STREAM = Stream()


class _Thread(threading.local):
    stream = DEFAULT_STREAM
    last_place = HOST  # where the latest kernel ran
    capture = None  # the graph that is being captured


class Machine:
    """The simulated devices of this process."""

    def __init__(self):
        self.kind = None  # "cuda" or "mps", once installed
        self.started_in = None  # the process that first used a device
        self.finished = Counter()  # how many kernels of each stream the host knows to have ended
        self.queued = Stream()  # is behind every kernel
        self.thread, self.watchers = _Thread(), []

    def start(self):
        if self.started_in not in (None, os.getpid()):
            raise RuntimeError("Cannot re-initialize CUDA in forked subprocess")
        self.started_in = os.getpid()

    def wait(self, cause, upon=None):
        """Note that the host stands still until a stream or an event is done."""
        if self.thread.capture is not None:
            raise RuntimeError(f"CUDA error: operation not permitted when stream is capturing: {cause} at {site()}")
        self.finished |= (upon or self.thread.stream).after
        for seen in self.watchers:
            seen.waits[f"{cause} at {site()}"] += 1

    def launch(self, name, read, written):
        """Queue a kernel, given the buffers on devices that it touches."""
        if self.thread.capture is not None:
            return
        stream = self.thread.stream
        for buffer in read:
            writer, tick = getattr(buffer, "written", (stream, 0))
            if writer is not stream and max(stream.after[writer], self.finished[writer]) < tick:
                raise RuntimeError(f"{name} reads what another stream may still be writing, at {site()}")
        self.queued.after[stream] = stream.after[stream] = stream.after[stream] + 1
        for buffer in written:
            buffer.written = stream, stream.after[stream]
        for seen in self.watchers:
            seen.kernels[name] += 1


machine = Machine()


@contextlib.contextmanager
def watch():
    """Collect what happens within a ``with`` block."""
    machine.watchers.append(seen := Seen())
    try:
        yield seen
    finally:
        machine.watchers.remove(seen)


def site():
    """Name the innermost line of the product that is running."""
    frame = sys._getframe()
    while frame:
        module = frame.f_globals.get("__name__", "")
        if module.partition(".")[0] in ("mixtape", "mxnet", "caffe2") and "test_" not in module.rpartition(".")[2]:
            return f"{module}:{frame.f_lineno}"
        frame = frame.f_back
    return "?"
