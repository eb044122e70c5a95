"""Distributions that NumPy lacks, or that take a batch shape."""

from mixtape.core.context import Context
from mixtape.core.dtypes import DTypeLike
from mxnet import random as _random
from mxnet._calls.operators import call, function
from mxnet._types import ArrayLike
from mxnet._types import AxesLike as Size
from mxnet.numpy._calls import NpArray, as_number, dtype_or_default, operands, takes_ctx
from mxnet.numpy.creation import Device
from mxnet.numpy.random import _draw

categorical = function("_npx__random_categorical")


@takes_ctx
def seed(seed: int, device: Context | str = "all") -> None:
    """Seed the generator of one device, or of all."""
    _random.seed(seed, device)


@takes_ctx
def bernoulli(
    prob: ArrayLike | None = None,
    logit: ArrayLike | None = None,
    size: Size = None,
    dtype: DTypeLike | None = None,
    device: Device = None,
    out: NpArray | None = None,
) -> NpArray:
    """Ones with probability ``prob``, or the sigmoid of ``logit``, and zeros otherwise."""
    if (prob is None) == (logit is None):
        raise ValueError("bernoulli: give either prob or logit")
    given = logit if prob is None else prob
    arrays = operands(given) if as_number(given) is None else ()
    attrs = {"prob": as_number(prob), "logit": as_number(logit), "is_logit": prob is None, "size": size}
    return call("_npi_bernoulli", *arrays, **attrs, dtype=dtype_or_default(dtype), ctx=device, out=out)


@takes_ctx
def uniform_n(
    low: ArrayLike = 0.0,
    high: ArrayLike = 1.0,
    batch_shape: Size = None,
    dtype: DTypeLike | None = None,
    device: Device = None,
) -> NpArray:
    """``batch_shape`` uniform samples for each pair of parameters, whose axes come last."""
    return _draw("uniform_n", batch_shape, dtype, device, None, low=low, high=high)


@takes_ctx
def normal_n(
    loc: ArrayLike = 0.0,
    scale: ArrayLike = 1.0,
    batch_shape: Size = None,
    dtype: DTypeLike | None = None,
    device: Device = None,
) -> NpArray:
    """``batch_shape`` normal samples for each pair of parameters, whose axes come last."""
    return _draw("normal_n", batch_shape, dtype, device, None, loc=loc, scale=scale)


def multinomial(
    n: ArrayLike | None = None,
    p: ArrayLike | None = None,
    shape: Size = None,
    dtype: DTypeLike | None = None,
    **kwargs: object,
) -> NpArray:
    """``shape`` times, how often each category of ``p`` comes in ``n`` trials; float32 by default."""
    return call("_npx__random_multinomial", n, p, shape=shape, dtype=dtype_or_default(dtype), **kwargs)
