# Written by tools/write_stubs.py.
from mixtape.core.dtypes import DTypeLike
from mxnet._types import ArrayLike
from mxnet.numpy._symbol import _Symbol
from mxnet.numpy.random import Device, Size
def beta(a: ArrayLike, b: ArrayLike, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> _Symbol: """Samples of the beta distribution.

Args:
    a, b: The distribution's shape parameter.
    size: The result's shape; by default, that to which the parameters broadcast.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
def chisquare(df: ArrayLike, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> _Symbol: """Samples of the chi-squared distribution with ``df`` degrees of freedom.

Args:
    size: The result's shape; by default, that to which the parameters broadcast.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
def choice(a: ArrayLike, size: Size=None, replace: bool=True, p: ArrayLike | None=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Samples from an array's first axis, or of the integers below ``a``, with the probabilities ``p``.

Args:
    a: An array to draw from, or a number of integers.
    size: The result's shape; by default, that to which the parameters broadcast.
    replace: Whether an element may be drawn again.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
def exponential(scale: ArrayLike=1.0, size: Size=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Samples of the exponential distribution.

Args:
    scale: The distribution's spread: for a normal one, its standard deviation.
    size: The result's shape; by default, that to which the parameters broadcast.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
def f(dfnum: ArrayLike, dfden: ArrayLike, size: Size=None, device: Device=None, **kwargs: object) -> _Symbol: """Samples of Fisher's F distribution.

Args:
    dfnum, dfden: The degrees of freedom above the line, and below it.
    size: The result's shape; by default, that to which the parameters broadcast.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
def gamma(shape: ArrayLike, scale: ArrayLike=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Samples of the gamma distribution.

Args:
    shape: The distribution's shape parameter.
    scale: The distribution's spread: for a normal one, its standard deviation.
    size: The result's shape; by default, that to which the parameters broadcast.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
def gumbel(loc: ArrayLike=0.0, scale: ArrayLike=1.0, size: Size=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Samples of the gumbel distribution, with its mode at ``loc``.

Args:
    loc: Where the distribution is centred.
    scale: The distribution's spread: for a normal one, its standard deviation.
    size: The result's shape; by default, that to which the parameters broadcast.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
def laplace(loc: ArrayLike=0.0, scale: ArrayLike=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Samples of the laplace distribution, centred on ``loc``.

Args:
    loc: Where the distribution is centred.
    scale: The distribution's spread: for a normal one, its standard deviation.
    size: The result's shape; by default, that to which the parameters broadcast.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned.

Example:
    >>> mx.np.random.laplace(5, 0.01, size=(1, 2)).round().tolist()
    [[5.0, 5.0]]"""
def logistic(loc: ArrayLike=0.0, scale: ArrayLike=1.0, size: Size=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Samples of the logistic distribution, with its mode at ``loc``.

Args:
    loc: Where the distribution is centred.
    scale: The distribution's spread: for a normal one, its standard deviation.
    size: The result's shape; by default, that to which the parameters broadcast.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
def lognormal(mean: ArrayLike=0.0, sigma: ArrayLike=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Samples whose logarithm is normal.

Args:
    mean, sigma: The mean and the standard deviation of the logarithm.
    size: The result's shape; by default, that to which the parameters broadcast.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
def multinomial(n: int, pvals: ArrayLike, size: Size=None, device: Device=None, **kwargs: object) -> _Symbol: """How often each category comes in ``n`` trials. The last has the probability that the others leave.

Args:
    pvals: The probability of each category.
    size: The result's shape; by default, that to which the parameters broadcast.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
def multivariate_normal(mean: ArrayLike, cov: ArrayLike, size: Size=None, check_valid: str | None=None, tol: ArrayLike | None=None) -> _Symbol: """``size`` samples for each mean vector and covariance matrix.

One that is not positive definite is an error. As in MXNet, ``check_valid`` and ``tol`` do not change that.

Args:
    mean: The mean vectors.
    cov: The covariance matrices.
    size: The result's shape; by default, that to which the parameters broadcast."""
def normal(loc: ArrayLike=0.0, scale: ArrayLike=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Samples of the normal distribution, centred on ``loc``.

Args:
    loc: Where the distribution is centred.
    scale: The distribution's spread: for a normal one, its standard deviation.
    size: The result's shape; by default, that to which the parameters broadcast.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned.

Example:
    >>> mx.np.random.normal(5, 0.01, size=(1, 2)).round().tolist()
    [[5.0, 5.0]]"""
def pareto(a: ArrayLike, size: Size=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Samples of the pareto distribution with shape ``a``.

Args:
    a: The distribution's shape parameter.
    size: The result's shape; by default, that to which the parameters broadcast.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
def permutation(x: ArrayLike) -> _Symbol: """A copy of an array with its rows in a random order, or the integers below ``x`` in one.

Args:
    x: The input: an array, or anything that ``np.array`` takes."""
def power(a: ArrayLike, size: Size=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Samples of the power distribution with shape ``a``.

Args:
    a: The distribution's shape parameter.
    size: The result's shape; by default, that to which the parameters broadcast.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
def rand(*size: int, **kwargs: object) -> _Symbol: """``uniform`` from 0 up to 1, with the dimensions as separate arguments.

Args:
    *size: The result's dimensions.
    **kwargs: ``dtype``, ``device`` and the like, as for the other samplers."""
def randint(low: int, high: int | None=None, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Integers from ``low`` up to ``high``, or from 0 up to ``low``; int64 by default.

Args:
    low, high: The lower end, which may come, and the upper end, which does not.
    size: The result's shape; by default, that to which the parameters broadcast.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
def randn(*size: int, **kwargs: object) -> _Symbol: """Standard ``normal`` samples, with the dimensions as separate arguments.

Args:
    *size: The result's dimensions.
    **kwargs: ``dtype``, ``device`` and the like, as for the other samplers."""
def rayleigh(scale: ArrayLike=1.0, size: Size=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Samples of the rayleigh distribution.

Args:
    scale: The distribution's spread: for a normal one, its standard deviation.
    size: The result's shape; by default, that to which the parameters broadcast.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
from mxnet.random import seed as seed
from mxnet.numpy.random import shuffle as shuffle
def uniform(low: ArrayLike=0.0, high: ArrayLike=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Samples spread evenly from ``low`` up to ``high``.

Args:
    low, high: The lower end, which may come, and the upper end, which does not.
    size: The result's shape; by default, that to which the parameters broadcast.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned.

Example:
    >>> x = mx.np.random.uniform(2, 3, size=(2, 3))
    >>> x.shape, int(x.mean())
    ((2, 3), 2)"""
def weibull(a: ArrayLike, size: Size=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Samples of the weibull distribution with shape ``a``.

Args:
    a: The distribution's shape parameter.
    size: The result's shape; by default, that to which the parameters broadcast.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
