"""Tasks, pipes and checkpoints. The same tests pass on the original."""

import numpy as np
import pytest

from caffe2.python import checkpoint, core, dataio, schema, workspace
from caffe2.python.cached_reader import CachedReader
from caffe2.python.dataset import Dataset
from caffe2.python.db_file_reader import DBFileReader
from caffe2.python.net_builder import ops
from caffe2.python.pipeline import pipe
from caffe2.python.queue_util import Queue
from caffe2.python.record_queue import RecordQueue
from caffe2.python.session import LocalSession
from caffe2.python.task import Node, Task, TaskGroup, final_output
from caffe2.python.text_file_reader import TextFileReader

RECORD = schema.Struct(("n", np.int64), ("words", schema.List(np.float32)))


def numbers(count=10, name="source"):
    net, lengths = core.Net(name), np.arange(count, dtype="i") % 3
    with core.NameScope(name):
        record = schema.NewRecord(net, RECORD)
    schema.FeedRecord(record, [np.arange(count), lengths, np.arange(count, dtype="f").repeat(lengths)])
    return Dataset(record, name)


def collected(source, record=RECORD, **options):
    target, init = Dataset(record.clone_schema()), core.Net("init")
    with core.NameScope(init.Name()):
        target.init_empty(init)
    workspace.RunNetOnce(init)
    with TaskGroup() as group:
        pipe(source() if callable(source) else source, target.writer(), **options)
    LocalSession().run(group)
    return schema.FetchRecord(target.content())


def doubled(record):
    return schema.Struct(("n", ops.Add([record.n(), record.n()])), ("words", record.words))


@pytest.mark.parametrize("threads", [{"num_threads": 0}, {"num_threads": 3}, {"num_runtime_threads": 3}])
def test_stages_process_every_row_once(threads):
    found = collected(lambda: pipe(pipe(numbers().reader(), Queue(2)), processor=doubled, **threads), num_threads=2)
    assert sorted(found.n()) == list(range(0, 20, 2))
    assert found.words.items().tolist() == (found.n() // 2).repeat(found.words.lengths()).tolist()


def test_a_net_may_be_the_processor():
    net = core.Net("processor")
    given = net.set_input_record(RECORD.clone())
    net.set_output_record(schema.Struct(("n", net.Mul([given.n(), given.n()])), ("words", given.words)))
    assert sorted(collected(numbers(4).reader(), processor=net, num_threads=2).n()) == [0, 1, 4, 9]


@pytest.mark.parametrize(("limit", "count"), [(3, 6), (9, 10), (None, 10)])
def test_limits(limit, count):
    assert len(collected(dataio.ReaderWithLimit(numbers().reader(batch_size=2), limit), num_threads=2).n()) == count


def test_a_time_limit():
    slow = dataio.ReaderWithDelay(numbers(1000).reader(), 0.02)
    assert len(collected(dataio.ReaderWithTimeLimit(slow, 0.1)).n()) < 7


def test_readers_side_by_side_end_with_the_shortest():
    reader = dataio.CompositeReader(["a", "b"], [numbers(3, "a").reader(), numbers(5, "b").reader()])
    assert collected(reader, reader.schema()).b.n().tolist() == [0, 1, 2]


def test_a_cache_outlasts_its_source(tmp_path):
    for count in (7, 2):
        reader = CachedReader(numbers(count).reader(), str(tmp_path / "cache"), "minidb", "rows", batch_size=3)
        LocalSession().run(reader.build_cache_step())
        assert sorted(collected(reader).n()) == list(range(7))
    reader = DBFileReader(str(tmp_path / "cache"), "minidb", "rows", loop_over=True)
    assert len(collected(dataio.ReaderWithLimit(reader, 2), reader.schema()).n()) == 14


def test_a_text_file_through_a_record_queue(tmp_path):
    (tmp_path / "rows").write_text("a\t1\nb\t2\nc\t3\n")
    record, init = schema.Struct(("word", str), ("x", np.float32)), core.Net("init")
    target = Dataset(record.clone())
    target.init_empty(init)
    reader, *filling, _ = RecordQueue(record, num_threads=2).build(TextFileReader(init, str(tmp_path / "rows"), record))
    should_stop, batch = reader.read_record(reading := core.Net("reading"))
    target.writer(init).write_record(writing := core.Net("writing"), batch)
    emptying = core.execution_step("emptying", [reading, writing], should_stop_blob=should_stop)
    workspace.RunPlan(
        core.execution_step("all", [init, core.execution_step("both", [filling, emptying], concurrent_substeps=True)])
    )
    assert sorted(zip(*workspace.FetchBlobs(target.get_blobs()))) == [(b"a", 1), (b"b", 2), (b"c", 3)]


def test_setup_blocks_run_once_for_each_level():
    with TaskGroup() as group, Task(num_instances=3):
        with ops.local_init():
            counts = [ops.CreateCounter([]) for _ in range(4)]
        blocks = ops.task_init, ops.task_instance_init, ops.task_instance_exit, lambda: ops.task_reporter(10_000)
        for block, count in zip(blocks, counts):
            with block():
                ops.CountUp(count)
        with ops.local_exit():
            outputs = [final_output(ops.RetrieveCount(count)) for count in counts]
    LocalSession().run(group)
    assert [output.fetch() for output in outputs] == [1, 3, 3, 3]
    assert not workspace.HasBlob(str(counts[0]))


@pytest.mark.parametrize("several", [False, True])
def test_a_job_resumes_from_each_epoch(tmp_path, several):
    with checkpoint.Job() as job, Node("trainer"):
        with job.init_group, Task():
            source = Dataset(schema.ConstRecord(ops, schema.Struct(("n", np.arange(7))))).reader(ops)
            total = ops.Const([100])
        limited = dataio.ReaderWithLimit(source, 3)
        pipe(limited, processor=lambda record: ops.Add([total, record.n()], total) and None)
        job.add_stop_condition(limited.data_finished())
    job.compile(LocalSession)
    for resumed in (None, 1, 2):
        ws = workspace.C.Workspace()
        kind, place = (
            (checkpoint.MultiNodeCheckpointManager, []) if several else (checkpoint.CheckpointManager, ["one"])
        )
        assert checkpoint.JobRunner(job, kind(str(tmp_path), *place, "minidb"), resumed).train(LocalSession(ws)) == 3
        assert ws.fetch_blob(str(total)) == 121


def test_epochs_can_be_counted():
    checkpoint.epoch_limiter(job := checkpoint.Job(), 4)
    assert checkpoint.JobRunner(job).train(LocalSession()) == 4
