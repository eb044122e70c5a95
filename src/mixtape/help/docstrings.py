"""The parts of a docstring: prose, then ``Args:`` with a line for each argument, then ``Example:`` with a doctest."""

import inspect
import re
from typing import NamedTuple

_ARGS, _EXAMPLE = "\n\nArgs:\n", "\n\nExample:\n"
_ENTRY = re.compile(r"^    (\S[^:]*): (.*(?:\n        .*)*)", re.MULTILINE)


class Parts(NamedTuple):
    """A docstring's sections, without their headings. ``arguments`` holds the meanings by name."""

    prose: str
    arguments: dict[str, str]
    example: str


def split(doc: str) -> Parts:
    """Take a docstring apart. Names keep their stars."""
    if "\n" not in doc:
        return Parts(doc, {}, "")
    text, _, example = (inspect.cleandoc(doc) if doc[-1] == " " else doc).partition(_EXAMPLE)
    prose, _, listed = text.partition(_ARGS)
    arguments = {name: meaning for names, meaning in _ENTRY.findall(listed) for name in names.split(", ")}
    return Parts(prose.rstrip(), arguments, example.rstrip())


def grouped(arguments: dict[str, str]) -> list[tuple[str, str]]:
    """Let neighbours that have one meaning share it."""
    rows: list[tuple[str, str]] = []
    for name, meaning in arguments.items():
        rows.append((f"{rows.pop()[0]}, {name}" if rows and rows[-1][1] == meaning else name, meaning))
    return rows


def join(prose: str, arguments: dict[str, str], example: str) -> str:
    """Undo ``split``."""
    if arguments:
        prose += _ARGS + "\n".join([f"    {names}: {meaning}" for names, meaning in grouped(arguments)])
    return prose + _EXAMPLE + example if example else prose
