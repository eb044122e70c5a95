"""How NumPy's own functions treat our arrays: they become ``mx.np``'s where that takes the arguments."""

import inspect
import sys
from collections.abc import Callable, Collection, Sequence
from types import ModuleType
from typing import Any

import numpy as onp

from mixtape.core.array import Array
from mxnet.numpy.fallback import through_numpy

# Ours have other defaults or results than NumPy's of the same name.
_DIFFERENT = {"svd", "array", "result_type", "can_cast"}
_MODULES = {"numpy": "mxnet.numpy", "numpy.linalg": "mxnet.numpy.linalg"}


def _ours(module: str, name: str) -> Callable[..., object] | None:
    return getattr(sys.modules[_MODULES[module]], name, None) if module in _MODULES and name not in _DIFFERENT else None


class Protocols:
    """``__array_namespace__``, ``__array_ufunc__`` and ``__array_function__``."""

    __slots__ = ()

    def __array_namespace__(self, api_version: str | None = None) -> ModuleType:
        if api_version is not None and not api_version.startswith("2021."):
            raise ValueError(f"mxnet.numpy follows the array API of 2021, not {api_version!r}")
        return sys.modules["mxnet.numpy"]

    def __array_ufunc__(self, ufunc: onp.ufunc, method: str, *inputs: object, **kwargs: Any) -> object:
        if len(kwargs.get("out", ())) == 1:
            kwargs["out"] = kwargs["out"][0]
        is_numpys = getattr(onp, ufunc.__name__, None) is ufunc
        ours = _ours("numpy", ufunc.__name__) if is_numpys and method == "__call__" else None
        if ours and (not kwargs or (kwargs.keys() == {"out"} and isinstance(kwargs["out"], Array))):
            return ours(*inputs, **kwargs)
        return through_numpy(ufunc if method == "__call__" else getattr(ufunc, method), *inputs, **kwargs)

    def __array_function__(
        self, func: Callable[..., object], types: Collection[type], args: Sequence[object], kwargs: dict[str, object]
    ) -> object:
        if not all(issubclass(kind, Array | onp.ndarray) for kind in types):
            return NotImplemented
        ours = _ours(func.__module__, func.__name__)
        if ours and not isinstance(kwargs.get("out"), onp.ndarray) and _accepts(ours, args, kwargs):
            return ours(*args, **kwargs)
        return through_numpy(getattr(func, "_implementation", func), *args, **kwargs)


def _accepts(function: Callable[..., object], args: Sequence[object], kwargs: dict[str, object]) -> bool:
    try:
        inspect.signature(function).bind(*args, **kwargs)
    except (TypeError, ValueError):
        return False
    return True
