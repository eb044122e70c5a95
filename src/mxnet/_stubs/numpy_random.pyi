# Written by tools/write_stubs.py.
from mixtape.core.dtypes import DTypeLike
from mxnet._types import ArrayLike
from mxnet.numpy import ndarray
from mxnet.numpy.random import Device, Size
def exponential(scale: ArrayLike=1.0, size: Size=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Samples of the exponential distribution."""
def gumbel(loc: ArrayLike=0.0, scale: ArrayLike=1.0, size: Size=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Samples of the gumbel distribution, with its mode at ``loc``."""
def laplace(loc: ArrayLike=0.0, scale: ArrayLike=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Samples of the laplace distribution, centred on ``loc``."""
def logistic(loc: ArrayLike=0.0, scale: ArrayLike=1.0, size: Size=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Samples of the logistic distribution, with its mode at ``loc``."""
def normal(loc: ArrayLike=0.0, scale: ArrayLike=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Samples of the normal distribution, centred on ``loc``."""
def pareto(a: ArrayLike, size: Size=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Samples of the pareto distribution with shape ``a``."""
def power(a: ArrayLike, size: Size=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Samples of the power distribution with shape ``a``."""
def rayleigh(scale: ArrayLike=1.0, size: Size=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Samples of the rayleigh distribution."""
def weibull(a: ArrayLike, size: Size=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Samples of the weibull distribution with shape ``a``."""
