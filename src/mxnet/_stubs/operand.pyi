# Written by tools/write_stubs.py.
# mypy: disable-error-code="override, misc"
from typing import ClassVar
from collections.abc import Iterator, Sequence
from mixtape.core.dtypes import DTypeLike
from mxnet._types import ArrayLike, AxesLike, Number, ShapeLike
from mxnet.ndarray.ndarray import NDArray
from mxnet.numpy.products import Out as ___Out
from mxnet.numpy.reductions import Out as _Out
from mxnet.numpy.searching import Out as ____Out
from mxnet.numpy.shapes import Out as __Out
from mxnet.numpy.ufuncs import Out
from typing import Any, Self
class Operand:
    _is_numpy: ClassVar[bool]
    def __neg__(self) -> Self: ...
    def __pos__(self) -> Self: ...
    def __abs__(self) -> Self: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Self]: ...
    def __getitem__(self, key: Any, /) -> Self: ...
    def as_nd_ndarray(self) -> Operand: ...
    def as_np_ndarray(self) -> Operand: ...
    def astype(self, dtype: DTypeLike, copy: bool = True) -> Self: ...
    def copy(self) -> Self: ...
    def detach(self) -> Self: ...
    def reshape(self, *shape: ShapeLike, **kwargs: object) -> Self: ...
    def __add__(self, other: Operand | Number, /) -> Self: ...
    def __sub__(self, other: Operand | Number, /) -> Self: ...
    def __mul__(self, other: Operand | Number, /) -> Self: ...
    def __truediv__(self, other: Operand | Number, /) -> Self: ...
    def __mod__(self, other: Operand | Number, /) -> Self: ...
    def __pow__(self, other: Operand | Number, /) -> Self: ...
    def __eq__(self, other: Operand | Number, /) -> Self: ...
    def __ne__(self, other: Operand | Number, /) -> Self: ...
    def __gt__(self, other: Operand | Number, /) -> Self: ...
    def __ge__(self, other: Operand | Number, /) -> Self: ...
    def __lt__(self, other: Operand | Number, /) -> Self: ...
    def __le__(self, other: Operand | Number, /) -> Self: ...
    def __radd__(self, other: Operand | Number, /) -> Self: ...
    def __rsub__(self, other: Operand | Number, /) -> Self: ...
    def __rmul__(self, other: Operand | Number, /) -> Self: ...
    def __rtruediv__(self, other: Operand | Number, /) -> Self: ...
    def __rmod__(self, other: Operand | Number, /) -> Self: ...
    def __rpow__(self, other: Operand | Number, /) -> Self: ...
    def abs(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The absolute value.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.abs(mx.nd.array([-2, 3])).asnumpy().tolist()
    [2.0, 3.0]"""
    def arccos(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The inverse cosine.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def arccosh(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The inverse hyperbolic cosine.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def arcsin(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The inverse sine.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def arcsinh(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The inverse hyperbolic sine.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def arctan(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The inverse tangent.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def arctanh(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The inverse hyperbolic tangent.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def argmax(self, axis: int | None=None, keepdims: bool | int | None=False, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The position of the first largest value along ``axis``, or in the flattened array.

It has the input's type, or a wider one if that cannot hold every position.

Args:
    data: The input.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    keepdims: Whether each reduced axis stays, with size 1.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.argmax(mx.nd.array([[1, 2], [3, 4]]), axis=1).asnumpy().tolist()
    [1.0, 1.0]"""
    def argmax_channel(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """``argmax`` along axis 1.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def argmin(self, axis: int | None=None, keepdims: bool | int | None=False, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The position of the first smallest value along ``axis``, or in the flattened array.

It has the input's type, or a wider one if that cannot hold every position.

Args:
    data: The input.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    keepdims: Whether each reduced axis stays, with size 1.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def argsort(self, axis: int | None=-1, is_ascend: bool | int | None=True, dtype: DTypeLike | None=..., *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The positions that put the values in order along ``axis``. Equal values keep their order.

The result has the input's shape.

Args:
    data: The input.
    axis: The axis to work along; a negative one counts from the last.
    is_ascend: Whether the smallest comes first.
    dtype: The type of the positions.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.argsort(mx.nd.array([30, 10, 20])).asnumpy().tolist()
    [1.0, 2.0, 0.0]"""
    def broadcast_axes(self, axis: ShapeLike | None=(), size: ShapeLike | None=(), *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """Repeat each ``axis``, of size 1, to its ``size``.

Args:
    data: The input.
    axis: The axis to work along; a negative one counts from the last.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def broadcast_like(self, rhs: Operand, lhs_axes: ShapeLike | None=None, rhs_axes: ShapeLike | None=None, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """Broadcast ``lhs`` to the shape of ``rhs``, or only its ``lhs_axes`` to the sizes of ``rhs_axes``.

Args:
    lhs: The array to repeat along its axes of size 1.
    rhs: The array whose shape is followed. Its values play no part.
    lhs_axes, rhs_axes: Pairs of axes: each of the first gets the size of the second.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.broadcast_like(mx.nd.array([[1], [2]]), mx.nd.ones((2, 2))).asnumpy().tolist()
    [[1.0, 1.0], [2.0, 2.0]]"""
    def broadcast_to(self, shape: ShapeLike | None=(), *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """Repeat axes of size 1 to reach ``shape``, in which 0 keeps a dimension.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def cbrt(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The real cube root.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def ceil(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The nearest integer above.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def clip(self, a_min: Number | None=None, a_max: Number | None=None, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """Limit the values to [``a_min``, ``a_max``]. The gradient passes at the limits too.

Args:
    data: The input.
    a_min, a_max: The lower and the upper limit. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.clip(mx.nd.array([-5, 1, 5]), 0, 2).asnumpy().tolist()
    [0.0, 1.0, 2.0]"""
    def cos(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The cosine of radians.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def cosh(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The hyperbolic cosine.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def degrees(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """Radians as degrees.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def depth_to_space(self, block_size: int | None=None, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """Spread channels over square blocks of pixels. A block's row and column vary slowest among the channels.

Args:
    data: The input.
    block_size: The side of a block, in pixels. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def diag(self, k: int | None=0, axis1: int | None=0, axis2: int | None=1, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """Put a vector on diagonal ``k`` of a matrix, or take that diagonal from two axes, as the last axis.

Args:
    data: The input.
    axis1, axis2: The two axes.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def exp(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The exponential function.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.exp(mx.nd.array([0, 3])).round().asnumpy().tolist()
    [1.0, 20.0]"""
    def expand_dims(self, axis: int | None=None, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """Insert an axis of size 1.

Args:
    data: The input.
    axis: Where the result has it; -1 puts it last. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.expand_dims(mx.nd.ones((2, 3)), axis=1).shape
    (2, 1, 3)"""
    def expm1(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """``exp(x) - 1``, exact near zero.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def fix(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The nearest integer towards zero.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def flatten(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """Merge all dimensions but the first into one.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.Flatten(mx.nd.ones((2, 3, 4))).shape
    (2, 12)"""
    def flip(self, axis: ShapeLike | None=None, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """Reverse the order of the elements along each ``axis``.

Args:
    data: The input.
    axis: An axis, or a tuple of them. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.flip(mx.nd.array([[1, 2], [3, 4]]), axis=1).asnumpy().tolist()
    [[2.0, 1.0], [4.0, 3.0]]"""
    def floor(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The nearest integer below.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.floor(mx.nd.array([-1.5, 1.5])).asnumpy().tolist()
    [-2.0, 1.0]"""
    def log(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The natural logarithm.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.log(mx.nd.array([1, 0])).asnumpy().tolist()
    [0.0, -inf]"""
    def log10(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The logarithm to base 10.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def log1p(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """``log(1 + x)``, exact near zero.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def log2(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The logarithm to base 2.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def log_sigmoid(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """``log(sigmoid(x))``, without overflow.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def log_softmax(self, axis: int | None=-1, temperature: Number | None=None, dtype: DTypeLike | None=None, use_length: bool | int | None=False, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The logarithm of ``softmax``, computed without overflow.

Args:
    data: The input.
    axis: The axis to work along; a negative one counts from the last.
    temperature: What the input is divided by first; 1 by default.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    use_length: Whether to insist on ``length``, which only ``softmax`` takes.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def max(self, axis: ShapeLike | None=None, keepdims: bool | int | None=False, exclude: bool | int | None=False, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The largest value along ``axis``: by default along all axes, and with ``exclude`` along all others.

The result has the input's type. If no axis is left, its shape is (1,).

Args:
    data: The input.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    keepdims: Whether each reduced axis stays, with size 1.
    exclude: Whether to reduce all axes except those in ``axis``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.max(mx.nd.array([[1, 2], [3, 4]]), axis=1).asnumpy().tolist()
    [2.0, 4.0]"""
    def mean(self, axis: ShapeLike | None=None, keepdims: bool | int | None=False, exclude: bool | int | None=False, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The mean along ``axis``: by default along all axes, and with ``exclude`` along all others.

The result has the input's type. If no axis is left, its shape is (1,).

Args:
    data: The input.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    keepdims: Whether each reduced axis stays, with size 1.
    exclude: Whether to reduce all axes except those in ``axis``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.mean(mx.nd.array([[1, 2], [3, 4]]), axis=1).asnumpy().tolist()
    [1.5, 3.5]"""
    def min(self, axis: ShapeLike | None=None, keepdims: bool | int | None=False, exclude: bool | int | None=False, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The smallest value along ``axis``: by default along all axes, and with ``exclude`` along all others.

The result has the input's type. If no axis is left, its shape is (1,).

Args:
    data: The input.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    keepdims: Whether each reduced axis stays, with size 1.
    exclude: Whether to reduce all axes except those in ``axis``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.min(mx.nd.array([[1, 2], [3, 4]]), axis=1).asnumpy().tolist()
    [1.0, 3.0]"""
    def mish(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """``x * tanh(log(1 + exp(x)))``.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def nanprod(self, axis: ShapeLike | None=None, keepdims: bool | int | None=False, exclude: bool | int | None=False, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The product of all but NaN along ``axis``: by default along all axes, and with ``exclude`` along all others.

The result has the input's type. If no axis is left, its shape is (1,).

Args:
    data: The input.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    keepdims: Whether each reduced axis stays, with size 1.
    exclude: Whether to reduce all axes except those in ``axis``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def nansum(self, axis: ShapeLike | None=None, keepdims: bool | int | None=False, exclude: bool | int | None=False, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The sum of all but NaN along ``axis``: by default along all axes, and with ``exclude`` along all others.

The result has the input's type. If no axis is left, its shape is (1,).

Args:
    data: The input.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    keepdims: Whether each reduced axis stays, with size 1.
    exclude: Whether to reduce all axes except those in ``axis``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def norm(self, ord: int | None=2, axis: ShapeLike | None=None, out_dtype: DTypeLike | None=None, keepdims: bool | int | None=False, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The L1 or L2 norm of the elements along ``axis``, by default of all.

That is ``sum(abs(x))``, or ``sqrt(sum(x ** 2))``.

Args:
    data: The input.
    ord: Which norm.
        One of 1, 2.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out_dtype: The result's type; by default the input's.
    keepdims: Whether each reduced axis stays, with size 1.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.norm(mx.nd.array([[3, 4], [6, 8]]), axis=1).asnumpy().tolist()
    [5.0, 10.0]"""
    def one_hot(self, depth: int | None=None, on_value: Number | None=1, off_value: Number | None=0, dtype: DTypeLike | None=..., *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """A new last axis of size ``depth``, with ``on_value`` at each index that is in range.

Args:
    indices: The classes, in any shape.
    depth: The number of classes. Required.
    on_value, off_value: The value at an index, and everywhere else.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.one_hot(mx.nd.array([2, 0]), 3).asnumpy().tolist()
    [[0.0, 0.0, 1.0], [1.0, 0.0, 0.0]]"""
    def ones_like(self, dtype: DTypeLike | None=None, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """Ones with the input's shape, and by default its type.

Args:
    data: The input.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.ones_like(mx.nd.array([[1, 2, 3]])).asnumpy().tolist()
    [[1.0, 1.0, 1.0]]"""
    def pad(self, mode: str | None=None, pad_width: ShapeLike | None=None, constant_value: Number | None=0.0, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """Pad each axis by two numbers of ``pad_width``, before and after. Only ``constant`` can pad the first two.

Args:
    data: The input.
    mode: What fills the padding: a number, the nearest element, or a mirror image without the edge itself.
        One of 'constant', 'edge', 'reflect'. Required.
    pad_width: Before and after for axis 0, then for axis 1, and so on. Required.
    constant_value: The number for "constant".
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> x = mx.nd.array([[[[1, 2]]]])
    >>> mx.nd.pad(x, mode="edge", pad_width=(0, 0, 0, 0, 0, 0, 1, 2)).asnumpy().tolist()
    [[[[1.0, 1.0, 2.0, 2.0, 2.0]]]]"""
    def pick(self, index: Operand, axis: int | None=-1, keepdims: bool | int | None=False, mode: str | None='clip', *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """One element from each line along ``axis``. ``index`` has the shape of ``data`` without that axis.

For a matrix and ``axis=1``, element ``i`` of the result is ``data[i, index[i]]``.

Args:
    data: The input.
    index: The position to take from each line.
    axis: The axis to work along; a negative one counts from the last.
    keepdims: Whether each reduced axis stays, with size 1.
    mode: What becomes of an index that is out of range.
        One of 'clip', 'wrap'.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.pick(mx.nd.array([[1, 2], [3, 4]]), mx.nd.array([1, 0])).asnumpy().tolist()
    [2.0, 3.0]"""
    def prod(self, axis: ShapeLike | None=None, keepdims: bool | int | None=False, exclude: bool | int | None=False, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The product along ``axis``: by default along all axes, and with ``exclude`` along all others.

The result has the input's type. If no axis is left, its shape is (1,).

Args:
    data: The input.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    keepdims: Whether each reduced axis stays, with size 1.
    exclude: Whether to reduce all axes except those in ``axis``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def radians(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """Degrees as radians.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def rcbrt(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """``1 / cbrt(x)``.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def reciprocal(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """``1 / x``.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def relu(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """``max(x, 0)``.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.relu(mx.nd.array([-2, 3])).asnumpy().tolist()
    [0.0, 3.0]
    >>> mx.npx.relu(mx.np.array([-2, 3])).tolist()
    [0.0, 3.0]"""
    def repeat(self, repeats: int | None=None, axis: int | None=None, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """Repeat each element along ``axis``, or of the flattened array.

Args:
    data: The input.
    repeats: How often each element comes. Required.
    axis: The axis to work along; a negative one counts from the last.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.repeat(mx.nd.array([[1, 2]]), repeats=2, axis=1).asnumpy().tolist()
    [[1.0, 1.0, 2.0, 2.0]]"""
    def reshape_like(self, rhs: Operand, lhs_begin: int | None=None, lhs_end: int | None=None, rhs_begin: int | None=None, rhs_end: int | None=None, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """Give ``lhs`` the shape of ``rhs``, or replace a range of its dimensions with a range of those.

Args:
    lhs: The left operand.
    rhs: The right operand.
    lhs_begin, lhs_end: The range of the dimensions of ``lhs`` to replace; by default all.
    rhs_begin, rhs_end: The range of the dimensions of ``rhs`` that replace them; by default all.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def rint(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The nearest integer; ties go down.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def round(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The nearest integer; ties go away from zero.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def rsqrt(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """``1 / sqrt(x)``.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def shape_array(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The input's shape, as int64.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def sigmoid(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """``1 / (1 + exp(-x))``.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.sigmoid(mx.nd.array([0, 100])).asnumpy().tolist()
    [0.5, 1.0]"""
    def sign(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """-1, 0 or 1, by the sign.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def sin(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The sine of radians.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def sinh(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The hyperbolic sine.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def size_array(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The number of elements, as int64.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def slice(self, begin: int | Sequence[int | None] | None=None, end: int | Sequence[int | None] | None=None, step: int | Sequence[int | None] | None=(), *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """``data[begin[0]:end[0]:step[0], begin[1]:end[1]:step[1], ...]``.

Axes that are not named stay whole.

Args:
    data: The input.
    begin, end: A number for each leading axis, or None for Python's default. Required.
    step: A number for each leading axis, or None for Python's default.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> x = mx.nd.array([[1, 2, 3], [4, 5, 6]])
    >>> mx.nd.slice(x, begin=(1, 0), end=(2, None), step=(1, 2)).asnumpy().tolist()
    [[4.0, 6.0]]"""
    def slice_axis(self, axis: int | None=None, begin: int | None=None, end: int | None=None, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The elements from ``begin`` up to ``end`` along one axis.

Args:
    data: The input.
    axis: The axis to work along; a negative one counts from the last. Required.
    begin, end: The first position, and the one after the last. Negative ones count from the end; ``end`` may be
        None. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.slice_axis(mx.nd.array([[1, 2, 3], [4, 5, 6]]), axis=1, begin=1, end=None).asnumpy().tolist()
    [[2.0, 3.0], [5.0, 6.0]]"""
    def slice_like(self, shape_like: Operand, axes: ShapeLike | None=(), *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """Cut ``axes``, or all, down to the sizes that they have in ``shape_like``.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def softmax(self, length: Operand | None=None, axis: int | None=-1, temperature: Number | None=None, dtype: DTypeLike | None=None, use_length: bool | int | None=False, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """``exp(x / temperature)``, scaled to sum to 1 along ``axis``. Positions from ``length`` on get 0.

Args:
    data: The input.
    length: For each line along ``axis``, how many positions count.
    axis: The axis to work along; a negative one counts from the last.
    temperature: What the input is divided by first; 1 by default.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    use_length: Whether to insist on ``length``, which only ``softmax`` takes.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.softmax(mx.nd.array([[0, 0], [1000, 0]])).asnumpy().tolist()
    [[0.5, 0.5], [1.0, 0.0]]"""
    def softmin(self, axis: int | None=-1, temperature: Number | None=None, dtype: DTypeLike | None=None, use_length: bool | int | None=False, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """``softmax`` of ``-data``.

Args:
    data: The input.
    axis: The axis to work along; a negative one counts from the last.
    temperature: What the input is divided by first; 1 by default.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    use_length: Whether to insist on ``length``, which only ``softmax`` takes.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def sort(self, axis: int | None=-1, is_ascend: bool | int | None=True, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The values in order along ``axis``.

Args:
    data: The input.
    axis: The axis to work along; a negative one counts from the last.
    is_ascend: Whether the smallest comes first.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def space_to_depth(self, block_size: int | None=None, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """Undo ``depth_to_space``.

Args:
    data: The input.
    block_size: The side of a block, in pixels. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def split(self, num_outputs: int | None=None, axis: int | None=1, squeeze_axis: bool | int | None=False, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> list[Self]: """Split into equal parts along ``axis``, which ``squeeze_axis`` then removes.

The result is a list of the parts, or the part itself if there is one.

Args:
    data: The input.
    num_outputs: The number of parts, which must divide the axis. Required.
    axis: The axis to work along; a negative one counts from the last.
    squeeze_axis: Whether each part loses the axis, which must then have size 1.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> [part.asnumpy().tolist() for part in mx.nd.split(mx.nd.array([[1, 2, 3, 4]]), num_outputs=2)]
    [[[1.0, 2.0]], [[3.0, 4.0]]]"""
    def sqrt(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The square root.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.sqrt(mx.nd.array([4, 9])).asnumpy().tolist()
    [2.0, 3.0]"""
    def square(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """``x * x``.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.square(mx.nd.array([-2, 3])).asnumpy().tolist()
    [4.0, 9.0]"""
    def squeeze(self, axis: ShapeLike | None=None, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """Remove the axes ``axis``, or all of size 1. One axis always stays.

Args:
    data: The input.
    axis: An axis of size 1, or a tuple of them.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.squeeze(mx.nd.ones((1, 3, 1))).shape, mx.nd.squeeze(mx.nd.ones((1, 3, 1)), axis=2).shape
    ((3,), (1, 3))"""
    def sum(self, axis: ShapeLike | None=None, keepdims: bool | int | None=False, exclude: bool | int | None=False, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The sum along ``axis``: by default along all axes, and with ``exclude`` along all others.

The result has the input's type. If no axis is left, its shape is (1,).

Args:
    data: The input.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    keepdims: Whether each reduced axis stays, with size 1.
    exclude: Whether to reduce all axes except those in ``axis``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.sum(mx.nd.array([[1, 2], [3, 4]]), axis=1).asnumpy().tolist()
    [3.0, 7.0]"""
    def swapaxes(self, dim1: int | None=0, dim2: int | None=0, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """Exchange two axes.

Args:
    data: The input.
    dim1, dim2: The two axes.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.swapaxes(mx.nd.ones((2, 3, 4)), 0, 2).shape
    (4, 3, 2)"""
    def take(self, indices: Operand, axis: int | None=0, mode: str | None='clip', *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The slices at ``indices`` along ``axis``. ``mode`` says what becomes of an index out of range.

The result has the input's shape, with that of ``indices`` in the place of ``axis``.

Args:
    a: The input.
    indices: The positions, in any shape.
    axis: The axis to work along; a negative one counts from the last.
    mode: What becomes of an index that is out of range.
        One of 'clip', 'raise', 'wrap'.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.take(mx.nd.array([[1, 2], [3, 4]]), mx.nd.array([1, 1, 0])).asnumpy().tolist()
    [[3.0, 4.0], [3.0, 4.0], [1.0, 2.0]]"""
    def tan(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The tangent of radians.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def tanh(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The hyperbolic tangent.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def tile(self, reps: ShapeLike | None=None, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """Repeat the whole array ``reps`` times along each axis, counted from the last.

Args:
    data: The input.
    reps: A count for each axis. If there are more counts than axes, the input gains axes in front. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.tile(mx.nd.array([1, 2]), reps=(2, 2)).asnumpy().tolist()
    [[1.0, 2.0, 1.0, 2.0], [1.0, 2.0, 1.0, 2.0]]"""
    def topk(self, axis: int | None=-1, k: int | None=1, ret_typ: str | None='indices', is_ascend: bool | int | None=False, dtype: DTypeLike | None=..., *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The ``k`` largest values along ``axis``, or with ``is_ascend`` the smallest; all of them if ``k`` is below 1.

``ret_typ`` chooses their positions, the values, both, or a mask that is 1 at them. Of equal values, the
earlier comes first.

Along ``axis`` the result has size ``k``, except that a mask has the input's shape.

Args:
    data: The input.
    axis: The axis to work along; a negative one counts from the last.
    k: How many to take.
    ret_typ: What to return.
        One of 'both', 'indices', 'mask', 'value'.
    is_ascend: Whether the smallest comes first.
    dtype: The type of the positions.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> values, positions = mx.nd.topk(mx.nd.array([10, 30, 20]), k=2, ret_typ="both")
    >>> values.asnumpy().tolist(), positions.asnumpy().tolist()
    ([30.0, 20.0], [1.0, 2.0])"""
    def transpose(self, axes: ShapeLike | None=(), *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """Put the axes in the order ``axes``, by default in reverse.

Args:
    data: The input.
    axes: For each axis of the result, the input's axis that it is.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.transpose(mx.nd.ones((2, 3, 4)), axes=(0, 2, 1)).shape
    (2, 4, 3)"""
    def trunc(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """The nearest integer towards zero.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
    def zeros_like(self, dtype: DTypeLike | None=None, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> Self: """Zeros with the input's shape, and by default its type.

Args:
    data: The input.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.zeros_like(mx.nd.array([[1, 2, 3]])).asnumpy().tolist()
    [[0.0, 0.0, 0.0]]"""
    def split_v2(self, indices_or_sections: ShapeLike, axis: int=0, squeeze_axis: bool=False) -> Sequence[Self]: """Split into a number of equal parts, or before each of some indices.

Args:
    ary: The input.
    indices_or_sections: The number of equal parts, or the indices before which to cut.
    axis: The axis to work along; a negative one counts from the last.
    squeeze_axis: Whether each part loses ``axis``, which must then have size 1."""
class SparseMethods(NDArray):
    def __add__(self, other: Operand | Number, /) -> NDArray: ...
    def __sub__(self, other: Operand | Number, /) -> NDArray: ...
    def __mul__(self, other: Operand | Number, /) -> NDArray: ...
    def __truediv__(self, other: Operand | Number, /) -> NDArray: ...
    def __mod__(self, other: Operand | Number, /) -> NDArray: ...
    def __pow__(self, other: Operand | Number, /) -> NDArray: ...
    def __eq__(self, other: Operand | Number, /) -> NDArray: ...
    def __ne__(self, other: Operand | Number, /) -> NDArray: ...
    def __gt__(self, other: Operand | Number, /) -> NDArray: ...
    def __ge__(self, other: Operand | Number, /) -> NDArray: ...
    def __lt__(self, other: Operand | Number, /) -> NDArray: ...
    def __le__(self, other: Operand | Number, /) -> NDArray: ...
    def __radd__(self, other: Operand | Number, /) -> NDArray: ...
    def __rsub__(self, other: Operand | Number, /) -> NDArray: ...
    def __rmul__(self, other: Operand | Number, /) -> NDArray: ...
    def __rtruediv__(self, other: Operand | Number, /) -> NDArray: ...
    def __rmod__(self, other: Operand | Number, /) -> NDArray: ...
    def __rpow__(self, other: Operand | Number, /) -> NDArray: ...
    def abs(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def arccos(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def arccosh(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def arcsin(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def arcsinh(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def arctan(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def arctanh(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def argmax(self, axis: int | None=None, keepdims: bool | int | None=False, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def argmax_channel(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def argmin(self, axis: int | None=None, keepdims: bool | int | None=False, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def argsort(self, axis: int | None=-1, is_ascend: bool | int | None=True, dtype: DTypeLike | None=..., *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def broadcast_axes(self, axis: ShapeLike | None=(), size: ShapeLike | None=(), *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def broadcast_like(self, rhs: Operand, lhs_axes: ShapeLike | None=None, rhs_axes: ShapeLike | None=None, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def broadcast_to(self, shape: ShapeLike | None=(), *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def cbrt(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def ceil(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def clip(self, a_min: Number | None=None, a_max: Number | None=None, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def cos(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def cosh(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def degrees(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def depth_to_space(self, block_size: int | None=None, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def diag(self, k: int | None=0, axis1: int | None=0, axis2: int | None=1, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def exp(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def expand_dims(self, axis: int | None=None, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def expm1(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def fix(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def flatten(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def flip(self, axis: ShapeLike | None=None, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def floor(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def log(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def log10(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def log1p(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def log2(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def log_sigmoid(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def log_softmax(self, axis: int | None=-1, temperature: Number | None=None, dtype: DTypeLike | None=None, use_length: bool | int | None=False, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def max(self, axis: ShapeLike | None=None, keepdims: bool | int | None=False, exclude: bool | int | None=False, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def mean(self, axis: ShapeLike | None=None, keepdims: bool | int | None=False, exclude: bool | int | None=False, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def min(self, axis: ShapeLike | None=None, keepdims: bool | int | None=False, exclude: bool | int | None=False, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def mish(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def nanprod(self, axis: ShapeLike | None=None, keepdims: bool | int | None=False, exclude: bool | int | None=False, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def nansum(self, axis: ShapeLike | None=None, keepdims: bool | int | None=False, exclude: bool | int | None=False, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def norm(self, ord: int | None=2, axis: ShapeLike | None=None, out_dtype: DTypeLike | None=None, keepdims: bool | int | None=False, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def one_hot(self, depth: int | None=None, on_value: Number | None=1, off_value: Number | None=0, dtype: DTypeLike | None=..., *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def ones_like(self, dtype: DTypeLike | None=None, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def pad(self, mode: str | None=None, pad_width: ShapeLike | None=None, constant_value: Number | None=0.0, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def pick(self, index: Operand, axis: int | None=-1, keepdims: bool | int | None=False, mode: str | None='clip', *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def prod(self, axis: ShapeLike | None=None, keepdims: bool | int | None=False, exclude: bool | int | None=False, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def radians(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def rcbrt(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def reciprocal(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def relu(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def repeat(self, repeats: int | None=None, axis: int | None=None, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def reshape_like(self, rhs: Operand, lhs_begin: int | None=None, lhs_end: int | None=None, rhs_begin: int | None=None, rhs_end: int | None=None, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def rint(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def round(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def rsqrt(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def shape_array(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def sigmoid(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def sign(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def sin(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def sinh(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def size_array(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def slice(self, begin: int | Sequence[int | None] | None=None, end: int | Sequence[int | None] | None=None, step: int | Sequence[int | None] | None=(), *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def slice_axis(self, axis: int | None=None, begin: int | None=None, end: int | None=None, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def slice_like(self, shape_like: Operand, axes: ShapeLike | None=(), *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def softmax(self, length: Operand | None=None, axis: int | None=-1, temperature: Number | None=None, dtype: DTypeLike | None=None, use_length: bool | int | None=False, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def softmin(self, axis: int | None=-1, temperature: Number | None=None, dtype: DTypeLike | None=None, use_length: bool | int | None=False, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def sort(self, axis: int | None=-1, is_ascend: bool | int | None=True, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def space_to_depth(self, block_size: int | None=None, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def split(self, num_outputs: int | None=None, axis: int | None=1, squeeze_axis: bool | int | None=False, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> list[NDArray]: ...
    def sqrt(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def square(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def squeeze(self, axis: ShapeLike | None=None, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def sum(self, axis: ShapeLike | None=None, keepdims: bool | int | None=False, exclude: bool | int | None=False, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def swapaxes(self, dim1: int | None=0, dim2: int | None=0, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def take(self, indices: Operand, axis: int | None=0, mode: str | None='clip', *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def tan(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def tanh(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def tile(self, reps: ShapeLike | None=None, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def topk(self, axis: int | None=-1, k: int | None=1, ret_typ: str | None='indices', is_ascend: bool | int | None=False, dtype: DTypeLike | None=..., *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def transpose(self, axes: ShapeLike | None=(), *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def trunc(self, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def zeros_like(self, dtype: DTypeLike | None=None, *, out: Operand | Sequence[Operand] | None=None, name: str | None=None, **kwargs: object) -> NDArray: ...
    def split_v2(self, indices_or_sections: ShapeLike, axis: int=0, squeeze_axis: bool=False) -> Sequence[NDArray]: ...
    def __iadd__(self, other: Operand | Number, /) -> Self: ...
    def __isub__(self, other: Operand | Number, /) -> Self: ...
    def __imul__(self, other: Operand | Number, /) -> Self: ...
    def __itruediv__(self, other: Operand | Number, /) -> Self: ...
    def __imod__(self, other: Operand | Number, /) -> Self: ...
    def __ipow__(self, other: Operand | Number, /) -> Self: ...
class NumpyOperand(Operand):
    def __invert__(self) -> Self: ...
    def __add__(self, other: ArrayLike, /) -> Self: ...
    def __sub__(self, other: ArrayLike, /) -> Self: ...
    def __mul__(self, other: ArrayLike, /) -> Self: ...
    def __truediv__(self, other: ArrayLike, /) -> Self: ...
    def __floordiv__(self, other: ArrayLike, /) -> Self: ...
    def __mod__(self, other: ArrayLike, /) -> Self: ...
    def __pow__(self, other: ArrayLike, /) -> Self: ...
    def __and__(self, other: ArrayLike, /) -> Self: ...
    def __or__(self, other: ArrayLike, /) -> Self: ...
    def __xor__(self, other: ArrayLike, /) -> Self: ...
    def __lshift__(self, other: ArrayLike, /) -> Self: ...
    def __rshift__(self, other: ArrayLike, /) -> Self: ...
    def __matmul__(self, other: ArrayLike, /) -> Self: ...
    def __divmod__(self, other: ArrayLike, /) -> tuple[Self, Self]: ...
    def __eq__(self, other: ArrayLike, /) -> Self: ...
    def __ne__(self, other: ArrayLike, /) -> Self: ...
    def __gt__(self, other: ArrayLike, /) -> Self: ...
    def __ge__(self, other: ArrayLike, /) -> Self: ...
    def __lt__(self, other: ArrayLike, /) -> Self: ...
    def __le__(self, other: ArrayLike, /) -> Self: ...
    def __radd__(self, other: ArrayLike, /) -> Self: ...
    def __rsub__(self, other: ArrayLike, /) -> Self: ...
    def __rmul__(self, other: ArrayLike, /) -> Self: ...
    def __rtruediv__(self, other: ArrayLike, /) -> Self: ...
    def __rfloordiv__(self, other: ArrayLike, /) -> Self: ...
    def __rmod__(self, other: ArrayLike, /) -> Self: ...
    def __rpow__(self, other: ArrayLike, /) -> Self: ...
    def __rand__(self, other: ArrayLike, /) -> Self: ...
    def __ror__(self, other: ArrayLike, /) -> Self: ...
    def __rxor__(self, other: ArrayLike, /) -> Self: ...
    def __rlshift__(self, other: ArrayLike, /) -> Self: ...
    def __rrshift__(self, other: ArrayLike, /) -> Self: ...
    def __rmatmul__(self, other: ArrayLike, /) -> Self: ...
    def __rdivmod__(self, other: ArrayLike, /) -> tuple[Self, Self]: ...
    def abs(self, out: Out=None, **kwargs: object) -> Self: """The absolute value. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
    def all(self, axis: AxesLike=None, out: _Out | bool=None, keepdims: bool=False) -> Self: """Whether no element is zero, over some axes.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1."""
    def any(self, axis: AxesLike=None, out: _Out | bool=None, keepdims: bool=False) -> Self: """Whether an element is not zero, over some axes.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1."""
    def arccos(self, out: Out=None, **kwargs: object) -> Self: """The inverse cosine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
    def arccosh(self, out: Out=None, **kwargs: object) -> Self: """The inverse hyperbolic cosine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
    def arcsin(self, out: Out=None, **kwargs: object) -> Self: """The inverse sine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
    def arcsinh(self, out: Out=None, **kwargs: object) -> Self: """The inverse hyperbolic sine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
    def arctan(self, out: Out=None, **kwargs: object) -> Self: """The inverse tangent. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
    def arctanh(self, out: Out=None, **kwargs: object) -> Self: """The inverse hyperbolic tangent. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
    def argmax(self, axis: AxesLike=None, out: _Out | bool=None, keepdims: bool=False) -> Self: """The index of the first largest element, along an axis or in the flat array.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1."""
    def argmin(self, axis: AxesLike=None, out: _Out | bool=None, keepdims: bool=False) -> Self: """The index of the first smallest element, along an axis or in the flat array.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1."""
    def argsort(self, axis: int | None=-1, descending: bool | str=False, stable: bool=True, *, kind: str | None=None, order: None=None) -> Self: """The indices that sort an array. Equal elements always keep their order.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last.
    descending: Whether the largest comes first.
    stable, kind: NumPy's choice of algorithm. The sort is always stable.
    order: For arrays with fields, of which there are none."""
    def broadcast_to(self, shape: ShapeLike) -> Self: """Repeat an array to a shape.

Args:
    array: The input: an array, or anything that ``np.array`` takes.
    shape: The result's shape: a number, or a tuple."""
    def cbrt(self, out: Out=None, **kwargs: object) -> Self: """The real cube root. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
    def ceil(self, out: Out=None, **kwargs: object) -> Self: """The nearest integer above. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
    def cos(self, out: Out=None, **kwargs: object) -> Self: """The cosine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
    def cosh(self, out: Out=None, **kwargs: object) -> Self: """The hyperbolic cosine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
    def cumprod(self, axis: int | None=None, dtype: DTypeLike | None=None, out: _Out=None) -> Self: """The running product, along an axis or through the flat array.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    out: An array to write the result to, which is then returned."""
    def cumsum(self, axis: int | None=None, dtype: DTypeLike | None=None, out: _Out=None) -> Self: """The running sum, along an axis or through the flat array.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    out: An array to write the result to, which is then returned."""
    def degrees(self, out: Out=None, **kwargs: object) -> Self: """Radians as degrees. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
    def diag(self, k: int=0, out: __Out=None, **kwargs: object) -> Self: """Diagonal ``k`` of a matrix, or the matrix that has a vector there.

Args:
    m: The input: an array, or anything that ``np.array`` takes.
    k: How far above the main diagonal; a negative one is below.
    out: An array to write the result to, which is then returned."""
    def diagonal(self, offset: int=0, axis1: int=0, axis2: int=1, out: __Out=None) -> Self: """A diagonal of the plane of two axes, as the last axis.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    offset: How far above the main diagonal; a negative one is below.
    axis1, axis2: The two axes.
    out: An array to write the result to, which is then returned."""
    def dot(self, b: ArrayLike, out: ___Out=None) -> Self: """Sum products over the last axis of ``a`` and the last but one of ``b``, or its only one.

Args:
    a, b: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.

Example:
    >>> mx.np.dot(mx.np.array([[1, 2], [3, 4]]), mx.np.array([1, 10])).tolist()
    [21.0, 43.0]"""
    def exp(self, out: Out=None, **kwargs: object) -> Self: """``e ** x``. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default.

Example:
    >>> mx.np.exp(mx.np.array([0, 3])).round().tolist()
    [1.0, 20.0]"""
    def expand_dims(self, axis: ShapeLike) -> Self: """Insert dimensions of 1, which the result has at ``axis``.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last.

Example:
    >>> mx.np.expand_dims(mx.np.ones((2, 3)), 1).shape
    (2, 1, 3)"""
    def expm1(self, out: Out=None, **kwargs: object) -> Self: """``exp(x) - 1``, exact near zero. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
    def fix(self, out: Out=None, **kwargs: object) -> Self: """The nearest integer towards zero. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
    def flip(self, axis: AxesLike=None, out: __Out=None) -> Self: """Reverse the order along some axes; by default, along all.

Args:
    m: The input: an array, or anything that ``np.array`` takes.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last.
    out: An array to write the result to, which is then returned."""
    def floor(self, out: Out=None, **kwargs: object) -> Self: """The nearest integer below. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
    def log(self, out: Out=None, **kwargs: object) -> Self: """The logarithm to base e. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default.

Example:
    >>> mx.np.log(mx.np.array([1, 20])).round().tolist()
    [0.0, 3.0]"""
    def log10(self, out: Out=None, **kwargs: object) -> Self: """The logarithm to base 10. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
    def log1p(self, out: Out=None, **kwargs: object) -> Self: """``log(1 + x)``, exact near zero. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
    def log2(self, out: Out=None, **kwargs: object) -> Self: """The logarithm to base 2. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
    def max(self, axis: AxesLike=None, out: _Out | bool=None, keepdims: bool=False, initial: Number | None=None) -> Self: """The largest element over some axes. Every tie gets the whole gradient.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1.
    initial: A value that takes part beside the elements."""
    def mean(self, axis: AxesLike=None, dtype: DTypeLike | None=None, out: _Out=None, keepdims: bool=False) -> Self: """The mean over some axes.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1.

Example:
    >>> mx.np.mean(mx.np.array([[1, 2], [3, 4]]), axis=0).tolist()
    [2.0, 3.0]"""
    def min(self, axis: AxesLike=None, out: _Out | bool=None, keepdims: bool=False, initial: Number | None=None) -> Self: """The smallest element over some axes. Every tie gets the whole gradient.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1.
    initial: A value that takes part beside the elements."""
    def nanprod(self, *args: object, **kwargs: object) -> Self: """``prod``, with NaN counted as 1.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    *args, **kwargs: The further arguments of the function that does not skip NaN."""
    def nansum(self, *args: object, **kwargs: object) -> Self: """``sum``, with NaN counted as 0.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    *args, **kwargs: The further arguments of the function that does not skip NaN."""
    def nonzero(self) -> tuple[Self, ...]: """The indices of the elements that are not zero, a vector for each axis.

Args:
    a: The input: an array, or anything that ``np.array`` takes."""
    def prod(self, axis: AxesLike=None, dtype: DTypeLike | None=None, out: _Out | bool=None, keepdims: bool=False, initial: Number | None=None, where: ArrayLike | None=None) -> Self: """The product over some axes.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1.
    initial: A value that takes part beside the elements.
    where: A mask of the elements that take part.

Example:
    >>> mx.np.prod(mx.np.array([[1, 2], [3, 4]]), axis=1).tolist()
    [2.0, 12.0]"""
    def ptp(self, axis: AxesLike=None, out: _Out=None, keepdims: bool=False) -> Self: """The largest element less the smallest.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1."""
    def radians(self, out: Out=None, **kwargs: object) -> Self: """Degrees as radians. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
    def ravel(self, order: str='C') -> Self: """The elements as a vector.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    order: The order in which elements are counted: ``"C"``, with the last axis fastest."""
    def reciprocal(self, out: Out=None, **kwargs: object) -> Self: """``1 / x``, in the type of ``x``. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
    def repeat(self, repeats: ArrayLike, axis: int | None=None) -> Self: """Repeat each element, along an axis or in the flat array: all equally often, or each by its own count.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    repeats: How often to repeat each element.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last."""
    def rint(self, out: Out=None, **kwargs: object) -> Self: """The nearest integer; ties go to the even one. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
    def round(self, decimals: int=0, out: Out=None) -> Self: """Round to a number of decimal places; ties go to the even digit.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    decimals: The number of decimal places to keep; a negative one rounds to tens, hundreds and so on.
    out: An array to write the result to, which is then returned."""
    def searchsorted(self, v: ArrayLike, side: str='left', sorter: ArrayLike | None=None) -> Self: """Where in a sorted vector, or one that the indices ``sorter`` sort, each of ``v`` would be inserted.

Args:
    a, v: The input: an array, or anything that ``np.array`` takes.
    side: Whether a value goes to the ``"left"`` or the ``"right"`` of its equals."""
    def sign(self, out: Out=None, **kwargs: object) -> Self: """-1, 0 or 1, by the sign. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
    def sin(self, out: Out=None, **kwargs: object) -> Self: """The sine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default.

Example:
    >>> mx.np.sin(mx.np.array([0, mx.np.pi / 2])).round(3).tolist()
    [0.0, 1.0]"""
    def sinh(self, out: Out=None, **kwargs: object) -> Self: """The hyperbolic sine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
    def sort(self, axis: int | None=-1, descending: bool | str=False, stable: bool=True, *, kind: str | None=None, order: None=None) -> Self: """A sorted copy. Every ``kind`` of sort is the same, stable one.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last.
    descending: Whether the largest comes first.
    stable, kind: NumPy's choice of algorithm. The sort is always stable.
    order: For arrays with fields, of which there are none."""
    def split(self, indices_or_sections: ShapeLike, axis: int=0) -> list[Self]: """Split into a number of equal parts, or before each of some indices.

Args:
    ary: The input: an array, or anything that ``np.array`` takes.
    indices_or_sections: The number of parts, or the indices before which to cut.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last."""
    def sqrt(self, out: Out=None, **kwargs: object) -> Self: """The square root. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default.

Example:
    >>> mx.np.sqrt(mx.np.array([4, 9])).tolist()
    [2.0, 3.0]"""
    def square(self, out: Out=None, **kwargs: object) -> Self: """``x * x``. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default.

Example:
    >>> mx.np.square(mx.np.array([-2, 3])).tolist()
    [4.0, 9.0]"""
    def squeeze(self, axis: AxesLike=None, out: __Out=None) -> Self: """Drop dimensions of 1: all of them, or those given.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last.
    out: An array to write the result to, which is then returned.

Example:
    >>> mx.np.squeeze(mx.np.ones((1, 3, 1)), axis=2).shape
    (1, 3)"""
    def std(self, axis: AxesLike=None, dtype: DTypeLike | None=None, out: _Out | bool=None, ddof: int=0, keepdims: bool=False, **kwargs: object) -> Self: """The standard deviation, with ``ddof`` less than the count for a divisor.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    out: An array to write the result to, which is then returned.
    ddof: What is taken from the number of elements in the divisor: 1 gives the unbiased variance.
    keepdims: Whether each reduced axis stays, with size 1."""
    def sum(self, axis: AxesLike=None, dtype: DTypeLike | None=None, out: _Out | bool=None, keepdims: bool=False, initial: Number | None=None, where: ArrayLike | None=None) -> Self: """The sum over some axes.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1.
    initial: A value that takes part beside the elements.
    where: A mask of the elements that take part.

Example:
    >>> mx.np.sum(mx.np.array([[1, 2], [3, 4]]), axis=1).tolist()
    [3.0, 7.0]"""
    def swapaxes(self, axis1: int, axis2: int) -> Self: """Exchange two axes.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis1, axis2: The two axes."""
    def take(self, indices: ArrayLike, axis: int | None=None, mode: str='raise', out: ____Out=None) -> Self: """The elements at some indices, along an axis or in the flat array. One out of range may ``clip`` or ``wrap``.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    indices: The positions, as integers.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last.
    mode: What becomes of an index out of range: ``"raise"``, ``"clip"`` or ``"wrap"``.
    out: An array to write the result to, which is then returned."""
    def tan(self, out: Out=None, **kwargs: object) -> Self: """The tangent. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
    def tanh(self, out: Out=None, **kwargs: object) -> Self: """The hyperbolic tangent. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
    def tile(self, reps: ShapeLike) -> Self: """Repeat the whole array along each axis.

Args:
    A: The input: an array, or anything that ``np.array`` takes.
    reps: How often to repeat the array along each axis, counted from the last."""
    def trace(self, offset: int=0, axis1: int=0, axis2: int=1, out: ___Out=None) -> Self: """The sum of a diagonal of the plane of two axes.

Args:
    a: The input.
    offset: How far above the main diagonal; a negative one is below.
    axis1, axis2: The two axes.
    out: An array to write the result to, which is then returned."""
    def trunc(self, out: Out=None, **kwargs: object) -> Self: """The nearest integer towards zero. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
    def var(self, axis: AxesLike=None, dtype: DTypeLike | None=None, out: _Out | bool=None, ddof: int=0, keepdims: bool=False, **kwargs: object) -> Self: """The variance, with ``ddof`` less than the count for a divisor.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    out: An array to write the result to, which is then returned.
    ddof: What is taken from the number of elements in the divisor: 1 gives the unbiased variance.
    keepdims: Whether each reduced axis stays, with size 1."""
