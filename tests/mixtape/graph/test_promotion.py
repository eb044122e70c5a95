import itertools

import pytest
from blocks import Of
from numpy.testing import assert_allclose

from mixtape.graph import onnx_runtime, promotion
from mxnet import nd
from mxnet.gluon import nn


@pytest.fixture
def times(monkeypatch):
    """Ours and then ONNX Runtime's, as the timing is to find them."""
    seconds = [2, 1]
    turns = itertools.count()
    monkeypatch.setattr(promotion, "HOT_SECONDS", 0)
    monkeypatch.setattr(promotion, "_best_seconds", lambda work: seconds[next(turns) % 2])
    return seconds


def network(last=lambda F, y: y):
    net = Of(lambda net, F, x: last(F, net.norm(net.conv(x))), conv=nn.Conv2D(4, 3), norm=nn.BatchNorm())
    net.initialize()
    net.hybridize()
    return net, nd.random.normal(shape=(1, 2, 5, 5))


def has_moved(net, x, calls=promotion.HOT_CALLS):
    for _ in range(calls):
        source = net.debug_str(x)
    return "ONNX Runtime" in source


def test_a_hot_graph_moves_and_moves_back_when_a_weight_changes(times):
    net, x = network()
    before = net(x).asnumpy()
    assert not has_moved(net, x, 2) and has_moved(net, x)
    assert_allclose(net(x).asnumpy(), before, atol=1e-6)
    assert net(nd.ones((3, 2, 4, 4))).shape == (3, 4, 2, 2)
    net.conv.weight.data()[:] *= 2
    assert_allclose(net(x).asnumpy(), 2 * before, atol=1e-6)
    assert not has_moved(net, x, 1) and has_moved(net, x)


def test_it_stays_if_that_is_faster(times):
    times.reverse()
    assert not has_moved(*network())


def test_it_stays_if_the_numbers_differ(times, monkeypatch):
    run = onnx_runtime.Session.__call__
    monkeypatch.setattr(onnx_runtime.Session, "__call__", lambda *args: [y * 1.01 for y in run(*args)])
    assert not has_moved(*network())


def test_it_stays_with_an_operator_that_jumps(times):
    assert not has_moved(*network(lambda F, y: F.argmax(y, axis=1)))


def test_it_stays_when_told_to(times, monkeypatch):
    monkeypatch.setenv("MIXTAPE_PASSES", "-onnxruntime")
    assert not has_moved(*network())
