# Written by tools/write_stubs.py.
from mixtape.core.dtypes import DTypeLike
from mxnet._calls.keywords import Callable, T
from mxnet._types import ArrayLike, Operand
from mxnet.numpy import ndarray
from mxnet.numpy_extension.random import Device, Size
from mixtape.core.context import Context as Context
NpArray = Operand
from mxnet.numpy._calls import as_number as as_number
def bernoulli(prob: ArrayLike | None=None, logit: ArrayLike | None=None, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: ndarray | None=None, **kwargs: object) -> ndarray: """Ones with probability ``prob``, or the sigmoid of ``logit``, and zeros otherwise.

Args:
    size: The result's shape; by default, that to which the parameters broadcast.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
from mxnet._calls.operators import call as call
from mxnet._stubs.numpy_extension_random import categorical as categorical
from mxnet.numpy._calls import dtype_or_default as dtype_or_default
from mxnet._calls.operators import function as function
from mxnet.numpy_extension.random import multinomial as multinomial
def normal_n(loc: ArrayLike=0.0, scale: ArrayLike=1.0, batch_shape: Size=None, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> ndarray: """``batch_shape`` normal samples for each pair of parameters, whose axes come last.

Args:
    loc: Where the distribution is centred.
    scale: The distribution's spread: for a normal one, its standard deviation.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
from mxnet.numpy._calls import operands as operands
from mxnet.numpy_extension import seed as seed
def takes_ctx(function: Callable[..., T]) -> Callable[..., T]: """"""
def uniform_n(low: ArrayLike=0.0, high: ArrayLike=1.0, batch_shape: Size=None, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> ndarray: """``batch_shape`` uniform samples for each pair of parameters, whose axes come last.

Args:
    low, high: The lower end, which may come, and the upper end, which does not.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
