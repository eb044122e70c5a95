"""What the reference covers: the modules of ``caffe2.python``, and the functions and classes in each."""

import importlib
import pkgutil
from collections.abc import Iterator
from types import FunctionType, ModuleType

from mixtape.help.members import Member

PACKAGE = "caffe2.python"
EXTENSION = f"{PACKAGE}._import_c_extension"  # which programs know as ``workspace.C``
# Whose definitions a module offers as its own. Whatever else it imports is for its own use.
_GATHERED = {
    "_import_c_extension": ("caffe2._base", "caffe2._runtime", "caffe2._compose.op_schema"),
    "brew": ("caffe2._compose.layers",),
    "control_ops_util": ("caffe2._compose",),
    "core": ("caffe2._compose", "caffe2._ops", "caffe2.python.scope"),
    "data_parallel_model": ("caffe2._compose.parallel.blocks",),
    "gru_cell": ("caffe2._compose.cells",),
    "memonger": ("caffe2._compose.live_ranges",),
    "optimizer": ("caffe2._compose.optimizers",),
    "rnn_cell": ("caffe2._compose.cells",),
    "schema": ("caffe2._compose.fields",),
}
# Further names, and the private classes whose instances programs get.
_OTHERS = {
    "data_parallel_model": ("stripBlobName",),
    "dataset": ("_DatasetRandomReader",),
    "net_builder": ("_Branch", "_Guard", "_Loop"),
    "workspace": ("Predictor",),
}


def members(module: ModuleType) -> Iterator[tuple[str, Member]]:
    """List a module's functions and classes."""
    short = module.__name__.removeprefix(f"{PACKAGE}.")
    for name in dir(module):
        value = getattr(module, name)
        value = getattr(value, "__func__", value) if callable(value) else None  # a class's method, offered alone
        if isinstance(value, FunctionType | type) and value.__module__.startswith("caffe2"):
            is_own = value.__module__ == module.__name__ or value.__module__.startswith(_GATHERED.get(short, ()))
            is_alias = isinstance(value, FunctionType) and name != value.__name__
            if (name[0] != "_" and (is_own or is_alias)) or name in _OTHERS.get(short, ()):
                yield name, value


def modules() -> Iterator[tuple[str, ModuleType]]:
    """Import each public module, and give it with the name by which programs reach it."""
    for found in pkgutil.walk_packages(importlib.import_module(PACKAGE).__path__, f"{PACKAGE}."):
        if "._" not in found.name:
            yield found.name, importlib.import_module(found.name)
    yield f"{PACKAGE}.workspace.C", importlib.import_module(EXTENSION)
