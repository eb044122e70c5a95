"""Random networks, with loops and branches, as native code against their eager selves."""

import random
from itertools import chain

import numpy as np
import pytest

import mxnet as mx
from mxnet import autograd, gluon, nd

ROWS, WIDTHS = (1, 3, 8), (1, 5, 8, 19, 33)


def operation(F, rng, values, weight, shape):
    """Make a new value of ``shape`` from earlier ones, all of that shape."""
    (rows, width), (a, b, c) = shape, rng.choices(values[-3:]) + rng.choices(values, k=2)
    cut, axis = rng.randrange(width), rng.randrange(2)
    return rng.choice([
        lambda: a + b,
        lambda: a * F.tanh(b),
        lambda: (a - b * 0.5) / (F.abs(c) + 1),
        lambda: rng.choice([F.sigmoid, F.relu, F.sin, F.softsign, F.BlockGrad, F.identity, F.zeros_like])(a),
        lambda: F.log(F.exp(F.clip(a, -3, 3)) + 1),
        lambda: F.where(F.sin(b * 3) > 0.1, a, c),
        lambda: F.FullyConnected(a, weight, num_hidden=width, no_bias=True),
        lambda: F.dot(a, rng.choice([weight, F.tanh(weight)])),
        lambda: F.dot(F.softmax(F.dot(a, b, transpose_b=True)), c),
        lambda: rng.choice([F.softmax, F.log_softmax])(a, axis=axis),
        lambda: F.broadcast_sub(a, rng.choice([F.mean, F.sum, F.max])(b, axis=axis, keepdims=True)),
        lambda: F.broadcast_to(F.mean(a, axis=axis, keepdims=True), shape=shape),
        lambda: F.transpose(a).reshape(shape),
        lambda: F.transpose(F.transpose(a) * 2),
        lambda: F.slice_axis(F.concat(a, b, dim=1), axis=1, begin=cut, end=cut + width),
        lambda: F.split(F.stack(a, b, c, axis=1), 3, axis=1, squeeze_axis=True)[cut % 3],
        lambda: F.reverse(a, axis=axis),
        lambda: F.Dropout(a, p=0.3),
        lambda: a + F.random.normal(shape=shape),
        lambda: F.take(a, F.arange(rows) * 2 - 1),
        lambda: F.broadcast_add(a, F.pick(b, F.arange(rows), axis=1, keepdims=True)),
        lambda: F.cast(F.cast(a, "float64") * 1.5, "float32"),
        lambda: F.cumsum(a, axis=axis) * 0.3,
    ])()  # fmt: skip


def control_flow(F, rng, values, weight, shape, depth):
    seed, (a, b, c) = rng.random(), rng.choices(values, k=3)

    def body(*own, salt=0):
        inner = random.Random(seed + salt)
        made = grown(F, inner, [c, *own], weight, shape, inner.randint(1, 4), depth + 1)
        return F.tanh(made[-1]), F.tanh(inner.choice(made)), inner.choice(own) * 1

    def scan(row, states):
        output, *states = body(row, *states)
        return output, states

    def step(count, first, second):
        output, *states = body(first, second)
        return output, [count + 1, *states]

    kind, limit = rng.randrange(3), rng.randint(1, 3)
    if kind == 0:
        stacked, states = F.contrib.foreach(scan, F.stack(*[a, b, c, a, c][: rng.randint(1, 5)]), [a, b])
    elif kind == 1:
        start = [F.zeros((1,)), a, b]
        stacked, (_, *states) = F.contrib.while_loop(lambda count, *_: count < limit, step, start, max_iterations=3)
        stacked = F.slice_axis(stacked[0] if isinstance(stacked, list) else stacked, axis=0, begin=0, end=limit)
    else:
        return F.contrib.cond(F.sin(F.sum(a) * 3) > 0.1, lambda: body(a, b)[0], lambda: body(b, salt=1)[0])
    return rng.choice([F.sum(stacked, axis=0), *states])


def grown(F, rng, values, weight, shape, count, depth=0):
    values = list(values)
    for _ in range(count):
        nests = depth < 2 and rng.random() < 0.15
        values.append(
            control_flow(F, rng, values, weight, shape, depth) if nests else operation(F, rng, values, weight, shape)
        )
    # A symbol would drop an unused draw.
    return [*values[:-1], values[-1] + F.BlockGrad(F.add_n(*values)) * 0]


class Net(gluon.HybridBlock):
    def __init__(self, seed, shape):
        super().__init__()
        self.seed, self.shape = seed, shape
        self.weight = self.params.get("weight", shape=(shape[1],) * 2)

    def hybrid_forward(self, F, x, y, weight):
        rng = random.Random(self.seed)
        values = grown(F, rng, [x, y], weight, self.shape, rng.randint(3, 12))
        return values[-1] * F.dot(x + y, weight), rng.choice(values[2:])


def observed(net, inputs, both):
    mx.random.seed(3)
    with autograd.record():
        first, second = net(*inputs)
        loss = (first * nd.arange(first.size).cos().reshape(first.shape)).sum() + (second.sum() if both else 0)
    loss.backward()
    arrays = [first, second, *[x.grad for x in inputs], net.weight.grad(), *net(*inputs), nd.random.uniform(shape=2)]
    return [array.asnumpy() for array in arrays]


@pytest.mark.parametrize("seed", range(24))
def test_a_random_network_equals_its_eager_self(seed, native, request):
    if seed % 2:
        request.getfixturevalue("as_if_large")
    rng = np.random.RandomState(seed)
    shape = int(rng.choice(ROWS)), int(rng.choice(WIDTHS))
    net, both = Net(seed, shape), seed % 3 == 0
    net.initialize(mx.init.Normal(shape[1] ** -0.5))
    batches = [[nd.array(rng.standard_normal(shape)) for _ in range(2)] for _ in range(3)]
    for x in chain(*batches):
        x.attach_grad()
    expected = [observed(net, inputs, both) for inputs in batches]
    net.hybridize()
    for inputs, wanted in zip(batches, expected):
        native.clear()
        for ours, eager in zip(observed(net, inputs, both), wanted):
            np.testing.assert_allclose(ours, eager, rtol=1e-3, atol=1e-4 * max(1, np.abs(eager).max()))
    assert native == [True] * 3, net.debug_str(*inputs)  # one region: forwards, backwards, and in predict mode
