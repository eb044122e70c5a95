"""Reductions, and the search for extremes. Each tie for an extreme gets the whole gradient."""

from collections.abc import Sequence
from math import prod
from typing import Literal

import torch
from torch import Tensor
from torch.nn.functional import pad

from caffe2._ops.operands import matrix
from caffe2._ops.registry import define, translate
from caffe2._ops.symbols import V, Value, call, calls, concrete, known
from mixtape.core.attributes import Shape
from mixtape.ops.operands import normalize_axis

_REDUCERS = {"Sum": "_np_sum", "Mean": "_npi_mean", "Max": "_np_max", "Min": "_np_min"}


def _reduced(kind: str, x: V, axes: Sequence[int], keepdims: bool = False) -> V:
    axes = tuple(axes)
    if not x.numel() and kind != "Sum":  # of nothing, a maximum is the least number, and a mean or a norm is zero
        limits = (torch.finfo if x.is_floating_point() else torch.iinfo)(x.dtype)
        start = {"Max": limits.min, "Min": limits.max}.get(kind, 0)
        return call("_plus_scalar", _reduced("Sum", x, axes, keepdims), scalar=start)
    if kind in _REDUCERS:
        terms = x.to(torch.float64) if kind == "Mean" and not x.is_floating_point() else x
        y = call(_REDUCERS[kind], terms, axis=axes, keepdims=keepdims, **({"dtype": x.dtype} if kind == "Sum" else {}))
        return y.to(x.dtype)
    y = call("norm", x, ord=int(kind[1]), axis=axes, keepdims=True) if axes else call("abs", x)
    return y if keepdims else y.squeeze(axes)


def average(x: V) -> V:
    """The mean of all elements, which is zero if there are none."""
    return _reduced("Mean", x, range(x.ndim))


def _define_over_axes(kind: str) -> None:
    @translate(f"Reduce{kind}", derive="G0 I0 O0 > D0")
    def forward(x: Value, *, axes: Shape = (), keepdims: bool = True) -> Value:
        return _reduced(kind, x, axes or range(x.ndim), keepdims)


def _define_at_end(end: str, kind: str) -> None:
    """With ``lengths``, each result takes in only that many of its elements."""
    axis, name = int(end == "Back"), f"Reduce{end}{kind}"

    def masked(x: Tensor, lengths: Tensor | None, count: int) -> Tensor:
        rows = matrix(x, x.ndim - count if axis else count)
        if lengths is None:
            return rows
        unused = torch.arange(rows.shape[axis], device=x.device).unsqueeze(1 - axis) >= lengths.unsqueeze(axis)
        return rows.masked_fill(unused, -torch.inf if kind == "Max" else 0)

    def forward(x: Value, lengths: Value | None = None, *, num_reduce_dim: int = 1) -> Value:
        if not 0 <= (count := num_reduce_dim) <= x.ndim:
            raise ValueError(f"num_reduce_dim is {count}, but there are {x.ndim} dimensions")
        if lengths is None or not x.numel():  # here the maximum of nothing is zero
            return _reduced(kind if x.numel() else "Sum", x, range(x.ndim - count, x.ndim) if axis else range(count))
        rows = masked(concrete(x, "lengths"), concrete(lengths, "lengths"), count)
        y = rows.sum(axis).double() / lengths if kind == "Mean" else _reduced(kind, rows, [axis])
        return y.to(x.dtype).reshape(x.shape[: x.ndim - count] if axis else x.shape[count:])

    def backward(dy: Value, x: Value, lengths: Value | None = None, *, num_reduce_dim: int = 1) -> Value:
        shape = x.shape if x.is_floating_point() else known(x).tolist()  # older nets give the input's shape
        shares = masked(concrete(dy).new_ones(shape), None if lengths is None else concrete(lengths), num_reduce_dim)
        shares = shares / shares.sum(axis, keepdim=True).clamp(min=1) if kind == "Mean" else shares
        return (shares * dy.flatten().unsqueeze(axis)).reshape(shape)

    if kind == "Max":
        translate(name, derive="G0 I0 O0 I1 > D0")(forward)
    else:
        translate(name, grad="G0 S0 I1 > D0")(forward)
        translate(f"{name}Gradient")(backward)


for _kind in (*_REDUCERS, "L1", "L2"):
    _define_over_axes(_kind)
for _kind in ("Sum", "Mean", "Max"):
    _define_at_end("Front", _kind)
    _define_at_end("Back", _kind)
translate("RowwiseMax", derive="I0 O0 G0 > D0")(lambda x: _reduced("Max", x, [2]))
translate("ColwiseMax", derive="I0 O0 G0 > D0")(lambda x: _reduced("Max", x, [1]))


@translate("SumElements", "SumElementsInt", grad="S0 G0 > D0")
def _sum_elements(x: Value, *, average: bool = False) -> Value:
    return _reduced("Mean" if average else "Sum", x, range(x.ndim))


@define("SumElementsGradient")
def _sum_elements_gradient(x: Tensor, dy: Tensor, *, average: bool = False) -> Tensor:
    return (dy.reshape(()) / (x.numel() if average else 1)).expand(x.shape).contiguous()


translate("AveragedLoss", grad="S0 G0 > D0")(average)
define("AveragedLossGradient")(lambda x, dy: _sum_elements_gradient(x, dy, average=True))


@translate("SumSqrElements", derive="I0 G0 > D0")
def _sum_sqr_elements(x: Value, *, average: bool = False) -> Value:
    return _sum_elements(call("square", x), average=average)


@translate("LpNorm", derive="I0 G0 > D0")
def _lp_norm(x: Value, *, p: Literal[1, 2] = 2, average: bool = False) -> Value:
    return _sum_elements(call("abs" if p == 1 else "square", x), average=average).flatten()


@translate("Moments", outputs=(2, 2), grad="G* I0 O0 > D0")
def _moments(x: Value, *, axes: Shape = (), keepdims: bool = True) -> list[Value]:
    axes = axes or tuple(range(x.ndim))
    if not x.numel():
        return [_reduced("Mean", x, axes, keepdims)] * 2
    return [each if keepdims else each.squeeze(axes) for each in calls("moments", x, axes=axes, keepdims=True)]


@define("MomentsGradient")
def _moments_gradient(d_mean: Tensor, d_var: Tensor, x: Tensor, mean: Tensor, *, axes: Shape = ()) -> Tensor:
    kept = [1 if not axes or {axis, axis - x.ndim} & {*axes} else size for axis, size in enumerate(x.shape)]
    return (d_mean.reshape(kept) + 2 * d_var.reshape(kept) * (x - mean.reshape(kept))) * (
        prod(kept) / max(x.numel(), 1)
    )


def _define_search(name: str) -> None:
    @translate(name, grad="")
    def search(x: Value, *, axis: int = -1, keepdims: bool = True) -> Value:
        return call(f"_npi_{name.lower()}", x, axis=axis, keepdims=keepdims)


_define_search("ArgMax")
_define_search("ArgMin")


@translate("TopK", outputs=(2, 3), grad="G0 O1 S0 > D0")
def _top_k(x: Value, count: Value | None = None, *, k: int = -1, axis: int = -1, outputs: int) -> Sequence[Value]:
    k, axis = k if count is None else int(known(count)), normalize_axis(axis, x.ndim)
    if k < 1:
        raise ValueError(f"k must be at least 1, not {k}")
    found = min(k, x.shape[axis])
    results = calls("topk", x, axis=axis, k=found, ret_typ="both", dtype=torch.int64)
    if found == k and outputs == 2:
        return results
    values, indices = (concrete(each, "a third output, or a k that exceeds the axis") for each in results)
    flat = torch.arange(x.numel(), device=values.device).view(x.shape).gather(axis, indices)
    missing = [0, 0] * (x.ndim - 1 - axis) + [0, k - found]  # beyond the axis, values are 0 and indices -1
    return [pad(values, missing), pad(indices, missing, value=-1), pad(flat, missing, value=-1).flatten()]


@define("TopKGradient")
def _top_k_gradient(dy: Tensor, indices: Tensor, x: Tensor, *, axis: int = -1) -> Tensor:
    if not x.numel():
        return dy.new_zeros(x.shape)
    return dy.new_zeros(x.shape).scatter_add_(axis, indices.clamp(min=0), dy.masked_fill(indices < 0, 0))
