"""Modules that hold no code, and offer names where Caffe2 had them."""

import sys
from collections.abc import Mapping
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec


def offer(package: str, name: str, members: Mapping[str, object]) -> None:
    """Make ``package.name`` a module with these members."""
    module = module_from_spec(ModuleSpec(f"{package}.{name}", None))
    vars(module).update(members, __doc__=f"Offers {', '.join(members)}.")
    sys.modules[module.__name__] = module
    setattr(sys.modules[package], name, module)
