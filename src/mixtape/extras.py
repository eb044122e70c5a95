"""Packages that only an extra installs."""

import importlib
from typing import Any


def require(module: str, extra: str) -> Any:
    """Import a module, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ImportError(f"this needs {module}: pip install 'mixtape-dl[{extra}]' ({error})") from error
