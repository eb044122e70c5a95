"""Reductions, with ``mx.nd``'s semantics: the result has the input's type, and at least one dimension."""

import math
from collections.abc import Callable, Sequence
from typing import Literal

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Shape
from mixtape.core.examples import on_values
from mixtape.core.gradient import Backward
from mixtape.core.registry import AnyOperator, operator
from mixtape.core.rules import Shapes, Types, first_type, forward, same_shape
from mixtape.kernels import norms
from mixtape.ops.index import indices_like
from mixtape.ops.operands import Dtype, axes_of

Reduction = Callable[[Tensor, Shape, bool], Tensor]
_EXAMPLES = {"sum": [3.0, 7.0], "mean": [1.5, 3.5], "max": [2.0, 4.0], "min": [1.0, 3.0], "argmax": [1.0, 1.0]}


def _example(name: str) -> str:
    if name not in _EXAMPLES:
        return ""
    return on_values(f"nd.{name}", [[1, 2], [3, 4]], options="axis=1", gives=_EXAMPLES[name])


def reduced_axes(ndim: int, axis: Shape | None, exclude: bool = False) -> Shape:
    """List the axes that a reduction removes. No ``axis`` means all."""
    if not axis:
        return tuple(range(ndim))
    named = axes_of(axis, ndim)
    return tuple([each for each in range(ndim) if each not in named]) if exclude else named


def reduced_shape(shape: Sequence[int], axes: Shape, keepdims: bool) -> Shape:
    """Return the shape that is left when ``axes`` are reduced."""
    return tuple(1 if i in axes else size for i, size in enumerate(shape) if keepdims or i not in axes) or (1,)


@forward
def _shapes(attrs: Attrs, shape: Shape) -> Shape:
    values = vars(attrs)
    axis = values.get("axis", values.get("axes"))
    axes = reduced_axes(len(shape), (axis,) if isinstance(axis, int) else axis, values.get("exclude", False))
    return reduced_shape(shape, axes, attrs.keepdims)


def _reduce(function: Reduction, data: Tensor, axes: Shape, keepdims: bool) -> Tensor:
    # To torch, an empty list of axes means all of them.
    result = function(data, axes, keepdims) if axes else function(data[None], (0,), False)
    if result.dtype is not data.dtype:
        result = result.to(data.dtype)
    return result if result.ndim else result.reshape(1)


def _define(names: str, function: Reduction, what: str, wide: bool = True) -> AnyOperator:
    doc = f"{what} along ``axis``: by default along all axes, and with ``exclude`` along all others.\n\n"
    doc += "The result has the input's type. If no axis is left, its shape is (1,)." + _example(names.split()[0])

    @operator(*names.split(), doc=doc, shapes=_shapes, wide=wide)
    def kernel(data: Tensor, *, axis: Shape | None = None, keepdims: bool = False, exclude: bool = False) -> Tensor:
        return _reduce(function, data, reduced_axes(data.ndim, axis, exclude), keepdims)

    return kernel


def _mean(data: Tensor, axes: Shape, keepdims: bool) -> Tensor:
    count = math.prod(map(data.size, axes))
    if not data.is_floating_point():
        return data.sum(axes, keepdims).div(count, rounding_mode="trunc")
    # A loss takes the mean of one value for each sample, at twice the cost of its sum.
    return data.sum(axes, keepdims) if type(count) is int and count == 1 else data.mean(axes, keepdims)


def product_over(data: Tensor, axes: Shape, keepdims: bool) -> Tensor:
    """Multiply widened factors, as PyTorch takes them in parts, of which one may overflow while another is zero."""
    result = data.double() if data.is_floating_point() and data.is_cpu else data
    for axis in sorted(axes, reverse=True):
        result = result.prod(axis, keepdims)
    return result.to(data.dtype) if data.is_floating_point() else result


def _to_every_tie(backward: Backward, attrs: Attrs) -> list[Tensor]:
    data = backward.inputs[0]
    kept = reduced_shape(data.shape, reduced_axes(data.ndim, attrs.axis, attrs.exclude), True)[: data.ndim]
    return [torch.where(data == backward.outputs[0].reshape(kept), backward.grads[0].reshape(kept), 0)]


total = _define("sum sum_axis", torch.sum, "The sum")
mean = _define("mean", _mean, "The mean")
square_sum = _define("_square_sum", lambda x, axes, keep: (x * x).sum(axes, keep), "The sum of squares")
_define("prod", product_over, "The product")
_define("nansum", lambda x, axes, keep: x.masked_fill(x.isnan(), 0).sum(axes, keep), "The sum of all but NaN")
_define("nanprod", lambda x, *rest: product_over(x.masked_fill(x.isnan(), 1), *rest), "The product of all but NaN")
_define("max max_axis", torch.amax, "The largest value", wide=False).gradient(_to_every_tie)
_define("min min_axis", torch.amin, "The smallest value", wide=False).gradient(_to_every_tie)


def _norm_types(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    return ([], [attrs.out_dtype]) if attrs.out_dtype else first_type(inputs, outputs, attrs)


@operator("norm", "_npx_norm", shapes=_shapes, types=_norm_types, wide=True)
def norm(
    data: Tensor, *, ord: Literal[1, 2] = 2, axis: Shape | None = None, out_dtype: Dtype = None, keepdims: bool = False
) -> Tensor:
    """The L1 or L2 norm of the elements along ``axis``, by default of all.

    That is ``sum(abs(x))``, or ``sqrt(sum(x ** 2))``.

    Args:
        ord: Which norm.
        out_dtype: The result's type; by default the input's.

    Example:
        >>> mx.nd.norm(mx.nd.array([[3, 4], [6, 8]]), axis=1).asnumpy().tolist()
        [5.0, 10.0]
    """
    wide = data if data.is_floating_point() and out_dtype is None else data.double()
    axes = reduced_axes(data.ndim, axis)
    result = _reduce(lambda x, *where: norms.norm(x, ord, *where), wide, axes, keepdims)
    return result.to(out_dtype or data.dtype)


def _define_search(name: str, function: Callable[..., Tensor], what: str) -> None:
    doc = f"The position of the first {what} value along ``axis``, or in the flattened array.\n\n"
    doc += "It has the input's type, or a wider one if that cannot hold every position." + _example(name)

    @operator(name, doc=doc, shapes=_shapes, wide=True, no_gradient=True)
    def kernel(data: Tensor, *, axis: int | None = None, keepdims: bool = False) -> Tensor:
        found = torch.atleast_1d(function(data, axis, keepdims))
        return indices_like(found, data.size(axis) if axis is not None and data.ndim else data.numel(), data)


_define_search("argmax", torch.argmax, "largest")
_define_search("argmin", torch.argmin, "smallest")


@operator("argmax_channel", wide=True, no_gradient=True)
def argmax_channel(data: Tensor) -> Tensor:
    """``argmax`` along axis 1."""
    return indices_like(data.argmax(1), data.size(1), data)


def _cumsum_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    return ([], []) if attrs.axis is None else same_shape(inputs, outputs, attrs)


def _counting(dtype: Dtype) -> Dtype:
    return torch.int64 if dtype is torch.bool else dtype


@operator(
    "cumsum", shapes=_cumsum_shapes, types=lambda ins, outs, attrs: ([], [attrs.dtype or _counting(ins[0])]), wide=True
)
def cumsum(a: Tensor, *, axis: int | None = None, dtype: Dtype = None) -> Tensor:
    """The running sum along ``axis``, or of the flattened array."""
    return (a.reshape(-1) if axis is None else a).cumsum(axis or 0, dtype=dtype or _counting(a.dtype))


@operator("moments", shapes=_shapes, outputs=2, wide=True)
def moments(data: Tensor, *, axes: Shape | None = None, keepdims: bool = False) -> tuple[Tensor, Tensor]:
    """The mean and the biased variance along ``axes``."""
    variance, average = torch.var_mean(data, reduced_axes(data.ndim, axes), correction=0, keepdim=keepdims)
    return torch.atleast_1d(average), torch.atleast_1d(variance)
