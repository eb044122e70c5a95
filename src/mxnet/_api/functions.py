"""Functions of both ``mx.nd`` and ``mx.sym`` whose arguments differ from their operators'."""

from collections.abc import Sequence
from typing import Any

from mixtape.context import Context
from mxnet._api.calls import call

__all__ = ["arange", "eye", "full", "linspace", "ones", "split_v2", "zeros"]

ShapeLike = int | Sequence[int]


def zeros(shape: ShapeLike, ctx: Context | None = None, dtype: Any = None, **kwargs: Any) -> Any:
    """Zeros, float32 by default."""
    return call("_zeros", shape=shape, ctx=ctx, dtype=dtype or "float32", **kwargs)


def ones(shape: ShapeLike, ctx: Context | None = None, dtype: Any = None, **kwargs: Any) -> Any:
    """Ones, float32 by default."""
    return call("_ones", shape=shape, ctx=ctx, dtype=dtype or "float32", **kwargs)


def full(
    shape: ShapeLike, val: float, ctx: Context | None = None, dtype: Any = None, out: Any = None, **kwargs: Any
) -> Any:
    """``val`` in every element, float32 by default."""
    return call("_full", shape=shape, value=val, ctx=ctx, dtype=dtype or "float32", out=out, **kwargs)


def arange(
    start: float,
    stop: float | None = None,
    step: float = 1.0,
    repeat: int = 1,
    infer_range: bool | None = None,
    ctx: Context | None = None,
    dtype: Any = None,
    **kwargs: Any,
) -> Any:
    """Numbers from ``start`` up to ``stop`` (or from 0 up to ``start``), ``step`` apart, each ``repeat`` times."""
    return call("_arange", start, stop, step, repeat, infer_range, dtype or "float32", ctx=ctx, **kwargs)


def linspace(
    start: float,
    stop: float,
    num: int,
    endpoint: bool = True,
    ctx: Context | None = None,
    dtype: Any = None,
    **kwargs: Any,
) -> Any:
    """``num`` evenly spaced numbers from ``start`` to ``stop``."""
    return call("_linspace", start, stop, num, endpoint, dtype or "float32", ctx=ctx, **kwargs)


def eye(N: int, M: int = 0, k: int = 0, ctx: Context | None = None, dtype: Any = None, **kwargs: Any) -> Any:
    """An ``N`` by ``M`` matrix (square if ``M`` is 0) with ones on diagonal ``k``."""
    return call("_eye", N, M, k, dtype or "float32", ctx=ctx, **kwargs)


def split_v2(ary: Any, indices_or_sections: ShapeLike, axis: int = 0, squeeze_axis: bool = False) -> Any:
    """Split into a number of equal parts, or before each of some indices."""
    if isinstance(indices_or_sections, Sequence):
        return call("_split_v2", ary, indices=(0, *indices_or_sections), axis=axis, squeeze_axis=squeeze_axis)
    return call("_split_v2", ary, indices=(), sections=indices_or_sections, axis=axis, squeeze_axis=squeeze_axis)
