"""Caffe2's own database file: records of two 32-bit lengths, a key and a value."""

import enum
import struct
from collections.abc import Iterable, Iterator

from caffe2._base.protos import raw
from mixtape.core.errors import MXNetError, MXValueError
from mixtape.formats import files
from mixtape.formats.growing import GrowingFile

_HEADER = struct.Struct("<ii")


def _encoded(records: Iterable[tuple[bytes, bytes]]) -> Iterator[bytes]:
    for key, value in records:
        yield from (_HEADER.pack(len(key), len(value)), key, value)


def write(path: files.PathLike, records: Iterable[tuple[bytes, bytes]]) -> None:
    """Replace a file by these records, or leave it as it was."""
    with files.replacing(path) as file:
        file.writelines(_encoded(records))


def read(path: files.PathLike) -> Iterator[tuple[bytes, bytes]]:
    """Yield each key and value."""
    content, position = files.read(path), 0
    if cause := files.impostor(content):
        raise MXNetError(f"cannot read {path}: {cause}")
    while position < len(content):
        start = position + _HEADER.size
        key_size, value_size = _HEADER.unpack_from(content, position) if start <= len(content) else (1, 1)
        end = start + key_size + value_size
        if key_size <= 0 or value_size < 0 or end > len(content):
            cause = f"the record at byte {position} does not fit in its {len(content)} bytes"
            raise MXNetError(f"cannot read {path}: it is truncated, or not a minidb file: {cause}")
        yield content[start : start + key_size], content[start + key_size : end]
        position = end


class Mode(enum.Enum):
    """What a database is opened for. ``write`` adds to the file, and ``new`` replaces it."""

    read = 0
    write = 1
    new = 2


class Cursor:
    """A position among a database's records."""

    def __init__(self, path: files.PathLike) -> None:
        self._records, self._position = list(read(path)), 0

    def seek_to_first(self) -> None:
        """Go to the first record."""
        self._position = 0

    def next(self) -> None:
        """Go to the next record."""
        self._position += 1

    def valid(self) -> bool:
        """Tell whether there is a record here."""
        return self._position < len(self._records)

    def key(self) -> bytes:
        """Return this record's key."""
        return self._records[self._position][0]

    def value(self) -> bytes:
        """Return this record's value."""
        return self._records[self._position][1]


class Transaction:
    """Adds records, each of which is in the file as soon as it is put."""

    def __init__(self, db: "DB") -> None:
        self._db = db

    def put(self, key: str | bytes, value: str | bytes) -> None:
        """Add a record."""
        if not key:
            raise MXValueError("a record's key cannot be empty")
        self._db._add(b"".join(_encoded([(raw(key), raw(value))])))

    def commit(self) -> None:
        """Keep the records so far, and delete the file that a new database replaces."""
        self._db.close()

    __del__ = commit


class DB:
    """An open database, as ``core.C.create_db`` gives it."""

    def __init__(self, db_type: str, path: files.PathLike, mode: Mode) -> None:
        if db_type.lower() != "minidb":
            raise MXValueError(f"db_type must be 'minidb', not {db_type!r}")
        self.path, self.mode = path, mode
        self._file = GrowingFile(path) if mode is Mode.new else None

    def _add(self, content: bytes) -> None:
        file = self._file = self._file or GrowingFile(self.path, append=True)
        try:
            file.write(content)
        except OSError:
            if file.replaces:
                file.undo()
            self.close()
            raise

    def new_cursor(self) -> Cursor:
        """Start reading."""
        return Cursor(self.path)

    def new_transaction(self) -> Transaction:
        """Start writing."""
        if self.mode is Mode.read:
            raise MXNetError(f"{self.path} is open for reading only")
        return Transaction(self)

    def close(self) -> None:
        """Close the file. A later record opens it again."""
        file, self._file = self._file, None
        if file:
            file.close()
