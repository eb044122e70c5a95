"""A sequence is one array with a time axis, or a list with an array for each step."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mxnet._calls.operators import call, call_as
from mxnet._calls.trees import flatten
from mxnet._types import Operand
from mxnet.ndarray import NDArray

Steps = Operand | Sequence[Operand]


def time_axis(layout: str) -> int:
    """Find the time axis in a layout such as ``NTC``."""
    if sorted(layout[:2]) != ["N", "T"]:
        raise ValueError(f"the layout must start with NT or TN, not {layout!r}")
    return layout.index("T")


def is_merged(sequence: Steps) -> bool:
    """Tell whether a sequence is one array or symbol."""
    return isinstance(sequence, Operand) and len(flatten(sequence)[0]) == 1


def as_steps(sequence: Steps, length: int, axis: int) -> list[Operand]:
    """Return a sequence as a list of ``length`` steps."""
    merged = is_merged(sequence)
    actual = sequence.shape[axis] if isinstance(sequence, NDArray) else length if merged else len(sequence)
    if actual != length:
        raise AssertionError(f"cannot unroll {length} steps over a sequence of {actual}")
    if not merged:
        return list(sequence)
    return flatten(call("split", sequence, axis=axis, num_outputs=length, squeeze_axis=True))[0]


def formatted(sequence: Steps, length: int, axis: int, merge: bool | None, stem: str = "stack") -> Any:
    """Return a sequence as one array, as a list, or with ``merge=None`` as it is."""
    if merge is None:
        return sequence
    if not merge:
        return as_steps(sequence, length, axis)
    return sequence if is_merged(sequence) else call_as("stack", stem, *sequence, axis=axis)


def masked(sequence: Steps, length: int, axis: int, valid_length: Operand | None) -> Steps:
    """Zero each sample after its ``valid_length``, if that is given. The result is then one array."""
    if valid_length is None:
        return sequence
    merged = formatted(sequence, length, axis, True)
    return call("SequenceMask", merged, valid_length, use_sequence_length=True, axis=axis)


def reversed_steps(steps: list[Operand], valid_length: Operand | None) -> list[Operand]:
    """Reverse each sample within its ``valid_length``, or the whole list."""
    if valid_length is None:
        return steps[::-1]
    turned = call("SequenceReverse", call("stack", *steps), valid_length, use_sequence_length=True)
    return as_steps(turned, len(steps), 0)


@dataclass
class Unrolling:
    """What a call of ``unroll`` asks for."""

    length: int
    layout: str
    axis: int
    merge: bool | None
    valid_length: Operand | None
    stem: str = "stack"  # of the name of a symbol that merges the steps

    def formatted(self, sequence: Steps, merge: bool | None) -> Any:
        """Return a sequence as one array, as a list, or with ``merge=None`` as it is."""
        return formatted(sequence, self.length, self.axis, merge, self.stem)


def last_valid(stacked: Operand, valid_length: Operand) -> Operand:
    """Take each sample's last valid step from an array with time on axis 0."""
    return call("SequenceLast", stacked, valid_length, use_sequence_length=True)
