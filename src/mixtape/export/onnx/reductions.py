"""Reductions, sorting and products."""

import math
import string
from collections.abc import Callable, Sequence

import torch

from mixtape.export.onnx.builder import Operand, Value, op, product, where
from mixtape.export.onnx.elementwise import absolute, sqrt
from mixtape.export.onnx.shapes import listed
from mixtape.export.onnx.writer import Site, translates
from mixtape.export.translation import Unsupported
from mixtape.ops.index import holds_indices
from mixtape.ops.numpy.linalg import FROBENIUS, NUCLEAR, OF_ALL_ELEMENTS
from mixtape.ops.reduce import reduced_axes

_NUMPY_KINDS = {"_np_sum": "Sum", "_npi_mean": "Mean", "_np_prod": "Prod", "_np_max": "Max", "_np_min": "Min"}
_NUMPY_KINDS |= {"_np_any": "Max", "_np_all": "Min"}
_WITH_INITIAL = {"Sum": "Add", "Prod": "Mul", "Max": "Max", "Min": "Min"}


def _reduced(a: Site, x: Value, kind: str, axes: Sequence[int], ndim: int) -> Value:
    x = x.to(torch.int32) if x.dtype.itemsize < 4 and not x.dtype.is_floating_point else x
    return a.at_least_one(x.reduce(kind, axes, a.keepdims), ndim - len(axes) * (not a.keepdims))


def _legacy(kind: str, prepare: Callable[[Value], Value] = lambda x: x) -> Callable[..., Value]:
    return lambda a, x: _reduced(a, prepare(x), kind, reduced_axes(x.ndim, a.axis, a.exclude), x.ndim)


@translates(*_NUMPY_KINDS)
def _numpy(a: Site, x: Value) -> Value:
    kind = _NUMPY_KINDS[a.op.name]
    result = _reduced(a, x.to(a.result.dtype), kind, listed(a.axis, x.ndim), x.ndim)
    return result if a.attrs.get("initial") is None else op(_WITH_INITIAL[kind], result, a.initial)


def _without_nan(fill: int) -> Callable[[Value], Value]:
    return lambda x: where(op("IsNaN", x), fill, x) if x.dtype.is_floating_point else x


def rescaled(x: Value, axes: Sequence[int], least: float = 0) -> tuple[Value, Value]:
    """Divide by the largest magnitude along some axes, so that squares neither overflow nor vanish. Return that too."""
    x = x.to(torch.promote_types(x.dtype, torch.float32))
    scale = op("Clip", absolute(x).reduce("Max", axes), max(least, torch.finfo(x.dtype).tiny), torch.finfo(x.dtype).max)
    return x / scale, scale


def _length(a: Site, x: Value, order: float, axes: Sequence[int]) -> Value:
    if order == 1:
        return _reduced(a, absolute(x), "Sum", axes, x.ndim)
    scaled, scale = rescaled(x, axes)
    return sqrt(_reduced(a, scaled * scaled, "Sum", axes, x.ndim)) * _reduced(a, scale, "Max", axes, x.ndim)


@translates("norm")
def _norm(a: Site, x: Value) -> Value:
    wide = x if x.dtype.is_floating_point and a.out_dtype is None else x.to(torch.float64)
    return _length(a, wide, a.ord, reduced_axes(x.ndim, a.axis))


@translates("_npi_norm")
def _numpy_norm(a: Site, x: Value) -> Value:
    axes = listed(a.axis, x.ndim)
    order = 2 if a.flag in (OF_ALL_ELEMENTS, FROBENIUS) else a.ord if len(axes) == 1 and a.flag != NUCLEAR else None
    if order not in (1, 2):
        raise Unsupported("a norm that is neither Euclidean nor a vector's sum")
    return _length(a, x.to(a.result.dtype), order, axes)


def _variance(a: Site, x: Value, axes: Sequence[int], ddof: float = 0) -> Value:
    x = x.to(a.result.dtype)
    centred = x - x.reduce("Mean", axes)
    count = a.builder.vector([product([x.size(axis) for axis in axes])]).squeeze(0).to(x.dtype)
    return _reduced(a, centred * centred, "Sum", axes, x.ndim) / (count - ddof)


@translates("moments")
def _moments(a: Site, x: Value) -> list[Value]:
    axes = reduced_axes(x.ndim, a.axes)
    return [_reduced(a, x, "Mean", axes, x.ndim), _variance(a, x, axes)]


def _searched(a: Site, x: Value, axis: int | None) -> Value:
    """Refuse a search whose result would be rounded. The kernel widens its type, which inference does not see."""
    shape = x.example if x.shape else ()
    if not holds_indices(a.result.dtype, shape[axis] if shape and axis is not None else math.prod(shape)):
        raise Unsupported("more positions than the input's type can hold; cast it to a wider one first")
    return x.to(torch.int32) if x.dtype is torch.bool else x


@translates("argmax", "_npi_argmax", "argmin", "_npi_argmin")
def _search(a: Site, x: Value) -> Value:
    kind, values = "ArgMax" if a.op.name.endswith("max") else "ArgMin", _searched(a, x, a.axis)
    if a.axis is None or not x.ndim:
        return op(kind, values.reshape(-1), axis=0).reshape(*[1] * len(a.result.shape or ()))
    return a.at_least_one(op(kind, values, axis=a.axis, keepdims=int(a.keepdims)), x.ndim - (not a.keepdims))


@translates("cumsum", "_np_cumsum")
def _cumsum(a: Site, x: Value) -> Value:
    values = (x.reshape(-1) if a.axis is None or not x.ndim else x).to(a.result.dtype)
    return op("CumSum", values, a.builder.number(a.axis or 0, torch.int64))


def _top(a: Site, x: Value, count: int = 0) -> list[Value]:
    lines, axis = (x.reshape(-1), 0) if a.axis is None else (x, a.axis)
    inputs: list[Operand] = [lines, [count if count > 0 else lines.size(axis)]]
    return a.builder.many("TopK", inputs, [x.dtype, torch.int64], axis=axis, largest=int(not a.is_ascend))


@translates("topk")
def _topk(a: Site, x: Value) -> list[Value]:
    values, order = _top(a, x, a.k)
    if a.ret_typ != "mask":
        return {"value": [values], "indices": [order], "both": [values, order]}[a.ret_typ]
    zeros = a.builder.full([op("Size", x).unsqueeze(0)] if a.axis is None else x.sizes(), 0, x.dtype)
    ones = a.builder.full([op("Shape", order)], 1, x.dtype)
    return [op("ScatterElements", zeros, order, ones, axis=a.axis or 0).reshape_as(x)]


def _contract(a: Site, x: Value, y: Value, x_axes: Sequence[int], y_axes: Sequence[int]) -> Value:
    """Sum products over pairs of axes."""
    x, y = x.to(a.result.dtype), y.to(a.result.dtype)
    x_axes, y_axes = listed(tuple(x_axes), x.ndim), listed(tuple(y_axes), y.ndim)
    if len(x_axes) == 1 and y.ndim <= 2:
        result = op("MatMul", x.move(x_axes[0], -1, x.ndim), y.move(y_axes[0], 0, y.ndim))
    else:
        left, right = string.ascii_lowercase[: x.ndim], list(string.ascii_lowercase[x.ndim :][: y.ndim])
        for x_axis, y_axis in zip(x_axes, y_axes):
            right[y_axis] = left[x_axis]
        kept = [letter for letter in (*left, *right) if not (letter in left and letter in right)]
        result = op("Einsum", x, y, equation=f"{left},{''.join(right)}->{''.join(kept)}") if left and right else x * y
    return a.at_least_one(result, x.ndim + y.ndim - 2 * len(x_axes))


@translates("batch_dot", "_linalg_gemm2")
def _batch_dot(a: Site, x: Value, y: Value) -> Value:
    a.only(axis=-2)
    left, right = (z.move(-1, -2, z.ndim) if turned else z for z, turned in ((x, a.transpose_a), (y, a.transpose_b)))
    result = op("MatMul", left, right)
    return result if a.attrs.get("alpha", 1) == 1 else result * a.alpha


for _kind in ("Sum", "Mean", "Prod", "Max", "Min"):
    translates(_kind.lower())(_legacy(_kind))
translates("_square_sum")(_legacy("Sum", lambda x: x * x))
translates("nansum")(_legacy("Sum", _without_nan(0)))
translates("nanprod")(_legacy("Prod", _without_nan(1)))
translates("_npi_var")(lambda a, x: _variance(a, x, listed(a.axis, x.ndim), a.ddof))
translates("_npi_std")(lambda a, x: sqrt(_variance(a, x, listed(a.axis, x.ndim), a.ddof)))
translates("argmax_channel")(lambda a, x: op("ArgMax", _searched(a, x, 1), axis=1, keepdims=0))
translates("sort")(lambda a, x: _top(a, x)[0])
translates("argsort")(lambda a, x: _top(a, x)[1])
translates("dot")(lambda a, x, y: _contract(a, x, y, [0 if a.transpose_a else -1], [-1 if a.transpose_b else 0]))
translates("_np_dot")(lambda a, x, y: _contract(a, x, y, *([-1], [-min(y.ndim, 2)]) if x.ndim and y.ndim else ([], [])))
translates("_npi_tensordot")(lambda a, x, y: _contract(a, x, y, a.a_axes_summed, a.b_axes_summed))
translates("_npi_tensordot_int_axes")(lambda a, x, y: _contract(a, x, y, range(-a.axes, 0), range(a.axes)))
translates("_npi_matmul")(lambda a, x, y: op("MatMul", x.to(a.result.dtype), y.to(a.result.dtype)))
translates("_npi_einsum")(lambda a, *xs: op("Einsum", *[x.to(a.result.dtype) for x in xs], equation=a.subscripts))
