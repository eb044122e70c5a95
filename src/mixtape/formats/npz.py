"""NumPy's ``.npy`` and ``.npz`` files, without pickle. MXNet 2.0 keeps its parameters in them.

A sparse array is a folder in the archive: ``format``, ``shape``, ``data``, ``indices`` and, for ``csr``, ``indptr``.
"""

import io
import math
import re
import tokenize
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import IO

import numpy as np
import torch
from torch import Tensor

from mixtape.core import dtypes
from mixtape.formats import files, sparse_parts

_NPY = b"\x93NUMPY"
MAGICS = (b"PK\x03\x04", b"PK\x05\x06", _NPY)
_MAX_HEADER, _CHUNK = 1 << 14, 4 << 20
# Not left to NumPy, since MXNet writes this header malformed.
_FORMAT = re.compile(rb"\x93NUMPY.{4}\{'descr': '[|<][sSU][^\n]*\n([a-z_\0]+)", re.DOTALL)


class _Unpacker:
    """Reads arrays piece by piece into their final memory, and counts what they fill."""

    def __init__(self, file_size: int) -> None:
        self._left = self._limit = files.unpacking_limit(file_size)

    def _spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise ValueError(
                f"it unpacks to more than {self._limit >> 20} MiB, the limit for a file of its size; "
                "if you trust it, save it again without compression"
            )

    def array(self, opened: Callable[[], IO[bytes]], available: int) -> Tensor:
        with opened() as stream:
            header = io.BytesIO(stream.read(_MAX_HEADER))
        old = np.lib.format.read_magic(header) == (1, 0)
        read_header = np.lib.format.read_array_header_1_0 if old else np.lib.format.read_array_header_2_0
        shape, fortran, dtype = read_header(header)
        element, size = dtypes.to_torch(dtype), math.prod(shape) * dtype.itemsize
        if size > available - header.tell():
            raise ValueError(f"it is truncated: an array of shape {shape} has only {available - header.tell()} bytes")
        if fortran or not dtype.isnative:
            self._spend(size)  # on the copy below
        memory = np.zeros(size, np.uint8)
        with opened() as stream:
            stream.read(header.tell())
            for start in range(0, size, _CHUNK):
                piece = np.frombuffer(stream.read(min(_CHUNK, size - start)), np.uint8)
                if len(piece) < min(_CHUNK, size - start):
                    raise EOFError(f"an array of shape {shape} ends early")
                if piece.any():  # zeros that are never written take no memory
                    self._spend(len(piece))
                    memory[start : start + _CHUNK] = piece
            while stream.read(_CHUNK):  # the checksum is compared at the end
                pass
        stored = np.dtype("<i2") if element is torch.bfloat16 else dtype
        values = memory.view(stored).reshape(shape, order="F" if fortran else "C")
        tensor = torch.from_numpy(values.astype(stored.newbyteorder("="), order="C", copy=False))
        return tensor.view(element)


def _sparse_format(archive: zipfile.ZipFile, member: str) -> str | None:
    with archive.open(member) as stream:
        match = _FORMAT.fullmatch(stream.read(_MAX_HEADER))
    return match[1].replace(b"\0", b"").decode() if match else None


def _named_arrays(archive: zipfile.ZipFile, unpacker: _Unpacker) -> Iterator[tuple[str, Tensor]]:
    members = {info.filename: info for info in archive.infolist() if not info.filename.endswith("/")}
    for member, info in members.items():
        if not member.endswith(".npy"):
            raise ValueError(f"it is a ZIP archive of other things than NumPy's arrays, such as {member!r:.200}")
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others unpack without a bound
            raise ValueError(f"{member!r:.200} is compressed by another method than NumPy's, which is deflate")

    def read(member: str) -> Tensor:
        if member not in members:
            raise ValueError(f"a sparse array lacks its part {member!r:.200}")
        return unpacker.array(partial(archive.open, member), members[member].file_size)

    folders = {
        member.removesuffix("format.npy"): stype
        for member in members
        if member.rpartition("/")[2] == "format.npy" and (stype := _sparse_format(archive, member))
    }
    for member in members:
        name, slash, part = member.removesuffix(".npy").rpartition("/")
        stype = folders.get(folder := name + slash)
        if stype is None or part not in ("format", "shape", "data", "indices", "indptr", "_is_array"):
            yield folder + part, read(member)
        elif stype not in ("csr", "row_sparse"):
            raise ValueError(f"it holds a sparse array in the format {stype!r:.200}; only csr and row_sparse load")
        elif part == "format":
            values, indices, shape = (read(f"{folder}{each}.npy") for each in ("data", "indices", "shape"))
            indptr = read(f"{folder}indptr.npy") if stype == "csr" else None
            yield name, sparse_parts.join(values, indptr, indices, shape.long().flatten().tolist())


def decode(content: bytes) -> tuple[list[Tensor], list[str]]:
    """Read the arrays and their names; a ``.npy`` file has one array and no name. Raises ValueError with the cause."""
    unpacker = _Unpacker(len(content))
    try:
        if content.startswith(_NPY):
            return [unpacker.array(partial(io.BytesIO, content), len(content))], []
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            named = dict(_named_arrays(archive, unpacker))
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError) as error:
        raise ValueError(f"the archive is damaged or truncated ({error})") from None
    except (RuntimeError, TypeError, OverflowError, MemoryError, SyntaxError, tokenize.TokenError) as error:
        raise ValueError(str(error)) from None
    return list(named.values()), list(named)


def _as_numpy(tensor: Tensor) -> np.ndarray:
    if tensor.dtype is torch.bfloat16:
        return tensor.view(torch.int16).numpy(force=True).view(dtypes.BFLOAT16)
    return tensor.numpy(force=True)


def _members(name: str, tensor: Tensor) -> dict[str, np.ndarray]:
    if not tensor.is_sparse:
        return {name: _as_numpy(tensor)}
    parts = dict(zip(("data", "indptr", "indices"), sparse_parts.split(tensor)), shape=torch.tensor(tensor.shape))
    members = {f"{name}/{part}": _as_numpy(values) for part, values in parts.items() if values is not None}
    return members | {f"{name}/format": np.array(b"row_sparse" if parts["indptr"] is None else b"csr")}


def _write(file: IO[bytes], array: np.ndarray) -> None:
    np.save(file, np.asarray(array, order="C"), allow_pickle=False)


def save_one(path: files.PathLike, tensor: Tensor) -> None:
    """Save a dense array as ``.npy``."""
    with files.replacing(path) as file:
        _write(file, _as_numpy(tensor))


def save(path: files.PathLike, tensors: Mapping[str, Tensor]) -> None:
    """Save named arrays as ``.npz``."""
    written = set()
    # Not np.savez, which takes some names for its own arguments.
    with files.replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name, tensor in tensors.items():
            for member, array in _members(name, tensor).items():
                if member in written:
                    raise ValueError(f"cannot save {path}: {member!r} names both an array and a part of a sparse one")
                written.add(member)
                _write(content := io.BytesIO(), array)
                archive.writestr(f"{member}.npy", content.getvalue())
