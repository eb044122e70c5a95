"""Operators that are wired together: a list of native calls over buffers that last from run to run.

A ``Program`` spends microseconds on each input and result, and a net that trains has a result for each blob. A circuit
looks only at the inputs that are new, and its results are cells, which cost nothing until they are read.
"""

import ctypes
from collections.abc import Mapping, Sequence
from itertools import compress, count, repeat
from operator import attrgetter, is_not
from typing import NamedTuple, TypeGuard

import numpy as np
import torch
from torch import Tensor
from torch.autograd.graph import increment_version

from caffe2._base import deferred
from caffe2._base.blob import Blob
from caffe2._base.cells import Cell
from caffe2._ops.wiring import Count, Slot, Wiring
from mixtape.core.array import is_exposed
from mixtape.core.dtypes import TO_NUMPY

_content, _tensor, _first_byte = attrgetter("content"), attrgetter("tensor"), ctypes.c_char.from_buffer
_UNSEEN = object()


class Mark(NamedTuple):
    """A place from which operators can take over: the stages and operators before it, and what those left in blobs."""

    stages: int
    operators: int
    written: Mapping[Blob, Slot]


class _Rows(Cell):
    """A result with room for more rows than a word says that it has."""

    __slots__ = ("_word", "_words")

    def __init__(self, array: np.ndarray, words: "ctypes.Array[ctypes.c_int64]", word: int) -> None:
        super().__init__(array)
        self._words, self._word = words, word

    def elements(self) -> np.ndarray:
        return self.array[: self._words[self._word]]


def is_plain(x: object) -> TypeGuard[Tensor]:
    """Tell whether native code can take a value as it is."""
    return type(x) is Tensor and x.is_cpu and not (x.is_sparse or x.requires_grad or x.is_inference())


class _Memory:
    """The words and results of every other run. Blobs hold one such set while the other is written."""

    def __init__(self, circuit: "Circuit") -> None:
        wiring, self._room = circuit.wiring, circuit.room
        self.words = (ctypes.c_int64 * len(wiring.words))(*wiring.words)
        self.results = {slot: self._cell(slot) for slot in wiring.results}
        self.contents: list[object] = []
        self.seen = [_UNSEEN] * len(circuit.inputs)  # the contents for which the words are right
        self.copies: dict[int, Tensor] = {}  # of the inputs that are not contiguous
        self.exposures = deferred.exposures
        self._outputs = list(circuit.marks[-1].written.values())
        self.outputs = [self.results[slot] for slot in self._outputs]
        self.calls = [stage(self) for stage in wiring.stages]

    def _cell(self, slot: Slot) -> Cell:
        rows = root = slot.rows
        while root and root.bound:
            root = root.bound
        shape = () if root is None else (self._room.get(root, self.words[root.word]), *slot.rest)
        room = torch.empty(shape, dtype=slot.dtype, device="cpu")  # which is aligned, unlike NumPy's
        self.words[slot.word] = room.data_ptr()
        return Cell(room.numpy()) if rows is None or rows.is_fixed else _Rows(room.numpy(), self.words, rows.word)

    def replace_taken(self) -> None:
        """A result that has become a tensor may be held by anyone."""
        for at, slot in enumerate(self._outputs):
            if self.outputs[at].tensor is not None:
                self.outputs[at] = self.results[slot] = self._cell(slot)


class Circuit:
    """Runs what a wiring has collected. ``inputs`` are the blobs that it reads, and the last mark is its end."""

    def __init__(self, wiring: Wiring, inputs: Mapping[Blob, Slot], marks: Sequence[Mark]) -> None:
        self.wiring, self.inputs, self.marks = wiring, list(inputs), marks
        self._outputs, slots = list(marks[-1].written), list(inputs.values())
        free = [None if x.rows is None or x.rows.is_fixed else x.rows for x in slots]
        shapes = [x.rest if rows else wiring.fix(x) for x, rows in zip(slots, free)]
        self._guards = [(x.word, x.dtype, TO_NUMPY[x.dtype], n, shape) for x, n, shape in zip(slots, free, shapes)]
        self._updated = [at for at, slot in enumerate(slots) if slot in wiring.updated]
        self.room: dict[Count, int] = {rows: _with_margin(wiring.words[rows.word]) for rows in free if rows}
        self._start_anew()

    def _start_anew(self) -> None:
        self._spare, self._current = _Memory(self), _Memory(self)

    def run(self) -> int | None:
        """Return how many operators have run, which is fewer than all if a check failed, or None for other inputs."""
        memory, contents = self._spare, list(map(_content, self.inputs))
        if memory.exposures != deferred.exposures:
            memory.seen, memory.exposures = [_UNSEEN] * len(contents), deferred.exposures
        for at in compress(count(), map(is_not, contents, memory.seen)):
            if not self._read(memory, at, contents):
                return None if memory is self._spare else self.run()
        memory.contents = contents
        if any(map(is_not, map(_tensor, memory.outputs), repeat(None))):
            memory.replace_taken()
        if self._updated:
            self._before_updates(contents)
        for done, call in enumerate(memory.calls):
            if not call():
                return self._stop(memory, done)
        self._spare, self._current = self._current, memory
        for blob, cell in zip(self._outputs, memory.outputs):
            blob.content = cell
        return self.marks[-1].operators

    def _read(self, memory: _Memory, at: int, contents: list[object]) -> bool:
        """Check an input, and put its address and its count in the words."""
        word, dtype, numpy_dtype, rows, wanted = self._guards[at]
        seen = x = contents[at]
        memory.seen[at] = _UNSEEN
        if isinstance(x, Cell) and x.tensor is None:
            array = x.elements()
            if array.dtype != numpy_dtype:
                return False
            shape, address = array.shape, ctypes.addressof(_first_byte(array)) if array.size else 0  # type: ignore[arg-type]
            seen = x if type(x) is Cell else _UNSEEN
        else:
            tensor = contents[at] = self.inputs[at].value
            if not is_plain(tensor) or tensor.dtype is not dtype:
                return False
            if is_exposed(tensor) or isinstance(x, deferred.Deferred):
                seen = _UNSEEN
            if not tensor.is_contiguous():
                if at in self._updated:
                    return False
                tensor = memory.copies[at] = tensor.contiguous()
                seen = _UNSEEN
            shape, address = tensor.shape, tensor.data_ptr()
        if (shape[1:] if rows else shape) != wanted or (rows and not shape):
            return False
        if rows:
            memory.words[rows.word] = shape[0]
            if shape[0] > self.room[rows]:
                self.room[rows] = _with_margin(shape[0])
                self._start_anew()
                return False
        memory.words[word], memory.seen[at] = address, seen
        return True

    def _before_updates(self, contents: Sequence[object]) -> None:
        held = [contents[at] for at in self._updated]
        tensors = [x for each in held if (x := each.tensor if isinstance(each, Cell) else each) is not None]
        deferred.before_writes(tensors)
        increment_version(tensors)  # type: ignore[arg-type]

    def _stop(self, memory: _Memory, done: int) -> int:
        """Store what the operators before a failed stage have made."""
        reached = [mark for mark in self.marks if mark.stages <= done]
        for blob, slot in reached[-1].written.items():
            blob.content = memory.results[slot]
        self._start_anew()  # as the blobs now hold cells of both sets
        return reached[-1].operators


def _with_margin(rows: int) -> int:
    return rows + rows // 2 + 16
