"""How often the host waits for a GPU, and how many kernels it launches: neither may grow with the work."""

import numpy as np
import pytest

import mxnet as mx
from mxnet import amp, autograd, gluon, nd
from mxnet.gluon import nn

pytestmark = pytest.mark.gpu


@pytest.fixture(autouse=True)
def on_the_gpu(simulator):
    with mx.gpu():
        yield


def uniform(*shape):
    return nd.random.uniform(shape=shape)


def corners(*shape):
    start = uniform(*shape, 2) * 0.6
    return nd.concat(start, start + 0.1 + uniform(*shape, 2) * 0.3, dim=-1)


def labelled(*shape):
    return (uniform(*shape, 1) * 3).floor()


# For each operator: the most waits, which count copies both ways; its inputs for a batch size; and its attributes.
DETECTION = {
    "box_nms": (
        5,
        lambda n: [nd.concat(labelled(n, 300), uniform(n, 300, 1), corners(n, 300), dim=2)],
        {"id_index": 0},
    ),
    "bipartite_matching": (3, lambda n: [uniform(n, 20, 10)], {"threshold": 0.1}),
    "MultiBoxTarget": (
        7,
        lambda n: [corners(1, 100), nd.concat(labelled(n, 5), corners(n, 5), dim=2), uniform(n, 4, 100)],
        {"negative_mining_ratio": 3},
    ),
    "MultiBoxDetection": (7, lambda n: [uniform(n, 4, 300), uniform(n, 1200), corners(1, 300)], {}),
    "MultiProposal": (6, lambda n: [uniform(n, 24, 4, 4), uniform(n, 48, 4, 4), nd.array([[64, 64, 1]] * n)], {}),
}


@pytest.mark.parametrize("name", DETECTION)
def test_detection(name, simulator):
    (most, make, attrs), counts = DETECTION[name], []
    for inputs in map(make, (1, 32)):
        with simulator.watch() as seen:
            getattr(nd.contrib, name)(*inputs, **attrs)
        counts.append((seen.waits.total(), seen.kernels.total()))
    assert counts[0] == counts[1] and seen.waits.total() <= most, seen.waits


def training(net, x, optimizer, settings=None, hybridize=True):
    """Return a step that has been taken before, and its trainer."""
    net.initialize()
    net.hybridize(hybridize)
    trainer, loss = gluon.Trainer(net.collect_params(), optimizer, settings), gluon.loss.SoftmaxCrossEntropyLoss()
    labels = nd.zeros(len(x))

    def step():
        with autograd.record():
            value = loss(net(x), labels)
        value.backward()
        trainer.step(len(x))

    step()
    return step, trainer


def stack(*layers):
    net = nn.HybridSequential()
    net.add(*layers)
    return net


MODELS = {
    "cnn": lambda: (stack(nn.Conv2D(4, 3), nn.BatchNorm(), nn.MaxPool2D(), nn.Dropout(0.5), nn.Dense(3)), (2, 3, 6, 6)),
    "text": lambda: (stack(nn.Embedding(5, 4), gluon.rnn.LSTM(4), nn.LayerNorm(), nn.GELU(), nn.Dense(3)), (2, 3)),
}


@pytest.mark.parametrize("hybridize", [False, True])
@pytest.mark.parametrize("model", MODELS)
def test_a_training_step_never_waits(model, hybridize, simulator):
    net, shape = MODELS[model]()
    step = training(net, uniform(*shape), "sgd", {"momentum": 0.9, "wd": 0.1}, hybridize)[0]
    with simulator.watch() as seen:
        step()
        gluon.utils.clip_global_norm([p.grad() for p in net.collect_params(".*weight").values()], 1, False)
    assert not seen.waits


@pytest.mark.parametrize("name", sorted(mx.optimizer.Optimizer.opt_registry))
def test_an_optimizers_waits_do_not_grow_with_the_parameters(name, simulator):
    counts = []
    for depth in (1, 3):
        step = training(stack(*[nn.Dense(3, use_bias=False) for _ in range(depth)]), uniform(2, 3), name)[0]
        with simulator.watch() as seen:
            step()
        counts.append(seen.waits.total())
    assert counts[0] == counts[1] <= 2, seen.waits


@pytest.mark.parametrize("poison", [None, np.inf, np.nan])
def test_mixed_precision_waits_once(poison, simulator, request):
    request.addfinalizer(amp.disable)
    amp.init("float16")
    net, x = stack(*[nn.Dense(3) for _ in range(6)]), uniform(2, 3)
    trainer = training(net, x, "adam")[1]
    amp.init_trainer(trainer)
    with simulator.watch() as seen:
        with autograd.record(), amp.scale_loss(net(x).mean() / 100, trainer) as scaled:
            autograd.backward(scaled)
        if poison:
            net[3].bias.grad()[1:2] += poison
        trainer.step(1)
    assert seen.waits.total() == 1 and seen.calls["isfinite"] == 1, seen.waits
    assert trainer.optimizer.num_update == (1 if poison else 2)


@pytest.mark.parametrize("train", [False, True])
@pytest.mark.parametrize("off", [False, True])
def test_batch_norm_offers_itself_to_cudnn(train, off, simulator):
    inputs = uniform(2, 3, 4, 4), *[uniform(3) for _ in range(4)]
    with simulator.watch() as seen, autograd.record(train):
        nd.BatchNorm(*inputs, cudnn_off=off)
    assert (seen.calls["_batch_norm_impl_index"], seen.calls["native_batch_norm"]) == (not off, off)
