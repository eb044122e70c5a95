"""What one file holds: the uses that would fail, the signs of a dialect, and its imports."""

import ast
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from mixtape_cli.check import arguments, dialect, names
from mixtape_cli.check.bindings import Context, imports, paths, reachable
from mixtape_cli.check.sources import Place, Source

Kind = Literal["missing", "arguments", "numpy"]
_ARRAY_METHODS = "tostring", "itemset"  # that NumPy has removed, and that no other object is likely to have
_NUMPYS_C_NAME = re.compile(r"numpy\.(\w+_t|(NPY|npy|Py\w+)_\w+|import_\w+)$")  # which Cython has under the same alias
_IMPORT_ERRORS = {"ImportError", "ModuleNotFoundError", "Exception"}


class Finding(NamedTuple):
    """A use that fails: when its file is imported, when it is reached, or ``"never"`` in a way that stops the code."""

    kind: Kind
    place: Place
    name: str
    text: str
    stops: Literal["at import", "if reached", "never"]
    reason: str | None = None  # if the name exists, only to refuse


class Survey(NamedTuple):
    """One file. ``imports`` has each statement, and whether importing the file surely runs it and fails with it."""

    source: Source
    findings: list[Finding]
    signs: list[tuple[str, str, Place]]
    imports: list[tuple[ast.Import | ast.ImportFrom, bool]]
    supplied: set[str]  # the paths that it assigns to


def _uses(node: ast.AST, context: Context, packages: set[str]) -> Iterator[tuple[int, list[str]]]:
    """Yield the line of each use in a node, with the paths that it may stand for."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        yield from ((alias.lineno, [path.removesuffix(".*")]) for alias, _, path in imports(node) if path)
    elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
        if not any(map(names.is_lacking, paths(node.value, context.bindings))):  # else that is reported
            yield node.end_lineno or node.lineno, _meanings(node, context, packages)
    elif isinstance(node, ast.Call):
        if (method := getattr(node.func, "attr", None)) in _ARRAY_METHODS and "numpy" in packages:
            if method != "tostring" or not node.args:  # XML's takes an element
                yield node.lineno, [f"numpy.ndarray.{method}"]
        elif "caffe2.python.core.CreateOperator" in paths(node.func, context.bindings):
            yield node.lineno, _called(node, context, packages)


def _meanings(node: ast.expr, context: Context, packages: set[str]) -> list[str]:
    found = paths(node, context.bindings)
    if found or "caffe2" not in packages or not isinstance(node, ast.Attribute):
        return found
    # By custom, these names hold nets, wherever they came from.
    holder = getattr(node.value, "attr", None) or getattr(node.value, "id", None)
    return [f"{names.OPERATORS}.{node.attr}"] if holder in ("net", "param_init_net") else []


def _called(call: ast.Call, context: Context, packages: set[str]) -> list[str]:
    found = _meanings(call.func, context, packages)
    if "caffe2.python.core.CreateOperator" not in found:
        return found
    return [f"{names.OPERATORS}.{kind.value!s}" for kind in call.args[:1] if isinstance(kind, ast.Constant)]


def _lack(path: str, place: Place, context: Context, is_import: bool) -> Finding:
    reason, is_numpy = names.refusal(path), path.startswith("numpy")
    text = (
        f"is not supported: {reason}" if reason else f"is not in NumPy {np.__version__}" if is_numpy else "is missing"
    )
    expected = _IMPORT_ERRORS if is_import else {"NotImplementedError" if reason else "AttributeError"}
    # What only refuses does so when it is called, and not when it is imported.
    is_sure = context.at_import and not (reason and is_import)
    finding = Finding("numpy" if is_numpy else "missing", place, names.shown(path), text, "if reached", reason)
    if context.caught & expected:
        return finding._replace(text=f"{text}, which the code expects", stops="never")
    return finding._replace(stops="at import") if is_sure and "Exception" not in context.caught else finding


def survey(source: Source) -> Survey:
    """Go through one file."""
    statements = [node for node in ast.walk(source.tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    packages = {path.split(".")[0] for node in statements for *_, path in imports(node) if path}
    result = Survey(source, [], [], [], set())
    for node, context in reachable(source.tree):
        if is_import := isinstance(node, ast.Import | ast.ImportFrom):
            result.imports.append((node, context.at_import and not context.caught & _IMPORT_ERRORS))
        for line, found in _uses(node, context, packages):
            is_of_c = source.path.suffix == ".pyx" and any(map(_NUMPYS_C_NAME.match, found))
            if found and not is_of_c and all(map(names.is_lacking, found)):
                result.findings.append(_lack(found[0], source.place(node, line), context, is_import))
        if isinstance(node, ast.Call) and (found := _called(node, context, packages)):
            for keyword, text, harmless in arguments.complaints(node, found):
                place = source.place(node, keyword.lineno)
                finding = Finding("arguments", place, names.shown(found[0]), text, "if reached")
                if harmless or "TypeError" in context.caught:
                    finding = finding._replace(stops="never")
                elif context.at_import and "Exception" not in context.caught:
                    finding = finding._replace(stops="at import")
                result.findings.append(finding)
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            result.supplied.update(paths(node, context.bindings))
        if "mxnet" in packages and (sign := dialect.sign(node, context.bindings)):
            result.signs.append((*sign, source.place(node, getattr(node, "lineno", 1))))
    result.findings[:] = sorted(set(result.findings), key=lambda x: (x.place.cell or 0, x.place.line, x.name, x.text))
    return result
