"""Functions of ``mx.nd.random`` and ``mx.sym.random``.

A distribution's parameters are all numbers, or all arrays: then ``shape`` samples are drawn for each element.
"""

from collections.abc import Sequence
from typing import Any

from mixtape.core.context import Context
from mixtape.core.dtypes import DTypeLike
from mixtape.core.errors import ArgumentError
from mixtape.core.mode import mode
from mxnet._calls.operators import call, call_as, is_symbolic
from mxnet._types import Operand

Size = int | Sequence[int] | None
Kind = DTypeLike | None
Where = Context | None
Out = Operand | None
Parameter = Operand | float


def _draw(
    kind: str, parameters: Sequence[Parameter], shape: Size, dtype: Kind, ctx: Where, out: Out, rest: dict[str, object]
) -> Operand:
    arrays = [isinstance(parameter, Operand) for parameter in parameters]
    if all(arrays):
        rest.pop("device", None)
        return call(f"_sample_{kind}", *parameters, shape=shape, dtype=dtype, out=out, **rest)
    if any(arrays):
        raise ArgumentError(f"{kind}: the parameters must be all numbers or all arrays")
    if shape is None and mode.symbolic and mode.capture is None and not mode.np_shape:
        shape = ()  # left to the operators that use the samples
    name = f"_random_{kind}"
    return call_as(name, name, *parameters, shape=shape, dtype=dtype, ctx=ctx, out=out, **rest)


def uniform(
    low: Parameter = 0,
    high: Parameter = 1,
    shape: Size = None,
    dtype: Kind = None,
    ctx: Where = None,
    out: Out = None,
    **kwargs: object,
) -> Operand:
    """Draw evenly from ``low`` up to ``high``.

    The two ends are numbers, or arrays of one shape.

    Example:
        >>> x = mx.nd.random.uniform(2, 3, shape=(2, 3))
        >>> x.shape, x.mean().floor().asnumpy().tolist()
        ((2, 3), [2.0])
    """
    return _draw("uniform", (low, high), shape, dtype, ctx, out, kwargs)


def normal(
    loc: Parameter = 0,
    scale: Parameter = 1,
    shape: Size = None,
    dtype: Kind = None,
    ctx: Where = None,
    out: Out = None,
    **kwargs: object,
) -> Operand:
    """Draw from the normal distribution with mean ``loc`` and standard deviation ``scale``.

    Args:
        scale: The standard deviation. Both parameters are numbers, or arrays of one shape.

    Example:
        >>> x = mx.nd.random.normal(5, 0.01, shape=(2, 3))
        >>> x.shape, x.mean().round().asnumpy().tolist()
        ((2, 3), [5.0])
    """
    return _draw("normal", (loc, scale), shape, dtype, ctx, out, kwargs)


def gamma(
    alpha: Parameter = 1,
    beta: Parameter = 1,
    shape: Size = None,
    dtype: Kind = None,
    ctx: Where = None,
    out: Out = None,
    **kwargs: object,
) -> Operand:
    """Draw from the gamma distribution with shape ``alpha`` and scale ``beta``."""
    return _draw("gamma", (alpha, beta), shape, dtype, ctx, out, kwargs)


def exponential(
    scale: Parameter = 1,
    shape: Size = None,
    dtype: Kind = None,
    ctx: Where = None,
    out: Out = None,
    **kwargs: object,
) -> Operand:
    """Draw from the exponential distribution with mean ``scale``."""
    return _draw("exponential", (1.0 / scale,), shape, dtype, ctx, out, kwargs)


def poisson(
    lam: Parameter = 1,
    shape: Size = None,
    dtype: Kind = None,
    ctx: Where = None,
    out: Out = None,
    **kwargs: object,
) -> Operand:
    """Draw from Poisson's distribution with rate ``lam``."""
    return _draw("poisson", (lam,), shape, dtype, ctx, out, kwargs)


def binomial(
    n: Parameter = 1,
    p: Parameter = 0.5,
    shape: Size = None,
    dtype: Kind = None,
    ctx: Where = None,
    out: Out = None,
    **kwargs: object,
) -> Operand:
    """Draw the number of successes in ``n`` trials of probability ``p``."""
    return _draw("binomial", (n, p), shape, dtype, ctx, out, kwargs)


def negative_binomial(
    k: Parameter = 1,
    p: Parameter = 1,
    shape: Size = None,
    dtype: Kind = None,
    ctx: Where = None,
    out: Out = None,
    **kwargs: object,
) -> Operand:
    """Draw the number of failures before ``k`` successes of probability ``p``."""
    return _draw("negative_binomial", (k, p), shape, dtype, ctx, out, kwargs)


def generalized_negative_binomial(
    mu: Parameter = 1,
    alpha: Parameter = 1,
    shape: Size = None,
    dtype: Kind = None,
    ctx: Where = None,
    out: Out = None,
    **kwargs: object,
) -> Operand:
    """Draw counts with mean ``mu`` and variance ``mu + alpha * mu**2``."""
    return _draw("generalized_negative_binomial", (mu, alpha), shape, dtype, ctx, out, kwargs)


def randint(
    low: int,
    high: int,
    shape: Size = None,
    dtype: Kind = None,
    ctx: Where = None,
    out: Out = None,
    **kwargs: object,
) -> Operand:
    """Draw integers from ``low`` up to ``high``, int32 by default."""
    return _draw("randint", (low, high), shape, dtype, ctx, out, kwargs)


def randn(*shape: int, **kwargs: Any) -> Operand:
    """``normal``, with the dimensions as positional arguments."""
    return normal(shape=shape or None, **kwargs)


def shuffle(data: Operand, **kwargs: object) -> Operand:
    """Put the slices along the first axis in a random order."""
    return call("_shuffle", data, **kwargs)


def categorical(
    data: Operand,
    shape: Size = None,
    get_prob: bool | None = None,
    out: Out = None,
    dtype: Kind = "int32",
    **kwargs: object,
) -> Operand:
    """Draw ``shape`` indices from each distribution along the last axis of ``data``.

    ``get_prob`` adds their log-probabilities as a second result. For symbols that is the default.
    """
    if is_symbolic(data):  # whose fourth argument is the type
        get_prob, out, dtype = get_prob is None or get_prob, None, out or dtype
    return call("_sample_multinomial", data, shape=shape, get_prob=get_prob, dtype=dtype, out=out, **kwargs)


def _counts(
    n: Parameter,
    p: Parameter,
    shape: Size = None,
    dtype: Kind = "float32",
    ctx: Where = None,
    out: Out = None,
    **kwargs: object,
) -> Operand:
    counts = call("_sample_multinomial", n, p, shape=shape, dtype=dtype, out=out, **kwargs)
    return counts.as_in_context(ctx) if ctx and out is None and not is_symbolic(counts) else counts


def multinomial(*args: Any, **kwargs: Any) -> Operand:
    """``multinomial(data, shape, get_prob, out, dtype)`` is ``categorical``, as in MXNet 1.9.

    ``multinomial(n, p, shape, dtype, ctx, out)`` counts how often each category comes in ``n`` trials, as in 2.0.
    """
    counting = "p" in kwargs or (len(args) > 1 and isinstance(args[1], Operand))
    return _counts(*args, **kwargs) if counting else categorical(*args, **kwargs)
