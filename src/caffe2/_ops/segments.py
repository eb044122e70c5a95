"""Reducing rows by segment, given by each row's number or by how many consecutive rows each has.

A "Sparse" operator first picks its rows from a table, and a "Weighted" one scales each row.
"""

from collections.abc import Sequence
from typing import Literal

import torch
from torch import Tensor

from caffe2._ops.gradients import GradientSlice, Writer
from caffe2._ops.index import added_up, needed_rows
from caffe2._ops.operands import as_rows
from caffe2._ops.ragged import filled, places
from caffe2._ops.registry import define, translate
from caffe2._ops.symbols import Value, call, concrete, known
from mixtape.ops.unlisted import embedding_bag, gather


def _bags(x: Value, *others: Value, mean: bool = False) -> Value:
    return call(embedding_bag, x.to(torch.float32) if x.dtype is torch.float16 else x, *others, mean=mean)


def spread(dy: Value, lengths: Value, rows: Value | None, mean: bool = False) -> Tensor:
    """Give each row its segment's gradient. With the ``rows``, the result's shape follows from the inputs'."""
    count = int(known(lengths).sum()) if rows is None else len(rows)
    dy, lengths = concrete(dy), concrete(lengths).long()
    segments = torch.searchsorted(lengths.cumsum(0)[:-1], torch.arange(count, device=dy.device), right=True)
    return (dy / as_rows(lengths.clamp(min=1), dy) if mean else dy).index_select(0, segments)


def row_products(a: Tensor, b: Tensor) -> Tensor:
    """Give the dot product of each pair of rows."""
    return (a * b)[..., None].flatten(1).sum(1)


def _rows_gradient(w: Writer) -> None:
    kind, name = w.op.type.removeprefix("SparseLengths"), f"{w.op.input[0]}_grad_values"
    *_, indices, lengths = w.op.input
    inputs, outputs = [*w.op.input[1:-2], w.grad(0), lengths, indices], [name]
    if w.args.get("grad_on_weights"):
        kind, inputs, outputs = f"{kind}WithMainInput", [*inputs[:-1], w.input(0), indices], [name, w.result(1)]
    w.add(f"SparseLengthsIndicesInGradient{kind}Gradient", inputs, outputs, inherit=True)
    w.input_grads[0] = GradientSlice(indices, name)


def _define_by_lengths(kind: str) -> None:
    mean, recipe = kind == "Mean", f"LengthsIndicesInGradient{kind}Gradient G0 I1 S0 > D0"
    translate(f"SparseLengths{kind}", grad=_rows_gradient)(lambda x, at, lengths: _bags(x, lengths, at, mean=mean))
    translate(f"Lengths{kind}", grad=recipe)(lambda x, lengths: _bags(x, lengths, mean=mean))
    names = [f"{sparse}Lengths{form}{kind}Gradient" for sparse in ("", "Sparse") for form in ("", "IndicesInGradient")]
    translate(*names)(lambda dy, lengths, rows=None: spread(dy, lengths, rows, mean))


_define_by_lengths("Sum")
_define_by_lengths("Mean")


@translate("SparseLengthsWeightedSum", grad=_rows_gradient)
def _weighted_bags(x: Value, weights: Value, indices: Value, lengths: Value, *, grad_on_weights: bool = False) -> Value:
    return _bags(x, lengths, indices, weights)


@define("SparseLengthsPositionalWeightedSum")
def _positional_bags(x: Tensor, weights: Tensor, indices: Tensor, lengths: Tensor) -> Value:
    """Weigh each row by its position in its segment."""
    return _bags(x, lengths, indices, gather(weights, places(lengths)[1], what="position"))


def _weighted_gradient(w: Writer) -> None:
    both = "LengthsWeightedSumWithMainInputGradient I1 G0 I2 I0 > D0 D1"
    w.follow(both if w.args.get("grad_on_weights") else "I1 G0 I2 > D0")


@define("LengthsWeightedSum", grad=_weighted_gradient)
def _weighted_lengths(x: Tensor, weights: Tensor, lengths: Tensor, *, grad_on_weights: bool = False) -> Tensor:
    return embedding_bag(x, lengths, None, weights)


@define(*[f"{x}WeightedSumGradient" for x in ("Lengths", "SparseLengths", "SparseLengthsIndicesInGradient")])
def _weighted_bags_gradient(weights: Tensor, dy: Tensor, lengths: Tensor, indices: Tensor | None = None) -> Tensor:
    return spread(dy, lengths, weights) * as_rows(weights, dy)


@define(
    *[f"{x}WeightedSumWithMainInputGradient" for x in ("Lengths", "SparseLengths", "SparseLengthsIndicesInGradient")],
    outputs=(2, 2),
)
def _weights_gradient(
    weights: Tensor, dy: Tensor, lengths: Tensor, x: Tensor, indices: Tensor | None = None
) -> list[Tensor]:
    rows = spread(dy, lengths, weights)
    return [rows * as_rows(weights, dy), row_products(rows, x if indices is None else gather(x, indices))]


def _maxima(x: Tensor, segments: Tensor, count: int) -> Tensor:
    return filled(x, count).scatter_reduce_(0, as_rows(segments, x).expand_as(x), x, "amax", include_self=False)


@define("LengthsMax", grad="LengthsMaxWithMainInputAndForwardOutputGradient O0 G0 I1 I0 > D0")
def _lengths_max(x: Tensor, lengths: Tensor) -> Tensor:
    """An empty segment gives zeros."""
    return _maxima(x, places(lengths, len(x))[0], len(lengths))


@define("LengthsMaxWithMainInputAndForwardOutputGradient")
def _lengths_max_gradient(y: Tensor, dy: Tensor, lengths: Tensor, x: Tensor) -> Tensor:
    return spread(dy, lengths, x) * (x == spread(y, lengths, x))


def _segment_count(ids: Tensor, rows: Tensor, is_sorted: bool, given: int = 0) -> int:
    if ids.shape != rows.shape[:1]:
        raise ValueError("there must be a segment id for each row")
    if is_sorted and len(ids) and (ids[0] != 0 or not set(ids.diff().unique().tolist()) <= {0, 1}):
        raise ValueError("the segment ids must start at 0 and be sorted, without gaps")
    return given if given > 0 else needed_rows(ids)


def _averaged(rows: Tensor, ids: Tensor) -> Tensor:
    return rows / as_rows(ids.bincount(minlength=len(rows)).clamp(min=1), rows)


def _define_by_ids(order: str, kind: str, sparse: bool) -> None:
    dense_name, weighted = f"{order}Segment{kind}", kind == "WeightedSum"
    count = 2 + weighted + sparse

    def gradient(w: Writer) -> None:
        x, ids, dy = w.op.input[0], w.input(count - 1), w.grad(0)
        name = f"{x}_grad_values" if sparse else w.result(0)
        w.add(f"{dense_name}Gradient", [*[w.input(1)] * weighted, dy, ids], [name], inherit=True)
        if sparse:
            w.input_grads[0] = GradientSlice(w.input(count - 2), name)
        if w.args.get("grad_on_weights"):
            rows = w.add("Gather", [w.input(0), w.input(count - 2)], [f"_{x}_rows"]) if sparse else w.input(0)
            w.add("DotProduct", [rows, w.add("Gather", [dy, ids], [f"_{x}_grad_rows"])], [w.result(1)])

    @define("Sparse" * sparse + dense_name, inputs=(count, count), grad=gradient, sized_by=[count - 1])
    def reduce(x: Tensor, *rest: Tensor, num_segments: int = -1, grad_on_weights: bool = False) -> Tensor:
        rows, ids = gather(x, rest[-2], wrap=False) if sparse else x, rest[-1]
        rows = rows * as_rows(rest[0], rows) if weighted else rows
        sums = added_up(ids, rows, _segment_count(ids, rows, False, num_segments))
        return _averaged(sums, ids) if kind == "Mean" else sums

    @define("Sparse" * sparse + f"{dense_name}Gradient", inputs=(2 + weighted, 2 + weighted))
    def backward(*inputs: Tensor) -> Tensor:
        *weights, dy, ids = inputs
        rows = gather(_averaged(dy, ids) if kind == "Mean" else dy, ids)
        return rows * as_rows(weights[0], rows) if weighted else rows


for _order in ("Sorted", "Unsorted"):
    for _kind in ("Sum", "Mean", "WeightedSum"):
        _define_by_ids(_order, _kind, sparse=False)
        _define_by_ids(_order, _kind, sparse=True)


def _define_range(kind: str) -> None:
    @define(f"SortedSegmentRange{kind}", grad="I0 O0 G0 I1 > D0", sized_by=[1])
    def reduce(x: Tensor, ids: Tensor) -> Tensor:
        count, ids = _segment_count(ids, x, is_sorted=True), ids.long()
        if kind == "Max":
            return _maxima(x, ids, count)
        peaks = _maxima(x, ids, count) if "Exp" in kind else None
        sums = added_up(ids, x if peaks is None else (x - peaks[ids]).exp(), count)
        sums = _averaged(sums, ids) if "Mean" in kind else sums
        return sums if peaks is None else sums.log() + peaks

    @define(f"SortedSegmentRange{kind}Gradient")
    def backward(x: Tensor, y: Tensor, dy: Tensor, ids: Tensor) -> Tensor:
        rows, y = gather(_averaged(dy, ids) if "Mean" in kind else dy, ids), gather(y, ids)
        return rows * (x == y) if kind == "Max" else rows * (x - y).exp() if "Exp" in kind else rows


for _kind in ("Sum", "Mean", "Max", "LogSumExp", "LogMeanExp"):
    _define_range(_kind)


def _front_gradient(w: Writer) -> None:
    sizes = w.add("Shape", [w.op.input[0]], [f"_{w.op.output[0]}_dims"])
    w.add("ReduceFrontWeightedSumGradient", [w.input(1), w.grad(0), sizes], [w.result(0)], inherit=True)


@define("ReduceFrontWeightedSum", grad=_front_gradient)
def _front_weighted_sum(
    x: Tensor, weights: Tensor, *, num_reduce_dim: int = 1, grad_on_weights: Literal[0] = 0
) -> Tensor:
    """Sum over the first ``num_reduce_dim`` axes, with a weight for each row that those make."""
    return torch.tensordot(weights, x.flatten(0, num_reduce_dim - 1), 1)


@define("ReduceFrontWeightedSumGradient", sized_by=[2])
def _front_weighted_gradient(weights: Tensor, dy: Tensor, sizes: Tensor) -> Tensor:
    return weights.outer(dy.flatten()).reshape(sizes.tolist())


def _train_rows(cores: Sequence[Tensor], indices: Tensor, rows: Sequence[int], ranks: Sequence[int]) -> list[Tensor]:
    """Multiply out the cores that each index picks. Give the product after each core, and the picks."""
    digits = torch.stack([indices % rows[0], indices // rows[0] % rows[1], indices // (rows[0] * rows[1])], 1).long()
    products = [gather(cores[0], digits[:, 0]).reshape(len(indices), -1, ranks[1])]
    for at in (1, 2):
        core = gather(cores[at], digits[:, at]).reshape(len(indices), ranks[at], -1)
        products.append((products[-1] @ core).reshape(len(indices), -1, ranks[at + 1]))
    return [*products, digits]


@define("TTSparseLengthsSum", inputs=(5, 5), outputs=(4, 4), grad="I0 I1 I2 I4 O1 O2 O3 G0 > D0 D1 D2")
def _tensor_train_bags(
    *inputs: Tensor,
    factor_i: tuple[int, ...] = (1, 1, 1),
    factor_j: tuple[int, ...] = (1, 1, 1),
    ranks: tuple[int, ...] = (1, 1, 1, 1),
    emb_size: int = 64,
) -> list[Tensor]:
    """SparseLengthsSum over a table that three cores hold as a tensor train, of ``factor_i`` rows and ``factor_j``."""
    *cores, indices, lengths = inputs
    first, second, rows, digits = _train_rows(cores, indices, factor_i, ranks)
    return [embedding_bag(rows.reshape(len(indices), emb_size), lengths), first, second, digits]


@define("TTSparseLengthsSumGradient", inputs=(8, 8), outputs=(3, 3))
def _tensor_train_gradient(*inputs: Tensor) -> list[Tensor]:
    *cores, lengths, first, second, digits, dy = inputs
    grads, flow = list[Tensor](), spread(dy, lengths, digits)
    for at, left in ((2, second), (1, first)):
        core = gather(cores[at], digits[:, at]).reshape(len(digits), left.shape[2], -1)
        flow = flow.reshape(len(digits), left.shape[1], -1)
        grads.insert(0, left.mT @ flow)
        flow = flow @ core.mT
    parts = zip(cores, [flow, *grads], digits.unbind(1))
    return [added_up(at, grad.flatten(1), len(core)).reshape(core.shape) for core, grad, at in parts]
