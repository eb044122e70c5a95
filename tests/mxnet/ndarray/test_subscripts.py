"""Indexing and assignment."""

import random

import numpy as np
import pytest

import mxnet as mx
from mxnet import nd


def random_key(rng, shape):
    """Make a valid key, in which index arrays have one length and no repeats."""
    count, parts = rng.randint(1, 2), []
    for size in shape:
        bounds = [rng.choice([None, rng.randint(-size - 1, size + 1)]) for _ in range(2)]
        chosen = np.array(rng.sample(range(size), count)) - rng.choice([0, size])
        step = rng.choice([None, 1, 2, -1, -2])
        parts.append(rng.choice([rng.randrange(-size, size), slice(None), slice(*bounds, step), chosen]))
    begin = rng.randint(0, len(parts))
    if rng.random() < 0.3:
        parts[begin : rng.randint(begin, len(parts))] = [...]
    elif begin:
        del parts[begin:]
    if rng.random() < 0.3:
        parts.insert(rng.randint(0, len(parts)), None)
    return tuple(parts)


def respelled(rng, key):
    ways = [np.array, list, nd.array, lambda index: nd.array(index, dtype="int64")]
    parts = tuple(rng.choice(ways)(part) if isinstance(part, np.ndarray) else part for part in key)
    return parts[0] if len(parts) == 1 else parts


@pytest.mark.parametrize("seed", range(4))
def test_equals_numpy(seed, ctx):
    rng = random.Random(seed)
    for _ in range(150):
        shape = tuple(rng.randint(2, 4) for _ in range(rng.randint(1, 4)))
        values = np.arange(np.prod(shape), dtype="float32").reshape(shape)
        array, key = nd.array(values), random_key(rng, shape)
        part = values[key]
        np.testing.assert_array_equal(array[respelled(rng, key)].asnumpy(), np.atleast_1d(part), str(key), strict=True)
        new = rng.choice([np.float32(-1), -part - 1, -np.ones(part.shape[-1:], dtype="float32")])
        array[respelled(rng, key)] = rng.choice([np.array, nd.array])(new) if new.ndim else float(new)
        values[key] = new
        np.testing.assert_array_equal(array.asnumpy(), values, str(key))


@pytest.mark.parametrize("seed", range(2))
def test_the_gradient_reaches_the_chosen_elements(seed):
    rng = random.Random(seed)
    for _ in range(50):
        array, key = nd.ones((3, 4, 2)), random_key(rng, (3, 4, 2))
        array.attach_grad()
        with mx.autograd.record():
            total = (array[respelled(rng, key)] * 2).sum()
        total.backward()
        expected = np.zeros((3, 4, 2))
        expected[key] = 2
        np.testing.assert_array_equal(array.grad.asnumpy(), expected, str(key))


ASSIGNMENTS = {
    "list": (0, [7, 8, 9]),
    "vector to an element": ((1, 2), lambda: nd.array([7])),
    "leading ones": (0, lambda: nd.ones((1, 3))),
    "other type": (slice(None), lambda: nd.ones((2, 3), dtype="int32")),
    "other context": (1, lambda: nd.ones(3, mx.cpu(1))),
    "column": ((slice(None), 1), lambda: nd.array([7, 8])),
    "column with its axis": ((slice(None), 1), lambda: nd.array([[7], [8]])),
    "column without its axis": ((slice(None), slice(1, 2)), lambda: nd.array([7, 8])),
    "numpy integer": (np.int32(1), np.float64(2.5)),
    "pairs": (([0, 1], [2, 0]), lambda: nd.array([7, 8])),
}


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_assignment_equals_original(name, original):
    array, (key, value) = nd.zeros((2, 3)), ASSIGNMENTS[name]
    try:
        array[key] = value() if callable(value) else value
    except (ValueError, mx.MXNetError):
        array = "refused"
    original(array)


def test_shapes_equal_original(original):
    x = nd.arange(6).reshape(2, 3)
    original(
        [x[1, 2], x[1][2], x[nd.array([1])], x[nd.array([1]), 2], x[:, nd.array([[0, 1]])], x[-1:], x[np.int64(0)]]
    )


def test_an_overlapping_value_is_read_first():
    x = nd.arange(5)
    x[1:] = x[:-1]
    assert x.asnumpy().tolist() == [0, 0, 1, 2, 3]


@pytest.mark.parametrize("key", [2, -3, (0, 3), (0, 0, 0), [0, 2], (..., [-4]), 1.5, "a"])
def test_bad_keys_are_refused(key):
    array = nd.zeros((2, 3))
    with pytest.raises(IndexError):
        array[key]
    with pytest.raises(IndexError):
        array[key] = 1
    assert not array.asnumpy().any()


MASKED = {
    "vector": lambda x, both, no: (x[0], x[0] < 0),
    "whole": lambda x, both, no: (x, x >= 0),
    "rows": lambda x, both, no: (x, x[:, 0] > 0),
    "columns": lambda x, both, no: (x, (slice(None), x[0] > 0)),
    "after an ellipsis": lambda x, both, no: (x, (..., (x > 0)[1])),
    "product": lambda x, both, no: (x, both(x > -1, x < 1)),
    "complement": lambda x, both, no: (x, no(x.T > 0).T.copy()),
}


@pytest.mark.parametrize("name", MASKED)
@pytest.mark.parametrize("recording", [False, True])
def test_a_comparison_indexes_as_a_mask(name, recording):
    values = np.random.randn(3, 4).astype("float32")
    with mx.autograd.record() if recording else mx.autograd.pause():
        array, key = MASKED[name](nd.array(values), lambda a, b: a * b, lambda a: 1 - a)
        expected, mask = MASKED[name](values, np.logical_and, np.logical_not)
        np.testing.assert_array_equal(array[key].asnumpy(), expected[mask], strict=True)
        array[key] = expected[mask] = 9
    np.testing.assert_array_equal(array.asnumpy(), expected)


def test_ones_and_zeros_that_are_no_mask_stay_positions():
    x, table = nd.array([3, 4, -1]), nd.array([10, 20])
    assert x[nd.array([0, 1, 1])].asnumpy().tolist() == [3, 4, 4]
    assert x[(x > 0).astype("int32")].asnumpy().tolist() == [4, 4, 3]
    assert x[(x > 0) + (x > 3)].asnumpy().tolist() == [4, -1, 3]
    assert table[x > 0].asnumpy().tolist() == [20, 20, 10]


def test_a_comparison_that_could_be_either_is_refused():
    x, pair = nd.array([3, 4, -1]), nd.array([10, 20])
    with pytest.raises(IndexError, match="as a mask or as positions"):
        pair[pair > 10]
    with pytest.raises(IndexError, match="as a mask or as positions"):
        pair[x > 0] = 0
