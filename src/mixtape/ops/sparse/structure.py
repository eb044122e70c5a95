"""Operators that ask about, or choose among, the entries that a sparse array stores."""

from collections.abc import Callable

import torch
from torch import Tensor

from mixtape.core import storage
from mixtape.core.attributes import Attrs, Scalar
from mixtape.core.dtypes import constant
from mixtape.core.gradient import Backward
from mixtape.core.registry import find, operator
from mixtape.core.rules import Shapes, fixed_type, like_first, same_shape
from mixtape.kernels.sparse import pattern
from mixtape.ops.operands import legacy_scalar, normalize_axis
from mixtape.ops.reduce import square_sum
from mixtape.ops.sparse.attaching import gradient_of


def _row_numbers(indices: Tensor, count: int) -> Tensor:
    rows = pattern.distinct(indices.to_dense().long().flatten())
    if len(rows) and not 0 <= int(rows[0]) <= int(rows[-1]) < count:
        raise IndexError(f"indices must lie in [0, {count}), not {int(rows[0])}..{int(rows[-1])}")
    return rows


@operator("_sparse_retain", shapes=like_first, mixes_types=True, reads_values=True)
def retain(data: Tensor, indices: Tensor) -> Tensor:
    """Keep the rows of a ``row_sparse`` array that ``indices`` lists, and make the others zero."""
    rows = _row_numbers(indices.detach(), len(data))
    return torch.zeros_like(data).index_copy(0, rows, data[rows])


@retain.sparse
def _retain(data: Tensor, indices: Tensor) -> Tensor | None:
    if storage.stype_of(data) == "csr":
        return None
    rows = _row_numbers(indices, len(data))
    return storage.from_rows(rows, pattern.rows_of(data, rows), data.shape)


@gradient_of("_sparse_retain")
def _retain_gradient(backward: Backward, attrs: Attrs) -> list[Tensor]:
    result = backward.outputs[0]
    return [pattern.with_values(result, pattern.values_at(backward.grads[0], result))]


@operator("_contrib_getnnz", types=fixed_type(torch.int64))
def getnnz(data: Tensor, *, axis: int | None = None) -> Tensor:
    """Count the values that a ``csr`` array stores: in all, or along ``axis``."""
    csr = storage.convert(data.detach(), "csr")
    if axis is None:
        return legacy_scalar(torch.tensor(csr._nnz(), device=data.device))
    other = 1 - normalize_axis(axis, 2)
    return torch.bincount(csr._indices()[other], minlength=csr.shape[other])


def _edge_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    shape = inputs[1] or inputs[2] or outputs[0]
    return [None, shape, shape], [shape]


@operator("_contrib_edge_id", shapes=_edge_shapes, reads_values=True)
def edge_id(data: Tensor, u: Tensor, v: Tensor) -> Tensor:
    """The value that a ``csr`` array stores in each row ``u`` and column ``v``, or -1 where it stores none."""
    csr = storage.convert(data.detach(), "csr")
    if u.shape != v.shape:
        raise ValueError("u and v must have one shape")
    _row_numbers(u, csr.shape[0])
    _row_numbers(v, csr.shape[1])
    values, found = pattern.lookup(csr, u.to_dense().long() * csr.shape[1] + v.to_dense().long())
    return values.masked_fill(~found, -1)


def _define_shift(name: str, shift: Callable[[Tensor, Tensor], Tensor], what: str) -> None:
    @operator(name, doc=f"{what} the values that the array stores, which for a dense one are all.", shapes=same_shape)
    def op(data: Tensor, *, scalar: Scalar = 1, is_int: bool = True) -> Tensor:
        return pattern.mapped(lambda values: shift(values, constant(scalar, data.dtype)), data)

    op.sparse(op.kernel)
    op.sparse_gradient(lambda backward, attrs: backward.grads)


_define_shift("_scatter_plus_scalar", torch.add, "Add a number to")
_define_shift("_scatter_minus_scalar", torch.sub, "Subtract a number from")


@operator("_scatter_elemwise_div", shapes=same_shape)
def scatter_divide(lhs: Tensor, rhs: Tensor) -> Tensor:
    """``lhs / rhs``, in which the rows that a ``row_sparse`` ``lhs`` does not store stay zero."""
    return find("elemwise_div").kernel(lhs, rhs)


@scatter_divide.sparse
def _scatter_divide(lhs: Tensor, rhs: Tensor) -> Tensor | None:
    if storage.stype_of(lhs) != "row_sparse" or lhs.shape != rhs.shape:
        return None
    return pattern.scaled(scatter_divide.kernel, lhs, rhs)


@scatter_divide.sparse_gradient
def _scatter_divide_gradient(backward: Backward, attrs: Attrs) -> list[Tensor]:
    (result,), rhs = backward.outputs, backward.inputs[1]
    share = pattern.values_at(backward.grads[0], result) / pattern.values_at(rhs, result)
    return [pattern.with_values(result, values) for values in (share, -share * result._values())]


for _by_rows in (retain, square_sum):
    _by_rows.gradient_stypes = lambda attrs, stypes, head: stypes[:1] if stypes[0] == "row_sparse" else []

for _op in (getnnz, edge_id):
    _op.sparse(_op.kernel)
    _op.sparse_gradient(lambda backward, attrs: [])
