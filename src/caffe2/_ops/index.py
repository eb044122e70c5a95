"""Looking rows up, and writing them back."""

from math import prod

import torch
from torch import Tensor
from torch.nn import functional

from caffe2._ops.gradients import GradientSlice, Writer
from caffe2._ops.operands import as_rows
from caffe2._ops.registry import MANY, define, translate
from caffe2._ops.symbols import Value, call, concrete, known
from mixtape.ops.operands import normalize_axis
from mixtape.ops.unlisted import checked_indices, gather


def _gather_gradient(w: Writer) -> None:
    if w.args.get("axis", 0):
        w.follow("BatchGatherGradient S0 I1 G0 > D0")
    elif w.args.get("dense_gradient"):
        w.follow("SparseToDense I1 G0 S0 > D0")
    else:
        w.input_grads[0] = GradientSlice(w.input(1), w.grad(0))


@translate("Gather", grad=_gather_gradient, carries=True)
def _gather(
    x: Value,
    indices: Value,
    *,
    axis: int = 0,
    wrap_indices: bool = True,
    dense_gradient: bool = False,
    match_outer: bool = False,
) -> Value:
    return call(gather, x, indices, axis=axis, batched=match_outer, wrap=wrap_indices)


def _positions(indices: Tensor, size: int) -> Tensor:
    return checked_indices(indices, size, wrap=True).reshape(-1)


@translate("BatchGather", grad="S0 I1 G0 > D0", carries=True)
def _batch_gather(x: Value, indices: Value, *, match_outer: bool = False) -> Value:
    return call(gather, x, indices, axis=1, batched=match_outer)


@define("BatchGatherGradient")
def _scatter(x: Tensor, indices: Tensor, dy: Tensor, *, axis: int = 1, match_outer: bool = False) -> Tensor:
    axis = normalize_axis(axis, x.ndim)
    outer, size, inner = prod(x.shape[:axis]), x.shape[axis], prod(x.shape[axis + 1 :])
    count = prod(indices.shape[axis * match_outer :])
    at = _positions(indices, size).reshape(outer if match_outer else 1, count, 1).expand(outer, count, inner)
    return dy.new_zeros(outer, size, inner).scatter_add_(1, at, dy.reshape(at.shape)).reshape(x.shape)


def added_up(indices: Tensor, values: Tensor, size: int) -> Tensor:
    """Add each row of the values to the row that its index names, of ``size`` rows of zeros."""
    rows = values.reshape(indices.numel(), *values.shape[indices.ndim :])
    return rows.new_zeros(size, *rows.shape[1:]).index_add_(0, _positions(indices, size), rows)


def needed_rows(indices: Value) -> int:
    """Count the rows up to the greatest index."""
    return int(known(indices).max()) + 1 if indices.numel() else 0


@translate("SparseToDense", grad="Gather G0 I0 > D1")
def _sparse_to_dense(indices: Value, values: Value, like: Value | None = None, *, output_first_dim: int = 0) -> Value:
    size = output_first_dim or (needed_rows(indices) if like is None else len(like))
    return added_up(concrete(indices), concrete(values), size)


@define("ScatterAssign", updates={0: 0}, carries=True)
def _scatter_assign(x: Tensor, indices: Tensor, rows: Tensor) -> Tensor:
    x[_positions(indices, len(x))] = rows.reshape(indices.numel(), *x.shape[1:])
    return x


@define("ScatterWeightedSum", inputs=(5, MANY), updates={0: 0})
def _scatter_weighted_sum(x: Tensor, weight: Tensor, indices: Tensor, *pairs: Tensor) -> Tensor:
    if len(pairs) % 2:
        raise ValueError("after the indices, the inputs must be pairs of rows and their weight")
    indices = _positions(indices, len(x))
    terms = [(rows.reshape(len(indices), *x.shape[1:]), w.item()) for rows, w in zip(pairs[::2], pairs[1::2])]
    if weight.item() != 1:
        rows, counts = indices.unique(return_counts=True)
        x[rows] *= as_rows(weight.item() ** counts, x)
    for rows, factor in terms:
        x.index_add_(0, indices, (rows * factor).to(x.dtype))  # twice as fast as with alpha
    return x


@define("OneHot", grad="", sized_by=[1])
def _one_hot(indices: Tensor, size: Tensor) -> Tensor:
    return functional.one_hot(checked_indices(indices, int(size)), int(size)).float()


@define("BooleanMask", outputs=(1, 2), grad="I1 G0 > D0", sized_by=[1], carries=True)
def _boolean_mask(x: Tensor, mask: Tensor) -> list[Tensor]:
    return [x[mask.bool()], mask.nonzero().flatten()]


@define("BooleanMaskGradient")
def _boolean_mask_gradient(mask: Tensor, dy: Tensor) -> Tensor:
    return added_up(mask.nonzero().flatten(), dy, len(mask))


@define("Unique", outputs=(1, 2), grad="", sized_by=[0])
def _unique(x: Tensor) -> list[Tensor]:
    values, positions = torch._unique2(x, return_inverse=True)[:2]  # x.unique takes as long again to get there
    return [values, positions.int()]
