"""Sparse kernels give the dense kernels' values and gradients, without falling back and without any warning."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sparse_calls import CALLS, STYPES, operands

import mxnet as mx
from mixtape.core import registry
from mixtape.core.errors import StorageFallbackWarning

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True)
def report_every_fallback(monkeypatch):
    monkeypatch.setattr(registry, "_fallbacks_reported", set())


def run(call, values, stypes, head, sparse_head, taped):
    arrays = [mx.nd.array(x, dtype="float64").tostype(STYPES[initial]) for x, initial in zip(values, stypes)]
    for position in taped:
        arrays[position].attach_grad()
    with mx.autograd.record():
        result = call.function(mx.nd, *arrays)
    seed = mx.nd.array(head(result.shape), dtype="float64")
    result.backward(seed.tostype(result.stype) if sparse_head else seed)
    results = [result, *[arrays[position].grad for position in taped]]
    for array in results:
        if array.stype != "default":
            array.check_format()
    return [array.asnumpy() for array in results]


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call.name)
def test_values_and_gradients(call, ctx):
    rng = np.random.RandomState(len(call.name))
    trials = [((5, 4, 3), 0.5), ((3, 6, 2), 0.5), ((4, 3, 2), 0), ((1, 2, 1), 1), ((0, 3, 2), 1), ((3, 0, 2), 1)]
    for number, (sizes, density) in enumerate(trials):
        values = operands(call, rng, sizes, density)
        every = range(len(values))
        for taped in {tuple(every), *[(position,) for position in every]} if number < 2 else [tuple(every)]:

            def head(shape):
                draws = np.random.RandomState(1).uniform(-1, 1, shape)
                draws[1::3] = 0
                return draws

            with mx.np_shape(0 in sizes):
                got = run(call, values, call.stypes, head, number % 2, taped)
                expected = run(call, values, "ddd", head, False, taped)
            for ours, dense in zip(got, expected):
                assert ours.shape == dense.shape
                assert_allclose(ours, dense, atol=1e-12, err_msg=f"sizes {sizes}, gradients of {taped}")


@pytest.mark.parametrize("dtype", ["float16", "int32", "uint8"])
def test_other_element_types(dtype, ctx):
    dense = mx.nd.array([[0, 2, 0], [0, 0, 0], [3, 0, 4]], dtype=dtype)
    functions = [
        lambda x: x * 2 + x,
        lambda x: x * dense,
        lambda x: x.sum(axis=0),
        lambda x: x.mean(axis=1),
        lambda x: x.norm(),
        lambda x: mx.nd.dot(x, dense),
        lambda x: mx.nd.dot(x, dense, transpose_a=True),
    ]
    for function in functions:
        got, expected = function(dense.tostype("csr")), function(dense)
        assert got.dtype == expected.dtype
        assert_allclose(got.asnumpy(), expected.asnumpy(), rtol=1e-3)


@pytest.mark.parametrize("stype", ["csr", "row_sparse"])
def test_gathering_and_slicing_pass_gradients(stype):
    dense = mx.nd.array([[0, 2, 0], [0, 0, 0], [3, 0, 4]])
    functions = [lambda x: x.take(mx.nd.array([2, 2, 1, 7])), lambda x: x[1:, ::2]]
    functions += [lambda x: mx.nd.sparse.retain(x, mx.nd.array([2, 1]))] * (stype == "row_sparse")
    for function in functions:
        results = []
        for x in (dense.copy(), dense.tostype(stype)):
            x.attach_grad()
            with mx.autograd.record():
                y = function(x)
            y.backward(mx.nd.arange(y.size).reshape(y.shape))
            results.append(np.concatenate([y.asnumpy().ravel(), x.grad.asnumpy().ravel()]))
        assert_allclose(*results)


@pytest.mark.parametrize("stypes", ["cdd", "drr", "crd"])
def test_layers(stypes, ctx):
    rng = np.random.RandomState(0)
    values = [rng.randn(3, 4) * (rng.rand(3, 4) < 0.5), rng.randn(2, 4) * [[0], [1]], rng.randn(2, 1)]

    def layers(F, data, weight, bias):
        words = F.Embedding(F.array([[1, 0], [5, 1], [-1, 1]]), weight, input_dim=2, output_dim=4, sparse_grad=True)
        return F.FullyConnected(data, weight, bias, num_hidden=2) * words.sum(2)

    call = CALLS[0]._replace(function=layers)
    for taped in ((0, 1, 2), (1, 2)):
        for ours, dense in zip(*[run(call, values, each, np.ones, False, taped) for each in (stypes, "ddd")]):
            assert_allclose(ours, dense, atol=1e-12)


def test_second_derivative_through_a_sparse_product():
    data = mx.nd.array([[0, 2, 0], [3, 0, 4]])
    results = []
    for x in (data, data.tostype("csr")):
        weight = mx.nd.array([[1, 2], [3, 4], [5, 6]]) / 10
        weight.attach_grad()
        with mx.autograd.record():
            slope = mx.autograd.grad(mx.nd.dot(x, weight) ** 3, [weight], create_graph=True)[0]
            penalty = slope.square().sum()
        penalty.backward()
        results.append(weight.grad.asnumpy())
    assert_allclose(*results, rtol=1e-5)


def test_a_product_gives_the_rows_that_the_batch_uses():
    batch = mx.nd.sparse.csr_matrix(([1, 2, 3], [4, 7, 4], [0, 2, 3]), shape=(2, 10))
    for stype in ("default", "row_sparse"):
        weight = mx.nd.ones((10, 2)).tostype(stype)
        weight.attach_grad(stype="row_sparse")
        with mx.autograd.record():
            result = mx.nd.dot(batch, weight)
        result.backward()
        assert weight.grad.indices.asnumpy().tolist() == [4, 7]
        assert weight.grad.data.asnumpy().tolist() == [[4, 4], [2, 2]]


# Only CUDA's own kernel adds sparse halves.
@pytest.mark.parametrize("dtype", [pytest.param("float16", marks=pytest.mark.real_gpu), "float32"])
def test_sparse_gradients_add_up(dtype, ctx):
    weight = mx.nd.ones((5, 1), dtype=dtype)
    weight.attach_grad("add", stype="row_sparse")
    for rows in ((1, 3), (3, 3)):
        with mx.autograd.record():
            total = sum(mx.nd.Embedding(mx.nd.array([row]), weight, 5, 1, sparse_grad=True) for row in rows)
        total.backward()
    assert (weight.grad.indices.asnumpy().tolist(), weight.grad.data.asnumpy().tolist()) == ([1, 3], [[1], [3]])


def test_costs_do_not_follow_the_shape():
    """Any of these would need terabytes if it made an operand or a gradient dense."""
    width = 10**12
    x = mx.nd.sparse.csr_matrix(([1, 2, 3], [4, width - 1, 4], [0, 2, 3]), shape=(2, width))
    weight = mx.nd.sparse.row_sparse_array(([[1, 2]], [4]), shape=(width, 2))
    weight.attach_grad()
    with mx.autograd.record():
        squares = mx.nd.dot(x.square(), mx.nd._internal._square_sum(weight, axis=1, keepdims=True))
        loss = mx.nd.dot(x * 2 + x, weight * 2).sum() + squares.sum() + weight.norm() ** 2
    loss.backward()
    assert_allclose(loss.asscalar(), 72 + 50 + 5, rtol=1e-6)
    assert weight.grad.indices.asnumpy().tolist() == [4, width - 1]
    assert_allclose(weight.grad.data.asnumpy(), [[24 + 20 + 2, 24 + 40 + 4], [12, 12]], rtol=1e-6)
    assert mx.nd.concat(x[1], x[:1] * x[:1], dim=0).sum(axis=1).asnumpy().tolist() == [3, 5]


def test_a_fallback_warns_once_and_names_the_operator():
    x = mx.nd.eye(2).tostype("csr")
    with pytest.warns(StorageFallbackWarning, match="exp has no sparse kernel") as caught:
        results = [x.exp(), x.exp()]
    assert len(caught) == 1 and caught[0].filename == __file__
    assert_allclose(results[1].asnumpy(), np.exp(np.eye(2)), rtol=1e-6)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x: mx.nd.dot(x, mx.nd.ones((2, 2))), "dot: .* sizes 3 and 2"),
        (lambda x: mx.nd.dot(x, mx.nd.ones((3, 2), dtype="float64")), "dot: .* one dtype"),
        (lambda x: mx.nd.elemwise_add(x, x[1:]), "elemwise_add: the shapes must be equal"),
        (lambda x: mx.nd.concat(x, x[:, 1:], dim=0), "Concat: .* columns"),
        (lambda x: x.tostype("row_sparse").retain(mx.nd.array([3])), r"_sparse_retain: indices must lie in \[0, 3\)"),
        (lambda x: x.sum(axis=2), "sum: axis 2 is out of range"),
    ],
)
def test_bad_operands_are_refused(function, message):
    with pytest.raises(mx.MXNetError, match=message):
        function(mx.nd.eye(3).tostype("csr"))
