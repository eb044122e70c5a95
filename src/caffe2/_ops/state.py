"""Counters, mutexes and iteration numbers, which concurrent steps may share."""

import threading

import torch
from torch import Tensor

from caffe2._base.blob import STORED_TYPES
from caffe2._ops.registry import Run, Site, define
from caffe2.proto import caffe2_pb2


class Mutex:
    """A lock in a blob."""

    stored_as = "std::unique_ptr<std::mutex>"

    def __init__(self) -> None:
        self.lock = threading.Lock()

    @classmethod
    def of(cls, value: object) -> "Mutex":
        """Refuse a blob's value that is no mutex."""
        if not isinstance(value, cls):
            raise TypeError("it needs a mutex, as CreateMutex makes it")
        return value

    def to_proto(self, name: str) -> caffe2_pb2.BlobProto:
        """Write it for a file."""
        return caffe2_pb2.BlobProto(name=name, type=self.stored_as, content=b"")

    @classmethod
    def from_proto(cls, proto: caffe2_pb2.BlobProto) -> "Mutex":
        """Undo ``to_proto``."""
        return cls()


class Counter:
    """A number in a blob, which changes atomically."""

    stored_as = "std::unique_ptr<Counter<int64_t>>"

    def __init__(self, count: int) -> None:
        self.count, self._lock = count, threading.Lock()

    def change(self, by: int = 0, to: int | None = None) -> Tensor:
        """Add to the count or replace it, and return what it was."""
        with self._lock:
            previous = self.count
            self.count = previous + by if to is None else to
        return torch.tensor(previous)

    def to_proto(self, name: str) -> caffe2_pb2.BlobProto:
        """Write it for a file."""
        tensor = {"name": name, "data_type": caffe2_pb2.TensorProto.INT64, "dims": [1], "int64_data": [self.count]}
        return caffe2_pb2.BlobProto(name=name, type=self.stored_as, tensor=tensor)

    @classmethod
    def from_proto(cls, proto: caffe2_pb2.BlobProto) -> "Counter":
        """Undo ``to_proto``."""
        (count,) = proto.tensor.int64_data
        return cls(count)


STORED_TYPES.update({Mutex.stored_as: Mutex, Counter.stored_as: Counter})

define("CreateMutex", grad="", stateful=True)(lambda: Mutex())
define("CountUp", grad="", stateful=True)(lambda counter: counter.change(1))
define("CountDown", grad="", stateful=True)(lambda counter: counter.change(-1) <= 0)
define("CheckCounterDone", grad="", stateful=True)(lambda counter: counter.change() <= 0)
define("RetrieveCount", grad="", stateful=True)(lambda counter: counter.change())


@define("CreateCounter", grad="", stateful=True)
def _create_counter(*, init_count: int = 0) -> Counter:
    return Counter(init_count)


@define("ResetCounter", outputs=(0, 1), grad="", stateful=True)
def _reset_counter(counter: Counter, *, init_count: int = 0) -> Tensor:
    return counter.change(to=init_count)


class _Flag:
    """A truth that any thread may raise."""

    is_set = False


define("CreateAtomicBool", grad="", stateful=True)(lambda: _Flag())
define("CheckAtomicBool", grad="", stateful=True)(lambda flag: torch.tensor([flag.is_set]))


@define("ConditionalSetAtomicBool", outputs=(0, 0), grad="", stateful=True)
def _raise_flag(flag: _Flag, condition: Tensor) -> None:
    """Make a flag true if the condition is."""
    if condition.flatten()[0]:
        flag.is_set = True


def _next(count: Tensor | None = None) -> Tensor:
    return torch.tensor([0]) if count is None else count + 1


@define("Iter", binds=True, inputs=(0, 1), on_values=_next, grad="")
def _iter(site: Site) -> Run:
    def run() -> None:
        blob = (site.inputs or site.outputs)[0]
        site.outputs[0].value = _next(None if blob.value is None else blob.numbers())

    return run


@define("AtomicIter", updates={1: 0}, grad="", stateful=True)
def _atomic_iter(mutex: Mutex, iteration: Tensor) -> Tensor:
    with mutex.lock:
        return iteration.add_(1)


@define("AtomicFetchAdd", "AtomicFetchAdd64", binds=True, inputs=(3, 3), outputs=(2, 2), grad="")
def _atomic_fetch_add(site: Site) -> Run:
    mutex, a, b = site.inputs

    def run() -> None:
        with mutex.value.lock:
            site.outputs[1].value, site.outputs[0].value = a.numbers().clone(), a.numbers() + b.numbers()

    return run
