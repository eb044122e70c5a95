"""Reductions and running totals."""

from collections.abc import Callable, Sequence

import torch as real

from mixtape.core.attributes import Shape
from mixtape.export.pytorch.forms.shapes import one_or_all
from mixtape.export.pytorch.helpers import helper, tensors
from mixtape.export.pytorch.members import Value
from mixtape.export.pytorch.text.expressions import Expr, attribute, torch
from mixtape.export.pytorch.writer import Site, cast, translates
from mixtape.export.translation import Unsupported

Reduction = Callable[..., Expr]  # of the data, the axes, and ``keepdim``
_PLAIN = ("sum", "mean", "_np_sum", "_npi_mean")


def _axes(a: Site, x: Value) -> Shape:
    axis = a.attrs.get("axis", a.attrs.get("axes"))
    axes = (axis,) if isinstance(axis, int) else axis
    if x.known_rank == 0 or axes is None or not (axes or a.op.name.startswith("_np")):
        return tuple(range(x.rank))
    return (
        tuple(n for n in range(x.rank) if n not in axes and n - x.rank not in axes) if a.attrs.get("exclude") else axes
    )


def _reduced(a: Site, x: Value, data: Expr, function: Reduction) -> Expr:
    axes = _axes(a, x)
    # To PyTorch, no axes would mean all of them.
    result = function(data, axes, a.keepdims or None) if axes else function(data[None], (0,), None)
    if a.op.name in _PLAIN and len(axes) == x.known_rank and not a.keepdims:
        result = attribute(data, a.op.name.rpartition("_")[2])()
    is_whole = not a.op.name.startswith("_np") and not (a.keepdims and axes) and x.known_rank in (None, len(axes))
    return (result.reshape(1) if x.known_rank is not None else torch.atleast_1d(result)) if is_whole else result


def _method(name: str, **settings: object) -> Reduction:
    return lambda x, axes, keep: attribute(x, name)(one_or_all(axes), **settings, keepdim=keep)


def _in_turn(name: str, x: Value) -> Reduction:
    """These take one axis at a time."""

    def reduce(data: Expr, axes: Shape, keep: bool | None) -> Expr:
        for axis in sorted((axis % x.rank for axis in axes), reverse=True) if len(axes) > 1 else axes:
            data = attribute(data, name)(axis, keepdim=keep)
        return data

    return reduce


def _typed(a: Site, result: Expr) -> Expr:
    """PyTorch adds integers up in 64 bits."""
    return result if a.result.is_float or a.result.kind is real.int64 else cast(result, a.result.kind)


@translates("sum", "_np_sum", "nansum", "_square_sum", "prod", "_np_prod", "nanprod")
def _total(a: Site, x: Value) -> Expr:
    name, data = a.op.name, cast(x, a.result.kind) if x.kind else x
    data = (
        data.square()
        if "square" in name
        else data.masked_fill(x.isnan(), int("prod" in name))
        if "nan" in name
        else data
    )
    result = _reduced(a, x, data, _in_turn("prod", x) if "prod" in name else _method("sum"))
    initial = a.attrs.get("initial")
    return _typed(a, result if initial is None else result * initial if "prod" in name else result + initial)


@translates("mean", "_npi_mean", "_npi_var", "_npi_std")
def _statistic(a: Site, x: Value) -> Expr:
    function = _method(a.op.name.removeprefix("_npi_"), correction=a.attrs.get("ddof"))
    if x.is_float and a.result.kind is x.kind:
        return _reduced(a, x, x, function)
    return cast(_reduced(a, x, cast(x, real.float64), function), a.result.kind)


@translates("max", "min", "_np_max", "_np_min")
def _extreme(a: Site, x: Value) -> Expr:
    def with_ties(data: Expr, axes: Shape, keep: bool | None) -> Expr:
        if "max" in a.op.name:
            return helper(tensors.amax)(data, one_or_all(axes), keepdim=keep)
        return -helper(tensors.amax)(-data, one_or_all(axes), keepdim=keep)

    result = _reduced(a, x, x, with_ties if x.is_float else _method(f"a{a.op.name[-3:]}"))
    initial = a.attrs.get("initial")
    return result if initial is None else result.clamp(**{"min" if "max" in a.op.name else "max": initial})


translates("_np_all", "_np_any")(lambda a, x: _reduced(a, x, cast(x, real.bool), _in_turn(a.op.name[-3:], x)))


def _norm(order: float) -> Reduction:
    return lambda x, axes, keep: torch.linalg.vector_norm(
        x, ord=None if order == 2 else order, dim=one_or_all(axes), keepdim=keep
    )


@translates("norm")
def _vector_norm(a: Site, x: Value) -> Expr:
    if x.is_float and a.out_dtype is None:
        return _reduced(a, x, x, _norm(a.ord))
    return cast(_reduced(a, x, cast(x, real.float64), _norm(a.ord)), a.result.kind)


@translates("moments")
def _moments(a: Site, x: Value) -> Sequence[Expr]:
    return _reduced(a, x, x, _method("mean")), _reduced(a, x, x, _method("var", correction=0))


@translates("argmax", "argmin", "_npi_argmax", "_npi_argmin", "argmax_channel")
def _position(a: Site, x: Value) -> Expr:
    axis, keep = a.attrs.get("axis", 1), a.attrs.get("keepdims")
    data = x.int() if x.kind is real.bool else x
    found = attribute(data, "argmin" if "min" in a.op.name else "argmax")(
        *[axis] * (axis is not None), keepdim=keep or None
    )
    is_single = not a.op.name.startswith("_np") and not keep and (axis is None or x.known_rank in (None, 1))
    return a.counted(torch.atleast_1d(found) if is_single else found, real.int64, x)


@translates("cumsum", "_np_cumsum", "_npi_cumprod")
def _running(a: Site, x: Value) -> Expr:
    data = cast(x, a.result.kind) if x.kind else x
    data = data.flatten() if a.axis is None or x.known_rank == 0 else data
    return _typed(a, (data.cumprod if "prod" in a.op.name else data.cumsum)(a.axis or 0))


@translates("_npi_average")
def _average(a: Site, x: Value, weights: Value | None = None) -> Sequence[Expr]:
    a.attrs["keepdims"], data = False, a.let(cast(x, a.result.kind))
    if weights is not None and weights.rank != x.rank:
        if len(axes := _axes(a, x)) > 1:
            raise Unsupported("weights for several of the axes")
        weights = a.let(weights[(slice(None), *[None] * (x.rank - 1 - axes[0] % x.rank))])
    shares = a.let(torch.ones_like(data) if weights is None else cast(weights, a.result.kind).expand_as(data))
    total = a.let(_reduced(a, x, shares, _method("sum")), a.result.kind, a.result.known_rank)
    return _reduced(a, x, data * shares, _method("sum")) / total, total
