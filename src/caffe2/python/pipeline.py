"""Tasks that read batches, process them and write them on, each on threads of its own."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from caffe2._compose.references import listed
from caffe2._compose.steps import StepLike
from caffe2.python import core, dataio, queue_util
from caffe2.python.core import BlobReference, Net
from caffe2.python.net_builder import LOCAL_SETUP, NetBuilder, ops
from caffe2.python.schema import Field, as_record
from caffe2.python.task import Fetched, Task, TaskGroup

DEFAULT_QUEUE_CAPACITY = 10
Processor = Callable[..., object] | Net | None


class _Source(Protocol):
    def reader(self) -> dataio.Reader: ...


class _Sink(Protocol):
    def writer(self) -> dataio.Writer: ...


class Output:
    """What a processor gives: ``nets``, or else those of its ``ops``, a ``record``, and a blob that ends the task."""

    def __init__(self, nets: StepLike = None, record: object = None, should_stop: BlobReference | None = None) -> None:
        built = NetBuilder.current().get()
        if nets is not None and built:
            raise AssertionError("a processor cannot both use ops and return nets")
        self.nets, self.should_stop = listed(built if nets is None else nets), should_stop
        self.record = None if record is None else as_record(record)


def normalize_processor_output(output: Any) -> Output:
    """Read an Output, a record, a record with a stop blob, Output's arguments, or nets."""
    if isinstance(output, Output):
        return output
    if isinstance(output, Field):
        return Output(record=output)
    if not isinstance(output, tuple):
        return Output(output)
    return Output(None, *output) if isinstance(output[0], Field) else Output(*output)


class NetProcessor:
    """Processes by a copy of a ``net`` for each thread, from its input record to its output record.

    It ends the task once the net's blob ``stop_signal`` is true. ``thread_init_nets`` run before.
    """

    def __init__(
        self,
        net: Net,
        stop_signal: BlobReference | None = None,
        thread_init_nets: Sequence[Net] | None = None,
        name: str | None = None,
    ) -> None:
        self.net, self.name, self.thread_init_nets = net, name or str(net), list(thread_init_nets or ())
        self._stop_signal, self._blob_maps, self._init_copies = stop_signal, list[dict[str, str]](), list[Net]()

    def schema(self) -> Field | None:
        """Give the output's schema."""
        return self.net.output_record()

    def setup(self, init_net: Net) -> list[Net]:
        """Give the threads' copies of the init nets."""
        return self._init_copies

    def blob_maps(self) -> list[dict[str, str]]:
        """Give, for each thread, its names for the net's blobs."""
        return self._blob_maps

    def __call__(self, rec: Field) -> Output:
        prefix, renames = f"{NetBuilder.current().name}/", dict[str, str]()
        for net in self.thread_init_nets:
            copy, renames = core.clone_and_bind_net(net, str(net), prefix, renames)
            self._init_copies.append(copy)
        net, renames = core.clone_and_bind_net(self.net, str(self.net), prefix, renames, rec)
        self._blob_maps.append(renames)
        stop = self._stop_signal and BlobReference(renames.get(str(self._stop_signal), self._stop_signal), net)
        return Output([net], net.output_record(), stop)


def make_processor(processor: Processor, reader: dataio.Reader | None = None) -> Any:
    """Make a function of records of a function, a net or None."""
    if processor is None or isinstance(processor, Net):
        return (lambda record: record) if processor is None else NetProcessor(processor)
    if reader is not None and hasattr(processor, "schema_func"):
        processor.schema = lambda: processor.schema_func(reader)  # type: ignore[attr-defined]
    return processor


def processor_name(processor: object) -> str:
    """Name a processor."""
    return getattr(processor, "name", None) or getattr(processor, "__name__", type(processor).__name__).strip("<>")


class ProcessingReader(dataio.Reader):
    """Passes each of a reader's batches through a processor, on the thread that reads."""

    def __init__(self, reader: dataio.Reader, processor: Processor) -> None:
        super().__init__()
        self.reader, self.processor = reader, make_processor(processor, reader)

    def schema(self) -> Field:
        return (
            self.processor.schema() if self._schema is None and hasattr(self.processor, "schema") else super().schema()
        )

    def setup_ex(self, init_net: Net, finish_net: Net) -> None:
        self.reader.setup_ex(init_net, finish_net)

    def read_ex(self, init_net: Net, exit_net: Net) -> dataio.Reading:
        nets, status, record = self.reader.read_record_ex(init_net, exit_net)
        with NetBuilder(_stop_blob=status):
            result = normalize_processor_output(self.processor(record))
        nets = [*nets, *result.nets]
        if result.should_stop is not None:
            nets.append(stopping := Net("stop_net"))
            stopping.Or([status, result.should_stop], status)
        if hasattr(self.processor, "setup"):
            init_net.add_attribute(LOCAL_SETUP, self.processor)
        self._set_schema(result.record)
        return nets, status, None if result.record is None else result.record.field_blobs()


class _Stage:
    """One task's reader and writer, and the nets that run before and after all its threads."""

    def __init__(self, reader: dataio.Reader, output: dataio.Writer | _Sink | None, capacity: int | None) -> None:
        self.reader, self.output, self._capacity = reader, output, capacity
        self._writer: dataio.Writer | None = None
        self.init, self.exit = Net("init"), Net("exit")
        reader.setup_ex(self.init, self.exit)

    def _new_writer(self) -> dataio.Writer:
        if self.output is None:
            self.output = queue_util.Queue(DEFAULT_QUEUE_CAPACITY if self._capacity is None else self._capacity)
        elif self._capacity is not None:
            raise AssertionError("capacity is for the queue that is made if there is no output")
        if not isinstance(self.output, dataio.Writer) and not hasattr(self.output, "writer"):
            raise ValueError("the output must be a writer, or have one")
        writer = self.output if isinstance(self.output, dataio.Writer) else self.output.writer()
        writer.setup_ex(self.init, self.exit)
        return writer

    def thread(self) -> tuple[Net, core.ExecutionStep, Net]:
        """Make what one thread runs first, its loop, and what it runs last."""
        first, last = Net("thread_init"), Net("thread_exit")
        nets, status, record = self.reader.read_record_ex(first, last)
        first.Const(False, status)
        if record is not None:
            self._writer = writer = self._writer or self._new_writer()
            nets = [*nets, *writer.write_record_ex(record, first, last, status)[0]]
        return first, core.execution_step("body", nets, should_stop_blob=status), last


def pipe_and_output(
    input: dataio.Reader | _Source,
    output: dataio.Writer | _Sink | None = None,
    num_threads: int = 1,
    processor: Processor = None,
    name: str | None = None,
    capacity: int | None = None,
    group: TaskGroup | None = None,
    num_runtime_threads: int = 1,
    final_outputs: Fetched | None = None,
) -> tuple[Any, Any]:
    """As ``pipe``. Also returns the task's outputs for the blob or blobs ``final_outputs``."""
    if not isinstance(input, dataio.Reader) and not hasattr(input, "reader"):
        raise ValueError(f"the input must be a reader, or have one, and is a {type(input).__name__}")
    if num_threads > 1 and num_runtime_threads > 1:
        raise AssertionError("give num_threads or num_runtime_threads, and not both")
    reader = input if isinstance(input, dataio.Reader) else input.reader()
    reader = reader if processor is None else ProcessingReader(reader, processor)
    if not (num_threads and num_runtime_threads):
        if output is not None:
            raise AssertionError("without threads, nothing can be written to an output")
        return reader, None
    name = name or (processor_name(processor) if processor else f"pipe_from:{processor_name(input)}")
    with Task(name=name, group=group, outputs=final_outputs, num_instances=num_runtime_threads) as task:
        stage, threads = _Stage(reader, output, capacity), []
        for number in range(num_threads):
            with NetBuilder(f"t:{number}"):
                threads.append(core.execution_step(f"t:{number}", list(stage.thread())))
        with ops.task_init():
            ops.net(stage.init)
        with ops.task_exit():
            ops.net(stage.exit)
        NetBuilder.current().add(core.execution_step("body", threads, concurrent_substeps=num_threads > 1))
    outputs = None if final_outputs is None else task.outputs()
    is_one = not isinstance(final_outputs, list | tuple)
    return None if isinstance(output, dataio.Writer) else stage.output, outputs[0] if outputs and is_one else outputs


def pipe(
    input: dataio.Reader | _Source,
    output: dataio.Writer | _Sink | None = None,
    num_threads: int = 1,
    processor: Processor = None,
    name: str | None = None,
    capacity: int | None = None,
    group: TaskGroup | None = None,
    num_runtime_threads: int = 1,
) -> Any:
    """Add a task that passes each batch of ``input`` through ``processor`` to ``output``, and return that.

    Each end is a reader or a writer, or has one. Without an output, there is a new queue of this ``capacity``.
    ``num_threads`` each get nets of their own, and ``num_runtime_threads`` a workspace for the same nets. With no
    threads, the result is a reader that processes as it is read.
    """
    return pipe_and_output(input, output, num_threads, processor, name, capacity, group, num_runtime_threads)[0]
