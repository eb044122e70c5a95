"""A call that was seen before must mean what it would have meant the first time."""

import numpy as np
import pytest

import mxnet as mx


def test_numbers_that_are_equal_are_told_apart():
    x = mx.nd.ones(1)
    for _ in range(2):
        signs = [np.signbit(mx.nd._internal._mul_scalar(x, scalar=zero).asscalar()) for zero in (0.0, -0.0)]
        assert signs == [False, True]


def test_a_list_may_change_between_calls():
    x, axes = mx.nd.ones((2, 3)), [0]
    assert mx.nd.sum(x, axis=axes).shape == (3,)
    axes[0] = 1
    assert mx.nd.sum(x, axis=axes).shape == (2,)


def test_attributes_by_position_and_absent_inputs():
    x, weight = mx.nd.ones((2, 3)), mx.nd.ones((4, 3))
    for _ in range(2):
        assert [mx.nd.sum(x, axis).shape for axis in (0, 1)] == [(3,), (2,)]
        assert mx.nd.FullyConnected(x, weight, None, 4, True).sum().asscalar() == 24


def test_a_symbols_function_still_refuses_arrays():
    x = mx.nd.ones(2)
    mx.nd.clip(x, 0, 1), mx.nd.tanh(x)
    for call in (lambda: mx.sym.clip(x, 0, 1), lambda: mx.sym.tanh(x)):
        with pytest.raises(mx.MXNetError, match="Symbol"):
            call()
