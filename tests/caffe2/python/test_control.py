import threading
import time

import numpy as np
import pytest

from caffe2.python import brew, control, core, model_helper, workspace
from caffe2.python.net_builder import NetBuilder, ops


def calling(function):
    net = core.Net("call")
    net.Python(lambda inputs, outputs: function())([], [])
    return net


def counting(name="n"):
    workspace.FeedBlob(name, np.int64([0]))
    net = core.Net("count")
    net.Iter(name, name)
    return net


def comparing(kind, limit):
    net = core.Net("compare")
    net.AddExternalOutput(getattr(net, kind)(["n", net.Const(np.int64([limit]))]))
    return net


def test_steps_repeat_nest_and_stop(original):
    inner = core.execution_step("inner", counting("a"), num_iter=3)
    done = comparing("GE", 4)
    outer = core.execution_step(
        "outer", [inner, counting(), done, counting("b")], should_stop_blob=done.external_outputs[0]
    )
    plan = core.Plan(outer)
    plan.AddStep(core.execution_step("never", counting("c"), num_iter=0))
    workspace.RunPlan(core.Plan.create_from_proto(plan.Proto()))
    original(workspace.FetchBlobs("abcn"))


def test_concurrent_substeps_and_instances_overlap():
    barrier = threading.Barrier(4, timeout=30)
    steps = [core.execution_step("wait", calling(barrier.wait)) for _ in range(2)]
    assert workspace.RunPlan(core.execution_step("all", steps, concurrent_substeps=True, num_concurrent_instances=2))


def test_concurrent_steps_share_counters_and_keep_their_own_workspaces():
    init, body = core.Net("init"), core.Net("body")
    counter, mutex, total = init.CreateCounter([]), init.CreateMutex([]), init.Const(np.int32(0))
    body.CountUp(counter, "local")
    body.AtomicFetchAdd([mutex, total, body.Const(np.int32(2))], [total, "before"])
    workspace.RunNetOnce(init)
    worker = core.execution_step("worker", body, num_iter=50, create_workspace=True)
    workspace.RunPlan(core.execution_step("workers", worker, num_concurrent_instances=4))
    workspace.RunOperatorOnce(core.CreateOperator("RetrieveCount", counter, "count"))
    assert workspace.FetchBlobs(["count", total]) == [200, 400] and not workspace.HasBlob("local")


def test_an_error_in_one_substep_stops_the_others():
    endless = core.execution_step("endless", calling(lambda: time.sleep(0.001)), num_iter=10**9)
    with pytest.raises(RuntimeError, match="division") as caught:
        workspace.RunPlan(control.DoParallel("both", endless, calling(lambda: 1 / 0)))
    assert type(caught.value.__cause__) is ZeroDivisionError


def test_a_reporter_runs_during_its_step_and_at_the_end():
    reported, log = threading.Event(), []
    reporter = core.execution_step("report", calling(lambda: (log.append("report"), reported.set())), run_every_ms=1)
    workspace.RunPlan(core.execution_step("main", [reporter, calling(lambda: log.append(reported.wait(30)))]))
    assert True in log and log[0] == log[-1] == "report"


@pytest.mark.parametrize("limit", [0, 3])
def test_control_steps(limit, original):
    for kind, test in [("While", "LT"), ("Until", "GE"), ("DoWhile", "LT"), ("DoUntil", "GE")]:
        workspace.RunPlan(getattr(control, kind)("loop", comparing(test, limit), counting()))
        original(workspace.FetchBlob("n"))
    for kind in ("If", "IfNot"):
        counting()
        branch = getattr(control, kind)("if", comparing("LT", limit), counting("a"), counting("b"))
        workspace.RunPlan(control.For("for", branch, 2))
        original(workspace.FetchBlobs("ab"))
    both = control.MergeConditionNets("both", [comparing("LT", limit), comparing("GE", 0)], "And")
    workspace.RunPlan(control.Switch("switch", (both, counting("a")), (comparing("EQ", limit), counting("b"))))
    original(workspace.FetchBlobs("ab"))


def test_net_builder_blocks_as_steps(original, device):
    with NetBuilder() as builder:
        totals = [ops.Const(0) for _ in range(4)]
        with ops.loop(5) as outer, ops.loop(outer.iter()) as inner:
            value = ops.Add([outer.iter(), inner.iter()])
            with ops.If(ops.GE([value, ops.Const(5)])) as branch:
                ops.Add([totals[0], value], totals[0])
            with branch.Elif(ops.GE([value, ops.Const(3)])) as branch:
                ops.Add([totals[1], value], totals[1])
            with branch.Else():
                ops.Add([totals[2], value], totals[2])
        with ops.loop():
            ops.stop_if(ops.GE([totals[3], ops.Const(7)]))
            ops.Add([totals[3], ops.Const(2)], totals[3])
        with ops.stop_guard() as stopped:
            ops.stop()
        with ops.stop_guard() as passed:
            ops.stop_if(ops.Const(False))
    workspace.RunPlan(core.to_execution_step(builder))
    original(workspace.FetchBlobs([*totals, stopped.has_stopped(), passed.has_stopped()]))


@pytest.mark.parametrize("executor", ["simple", "dag"])
def test_net_builder_blocks_as_operators(executor, original, device):
    with NetBuilder(_use_control_ops=True) as builder:
        i, even, odd = ops.Const(0), ops.Const(0), ops.Const(0)
        with ops.WhileNet():
            with ops.Condition():
                ops.LT([ops.Add([i, ops.Const(1)], i), ops.Const(6)])
            with ops.IfNet(ops.EQ([ops.Mod(i, "local", divisor=2), ops.Const(0)])):
                ops.Add([even, i], even)
            with ops.Else():
                ops.Add([odd, i], odd)
    (net,) = builder.get()
    net.Proto().type, net.Proto().num_workers = executor, 2
    workspace.RunNetOnce(net)
    original([workspace.FetchBlobs([i, even, odd]), workspace.HasBlob("local")])


def test_brew_cond(device):
    model, then, otherwise = (model_helper.ModelHelper(name) for name in ("main", "then", "else"))
    then.Scale("x", "y", scale=2.0)
    otherwise.Negative("x", "y")
    brew.cond(model, "flag", ["x", "y"], then, otherwise)
    workspace.FeedBlob("x", np.float32([3]))
    for flag, expected in ((True, 6), (False, -3)):
        workspace.FeedBlob("flag", np.array(flag))
        workspace.RunNetOnce(model.net)
        assert workspace.FetchBlob("y") == expected


def test_a_loop_without_an_end_is_refused():
    with pytest.raises(AssertionError, match="never ends"), NetBuilder(), ops.loop():
        ops.Const(1)
    assert NetBuilder.current(required=False) is None
