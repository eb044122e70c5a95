"""A small classifier, its data and its first weights, for the tests of Module and what is built on it."""

import numpy as np

import mxnet as mx

OPTIONS = {"learning_rate": 0.1, "momentum": 0.9, "wd": 0.01}


def classifier():
    hidden = mx.sym.FullyConnected(mx.sym.var("data"), mx.sym.var("fc1_weight", lr_mult=0.5), num_hidden=4, name="fc1")
    hidden = mx.sym.tanh(mx.sym.BatchNorm(hidden, fix_gamma=False, name="norm"), name="act")
    return mx.sym.SoftmaxOutput(mx.sym.FullyConnected(hidden, num_hidden=3, name="fc2"), name="softmax")


def examples(count=20):
    data = np.random.RandomState(1).standard_normal((count, 5)).astype("float32")
    return data, data[:, :3].argmax(1).astype("float32")


def batches(count=20, size=8):
    return mx.io.NDArrayIter(*examples(count), size)


class Seeded(mx.init.Initializer):
    """Draws from NumPy, whose numbers are the same beside the original."""

    def _init_weight(self, name, array):
        array[:] = np.random.RandomState(sum(array.shape)).uniform(-1, 1, array.shape)


def ready(symbol=None, optimizer="sgd", options=OPTIONS, binding=(), **arguments):
    module = mx.mod.Module(classifier() if symbol is None else symbol, **arguments)
    module.bind(batches().provide_data, batches().provide_label, **dict(binding))
    module.init_params(Seeded())
    module.init_optimizer(optimizer=optimizer, optimizer_params=options)
    return module


def train(module, epochs=1):
    for _ in range(epochs):
        for batch in batches():
            module.forward_backward(batch)
            module.update()
    return module.get_params()
