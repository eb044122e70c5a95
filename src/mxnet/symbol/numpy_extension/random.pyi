# Written by tools/write_stubs.py.
from collections.abc import Sequence
from mixtape.core.dtypes import DTypeLike
from mxnet._calls.keywords import Callable, T
from mxnet._types import Operand, ShapeLike
from mxnet.numpy._symbol import _Symbol
from mxnet.numpy_extension.random import Device, Size
NpArray = Operand
from mxnet.numpy._calls import as_number as as_number
def bernoulli(prob: object=None, logit: object=None, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: object=None, **kwargs: object) -> _Symbol: """Ones with probability ``prob``, or the sigmoid of ``logit``, and zeros otherwise."""
from mxnet._calls.operators import call as call
def categorical(data: _Symbol | None=None, shape: ShapeLike | None=(), get_prob: bool | int | None=False, dtype: DTypeLike | None=..., *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """``shape`` indices from each distribution along the last axis, and with ``get_prob`` their log-probabilities."""
from mxnet.numpy._calls import dtype_or_default as dtype_or_default
from mxnet._calls.operators import function as function
def multinomial(n: object=None, p: object=None, shape: Size=None, dtype: DTypeLike | None=None, **kwargs: object) -> _Symbol: """``shape`` times, how often each category of ``p`` comes in ``n`` trials; float32 by default."""
def normal_n(loc: object=0.0, scale: object=1.0, batch_shape: Size=None, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> _Symbol: """``batch_shape`` normal samples for each pair of parameters, whose axes come last."""
from mxnet.numpy._calls import operands as operands
def seed(seed: int, device: object='all', **kwargs: object) -> None: """Seed the generator of one device, or of all."""
def takes_ctx(function: Callable[..., T]) -> Callable[..., T]: """"""
def uniform_n(low: object=0.0, high: object=1.0, batch_shape: Size=None, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> _Symbol: """``batch_shape`` uniform samples for each pair of parameters, whose axes come last."""
