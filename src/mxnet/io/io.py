"""The iterator protocol, and the iterators over arrays and over other iterators."""

from __future__ import annotations

import copy
from collections import namedtuple
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from concurrent import futures
from typing import Any, Protocol

import numpy as np

from mixtape.core.array import wrap
from mixtape.core.dtypes import DTypeLike
from mixtape.core.errors import ArgumentError, ArgumentTypeError, warn_once
from mixtape.system.workers import thread_pool
from mxnet._calls.operators import call
from mxnet.io.utils import _init_data, rewinding, take_rows
from mxnet.ndarray import NDArray

__all__ = ["DataBatch", "DataDesc", "DataIter", "NDArrayIter", "PrefetchingIter", "ResizeIter"]


Descs = Sequence[tuple[str, Sequence[int], *tuple[Any, ...]]]  # DataDescs, or their arguments


class DataDesc(namedtuple("DataDesc", ["name", "shape"])):
    """An input's name and shape, which unpack as a pair, with its ``dtype`` and ``layout`` beside them.

    Example:
        >>> name, shape = described = mx.io.DataDesc("data", (5, 32, 8), layout="TNC")
        >>> shape[mx.io.DataDesc.get_batch_axis(described.layout)]
        32
    """

    dtype: Any
    layout: str | None

    def __new__(
        cls, name: str, shape: Sequence[int], dtype: DTypeLike | None = np.float32, layout: str | None = "NCHW"
    ) -> DataDesc:
        self = super().__new__(cls, name, shape)
        self.dtype, self.layout = dtype, layout
        return self

    def __repr__(self) -> str:
        return f"DataDesc[{self.name},{self.shape},{self.dtype},{self.layout}]"

    @staticmethod
    def get_batch_axis(layout: str | None) -> int:
        """Find the N in a layout; -1 if it has none."""
        return 0 if layout is None else layout.find("N")

    @staticmethod
    def get_list(
        shapes: Iterable[tuple[str, Sequence[int]]], types: Iterable[tuple[str, DTypeLike]] | None
    ) -> list[DataDesc]:
        """Join (name, shape) pairs with (name, type) pairs."""
        by_name = None if types is None else dict(types)
        return [DataDesc(name, shape, np.float32 if by_name is None else by_name[name]) for name, shape in shapes]


class DataBatch:
    """Lists of data and label arrays. The last ``pad`` examples only fill the batch up.

    Example:
        >>> batch = mx.io.DataBatch(data=[mx.nd.ones((4, 3))], label=[mx.nd.zeros(4)])
        >>> batch.data[0].shape
        (4, 3)
    """

    def __init__(
        self,
        data: Any,
        label: Any = None,
        pad: int | None = None,
        index: Any = None,
        bucket_key: Any = None,
        provide_data: Any = None,
        provide_label: Any = None,
    ) -> None:
        for name, arrays in (("data", data), ("label", label)):
            if arrays is not None and not isinstance(arrays, list | tuple):
                raise ArgumentTypeError(f"{name} must be a list of arrays, not {type(arrays).__name__}")
        self.data, self.label, self.pad, self.index = data, label, pad, index
        self.bucket_key, self.provide_data, self.provide_label = bucket_key, provide_data, provide_label

    def __str__(self) -> str:
        data, label = ([x.shape for x in arrays] if arrays else None for arrays in (self.data, self.label))
        return f"{type(self).__name__}: data shapes: {data} label shapes: {label}"


class Batches(Protocol):
    """What training needs of an iterator, which need not be a ``DataIter``."""

    @property
    def provide_data(self) -> Descs: ...
    @property
    def provide_label(self) -> Descs | None: ...
    def __iter__(self) -> Iterator[Any]: ...  # of batches, or of lists of them
    def reset(self) -> object: ...


class DataIter:
    """The base of iterators over batches. Override ``next``, or else ``iter_next`` and the getters.

    For a module, also give it ``provide_data`` and ``provide_label``, lists of ``DataDesc``, and a ``reset`` that
    starts a pass.

    Example:
        >>> class Countdown(mx.io.DataIter):
        ...     left = 2
        ...     def next(self):
        ...         if not self.left:
        ...             raise StopIteration
        ...         self.left -= 1
        ...         return mx.io.DataBatch([mx.nd.full(1, self.left)])
        >>> [batch.data[0].asnumpy().tolist() for batch in Countdown()]
        [[1.0], [0.0]]
    """

    # A subclass has them as attributes or as properties.
    provide_data: Any
    provide_label: Any
    default_bucket_key: Hashable  # only where the batches are in buckets

    def __init__(self, batch_size: int = 0) -> None:
        self.batch_size = batch_size

    def __iter__(self) -> DataIter:
        return self

    def __next__(self) -> Any:
        return self.next()

    def next(self) -> Any:
        """Return the next DataBatch, or raise StopIteration."""
        if not self.iter_next():
            raise StopIteration
        return DataBatch(self.getdata(), self.getlabel(), self.getpad(), self.getindex())

    def reset(self) -> None:
        """Start the next pass."""

    def iter_next(self) -> bool | None:
        """Move to the next batch, and tell whether there is one."""

    def getdata(self) -> Any:
        """Return the current batch's data."""

    def getlabel(self) -> Any:
        """Return the current batch's labels."""

    def getindex(self) -> Any:
        """Return the numbers of the current batch's examples, if they are known."""

    def getpad(self) -> int | None:
        """Count the current batch's examples that only fill it up."""


class BatchHolder(DataIter):
    """An iterator whose ``iter_next`` leaves a whole DataBatch in ``current_batch``."""

    current_batch: Any = None

    def next(self) -> DataBatch:
        if not self.iter_next():
            raise StopIteration
        return self.current_batch

    def getdata(self) -> Any:
        return self.current_batch.data

    def getlabel(self) -> Any:
        return self.current_batch.label

    def getindex(self) -> np.ndarray:
        return self.current_batch.index

    def getpad(self) -> int | None:
        return self.current_batch.pad


class BatchRelay(BatchHolder):
    """Passes on another's batches, in which a subclass's own ``getdata`` and the like replace their parts."""

    def next(self) -> DataBatch:
        batch = super().next()
        for field in ("data", "label", "pad", "index"):
            if getattr(type(self), getter := f"get{field}") is not getattr(BatchHolder, getter):
                batch = copy.copy(batch)
                setattr(batch, field, getattr(self, getter)())
        return batch


class ResizeIter(BatchRelay):
    """Gives ``size`` batches a pass, restarting ``data_iter`` as needed. ``reset_internal`` restarts it each pass."""

    def __init__(self, data_iter: DataIter, size: int, reset_internal: bool = True) -> None:
        super().__init__(data_iter.batch_size)
        self.data_iter, self.size, self.reset_internal, self.cur = data_iter, size, reset_internal, 0
        self.provide_data, self.provide_label = data_iter.provide_data, data_iter.provide_label
        if hasattr(data_iter, "default_bucket_key"):
            self.default_bucket_key = data_iter.default_bucket_key

    def reset(self) -> None:
        self.cur = 0
        if self.reset_internal:
            self.data_iter.reset()

    def iter_next(self) -> bool:
        if self.cur >= self.size:
            return False
        self.current_batch = _next_or_none(self.data_iter)
        if self.current_batch is None:
            self.data_iter.reset()
            self.current_batch = self.data_iter.next()
        self.cur += 1
        return True


def _next_or_none(iterator: DataIter) -> DataBatch | None:
    try:
        return iterator.next()
    except StopIteration:
        return None


Renames = Sequence[Mapping[str, str]] | None


class PrefetchingIter(BatchHolder):
    """Reads one batch ahead of each iterator in a thread, and joins their batches. Renames are a dict for each.

    Example:
        >>> batches = mx.io.PrefetchingIter(mx.io.NDArrayIter(mx.nd.arange(4), mx.nd.arange(4), batch_size=2))
        >>> [batch.data[0].asnumpy().tolist() for batch in batches]
        [[0.0, 1.0], [2.0, 3.0]]
    """

    def __init__(
        self, iters: DataIter | Sequence[DataIter], rename_data: Renames = None, rename_label: Renames = None
    ) -> None:
        self.iters = iters if isinstance(iters, Sequence) else [iters]
        if not self.iters:
            raise ArgumentError("PrefetchingIter needs at least one iterator")
        self.n_iter, self.rename_data, self.rename_label = len(self.iters), rename_data, rename_label
        super().__init__(self.provide_data[0][1][0])
        self._reading_pool = thread_pool(self.n_iter)
        self._read_ahead()

    def _read_ahead(self) -> None:
        self._pending_reads = [self._reading_pool.submit(_next_or_none, iterator) for iterator in self.iters]

    def _described(self, field: str, renames: Renames) -> list[DataDesc]:
        described = [getattr(iterator, field) or [] for iterator in self.iters]
        if renames is None:
            return [desc for descs in described for desc in descs]
        return [
            DataDesc(names[desc[0]], desc[1], getattr(desc, "dtype", np.float32), getattr(desc, "layout", "NCHW"))
            for names, descs in zip(renames, described)
            for desc in descs
        ]

    @property
    def provide_data(self) -> list[DataDesc]:
        """Describe the data of all the iterators."""
        return self._described("provide_data", self.rename_data)

    @property
    def provide_label(self) -> list[DataDesc]:
        """Describe the labels of all the iterators."""
        return self._described("provide_label", self.rename_label)

    def reset(self) -> None:
        futures.wait(self._pending_reads)
        for iterator in self.iters:
            iterator.reset()
        self._read_ahead()

    def iter_next(self) -> bool:
        batches = [batch for pending in self._pending_reads if (batch := pending.result()) is not None]
        if not batches:
            return False
        if len(batches) < self.n_iter or len({batch.pad for batch in batches}) > 1:
            raise ValueError("PrefetchingIter: the iterators hold different numbers of examples")
        data = [array for batch in batches for array in batch.data]
        label = [array for batch in batches for array in batch.label or ()]
        first = batches[0]
        self.current_batch = DataBatch(
            data, label, first.pad, first.index, first.bucket_key, self.provide_data, self.provide_label
        )
        self._read_ahead()
        return True


class NDArrayIter(DataIter):
    """Batches from arrays, dense or sparse: one, a list, or a dict by name.

    A short last batch is filled from the start (``pad``), dropped (``discard``), or put first in the next pass
    (``roll_over``). The N in ``layout`` is the axis that counts examples.

    After a pass it is spent, until ``reset``.

    Example:
        >>> batches = mx.io.NDArrayIter(mx.nd.arange(3), batch_size=2)
        >>> [(batch.data[0].asnumpy().tolist(), batch.pad) for batch in batches]
        [([0.0, 1.0], 0), ([2.0, 0.0], 1)]
    """

    _pads_this_pass = False  # for one pass, in place of rolling over
    _shuffled_arrays: Sequence[tuple[NDArray, NDArray]] = ()  # each beside its rows in this pass's order

    def __init__(
        self,
        data: object,
        label: object = None,
        batch_size: int = 1,
        shuffle: bool = False,
        last_batch_handle: str = "pad",
        data_name: str = "data",
        label_name: str = "softmax_label",
        layout: str = "NCHW",
    ) -> None:
        super().__init__(batch_size)
        if last_batch_handle not in ("pad", "discard", "roll_over"):
            warn_once(f"last_batch_handle is 'pad', 'discard' or 'roll_over'; {last_batch_handle!r} acts as 'discard'")
            last_batch_handle = "discard"
        if batch_size < 1 or "N" not in layout:
            raise ValueError(f"needs a positive batch_size and a layout with an N, not {batch_size} and {layout!r}")
        self.data, self.label = _init_data(data, False, data_name), _init_data(label, True, label_name)
        self.shuffle, self.last_batch_handle, self.layout = shuffle, last_batch_handle, layout
        self.data_list = [array for _, array in self.data + self.label]
        self.num_source = len(self.data_list)
        self.num_data = self.data_list[0].shape[self._batch_axis_of(self.data_list[0])]
        for name, array in self.data + self.label:
            if array.shape[self._batch_axis_of(array)] < self.num_data:
                raise ValueError(f"{name} has shape {array.shape}, but there are {self.num_data} examples")
        self.idx, self._row_order = np.arange(self.num_data), np.arange(self.num_data)
        self._left_over = self._row_order[:0]
        self.reset()

    def _batch_axis_of(self, array: NDArray) -> int:
        return min(self.layout.index("N"), array.ndim - 1)

    def _described(self, named: Sequence[tuple[str, NDArray]]) -> list[DataDesc]:
        shapes = [
            (*x.shape[: self._batch_axis_of(x)], self.batch_size, *x.shape[self._batch_axis_of(x) + 1 :])
            for _, x in named
        ]
        return [DataDesc(name, shape, x.dtype, self.layout) for (name, x), shape in zip(named, shapes)]

    @property
    def provide_data(self) -> list[DataDesc]:
        """Describe a batch's data."""
        return self._described(self.data)

    @property
    def provide_label(self) -> list[DataDesc]:
        """Describe a batch's labels."""
        return self._described(self.label)

    def _shuffle_data(self) -> None:
        """Shuffle in the way that gives MXNet's order under one NumPy seed. Subclasses override it by this name."""
        np.random.shuffle(self.idx)
        self._row_order = self._row_order[self.idx]

    def reset(self) -> None:
        if self.shuffle:
            self._shuffle_data()
        self._pads_this_pass = rewinding.get() and self.last_batch_handle == "roll_over"
        self._carried, self._left_over = self._left_over[: 0 if self._pads_this_pass else None], self._row_order[:0]
        self.cursor, self._shuffled_arrays = -self.batch_size - len(self._carried), ()

    def hard_reset(self) -> None:
        """Start again, and forget the examples that would roll over."""
        self._left_over = self._row_order[:0]
        self.reset()

    def _rows_of_batch(self) -> np.ndarray:
        rows = self._row_order[max(self.cursor, 0) : self.cursor + self.batch_size]
        return np.concatenate((self._carried, rows)) if self.cursor < 0 else rows

    def iter_next(self) -> bool:
        self.cursor += self.batch_size
        if self.cursor >= self.num_data:
            return False
        if self._pads_this_pass or self.last_batch_handle == "pad" or self.cursor + self.batch_size <= self.num_data:
            return True
        if self.last_batch_handle == "roll_over":
            self._left_over = self._rows_of_batch()
        return False

    def _batchify(self, named: Sequence[tuple[str, NDArray]]) -> list[NDArray]:
        if type(self)._getdata is not NDArrayIter._getdata or "_getdata" in self.__dict__:
            return self._batch_of_slices(named)
        rows = self._rows_of_batch()
        if len(rows) < self.batch_size:
            rows = np.concatenate((rows, np.resize(self._row_order, self.batch_size - len(rows))))
        return [self._with_rows(x, rows) for _, x in named]

    def _with_rows(self, array: NDArray, rows: np.ndarray) -> NDArray:
        return wrap(take_rows(array._read(), rows, self._batch_axis_of(array)), array._ctx.plain, array._is_numpy)

    def _getdata(
        self, data_source: Sequence[tuple[str, NDArray]], start: int | None = None, end: int | None = None
    ) -> list[NDArray]:
        if data_source is self.data or data_source is self.label:
            return [self._with_rows(x, self._row_order[start:end]) for _, x in data_source]
        spans = [(x, slice(start, end).indices(x.shape[self._batch_axis_of(x)])) for _, x in data_source]
        return [self._with_rows(x, np.arange(*span)) for x, span in spans]

    def _in_order_of_pass(self, array: NDArray) -> NDArray:
        if not self.shuffle and array.shape[self._batch_axis_of(array)] == self.num_data:
            return array
        if not any(source is array for source, _ in self._shuffled_arrays):
            self._shuffled_arrays = (*self._shuffled_arrays, (array, self._with_rows(array, self._row_order)))
        return next(ordered for source, ordered in self._shuffled_arrays if source is array)

    def _batch_of_slices(self, named: Sequence[tuple[str, NDArray]]) -> list[NDArray]:
        """Make a batch through a subclass's ``_getdata``, which slices arrays that MXNet shuffles themselves."""
        source = [(name, self._in_order_of_pass(x)) for name, x in named]
        end = self.cursor + self.batch_size
        if self.cursor < 0:
            first = max(self.num_data - len(self._carried), 0)
            before = np.concatenate((self._row_order[:first], self._carried))
            earlier = [(name, self._with_rows(x, before)) for name, x in named]
            parts = [self._getdata(earlier, first, len(before)), self._getdata(source, end=end)]
        elif end > self.num_data:
            missing = range(end - self.num_data, 0, -self.num_data)
            parts = [self._getdata(source, start=self.cursor)]
            parts += [self._getdata(source, end=min(count, self.num_data)) for count in missing]
        else:
            return self._getdata(source, self.cursor, end)
        return [call("Concat", *xs, dim=self._batch_axis_of(xs[0])) for xs in zip(*parts)]

    def getdata(self) -> list[NDArray]:
        return self._batchify(self.data)

    def getlabel(self) -> list[NDArray]:
        return self._batchify(self.label)

    def getpad(self) -> int:
        return max(-self.cursor, self.cursor + self.batch_size - self.num_data, 0)
