import weakref

import numpy as np
import pytest

import mxnet as mx
from mixtape.compile.backends.native import row_copies
from mixtape.core import copies


@pytest.fixture
def copied(monkeypatch):
    """A list that gets the count of rows of each native copy, which small arrays then get too."""
    counts, copy = [], copies.compiler()
    for name in ("_MANY_ROWS", "_WIDE_ROW", "_LARGE_TABLE"):
        monkeypatch.setattr(copies, name, 2)
    monkeypatch.setattr(copies, "_copy_rows", lambda count, piece: counts.append(count) or copy(count, piece))
    return counts


@pytest.mark.parametrize("dtype", ["uint8", "float16", "float32", "int64"])
def test_columns_and_joined_tables(dtype, copied):
    parts = [np.random.randint(100, size=(3, 5, width)).astype(dtype) for width in (7, 1, 2)]
    arrays = [mx.nd.array(part, dtype=dtype) for part in parts]
    np.testing.assert_array_equal(mx.nd.concat(*arrays, dim=-1).asnumpy(), np.concatenate(parts, -1))
    np.testing.assert_array_equal(mx.nd.concat(arrays[2], arrays[2]).asnumpy(), np.hstack([parts[2]] * 2))
    column = arrays[0].reshape(15, 7).slice_axis(1, 4, 5)
    np.testing.assert_array_equal(column.asnumpy(), parts[0].reshape(15, 7)[:, 4:5])
    assert copied == [15, 15, 15, 3, 3, 15]


def test_code_outlasts_its_place_in_the_cache(copied):
    mx.nd.ones((11, 6)).slice_axis(1, 2, 3)
    code = weakref.ref(row_copies._library())
    row_copies._library.cache_clear()  # as when another thread has compiled it meanwhile
    assert code() is not None and copied == [11]


def test_gradients_and_mistakes_are_left_to_pytorch(copied):
    x = mx.nd.ones((4, 6))
    with pytest.raises(mx.MXNetError, match="Concat"):
        mx.nd.concat(x, x[:3])
    x.attach_grad()
    with mx.autograd.record():
        y = mx.nd.concat(x, x).slice_axis(1, 7, 8)
    y.backward()
    assert x.grad.asnumpy().sum(0).tolist() == [0, 4, 0, 0, 0, 0]
    assert not copied


def test_many_parts_stacked_along_a_new_last_axis():
    values, head = np.random.rand(9, 4, 2), np.random.rand(4, 2, 9)
    parts = list(map(mx.nd.array, values))
    parts[3].attach_grad()
    with mx.autograd.record():
        stacked = mx.nd.stack(*parts, axis=2)
    stacked.backward(mx.nd.array(head))
    np.testing.assert_allclose(stacked.asnumpy(), np.stack(values, 2), rtol=1e-6)
    np.testing.assert_allclose(parts[3].grad.asnumpy(), head[..., 3], rtol=1e-6)
