"""Slicing, choosing and placing elements by index."""

import math
from typing import Literal

import torch
from torch import Tensor

from mixtape.ops.index import positions
from mixtape.ops.onnx.table import Ints, imports
from mixtape.ops.onnx.values import Value, call, calls

Reduction = Literal["none", "add", "mul", "max", "min"]
_REDUCTIONS = {"add": "sum", "mul": "prod", "max": "amax", "min": "amin"}
_FAR = 2**31 - 1


@imports("Slice")
def _slice(x: Value, starts: Ints, ends: Ints, axes: Ints | None = None, steps: Ints | None = None) -> Value:
    cuts: list[tuple[int | None, ...]] = [(None, None, None)] * x.ndim
    for axis, start, end, step in zip(
        axes or range(len(starts)), starts, ends, steps or [1] * len(starts), strict=True
    ):
        if step < 0 and start < -1:  # a start before the first element is that element, where Python takes nothing
            start = max(start, -x.size(axis))
        cuts[x.axis(axis)] = max(min(start, _FAR), -_FAR), max(min(end, _FAR), -_FAR), max(min(step, _FAR), -_FAR)
    begin, end_, step_ = zip(*cuts) if cuts else ((), (), ())
    return call("slice", x, begin=begin, end=end_, step=step_ if set(step_) - {1, None} else ())


@imports("GatherElements")
def _gather_elements(x: Value, indices: Value, *, axis: int = 0) -> Tensor:
    return x.data.gather(axis, positions(indices.data, x.size(axis), "raise"))


def _rows(x: Tensor, indices: Tensor, shared: int = 0) -> tuple[Tensor, Tensor]:
    """Merge the axes that the indices reach, and number the rows that they name. The first axes are ``shared``."""
    reach = shared + indices.shape[-1]
    rows = torch.arange(math.prod(x.shape[:shared]), device=x.device)
    rows = rows.reshape(*x.shape[:shared], *[1] * (indices.ndim - 1 - shared)).expand(indices.shape[:-1])
    for size, index in zip(x.shape[shared:reach], indices.unbind(-1), strict=True):
        rows = rows * size + positions(index, size, "raise")
    return x.reshape(math.prod(x.shape[:reach]), *x.shape[reach:]), rows


@imports("GatherND")
def _gather_nd(x: Value, indices: Value, *, batch_dims: int = 0) -> Tensor:
    table, rows = _rows(x.data, indices.data, batch_dims)
    return table[rows]


def _scatter(x: Tensor, axis: int, index: Tensor, updates: Tensor, reduction: Reduction) -> Tensor:
    if reduction == "none":
        return x.scatter(axis, index, updates)
    return x.scatter_reduce(axis, index, updates, _REDUCTIONS[reduction])


@imports("Scatter ScatterElements")
def _scatter_elements(x: Value, at: Value, updates: Value, *, axis: int = 0, reduction: Reduction = "none") -> Tensor:
    return _scatter(x.data, axis, positions(at.data, x.size(axis), "raise"), updates.data, reduction)


@imports("ScatterND")
def _scatter_nd(x: Value, indices: Value, updates: Value, *, reduction: Reduction = "none") -> Tensor:
    table, rows = _rows(x.data, indices.data)
    parts = updates.data.reshape(rows.numel(), *table.shape[1:])
    index = rows.reshape(-1, *[1] * (table.ndim - 1)).expand_as(parts)
    return _scatter(table, 0, index, parts, reduction).reshape(x.data.shape)


@imports("Compress", sized_by_values=True)
def _compress(x: Value, condition: Value, *, axis: int | None = None) -> Tensor:
    return (x.data.reshape(-1) if axis is None else x.data).index_select(axis or 0, condition.data.nonzero()[:, 0])


@imports("Unique", outputs=4, sized_by_values=True)
def _unique(x: Value, *, axis: int | None = None, sorted: int = 1) -> list[Tensor]:
    extras = dict.fromkeys(("return_index", "return_inverse", "return_counts"), True)
    values, first, inverse, counts = (each.data for each in calls("_npi_unique", x, axis=axis, **extras))
    if sorted:
        return [values, first, inverse, counts]
    order = first.argsort()
    return [values.index_select(axis or 0, order), first[order], order.argsort()[inverse], counts[order]]


@imports("OneHot")
def _one_hot(indices: Value, depth: int, values: Value, *, axis: int = -1) -> Tensor:
    index, count = indices.data.long(), int(depth)
    hot = (index + count * (index < 0))[..., None] == torch.arange(count, device=index.device)
    return values.data[hot.long()].movedim(-1, axis)


@imports("TopK", outputs=2)
def _top(x: Value, k: int, *, axis: int = -1, largest: int = 1, sorted: int = 1) -> list[Value]:
    found = calls("topk", x, axis=axis, k=k, ret_typ="both", is_ascend=not largest, dtype=torch.int64)
    return found if k > 0 else [each.cut(x.axis(axis), 0, 0) for each in found]


imports("Gather")(lambda x, indices, *, axis=0: call("take", x, indices, axis=axis, mode="raise"))
imports("NonZero", sized_by_values=True)(lambda x: x.data.nonzero().T)
