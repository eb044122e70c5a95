"""Choosing and placing elements by arrays of indices, which may have any type.

Every index is clipped, wrapped or checked first: a bad one would take a whole CUDA context down.
"""

import math
from functools import reduce
from typing import Literal

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Scalar, Shape
from mixtape.core.dtypes import NAMES, constant
from mixtape.core.registry import operator
from mixtape.core.rules import Inferred, Shapes, Types, first_type, forward, from_data, like_first, merge
from mixtape.ops.operands import check_same_dtype, data_type, guided_operator, inserted, normalize_axis, resized


def check_bounds(index: int | Tensor, size: int, axis: int | None = None) -> None:
    """Refuse indices outside [-size, size)."""
    for extreme in [index] if isinstance(index, int) else map(int, index.aminmax()) if index.numel() else []:
        if not -size <= extreme < size:
            where = "an axis of" if axis is None else f"axis {axis} with"
            raise IndexError(f"index {extreme} is out of bounds for {where} size {size}")


def positions(indices: Tensor, size: int, mode: str) -> Tensor:
    """Make indices safe for an axis of this size: ``clip`` them, ``wrap`` them, or ``raise`` outside [-size, size)."""
    index = indices.long()
    if mode == "raise" or not size:
        check_bounds(index, size)
    return index.clamp(0, size - 1) if mode == "clip" else index % max(size, 1)


def holds_indices(dtype: torch.dtype, size: int) -> bool:
    """Tell whether a type has every position in an axis of this size."""
    if dtype.is_floating_point:
        return size - 1 <= 2 / torch.finfo(dtype).eps
    return size - 1 <= (1 if dtype is torch.bool else torch.iinfo(dtype).max)


def indices_like(index: Tensor, size: int, like: Tensor) -> Tensor:
    """Give positions in an axis of this size an input's type or, if that cannot hold them all, a wider one."""
    wider = (torch.float32, torch.float64) if like.is_floating_point() else (torch.int32, torch.int64)
    return index.to(next((dtype for dtype in (like.dtype, wider[0]) if holds_indices(dtype, size)), wider[1]))


def as_indices(index: Tensor, size: int, dtype: torch.dtype) -> Tensor:
    """Convert positions in an axis of this size to a type, which must hold them all exactly."""
    if not holds_indices(dtype, size):
        raise ValueError(f"{NAMES[dtype]} cannot hold every index of an axis of size {size}; choose a wider dtype")
    return index.to(dtype)


@guided_operator("take", "_npi_take", shapes=forward(lambda attrs, a, at: resized(a, attrs.axis, *at)))
def take(a: Tensor, indices: Tensor, *, axis: int = 0, mode: Literal["clip", "raise", "wrap"] = "clip") -> Tensor:
    """The slices at ``indices`` along ``axis``. ``mode`` says what becomes of an index out of range.

    The result has the input's shape, with that of ``indices`` in the place of ``axis``.

    Args:
        indices: The positions, in any shape.

    Example:
        >>> mx.nd.take(mx.nd.array([[1, 2], [3, 4]]), mx.nd.array([1, 1, 0])).asnumpy().tolist()
        [[3.0, 4.0], [3.0, 4.0], [1.0, 2.0]]
    """
    axis = normalize_axis(axis, a.ndim)
    taken = a.index_select(axis, positions(indices, a.shape[axis], mode).reshape(-1))
    return taken if indices.ndim == 1 else taken.reshape(a.shape[:axis] + indices.shape + a.shape[axis + 1 :])


@from_data
def _pick_shapes(attrs: Attrs, data: Shape, others: Shapes, outputs: Shapes) -> Inferred:
    (index,), kept, rest = others, resized(data, attrs.axis, 1), resized(data, attrs.axis) or (1,)
    return [None, kept if index is not None and len(index) == len(data) else rest], [kept if attrs.keepdims else rest]


@guided_operator("pick", "choose_element_0index", "_npx_pick", shapes=_pick_shapes)
def pick(
    data: Tensor, index: Tensor, *, axis: int = -1, keepdims: bool = False, mode: Literal["clip", "wrap"] = "clip"
) -> Tensor:
    """One element from each line along ``axis``. ``index`` has the shape of ``data`` without that axis.

    For a matrix and ``axis=1``, element ``i`` of the result is ``data[i, index[i]]``.

    Args:
        index: The position to take from each line.

    Example:
        >>> mx.nd.pick(mx.nd.array([[1, 2], [3, 4]]), mx.nd.array([1, 0])).asnumpy().tolist()
        [2.0, 3.0]
    """
    at = positions(index, data.size(axis), mode)
    at = at if at.ndim == data.ndim else at.unsqueeze(axis)
    if at.shape != resized(data.shape, axis, 1):
        raise ValueError(f"index must have shape {resized(data.shape, axis)}, not {tuple(index.shape)}")
    picked = data.gather(axis, at)
    return picked if keepdims or data.ndim == 1 else picked.squeeze(axis)


@guided_operator("batch_take")
def batch_take(a: Tensor, indices: Tensor) -> Tensor:
    """``a[i, indices[i]]`` for each row ``i``."""
    return pick(a.flatten(0, -2), indices.reshape(-1)).reshape(indices.shape)


@operator("fill_element_0index", shapes=like_first, types=data_type)
def fill_element(lhs: Tensor, mhs: Tensor, rhs: Tensor) -> Tensor:
    """A copy of the matrix ``lhs`` after ``lhs[i, rhs[i]] = mhs[i]`` for each row ``i``."""
    if lhs.ndim != 2 or not lhs.shape[:1] == mhs.shape == rhs.shape:
        raise ValueError("lhs must be a matrix, and mhs and rhs must have an element for each of its rows")
    return lhs.scatter(1, positions(rhs, lhs.shape[1], "raise")[:, None], mhs[:, None])


def _one_hot_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    return [resized(outputs[0], -1)], [inserted(inputs[0], -1, attrs.depth)]


@operator("one_hot", "_npx_one_hot", shapes=_one_hot_shapes, no_gradient=True)
def one_hot(
    indices: Tensor, *, depth: int, on_value: Scalar = 1, off_value: Scalar = 0, dtype: torch.dtype = torch.float32
) -> Tensor:
    """A new last axis of size ``depth``, with ``on_value`` at each index that is in range.

    Args:
        indices: The classes, in any shape.
        depth: The number of classes.
        on_value, off_value: The value at an index, and everywhere else.

    Example:
        >>> mx.nd.one_hot(mx.nd.array([2, 0]), 3).asnumpy().tolist()
        [[0.0, 0.0, 1.0], [1.0, 0.0, 0.0]]
    """
    hot = indices.long().unsqueeze(-1) == torch.arange(depth, device=indices.device)
    if on_value == 1 and off_value == 0:
        return hot.to(dtype)
    return torch.where(hot, constant(on_value, dtype), constant(off_value, dtype))


@operator("_onehot_encode", types=lambda inputs, outputs, attrs: ([], inputs[1:]))
def onehot_encode(lhs: Tensor, rhs: Tensor) -> Tensor:
    """``one_hot`` of the vector ``lhs``, with the shape and type of the matrix ``rhs``."""
    if rhs.ndim != 2 or lhs.shape != rhs.shape[:1]:
        raise ValueError("it needs a vector of indices, and a matrix with a row for each")
    return one_hot(lhs, depth=rhs.shape[1], dtype=rhs.dtype)


def _coordinates(indices: Tensor, shape: Shape) -> tuple[Tensor, ...]:
    if not indices.ndim or not 0 < len(indices) <= len(shape):
        raise ValueError(f"the first axis of indices must have a size from 1 to {len(shape)}")
    return tuple([positions(index, size, "raise") for index, size in zip(indices, shape)])


@guided_operator("gather_nd", "_npi_gather_nd", "_npx_gather_nd")
def gather_nd(data: Tensor, indices: Tensor) -> Tensor:
    """``data[indices[0], indices[1], ...]``.

    Indices of shape (m, ...) index the first m axes, and the result has the shape
    ``indices.shape[1:] + data.shape[m:]``.

    Args:
        indices: A row of coordinates for each indexed axis.

    Example:
        >>> mx.nd.gather_nd(mx.nd.array([[1, 2], [3, 4]]), mx.nd.array([[1, 0], [0, 1]])).asnumpy().tolist()
        [3.0, 2.0]
    """
    result = data[_coordinates(indices, data.shape)]
    return result if result.ndim else result.reshape(1)


def _scattered(target: Tensor, values: Tensor, indices: Tensor, accumulate: bool = False) -> Tensor:
    coordinates = _coordinates(indices, target.shape)
    wanted = indices.shape[1:] + target.shape[len(indices) :]
    if values.shape != wanted and (wanted or values.numel() != 1):
        raise ValueError(f"the values must have shape {tuple(wanted)}, not {tuple(values.shape)}")
    return target.index_put(coordinates, values.reshape(wanted), accumulate)


@guided_operator("scatter_nd")
def scatter_nd(data: Tensor, indices: Tensor, *, shape: Shape) -> Tensor:
    """Zeros of this ``shape``, with ``data`` at ``[indices[0], indices[1], ...]``."""
    return _scattered(data.new_zeros(shape), data, indices)


@operator("_backward_gather_nd", types=data_type)
def scatter_sum_nd(data: Tensor, indices: Tensor, *, shape: Shape) -> Tensor:
    """``scatter_nd`` that adds up the values for a repeated index."""
    return _scattered(data.new_zeros(shape), data, indices, accumulate=True)


@operator("_scatter_set_nd", "_npi_scatter_set_nd", shapes=like_first, types=data_type)
def scatter_set_nd(lhs: Tensor, rhs: Tensor, indices: Tensor, *, shape: Shape) -> Tensor:
    """A copy of ``lhs``, which has this ``shape``, with ``rhs`` at ``[indices[0], indices[1], ...]``."""
    if lhs.shape != shape:
        raise ValueError(f"lhs must have shape {shape}")
    return _scattered(lhs, rhs, indices)


def _where_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    condition, shape = inputs[0], reduce(merge, (*inputs[1:], *outputs))
    if condition is None or len(condition) != 1:
        condition = shape = merge(condition, shape)
    elif shape and not (condition == (1,) and len(shape) == 1 and shape[0] > 0):
        condition = merge(condition, shape[:1])
        shape = resized(shape, 0, *condition or ())
    return [condition, shape, shape], [shape]


def _where_types(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    choices, result = first_type(inputs[1:], outputs, attrs)
    return [None, *choices], result


@operator("where", shapes=_where_shapes, types=_where_types)
def where(condition: Tensor, x: Tensor, y: Tensor) -> Tensor:
    """``x`` where ``condition`` is not 0, and ``y`` elsewhere. A vector as the condition chooses whole rows.

    Args:
        condition: In the shape of ``x``, or a vector with an element for each of its rows. One element serves
            for a whole vector.
        x, y: The values to choose from, of one shape.

    Example:
        >>> mx.nd.where(mx.nd.array([1, 0]), mx.nd.array([1, 2]), mx.nd.array([10, 20])).asnumpy().tolist()
        [1.0, 20.0]
    """
    check_same_dtype(x, y)
    if x.shape != y.shape or condition.shape not in (x.shape, (len(x),) if x.ndim > 1 else (1,)):
        raise ValueError("x and y must have one shape, and condition that shape or its first dimension")
    mask = condition.bool()
    return torch.where(mask if mask.ndim == x.ndim else mask.reshape(-1, *[1] * (x.ndim - 1)), x, y)


def _strides(shape: Shape, like: Tensor) -> Tensor:
    if not shape or min(shape[1:], default=1) < 1:
        raise ValueError(f"in shape, only the first dimension may be unknown, unlike in {shape}")
    strides = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    return torch.tensor(strides, device=like.device)


def _reach(index: Tensor) -> int:
    return int(index.max()) + 1 if index.numel() else 0


@operator("_ravel_multi_index", "ravel_multi_index", reads_values=lambda attrs: min(attrs.shape, default=0) < 1)
def ravel_multi_index(data: Tensor, *, shape: Shape) -> Tensor:
    """Turn each column of coordinates into a position in the flattened array of this ``shape``."""
    if data.ndim != 2 or len(data) != len(shape):
        raise ValueError(f"data must be a matrix with {len(shape)} rows")
    flat = (data.long() * _strides(shape, data)[:, None]).sum(0)
    return indices_like(flat, math.prod(shape) if shape[0] > 0 else _reach(flat), data)


@operator("_unravel_index", "unravel_index", reads_values=lambda attrs: min(attrs.shape, default=0) < 1)
def unravel_index(data: Tensor, *, shape: Shape) -> Tensor:
    """Turn positions in the flattened array of this ``shape`` into coordinates, along a new first axis."""
    first, *rest = [data.long() // stride for stride in _strides(shape, data)]
    coordinates = torch.stack([first, *[step % size for step, size in zip(rest, shape[1:])]])
    if not data.is_floating_point():  # no coordinate exceeds its position, however large the shape
        return coordinates.to(data.dtype)
    return indices_like(coordinates, max(shape) if shape[0] > 0 else _reach(coordinates), data)
