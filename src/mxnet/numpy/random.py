"""Random numbers. A parameter may be an array, and gradients reach those of the continuous distributions.

``size=None`` gives the shape to which the parameters broadcast. ``device=`` may also be given as ``ctx=``.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import torch

from mixtape.core.dtypes import DTypeLike
from mixtape.core.examples import example
from mixtape.ops.numpy.random import BATCH
from mxnet._calls.operators import call
from mxnet._types import ArrayLike, Operand
from mxnet._types import AxesLike as Size
from mxnet.numpy import linalg, searching, ufuncs
from mxnet.numpy._calls import NpArray, as_number, dtype_or_default, named, operands, public, run, takes_ctx, written
from mxnet.numpy.creation import Device
from mxnet.numpy.stride_tricks import broadcast_arrays
from mxnet.random import seed

if TYPE_CHECKING:
    from mxnet._stubs.numpy_random import *  # noqa: F403

# The operators that have a ``dtype`` in MXNet too, whose files must not give the others one.
_TYPED = ("uniform", "uniform_n", "normal", "normal_n", "gamma", "laplace")


def _draw(
    name: str, size: Size, dtype: DTypeLike | None, device: Device, out: NpArray | None, **parameters: object
) -> NpArray:
    numbers = {key: as_number(value) for key, value in parameters.items()}
    arrays = operands(*[value for key, value in parameters.items() if numbers[key] is None])
    dtype = dtype_or_default(dtype)
    typed = {"dtype": dtype} if name in _TYPED or dtype is not torch.float32 else {}
    if out is not None:
        size, device = out.shape if size is None else size, device or out.device
    return written(call(f"_npi_{name}", *arrays, **numbers, size=size, **typed, ctx=device), out)


@takes_ctx
def uniform(
    low: ArrayLike = 0.0,
    high: ArrayLike = 1.0,
    size: Size = None,
    dtype: DTypeLike | None = None,
    device: Device = None,
    out: NpArray | None = None,
) -> NpArray:
    """Samples spread evenly from ``low`` up to ``high``.

    Example:
        >>> x = mx.np.random.uniform(2, 3, size=(2, 3))
        >>> x.shape, int(x.mean())
        ((2, 3), 2)
    """
    return _draw("uniform", size, dtype, device, out, low=low, high=high)


def _located(name: str) -> Callable[..., NpArray]:
    def draw(
        loc: ArrayLike = 0.0,
        scale: ArrayLike = 1.0,
        size: Size = None,
        dtype: DTypeLike | None = None,
        device: Device = None,
        out: NpArray | None = None,
    ) -> NpArray:
        return _draw(name, size, dtype, device, out, loc=loc, scale=scale)

    shown = example(f"mx.np.random.{name}(5, 0.01, size=(1, 2)).round().tolist()", [[5.0, 5.0]])
    return takes_ctx(named(draw, name, f"Samples of the {name} distribution, centred on ``loc``.{shown}"))


def _located_untyped(name: str) -> Callable[..., NpArray]:
    def draw(
        loc: ArrayLike = 0.0,
        scale: ArrayLike = 1.0,
        size: Size = None,
        device: Device = None,
        out: NpArray | None = None,
    ) -> NpArray:
        return _draw(name, size, None, device, out, loc=loc, scale=scale)

    return takes_ctx(named(draw, name, f"Samples of the {name} distribution, with its mode at ``loc``."))


def _scaled(name: str) -> Callable[..., NpArray]:
    def draw(scale: ArrayLike = 1.0, size: Size = None, device: Device = None, out: NpArray | None = None) -> NpArray:
        return _draw(name, size, None, device, out, scale=scale)

    return takes_ctx(named(draw, name, f"Samples of the {name} distribution."))


def _shaped(name: str, operator: str) -> Callable[..., NpArray]:
    def draw(a: ArrayLike, size: Size = None, device: Device = None, out: NpArray | None = None) -> NpArray:
        return _draw(operator, size, None, device, out, a=a)

    return takes_ctx(named(draw, name, f"Samples of the {name} distribution with shape ``a``."))


normal, laplace = _located("normal"), _located("laplace")
logistic, gumbel = _located_untyped("logistic"), _located_untyped("gumbel")
exponential, rayleigh = _scaled("exponential"), _scaled("rayleigh")
weibull, pareto, power = _shaped("weibull", "weibull"), _shaped("pareto", "pareto"), _shaped("power", "powerd")


def rand(*size: int, **kwargs: object) -> NpArray:
    """``uniform`` from 0 up to 1, with the dimensions as separate arguments."""
    return uniform(size=size, **kwargs)


def randn(*size: int, **kwargs: Any) -> NpArray:
    """Standard ``normal`` samples, with the dimensions as separate arguments."""
    return normal(size=size, **kwargs)


@takes_ctx
def lognormal(
    mean: ArrayLike = 0.0,
    sigma: ArrayLike = 1.0,
    size: Size = None,
    dtype: DTypeLike | None = None,
    device: Device = None,
    out: NpArray | None = None,
) -> NpArray:
    """Samples whose logarithm is normal."""
    return ufuncs.UFUNCS["exp"](normal(mean, sigma, size, dtype, device), out)


@takes_ctx
def gamma(
    shape: ArrayLike,
    scale: ArrayLike = 1.0,
    size: Size = None,
    dtype: DTypeLike | None = None,
    device: Device = None,
    out: NpArray | None = None,
) -> NpArray:
    """Samples of the gamma distribution."""
    return _draw("gamma", size, dtype, device, out, shape=shape, scale=scale)


def _two_gammas(a: ArrayLike, b: ArrayLike, size: Size, device: Device) -> list[NpArray]:
    if as_number(a) is None or as_number(b) is None:  # or one sample would be shared along an axis
        a, b = broadcast_arrays(*[_like(b, a), _like(a, b)])
    return [gamma(shape, 1.0, size, "float64", device) for shape in (a, b)]


def _like(other: ArrayLike, value: ArrayLike) -> ArrayLike:
    return value if as_number(value) is None else run("_npi_full_like", other, fill_value=value, dtype="float64")


@takes_ctx
def beta(
    a: ArrayLike, b: ArrayLike, size: Size = None, dtype: DTypeLike | None = None, device: Device = None
) -> NpArray:
    """Samples of the beta distribution."""
    x, y = _two_gammas(a, b, size, device)
    return (x / (x + y)).astype(dtype_or_default(dtype))


@takes_ctx
def chisquare(df: ArrayLike, size: Size = None, dtype: DTypeLike | None = None, device: Device = None) -> NpArray:
    """Samples of the chi-squared distribution with ``df`` degrees of freedom."""
    return gamma(ufuncs.UFUNCS["true_divide"](df, 2), 2.0, size, dtype, device)


@takes_ctx
def f(dfnum: ArrayLike, dfden: ArrayLike, size: Size = None, device: Device = None) -> NpArray:
    """Samples of Fisher's F distribution."""
    a, b = (ufuncs.UFUNCS["true_divide"](df, 2) for df in (dfnum, dfden))
    x, y = _two_gammas(a, b, size, device)
    return (x / a / (y / b)).astype(dtype_or_default(None))


def multivariate_normal(
    mean: ArrayLike, cov: ArrayLike, size: Size = None, check_valid: str | None = None, tol: ArrayLike | None = None
) -> NpArray:
    """``size`` samples for each mean vector and covariance matrix.

    One that is not positive definite is an error. As in MXNet, ``check_valid`` and ``tol`` do not change that.
    """
    mean, cov = operands(mean, cov)
    factor = linalg.cholesky(cov)
    origin = 0 * (mean + linalg.diagonal(factor)).detach()
    batch = () if size is None else (size,) if as_number(size) is not None else size
    noise = normal(origin, 1.0, (BATCH, *batch))  # type: ignore[misc]
    return mean + (factor * noise[..., None, :]).sum(-1)


@takes_ctx
def randint(
    low: int,
    high: int | None = None,
    size: Size = None,
    dtype: DTypeLike | None = None,
    device: Device = None,
    out: NpArray | None = None,
) -> NpArray:
    """Integers from ``low`` up to ``high``, or from 0 up to ``low``; int64 by default."""
    low, high = (0, low) if high is None else (low, high)
    shape = size if size is not None else () if out is None else out.shape
    dtype = "int64" if dtype is None else dtype
    return call("_npi_random_randint", low=low, high=high, shape=shape, dtype=dtype, ctx=device, out=out)


@takes_ctx
def choice(
    a: ArrayLike,
    size: Size = None,
    replace: bool = True,
    p: ArrayLike | None = None,
    device: Device = None,
    out: NpArray | None = None,
) -> NpArray:
    """Samples from an array's first axis, or of the integers below ``a``, with the probabilities ``p``."""
    count = as_number(a)
    inputs = operands(*[a] * (count is None), *[p] * (p is not None))
    indices = call("_npi_choice", *inputs, a=count, size=size, replace=replace, weighted=p is not None, ctx=device)
    if count is not None:
        return written(indices, out)
    return searching.take(inputs[0] if device is None else inputs[0].to_device(device), indices, 0, out=out)


@takes_ctx
def multinomial(n: int, pvals: ArrayLike, size: Size = None, device: Device = None) -> NpArray:
    """How often each category comes in ``n`` trials. The last has the probability that the others leave."""
    if isinstance(pvals, Operand):
        return run("_npi_multinomial", pvals, n=n, size=size, ctx=device)
    return run("_npi_multinomial", n=n, pvals=pvals, size=size, ctx=device)


def shuffle(x: Operand) -> None:
    """Put an array's rows in a random order, in place."""
    call("_shuffle", x, out=x)


def permutation(x: ArrayLike) -> NpArray:
    """A copy of an array with its rows in a random order, or the integers below ``x`` in one."""
    return run("_shuffle", x) if as_number(x) is None else choice(x, x, replace=False)


__all__ = [*public(globals()), "seed"]
