# Written by tools/write_stubs.py.
from collections.abc import Sequence
from mixtape.core.dtypes import DTypeLike
from mxnet._types import ShapeLike
from mxnet.numpy import ndarray
def categorical(data: ndarray, shape: ShapeLike | None=(), get_prob: bool | int | None=False, dtype: DTypeLike | None=..., *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """``shape`` indices from each distribution along the last axis, and with ``get_prob`` their log-probabilities.

Args:
    data: The probabilities, along the last axis.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    get_prob: Whether the samples' log-probabilities are a second output.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
