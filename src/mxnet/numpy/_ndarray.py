"""The members of ``mxnet.numpy.ndarray``."""

import operator
from typing import Any, Self

import numpy as onp

from mixtape.core import dispatch, dtypes
from mixtape.ops.numpy import shape as shape_ops
from mixtape.ops.numpy.elementwise import BINARY
from mixtape.ops.numpy.promotion import default_float
from mxnet._types import ArrayLike, ShapeLike
from mxnet.ndarray import fast_paths
from mxnet.ndarray.ndarray import NDArray
from mxnet.numpy._methods import ARITHMETIC, COMPARISONS, NumpyMethods
from mxnet.numpy._protocols import Protocols


class NotAScalar(TypeError, ValueError):
    """Several elements were taken for a number: a TypeError in NumPy, and a ValueError in ``mx.nd``."""


class NumpyArray(NumpyMethods, Protocols, NDArray):  # type: ignore[misc]
    """All that an ``ndarray`` does. That class stands in the package, whose name programs print and pickle."""

    __slots__ = ()
    _is_numpy = True

    @property
    def dtype(self) -> onp.dtype:  # type: ignore[override]
        """The element type, as a ``numpy.dtype``."""
        return dtypes.TO_NUMPY[self._tensor.dtype]

    @property
    def itemsize(self) -> int:
        """The bytes of one element."""
        return self._tensor.element_size()

    @property
    def nbytes(self) -> int:
        """The bytes of all elements."""
        return self._tensor.nbytes

    def __repr__(self) -> str:
        values, dtype = self._shown(), self._tensor.dtype
        details = [onp.array2string(values, separator=", ", prefix="array(")]
        details += [f"shape={values.shape}"] * (not values.size and values.ndim > 1)
        details += [f"dtype={dtypes.NAMES[dtype]}"] * (dtype is not default_float() and values.dtype != bool)
        details += [f"ctx={self._ctx}"] * (not self._tensor.is_cpu)
        return f"array({', '.join(details)})"

    def __str__(self) -> str:
        return str(self._shown()) + ("" if self._tensor.is_cpu or not self.ndim else f" @{self._ctx}")

    def __format__(self, spec: str) -> str:
        if spec and self.ndim:
            raise TypeError(f"only an array with no dimensions takes a format, not one of shape {self.shape}")
        return str(self) if self.ndim else format(self._shown().item(), spec)

    def __float__(self) -> float:
        return float(self._only_element())

    def __int__(self) -> int:
        return int(self._only_element())

    def _only_element(self) -> float:
        if self.size != 1:
            raise NotAScalar(f"an array of shape {self.shape} is not a scalar")
        return self.item()

    def tolist(self) -> Any:
        """Return the values as nested lists of Python numbers."""
        return self._read().tolist()

    def __index__(self) -> int:
        if self.ndim or self.dtype.kind not in "iu":
            raise TypeError("only an integer array with no dimensions can be an index")
        return operator.index(self.item())

    def __contains__(self, value: ArrayLike) -> bool:
        return bool((self == value).any())

    def reshape_view(self, *shape: ShapeLike, **kwargs: object) -> Self:
        """Like ``reshape``, but the result shares this array's memory."""
        attrs = {"newshape": shape[0] if len(shape) == 1 else shape or kwargs.pop("shape", ()), **kwargs}
        return dispatch.view(shape_ops.reshape, self, shape_ops.reshape.parse(attrs), True)

    def fill(self, value: ArrayLike) -> None:
        """Set every element."""
        self[...] = value


def install_fast_paths(ndarray: type[NumpyArray]) -> None:
    """Put the fast paths in front of the operators."""
    for short in ARITHMETIC.keys() - {"divmod"}:
        setattr(ndarray, f"__i{short}__", fast_paths.in_place(ndarray, short))
    for short in ("add", "sub", "mul", "truediv", "pow", *COMPARISONS):
        function = BINARY[(ARITHMETIC | COMPARISONS)[short]].function
        for side in ("",) if short in COMPARISONS else ("", "r"):
            name = f"__{side}{short}__"
            general = getattr(ndarray, name)
            setattr(ndarray, name, fast_paths.direct(ndarray, short, function, general, True, swaps=bool(side)))
