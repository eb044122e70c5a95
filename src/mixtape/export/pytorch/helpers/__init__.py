"""What PyTorch has no one call for. A written model gets a copy of each that it uses.

So a definition here needs only what ``source`` can import and other definitions, speaks
to the owner of that file, and works under PyTorch's transforms.
"""

import ast
import functools
import importlib
import inspect
import pkgutil
from collections.abc import Callable
from types import ModuleType

from mixtape.export.pytorch.text.expressions import Expr


def _modules() -> list[ModuleType]:
    found = pkgutil.iter_modules(__path__, f"{__name__}.")
    return [importlib.import_module(module.name) for module in found]


@functools.cache
def definitions() -> dict[str, str]:
    """Return the source of each function and class, by its name."""
    found = {}
    for module in _modules():
        text = inspect.getsource(module)
        lines = [line.partition("  # type: ")[0] for line in text.splitlines()]
        for node in ast.parse(text).body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                found[node.name] = "\n".join(lines[node.lineno - 1 : node.end_lineno])
    return found


@functools.cache
def objects() -> dict[str, Callable[..., object]]:
    """Return the functions and classes themselves."""
    members = {name: x for module in _modules() for name, x in vars(module).items()}
    return {name: members[name] for name in definitions()}


def helper(definition: Callable[..., object]) -> Expr:
    """Write the name of a function or class of these."""
    return Expr(definition.__name__)
