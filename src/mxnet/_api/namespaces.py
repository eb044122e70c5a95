"""Filling the modules of ``mx.nd`` and ``mx.sym``, which have the same shape."""

import sys
from collections.abc import Mapping
from types import ModuleType
from typing import Any

from mxnet._api import contrib, contrib_math, functions, random, updates
from mxnet._api.calls import operator_functions, symbolic


def shared(module: ModuleType) -> dict[str, Any]:
    """Collect the functions in a module's ``__all__``."""
    return {name: getattr(module, name) for name in module.__all__}


def fill(namespace: dict[str, Any], prefix: str, *extras: Mapping[str, Any], on_symbols: bool = False) -> None:
    """Put operators, and then ``extras``, into a module's real ``__dict__``. What the module defines itself stays."""
    found = operator_functions(prefix, on_symbols=on_symbols)
    for extra in extras:
        found |= {name: symbolic(value) if on_symbols else value for name, value in extra.items()}
    for name, value in found.items():
        namespace.setdefault(name, value)


def submodule(parent: str, name: str, prefix: str, *extras: Mapping[str, Any], on_symbols: bool = False) -> Any:
    """Make an importable module that holds nothing but operators and shared functions."""
    module = ModuleType(f"{parent}.{name}", f"The ``{name}`` operators.")
    fill(vars(module), prefix, *extras, on_symbols=on_symbols)
    sys.modules[module.__name__] = module
    return module


def submodules(parent: str, *, on_symbols: bool = False) -> dict[str, Any]:
    """Make the submodules that ``mx.nd`` and ``mx.sym`` both have."""
    table: dict[str, tuple[Any, ...]] = {
        "op": ("",),
        "_internal": ("_", {"_set_value": functions.set_value}),
        "contrib": ("_contrib_", shared(contrib), updates.CONTRIB, shared(contrib_math)),
        "image": ("_image_",),
        "linalg": ("_linalg_",),
        "random": ("_random_", shared(random)),
    }
    return {name: submodule(parent, name, *row, on_symbols=on_symbols) for name, row in table.items()}
