# Written by tools/write_stubs.py.
from mixtape.core.dtypes import DTypeLike
from mxnet.numpy import ndarray
from mxnet.numpy.random import Device, Size
from typing import Any
def exponential(scale: Any=1.0, size: Size=None, device: Device=None, out: Any=None, **kwargs: object) -> ndarray: """Samples of the exponential distribution."""
def gumbel(loc: Any=0.0, scale: Any=1.0, size: Size=None, device: Device=None, out: Any=None, **kwargs: object) -> ndarray: """Samples of the gumbel distribution, with its mode at ``loc``."""
def laplace(loc: Any=0.0, scale: Any=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: Any=None, **kwargs: object) -> ndarray: """Samples of the laplace distribution, centred on ``loc``."""
def logistic(loc: Any=0.0, scale: Any=1.0, size: Size=None, device: Device=None, out: Any=None, **kwargs: object) -> ndarray: """Samples of the logistic distribution, with its mode at ``loc``."""
def normal(loc: Any=0.0, scale: Any=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: Any=None, **kwargs: object) -> ndarray: """Samples of the normal distribution, centred on ``loc``."""
def pareto(a: Any, size: Size=None, device: Device=None, out: Any=None, **kwargs: object) -> ndarray: """Samples of the pareto distribution with shape ``a``."""
def power(a: Any, size: Size=None, device: Device=None, out: Any=None, **kwargs: object) -> ndarray: """Samples of the power distribution with shape ``a``."""
def rayleigh(scale: Any=1.0, size: Size=None, device: Device=None, out: Any=None, **kwargs: object) -> ndarray: """Samples of the rayleigh distribution."""
def weibull(a: Any, size: Size=None, device: Device=None, out: Any=None, **kwargs: object) -> ndarray: """Samples of the weibull distribution with shape ``a``."""
