"""Created nets, which run as graphs, against the same operators run one by one."""

import gc
import runpy
import threading
import weakref
from pathlib import Path

import numpy as np
import pytest
import torch

from caffe2._base.deferred import Deferred
from caffe2._ops import DEFINITIONS
from caffe2._runtime import executors, graphs
from caffe2._runtime.lowering import infer
from caffe2.proto import caffe2_pb2
from caffe2.python import core, workspace
from mixtape.compile.backends.native import Native
from mixtape.core.rules import ValueType

SAMPLES = runpy.run_path(Path(__file__).parents[1] / "_ops" / "test_operators.py")
SIZED_BY_VALUES = "Range-1", "Range-2", "Summarize"
SIZES = {"w": (4, 4, 3, 3), "v": (4, 4, 1, 1), **dict.fromkeys(("b", "scale", "mean", "var"), (4,))}


@pytest.fixture
def no_circuits(monkeypatch):
    monkeypatch.setattr(executors, "may_be_wired", lambda each: False)


def segments(net):
    inner = [found for part in getattr(net, "steps", None) or getattr(net, "parts", ()) for found in segments(part)]
    return [net] if isinstance(net, graphs._Segment) else inner


def plans(net):
    return [plan for segment in segments(net) for plan in segment._plans.values()]


def source(net):
    (segment,) = segments(net)
    (plan,) = segment._plans.values()
    return plan.program.source([*(blob.value for blob in segment._inputs), *plan.constants], torch.device("cpu"))


def drawn(rng, name, batch=2):
    return rng.uniform(0.2 if name == "var" else -0.5, 0.5, SIZES.get(name, (batch, 4, 5, 5))).astype("float32")


def filled(seed=0):
    ws, rng = workspace.C.Workspace(), np.random.RandomState(seed)
    for name in ("x", *SIZES):
        ws.feed_blob(name, drawn(rng, name))
    ws.feed_blob("one", np.float32([1]))
    return ws


def one_by_one(ws, net):
    for op in net.Proto().op:
        ws.run(op)


def assert_same(ws, reference, names):
    for name in names:
        np.testing.assert_allclose(
            ws.fetch_blob(name), reference.fetch_blob(name), 1e-4, 1e-4, err_msg=name, strict=True
        )


def classifier():
    net = core.Net("classifier")
    y = net.Conv(["x", "w", "b"], "conv", kernel=3, pad=1).SpatialBN(["scale", "b", "mean", "var"], "norm", is_test=1)
    y = net.Concat([y.Relu([], "norm"), "x"], ["joined", "sizes"])[0].AveragePool([], "pool", global_pooling=True)
    net.Reshape(y, ["flat", "old"], shape=[0, -1])[0].Softmax([], "p")
    return net


def described(value):
    """Floats are known by their shapes alone, and integers, which may be settings, by their values."""
    x = torch.from_numpy(np.asarray(value))
    return ValueType(x.dtype, tuple(x.shape), tuple(x.shape)) if x.is_floating_point() else x


def double(inputs, outputs):
    outputs[0].feed(inputs[0].data * 2)


def shrink_in_place(inputs, outputs):
    outputs[0].data[...] *= 0.9


def random_net(rng):
    net, blobs = core.Net("random"), ["x"]
    layers = [
        lambda a, b, y: net.Conv([a, "w", "b"], y, kernel=3, pad=1),
        lambda a, b, y: net.Conv([a, "v"], y, kernel=1).SpatialBN(["scale", "b", "mean", "var"], y, is_test=1),
        lambda a, b, y: getattr(net, rng.choice(["Relu", "Tanh", "Copy", "StopGradient", "Softmax"]))(a, y),
        lambda a, b, y: getattr(net, rng.choice(["Sum", "Mul", "Max", "Sub"]))([a, b], y).Tanh([], y),
        lambda a, b, y: getattr(net, rng.choice(["MaxPool", "AveragePool"]))(a, y, kernel=3, pad=1),
        lambda a, b, y: net.Split(net.Concat([a, b], [f"{y}_both", f"{y}_sizes"]), [f"{y}_first", y]),
        lambda a, b, y: net.Reshape(net.Reshape(a, [f"{y}_flat", f"{y}_old"], shape=[0, -1]), [y, f"{y}_new"]),
        lambda a, b, y: net.Dropout(a, [y, f"{y}_mask"], is_test=1),
        lambda a, b, y: net.Cast(a, f"{y}_whole", to="INT32").Cast([], y, to="FLOAT"),
        lambda a, b, y: net.Python(double)(a, y),
        lambda a, b, y: (net.Copy(a, y), net.WeightedSum([y, "one", b, "one"], y)),
        lambda a, b, y: (net.Relu(a, y), net.Alias("b", "also_b"), net.Python(shrink_in_place)("also_b", "also_b")),
    ]
    chances = np.array([4, 4, 4, 3, 2, 1, 1, 1, 0.4, 0.4, 0.4, 0.3])
    for number in range(rng.randint(4, 11)):
        output = str(rng.choice(blobs)) if rng.rand() < 0.25 else f"y{number}"
        layers[rng.choice(len(layers), p=chances / chances.sum())](blobs[-1], str(rng.choice(blobs)), output)
        blobs.append(output)
    net.Proto().type = rng.choice(["simple", "dag"])
    return net


def disturb(ws, held, rng, written, folder):
    """Do one of the things that may come between a run and a fetch. ``held`` keeps views for later writes."""
    name = str(rng.choice(["x", *SIZES]))
    value, op = drawn(rng, name), core.CreateOperator
    match rng.randint(10):
        case 0:
            ws.feed_blob(name, value)
        case 1:
            ws.feed_blob("step", np.full(ws.blobs[name].value.shape, 0.1, "float32"))
            ws.child().run(op("WeightedSum", [name, "one", "step", "one"], name))
        case 2:
            held.append(ws.blobs[name].tensor().data)
        case 3:
            held.append(torch.from_numpy(value))
            ws.feed_blob(name, held[-1])
        case 4:
            held.append(ws.blobs[name].to_torch())
        case 5:
            ws.run(op("Alias", name, "other"))
            ws.feed_blob("first", np.int32([0]))
            ws.feed_blob("row", abs(value[:1]))
            thread = threading.Thread(target=ws.run, args=[op("ScatterAssign", ["other", "first", "row"], "other")])
            thread.start()
            thread.join()
        case 6:
            ws.run(core.CreatePythonOperator(shrink_in_place, name, name))
        case 7:
            files = {"db": str(folder / "saved"), "db_type": "minidb", "absolute_path": True}
            ws.run(op("Save", str(rng.choice(written)), [], blob_name_overrides=["loaded"], **files))
            ws.run(op("Load", [], "loaded", **files))
    for view in held:
        np.asarray(view)[...] *= 0.95


@pytest.mark.parametrize("seed", range(40))
def test_every_blob_holds_what_the_operators_would_have_left(seed, tmp_path):
    rng = np.random.RandomState(seed)
    net, (ws, reference), held = random_net(rng), (filled(seed), filled(seed)), ([], [])
    written = sorted({name for op in net.Proto().op for name in op.output})
    created = ws.create_net(net)
    for turn in range(16):
        if rng.rand() < 0.7:
            x = drawn(rng, "x", batch=rng.choice([2, 2, 2, 1]))
            ws.feed_blob("x", x), reference.feed_blob("x", x)
        created.run()
        one_by_one(reference, net)
        for _ in range(rng.choice([0, 0, 1, 2]) * (turn > 1)):
            event = rng.randint(2**31)
            for each, views in zip((ws, reference), held):
                disturb(each, views, np.random.RandomState(event), written, tmp_path)
        assert_same(ws, reference, [name for name in reference.names() if rng.rand() < [0, 0.1, 0, 1][turn % 4]])
    assert None not in plans(created)


@pytest.mark.parametrize("name", SAMPLES["CASES"])
def test_each_operator_and_its_gradient_in_a_graph(name, no_circuits):
    kind, inputs, count, with_grads, writes, args = SAMPLES["CASES"][name]
    rng, names = np.random.RandomState(0), [f"x{index}" for index in range(len(inputs))]
    values = [rng.uniform(x.low, x.high, x.shape).astype("float32") if hasattr(x, "low") else x for x in inputs]
    net, outputs = core.Net("sample"), [names[writes[at]] if at in writes else f"y{at}" for at in range(count)]
    getattr(net, kind)(names, outputs, **args)
    net.Copy(outputs[0], "copied")
    forward = core.Net(net.Proto())
    if with_grads:
        net.AddGradientOperators({outputs[at]: net.Scale(outputs[at], scale=0.7) for at in with_grads})
    for each in (forward, net)[: 1 + bool(with_grads)]:
        ws, reference, created = workspace.C.Workspace(), workspace.C.Workspace(), None
        for _ in range(3):
            for pair in zip(names, values):
                ws.feed_blob(*pair), reference.feed_blob(*pair)
            created = created or ws.create_net(each)
            created.run()
        one_by_one(reference, each)
        assert_same(ws, reference, reference.names())
        assert None not in plans(created)
        shapes, types = infer(each.Proto().op, {x: described(v) for x, v in zip(names, values)})
        assert shapes.keys() >= {*outputs} or name.startswith(SIZED_BY_VALUES)
        for blob, shape in shapes.items():
            found = reference.blobs[blob].to_protos(blob)[0].tensor
            assert (shape, types[blob]) == (list(found.dims), found.data_type)


def test_inference_gets_the_passes_and_then_native_code():
    net, ws, reference = classifier(), filled(), filled()
    net.ArgMax("p", "best")
    created = ws.create_net(net)
    for _ in range(4):
        created.run()
    assert "norm" not in source(created).lower() and "relu" not in source(created)
    assert type(ws.blobs["conv"].content) is Deferred
    for _ in range(200):
        created.run()
    assert "native region" in source(created)
    one_by_one(reference, net)
    assert_same(ws, reference, reference.names())


@pytest.mark.parametrize("trains", [False, True])
@pytest.mark.parametrize("usual, wait", [(2**19, 48), (0.25, 4)])
def test_native_code_waits_longer_once_a_net_has_met_other_shapes(trains, usual, wait, monkeypatch, no_circuits):
    loaded = []
    monkeypatch.setattr(graphs, "_USUAL_RESULT", usual)
    monkeypatch.setattr(Native, "calls_needed", lambda self: 0)
    monkeypatch.setattr(Native, "load", lambda self, tensors, fallback: loaded.append(self) or fallback)
    net, ws = core.Net("sizes"), filled()
    loss = net.Relu("x").Tanh().Sigmoid().AveragedLoss()
    if trains:
        net.AddGradientOperators([loss])
    created = ws.create_net(net)
    for batch, runs, is_native in ((3, 1, False), (2, wait, False), (2, 6, True)):
        ws.feed_blob("x", np.ones(batch, "float32"))
        for _ in range(runs):
            created.run()
        assert bool(loaded) == is_native


def test_a_blob_that_is_always_read_becomes_an_output():
    ws = filled()
    created = ws.create_net(classifier())
    for _ in range(5):
        created.run()
        ws.fetch_blob("pool")
    assert [type(ws.blobs[name].content) for name in ("conv", "pool")] == [Deferred, torch.Tensor]


def test_many_shapes_make_few_graphs(monkeypatch, no_circuits):
    made, program = [], graphs.Program
    monkeypatch.setattr(graphs, "Program", lambda *args, **named: made.append(1) or program(*args, **named))
    net, ws = core.Net("sizes"), filled()
    net.Relu("x").Tanh()
    created = ws.create_net(net)
    for repeats, most in ((1, 0), (3, 2)):
        for size in np.repeat(np.arange(200) + 200 * repeats, repeats):
            ws.feed_blob("x", np.ones(size, "float32"))
            created.run()
        assert len(made) == most and len(segments(created)[0]._seen) <= 64


def test_a_failure_in_a_graph_leaves_what_the_operators_would(no_circuits):
    net, ws = core.Net("lookup"), filled()
    net.Negative("b", "before").Gather(["at"], "rows").Negative([], "after")
    ws.feed_blob("at", np.int32([1]))
    created = ws.create_net(net)
    for _ in range(4):
        created.run()
    after = ws.fetch_blob("after")
    ws.feed_blob("at", np.int32([4])), ws.feed_blob("b", np.float32([1, 2, 3, 4]))
    with pytest.raises(IndexError, match=r"Gather\(before, at\) -> \(rows\): index 4 is out of range"):
        created.run()
    assert ws.fetch_blob("before").tolist() == [-1, -2, -3, -4] and ws.fetch_blob("rows") == -after
    assert plans(created) and None not in plans(created)


def test_deferred_blobs_are_freed_without_the_collector():
    ws = filled()
    created = ws.create_net(classifier())
    created.run(), created.run()
    run = weakref.ref(ws.blobs["conv"].content)
    gc.disable()
    try:
        del ws, created
        assert run() is None
    finally:
        gc.enable()


def test_a_graph_does_not_make_one_python_operator_wait_for_another():
    released, net, ws = threading.Event(), core.Net("handshake"), filled()
    blocked = net.Python(lambda inputs, outputs: outputs[0].feed(np.float32([released.wait(5)])))("x", "waited")
    free = net.Python(double)("x", "free")
    blocked.Relu([], "result")
    net.Python(lambda inputs, outputs: released.set())(free.Relu().Tanh(), [])
    net.Proto().type, net.Proto().num_workers = "dag", 2
    created = ws.create_net(net)
    for _ in range(3):
        released.clear()
        created.run()
        assert ws.fetch_blob("result") == 1


def test_a_derived_gradient_runs_its_forward_pass_again_only_alone(monkeypatch):
    calls, derived = [], DEFINITIONS["SinGradient"].kernel
    forward = derived.forward
    monkeypatch.setattr(derived, "forward", lambda x: calls.append(1) or forward(x))
    net, ws = core.Net("taped"), filled()
    net.AddGradientOperators([net.Sin("b", "y")])
    created = ws.create_net(net)
    created.run(), created.run()
    for run in (created.run, lambda: ws.run(net), lambda: ws.run(net.Proto().op[-1])):
        calls.clear()
        run()
        assert len(calls) == 1
        np.testing.assert_allclose(ws.fetch_blob("b_grad"), np.cos(ws.fetch_blob("b")), 1e-6)
    changing = caffe2_pb2.NetDef(op=net.Proto().op)
    changing.op.insert(1, core.CreatePythonOperator(shrink_in_place, "b", "b"))
    ws.run(changing)
    np.testing.assert_allclose(ws.fetch_blob("b_grad"), np.cos(ws.fetch_blob("b")), 1e-6)


@pytest.mark.parametrize("branch", [False, True])
@pytest.mark.parametrize("operands", ["yb", "by", "yy"])
def test_the_gradient_of_a_product_in_place(operands, branch):
    a, b = np.float32([2, 3, 0]), np.float32([0, 5, 7])
    workspace.FeedBlob("a", a), workspace.FeedBlob("b", b)
    net = body = core.Net("product")
    body.Copy("a", "y")
    body.Copy(body.Mul(list(operands), "y"), "z")
    if branch:
        net = core.Net("outer")
        net.If([net.Const(True), "a", "b"], ["z"], then_net=body.Proto())
    grads = net.AddGradientOperators(["z"])
    workspace.RunNetOnce(net)
    for name, expected in ({"a": 2 * a} if operands == "yy" else {"a": b, "b": a}).items():
        np.testing.assert_array_equal(workspace.FetchBlob(grads[name]), expected)


def test_ids_of_changing_number_leave_the_rest_in_one_graph(no_circuits):
    net, table = core.Net("bags"), np.arange(8, dtype="f").reshape(4, 2)
    net.Relu(net.Scale(net.SparseLengthsSum(["table", "ids", "lengths"], "bags"), "scaled", scale=2.0), "y")
    workspace.FeedBlob("table", table)
    workspace.CreateNet(net, input_blobs=["ids", "lengths"])
    for count in range(1, 7):
        workspace.FeedBlob("ids", np.arange(count) % 4)
        workspace.FeedBlob("lengths", np.int32([count]))
        workspace.RunNet(net)
        np.testing.assert_allclose(workspace.FetchBlob("y")[0], 2 * table[np.arange(count) % 4].sum(0))
    (step,) = workspace.C.Workspace.current.nets[net.Name()].steps
    assert len(step.parts) == 2 and len(step.parts[1]._plans) == 1


@pytest.mark.parametrize("kept", [1.0, 0.5])
def test_updates_in_a_row_are_those_of_each(kept, no_circuits):
    net = core.Net("descent")
    for name, value in {"a": [1, 2], "b": [3], "da": [1, 1], "db": [2], "kept": [kept], "rate": [-0.5]}.items():
        workspace.FeedBlob(name, np.float32(value))
    for name in "ab":
        net.WeightedSum([name, "kept", f"d{name}", "rate"], name)
    workspace.CreateNet(net)
    workspace.RunNet(net)
    assert np.concatenate(workspace.FetchBlobs("ab")).tolist() == [kept - 0.5, 2 * kept - 0.5, 3 * kept - 1]


@pytest.mark.parametrize("side", [4, 5])
def test_the_gradient_of_the_images_waits_until_it_is_read(side):
    rng, net, ws, reference = np.random.RandomState(0), core.Net("first_layer"), filled(), filled()
    pooled = net.Conv(["x", "w", "b"], "y", kernel=3, pad=1).Relu([], "y").MaxPool([], "p", kernel=2, stride=2)
    grads = net.AddGradientOperators([pooled.Tanh([], "z")])
    net.WeightedSum(["w", "one", grads["w"], "rate"], "w")
    for each in (ws, reference):
        each.feed_blob("rate", np.float32([-0.001]))
    created, kinds = ws.create_net(net), []
    for turn in range(26):
        x = rng.uniform(-1, 1, (64, 4, side, side)).astype("float32")
        ws.feed_blob("x", x), reference.feed_blob("x", x)
        created.run(), reference.run(net)
        kinds.append(type(ws.blobs["x_grad"].content))
        if turn >= 20:
            assert_same(ws, reference, reference.names())
    assert kinds[20] is Deferred and kinds[-1] is torch.Tensor
