"""Reductions, and the search for extremes."""

from collections.abc import Callable
from math import prod
from typing import Literal

import torch
from torch import Tensor
from torch.nn.functional import pad

from caffe2._ops.gradients import pullback
from caffe2._ops.operands import matrix
from caffe2._ops.registry import define
from mixtape.core.attributes import Shape
from mixtape.kernels.norms import norm
from mixtape.ops.operands import normalize_axis

_REDUCERS: dict[str, Callable[..., Tensor]] = {
    "Sum": lambda x, axes, keep: x.sum(axes, keep, dtype=x.dtype),
    "Mean": torch.mean,
    "Max": torch.amax,
    "Min": torch.amin,
    "L1": lambda x, axes, keep: torch.linalg.vector_norm(x, 1, axes, keep),
    "L2": lambda x, axes, keep: norm(x, 2, axes, keep),
}


def _backward(kind: str, x: Tensor, dy: Tensor, axes: Shape) -> Tensor:
    if kind not in ("Max", "Min"):
        return pullback(lambda x: _REDUCERS[kind](x, axes, True), dy, x)[0]
    extreme = _REDUCERS[kind](x, axes, True)
    return (x == extreme) * dy.reshape(extreme.shape)  # each tie gets the whole gradient


def _define_over_axes(kind: str) -> None:
    @define(f"Reduce{kind}", grad="G0 I0 O0 > D0")
    def forward(x: Tensor, *, axes: Shape = (), keepdims: bool = True) -> Tensor:
        return _REDUCERS[kind](x, axes or tuple(range(x.ndim)), keepdims)

    @define(f"Reduce{kind}Gradient")
    def backward(dy: Tensor, x: Tensor, y: Tensor, *, axes: Shape = ()) -> Tensor:
        return _backward(kind, x, dy, axes or tuple(range(x.ndim)))


def _define_at_end(end: str, kind: str) -> None:
    """With ``lengths``, each result takes in only that many of its elements."""
    axis = int(end == "Back")

    def masked(x: Tensor, lengths: Tensor | None, count: int) -> tuple[Tensor, Tensor | None]:
        if not 0 <= count <= x.ndim:
            raise ValueError(f"num_reduce_dim is {count}, but there are {x.ndim} dimensions")
        rows = matrix(x, x.ndim - count if axis else count)
        if lengths is None:
            return rows, None
        unused = torch.arange(rows.shape[axis], device=x.device).unsqueeze(1 - axis) >= lengths.unsqueeze(axis)
        return rows.masked_fill(unused, -torch.inf if kind == "Max" else 0), unused

    @define(f"Reduce{end}{kind}", grad="G0 I0 O0 I1 > D0" if kind == "Max" else "G0 S0 I1 > D0")
    def forward(x: Tensor, lengths: Tensor | None = None, *, num_reduce_dim: int = 1) -> Tensor:
        rows, _ = masked(x, lengths, num_reduce_dim)
        y = rows.sum(axis) / lengths if lengths is not None and kind == "Mean" else _REDUCERS[kind](rows, axis, False)
        return y.reshape(x.shape[: x.ndim - num_reduce_dim] if axis else x.shape[num_reduce_dim:])

    @define(f"Reduce{end}{kind}Gradient", inputs=(2, 4))
    def backward(dy: Tensor, x: Tensor, *rest: Tensor, num_reduce_dim: int = 1) -> Tensor:
        lengths = rest[-1] if len(rest) > (kind == "Max") else None
        if not x.is_floating_point():  # older nets give the input's shape
            x = dy.new_empty(x.tolist())
        if kind == "Max":
            return _backward(kind, masked(x, lengths, num_reduce_dim)[0], dy, (axis,)).reshape(x.shape)
        return pullback(lambda x: forward(x, lengths, num_reduce_dim=num_reduce_dim), dy, x)[0]


for _kind in _REDUCERS:
    _define_over_axes(_kind)
for _kind in ("Sum", "Mean", "Max"):
    _define_at_end("Front", _kind)
    _define_at_end("Back", _kind)

define("RowwiseMax", grad="I0 O0 G0 > D0")(lambda x: x.amax(2))
define("ColwiseMax", grad="I0 O0 G0 > D0")(lambda x: x.amax(1))
define("RowwiseMaxGradient")(lambda x, y, dy: _backward("Max", x, dy, (2,)))
define("ColwiseMaxGradient")(lambda x, y, dy: _backward("Max", x, dy, (1,)))


@define("SumElements", "SumElementsInt", grad="S0 G0 > D0")
def _sum_elements(x: Tensor, *, average: bool = False) -> Tensor:
    return x.mean() if average and x.numel() else x.sum(dtype=x.dtype)


@define("SumElementsGradient")
def _sum_elements_gradient(x: Tensor, dy: Tensor, *, average: bool = False) -> Tensor:
    return (dy.reshape(()) / (x.numel() if average else 1)).expand(x.shape).contiguous()


define("AveragedLoss", grad="S0 G0 > D0")(lambda x: _sum_elements(x, average=True))
define("AveragedLossGradient")(lambda x, dy: _sum_elements_gradient(x, dy, average=True))


@define("SumSqrElements", grad="derive I0 G0 > D0")
def _sum_sqr_elements(x: Tensor, *, average: bool = False) -> Tensor:
    return _sum_elements(x.square(), average=average)


@define("LpNorm", grad="derive I0 G0 > D0")
def _lp_norm(x: Tensor, *, p: Literal[1, 2] = 2, average: bool = False) -> Tensor:
    return _sum_elements(x.abs() if p == 1 else x.square(), average=average).reshape(1)


@define("Moments", outputs=(2, 2), grad="G* I0 O0 > D0")
def _moments(x: Tensor, *, axes: Shape = (), keepdims: bool = True) -> tuple[Tensor, ...]:
    return torch.var_mean(x, axes or None, correction=0, keepdim=keepdims)[::-1]


@define("MomentsGradient")
def _moments_gradient(d_mean: Tensor, d_var: Tensor, x: Tensor, mean: Tensor, *, axes: Shape = ()) -> Tensor:
    return pullback(lambda x: torch.stack(_moments(x, axes=axes)), torch.stack([d_mean, d_var]), x)[0]


@define("ArgMax", grad="")
def _arg_max(x: Tensor, *, axis: int = -1, keepdims: bool = True) -> Tensor:
    return x.argmax(axis, keepdims)


@define("ArgMin", grad="")
def _arg_min(x: Tensor, *, axis: int = -1, keepdims: bool = True) -> Tensor:
    return x.argmin(axis, keepdims)


@define("TopK", outputs=(2, 3), grad="G0 O1 S0 > D0")
def _top_k(x: Tensor, count: Tensor | None = None, *, k: int = -1, axis: int = -1) -> list[Tensor]:
    k, axis = k if count is None else int(count), normalize_axis(axis, x.ndim)
    if k < 1:
        raise ValueError(f"k must be at least 1, not {k}")
    found = min(k, x.shape[axis])
    values, indices = (part.narrow(axis, 0, found) for part in x.sort(dim=axis, descending=True, stable=True))
    flat = torch.arange(prod(x.shape), device=x.device).view(x.shape).gather(axis, indices)
    missing = [0, 0] * (x.ndim - 1 - axis) + [0, k - found]  # beyond the axis, values are 0 and indices -1
    return [pad(values, missing), pad(indices, missing, value=-1), pad(flat, missing, value=-1).flatten()]


@define("TopKGradient")
def _top_k_gradient(dy: Tensor, indices: Tensor, x: Tensor, *, axis: int = -1) -> Tensor:
    return dy.new_zeros(x.shape).scatter_add_(axis, indices.clamp(min=0), dy.masked_fill(indices < 0, 0))
