"""A Python operator's function lives as long as something can run it, and no longer."""

import copy
import gc
import pickle
import weakref

import numpy as np
import pytest
from google.protobuf import text_format

from caffe2.proto import caffe2_pb2
from caffe2.python import core, workspace


@pytest.fixture(autouse=True)
def nothing_frozen():
    """While any object is frozen, it could hold a message unseen, and so every function is kept."""
    gc.unfreeze()
    yield
    gc.freeze()


class Model:
    """Its net calls a method, which so refers back to the net."""

    def __init__(self):
        self.net = core.Net("model")
        self.net.Python(self.forward, self.forward)([], "y")

    def forward(self, inputs, outputs):
        outputs[0].feed(np.float32([7]))


def with_ops(ops):
    net = core.Net("copy")
    net.Proto().op.extend(ops)
    return net


def in_a_branch(net):
    outer = core.Net("outer")
    outer.If([outer.Const(True)], ["y"], then_net=net.Proto())
    return outer


def in_a_plan(net):
    return copy.deepcopy(core.Plan(core.execution_step("once", net)).Proto())


# How to keep an operator, and how to run what was kept.
HOLDERS = {
    "net": (lambda net: net, workspace.RunNetOnce),
    "its message": (lambda net: net.Proto(), workspace.RunNetOnce),
    "copy of the message": (lambda net: copy.deepcopy(net.Proto()), workspace.RunNetOnce),
    "clone": (lambda net: net.Clone("clone"), workspace.RunNetOnce),
    "another net": (lambda net: with_ops(net.Proto().op), workspace.RunNetOnce),
    "list of operators": (lambda net: net.Proto().op, lambda ops: workspace.RunNetOnce(with_ops(ops))),
    "operator": (lambda net: net.Proto().op[0], workspace.RunOperatorOnce),
    "branch": (in_a_branch, workspace.RunNetOnce),
    "plan": (in_a_plan, workspace.RunPlan),
    "created net": (lambda net: workspace.CreateNet(net) and net.Name(), workspace.RunNet),
}
WRITERS = {
    "bytes": (lambda proto: proto.SerializeToString(), caffe2_pb2.NetDef.FromString),
    "pickle": (pickle.dumps, pickle.loads),
    "text": (str, lambda text: text_format.Parse(text, caffe2_pb2.NetDef())),
}


@pytest.mark.parametrize("holder", HOLDERS)
def test_a_function_lives_as_long_as_any_copy_of_its_operator(holder):
    (keep, run), model = HOLDERS[holder], Model()
    kept, alive = keep(model.net), weakref.ref(model)
    del model
    for _ in range(2):
        gc.collect()
    run(kept)
    assert workspace.FetchBlob("y").tolist() == [7]
    del kept
    workspace.ResetWorkspace()
    gc.collect()
    assert alive() is None


@pytest.mark.parametrize("writer", WRITERS)
def test_a_net_that_was_written_out_still_runs(writer):
    write, read = WRITERS[writer]
    content = write(Model().net.Proto())
    for _ in range(2):
        gc.collect()
    workspace.RunNetOnce(read(content))
    assert workspace.FetchBlob("y").tolist() == [7]


def test_a_function_survives_until_its_operator_is_added():
    net = core.Net("later")
    add = net.Python(lambda inputs, outputs: outputs[0].feed(np.float32([7])))
    gc.collect()
    add([], "y")
    del add
    gc.collect()
    workspace.RunNetOnce(net)
    assert workspace.FetchBlob("y").tolist() == [7]


def test_functions_do_not_pile_up_between_collections():
    alive = weakref.WeakSet()
    gc.disable()
    try:
        for _ in range(200):
            alive.add(function := lambda inputs, outputs: None)
            workspace.RunOperatorOnce(core.CreatePythonOperator(function, [], []))
        assert len(alive) < 70
    finally:
        gc.enable()
