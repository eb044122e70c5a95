"""Caffe2's own database file: records of two 32-bit lengths, a key and a value."""

import os
import struct
from collections.abc import Iterable, Iterator

from mixtape.core.errors import MXNetError
from mixtape.formats import files

_HEADER = struct.Struct("<ii")


def encoded(records: Iterable[tuple[bytes, bytes]]) -> Iterator[bytes]:
    """Yield the bytes of a file of these records."""
    for key, value in records:
        yield from (_HEADER.pack(len(key), len(value)), key, value)


def write(path: files.PathLike, records: Iterable[tuple[bytes, bytes]]) -> None:
    """Replace a file by these records, or leave it as it was."""
    with files.replacing(path) as file:
        file.writelines(encoded(records))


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


def exists(path: files.PathLike) -> bool:
    """Tell whether there is a database."""
    return os.path.isfile(files.local(path))
