"""Slices, subscripts, and arrays of indices."""

import math
from collections.abc import Sequence
from typing import TypeGuard

import torch as real

from mixtape.export.pytorch.helpers import helper, tensors
from mixtape.export.pytorch.members import Value
from mixtape.export.pytorch.text.expressions import Expr, infix, torch
from mixtape.export.pytorch.writer import Site, cast, translates
from mixtape.export.translation import Unsupported
from mixtape.ops import unlisted
from mixtape.ops.slicing import slices_of
from mixtape.ops.subscript import INPUT

ALL = slice(None)


def _plain(part: object) -> object:
    """Leave out what goes without saying."""
    if not isinstance(part, slice):
        return part
    is_forward = part.step is None or part.step > 0
    return slice(
        None if is_forward and part.start == 0 else part.start, part.stop, None if part.step == 1 else part.step
    )


def _is_backward(part: object) -> TypeGuard[slice]:
    return isinstance(part, slice) and part.step is not None and part.step < 0


def _subscripted(x: Value, key: Sequence[object]) -> Expr:
    parts, axis = list(map(_plain, key)), 0
    result: Expr = x
    for at, part in enumerate(parts if any(map(_is_backward, parts)) else ()):
        if _is_backward(part):  # which PyTorch's subscripts refuse
            bounds = Expr("slice")(part.start, part.stop, part.step)
            result = (
                result.flip(axis)
                if part == slice(None, None, -1)
                else helper(tensors.stepped_back)(result, axis, bounds)
            )
            parts[at] = ALL
        widths = [each.rank if isinstance(each, Value) and each.kind is real.bool else 1 for each in parts]
        widths = [0 if each is None or each is ... else width for each, width in zip(parts, widths)]
        axis += x.rank - sum(widths) if part is ... else widths[at]
    while parts and (parts[-1] == ALL or parts[-1] is ...) and ... not in parts[:-1]:
        parts.pop()
    return result[tuple(parts)] if parts else result


def along(x: Value, axis: int, part: object) -> tuple[object, ...]:
    """Write the key that applies ``part`` to one axis."""
    axis = -1 if axis + 1 == x.known_rank and axis > 1 else axis
    return (*[ALL] * axis, part) if axis >= 0 else (..., part, *[ALL] * (-1 - axis))


translates("slice")(lambda a, x: _subscripted(x, slices_of(a.begin, a.end, a.step)))
translates("slice_axis")(
    lambda a, x: x[along(x, a.axis, slice(a.begin or None, a.end))] if a.begin or a.end is not None else x
)


@translates("slice_like")
def _slice_like(a: Site, x: Value, other: Value) -> Expr:
    axes = {axis if axis >= 0 else axis + x.rank for axis in a.axes} or set(range(x.rank))
    return x[tuple(slice(None, other.outline.shape[axis]) if axis in axes else ALL for axis in range(max(axes) + 1))]


def _key(key: Sequence[object], indices: Sequence[Value]) -> list[object]:
    arrays = iter([x if x.kind is real.bool else cast(x, real.int64) for x in indices])
    if indices and any(isinstance(part, int) for part in key):  # NumPy takes it for one more array
        places = [at for at, part in enumerate(key) if isinstance(part, int | str)]
        if places[-1] - places[0] >= len(places):
            key = [[part] if isinstance(part, int) else part for part in key]
    return [next(arrays) if part == INPUT else part for part in key]


@translates("_subscript")
def _subscript(a: Site, x: Value, *indices: Value) -> Expr:
    result = _subscripted(x, _key(a.key, indices))
    is_single = all(isinstance(part, int | str) or part is ... for part in a.key) and a.result.known_rank in (None, 1)
    return torch.atleast_1d(result) if a.legacy and is_single and a.result.known_rank != 0 else result


def _assigned(a: Site, x: Value, key: Sequence[object], value: Value | float) -> Expr:
    if any(map(_is_backward, key)):
        raise Unsupported("a negative step")
    parts = [
        Expr("slice")(part.start, part.stop, *[part.step] * bool(part.step)) if isinstance(part, slice) else part
        for part in key
    ]
    return helper(tensors.assigned)(
        x, tuple(parts), cast(value, x.kind) if isinstance(value, Value) else a.number(value, x.kind)
    )


translates("_subscript_assign")(lambda a, x, value, *indices: _assigned(a, x, _key(a.key, indices), value))
translates("_slice_assign")(lambda a, x, value: _assigned(a, x, slices_of(a.begin, a.end, a.step), value))
translates("_slice_assign_scalar")(lambda a, x: _assigned(a, x, slices_of(a.begin, a.end, a.step), a.scalar))
translates("_npi_advanced_indexing")(lambda a, x, indices: x[tuple(_key([INPUT], [indices]))])


@translates("_npi_boolean_mask_assign_tensor", "_npi_boolean_mask_assign_scalar")
def _assign_by_mask(a: Site, x: Value, mask: Value, value: Value | None = None) -> Expr:
    return _assigned(a, x, [*[ALL] * a.start_axis, cast(mask, real.bool)], a.value if value is None else value)


def _positions(indices: Expr, size: Expr, mode: str) -> Expr:
    return cast(indices, real.int64).clamp(0, size - 1) if mode == "clip" else cast(indices, real.int64) % size


def _taken(x: Value, indices: Expr, axis: int) -> Expr:
    return x[along(x, axis, indices)]


translates("take")(lambda a, x, indices: _taken(x, _positions(indices, x.shape[a.axis], a.mode), a.axis))


@translates("pick")
def _pick(a: Site, x: Value, index: Value) -> Expr:
    at = _positions(index, x.shape[a.axis], a.mode)
    picked = x.gather(a.axis, at if index.rank == x.rank else at.unsqueeze(a.axis))
    return picked if a.keepdims or x.rank == 1 else picked.squeeze(a.axis)


@translates("batch_take")
def _batch_take(a: Site, x: Value, indices: Value) -> Expr:
    at = a.let(_positions(indices, x.shape[-1], "clip").reshape(-1, 1))
    return x.flatten(0, -2).gather(1, at).reshape(indices.shape)


@translates("_npi_take_along_axis")
def _take_along_axis(a: Site, x: Value, indices: Value) -> Expr:
    data, axis = (a.let(x.flatten()), 0) if a.axis is None else (x, a.axis)
    return data.take_along_dim(_positions(indices, data.shape[axis], "wrap"), axis)


@translates(unlisted.gather)
def _gather(a: Site, x: Value, indices: Value) -> Expr:
    axis = a.axis % x.rank
    if not (a.batched and axis):
        return _taken(x, cast(indices, real.int64), axis)
    steps = [torch.arange(x.shape[at], device=x.device)[(ALL, *[None] * (indices.rank - at - 1))] for at in range(axis)]
    return x[(*map(a.let, steps), cast(indices, real.int64))]


@translates(unlisted.embedding_bag)
def _embedding_bag(a: Site, *inputs: Value) -> Expr:
    return helper(tensors.embedding_bag)(*inputs, mode="mean" if a.mean else None)


@translates("one_hot")
def _one_hot(a: Site, indices: Value) -> Expr:
    hot = infix(cast(indices, real.int64)[..., None], "==", torch.arange(a.depth, device=indices.device))
    if (a.on_value, a.off_value) == (1, 0):
        return a.counted(hot, real.bool, indices if indices.kind is a.dtype else None)
    return cast(torch.where(hot, *[a.number(value, a.dtype) for value in (a.on_value, a.off_value)]), a.dtype)


def _coordinates(indices: Value) -> Expr:
    return cast(indices, real.int64).unbind()


@translates("gather_nd", "_npi_advanced_indexing_multiple")
def _gather_nd(a: Site, x: Value, indices: Value) -> Expr:
    result = x[_coordinates(indices)]
    return torch.atleast_1d(result) if a.op.name == "gather_nd" and indices.known_rank in (None, 1) else result


@translates("scatter_nd", "_backward_gather_nd")
def _scatter_nd(a: Site, x: Value, indices: Value) -> Expr:
    return x.new_zeros(a.shape).index_put(_coordinates(indices), x, accumulate=a.op.name != "scatter_nd" or None)


@translates("_npx_index_add", "_npx_index_update")
def _index_put(a: Site, x: Value, indices: Value, values: Value) -> Expr:
    rows = torch.atleast_2d(cast(indices, real.int64)).unbind()
    return x.index_put(rows, cast(values, x.kind), accumulate=a.op.name.endswith("add") or None)


@translates("_contrib_boolean_mask")
def _boolean_mask(a: Site, x: Value, mask: Value) -> Expr:
    return x[along(x, a.axis, cast(mask, real.bool))]


@translates("_contrib_index_array")
def _index_array(a: Site, x: Value) -> Expr:
    if not x.rank:
        return x.new_zeros(0, dtype=real.int64)
    steps = [torch.arange(x.shape[axis], device=x.device) for axis in range(x.rank)]
    grids = a.let(torch.meshgrid(*steps, indexing="ij"))
    return torch.stack([grids[axis] for axis in a.axes] if a.axes else grids, -1)


translates("_scatter_set_nd")(lambda a, x, values, indices: x.index_put(_coordinates(indices), values))
translates("_contrib_index_copy")(lambda a, x, at, rows: x.index_put((cast(at, real.int64),), rows))
translates("fill_element_0index")(
    lambda a, x, new, at: x.scatter(1, _positions(at, x.shape[1], "wrap")[:, None], new[:, None])
)
translates("_npx_nonzero")(lambda a, x: (x if x.known_rank else torch.atleast_1d(x)).nonzero())
translates("_npi_searchsorted")(lambda a, x, values: torch.searchsorted(x, values, side=a.side))


@translates("_npx_constraint_check")
def _constraint_check(a: Site, x: Value) -> Expr:
    if a.writer.members.foreign:
        raise Unsupported  # its own kernel raises the user's message
    return cast(x, real.bool).all()


def _ordered(a: Site, x: Value) -> tuple[Value, int, Expr]:
    data, axis = (a.let(x.flatten()), 0) if a.axis is None else (x, a.axis)
    return data, axis, helper(tensors.sort_order)(data, axis, descending=not a.is_ascend or None)


@translates("sort")
def _sort(a: Site, x: Value) -> Expr:
    data, axis, order = _ordered(a, x)
    return data.gather(axis, order)


translates("argsort")(lambda a, x: a.counted(_ordered(a, x)[2], real.int64))


@translates("topk")
def _topk(a: Site, x: Value) -> Sequence[Expr]:
    data, axis, order = _ordered(a, x)
    if a.k == 1:
        order = (data.argmin if a.is_ascend else data.argmax)(axis, keepdim=True)
    order = a.let(order.narrow(axis, 0, a.k) if a.k > 1 else order, real.int64)
    if a.ret_typ == "mask":
        mask = torch.zeros_like(data).scatter(axis, order, 1)
        return [mask.reshape(x.shape) if a.axis is None else mask]
    values = [] if a.ret_typ == "indices" else [data.gather(axis, order)]
    return values if a.ret_typ == "value" else [*values, a.counted(order, real.int64, slot=len(values))]


@translates("_ravel_multi_index")
def _ravel(a: Site, x: Value) -> Expr:
    rows = a.let(cast(x, real.int64))
    terms = [rows[axis] * math.prod(a.shape[axis + 1 :]) for axis in range(len(a.shape) - 1)]
    return a.counted(sum(terms, rows[-1]), real.int64, x)


@translates("_unravel_index")
def _unravel(a: Site, x: Value) -> Expr:
    flat, strides = a.let(cast(x, real.int64)), [math.prod(a.shape[axis + 1 :]) for axis in range(len(a.shape))]
    parts = [flat // strides[0], *[flat // stride % size for stride, size in zip(strides[1:], a.shape[1:])]]
    return a.counted(torch.stack(parts), real.int64, x)
