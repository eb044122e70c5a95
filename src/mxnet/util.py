"""Switches for NumPy's semantics, which each thread holds for itself, and small helpers."""

import functools
import inspect
import os
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np
import torch

from mixtape.context import Context, num_gpus
from mixtape.dtypes import BY_NAME, TO_NUMPY
from mixtape.mode import mode, scope, switch
from mxnet.context import gpu_memory_info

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
    return switch(np_default_dtype=bool(is_np_default_dtype))["np_default_dtype"]


def set_np(shape: bool = True, array: bool = True, dtype: bool = False) -> None:
    """Switch NumPy's shapes, arrays and default dtype on or off."""
    if array and not shape:
        raise ValueError("NumPy's arrays need its shapes: shape must be true if array is")
    switch(np_shape=bool(shape), np_array=bool(array), np_default_dtype=bool(dtype))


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
    def scoped(*args: Any, **kwargs: Any) -> Any:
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


def renamed(**new_names: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make a decorator with which a function also takes keywords under other names: ``renamed(ctx="device")``."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def accepting(*args: Any, **kwargs: Any) -> Any:
            for old in new_names.keys() & kwargs.keys() if kwargs else ():
                if kwargs.get(new_names[old]) is not None and kwargs[old] is not None:
                    raise TypeError(f"{function.__name__}: {old} and {new_names[old]} are one argument; give one")
                if (value := kwargs.pop(old)) is not None:
                    kwargs[new_names[old]] = value
            return function(*args, **kwargs)

        return accepting

    return decorate


# The options of NumPy's universal functions, and the values that ask for nothing.
_UFUNC_DEFAULTS = {"where": True, "casting": "same_kind", "order": "K", "dtype": None, "subok": True}


def np_ufunc_legal_option(key: str, value: Any) -> bool:
    """Tell whether NumPy's universal functions take this option."""
    if key == "dtype":
        return any(value == spelling for name in BY_NAME for spelling in (name, TO_NUMPY[BY_NAME[name]].type))
    choices = {"casting": ("no", "equiv", "safe", "same_kind", "unsafe"), "order": "KCFA", "subok": (True, False)}
    return key == "where" or (key in choices and value in tuple(choices[key]))


def check_ufunc_options(name: str, options: Mapping[str, Any]) -> None:
    """Refuse the options of NumPy's universal functions, unless they have their defaults."""
    for key, value in options.items():
        default = _UFUNC_DEFAULTS.get(key, ...)
        if value is not default and not (isinstance(value, str) and value == default):
            if np_ufunc_legal_option(key, value):
                raise NotImplementedError(f"{name}: {key}={value!r} is not supported")
            raise TypeError(f"{name}: {key}={value!r} is not understood")


def _checking_options(func: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(func)
    def checked(*args: Any, out: Any = None, **options: Any) -> Any:
        check_ufunc_options(func.__name__, options)
        return func(*args) if out is None else func(*args, out=out)

    return checked


# Decorators for functions in the manner of mx.np's.
wrap_np_unary_func = wrap_np_binary_func = _checking_options
wrap_ctx_to_device_func = renamed(ctx="device")
wrap_data_api_statical_func = renamed(ddof="correction")


def wrap_data_api_linalg_func(func: Callable[..., Any]) -> Callable[..., Any]:
    """Let a function with ``rtol`` and ``upper`` take NumPy's ``rcond`` and ``UPLO``."""

    @functools.wraps(func)
    def accepting(*args: Any, UPLO: str | None = None, **kwargs: Any) -> Any:
        return func(*args, **kwargs) if UPLO is None else func(*args, upper=UPLO == "U", **kwargs)

    return renamed(rcond="rtol")(accepting)


def wrap_sort_functions(func: Callable[..., Any]) -> Callable[..., Any]:
    """Let a function that always sorts stably take NumPy's ``kind``, and ``order=None``."""

    @functools.wraps(func)
    def accepting(*args: Any, kind: str | None = None, order: Any = None, **kwargs: Any) -> Any:
        if order is not None:
            raise NotImplementedError(f"{func.__name__}: order is for arrays with fields, and there are none")
        return func(*args, **kwargs)

    return accepting


def numpy_fallback(func: Callable[..., Any]) -> Callable[..., Any]:
    """Let a function written for NumPy's arrays take and return ``mxnet.numpy``'s. It has no gradient."""
    from mxnet.numpy.fallback import through_numpy

    return functools.wraps(func)(lambda *args, **kwargs: through_numpy(func, *args, **kwargs))


def default_array(source_array: Any, device: Any = None, dtype: Any = None, *, ctx: Any = None) -> Any:
    """Make an array of the kind that is switched on: ``mxnet.numpy``'s or ``mx.nd``'s."""
    from mxnet import ndarray, numpy

    return (numpy.array if mode.np_array else ndarray.array)(source_array, dtype=dtype, device=device or ctx)


def dtype_from_number(number: Any) -> Any:
    """Return the type that ``mxnet.numpy`` gives a lone number."""
    if isinstance(number, float) and not isinstance(number, np.generic):
        return np.float64 if mode.np_default_dtype else np.float32
    return np.asarray(number).dtype.type


def set_flush_denorms(value: bool) -> bool:
    """Have the CPU treat numbers too small to be normal as zero, or not, and return whether it did."""
    flushed = torch.tensor(torch.finfo().tiny).div(2).item() == 0
    torch.set_flush_denormal(bool(value))
    return flushed


def get_cuda_compute_capability(device: Context) -> int:
    """Return a GPU's compute capability as one number, such as 80 for 8.0."""
    if device.device_type != "gpu":
        raise ValueError(f"{device} is not a GPU")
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
