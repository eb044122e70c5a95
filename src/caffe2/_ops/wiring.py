"""Writing down operators as calls of native code, which find every address and count in one list of words."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import prod
from typing import Protocol

import numpy as np
import torch

from caffe2._base.cells import Cell
from mixtape.compile.backends.native.rows import Kernel

Call = Callable[[], bool]  # tells whether it succeeded. If not, it has changed no input.


class Unusual(Exception):
    """The inputs are not of the kind that an operator's native form takes."""


def require(*conditions: object) -> None:
    """Leave an operator to its definition, unless all these hold."""
    if not all(conditions):
        raise Unusual


@dataclass(eq=False)
class Count:
    """The length of a first axis. Unless it is fixed, it is an input's, or is computed and at most ``bound``."""

    word: int
    is_fixed: bool = False
    bound: Count | None = None


@dataclass(eq=False)
class Slot:
    """A contiguous value. ``word`` has its address, and ``rows`` the length of its first axis, if it has one."""

    word: int
    dtype: torch.dtype
    rows: Count | None
    rest: tuple[int, ...]  # the other axes

    @property
    def count(self) -> Count:
        """The length of the first axis, which it must have."""
        if self.rows is None:
            raise Unusual
        return self.rows

    @property
    def width(self) -> int:
        """The number of elements in a row."""
        return prod(self.rest)


class Memory(Protocol):
    """What the calls of a run work on."""

    words: ctypes.Array[ctypes.c_int64]
    contents: list[object]  # of the blobs that are read
    results: dict[Slot, Cell]


Stage = Callable[[Memory], Call]


class Wiring:
    """Collects the slots and the stages. Each word starts with the value that it has in the run at hand."""

    def __init__(self) -> None:
        self.words: list[int] = []
        self.results: list[Slot] = []
        self.updated: set[Slot] = set()  # in place
        self.stages: list[Stage] = []
        self._kept: list[object] = []

    def word(self, value: int = 0) -> int:
        """Add a word, and return its position."""
        self.words.append(value)
        return len(self.words) - 1

    def fixed_count(self, value: int) -> Count:
        """Make a count that is the same at each run."""
        return Count(self.word(value), is_fixed=True)

    def constant(self, tensor: torch.Tensor) -> int:
        """Give the word with the address of some elements."""
        self._kept.append(tensor := tensor.contiguous())
        return self.word(tensor.data_ptr())

    def result(self, dtype: torch.dtype, rows: Count | None, rest: Sequence[int] = ()) -> Slot:
        """Make room for a value."""
        self.results.append(Slot(self.word(), dtype, rows, tuple(rest)))
        return self.results[-1]

    def fix(self, slot: Slot) -> tuple[int, ...]:
        """Let the stages depend on the shape that a value has now, and return that."""
        if (rows := slot.rows) is None:
            return ()
        if rows.bound is None:
            rows.is_fixed = True
        else:
            self.match(rows, self.fixed_count(self.words[rows.word]))
        return self.words[rows.word], *slot.rest

    def match(self, first: Count, second: Count) -> None:
        """Go on only if two counts are equal."""
        a, b = first.word, second.word
        require(self.words[a] == self.words[b])
        if not (first is second or (first.is_fixed and second.is_fixed)):
            self.step(lambda words: words[a] == words[b])

    def expect(self, slot: Slot, values: np.ndarray) -> None:
        """Go on only if a value has these elements."""
        content, word = values.tobytes(), slot.word
        require(prod(self.fix(slot)) * slot.dtype.itemsize == len(content))
        self.step(lambda words: ctypes.string_at(words[word], len(content)) == content)

    def step(self, function: Callable[[ctypes.Array[ctypes.c_int64]], bool]) -> None:
        """Add a stage in Python."""
        self.stages.append(lambda memory: partial(function, memory.words))

    def call(self, kernel: Kernel, *operands: Slot | Count | int) -> None:
        """Add a kernel's call. An integer is the position of a word."""
        row = (ctypes.c_int64 * len(operands))(*[x if isinstance(x, int) else x.word for x in operands])
        self.stages.append(lambda memory: partial(kernel, memory.words, row))
