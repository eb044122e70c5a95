"""Errors that say which layer, or which of its arguments, is at fault."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from mixtape.core.errors import MXNetError, suggestion


def name_layer(error: MXNetError, block: Any) -> None:
    """End an error's message with the innermost block that it passes through."""
    if len(error.args) == 1 and not hasattr(error, "layer"):
        error.layer = block.name  # type: ignore[attr-defined]
        error.args = (f"{error.args[0]} [layer: {type(block).__name__} {block.name!r}]",)


def naming_misspelt_arguments(constructor: Callable[..., None]) -> Callable[..., None]:
    """Blame a misspelt keyword on the layer, and not on the base class that it was handed up to."""

    @functools.wraps(constructor)
    def construct(self: object, *args: object, **kwargs: object) -> None:
        try:
            constructor(self, *args, **kwargs)
        except TypeError as error:
            unknown = [name for name in kwargs if f"unexpected keyword argument {name!r}" in str(error)]
            if not unknown:
                raise
            constructors = [vars(kind)["__init__"] for kind in type(self).__mro__ if "__init__" in vars(kind)]
            valid = {name for each in constructors for name in inspect.signature(each).parameters}
            hint = suggestion(unknown[0], valid - {"self", "args", "kwargs", *unknown})
            raise TypeError(f"{type(self).__name__} got an unexpected keyword argument {unknown[0]!r}.{hint}") from None

    return construct
