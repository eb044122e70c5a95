"""``mixtape check``: the user's files are parsed and never run, and only the front ends are imported."""

import argparse
import ast
import importlib
import inspect
import os
import warnings
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from mixtape.core.errors import MXNetError
from mixtape.formats.files import MissingFileError
from mixtape_cli.doctor import file_problems
from mixtape_cli.report import Report

_PACKAGES = "mxnet", "caffe2"
_NAMESPACE = "F"  # hybrid_forward's argument, which is mx.nd or mx.sym
_OPERATORS = "the Caffe2 operator"  # stands for a net, whose methods add operators
_NET_MAKERS = "caffe2.python.core.Net", "caffe2.python.model_helper.ModelHelper", "caffe2.python.cnn.CNNModelHelper"
_SCOPES = ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef
_SKIPPED = "__pycache__", "site-packages", "node_modules"
_ABSENT = object()

# What each name in a scope may stand for: dotted paths, or None for anything else.
Bindings = dict[str, set[str | None]]


class Finding(NamedTuple):
    """A use of a name that is lacking."""

    file: str
    line: int
    name: str
    reason: str | None  # if the name exists, only to refuse


@cache
def _lookup(path: str) -> Any:
    """Find what a dotted path names. Only modules and classes are looked into; past them the answer is None."""
    parent, _, name = path.rpartition(".")
    owner = _lookup(parent) if parent else None
    if parent and not (inspect.ismodule(owner) or inspect.isclass(owner)):
        return None
    if parent and hasattr(owner, name):
        return getattr(owner, name)
    if parent and not inspect.ismodule(owner):
        return _ABSENT
    return _imported(f"{owner.__name__}.{name}" if owner else name)


@cache
def _imported(module: str) -> Any:
    if module.split(".")[0] not in _PACKAGES:  # such as NumPy, reached through a front end
        return None
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        if (error.name or "").split(".")[0] not in _PACKAGES:
            return None  # it exists, and needs a package that is not installed
        return _ABSENT


def _is_lacking(path: str) -> bool:
    root, *parts = path.split(".")
    if root == _NAMESPACE:
        return all(_is_lacking(".".join([namespace, *parts])) for namespace in ("mxnet.ndarray", "mxnet.symbol"))
    if root == _OPERATORS:
        name = next((part for part in parts if part not in ("net", "param_init_net")), "")
        kinds = *_NET_MAKERS, "caffe2.proto.caffe2_pb2.NetDef"
        is_method = any(hasattr(_lookup(kind), name) for kind in kinds)
        return name[:1].isupper() and not is_method and not _lookup("caffe2.python.core").IsOperator(name)
    prefixes = (".".join([root, *parts[:count]]) for count in range(len(parts) + 1))
    return any(_lookup(prefix) is _ABSENT or _reason(prefix) for prefix in prefixes)


def _reason(path: str) -> str | None:
    found = _lookup(path) if path.startswith(_PACKAGES) else None
    return getattr(found, "unsupported", None) if inspect.isfunction(found) else None


def _own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    """Walk a scope in the order of its source, up to the scopes within it."""
    stack = list(ast.iter_child_nodes(scope))[::-1]
    while stack:
        node = stack.pop()
        yield node
        if not isinstance(node, _SCOPES):
            stack += list(ast.iter_child_nodes(node))[::-1]


def _paths(node: ast.AST, bindings: Bindings) -> list[str]:
    """List the dotted paths that an expression may stand for. None are known if it may be something else too."""
    parts: list[str] = []
    while isinstance(node, ast.Attribute):
        parts, node = [node.attr, *parts], node.value
    if isinstance(node, ast.Call) and any(path in _NET_MAKERS for path in _paths(node.func, bindings)):
        return [".".join([_OPERATORS, *parts])]
    roots = bindings.get(node.id, {None}) if isinstance(node, ast.Name) else {None}
    return [] if None in roots else sorted(".".join([str(root), *parts]) for root in roots)


def _imports(node: ast.Import | ast.ImportFrom) -> Iterator[tuple[ast.alias, str, str | None]]:
    """Yield each alias with the name that it binds, and the path that it imports if that is a front end's."""
    for alias in node.names:
        path = f"{'.' * node.level}{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
        yield alias, alias.asname or alias.name.split(".")[0], path if path.split(".")[0] in _PACKAGES else None


def _bind(scope: ast.AST, nodes: Iterable[ast.AST], outer: Bindings) -> Bindings:
    own: Bindings = {}
    settled: set[ast.AST] = set()
    if isinstance(scope, ast.FunctionDef) and scope.name == "hybrid_forward":
        for argument in (*scope.args.posonlyargs, *scope.args.args)[1:2]:
            own[argument.arg] = {_NAMESPACE}
            settled.add(argument)
    for node in nodes:
        found: Iterable[tuple[str, str | None]] = ()
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias, name, path in _imports(node):
                if name != "*":
                    whole = isinstance(node, ast.ImportFrom) or alias.asname
                    own.setdefault(name, set()).add(path and (path if whole else name))
                elif path and not _is_lacking(module := path.removesuffix(".*")):
                    names = getattr(_lookup(module), "__all__", None) or dir(_lookup(module))
                    own |= {each: {f"{module}.{each}"} for each in names if not each.startswith("_")}
        elif isinstance(node, ast.Assign):
            targets = [target for target in node.targets if isinstance(target, ast.Name)]
            paths: list[Any] = _paths(node.value, outer | own) or [None]
            # A placeholder, as in ``except ImportError: mx = None``, says nothing of how the name is used.
            is_placeholder = isinstance(node.value, ast.Constant) and node.value.value is None
            found = [(target.id, path) for target in targets for path in paths if not is_placeholder]
            settled.update(targets)
        elif isinstance(node, ast.arg) and node not in settled:
            found = [(node.arg, None)]
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node not in settled:
            found = [(node.id, None)]
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            found = [(node.name, None)]
        for name, path in found:
            own.setdefault(name, set()).add(path)
    return outer | own


def _uses(node: ast.AST, bindings: Bindings, uses_caffe2: bool) -> Iterator[tuple[int, list[str]]]:
    """Yield the line of each use in a node, with the paths that it may stand for."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        yield from ((alias.lineno, [path.removesuffix(".*")]) for alias, _, path in _imports(node) if path)
    elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
        paths = _paths(node, bindings)
        # By custom, these names hold nets, wherever they came from.
        holder = getattr(node.value, "attr", None) or getattr(node.value, "id", None)
        if not paths and uses_caffe2 and holder in ("net", "param_init_net"):
            paths = [f"{_OPERATORS}.{node.attr}"]
        if not any(map(_is_lacking, _paths(node.value, bindings))):  # else it is reported there, or at its import
            yield node.end_lineno or node.lineno, paths
    elif isinstance(node, ast.Call) and "caffe2.python.core.CreateOperator" in _paths(node.func, bindings):
        yield node.lineno, [f"{_OPERATORS}.{kind.value!s}" for kind in node.args[:1] if isinstance(kind, ast.Constant)]


def _shown(path: str) -> str:
    return f"{_OPERATORS} {path.rpartition('.')[2]}" if path.startswith(_OPERATORS) else path


def findings(file: Path) -> list[Finding]:
    """List the lacking names in one file."""
    with warnings.catch_warnings(action="ignore"):  # about the user's escapes
        tree = ast.parse(file.read_bytes(), file)
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    uses_caffe2 = any(path and path.startswith("caffe2") for node in imports for *_, path in _imports(node))
    found: set[Finding] = set()
    pending: list[tuple[ast.AST, Bindings]] = [(tree, {})]
    while pending:
        scope, outer = pending.pop()
        nodes = list(_own_nodes(scope))
        bindings = _bind(scope, nodes, outer)
        for node in nodes:
            if isinstance(node, _SCOPES):  # a method does not see its class's names
                pending.append((node, outer if isinstance(scope, ast.ClassDef) else bindings))
            for line, paths in _uses(node, bindings, uses_caffe2):
                if paths and all(map(_is_lacking, paths)):
                    found.add(Finding(str(file), line, _shown(paths[0]), _reason(paths[0])))
    return sorted(found)


def _python_files(path: Path) -> Iterator[Path]:
    if not path.exists():
        raise MissingFileError(f"there is no file or folder {path}")
    if not path.is_dir():
        yield path
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _SKIPPED)
        yield from (Path(folder, name) for name in sorted(names) if name.lower().endswith(".py"))


def run(args: argparse.Namespace) -> Report:
    """Check every Python file under the paths. One that cannot be parsed is listed, and the rest are still checked."""
    files = list(dict.fromkeys(file for path in args.paths for file in _python_files(path)))
    if not files:
        raise MissingFileError(f"there is no Python file in {', '.join(map(str, args.paths))}")
    for problem, cure in file_problems():  # the answers would be about another package
        raise MXNetError(f"{problem}. Cure: {cure}")
    for module in ("mxnet", "caffe2.python.core"):
        importlib.import_module(module)
    missing: list[Finding] = []
    unreadable = []
    for file in files:
        try:
            missing += findings(file)
        except (SyntaxError, ValueError, OSError, RecursionError) as error:
            cause = f"not Python 3: {error.msg}" if isinstance(error, SyntaxError) else str(error)
            unreadable.append({"file": str(file), "line": getattr(error, "lineno", None) or 1, "error": cause})
    verdicts = [f"not supported: {finding.reason}" if finding.reason else "missing" for finding in missing]
    lines = [f"{file}:{line}: {name} is {verdict}" for (file, line, name, _), verdict in zip(missing, verdicts)]
    lines += [f"{each['file']}:{each['line']}: not checked: {each['error']}" for each in unreadable]
    names = {finding.name for finding in missing}
    lines.append(f"Files checked: {len(files) - len(unreadable)} of {len(files)}. Missing names: {len(names)}.")
    data = {"files": len(files), "missing": [finding._asdict() for finding in missing], "unreadable": unreadable}
    return Report(data, lines, int(bool(missing or unreadable)))
