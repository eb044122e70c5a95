"""Sharing memory with other libraries, in the form that MXNet 2.0 builds its own functions from."""

from collections.abc import Callable
from enum import IntEnum

import numpy as np

from mixtape.core import dispatch
from mxnet.ndarray import NDArray, utils

Converter = Callable[..., NDArray]


class DLDeviceType(IntEnum):
    """DLPack's codes for devices."""

    DLCPU = 1
    DLGPU = 2
    DLCPUPINNED = 3
    DLOPENCL = 4
    DLVULKAN = 7
    DLMETAL = 8
    DLVPI = 9
    DLROCM = 10
    DLEXTDEV = 12


def ndarray_from_dlpack(array_cls: type[NDArray]) -> Converter:
    """Make ``from_dlpack`` for a class of arrays."""
    return lambda dlpack: dispatch.alias(utils.from_dlpack(dlpack), array_cls._is_numpy)


def ndarray_from_numpy(array_cls: type[NDArray], array_create_fn: Converter) -> Converter:
    """Make ``from_numpy`` for a class of arrays. ``array_create_fn`` makes the copy when one is asked for."""

    def from_numpy(ndarray: np.ndarray, zero_copy: bool = True) -> NDArray:
        if not zero_copy:
            return array_create_fn(ndarray, dtype=ndarray.dtype)
        return dispatch.alias(utils.from_numpy(ndarray), array_cls._is_numpy)

    return from_numpy


def ndarray_to_dlpack_for_write() -> Callable[[NDArray], object]:
    """Return the function that puts an array's memory in a capsule."""
    return utils.to_dlpack_for_write


ndarray_to_dlpack_for_read = ndarray_to_dlpack_for_write
