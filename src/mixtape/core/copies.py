"""Copies of rows that PyTorch is slow at on a CPU. A program that makes many gets native code for them.

It leaves a wide table's column to one thread, though each element waits for memory. And it joins wide tables with
stores that first fetch the line they overwrite, where ``memcpy`` does not. And it waits for busy cores.
"""

from collections.abc import Callable
from math import prod

import torch
from torch import Tensor

from mixtape.core.gradient import is_transformed
from mixtape.core.threads import sparing

# Of one copy, in bytes: its target's address and stride, its source's, and a row's length.
Piece = tuple[int, int, int, int, int]
_HOT_CALLS, _CALLS_A_JOIN = 1024, 16
_MANY_ROWS, _WIDE_ROW, _LARGE_TABLE = 1024, 256, 2**20  # the last two in elements
_ON_ONE_THREAD = 2**15  # elements, which PyTorch does not share out
_calls = 0
# Gives the function that copies a number of a piece's rows, if native code is on. The native back end sets it.
compiler: Callable[[], Callable[[int, Piece], None] | None] | None = None
_copy_rows: Callable[[int, Piece], None] | None = None


def _count(calls: int) -> None:
    global _calls, _copy_rows
    _calls += calls
    if _calls >= _HOT_CALLS and compiler is not None:
        _calls, _copy_rows = 0, compiler()


def _is_plain(tensor: Tensor) -> bool:
    return type(tensor) is Tensor and tensor.is_cpu and not (tensor.requires_grad or is_transformed())


def moving(elements: int, move: Callable[..., Tensor], *arguments: object) -> Tensor:
    """Call a function that only moves elements, and so gives the same on one thread if the cores are busy."""
    return move(*arguments) if is_transformed() or elements <= _ON_ONE_THREAD else sparing(elements, move, *arguments)


def _cloned(view: Tensor) -> Tensor:
    return view.clone(memory_format=torch.contiguous_format)


def compact(view: Tensor) -> Tensor:
    """Copy a dense tensor to a contiguous one."""
    if (rows := view.numel()) >= _MANY_ROWS and (stride := view.stride(0)) >= _WIDE_ROW and rows == view.shape[0]:
        if _copy_rows is None:
            _count(1)
        elif _is_plain(view):
            result, size = torch.empty_like(view, memory_format=torch.contiguous_format), view.itemsize
            _copy_rows(rows, (result.data_ptr(), size, view.data_ptr(), stride * size, size))
            return result
    return _cloned(view) if rows <= _ON_ONE_THREAD else moving(rows, _cloned, view)


def joined(parts: tuple[Tensor, ...], axis: int) -> Tensor:
    """``torch.cat``."""
    first = parts[0]
    if first.numel() < _LARGE_TABLE or not -first.ndim <= axis < first.ndim or not all(map(_is_plain, parts)):
        return moving(sum(map(Tensor.numel, parts)), torch.cat, parts, axis)
    axis %= first.ndim
    before, after = first.shape[:axis], first.shape[axis + 1 :]
    kinds = {(x.dtype, x.ndim, x.shape[:axis], x.shape[axis + 1 :], x.is_contiguous()) for x in parts}
    is_wide = _MANY_ROWS <= (rows := prod(before)) <= first.numel() // _WIDE_ROW
    if not is_wide or kinds != {(first.dtype, first.ndim, before, after, True)}:
        return torch.cat(parts, axis)
    if _copy_rows is None:
        _count(_CALLS_A_JOIN)
        return torch.cat(parts, axis)
    result = first.new_empty((*before, sum(x.shape[axis] for x in parts), *after))
    address = result.data_ptr()
    for part in parts:
        width = part.nbytes // rows
        _copy_rows(rows, (address, result.nbytes // rows, part.data_ptr(), width, width))
        address += width
    return result
