"""Counters, mutexes and iteration numbers, which concurrent steps may share."""

import threading
from typing import Any

import torch
from torch import Tensor

from caffe2._ops.registry import define
from caffe2._runtime.blob import STORED_TYPES
from caffe2.proto import caffe2_pb2


class Mutex:
    """A lock in a blob."""

    stored_as = "std::unique_ptr<std::mutex>"

    def __init__(self) -> None:
        self.lock = threading.Lock()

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

define("CreateMutex", grad="")(lambda: Mutex())
define("CountUp", grad="")(lambda counter: counter.change(1))
define("CountDown", grad="")(lambda counter: counter.change(-1) <= 0)
define("CheckCounterDone", grad="")(lambda counter: counter.change() <= 0)
define("RetrieveCount", grad="")(lambda counter: counter.change())


@define("CreateCounter", grad="")
def _create_counter(*, init_count: int = 0) -> Counter:
    return Counter(init_count)


@define("ResetCounter", outputs=(0, 1), grad="")
def _reset_counter(counter: Counter, *, init_count: int = 0) -> Tensor:
    return counter.change(to=init_count)


@define("Iter", binds=True, inputs=(0, 1), grad="")
def _iter(site: Any) -> Any:
    def run() -> None:
        blob = (site.inputs or site.outputs)[0]
        site.outputs[0].value = torch.tensor([0]) if blob.value is None else blob.to_torch() + 1

    return run


@define("AtomicIter", updates={1: 0}, grad="")
def _atomic_iter(mutex: Mutex, iteration: Tensor) -> Tensor:
    with mutex.lock:
        return iteration.add_(1)


@define("AtomicFetchAdd", "AtomicFetchAdd64", binds=True, inputs=(3, 3), outputs=(2, 2), grad="")
def _atomic_fetch_add(site: Any) -> Any:
    mutex, a, b = site.inputs

    def run() -> None:
        with mutex.value.lock:
            site.outputs[1].value, site.outputs[0].value = a.to_torch().clone(), a.to_torch() + b.to_torch()

    return run
