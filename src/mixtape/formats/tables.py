"""Files of examples: CSV, LibSVM, image lists, record indices, and MNIST's IDX."""

import codecs
import gzip
import io
import math
import os
import re
import string
import zlib
from array import array
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from operator import lt
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import DTypeLike
from torch import Tensor

from mixtape.core import storage
from mixtape.core.errors import MXValueError
from mixtape.formats import csv_rows, files
from mixtape.formats.files import PathLike

_PAIR = np.dtype([("index", np.int64), ("value", np.float32)])
_REFUSES_FRACTIONS = np.lib.NumpyVersion(np.__version__) >= "2.3.0"  # before, loadtxt reads 1.5 as the integer 1


def members(path: PathLike) -> list[Path]:
    """List the files that a path stands for: itself, a folder's visible files, or several joined by semicolons."""
    name = files.local(path)
    if os.path.isdir(name):
        return sorted(file for file in Path(name).iterdir() if file.is_file() and not file.name.startswith("."))
    parts = [part for part in os.fspath(path).split(";") if part]
    return [Path(name)] if os.path.exists(name) or len(parts) < 2 else [file for x in parts for file in members(x)]


@contextmanager
def _lines(
    path: PathLike, expected: str, encoding: str = "utf-8", blanks: str | None = None, errors: str = "strict"
) -> Iterator[Iterator[str]]:
    """Give the lines that are not blank. A ValueError in the block is restated with the file and the current line."""
    file, number, line = path, 0, ""

    def read() -> Iterator[str]:
        nonlocal file, number, line
        for file in members(path):
            codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
            with open(file, encoding=codec, errors=errors) as text:
                for number, line in enumerate(text, 1):  # noqa: B007
                    if stripped := line.strip(blanks):
                        yield stripped

    try:
        yield read()
    except OSError as error:
        raise files.file_error("read", file, error) from error
    except UnicodeError:
        raise MXValueError(f"cannot read {file}: it is not {encoding.upper()} text; save it as that") from None
    except (ValueError, OverflowError) as error:
        cause = files.impostor(line.encode() or b" ") or f"{str(error).split(' at row')[0]}; expected {expected}"
        raise MXValueError(f"cannot read {file}, line {number} ({line.strip()[:60]!r}): {cause}") from None


def read_csv(path: PathLike, width: int, dtype: DTypeLike) -> np.ndarray:
    """Read rows of ``width`` numbers, after any header, with commas, semicolons or tabs between them."""
    tables, parts = [], members(path)
    for part in parts:
        # Only a header can hold letters, so its encoding does not matter.
        with _lines(part, f"{width} number(s) in each row", blanks=" \r\n", errors="replace") as lines:
            rows = csv_rows.plain_rows(lines, width, part is parts[-1])
            if (first := next(rows, None)) is not None:
                tables.append(np.loadtxt(chain([first], rows), dtype, comments=None, delimiter=",", ndmin=2))
    return tables[0] if len(tables) == 1 else np.concatenate([np.zeros((0, width), dtype), *tables])


def _libsvm_words(line: str) -> list[str]:
    """Split a line as MXNet does, which allows spaces around a colon and a comma before a pair."""
    line = csv_rows.without_float_suffixes(line.partition("#")[0])
    if any(mark in line for mark in (",", ";", " :", ": ")):
        line = re.sub(r"[,;](?=\s|\d+:|$)", " ", ":".join(part.strip() for part in line.split(":")))
    return line.split()


def _plain_libsvm(path: PathLike, width: int) -> tuple[Tensor, Tensor]:
    """Have NumPy parse a file that holds only labels and sorted pairs. Any other raises a ValueError."""
    labels, offsets = array("f"), array("q", [0])

    def pairs_of(line: str) -> list[str]:
        label, *pairs = line.split()
        labels.append(float(label))
        offsets.append(offsets[-1] + len(pairs))
        return pairs

    with _lines(path, "pairs") as lines:
        words = chain(["0:0"], chain.from_iterable(map(pairs_of, lines)))  # NumPy warns if there are none
        pairs = np.loadtxt(words, _PAIR, comments=None, delimiter=":", ndmin=1)[1:]
    parts = pairs["value"], pairs["index"], offsets, labels
    values, columns, starts, targets = (torch.from_numpy(np.array(part)) for part in parts)
    return storage.checked_csr(values, columns, starts, (len(labels), width)), targets


def read_libsvm(path: PathLike, width: int) -> tuple[Tensor, Tensor]:
    """Read a ``csr`` matrix of ``width`` columns, and each row's label."""
    if _REFUSES_FRACTIONS and all(map(Path.is_file, members(path))):  # a pipe could not be read again
        with suppress(ValueError, IndexError):
            return _plain_libsvm(path, width)
    labels, values, columns, offsets = array("f"), array("f"), array("q"), array("q", [0])
    with _lines(path, "a label and then index:value pairs, such as '1 0:0.5 7:2'") as lines:
        for line in lines:
            if not (words := _libsvm_words(line)):
                continue
            label, *_weight = map(float, words[0].split(":", 1))  # MXNet's iterator has no use for a weight either
            labels.append(label)
            pairs = [word.partition(":") for word in words[1:] if not word.startswith("qid:")]
            row = sorted([(int(index), float(value) if colon else 1.0) for index, colon, value in pairs])
            indices = [index for index, _ in row]
            if row and not 0 <= indices[0] <= indices[-1] < width:
                raise ValueError(f"indices count from 0 and must be below {width}, the width that was asked for")
            if not all(map(lt, indices, indices[1:])):
                raise ValueError("an index occurs twice")
            columns.extend(indices)
            values.extend([value for _, value in row])
            offsets.append(len(values))
    tensors = [torch.from_numpy(np.array(part)) for part in (values, columns, offsets, labels)]
    return storage.checked_csr(tensors[0], tensors[1], tensors[2], (len(labels), width)), tensors[3]


def read_record_index(path: PathLike, key_type: Callable[[str], Any] = int) -> list[tuple[Any, int]]:
    """Read an ``.idx`` file: each record's key and offset."""
    entries = []
    with _lines(path, "a key and a byte offset, with a tab between them") as lines:
        for line in lines:
            if len(cells := line.rsplit(None, 1)) < 2 or not cells[1].isdecimal():
                raise ValueError("it ends in no offset")
            entries.append((key_type(cells[0]), int(cells[1])))
    return entries


def read_vectors(path: PathLike, delimiter: str, encoding: str) -> dict[str, np.ndarray]:
    """Read a token and its numbers from each line, after any header of two counts. A repeated token keeps its first."""
    vectors: dict[str, np.ndarray] = {}
    width = 0
    # Only ASCII's spaces are stripped, since a no-break space may be a token.
    with _lines(path, f"a token and numbers, separated by {delimiter!r}", encoding, string.whitespace) as lines:
        for number, line in enumerate(lines):
            token, *fields = line.split(delimiter)
            if not number and len(fields) == 1 and token.isdecimal() and fields[0].isdecimal():
                continue
            width = width or len(fields)
            if not fields or len(fields) != width:
                raise ValueError(f"it has {len(fields)} numbers" + f", and earlier lines have {width}" * bool(vectors))
            vectors.setdefault(token, np.array(fields, "float32"))
    if not vectors:
        raise MXValueError(f"cannot read {path}: it holds no vectors")
    return vectors


def read_idx(path: PathLike, ndim: int) -> np.ndarray:
    """Read bytes in MNIST's format, gzipped or not: three dimensions for images, and one for labels."""
    content = files.read(path)
    stream = gzip.open(io.BytesIO(content)) if content.startswith(b"\x1f\x8b") else io.BytesIO(content)  # noqa: SIM115
    try:
        header = stream.read(4 + 4 * ndim)
        if header[:4] != bytes((0, 0, 8, ndim)) or len(header) < 4 + 4 * ndim:
            cause = files.impostor(content) or f"it is no IDX file of {ndim}-D bytes"
            raise MXValueError(f"cannot read {path}: {cause}")
        shape = np.frombuffer(header, ">u4", ndim, 4).tolist()
        body = bytearray()
        while len(body) <= math.prod(shape) and (piece := stream.read(1 << 20)):
            body += piece
            if len(body) > files.unpacking_limit(len(content)):
                raise MXValueError(f"cannot read {path}: it unpacks to too much for its size; gunzip it first")
    except (OSError, EOFError, zlib.error) as error:
        raise MXValueError(f"cannot read {path}: it is truncated or damaged ({error})") from None
    if len(body) != math.prod(shape):
        raise MXValueError(f"cannot read {path}: it is truncated or damaged, and not a whole IDX file of shape {shape}")
    return np.frombuffer(body, np.uint8).reshape(shape)
