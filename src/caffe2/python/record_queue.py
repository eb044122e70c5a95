"""A queue that several threads fill from one reader."""

from collections.abc import Callable, Sequence

from caffe2.python import core, dataio, queue_util, schema, workspace


class RecordQueue:
    """Holds ``capacity`` batches with these ``fields``, which ``num_threads`` put there. It is made at once."""

    def __init__(
        self,
        fields: schema.Field | Sequence[str],
        name: str | None = None,
        capacity: int = 1,
        enforce_unique_name: bool = False,
        num_threads: int = 1,
    ) -> None:
        self.schema = fields if isinstance(fields, schema.Field) else schema.from_column_list(fields)
        self.name, self.num_threads, net = name or "queue", num_threads, core.Net(f"{name or 'queue'}/init_net")
        settings = {"num_blobs": len(self.schema.field_names()), "enforce_unique_name": enforce_unique_name}
        self.blobs_queue = net.CreateBlobsQueue([], 1, capacity=capacity, **settings)
        workspace.RunNetOnce(net)
        self.reader = queue_util.QueueWrapper(self.blobs_queue, self.schema).reader()

    def build(
        self, reader: dataio.Reader, process: Callable[[core.Net, schema.Field], schema.Field] | None = None
    ) -> tuple[dataio.Reader, core.ExecutionStep, core.ExecutionStep, schema.Field]:
        """Return the queue's reader, the steps that fill and close it, and the schema.

        Batches pass ``process(net, record)``.
        """
        steps = []
        for _ in range(self.num_threads):
            should_stop, record = reader.read_record(reading := core.Net("reader"))
            writing = core.Net("writer")
            record = process(writing, record) if process else record
            queue_util.enqueue(writing, self.blobs_queue, record.field_blobs(), should_stop)
            steps.append(core.execution_step("producer", [reading, writing], should_stop_blob=should_stop))
        filling = core.execution_step("producers", steps, concurrent_substeps=True)
        (closing := core.Net("close")).CloseBlobsQueue(self.blobs_queue, [])
        return self.reader, filling, core.execution_step("close", closing), self.schema
