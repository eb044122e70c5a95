import numpy as np
import pytest
from numpy.testing import assert_allclose

from caffe2.python import brew, core, gradient_checker, model_helper, workspace
from caffe2.python.net_builder import NetBuilder, ops

INPUTS = {"x": np.float32([0.3, -0.8]), "w": np.float32([0.9, 0.5])}


def check(net, output):
    for name in INPUTS:
        gradient_checker.NetGradientChecker.Check(net, [output], INPUTS, name, step_size=1e-2, threshold=2e-3)


@pytest.mark.parametrize("flag", [True, False])
def test_a_branch_has_the_originals_gradient(flag, original, device):
    model, then, otherwise = (model_helper.ModelHelper(name) for name in ("main", "then", "else"))
    then.Mul([then.Sin("x", "sine"), "w"], "y")
    otherwise.Exp("x", "y")
    brew.cond(model, "flag", ["x", "w", "y"], then, otherwise)
    grads = model.AddGradientOperators(["y"])
    for pair in {**INPUTS, "flag": np.array(flag)}.items():
        workspace.FeedBlob(*pair)
    workspace.RunNetOnce(model.net)
    original(workspace.FetchBlobs([grads["x"], grads["w"]]))


@pytest.mark.parametrize("executor", ["simple", "dag"])
@pytest.mark.parametrize("rounds", [0, 1, 4])
def test_a_loop_with_a_branch_that_may_leave_its_state_alone(rounds, executor, device):
    with NetBuilder(_use_control_ops=True) as builder:
        i, state, lagging = ops.Const(0), ops.Copy("x", "state"), ops.Copy("w", "lagging")
        with ops.WhileNet():
            with ops.Condition():
                ops.LE([ops.Add([i, ops.Const(1)], i), ops.Const(rounds)])
            ops.Tanh(ops.Add([state, lagging]), state)
            with ops.IfNet(ops.NE([i, ops.Const(2)])):
                ops.Mul([ops.Gather(["w", ops.Const(np.int32([1, 1]))]), "x"], lagging)
        result = ops.Sqr(state, "result")
    (net,) = builder.get()
    net.Proto().type, net.Proto().num_workers = executor, 2
    check(net, result)


@pytest.mark.parametrize("flag", [True, False])
def test_an_if_need_not_list_its_blobs(flag):
    net, then = core.Net("bare"), core.Net("then")
    then.Mul([then.Cos("x"), "w"], "y")
    net.Sin("x", "y")
    net.If([net.Const(flag)], [], then_net=then.Proto())
    check(net, net.Sqr("y", "result"))


def test_each_round_keeps_its_own_dropout_mask():
    with NetBuilder(_use_control_ops=True) as builder:
        i, y = ops.Const(0), ops.Copy("x", "y")
        with ops.WhileNet():
            with ops.Condition():
                ops.LE([ops.Add([i, ops.Const(1)], i), ops.Const(2)])
            ops.Dropout(y, [y, "mask"], ratio=0.5, is_test=0)
    (net,) = builder.get()
    grads = net.AddGradientOperators([y])
    workspace.FeedBlob("x", np.ones(100, "float32"))
    workspace.CreateNet(net.Proto().SerializeToString())
    workspace.RunNet(net, 2)
    assert set(workspace.FetchBlob(y).tolist()) == {0, 4}
    assert_allclose(workspace.FetchBlob(grads["x"]), workspace.FetchBlob(y))
