# Written by tools/write_stubs.py.
from mixtape.core.dtypes import DTypeLike
from mxnet._types import ArrayLike
from mxnet.numpy import ndarray
from mxnet.numpy.random import Device, Size
def beta(a: ArrayLike, b: ArrayLike, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> ndarray: """Samples of the beta distribution."""
def chisquare(df: ArrayLike, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> ndarray: """Samples of the chi-squared distribution with ``df`` degrees of freedom."""
def choice(a: ArrayLike, size: Size=None, replace: bool=True, p: ArrayLike | None=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Samples from an array's first axis, or of the integers below ``a``, with the probabilities ``p``."""
from mxnet._stubs.numpy_random import exponential as exponential
def f(dfnum: ArrayLike, dfden: ArrayLike, size: Size=None, device: Device=None, **kwargs: object) -> ndarray: """Samples of Fisher's F distribution."""
def gamma(shape: ArrayLike, scale: ArrayLike=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Samples of the gamma distribution."""
from mxnet._stubs.numpy_random import gumbel as gumbel
from mxnet._stubs.numpy_random import laplace as laplace
from mxnet._stubs.numpy_random import logistic as logistic
def lognormal(mean: ArrayLike=0.0, sigma: ArrayLike=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Samples whose logarithm is normal."""
def multinomial(n: int, pvals: ArrayLike, size: Size=None, device: Device=None, **kwargs: object) -> ndarray: """How often each category comes in ``n`` trials. The last has the probability that the others leave."""
from mxnet.numpy.random import multivariate_normal as multivariate_normal
from mxnet._stubs.numpy_random import normal as normal
from mxnet._stubs.numpy_random import pareto as pareto
from mxnet.numpy.random import permutation as permutation
from mxnet._stubs.numpy_random import power as power
from mxnet.numpy.random import rand as rand
def randint(low: int, high: int | None=None, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Integers from ``low`` up to ``high``, or from 0 up to ``low``; int64 by default."""
from mxnet.numpy.random import randn as randn
from mxnet._stubs.numpy_random import rayleigh as rayleigh
from mxnet.random import seed as seed
from mxnet.numpy.random import shuffle as shuffle
def uniform(low: ArrayLike=0.0, high: ArrayLike=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Samples spread evenly from ``low`` up to ``high``."""
from mxnet._stubs.numpy_random import weibull as weibull
