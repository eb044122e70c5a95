import numpy as np

import mxnet as mx


def test_dlpack_shares_memory():
    values = np.zeros(2, "float32")
    array = mx.dlpack.ndarray_from_numpy(mx.np.ndarray, mx.np.array)(values)
    twin = mx.dlpack.ndarray_from_dlpack(mx.nd.NDArray)(mx.dlpack.ndarray_to_dlpack_for_write()(array))
    twin += 1
    assert (type(array), type(twin), values.tolist()) == (mx.np.ndarray, mx.nd.NDArray, [1, 1])
