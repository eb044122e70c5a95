"""Sorting, and choosing the largest elements. An ``axis`` of None means the flattened array."""

from collections.abc import Sequence
from typing import Literal

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Shape
from mixtape.core.registry import operator
from mixtape.core.rules import Types, forward
from mixtape.ops.index import as_indices
from mixtape.ops.operands import product, resized


def _sorted(data: Tensor, axis: int | None, ascending: bool) -> tuple[Tensor, Tensor]:
    return (data.reshape(-1) if axis is None else data).sort(dim=axis or 0, descending=not ascending, stable=True)


@operator("sort", "_npi_sort")
def sort(data: Tensor, *, axis: int | None = -1, is_ascend: bool = True) -> Tensor:
    """The values in order along ``axis``."""
    return _sorted(data, axis, is_ascend)[0]


@operator("argsort", "_npi_argsort", wide=True, no_gradient=True)
def argsort(
    data: Tensor, *, axis: int | None = -1, is_ascend: bool = True, dtype: torch.dtype = torch.float32
) -> Tensor:
    """The positions that put the values in order along ``axis``. Equal values keep their order.

    The result has the input's shape.

    Example:
        >>> mx.nd.argsort(mx.nd.array([30, 10, 20])).asnumpy().tolist()
        [1.0, 2.0, 0.0]
    """
    order = _sorted(data.detach(), axis, is_ascend)[1]
    return as_indices(order, order.size(axis or 0), dtype)


def _earliest_best(lines: Tensor, last: Tensor, k: int, axis: int, ascending: bool) -> Tensor:
    """Find, in the order in which they come, the values that beat ``last`` and the first of those that equal it."""
    is_nan, last_is_nan = lines.isnan(), last.isnan()  # NaN sorts as the largest value
    better = (lines < last) | (last_is_nan & ~is_nan) if ascending else (lines > last) | (is_nan & ~last_is_nan)
    equal = (lines == last) | (is_nan & last_is_nan)
    chosen = better | (equal & (equal.cumsum(axis) <= k - better.sum(axis, keepdim=True)))
    return chosen.to(torch.uint8).topk(k, axis, sorted=False).indices.sort(axis).values


def _top_positions(lines: Tensor, k: int, axis: int, ascending: bool) -> Tensor:
    """Return the start of a stable sort's order, without sorting all. PyTorch's own takes equal values at random."""
    values, order = lines.topk(k + 1, axis, largest=not ascending)
    earlier, later = values.narrow(axis, 0, k), values.narrow(axis, 1, k)
    if lines.is_cpu and (earlier < later if ascending else earlier > later).all():
        return order.narrow(axis, 0, k)
    order = _earliest_best(lines, values.narrow(axis, k - 1, 1), k, axis, ascending)
    return order.gather(axis, _sorted(lines.gather(axis, order), axis, ascending)[1])


@forward
def _top_shapes(attrs: Attrs, shape: Shape) -> Shape | None:
    if attrs.ret_typ == "mask":
        return shape
    shape = (product(shape),) if attrs.axis is None else shape
    return resized(shape, attrs.axis or 0, attrs.k) if attrs.k > 0 else shape


def _top_types(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    return [], [attrs.dtype] if attrs.ret_typ == "indices" else [inputs[0], attrs.dtype]


@operator(
    "topk",
    "_npx_topk",
    shapes=_top_shapes,
    types=_top_types,
    outputs=lambda attrs: 2 if attrs.ret_typ == "both" else ("output",),
    wide=True,
    no_gradient=lambda attrs: attrs.ret_typ in ("indices", "mask"),
)
def topk(
    data: Tensor,
    *,
    axis: int | None = -1,
    k: int = 1,
    ret_typ: Literal["both", "indices", "mask", "value"] = "indices",
    is_ascend: bool = False,
    dtype: torch.dtype = torch.float32,
) -> Sequence[Tensor]:
    """The ``k`` largest values along ``axis``, or with ``is_ascend`` the smallest; all of them if ``k`` is below 1.

    ``ret_typ`` chooses their positions, the values, both, or a mask that is 1 at them. Of equal values, the
    earlier comes first.

    Along ``axis`` the result has size ``k``, except that a mask has the input's shape.

    Args:
        k: How many to take.
        ret_typ: What to return.

    Example:
        >>> values, positions = mx.nd.topk(mx.nd.array([10, 30, 20]), k=2, ret_typ="both")
        >>> values.asnumpy().tolist(), positions.asnumpy().tolist()
        ([30.0, 20.0], [1.0, 2.0])
    """
    lines, axis = (data.reshape(-1), 0) if axis is None else (data, axis)
    size = lines.size(axis)
    if k > size:
        raise ValueError(f"k is {k}, but the axis has {size} elements")
    if k == 1:
        values, order = (lines.min if is_ascend else lines.max)(axis, keepdim=True)
    elif 0 < 8 * k <= size:
        order = _top_positions(lines.detach(), k, axis, is_ascend)
        values = lines.gather(axis, order)
    else:
        values, order = (x.narrow(axis, 0, k if k > 0 else size) for x in _sorted(lines, axis, is_ascend))
    if ret_typ == "mask":
        return (torch.zeros_like(lines).scatter_(axis, order, 1).reshape(data.shape),)
    if ret_typ == "value":
        return (values,)
    indices = as_indices(order, size, dtype)
    return (values, indices) if ret_typ == "both" else (indices,)
