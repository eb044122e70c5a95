"""Reshape, with the special codes of its ``shape``."""

import math

from torch import Tensor

from mixtape.core.attributes import Attrs, Shape
from mixtape.core.registry import operator
from mixtape.core.rules import Inferred, Shapes, from_data, is_known
from mixtape.ops.operands import product

_UNKNOWN, _INFER = -1, -9


def _decode(source: Shape, codes: Shape) -> Shape:
    """Apply the codes to a shape, in which dimensions may be unknown."""
    result: list[int] = []
    at, pending = 0, iter(codes)
    for code in pending:
        if code in (0, -3, -4) and at + (code == -3) >= len(source):
            raise ValueError(f"shape {codes} asks for more dimensions than {source} has")
        if code == -2:
            result += source[at:]
            at = len(source) - 1
        elif code == -3:
            result.append(product(source[at : at + 2]))
            at += 1
        elif code == -4:
            parts = next(pending, 0), next(pending, 0)
            whole, given = source[at], max(parts)
            if given <= 0 or (whole >= 0 and (whole % given if -1 in parts else math.prod(parts) != whole)):
                raise ValueError(f"a dimension of {whole} cannot be split into {parts}")
            result += [max(whole // given, _UNKNOWN) if part == -1 else part for part in parts]
        elif code < -4:
            raise ValueError(f"{code} is not a code of shape")
        else:
            result.append({0: source[at] if code == 0 else 0, -1: _INFER}.get(code, code))
        at += 1
    if result.count(_INFER) > 1:
        raise ValueError(f"shape {codes} has more than one -1")
    total, rest = product(source), product(tuple(size for size in result if size != _INFER))
    if _INFER in result:
        result[result.index(_INFER)] = _UNKNOWN if total < 0 or rest < 0 else total // max(rest, 1)
    if total >= 0 and product(tuple(result)) not in (total, _UNKNOWN):
        raise ValueError(f"an array of shape {source} cannot take shape {codes}")
    return tuple(result)


def _target(source: Shape, shape: Shape, reverse: bool, target_shape: Shape, keep_highest: bool) -> Shape:
    if not shape and target_shape:
        shape = tuple(0 if keep_highest and axis == 0 else size or -1 for axis, size in enumerate(target_shape))
    return _decode(source[::-1], shape[::-1])[::-1] if reverse else _decode(source, shape)


@from_data
def _shapes(attrs: Attrs, source: Shape, others: Shapes, outputs: Shapes) -> Inferred:
    (result,) = outputs
    if source.count(_UNKNOWN) == 1 and is_known(result):
        source = tuple(math.prod(result) // max(-math.prod(source), 1) if size < 0 else size for size in source)
    return [source], [_target(source, attrs.shape, attrs.reverse, attrs.target_shape, attrs.keep_highest)]


@operator("Reshape", "reshape", shapes=_shapes, view=True, reshapes_to="shape")
def reshape(
    data: Tensor, *, shape: Shape = (), reverse: bool = False, target_shape: Shape = (), keep_highest: bool = False
) -> Tensor:
    """Give the same elements another shape.

    In ``shape``, 0 copies a dimension, -1 takes what is left, -2 copies all that remain, -3 merges two, and -4 splits
    one into the next two numbers. With ``reverse`` the codes are matched from the right. In ``target_shape``, which
    the oldest files have instead, 0 takes what is left, and ``keep_highest`` keeps the first dimension.

    Args:
        shape: The new sizes, or codes.
        reverse: Whether the codes are matched from the right.
        target_shape, keep_highest: The oldest files' form of ``shape``.

    Example:
        >>> x = mx.nd.ones((2, 3, 4))
        >>> [mx.nd.reshape(x, shape=shape).shape for shape in [(0, -1), (-3, 0), (0, 0, -4, 2, 2)]]
        [(2, 12), (6, 4), (2, 3, 2, 2)]
    """
    if shape and min(shape) > 0:
        return data.reshape(shape)
    return data.reshape(_target(tuple(data.shape), shape, reverse, target_shape, keep_highest))
