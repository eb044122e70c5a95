"""Reductions, running totals and statistics."""

from collections.abc import Callable
from typing import Any

from mixtape.core.dtypes import DTypeLike
from mixtape.core.examples import on_values
from mixtape.core.registry import find
from mxnet._calls.keywords import renamed
from mxnet._calls.operators import call
from mxnet._types import ArrayLike, AxesLike, Number
from mxnet.numpy import ufuncs
from mxnet.numpy._calls import NpArray, Out, as_number, named, operands, public, run, written


def _reduce(operator: str, a: ArrayLike, out: Out | bool, keepdims: Any, **attrs: object) -> NpArray:
    if isinstance(out, bool):  # MXNet 1.9 has ``keepdims`` before ``out``
        out, keepdims = keepdims if hasattr(keepdims, "shape") else None, out
    return run(operator, a, keepdims=bool(keepdims), out=out, **attrs)


def _total(name: str, neutral: int, of_rows: list[float]) -> Callable[..., NpArray]:
    def reduction(
        a: ArrayLike,
        axis: AxesLike = None,
        dtype: DTypeLike | None = None,
        out: Out | bool = None,
        keepdims: bool = False,
        initial: Number | None = None,
        where: ArrayLike | None = None,
    ) -> NpArray:
        if where is not None and where is not True:
            a = ufuncs.where(where, operands(a)[0], neutral)
        return _reduce(f"_np_{name}", a, out, keepdims, axis=axis, dtype=dtype, initial=initial)

    example = on_values(f"np.{name}", [[1, 2], [3, 4]], options="axis=1", gives=of_rows)
    return named(reduction, name, find(f"_np_{name}").doc + example)


def _extreme(name: str) -> Callable[..., NpArray]:
    def reduction(
        a: ArrayLike,
        axis: AxesLike = None,
        out: Out | bool = None,
        keepdims: bool = False,
        initial: Number | None = None,
    ) -> NpArray:
        return _reduce(f"_np_{name}", a, out, keepdims, axis=axis, initial=initial)

    return named(reduction, name, find(f"_np_{name}").doc)


def _plain(name: str) -> Callable[..., NpArray]:
    def reduction(a: ArrayLike, axis: AxesLike = None, out: Out | bool = None, keepdims: bool = False) -> NpArray:
        return _reduce(f"_npi_{name}", a, out, keepdims, axis=axis)

    return named(reduction, name, find(f"_npi_{name}").doc)


def _spread(name: str) -> Callable[..., NpArray]:
    def reduction(
        a: ArrayLike,
        axis: AxesLike = None,
        dtype: DTypeLike | None = None,
        out: Out | bool = None,
        ddof: int = 0,
        keepdims: bool = False,
    ) -> NpArray:
        return run(f"_npi_{name}", a, axis=axis, dtype=dtype, ddof=ddof, keepdims=keepdims, out=out)

    return renamed(correction="ddof")(named(reduction, name, find(f"_npi_{name}").doc))


def _running(name: str) -> Callable[..., NpArray]:
    def total(a: ArrayLike, axis: int | None = None, dtype: DTypeLike | None = None, out: Out = None) -> NpArray:
        return run(f"_npi_{name}", a, axis=axis, dtype=dtype, out=out)

    return named(total, name, find(f"_npi_{name}").doc)


def _skipping_nan(function: Callable[..., NpArray], neutral: int) -> Callable[..., NpArray]:
    def total(a: ArrayLike, *args: object, **kwargs: object) -> NpArray:
        (a,) = operands(a)
        return function(ufuncs.where(a != a, neutral, a), *args, **kwargs)

    return named(total, f"nan{function.__name__}", f"``{function.__name__}``, with NaN counted as {neutral}.")


sum = _total("sum", 0, [3.0, 7.0])
prod = product = _total("prod", 1, [2.0, 12.0])
max = amax = _extreme("max")
min = amin = _extreme("min")
all = alltrue = _plain("all")
any = sometrue = _plain("any")
argmax, argmin = _plain("argmax"), _plain("argmin")
std, var = _spread("std"), _spread("var")
cumsum, cumprod = _running("cumsum"), _running("cumprod")
nansum, nancumsum = _skipping_nan(sum, 0), _skipping_nan(cumsum, 0)
nanprod, nancumprod = _skipping_nan(prod, 1), _skipping_nan(cumprod, 1)


def mean(
    a: ArrayLike, axis: AxesLike = None, dtype: DTypeLike | None = None, out: Out = None, keepdims: bool = False
) -> NpArray:
    """The mean over some axes.

    Example:
        >>> mx.np.mean(mx.np.array([[1, 2], [3, 4]]), axis=0).tolist()
        [2.0, 3.0]
    """
    return run("_npi_mean", a, axis=axis, dtype=dtype, keepdims=keepdims, out=out)


def average(
    a: ArrayLike, axis: AxesLike = None, weights: ArrayLike | None = None, returned: bool = False, out: Out = None
) -> Any:
    """The weighted mean; with ``returned``, also the sum of the weights."""
    inputs = operands(a) if weights is None else operands(a, weights)
    result, scale = call("_npi_average", *inputs, axis=axis, returned=returned, weighted=weights is not None)
    return (written(result, out), scale) if returned else written(result, out)


def ptp(a: ArrayLike, axis: AxesLike = None, out: Out = None, keepdims: bool = False) -> NpArray:
    """The largest element less the smallest."""
    return written(max(a, axis, keepdims=keepdims) - min(a, axis, keepdims=keepdims), out)


def count_nonzero(a: ArrayLike, axis: AxesLike = None, keepdims: bool = False) -> NpArray:
    """Count the elements that are not zero."""
    return sum(operands(a)[0] != 0, axis, keepdims=keepdims)


def _ranked(name: str, whole: int) -> Callable[..., NpArray]:
    def statistic(
        a: ArrayLike,
        q: ArrayLike,
        axis: AxesLike = None,
        out: Out = None,
        overwrite_input: bool | None = None,
        interpolation: str = "linear",
        keepdims: bool = False,
    ) -> NpArray:
        options = {"axis": axis, "interpolation": interpolation, "keepdims": keepdims, "out": out}
        if as_number(q) is not None:
            return run("_npi_percentile", a, q_scalar=as_number(q) * (100 // whole), **options)
        a, q = operands(a, q)
        return run("_npi_percentile", a, q * (100 // whole), **options)

    doc = f"The values below which ``q`` in {whole} of the elements lie. The input is never overwritten."
    return renamed(method="interpolation")(named(statistic, name, doc))


percentile, quantile = _ranked("percentile", 100), _ranked("quantile", 1)


def median(
    a: ArrayLike, axis: AxesLike = None, out: Out = None, overwrite_input: bool | None = None, keepdims: bool = False
) -> NpArray:
    """The middle value, or the mean of the two in the middle."""
    return percentile(a, 50, axis, out, overwrite_input, keepdims=keepdims)


__all__ = public(globals())
