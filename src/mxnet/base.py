"""Names that the rest of ``mxnet``, and libraries built on it, share."""

import ctypes
import os
from collections.abc import Callable
from typing import Any

import numpy as np

from mixtape.core.errors import MXNetError, MXNotImplementedError

__all__ = ["MXNetError"]

string_types = (str,)
integer_types = (int, np.integer)
numeric_types = (float, int, np.generic)
mx_real_t = np.float32
NDArrayHandle = SymbolHandle = ctypes.c_void_p

Error = type[BaseException]
error_types: dict[str, Error] = {
    kind.__name__: kind for kind in (MXNetError, ValueError, TypeError, IndexError, NotImplementedError)
}
_RAISED_BY_OPERATORS = frozenset(error_types)


class NotImplementedForSymbol(MXNetError):
    """Something that only an array can do was asked of a symbol."""

    def __init__(self, function: Callable[..., object], alias: str | None = None, *args: object) -> None:
        super().__init__(f"{alias or function.__name__} is not implemented for Symbol; only an NDArray has it")


class NotSupportedForSparseNDArray(MXNotImplementedError):
    """Something that only a dense array can do was asked of a sparse one."""

    def __init__(self, function: Callable[..., object], alias: str | None = None, *args: object) -> None:
        super().__init__(f"{alias or function.__name__} is not supported for sparse arrays; convert with tostype()")


def register_error(func_name: str | Error | None = None, cls: Error | None = None) -> Error | Callable[[Error], Error]:
    """Register the class ``cls`` under ``func_name``, or its own name, in ``error_types``. It also decorates a class.

    MXNet raises that class where a message from its C library starts with the name. No error here is made that way, so
    it refuses to replace the class of a name that those messages had, such as ``ValueError``.
    """
    if isinstance(func_name, type):
        func_name, cls = None, func_name

    def register(kind: Error) -> Error:
        name = func_name if isinstance(func_name, str) else kind.__name__
        if name in _RAISED_BY_OPERATORS and kind is not error_types[name]:
            raise MXNotImplementedError(f"register_error: operators raise {name}, and cannot be given another class")
        error_types[name] = kind
        return kind

    return register if cls is None else register(cls)


def py_str(text: bytes | str) -> str:
    """Decode UTF-8. Text passes, since callbacks get names as text here where MXNet 1.9 gave bytes."""
    return text if isinstance(text, str) else text.decode()


def _as_list(obj: object) -> Any:
    return obj if isinstance(obj, list | tuple) else [obj]


def data_dir_default() -> str:
    """Return ``~/.mxnet``."""
    return os.path.join(os.path.expanduser("~"), ".mxnet")


def data_dir() -> str:
    """Return the folder for downloaded data and models: ``$MXNET_HOME``, or ``~/.mxnet``."""
    return os.environ.get("MXNET_HOME") or data_dir_default()
