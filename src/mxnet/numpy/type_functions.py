"""Questions about element types. Each function takes a type or an array."""

from typing import Any, NamedTuple

import numpy as onp
import numpy.typing as npt

from mixtape.core import dtypes
from mixtape.core.array import Array
from mixtape.core.dtypes import DTypeLike
from mixtape.ops.numpy.elementwise import with_number
from mixtape.ops.numpy.promotion import promote
from mxnet._dialect import dialect
from mxnet._types import ArrayLike

__all__ = ["can_cast", "finfo", "iinfo", "promote_types", "result_type"]


class finfo_obj(NamedTuple):
    """The limits of a floating type."""

    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    tiny: float
    resolution: float
    precision: int


class iinfo_obj(NamedTuple):
    """The limits of an integer type."""

    bits: int
    max: int
    min: int


def _dtype(value: Any) -> onp.dtype:
    if isinstance(value, Array):
        return dtypes.TO_NUMPY[value._tensor.dtype]
    return onp.dtype(value.dtype if isinstance(value, onp.ndarray | onp.generic) else value)


def finfo(dtype: DTypeLike) -> finfo_obj:
    """The limits of a floating type."""
    info = onp.finfo(_dtype(dtype))
    return finfo_obj(*[onp.asarray(getattr(info, field)).item() for field in finfo_obj._fields])


def iinfo(dtype: DTypeLike) -> iinfo_obj:
    """The limits of an integer type."""
    info = onp.iinfo(_dtype(dtype))
    return iinfo_obj(info.bits, info.max, info.min)


def result_type(*arrays_and_dtypes: Any) -> onp.dtype:
    """The type that arithmetic on these gives. Unlike in NumPy, an integer never widens a float."""
    numbers = [value for value in arrays_and_dtypes if type(value) in (bool, int, float)]
    types = [dtypes.to_torch(_dtype(value)) for value in arrays_and_dtypes if type(value) not in (bool, int, float)]
    if not types:
        raise ValueError("result_type: it needs an array or a type")
    result = promote(*types)
    for number in numbers:
        result = with_number(result, number, isinstance(number, int), dialect.float_scalar_gives_float64)
    return dtypes.TO_NUMPY[result]


def promote_types(type1: npt.DTypeLike, type2: npt.DTypeLike) -> onp.dtype:
    """NumPy's common type of two, which holds the values of both."""
    return onp.promote_types(type1, type2)


def can_cast(from_: DTypeLike | ArrayLike, to: DTypeLike | ArrayLike) -> bool:
    """Tell whether every value of one type is a value of the other."""
    return onp.can_cast(_dtype(from_), _dtype(to))
