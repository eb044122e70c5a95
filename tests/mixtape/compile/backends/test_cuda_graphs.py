"""Replayed graphs give what eager code gives."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import mxnet as mx
from mxnet import autograd, gluon, nd
from mxnet.gluon import nn

pytestmark = pytest.mark.gpu


@pytest.fixture(autouse=True)
def switched_on(monkeypatch):
    if not mx.context.num_gpus() or mx.gpu().torch_device.type != "cuda":
        pytest.skip("it needs CUDA")
    monkeypatch.setenv("MIXTAPE_PASSES", "+cuda_graphs")
    monkeypatch.setenv("MXNET_CUDA_ALLOW_TENSOR_CORE", "0")
    with mx.gpu():
        yield


class Network(gluon.HybridBlock):
    def __init__(self):
        super().__init__()
        self.layers, self.cell = nn.HybridSequential(), gluon.rnn.GRUCell(4, input_size=4)
        self.layers.add(nn.Dense(4, in_units=3, flatten=False), nn.BatchNorm(2, in_channels=4), nn.Dropout(0.3))

    def hybrid_forward(self, F, x, state):
        steps, (last,) = F.contrib.foreach(self.cell, self.layers(x), [state])
        return steps, F.tanh(last)


def trained(hybridized, loss_of):
    """Take some steps with new data, and return the losses, the parameters, predictions and the description."""
    mx.random.seed(0)
    rng, net, losses = np.random.RandomState(0), Network(), []
    net.initialize(mx.init.Xavier())
    net.hybridize(hybridized)
    trainer, state = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.1}), nd.zeros((2, 4))
    for step in range(8):
        with autograd.record():
            loss = loss_of(net, nd.array(rng.randn(3, 2, 3)), state + 1 if step == 6 else state, step)
        loss.backward()
        trainer.step(1, ignore_stale_grad=True)
        losses.append(loss)
    with autograd.record():
        text = hybridized and net.debug_str(nd.ones((3, 2, 3)), state)
        hybridized or net(nd.ones((3, 2, 3)), state)
    predictions = [net(nd.array(rng.randn(3, 2, 3)), state)[1] for _ in range(6)]
    return [x.asnumpy() for x in (*losses, *predictions, *[p.data() for p in net.collect_params().values()])], text


def penalized(net, x, state, step):
    x.attach_grad()
    return autograd.grad(net(x, state)[1].sum(), x, create_graph=True)[0].square().sum()


LOSSES = {
    "one output": lambda net, x, state, step: net(x, state)[1].square().sum(),
    "each in turn": lambda net, x, state, step: net(x, state)[step % 2].square().sum(),
    "two calls": lambda net, x, state, step: (net(x, state)[1] * net(x * x, state)[1]).sum(),
    "second derivative": penalized,
}


@pytest.mark.parametrize("name", LOSSES)
def test_training_and_prediction(name):
    (eager, _), (replayed, text) = trained(False, LOSSES[name]), trained(True, LOSSES[name])
    assert text.startswith("# as a CUDA graph")
    for ours, theirs in zip(replayed, eager, strict=True):
        assert_allclose(ours, theirs, rtol=2e-3, atol=2e-4)


class Unrolled(gluon.HybridBlock):
    def __init__(self):
        super().__init__()
        self.cell = gluon.rnn.ZoneoutCell(gluon.rnn.LSTMCell(4, input_size=3), zoneout_states=0.2)

    def hybrid_forward(self, F, x, states):
        steps = self.cell.unroll(3, x, states, merge_outputs=True)[0]
        return F.batch_dot(steps, steps, transpose_b=True)


def test_batched_products_are_replayed_and_see_a_late_write(simulator, monkeypatch):
    def gradients(passes):
        monkeypatch.setenv("MIXTAPE_PASSES", passes)
        mx.random.seed(0)
        net, found = Unrolled(), []
        net.initialize(mx.init.Xavier())
        net.hybridize()
        for step in range(8):
            x = list(map(nd.array, np.random.RandomState(step).randn(3, 2, 3)))
            with autograd.record():
                loss = net(x, [nd.zeros((2, 4))] * 2).sum()
            if step % 2:
                x[1] *= 2
            loss.backward()
            found.append(net.cell.base_cell.i2h_weight.grad().asnumpy())
        return found

    with simulator.watch() as seen:
        assert_allclose(gradients("+cuda_graphs"), gradients("none"), rtol=2e-3, atol=1e-5)
    assert seen.kernels["replay"] >= 6


def deep(F, x):
    for _ in range(10):
        x = F.tanh(x + 1)
    return x


def test_a_replay_is_a_few_launches(simulator):
    net = nn.HybridLambda(deep)
    net.hybridize()
    batches = [nd.full((2, 2), value) for value in range(6)]
    for x in batches[1:]:
        net(x)
    with simulator.watch() as seen:
        net(batches[0])
    assert seen.kernels["replay"] == 1 and seen.kernels.total() <= 5 and not seen.waits, seen.kernels


def test_training_replays_both_passes(simulator):
    with simulator.watch() as seen:
        trained(True, LOSSES["one output"])
    assert seen.kernels["replay"] >= 2 * 5 + 3


def test_it_is_off_unless_asked_for(monkeypatch):
    monkeypatch.delenv("MIXTAPE_PASSES")
    net = nn.HybridLambda(deep)
    net.hybridize()
    assert not any("CUDA" in net.debug_str(nd.ones(2)) for _ in range(6))


def test_a_graph_that_waits_for_the_gpu_stays_in_python():
    net = nn.HybridLambda(lambda F, x: F.take(deep(F, x), x, mode="raise"))
    net.hybridize()
    for _ in range(6):
        assert_allclose(net(nd.zeros(2)).asnumpy(), deep(nd, nd.zeros(2)).asnumpy(), rtol=1e-5)
    with pytest.raises(mx.MXNetError, match="take"):
        net(nd.full(2, 5))
