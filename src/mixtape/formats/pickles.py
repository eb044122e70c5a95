"""Reading pickles that may name only plain data and the classes that the caller allows."""

import io
import pickle
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from types import FunctionType
from typing import Any, Literal, NoReturn

import numpy as np

from mixtape.core.errors import MXNetError
from mixtape.formats.files import impostor


class _NumberType:
    """Stands in for ``numpy.dtype``, whose own pickled state can describe pointers."""

    def __init__(self, code: str, *flags: object) -> None:
        self.dtype = np.dtype(code)
        if self.dtype.kind not in "biuf":
            raise ValueError(f"it holds NumPy values of type {self.dtype}, which are not numbers")

    def __setstate__(self, state: tuple[int, Literal["<", ">", "|"]]) -> None:
        self.dtype = self.dtype.newbyteorder(state[1])


class _Numbers(np.ndarray):
    """A NumPy array that is rebuilt with a ``_NumberType``."""

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        version, shape, kind, fortran, content = state
        super().__setstate__((version, shape, kind.dtype, fortran, content))

    def __reduce_ex__(self, protocol: object) -> str | tuple[object, ...]:
        return np.asarray(self).__reduce__()


class _Sealed:
    """A ``__setstate__`` for a class or function that has none, without which a pickle could set its attributes.

    The fast unpickler has no other hook for that. Instances of the class do not see it.
    """

    def __init__(self, owner: Any) -> None:
        self._owner = owner

    def __get__(self, instance: object, kind: type) -> object:
        return self if instance is None else super(self._owner, instance).__setstate__  # type: ignore[misc]

    def __call__(self, state: object) -> NoReturn:
        raise ValueError("it tries to change a class or a function")


def _bytearray(content: bytes | str = b"", encoding: str = "latin-1") -> bytearray:
    # The built-in also takes a size, and would allocate it.
    return bytearray(content.encode("latin-1") if isinstance(content, str) else memoryview(content))


_PLAIN: dict[str, object] = {
    "builtins.bytearray": _bytearray,
    "builtins.set": set,
    "builtins.frozenset": frozenset,
    "collections.OrderedDict": OrderedDict,
    "numpy.dtype": _NumberType,
    "numpy.ndarray": "ndarray",  # only ever an argument of _reconstruct
    "numpy.core.multiarray._reconstruct": lambda *template: _Numbers(0),
    "numpy.core.multiarray.scalar": lambda kind, content: np.frombuffer(_bytearray(content), kind.dtype)[0],
}
# MXNet ran under Python 2 until 2020, whose pickles have these.
_PLAIN |= {f"__builtin__.{name}": _PLAIN[f"builtins.{name}"] for name in ("bytearray", "set", "frozenset")}
_PLAIN["__builtin__.object"] = "object"  # only ever an argument of _reconstructor
_PLAIN["copy_reg._reconstructor"] = lambda kind, base, state: object.__new__(kind)


def decode(content: bytes, source: str, find: Callable[[str, str], object]) -> Any:
    """Unpickle ``content``. ``find(module, name)`` returns a class that may be built, or None; nothing is imported."""

    class Unpickler(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> object:
            found = _PLAIN.get(f"{module.replace('numpy._core', 'numpy.core')}.{name}") or find(module, name)
            if found is None:
                raise ValueError(f"it refers to {module}.{name}, which is not allowed there or not yet imported")
            if isinstance(found, type | FunctionType) and not hasattr(found, "__setstate__"):
                with suppress(TypeError):  # a built-in type, which nothing can change
                    found.__setstate__ = _Sealed(found)  # type: ignore[union-attr]
            return found

    if problem := impostor(content):
        raise MXNetError(f"cannot load {source}: {problem}")
    try:
        return Unpickler(io.BytesIO(content), encoding="latin-1").load()
    except (pickle.UnpicklingError, EOFError, MemoryError) as error:
        raise MXNetError(f"cannot load {source}: it is truncated, or is not a pickle ({error})") from error
    except Exception as error:
        raise MXNetError(f"cannot load {source}: {error}") from error
