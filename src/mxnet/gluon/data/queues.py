"""The parts of MXNet's first DataLoader from which programs build loaders of their own. DataLoader uses none."""

import multiprocessing
import multiprocessing.queues
import os
import tempfile
from collections.abc import Callable
from contextlib import nullcontext
from multiprocessing import reduction
from typing import Any

import numpy as np
import torch
from numpy.typing import DTypeLike
from torch.utils._pytree import tree_map_only

from mixtape.core import gpus
from mixtape.core.array import wrap
from mixtape.core.context import CPU, Context
from mixtape.core.mode import mode
from mxnet._calls.placement import adopt
from mxnet._calls.trees import as_lists
from mxnet.gluon.data.sampler import Indexed
from mxnet.ndarray import NDArray

__all__ = [
    "ConnectionWrapper", "Queue", "SimpleQueue", "fetcher_loop_v1", "rebuild_ndarray", "rebuild_np_ndarray",
    "reduce_ndarray", "reduce_np_ndarray", "worker_loop_v1",
]  # fmt: skip


def _as_in_context(data: object, ctx: Context) -> object:
    """Move the arrays in a batch, which may nest, to a context."""
    return as_lists(tree_map_only(NDArray, lambda array: array.as_in_context(ctx), data))


def pinned(batch: object, device_id: int | None) -> object:
    """Move a batch to pinned memory, if there is a device to pin it for."""
    if device_id is None:
        return batch
    ctx = Context("cpu_pinned", device_id)

    def pin(array: NDArray) -> NDArray:
        tensor = array._tensor
        if tensor.is_cpu and not tensor.is_sparse and not mode.observed:
            copy = gpus.pinned(tensor, device_id)  # in one pass, where as_in_context would take two
            if copy is not tensor:
                return wrap(copy, ctx, array._is_numpy)
        return array.as_in_context(ctx)

    return as_lists(tree_map_only(NDArray, pin, batch))


def reduce_ndarray(data: NDArray) -> tuple[Callable[..., NDArray], tuple[object, ...]]:
    """A reducer for ``ForkingPickler`` that passes an array's values as an open file, and not through the pipe."""
    values = data._numpy()
    with tempfile.TemporaryFile() as file:
        values.tofile(file)
        handle = reduction.DupFd(file.fileno())
    return rebuild_np_ndarray if data._is_numpy else rebuild_ndarray, (os.getpid(), handle, values.shape, values.dtype)


reduce_np_ndarray = reduce_ndarray


def rebuild_ndarray(pid: int, fd: Any, shape: tuple[int, ...], dtype: DTypeLike) -> NDArray:
    """Undo ``reduce_ndarray``, once."""
    with open(fd.detach(), "rb") as file:
        file.seek(0)
        return adopt(torch.from_numpy(np.fromfile(file, dtype).reshape(shape)), CPU)


def rebuild_np_ndarray(pid: int, fd: Any, shape: tuple[int, ...], dtype: DTypeLike) -> NDArray:
    """Undo ``reduce_np_ndarray``, once."""
    return rebuild_ndarray(pid, fd, shape, dtype).as_np_ndarray()


class ConnectionWrapper:
    """A connection that can carry arrays, as every connection now can."""

    def __init__(self, conn: Any) -> None:
        self._conn = conn

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("_conn"), name)

    def send(self, obj: object) -> None:
        """Send an object."""
        self._conn.send(obj)

    def recv(self) -> Any:
        """Wait for an object."""
        return self._conn.recv()


class Queue(multiprocessing.queues.Queue):
    """A queue between processes, for arrays too."""

    def __init__(self, maxsize: int = 0) -> None:
        super().__init__(maxsize, ctx=multiprocessing.get_context())


class SimpleQueue(multiprocessing.queues.SimpleQueue):
    """A queue between processes with no thread behind it, for arrays too."""

    def __init__(self) -> None:
        super().__init__(ctx=multiprocessing.get_context())


def worker_loop_v1(dataset: Indexed, key_queue: Any, data_queue: Any, batchify_fn: Callable[[Any], object]) -> None:
    """Turn each (number, indices) into (number, batch), until the number is None."""
    while (job := key_queue.get())[0] is not None:
        data_queue.put((job[0], batchify_fn([dataset[index] for index in job[1]])))


def fetcher_loop_v1(
    data_queue: Any, data_buffer: Any, pin_memory: bool = False, pin_device_id: int = 0, data_buffer_lock: Any = None
) -> None:
    """File each (number, batch) in ``data_buffer``, until the number is None."""
    while (job := data_queue.get())[0] is not None:
        batch = pinned(job[1], pin_device_id if pin_memory else None)
        with data_buffer_lock or nullcontext():
            data_buffer[job[0]] = batch
