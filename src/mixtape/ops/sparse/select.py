"""Slicing, gathering and joining."""

from itertools import accumulate

import torch
from torch import Tensor

from mixtape.core import storage
from mixtape.core.attributes import Attrs
from mixtape.core.gradient import Backward
from mixtape.core.storage import stype_of
from mixtape.kernels.sparse import pattern
from mixtape.ops import index, join, slicing
from mixtape.ops.operands import check_same_dtype, normalize_axis
from mixtape.ops.slicing import Bounds
from mixtape.ops.sparse.attaching import gradient_of
from mixtape.ops.subscript import Key, subscript


@subscript.sparse
def _subscript(data: Tensor, *indices: Tensor, key: Key, legacy: bool = False) -> Tensor | None:
    parts = [part for part in key if isinstance(part, slice)]
    return pattern.sliced(data, parts) if len(parts) == len(key) else None


@slicing.slice_.sparse
def _slice(data: Tensor, *, begin: Bounds, end: Bounds, step: Bounds = ()) -> Tensor | None:
    result = pattern.sliced(data, slicing.slices_of(begin, end, step))
    stays_sparse = stype_of(data) == "csr" and set(step) <= {None, 1}
    return result if result is None or stays_sparse else result.to_dense()


@index.take.sparse
def _take(a: Tensor, indices: Tensor, *, axis: int = 0, mode: str = "clip") -> Tensor | None:
    if indices.is_sparse or normalize_axis(axis, a.ndim) or (stype_of(a) == "csr" and indices.ndim != 1):
        return None
    rows = index.positions(indices, len(a), mode)
    return pattern.take_rows(a, rows) if stype_of(a) == "csr" else pattern.rows_of(a, rows)


def rows_gradient(grad: Tensor, table: Tensor, rows: Tensor) -> Tensor:
    """Return the ``row_sparse`` gradient of a table from which ``rows`` were read."""
    return pattern.summed(rows.reshape(1, -1), grad.to_dense().reshape(rows.numel(), *table.shape[1:]), table.shape)


@gradient_of("take")
def _take_gradient(backward: Backward, attrs: Attrs) -> list[Tensor] | None:
    table, indices = backward.inputs
    if stype_of(table) == "csr":
        return None
    return [rows_gradient(backward.grads[0], table, index.positions(indices, len(table), attrs.mode))]


@join.concat.sparse
def _concat(*data: Tensor, dim: int | None = 1) -> Tensor | None:
    if dim not in (0, -2) or any(stype_of(part) != "csr" for part in data):
        return None
    check_same_dtype(*data)
    if len({part.shape[1] for part in data}) > 1:
        raise ValueError("the inputs must have equally many columns")
    *starts, height = accumulate(map(len, data), initial=0)
    shifted = [part._indices() + part._indices().new_tensor([[start], [0]]) for part, start in zip(data, starts)]
    values = torch.cat([part._values() for part in data])
    return storage.from_coordinates(torch.cat(shifted, 1), values, (height, data[0].shape[1]))


@index.where.sparse
def _where(condition: Tensor, x: Tensor, y: Tensor) -> Tensor | None:
    if x.is_sparse or y.is_sparse:
        return None
    return index.where(pattern.mapped(Tensor.bool, condition).to_dense(), x, y)


index.where.gradient_stypes = lambda attrs, stypes, head: stypes[:1]
