"""MXNet's array files (``.params``, ``.nd``), in every version. MXNet 2.0's are ``.npz`` archives."""

import math
import struct
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from mixtape.core import dtypes
from mixtape.core.context import CPU, Context
from mixtape.core.errors import MXNetError
from mixtape.core.mode import mode
from mixtape.formats import files, npz, sparse_parts

_FILE_MAGIC = 0x112
MAGICS = (struct.pack("<Q", _FILE_MAGIC), *npz.MAGICS)
# Before V1 a record starts with its rank. V2 adds storage types; in V3 a shape may be () or hold a 0.
_V1, _V2, _V3 = 0xF993FAC8, 0xF993FAC9, 0xF993FACA
MAX_RANK = 32


class _Reader:
    """Checks every size against the bytes that are left before it allocates anything."""

    def __init__(self, content: bytes) -> None:
        self._content, self._at = memoryview(content), 0

    def take(self, size: int) -> memoryview:
        if size > len(self._content) - self._at:
            raise ValueError(f"it is truncated: {size} bytes are needed at byte {self._at} of {len(self._content)}")
        self._at += size
        return self._content[self._at - size : self._at]

    def number(self, code: str) -> int:
        return int(struct.unpack("<" + code, self.take(struct.calcsize("<" + code)))[0])

    def shape(self, rank: int | None = None, code: str = "q") -> tuple[int, ...]:
        rank = self.number("i") if rank is None else rank
        if not -1 <= rank <= MAX_RANK:
            raise ValueError(f"an array has {rank} dimensions; the limit is {MAX_RANK}")
        shape = tuple(self.number(code) for _ in range(rank)) if rank >= 0 else (0,)
        if min(shape, default=0) < 0 or math.prod(size or 1 for size in shape) >= 2**60:
            raise ValueError(f"an array has the impossible shape {shape}")
        return shape

    def dtype(self) -> torch.dtype:
        code = self.number("i")
        if code not in dtypes.BY_CODE:
            raise ValueError(f"an array has the unknown type code {code}")
        return dtypes.BY_CODE[code]

    def values(self, dtype: torch.dtype, shape: tuple[int, ...]) -> Tensor:
        raw = self.take(math.prod(shape) * dtype.itemsize)
        tensor = torch.empty(shape, dtype=dtype)
        bytes_of(tensor)[:] = raw
        return tensor.view(torch.uint8) != 0 if dtype is torch.bool else tensor

    def array(self) -> tuple[Tensor, Context]:
        version = self.number("I")
        stype = self.number("i") if version in (_V2, _V3) else 0
        if stype not in (-1, 0, 1, 2):
            raise ValueError(f"an array has the unknown storage type {stype}")
        if stype > 0:
            self.shape()  # of the values; MXNet writes it before it waits for the array, so it is often stale
        rank = self.number("i") if version in (_V1, _V2, _V3) else version
        shape = self.shape(rank, "q" if version in (_V1, _V2, _V3) else "I")
        if rank < (0 if version == _V3 else 1):  # an array that was never given a shape
            return torch.zeros(0), CPU
        ctx = Context(Context.devtype2str.get(self.number("i"), "cpu"), self.number("i"))
        dtype = self.dtype()
        if stype <= 0:
            return self.values(dtype, shape), ctx
        parts = [(self.dtype(), self.shape()) for _ in range(stype)]
        count = math.prod(parts[-1][1]) if parts[-1][1] else 0
        values = self.values(dtype, (count,) if stype == 2 else (count, *shape[1:]))
        *indptr, indices = (self.values(kind, sizes or (0,)) for kind, sizes in parts)
        return sparse_parts.join(values, indptr[0] if indptr else None, indices, shape), ctx


def bytes_of(tensor: Tensor) -> np.ndarray:
    """Give the bytes of the values in row-major order, as a view where they lie so on the CPU."""
    flat = tensor.reshape(-1).contiguous() if tensor.numel() else torch.empty(0, dtype=tensor.dtype)
    return flat.as_strided(flat.shape, (1,)).view(torch.uint8).numpy(force=True)


def _shape_bytes(shape: Sequence[int]) -> bytes:
    return struct.pack(f"<i{len(shape)}q", len(shape), *shape)


def _record(tensor: Tensor, ctx: Context) -> Iterator[bytes | memoryview]:
    values, parts = tensor, []
    if tensor.is_sparse:
        values, indptr, indices = sparse_parts.split(tensor)
        parts = [indices] if indptr is None else [indptr, indices]
    # MXNet reads V3 only under NumPy's shapes, and V2 only without them.
    numpy_shapes = not parts and (mode.np_shape or not tensor.ndim)
    yield struct.pack("<Ii", _V3 if numpy_shapes else _V2, len(parts))
    if parts:
        yield _shape_bytes(values.shape)
    yield _shape_bytes(tensor.shape) + struct.pack("<iii", ctx.device_typeid, ctx.device_id, dtypes.CODES[tensor.dtype])
    for part in parts:
        yield struct.pack("<i", dtypes.CODES[part.dtype]) + _shape_bytes(part.shape)
    yield from (bytes_of(part).data for part in (values, *parts))


def encode_array(tensor: Tensor, ctx: Context) -> bytes:
    """Write one array's record, as pickles hold it."""
    return b"".join(_record(tensor, ctx))


def decode_array(content: bytes) -> tuple[Tensor, Context]:
    """Read one array's record, with the context that it was saved from."""
    try:
        return _Reader(content).array()
    except ValueError as error:
        raise MXNetError(f"cannot load a pickled array: {error}") from None


def save(path: files.PathLike, tensors: Sequence[Tensor], names: Sequence[str] = ()) -> None:
    """Save arrays, with a name each or with none."""
    with files.replacing(path) as file:
        file.write(struct.pack("<QQQ", _FILE_MAGIC, 0, len(tensors)))
        for tensor in tensors:
            file.writelines(_record(tensor, CPU))
        file.write(struct.pack("<Q", len(names)))
        for name in map(str.encode, names):
            file.write(struct.pack("<Q", len(name)) + name)


def _decode(content: bytes) -> tuple[list[Tensor], list[str]]:
    if not struct.pack("<Q", _FILE_MAGIC).startswith(content[:8]):
        kind = "; it looks like JSON, perhaps the graph file" if content[:20].lstrip().startswith(b"{") else ""
        raise ValueError(f"it is not an MXNet array file{kind}")
    reader = _Reader(content)
    reader.take(16)
    tensors = [reader.array()[0] for _ in range(reader.number("Q"))]
    if (count := reader.number("Q")) not in (0, len(tensors)):
        raise ValueError(f"it has {len(tensors)} arrays but {count} names")
    return tensors, [str(reader.take(reader.number("Q")), "utf-8") for _ in range(count)]


def decode(content: bytes, source: str) -> tuple[list[Tensor], list[str]]:
    """Read a file's content into CPU tensors and their names, if it has any. ``source`` names it in errors."""
    try:
        if cause := files.impostor(content):
            raise ValueError(cause)
        return npz.decode(content) if content.startswith(npz.MAGICS) else _decode(content)
    except ValueError as error:
        raise MXNetError(f"cannot load {source}: {error}") from None


def load(path: files.PathLike) -> tuple[list[Tensor], list[str]]:
    """Read a file into CPU tensors and their names, if it has any."""
    return decode(files.read(path), str(path))
