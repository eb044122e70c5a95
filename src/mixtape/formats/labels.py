"""Labels of images: ``.lst`` files, and conversions that keep whole numbers whole."""

import re
from collections.abc import Hashable, Iterable
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from mixtape.core.errors import MXValueError
from mixtape.core.registry import T
from mixtape.formats import tables
from mixtape.formats.files import PathLike

_NUMBER = re.compile(r"[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|nan|inf)", re.IGNORECASE)


def cast(labels: ArrayLike, dtype: DTypeLike, remedy: str) -> np.ndarray:
    """Convert labels. Fractions are rounded, but a whole number, which may be an id, must stay what it is."""
    given = np.asarray(labels)
    with np.errstate(all="ignore"):
        result = given.astype(dtype)
        if given.dtype == result.dtype or given.dtype.kind not in "iufO":
            return result
        changed = result.astype(given.dtype) != given
    if given.dtype.kind == "f" and changed.any():  # from 2**53 on, every float64 is whole
        whole = (given == np.rint(given)) & ((abs(given) < 2.0**53) | (result.dtype.kind != "f"))
        changed &= whole | (np.isfinite(given) & ~np.isfinite(result))
    if np.any(changed):
        before, after = given[changed].tolist()[0], result[changed].tolist()[0]
        raise MXValueError(f"the label {before:.0f} would become {after:.0f} in {result.dtype}; {remedy}")
    return result


def _parsed(line: str, needs_path: bool) -> tuple[int, np.ndarray, str]:
    cells = [cell.strip() for cell in line.split("\t") if cell.strip()]
    tabbed = len(cells) > 2
    cells = cells if tabbed else line.split()
    count = len(cells) - 1 if tabbed else len(list(takewhile(_NUMBER.fullmatch, cells[:-1])))
    if not needs_path and count == len(cells) - 1 and _NUMBER.fullmatch(cells[-1]):
        count += 1
    if count < 2:
        raise ValueError("it lacks a label or a path" if needs_path else "it lacks a label")
    if tabbed and re.search(r"\t *\t", line):
        raise ValueError("it has an empty cell")
    words = cells[1:count]
    labels = np.array(words, np.int64 if all(word.lstrip("-").isdecimal() for word in words) else np.float64)
    path = "" if not needs_path else cells[-1] if tabbed else line.split(None, count)[-1]
    return int(cells[0]), labels, path


def distinct(entries: Iterable[tuple[Hashable, T]]) -> list[tuple[Any, T]]:
    """Rename each key that a later entry uses again to (key, position), so that a dict loses no entry."""
    entries = list(entries)
    last = {key: position for position, (key, _) in enumerate(entries)}
    return [(key if last[key] == n else (key, n), value) for n, (key, value) in enumerate(entries)]


def read_list(path: PathLike) -> list[tuple[int, tuple[np.ndarray, str]]]:
    """Read a ``.lst`` file that names image files: each line's number, and its labels and path."""
    with tables._lines(path, "a number, one or more labels and a path, with tabs or spaces between them") as lines:
        entries = [(key, (labels, name)) for key, labels, name in (_parsed(line, True) for line in lines)]
    if not entries:
        raise MXValueError(f"cannot read {path}: it is empty")
    return entries


def read_relabelling(path: PathLike, width: int = 0) -> dict[int, tuple[np.ndarray, str]]:
    """Read a ``.lst`` file that gives records new labels: the first ``width`` of a line, or all. Paths are optional."""
    found: dict[int, tuple[np.ndarray, str]] = {}
    with tables._lines(path, "a number and one or more labels, with tabs or spaces between them") as lines:
        for line in lines:
            key, labels, name = _parsed(line, False)
            labels = labels[:width] if width > 0 else labels
            if key in found and not np.array_equal(found[key][0], labels, equal_nan=True):
                raise ValueError(f"an earlier line gives record {key} other labels")
            found[key] = labels, name
    if not found:
        raise MXValueError(f"cannot read {path}: it is empty")
    return found
