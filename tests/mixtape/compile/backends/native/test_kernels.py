"""Large kernels, which transpose in registers and are cut into tasks, on random layouts against NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mxnet import gluon, nd


@pytest.mark.parametrize("seed", range(12))
def test_any_order_of_axes(seed, native, as_if_large):
    rng = np.random.RandomState(seed)
    shape, order = rng.choice([1, 3, 3, 4, 9, 16, 37], 4), rng.permutation(4).tolist()
    dtype, axes = ("float32", "float64", "int32")[seed % 3], tuple(rng.permutation(4)[:2].tolist())
    x, y = rng.randint(-9, 9, shape).astype(dtype), rng.randint(-9, 9, shape[order]).astype(dtype)

    def both(F, x, y):
        turned = F.transpose(x, order)
        return turned * 2 + y, F.sum(turned * y, axis=axes), F.max(x, axis=axes), F.concat(y * y, turned, y * y, dim=0)

    net, turned = gluon.nn.HybridLambda(both), x.transpose(order)
    net.hybridize()
    expected = turned * 2 + y, (turned * y).sum(axes), x.max(axes), np.concatenate([y * y, turned, y * y])
    for ours, exact in zip(net(nd.array(x, dtype=dtype), nd.array(y, dtype=dtype)), expected, strict=True):
        assert_allclose(ours.asnumpy(), exact)
    assert native == [True]
