"""``MXDataIter``, which serves a numbered source of examples, and the sources in CSV, LibSVM and MNIST files."""

from __future__ import annotations

import inspect
import math
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
import torch
from torch import Tensor

from mixtape.core.attributes import Shape
from mixtape.core.errors import MXValueError, warn_of_stray
from mixtape.core.registry import Operator
from mixtape.formats import tables
from mxnet.io.io import BatchHolder, DataBatch, DataDesc
from mxnet.io.utils import rewinding, take_rows
from mxnet.ndarray._feeding import from_tensor
from mxnet.ndarray.ndarray import NDArray

FileName = Annotated[str, os.fspath]
Loaded = tuple[Tensor, Tensor, np.ndarray]  # a batch's data, its labels, and the ids of its examples


@dataclass(kw_only=True)
class Source:
    """Examples by number. The fields are the iterator's arguments; ``ctx`` and ``prefetch_buffer`` are tuning hints."""

    batch_size: int
    round_batch: bool = True
    num_parts: int = 1
    part_index: int = 0
    dtype: torch.dtype | None = None
    prefetch_buffer: int = 4
    ctx: Literal["cpu", "gpu", "cpu_pinned"] = "gpu"

    def __post_init__(self) -> None:
        if self.batch_size < 1 or not 0 <= self.part_index < self.num_parts:
            raise MXValueError("batch_size must be positive, and part_index at least 0 and below num_parts")
        if min(getattr(self, "data_shape", (1,)), default=0) < 1:
            raise MXValueError("data_shape must be one example's shape, with positive sizes")
        total, name = self.open()
        self.rows = np.arange(*[total * part // self.num_parts for part in (self.part_index, self.part_index + 1)])
        if not len(self.rows):
            raise MXValueError(f"{name} holds no examples" + f" for part {self.part_index}" * (self.num_parts > 1))

    def open(self) -> tuple[int, str]:
        """Count the examples, and name where they are."""
        raise NotImplementedError

    def order(self) -> np.ndarray:
        """Number the examples of a new pass."""
        return self.rows

    def load(self, batches: Sequence[np.ndarray]) -> Iterator[Loaded]:
        """Read the examples of a pass, batch by batch."""
        raise NotImplementedError


@dataclass(kw_only=True)
class _InMemory(Source):
    def hold(self, data: Tensor, labels: Tensor, name: str, label_name: str) -> tuple[int, str]:
        if len(data) != len(labels):
            raise MXValueError(f"{name} holds {len(data)} examples, but {label_name} holds {len(labels)} labels")
        self._tables = data, labels
        return len(data), name

    def load(self, batches: Sequence[np.ndarray]) -> Iterator[Loaded]:
        for rows in batches:
            data, labels = (take_rows(table, rows).to(self.dtype or torch.float32) for table in self._tables)
            yield data, labels, rows


@dataclass(kw_only=True)
class _Csv(_InMemory):
    """Batches from a CSV file of numbers, or a folder of them, with one example a line. Labels default to 0."""

    data_csv: FileName
    data_shape: Shape
    label_csv: FileName = "NULL"
    label_shape: Shape = (1,)

    def _read(self, path: str, shape: Shape) -> Tensor:
        wide = self.dtype in (torch.int32, torch.float64)
        dtype = "int64" if self.dtype is torch.int64 else "float64" if wide else "float32"
        return torch.from_numpy(tables.read_csv(path, math.prod(shape), dtype).reshape(-1, *shape))

    def open(self) -> tuple[int, str]:
        data = self._read(self.data_csv, self.data_shape)
        labels = torch.zeros(len(data)) if self.label_csv == "NULL" else self._read(self.label_csv, self.label_shape)
        return self.hold(data, labels, self.data_csv, self.label_csv)


@dataclass(kw_only=True)
class _LibSvm(_InMemory):
    """``csr`` batches from a LibSVM file, or a folder of them, whose indices count from 0.

    The labels start the lines. With a wider ``label_shape`` they are the sparse rows of ``label_libsvm``.
    """

    data_libsvm: FileName
    data_shape: Shape
    label_libsvm: FileName = "NULL"
    label_shape: Shape = (1,)

    def open(self) -> tuple[int, str]:
        wide = self.label_shape != (1,)
        if len(self.data_shape) != 1 or len(self.label_shape) != 1 or (wide and self.label_libsvm == "NULL"):
            raise MXValueError("data_shape and label_shape must be one size each, and wide labels need label_libsvm")
        data, labels = tables.read_libsvm(self.data_libsvm, self.data_shape[0])
        if self.label_libsvm != "NULL":
            labels = tables.read_libsvm(self.label_libsvm, self.label_shape[0])[0 if wide else 1]
        return self.hold(data, labels, self.data_libsvm, self.label_libsvm)


@dataclass(kw_only=True)
class _Mnist(_InMemory):
    """Whole batches of MNIST's pixels over 256, as 1 x height x width or ``flat``. ``shuffle`` mixes them once.

    Example:
        >>> import pathlib, struct
        >>> _ = pathlib.Path("images").write_bytes(struct.pack(">4i", 2051, 1, 28, 28) + bytes(784))
        >>> _ = pathlib.Path("labels").write_bytes(struct.pack(">2i", 2049, 1) + bytes([7]))
        >>> batch = next(mx.io.MNISTIter(image="images", label="labels", batch_size=1))
        >>> batch.data[0].shape, batch.label[0].asnumpy().tolist()
        ((1, 1, 28, 28), [7.0])
    """

    image: FileName = "./train-images-idx3-ubyte"
    label: FileName = "./train-labels-idx1-ubyte"
    batch_size: int = 128
    shuffle: bool = True
    flat: bool = False
    seed: int = 0
    silent: bool = False

    def open(self) -> tuple[int, str]:
        pixels, labels = torch.from_numpy(tables.read_idx(self.image, 3)), tables.read_idx(self.label, 1)
        data = pixels.flatten(1) if self.flat else pixels[:, None]
        return self.hold(data, torch.from_numpy(labels), self.image, self.label)

    def load(self, batches: Sequence[np.ndarray]) -> Iterator[Loaded]:
        (pixels, labels), dtype = (table.numpy() for table in self._tables), self.dtype or torch.float32
        for rows in batches:  # bytes are a quarter as much to gather, and to hold
            data = pixels.take(rows, 0).astype(np.float32)
            data *= 1 / 256
            yield torch.from_numpy(data).to(dtype), torch.from_numpy(labels[rows]).to(dtype), rows

    def order(self) -> np.ndarray:
        if len(self.rows) < self.batch_size:
            raise MXValueError(f"{self.image} gives {len(self.rows)} images, too few for a batch of {self.batch_size}")
        rows = np.random.default_rng(self.seed % 2**32).permutation(self.rows) if self.shuffle else self.rows
        return rows[: len(rows) - len(rows) % self.batch_size]


class MXDataIter(BatchHolder):
    """What the iterators over files return.

    A short last batch is filled up and says so in ``pad``. With ``round_batch`` the filling is the start of the next
    pass, which then goes on from there, unless it is a module's ``predict`` or ``score``.
    """

    def __init__(self, handle: Source, data_name: str = "data", label_name: str = "softmax_label") -> None:
        super().__init__(handle.batch_size)
        self.handle, self._debug_skip_load = handle, False
        self._following: np.ndarray | None = None
        self._plan: list[np.ndarray] = []
        self._served = 0
        self.reset()
        self.first_batch: DataBatch | None = self._read()
        data, label = self.first_batch.data[0], self.first_batch.label[0]
        self.provide_data = [DataDesc(data_name, data.shape, data.dtype)]
        self.provide_label = [DataDesc(label_name, label.shape, label.dtype)]
        self.current_batch = self.first_batch

    def __len__(self) -> int:
        return len(self._plan)

    def reset(self) -> None:
        goes_on = self._served == len(self._plan) and not rewinding.get()
        order = self._following if goes_on and self._following is not None else self.handle.order()
        self._pad, self._following = -len(order) % self.batch_size, None
        if self._pad:
            spare = self.handle.order() if self.handle.round_batch else order
            if self.handle.round_batch and self._pad < len(spare):
                self._following = spare[self._pad :]
            order = np.concatenate((order, np.resize(spare, self._pad)))
        self._plan, self._served, self.first_batch = list(order.reshape(-1, self.batch_size)), 0, None
        self._loaded = self.handle.load(self._plan)

    def _read(self) -> DataBatch:
        self._served += 1
        data, label, ids = next(self._loaded)
        label = label[:, 0] if label.shape[1:] == (1,) else label
        pad = self._pad if self._served == len(self._plan) else 0
        return DataBatch([from_tensor(data)], [from_tensor(label)], pad, ids.astype(np.uint64))

    def iter_next(self) -> bool:
        if self.first_batch is not None:
            self.current_batch, self.first_batch = self.first_batch, None
        elif not self._debug_skip_load:
            if self._served == len(self._plan):
                return False
            self.current_batch = self._read()
        return True

    def getdata(self) -> NDArray:
        """Return the current batch's data, as one array."""
        return self.current_batch.data[0]

    def getlabel(self) -> NDArray:
        """Return the current batch's labels, as one array."""
        return self.current_batch.label[0]

    def getitems(self) -> tuple[NDArray, NDArray]:
        """Return the current batch's data and labels."""
        return self.getdata(), self.getlabel()

    def debug_skip_load(self) -> None:
        """Repeat the current batch for ever, to time a program without its input."""
        self._debug_skip_load = True


def iterator(name: str, source: type[Source], **fixed: Any) -> Callable[..., MXDataIter]:
    """Make the public function for a source. Arguments are parsed as an operator's are, so they may be text."""
    options: Operator[..., Source] = Operator(source, [name])

    def make(*, data_name: str = "data", label_name: str = "softmax_label", **kwargs: object) -> MXDataIter:
        for key in sorted(kwargs.keys() - options.attributes.keys()):
            # MXNet drops what it does not know. Scripts rely on that to give one set of options to several iterators.
            warn_of_stray(name, key, options.attributes)
            del kwargs[key]
        return MXDataIter(source(**options.parse(kwargs) | fixed), data_name, label_name)

    make.__name__ = make.__qualname__ = name
    make.__doc__ = options.doc
    names = list(inspect.signature(make).parameters.values())[:2]
    make.__signature__ = inspect.Signature([*options.signature.parameters.values(), *names])  # type: ignore[attr-defined]
    return make


CSVIter = iterator("CSVIter", _Csv)
LibSVMIter = iterator("LibSVMIter", _LibSvm)
MNISTIter = iterator("MNISTIter", _Mnist)
