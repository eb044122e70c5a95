# Written by tools/write_stubs.py.
from mixtape.core.dtypes import DTypeLike
from mxnet.numpy._symbol import _Symbol
from mxnet.numpy.random import Device, Size
def beta(a: object, b: object, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> _Symbol: """Samples of the beta distribution."""
def chisquare(df: object, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> _Symbol: """Samples of the chi-squared distribution with ``df`` degrees of freedom."""
def choice(a: object, size: Size=None, replace: bool=True, p: object=None, device: Device=None, out: object=None, **kwargs: object) -> _Symbol: """Samples from an array's first axis, or of the integers below ``a``, with the probabilities ``p``."""
def exponential(scale: object=1.0, size: Size=None, device: Device=None, out: object=None, **kwargs: object) -> _Symbol: """Samples of the exponential distribution."""
def f(dfnum: object, dfden: object, size: Size=None, device: Device=None, **kwargs: object) -> _Symbol: """Samples of Fisher's F distribution."""
def gamma(shape: object, scale: object=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: object=None, **kwargs: object) -> _Symbol: """Samples of the gamma distribution."""
def gumbel(loc: object=0.0, scale: object=1.0, size: Size=None, device: Device=None, out: object=None, **kwargs: object) -> _Symbol: """Samples of the gumbel distribution, with its mode at ``loc``."""
def laplace(loc: object=0.0, scale: object=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: object=None, **kwargs: object) -> _Symbol: """Samples of the laplace distribution, centred on ``loc``."""
def logistic(loc: object=0.0, scale: object=1.0, size: Size=None, device: Device=None, out: object=None, **kwargs: object) -> _Symbol: """Samples of the logistic distribution, with its mode at ``loc``."""
def lognormal(mean: object=0.0, sigma: object=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: object=None, **kwargs: object) -> _Symbol: """Samples whose logarithm is normal."""
def multinomial(n: int, pvals: object, size: Size=None, device: Device=None, **kwargs: object) -> _Symbol: """How often each category comes in ``n`` trials. The last has the probability that the others leave."""
def multivariate_normal(mean: object, cov: object, size: Size=None, check_valid: object=None, tol: object=None) -> _Symbol: """``size`` samples for each mean vector and positive definite covariance matrix."""
def normal(loc: object=0.0, scale: object=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: object=None, **kwargs: object) -> _Symbol: """Samples of the normal distribution, centred on ``loc``."""
def pareto(a: object, size: Size=None, device: Device=None, out: object=None, **kwargs: object) -> _Symbol: """Samples of the pareto distribution with shape ``a``."""
def permutation(x: object) -> _Symbol: """A copy of an array with its rows in a random order, or the integers below ``x`` in one."""
def power(a: object, size: Size=None, device: Device=None, out: object=None, **kwargs: object) -> _Symbol: """Samples of the power distribution with shape ``a``."""
def rand(*size: int, **kwargs: object) -> _Symbol: """``uniform`` from 0 up to 1, with the dimensions as separate arguments."""
def randint(low: int, high: int | None=None, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: object=None, **kwargs: object) -> _Symbol: """Integers from ``low`` up to ``high``, or from 0 up to ``low``; int64 by default."""
def randn(*size: int, **kwargs: object) -> _Symbol: """Standard ``normal`` samples, with the dimensions as separate arguments."""
def rayleigh(scale: object=1.0, size: Size=None, device: Device=None, out: object=None, **kwargs: object) -> _Symbol: """Samples of the rayleigh distribution."""
from mxnet.random import seed as seed
from mxnet.numpy.random import shuffle as shuffle
def uniform(low: object=0.0, high: object=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: object=None, **kwargs: object) -> _Symbol: """Samples spread evenly from ``low`` up to ``high``."""
def weibull(a: object, size: Size=None, device: Device=None, out: object=None, **kwargs: object) -> _Symbol: """Samples of the weibull distribution with shape ``a``."""
