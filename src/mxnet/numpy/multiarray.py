"""``ndarray``, and the functions of every family in one place."""

from typing import TYPE_CHECKING, Any

from mxnet._api.namespaces import shared
from mxnet.numpy import (
    arrayprint,
    creation,
    editing,
    fallback,
    function_base,
    io,
    products,
    reductions,
    searching,
    set_functions,
    shapes,
    stride_tricks,
    type_functions,
    ufuncs,
    utils,
)
from mxnet.numpy._ndarray import ndarray

_FAMILIES = (
    arrayprint, creation, editing, fallback, function_base, io, products, reductions, searching, set_functions, shapes,
    stride_tricks, type_functions, ufuncs, utils,
)  # fmt: skip
_MEMBERS = {"ndarray": ndarray} | {name: value for family in _FAMILIES for name, value in shared(family).items()}
globals().update(_MEMBERS)
__all__ = list(_MEMBERS)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...
