"""Files that are written a record at a time, and of which a killed writer leaves every record so far."""

import itertools
import os
import shutil
from contextlib import suppress
from io import FileIO
from multiprocessing.util import Finalize
from pathlib import Path

from mixtape.formats import files, held


def _finish(file: FileIO, earlier: Path | None) -> None:
    with file:
        if earlier:
            os.fsync(file.fileno())
            earlier.unlink(missing_ok=True)


class GrowingFile:
    """A file that is written under its own name, without a buffer.

    Unless ``append`` is set, an earlier file waits beside it as ``.NAME.earlier1`` until this one is closed or dropped.
    """

    def __init__(self, path: files.PathLike, append: bool = False) -> None:
        path = files.local(path)
        self._path, self._target = path, Path(os.path.realpath(path))
        self._earlier: Path | None = None
        try:
            if not append and self._target.is_file():  # a pipe, a device or a file with no name stays what it is
                files.check_replaceable(self._target)
                names = (self._target.with_name(f".{self._target.name[:50]}.earlier{n}") for n in itertools.count(1))
                put_aside = shutil.copy if held.is_held(self._target) else os.rename
                put_aside(self._target, earlier := next(name for name in names if not name.exists()))
                self._earlier = earlier
            self._file = FileIO(path, "a" if append else "w")
            if self._earlier:
                shutil.copymode(self._earlier, self._target)
        except OSError as error:
            if self._earlier:
                self._earlier.replace(self._target)
            raise files.file_error("save", path, error) from error
        self._size = os.fstat(self._file.fileno()).st_size
        # Unlike weakref's, this finalizer runs when a worker process ends, and never in a child that inherited it.
        self._finish = Finalize(self, _finish, (self._file, self._earlier), exitpriority=0)

    @property
    def replaces(self) -> bool:
        """Whether there was an earlier file."""
        return self._earlier is not None

    def write(self, content: bytes) -> None:
        """Add all of the bytes, or none of them."""
        rest = memoryview(content)
        try:
            while rest:
                rest = rest[self._file.write(rest) :]
        except OSError as error:
            with suppress(OSError):
                self._file.truncate(self._size)
            raise files.file_error("save", self._path, error) from error
        self._size += len(content)

    def close(self) -> None:
        """Keep what was written, and delete the earlier file."""
        try:
            self._finish()
        except OSError as error:
            raise files.file_error("save", self._path, error) from error

    def undo(self) -> None:
        """Delete what was written, and put any earlier file back."""
        if self._finish.still_active():
            self._finish.cancel()
            self._file.close()
            if self._earlier:
                self._earlier.replace(self._target)
            elif self._target.is_file():
                self._target.unlink()
