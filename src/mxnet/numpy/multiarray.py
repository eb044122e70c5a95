"""``mxnet.numpy.ndarray``."""

from mxnet.ndarray.ndarray import NDArray


class ndarray(NDArray, kind="numpy"):
    """A dense array with NumPy's semantics."""

    __slots__ = ()
    _is_numpy = True
