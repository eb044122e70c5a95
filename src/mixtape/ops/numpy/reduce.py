"""Reductions, running totals and statistics."""

import math
from collections.abc import Callable
from typing import Literal

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Axes, Scalar, Shape
from mixtape.core.gradient import Backward
from mixtape.core.registry import AnyOperator, operator
from mixtape.core.rules import Promoting, fixed_type, forward, from_data
from mixtape.ops.numpy.elementwise import number_like
from mixtape.ops.numpy.promotion import along, cast, computed, floating, inexact, inexact_type, merged, promoted
from mixtape.ops.operands import Dtype, axes_of
from mixtape.ops.reduce import product_over


def _left_over(shape: Shape, axis: Axes, keepdims: bool) -> Shape:
    axes = axes_of(_axis_of(len(shape), axis), len(shape))
    return tuple(1 if n in axes else size for n, size in enumerate(shape) if keepdims or n not in axes)


_shapes = forward(lambda attrs, shape: _left_over(shape, attrs.axis, attrs.keepdims))


def _axis_of(ndim: int, axis: Axes) -> Axes:
    return None if not ndim and axis in (0, -1, (0,), (-1,)) else axis  # NumPy lets these through for a 0-d array


def _reduced(function: Callable[..., Tensor], data: Tensor, axis: Axes, keepdims: bool) -> Tensor:
    """Call ``function(data, axes, keepdims)``, to which no axes would mean all of them."""
    axes = axes_of(_axis_of(data.ndim, axis), data.ndim)
    return function(data, axes, keepdims) if axes else function(data.unsqueeze(0), (0,), False)


def total_type(dtype: torch.dtype, asked: Dtype) -> torch.dtype:
    """The type of a sum or product. Booleans and integers of under 32 bits would soon overflow."""
    return asked or (dtype if dtype.is_floating_point or dtype.itemsize >= 4 else torch.int64)


def _summand(data: Tensor, dtype: torch.dtype) -> Tensor:
    data = cast(data, dtype)
    return data if dtype.is_floating_point else data.long()


_totals = Promoting(lambda attrs, dtype: total_type(dtype, attrs.dtype))
_means = Promoting(lambda attrs, dtype: attrs.dtype or inexact(dtype))


def _total(names: str, function: Callable[..., Tensor], combine: Callable[..., Tensor], doc: str) -> AnyOperator:
    @operator(*names.split(), doc=doc, shapes=_shapes, types=_totals, wide=True)
    def kernel(
        a: Tensor, *, axis: Axes = None, dtype: Dtype = None, keepdims: bool = False, initial: Scalar | None = None
    ) -> Tensor:
        dtype = total_type(a.dtype, dtype)
        result = _reduced(function, _summand(a, dtype), axis, keepdims)
        return cast(result if initial is None else combine(result, initial), dtype)

    return kernel


total = _total("_np_sum _npi_sum", torch.sum, torch.add, "The sum over some axes.")
_total("_np_prod _npi_prod _np_product", product_over, torch.mul, "The product over some axes.")


def _for_statistics(data: Tensor, dtype: Dtype) -> Tensor:
    return data if data.is_floating_point() and dtype is not torch.float64 else data.double()


@operator("_npi_mean", shapes=_shapes, types=_means, wide=True)
def mean(a: Tensor, *, axis: Axes = None, dtype: Dtype = None, keepdims: bool = False) -> Tensor:
    """The mean over some axes."""
    return cast(_reduced(torch.mean, _for_statistics(a, dtype), axis, keepdims), dtype or inexact(a.dtype))


def _spread(name: str, function: Callable[..., Tensor], doc: str) -> None:
    doc += ", with ``ddof`` less than the count for a divisor."

    @operator(name, doc=doc, shapes=_shapes, types=_means, wide=True)
    def kernel(
        a: Tensor, *, axis: Axes = None, dtype: Dtype = None, ddof: Scalar = 0, keepdims: bool = False
    ) -> Tensor:
        rows = merged(_for_statistics(a, dtype), _axis_of(a.ndim, axis), keepdims)
        # PyTorch warns of what NumPy answers with NaN.
        usual = rows.numel() and rows.shape[-1] > ddof
        result = function(rows, -1, correction=ddof) if usual else rows.sum(-1) * math.nan
        return cast(result, dtype or inexact(a.dtype))


_spread("_npi_var", torch.var, "The variance")
_spread("_npi_std", torch.std, "The standard deviation")


def _extreme(name: str, function: Callable[..., Tensor], doc: str) -> None:
    names = f"_np_{name}", f"_npi_{name}", f"_np_a{name}", f"_npi_a{name}"

    @operator(*names, doc=f"{doc} over some axes. Every tie gets the whole gradient.", shapes=_shapes)
    def kernel(a: Tensor, *, axis: Axes = None, keepdims: bool = False, initial: Scalar | None = None) -> Tensor:
        if initial is not None:
            rows = merged(a, _axis_of(a.ndim, axis), keepdims)
            a, axis, keepdims = torch.cat([rows, number_like(initial, a).expand(*rows.shape[:-1], 1)], -1), -1, False
        if any(not a.shape[n] for n in axes_of(_axis_of(a.ndim, axis), a.ndim)):
            raise ValueError("an empty axis has no extreme")
        return computed(lambda x: _reduced(function, x, axis, keepdims), a)

    @kernel.gradient
    def _to_every_tie(backward: Backward, attrs: Attrs) -> list[Tensor]:
        data = backward.inputs[0]
        shape = _left_over(data.shape, attrs.axis, True)
        return [backward.grads[0].reshape(shape) * (data == backward.outputs[0].reshape(shape))]


_extreme("max", torch.amax, "The largest element")
_extreme("min", torch.amin, "The smallest element")


def _truth(names: str, function: Callable[..., Tensor], doc: str) -> None:
    @operator(*names.split(), doc=doc, shapes=_shapes, types=fixed_type(torch.bool))
    def kernel(data: Tensor, *, axis: Axes = None, keepdims: bool = False) -> Tensor:
        return _reduced(function, data.bool(), axis, keepdims)


_truth("_np_all _npi_all", torch.all, "Whether no element is zero, over some axes.")
_truth("_np_any _npi_any _np_sometrue", torch.any, "Whether an element is not zero, over some axes.")


def _position(name: str, function: Callable[..., Tensor], doc: str) -> None:
    @operator(name, doc=doc, shapes=_shapes, types=fixed_type(torch.int64))
    def kernel(data: Tensor, *, axis: int | None = None, keepdims: bool = False) -> Tensor:
        rows = merged(data if data.is_floating_point() else data.long(), _axis_of(data.ndim, axis), keepdims)
        if not rows.shape[-1]:
            raise ValueError("an empty axis has no extreme")
        return function(rows, -1)


_position("_npi_argmax", torch.argmax, "The index of the first largest element, along an axis or in the flat array.")
_position("_npi_argmin", torch.argmin, "The index of the first smallest element, along an axis or in the flat array.")


def _running(names: str, function: Callable[..., Tensor], doc: str) -> None:
    @operator(*names.split(), doc=doc, types=_totals, wide=True)
    def kernel(a: Tensor, *, axis: int | None = None, dtype: Dtype = None) -> Tensor:
        dtype = total_type(a.dtype, dtype)
        return cast(function(*along(_summand(a, dtype), axis)), dtype)


_running("_np_cumsum _npi_cumsum", torch.cumsum, "The running sum, along an axis or through the flat array.")
_running("_npi_cumprod", torch.cumprod, "The running product, along an axis or through the flat array.")


@operator(
    "_npi_average",
    shapes=from_data(lambda attrs, data, *rest: ([], [_left_over(data, attrs.axis, False)] * 2)),
    types=inexact_type,
    uses={"weights": lambda attrs: attrs.weighted},
    outputs=2,
    wide=True,
)
def average(
    a: Tensor, weights: Tensor | None = None, *, axis: Axes = None, returned: bool = False, weighted: bool = True
) -> tuple[Tensor, Tensor]:
    """The weighted mean, and the sum of the weights. The caller drops that unless it is to be ``returned``."""
    axis = _axis_of(a.ndim, axis)
    a, weights = promoted(a, torch.ones_like(a) if weights is None else weights, rule=inexact)
    if weights.shape == a.shape:
        weights = merged(weights, axis, False)
    elif axis is None or list(weights.shape) != [a.shape[n] for n in axes_of(axis, a.ndim)]:
        raise ValueError("the weights must have the array's shape, or that of the axes given")
    else:
        weights = weights.reshape(-1)
    scale = weights.sum(-1)
    result = (merged(a, axis, False) * weights).sum(-1) / scale
    return result, scale.expand_as(result)


Interpolation = Literal["linear", "lower", "higher", "midpoint", "nearest"]


@operator(
    "_npi_percentile",
    types=lambda inputs, outputs, attrs: ([], [inputs[0] and inexact(inputs[0])]),
    uses={"q": lambda attrs: attrs.q_scalar is None},
    reads_values=True,
)
def percentile(
    a: Tensor,
    q: Tensor | None = None,
    *,
    axis: Axes = None,
    interpolation: Interpolation = "linear",
    keepdims: bool = False,
    q_scalar: float | None = None,
) -> Tensor:
    """The values below which ``q`` percent of the elements lie. The axes of ``q`` come first."""
    q = torch.tensor(q_scalar, dtype=torch.float64, device=a.device) if q is None else q.double()
    if not ((q >= 0) & (q <= 100)).all():
        raise ValueError("percentiles must be between 0 and 100")
    rows = merged(floating(a), axis, keepdims).movedim(-1, 0)
    if not len(rows):
        return rows.new_full((*q.shape, *rows.shape[1:]), math.nan)
    rows, rank = rows.sort(0).values, q * (len(rows) - 1) / 100
    rank = {"lower": rank.floor(), "higher": rank.ceil(), "nearest": rank.round()}.get(interpolation, rank)
    below, above = (rows[bound.long().reshape(-1)].reshape(q.shape + rows.shape[1:]) for bound in (rank, rank.ceil()))
    share = rank.frac().reshape(q.shape + (1,) * (rows.ndim - 1)).to(rows.dtype)
    result = (below + above) / 2 if interpolation == "midpoint" else below.lerp(above, share)
    return torch.where(rows[-1].isnan(), rows[-1], torch.where(share == 0, below, result))
