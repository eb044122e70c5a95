"""What a command has to say, and how that is laid out."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple


class Report(NamedTuple):
    """One result: for ``--json``, for people, and as an exit code."""

    data: Mapping[str, object]
    lines: list[str]
    code: int = 0


def printable(text: str) -> str:
    """Keep names from a file from steering the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def by(shape: Iterable[object] | None) -> str:
    """Write a shape."""
    return "?" if shape is None else "x".join(map(str, shape)) or "scalar"


def table(rows: Sequence[Sequence[object]], numbers: int | None = None) -> list[str]:
    """Align columns to the left, and the one that holds ``numbers`` to the right."""
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows)]
    sides = [">" if column == numbers else "<" for column in range(len(widths))]
    return [
        "  ".join(f"{cell!s:{side}{width}}" for cell, side, width in zip(row, sides, widths)).rstrip() for row in rows
    ]
