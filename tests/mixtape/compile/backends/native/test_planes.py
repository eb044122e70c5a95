"""Narrow parts of the last axis, which native code lays out one after another."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mixtape.ops import join
from mxnet import autograd, gluon, nd


def quantiles(F, x):
    parts = F.split(x, 4, axis=-1, squeeze_axis=True)
    return F.stack(*[parts[at] * parts[at - 1] + at for at in range(4)], axis=-1)


def pairs(F, x):
    parts = F.split(F.concat(x, F.tanh(x), x * x, dim=2).reshape((0, -1, 6)), 3, axis=2)
    return F.concat(parts[2], parts[0] * parts[1], F.slice_axis(parts[1], 2, 0, 1), dim=2).reshape((-1, 10))


def running_sums(F, x):
    return F.dot(F.cumsum(x, axis=2).reshape((-1, 4)), x.reshape((-1, 4)), transpose_a=True)


@pytest.mark.parametrize("layer", [quantiles, pairs, running_sums])
def test_values_and_gradients_equal_eager_ones(layer, native, monkeypatch):
    monkeypatch.setattr(join, "_LARGE_ARRAY", 2)
    net, found = gluon.nn.HybridLambda(layer), []
    for active in (False, True):
        net.hybridize(active)
        x = nd.array(np.random.RandomState(0).randn(7, 10, 4))
        x.attach_grad()
        with autograd.record():
            y = net(x)
        y.backward(nd.arange(y.size).reshape(y.shape).sin())
        found.append(np.concatenate([y.asnumpy(), x.grad.asnumpy()], None))
    assert_allclose(found[1], found[0], rtol=1e-4, atol=1e-4)
    assert native == [True, True] and join.are_interleaved(x._tensor, -1, 4)
