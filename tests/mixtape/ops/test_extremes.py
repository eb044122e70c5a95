"""Values, ties and positions at which the plain way to compute an operator goes wrong."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import mxnet as mx
from mxnet import nd

SIZES = [("float32", 1e19), ("float32", 1e-30), ("float32", 5e37), ("float64", 1e200), ("float64", 1e-200)]


@pytest.mark.parametrize("dtype, size", SIZES)
@pytest.mark.parametrize("stype", ["default", "csr", "row_sparse"])
def test_norms_of_huge_and_tiny_values(dtype, size, stype, ctx):
    x = nd.array([[3 * size, -4 * size], [0, 0], [3, 4]], dtype=dtype).tostype(stype)
    x.attach_grad()
    with mx.autograd.record():
        lengths = nd.norm(x, axis=1)
    lengths.backward()
    assert_allclose(lengths.asnumpy(), [5 * size, 0, 5], rtol=1e-6)
    assert_allclose(x.grad.asnumpy(), [[0.6, -0.8], [0, 0], [0.6, 0.8]], rtol=1e-6)
    assert_allclose(nd.norm(x[:2]).asnumpy(), [5 * size], rtol=1e-6)


@pytest.mark.parametrize("dtype, size", SIZES)
def test_what_is_built_on_norms(dtype, size, ctx):
    x = nd.array([[3 * size, 4 * size]], dtype=dtype)
    for order in (2, 3, -2, 1.5):
        expected = np.linalg.norm([3, 4], order) * size
        assert_allclose(mx.np.linalg.norm(x.as_np_ndarray(), order, 1).asnumpy(), [expected], rtol=1e-5)
    assert_allclose(mx.np.linalg.norm(x.as_np_ndarray(), "fro").item(), 5 * size, rtol=1e-6)
    assert_allclose(nd.L2Normalization(x, eps=0).asnumpy(), [[0.6, 0.8]], rtol=1e-6)


@pytest.mark.parametrize("size", [1e19, 1e-30])
def test_clipping_huge_and_tiny_gradients(size, ctx):
    grads = [nd.array([3 * size]), nd.array([0, 4 * size]), nd.zeros(2)]
    assert_allclose(mx.gluon.utils.clip_global_norm(grads, 1), 5 * size, rtol=1e-6)
    assert_allclose(grads[1].asnumpy(), [0, min(0.8, 4 * size)], rtol=1e-6)


def test_norms_keep_infinity_and_nan():
    assert_array_equal(nd.norm(nd.array([[math.inf, 1], [math.nan, 1]]), axis=1).asnumpy(), [math.inf, math.nan])


@pytest.mark.parametrize("k", [1, 2, 7, 12, 50])
@pytest.mark.parametrize("ascending", [False, True])
@pytest.mark.parametrize("axis", [0, 1])
def test_topk_takes_the_earlier_of_equal_values(k, ascending, axis, ctx):
    rng = np.random.RandomState(k)
    for distinct in (1, 3, 40, 10**6):
        lines = rng.randint(distinct, size=(5, 100)).astype("float32")
        expected = np.argsort(lines if ascending else -lines, kind="stable")[:, :k]
        values, order = nd.topk(nd.array(lines if axis else lines.T), axis, k, "both", ascending)
        assert_array_equal(np.moveaxis(order.asnumpy(), axis, 1), expected)
        assert_array_equal(np.moveaxis(values.asnumpy(), axis, 1), np.take_along_axis(lines, expected, 1))


@pytest.mark.parametrize("ascending", [False, True])
@pytest.mark.parametrize("missing", [2, 38])
def test_topk_puts_nan_where_argsort_does(ascending, missing):
    x = nd.array(np.random.RandomState(0).permutation([math.nan] * missing + [1] * (40 - missing)))
    assert_array_equal(nd.topk(x, k=4, is_ascend=ascending).asnumpy(), nd.argsort(x, is_ascend=ascending)[:4].asnumpy())


@pytest.mark.parametrize("dtype, wider", [("float16", "float32"), ("int8", "int32"), ("float32", "float32")])
def test_positions_get_a_type_that_holds_them(dtype, wider, ctx):
    x = nd.one_hot(nd.array([4099]), 5000).astype(dtype)
    bound = mx.sym.argmax(mx.sym.var("x"), axis=1).bind(ctx, {"x": x})
    for found in (x.argmax(1), x.argmax(), (-x).argmin(1), nd.argmax_channel(x), bound.forward()[0]):
        assert (found.asnumpy().tolist(), found.dtype) == ([4099], np.dtype(wider))
    assert x[:, :100].argmax(1).dtype == np.dtype(dtype)
    assert nd.contrib.arange_like(x, axis=1).asnumpy().tolist() == list(range(5000))
    assert nd.ravel_multi_index(nd.array([[40], [99]], dtype=dtype), shape=(50, 100)).asscalar() == 4099


def test_other_positions_in_half_precision():
    scores = nd.one_hot(nd.array([4099]), 5000).astype("float16")
    assert nd.contrib.bipartite_matching(scores, threshold=0.5)[0].asscalar() == 4099
    assert nd.unravel_index(nd.array([6200], dtype="float16"), shape=(2, 4099)).asnumpy().tolist() == [[1], [2101]]
    assert nd.ravel_multi_index(nd.array([[4096], [1]]), shape=(-1, 4096)).asscalar() == 2**24 + 1


@pytest.mark.parametrize("shape, rows", [((4,), 1), ((4, 3), 4), ((4, 3, 2), 12), ((4, 3, 2, 5), 24)])
def test_the_batch_of_make_loss_is_all_axes_but_the_last(shape, rows):
    x = nd.ones(shape)
    x.attach_grad()
    with mx.autograd.record():
        loss = nd.MakeLoss(x, normalization="batch", grad_scale=2)
    loss.backward()
    assert_allclose(x.grad.asnumpy(), 2 / rows, rtol=1e-6)


def test_a_weighted_draw_reaches_beyond_pytorchs_limit_on_categories():
    import torch

    from mixtape.ops.random import draw_positions

    totals = torch.zeros(2**24 + 1)
    totals[-1] = 1
    assert draw_positions(totals, 2).tolist() == [2**24] * 2
