"""Calling a symbol on arrays."""

import pytest

import mxnet as mx


def product():
    return mx.nd.CachedOp(mx.sym.var("a") * mx.sym.var("b"), [("static_alloc", True)])


def test_equals_original(original):
    a, b, out = mx.nd.array([1, 2]), mx.nd.array([3, 5]), mx.nd.zeros(2)
    a.attach_grad()
    with mx.autograd.record():
        result = product()(a, b)
    result.backward()
    product()(b, b, out=out)
    original([result, a.grad, out])


def test_the_inputs_are_counted():
    with pytest.raises(mx.MXNetError, match="'a', 'b'"):
        product()(mx.nd.ones(1))
