"""Errors and profiles point at the user's lines and layers, whichever way the code runs."""

import json
import traceback

import numpy as np
import pytest

import mxnet as mx
from caffe2.python import core, workspace
from mxnet import autograd, gluon, nd


class Lookup(gluon.HybridBlock):
    def hybrid_forward(self, F, table, rows):
        doubled = F.tanh(table * 2) + 1
        return F.take(doubled, rows, mode="raise")  # the culprit


class Looping(gluon.HybridBlock):
    def __init__(self):
        super().__init__()
        self.lookup = Lookup()

    def hybrid_forward(self, F, table, rows):
        return F.contrib.foreach(lambda row, state: (self.lookup(state, row), state), rows, table)[0]  # its caller


class Traced(gluon.HybridBlock):
    def forward(self, table, rows):
        return nd.take(nd.tanh(table * 2) + 1, rows, mode="raise")  # the culprit


def report_of(action):
    with pytest.raises(mx.MXNetError) as caught:
        action()
    return "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize("calls", [1, 210], ids=["python", "native"])
@pytest.mark.parametrize("kind", [Lookup, Looping, pytest.param(Traced, marks=pytest.mark.api("2.0"))])
def test_an_error_in_a_graph_shows_the_line_that_made_the_node(kind, calls):
    net, table = kind(), nd.ones((3, 2))
    net.hybridize()
    for _ in range(calls):
        net(table, nd.zeros((2, 1)))
    report = report_of(lambda: net(table, nd.full((2, 1), 7)))
    assert "# the culprit" in report
    assert ("# its caller" in report) == (kind is Looping)


def test_an_error_in_an_executor_shows_where_the_symbol_was_made():
    total = mx.sym.take(mx.sym.var("table"), mx.sym.var("rows"), mode="raise")  # the culprit
    assert "# the culprit" in report_of(lambda: total.eval(table=nd.ones(3), rows=nd.array([7])))


class Failing(mx.operator.CustomOp):
    def forward(self, is_train, req, in_data, out_data, aux):
        secret = 1 / int(in_data[0].asscalar())
        self.assign(out_data[0], req[0], secret)

    def backward(self, req, out_grad, in_data, out_data, in_grad, aux):
        raise KeyError("no gradient")


@mx.operator.register("fails_on_zero")
class FailingProp(mx.operator.CustomOpProp):
    def create_operator(self, ctx, shapes, dtypes):
        return Failing()


def last_frame(action):
    """Name the function in which a post-mortem debugger stops."""
    with pytest.raises(RuntimeError) as caught:
        action()
    return list(traceback.walk_tb(caught.value.__traceback__))[-1][0].f_code.co_qualname


@pytest.mark.parametrize("hybridized", [False, True])
@pytest.mark.parametrize("scale", [None, 1])
def test_a_debugger_stops_in_the_python_operator(hybridized, scale):
    net = gluon.nn.HybridLambda(lambda F, x: F.Custom(x * scale if scale else x, op_type="fails_on_zero"))
    net.hybridize(hybridized)
    assert last_frame(lambda: net(nd.zeros(1))) == "Failing.forward"
    (x := nd.ones(1)).attach_grad()
    with autograd.record():
        y = net(x)
    assert last_frame(y.backward) == "Failing.backward"


@pytest.mark.parametrize("kind", ["simple", "dag"])
def test_a_debugger_stops_in_caffe2s_python_operator(kind):
    def failing(inputs, outputs):
        raise KeyError("no")

    net = core.Net("failing")
    net.Proto().type, net.Proto().num_workers = kind, 2
    net.Python(failing)(["x"], ["y"])
    workspace.FeedBlob("x", np.ones(1, "float32"))
    assert last_frame(lambda: workspace.RunNetOnce(net)).endswith("failing")


@pytest.mark.parametrize(("hybridized", "warm"), [(False, 1), (True, 1), (True, 70)], ids=["eager", "python", "native"])
@pytest.mark.parametrize("layer", ["net_second", pytest.param("hybridsequential0.1", marks=pytest.mark.api("2.0"))])
def test_the_profile_names_the_layer(hybridized, warm, layer, tmp_path):
    net = gluon.nn.HybridSequential()
    net.add(gluon.nn.Dense(3, "tanh"), gluon.nn.Dense(2, "tanh", **{"prefix": "net_second_"} if "_" in layer else {}))
    net.initialize()
    net.hybridize(hybridized)

    def step():
        with autograd.record():
            y = net(nd.ones((2, 3)))
        y.backward()

    for _ in range(warm):
        step()
    mx.profiler.set_config(aggregate_stats=True, filename=str(tmp_path / "trace.json"))
    mx.profiler.set_state("run")
    step()
    mx.profiler.set_state("stop")
    rows = json.loads(mx.profiler.dumps(format="json"))["Time"]["layer"]
    mx.profiler.dump()
    mx.profiler.dumps(reset=True)
    assert f"{layer}: FullyConnected" in rows
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert any(event.get("args", {}).get("layer") == layer for event in events)
