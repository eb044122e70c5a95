import json
import threading

import numpy as np
import pytest

import mxnet as mx
from mixtape.core.mode import mode
from mixtape.system import profiling
from mxnet import autograd, gluon, nd, profiler


@pytest.fixture(autouse=True)
def trace(tmp_path, monkeypatch):
    monkeypatch.setattr(profiler, "_session", profiler._Session())
    monkeypatch.chdir(tmp_path)
    yield lambda: json.loads((tmp_path / "profile.json").read_text())["traceEvents"]
    profiler.set_state("stop")


def counts(category="operator"):
    return {
        name: row["Count"] for name, row in json.loads(profiler.dumps(format="json"))["Time"].get(category, {}).items()
    }


def test_eager_operators_are_counted_in_every_thread_and_only_while_running():
    x = nd.ones((2, 2))
    nd.exp(x)
    profiler.set_state("run")
    nd.sqrt(x + x)
    worker = threading.Thread(target=nd.sqrt, args=(x,))
    worker.start()
    worker.join()
    profiler.pause()
    nd.exp(x)
    profiler.resume()
    nd.dot(x, x)
    profiler.set_state("stop")
    nd.exp(x)
    assert counts() == {"sqrt": 2, "broadcast_add": 1, "dot": 1}
    assert not mode.observed


@pytest.mark.parametrize("hybridize", [False, True])
def test_a_training_step_shows_forward_backward_and_update(ctx, hybridize, trace):
    net = gluon.nn.HybridSequential()
    net.add(gluon.nn.Dense(3, "relu", in_units=2), gluon.nn.Dense(1, in_units=3))
    net.initialize()
    net.hybridize(hybridize)
    trainer, x = gluon.Trainer(net.collect_params(), "adam"), nd.ones((4, 2))

    def gradient():
        with autograd.record():
            y = net(x)
        y.backward()
        return net[0].weight.grad().asnumpy()

    expected = gradient()
    profiler.set_state("run")
    np.testing.assert_array_equal(gradient(), expected)
    trainer.step(4)
    profiler.dump()
    layers = {"FullyConnected": 2, "Activation": 1}
    assert counts() == {**layers, **{f"_backward_{name}": n for name, n in layers.items()}, "adam_update": 1}
    first = next(event for event in trace() if event["name"] == "FullyConnected")
    assert first["ph"] == "X" and first["dur"] > 0 and first["args"]["inputs"] == [[4, 2], [3, 2], [3]]
    assert profiling.active is None


def test_a_python_operator_is_named_by_its_type():
    class Copy(mx.operator.CustomOp):
        def forward(self, is_train, req, in_data, out_data, aux):
            self.assign(out_data[0], req[0], in_data[0])

    @mx.operator.register("profiled")
    class CopyProp(mx.operator.CustomOpProp):
        def create_operator(self, ctx, shapes, dtypes):
            return Copy()

    profiler.set_state("run")
    nd.Custom(nd.ones(2), op_type="profiled")
    mx.sym.Custom(mx.sym.var("x"), op_type="profiled").eval(x=nd.ones(2))
    assert counts()["Custom:profiled"] == 2


def test_what_happens_inside_a_custom_operator_has_rows_of_its_own():
    class Double(mx.operator.CustomOp):
        def forward(self, is_train, req, in_data, out_data, aux):
            self.assign(out_data[0], req[0], in_data[0] + in_data[0])

        def backward(self, req, out_grad, in_data, out_data, in_grad, aux):
            self.assign(in_grad[0], req[0], out_grad[0] * 2)

    @mx.operator.register("double")
    class DoubleProp(mx.operator.CustomOpProp):
        def create_operator(self, ctx, shapes, dtypes):
            return Double()

    x = nd.ones(2)
    x.attach_grad()
    profiler.set_state("run")
    with mx.autograd.record():
        y = nd.Custom(x, op_type="double")
    y.backward()
    nd.sqrt(x)
    rows = json.loads(profiler.dumps(format="json"))["Time"]
    forward, backward = {"double::pure_python", "double::broadcast_add"}, {"_backward_double::_mul_scalar"}
    assert set(rows["Custom Operator"]) >= forward | backward | {"_backward_double::pure_python"}
    assert set(rows["operator"]) == {"Custom:double", "_backward_Custom:double", "sqrt"}
    assert sum(rows["Custom Operator"][name]["Total"] for name in forward) <= rows["operator"]["Custom:double"]["Total"]


def test_the_switches_choose_between_eager_and_graph():
    x, graph = nd.ones(2), mx.sym.exp(mx.sym.var("x"))
    for switch, expected in (("profile_symbolic", "sqrt"), ("profile_imperative", "exp")):
        profiler.set_config(**{switch: False})
        profiler.set_state("run")
        graph.eval(x=nd.sqrt(x))
        assert counts() == {expected: 1}
        profiler.dumps(reset=True)


def test_an_error_in_a_profiled_graph_names_its_node():
    executor = mx.sym.linalg.potrf(mx.sym.var("x"), name="root").bind(mx.cpu(), [-nd.ones((2, 2))])
    profiler.set_state("run")
    with pytest.raises(mx.MXNetError, match="root"):
        executor.forward()


def test_memory_rises_and_falls():
    x = nd.ones(250)
    profiler.set_state("run")
    kept = [nd.exp(x), nd.exp(x), nd.exp(x)]
    del kept[1:]
    row = json.loads(profiler.dumps(format="json"))["Memory"]["Device Storage"]["Memory: cpu"]
    assert (row["Max"], row["Total"]) == (3, 1)


def test_the_table_is_sorted():
    x = nd.ones(2)
    profiler.set_state("run")
    nd.exp(nd.sqrt(nd.sqrt(x)))
    for ascending, order in ((False, ["sqrt", "exp"]), (True, ["exp", "sqrt"])):
        rows = profiler.dumps(sort_by="count", ascending=ascending).split("operator\n")[1].splitlines()[3:5]
        assert [row.split()[0] for row in rows] == order


def test_own_tasks_counters_markers_and_scopes(trace):
    domain = profiler.Domain('my "domain"')
    profiler.set_state("run")
    with domain.new_task("load"), profiler.scope("net"), profiler.scope("layer"):
        counter = domain.new_counter("queue", 5)
        counter -= 2
        domain.new_marker("here").mark("global")
    profiler.set_state("stop")
    assert [(event["name"], event["ph"]) for event in trace()] == [
        *[("queue", "C")] * 2, ("here", "i"), ("net:layer:", "X"), ("net:", "X"), ("load", "X"),
    ]  # fmt: skip
    assert trace()[1]["args"] == {"queue": 3} and counts('my "domain"') == {"load": 1}


def test_a_finished_trace_starts_afresh_and_a_running_one_is_written_periodically(trace):
    x = nd.ones(2)
    profiler.set_config(profile_memory=False, dump_period=0)
    for function in (nd.exp, nd.sqrt):
        profiler.set_state("run")
        function(x)
        assert [event["name"] for event in trace()] == [function.__name__]
        profiler.dump()
    assert counts() == {"exp": 1, "sqrt": 1}


def test_the_number_of_events_is_bounded(monkeypatch):
    monkeypatch.setattr(profiling, "MAX_EVENTS", 3)
    profiler.set_config(profile_memory=False)
    x = nd.ones(2)
    profiler.set_state("run")
    with pytest.warns(UserWarning, match="limit of 3"):
        [nd.exp(x) for _ in range(5)]
    assert counts() == {"exp": 3}


def test_bad_options_are_named():
    with pytest.raises(TypeError, match="profile_memory"):
        profiler.set_config(profile_memry=True)
    with pytest.raises(ValueError, match="'start'"):
        profiler.set_state("start")
    with pytest.raises(NotImplementedError, match="server"):
        profiler.pause("server")
