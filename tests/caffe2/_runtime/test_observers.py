"""Watching, costing and cancelling created nets."""

import threading

import numpy as np
import pytest

from caffe2.python import core, workspace


def test_an_observer_sees_the_runs_while_it_is_there():
    net = core.Net("watched")
    net.ConstantFill([], "a", shape=[1]).Relu()
    workspace.CreateNet(net)
    workspace.RunNet(net)
    observer = net.AddObserver("RunCountObserver")
    workspace.RunNet(net, 2)
    assert net.NumObservers() == 1 and observer.average_time() == 2 * observer.average_time_children() > 0
    net.RemoveObserver(observer)
    workspace.RunNet(net)
    assert net.NumObservers() == 0 and observer.debug_info() == "This operator runs 2 times."
    with pytest.raises(RuntimeError, match="there is no observer 'Other'"):
        net.AddObserver("Other")


@pytest.mark.parametrize(
    ("kind", "shapes", "args"),
    [
        ("FC", [(3, 4), (5, 4), (5,)], {}),
        ("Conv", [(2, 3, 8, 8), (4, 3, 3, 3)], {"kernel": 3}),
        ("BatchMatMul", [(2, 4, 3), (2, 4, 5)], {"trans_a": 1}),
        ("DotProduct", [(3, 4)] * 2, {}),
        ("Sum", [(3, 4)] * 3, {}),
        ("Mul", [(3, 4), (4,)], {}),
    ],
    ids=lambda x: x if isinstance(x, str) else "",
)
def test_costs(original, kind, shapes, args):
    names = [f"x{at}" for at in range(len(shapes))]
    for name, shape in zip(names, shapes):
        workspace.FeedBlob(name, np.ones(shape, "float32"))
    op = core.CreateOperator(kind, names, "y", **args)
    original(np.array(workspace.GetOperatorCost(op.SerializeToString(), names)))


def test_cancelling_ends_a_wait_and_the_net_runs_again():
    ws, net, started = workspace.C.Workspace(), core.Net("waiting"), threading.Event()
    ws.run(core.CreateOperator("CreateBlobsQueue", [], "queue"))
    net.Python(lambda inputs, outputs: started.set())([], [])
    net.DequeueBlobs("queue", "x")
    created = ws.create_net(net)
    threading.Thread(target=lambda: started.wait(5) and created.cancel()).start()
    with pytest.raises(RuntimeError, match="cancelled"):
        created.run()
    ws.feed_blob("x", np.float32([1]))
    ws.run(core.CreateOperator("EnqueueBlobs", ["queue", "x"], "x"))
    assert created.run()
