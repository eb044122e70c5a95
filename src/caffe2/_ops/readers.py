"""Reading batches from databases and queues of records."""

import itertools
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from math import inf

import numpy as np
import torch
from google.protobuf.message import DecodeError

from caffe2._base import protos, tensors
from caffe2._base.blob import STORED_TYPES
from caffe2._base.databases import Record, format_of
from caffe2._ops.queues import BlobsQueue
from caffe2._ops.registry import MANY, define
from caffe2.proto import _packed_pb2, caffe2_pb2

_USUAL = {caffe2_pb2.TensorProto.FLOAT: "<f4", caffe2_pb2.TensorProto.INT32: "i4"}


def _rounds(path: str, db_type: str, num_shards: int, shard_id: int, start: int) -> Iterator[tuple[int, Record]]:
    """Yield a shard's records with their positions in the file, without end. The first round begins at ``start``."""
    for first in itertools.chain([start], itertools.repeat(shard_id)):
        found = None
        for found in itertools.islice(enumerate(format_of(db_type).read(path)), first, None, num_shards):
            yield found
        if found is None and first == shard_id:
            raise ValueError(f"{path} has no records for shard {shard_id}")


class DBReader:
    """Hands out the records of a file, or of one of its shards, round and round."""

    stored_as = "DBReader"

    def __init__(self, path: str, db_type: str, num_shards: int = 1, shard_id: int = 0, start: int = 0) -> None:
        if not 0 <= shard_id < num_shards:
            raise ValueError(f"shard_id must be below num_shards, {num_shards}, and not negative")
        self.path, self.db_type, self._lock = path, db_type, threading.Lock()
        self.records, self._shard = partial(format_of(db_type).read, path), (num_shards, shard_id)
        self._stream = _rounds(path, db_type, num_shards, shard_id, start or shard_id)
        self._next = next(self._stream)

    def take(self, count: int) -> list[bytes]:
        """Return the next records."""
        with self._lock:
            *records, self._next = self._next, *itertools.islice(self._stream, count)
        return [value for _, (_, value) in records]

    def to_proto(self, name: str) -> caffe2_pb2.BlobProto:
        """Write it for a file. The shard and the position go into the tensor, which Caffe2 does not read."""
        position, (key, _) = self._next
        seekable = protos.text(key) if self.db_type.lower() == "lmdb" else None
        reader = caffe2_pb2.DBReaderProto(name=name, source=self.path, db_type=self.db_type, key=seekable)
        place = next(tensors.to_protos(torch.tensor([*self._shard, position]), name))
        return caffe2_pb2.BlobProto(name=name, type=self.stored_as, tensor=place, content=reader.SerializeToString())

    @classmethod
    def from_proto(cls, proto: caffe2_pb2.BlobProto) -> "DBReader":
        """Undo ``to_proto``. Caffe2 saves at most the next key."""
        saved = caffe2_pb2.DBReaderProto.FromString(proto.content)
        if proto.tensor.int64_data or not saved.key:
            return cls(saved.source, saved.db_type, *proto.tensor.int64_data)
        keys = enumerate(key for key, _ in format_of(saved.db_type).read(saved.source))
        return cls(saved.source, saved.db_type, start=next((at for at, x in keys if x >= protos.raw(saved.key)), 0))


STORED_TYPES[DBReader.stored_as] = DBReader


@define("CreateDB", grad="", stateful=True)
def _create_db(*, db: str, db_type: str, num_shards: int = 1, shard_id: int = 0) -> DBReader:
    """Open a database, of whose records this reader gets every ``num_shards``-th from ``shard_id`` on."""
    return DBReader(db, db_type, num_shards, shard_id)


class _QueueReader:
    """Hands out the strings that a queue holds, as if they were a database's records."""

    path = "the queue"

    def __init__(self, queue: BlobsQueue, position: int, seconds: float) -> None:
        self._queue, self._position, self._seconds = queue, position, seconds

    def _next(self) -> bytes:
        if (record := self._queue.get(self._queue.width, self._seconds)) is None:
            raise RuntimeError("the queue is closed and empty, or the time is up")
        value = record[self._position]
        return value.flat[0] if isinstance(value, np.ndarray) else value  # type: ignore[return-value]

    def take(self, count: int) -> list[bytes]:
        return [self._next() for _ in range(count)]


@define("CreateBlobsQueueDB", grad="", stateful=True)
def _create_queue_db(
    queue: BlobsQueue, *, key_blob_index: int = -1, value_blob_index: int = 0, timeout_secs: float = 0.0
) -> _QueueReader:
    """Read a queue as a database. No operator reads a record's key, so ``key_blob_index`` has no effect."""
    return _QueueReader(queue, value_blob_index, timeout_secs or inf)


def _arrays(record: bytes, source: str) -> list[np.ndarray]:
    """Read TensorProtos. Floats and int32, the usual ones, take a short way if they are stored as usual."""
    with suppress(DecodeError, ValueError, KeyError):
        found = []
        for tensor in _packed_pb2.PackedTensors.FromString(record).protos:
            if (dtype := _USUAL[tensor.data_type]) == "<f4":
                found.append(np.frombuffer(b"".join(tensor.float_data), dtype).reshape(tensor.dims[:]))
            else:
                found.append(np.array(tensor.int32_data[:], dtype).reshape(tensor.dims[:]))
        if found:
            return found
    return [tensors.from_protos([each]) for each in protos.parse(caffe2_pb2.TensorProtos, record, source).protos]


@define("TensorProtosDBInput", outputs=(1, MANY), grad="", stateful=True)
def _db_input(reader: DBReader, *, batch_size: int = 0, outputs: int, device: torch.device) -> list[object]:
    """Stack each tensor of the next ``batch_size`` records; for 0, give one record as it is."""
    records = [_arrays(value, reader.path) for value in reader.take(batch_size or 1)]
    if any(len(record) != outputs for record in records):
        raise ValueError(f"each record in {reader.path} must hold {outputs} tensors")
    batches = [np.stack(column) if batch_size else column[0].copy() for column in zip(*records)]
    return [x if x.dtype.hasobject else torch.from_numpy(x).to(device) for x in batches]
