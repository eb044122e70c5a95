"""Element types: NumPy's, PyTorch's, and the codes in MXNet's files."""

from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt
import torch
from torch import Tensor

from mixtape.core.errors import MXTypeError, warn_once

DTypeLike: TypeAlias = npt.DTypeLike | torch.dtype

# NumPy has no bfloat16; this is how MXNet spells it.
BFLOAT16 = np.dtype([("bfloat16", np.uint16)])

_IN_CODE_ORDER = "float32 float64 float16 uint8 int32 int8 int64 bool int16 uint16 uint32 uint64 bfloat16".split()  # noqa: SIM905
BY_NAME: dict[str, torch.dtype] = {name: getattr(torch, name) for name in _IN_CODE_ORDER}
BY_CODE = dict(enumerate(BY_NAME.values()))
CODES = {dtype: code for code, dtype in BY_CODE.items()}
NAMES = {dtype: name for name, dtype in BY_NAME.items()}
TO_NUMPY: dict[torch.dtype, np.dtype] = {
    dtype: BFLOAT16 if name == "bfloat16" else np.dtype(name) for name, dtype in BY_NAME.items()
}
_SPELLINGS: dict[object, torch.dtype] = {
    spelling: dtype
    for dtype, numpy in TO_NUMPY.items()
    for spelling in (dtype, NAMES[dtype], numpy, numpy if numpy.names else numpy.type)
}


class NotAnArray(MXTypeError, ValueError):
    """Ragged lists or text were given as an array: a TypeError in MXNet, and a ValueError in NumPy."""


def to_torch(dtype: Any) -> torch.dtype:
    """Read a dtype in any of its spellings."""
    try:
        return _SPELLINGS[dtype]
    except (KeyError, TypeError):
        if isinstance(tensor := getattr(dtype, "_tensor", None), Tensor):
            warn_once("an array is given as a dtype, and stands for its own; pass its .dtype")
            return tensor.dtype
    try:
        return _SPELLINGS[np.dtype(dtype).newbyteorder("=")]
    except (KeyError, TypeError, SyntaxError):
        raise MXTypeError(f"dtype {dtype!r} is not supported; there are {', '.join(BY_NAME)}") from None


def given_or(dtype: Any, default: Any = "float32") -> Any:
    """Choose a dtype that was given over a default, without asking for its truth, which an array does not have."""
    return default if dtype is None else dtype


def scalar_type(dtype: torch.dtype) -> Any:
    """Return the class, such as ``numpy.float32``, by which ``mx.nd`` and ``mx.sym`` report a dtype."""
    numpy = TO_NUMPY[dtype]
    return numpy if numpy.names else numpy.type


def tensor_from(values: object, dtype: torch.dtype | None = None) -> Tensor:
    """Copy anything that NumPy can read into a new CPU tensor."""
    if dtype is torch.bfloat16:
        return tensor_from(values, torch.float32).to(dtype)
    values = numpy_view(values) if isinstance(values, Tensor) else values
    element = None if dtype is None else TO_NUMPY[dtype]
    try:
        array = np.array(values, dtype=element, order="C")
    except OverflowError:  # integers wrap around, as in a cast and as before NumPy 2
        array = np.array(values, dtype=np.int64, order="C").astype(element)
    except ValueError as error:
        raise NotAnArray(f"these values do not make an array: {error}") from None
    return torch.from_numpy(array.astype(TO_NUMPY[to_torch(array.dtype)], copy=False))


def numpy_view(tensor: Tensor) -> np.ndarray:
    """See a dense tensor as a NumPy array, with no copy where that is possible. bfloat16 widens to float32."""
    return (tensor.float() if tensor.dtype is torch.bfloat16 else tensor).numpy(force=True)


def _constant(value: float, dtype: torch.dtype) -> Tensor:
    whole = torch.uint64 if value >= 2**63 else torch.int64
    exact = isinstance(value, int) and -(2**63) <= value < 2**64
    return torch.tensor(value if exact else float(value), dtype=whole if exact else torch.float64).to(dtype)


_cached_constant = lru_cache(maxsize=1024, typed=True)(_constant)


def constant(value: float, dtype: torch.dtype) -> Tensor:
    """Return a number as a 0-d tensor for any device; do not write to it.

    PyTorch wraps a Python number anew in every call, which doubles the cost of a small operator.
    """
    # The cache cannot tell 0.0 from -0.0.
    return _cached_constant(value, dtype) if value or isinstance(value, int) else _constant(value, dtype)
