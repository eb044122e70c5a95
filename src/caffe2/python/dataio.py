"""Readers and writers of records, which add their operators to nets.

One is set up once, with nets that run before and after all threads. Each thread then reads or writes with nets of its
own.
"""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from caffe2._compose.references import BlobName
from caffe2.python import core
from caffe2.python.core import BlobReference, Net
from caffe2.python.schema import Field, Struct, from_blob_list

Columns = Sequence[BlobReference]
Nets = list[Net | core.ExecutionStep]
Reading = tuple[Nets, BlobReference, Any]  # the nets to run in turn, a blob that is true at the end, and the columns


def _false(net: Net, blob: BlobReference | int = 1) -> BlobReference:
    return net.ConstantFill([], blob, shape=[], value=False, dtype="bool")


class Reader:
    """A source of batches with this ``schema``. A subclass defines ``read``, or ``setup_ex`` and ``read_ex``."""

    def __init__(self, schema: Field | None = None) -> None:
        self._schema = schema

    def schema(self) -> Field:
        """Give the records' schema."""
        if self._schema is None:
            raise AssertionError("this reader's schema is not known yet")
        return self._schema

    def _set_schema(self, schema: Field | None) -> None:
        self._schema = schema

    def _record(self, fields: Columns) -> Field | Columns:
        return fields if getattr(self, "_schema", None) is None else from_blob_list(self.schema(), fields)

    def setup_ex(self, init_net: Net, finish_net: Net) -> None:
        """Add what runs once before all threads, and once after."""

    def read(self, read_net: Net) -> tuple[BlobReference, Columns]:
        """Add a read of one batch. Return a blob that is true once there is none, and the columns."""
        raise NotImplementedError(f"{type(self).__name__} must define read or read_ex")

    def read_ex(self, local_init_net: Net, local_finish_net: Net) -> Reading:
        """As ``read``, for one thread, in new nets that come first in the result."""
        return [net := Net("reader_body")], *self.read(net)

    def read_record(self, read_net: Net) -> tuple[BlobReference, Any]:
        """As ``read``, with a record in place of the columns."""
        should_stop, fields = self.read(read_net)
        return should_stop, self._record(fields)

    def read_record_ex(self, local_init_net: Net, local_finish_net: Net) -> Reading:
        """As ``read_ex``, with a record in place of the columns."""
        nets, should_stop, fields = self.read_ex(local_init_net, local_finish_net)
        return nets, should_stop, self._record(fields)

    def reset(self, net: Net) -> None:
        """Add what goes back to the first batch."""
        raise NotImplementedError(f"a {type(self).__name__} cannot be reset")

    def execution_step(
        self, reader_net_name: str | None = None, external_should_stop: BlobReference | None = None
    ) -> tuple[core.ExecutionStep, Any]:
        """Make a step that reads until the end or ``external_should_stop``, and return it with the record."""
        should_stop, record = self.read_record(net := Net(reader_net_name or "reader"))
        should_stop = should_stop if external_should_stop is None else net.Or([external_should_stop, should_stop])
        return core.execution_step(f"{reader_net_name}_step", net, should_stop_blob=should_stop), record


class Writer:
    """A place for batches. A subclass defines ``write``, or ``setup_ex`` and ``write_ex``."""

    _schema: Field | None = None

    def schema(self) -> Field | None:
        """Give the schema of the records that were written last."""
        return self._schema

    def _columns(self, fields: Field | Columns) -> Columns:
        if isinstance(fields, Field):
            self._schema = fields
            return fields.field_blobs()
        return fields

    def setup_ex(self, init_net: Net, finish_net: Net) -> None:
        """Add what runs once before all threads, and once after."""
        self.commit(finish_net)

    def write(self, writer_net: Net, fields: Sequence[BlobReference]) -> None:
        """Add a write of one batch's columns."""
        raise NotImplementedError(f"{type(self).__name__} must define write or write_ex")

    def write_record(self, writer_net: Net, fields: Field | Columns) -> None:
        """As ``write``, for a record."""
        self.write(writer_net, self._columns(fields))

    def write_ex(self, fields: Columns, local_init_net: Net, local_finish_net: Net, stop_blob: BlobName) -> Nets:
        """As ``write``, for one thread, in new nets. They set ``stop_blob`` if nothing more can be written."""
        self.write(net := Net("write_net"), fields)
        return [net]

    def write_record_ex(
        self, fields: Field | Columns, local_init_net: Net, local_finish_net: Net, stop_blob: BlobName | None = None
    ) -> tuple[Nets, BlobName]:
        """As ``write_ex``, for a record. Returns the stop blob too."""
        stop_blob = local_init_net.NextName("dequeue_status") if stop_blob is None else stop_blob
        return self.write_ex(self._columns(fields), local_init_net, local_finish_net, stop_blob), stop_blob

    def commit(self, finish_net: Net) -> None:
        """Add what follows the last write."""


class ReaderBuilder:
    """Makes readers of one source. A subclass defines all three methods."""

    def schema(self) -> Field:
        """Give the records' schema."""
        raise NotImplementedError

    def setup(self, **kwargs: object) -> Mapping[str, object] | None:
        """Prepare what all readers share."""
        raise NotImplementedError

    def new_reader(self, **kwargs: object) -> Reader:
        """Make a reader."""
        raise NotImplementedError


class PipedReaderBuilder(ReaderBuilder):
    """Passes each reader of a ``builder`` through ``piper(reader=..., **kwargs)``, which gives a reader or a pipe."""

    def __init__(self, builder: ReaderBuilder, piper: Callable[..., "Reader | Pipe"]) -> None:
        self._builder, self._piper = builder, piper

    def schema(self) -> Field:
        return self._builder.schema()

    def setup(self, **kwargs: object) -> Mapping[str, object] | None:
        return self._builder.setup(**kwargs)

    def new_reader(self, **kwargs: object) -> Reader:
        output = self._piper(reader=self._builder.new_reader(**kwargs), **kwargs)
        return output if isinstance(output, Reader) else output.reader()


class Pipe:
    """What has both readers and writers. It attaches itself to their nets under ``obj_key``, so as to be set up."""

    def __init__(self, schema: Field | None = None, obj_key: str | None = None) -> None:
        self._schema, self._obj_key, self._num_readers, self._num_writers = schema, obj_key, 0, 0

    def schema(self) -> Field | None:
        """Give the records' schema, which the first writer may have brought."""
        return self._schema

    def setup(self, global_init_net: Net) -> None:
        """Add what makes the pipe."""

    def reader(self) -> Reader:
        """Make a reader."""
        raise NotImplementedError

    def writer(self) -> Writer:
        """Make a writer."""
        raise NotImplementedError

    def num_readers(self) -> int:
        """Count the threads that read."""
        return self._num_readers

    def num_writers(self) -> int:
        """Count the threads that write."""
        return self._num_writers

    def _new_reader(self, reader_init_net: Net) -> None:
        self._num_readers += 1
        if self._obj_key is not None:
            reader_init_net.add_attribute(self._obj_key, self)

    def _new_writer(self, writer_schema: Field | None, writer_init_net: Net) -> None:
        self._schema = writer_schema if self._schema is None else self._schema
        self._num_writers += 1
        if self._obj_key is not None:
            writer_init_net.add_attribute(self._obj_key, self)


class CounterReader(Reader):
    """Gives 0, 1, 2 and so on as the field ``iter``, without end."""

    def __init__(self) -> None:
        super().__init__(Struct(("iter", np.int64)))
        self.counter: BlobReference | None = None
        self.should_stop: Any = None

    def setup_ex(self, global_init_net: Net, global_finish_net: Net) -> None:
        if self.counter is None:
            self.counter, self.should_stop = global_init_net.CreateCounter([], init_count=0), _false(global_init_net)

    def read_ex(self, local_init_net: Net, local_finish_net: Net) -> Reading:
        return [net := Net("counter_reader")], self.should_stop, [net.CountUp([self.counter], 1)]


class ReaderWithLimitBase(Reader):
    """Ends another reader early. A subclass defines the limit."""

    def __init__(self, reader: Reader) -> None:
        super().__init__(reader._schema)
        self.reader, self.net = reader, Net("reader_with_limit")
        self._data_finished = self.net.AddExternalInput(self.net.NextName("data_finished"))

    def setup_ex(self, global_init_net: Net, global_finish_net: Net) -> None:
        _false(global_init_net, self._data_finished)
        self.reader.setup_ex(global_init_net, global_finish_net)
        self.setup_limiter(global_init_net, global_finish_net)

    def read_ex(self, local_init_net: Net, local_finish_net: Net) -> Reading:
        before, after = Net("limited_reader_condition"), Net("limited_reader_post")
        should_stop = self.check_limiter_condition(before)
        nets, is_empty, fields = self.reader.read_ex(local_init_net, local_finish_net)
        self._set_schema(self.reader._schema)
        for flag in (should_stop, self._data_finished):
            after.Or([flag, is_empty], flag)
        return [before, *nets, after], should_stop, fields

    def setup_limiter(self, global_init_net: Net, global_finish_net: Net) -> None:
        """Add what starts and ends the limit."""
        raise NotImplementedError

    def check_limiter_condition(self, stop_condition_net: Net) -> BlobReference:
        """Add a check, and return the blob that is true once the limit is reached."""
        raise NotImplementedError

    def data_finished(self) -> BlobReference:
        """Give the blob that tells whether the data ended before the limit."""
        return self._data_finished


class ReaderWithLimit(ReaderWithLimitBase):
    """Reads ``num_iter`` batches over all threads, or for None all."""

    def __init__(self, reader: Reader, num_iter: int | None = 1) -> None:
        super().__init__(reader)
        self.num_iter, self.counter = num_iter, self.net.AddExternalInput(self.net.NextName("counter"))

    def setup_limiter(self, global_init_net: Net, global_finish_net: Net) -> None:
        global_init_net.CreateCounter([], self.counter, init_count=int(self.num_iter or 0))

    def check_limiter_condition(self, stop_condition_net: Net) -> BlobReference:
        return _false(stop_condition_net) if self.num_iter is None else stop_condition_net.CountDown([self.counter], 1)


def CountUntil(num_iter: int) -> Reader:
    """Make a reader of the numbers below ``num_iter``."""
    return ReaderWithLimit(CounterReader(), num_iter)


class ReaderWithTimeLimit(ReaderWithLimitBase):
    """Reads for ``duration`` seconds, or if that is None or 0, all."""

    def __init__(self, reader: Reader, duration: float | None = 0) -> None:
        super().__init__(reader)
        self.duration = duration or 0

    def setup_limiter(self, global_init_net: Net, global_finish_net: Net) -> None:
        self.timer = global_init_net.TimerBegin([], counter_name="epoch_timer")
        global_finish_net.TimerEnd([self.timer], [])

    def check_limiter_condition(self, stop_condition_net: Net) -> BlobReference:
        net = stop_condition_net
        return (
            net.GE([net.TimerGet(self.timer), net.Const(int(self.duration * 1e9))])
            if self.duration > 0
            else _false(net)
        )


class ReaderWithDelay(Reader):
    """Waits for ``delay`` seconds before each of another reader's batches."""

    def __init__(self, reader: Reader, delay: float) -> None:
        super().__init__(reader._schema)
        self.reader, self.delay = reader, delay

    def setup_ex(self, global_init_net: Net, global_finish_net: Net) -> None:
        self.reader.setup_ex(global_init_net, global_finish_net)

    def read_ex(self, local_init_net: Net, local_finish_net: Net) -> Reading:
        (net := Net("reader_delay")).Python(lambda inputs, outputs: time.sleep(self.delay))([], [])
        nets, should_stop, fields = self.reader.read_ex(local_init_net, local_finish_net)
        return [net, *nets], should_stop, fields


class CompositeReader(Reader):
    """Reads a batch from each of ``readers``, as the fields ``names``, until one of them ends."""

    def __init__(self, names: Sequence[str], readers: Sequence[Reader]) -> None:
        super().__init__(Struct(*[(name, each.schema()) for name, each in zip(names, readers, strict=True)]))
        self._readers = readers

    def setup_ex(self, init_net: Net, finish_net: Net) -> None:
        for reader in self._readers:
            reader.setup_ex(init_net, finish_net)

    def read_ex(self, local_init_net: Net, local_finish_net: Net) -> Reading:
        nets, fields, should_stop = Nets(), list[BlobReference](), _false(local_init_net)
        for reader in self._readers:
            own, is_empty, columns = reader.read_ex(local_init_net, local_finish_net)
            (check := Net("composite_stop")).Copy(is_empty, should_stop)
            nets, fields = [*nets, *own, check], [*fields, *core.output_to_list(columns)]
        return nets, should_stop, fields

    def reset(self, net: Net) -> None:
        for reader in self._readers:
            reader.reset(net)


class CompositeReaderBuilder(ReaderBuilder):
    """Makes CompositeReaders from ``reader_builders``. A ``limiter`` goes to the last of them alone."""

    def __init__(self, names: Sequence[str], reader_builders: Sequence[ReaderBuilder]) -> None:
        self._names, self._builders = names, reader_builders

    def _each(self, method: str, kwargs: dict[str, object]) -> list[Any]:
        others = {name: value for name, value in kwargs.items() if name != "limiter"}
        return [getattr(x, method)(**(kwargs if x is self._builders[-1] else others)) for x in self._builders]

    def schema(self) -> Field:
        return Struct(*[(name, builder.schema()) for name, builder in zip(self._names, self._builders, strict=True)])

    def setup(self, **kwargs: object) -> dict[str, object]:
        return {key: value for found in self._each("setup", kwargs) for key, value in (found or {}).items()}

    def new_reader(self, **kwargs: object) -> Reader:
        return CompositeReader(
            self._names, [x if isinstance(x, Reader) else x.reader() for x in self._each("new_reader", kwargs)]
        )
