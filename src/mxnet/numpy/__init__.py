"""Arrays and functions with NumPy's semantics, which are differentiable and traceable."""

from typing import TYPE_CHECKING, Any

from mxnet._api.namespaces import shared as _shared
from mxnet.numpy import creation, multiarray, products, reductions, shapes, ufuncs, utils
from mxnet.numpy.multiarray import ndarray

_FAMILIES = (creation, products, reductions, shapes, ufuncs, utils)
_MEMBERS = {name: value for family in _FAMILIES for name, value in _shared(family).items()}
globals().update(_MEMBERS)
__all__ = ["ndarray", *_MEMBERS]

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...
