import random
import threading
import time

import numpy as np
import pytest

from caffe2.python import core, workspace

BLOBS = list("abcdef")


def dag(name, workers, kind="dag"):
    net = core.Net(name)
    net.Proto().type, net.Proto().num_workers = kind, workers
    return net


def mix(salt, pause):
    def function(inputs, outputs):
        time.sleep(pause)  # before reading, so that a writer that does not wait is caught
        total = sum((index + 2) * x.data for index, x in enumerate(inputs)) + salt
        time.sleep(pause)
        for index, output in enumerate(outputs):
            output.data[...] = (total + index) % 1009

    return function


@pytest.mark.parametrize("workers", range(1, 21))
def test_random_nets_give_the_same_under_every_executor(workers):
    rng = random.Random(workers)
    for _ in range(3):
        net = core.Net("random")
        for salt in range(30):
            inputs, outputs = rng.sample(BLOBS, rng.randint(0, 2)), rng.sample(BLOBS, rng.randint(1, 2))
            if len(inputs) == 2 and rng.random() < 0.4:
                getattr(net, rng.choice(["Add", "Sub", "Max"]))(inputs, outputs[0])
            else:
                net.Python(mix(salt, rng.choice([0, 0, 2e-4])))(inputs, outputs)
        results = []
        for kind in ("simple", rng.choice(["dag", "async_scheduling"])):
            net.Proto().type, net.Proto().num_workers = kind, workers
            for index, name in enumerate(BLOBS):
                workspace.FeedBlob(name, np.int64([index]))
            workspace.CreateNet(net, overwrite=True)
            workspace.RunNet(net, 2)
            results.append(np.concatenate(workspace.FetchBlobs(BLOBS)).tolist())
        assert results[0] == results[1]


@pytest.mark.parametrize("kind", ["dag", "async_scheduling"])
@pytest.mark.parametrize("workers", [2, 5])
def test_operators_that_wait_for_each_other_finish(kind, workers):
    barrier, net = threading.Barrier(workers, timeout=30), dag("meeting", workers, kind)
    for stage in ("x", "y"):  # the second meeting is fanned out by whichever thread ends the first
        for index in range(workers):
            inputs = ["joined"] if stage == "y" else []
            net.Python(lambda inputs, outputs: barrier.wait())(inputs, [f"{stage}{index}"])
        net.Python(lambda inputs, outputs: None)([f"{stage}{index}" for index in range(workers)], ["joined"])
    workspace.CreateNet(net)
    assert workspace.RunNet(net, 20) and not barrier.broken


def test_no_more_than_num_workers_run_at_once():
    slots, net = threading.Semaphore(3), dag("limit", 3)

    def work(inputs, outputs):
        assert slots.acquire(blocking=False)
        time.sleep(0.002)
        slots.release()

    for _ in range(20):
        net.Python(work)([], [])
    assert workspace.RunNetOnce(net)


def test_control_inputs_order_operators():
    order, net = [], dag("ordered", 2)
    first = net.Python(lambda inputs, outputs: (time.sleep(0.02), order.append(1)))([], "first")
    net.Python(lambda inputs, outputs: order.append(2))([], [], control_input=[first])
    workspace.RunNetOnce(net)
    assert order == [1, 2]


def test_an_error_on_another_worker_reaches_the_caller_after_the_rest_end():
    barrier, caller, log = threading.Barrier(2, timeout=30), threading.current_thread(), []

    def work(inputs, outputs):
        barrier.wait()
        if threading.current_thread() is not caller and not log:
            raise KeyError("lost")
        time.sleep(0.02)
        log.append("ended")

    net = dag("failing", 2)
    net.Python(lambda inputs, outputs: log.append("after"))([net.Python(work)([], name) for name in "ab"], [])
    workspace.CreateNet(net)
    with pytest.raises(RuntimeError, match="lost") as caught:
        workspace.RunNet(net)
    assert type(caught.value.__cause__) is KeyError and log == ["ended"]
    workspace.RunNet(net)
    assert log == ["ended"] * 3 + ["after"]


def test_an_unknown_executor_is_refused():
    with pytest.raises(RuntimeError, match="'fancy'"):
        workspace.RunNetOnce(dag("odd", 1, "fancy"))
