"""Small models that have every pattern which MXNet fuses, with seeded weights."""

import zlib

import numpy as np

import mxnet as mx

S = mx.sym


def conv(x, name, size=3, **options):
    return S.Convolution(x, num_filter=8, kernel=(size, size), pad=(size // 2,) * 2, name=name, **options)


def norm(x, name):
    return S.BatchNorm(x, fix_gamma=False, name=name)


def relu(x, name):
    return S.Activation(x, act_type="relu", name=name)


def convolutional():
    x = relu(norm(conv(S.var("data"), "c0", no_bias=True), "b0"), "r0")
    x = S.Pooling(x, kernel=(2, 2), stride=(2, 2), pool_type="max", name="p0")
    x = relu(S.elemwise_add(norm(conv(x, "c1"), "b1"), x, name="add1"), "r1")
    x = S.elemwise_add(x, conv(S.clip(conv(x, "c2", num_group=8), 0, 6, name="clip2"), "c3", 1), name="add3")
    x = relu(norm(x, "b4"), "r4")
    x = S.concat(S.LeakyReLU(conv(x, "c5"), slope=0.1, name="l5"), conv(x, "c6", 1), name="cat")
    x = S.flatten(S.Pooling(x, kernel=(1, 1), global_pool=True, pool_type="avg", name="p1"), name="flat")
    x = relu(S.FullyConnected(x, num_hidden=8, name="f0"), "r7")
    return S.FullyConnected(x, num_hidden=4, no_bias=True, name="f1")


def attentive():
    x = S.Embedding(S.var("data"), input_dim=5, output_dim=8, name="table")
    qkv = S.FullyConnected(x, num_hidden=24, flatten=False, name="qkv")
    weights = S.softmax(S.contrib.interleaved_matmul_selfatt_qk(qkv, heads=2, name="qk"), name="weights")
    y = S.contrib.interleaved_matmul_selfatt_valatt(qkv, weights, heads=2, name="values")
    y = S.LeakyReLU(S.FullyConnected(y, num_hidden=8, flatten=False, name="f0"), act_type="gelu", name="gelu")
    return S.elemwise_mul(S.elemwise_add(y, x, name="add"), x, name="mul")


DATA = {
    convolutional: np.random.RandomState(0).randn(4, 3, 8, 8),
    attentive: np.random.RandomState(0).randint(0, 5, (4, 3)),
}


def seeded(name, shape):
    rng = np.random.RandomState(zlib.crc32(name.encode()))
    if name.endswith(("gamma", "var")):
        return rng.uniform(0.5, 1.5, shape).astype("float32")
    return (rng.randn(*shape) * (np.prod(shape[1:]) ** -0.5 if len(shape) > 1 else 0.2)).astype("float32")


def with_weights(symbol, data):
    """Return a graph with its arguments and auxiliary states."""
    arguments, _, states = symbol.infer_shape(data=data.shape)
    pairs = zip(symbol.list_arguments(), arguments), zip(symbol.list_auxiliary_states(), states)
    return symbol, *[{k: mx.nd.array(seeded(k, shape)) for k, shape in each if k != "data"} for each in pairs]


def bound(symbol, arguments, states, data):
    executor = symbol.simple_bind(mx.cpu(), "null", data=data.shape)
    executor.copy_params_from({**arguments, "data": mx.nd.array(data)}, states, allow_extra_params=True)
    return executor


def predict(symbol, arguments, states, data):
    return bound(symbol, arguments, states, data).forward()[0].asnumpy()


def error(found, wanted):
    return np.linalg.norm(found - wanted) / np.linalg.norm(wanted)
