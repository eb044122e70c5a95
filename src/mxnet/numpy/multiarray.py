"""The functions of every family in one place."""

from mxnet._calls.namespaces import shared
from mxnet._compat.forwarding import forward_to_package
from mxnet.numpy import arrayprint, creation, editing, fallback, function_base, io, products, reductions, searching
from mxnet.numpy import set_functions, shapes, stride_tricks, type_functions, ufuncs, utils

_FAMILIES = (
    arrayprint, creation, editing, fallback, function_base, io, products, reductions, searching, set_functions, shapes,
    stride_tricks, type_functions, ufuncs, utils,
)  # fmt: skip
_MEMBERS = {name: value for family in _FAMILIES for name, value in shared(family).items()}
globals().update(_MEMBERS)
__all__ = list(_MEMBERS)
forward_to_package(globals())  # for ``ndarray``
