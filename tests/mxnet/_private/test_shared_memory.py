"""Arrays over a descriptor of shared memory."""

import os

import pytest

import mxnet as mx
from mxnet import nd


def received(array):
    pid, descriptor, shape, dtype = array._to_shared_mem()
    result = nd.NDArray(nd.ndarray._new_from_shared_mem(pid, copy := os.dup(descriptor), shape, dtype))
    with pytest.raises(OSError, match="Bad file descriptor"):  # or each batch would leak one
        os.fstat(copy)
    return result


def test_a_shared_array_lends_its_memory():
    array = nd.array([[1, 2]], mx.Context("cpu_shared"), "int32")
    (other := received(array))[0, 1] = 5
    assert array.asnumpy().tolist() == [[1, 5]] and (other.context, other.dtype) == (array.context, array.dtype)


@pytest.mark.parametrize("kind", ["cpu", "cpu_shared"])
@pytest.mark.parametrize("rows", [slice(1), slice(1, 2), slice(0)])
def test_any_dense_array_can_be_sent(kind, rows):
    array = nd.array([[1, 2], [3, 4]], mx.Context(kind))[rows]
    assert received(array).asnumpy().tolist() == [[1, 2], [3, 4]][rows]


def test_an_arrays_own_descriptor_stays_open():
    handle = (array := nd.ones(2, mx.Context("cpu_shared")))._to_shared_mem()
    nd.ndarray._new_from_shared_mem(*handle)
    assert received(array).asnumpy().tolist() == [1, 1]
    with pytest.raises(ValueError, match="takes 4000 bytes"):
        nd.ndarray._new_from_shared_mem(*handle[:2], (1000,), "float32")
