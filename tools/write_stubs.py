"""Write src/mxnet/_stubs, from which editors learn the functions that are made at import. Run it by `make stubs`.

The stubs replace no source file: each namespace imports its own under ``TYPE_CHECKING``.
"""

import ast
import functools
import inspect
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

import mxnet as mx

FOLDER = Path(__file__).parents[1] / "src" / "mxnet" / "_stubs"
HEADER = "# Written by tools/write_stubs.py.\n"
SUBMODULES = ("contrib", "image", "linalg", "random")

# A stub holds what all of its namespaces share, and no earlier stub has given them.
STUBS: dict[str, list[ModuleType]] = {
    "operators": [mx.nd, mx.sym],
    "ndarray": [mx.nd],
    "symbol": [mx.sym],
    **{name: [getattr(mx.nd, name), getattr(mx.sym, name)] for name in SUBMODULES},
    "sparse": [mx.nd.sparse, mx.sym.sparse],
    "np": [mx.np],
    "np_linalg": [mx.np.linalg],
    "np_random": [mx.np.random],
    "npx": [mx.npx],
    "npx_image": [mx.npx.image],
}
IMPORTS = {
    "ndarray": ["from .operators import *"],
    "symbol": ["from .operators import *"],
}


@functools.cache
def statements(module: ModuleType) -> list[ast.stmt]:
    """Parse a module, unless it was made at import."""
    return ast.parse(inspect.getsource(module)).body if "__file__" in vars(module) else []


def defined(module: ModuleType) -> set[str]:
    """Name the functions and classes whose signatures can be read in a module's source."""
    return {
        node.name
        for node in statements(module)
        if isinstance(node, ast.ClassDef) or (isinstance(node, ast.FunctionDef) and not node.decorator_list)
    }


def listed(module: ModuleType) -> list[str]:
    """Return a module's ``__all__``, if it is a literal, which an editor can follow."""
    for node in statements(module):
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__":
            with suppress(ValueError):
                return list(ast.literal_eval(node.value))
    return []


def definition(function: Callable[..., Any]) -> tuple[str, str] | None:
    """Find the module and name under which a function can be read in the source, if it can."""
    source = inspect.unwrap(function)
    home = source.__module__
    readable = home.startswith(("mxnet", "mixtape")) and source.__name__ in defined(sys.modules[home])
    return (home, source.__name__) if readable else None


def unseen(module: ModuleType) -> dict[str, Callable[..., Any]]:
    """Collect a namespace's public functions that its source neither defines nor imports by name."""
    imports = [node for node in statements(module) if isinstance(node, ast.ImportFrom)]
    seen = {alias.asname or alias.name for node in imports for alias in node.names}
    seen |= {node.name for node in statements(module) if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    for source in [sys.modules[node.module or ""] for node in imports if node.names[0].name == "*"]:
        functions = {name: getattr(source, name) for name in listed(source)}
        seen |= {name for name, value in functions.items() if inspect.isfunction(value) and definition(value)}
    members = {name: value for name, value in vars(module).items() if name[0] != "_" and name not in seen}
    return {name: value for name, value in members.items() if inspect.isfunction(value)}


def is_literal(value: Any) -> bool:
    """Tell whether a default can stand in a stub as it prints."""
    try:
        return bool(ast.literal_eval(repr(value)) == value)
    except (ValueError, SyntaxError):
        return False


class Elided:
    """A default that has no literal."""

    def __repr__(self) -> str:
        return "..."


def description(function: Callable[..., Any]) -> str:
    """Write what follows a function's name in its stub."""
    # NumPy's own signatures change with its version.
    ours = inspect.unwrap(function).__module__.startswith("mxnet")
    parameters = [
        p.replace(annotation=p.empty, default=p.default if p.default is p.empty or is_literal(p.default) else Elided())
        for p in inspect.signature(function, follow_wrapped=ours).parameters.values()
    ]
    doc = (inspect.getdoc(function) or "").replace("\\", "\\\\").replace('"""', "'''")
    return f'{inspect.Signature(parameters)}: """{doc}{" " * doc.endswith(chr(34))}"""'


def stubs() -> dict[str, str]:
    """Return the text of each file. A function is described once, and elsewhere referred to."""
    remaining = {module: unseen(module) for modules in STUBS.values() for module in modules}
    homes: dict[str, tuple[str, str]] = {}
    files = {"__init__.pyi": HEADER}
    for stub, modules in STUBS.items():
        here = f"mxnet._stubs.{stub}"
        imported: dict[str, list[str]] = defaultdict(list)
        lines = []
        for name, function in sorted(remaining[modules[0]].items()):
            text = description(function)
            if any(name not in remaining[other] or description(remaining[other][name]) != text for other in modules):
                continue
            for module in modules:
                del remaining[module][name]
            home, known_as = definition(function) or homes.setdefault(text, (here, name))
            if home == here:
                lines.append(f"def {name}{text}" if known_as == name else f"{name} = {known_as}")
            elif known_as == name:
                imported[home].append(f"{name} as {name}")
            else:
                imported[home].append(f"{known_as} as _{name}")
                lines.append(f"{name} = _{name}")
        imports = [f"from {home} import {', '.join(names)}" for home, names in sorted(imported.items())]
        files[f"{stub}.pyi"] = HEADER + "\n".join([*IMPORTS.get(stub, ()), *imports, *lines]) + "\n"
    return files


if __name__ == "__main__":
    files = stubs()
    for stale in FOLDER.glob("*.pyi"):
        stale.unlink()
    for name, text in files.items():
        (FOLDER / name).write_text(text, "utf-8", newline="\n")
