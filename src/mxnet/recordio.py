"""Reading and writing RecordIO files, and the records that hold a labelled image."""

from __future__ import annotations

import os
import weakref
from collections import namedtuple
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, BinaryIO, Self

import numpy as np

from mixtape.errors import MXNetError
from mixtape.formats import files, images, recordio, tables
from mixtape.formats.files import PathLike
from mxnet._api.feeding import host

IRHeader = namedtuple("IRHeader", ["flag", "label", "id", "id2"])
IRHeader.__doc__ = "An image's label and ids. ``flag`` is the label's length, or 0 if the label is a number."

# A forked child keeps its parent's unfinished files here: dropping them would delete them.
_inherited: list[ExitStack] = []


def _commit(outputs: ExitStack, owner: int) -> None:
    if os.getpid() == owner:
        outputs.close()
    else:
        _inherited.append(outputs)


class MXRecordIO:
    """A file of records to read (``flag="r"``) or write (``"w"``) in order. A new file appears on ``close``."""

    def __init__(self, uri: PathLike, flag: str) -> None:
        if flag not in ("r", "w"):
            raise ValueError(f"flag must be 'r' or 'w', not {flag!r}")
        self.uri, self.flag, self.writable, self.is_open = os.fspath(uri), flag, flag == "w", False
        self.open()

    def open(self) -> None:
        """Open the file, at its start."""
        self.close()
        self.pid, self._position = os.getpid(), 0
        if self.writable:
            self._outputs = ExitStack()
            self._finish = weakref.finalize(self, _commit, self._outputs, self.pid)
            self._start_files()
        else:
            self._reader = recordio.Reader(self.uri)
        self.is_open = True

    def _start_files(self) -> None:
        self._file = self._outputs.enter_context(files.replacing(self.uri))

    def close(self) -> None:
        """Close the file. One that was being written now takes its name."""
        if self.is_open:
            self.is_open = False
            if self.writable:
                self._finish()
            else:
                del self._reader

    def reset(self) -> None:
        """Go back to the start. A file that is being written starts again empty."""
        self.open()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: Any) -> None:
        if self.is_open and self.writable:
            self._outputs.__exit__(*exception)
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        if self.writable:
            raise MXNetError(f"a writer of {self.uri} cannot be pickled: its copy would overwrite the file")
        return vars(self)

    def _require(self, flag: str) -> None:
        if not self.is_open or self.flag != flag:
            raise MXNetError(f"{self.uri} is not open for {'reading' if flag == 'r' else 'writing'}")
        if self.writable and self.pid != os.getpid():
            raise MXNetError(f"only the process that opened {self.uri} can write to it")

    def _append(self, file: BinaryIO, content: bytes) -> int:
        try:
            return file.write(content)
        except OSError as error:
            self.is_open = False
            self._outputs.__exit__(type(error), error, error.__traceback__)  # keeps the earlier files
            raise

    def write(self, buf: bytes) -> None:
        """Add a record."""
        self._require("w")
        self._position += self._append(self._file, recordio.encode(bytes(memoryview(buf))))

    def read(self) -> bytes | None:
        """Return the next record, or None at the end."""
        self._require("r")
        record, self._position = self._reader.read(self._position)
        return record


class MXIndexedRecordIO(MXRecordIO):
    """A file of records with an index, by which they are read in any order, from any thread."""

    def __init__(self, idx_path: PathLike, uri: PathLike, flag: str, key_type: Callable[[Any], Any] = int) -> None:
        self.idx_path, self.key_type = os.fspath(idx_path), key_type
        super().__init__(uri, flag)

    def open(self) -> None:
        super().open()
        entries = [] if self.writable else tables.read_record_index(self.idx_path, self.key_type)
        if not (entries or self.writable) and os.path.getsize(self.uri):
            raise MXNetError(f"cannot read {self.idx_path}: it is empty, though {self.uri} is not")
        self.idx, self.keys = dict(entries), [key for key, _ in entries]

    def _start_files(self) -> None:
        self.fidx = self._outputs.enter_context(files.replacing(self.idx_path))
        super()._start_files()

    def seek(self, idx: Any) -> None:
        """Make the record with this key the next one."""
        self._require("r")
        self._position = self.idx[idx]

    def tell(self) -> int:
        """Return the offset of the next record."""
        return self._position

    def read_idx(self, idx: Any) -> bytes:
        """Return the record with this key."""
        self._require("r")
        record, self._position = self._reader.read(self.idx[idx])
        return self._reader.record_at(self.idx[idx]) if record is None else record

    def write_idx(self, idx: Any, buf: bytes) -> None:
        """Add a record under a key."""
        key, offset = self.key_type(idx), self._position
        if str(key).splitlines() != [str(key).strip()]:
            raise ValueError(f"an index cannot hold the key {key!r}")
        self.write(buf)
        self._append(self.fidx, f"{key}\t{offset}\n".encode())
        self.idx[key] = offset
        self.keys.append(key)


def pack(header: Any, s: bytes) -> bytes:
    """Make a record of an IRHeader and some bytes."""
    _, label, first_id, second_id = header
    return recordio.pack(host(label), first_id, second_id, bytes(memoryview(s)))


def unpack(s: bytes) -> tuple[IRHeader, bytes]:
    """Split a record into its IRHeader and the rest."""
    *header, content = recordio.unpack(s)
    return IRHeader(*header), content


def pack_img(header: Any, img: Any, quality: int = 95, img_fmt: str = ".jpg") -> bytes:
    """Make a record of an image in OpenCV's channel order, BGR. For PNG, ``quality`` is the compression, up to 9."""
    return pack(header, images.encode(images.swap_red_and_blue(host(img)), img_fmt, quality))


def unpack_img(s: bytes, iscolor: int = -1) -> tuple[IRHeader, np.ndarray]:
    """Return a record's IRHeader and its image as NumPy pixels: BGR (1), 2-D grey (0), or as stored (-1)."""
    header, content = unpack(s)
    pixels = images.decode(content, iscolor, f"the image of record {header.id}", upright=iscolor >= 0)
    return header, pixels[..., 0] if pixels.shape[2] == 1 else images.swap_red_and_blue(pixels)
