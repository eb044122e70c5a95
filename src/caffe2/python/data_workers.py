"""Feeding a net from Python functions, which threads call ahead of time."""

import queue
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from caffe2._base import tensors
from caffe2._compose.references import BlobName, references
from caffe2._ops.queues import BlobsQueue
from caffe2.python import core, parallel_workers, scope, workspace
from caffe2.python.model_helper import ModelHelper

Chunk = list[np.ndarray]
Fetch = Callable[[int, int], Sequence[np.ndarray] | None]
_POLL_SECONDS = 0.1


class _Feeder(parallel_workers.WorkerCoordinator):
    """Cuts the chunks of one source into batches, for one net's queue."""

    def __init__(
        self,
        source: "queue.Queue[Chunk]",
        name: str,
        outputs: Sequence[BlobName],
        axes: Sequence[int] | None,
        timeout: float,
        numbers: Sequence[int],
        init_fun: Callable[..., object] | None,
    ) -> None:
        self._blobs = BlobsQueue(4, len(outputs))
        self._handle = core.ScopedBlobReference(f"{outputs[0]!s}_queue_{name}")
        workspace.C.Workspace.current.create_blob(self._handle).value = self._blobs
        super().__init__(name, numbers, init_fun, shutdown_fun=self._blobs.close)
        self.source, self._axes, self._held = source, axes, list[np.ndarray]()
        self._outputs, self._timeout = references(outputs), float(timeout)
        self.batch_size, self.namescope = 0, scope.CurrentNameScope()

    def serve(self, net: core.Net | ModelHelper, batch_size: int) -> None:
        """Add the operator that takes a batch, and cut those to come at this size."""
        net.DequeueBlobs(self._handle, self._outputs, timeout_secs=self._timeout)
        self.batch_size = batch_size

    def fetch(self, fetch_fun: Fetch, number: int) -> None:
        if (chunk := fetch_fun(number, self.batch_size)) is None:
            return
        if len(chunk) != self._blobs.width or not all(isinstance(x, np.ndarray) for x in chunk):
            raise ValueError(f"fetch_fun must return {self._blobs.width} arrays")
        if self._axes and len({x.shape[axis] for x, axis in zip(chunk, self._axes)}) > 1:
            raise ValueError("fetch_fun's arrays must all have the same number of samples")
        while self.is_active():
            with suppress(queue.Full):
                return self.source.put(list(chunk), timeout=_POLL_SECONDS)

    def feed(self) -> None:
        try:
            chunk = self.source.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            return
        if not self._axes:
            return self._put(chunk)
        self._held = [np.concatenate(pair, axis) for *pair, axis in zip(self._held, chunk, self._axes)] or chunk
        while self.is_active() and self._held[0].shape[self._axes[0]] >= (size := self.batch_size):
            batch, self._held = map(list, zip(*[np.split(x, [size], axis) for x, axis in zip(self._held, self._axes)]))
            self._put(batch)

    def _put(self, batch: Chunk) -> None:
        self._blobs.put(list(map(tensors.from_array, batch)))


class GlobalCoordinator(parallel_workers.GlobalWorkerCoordinator):
    """All feeders. Those with one source's name take their chunks from one queue."""

    def __init__(self) -> None:
        super().__init__()
        self._queues: dict[str, queue.Queue[Chunk]] = defaultdict(queue.Queue)

    def get_queue(self, queue_name: str, max_buffered_batches: int) -> "queue.Queue[Chunk]":
        """Give a source's queue of chunks."""
        self._queues[queue_name].maxsize = max_buffered_batches
        return self._queues[queue_name]

    def _end(self, groups: Sequence[parallel_workers.WorkerCoordinator]) -> bool:
        have_ended = super()._end(groups)
        for name in self._queues.keys() - {each._worker_name for each in self._coordinators}:
            del self._queues[name]  # or its chunks would reach a later source of that name
        return have_ended

    def reset_data_input(self, namescope: str, name: str, net: core.Net | ModelHelper, batch_size: int) -> None:
        """Let another net read one source in one name scope, and change the size of the batches still to be cut."""
        for each in self._coordinators:
            if isinstance(each, _Feeder) and (each._worker_name, each.namescope) == (name, namescope):
                each.serve(net, batch_size)


global_coordinator = GlobalCoordinator()


def init_data_input_workers(
    net: core.Net | ModelHelper,
    input_blob_names: Sequence[BlobName],
    fetch_fun: Fetch,
    batch_size: int,
    num_worker_threads: int = 2,
    input_source_name: str = "train",
    max_buffered_batches: int = 800,
    init_fun: Callable[..., object] | None = None,
    external_loggers: object = None,
    dont_rebatch: bool = False,
    batch_columns: Sequence[int] | None = None,
    timeout: float = 600,
) -> GlobalCoordinator:
    """Add an operator that gives ``input_blob_names`` a batch, from the result's ``start()`` to its ``stop()``.

    ``fetch_fun(thread's number, batch_size)`` returns an array for each, with any number of samples along the axes
    ``batch_columns``, by default the first. With ``dont_rebatch``, those are a batch as they are. The net waits for
    up to ``timeout`` seconds.
    """
    parallel_workers.check_no_loggers(external_loggers)
    numbers = [global_coordinator.get_new_worker_id() for _ in range(num_worker_threads)]
    axes = None if dont_rebatch else batch_columns or [0] * len(input_blob_names)
    source = global_coordinator.get_queue(input_source_name, max_buffered_batches)
    global_coordinator.add(
        feeder := _Feeder(source, input_source_name, input_blob_names, axes, timeout, numbers, init_fun)
    )
    feeder.serve(net, batch_size)
    feeder.add_loop(feeder.feed)
    for number in numbers:
        feeder.add_loop(partial(feeder.fetch, fetch_fun, number))
    return global_coordinator
