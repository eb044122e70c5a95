"""Constants in a graph. Unlike ``mx.nd``'s functions, these take ``dtype`` where those take ``ctx``."""

from typing import Any

from mixtape.core.context import Context
from mixtape.core.dtypes import DTypeLike
from mxnet._calls import functions
from mxnet._calls.operators import symbolic
from mxnet._types import Operand, ShapeLike


@symbolic
def zeros(shape: ShapeLike, dtype: DTypeLike | None = None, *, ctx: Context | None = None, **kwargs: object) -> Operand:
    """Zeros. A dimension of 0 is filled in from the operators that use them."""
    return functions.zeros(shape, ctx, dtype, **kwargs)


@symbolic
def ones(shape: ShapeLike, dtype: DTypeLike | None = None, *, ctx: Context | None = None, **kwargs: object) -> Operand:
    """Ones. A dimension of 0 is filled in from the operators that use them."""
    return functions.ones(shape, ctx, dtype, **kwargs)


@symbolic
def full(shape: ShapeLike, val: float, dtype: DTypeLike | None = None, **kwargs: Any) -> Operand:
    """``val`` in every element. A dimension of 0 is filled in from the operators that use them."""
    return functions.full(shape, val, dtype=dtype, **kwargs)
