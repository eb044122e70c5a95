"""Looking rows up, writing them back, and reducing them by segment."""

from math import prod

import torch
from torch import Tensor
from torch.nn import functional

from caffe2._ops.gradients import GradientSlice, Writer
from caffe2._ops.operands import as_rows
from caffe2._ops.registry import MANY, define, translate
from caffe2._ops.symbols import Value, call, concrete, known
from mixtape.ops.operands import normalize_axis
from mixtape.ops.unlisted import checked_indices, embedding_bag, gather


def _gather_gradient(w: Writer) -> None:
    if w.args.get("axis", 0):
        w.follow("BatchGatherGradient S0 I1 G0 > D0")
    elif w.args.get("dense_gradient"):
        w.follow("SparseToDense I1 G0 S0 > D0")
    else:
        w.input_grads[0] = GradientSlice(w.input(1), w.grad(0))


@translate("Gather", grad=_gather_gradient)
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


@translate("BatchGather", grad="S0 I1 G0 > D0")
def _batch_gather(x: Value, indices: Value, *, match_outer: bool = False) -> Value:
    return call(gather, x, indices, axis=1, batched=match_outer)


@define("BatchGatherGradient")
def _scatter(x: Tensor, indices: Tensor, dy: Tensor, *, axis: int = 1, match_outer: bool = False) -> Tensor:
    axis = normalize_axis(axis, x.ndim)
    outer, size, inner = prod(x.shape[:axis]), x.shape[axis], prod(x.shape[axis + 1 :])
    count = prod(indices.shape[axis * match_outer :])
    at = _positions(indices, size).reshape(outer if match_outer else 1, count, 1).expand(outer, count, inner)
    return dy.new_zeros(outer, size, inner).scatter_add_(1, at, dy.reshape(at.shape)).reshape(x.shape)


def _added_up(indices: Tensor, values: Tensor, size: int) -> Tensor:
    rows = values.reshape(indices.numel(), *values.shape[indices.ndim :])
    return rows.new_zeros(size, *rows.shape[1:]).index_add_(0, _positions(indices, size), rows)


def _needed_rows(indices: Value) -> int:
    return int(known(indices).max()) + 1 if indices.numel() else 0


@translate("SparseToDense", grad="Gather G0 I0 > D1")
def _sparse_to_dense(indices: Value, values: Value, like: Value | None = None, *, output_first_dim: int = 0) -> Value:
    size = output_first_dim or (_needed_rows(indices) if like is None else len(like))
    return _added_up(concrete(indices), concrete(values), size)


@define("ScatterAssign", updates={0: 0})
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
        x.index_add_(0, indices, rows, alpha=factor)
    return x


@define("OneHot", grad="", sized_by=[1])
def _one_hot(indices: Tensor, size: Tensor) -> Tensor:
    return functional.one_hot(checked_indices(indices, int(size)), int(size)).float()


@define("BooleanMask", outputs=(1, 2), grad="I1 G0 > D0", sized_by=[1])
def _boolean_mask(x: Tensor, mask: Tensor) -> list[Tensor]:
    return [x[mask.bool()], mask.nonzero().flatten()]


@define("BooleanMaskGradient")
def _boolean_mask_gradient(mask: Tensor, dy: Tensor) -> Tensor:
    return _added_up(mask.nonzero().flatten(), dy, len(mask))


@define("Unique", outputs=(1, 2), grad="", sized_by=[0])
def _unique(x: Tensor) -> list[Tensor]:
    values, positions = x.unique(return_inverse=True)
    return [values, positions.int()]


# Segments, given by each row's number or by how many consecutive rows each has.


define("LengthsToSegmentIds", grad="", sized_by=[0])(lambda lengths: torch.repeat_interleave(lengths.int()))


def _bags(x: Value, *others: Value, mean: bool = False) -> Value:
    return call(embedding_bag, x.to(torch.float32) if x.dtype is torch.float16 else x, *others, mean=mean)


def _spread(dy: Value, lengths: Value, rows: Value | None, mean: bool = False) -> Tensor:
    """Give each row its segment's gradient. With the ``rows``, the result's shape follows from the inputs'."""
    count = int(known(lengths).sum()) if rows is None else len(rows)
    dy, lengths = concrete(dy), concrete(lengths).long()
    segments = torch.searchsorted(lengths.cumsum(0)[:-1], torch.arange(count, device=dy.device), right=True)
    return (dy / as_rows(lengths.clamp(min=1), dy) if mean else dy).index_select(0, segments)


def _rows_gradient(w: Writer) -> None:
    kind, name = w.op.type.removeprefix("SparseLengths"), f"{w.op.input[0]}_grad_values"
    *_, indices, lengths = w.op.input
    inputs, outputs = [*w.op.input[1:-2], w.grad(0), lengths, indices], [name]
    if w.args.get("grad_on_weights"):
        kind, inputs, outputs = f"{kind}WithMainInput", [*inputs[:-1], w.input(0), indices], [name, w.result(1)]
    w.add(f"SparseLengthsIndicesInGradient{kind}Gradient", inputs, outputs, inherit=True)
    w.input_grads[0] = GradientSlice(indices, name)


def _define_segments(kind: str) -> None:
    mean, recipe = kind == "Mean", f"LengthsIndicesInGradient{kind}Gradient G0 I1 S0 > D0"
    translate(f"SparseLengths{kind}", grad=_rows_gradient)(lambda x, at, lengths: _bags(x, lengths, at, mean=mean))
    translate(f"Lengths{kind}", grad=recipe)(lambda x, lengths: _bags(x, lengths, mean=mean))
    names = [f"{sparse}Lengths{form}{kind}Gradient" for sparse in ("", "Sparse") for form in ("", "IndicesInGradient")]
    translate(*names)(lambda dy, lengths, rows=None: _spread(dy, lengths, rows, mean))

    def divided(rows: Tensor, ids: Tensor) -> Tensor:
        return rows / as_rows(ids.bincount(minlength=len(rows)).clamp(min=1), rows) if mean else rows

    @define(f"UnsortedSegment{kind}", f"SortedSegment{kind}", grad="G0 I1 > D0", sized_by=[1])
    def by_ids(x: Tensor, ids: Tensor, *, num_segments: int = 0) -> Tensor:
        return divided(_added_up(ids, x, num_segments if num_segments > 0 else _needed_rows(ids)), ids)

    names = [f"{order}Segment{kind}Gradient" for order in ("Sorted", "Unsorted")]
    define(*names)(lambda dy, ids: gather(divided(dy, ids), ids))


_define_segments("Sum")
_define_segments("Mean")


@translate("SparseLengthsWeightedSum", grad=_rows_gradient)
def _weighted_bags(x: Value, weights: Value, indices: Value, lengths: Value, *, grad_on_weights: bool = False) -> Value:
    return _bags(x, lengths, indices, weights)


@define("SparseLengthsIndicesInGradientWeightedSumGradient")
def _weighted_bags_gradient(weights: Tensor, dy: Tensor, lengths: Tensor, indices: Tensor) -> Tensor:
    return _spread(dy, lengths, indices) * as_rows(weights, dy)


@define("SparseLengthsIndicesInGradientWeightedSumWithMainInputGradient", outputs=(2, 2))
def _weights_gradient(weights: Tensor, dy: Tensor, lengths: Tensor, x: Tensor, indices: Tensor) -> list[Tensor]:
    rows = _spread(dy, lengths, indices)
    return [rows * as_rows(weights, dy), (rows * gather(x, indices))[..., None].flatten(1).sum(1)]
