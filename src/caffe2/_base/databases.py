"""Databases of keys and values, whichever kind of file holds them."""

import enum
from collections.abc import Iterable, Iterator
from typing import Protocol

from caffe2._base import lmdb_files, minidb
from caffe2._base.protos import raw
from mixtape.core.errors import MXNetError, MXValueError
from mixtape.formats.files import PathLike
from mixtape.formats.growing import GrowingFile

Record = tuple[bytes, bytes]  # a key and a value


class Format(Protocol):
    """A module that reads and writes one kind of database."""

    def exists(self, path: PathLike) -> bool: ...

    def read(self, path: PathLike) -> Iterator[Record]: ...

    def write(self, path: PathLike, records: Iterable[Record]) -> None: ...


FORMATS: dict[str, Format] = {"minidb": minidb, "lmdb": lmdb_files}


def format_of(db_type: str) -> Format:
    """Return the module that reads and writes this kind of database."""
    if db_type.lower() not in FORMATS:
        raise MXValueError(f"db_type must be 'minidb' or 'lmdb', not {db_type!r}")
    return FORMATS[db_type.lower()]


class Mode(enum.Enum):
    """What a database is opened for. ``write`` adds to the file, and ``new`` replaces it."""

    read = 0
    write = 1
    new = 2


class Cursor:
    """A position among a database's records."""

    def __init__(self, db_type: str, path: PathLike) -> None:
        self._format, self._path = format_of(db_type), path
        self.seek_to_first()

    def supports_seek(self) -> bool:
        """Tell whether the records are in the order of their keys."""
        return self._format is lmdb_files

    def seek_to_first(self) -> None:
        """Go to the first record."""
        self._records = self._format.read(self._path)
        self.next()

    def seek(self, key: str | bytes) -> None:
        """Go to the first record whose key is not below this one."""
        if not self.supports_seek():
            raise MXNetError("a minidb file cannot be searched by key")
        self.seek_to_first()
        while self.valid() and self.key() < raw(key):
            self.next()

    def next(self) -> None:
        """Go to the next record."""
        self._record = next(self._records, None)

    def valid(self) -> bool:
        """Tell whether there is a record here."""
        return bool(self._record)

    def _current(self) -> Record:
        if self._record is None:
            raise MXNetError(f"the cursor is past the last record of {self._path}")
        return self._record

    def key(self) -> bytes:
        """Return this record's key."""
        return self._current()[0]

    def value(self) -> bytes:
        """Return this record's value."""
        return self._current()[1]


class Transaction:
    """Adds records. Each is in a minidb file as soon as it is put, and in an LMDB once they are committed."""

    def __init__(self, db: "DB") -> None:
        self._db = db

    def put(self, key: str | bytes, value: str | bytes) -> None:
        """Add a record."""
        if not key:
            raise MXValueError("a record's key cannot be empty")
        self._db._add(raw(key), raw(value))

    def commit(self) -> None:
        """Keep the records so far, and delete the file that a new database replaces."""
        self._db.close()

    __del__ = commit


class DB:
    """An open database, as ``core.C.create_db`` gives it."""

    def __init__(self, db_type: str, path: PathLike, mode: Mode) -> None:
        self.db_type, self.path, self.mode, self._is_lmdb = db_type, path, mode, format_of(db_type) is lmdb_files
        self._file = GrowingFile(path) if mode is Mode.new and not self._is_lmdb else None
        self._pending: list[Record] = []
        self._replaces_lmdb = mode is Mode.new and self._is_lmdb

    def _add(self, key: bytes, value: bytes) -> None:
        if self._is_lmdb:
            return self._pending.append((key, value))
        file = self._file = self._file or GrowingFile(self.path, append=True)
        try:
            file.write(b"".join(minidb.encoded([(key, value)])))
        except OSError:
            if file.replaces:
                file.undo()
            self.close()
            raise

    def new_cursor(self) -> Cursor:
        """Start reading."""
        return Cursor(self.db_type, self.path)

    def new_transaction(self) -> Transaction:
        """Start writing."""
        if self.mode is Mode.read:
            raise MXNetError(f"{self.path} is open for reading only")
        return Transaction(self)

    def close(self) -> None:
        """Close the file. A later record opens it again."""
        file, self._file, pending, self._pending = self._file, None, self._pending, []
        if file:
            file.close()
        if pending or self._replaces_lmdb:
            (lmdb_files.write if self._replaces_lmdb else lmdb_files.append)(self.path, pending)
            self._replaces_lmdb = False
