"""Has each function that a factory made name the place where it stands, which is where pickle looks for it."""

import sys
from types import FunctionType

_FIRST = "mxnet.ndarray", "mxnet.numpy", "mxnet.numpy_extension", "mxnet.symbol"


def _settle(module: str) -> None:
    for name, value in vars(sys.modules[module]).items():
        if type(value) is FunctionType:
            home = sys.modules.get(value.__module__)
            if home is None or vars(home).get(value.__qualname__) is not value:
                value.__module__, value.__qualname__ = module, name


def _precedence(module: str) -> tuple[bool, bool, int, str]:
    return "._" in module, not module.startswith(_FIRST), module.count("."), module


for _module in sorted((name for name in sys.modules if name.startswith("mxnet.")), key=_precedence):
    _settle(_module)
