"""The one atomic writer, and the checks with which every reader starts."""

import os
import secrets
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from mixtape.core.errors import MXNetError
from mixtape.formats import held, staging

PathLike = str | os.PathLike[str]


class FileError(MXNetError, OSError):
    """A file could not be opened, read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """A file or its folder does not exist."""


def local(path: PathLike) -> str:
    """Return the path that a ``file://`` address stands for. As in MXNet, its host is dropped and ``%`` is literal."""
    name = os.fsdecode(path)
    if name.startswith(("s3://", "hdfs://", "viewfs://", "azure://", "http://", "https://")):
        raise FileError(f"cannot open {name}: only local files are supported; mount the storage, or copy the file")
    return "/" + name.removeprefix("file://").partition("/")[2] if name.startswith("file://") else name


def file_error(action: str, path: PathLike, error: OSError) -> FileError:
    """Restate the system's error with the path that the user gave."""
    if isinstance(error, FileError):
        return error
    missing = isinstance(error, FileNotFoundError)
    advice = staging.advice(Path(os.path.realpath(local(path)))) if missing else ""
    message = f"cannot {action} {os.fspath(path)}: {error.strerror or error}{advice}"
    return (MissingFileError if missing else FileError)(message)


def check_replaceable(target: Path) -> None:
    """Refuse a write-protected file, which a rename would not."""
    if os.path.exists(target) and not os.access(target, os.W_OK):
        raise PermissionError("it is write-protected")


class _Saving(threading.local):
    stage: staging.Stage | None = None


_saving = _Saving()


@contextmanager
def together() -> Iterator[None]:
    """Make one save of all files that this thread saves in the block: old and new ones are never seen side by side.

    They take their names in the order of writing, so write last the file without which no other is used: the graph.
    """
    if _saving.stage is not None:
        yield
        return
    stage = _saving.stage = staging.Stage()
    try:
        yield
        try:
            stage.commit()
        except OSError as error:
            raise file_error("save", " and ".join(map(str, stage.targets)), error) from error
    finally:
        _saving.stage = None
        stage.clear()


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """Write a file that takes the place of ``path`` only once it is whole and on the disk."""
    name, stage = local(path), _saving.stage
    target = Path(os.path.realpath(name))
    temporary = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.tmp") if target.name else target
    try:
        if os.path.exists(name) and not target.is_file():  # a pipe, a device or a file with no name stays what it is
            with open(name, "wb") as file:
                yield file
            return
        check_replaceable(target)
        with open(temporary, "xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(target, temporary)  # at once, so that a private file's content never lies open
            yield file
            file.flush()
            os.fsync(file.fileno())
        if held.is_held(target):
            held.overwrite(target, temporary)
        elif stage is None:
            os.replace(temporary, target)
        else:
            stage.add(temporary, target)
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
        return Path(local(path)).read_bytes()
    except OSError as error:
        raise file_error("read", path, error) from error


def unpacking_limit(file_size: int) -> int:
    """Return how many bytes of memory a compressed file may fill."""
    return max(256 << 20, 100 * file_size)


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
