"""``x[key]`` and ``x[key] = value``, with NumPy's rules.

A key is a tuple of integers, slices, None and Ellipsis, in which ``INPUT`` stands for the next index array.
"""

from collections.abc import Iterable, Sequence
from types import EllipsisType
from typing import Annotated, Any

import torch
from torch import Tensor

from mixtape.core.registry import operator
from mixtape.ops.index import check_bounds
from mixtape.ops.operands import data_type, guided_operator, legacy_scalar

INPUT = "@"
Part = int | slice | str | EllipsisType | None
_SPELLINGS: dict[str, Part] = {"...": ..., "None": None, INPUT: INPUT}


class Key(tuple[Part, ...]):
    """A key, which reads and writes itself as Python's subscripts are written."""

    @classmethod
    def parse(cls, value: str | Iterable[Part]) -> "Key":
        """Take a key, or its text."""
        if not isinstance(value, str):
            return cls(value)
        return cls(_parse_part(part.strip()) for part in value.split(",") if part.strip())

    def __repr__(self) -> str:
        return ", ".join(map(_format_part, self))

    def __hash__(self) -> int:
        return hash(repr(self))


def _parse_part(text: str) -> Part:
    if ":" in text:
        return slice(*[int(bound) if bound else None for bound in text.split(":")])
    return _SPELLINGS[text] if text in _SPELLINGS else int(text)


def _format_part(part: Part) -> str:
    if isinstance(part, slice):
        return ":".join("" if bound is None else str(bound) for bound in (part.start, part.stop, part.step))
    return "..." if part is ... else str(part)


KeyAttribute = Annotated[Key, Key.parse]


def _resolve(shape: torch.Size, key: Key, indices: tuple[Tensor, ...]) -> tuple[list[int], tuple[Any, ...]]:
    """Translate a key for torch. Returns the axes to reverse first, since torch has no negative steps."""
    arrays = iter(indices)
    parts: list[Any] = [next(arrays) if part == INPUT else part for part in key]
    widths = [
        0 if part is None or part is ... else part.ndim if isinstance(part, Tensor) and part.dtype is torch.bool else 1
        for part in parts
    ]
    if sum(widths) > len(shape) or sum(part is ... for part in parts) > 1:
        raise IndexError(f"too many indices for an array of shape {tuple(shape)}")
    advanced = any(index.ndim or index.dtype is torch.bool for index in indices)
    reversed_axes, axis = [], 0
    for position, part in enumerate(parts):
        if isinstance(part, slice) and part.step is not None and part.step < 0:
            start, stop, step = part.indices(shape[axis])
            parts[position] = slice(shape[axis] - 1 - start, shape[axis] - 1 - stop, -step)
            reversed_axes.append(axis)
        elif isinstance(part, int) or (isinstance(part, Tensor) and part.dtype is not torch.bool):
            index = part if isinstance(part, int) else part.long()
            check_bounds(index, shape[axis], axis)
            # Beside an array, NumPy takes an integer for one more array; torch would apply it first.
            parts[position] = torch.atleast_1d(torch.as_tensor(index)) if advanced else index
        axis += len(shape) - sum(widths) if part is ... else widths[position]
    if advanced and sum(widths) == len(shape) and _ellipsis_parts_arrays(parts):
        # Torch overlooks an empty ellipsis. One more index in front puts the arrays' dimensions first, as in NumPy.
        parts.insert(0, True)
    return reversed_axes, tuple(parts)


def _ellipsis_parts_arrays(parts: Sequence[object]) -> bool:
    arrays = [position for position, part in enumerate(parts) if isinstance(part, Tensor)]
    return any(part is ... for part in parts[arrays[0] : arrays[-1]])


def has_mask(inputs: Sequence[Tensor]) -> bool:
    """Tell whether any of the index arrays, which follow the data, is boolean."""
    return any(index.dtype is torch.bool for index in inputs[1:])


@guided_operator("_subscript", sized_by_values=has_mask, view=True)
def subscript(data: Tensor, *indices: Tensor, key: KeyAttribute, legacy: bool = False) -> Tensor:
    """``data[key]``. With ``legacy``, a single element has ``mx.nd``'s shape for one."""
    reversed_axes, parts = _resolve(data.shape, key, indices)
    result = (data.flip(reversed_axes) if reversed_axes else data)[parts]
    return legacy_scalar(result) if legacy else result


def assign_in_place(data: Tensor, value: Tensor, key: Key, indices: tuple[Tensor, ...]) -> None:
    """Do ``data[key] = value``."""
    reversed_axes, parts = _resolve(data.shape, key, indices)
    value = value.to(data.device, data.dtype)
    if value.untyped_storage().data_ptr() == data.untyped_storage().data_ptr():
        value = value.clone()
    if reversed_axes:
        turned = data.flip(reversed_axes)
        turned[parts] = value
        data.copy_(turned.flip(reversed_axes))
    else:
        data[parts] = value


@operator("_subscript_assign", types=data_type)
def subscript_assign(data: Tensor, value: Tensor, *indices: Tensor, key: KeyAttribute) -> Tensor:
    """A copy of ``data`` after ``data[key] = value``."""
    result = data.clone()
    assign_in_place(result, value, key, indices)
    return result
