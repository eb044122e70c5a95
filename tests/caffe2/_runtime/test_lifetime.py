"""Ctrl-C, fork, exit and long runs."""

import gc
import os
import signal
import threading
import time
import tracemalloc
import warnings

import numpy as np
import pytest

from caffe2.python import core, workspace


def dag(name):
    net = core.Net(name)
    net.Proto().type, net.Proto().num_workers = "dag", 2
    return net


def add_endless_loop(net, first=lambda inputs, outputs: None):
    body = core.Net("body")
    body.Python(first)([], [])
    net.While([net.Const(True)], [], loop_net=body.Proto())
    return net


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


@pytest.mark.parametrize("form", ["simple", "dag", "plan"])
def test_ctrl_c_stops_every_thread(form):
    rounds, once = [], threading.Lock()

    def count(inputs, outputs):
        rounds.append(threading.current_thread())
        if len(set(rounds)) == (1 if form == "simple" else 2) and once.acquire(blocking=False):
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        time.sleep(0.001)

    if form == "plan":
        nets = [add_endless_loop(core.Net("endless"), count) for _ in range(2)]
        work = core.execution_step("both", nets, concurrent_substeps=True)
    else:
        work = add_endless_loop(add_endless_loop(dag("endless"), count), count)
        work.Proto().type = form
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
    try:
        with pytest.raises(KeyboardInterrupt):
            workspace.C.Workspace.current.run(work)
    finally:
        signal.signal(signal.SIGINT, handler)
    seen = len(rounds)
    time.sleep(0.05)
    assert len(rounds) == seen and workspace.FeedBlob("x", np.float32([1]))


def meeting():
    barrier, net, threads = threading.Barrier(2, timeout=20), dag("meeting"), set()
    for _ in range(2):
        net.Python(lambda inputs, outputs: (threads.add(threading.current_thread()), barrier.wait()))([], [])
    workspace.CreateNet(net)
    workspace.RunNet(net)
    return net, threads - {threading.current_thread()}


def test_workers_cannot_hold_up_exit_and_end_with_their_net():
    _, (worker,) = meeting()
    assert worker.daemon
    workspace.ResetWorkspace()
    assert eventually(lambda: not worker.is_alive())


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_forked_child_gets_workers_of_its_own():
    net, _ = meeting()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # for forking with threads, which is the point
        child = os.fork()
    if not child:
        try:
            os._exit(0 if workspace.RunNet(net) else 1)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0


def test_memory_stays_flat_with_new_operators_and_shapes():
    def copy(inputs, outputs):
        outputs[0].feed(inputs[0].data)

    net = dag("long")
    net.AddGradientOperators([net.Add([net.Python(copy, copy)("x", name) for name in "ab"])])
    workspace.CreateNet(net, input_blobs=["x"])

    def held_after(steps):
        for step in range(steps):
            workspace.FeedBlob("x", np.ones(step % 7 + 1, "float32"))
            workspace.RunNet(net)
            workspace.RunOperatorOnce(core.CreatePythonOperator(copy, "x", "c"))
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        first = held_after(70)
        assert held_after(280) - first < 30_000
    finally:
        tracemalloc.stop()


def test_a_plan_runs_in_the_background():
    release, net = threading.Event(), core.Net("waits")
    net.Python(lambda inputs, outputs: release.wait(20))([], [])
    plan = workspace.RunPlanInBackground(core.execution_step("once", net))
    assert not plan.is_done()
    release.set()
    assert eventually(plan.is_done) and plan.is_succeeded()
