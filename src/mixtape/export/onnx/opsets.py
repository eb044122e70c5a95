"""Finding the opset that a translated graph needs."""

from collections.abc import Sequence
from functools import cache

import torch

from mixtape.core import dtypes
from mixtape.core.errors import MXValueError
from mixtape.export.onnx.builder import Builder
from mixtape.system.extras import require

OPSETS = range(13, 24)
_TYPE_NAMES = {torch.float32: "float", torch.float64: "double"}


def type_name(dtype: torch.dtype) -> str:
    """Name a type as ONNX does."""
    return _TYPE_NAMES.get(dtype) or dtypes.NAMES[dtype]


def check_opset(opset: int | None) -> None:
    """Refuse an opset that cannot be written. None stands for the lowest that will do."""
    if opset is not None and opset not in OPSETS:
        raise MXValueError(f"the opset must be from {OPSETS[0]} to {OPSETS[-1]}, not {opset!r}")


def _takes(kind: str, types: Sequence[torch.dtype | None], opset: int) -> bool:
    definitions = require("onnx", "onnx").defs
    if not definitions.has(kind, opset):
        return False
    formal = definitions.get_schema(kind, opset).inputs  # of which the last may repeat
    pairs = ((dtype, formal[min(at, len(formal) - 1)]) for at, dtype in enumerate(types) if dtype)
    return all(f"tensor({type_name(dtype)})" in parameter.types for dtype, parameter in pairs)


@cache
def _first_with(kind: str, types: tuple[torch.dtype | None, ...]) -> int:
    """What no opset takes is left for the check of the types to explain."""
    return next((opset for opset in OPSETS if _takes(kind, types, opset)), OPSETS[0])


def needs(builder: Builder) -> dict[str, int]:
    """Name the steps that need a later opset than the builder's, each with the first that has it."""
    found = dict(builder.needs)
    for (kind, types), place in builder.uses.items():
        if (opset := _first_with(kind, types)) > builder.opset:
            found[f"{kind} of {dtypes.NAMES[next(filter(None, types))]} (at {place})"] = opset
    return found
