"""Python's operators on arrays."""

import operator

import numpy as np
import pytest

import mxnet as mx
from mxnet import nd

ARITHMETIC = "add", "sub", "mul", "truediv", "mod", "pow"
OPERATORS = (*ARITHMETIC, "eq", "ne", "lt", "le", "gt", "ge")


def operands(dtype):
    left, right = nd.array([[1, 4, 3], [2, 2, 5]], dtype=dtype), nd.array([2, 1, 3], dtype=dtype)
    return [(left, right), (left, 2), (3, left), (left, 1.5), (left, np.float32(2)), (np.int64(2), left), (left, True)]


@pytest.mark.parametrize("name", OPERATORS)
@pytest.mark.parametrize("dtype", ["float32", "int32"])
def test_equals_original(name, dtype, original):
    original([getattr(operator, name)(*pair) for pair in operands(dtype)])


@pytest.mark.parametrize("name", OPERATORS)
def test_the_fast_path_equals_the_general_one(name):
    for dtype in ("float16", "float32", "float64", "uint8", "int8", "int32", "int64"):
        for pair in operands(dtype):
            fast = getattr(operator, name)(*pair)
            with mx.autograd.record():
                general = getattr(operator, name)(*pair)
            np.testing.assert_array_equal(fast.asnumpy(), general.asnumpy(), strict=True)


@pytest.mark.parametrize("name", ARITHMETIC)
@pytest.mark.parametrize("dtype", ["float32", "int32"])
def test_in_place_writes_through_a_view(name, dtype):
    for other in (2, 1.5, nd.array([2, 1, 3], dtype=dtype)):
        whole = operands(dtype)[0][0]
        row = whole[1]
        expected = getattr(operator, name)(row, other).asnumpy()
        assert getattr(operator, f"i{name}")(row, other) is row
        np.testing.assert_array_equal(whole.asnumpy()[1], expected, strict=True)


def test_in_place_with_an_overlapping_operand():
    x = nd.arange(5)
    x[1:] += x[:-1]
    assert x.asnumpy().tolist() == [0, 1, 3, 5, 7]
    y = nd.ones((3, 2))
    y += y[0]
    assert (y.asnumpy() == 2).all()


def test_in_place_cannot_grow_the_array():
    x = nd.ones(3)
    with pytest.raises(mx.MXNetError, match=r"\(2, 3\)"):
        x += nd.ones((2, 3))
    assert x.asnumpy().tolist() == [1, 1, 1]


def test_unary_operators_and_functions_of_numbers(original):
    x = nd.array([-1.5, 2])
    original([-x, abs(x), -x.astype("int32"), nd.maximum(x, 0), nd.minimum(1, x), nd.power(2, x), nd.add(1, 2)])


def test_other_operands_are_refused():
    for other in ("1", None, [1], np.ones(1)):
        with pytest.raises(TypeError):
            nd.ones(1) + other
