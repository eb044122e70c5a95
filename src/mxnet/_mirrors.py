"""Fills ``mx.nd.np``, ``mx.sym.np`` and their ``npx`` from above, since ``mx.np`` builds on their packages."""

import inspect
from importlib import import_module
from types import ModuleType

from mxnet import ndarray, numpy, numpy_extension, symbol, util
from mxnet._calls.operators import symbolic
from mxnet.numpy import _symbol


def _mirror(source: ModuleType, parent: ModuleType) -> ModuleType:
    module = import_module(source.__name__.replace("mxnet", parent.__name__, 1))
    for key, value in vars(source).items():
        if key in ("linalg", "random", "image") and source in (numpy, numpy_extension):
            _mirror(value, parent)
        elif not key.startswith("_"):
            makes_symbols = parent is symbol and inspect.isfunction(value) and value.__module__ != util.__name__
            setattr(module, key, symbolic(value) if makes_symbols else value)
    return module


for _parent in (ndarray, symbol):
    vars(_parent).update(np=_mirror(numpy, _parent), npx=_mirror(numpy_extension, _parent))
    import_module(f"{_parent.__name__}.numpy._internal")
for _home in ("mxnet.symbol.numpy", "mxnet.symbol.numpy._symbol"):
    vars(import_module(_home)).update(_Symbol=_symbol._Symbol)
