"""Gradients of integer variables."""

import numpy as np
import pytest

import mxnet as mx
from mixtape.core import integers
from mxnet import nd

LEGACY = {
    "arithmetic": lambda F, x: x * x + 2 * x - F.sum(x, axis=0, keepdims=True).broadcast_like(x),
    "division": lambda F, x: (x / 2) * 2,
    "to floats": lambda F, x: x.astype("float32") * 2.5,
    "moved": lambda F, x: F.concat(x.reshape((3, 2)), F.transpose(x), dim=0).slice_axis(axis=0, begin=1, end=5),
    "chosen": lambda F, x: F.max(F.abs(x), axis=1),
}


def gradient(function, x):
    x.attach_grad()
    with mx.autograd.record():
        y = function(x)
    y.backward(y * 0 + 3)
    return x.grad


@pytest.mark.parametrize("name", LEGACY)
def test_eager_hybridized_and_bound(name, original):
    x = nd.array([[1, -2, 3], [4, 5, -6]], dtype="int32")
    original(expected := gradient(lambda x: LEGACY[name](nd, x), x).copy())
    if original.recording:
        return
    block = mx.gluon.nn.HybridLambda(LEGACY[name])
    block.hybridize()
    executor = LEGACY[name](mx.sym, mx.sym.var("x")).bind(mx.cpu(), [x], [nd.zeros_like(x)])
    executor.backward(executor.forward(is_train=True)[0] * 0 + 3)
    for grad in (gradient(block, x), gradient(block, x), executor.grad_arrays[0]):
        np.testing.assert_array_equal(grad.asnumpy(), expected.asnumpy(), strict=True)


@pytest.mark.api("2.0")
@pytest.mark.parametrize("dtype", ["int8", "uint8", "int64"])
def test_numpy_arrays(dtype, original):
    for function in (lambda x: -x, lambda x: mx.np.tile(x, 2)[0, 1:], lambda x: mx.np.concatenate([x.T, x.T]).sum()):
        original(gradient(function, mx.np.array([[1, 2, 3]], dtype=dtype)))


def test_the_values_of_now_count_and_floats_keep_their_own_gradient():
    x, scale = nd.array([1, 2], dtype="int64"), nd.array([1.0, 2.0])
    x.attach_grad()
    scale.attach_grad()
    x[:] = 5
    with mx.autograd.record():
        y = (x * x).astype("float32") * scale
    y.backward()
    assert (x.grad.asnumpy().tolist(), scale.grad.asnumpy().tolist()) == ([10, 20], [25, 25])


def test_indices_get_zeros_and_their_graph_stays_compiled():
    table = mx.gluon.nn.Embedding(4, 1)
    table.initialize()
    table.hybridize()
    for _ in range(2):
        assert not gradient(table, nd.array([1, 1], dtype="int32")).asnumpy().any()
        assert table.weight.grad().asnumpy().ravel().tolist() == [0, 6, 0, 0]
    assert table._cache.latest.program._indices == {0}


CASTS = {
    "alone": lambda F, x: x.astype("int32"),
    "and back": lambda F, x: (x.astype("int64") * 3).astype("float32") * 0.5 + x,
    "as positions": lambda F, x: F.take(x, F.abs(x).astype("int32")),
}


@pytest.mark.parametrize("name", CASTS)
def test_through_a_cast_to_integers(name, original):
    x = nd.array([1.5, -2.5, 0.25])
    original(expected := gradient(lambda x: CASTS[name](nd, x), x).copy())
    if original.recording:
        return
    block = mx.gluon.nn.HybridLambda(CASTS[name])
    block.hybridize()
    executor = CASTS[name](mx.sym, mx.sym.var("x")).bind(mx.cpu(), [x], [nd.zeros_like(x)])
    executor.backward(executor.forward(is_train=True)[0] * 0 + 3)
    for grad in (gradient(block, x), gradient(block, x), executor.grad_arrays[0]):
        np.testing.assert_array_equal(grad.asnumpy(), expected.asnumpy(), strict=True)
    assert block._cache.latest.program._casts_may_pass_gradients == (name != "as positions")


WITHOUT_GRADIENT = {
    "a mask": lambda F, x: x > 0,
    "a rank": lambda F, x: F.argsort(x),
    "a pixel": lambda F, x: F.clip(F.floor(x) + 1, 0, 2),
    "a nearest number": lambda F, x: F.round(x),
}


@pytest.mark.parametrize("name", WITHOUT_GRADIENT)
def test_what_has_no_gradient_is_cast_twice_in_a_compiled_graph(name, monkeypatch):
    def layer(F, x):
        return WITHOUT_GRADIENT[name](F, x).astype("int32").astype("float32") * x

    block, x = mx.gluon.nn.HybridLambda(layer), nd.array([2.25, -2.25])
    block.hybridize()
    expected = gradient(lambda x: layer(nd, x), x).asnumpy()
    for _ in range(2):
        np.testing.assert_array_equal(gradient(block, x).asnumpy(), expected)
        monkeypatch.setattr(block._cache.latest.program, "_node_by_node", None)


def test_a_lookup_does_not_run_again_on_its_table_in_float64(monkeypatch):
    table, x = nd.array([5, 6, 7]), nd.array([2.5, 0.5])
    table.attach_grad()
    monkeypatch.setattr(integers, "extend", None)
    assert not gradient(lambda x: nd.take(table, x.astype("int32")), x).asnumpy().any()
    assert table.grad.asnumpy().tolist() == [3, 0, 3]
