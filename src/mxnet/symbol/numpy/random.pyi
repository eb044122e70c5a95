# Written by tools/write_stubs.py.
from mixtape.core.dtypes import DTypeLike
from mxnet._types import ArrayLike
from mxnet.numpy._symbol import _Symbol
from mxnet.numpy.random import Device, Size
def beta(a: ArrayLike, b: ArrayLike, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> _Symbol: """Samples of the beta distribution."""
def chisquare(df: ArrayLike, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> _Symbol: """Samples of the chi-squared distribution with ``df`` degrees of freedom."""
def choice(a: ArrayLike, size: Size=None, replace: bool=True, p: ArrayLike | None=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Samples from an array's first axis, or of the integers below ``a``, with the probabilities ``p``."""
def exponential(scale: ArrayLike=1.0, size: Size=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Samples of the exponential distribution."""
def f(dfnum: ArrayLike, dfden: ArrayLike, size: Size=None, device: Device=None, **kwargs: object) -> _Symbol: """Samples of Fisher's F distribution."""
def gamma(shape: ArrayLike, scale: ArrayLike=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Samples of the gamma distribution."""
def gumbel(loc: ArrayLike=0.0, scale: ArrayLike=1.0, size: Size=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Samples of the gumbel distribution, with its mode at ``loc``."""
def laplace(loc: ArrayLike=0.0, scale: ArrayLike=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Samples of the laplace distribution, centred on ``loc``."""
def logistic(loc: ArrayLike=0.0, scale: ArrayLike=1.0, size: Size=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Samples of the logistic distribution, with its mode at ``loc``."""
def lognormal(mean: ArrayLike=0.0, sigma: ArrayLike=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Samples whose logarithm is normal."""
def multinomial(n: int, pvals: ArrayLike, size: Size=None, device: Device=None, **kwargs: object) -> _Symbol: """How often each category comes in ``n`` trials. The last has the probability that the others leave."""
def multivariate_normal(mean: ArrayLike, cov: ArrayLike, size: Size=None, check_valid: str | None=None, tol: ArrayLike | None=None) -> _Symbol: """``size`` samples for each mean vector and covariance matrix.

One that is not positive definite is an error. As in MXNet, ``check_valid`` and ``tol`` do not change that."""
def normal(loc: ArrayLike=0.0, scale: ArrayLike=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Samples of the normal distribution, centred on ``loc``."""
def pareto(a: ArrayLike, size: Size=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Samples of the pareto distribution with shape ``a``."""
def permutation(x: ArrayLike) -> _Symbol: """A copy of an array with its rows in a random order, or the integers below ``x`` in one."""
def power(a: ArrayLike, size: Size=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Samples of the power distribution with shape ``a``."""
def rand(*size: int, **kwargs: object) -> _Symbol: """``uniform`` from 0 up to 1, with the dimensions as separate arguments."""
def randint(low: int, high: int | None=None, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Integers from ``low`` up to ``high``, or from 0 up to ``low``; int64 by default."""
def randn(*size: int, **kwargs: object) -> _Symbol: """Standard ``normal`` samples, with the dimensions as separate arguments."""
def rayleigh(scale: ArrayLike=1.0, size: Size=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Samples of the rayleigh distribution."""
from mxnet.random import seed as seed
from mxnet.numpy.random import shuffle as shuffle
def uniform(low: ArrayLike=0.0, high: ArrayLike=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Samples spread evenly from ``low`` up to ``high``."""
def weibull(a: ArrayLike, size: Size=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Samples of the weibull distribution with shape ``a``."""
