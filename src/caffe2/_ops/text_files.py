"""Reading batches from text files, whose lines have fields with tabs between them."""

import itertools
import threading

import torch

from caffe2._base import tensors
from caffe2._base.tensors import Elements
from caffe2._ops.registry import MANY, define
from caffe2.proto.caffe2_pb2 import TensorProto
from mixtape.core.attributes import Shape
from mixtape.formats import files


class _TextReader:
    """Hands out the lines of a file, whose fields are separated by tabs."""

    def __init__(self, filename: str, passes: int, types: Shape) -> None:
        if not types or not set(types) <= {TensorProto.FLOAT, TensorProto.STRING}:
            raise ValueError("field_types must list the fields, each as FLOAT or STRING")
        if b"\0" in (content := files.read(filename)):
            raise ValueError(f"{filename} holds zero bytes, as UTF-16 and binary files do; save it as UTF-8 text")
        lines = content.removeprefix(b"\xef\xbb\xbf").splitlines()
        self._filename, self._types, self._lock = filename, types, threading.Lock()
        self._lines = (pair for _ in range(passes) for pair in enumerate(lines, 1) if self._is_row(pair[1]))

    def _is_row(self, line: bytes) -> bool:
        """A blank line is passed over, unless it can be read as empty strings."""
        return bool(line.strip()) or list(self._types) == [TensorProto.STRING] * (line.count(b"\t") + 1)

    def _fields(self, number: int, line: bytes) -> list[object]:
        try:
            if len(fields := line.split(b"\t")) != len(self._types):
                raise ValueError(f"it has {len(fields)} fields, not {len(self._types)}")
            return [x if kind == TensorProto.STRING else float(x) for x, kind in zip(fields, self._types)]
        except ValueError as error:
            raise ValueError(f"cannot read line {number} of {self._filename}: {error}") from None

    def take(self, count: int) -> list[Elements]:
        with self._lock:
            rows = list(itertools.starmap(self._fields, itertools.islice(self._lines, count)))
        columns = [[row[at] for row in rows] for at in range(len(self._types))]
        are_text = [kind == TensorProto.STRING for kind in self._types]
        return [tensors.strings(x) if is_text else torch.tensor(x) for x, is_text in zip(columns, are_text)]


@define("CreateTextFileReader", grad="", stateful=True)
def _create_text_reader(*, filename: str, field_types: Shape, num_passes: int = 1) -> _TextReader:
    """Open a file of lines whose fields are separated by tabs, to be read ``num_passes`` times."""
    return _TextReader(filename, num_passes, field_types)


@define("TextFileReaderRead", outputs=(1, MANY), grad="", stateful=True)
def _read_text(reader: _TextReader, *, batch_size: int = 1, outputs: int) -> list[Elements]:
    """Give a vector for each field, of up to ``batch_size`` lines. They are empty at the end."""
    if len(columns := reader.take(batch_size)) != outputs:
        raise ValueError(f"there must be an output for each of the {len(columns)} fields")
    return columns
