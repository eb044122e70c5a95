"""Finding and parsing the user's code: scripts, notebooks, and the plain Python in Cython files."""

import ast
import json
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mixtape.formats.files import MissingFileError

_SUFFIXES = ".py", ".pyw", ".ipynb", ".pyx"
_SKIPPED = "__pycache__", "site-packages", "node_modules"
_AROUND_PYTHON = "time", "timeit", "capture", "prun"  # the magics whose argument or cell is code
_MAGIC = re.compile(
    r"(?P<indent>\s*)(?:(?P<target>[\w, ]+=)\s*)?(?:[%!?](?P<command>.*)|[\w.*]+\?\??|(pip|cd|ls) .*)\s*$"
)


class Place(NamedTuple):
    """A line of a file, or of a notebook's cell. Cells count from 1, with those of text."""

    file: str
    cell: int | None
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{f'cell {self.cell}:' if self.cell else ''}{self.line}"


class Source(NamedTuple):
    """A file's statements, with the cell of each in a notebook, and the parts that could not be read."""

    path: Path
    tree: ast.Module
    cells: dict[ast.AST, int]
    unread: list[tuple[Place, str]]

    def place(self, node: ast.AST, line: int) -> Place:
        return Place(str(self.path), self.cells.get(node), line)


def _is_script(path: Path) -> bool:
    with suppress(OSError), open(path, "rb") as file:
        return re.match(rb"#!.*python", file.readline(200)) is not None
    return False


def code_files(path: Path) -> Iterator[Path]:
    """Yield a file, or the code under a folder."""
    if not path.exists():
        raise MissingFileError(f"there is no file or folder {path}")
    if not path.is_dir():
        yield path
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _SKIPPED)
        for file in (Path(folder, name) for name in sorted(names)):
            if file.suffix.lower() in _SUFFIXES or (not file.suffix and file.is_file() and _is_script(file)):
                yield file


def _parse(code: str | bytes) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):  # about the user's escapes
        return ast.parse(code)


def _without_magic(magic: re.Match[str]) -> str:
    name, _, rest = (magic["command"] or "").partition(" ")
    statement = re.sub(r"^(-[nr] ?\d+ +|-\w+ +)*", "", rest.strip()) if name in _AROUND_PYTHON else "object()"
    return f"{magic['indent']}{magic['target'] or ''}{statement or 'pass'}"


def _parse_cell(code: str) -> ast.Module:
    """Only the lines that Python rejects are taken for IPython's, since a line of an expression may start with %."""
    if (first := re.match(r"\s*%%(\w+).*", code)) is not None:
        writes_python = first[1] == "writefile" and first[0].rstrip().endswith(".py")
        code = "\n" * first[0].count("\n") + code[first.end() :] if first[1] in _AROUND_PYTHON or writes_python else ""
    lines = re.split(r"\r\n|\r|\n", code)
    indent = re.match(r"[ \t]*", next(filter(str.strip, lines), ""))  # IPython takes that of the first line from all
    lines = [line.removeprefix(indent[0] if indent else "") for line in lines]
    while True:
        try:
            return _parse("\n".join(lines))
        except SyntaxError as error:
            # An unclosed quote in a shell command is blamed on a later line.
            reach = range(min(error.lineno or 0, len(lines)) - 1, -1, -1)
            at, magic = next(((at, magic) for at in reach if (magic := _MAGIC.match(lines[at]))), (0, None))
            if magic is None:
                raise
            continues, lines[at] = lines[at].endswith("\\"), _without_magic(magic)
            while continues and (at := at + 1) < len(lines):
                continues, lines[at] = lines[at].endswith("\\"), ""


def _cells(content: bytes) -> list[tuple[int, str]]:
    try:
        notebook = json.loads(content)
        about = notebook.get("metadata", {})
        language = about.get("kernelspec", {}).get("language") or about.get("language_info", {}).get("name") or "python"
        cells = notebook["cells"] if "cells" in notebook else [x for y in notebook["worksheets"] for x in y["cells"]]
        code = [(at, cell) for at, cell in enumerate(cells, 1) if cell["cell_type"] == "code"]
        found = [(at, "".join(cell["source"] if "source" in cell else cell["input"])) for at, cell in code]
        is_python = "python" in language.lower()
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ValueError("it is truncated, or not a notebook") from None
    if not is_python:
        raise ValueError(f"its language is {language}")
    return found


def _python_in_cython(code: str) -> ast.Module:
    """Keep the lines that are statements by themselves, and the values of typed declarations."""
    statements: list[ast.stmt] = []
    for number, line in enumerate(code.splitlines()):
        with suppress(SyntaxError, ValueError):
            tree = _parse(line.partition(" = ")[2] if line.lstrip().startswith("cdef ") else line.strip())
            found = ast.increment_lineno(tree, number).body
            statements += [ast.If(ast.Name("reached", ast.Load()), found, [])] if line[:1].isspace() else found
    return ast.Module(statements, [])


def _cause(error: Exception) -> str:
    return f"not Python 3: {error.msg}" if isinstance(error, SyntaxError) else str(error)


def read(path: Path) -> Source:
    """Parse as much of a file as can be."""
    source, suffix = Source(path, ast.Module([], []), {}, []), path.suffix.lower()
    failures = SyntaxError, ValueError, OSError, RecursionError
    try:
        if suffix and suffix not in _SUFFIXES and not _is_script(path):
            raise ValueError("it is neither Python nor a notebook")
        content = path.read_bytes()
        if suffix != ".ipynb":
            return source._replace(tree=_python_in_cython(content.decode()) if suffix == ".pyx" else _parse(content))
        cells = _cells(content)
    except failures as error:
        return source._replace(unread=[(Place(str(path), None, getattr(error, "lineno", None) or 1), _cause(error))])
    for number, code in cells:
        try:
            tree = _parse_cell(code)
        except failures as error:
            source.unread.append((Place(str(path), number, getattr(error, "lineno", None) or 1), _cause(error)))
        else:
            source.tree.body += tree.body
            source.cells.update(dict.fromkeys(ast.walk(tree), number))
    return source
