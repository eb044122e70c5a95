# Written by tools/write_stubs.py.
from collections.abc import Sequence
from mixtape.core.context import Context as _Context
from mixtape.core.dtypes import DTypeLike
from mxnet._calls.keywords import Callable, T
from mxnet._types import ArrayLike, Operand, ShapeLike
from mxnet.numpy._symbol import _Symbol
from mxnet.numpy_extension.random import Device, Size
from mixtape.core.context import Context as Context
NpArray = Operand
from mxnet.numpy._calls import as_number as as_number
def bernoulli(prob: ArrayLike | None=None, logit: ArrayLike | None=None, size: Size=None, dtype: DTypeLike | None=None, device: Device=None, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """Ones with probability ``prob``, or the sigmoid of ``logit``, and zeros otherwise.

Args:
    size: The result's shape; by default, that to which the parameters broadcast.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
from mxnet._calls.operators import call as call
def categorical(data: _Symbol | None=None, shape: ShapeLike | None=(), get_prob: bool | int | None=False, dtype: DTypeLike | None=..., *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """``shape`` indices from each distribution along the last axis, and with ``get_prob`` their log-probabilities.

Args:
    data: The probabilities, along the last axis.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    get_prob: Whether the samples' log-probabilities are a second output.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
from mxnet.numpy._calls import dtype_or_default as dtype_or_default
from mxnet._calls.operators import function as function
def multinomial(n: ArrayLike | None=None, p: ArrayLike | None=None, shape: Size=None, dtype: DTypeLike | None=None, **kwargs: object) -> _Symbol: """``shape`` times, how often each category of ``p`` comes in ``n`` trials; float32 by default.

Args:
    shape: How many samples to draw for each distribution.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    **kwargs: ``dtype``, ``device`` and the like, as for the other samplers."""
def normal_n(loc: ArrayLike=0.0, scale: ArrayLike=1.0, batch_shape: Size=None, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> _Symbol: """``batch_shape`` normal samples for each pair of parameters, whose axes come last.

Args:
    loc: Where the distribution is centred.
    scale: The distribution's spread: for a normal one, its standard deviation.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
def operands(*values: object) -> Sequence[_Symbol]: """Make arrays of NumPy's arrays, which keep their type, and of lists and numbers, whose floats get the default."""
def seed(seed: int, device: _Context | str='all', **kwargs: object) -> None: """Seed the generator of one device, or of all.

Args:
    seed: An integer. The same one gives the same draws again.
    device: The context whose generator is seeded, or ``"all"``."""
def takes_ctx(function: Callable[..., T]) -> Callable[..., T]: """"""
def uniform_n(low: ArrayLike=0.0, high: ArrayLike=1.0, batch_shape: Size=None, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> _Symbol: """``batch_shape`` uniform samples for each pair of parameters, whose axes come last.

Args:
    low, high: The lower end, which may come, and the upper end, which does not.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
