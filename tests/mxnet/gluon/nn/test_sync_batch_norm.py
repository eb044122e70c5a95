"""SyncBatchNorm over the contexts of one process, against BatchNorm on the joined batch."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

import mxnet as mx
from mixtape.core import lockstep
from mxnet import autograd, gluon, nd
from mxnet.gluon import nn

CONTEXTS = [mx.cpu(number) for number in range(3)]
DATA = np.random.RandomState(0).randn(7, 2, 4) * np.arange(1, 8)[:, None, None]


@pytest.fixture(autouse=True)
def nothing_is_left_open():
    yield
    is_followed = torch._C._len_torch_dispatch_stack()
    lockstep.settle()
    assert not is_followed


def network(norm, contexts):
    net, shared = nn.Sequential(), norm()
    first, last = nn.HybridSequential(), nn.HybridSequential()
    first.add(nn.Dense(3, "tanh", flatten=False), nn.Dense(3, "tanh", flatten=False))
    last.add(shared, nn.Activation("relu"), nn.Conv1D(2, 1), shared, nn.Activation("tanh"), norm(), nn.Dense(2))
    net.add(first, last)
    net.initialize(ctx=contexts)
    for context in contexts:
        net(nd.array(DATA, context))
    for number, (name, parameter) in enumerate(net._collect_params_with_prefix().items()):
        if name.endswith(("weight", "beta")):
            parameter.set_data(np.random.RandomState(number).randn(*parameter.shape))
    return net


def forward(net, x):
    with autograd.record():
        return net(x).square().sum(1)


def together(net, parts):
    autograd.backward(losses := [forward(net, x) for x in parts])
    return losses


def backward_in_turn(net, parts):
    for loss in (losses := [forward(net, x) for x in parts]):
        loss.backward()
    return losses


def both_in_turn(net, parts):
    return [together(net, [x])[0] for x in parts]


def in_threads(net, parts):
    def run(x):
        loss = forward(net, x)
        return loss, loss.asnumpy()

    with ThreadPoolExecutor(len(parts)) as pool:
        losses, read = zip(*pool.map(run, parts))
    autograd.backward(list(losses))
    return list(map(nd.array, read))


def trained(norm, contexts, style=together, hybrid=False, used=None, steps=2):
    net, found = network(norm, contexts), []
    for child in net:
        child.hybridize(hybrid)
    trainer = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.01, "momentum": 0.5})
    for step in range(steps):
        parts = gluon.utils.split_and_load(nd.array(DATA + step), contexts[:used], even_split=False)
        for part in parts:
            part.attach_grad()
        losses = style(net, parts)
        trainer.step(len(DATA), ignore_stale_grad=bool(used))
        found += [np.concatenate([x.asnumpy() for x in each]) for each in (losses, [part.grad for part in parts])]
    return found + [p.data(contexts[0]).asnumpy() for p in net._collect_params_with_prefix().values()]


def assert_joined(found, **options):
    for ours, joined in zip(found, trained(nn.BatchNorm, CONTEXTS[:1], **options), strict=True):
        assert_allclose(ours, joined, rtol=2e-3, atol=2e-4 * max(1, abs(joined).max()))


@pytest.mark.parametrize("hybrid", [False, True])
@pytest.mark.parametrize("style", [together, backward_in_turn, both_in_turn, in_threads])
def test_training_gives_what_the_joined_batch_gives(style, hybrid):
    assert_joined(trained(nn.SyncBatchNorm, CONTEXTS, style, hybrid))


def test_a_context_without_data_is_left_out_at_the_update():
    assert_joined(trained(lambda: nn.SyncBatchNorm(num_devices=3), CONTEXTS, used=2, steps=1), steps=1)


def test_the_gradients_of_native_code_before_it_are_corrected_too(monkeypatch):
    monkeypatch.setattr("mixtape.compile.backends.native._HOT_OPERATORS", 0)
    assert_joined(trained(nn.SyncBatchNorm, CONTEXTS, backward_in_turn, hybrid=True, steps=3), steps=3)


def test_a_module_over_two_contexts():
    def fitted(norm, contexts, **options):
        head = mx.sym.LinearRegressionOutput(norm(mx.sym.var("data"), fix_gamma=False, name="n", **options), name="out")
        model = mx.mod.Module(head, label_names=["out_label"], context=contexts)
        model.fit(mx.io.NDArrayIter(DATA[:6], {"out_label": DATA[1:]}, 6), eval_metric="mse", num_epoch=2)
        return {name: x.asnumpy() for part in model.get_params() for name, x in part.items()}

    found = fitted(mx.sym.contrib.SyncBatchNorm, CONTEXTS[:2], ndev=2, key="n")
    for name, joined in fitted(mx.sym.BatchNorm, CONTEXTS[0]).items():
        assert_allclose(found[name], joined, rtol=1e-4, atol=1e-6)


def test_a_dropout_and_a_write_over_the_input_after_it():
    norm, outputs, parts = nn.SyncBatchNorm(), [], [nd.array(DATA[n::2], CONTEXTS[n]) for n in range(2)]
    norm.initialize(ctx=CONTEXTS[:2])
    with autograd.train_mode():
        for part in parts:
            outputs.append(nd.Dropout(norm(part), 0.5))
            part[:] = 0
    wanted = (DATA - DATA.mean((0, 2), keepdims=True)) / DATA.std((0, 2), keepdims=True) * 2
    found = outputs[0].asnumpy()
    assert_allclose(found, wanted[::2] * (found != 0), atol=1e-4)
    assert found.any() and not parts[0].asnumpy().any()


@pytest.mark.parametrize("read", [nd.NDArray.asnumpy, lambda x: x.sum().asscalar()])
def test_a_provisional_value_is_not_given_out(read):
    loss = forward(network(nn.SyncBatchNorm, CONTEXTS), nd.array(DATA))
    with pytest.raises(mx.MXNetError, match="only 1 of its 3 contexts"):
        read(loss)
    lockstep.settle()


def test_a_size_that_provisional_values_decided_is_refused():
    norm = nn.SyncBatchNorm()
    norm.initialize(ctx=CONTEXTS[:2])
    with autograd.train_mode():
        first = norm(nd.array([[1], [2]]))
        nd.contrib.boolean_mask(first, first[:, 0] > 0)
        with pytest.raises(mx.MXNetError, match="chose sizes or a branch"):
            norm(nd.array([[8], [9]], CONTEXTS[1]))
    lockstep.settle()
