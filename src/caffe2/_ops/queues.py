"""Queues of blobs, through which concurrent steps and threads hand each other data."""

import copy
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from caffe2._base.threads import check_still_wanted
from caffe2._ops.registry import MANY, define


class BlobsQueue:
    """Holds up to ``capacity`` records of ``width`` values each. Once closed, it waits for nothing."""

    def __init__(self, capacity: int, width: int) -> None:
        self._capacity, self._width = capacity, width
        self._records: deque[list[object]] = deque()
        self._changed = threading.Condition()
        self._closed = False

    def _wait(self, width: int, ready: Callable[[], object], seconds: float = math.inf) -> bool:
        if width != self._width:
            raise ValueError(f"the queue's records have {self._width} blobs, not {width}")
        deadline = time.monotonic() + seconds
        while not (ready() or self._closed) and (left := deadline - time.monotonic()) > 0:
            check_still_wanted()
            self._changed.wait(min(left, 0.1))
        self._changed.notify_all()
        return bool(ready())

    def put(self, values: Sequence[object]) -> bool:
        """Add a copy of a record, and tell whether there was room before the queue closed."""
        record = [value.clone() if isinstance(value, Tensor) else copy.copy(value) for value in values]
        with self._changed:
            if room := self._wait(len(record), lambda: len(self._records) < self._capacity):
                self._records.append(record)
        return room

    def get(self, width: int, seconds: float = math.inf) -> list[object] | None:
        """Take the oldest record, or None if the queue is closed and empty or the time is up."""
        with self._changed:
            return self._records.popleft() if self._wait(width, lambda: self._records, seconds) else None

    def close(self) -> None:
        """Wake all that wait."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()


@define("CreateBlobsQueue", grad="", stateful=True)
def _create(*, capacity: int = 1, num_blobs: int = 1) -> BlobsQueue:
    return BlobsQueue(capacity, num_blobs)


define("CloseBlobsQueue", outputs=(0, 0), grad="", stateful=True)(lambda queue: queue.close())


@define("EnqueueBlobs", outputs=(1, MANY), grad="", stateful=True)
def _enqueue(queue: BlobsQueue, *values: object) -> Sequence[object]:
    if not queue.put(values):
        raise RuntimeError("the queue is closed")
    return values


@define("SafeEnqueueBlobs", outputs=(2, MANY), grad="", stateful=True)
def _safe_enqueue(queue: BlobsQueue, *values: object) -> list[object]:
    """The last output tells whether it failed."""
    return [*values, torch.tensor(not queue.put(values))]


@define("DequeueBlobs", outputs=(1, MANY), grad="", stateful=True)
def _dequeue(queue: BlobsQueue, *, timeout_secs: float = 0.0, outputs: int) -> list[object]:
    record = queue.get(outputs, timeout_secs or math.inf)
    if record is None:
        raise RuntimeError("the queue is closed and empty" + ", or the time is up" * bool(timeout_secs))
    return record


@define("SafeDequeueBlobs", outputs=(2, MANY), grad="", stateful=True)
def _safe_dequeue(queue: BlobsQueue, *, num_records: int = 1, outputs: int) -> list[object]:
    """Several records are joined along the first axis. The last output tells whether there was none."""
    records: list[list[object]] = []
    while len(records) < num_records and (record := queue.get(outputs - 1)) is not None:
        records.append(record)
    if not records:
        return [*[torch.empty(0) for _ in range(outputs - 1)], torch.tensor(True)]
    return [*(records[0] if len(records) == 1 else map(torch.cat, zip(*records))), torch.tensor(False)]
