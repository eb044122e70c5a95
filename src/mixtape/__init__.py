"""The engine under ``mxnet`` and ``caffe2``. Only the names in ``__all__`` are public."""

import importlib
from typing import Any

from mixtape.core import moved as _moved
from mixtape.core.errors import EagerFallbackWarning, MXNetError, StorageFallbackWarning

__version__ = "0.1.0"
__all__ = [
    "EagerFallbackWarning", "MXNetError", "StorageFallbackWarning", "__version__",
    "from_torch", "to_torch", "to_torch_source",
]  # fmt: skip

# These stand on the front ends, and only have their public names here. No engine code uses them, and importing the
# engine must not load a front end.
_HOMES = {
    "from_torch": "mxnet._pytorch",
    **dict.fromkeys(["to_torch", "to_torch_source"], "mixtape_cli.pytorch.functions"),
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
