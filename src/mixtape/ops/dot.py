"""Products of vectors, matrices and batches of matrices."""

from functools import reduce

import torch
from torch import Tensor

from mixtape.core import storage
from mixtape.core.attributes import Attrs, Shape
from mixtape.core.registry import operator
from mixtape.core.rules import Shapes, forward, merge, one_type
from mixtape.kernels.products import product
from mixtape.ops.identity import cast_storage
from mixtape.ops.operands import check_same_dtype, widened


def _inner(left: int, right: int) -> int:
    if left != right and min(left, right) >= 0:
        raise ValueError(f"the axes to multiply have sizes {left} and {right}")
    return max(left, right)


def _dot_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    (lhs, rhs), (result,) = inputs, outputs
    if not lhs or not rhs:
        return [], []
    rows, left = (lhs[1:], lhs[0]) if attrs.transpose_a else (lhs[:-1], lhs[-1])
    columns, right = (rhs[:-1], rhs[-1]) if attrs.transpose_b else (rhs[1:], rhs[0])
    inner = _inner(left, right)
    whole: Shape = merge(rows + columns or (1,), result) or ()
    rows, columns = whole[: len(rows)], whole[len(whole) - len(columns) :]
    lhs = (inner, *rows) if attrs.transpose_a else (*rows, inner)
    return [lhs, (*columns, inner) if attrs.transpose_b else (inner, *columns)], [whole]


def _asks_for_sparse(attrs: Attrs) -> bool:
    return attrs.forward_stype not in (None, "default")


def _stored(result: Tensor, stype: storage.Stype | None) -> Tensor:
    return result if stype is None else cast_storage(result, stype=stype)


@operator("dot", shapes=_dot_shapes, types=one_type, makes_sparse=_asks_for_sparse)
def dot(
    lhs: Tensor,
    rhs: Tensor,
    *,
    transpose_a: bool = False,
    transpose_b: bool = False,
    forward_stype: storage.Stype | None = None,
) -> Tensor:
    """Sum products over the last axis of ``lhs`` and the first of ``rhs``; transposing takes the other end.

    Shapes (..., k) and (k, ...) give all their other axes in order. Two vectors give an array of one element.

    Example:
        >>> mx.nd.dot(mx.nd.array([[1, 2], [3, 4]]), mx.nd.array([[1], [10]])).asnumpy().tolist()
        [[21.0], [43.0]]
    """
    check_same_dtype(lhs, rhs)
    if lhs.ndim == 2 == rhs.ndim:
        result = widened(product, lhs.T if transpose_a else lhs, rhs.T if transpose_b else rhs)
    else:
        axes = [0 if transpose_a else -1], [-1 if transpose_b else 0]
        _inner(lhs.size(*axes[0]), rhs.size(*axes[1]))  # tensordot would broadcast a size of 1
        result = torch.atleast_1d(widened(torch.tensordot, lhs, rhs, dims=axes))
    return _stored(result, forward_stype)


@forward
def _batch_shapes(attrs: Attrs, lhs: Shape, rhs: Shape) -> Shape | None:
    if min(len(lhs), len(rhs)) < 3:
        return None
    rows, left = lhs[:-3:-1] if attrs.transpose_a else lhs[-2:]
    right, columns = rhs[:-3:-1] if attrs.transpose_b else rhs[-2:]
    _inner(left, right)
    return *(merge(lhs[:-2], rhs[:-2]) or ()), rows, columns


@operator(
    "batch_dot", "_npx_batch_dot", extends=dot, shapes=_batch_shapes, types=one_type, makes_sparse=_asks_for_sparse
)
def batch_dot(lhs: Tensor, rhs: Tensor, *, forward_stype: storage.Stype | None = None, **turned: bool) -> Tensor:
    """Multiply the matrices in the last two axes, pair by pair.

    Shapes (..., n, k) and (..., k, m) give (..., n, m).

    Example:
        >>> mx.nd.batch_dot(mx.nd.ones((8, 2, 3)), mx.nd.ones((8, 5, 3)), transpose_b=True).shape
        (8, 2, 5)
        >>> mx.npx.batch_dot(mx.np.ones((1, 1, 3)), mx.np.ones((1, 3, 1))).tolist()
        [[[3.0]]]
    """
    check_same_dtype(lhs, rhs)
    if lhs.ndim < 3 or lhs.shape[:-2] != rhs.shape[:-2]:
        raise ValueError("the inputs must have 3 or more dimensions, and agree in all but the last two")
    lhs, rhs = lhs.mT if turned.get("transpose_a") else lhs, rhs.mT if turned.get("transpose_b") else rhs
    return _stored(widened(torch.bmm if lhs.ndim == 3 else torch.matmul, lhs, rhs), forward_stype)


@operator("khatri_rao", types=one_type, wide=True)
def khatri_rao(*args: Tensor) -> Tensor:
    """The Kronecker product of matrices, column by column."""
    if not args or any(matrix.ndim != 2 or matrix.shape[1] != args[0].shape[1] for matrix in args):
        raise ValueError("it needs matrices with equally many columns")
    check_same_dtype(*args)
    return reduce(lambda left, right: (left[:, None] * right).flatten(0, 1), args)
