"""List an original's public names in ``tools/names``. Run it with an interpreter that holds MXNet 1.9.1 or 2.0.0b1.

Each line holds a module or a class, and its members. A class lists what it defines, and what its private bases do.
"""

import importlib
import inspect
import pkgutil
import re
from pathlib import Path
from typing import Any

import mxnet

# Private modules, code generators with their output, and the bindings to the C API.
INTERNAL = re.compile(
    r"\.(_\w*|api|op|register|gen_\w+|\w+_doc|numpy_(op|dispatch)_\w+|np_symbol|tvmop|space|setup|tools|cython|libmxnet|fallback\w*)(\.|$)"
)
C_PLUMBING = re.compile(r"c_|ctypes|mx_float_p|MXCallbackList|.*(doc|ffi|pyerror)")
HELPERS = re.compile(r"check_call|classproperty|with_metaclass|wrap_ctx_to_device_func|DL(Context|DataType|\w*Tensor)")


def home_of(value: Any) -> str:
    """Name the module that defines a value."""
    return str(value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", ""))


def offered(module: Any) -> list[str]:
    """Name what a module defines or gathers for its users, and not what it imports for itself."""
    path = module.__name__

    def is_offered(name: str, value: Any) -> bool:
        if name in getattr(module, "__all__", ()) or (path == "mxnet.numpy" and not inspect.ismodule(value)):
            return True
        if inspect.ismodule(value):
            return home_of(value).startswith(f"{path}.") and not INTERNAL.search(home_of(value))
        gathers = hasattr(module, "__path__") or path == "mxnet.random"
        return callable(value) and home_of(value).startswith("mxnet" if gathers else path)

    public = {name: value for name, value in vars(module).items() if name[0] != "_" and not HELPERS.match(name)}
    plumbing = {name for name in public if path == "mxnet.base" and C_PLUMBING.match(name)}
    return [name for name, value in public.items() if is_offered(name, value) and name not in plumbing]


def introduced(kind: type) -> list[str]:
    """Name the members that a class does not just inherit from a public one."""
    bases = [base for base in kind.__mro__[1:] if not (base.__name__[0] == "_" or "._" in base.__module__)]
    own = () if "gluon" in kind.__module__ else vars(kind)  # where decorators copy every inherited method
    return [name for name in dir(kind) if name[0] != "_" and (name in own or not any(hasattr(b, name) for b in bases))]


def main() -> None:
    """Write the file for the installed version."""
    paths = [found.name for found in pkgutil.walk_packages(mxnet.__path__, "mxnet.", lambda name: None)]
    modules = [mxnet]
    for path in sorted((path for path in paths if not INTERNAL.search(path)), key=lambda path: path.count(".")):
        try:
            modules.append(importlib.import_module(path))
        except (ImportError, AttributeError) as error:
            print(f"left out {path}: {error}")
    members, classes = {}, {}
    for module in modules:
        members[module.__name__] = offered(module)
        for name in members[module.__name__]:
            value = getattr(module, name)
            if inspect.isclass(value) and home_of(value).startswith("mxnet") and module is not mxnet:
                classes.setdefault(value, f"{module.__name__}.{name}")
    members.update({path: introduced(kind) for kind, path in classes.items()})
    lines = [" ".join([path, *sorted(names)]) + "\n" for path, names in sorted(members.items()) if names]
    (Path(__file__).parent / "names" / f"mxnet-{mxnet.__version__[:3]}.txt").write_text("".join(lines))


if __name__ == "__main__":
    main()
