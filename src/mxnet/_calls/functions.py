"""Functions of both ``mx.nd`` and ``mx.sym`` whose arguments differ from their operators'."""

from collections.abc import Sequence
from typing import Any

from mixtape.core.array import Array
from mixtape.core.context import Context
from mixtape.core.dtypes import DTypeLike, given_or
from mixtape.core.errors import MXValueError
from mixtape.core.mode import mode, scope
from mxnet._calls.operators import call, require_arrays
from mxnet._types import Operand, ShapeLike


def zeros(shape: ShapeLike, ctx: Context | None = None, dtype: DTypeLike | None = None, **kwargs: object) -> Operand:
    """Zeros, float32 by default."""
    return call("_zeros", shape=shape, ctx=ctx, dtype=given_or(dtype), **kwargs)


def ones(shape: ShapeLike, ctx: Context | None = None, dtype: DTypeLike | None = None, **kwargs: object) -> Operand:
    """Ones, float32 by default.

    Example:
        >>> mx.nd.ones((1, 2), dtype="int32").asnumpy().tolist()
        [[1, 1]]
    """
    return call("_ones", shape=shape, ctx=ctx, dtype=given_or(dtype), **kwargs)


def full(
    shape: ShapeLike,
    val: float,
    ctx: Context | None = None,
    dtype: DTypeLike | None = None,
    out: Operand | None = None,
    **kwargs: object,
) -> Operand:
    """``val`` in every element, float32 by default.

    Example:
        >>> mx.nd.full((1, 2), 7).asnumpy().tolist()
        [[7.0, 7.0]]
    """
    with scope(np_shape=True):  # as for ``empty``, 0 is a size
        return call("_full", shape=shape, value=val, ctx=ctx, dtype=given_or(dtype), out=out, **kwargs)


def arange(
    start: float,
    stop: float | None = None,
    step: float = 1.0,
    repeat: int = 1,
    infer_range: bool | None = None,
    ctx: Context | None = None,
    dtype: DTypeLike | None = None,
    **kwargs: object,
) -> Operand:
    """Numbers from ``start`` up to ``stop`` (or from 0 up to ``start``), ``step`` apart, each ``repeat`` times.

    With ``infer_range`` and no ``stop``, a symbol counts from ``start`` for as long as the operators that use it need.

    Args:
        start, stop, step: The first number, the one before which they end, and the distance between them.
        repeat: How often each number comes.
        infer_range: Whether a symbol's length is left to shape inference.

    Example:
        >>> mx.nd.arange(1, 7, 2).asnumpy().tolist()
        [1.0, 3.0, 5.0]
    """
    if infer_range and stop is None and mode.symbolic and not mode.np_shape:
        return call("_contrib_arange_like", zeros((0,), ctx, dtype), start=start, step=step, repeat=repeat, **kwargs)
    infer_range = infer_range if mode.symbolic else None  # an array has no users to tell its length
    return call("_arange", start, stop, step, repeat, infer_range, given_or(dtype), ctx=ctx, **kwargs)


def linspace(
    start: float,
    stop: float,
    num: int,
    endpoint: bool = True,
    ctx: Context | None = None,
    dtype: DTypeLike | None = None,
    **kwargs: object,
) -> Operand:
    """``num`` evenly spaced numbers from ``start`` to ``stop``."""
    return call("_linspace", start, stop, num, endpoint, given_or(dtype), ctx=ctx, **kwargs)


def eye(
    N: int, M: int = 0, k: int = 0, ctx: Context | None = None, dtype: DTypeLike | None = None, **kwargs: object
) -> Operand:
    """An ``N`` by ``M`` matrix (square if ``M`` is 0) with ones on diagonal ``k``.

    Args:
        N, M: The numbers of rows and of columns.
        k: How far above the main diagonal; a negative one is below.

    Example:
        >>> mx.nd.eye(2, 3, k=1).asnumpy().tolist()
        [[0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]
    """
    return call("_eye", N, M, k, given_or(dtype), ctx=ctx, **kwargs)


def split_v2(
    ary: Operand, indices_or_sections: ShapeLike, axis: int = 0, squeeze_axis: bool = False
) -> Sequence[Operand]:
    """Split into a number of equal parts, or before each of some indices."""
    if isinstance(indices_or_sections, Sequence):
        return call("_split_v2", ary, indices=(0, *indices_or_sections), axis=axis, squeeze_axis=squeeze_axis)
    parts = call("_split_v2", ary, indices=(), sections=indices_or_sections, axis=axis, squeeze_axis=squeeze_axis)
    if isinstance(ary, Array) and isinstance(parts, list) and parts[0].shape != parts[-1].shape:
        raise MXValueError(
            f"split_v2: an axis of size {ary._tensor.size(axis)} cannot be split into {len(parts)} equal parts"
        )
    return parts


def histogram(a: Any, bins: Operand | int = 10, range: Sequence[float] | None = None, **kwargs: object) -> Any:
    """Count the values between the edges ``bins``, or in that many equal parts of ``range``; the edges come second.

    Without a ``range`` an array's extremes are taken, and both results are float32.
    """
    if isinstance(bins, Operand):
        return call("_histogram", a, bins, range=range, **kwargs)
    if range is not None:
        return call("_histogram", a, bin_cnt=bins, range=range, **kwargs)
    require_arrays("histogram without a range", a)
    values = a.astype("float64")
    extremes = (values.min().asscalar(), values.max().asscalar()) if a.size else (0, 1)
    return tuple(result.astype("float32") for result in histogram(values, bins, extremes, **kwargs))


def onehot_encode(indices: Operand, out: Operand) -> Operand:
    """Write ``one_hot`` of a vector to the matrix ``out``."""
    return call("_onehot_encode", indices, out, out=out)


def multi_all_finite(*data: Operand, init_output: bool = True, out: Operand | None = None, **kwargs: object) -> Operand:
    """1 if no input holds an infinity or NaN, and else 0. Without ``init_output``, a 0 in ``out`` stays."""
    if init_output or out is None:
        return call("multi_all_finite", *data, out=out, **kwargs)
    return call("elemwise_mul", call("multi_all_finite", *data, **kwargs), out, out=out)


def all_finite(data: Operand, init_output: bool = True, out: Operand | None = None, **kwargs: object) -> Operand:
    """``multi_all_finite`` of one array."""
    if init_output or out is None:
        return call("all_finite", data, out=out, **kwargs)
    return multi_all_finite(data, init_output=False, out=out, **kwargs)


def _set_value(src: float, out: Operand, name: str | None = None) -> Operand:
    """Fill ``out`` with ``src``."""
    return call("_full", value=src, out=out, name=name)
