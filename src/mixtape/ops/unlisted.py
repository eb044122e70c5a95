"""General operators that MXNet has no name for. Other front ends lower to them, so they are not in the registry."""

import math
from collections.abc import Callable, Sequence
from typing import Unpack

import torch
from torch import Tensor
from torch.nn import functional

from mixtape.core.attributes import Attrs, Floats, Shape
from mixtape.core.registry import Operator, Options
from mixtape.core.rules import forward
from mixtape.ops.operands import data_type, normalize_axis, product


def _unlisted(**options: Unpack[Options]) -> Callable[[Callable[..., Tensor]], Operator[..., Tensor]]:
    return lambda kernel: Operator(kernel, [kernel.__name__], **options | {"types": data_type})


def checked_indices(indices: Tensor, size: int, what: str = "index", wrap: bool = False) -> Tensor:
    """Return indices as int64, all in ``range(size)``. With ``wrap``, a negative one counts from the end."""
    if indices.is_floating_point() and indices.any():  # zeros stand in for indices of unstated type
        raise TypeError(f"each {what} must be an integer")
    indices = indices.long()
    if torch._C._len_torch_dispatch_stack() and ((indices >= 0) & (indices < size)).all():
        return indices  # native code can repeat a test, but not the reading of a number
    low, high = map(int, indices.aminmax()) if indices.numel() else (0, -1)
    if low < -size * wrap or high >= size:
        raise IndexError(f"{what} {high if high >= size else low} is out of range for {size}")
    return indices.remainder(size) if low < 0 else indices


def _gathered(data: Sequence[int], indices: Sequence[int], axis: int, batched: bool) -> Shape:
    axis = normalize_axis(axis, len(data))
    if batched and (len(indices) < axis or any(n != m and min(n, m) >= 0 for n, m in zip(data[:axis], indices))):
        raise ValueError(f"the indices' shape must start with {tuple(data[:axis])}")
    return (*data[:axis], *indices[axis * batched :], *data[axis + 1 :])


@_unlisted(shapes=forward(lambda attrs, data, indices: _gathered(data, indices, attrs.axis, attrs.batched)))
def gather(
    data: Tensor, indices: Tensor, *, axis: int = 0, batched: bool = False, wrap: bool = True, what: str = "index"
) -> Tensor:
    """Take the parts along ``axis`` that ``indices`` name. One out of range is an error, which calls it ``what``.

    If ``batched``, the indices share the axes before ``axis``, and each part of the data has its own.
    """
    shape, axis = _gathered(data.shape, indices.shape, axis, batched), axis % data.ndim
    positions = checked_indices(indices, data.shape[axis], what, wrap)
    if not batched:
        return data.index_select(axis, positions.reshape(-1)).reshape(shape)
    outer, inner = math.prod(data.shape[:axis]), math.prod(data.shape[axis + 1 :])
    positions = positions.reshape(outer, math.prod(indices.shape[axis:]), 1).expand(-1, -1, inner)
    return data.reshape(outer, data.shape[axis], inner).gather(1, positions).reshape(shape)


def _bag_shape(attrs: Attrs, table: Shape, lengths: Shape, indices: Shape = (-1,), weights: Shape = ()) -> Shape:
    if not table or len(lengths) != 1 or len(indices) != 1:
        raise ValueError("the table must have rows, and the lengths and indices must be vectors")
    return (*lengths, *table[1:])


@_unlisted(shapes=forward(_bag_shape))
def embedding_bag(
    table: Tensor, lengths: Tensor, indices: Tensor | None = None, weights: Tensor | None = None, *, mean: bool = False
) -> Tensor:
    """Sum or average consecutive rows of ``table``, or of ``table[indices] * weights``, ``lengths`` at a time."""
    rows = torch.arange(len(table), device=table.device) if indices is None else checked_indices(indices, len(table))
    if lengths.ndim != 1 or int(lengths.sum()) != rows.numel() or (lengths.numel() and int(lengths.min()) < 0):
        raise ValueError(f"the lengths must be a vector that adds up to {rows.numel()}")
    flat, starts = table if table.ndim == 2 else table[..., None].flatten(1), lengths.cumsum(0).sub_(lengths)
    bags = functional.embedding_bag(
        rows, flat, starts.long(), mode="mean" if mean else "sum", per_sample_weights=weights
    )
    return bags if flat is table else bags.reshape(len(lengths), *table.shape[1:])


def same_margins(space: Sequence[int], kernel: Shape, stride: Shape) -> Shape:
    """Pad so that there is a window for each stride: before each axis, and then after each, which gets the odd one."""
    needed = [max((-(-size // step) - 1) * step + width - size, 0) for size, width, step in zip(space, kernel, stride)]
    return (*(total // 2 for total in needed), *(total - total // 2 for total in needed))


def _padded_shape(attrs: Attrs, data: Shape) -> Shape:
    margins = same_margins(data[2:], attrs.kernel, attrs.stride)
    sides = zip(data[2:], margins, margins[len(data) - 2 :])
    return (*data[:2], *(size if size < 0 else before + size + after for size, before, after in sides))


@_unlisted(shapes=forward(_padded_shape))
def pad_same(data: Tensor, *, kernel: Shape, stride: Shape, value: float = 0.0) -> Tensor:
    """Pad the axes after the first two by their ``same_margins``, whatever their sizes."""
    margins, dims = same_margins(data.shape[2:], kernel, stride), len(kernel)
    return functional.pad(data, [side for axis in reversed(range(dims)) for side in margins[axis::dims]], value=value)


def scaled_size(size: int, scale: float) -> int:
    """Scale a size in float32, where 10 * 0.7 is 7."""
    return size if size < 0 else int(torch.tensor(scale) * size)


@_unlisted(shapes=forward(lambda attrs, data: (*data[:2], *map(scaled_size, data[2:], attrs.scales))))
def resize_nearest(data: Tensor, *, scales: Floats) -> Tensor:
    """Scale the axes after the first two. Position ``i`` takes the element at ``floor(i / scale)``."""
    for axis, scale in enumerate(scales, 2):
        # On the CPU: a GPU multiplies by the reciprocal, and falls short.
        sources = (torch.arange(scaled_size(data.shape[axis], scale)) / scale).long()
        data = data.index_select(axis, sources.clamp(max=data.shape[axis] - 1).to(data.device))
    return data


def _like_example(attrs: Attrs, data: Shape, sizes: Shape) -> Shape:
    return attrs.example if product(data) == product(attrs.example) else (-1,) * len(attrs.example)


@_unlisted(shapes=forward(_like_example), view=True, reads_values=True)
def reshape_by(data: Tensor, sizes: Tensor, *, example: Shape) -> Tensor:
    """Reshape by ``sizes`` that were computed from shapes, and give ``example`` for the shapes that inference sees.

    A size of 0 copies a dimension, and -1 takes what is left.
    """
    return data.reshape([size or data.shape[axis] for axis, size in enumerate(sizes.tolist())])
