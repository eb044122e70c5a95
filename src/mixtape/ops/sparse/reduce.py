"""Sums and norms, from the stored values alone."""

import math

import torch
from torch import Tensor

from mixtape.core import storage
from mixtape.core.attributes import Attrs, Shape
from mixtape.core.gradient import Backward
from mixtape.kernels import norms
from mixtape.kernels.sparse import pattern
from mixtape.ops.operands import Dtype
from mixtape.ops.reduce import mean, norm, reduced_axes, reduced_shape, square_sum, total
from mixtape.ops.sparse.attaching import gradient_of


def _wide(data: Tensor) -> Tensor:
    values = data._values()
    return values.float() if values.is_floating_point() and values.element_size() < 4 else values


def _sums(data: Tensor, terms: Tensor, axes: Shape, keepdims: bool) -> Tensor:
    """Add up ``terms``, which stand where ``data`` stores values."""
    dims = data.sparse_dim()
    if within := [axis - dims + 1 for axis in axes if axis >= dims]:
        terms = terms.sum(within, True)
    if all(axis in axes for axis in range(dims)):
        sums = terms.sum(0)
    else:
        coordinates = tuple(index * (axis not in axes) for axis, index in enumerate(data._indices()))
        sums = terms.new_zeros(reduced_shape(data.shape, axes, True)).index_put_(coordinates, terms, accumulate=True)
    return sums.reshape(reduced_shape(data.shape, axes, keepdims))


@total.sparse
def _total(data: Tensor, *, axis: Shape | None = None, keepdims: bool = False, exclude: bool = False) -> Tensor:
    return _sums(data, _wide(data), reduced_axes(data.ndim, axis, exclude), keepdims).to(data.dtype)


@mean.sparse
def _mean(data: Tensor, *, axis: Shape | None = None, keepdims: bool = False, exclude: bool = False) -> Tensor:
    axes = reduced_axes(data.ndim, axis, exclude)
    terms, rounding = (_wide(data), None) if data.is_floating_point() else (data._values().long(), "trunc")
    count = math.prod(data.shape[each] for each in axes)
    return _sums(data, terms, axes, keepdims).div(count, rounding_mode=rounding).to(data.dtype)


@square_sum.sparse
def _square_sum(data: Tensor, *, axis: Shape | None = None, keepdims: bool = False, exclude: bool = False) -> Tensor:
    axes, squares = reduced_axes(data.ndim, axis, exclude), _wide(data).square()
    if keepdims and data.sparse_dim() == 1 and axes and 0 not in axes:
        sums = squares.sum(tuple(axes), True).to(data.dtype)
        return storage.from_coordinates(data._indices(), sums, reduced_shape(data.shape, axes, True))
    return _sums(data, squares, axes, keepdims).to(data.dtype)


def _lengths(data: Tensor, sizes: Tensor, axes: Shape, keepdims: bool) -> Tensor:
    """Take Euclidean norms. Values whose squares would overflow or vanish are scaled, and summed by themselves."""

    def of(part: Tensor) -> Tensor:
        return _sums(data, part.square(), axes, keepdims).sqrt()

    least = norms.smallest_safe(sizes.dtype)
    small, large = (sizes < least) & (sizes > 0), sizes > 1 / least
    if sizes.is_cpu and not (small | large).any():
        return of(sizes)
    scale = least**1.7  # which brings both ends of the type's range within that of its squares
    extremes = (of(sizes.where(small, 0) / scale) * scale).hypot(of(sizes.where(large, 0) * scale) / scale)
    return of(sizes.masked_fill(small | large, 0)).hypot(extremes)


@norm.sparse
def _norm(
    data: Tensor, *, ord: int = 2, axis: Shape | None = None, out_dtype: Dtype = None, keepdims: bool = False
) -> Tensor:
    values = _wide(data) if data.is_floating_point() and out_dtype is None else data._values().double()
    sizes, axes = values.abs(), reduced_axes(data.ndim, axis)
    result = _sums(data, sizes, axes, keepdims) if ord == 1 else _lengths(data, sizes, axes, keepdims)
    return result.to(out_dtype or data.dtype)


def _spread(reduced: Tensor, data: Tensor, attrs: Attrs) -> Tensor:
    """See a reduction's result, or its gradient, in the shape of the input. This takes no memory."""
    axes = reduced_axes(data.ndim, attrs.axis, vars(attrs).get("exclude", False))
    return reduced.to_dense().reshape(reduced_shape(data.shape, axes, True)).expand(data.shape)


@gradient_of("sum")
def _total_gradient(backward: Backward, attrs: Attrs) -> list[Tensor]:
    return [_spread(backward.grads[0], backward.inputs[0], attrs)]


@gradient_of("mean")
def _mean_gradient(backward: Backward, attrs: Attrs) -> list[Tensor]:
    (grad,), (data,) = backward.grads, backward.inputs
    return [_spread(grad.to_dense() * (grad.numel() / max(data.numel(), 1)), data, attrs)]


@gradient_of("_square_sum")
def _square_sum_gradient(backward: Backward, attrs: Attrs) -> list[Tensor]:
    (grad,), (data,) = backward.grads, backward.inputs
    if backward.outputs[0].is_sparse and storage.stype_of(grad) == "row_sparse":
        rows = grad._indices()[0]
        return [storage.from_rows(rows, 2 * pattern.rows_of(data, rows) * grad._values(), data.shape)]
    return [pattern.scaled(torch.mul, data, _spread(2 * grad.to_dense(), data, attrs))]


@gradient_of("norm")
def _norm_gradient(backward: Backward, attrs: Attrs) -> list[Tensor]:
    (grad,), (data,), (result,) = backward.grads, backward.inputs, backward.outputs
    if attrs.ord == 1:
        data = pattern.mapped(torch.sign, data)
    else:
        grad = (grad.to_dense() / result).masked_fill(result == 0, 0)
    return [pattern.scaled(torch.mul, data, _spread(grad.to(data.dtype), data, attrs))]
