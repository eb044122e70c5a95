"""Errors that say which layer, or which of its arguments, is at fault."""

import functools
import inspect
import itertools
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from mixtape.core.errors import MXNetError, suggestion
from mxnet._dialect import dialect


def name_layer(error: MXNetError, block: Any) -> None:
    """End an error's message with the innermost block that it passes through."""
    if len(error.args) == 1 and not hasattr(error, "layer"):
        error.layer = block._name  # type: ignore[attr-defined]
        error.args = (f"{error.args[0]} [layer: {type(block).__name__} {block._name!r}]",)


def layer_at(call: CodeType, frame: FrameType | None) -> str:
    """Name the innermost block that is running ``call``: in MXNet 2.0's dialect, by its path from the outermost."""
    blocks = []
    while frame is not None:
        if frame.f_code is call:
            blocks.append(frame.f_locals["self"])
            if not dialect.structural_names:
                return blocks[0]._name
        frame = frame.f_back
    path = [
        next((key for key, child in parent._child_table.items() if child is block), block._name)
        for block, parent in itertools.pairwise(blocks)
    ]
    return ".".join([block._name for block in blocks[-1:]] + path[::-1])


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

    vars(construct)["__signature__"] = inspect.signature(constructor)  # getfullargspec does not look behind a wrapper
    return construct
