"""Queues of blobs, through which concurrent steps and threads hand each other data."""

import copy
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from caffe2._base.carrying import joined
from caffe2._base.tensors import Elements
from caffe2._base.threads import check_still_wanted
from caffe2._ops.registry import MANY, Generator, define
from mixtape.core.attributes import Floats


class BlobsQueue:
    """Holds up to ``capacity`` records of ``width`` values each. Once closed, it waits for nothing."""

    def __init__(self, capacity: int, width: int) -> None:
        self._capacity, self.width = capacity, width
        self._records: deque[list[object]] = deque()
        self._changed = threading.Condition()
        self._closed = False

    def _wait(self, width: int, ready: Callable[[], object], seconds: float = math.inf) -> bool:
        if width != self.width:
            raise ValueError(f"the queue's records have {self.width} blobs, not {width}")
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
def _create(
    *, capacity: int = 1, num_blobs: int = 1, enforce_unique_name: bool = False, field_names: tuple[str, ...] = ()
) -> BlobsQueue:
    """A queue here keeps its records out of the workspace, so no names can clash, and its fields need none."""
    return BlobsQueue(capacity, num_blobs)


@define("CreateRebatchingQueue", grad="", stateful=True)
def _create_rebatching(*, capacity: int = 1, num_blobs: int = 1) -> BlobsQueue:
    """Make a queue of single rows, which go in and come out in batches of any size."""
    return BlobsQueue(capacity, num_blobs)


define("CloseBlobsQueue", "CloseRebatchingQueue", outputs=(0, 0), grad="", stateful=True)(lambda queue: queue.close())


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
    return [*(records[0] if len(records) == 1 else map(joined, zip(*records))), torch.tensor(False)]


@define("WeightedSampleDequeueBlobs", inputs=(1, MANY), outputs=(2, MANY), grad="", stateful=True, random=True)
def _dequeue_any(
    *queues: BlobsQueue, weights: Floats = (), table_idx_blob: int = -1, generator: Generator, outputs: int
) -> list[object]:
    """As SafeDequeueBlobs, from a queue drawn by ``weights``. The output at ``table_idx_blob`` becomes its number."""
    chosen = int(torch.tensor(weights or [1.0] * len(queues)).multinomial(1, generator=generator))
    results = _safe_dequeue(queues[chosen], outputs=outputs)
    if table_idx_blob >= 0:
        results[table_idx_blob] = torch.tensor([chosen], dtype=torch.int32)
    return results


@define("EnqueueRebatchingQueue", inputs=(2, MANY), outputs=(0, 0), grad="", stateful=True)
def _enqueue_rows(queue: BlobsQueue, *values: Elements, enqueue_batch: bool = False) -> None:
    """Add one row, or with ``enqueue_batch`` each row of the inputs."""
    rows = zip(*[[x[at, ...] for at in range(len(x))] for x in values], strict=True) if enqueue_batch else [values]
    for row in rows:
        _enqueue(queue, *row)


@define("DequeueRebatchingQueue", outputs=(1, MANY), grad="", stateful=True)
def _dequeue_rows(queue: BlobsQueue, *, num_elements: int = 1, outputs: int) -> list[object]:
    """Stack ``num_elements`` rows, or those that a closed queue has left."""
    rows = [_dequeue(queue, outputs=outputs)]
    while len(rows) < num_elements and (row := queue.get(outputs)) is not None:
        rows.append(row)
    return [joined(column, stack=True) for column in zip(*rows)]
