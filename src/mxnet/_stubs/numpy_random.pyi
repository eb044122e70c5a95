# Written by tools/write_stubs.py.
from mixtape.core.dtypes import DTypeLike
from mxnet._types import ArrayLike
from mxnet.numpy import ndarray
from mxnet.numpy.random import Device, Size
def exponential(scale: ArrayLike=1.0, size: Size=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Samples of the exponential distribution.

Args:
    scale: The distribution's spread: for a normal one, its standard deviation.
    size: The result's shape; by default, that to which the parameters broadcast.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
def gumbel(loc: ArrayLike=0.0, scale: ArrayLike=1.0, size: Size=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Samples of the gumbel distribution, with its mode at ``loc``.

Args:
    loc: Where the distribution is centred.
    scale: The distribution's spread: for a normal one, its standard deviation.
    size: The result's shape; by default, that to which the parameters broadcast.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
def laplace(loc: ArrayLike=0.0, scale: ArrayLike=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Samples of the laplace distribution, centred on ``loc``.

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
def logistic(loc: ArrayLike=0.0, scale: ArrayLike=1.0, size: Size=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Samples of the logistic distribution, with its mode at ``loc``.

Args:
    loc: Where the distribution is centred.
    scale: The distribution's spread: for a normal one, its standard deviation.
    size: The result's shape; by default, that to which the parameters broadcast.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
def normal(loc: ArrayLike=0.0, scale: ArrayLike=1.0, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Samples of the normal distribution, centred on ``loc``.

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
def pareto(a: ArrayLike, size: Size=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Samples of the pareto distribution with shape ``a``.

Args:
    a: The distribution's shape parameter.
    size: The result's shape; by default, that to which the parameters broadcast.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
def power(a: ArrayLike, size: Size=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Samples of the power distribution with shape ``a``.

Args:
    a: The distribution's shape parameter.
    size: The result's shape; by default, that to which the parameters broadcast.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
def rayleigh(scale: ArrayLike=1.0, size: Size=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Samples of the rayleigh distribution.

Args:
    scale: The distribution's spread: for a normal one, its standard deviation.
    size: The result's shape; by default, that to which the parameters broadcast.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
def weibull(a: ArrayLike, size: Size=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Samples of the weibull distribution with shape ``a``.

Args:
    a: The distribution's shape parameter.
    size: The result's shape; by default, that to which the parameters broadcast.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
