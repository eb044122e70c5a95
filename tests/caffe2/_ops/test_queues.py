import numpy as np
import pytest

from caffe2.python import core, workspace


def run(kind, inputs, outputs, **args):
    workspace.RunOperatorOnce(core.CreateOperator(kind, inputs, outputs, **args))
    return [workspace.FetchBlob(name) for name in outputs]


def test_records_come_out_in_order_even_after_closing(original):
    run("CreateBlobsQueue", [], ["queue"], capacity=4, num_blobs=2)
    for value in range(4):
        workspace.FeedBlob("a", np.float32([value]))
        workspace.FeedBlob("b", np.int32([[value, -value]]))
        run("EnqueueBlobs", ["queue", "a", "b"], ["a", "b"])
    run("CloseBlobsQueue", ["queue"], [])
    original(run("SafeEnqueueBlobs", ["queue", "a", "b"], ["a", "b", "failed"])[-1])
    original(run("DequeueBlobs", ["queue"], ["x", "y"]))
    for _ in range(2):
        original(run("SafeDequeueBlobs", ["queue"], ["x", "y", "failed"], num_records=2))
    original(run("SafeDequeueBlobs", ["queue"], ["x", "y", "failed"])[-1])
    with pytest.raises(RuntimeError):
        run("DequeueBlobs", ["queue"], ["x", "y"])


def test_a_producer_and_a_consumer_run_as_concurrent_steps(device):
    init, produce, close, consume, add = (core.Net(name) for name in ("init", "produce", "close", "consume", "add"))
    queue, count, total = init.CreateBlobsQueue([], "queue", capacity=2), init.Const([0], "n"), init.Const([0], "total")
    produce.EnqueueBlobs([queue, produce.Iter(count, count)], [count])
    close.CloseBlobsQueue(queue, [])
    item, done = consume.SafeDequeueBlobs(queue, ["item", "done"])
    add.Add([total, item], total)
    producer = core.execution_step("producer", [core.execution_step("items", produce, num_iter=50), close])
    consumer = core.execution_step("consumer", [consume, add], should_stop_blob=done)
    workspace.RunNetOnce(init)
    workspace.RunPlan(core.execution_step("both", [producer, consumer], concurrent_substeps=True))
    assert workspace.FetchBlob(total) == sum(range(51))


@pytest.mark.parametrize("as_dag", [True, False])
def test_an_error_frees_an_operator_that_waits(as_dag):
    run("CreateBlobsQueue", [], ["queue"])
    waits, fails = core.Net("waits"), core.Net("fails")
    waits.DequeueBlobs("queue", "x")
    fails.DequeueBlobs("queue", "y", timeout_secs=0.01)
    with pytest.raises(RuntimeError, match="time is up"):
        if as_dag:
            waits.Proto().type, waits.Proto().num_workers = "dag", 2
            workspace.RunNetOnce(waits.AppendNet(fails))
        else:
            workspace.RunPlan(core.execution_step("both", [waits, fails], concurrent_substeps=True))
