"""MLP 784-256-128-10 step, batch 64, Adam."""

from _common import ORIGINAL_FLAGS, cross_entropy, gluon_step, torch_step

ORIGINAL = "mxnet"
# So small that the one batch is never learnt: gradients that vanish into denormal numbers would be all that we timed.
RATE = 1e-6


def prepare(**flags):
    import mxnet as mx
    from mxnet.gluon import nn

    net = nn.HybridSequential()
    net.add(nn.Dense(256, "relu"), nn.Dense(128, "relu"), nn.Dense(10))
    rows = mx.nd.random.normal(shape=(64, 784))
    return gluon_step(net, [rows], cross_entropy(64, 10, flags), "adam", {"learning_rate": RATE}, flags)


def prepare_original():
    return prepare(**ORIGINAL_FLAGS)


def prepare_pytorch():
    import torch
    from torch import nn

    net = nn.Sequential(nn.Linear(784, 256), nn.ReLU(), nn.Linear(256, 128), nn.ReLU(), nn.Linear(128, 10))
    rows, labels = torch.randn(64, 784), torch.arange(64) % 10
    optimizer = torch.optim.Adam(net.parameters(), lr=RATE)
    return torch_step(lambda: nn.functional.cross_entropy(net(rows), labels), optimizer)
