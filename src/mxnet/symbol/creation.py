"""Constants in a graph. Unlike ``mx.nd``'s functions, these take ``dtype`` where those take ``ctx``."""

from typing import Any

from mixtape.core.dtypes import DTypeLike
from mxnet._calls import functions
from mxnet._calls.operators import symbolic


@symbolic
def zeros(shape: functions.ShapeLike, dtype: DTypeLike | None = None, **kwargs: Any) -> Any:
    """Zeros. A dimension of 0 is filled in from the operators that use them."""
    return functions.zeros(shape, dtype=dtype, **kwargs)


@symbolic
def ones(shape: functions.ShapeLike, dtype: DTypeLike | None = None, **kwargs: Any) -> Any:
    """Ones. A dimension of 0 is filled in from the operators that use them."""
    return functions.ones(shape, dtype=dtype, **kwargs)


@symbolic
def full(shape: functions.ShapeLike, val: float, dtype: DTypeLike | None = None, **kwargs: Any) -> Any:
    """``val`` in every element. A dimension of 0 is filled in from the operators that use them."""
    return functions.full(shape, val, dtype=dtype, **kwargs)
