"""Arrays and functions with NumPy's semantics, which are differentiable and traceable."""

from typing import TYPE_CHECKING

from mxnet.numpy import _ndarray, linalg, multiarray, random

if TYPE_CHECKING:
    from mxnet._stubs.numpy import *
else:
    from mxnet.numpy.multiarray import *

    __all__ = ["linalg", "ndarray", "random", *multiarray.__all__]


class ndarray(_ndarray.NumpyArray, kind="numpy"):
    """A dense array with NumPy's semantics. Make one with ``np.array``, ``np.zeros`` and the like."""

    # It has no ``__slots__``, since programs hang attributes of their own on arrays.


_ndarray.install_fast_paths(ndarray)
