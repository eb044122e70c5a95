"""Queues of records, as pipes between tasks."""

from collections.abc import Sequence

from caffe2._compose.references import BlobName
from caffe2.python import core, dataio
from caffe2.python.core import BlobReference, Net
from caffe2.python.net_builder import LOCAL_SETUP
from caffe2.python.schema import Field


def enqueue(net: Net, queue: BlobName, data_blobs: Sequence[BlobName], status: BlobName | None = None) -> BlobReference:
    """Add a write of one record, and return the blob that tells whether the queue was closed."""
    blobs = [net.Copy(blob) if blob in data_blobs[:at] else blob for at, blob in enumerate(data_blobs)]
    return net.SafeEnqueueBlobs([queue, *blobs], [*blobs, net.NextName("status") if status is None else status])[-1]


def dequeue(
    net: Net,
    queue: BlobName,
    num_blobs: int,
    status: BlobName | None = None,
    field_names: Sequence[str] | None = None,
    num_records: int = 1,
) -> tuple[list[BlobReference], BlobReference]:
    """Add a read of ``num_records`` joined records.

    Return the columns, and the blob that tells whether there was none.
    """
    names = [net.NextName(name or "data", at) for at, name in enumerate(field_names or [""] * num_blobs)]
    *fields, failed = net.SafeDequeueBlobs(queue, [*names, status or net.NextName("status")], num_records=num_records)
    return fields, failed


def close_queue(step: core.ExecutionStep | Net, *queues: BlobName) -> core.ExecutionStep:
    """Make a step that closes queues after another."""
    net = Net("close_queue_net")
    for queue in queues:
        net.CloseBlobsQueue([queue], [])
    return core.execution_step(f"{step}_and_close", [step, net])


class _End:
    """Either end closes the queue when it is done, so that the other does not wait for ever."""

    def __init__(self, wrapper: "QueueWrapper") -> None:
        self._wrapper = wrapper

    def setup_ex(self, init_net: Net, exit_net: Net) -> None:
        exit_net.CloseBlobsQueue([self._wrapper.queue()], [])


class _QueueReader(_End, dataio.Reader):
    def read(self, read_net: Net) -> tuple[BlobReference, dataio.Columns]:
        names, wrapper = self.schema().field_names(), self._wrapper
        return dequeue(read_net, wrapper.queue(), len(names), None, names, wrapper._num_dequeue_records)[::-1]

    def read_ex(self, local_init_net: Net, local_finish_net: Net) -> dataio.Reading:
        self._wrapper._new_reader(local_init_net)
        return super().read_ex(local_init_net, local_finish_net)


class _QueueWriter(_End, dataio.Writer):
    def write_ex(
        self, fields: dataio.Columns, local_init_net: Net, local_finish_net: Net, stop_blob: BlobName
    ) -> dataio.Nets:
        self._wrapper._new_writer(self.schema(), local_init_net)
        enqueue(net := Net("enqueue"), self._wrapper.queue(), fields, stop_blob)
        return [net]


class QueueWrapper(dataio.Pipe):
    """A pipe through the queue in the blob ``handler``. Each read joins ``num_dequeue_records`` records."""

    def __init__(self, handler: BlobName, schema: Field | None = None, num_dequeue_records: int = 1) -> None:
        super().__init__(schema, LOCAL_SETUP)
        self._queue, self._num_dequeue_records = handler, num_dequeue_records

    def reader(self) -> dataio.Reader:
        if self.schema() is None:
            raise AssertionError("a queue needs a schema, or a writer, before it can be read")
        reader = _QueueReader(self)
        reader._set_schema(self.schema())
        return reader

    def writer(self) -> dataio.Writer:
        return _QueueWriter(self)

    def queue(self) -> BlobName:
        """Give the queue's blob."""
        return self._queue


class Queue(QueueWrapper):
    """A pipe through a queue of its own, of this ``capacity``, which is made when its group of tasks starts."""

    def __init__(
        self, capacity: int, schema: Field | None = None, name: str = "queue", num_dequeue_records: int = 1
    ) -> None:
        super().__init__(BlobReference(Net(name).NextName("handler")), schema, num_dequeue_records)
        self.capacity = capacity

    def setup(self, global_init_net: Net) -> None:
        if self._schema is None:
            raise AssertionError("a queue needs a schema, or a writer, before it can be made")
        width = len(self._schema.field_names())
        global_init_net.CreateBlobsQueue([], self._queue, capacity=self.capacity, num_blobs=width)
