"""Reductions, searches, softmax and products."""

import math
from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor

from mixtape.ops.onnx.elementwise import where
from mixtape.ops.onnx.shapes import flatten
from mixtape.ops.onnx.table import Ints, Site, imports
from mixtape.ops.onnx.values import Value, call

Reducer = Callable[[Value, Ints], Value]
_OF_ANY_TYPE = {"sum": "_np_sum", "prod": "_np_prod", "max": "_np_max", "min": "_np_min", "mean": "_npi_mean"}


def _of_nothing(dtype: torch.dtype, name: str) -> float:
    """What a maximum or a minimum of nothing is."""
    if dtype is torch.bool or dtype.is_floating_point:
        return name == "min" if dtype is torch.bool else math.inf if name == "min" else -math.inf
    return getattr(torch.iinfo(dtype), "max" if name == "min" else "min")


def reduced(name: str, x: Value, axes: Ints) -> Value:
    """Reduce some axes, or none, to a size of 1."""
    if not axes:
        return x
    if x.shape and any(not x.shape[axis] for axis in axes) and name in ("max", "min"):
        return reduced("sum", x.to(torch.float32), axes).to(x.dtype) + x.like(_of_nothing(x.dtype, name))
    wide = x.to(torch.float64) if name == "mean" and not x.is_float else x
    return call(name if wide.is_float else _OF_ANY_TYPE[name], wide, axis=axes, keepdims=True).to(x.dtype)


total, largest, mean = (partial(reduced, name) for name in ("sum", "max", "mean"))


def _in_floats(function: Reducer) -> Reducer:
    return lambda x, axes: function(x if x.is_float else x.to(torch.float64), axes).to(x.dtype)


def _log_sum_exp(x: Value, axes: Ints) -> Value:
    peak = call("BlockGrad", largest(x, axes))
    peak = where(call("_npi_isfinite", peak), peak, peak.like(0))
    return call("log", total(call("exp", x - peak), axes)) + peak


def _length(x: Value, axes: Ints) -> Value:
    return call("sqrt", total(x * x, axes))


def _reduction(kind: str, function: Reducer) -> None:
    @imports(f"Reduce{kind}")
    def translate(x: Value, axes: Ints | None = None, *, keepdims: int = 1, noop_with_empty_axes: int = 0) -> Value:
        chosen = [x.axis(axis) for axis in axes or range(0 if noop_with_empty_axes else x.ndim)]
        result = function(x.widened(), chosen).to(x.dtype)
        if keepdims or not chosen:
            return result
        result.shape = x.shape and tuple(1 if axis in chosen else size for axis, size in enumerate(x.shape))
        return result.squeeze(*chosen)


for _kind in ("Sum", "Mean", "Max", "Min", "Prod"):
    _reduction(_kind, partial(reduced, _kind.lower()))
_reduction("L1", lambda x, axes: total(call("_npi_absolute", x), axes))
_reduction("L2", _in_floats(_length))
_reduction("SumSquare", lambda x, axes: total(x * x, axes))
_reduction("LogSum", _in_floats(lambda x, axes: call("log", total(x, axes))))
_reduction("LogSumExp", _in_floats(_log_sum_exp))


@imports("ArgMax ArgMin")
def _search(x: Value, *, axis: int = 0, keepdims: int = 1, select_last_index: int = 0, site: Site) -> Value:
    find = partial(call, f"_npi_{site.call.kind.lower()}", axis=axis, keepdims=bool(keepdims))
    if not select_last_index:
        return find(x)
    return find(x.maker.constant(x.data.flip(axis))) * -1 + (x.size(axis) - 1)


@imports("CumSum")
def _running_sum(x: Value, axis: int, *, exclusive: int = 0, reverse: int = 0) -> Value | Tensor:
    if not (exclusive or reverse):
        return call("_np_cumsum", x, axis=axis).to(x.dtype)
    data = x.data.flip(axis) if reverse else x.data
    if exclusive and x.size(axis):
        data = torch.cat((torch.zeros_like(data.narrow(axis, 0, 1)), data.narrow(axis, 0, x.size(axis) - 1)), axis)
    sums = data.cumsum(axis, dtype=x.dtype)
    return sums.flip(axis) if reverse else sums


def _hardmax(x: Value, axis: int) -> Value:
    first = call("_npi_argmax", x, axis=axis, keepdims=True)
    return call("_npi_equal", call("_np_cumsum", call("ones_like", x).to(torch.int64), axis=axis), first + 1).to(
        x.dtype
    )


@imports("Softmax LogSoftmax Hardmax")
def _softmax(x: Value, *, axis: int | None = None, site: Site) -> Value:
    """Before opset 13, it takes all axes from ``axis`` on together."""
    kind, at = site.call.kind, x.axis((1 if site.opset < 13 else -1) if axis is None else axis)
    function = _hardmax if kind == "Hardmax" else partial(call, "softmax" if kind == "Softmax" else "log_softmax")
    if site.opset >= 13 or at == x.ndim - 1:
        return function(x, axis=at)
    return call("reshape_like", function(flatten(x, axis=at), axis=1), x)


@imports("LpNormalization")
def _normalize(x: Value, *, axis: int = -1, p: int = 2) -> Value:
    wide = x.widened()
    norm = _length(wide, [axis]) if p == 2 else total(call("abs", wide) ** p, [axis]) ** (1 / p)
    return (wide / (norm + call("_equal_scalar", norm, scalar=0))).to(x.dtype)


def _weighed(product: Value, bias: Value | None, alpha: float, beta: float) -> Value:
    terms = [(product, alpha), *([(bias, beta)] if bias and beta else [])]
    dtype = product.dtype if product.is_float or (alpha, beta) == (1, 1) else torch.float64
    first, *rest = [term.to(dtype) if factor == 1 else term.to(dtype) * factor for term, factor in terms]
    return sum(rest, first).to(product.dtype)


@imports("Gemm")
def _gemm(
    x: Value,
    weight: Value,
    bias: Value | None = None,
    *,
    alpha: float = 1,
    beta: float = 1,
    transA: int = 0,
    transB: int = 0,
    broadcast: int = 0,
) -> Value:
    """The first exporters relied on the ``Flatten``, and fine-tuning scripts cut a model at it."""
    rows, width = call("Flatten", x), weight.shape and weight.shape[0]
    is_layer = (alpha, beta, transA, transB) == (1, 1, 0, 1) and x.is_float and width and width > 0
    if is_layer and (bias is None or bias.shape == (width,)):
        return call("FullyConnected", rows, weight, bias, num_hidden=width, no_bias=bias is None)
    return _weighed(call("dot", rows, weight, transpose_a=bool(transA), transpose_b=bool(transB)), bias, alpha, beta)


@imports("Gemm", since=29)
def _gemm_of_any_rank(
    x: Value,
    weight: Value,
    bias: Value | None = None,
    *,
    alpha: float = 1,
    beta: float = 1,
    transA: int = 0,
    transB: int = 0,
) -> Value:
    if x.ndim == 2:
        return _gemm(x, weight, bias, alpha=alpha, beta=beta, transA=transA, transB=transB)
    rows = call("SwapAxis", x, dim1=x.ndim - 2, dim2=x.ndim - 1) if transA and x.ndim > 1 else x
    return _weighed(call("_npi_matmul", rows, weight.permute(1, 0) if transB else weight), bias, alpha, beta)


@imports("FC")
def _fully_connected(x: Value, weight: Value, bias: Value, *, axis: int = 1, axis_w: int = 1) -> Value:
    """Caffe2's operator, which ONNX had at first."""
    matrix = weight if (weight.ndim, axis_w) == (2, 1) else flatten(weight, axis=axis_w)
    rows = x.reshape(*[0] * x.axis(axis), -1)
    return call("FullyConnected", rows, matrix, bias, num_hidden=bias.size(0), flatten=False)


imports("MatMul")(lambda x, y: call("_npi_matmul", x, y))
imports("Einsum")(lambda *xs, equation: call("_npi_einsum", *xs, subscripts=equation.replace(" ", "")).to(xs[0].dtype))
imports("Det")(lambda x: call("_npi_det", x))
