"""Finding a package's functions in the submodule where MXNet defines them, such as ``mxnet.ndarray.ndarray``."""

import sys


def forward_to_package(namespace: dict[str, object]) -> None:
    """Have a module look among its package's public names. Type checkers see no ``__getattr__``, and stay strict."""
    module = str(namespace["__name__"])

    def find(name: str) -> object:
        package = vars(sys.modules[module.rpartition(".")[0]])
        if name.startswith("_") or name not in package:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return package[name]

    namespace["__getattr__"] = find
