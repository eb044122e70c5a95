"""Reading and writing RecordIO files, and the records that hold a labelled image."""

import os
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, Self, cast

import numpy as np

from mixtape.core.errors import ArgumentError, MXNetError
from mixtape.formats import images, labels, recordio, tables
from mixtape.formats.files import PathLike
from mixtape.formats.growing import GrowingFile
from mxnet._types import ArrayLike
from mxnet.ndarray._feeding import host


class IRHeader(NamedTuple):
    """An image's label and ids. ``flag`` is the label's length, or 0 if the label is a number.

    Args:
        flag: The label's length, which ``pack`` fills in.
        label: A number, or a sequence of them.
        id, id2: Two integers that name the image. The second is mostly 0.

    Example:
        >>> mx.recordio.IRHeader(flag=0, label=7, id=42, id2=0).label
        7
    """

    flag: int
    label: Any
    id: int
    id2: int


Header = tuple[int, ArrayLike, int, int]  # an IRHeader, or its fields


class MXRecordIO:
    """A file or pipe of records to read (``flag="r"``) or write (``"w"``) in order.

    A record is in the file as soon as it is written. An earlier file comes back if a write or a ``with`` block fails.
    """

    _open_reader: Any = staticmethod(recordio.sequential_reader)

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
            self._outputs: list[GrowingFile] = []
            with self._or_abandon():
                self._outputs.extend(map(GrowingFile, self._paths()))
        else:
            self._reader = self._open_reader(self.uri)
        self.is_open = True

    def _paths(self) -> list[str]:
        return [self.uri]

    def _abandon(self) -> None:
        """Bring the earlier records back. If there were none, keep those that were written."""
        keeps = self.is_open and not self._outputs[-1].replaces
        self.is_open = False
        for file in self._outputs:
            file.close() if keeps else file.undo()

    @contextmanager
    def _or_abandon(self) -> Iterator[None]:
        try:
            yield
        except OSError:
            self._abandon()
            raise

    def close(self) -> None:
        """Close the file."""
        if self.is_open:
            self.is_open = False
            if self.writable:
                for file in self._outputs:
                    file.close()
            else:
                del self._reader

    def reset(self) -> None:
        """Go back to the start. A file that is being written starts again empty."""
        self.open()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self.is_open and self.writable and exception[0] is not None and self.pid == os.getpid():
            self._abandon()
        self.close()

    def __getstate__(self) -> dict[str, object]:
        if self.writable:
            raise MXNetError(f"a writer of {self.uri} cannot be pickled: its copy would overwrite the file")
        return vars(self)

    def _require(self, flag: str) -> None:
        if not self.is_open or self.flag != flag:
            raise ArgumentError(f"{self.uri} is not open for {'reading' if flag == 'r' else 'writing'}")
        if self.writable and self.pid != os.getpid():
            raise MXNetError(f"only the process that opened {self.uri} can write to it")

    def write(self, buf: bytes) -> None:
        """Add a record."""
        self._require("w")
        framed = recordio.encode(bytes(memoryview(buf)))
        with self._or_abandon():
            self._outputs[-1].write(framed)
        self._position += len(framed)

    def read(self) -> bytes | None:
        """Return the next record, or None at the end."""
        self._require("r")
        record, self._position = self._reader.read(self._position)
        return record


class _SeekingRecordIO(MXRecordIO):
    """Records that are read in any order, even from a pipe."""

    _open_reader = recordio.Reader


class MXIndexedRecordIO(_SeekingRecordIO):
    """A file of records with an index, by which they are read in any order, from any thread.

    Example:
        >>> records = mx.recordio.MXIndexedRecordIO("data.idx", "data.rec", "w")
        >>> records.write_idx(5, b"five")
        >>> records.write_idx(9, b"nine")
        >>> records.close()
        >>> mx.recordio.MXIndexedRecordIO("data.idx", "data.rec", "r").read_idx(9)
        b'nine'
    """

    def __init__(self, idx_path: PathLike, uri: PathLike, flag: str, key_type: Callable[..., Hashable] = int) -> None:
        self.idx_path, self.key_type = os.fspath(idx_path), key_type
        super().__init__(uri, flag)

    def open(self) -> None:
        super().open()
        entries = [] if self.writable else tables.read_record_index(self.idx_path, self.key_type)
        if not (entries or self.writable) and self._reader.read(0)[0] is not None:
            raise MXNetError(f"cannot read {self.idx_path}: it is empty, though {self.uri} is not")
        self._index(entries)

    def _index(self, entries: list[tuple[Hashable, int]]) -> None:
        self.idx, self.keys = dict(entries), [key for key, _ in entries]

    def _paths(self) -> list[str]:
        return [self.idx_path, self.uri]

    def seek(self, idx: Hashable) -> None:
        """Make the record with this key the next one."""
        self._require("r")
        self._position = self.idx[idx]

    def tell(self) -> int:
        """Return the offset of the next record."""
        return self._position

    def read_idx(self, idx: Hashable) -> bytes:
        """Return the record with this key."""
        if type(self).read is not MXRecordIO.read or type(self).seek is not MXIndexedRecordIO.seek:
            self.seek(idx)  # as a subclass may decrypt or decompress there; this way serves one thread only
            return cast(bytes, self.read())
        self._require("r")
        record, self._position = self._reader.read(self.idx[idx])
        return self._reader.record_at(self.idx[idx]) if record is None else record

    def write_idx(self, idx: Hashable, buf: bytes) -> None:
        """Add a record under a key."""
        key, offset = self.key_type(idx), self._position
        if str(key).splitlines() != [str(key).strip()]:
            raise ValueError(f"an index cannot hold the key {key!r}")
        self.write(buf)
        with self._or_abandon():
            self._outputs[0].write(f"{key}\t{offset}\n".encode())
        self.idx[key] = offset
        self.keys.append(key)


class _Examples(MXIndexedRecordIO):
    """An indexed reader whose keys reach every record, even where the index uses one of them again."""

    def _index(self, entries: list[tuple[Hashable, int]]) -> None:
        super()._index(entries)
        if len(self.idx) < len(entries):
            super()._index(labels.distinct(entries))


def pack(header: Header, s: bytes) -> bytes:
    """Make a record of an IRHeader and some bytes. A whole label that float32 cannot hold is refused.

    Example:
        >>> len(mx.recordio.pack(mx.recordio.IRHeader(0, 7, 42, 0), b"pixels"))  # the header takes 24 bytes
        30
    """
    _, label, first_id, second_id = header
    return recordio.pack(host(label), first_id, second_id, bytes(memoryview(s)))


def unpack(s: bytes) -> tuple[IRHeader, bytes]:
    """Split a record into its IRHeader and the rest.

    Example:
        >>> header, content = mx.recordio.unpack(mx.recordio.pack(mx.recordio.IRHeader(0, 7, 42, 0), b"pixels"))
        >>> header.label, header.id, content
        (7.0, 42, b'pixels')
    """
    *header, content = recordio.unpack(s)
    return IRHeader(*header), content


def pack_img(header: Header, img: ArrayLike, quality: int = 95, img_fmt: str = ".jpg") -> bytes:
    """Make a record of an image in OpenCV's channel order, BGR. For PNG, ``quality`` is the compression, up to 9.

    PNG and PPM keep uint16, and TIFF keeps any type.
    """
    return pack(header, images.encode(images.swap_red_and_blue(host(img)), img_fmt, quality))


def unpack_img(s: bytes, iscolor: int = -1) -> tuple[IRHeader, np.ndarray]:
    """Return a record's IRHeader and its image as NumPy pixels: BGR (1), 2-D grey (0), or as stored (-1).

    OpenCV's flags for any depth (2), any colour (4) and no rotation (128) can be added to 0 or 1.
    """
    header, content = unpack(s)
    pixels = images.decode(content, iscolor, f"the image of record {header.id}", images.Upright.PNG)
    return header, pixels[..., 0] if pixels.shape[2] == 1 else images.swap_red_and_blue(pixels)
