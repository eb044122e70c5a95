"""``DataLoader``, and the parts of MXNet's that libraries build their own loaders from."""

from __future__ import annotations

import multiprocessing
import os
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from functools import partial
from multiprocessing.reduction import ForkingPickler
from typing import Any

import numpy as np
import torch

from mixtape.core import gpus
from mixtape.core.context import CPU
from mixtape.core.errors import ArgumentError
from mixtape.core.mode import mode
from mixtape.system import parcels
from mixtape.system.workers import OrderedMap
from mxnet._dialect import dialect
from mxnet.gluon.data import _columns
from mxnet.gluon.data.batchify import stack
from mxnet.gluon.data.dataset import ArrayDataset, Dataset
from mxnet.gluon.data.queues import *  # noqa: F403
from mxnet.gluon.data.queues import _as_in_context, pinned
from mxnet.gluon.data.sampler import BatchSampler, Indexed, RandomSampler, SequentialSampler
from mxnet.ndarray import NDArray
from mxnet.ndarray._feeding import from_tensor

__all__ = ["DataLoader", "ForkingPickler", "_as_in_context"]

Batchify = Callable[[Any], object]


def default_batchify_fn(data: Sequence[object]) -> Any:
    """Stack samples. Tuples give a list, with a batch for each field."""
    return stack(data)


def default_mp_batchify_fn(data: Sequence[object]) -> Any:
    """Like ``default_batchify_fn``, into shared memory."""
    return stack(data, shared=True)


def _stack_by_dialect(samples: Sequence[object]) -> object:
    return stack(samples, (tuple, list) if dialect.loader_splits_lists else tuple)


def _stack_in_transit(samples: Sequence[Any]) -> object:
    """Like ``_stack_by_dialect``, but large arrays are joined as they are written out for the parent."""
    first = samples[0]
    if isinstance(first, (tuple, list) if dialect.loader_splits_lists else tuple):
        return list(map(_stack_in_transit, zip(*samples, strict=True)))
    if parcels.is_plain(first) and first._ctx == CPU and first._tensor.nbytes * len(samples) >= parcels.WORTH_MAPPING:
        layout = first._tensor.shape, first._tensor.dtype
        if all(parcels.is_plain(x) and (x._tensor.shape, x._tensor.dtype) == layout for x in samples):
            return parcels.Stacked(samples, first._is_numpy or mode.np_array)
    return _stack_by_dialect(samples)


def _gather(column: Indexed, rows: np.ndarray, to_float32: bool) -> object:
    """Batch one column of an ArrayDataset, in one step if it is an array."""
    if isinstance(column, np.ndarray) and column.dtype.kind in "biuf" and column.dtype.isnative:
        batch = np.asarray(column[rows])
        if to_float32 and (column.dtype.kind == "f" or column.itemsize <= 2):  # wider integers would lose digits
            batch = batch.astype(np.float32, copy=False)
        return from_tensor(torch.from_numpy(batch), None)
    if isinstance(column, NDArray) and column.stype == "default" and not mode.observed:
        tensor = column._read()
        if column.size and 0 <= rows.min() <= rows.max() < len(column):
            taken = from_tensor(tensor.index_select(0, torch.from_numpy(rows).to(tensor.device)), column._ctx.plain)
            return taken.as_np_ndarray() if column._is_numpy else taken
    return _stack_by_dialect([column[row] for row in rows.tolist()])


def _load(dataset: Any, batchify_fn: Batchify, indices: Iterable[object], to_float32: bool = False) -> object:
    if batchify_fn in (_stack_by_dialect, _stack_in_transit):
        indices = list(indices)
        is_numbered = all(issubclass(kind, int | np.integer) and kind is not bool for kind in set(map(type, indices)))
        if indices and is_numbered and (found := _columns.find(dataset, np.array(indices, np.int64))):
            to_float32 = to_float32 and isinstance(dataset, ArrayDataset)
            first, *rest = (_gather(column, found.rows, to_float32) for column in found.columns)
            if found.chain and isinstance(first, NDArray):
                first = _columns.transformed(first._tensor, found.chain)
            if first is not None:
                return [first, *rest] if rest else first
        elif indices and (batch := _columns.finish_together(dataset, indices, batchify_fn)) is not None:
            return batch
    return batchify_fn([dataset[index] for index in indices])


def _belongs_to_a_gpu(source: object) -> bool:
    """Tell whether a dataset's arrays are on a GPU or pinned for one, where a forked process cannot read them."""
    if isinstance(source, Dataset):
        source = [getattr(source, name, None) for name in ("_data", "_dataset")]
    if isinstance(source, list | tuple):  # of columns, samples or fields
        return any(map(_belongs_to_a_gpu, source[:8]))
    return isinstance(source, NDArray) and source._ctx.device_type in ("gpu", "cpu_pinned")


class _Pass:
    """One pass of a loader that has workers."""

    def __init__(self, batches: OrderedMap, batch_sampler: Sized, pin_to: int | None) -> None:
        self._batches, self._batch_sampler, self._pin_to = batches, batch_sampler, pin_to

    def __len__(self) -> int:
        return len(self._batch_sampler)

    def __iter__(self) -> _Pass:
        return self

    def __next__(self) -> object:
        try:
            return pinned(next(self._batches), self._pin_to)
        finally:
            del self  # a kept traceback must not keep the workers

    next = __next__


class DataLoader:
    """Batches of a dataset's samples, joined by ``batchify_fn``.

    Give ``batch_sampler``, or else ``batch_size`` with ``last_batch`` and either ``shuffle`` or ``sampler``.
    ``num_workers`` processes, or threads with ``thread_pool``, keep ``prefetch`` batches under way, and each batch may
    take ``timeout`` seconds. They last for one pass; with ``auto_reload`` they start on it before it is asked for.
    In the 2.0 dialect, workers give an ArrayDataset's NumPy arrays as float32, unless ``try_nopython`` is False.

    Args:
        shuffle: Whether each pass has a new random order.
        last_batch: What becomes of a short last batch: "keep" (the default), "discard" or "rollover".
        batch_sampler: An iterable of lists of indices.
        batchify_fn: What makes a batch of a list of samples; by default each field is stacked along a new first axis.
        num_workers: The number of workers; with 0 the caller loads.

    Example:
        >>> dataset = mx.gluon.data.ArrayDataset(mx.nd.ones((5, 3)), mx.nd.arange(5))
        >>> [(x.shape, y.shape) for x, y in mx.gluon.data.DataLoader(dataset, batch_size=3)]
        [((3, 3), (3,)), ((2, 3), (2,))]
    """

    _to_float32 = False

    def __init__(
        self,
        dataset: Indexed,
        batch_size: int | None = None,
        shuffle: bool = False,
        sampler: Any = None,
        last_batch: str | None = None,
        batch_sampler: Any = None,
        batchify_fn: Batchify | None = None,
        num_workers: int = 0,
        pin_memory: bool = False,
        pin_device_id: int = 0,
        prefetch: int | None = None,
        thread_pool: bool = False,
        timeout: float = 120,
        auto_reload: bool | None = False,
        *,
        try_nopython: bool | None = None,
    ) -> None:
        self._worker_pool = None  # subclasses keep a pool of their own here
        if batch_sampler is not None:
            if shuffle or any(value is not None for value in (batch_size, sampler, last_batch)):
                raise ValueError("with batch_sampler, give none of batch_size, shuffle, sampler and last_batch")
        elif batch_size is None:
            raise ValueError("DataLoader needs batch_size or batch_sampler")
        elif shuffle and sampler is not None:
            raise ValueError("give shuffle or sampler, not both")
        else:
            if sampler is None:
                sampler = (RandomSampler if shuffle else SequentialSampler)(len(dataset))
            batch_sampler = BatchSampler(sampler, batch_size, last_batch or "keep")
        if timeout <= 0:
            raise ArgumentError(f"timeout must be positive, not {timeout}")
        self._dataset, self._batch_sampler = dataset, batch_sampler
        self._batchify_fn = _stack_by_dialect if batchify_fn is None else batchify_fn
        self._num_workers, self._thread_pool, self._timeout = max(num_workers, 0), thread_pool, timeout
        self._pin_memory, self._pin_device_id = pin_memory, pin_device_id
        self._prefetch = max(0, 2 * self._num_workers if prefetch is None else int(prefetch))
        self._to_float32 = dialect.workers_load_float32 and num_workers > 0 and try_nopython is not False
        self.auto_reload = auto_reload
        self._iter = self._start_pass() if auto_reload else None

    def _start_pass(self) -> Iterator[object]:
        processes = self._num_workers > 0 and not self._thread_pool and hasattr(os, "fork")
        processes = processes and not (gpus.are_in_use() and _belongs_to_a_gpu(self._dataset))
        batchify = _stack_in_transit if processes and self._batchify_fn is _stack_by_dialect else self._batchify_fn
        load = partial(_load, self._dataset, batchify, to_float32=self._to_float32)
        pin_to = self._pin_device_id if self._pin_memory else None
        if not self._num_workers:
            return (pinned(load(indices), pin_to) for indices in self._batch_sampler)
        batches = OrderedMap(
            load,
            self._batch_sampler,
            self._num_workers,
            ahead=self._prefetch,
            processes=processes,
            timeout=self._timeout,
        )
        return _Pass(batches, self._batch_sampler, pin_to)

    def __iter__(self) -> Iterator[Any]:
        batches = self._start_pass() if self._iter is None else self._iter
        self._iter = self._start_pass() if self.auto_reload else None
        return batches

    def __len__(self) -> int:
        return len(self._batch_sampler)

    def __del__(self) -> None:
        """Subclasses call this; a pass ends its own workers."""

    def refresh(self) -> None:
        """Start on the next pass now, in place of any that was under way."""
        self._iter = self._start_pass()

    def clean(self) -> None:
        """Drop the pass that was started ahead."""
        self._iter = None


DataLoaderV1 = DataLoader

_worker_dataset: Any = None


def _worker_initializer(dataset: Indexed, active_shape: bool = False, active_array: bool = False) -> None:
    global _worker_dataset
    _worker_dataset, mode.np_shape, mode.np_array = dataset, active_shape, active_array
    if multiprocessing.parent_process():
        torch.set_num_threads(1)  # the workers already share out the cores


def _worker_fn(samples: Iterable[object], batchify_fn: Batchify, dataset: object = None) -> bytes:
    return bytes(ForkingPickler.dumps(_load(_worker_dataset, batchify_fn, samples)))


class _MultiWorkerIter:
    """A pass over a ``multiprocessing`` pool of the caller's. Without ``dataset``, ``worker_fn`` returns pickles."""

    def __init__(
        self,
        worker_pool: Any,
        batchify_fn: Batchify,
        batch_sampler: Any,
        pin_memory: bool = False,
        pin_device_id: int = 0,
        worker_fn: Callable[..., object] = _worker_fn,
        prefetch: int = 0,
        dataset: object = None,
        data_loader: object = None,
        timeout: float = 120,
    ) -> None:
        self._worker_pool, self._worker_fn, self._batchify_fn = worker_pool, worker_fn, batchify_fn
        self._batch_sampler, self._iter = batch_sampler, iter(batch_sampler)
        self._pin_memory, self._pin_device_id = pin_memory, pin_device_id
        self._dataset, self._data_loader, self._timeout = dataset, data_loader, timeout
        self._data_buffer: dict[int, Any] = {}
        self._sent_idx = self._rcvd_idx = 0
        for _ in range(prefetch):
            self._push_next()

    def _push_next(self) -> None:
        if (indices := next(self._iter, None)) is not None:
            job = (indices, self._batchify_fn, self._dataset)
            self._data_buffer[self._sent_idx] = self._worker_pool.apply_async(self._worker_fn, job)
            self._sent_idx += 1

    def __len__(self) -> int:
        return len(self._batch_sampler)

    def __iter__(self) -> _MultiWorkerIter:
        return self

    def __next__(self) -> Any:
        self._push_next()
        if not self._data_buffer:
            raise StopIteration
        self._rcvd_idx += 1
        result = self._data_buffer.pop(self._rcvd_idx - 1).get(self._timeout)
        batch = pickle.loads(result) if self._dataset is None else result
        return pinned(batch, self._pin_device_id if self._pin_memory else None)

    next = __next__
