"""The one atomic writer, and the checks with which every reader starts."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from mixtape.errors import MXNetError

PathLike = str | os.PathLike[str]


class FileError(MXNetError, OSError):
    """A file could not be opened, read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """A file or its folder does not exist."""


def file_error(action: str, path: PathLike, error: OSError) -> FileError:
    """Restate the system's error with the path that the user gave."""
    kind = MissingFileError if isinstance(error, FileNotFoundError) else FileError
    return kind(f"cannot {action} {os.fspath(path)}: {error.strerror or error}")


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """Write a file that takes the place of ``path`` only once it is whole and on the disk."""
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.tmp")
    try:
        if target.exists() and not target.is_file():  # a pipe or a device must stay what it is
            with open(target, "wb") as file:
                yield file
            return
        with open(temporary, "xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        os.replace(temporary, target)
    except OSError as error:
        raise file_error("save", path, error) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def write(path: PathLike, content: bytes) -> None:
    """Replace a file's content, or leave it as it was."""
    with replacing(path) as file:
        file.write(content)


def read(path: PathLike) -> bytes:
    """Read a whole file."""
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise file_error("read", path, error) from error


def impostor(start: bytes) -> str | None:
    """Recognise what a failed download leaves in a model file's place, and say what it is."""
    text = start[:256].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if not start:
        return "it is empty (0 bytes)"
    if text.startswith(b"version https://git-lfs"):
        return "it is a Git LFS pointer, not the file itself; fetch that with `git lfs pull`"
    if text.startswith((b"<!doctype", b"<html", b"<head", b"<?xml")):
        return "it is an HTML or XML page, probably the error from a failed download"
    return None
