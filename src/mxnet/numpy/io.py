"""Arrays from text."""

from typing import Any

import numpy as onp

from mixtape.core.context import Context
from mxnet.numpy._calls import NpArray, takes_ctx
from mxnet.numpy.creation import array

__all__ = ["genfromtxt"]


@takes_ctx
def genfromtxt(*args: Any, device: Context | None = None, **kwargs: Any) -> NpArray:
    """Read a table of numbers with NumPy's ``genfromtxt``, which takes the other arguments."""
    values = onp.genfromtxt(*args, **kwargs)
    return array(values, values.dtype, device)
