# Written by tools/write_stubs.py.
from mixtape.core.dtypes import DTypeLike
from mxnet.numpy import ndarray
from mxnet.numpy.random import Device, Size
def exponential(scale: object=1.0, size: Size=None, device: Device=None, out: object=None, **kwargs: object) -> ndarray: """Samples of the exponential distribution."""
def gumbel(loc: object=0.0, scale: object=1.0, size: Size=None, device: Device=None, out: object=None, **kwargs: object) -> ndarray: """Samples of the gumbel distribution, with its mode at ``loc``."""
def laplace(loc: object=0.0, scale: object=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: object=None, **kwargs: object) -> ndarray: """Samples of the laplace distribution, centred on ``loc``."""
def logistic(loc: object=0.0, scale: object=1.0, size: Size=None, device: Device=None, out: object=None, **kwargs: object) -> ndarray: """Samples of the logistic distribution, with its mode at ``loc``."""
def normal(loc: object=0.0, scale: object=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: object=None, **kwargs: object) -> ndarray: """Samples of the normal distribution, centred on ``loc``."""
def pareto(a: object, size: Size=None, device: Device=None, out: object=None, **kwargs: object) -> ndarray: """Samples of the pareto distribution with shape ``a``."""
def power(a: object, size: Size=None, device: Device=None, out: object=None, **kwargs: object) -> ndarray: """Samples of the power distribution with shape ``a``."""
def rayleigh(scale: object=1.0, size: Size=None, device: Device=None, out: object=None, **kwargs: object) -> ndarray: """Samples of the rayleigh distribution."""
def weibull(a: object, size: Size=None, device: Device=None, out: object=None, **kwargs: object) -> ndarray: """Samples of the weibull distribution with shape ``a``."""
