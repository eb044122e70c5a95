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


def runs_eagerly(block):
    (answer,) = block._graph_cache.latest.program._runs_eagerly.values()
    return answer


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
    assert not runs_eagerly(table)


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
    assert runs_eagerly(block) == (name != "as positions")


WITHOUT_GRADIENT = {
    "a mask": lambda F, x: x > 0,
    "a rank": lambda F, x: F.argsort(x),
    "a pixel": lambda F, x: F.clip(F.floor(x) + 1, 0, 2),
    "a winner": lambda F, x: F.argmax(x, axis=0, keepdims=True).broadcast_like(x),
    "a constant": lambda F, x: F.BlockGrad(x),
    "a nearest number": lambda F, x: F.round(x),
}


@pytest.mark.parametrize("name", WITHOUT_GRADIENT)
def test_what_has_no_gradient_is_cast_twice_in_a_compiled_graph(name):
    def layer(F, x):
        return WITHOUT_GRADIENT[name](F, x).astype("int32").astype("float32") * x

    block, x = mx.gluon.nn.HybridLambda(layer), nd.array([2.25, -2.25])
    block.hybridize()
    expected = gradient(lambda x: layer(nd, x), x).asnumpy()
    for _ in range(2):
        np.testing.assert_array_equal(gradient(block, x).asnumpy(), expected)
    assert not runs_eagerly(block)


def test_a_lookup_does_not_run_again_on_its_table_in_float64(monkeypatch):
    table, x = nd.array([5, 6, 7]), nd.array([2.5, 0.5])
    table.attach_grad()
    monkeypatch.setattr(integers, "extend", None)
    assert not gradient(lambda x: nd.take(table, x.astype("int32")), x).asnumpy().any()
    assert table.grad.asnumpy().tolist() == [3, 0, 3]


def whole(x):
    return x.astype("int32")


def back(x):
    return x.astype("float32") * 0.5


def summing(F, x, step, state):
    return F.contrib.while_loop(lambda n, _: n < 2, lambda n, s: ([s * 1], [n + 1, step(s)]), [F.zeros(1), state], 3)


# Each gives a list of outputs, from a vector of floats.
STRUCTURES = {
    "beside another output": lambda F, x: [x * x, whole(x) * 2],
    "within a step": lambda F, x: F.contrib.foreach(lambda row, s: (back(whole(row) * 3), s + row), x, F.zeros(1)),
    "stacked": lambda F, x: [back(F.contrib.foreach(lambda row, s: (whole(row) * 3, s * 1), x, F.zeros(1))[0])],
    "as rows": lambda F, x: F.contrib.foreach(lambda row, s: (back(row * row), s + back(row)), whole(x), F.zeros(1)),
    "as a state": lambda F, x: F.contrib.foreach(
        lambda row, s: (back(s), s * 2 + whole(row)), x, F.zeros(1, dtype="int32")
    ),
    "in a later step": lambda F, x: F.contrib.foreach(lambda row, s: (back(whole(s) * 4), s + row), x, F.zeros(1))[:1],
    "padded": lambda F, x: [back(summing(F, x, lambda s: s * 3, whole(x))[0][0].slice_axis(0, 0, 2))],
    "as a variable": lambda F, x: [summing(F, x, lambda s: s * 3, whole(x))[1][1]],
    "in a branch": lambda F, x: [F.contrib.cond(F.sum(x) > 0, lambda: back(whole(x) * 4), lambda: x * x)],
    "through a branch": lambda F, x: [
        back(F.contrib.cond(F.sum(x) > 0, lambda y=whole(x): y.reshape(-1), lambda y=whole(x): y * y))
    ],
    "beside dropout": lambda F, x: F.contrib.foreach(
        lambda row, s: (back(row * 4), s + F.Dropout(back(row), p=0.5)), whole(x), F.zeros(1)
    ),
}


@pytest.mark.parametrize("name", STRUCTURES)
def test_loops_branches_and_outputs_pass_what_eager_code_passes(name):
    block = mx.gluon.nn.HybridLambda(lambda F, x: list(STRUCTURES[name](F, x)))

    def gradients():
        found = []
        for sign in (-1, -1, 1, -1):  # so that a branch is first taken late
            x = nd.array([1.5, -2.5, 4.25]) * sign
            x.attach_grad()
            mx.random.seed(0)
            with mx.autograd.record():
                outputs = block(x)
            mx.autograd.backward(outputs, [nd.ones_like(y) * 4 for y in outputs])
            found.append(x.grad.asnumpy())
        return np.array(found)

    expected = gradients()
    block.hybridize()
    assert expected.any(axis=1).all()
    np.testing.assert_array_equal(gradients(), expected)


def test_a_loop_that_casts_only_counters_and_positions_stays_compiled():
    def layer(F, x):
        def step(row, states):
            count, total = states
            return F.take(x, whole(F.abs(row))), [count + 1, total + row * back(whole(count))]

        outputs, states = F.contrib.foreach(step, x, [F.zeros(1), F.zeros(1)])
        return F.broadcast_add(outputs, states[1])

    block, x = mx.gluon.nn.HybridLambda(layer), nd.array([1.5, -2.5, 0.25])
    block.hybridize()
    np.testing.assert_array_equal(gradient(block, x).asnumpy(), [3, 7.5, 12])
    assert not runs_eagerly(block)


def test_a_backward_pass_starts_from_an_output_without_variables_too():
    x, labels = mx.sym.var("x"), mx.sym.var("labels")
    grad = nd.zeros(2)
    executor = mx.sym.Group([labels + 1, back(whole(x))]).bind(
        mx.cpu(), {"x": nd.ones(2), "labels": nd.ones(2)}, {"x": grad}
    )
    executor.forward(is_train=True)
    executor.backward([nd.ones(2), nd.full(2, 4)])
    assert grad.asnumpy().tolist() == [2, 2]
