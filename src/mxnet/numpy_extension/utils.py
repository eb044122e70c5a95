"""Saving and loading ``mxnet.numpy`` arrays, and sharing their memory."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as onp

from mixtape.core import dispatch
from mixtape.core.array import Array
from mixtape.core.context import CPU
from mixtape.core.errors import ArgumentError
from mixtape.formats import npz, params
from mixtape.formats.files import PathLike
from mxnet._calls.placement import adopt
from mxnet._dialect import dialect
from mxnet.ndarray import NDArray
from mxnet.ndarray import utils as nd_utils
from mxnet.ndarray.utils import to_dlpack_for_read, to_dlpack_for_write
from mxnet.numpy import creation
from mxnet.numpy._calls import NpArray

__all__ = ["from_dlpack", "from_numpy", "load", "save", "savez", "to_dlpack_for_read", "to_dlpack_for_write"]


def save(file: PathLike, arr: NDArray | Sequence[NDArray] | Mapping[str, NDArray]) -> None:
    """Save an array, a list of arrays, or a dict of them by name. An earlier file stays whole if this fails.

    The format is MXNet's own, except that the 2.0 dialect writes a dense array as ``.npy`` and a dict as ``.npz``.
    """
    if dialect.saves_npz and isinstance(arr, Array) and not arr._read().is_sparse:
        npz.save_one(file, arr._read())
    elif dialect.saves_npz and isinstance(arr, Mapping):
        _save_archive(file, arr)
    else:
        nd_utils.save(file, arr)


def savez(file: PathLike, /, *args: NDArray, **kwds: NDArray) -> None:
    """Save arrays as ``.npz``: those given by position as ``arr_0``, ``arr_1``, ..., and the rest by their names."""
    numbered = {f"arr_{position}": array for position, array in enumerate(args)}
    if twice := numbered.keys() & kwds.keys():
        raise ArgumentError(f"savez: {min(twice)} names both a positional array and a keyword one")
    _save_archive(file, numbered | kwds)


def _save_archive(file: PathLike, arrays: Mapping[str, NDArray]) -> None:
    for name, array in arrays.items():
        if not isinstance(name, str) or not isinstance(array, Array):
            raise TypeError(f"cannot save {name!r}, a {type(array).__name__}: only arrays, under strings, can be saved")
    npz.save(file, {name: array._read() for name, array in arrays.items()})


def load(file: PathLike) -> Any:
    """Load a dict or a list of arrays onto the CPU, from either format. A ``.npy`` file gives its one array."""
    tensors, names = params.load(file)
    arrays = [adopt(tensor, CPU, numpy=not tensor.is_sparse) for tensor in tensors]
    if names:
        return dict(zip(names, arrays))
    return arrays[0] if len(arrays) == 1 and dialect.saves_npz else arrays


def from_numpy(ndarray: onp.ndarray, zero_copy: bool = True) -> NpArray:
    """Make an array with a NumPy array's dtype. With ``zero_copy`` it takes the memory over, leaving it read-only."""
    return dispatch.alias(nd_utils.from_numpy(ndarray, zero_copy), True)


def from_dlpack(dlpack: object) -> NpArray:
    """Make an array that shares the memory of a DLPack capsule, or of an object with ``__dlpack__``."""
    return creation.from_dlpack(dlpack)
