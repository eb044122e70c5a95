"""Modules that have moved since a release, under the names that its pickles hold. Nothing else imports those."""

import sys
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

# A front end adds its own.
MOVED = {f"mixtape.{name}": f"mixtape.core.{name}" for name in ("context", "errors", "mode", "registry")}
MOVED |= {"mixtape.graph.program": "mixtape.compile.program", "mixtape.workers": "mixtape.system.workers"}


class _Importer:
    """Asked last, it answers for an old name with a module that looks each attribute up in the new one."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name in MOVED else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(getattr, import_module(MOVED[module.__name__]))


sys.meta_path.append(_Importer())
