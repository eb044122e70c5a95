"""LMDB databases, through the ``lmdb`` package. One is a folder, and its records come in the order of their keys."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from mixtape.core.errors import MXNetError
from mixtape.formats import files
from mixtape.system.extras import require

Records = Iterable[tuple[bytes, bytes]]
_ROOM = 1 << 40  # of address space, which the file takes up only as it grows


def _data_file(path: files.PathLike) -> Path:
    return Path(files.local(path), "data.mdb")


def exists(path: files.PathLike) -> bool:
    """Tell whether there is a database."""
    return _data_file(path).is_file()


@contextmanager
def _package(action: str, path: files.PathLike) -> Iterator[Any]:
    lmdb = require("lmdb", "lmdb")
    try:
        yield lmdb
    except lmdb.Error as error:
        raise MXNetError(f"cannot {action} the LMDB {path}: {error}") from error
    except OSError as error:
        raise files.file_error(action, path, error) from error


class _Opened:
    """A file that is open for reading. The package opens each only once in a process, so all our readers share this."""

    def __init__(self, lmdb: Any, file: Path) -> None:
        settings = {"subdir": False, "readonly": True, "lock": False}
        try:
            self.environment = lmdb.open(str(file), **settings)
        except lmdb.Error as error:
            if "already open" not in str(error):
                raise
            with tempfile.TemporaryDirectory() as folder:  # the program itself has it open
                self.environment = lmdb.open(shutil.copy(str(file), folder), **settings)
        pages = self.environment.info()["last_pgno"] + 1
        if file.stat().st_size < pages * self.environment.stat()["psize"]:  # reading past its end would be a crash
            raise lmdb.Error("it is truncated")


_opened: WeakValueDictionary[tuple[int, ...], _Opened] = WeakValueDictionary()


def read(path: files.PathLike) -> Iterator[tuple[bytes, bytes]]:
    """Yield each key and value."""
    with _package("read", path) as lmdb:
        with _data_file(path).open("rb") as file:
            if cause := files.impostor(file.read(256)):
                raise lmdb.Error(cause)
            status = os.fstat(file.fileno())
        identity = os.getpid(), status.st_dev, status.st_ino, status.st_mtime_ns
        opened = _opened.get(identity) or _opened.setdefault(identity, _Opened(lmdb, _data_file(path)))
        with opened.environment.begin() as transaction:
            yield from transaction.cursor()


def _put(environment: Any, records: Records) -> None:
    with environment.begin(write=True) as transaction:
        transaction.cursor().putmulti(records)


def append(path: files.PathLike, records: Records) -> None:
    """Add records, all or none of them."""
    with _package("add to", path) as lmdb, lmdb.open(files.local(path), map_size=_ROOM) as environment:
        _put(environment, records)


def write(path: files.PathLike, records: Records) -> None:
    """Replace a database by these records, or leave it as it was."""
    with _package("save", path) as lmdb:
        (target := _data_file(path)).parent.mkdir(exist_ok=True)
        with (
            tempfile.TemporaryDirectory(dir=target.parent) as folder,
            lmdb.open(folder, map_size=_ROOM, sync=False) as environment,
        ):
            _put(environment, records)
            with files.replacing(target) as file:
                environment.copyfd(file.fileno())
