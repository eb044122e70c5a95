"""How results and errors travel from a worker process to its parent."""

import io
import mmap
import os
import pickle
import tempfile
import traceback
from collections.abc import Sequence
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import torch

from mixtape.core.array import Array, wrap
from mixtape.core.context import CPU

WORTH_MAPPING = 2**20  # bytes


def _rebuild(values: np.ndarray, numpy: bool) -> Array:
    return wrap(torch.from_numpy(values), CPU, numpy)


class Stacked(NamedTuple):
    """A worker process may return this for the stack of some arrays, and spare itself the copy."""

    arrays: Sequence[Array]
    numpy: bool


class Pickler(pickle.Pickler):
    """Writes large arrays to a file straight from their memory, each on pages of its own."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._rest = file, io.BytesIO()
        super().__init__(self._rest, 5)

    def _put(self, *parts: Any) -> slice:
        start = self._file.seek(self._file.tell() + -self._file.tell() % mmap.PAGESIZE)
        return slice(start, start + sum(map(self._file.write, parts)))

    def persistent_id(self, value: object) -> object:
        if type(value) is not Stacked:
            return None
        parts = [array._numpy() for array in value.arrays]
        return self._put(*[part.data for part in parts]), parts[0].dtype, (len(parts), *parts[0].shape), value.numpy

    def reducer_override(self, value: Any) -> Any:
        if not is_plain(value):
            return NotImplemented
        if value._tensor.nbytes >= WORTH_MAPPING:
            return _unstacked, (Stacked([value], value._is_numpy),)
        return _rebuild, (value._numpy(), value._is_numpy)

    def write(self, value: object) -> slice:
        """Say where the pickle itself lies."""
        self.dump(value)
        return self._put(self._rest.getbuffer())


def is_plain(value: Any) -> bool:
    """Tell whether a value is a dense array that NumPy can see as it is."""
    return type(value) in (Array._kinds["default"], Array._kinds["numpy"]) and value._tensor.dtype != torch.bfloat16


def _unstacked(stack: Array) -> Array:
    return wrap(stack._tensor[0], CPU, stack._is_numpy)


class Unpickler(pickle.Unpickler):
    """Maps the file, so that no large array is copied. Unlike ``mmap``, PyTorch holds no descriptor for that."""

    def __init__(self, descriptor: int, place: slice) -> None:
        self._content = torch.from_file(f"/dev/fd/{descriptor}", size=place.stop, dtype=torch.uint8).numpy()
        super().__init__(io.BytesIO(self._content[place].data))

    def persistent_load(self, pid: tuple[slice, np.dtype, tuple[int, ...], bool]) -> Array:
        place, dtype, shape, numpy = pid
        return _rebuild(self._content[place].view(dtype).reshape(shape), numpy)


def portable(error: BaseException) -> BaseException:
    """Note where a worker failed, in an exception that survives pickling."""
    where = "In a worker process:\n" + "".join(traceback.format_exception(error)).rstrip()
    try:
        copy = pickle.loads(pickle.dumps(error))
        if str(copy) != str(error):
            raise ValueError
    except Exception:
        copy = _Rebuilt(error)
    copy.add_note(where)
    return copy


class _Rebuilt(Exception):
    """Unpickles as an exception whose constructor pickle cannot call, or as its nearest importable base."""

    def __init__(self, error: BaseException) -> None:
        super().__init__(str(error))
        self._kind = next(kind for kind in type(error).__mro__ if "<locals>" not in kind.__qualname__)

    def __reduce__(self) -> tuple[object, ...]:
        return _bare_exception, (self._kind, self.args), {"__notes__": self.__notes__}


def _bare_exception(kind: type[BaseException], args: tuple[object, ...]) -> BaseException:
    error = kind.__new__(kind)
    error.args = args
    return error


def nameless_file() -> BinaryIO:
    """Results travel in these. They vanish with their last holder, however that ends."""
    return open(os.memfd_create("batch"), "w+b") if hasattr(os, "memfd_create") else tempfile.TemporaryFile()
