import random

import numpy as np
import pytest
from numpy.testing import assert_allclose

from caffe2.python import core, workspace
from caffe2.python.gradient_checker import NetGradientChecker


def listing(net):
    proto = net.Proto()
    ops = [f"{op.type} {' '.join(op.input)} > {' '.join(op.output)}" for op in proto.op]
    lines = [*ops, " ".join(sorted(proto.external_input)), " ".join(proto.external_output)]
    return [line.replace(net.Name(), "NET") for line in lines]


def build(text):
    net = core.Net("built")
    for line in text.split(","):
        (kind, *inputs), outputs = (side.split() for side in line.split(">"))
        getattr(net, kind)(inputs, outputs)
    return net


def test_blobs_are_named_as_in_the_original(original):
    net = core.Net("named")
    with core.NameScope("s"):
        x = net.Relu("x").Relu()
        net.Split(x.Copy([], x + "_more"), 2)
        with core.NameScope("t", reset=True):
            net.Copy(net.Const(1), net.NextScopedBlob("q"))
            net.Copy(net.Const(True), net.NextScopedBlob("q"))
    net.Copy(x, net.NextName())
    net.Print(x, [])
    original(listing(net))
    assert core.Net(net.Name()).Name() == net.Name() + "_1"
    with pytest.raises(AttributeError, match="Rellu"):
        net.Rellu("x")


def test_cloning_and_appending(original):
    net = build("Add a b > c, Relu c > d, Mul d e > f, Tanh a > g")
    net.AddExternalOutput(net.GetBlobRef("f"))
    original(listing(net.Clone("renamed", {"a": "z", "f": "y"}, [0, 1, 2])))
    part, outputs = net.ClonePartial("part", {"c": "given"}, ["f"])
    original([[list(op.input), list(op.output)] for op in part.Proto().op])
    original([sorted(part.Proto().external_input), list(map(str, outputs))])
    original(listing(net.AppendNet(build("Sub f h > i"))))


GRAPHS = {
    "fan-out": "Relu x > a, Tanh x > b, Sin x > c, Mul a b > d, Sum d c > y",
    "given twice": "Mul x x > y",
    "passed through": "Relu x > a, Sum a x x > y",
    "in place": "Sin x > a, Relu a > a, Tanh a > b, Add a b > y",
    "versions": "Scale x > a, Scale a > a, Scale a > b, Sum b a > y",
    "stopped": "Relu x > a, StopGradient a > a, Add a x > y",
    "sparse": "Gather x i > a, Gather x j > b, Add a b > y",
}


@pytest.mark.parametrize("name", GRAPHS)
def test_backward_passes_are_the_originals(name, original):
    net = build(GRAPHS[name])
    grads = net.AddGradientOperators(["y"])
    original([listing(net), {str(blob): str(grad) for blob, grad in grads.items()}])


@pytest.mark.parametrize("seed", range(40))
def test_random_nets_have_the_gradient_that_differences_give(seed):
    """Names are reused, so gradients would overwrite each other if they could."""
    rng, net, written = random.Random(seed), core.Net("random"), ["x"]
    for step in range(10):
        kind = rng.choice(["Sum", "Sum", "Sum", "Scale", "Negative", "Mul", "Tanh", "MatMul", "Sub"])
        inputs = rng.choices(written, k={"Sum": 3, "Mul": 2, "MatMul": 2, "Sub": 2}.get(kind, 1))
        if kind in ("Sum", "Scale", "Negative"):
            output = rng.choice("abc")
        else:  # these need their blobs later, so they get copies
            copies = {name: net.Scale(name, f"copy{step}{name}") for name in dict.fromkeys(inputs)}
            inputs, output = [copies[name] for name in inputs], f"kept{step}"
        getattr(net, kind)(inputs, output)
        written.append(output)
    x = np.random.RandomState(seed).uniform(-0.1, 0.1, (2, 2))
    NetGradientChecker.Check(net, [net.Sum(written[-3:], "y")], {"x": x}, "x", step_size=1e-6, threshold=1e-5)


@pytest.mark.parametrize(
    "text",
    [
        "Gather x i > a, Tanh x > b, Mul a b > y",  # sparse and dense parts
        "Tanh x > a, Gather a i > y",  # a sparse gradient into a dense rule
        "Split x > a b, Tanh a > y",  # an unused output
        "Scale x > a, Exp x > b, Mul a b > a, Tanh a > y",  # a product in place
        "Sqr x > a, Sum a x > y",  # a shared gradient must not be scaled in place
        "Where mask x other > y",
    ],
)
def test_gradients_that_the_original_refuses_or_gets_wrong(text):
    x = np.random.RandomState(0).randn(2, 2)
    values = {"x": x, "i": np.int32([1, 1]), "mask": x > 1, "other": -x}
    NetGradientChecker.Check(build(text), ["y"], values, "x", threshold=1e-5)


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("Sin x > a, Relu x > x, Add a x > y", RuntimeError, 'needs input "x" at version 0'),
        ("Scale x > y, Sin y > y", RuntimeError, "overwrites in place"),
        ("StopGradient x > a, Relu x > y", ValueError, "orphan"),
        ("Summarize x > y", RuntimeError, "no gradient is registered for Summarize"),
    ],
)
def test_a_gradient_that_would_be_wrong_is_refused(text, error, message):
    with pytest.raises(error, match=message):
        build(text).AddGradientOperators(["y"])


def test_a_registered_gradient_replaces_the_built_in_one(monkeypatch):
    monkeypatch.setattr(core.GradientRegistry, "gradient_registry_", {})

    @core.GradientRegistry.RegisterGradient("Sign")
    def straight_through(op, grads):
        return core.CreateOperator("Copy", grads, op.input[0] + "_grad"), [op.input[0] + "_grad"]

    net = build("Sign x > a, Add a x > y")
    grads = net.AddGradientOperators({"y": "x"})
    workspace.FeedBlob("x", np.float32([3]))
    workspace.RunNetOnce(net)
    assert_allclose(workspace.FetchBlob(grads["x"]), 6)


def wiring(net):
    proto = net.Proto()
    return [[[op.type, list(op.input), list(op.output)] for op in proto.op], sorted(proto.external_input)]


def test_scoped_external_blobs(original):
    net = core.Net("scoped")
    with core.NameScope("s"):
        x, w = net.AddScopedExternalInputs("x", "w")
        y = net.Mul([x, w], "y")
        net.AddScopedExternalOutputs("y")
        reserved = [str(net.NextScopedBlob("t")) for _ in range(2)]
    original([wiring(net), list(map(str, net.external_inputs + net.external_outputs)), reserved])
    original([net.UsesBlob(x), net.UsesBlob(y), y.GetNameScope(), y.GetUnscopedName(), repr(y), y.Net() is net])


def test_a_clone_renames_inside_a_branch_and_lists_its_own_ends():
    net, then = core.Net("outer"), core.Net("then")
    then.Negative("x", "y")
    net.If(["flag", "x"], ["y"], then_net=then.Proto()).Abs([], "z")
    clone = net.Clone("copy", {"x": "a", "y": "b"}, update_external_list=True)
    assert clone.external_inputs == ["flag", "a"] and clone.external_outputs == ["z"]
    workspace.FeedBlob("flag", np.array(True))
    workspace.FeedBlob("a", np.float32([2]))
    workspace.RunNetOnce(clone)
    assert workspace.FetchBlobs("bz") == [-2, 2]


def test_seeded_operators_differ_and_repeat(device):
    net = core.Net("seeded")
    for name in "ab":
        net.GaussianFill([], name, shape=[4])
    net.set_rand_seed(3)
    first, second = (workspace.RunNetOnce(net) and np.array(workspace.FetchBlobs("ab")) for _ in range(2))
    assert (first == second).all() and (first[0] != first[1]).all()


def test_blobs_are_printed_and_checked(capsys, tmp_path):
    net = core.Net("watched")
    x = net.Const([1.0, np.inf], "x")
    net.LogInfo("hello", x)
    net.Print(x, [], to_file=1, limit=1)
    workspace.RunNetOnce(net)
    assert "1.0,inf" in capsys.readouterr().err and (tmp_path / "x.log").read_text().endswith(": 1.0\n")
    with pytest.raises(RuntimeError, match="NaN or infinity"):
        workspace.RunOperatorOnce(core.CreateOperator("EnforceFinite", x, []))
    workspace.FeedBlob("ok", np.array([True, False]))
    with pytest.raises(RuntimeError, match=r"element 1\. too small"):
        workspace.RunOperatorOnce(core.CreateOperator("Assert", "ok", [], error_msg="too small"))


def test_operators_are_seeded_by_position_alike_or_by_definition():
    def seeds(names, *options):
        net = core.Net("seeded")
        for name in names:
            net.GaussianFill([], name, shape=[1])
        net.set_rand_seed(7, *options)
        return [op.device_option.random_seed for op in net.Proto().op]

    assert seeds("ab") == [7, 8] and seeds("ab", False) == [7, 7]
    assert seeds("ab", False, True) == seeds("ba", False, True)[::-1] != seeds("ba", False, True)


@pytest.mark.parametrize("position", range(3))
def test_a_sparse_gradient_joins_several_dense_ones(position):
    workspace.FeedBlob("x", np.float32([1, 2]))
    workspace.FeedBlob("at", np.int32([1, 1]))
    net, steps = core.Net("mixed"), [("Scale", ["x"], {"scale": 10.0}), ("Scale", ["x"], {"scale": 100.0})]
    steps.insert(position, ("Gather", ["x", "at"], {}))
    grads = net.AddGradientOperators([getattr(net, kind)(inputs, **args) for kind, inputs, args in steps])
    workspace.RunNetOnce(net)
    assert workspace.FetchBlob(grads["x"]).tolist() == [110, 112]


def test_a_stopped_blob_need_be_read_only_at_some_time():
    net = core.Net("twice")
    y = net.Mul(["w", net.StopGradient("x", "held")], "y")
    net.Relu(net.StopGradient("x", "last"), "seen")
    net.StopGradient(y, "last")
    assert "w" in net.AddGradientOperators([y])
