"""Code with effects that no result depends on still becomes a graph."""

import pytest

import mxnet as mx
from mxnet import gluon, np

pytestmark = pytest.mark.api("2.0")


class Backbone(gluon.HybridBlock):
    def __init__(self, reads_statistics=False):
        super().__init__()
        self.first, self.unused = gluon.nn.Dense(2, in_units=3), gluon.nn.BatchNorm(in_channels=2)
        self.reads_statistics = reads_statistics
        self.initialize(mx.init.One())
        self.hybridize()

    def forward(self, x):
        print(x, f"{x}", repr(x), x.as_nd_ndarray())
        y = self.first(x)
        self.unused(y)
        return y + self.unused.running_mean.data() if self.reads_statistics else y


def test_printing_and_an_unused_batch_norm(tmp_path, capsys):
    net = Backbone()
    net(np.ones((1, 3)))
    assert "[[1. 1. 1.]]" in capsys.readouterr().out
    assert net(np.ones((1, 3)) * 2).tolist() == [[6, 6]] and capsys.readouterr().out == ""
    graph, weights = net.export(tmp_path / "net")
    assert gluon.SymbolBlock.imports(graph, ["data"], weights)(np.ones((2, 3))).tolist() == [[3, 3]] * 2


def test_statistics_that_are_read_keep_the_block_eager():
    with pytest.warns(UserWarning, match="effect of its own"), mx.autograd.train_mode():
        assert Backbone(reads_statistics=True)(np.ones((2, 3)))[0, 0].item() == pytest.approx(3.3)
