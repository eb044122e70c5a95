"""The module of a block is a tree of real layers, which PyTorch's tools can follow."""

import copy

import numpy as np
import ported
import pytest
import torch
from blocks import Of, Traced

import mixtape
import mxnet as mx
from mxnet import autograd, gluon, nd
from mxnet.gluon import nn

pytestmark = pytest.mark.filterwarnings("ignore")
X = torch.tensor(np.random.default_rng(0).normal(size=(3, 2, 4, 4)), dtype=torch.float32)


def made(net, hybridize=False):
    mx.random.seed(0)
    net.initialize(mx.init.Xavier())
    net.hybridize(hybridize)
    net(nd.array(X))
    return net


def residual(kind=Of, hybridize=False):
    body = nn.HybridSequential()
    body.add(nn.Conv2D(2, 3, padding=1), nn.BatchNorm(), nn.Activation("relu"), nn.Dropout(0.0))
    return made(kind(lambda net, F, x: net.head(F.tanh(net.body(x) + x)), body=body, head=nn.Dense(3)), hybridize)


def recurrent():
    def run(net, F, x):
        steps = net.lstm(x.reshape((0, 8, 4)))
        return F.max(steps, axis=1), F.sum(steps)

    return made(Of(run, lstm=gluon.rnn.LSTM(3, layout="NTC", bidirectional=True)))


def measuring():
    return made(Traced(lambda net, F, x: net.head(x.reshape((x.shape[0], -1)) * F.array([[2]])), head=nn.Dense(2)))


@pytest.mark.parametrize("hybridize", [False, True])
def test_layers_obey_their_modes_and_hooks(hybridize):
    net = residual(hybridize=hybridize)
    module, seen = mixtape.to_torch(net), []
    norm = module.get_submodule("body.1").eval()
    norm.register_forward_hook(lambda layer, inputs, output: output * 0)
    module.head.register_full_backward_hook(lambda layer, inputs, outputs: seen.append(outputs[0]))
    (y := module(X)).sum().backward()
    assert not norm.running_mean.any() and seen[0].tolist() == torch.ones(3, 3).tolist()
    np.testing.assert_allclose(y.detach(), net.head(nd.array(X.tanh())).asnumpy(), atol=1e-6)
    assert net._active == hybridize and "_run_unhooked" not in vars(net.head)


@pytest.mark.parametrize("tool", [None, "export", "fx"])
@pytest.mark.parametrize("hybridize", [False, True])
def test_a_layer_is_replaced(hybridize, tool):
    net = residual(hybridize=hybridize)
    module = mixtape.to_torch(net).eval()
    module.head = torch.nn.Sequential(torch.nn.Flatten(), torch.nn.Linear(32, 5))
    setattr(module.body, "2", torch.nn.Identity())
    features = torch.from_dlpack(net.body[1](net.body[0](nd.array(X))))
    torch.testing.assert_close(
        ported.TOOLS[tool](module, [X]) if tool else module(X), module.head((features + X).tanh())
    )
    assert all(grad.any() for grad in ported.gradients(module, module(X)).values())
    assert "head.weight" not in module.state_dict()


@pytest.mark.parametrize("tool", ["export", "fx", "vmap", "grad", "checkpoint"])
@pytest.mark.parametrize("make", [residual, lambda: residual(Traced, True), recurrent, measuring])
def test_tools(make, tool):
    ported.assert_works_under(tool, mixtape.to_torch(make()).eval(), X)


def test_a_compiled_module_gives_the_same():
    ported.assert_works_under("compile", mixtape.to_torch(residual()).eval(), X)


def test_fx_sees_the_operators_of_a_module_that_never_ran():
    graph = torch.fx.symbolic_trace(mixtape.to_torch(residual()).eval()).graph
    assert {torch.conv2d, torch.tanh} <= {node.target for node in graph.nodes}


def test_fx_refuses_an_argument_that_it_did_not_follow():
    class Shifted(gluon.HybridBlock):
        def hybrid_forward(self, F, x, shift=None):
            return x * 2 if shift is None else x + shift

    module = mixtape.to_torch(Shifted())
    with pytest.raises(mx.MXNetError, match="traced for 1 arguments"):
        torch.fx.symbolic_trace(module)(X, X)
    module(X, shift=X)
    torch.testing.assert_close(torch.fx.symbolic_trace(module)(X, -X), X * 0)


def test_training_under_a_transform_moves_the_statistics_as_gluon_does():
    net, twin = residual(), residual()
    torch.fx.symbolic_trace(mixtape.to_torch(net))(X)
    with autograd.train_mode():
        twin(nd.array(X))
    np.testing.assert_allclose(
        net.body[1].running_var.data().asnumpy(), twin.body[1].running_var.data().asnumpy(), 1e-5
    )


def test_a_plain_block_runs_anew_each_time():
    class Scaled(gluon.Block):
        factor = 1

        def forward(self, x):
            return x * self.factor

    module = mixtape.to_torch(net := Scaled())
    for net.factor in (2, 3):
        torch.testing.assert_close([module(X), torch.vmap(module)(X)], [X * net.factor] * 2)


def test_a_copy_with_another_type_is_exported():
    module = copy.deepcopy(mixtape.to_torch(residual()).eval()).double()
    ported.assert_works_under("export", module, X.double())


def test_what_no_transform_can_follow_is_named():
    module = mixtape.to_torch(Traced(lambda _, F, x: x if x.sum() > 0 else -x))
    with pytest.raises(mx.MXNetError, match="reads an array's values"):
        torch.vmap(module)(X)
    ported.assert_works_under("fx", module, X)  # as one call
