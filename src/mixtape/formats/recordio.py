"""RecordIO: byte strings one after another, each behind a marker and a length, padded to four bytes.

A record that holds the marker on a four-byte boundary is stored in parts, cut where the marker was.
"""

import os
import shutil
import stat
import struct
import tempfile
import threading
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import ArrayLike

from mixtape.core.errors import MXNetError, MXValueError
from mixtape.formats import files, labels

_MARKER = struct.pack("<I", 0xCED7230A)
_LENGTH_BITS = 29
_GLANCE = 4096  # a record within so many bytes takes one call of the system
_WHOLE, _FIRST, _MIDDLE, _LAST = range(4)
_HEADER = struct.Struct("<IfQQ")


def encode(record: bytes) -> bytes:
    """Frame one record."""
    if len(record) >> _LENGTH_BITS:
        raise MXValueError(f"a record must be smaller than 512 MiB, not {len(record)} bytes")
    words = np.frombuffer(record, "S4", len(record) // 4)
    cuts = (np.flatnonzero(words == _MARKER) * 4).tolist()
    parts = [record[start + 4 : end] for start, end in zip([-4, *cuts], [*cuts, len(record)])]
    kinds = [_FIRST, *[_MIDDLE] * (len(cuts) - 1), _LAST] if cuts else [_WHOLE]
    framed = [_MARKER + struct.pack("<I", kind << _LENGTH_BITS | len(part)) + part for kind, part in zip(kinds, parts)]
    return b"".join(framed) + bytes(-len(record) % 4)


class Reader:
    """An open file of records. It keeps no position, so threads and forked processes can share it.

    All that a pipe gives is first copied to a temporary file.
    """

    _descriptor = -1
    _start = 0  # of the bytes that can still be read

    def __init__(self, path: files.PathLike) -> None:
        self.path, self._seeking = os.fspath(path), threading.Lock()
        try:
            with open(files.local(path), "rb") as file:
                self._piped = not stat.S_ISREG(os.fstat(file.fileno()).st_mode)
                self._descriptor = self._copy(file) if self._piped else os.dup(file.fileno())
        except OSError as error:
            raise files.file_error("read", path, error) from error

    def _copy(self, pipe: BinaryIO) -> int:
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(pipe, copy)
            return os.dup(copy.fileno())

    def __del__(self, close: Callable[[int], None] = os.close) -> None:
        if self._descriptor >= 0:
            close(self._descriptor)

    def __reduce__(self) -> tuple[object, ...]:
        if self._piped:
            raise MXNetError(f"a reader of the pipe {self.path} cannot be pickled: its copy could not read it again")
        return Reader, (self.path,)

    def _size(self, wanted: int) -> int:
        """Tell how many bytes there are; any number from ``wanted`` on will do if there are that many."""
        return os.fstat(self._descriptor).st_size

    def _bytes(self, count: int, offset: int) -> bytes:
        if hasattr(os, "pread"):
            return os.pread(self._descriptor, count, offset)
        with self._seeking:  # Windows, which cannot fork either, so only threads share the position
            os.lseek(self._descriptor, offset, os.SEEK_SET)
            return os.read(self._descriptor, count)

    def _damaged(self, offset: int, problem: str) -> MXNetError:
        cause = (not self._start and files.impostor(self._bytes(256, 0))) or f"the record at byte {offset} {problem}"
        return MXNetError(f"cannot read records from {self.path}: {cause}")

    def _parts(self, offset: int) -> tuple[list[tuple[int, int]], int]:
        """Find where the parts of a record start and how long they are, and where the next record starts."""
        size, position = self._size(offset + 1), offset
        parts: list[tuple[int, int]] = []
        if not 0 <= offset <= size:
            raise self._damaged(offset, f"lies outside the file's {size} bytes: it is truncated, or has another index")
        while parts or position < size:
            frame = self._bytes(8, position)
            if not _MARKER.startswith(frame[:4]):
                raise self._damaged(offset, "lacks RecordIO's marker: the file is damaged, or of another kind")
            kind, length = divmod(int.from_bytes(frame[4:], "little"), 1 << _LENGTH_BITS)
            end = position + 8 + length + -length % 4
            if end > size and end > (size := self._size(end)):
                raise self._damaged(offset, f"is truncated: it needs {end} bytes, and the file has {size}")
            if kind not in ((_MIDDLE, _LAST) if parts else (_WHOLE, _FIRST)):
                raise self._damaged(offset, "is damaged: its parts are out of order")
            parts.append((position + 8, length))
            position = end
            if kind in (_WHOLE, _LAST):
                break
        return parts, position

    def read(self, offset: int) -> tuple[bytes | None, int]:
        """Return the record at an offset, or None at the end, and the next offset."""
        parts, end = self._parts(offset)
        record = _MARKER.join([self._bytes(length, start) for start, length in parts])
        return record if parts else None, end

    def record_at(self, offset: int) -> bytes:
        """Return a record that must be there."""
        start = self._bytes(_GLANCE, offset) if 0 <= offset < 2**62 else b""
        length = int.from_bytes(start[4:8], "little")  # huge, for a record in parts
        if start.startswith(_MARKER) and 8 + length + -length % 4 <= len(start):
            return start[8 : 8 + length]
        record = self.read(offset)[0]
        if record is None:
            raise self._damaged(offset, "is missing: the file is truncated, or has another index")
        return record

    def offsets(self) -> Iterator[int]:
        """Find every record without reading it."""
        offset = 0
        while (found := self._parts(offset))[0]:
            yield offset
            offset = found[1]


class _Stream(Reader):
    """A pipe whose records are read once, in order, as they come. Only the current one is kept."""

    def __init__(self, path: files.PathLike) -> None:
        self._held = bytearray()
        super().__init__(path)

    def _copy(self, pipe: BinaryIO) -> int:
        return os.dup(pipe.fileno())

    def _size(self, wanted: int) -> int:
        while self._start + len(self._held) < wanted and (more := os.read(self._descriptor, 1 << 16)):
            self._held += more
        return self._start + len(self._held)

    def _bytes(self, count: int, offset: int) -> bytes:
        self._size(offset + count)
        start = offset - self._start
        return bytes(self._held[start : start + count])

    def read(self, offset: int) -> tuple[bytes | None, int]:
        del self._held[: offset - self._start]
        self._start = offset
        return super().read(offset)


def sequential_reader(path: files.PathLike) -> Reader:
    """Open records that will be read from first to last, for which a pipe need not be copied."""
    return Reader(path) if os.path.isfile(files.local(path)) else _Stream(path)


def pack(label: ArrayLike, first_id: int, second_id: int, content: bytes) -> bytes:
    """Put a label, which is a number or a vector, and two ids in front of an image's bytes."""
    values = labels.cast(label, "<f4", "a record holds no other type, so split it, or keep it in id or id2")
    if not values.ndim:
        return _HEADER.pack(0, float(values), first_id, second_id) + content
    return _HEADER.pack(values.size, 0, first_id, second_id) + values.tobytes() + content


def unpack(record: bytes) -> tuple[int, Any, int, int, bytes]:
    """Undo ``pack``. The first value is the length of the label, or 0 if that is a number."""
    end = _HEADER.size + 4 * int.from_bytes(record[:4], "little")
    if end > len(record):
        raise MXValueError(f"a record of {len(record)} bytes cannot hold its header and labels, which need {end}")
    count, label, first_id, second_id = _HEADER.unpack_from(record)
    if count:
        label = np.frombuffer(record, "<f4", count, _HEADER.size).copy()
    return count, label, first_id, second_id, record[end:]
