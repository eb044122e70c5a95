"""Finding a package's functions in the submodule where MXNet defines them, such as ``mxnet.ndarray.ndarray``."""

import sys
from collections.abc import Callable
from typing import Any


def forwarding(module: str) -> Callable[[str], Any]:
    """Make a module's ``__getattr__``, which looks among its package's public names."""

    def find(name: str) -> Any:
        package = vars(sys.modules[module.rpartition(".")[0]])
        if name.startswith("_") or name not in package:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return package[name]

    return find
