"""Hybridized blocks in which values decide an array's size."""

import pytest
from numpy.testing import assert_allclose

from mixtape import EagerFallbackWarning
from mxnet import gluon, np, npx

pytestmark = [pytest.mark.api("2.0"), pytest.mark.filterwarnings("error")]
FIRST, SECOND = [1, -2, 1], [3, 4, 5]


def hybridized(function):
    class Net(gluon.HybridBlock):
        def forward(self, x):
            return function(x)

    net = Net()
    net.hybridize()
    return net


def check(net, function, values):
    assert_allclose(net(np.array(values)).asnumpy(), function(np.array(values)).asnumpy())


@pytest.mark.parametrize(
    "function",
    [
        lambda x: x.sum() / x[x > 0].size,
        lambda x: x * len(np.unique(x)),
        lambda x: x * (npx.nonzero(x > 0) + 1).shape[0],
        lambda x: x * len(np.bincount(np.abs(x).astype("int32"))),
    ],
)
def test_reading_such_a_size_makes_the_block_run_eagerly(function, tmp_path):
    net = hybridized(function)
    with pytest.warns(EagerFallbackWarning, match="shape that depends on values at .*test_dynamic_sizes.py"):
        check(net, function, FIRST)
    check(net, function, SECOND)
    with pytest.raises(RuntimeError, match="shape that depends on values"):
        net.export(str(tmp_path / "net"))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "function",
    [
        lambda x: x[x > 0].reshape(-1, 1).mean() * x.size,
        lambda x: x * len(x + x[x > 0].sum()),
        lambda x: x * len(x[x.argsort()]),
        lambda x: np.concatenate([np.sort(x[x > 0])[::-1], np.zeros_like(np.unique(x))]),
    ],
)
def test_other_sizes_keep_the_graph(function):
    net = hybridized(function)
    check(net, function, FIRST)
    check(net, function, SECOND)
