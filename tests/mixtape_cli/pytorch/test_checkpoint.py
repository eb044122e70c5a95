"""``to_torch`` of saved models."""

import copy
import io
from pathlib import Path

import numpy as np
import ported
import pytest
import torch
from torch import nn

import mixtape as engine
import mxnet as mx
from caffe2.python import core, workspace
from mixtape.export.pytorch import isolated

pytestmark = pytest.mark.filterwarnings("ignore")
S = mx.sym
X = torch.tensor(np.random.default_rng(0).normal(size=(3, 2, 4, 4)), dtype=torch.float32)
NAMES = ["conv_weight", "conv_bias", "norm_gamma", "norm_beta", "fc_weight", "fc_bias"]


def checkpoint(sym, shape=X.shape):
    mx.random.seed(0)
    shapes = sym.infer_shape(data=tuple(shape))
    args, states = (
        {
            name: mx.nd.random.uniform(0.1, 0.5, size)
            for name, size in zip(names, sizes)
            if name not in ("data", "out_label")
        }
        for names, sizes in ((sym.list_arguments(), shapes[0]), (sym.list_auxiliary_states(), shapes[2]))
    )
    return sym, args, states


def cnn():
    x = S.BatchNorm(S.Convolution(S.var("data"), kernel=(3, 3), num_filter=2, name="conv"), name="norm")
    x = S.Dropout(S.Activation(x, act_type="relu", name="act"), name="drop")
    return checkpoint(S.SoftmaxOutput(S.FullyConnected(x, num_hidden=3, name="fc"), name="out"))


def recurrent():
    steps = S.var("data").reshape((0, 8, 4)).swapaxes(0, 1)
    output = S.RNN(steps, S.var("gru_parameters"), S.zeros((1, 0, 3)), state_size=3, num_layers=1, mode="gru")
    return checkpoint(S.SequenceLast(output))


def predicted(saved, x):
    sym, args, states = saved
    labels = {name: mx.nd.zeros(len(x)) for name in sym.list_arguments() if name == "out_label"}
    return torch.from_dlpack(
        sym.bind(mx.cpu(), {**args, **labels, "data": mx.nd.array(x)}, aux_states=states).forward()[0]
    )


def test_it_is_made_of_pytorchs_layers_and_keeps_the_checkpoints_names():
    module, seen = engine.to_torch(saved := cnn()), []
    kinds = {name: type(layer) for name, layer in module.named_children()}
    assert kinds == {"conv": nn.Conv2d, "norm": nn.BatchNorm2d, "act": nn.ReLU, "drop": nn.Dropout, "fc": nn.Linear}
    assert list(dict(module.named_parameters())) == NAMES and module.fc.weight is module.fc_weight
    assert list(module.state_dict()) == [*NAMES, "norm_moving_mean", "norm_moving_var"]
    module.act.register_forward_hook(lambda layer, inputs, output: seen.append(output.shape))
    assert not module.training
    torch.testing.assert_close(module(X), predicted(saved, X))
    assert seen == [(3, 2, 2, 2)]
    before = module.norm_moving_mean.clone()
    module.double().train()(X.double())
    assert module.norm.running_mean is module.norm_moving_mean and not torch.allclose(
        module.norm_moving_mean.float(), before
    )


@pytest.mark.parametrize("assign", [False, True])
def test_a_state_loads_under_either_name(assign):
    module = engine.to_torch(cnn())
    state = {name: torch.ones_like(x) for name, x in module.state_dict().items()}
    state["fc.bias"] = state.pop("fc_bias") * 2
    module.load_state_dict(state, assign=assign)
    assert module.conv.weight is module.conv_weight and module.conv.weight.eq(1).all() and module.fc_bias.eq(2).all()


def test_weights_that_are_named_by_paths_have_their_layers_there():
    vectors = {name: S.var(f"body.1.{name}") for name in ("gamma", "beta", "moving_mean", "moving_var")}
    x = S.BatchNorm(
        S.Convolution(S.var("data"), S.var("body.0.weight"), kernel=(1, 1), num_filter=2, no_bias=True), **vectors
    )
    saved = checkpoint(S.FullyConnected(x, S.var("head.weight"), num_hidden=3, no_bias=True))
    module = copy.deepcopy(engine.to_torch(saved))
    assert [type(layer) for layer in module.body.children()] == [nn.Conv2d, nn.BatchNorm2d]
    assert list(dict(module.named_parameters())) == list(saved[1]) and module.state_dict().keys() == {
        *saved[1],
        *saved[2],
    }
    module.load_state_dict(dict(module.double().state_dict()), assign=True)
    torch.testing.assert_close(module.float()(X), predicted(saved, X))
    module.head = nn.Identity()
    assert module(X).shape == (3, 32) and "head.weight" not in module.state_dict()


def test_a_new_head_takes_the_place_of_the_old_and_of_its_weights():
    module = engine.to_torch(cnn())
    module.fc = nn.Linear(8, 5)
    assert module(X).shape == (3, 5) and module(X.double().float()[:1]).shape == (1, 5)
    assert list(dict(module.named_parameters())) == [*NAMES[:4], "fc.weight", "fc.bias"]
    torch.testing.assert_close(copy.deepcopy(module).double()(X.double()).float(), module(X))


def from_gluon():
    layer = mx.gluon.rnn.GRU(2, layout="NTC", input_size=4)
    return checkpoint(layer(S.var("data").reshape((0, 8, 4))))


@pytest.mark.parametrize(
    ("make", "tool"),
    [
        *[(cnn, tool) for tool in ("export", "fx", "vmap", "grad", "checkpoint", "compile")],
        (recurrent, "fx"),
        (recurrent, "vmap"),
        (from_gluon, "vmap"),
    ],
)
def test_tools(make, tool):
    module = engine.to_torch(saved := make())
    if tool != "fx":  # which has no example to go by
        torch.testing.assert_close(module(X), predicted(saved, X))
    ported.assert_works_under(tool, module, X)


def test_a_pickle_is_whole_and_independent():
    module, file = engine.to_torch(saved := cnn()), io.BytesIO()
    torch.save(module, file)
    nn.init.zeros_(module.fc.weight)
    twin = torch.load(io.BytesIO(file.getvalue()), weights_only=False)
    torch.testing.assert_close(twin(X), predicted(saved, X))
    assert twin.fc.weight is twin.fc_weight


def test_inputs_may_have_other_dimensions_than_was_guessed():
    saved = checkpoint(S.FullyConnected(S.BatchNorm(S.var("data"), name="norm"), num_hidden=2, name="fc"))
    module = engine.to_torch(saved)
    for x in (X, X.flatten(2), X[..., None]):
        torch.testing.assert_close(module(x), predicted(saved, x))


def test_an_operator_without_a_form_runs_as_it_does_here():
    saved = checkpoint(S.contrib.fft(S.FullyConnected(S.var("data"), num_hidden=4, name="fc")))
    module = engine.to_torch(saved)
    torch.testing.assert_close(module(X), predicted(saved, X))
    assert ported.gradients(module, module(X))["fc_weight"].any()
    ported.assert_works_under("fx", module, X)


def test_labels_are_left_out_unless_they_are_named():
    scores = S.FullyConnected(S.var("data"), num_hidden=2, name="fc")
    saved = S.MakeLoss(S.square(scores - S.var("target"))), *checkpoint(scores)[1:]
    with pytest.warns(UserWarning, match="Left out what needs target"):
        y = engine.to_torch(saved)(X)
    torch.testing.assert_close(engine.to_torch(saved, output_names="fc")(X), y)
    torch.testing.assert_close(
        engine.to_torch(saved, input_names=["target", "data"])(y + 2, X), torch.full((3, 2), 4.0)
    )


def test_a_caffe2_net(mixtape, monkeypatch):
    init, net = core.Net("init"), core.Net("net")
    for name, shape in {"w": [4, 3, 3, 2], "b": [4], "fw": [3, 4], "fb": [3]}.items():
        init.GivenTensorFill([], name, shape=shape, values=np.random.uniform(-1, 1, shape).ravel())
    x = net.Relu(net.Conv([net.NCHW2NHWC("data"), "w", "b"], "conv", kernel=3, order="NHWC"))
    net.FC([net.AveragePool(x, global_pooling=True, order="NHWC"), "fw", "fb"], "fc")
    net.AddExternalOutput("fc")
    for name, each in (("init_net.pb", init), ("predict_net.pb", net)):
        Path(name).write_bytes(each.Proto().SerializeToString())
    expected = torch.tensor(workspace.Predictor(init.Proto(), net.Proto()).run({"data": X.numpy()})[0])
    module = copy.deepcopy(engine.to_torch("predict_net.pb", input_shapes={"data": (1, 2, 5, 5)}))
    torch.testing.assert_close(module(X), expected)
    assert {name for name, grad in ported.gradients(module, module(X)).items() if grad.any()} == {"w", "b", "fw", "fb"}
    ported.assert_works_under("export", module, X)
    monkeypatch.setattr(isolated, "run", ported.run_here)
    mixtape("convert predict_net.pb --to pytorch --shape 1,2,5,5")
    written = ported.load(Path("predict_net_pytorch"))
    torch.testing.assert_close(written(X), expected)
    assert type(written.conv) is nn.Conv2d and len(list(written.parameters())) == 4
