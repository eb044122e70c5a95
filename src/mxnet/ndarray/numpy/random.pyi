# Written by tools/write_stubs.py.
from mixtape.core.dtypes import DTypeLike
from mxnet._types import ArrayLike
from mxnet.numpy import ndarray
from mxnet.numpy.random import Device, Size
def beta(a: ArrayLike, b: ArrayLike, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> ndarray: """Samples of the beta distribution.

Args:
    a, b: The distribution's shape parameter.
    size: The result's shape; by default, that to which the parameters broadcast.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
def chisquare(df: ArrayLike, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> ndarray: """Samples of the chi-squared distribution with ``df`` degrees of freedom.

Args:
    size: The result's shape; by default, that to which the parameters broadcast.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
def choice(a: ArrayLike, size: Size=None, replace: bool=True, p: ArrayLike | None=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Samples from an array's first axis, or of the integers below ``a``, with the probabilities ``p``.

Args:
    a: An array to draw from, or a number of integers.
    size: The result's shape; by default, that to which the parameters broadcast.
    replace: Whether an element may be drawn again.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
from mxnet._stubs.numpy_random import exponential as exponential
def f(dfnum: ArrayLike, dfden: ArrayLike, size: Size=None, device: Device=None, **kwargs: object) -> ndarray: """Samples of Fisher's F distribution.

Args:
    dfnum, dfden: The degrees of freedom above the line, and below it.
    size: The result's shape; by default, that to which the parameters broadcast.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
def gamma(shape: ArrayLike, scale: ArrayLike=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Samples of the gamma distribution.

Args:
    shape: The distribution's shape parameter.
    scale: The distribution's spread: for a normal one, its standard deviation.
    size: The result's shape; by default, that to which the parameters broadcast.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
from mxnet._stubs.numpy_random import gumbel as gumbel
from mxnet._stubs.numpy_random import laplace as laplace
from mxnet._stubs.numpy_random import logistic as logistic
def lognormal(mean: ArrayLike=0.0, sigma: ArrayLike=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Samples whose logarithm is normal.

Args:
    mean, sigma: The mean and the standard deviation of the logarithm.
    size: The result's shape; by default, that to which the parameters broadcast.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
def multinomial(n: int, pvals: ArrayLike, size: Size=None, device: Device=None, **kwargs: object) -> ndarray: """How often each category comes in ``n`` trials. The last has the probability that the others leave.

Args:
    pvals: The probability of each category.
    size: The result's shape; by default, that to which the parameters broadcast.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
from mxnet.numpy.random import multivariate_normal as multivariate_normal
from mxnet._stubs.numpy_random import normal as normal
from mxnet._stubs.numpy_random import pareto as pareto
from mxnet.numpy.random import permutation as permutation
from mxnet._stubs.numpy_random import power as power
from mxnet.numpy.random import rand as rand
def randint(low: int, high: int | None=None, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Integers from ``low`` up to ``high``, or from 0 up to ``low``; int64 by default.

Args:
    low, high: The lower end, which may come, and the upper end, which does not.
    size: The result's shape; by default, that to which the parameters broadcast.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
from mxnet.numpy.random import randn as randn
from mxnet._stubs.numpy_random import rayleigh as rayleigh
from mxnet.random import seed as seed
from mxnet.numpy.random import shuffle as shuffle
def uniform(low: ArrayLike=0.0, high: ArrayLike=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Samples spread evenly from ``low`` up to ``high``.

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
from mxnet._stubs.numpy_random import weibull as weibull
