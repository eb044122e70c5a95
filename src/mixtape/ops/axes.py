"""Pieces of shape and type rules. A shape may be unknown (None), or have unknown dimensions (-1)."""

import math

from mixtape.core.attributes import Attrs, Shape
from mixtape.core.rules import Shapes, Types
from mixtape.ops.operands import normalize_axis


def product(sizes: Shape) -> int:
    """Multiply dimensions."""
    return -1 if -1 in sizes else math.prod(sizes)


def resized(shape: Shape | None, axis: int, *sizes: int) -> Shape | None:
    """Replace one dimension with ``sizes``."""
    if shape is None:
        return None
    at = normalize_axis(axis, len(shape))
    return (*shape[:at], *sizes, *shape[at + 1 :])


def removed(shape: Shape | None, axis: int) -> Shape | None:
    """Drop one dimension."""
    return resized(shape, axis)


def inserted(shape: Shape | None, axis: int, size: int) -> Shape | None:
    """Add a dimension, which ``axis`` then names."""
    if shape is None:
        return None
    at = normalize_axis(axis, len(shape) + 1)
    return (*shape[:at], size, *shape[at:])


def data_type(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    """The first input and output have one type. Other inputs, such as indices, may have any."""
    return outputs[:1], inputs[:1]


def one_number(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    """The output has shape ``(1,)``."""
    return [], [(1,)]
