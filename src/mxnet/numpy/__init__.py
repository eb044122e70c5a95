"""Arrays and functions with NumPy's semantics, which are differentiable and traceable."""

from typing import TYPE_CHECKING, Any

from mxnet.numpy import linalg, multiarray, random
from mxnet.numpy._ndarray import ndarray
from mxnet.numpy.multiarray import *

__all__ = ["linalg", "random", *multiarray.__all__]

if TYPE_CHECKING:
    from mxnet._stubs.np import *

    def __getattr__(name: str) -> Any: ...
