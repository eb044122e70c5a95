"""Calls that take turns on bands of rows must not see each other's rows half done."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mixtape.compile.backends.native import tables
from mxnet import autograd, gluon, nd

STEPS = [
    lambda F, x, y: F.softmax(x) + y,
    lambda F, x, y: F.softmax(x, axis=0) * y,
    lambda F, x, y: F.transpose(x) - y,
    lambda F, x, y: F.concat(F.slice_axis(x, 0, 1, None), F.slice_axis(y, 0, 0, 1), dim=0),
    lambda F, x, y: F.concat(F.slice_axis(x, 1, 3, None), F.slice_axis(y, 1, 0, 3), dim=1),
    lambda F, x, y: F.broadcast_mul(x, F.slice_axis(y, 0, 5, 6)),
    lambda F, x, y: F.tanh(x.reshape((6, -1))).reshape((12, 12)) * y,
    lambda F, x, y: F.concat(*F.split(x, 2, axis=0)[::-1], dim=0) + y,
    lambda F, x, y: F.contrib.foreach(lambda row, h: (F.sin(h) * h, F.cos(h.transpose()) + row), F.stack(x, y), x)[1],
]


@pytest.mark.parametrize("seed", range(8))
def test_random_chains_equal_eager_code(seed, native, as_if_large, monkeypatch):
    rng, banded, write = np.random.RandomState(seed), [], tables._write_banded
    monkeypatch.setattr(tables, "_write_banded", lambda *given: banded.append(write(*given)))
    program = [(STEPS[rng.randint(len(STEPS))], rng.randint(at + 1)) for at in range(10)]

    def chain(F, x):
        values = [F.tanh(x)]
        for step, earlier in program:
            values.append(step(F, values[-1], values[earlier]))
        return values[-1] * values[-2]

    net, x, head = gluon.nn.HybridLambda(chain), nd.array(rng.randn(12, 12)), nd.array(rng.randn(12, 12))
    x.attach_grad()
    found = []
    for active in (False, True):
        net.hybridize(active)
        with autograd.record():
            y = net(x)
        y.backward(head)
        found.append([y.asnumpy(), x.grad.asnumpy(), net(x).asnumpy()])
    assert_allclose(*found, rtol=1e-4, atol=1e-4)
    assert banded
    assert native == [True] * 3
