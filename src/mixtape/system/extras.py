"""Packages that only an extra installs."""

import importlib
import os
from types import ModuleType


def require(module: str, extra: str) -> ModuleType:
    """Import a module, or say how to install it."""
    if module == "onnxruntime":
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # which it reads as it loads
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ImportError(f"this needs {module}: pip install 'mixtape-dl[{extra}]' ({error})") from error
