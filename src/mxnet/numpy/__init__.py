"""Arrays and functions with NumPy's semantics, which are differentiable and traceable."""

from typing import TYPE_CHECKING, Any

from mxnet.numpy import _ndarray, linalg, multiarray, random
from mxnet.numpy.multiarray import *

__all__ = ["linalg", "ndarray", "random", *multiarray.__all__]


class ndarray(_ndarray.NumpyArray, kind="numpy"):
    """A dense array with NumPy's semantics. Make one with ``np.array``, ``np.zeros`` and the like."""

    __slots__ = ()


_ndarray.install_fast_paths(ndarray)

if TYPE_CHECKING:
    from mxnet._stubs.np import *

    def __getattr__(name: str) -> Any: ...
