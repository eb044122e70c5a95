"""Switches for NumPy's semantics, which each thread holds for itself, and small helpers."""

import functools
import inspect
import os
from collections.abc import Callable
from typing import Any, TypeVar

import torch

from mixtape.core.context import Context, num_gpus
from mixtape.core.dtypes import DTypeLike
from mixtape.core.mode import Mode, mode, scope, switch
from mxnet import ndarray, numpy
from mxnet._calls.keywords import (  # noqa: F401
    np_ufunc_legal_option,
    wrap_ctx_to_device_func,
    wrap_data_api_linalg_func,
    wrap_data_api_statical_func,
    wrap_np_binary_func,
    wrap_np_unary_func,
    wrap_sort_functions,
)
from mxnet._dialect import dialect
from mxnet._types import ArrayLike
from mxnet.context import gpu_memory_info
from mxnet.numpy._calls import dtype_from_number  # noqa: F401
from mxnet.numpy.fallback import through_numpy

T = TypeVar("T")


def is_np_shape() -> bool:
    """Tell whether ``()`` and dimensions of 0 are real shapes, and -1 the unknown dimension."""
    return mode.np_shape


def is_np_array() -> bool:
    """Tell whether Gluon makes ``mxnet.numpy`` arrays."""
    return mode.np_array


def is_np_default_dtype() -> bool:
    """Tell whether ``mxnet.numpy`` defaults to float64, as NumPy does."""
    return mode.np_default_dtype


def set_np_shape(active: bool) -> bool:
    """Switch NumPy's shapes on or off, and return whether they were on."""
    if not active and mode.np_array:
        raise ValueError("NumPy's shapes cannot be off while its arrays are on; call npx.reset_np()")
    return switch(np_shape=bool(active))["np_shape"]


def set_np_default_dtype(is_np_default_dtype: bool = True) -> bool:
    """Choose float64 or float32 as ``mxnet.numpy``'s default, and return whether it was float64."""
    Mode.starts_with_float64 = bool(is_np_default_dtype)
    return switch(np_default_dtype=bool(is_np_default_dtype))["np_default_dtype"]


def set_np(shape: bool = True, array: bool = True, dtype: bool = False) -> None:
    """Switch NumPy's shapes, arrays and default dtype on or off.

    It holds for this thread, until ``reset_np``. A thread that starts later gets the dtype, and in the 2.0 dialect
    the arrays and shapes too if both are on.

    Args:
        shape: Whether arrays may have no dimensions, or a size of 0. An unknown size is then -1.
        array: Whether Gluon's parameters and loaders give ``mx.np`` arrays. It needs ``shape``.
        dtype: Whether ``mx.np``'s default type is float64, and not float32.

    Example:
        >>> mx.npx.set_np()
        >>> net = mx.gluon.nn.Dense(2, in_units=3)
        >>> net.initialize()
        >>> type(net.weight.data()) is mx.np.ndarray
        True
        >>> mx.npx.reset_np()
    """
    if array and not shape:
        raise ValueError("NumPy's arrays need its shapes: shape must be true if array is")
    switch(np_shape=bool(shape), np_array=bool(array))
    set_np_default_dtype(dtype)
    Mode.starts_with_numpy = bool(array) and dialect.numpy_at_import


def reset_np() -> None:
    """Switch all of NumPy's semantics off."""
    set_np(shape=False, array=False)


def np_shape(active: bool = True) -> scope:
    """Switch NumPy's shapes for a ``with`` block."""
    return scope(np_shape=bool(active))


def np_array(active: bool = True) -> scope:
    """Switch NumPy's arrays for a ``with`` block."""
    return scope(np_array=bool(active))


def np_default_dtype(active: bool = True) -> scope:
    """Switch NumPy's default dtype for a ``with`` block."""
    return scope(np_default_dtype=bool(active))


def _scoped(target: Any, **switches: bool) -> Any:
    if inspect.isclass(target):
        for name in dir(target):
            member = inspect.getattr_static(target, name, None)
            if inspect.isfunction(member) and (name in ("__init__", "__call__") or not name.startswith("__")):
                setattr(target, name, _scoped(member, **switches))
            elif isinstance(member, property) and member.fget is not None:
                setattr(target, name, member.getter(_scoped(member.fget, **switches)))
        return target
    if not callable(target):
        raise TypeError(f"only a class or a callable can be decorated, not {type(target).__name__}")

    @functools.wraps(target)
    def scoped(*args: object, **kwargs: object) -> object:
        with scope(**switches):
            return target(*args, **kwargs)

    return scoped


def use_np_shape(func: T) -> T:
    """Run a function, or a class's methods, with NumPy's shapes."""
    return _scoped(func, np_shape=True)


def use_np_array(func: T) -> T:
    """Run a function, or a class's methods, with NumPy's arrays."""
    return _scoped(func, np_array=True)


def use_np_default_dtype(func: T) -> T:
    """Run a function, or a class's methods, with NumPy's default dtype."""
    return _scoped(func, np_default_dtype=True)


def use_np(func: T) -> T:
    """Run a function, or a class's methods, with NumPy's shapes and arrays."""
    return _scoped(func, np_shape=True, np_array=True)


def set_module(module: str | None) -> Callable[[T], T]:
    """Make a decorator that sets ``__module__``."""

    def decorate(target: T) -> T:
        if module is not None:
            target.__module__ = module
        return target

    return decorate


def numpy_fallback(func: Callable[..., object]) -> Callable[..., Any]:
    """Let a function written for NumPy's arrays take and return ``mxnet.numpy``'s. It has no gradient."""
    return functools.wraps(func)(lambda *args, **kwargs: through_numpy(func, *args, **kwargs))


def default_array(
    source_array: ArrayLike,
    device: Context | None = None,
    dtype: DTypeLike | None = None,
    *,
    ctx: Context | None = None,
) -> Any:
    """Make an array of the kind that is switched on: ``mxnet.numpy``'s or ``mx.nd``'s."""
    return (numpy.array if mode.np_array else ndarray.array)(source_array, dtype=dtype, device=device or ctx)


def set_flush_denorms(value: bool) -> bool:
    """Have the CPU treat numbers too small to be normal as zero, or not, and return whether it did."""
    flushed = torch.tensor(torch.finfo().tiny).div(2).item() == 0
    torch.set_flush_denormal(bool(value))
    return flushed


def get_cuda_compute_capability(device: Context) -> int:
    """Return a GPU's compute capability as one number, such as 80 for 8.0."""
    if device.torch_device.type != "cuda":
        raise ValueError(f"{device} is not a GPU with CUDA")
    major, minor = torch.cuda.get_device_capability(device.torch_device)
    return 10 * major + minor


def makedirs(d: str) -> None:
    """Make a folder and its parents, if they are missing."""
    os.makedirs(d, exist_ok=True)


def get_gpu_count() -> int:
    """Count the usable GPUs."""
    return num_gpus()


def get_gpu_memory(gpu_dev_id: int) -> tuple[int, int]:
    """Return a GPU's free and total bytes."""
    return gpu_memory_info(gpu_dev_id)


def getenv(name: str) -> str | None:
    """Read an environment variable."""
    return os.environ.get(name)


def setenv(name: str, value: str | None) -> None:
    """Set an environment variable, or with None remove it."""
    if value is None:
        os.environ.pop(name, None)
    else:
        os.environ[name] = value
