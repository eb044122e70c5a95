"""``mx.nd.np``, ``mx.sym.np`` and their ``npx``: what ``F.np`` and ``F.npx`` are in a ``hybrid_forward``."""

import inspect
import sys
from types import ModuleType

from mxnet import ndarray, numpy, numpy_extension, symbol, util
from mxnet._api.calls import symbolic
from mxnet.numpy import _symbol

_SUBMODULES = ("linalg", "random", "image")


def _mirror(source: ModuleType, name: str, on_symbols: bool) -> ModuleType:
    module = sys.modules[name] = ModuleType(name, source.__doc__)
    for key, value in vars(source).items():
        if key in _SUBMODULES:
            setattr(module, key, _mirror(value, f"{name}.{key}", on_symbols))
        elif not key.startswith("_"):
            makes_symbols = on_symbols and inspect.isfunction(value) and value.__module__ != util.__name__
            setattr(module, key, symbolic(value) if makes_symbols else value)
    return module


for _parent in (ndarray, symbol):
    for _source, _short in ((numpy, "np"), (numpy_extension, "npx")):
        _long = _source.__name__.removeprefix("mxnet.")
        _module = _mirror(_source, f"{_parent.__name__}.{_long}", _parent is symbol)
        vars(_parent).update({_long: _module, _short: _module})
vars(symbol.np).update(_Symbol=_symbol._Symbol, _symbol=_symbol)
sys.modules["mxnet.symbol.numpy._symbol"] = _symbol
