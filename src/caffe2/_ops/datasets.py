"""Datasets in memory: a column a field, where the field ``a:lengths`` says how many rows of ``a:...`` a row has."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar, Self

import numpy as np
import torch
from torch import Tensor

from caffe2._base import protos, tensors
from caffe2._base.blob import STORED_TYPES
from caffe2._base.carrying import joined
from caffe2._base.tensors import Elements
from caffe2._ops.ragged import spans
from caffe2._ops.registry import MANY, Generator, Run, Site, define
from caffe2._ops.state import Mutex
from caffe2.proto import caffe2_pb2

Names = tuple[str, ...]


class Tree:
    """How fields nest. Domain 0 holds the top rows, and each field of lengths opens a further one."""

    def __init__(self, fields: Sequence[str]) -> None:
        paths = [name.split(":") for name in fields]
        self.fields, self.openers = fields, [at for at, path in enumerate(paths) if path[-1] == "lengths"]
        self.domains = []
        for at, path in enumerate(paths):
            around = [x for x in self.openers if x != at and path[: len(paths[x]) - 1] == paths[x][:-1]]
            opener = max(around, key=lambda x: len(paths[x]), default=None)
            if opener is not None and opener > at:
                raise ValueError(f"the field {fields[at]!r} must come after its lengths, {fields[opener]!r}")
            self.domains.append(0 if opener is None else self.openers.index(opener) + 1)

    def size(self, columns: Sequence[Elements]) -> int:
        """Count the top rows."""
        if len(columns) != len(self.fields):
            raise ValueError(f"there must be a column for each of the {len(self.fields)} fields")
        return min((len(x) for x, domain in zip(columns, self.domains) if not domain), default=0)

    def advance(self, columns: Sequence[Elements], starts: Sequence[int], count: int) -> list[int]:
        """Give where each domain ends, for ``count`` top rows from ``starts`` on."""
        ends = [starts[0] + count]
        for at, start in zip(self.openers, starts[1:]):
            ends.append(start + int(columns[at][starts[self.domains[at]] : ends[self.domains[at]]].sum()))
        return ends

    def offsets(self, columns: Sequence[Elements]) -> Tensor:
        """Give where each top row starts in each domain, and where the last ends."""
        found = [torch.arange(self.size(columns) + 1)]
        for at in self.openers:
            found.append(
                torch.cat([found[0][:1], torch.as_tensor(columns[at], device="cpu").cumsum(0)])[found[self.domains[at]]]
            )
        return torch.stack(found, 1)

    def cut(self, columns: Sequence[Elements], starts: Sequence[int], ends: Sequence[int]) -> list[Elements]:
        """Copy each column's rows."""
        for name, column, domain in zip(self.fields, columns, self.domains):
            if ends[domain] > len(column):
                raise ValueError(f"the field {name!r} has {len(column)} rows, but its lengths need {ends[domain]}")
        return [joined([column[starts[domain] : ends[domain]]]) for column, domain in zip(columns, self.domains)]


class TreeCursor(Tree):
    """A position in a dataset, which threads may share."""

    stored_as = "std::unique_ptr<TreeCursor>"

    def __init__(self, fields: Sequence[str]) -> None:
        super().__init__(fields)
        self.lock = threading.Lock()
        self.position: list[int] = []

    def to_proto(self, name: str) -> caffe2_pb2.BlobProto:
        """Write it for a file."""
        tensor = next(tensors.to_protos(torch.tensor(self.position), name)) if self.position else None
        content = "".join(f"{field} " for field in self.fields).encode()
        return caffe2_pb2.BlobProto(name=name, type=self.stored_as, tensor=tensor, content=content)

    @classmethod
    def from_proto(cls, proto: caffe2_pb2.BlobProto) -> "TreeCursor":
        """Undo ``to_proto``."""
        cursor = cls(proto.content.decode().split())
        cursor.position = list(proto.tensor.int64_data)
        return cursor


STORED_TYPES[TreeCursor.stored_as] = TreeCursor
define("ResetCursor", outputs=(0, 0), grad="", stateful=True)(lambda cursor: setattr(cursor, "position", []))
define("GetCursorOffset", grad="", stateful=True)(lambda cursor: torch.tensor(cursor.position, dtype=torch.int32))
define("ComputeOffset", grad="", stateful=True)(lambda cursor, *columns: cursor.offsets(columns))


@define("CreateTreeCursor", grad="", stateful=True)
def _create_cursor(*, fields: Names = ()) -> TreeCursor:
    """Make a position in a dataset of these ``fields``."""
    return TreeCursor(fields)


@define("CheckDatasetConsistency", outputs=(0, 0), grad="", stateful=True)
def _check_dataset(*columns: Elements, fields: Names) -> None:
    """Refuse columns whose sizes are not what their lengths say."""
    tree = Tree(fields)
    sizes = [tree.size(columns), *[int(columns[at].sum()) for at in tree.openers]]
    for name, column, domain in zip(fields, columns, tree.domains):
        if len(column) != sizes[domain]:
            raise ValueError(f"the field {name!r} has {len(column)} rows, but should have {sizes[domain]}")


@define("ReadNextBatch", outputs=(1, MANY), grad="", stateful=True)
def _read_next(
    cursor: TreeCursor, *columns: Elements, batch_size: int = 1, enforce_batch_size: bool = False
) -> list[Elements]:
    """Give the next top rows, or none at the end. With ``enforce_batch_size``, a short batch counts as none."""
    with cursor.lock:
        starts = cursor.position or [0] * (len(cursor.openers) + 1)
        count = min(batch_size, max(cursor.size(columns) - starts[0], 0))
        ends = cursor.position = cursor.advance(columns, starts, count)
    return cursor.cut(columns, starts, starts if enforce_batch_size and count < batch_size else ends)


@define("SortAndShuffle", grad="", stateful=True, random=True)
def _sort_and_shuffle(
    cursor: TreeCursor,
    *columns: Elements,
    sort_by_field_idx: int = -1,
    batch_size: int = 1,
    shuffle_size: int = 1,
    generator: Generator,
) -> Tensor:
    """Order the top rows: sorted by a field, shuffled within ``shuffle_size`` batches, and then as whole batches."""
    count, chunk = cursor.size(columns), batch_size * shuffle_size
    if sort_by_field_idx >= 0 and cursor.domains[sort_by_field_idx]:
        raise ValueError("only a field of the top rows can be sorted by")
    if min(batch_size, shuffle_size) < 1:
        raise ValueError("batch_size and shuffle_size must be positive")
    order = (
        torch.arange(count)
        if sort_by_field_idx < 0
        else torch.as_tensor(columns[sort_by_field_idx]).argsort(stable=True)
    )
    order = order[(torch.arange(count) // chunk + torch.rand(count, generator=generator).double()).argsort()]
    batches = order[: count - count % batch_size].reshape(-1, batch_size)
    return torch.cat([batches[torch.randperm(len(batches), generator=generator)].flatten(), order[batches.numel() :]])


@define("ReadRandomBatch", outputs=(1, MANY), grad="", stateful=True)
def _read_in_order(
    cursor: TreeCursor,
    order: Tensor,
    offsets: Tensor,
    *columns: Elements,
    batch_size: int = 1,
    enforce_batch_size: bool = False,
    loop_over: bool = False,
) -> list[Elements]:
    """As ReadNextBatch, in a given order and with ComputeOffset's result. With ``loop_over``, it starts again."""
    with cursor.lock:
        start = next(iter(cursor.position), 0)
        start = len(order) if enforce_batch_size and start + batch_size > len(order) else start
        start = 0 if loop_over and start >= len(order) else start
        cursor.position = [start + batch_size]
    rows = order[start : start + batch_size].long()
    firsts, sizes = offsets[rows].T, (offsets[rows + 1] - offsets[rows]).T
    return [x[spans(firsts[at], sizes[at], len(x)).numpy()] for x, at in zip(columns, cursor.domains)]


@define("TrimDataset", inputs=(1, MANY), outputs=(1, MANY), grad="", stateful=True)
def _trim(*columns: Elements, fields: Names, multiple_of: int = 1) -> list[Elements]:
    """Drop the last top rows, so that their number is a ``multiple_of`` something."""
    tree = Tree(fields)
    starts = [0] * (len(tree.openers) + 1)
    return tree.cut(columns, starts, tree.advance(columns, starts, tree.size(columns) // multiple_of * multiple_of))


def _appended(column: Elements, rows: Elements) -> Elements:
    if not len(column):
        return joined([rows])
    if column.shape[1:] != rows.shape[1:] or column.dtype != rows.dtype:
        raise ValueError("the new rows must have the type and the shape of the old ones")
    return joined([column, rows])


define("Append", grad="", stateful=True)(lambda column, rows: _appended(column, rows))


@define("AtomicAppend", binds=True, inputs=(3, MANY), outputs=(1, MANY), grad="")
def _atomic_append(site: Site) -> Run:
    """After a mutex, the inputs are the columns and then their new rows. All are added, or none."""
    mutex, *blobs = site.inputs
    if len(blobs) != 2 * len(site.outputs):
        raise ValueError(f"{site.label}: each output needs a column and its new rows")

    def run() -> None:
        with Mutex.of(mutex.value).lock:
            grown = [_appended(old.value, new.value) for old, new in zip(blobs, blobs[len(site.outputs) :])]
            for blob, column in zip(site.outputs, grown):
                blob.value = column

    return run


@dataclass(eq=False)
class _Record:
    """One top row with all that belongs to it, as an element of a tensor."""

    columns: Sequence[Elements]
    stored_as: ClassVar[str] = "std::shared_ptr<std::vector<TensorCPU>>"

    def to_proto(self, name: str) -> caffe2_pb2.BlobProto:
        content = caffe2_pb2.TensorProtos(protos=[next(tensors.to_protos(x, name)) for x in self.columns])
        return caffe2_pb2.BlobProto(name=name, type=self.stored_as, content=content.SerializeToString())

    @classmethod
    def from_proto(cls, proto: caffe2_pb2.BlobProto) -> Self:
        columns = protos.parse(caffe2_pb2.TensorProtos, proto.content, "a record").protos
        return cls([tensors.from_array(tensors.from_protos([x])) for x in columns])


STORED_TYPES[_Record.stored_as] = _Record


@define("PackRecords", inputs=(1, MANY), grad="", stateful=True)
def _pack_records(*columns: Elements, fields: Names, pack_to_single_shared_ptr: bool = False) -> np.ndarray:
    """Give a vector with an element for each top row, which can be sampled and moved as any other.

    ``pack_to_single_shared_ptr`` chose how Caffe2 stored that.
    """
    tree = Tree(fields)
    offsets = tree.offsets(columns).tolist()
    return tensors.strings([_Record(tree.cut(columns, *bounds)) for bounds in pairwise(offsets)])


@define("UnPackRecords", outputs=(1, MANY), grad="", stateful=True)
def _unpack_records(records: np.ndarray, *examples: Elements, fields: Names = (), outputs: int) -> list[Elements]:
    """Undo PackRecords. Without records, further inputs give each column's type and shape."""
    if len(records):
        return [joined(parts) for parts in zip(*[record.columns for record in records])]
    return [joined([x[:0]]) for x in examples] or [torch.empty(0) for _ in range(outputs)]
