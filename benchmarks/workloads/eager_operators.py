"""1,000 eager operators on 4 elements."""

ORIGINAL = "mxnet"


def chain(x, y, tanh):
    for _ in range(200):
        x = tanh((x + y) * y - x) * 0.5
    return x


def prepare():
    import mxnet as mx

    x, y = mx.nd.ones(4), mx.nd.arange(4)
    return lambda: chain(x, y, mx.nd.tanh).wait_to_read()


def prepare_pytorch():
    import torch

    x, y = torch.ones(4), torch.arange(4.0)
    return lambda: chain(x, y, torch.tanh)
