"""Sorting, searching, counting and choosing."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as onp

from mixtape.core.array import Array
from mixtape.core.errors import MXValueError
from mixtape.core.mode import mode
from mxnet._calls.compose import SymbolBase
from mxnet._calls.operators import call
from mxnet._types import ArrayLike, Number, ShapeLike
from mxnet.numpy._calls import NpArray, Out, arrays_only, as_number, named, operands, public, run, several
from mxnet.numpy.fallback import through_numpy
from mxnet.numpy.shapes import ravel, split, squeeze, transpose

_KINDS = (None, "quicksort", "mergesort", "heapsort", "stable")


class _UnknownMode(MXValueError, NotImplementedError):
    """NumPy raises the one, and MXNet the other."""


def _sorter(name: str, doc: str, **attrs: str) -> Callable[..., NpArray]:
    def ordered(
        a: ArrayLike,
        axis: int | None = -1,
        descending: bool | str = False,
        stable: bool = True,
        *,
        kind: str | None = None,
        order: None = None,
    ) -> NpArray:
        if isinstance(descending, str):  # NumPy and MXNet 1.9 have ``kind`` in this place
            kind, descending = descending, False
        if kind not in _KINDS:
            raise ValueError(f"{name}: there is no kind {kind!r}")
        if order is not None:
            raise NotImplementedError(f"{name}: order is for arrays with fields, and there are none")
        a, axis = (ravel(a), 0) if axis is None else (a, axis)
        return run(f"_npi_{name}", a, axis=axis, is_ascend=not descending, **attrs)

    return named(ordered, name, doc)


sort = _sorter("sort", "A sorted copy. Every ``kind`` of sort is the same, stable one.")
argsort = _sorter("argsort", "The indices that sort an array. Equal elements always keep their order.", dtype="int64")


def msort(a: ArrayLike) -> NpArray:
    """A copy sorted along the first axis."""
    return sort(a, 0)


def searchsorted(a: ArrayLike, v: ArrayLike, side: str = "left", sorter: ArrayLike | None = None) -> NpArray:
    """Where in a sorted vector, or one that the indices ``sorter`` sort, each of ``v`` would be inserted."""
    return run("_npi_searchsorted", a if sorter is None else take(a, sorter), v, side=side)


def argwhere(a: ArrayLike) -> NpArray:
    """The indices of the elements that are not zero, a row for each."""
    found = run("_npx_nonzero", a)
    return found[:, :0] if getattr(a, "ndim", None) == 0 else found


def _rows(matrix: NpArray, count: int) -> tuple[NpArray, ...]:
    return tuple(squeeze(row, 0) for row in split(matrix, count))


def nonzero(a: ArrayLike) -> tuple[NpArray, ...]:
    """The indices of the elements that are not zero, a vector for each axis."""
    arrays_only("nonzero", a)
    (a,) = operands(a)
    return _rows(transpose(run("_npx_nonzero", a)), a.ndim or 1)


def flatnonzero(a: ArrayLike) -> NpArray:
    """The positions, in the flat array, of the elements that are not zero."""
    return ravel(argwhere(ravel(a)))


def take(a: ArrayLike, indices: ArrayLike, axis: int | None = None, mode: str = "raise", out: Out = None) -> NpArray:
    """The elements at some indices, along an axis or in the flat array. One out of range may ``clip`` or ``wrap``."""
    if mode not in ("raise", "clip", "wrap"):
        raise _UnknownMode(f"take: mode must be 'raise', 'clip' or 'wrap', not {mode!r}")
    a, indices = operands(a, indices)
    return call("_npi_take", ravel(a) if axis is None else a, indices, axis=axis or 0, mode=mode, out=out)


def take_along_axis(arr: ArrayLike, indices: ArrayLike, axis: int | None = -1) -> NpArray:
    """From each line along ``axis``, the elements at that line's indices."""
    return call("_npi_take_along_axis", *operands(arr, indices), axis=axis)


def unravel_index(indices: Any, shape: ShapeLike, order: Literal["C", "F"] = "C") -> tuple[NpArray, ...]:
    """Turn positions in a flat array of this shape into indices, an array for each axis."""
    if as_number(indices) is not None:
        return onp.unravel_index(indices, shape, order)
    if order not in ("C", "F"):
        raise ValueError(f"unravel_index: order must be 'C' or 'F', not {order!r}")
    step, sizes = 1 if order == "C" else -1, onp.atleast_1d(shape).tolist()
    return _rows(call("_unravel_index", *operands(indices), shape=sizes[::step]), len(sizes))[::step]


def diag_indices_from(arr: NpArray) -> tuple[NpArray, ...] | NpArray:
    """The indices of the main diagonal, a vector for each axis. Outside a block, a symbol gives them as one matrix."""
    if isinstance(arr, SymbolBase) and mode.capture is None:
        return run("_npi_diag_indices_from", arr)
    arrays_only("diag_indices_from", arr)
    return _rows(run("_npi_diag_indices_from", arr), arr.ndim)


def unique(
    ar: ArrayLike,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
) -> Any:
    """The different elements or slices, sorted; then where each first comes, which each input is, and how many."""
    asked = {"return_index": return_index, "return_inverse": return_inverse, "return_counts": return_counts}
    result = run("_npi_unique", ar, **asked, axis=axis)
    return tuple(several(result)) if any(asked.values()) else result


def bincount(x: ArrayLike, weights: ArrayLike | None = None, minlength: int = 0) -> NpArray:
    """How often each integer from 0 up comes in a vector, or the sum of its weights."""
    inputs = [x] if weights is None else [x, weights]
    return run("_npi_bincount", *inputs, minlength=minlength, has_weights=weights is not None)


def histogram(
    a: ArrayLike,
    bins: ArrayLike | str = 10,
    range: ArrayLike | None = None,
    normed: bool | None = None,
    weights: ArrayLike | None = None,
    density: bool | None = None,
) -> tuple[NpArray, NpArray]:
    """Count the values between the edges ``bins``, or in that many equal parts of ``range``; the edges come second."""
    if weights is not None or density or normed or isinstance(bins, str) or (as_number(bins) and range is None):
        return through_numpy(onp.histogram, a, bins, range, density=density or normed, weights=weights)
    a = operands(a)[0] / 1  # for edges that are not whole numbers
    if as_number(bins) is None:
        return tuple(run("_histogram", a, bins))
    return tuple(run("_histogram", a, bin_cnt=bins, range=range))


def interp(
    x: ArrayLike,
    xp: ArrayLike,
    fp: ArrayLike,
    left: Number | None = None,
    right: Number | None = None,
    period: Number | None = None,
) -> NpArray:
    """At ``x``, the line through the points ``(xp, fp)``, in float64. Outside them it is ``left`` or ``right``."""
    number = as_number(x)
    given = [xp, fp, x] if number is None else [xp, fp]
    inputs = [run("Cast", each, dtype="float64") for each in operands(*given)]  # MXNet's operator takes no other type
    options = {"left": left, "right": right, "period": period}
    return run("_npi_interp", *inputs, **options, x_scalar=number, x_is_scalar=number is not None)


def shares_memory(a: ArrayLike, b: ArrayLike, max_work: int | None = None) -> bool:
    """Tell whether two arrays overlap. The answer is exact and immediate, whatever ``max_work`` allows."""
    arrays_only("shares_memory", a, b)
    if not (isinstance(a, Array) and isinstance(b, Array)):
        return through_numpy(onp.shares_memory, a, b)
    starts = [x._tensor.data_ptr() for x in (a, b)]
    return max(starts) < min(start + x._tensor.nbytes for start, x in zip(starts, (a, b)))


may_share_memory = shares_memory

__all__ = public(globals())
