"""A SymbolBlock's operators are layers of its module."""

import copy

import numpy as np
import ported
import pytest
import torch

import mixtape
import mxnet as mx
from mxnet import gluon, nd

pytestmark = pytest.mark.filterwarnings("ignore")
S = mx.sym
X = torch.tensor(np.random.default_rng(0).normal(size=(3, 2, 4, 4)), dtype=torch.float32)
NAMES = ["conv_weight", "conv_bias", "norm_gamma", "norm_beta", "fc_weight", "fc_bias"]


def made(net, *inputs):
    mx.random.seed(0)
    net.initialize(mx.init.Uniform(0.5))
    net(*map(nd.array, inputs or [X]))
    return net


def cnn():
    x = S.BatchNorm(S.Convolution(data := S.var("data"), kernel=(3, 3), num_filter=2, name="conv"), name="norm")
    x = S.FullyConnected(S.Activation(x, act_type="relu", name="act"), num_hidden=3, name="fc")
    return gluon.SymbolBlock(x + S.zeros((0, 3)), data)


def watched(module):
    next(module.children()).register_forward_hook(lambda *_: None)
    return module


def test_a_layer_has_the_blocks_weights_under_both_names():
    module = mixtape.to_torch(net := made(cnn()))
    assert list(dict(module.named_parameters())) == NAMES and module.fc.weight is module.fc_weight
    assert list(module.state_dict()) == [*NAMES, "norm_moving_mean", "norm_moving_var"]
    torch.nn.init.ones_(module.fc.bias)
    assert net.params["fc_bias"].data().asnumpy().tolist() == [1, 1, 1]
    twin = copy.deepcopy(module).double()
    twin.load_state_dict(twin.state_dict(), assign=True)
    assert twin.norm.moving_var is twin.norm_moving_var
    torch.testing.assert_close(watched(twin.float())(X), module(X))


def test_layer_by_layer_it_trains_as_it_does_whole():
    data, label = S.var("data"), S.var("label")
    loss = S.SoftmaxOutput(cnn()(data), label)
    inputs = X, torch.tensor([0.0, 2, 1])
    whole, parts = (mixtape.to_torch(made(gluon.SymbolBlock(loss, [data, label]), *inputs)) for _ in range(2))
    torch.testing.assert_close(*[ported.gradients(each, each(*inputs)) for each in (whole, watched(parts))])
    torch.testing.assert_close(whole.state_dict(), parts.state_dict())


@pytest.mark.parametrize("hybridize", [False, True])
def test_within_another_block_its_layers_obey_modes_hooks_and_replacement(hybridize):
    net = gluon.nn.HybridSequential()
    net.add(cnn(), gluon.nn.Activation("tanh"))
    net.hybridize(hybridize)
    module = mixtape.to_torch(made(net))
    inner, seen = module.get_submodule("0"), []
    inner.fc.weight = torch.nn.Parameter(torch.zeros(3, 8))
    torch.testing.assert_close(module.eval()(X), inner.fc_bias.tanh().expand(3, 3))
    module.train()
    inner.norm.eval()
    inner.act.register_forward_hook(lambda layer, inputs, output: seen.append(output))
    inner.conv = torch.nn.MaxPool2d(2)
    module(X)
    assert not inner.norm_moving_mean.any() and "0.conv_weight" not in module.state_dict()
    normed = inner.conv(X) / 1.001**0.5
    torch.testing.assert_close(seen, [(normed + inner.norm_beta[:, None, None]).relu()])


@pytest.mark.parametrize("tool", ["fx", "vmap", "grad", "checkpoint"])
def test_tools_follow_a_new_layer(tool):
    module = mixtape.to_torch(made(cnn())).eval()
    module.act = torch.nn.Tanh()
    ported.assert_works_under(tool, module, X)


def test_a_recurrent_layer_holds_the_weights_that_are_joined_for_it():
    layer = made(gluon.rnn.GRU(2, input_size=4, prefix="gru_"), X[0])
    module = mixtape.to_torch(gluon.SymbolBlock(layer(S.var("data")), S.var("data"), layer.collect_params()))
    assert [len(list(child.parameters())) for child in module.children()].count(4) == 1
    torch.testing.assert_close(watched(module)(X[0]), torch.from_dlpack(layer(nd.array(X[0]))))


def test_layers_without_names_go_by_their_weights():
    x = S.FullyConnected(data := S.var("data"), S.var("body.0.weight"), num_hidden=2, no_bias=True, name="fwd")
    module = mixtape.to_torch(made(gluon.SymbolBlock(S.relu(x, name="fwd"), data)))
    assert [name for name, _ in module.named_children()] == ["body", "body_0", "relu"]
