"""Looking rows up, writing them back, and reducing them by segment."""

from functools import partial
from math import prod

import torch
from torch import Tensor
from torch.nn import functional

from caffe2._ops.gradients import GradientSlice, Writer, transposed
from caffe2._ops.operands import as_rows, checked_indices
from caffe2._ops.registry import MANY, define
from mixtape.ops.operands import normalize_axis


def _gather_gradient(w: Writer) -> None:
    if w.args.get("axis", 0):
        w.follow("BatchGatherGradient S0 I1 G0 > D0")
    elif w.args.get("dense_gradient"):
        w.follow("SparseToDense I1 G0 S0 > D0")
    else:
        w.input_grads[0] = GradientSlice(w.input(1), w.grad(0))


@define("Gather", grad=_gather_gradient)
def _gather(
    x: Tensor,
    indices: Tensor,
    *,
    axis: int = 0,
    wrap_indices: bool = True,
    dense_gradient: bool = False,
    match_outer: bool = False,
) -> Tensor:
    """With ``match_outer``, the indices share the axes before ``axis``, and each part of the data has its own."""
    axis = normalize_axis(axis, x.ndim)
    flat = _positions(indices, x.shape[axis]) if wrap_indices else checked_indices(indices, x.shape[axis]).reshape(-1)
    if match_outer and axis:
        if indices.shape[:axis] != x.shape[:axis]:
            raise ValueError(f"with match_outer, the indices' shape must start with {tuple(x.shape[:axis])}")
        starts = torch.arange(prod(x.shape[:axis]), device=x.device) * x.shape[axis]
        rows = flat + starts.repeat_interleave(prod(indices.shape[axis:]))
        return x.flatten(0, axis).index_select(0, rows).reshape(*indices.shape, *x.shape[axis + 1 :])
    return x.index_select(axis, flat).reshape(*x.shape[:axis], *indices.shape, *x.shape[axis + 1 :])


def _positions(indices: Tensor, size: int) -> Tensor:
    return checked_indices(torch.where((indices < 0) & (indices >= -size), indices + size, indices), size).reshape(-1)


@define("BatchGather", grad="S0 I1 G0 > D0")
def _batch_gather(x: Tensor, indices: Tensor, *, match_outer: bool = False) -> Tensor:
    return _gather(x, indices, axis=1, match_outer=match_outer)


@define("BatchGatherGradient")
def _batch_gather_gradient(
    x: Tensor, indices: Tensor, dy: Tensor, *, axis: int = 1, match_outer: bool = False
) -> Tensor:
    return transposed(lambda x: _gather(x, indices, axis=axis, match_outer=match_outer), dy, x.shape)


@define("SparseToDense", grad="Gather G0 I0 > D1")
def _sparse_to_dense(
    indices: Tensor, values: Tensor, like: Tensor | None = None, *, output_first_dim: int = 0
) -> Tensor:
    size = output_first_dim or (len(like) if like is not None else int(indices.max()) + 1 if indices.numel() else 0)
    rows = values.reshape(indices.numel(), *values.shape[indices.ndim :])
    return rows.new_zeros(size, *rows.shape[1:]).index_add_(0, _positions(indices, size), rows)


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


@define("OneHot", grad="")
def _one_hot(indices: Tensor, size: Tensor) -> Tensor:
    return functional.one_hot(checked_indices(indices, int(size)), int(size)).float()


@define("BooleanMask", outputs=(1, 2), grad="I1 G0 > D0")
def _boolean_mask(x: Tensor, mask: Tensor) -> list[Tensor]:
    return [x[mask.bool()], mask.nonzero().flatten()]


@define("BooleanMaskGradient")
def _boolean_mask_gradient(mask: Tensor, dy: Tensor) -> Tensor:
    return _sparse_to_dense(mask.nonzero().flatten(), dy, mask)


@define("Unique", outputs=(1, 2), grad="")
def _unique(x: Tensor) -> list[Tensor]:
    values, positions = x.unique(return_inverse=True)
    return [values, positions.int()]


# Segments, given by each row's number or by how many consecutive rows each has.


@define("LengthsToSegmentIds", grad="")
def _segment_ids(lengths: Tensor) -> Tensor:
    return torch.repeat_interleave(lengths.int())


def _check_lengths(lengths: Tensor, count: int) -> None:
    if lengths.ndim != 1 or int(lengths.sum()) != count or bool((lengths < 0).any()):
        raise ValueError(f"the lengths must be a vector that adds up to {count}")


def _one_long_segment(rows: int, *inputs: Tensor) -> None:
    inputs[-1].zero_()[0] = len(inputs[rows])


def _bags(x: Tensor, weights: Tensor | None, indices: Tensor, lengths: Tensor, mode: str) -> Tensor:
    _check_lengths(lengths, indices.numel())
    lengths, table = lengths.long(), x.flatten(1) if x.ndim > 1 else x[:, None]
    indices, table = checked_indices(indices, len(x)), table.float() if table.dtype is torch.float16 else table
    y = functional.embedding_bag(indices, table, lengths.cumsum(0) - lengths, mode=mode, per_sample_weights=weights)
    return y.reshape(len(lengths), *x.shape[1:])


def _spread(dy: Tensor, lengths: Tensor, mode: str) -> Tensor:
    return (dy / as_rows(lengths.clamp(min=1), dy) if mode == "mean" else dy).repeat_interleave(lengths.long(), 0)


def _rows_gradient(w: Writer) -> None:
    kind, name = w.op.type.removeprefix("SparseLengths"), f"{w.op.input[0]}_grad_values"
    *_, indices, lengths = w.op.input
    inputs, outputs = [*w.op.input[1:-2], w.grad(0), lengths, indices], [name]
    if w.args.get("grad_on_weights"):
        kind, inputs, outputs = f"{kind}WithMainInput", [*inputs[:-1], w.input(0), indices], [name, w.result(1)]
    w.add(f"SparseLengthsIndicesInGradient{kind}Gradient", inputs, outputs, inherit=True)
    w.input_grads[0] = GradientSlice(indices, name)


def _define_segments(kind: str) -> None:
    mode = kind.lower()

    @define(f"SparseLengths{kind}", grad=_rows_gradient, stand_ins=partial(_one_long_segment, 1))
    def sparse_lengths(x: Tensor, indices: Tensor, lengths: Tensor) -> Tensor:
        return _bags(x, None, indices, lengths, mode)

    recipe = f"LengthsIndicesInGradient{kind}Gradient G0 I1 S0 > D0"

    @define(f"Lengths{kind}", grad=recipe, stand_ins=partial(_one_long_segment, 0))
    def by_lengths(x: Tensor, lengths: Tensor) -> Tensor:
        return _bags(x, None, torch.arange(len(x), device=x.device), lengths, mode)

    names = [f"{sparse}Lengths{form}{kind}Gradient" for sparse in ("", "Sparse") for form in ("", "IndicesInGradient")]
    define(*names)(lambda dy, lengths, rows=None: _spread(dy, lengths, mode))

    def divided(rows: Tensor, ids: Tensor) -> Tensor:
        return rows / as_rows(ids.bincount(minlength=len(rows)).clamp(min=1), rows) if mode == "mean" else rows

    @define(f"UnsortedSegment{kind}", f"SortedSegment{kind}", grad="G0 I1 > D0")
    def by_ids(x: Tensor, ids: Tensor, *, num_segments: int = 0) -> Tensor:
        return divided(_sparse_to_dense(ids, x, output_first_dim=max(num_segments, 0)), ids)

    names = [f"{order}Segment{kind}Gradient" for order in ("Sorted", "Unsorted")]
    define(*names)(lambda dy, ids: _gather(divided(dy, ids), ids))


_define_segments("Sum")
_define_segments("Mean")


@define("SparseLengthsWeightedSum", grad=_rows_gradient, stand_ins=partial(_one_long_segment, 2))
def _weighted_bags(
    x: Tensor, weights: Tensor, indices: Tensor, lengths: Tensor, *, grad_on_weights: bool = False
) -> Tensor:
    return _bags(x, weights, indices, lengths, "sum")


@define("SparseLengthsIndicesInGradientWeightedSumGradient")
def _weighted_bags_gradient(weights: Tensor, dy: Tensor, lengths: Tensor, indices: Tensor) -> Tensor:
    return _spread(dy, lengths, "sum") * as_rows(weights, dy)


@define("SparseLengthsIndicesInGradientWeightedSumWithMainInputGradient", outputs=(2, 2))
def _weights_gradient(weights: Tensor, dy: Tensor, lengths: Tensor, x: Tensor, indices: Tensor) -> list[Tensor]:
    rows = _spread(dy, lengths, "sum")
    return [rows * as_rows(weights, dy), (rows * _gather(x, indices))[..., None].flatten(1).sum(1)]
