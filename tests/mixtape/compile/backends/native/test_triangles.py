"""Small Cholesky factors and triangular solutions, against NumPy and eager gradients."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import mxnet as mx
from mxnet import autograd, gluon, nd


def positive(rng, batch, side):
    root = rng.randn(*batch, side, side)
    return root @ root.swapaxes(-1, -2) + side * np.eye(side)


@pytest.mark.parametrize("seed, side", list(enumerate([1, 2, 5, 14, 17, 32])))
def test_factors_solutions_and_their_gradients(seed, side, native, as_if_large):
    rng, batch, dtype = np.random.RandomState(seed), [(), (3,), (2, 9)][seed % 3], ("float64", "float32")[seed % 2]
    lower, columns = seed % 4 < 2, rng.choice([1, 7, 19])

    def system(F, matrix, left, right):
        factor = F.linalg.potrf(matrix, lower=lower)
        solved = F.linalg.trsm(factor, left, lower=lower), F.linalg.trsm(factor, right, rightside=True, lower=lower)
        return factor, *solved

    values = positive(rng, batch, side), rng.randn(*batch, side, columns), rng.randn(*batch, columns, side)
    factor = np.linalg.cholesky(values[0]) if lower else np.linalg.cholesky(values[0]).swapaxes(-1, -2)
    expected = factor, np.linalg.inv(factor) @ values[1], values[2] @ np.linalg.inv(factor)
    net, gradients = gluon.nn.HybridLambda(system), []
    for hybridized in (False, True, True):
        if hybridized and len(gradients) == 1:
            net.hybridize()
        inputs = [nd.array(x, dtype=dtype) for x in values]
        for x in inputs:
            x.attach_grad()
        with autograd.record():
            results = net(*inputs)
        autograd.backward(list(results))
        gradients.append(np.concatenate([x.grad.asnumpy() for x in inputs], None))
    for ours, exact in zip(results, expected, strict=True):
        assert_allclose(ours.asnumpy(), exact, atol=1e-5)
    assert_allclose(gradients[2], gradients[0], atol=1e-4)
    assert native == [True, True] and "PyTorch" not in net.debug_str(*inputs)


def test_what_has_no_factor_or_no_finite_solution_is_left_to_lapack(native):
    net = gluon.nn.HybridLambda(lambda F, matrix, given: F.linalg.trsm(F.linalg.potrf(matrix), given))
    matrix, given = nd.array(positive(np.random.RandomState(0), (2,), 3)), nd.ones((2, 3, 2))
    endless = given / nd.array([[1, 1], [0, 1], [1, 1]])
    expected = net(matrix, endless).asnumpy()
    net.hybridize()
    net(matrix, given)
    np.testing.assert_array_equal(net(matrix, endless).asnumpy(), expected)
    with pytest.raises(mx.MXNetError, match="definite"):
        net(-matrix, given)
    assert native == [True, False, False]
