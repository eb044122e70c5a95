# Written by tools/write_stubs.py.
from builtins import bool as _bool
from collections.abc import Sequence
from mixtape.core.context import Context
from mixtape.core.dtypes import DTypeLike
from mxnet._types import ArrayLike, AxesLike, Number, ShapeLike
from mxnet.numpy._symbol import _Symbol as __Symbol
from mxnet.numpy.creation import Device, Out as ___Out
from mxnet.numpy.editing import Callable
from mxnet.numpy.fallback import onp
from mxnet.numpy.products import Out as ____Out
from mxnet.numpy.reductions import Out as _Out
from mxnet.numpy.searching import Literal, Out as _____Out, shares_memory as _shares_memory
from mxnet.numpy.shapes import Iterable, Out as __Out
from mxnet.numpy.ufuncs import Out
from typing import Any
from mxnet.numpy.utils import NAN as NAN
from mxnet.numpy.utils import NINF as NINF
from mxnet.numpy.utils import NZERO as NZERO
from mxnet.numpy.utils import NaN as NaN
from mxnet.numpy.utils import PINF as PINF
from mxnet.numpy.utils import PZERO as PZERO
from mxnet.numpy._symbol import _Symbol as _Symbol
from mxnet.symbol.numpy import _internal as _internal
from mxnet.symbol.numpy import _symbol as _symbol
def abs(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The absolute value. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def absolute(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The absolute value. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def acos(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The inverse cosine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def acosh(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The inverse hyperbolic cosine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def add(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``x1 + x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def all(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False) -> __Symbol: """Whether no element is zero, over some axes.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1."""
def allclose(*args: object, **kwargs: object) -> object: """NumPy's ``allclose``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def alltrue(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False) -> __Symbol: """Whether no element is zero, over some axes.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1."""
def amax(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False, initial: Number | None=None) -> __Symbol: """The largest element over some axes. Every tie gets the whole gradient.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1.
    initial: A value that takes part beside the elements."""
def amin(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False, initial: Number | None=None) -> __Symbol: """The smallest element over some axes. Every tie gets the whole gradient.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1.
    initial: A value that takes part beside the elements."""
def any(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False) -> __Symbol: """Whether an element is not zero, over some axes.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1."""
def append(arr: ArrayLike, values: ArrayLike, axis: int | None=None) -> __Symbol: """``concatenate([arr, values], axis)``.

Args:
    arr: The input: an array, or anything that ``np.array`` takes.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last."""
def apply_along_axis(*args: object, **kwargs: object) -> object: """NumPy's ``apply_along_axis``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def apply_over_axes(*args: object, **kwargs: object) -> object: """NumPy's ``apply_over_axes``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def arange(start: Number | __Symbol, stop: Number | __Symbol | None=None, step: Number | __Symbol=1, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> __Symbol: """Numbers from ``start`` up to ``stop`` (or from 0 up to ``start``), ``step`` apart.

The result is a vector, by default of floats even if the arguments are integers.

Args:
    start, stop: The first number, and where the numbers end.
    step: The distance between the numbers.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.

Example:
    >>> mx.np.arange(1, 7, 2).tolist()
    [1.0, 3.0, 5.0]"""
def arccos(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The inverse cosine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def arccosh(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The inverse hyperbolic cosine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def arcsin(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The inverse sine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def arcsinh(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The inverse hyperbolic sine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def arctan(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The inverse tangent. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def arctan2(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``math.atan2(x1, x2)``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def arctanh(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The inverse hyperbolic tangent. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def argmax(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False) -> __Symbol: """The index of the first largest element, along an axis or in the flat array.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1."""
def argmin(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False) -> __Symbol: """The index of the first smallest element, along an axis or in the flat array.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1."""
def argpartition(*args: object, **kwargs: object) -> object: """NumPy's ``argpartition``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def argsort(a: ArrayLike, axis: int | None=-1, descending: _bool | str=False, stable: _bool=True, *, kind: str | None=None, order: None=None) -> __Symbol: """The indices that sort an array. Equal elements always keep their order.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last.
    descending: Whether the largest comes first.
    stable, kind: NumPy's choice of algorithm. The sort is always stable.
    order: For arrays with fields, of which there are none."""
def argwhere(a: ArrayLike) -> __Symbol: """The indices of the elements that are not zero, a row for each.

Args:
    a: The input: an array, or anything that ``np.array`` takes."""
def around(x: object, decimals: int=0, out: Out=None) -> __Symbol: """Round to a number of decimal places; ties go to the even digit.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    decimals: The number of decimal places to keep; a negative one rounds to tens, hundreds and so on.
    out: An array to write the result to, which is then returned."""
def array(object: ArrayLike, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> __Symbol: """Copy data into a new array. Lists and numbers give the default float, and an ``ndarray`` keeps its type.

Args:
    object: The values: an array of any kind, nested lists, or a number.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.

Example:
    >>> x = mx.np.array([[1, 2, 3]])
    >>> x.shape, x.dtype
    ((1, 3), dtype('float32'))"""
def array_equal(*args: object, **kwargs: object) -> object: """NumPy's ``array_equal``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def array_equiv(*args: object, **kwargs: object) -> object: """NumPy's ``array_equiv``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def array_split(ary: ArrayLike, indices_or_sections: ShapeLike, axis: int=0) -> list[__Symbol]: """Like ``split``, but if the parts cannot be equal, the first ones are longer.

Args:
    ary: The input: an array, or anything that ``np.array`` takes.
    indices_or_sections: The number of parts, or the indices before which to cut.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last."""
def asarray(obj: ArrayLike, dtype: DTypeLike | None=None, device: Device=None, copy: _bool | None=None, **kwargs: object) -> __Symbol: """Like ``array``, but an array that needs no conversion is returned itself, and a lone number keeps its kind.

Args:
    obj: The values: an array of any kind, nested lists, or a number.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    copy: Whether to copy even where nothing needs converting."""
def asin(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The inverse sine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def asinh(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The inverse hyperbolic sine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def atan(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The inverse tangent. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def atan2(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``math.atan2(x1, x2)``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def atanh(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The inverse hyperbolic tangent. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def atleast_1d(*arys: ArrayLike) -> Any: """Add dimensions of 1 to each array until it has 1.

Args:
    *arys: The arrays."""
def atleast_2d(*arys: ArrayLike) -> Any: """Add dimensions of 1 to each array until it has 2.

Args:
    *arys: The arrays."""
def atleast_3d(*arys: ArrayLike) -> Any: """Add dimensions of 1 to each array until it has 3.

Args:
    *arys: The arrays."""
from mxnet.numpy.reductions import average as average
def bincount(x: ArrayLike, weights: ArrayLike | None=None, minlength: int=0) -> __Symbol: """How often each integer from 0 up comes in a vector, or the sum of its weights.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    weights: What each element counts for; 1 by default.
    minlength: The least length of the result."""
def bitwise_and(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``x1 & x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def bitwise_invert(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``~x``. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def bitwise_left_shift(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``x1 << x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def bitwise_not(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``~x``. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def bitwise_or(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``x1 | x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def bitwise_right_shift(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``x1 >> x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def bitwise_xor(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``x1 ^ x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def blackman(M: int, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> __Symbol: """The Blackman window of ``M`` points.

Args:
    M: The number of columns; by default, as many as there are rows.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
from mxnet.numpy.utils import bool as bool
from mxnet.numpy.utils import bool_ as bool_
from mxnet.numpy.utils import boolean_dtypes as boolean_dtypes
def broadcast_arrays(*args: ArrayLike) -> list[__Symbol]: """Repeat each array to the shape to which they all broadcast.

Args:
    *args: The arrays."""
def broadcast_to(array: ArrayLike, shape: ShapeLike) -> __Symbol: """Repeat an array to a shape.

Args:
    array: The input: an array, or anything that ``np.array`` takes.
    shape: The result's shape: a number, or a tuple."""
from mxnet.numpy.type_functions import can_cast as can_cast
def cbrt(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The real cube root. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def ceil(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The nearest integer above. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def choose(*args: object, **kwargs: object) -> object: """NumPy's ``choose``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def clip(a: object, a_min: object=None, a_max: object=None, out: Out=None) -> __Symbol: """Limit the values. A limit may be an array, a number, or None.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    a_min, a_max: The lower and the upper limit.
    out: An array to write the result to, which is then returned."""
def column_stack(arrays: Iterable[ArrayLike], out: __Out=None, **kwargs: object) -> __Symbol: """Join vectors and matrices as columns.

Args:
    arrays: A list or tuple of arrays.
    out: An array to write the result to, which is then returned."""
def compress(*args: object, **kwargs: object) -> object: """NumPy's ``compress``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def concat(seq: Iterable[ArrayLike], axis: int | None=0, out: __Out=None) -> __Symbol: """Join arrays along an axis. With None they are flattened first.

Their other axes must agree.

Args:
    seq: A list or tuple of arrays.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last.
    out: An array to write the result to, which is then returned.

Example:
    >>> mx.np.concatenate([mx.np.ones((2, 3)), mx.np.ones((2, 4))], axis=1).shape
    (2, 7)"""
def concatenate(seq: Iterable[ArrayLike], axis: int | None=0, out: __Out=None) -> __Symbol: """Join arrays along an axis. With None they are flattened first.

Their other axes must agree.

Args:
    seq: A list or tuple of arrays.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last.
    out: An array to write the result to, which is then returned.

Example:
    >>> mx.np.concatenate([mx.np.ones((2, 3)), mx.np.ones((2, 4))], axis=1).shape
    (2, 7)"""
def convolve(*args: object, **kwargs: object) -> object: """NumPy's ``convolve``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def copy(a: ArrayLike, out: ___Out=None) -> __Symbol: """A copy, through which the gradient flows.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned."""
def copysign(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``math.copysign(x1, x2)``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def corrcoef(*args: object, **kwargs: object) -> object: """NumPy's ``corrcoef``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def correlate(*args: object, **kwargs: object) -> object: """NumPy's ``correlate``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def cos(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The cosine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def cosh(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The hyperbolic cosine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def count_nonzero(a: ArrayLike, axis: AxesLike=None, keepdims: _bool=False) -> __Symbol: """Count the elements that are not zero.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    keepdims: Whether each reduced axis stays, with size 1."""
def cov(*args: object, **kwargs: object) -> object: """NumPy's ``cov``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def cross(a: ArrayLike, b: ArrayLike, axisa: int=-1, axisb: int=-1, axisc: int=-1, axis: int | None=None) -> __Symbol: """The cross product of vectors of 3 or 2 elements. ``axis`` sets the axis of the vectors in all three arrays.

Args:
    a, b: The operands: arrays, or anything that ``np.array`` takes.
    axisa, axisb, axisc: The axis of the vectors in ``a``, in ``b``, and in the result.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last."""
def cumprod(a: ArrayLike, axis: int | None=None, dtype: DTypeLike | None=None, out: _Out=None) -> __Symbol: """The running product, along an axis or through the flat array.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    out: An array to write the result to, which is then returned."""
def cumsum(a: ArrayLike, axis: int | None=None, dtype: DTypeLike | None=None, out: _Out=None) -> __Symbol: """The running sum, along an axis or through the flat array.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    out: An array to write the result to, which is then returned."""
def deg2rad(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """Degrees as radians. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def degrees(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """Radians as degrees. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def delete(arr: ArrayLike, obj: ArrayLike | slice, axis: int | None=None) -> __Symbol: """Drop what is at an index, in a slice or at some indices, along an axis or in the flat array.

Args:
    arr: The input: an array, or anything that ``np.array`` takes.
    obj: An index, a slice, or several indices.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last."""
def diag(m: ArrayLike, k: int=0, out: __Out=None, **kwargs: object) -> __Symbol: """Diagonal ``k`` of a matrix, or the matrix that has a vector there.

Args:
    m: The input: an array, or anything that ``np.array`` takes.
    k: How far above the main diagonal; a negative one is below.
    out: An array to write the result to, which is then returned."""
def diag_indices_from(arr: __Symbol) -> tuple[__Symbol, ...] | __Symbol: """The indices of the main diagonal, a vector for each axis. Outside a block, a symbol gives them as one matrix.

Args:
    arr: The input: an array, or anything that ``np.array`` takes."""
def diagflat(m: ArrayLike, k: int=0, out: __Out=None, **kwargs: object) -> __Symbol: """The matrix with all the elements on diagonal ``k``.

Args:
    m: The input: an array, or anything that ``np.array`` takes.
    k: How far above the main diagonal; a negative one is below.
    out: An array to write the result to, which is then returned."""
def diagonal(a: ArrayLike, offset: int=0, axis1: int=0, axis2: int=1, out: __Out=None) -> __Symbol: """A diagonal of the plane of two axes, as the last axis.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    offset: How far above the main diagonal; a negative one is below.
    axis1, axis2: The two axes.
    out: An array to write the result to, which is then returned."""
def diff(a: ArrayLike, n: int=1, axis: int=-1, prepend: ArrayLike | None=None, append: ArrayLike | None=None) -> __Symbol: """The differences between neighbours along an axis, taken ``n`` times, after values are added at its ends.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last.
    prepend, append: Values to put before, and after, the input along the axis."""
def digitize(*args: object, **kwargs: object) -> object: """NumPy's ``digitize``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def divide(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``x1 / x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def divmod(x1: ArrayLike, x2: ArrayLike) -> tuple[__Symbol, __Symbol]: """``(x1 // x2, x1 % x2)``.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes."""
def dot(a: ArrayLike, b: ArrayLike, out: ____Out=None) -> __Symbol: """Sum products over the last axis of ``a`` and the last but one of ``b``, or its only one.

Args:
    a, b: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.

Example:
    >>> mx.np.dot(mx.np.array([[1, 2], [3, 4]]), mx.np.array([1, 10])).tolist()
    [21.0, 43.0]"""
def dsplit(ary: ArrayLike, indices_or_sections: ShapeLike) -> list[__Symbol]: """``split`` along axis 2.

Args:
    ary: The input: an array, or anything that ``np.array`` takes.
    indices_or_sections: The number of parts, or the indices before which to cut."""
def dstack(arrays: Iterable[ArrayLike], out: __Out=None, **kwargs: object) -> __Symbol: """Join arrays along the third axis.

Args:
    arrays: A list or tuple of arrays.
    out: An array to write the result to, which is then returned."""
from mxnet.numpy.utils import dtype as dtype
from mxnet.numpy.utils import e as e
def ediff1d(ary: ArrayLike, to_end: ArrayLike | None=None, to_begin: ArrayLike | None=None) -> __Symbol: """The differences between neighbours in the flat array, between ``to_begin`` and ``to_end``.

Args:
    ary: The input: an array, or anything that ``np.array`` takes."""
def einsum(*operands: object, out: ____Out=None, optimize: object=False, **kwargs: object) -> __Symbol: """Sum products as Einstein's notation says: a string and then arrays, or each array followed by its axes.

Args:
    *operands: The subscripts and the arrays.
    out: An array to write the result to, which is then returned.
    optimize: A hint about the order of the products, which does not change the result.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def empty(shape: ShapeLike, dtype: DTypeLike | None=None, order: str='C', device: Device=None, **kwargs: object) -> __Symbol: """An array whose values are not specified.

Args:
    shape: The result's shape: a number, or a tuple.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    order: The order in which elements are counted: ``"C"``, with the last axis fastest.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
def empty_like(prototype: __Symbol, dtype: DTypeLike | None=None, device: object=None, order: str='C', subok: _bool=False, shape: ShapeLike | None=None, **kwargs: object) -> __Symbol: """An array like ``prototype`` whose values are not specified.

Args:
    prototype: The input: an array, or anything that ``np.array`` takes.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    order: The order in which elements are counted: ``"C"``, with the last axis fastest.
    subok: NumPy's switch for subclasses, of which there are none.
    shape: The result's shape: a number, or a tuple."""
def equal(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``x1 == x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def exp(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``e ** x``. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default.

Example:
    >>> mx.np.exp(mx.np.array([0, 3])).round().tolist()
    [1.0, 20.0]"""
def exp2(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``2 ** x``. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def expand_dims(a: object, axis: ShapeLike) -> __Symbol: """Insert dimensions of 1, which the result has at ``axis``.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last.

Example:
    >>> mx.np.expand_dims(mx.np.ones((2, 3)), 1).shape
    (2, 1, 3)"""
def expm1(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``exp(x) - 1``, exact near zero. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def extract(*args: object, **kwargs: object) -> object: """NumPy's ``extract``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def eye(N: int, M: int | None=None, k: int=0, dtype: DTypeLike | None=None, device: Device=None, order: str='C', **kwargs: object) -> __Symbol: """An ``N`` by ``M`` matrix with ones on diagonal ``k``.

Args:
    M: The number of columns; by default, as many as there are rows.
    k: How far above the main diagonal; a negative one is below.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    order: The order in which elements are counted: ``"C"``, with the last axis fastest."""
def fabs(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The absolute value. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
from mxnet.numpy.editing import fill_diagonal as fill_diagonal
from mxnet.numpy.type_functions import finfo as finfo
def fix(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The nearest integer towards zero. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def flatnonzero(a: ArrayLike) -> __Symbol: """The positions, in the flat array, of the elements that are not zero.

Args:
    a: The input: an array, or anything that ``np.array`` takes."""
def flip(m: ArrayLike, axis: AxesLike=None, out: __Out=None) -> __Symbol: """Reverse the order along some axes; by default, along all.

Args:
    m: The input: an array, or anything that ``np.array`` takes.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last.
    out: An array to write the result to, which is then returned."""
def fliplr(m: ArrayLike) -> __Symbol: """Reverse the order of the columns.

Args:
    m: The input: an array, or anything that ``np.array`` takes."""
def flipud(m: ArrayLike) -> __Symbol: """Reverse the order of the rows.

Args:
    m: The input: an array, or anything that ``np.array`` takes."""
from mxnet.numpy.utils import float16 as float16
from mxnet.numpy.utils import float32 as float32
from mxnet.numpy.utils import float64 as float64
def float_power(x1: ArrayLike, x2: ArrayLike, out: Out=None) -> __Symbol: """``x1 ** x2`` in float64.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned."""
from mxnet.numpy.utils import floating_dtypes as floating_dtypes
def floor(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The nearest integer below. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def floor_divide(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``x1 // x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def fmax(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``max(x1, x2), ignoring NaN``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def fmin(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``min(x1, x2), ignoring NaN``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def fmod(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``math.fmod(x1, x2)``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def frexp(*args: object, **kwargs: object) -> object: """NumPy's ``frexp``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def from_dlpack(x: object) -> __Symbol: """Make an array that shares the memory of a DLPack capsule, or of an object with ``__dlpack__``.

Args:
    x: A DLPack capsule, or an object with ``__dlpack__``."""
def full(shape: ShapeLike, fill_value: ArrayLike, dtype: DTypeLike | None=None, order: str='C', device: Device=None, out: ___Out=None, **kwargs: object) -> __Symbol: """An array in which every element is ``fill_value``, which may itself be an array to broadcast.

Args:
    shape: The result's shape: a number, or a tuple.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    order: The order in which elements are counted: ``"C"``, with the last axis fastest.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
def full_like(a: ArrayLike, fill_value: ArrayLike, dtype: DTypeLike | None=None, order: str='C', device: Device=None, out: ___Out=None, **kwargs: object) -> __Symbol: """An array with the shape of ``a``, and by default its type, in which every element is ``fill_value``.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    order: The order in which elements are counted: ``"C"``, with the last axis fastest.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
def gcd(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``math.gcd(x1, x2)``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def genfromtxt(*args: object, device: Context | None=None, **kwargs: object) -> __Symbol: """Read a table of numbers with NumPy's ``genfromtxt``, which takes the other arguments.

Args:
    *args: The arguments of ``numpy.genfromtxt``, such as the file and ``delimiter``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    **kwargs: The arguments of ``numpy.genfromtxt``, such as the file and ``delimiter``."""
def gradient(*args: object, **kwargs: object) -> object: """NumPy's ``gradient``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def greater(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``x1 > x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def greater_equal(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``x1 >= x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def hamming(M: int, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> __Symbol: """The Hamming window of ``M`` points.

Args:
    M: The number of columns; by default, as many as there are rows.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
def hanning(M: int, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> __Symbol: """The Hanning window of ``M`` points.

Args:
    M: The number of columns; by default, as many as there are rows.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
def heaviside(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``x2 if x1 == 0 else x1 > 0``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def histogram(a: ArrayLike, bins: ArrayLike | str=10, range: ArrayLike | None=None, normed: _bool | None=None, weights: ArrayLike | None=None, density: _bool | None=None) -> tuple[__Symbol, __Symbol]: """Count the values between the edges ``bins``, or in that many equal parts of ``range``; the edges come second.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    normed: Whether to scale the counts to a density, whose integral is 1.
    weights: What each element counts for; 1 by default.
    density: Whether to scale the counts to a density, whose integral is 1."""
def histogram2d(*args: object, **kwargs: object) -> object: """NumPy's ``histogram2d``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def histogram_bin_edges(*args: object, **kwargs: object) -> object: """NumPy's ``histogram_bin_edges``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def histogramdd(*args: object, **kwargs: object) -> object: """NumPy's ``histogramdd``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def hsplit(ary: ArrayLike, indices_or_sections: ShapeLike) -> list[__Symbol]: """``split`` along axis 1.

Args:
    ary: The input: an array, or anything that ``np.array`` takes.
    indices_or_sections: The number of parts, or the indices before which to cut."""
def hstack(arrays: Iterable[ArrayLike], out: __Out=None, **kwargs: object) -> __Symbol: """Join arrays along the second axis, or vectors end to end.

Args:
    arrays: A list or tuple of arrays.
    out: An array to write the result to, which is then returned."""
def hypot(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``math.hypot(x1, x2)``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def i0(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The modified Bessel function of the first kind and order 0. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def identity(n: int, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> __Symbol: """The identity matrix.

Args:
    n: The number of rows.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
from mxnet.numpy.type_functions import iinfo as iinfo
def in1d(ar1: onp.ndarray, ar2: onp.ndarray, assume_unique: _bool=False, invert: _bool=False, **kwargs: object) -> onp.ndarray: """NumPy's ``in1d``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def indices(dimensions: Sequence[int], dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> __Symbol: """For each axis of a grid, every point's index along it.

Args:
    dimensions: The grid's shape.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
from mxnet.numpy.utils import inf as inf
def inner(a: ArrayLike, b: ArrayLike) -> __Symbol: """Sum products over the last axis of each.

Args:
    a, b: The operands: arrays, or anything that ``np.array`` takes."""
def insert(arr: ArrayLike, obj: ArrayLike | slice, values: ArrayLike, axis: int | None=None) -> __Symbol: """Insert values before an index, or each of a slice or of some indices, along an axis or in the flat array.

Args:
    arr: The input: an array, or anything that ``np.array`` takes.
    obj: An index, a slice, or several indices.
    values: The values to add.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last."""
from mxnet.numpy.utils import int16 as int16
from mxnet.numpy.utils import int32 as int32
from mxnet.numpy.utils import int64 as int64
from mxnet.numpy.utils import int8 as int8
from mxnet.numpy.utils import integer_dtypes as integer_dtypes
def interp(x: ArrayLike, xp: ArrayLike, fp: ArrayLike, left: Number | None=None, right: Number | None=None, period: Number | None=None) -> __Symbol: """At ``x``, the line through the points ``(xp, fp)``, in float64. Outside them it is ``left`` or ``right``.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    period: The period, if the coordinates go round as angles do."""
def intersect1d(*args: object, **kwargs: object) -> object: """NumPy's ``intersect1d``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def invert(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``~x``. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def isclose(a: ArrayLike, b: ArrayLike, rtol: float=1e-05, atol: float=1e-08, equal_nan: _bool=False) -> __Symbol: """True where ``abs(a - b) <= atol + rtol * abs(b)``, or the two are the same infinity.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    b: The operands: arrays, or anything that ``np.array`` takes.
    equal_nan: Whether NaN counts as equal to NaN."""
def isfinite(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """True where the input is neither infinite nor NaN. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def isin(*args: object, **kwargs: object) -> object: """NumPy's ``isin``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def isinf(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """True where the input is infinite. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def isnan(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """True where the input is NaN. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def isneginf(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """True where the input is negative infinity. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def isposinf(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """True where the input is positive infinity. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def ix_(*args: object, **kwargs: object) -> object: """NumPy's ``ix_``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def kron(a: ArrayLike, b: ArrayLike) -> __Symbol: """The Kronecker product.

Args:
    a, b: The operands: arrays, or anything that ``np.array`` takes."""
def lcm(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``math.lcm(x1, x2)``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def ldexp(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``x1 * 2 ** x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def left_shift(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``x1 << x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def less(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``x1 < x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def less_equal(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``x1 <= x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def lexsort(*args: object, **kwargs: object) -> object: """NumPy's ``lexsort``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
from mxnet.symbol.numpy import linalg as linalg
def linspace(start: object, stop: object, num: int=50, endpoint: _bool=True, retstep: _bool=False, dtype: DTypeLike | None=None, axis: int=0, device: Device=None, **kwargs: object) -> __Symbol | Any: """``num`` evenly spaced numbers, along ``axis`` if the ends are arrays. ``retstep`` adds the spacing.

Args:
    start, stop: The first number, and where the numbers end.
    endpoint: Whether ``stop`` is the last number.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
def log(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The logarithm to base e. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default.

Example:
    >>> mx.np.log(mx.np.array([1, 20])).round().tolist()
    [0.0, 3.0]"""
def log10(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The logarithm to base 10. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def log1p(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``log(1 + x)``, exact near zero. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def log2(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The logarithm to base 2. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def logaddexp(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``log(exp(x1) + exp(x2))``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def logical_and(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``bool(x1 and x2)``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def logical_not(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """True where the input is zero. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def logical_or(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``bool(x1 or x2)``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def logical_xor(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``bool(x1) != bool(x2)``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def logspace(start: ArrayLike, stop: ArrayLike, num: int=50, endpoint: _bool=True, base: float=10.0, dtype: DTypeLike | None=None, axis: int=0, device: Device=None, **kwargs: object) -> __Symbol: """``base`` to the power of ``num`` evenly spaced numbers.

Args:
    start, stop: The first number, and where the numbers end.
    endpoint: Whether ``stop`` is the last number.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
from mxnet.symbol.numpy.linalg import matmul as matmul
def max(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False, initial: Number | None=None) -> __Symbol: """The largest element over some axes. Every tie gets the whole gradient.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1.
    initial: A value that takes part beside the elements."""
def maximum(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``max(x1, x2)``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
may_share_memory = _shares_memory
def mean(a: ArrayLike, axis: AxesLike=None, dtype: DTypeLike | None=None, out: _Out=None, keepdims: _bool=False) -> __Symbol: """The mean over some axes.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1.

Example:
    >>> mx.np.mean(mx.np.array([[1, 2], [3, 4]]), axis=0).tolist()
    [2.0, 3.0]"""
def median(a: ArrayLike, axis: AxesLike=None, out: _Out=None, overwrite_input: _bool | None=None, keepdims: _bool=False) -> __Symbol: """The middle value, or the mean of the two in the middle.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    overwrite_input: A hint, which changes nothing.
    keepdims: Whether each reduced axis stays, with size 1."""
def meshgrid(*xi: ArrayLike, indexing: str='xy', sparse: _bool=False, copy: _bool=True) -> list[__Symbol]: """Each vector along an axis of its own, repeated along the others unless ``sparse``. The results are copies.

With ``indexing="xy"`` the first runs along the columns and the second along the rows; ``"ij"`` keeps the order.

Args:
    *xi: The arrays.
    copy: NumPy's switch for views. The results are copies either way."""
def min(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False, initial: Number | None=None) -> __Symbol: """The smallest element over some axes. Every tie gets the whole gradient.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1.
    initial: A value that takes part beside the elements."""
def min_scalar_type(*args: object, **kwargs: object) -> object: """NumPy's ``min_scalar_type``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def minimum(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``min(x1, x2)``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def mod(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``x1 % x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def modf(x: ArrayLike) -> tuple[__Symbol, __Symbol]: """The fractional and the whole part, both with the sign of ``x``.

Args:
    x: The input: an array, or anything that ``np.array`` takes."""
def moveaxis(a: ArrayLike, source: ShapeLike, destination: ShapeLike) -> __Symbol: """Move axes to new positions, and keep the others in order.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    source, destination: The axes to move, and the positions at which they end up."""
def msort(a: ArrayLike) -> __Symbol: """A copy sorted along the first axis.

Args:
    a: The input: an array, or anything that ``np.array`` takes."""
def multiply(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``x1 * x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
from mxnet.numpy.utils import nan as nan
def nan_to_num(x: object, copy: _bool=True, nan: float=0.0, posinf: float | None=None, neginf: float | None=None) -> __Symbol: """Replace NaN and the infinities, by default with zero and the extreme numbers; without ``copy``, in place.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    nan, posinf, neginf: What replaces NaN, and each infinity."""
def nanargmax(*args: object, **kwargs: object) -> object: """NumPy's ``nanargmax``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def nanargmin(*args: object, **kwargs: object) -> object: """NumPy's ``nanargmin``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def nancumprod(a: ArrayLike, *args: object, **kwargs: object) -> __Symbol: """``cumprod``, with NaN counted as 1.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    *args, **kwargs: The further arguments of the function that does not skip NaN."""
def nancumsum(a: ArrayLike, *args: object, **kwargs: object) -> __Symbol: """``cumsum``, with NaN counted as 0.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    *args, **kwargs: The further arguments of the function that does not skip NaN."""
def nanmax(*args: object, **kwargs: object) -> object: """NumPy's ``nanmax``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def nanmean(*args: object, **kwargs: object) -> object: """NumPy's ``nanmean``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def nanmedian(*args: object, **kwargs: object) -> object: """NumPy's ``nanmedian``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def nanmin(*args: object, **kwargs: object) -> object: """NumPy's ``nanmin``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def nanpercentile(*args: object, **kwargs: object) -> object: """NumPy's ``nanpercentile``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def nanprod(a: ArrayLike, *args: object, **kwargs: object) -> __Symbol: """``prod``, with NaN counted as 1.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    *args, **kwargs: The further arguments of the function that does not skip NaN."""
def nanquantile(*args: object, **kwargs: object) -> object: """NumPy's ``nanquantile``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def nanstd(*args: object, **kwargs: object) -> object: """NumPy's ``nanstd``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def nansum(a: ArrayLike, *args: object, **kwargs: object) -> __Symbol: """``sum``, with NaN counted as 0.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    *args, **kwargs: The further arguments of the function that does not skip NaN."""
def nanvar(*args: object, **kwargs: object) -> object: """NumPy's ``nanvar``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
from mxnet.numpy import ndarray as ndarray
from mxnet.numpy.shapes import ndim as ndim
def negative(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``-x``. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
from mxnet.numpy.utils import newaxis as newaxis
def nonzero(a: ArrayLike) -> tuple[__Symbol, ...]: """The indices of the elements that are not zero, a vector for each axis.

Args:
    a: The input: an array, or anything that ``np.array`` takes."""
def not_equal(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``x1 != x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
from mxnet.numpy.utils import numeric_dtypes as numeric_dtypes
def ones(shape: ShapeLike, dtype: DTypeLike | None=None, order: str='C', device: Device=None, **kwargs: object) -> __Symbol: """An array of ones.

Args:
    shape: The result's shape: a number, or a tuple.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    order: The order in which elements are counted: ``"C"``, with the last axis fastest.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.

Example:
    >>> mx.np.ones((1, 2)).tolist()
    [[1.0, 1.0]]"""
def ones_like(a: ArrayLike, dtype: DTypeLike | None=None, order: str='C', device: Device=None, out: ___Out=None, **kwargs: object) -> __Symbol: """An array of ones with the shape of ``a``, and by default its type.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    order: The order in which elements are counted: ``"C"``, with the last axis fastest.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
from mxnet.symbol.numpy.linalg import outer as outer
def packbits(*args: object, **kwargs: object) -> object: """NumPy's ``packbits``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def pad(x: ArrayLike, pad_width: ArrayLike | None=None, mode: str | Callable[..., object]='constant', **kwargs: object) -> __Symbol: """Pad the edges. NumPy computes it for ``mean``, ``median``, ``linear_ramp``, and options other than one value.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    pad_width: How much to add: one number, (before, after), or such a pair for each axis.
    mode: What fills the padding, such as ``"constant"``, ``"edge"``, ``"reflect"`` or ``"symmetric"``.
    **kwargs: NumPy's options for that mode, such as ``constant_values``."""
def partition(*args: object, **kwargs: object) -> object: """NumPy's ``partition``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def percentile(a: ArrayLike, q: ArrayLike, axis: AxesLike=None, out: _Out=None, overwrite_input: _bool | None=None, interpolation: str='linear', keepdims: _bool=False, **kwargs: object) -> __Symbol: """The values below which ``q`` in 100 of the elements lie. The input is never overwritten.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    overwrite_input: A hint, which changes nothing.
    interpolation: What to give between two elements: "linear", "lower", "higher", "midpoint" or "nearest".
    keepdims: Whether each reduced axis stays, with size 1."""
def permute_dims(a: ArrayLike, axes: Sequence[int] | None=None, out: __Out=None) -> __Symbol: """Reorder the axes; by default, reverse them.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axes: The axes, in their new order.
    out: An array to write the result to, which is then returned."""
from mxnet.numpy.utils import pi as pi
def piecewise(*args: object, **kwargs: object) -> object: """NumPy's ``piecewise``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def poly(*args: object, **kwargs: object) -> object: """NumPy's ``poly``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def polyadd(*args: object, **kwargs: object) -> object: """NumPy's ``polyadd``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def polydiv(*args: object, **kwargs: object) -> object: """NumPy's ``polydiv``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def polyfit(*args: object, **kwargs: object) -> object: """NumPy's ``polyfit``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def polyint(*args: object, **kwargs: object) -> object: """NumPy's ``polyint``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def polymul(*args: object, **kwargs: object) -> object: """NumPy's ``polymul``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def polysub(*args: object, **kwargs: object) -> object: """NumPy's ``polysub``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def polyval(p: ArrayLike, x: ArrayLike) -> __Symbol: """The polynomial with coefficients ``p``, highest first, at ``x``.

Args:
    x: The input: an array, or anything that ``np.array`` takes."""
def positive(x: object, out: Out=None, **kwargs: object) -> __Symbol: """``+x``, which is a copy.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def pow(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``x1 ** x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def power(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``x1 ** x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def prod(a: ArrayLike, axis: AxesLike=None, dtype: DTypeLike | None=None, out: _Out | _bool=None, keepdims: _bool=False, initial: Number | None=None, where: ArrayLike | None=None) -> __Symbol: """The product over some axes.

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
def product(a: ArrayLike, axis: AxesLike=None, dtype: DTypeLike | None=None, out: _Out | _bool=None, keepdims: _bool=False, initial: Number | None=None, where: ArrayLike | None=None) -> __Symbol: """The product over some axes.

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
from mxnet.numpy.type_functions import promote_types as promote_types
def ptp(a: ArrayLike, axis: AxesLike=None, out: _Out=None, keepdims: _bool=False) -> __Symbol: """The largest element less the smallest.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1."""
def quantile(a: ArrayLike, q: ArrayLike, axis: AxesLike=None, out: _Out=None, overwrite_input: _bool | None=None, interpolation: str='linear', keepdims: _bool=False, **kwargs: object) -> __Symbol: """The values below which ``q`` in 1 of the elements lie. The input is never overwritten.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    overwrite_input: A hint, which changes nothing.
    interpolation: What to give between two elements: "linear", "lower", "higher", "midpoint" or "nearest".
    keepdims: Whether each reduced axis stays, with size 1."""
def rad2deg(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """Radians as degrees. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def radians(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """Degrees as radians. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
from mxnet.symbol.numpy import random as random
def ravel(x: ArrayLike, order: str='C') -> __Symbol: """The elements as a vector.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    order: The order in which elements are counted: ``"C"``, with the last axis fastest."""
def real(val: ArrayLike) -> __Symbol: """The real part, which is a copy, as there are no complex arrays.

Args:
    val: The input: an array, or anything that ``np.array`` takes."""
def reciprocal(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``1 / x``, in the type of ``x``. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def remainder(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``x1 % x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def repeat(a: ArrayLike, repeats: ArrayLike, axis: int | None=None) -> __Symbol: """Repeat each element, along an axis or in the flat array: all equally often, or each by its own count.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    repeats: How often to repeat each element.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last."""
def reshape(a: ArrayLike, newshape: ShapeLike, order: str='C', out: __Out=None, **kwargs: object) -> __Symbol: """Give the same elements another shape, in which one dimension may be -1. ``npx.reshape``'s codes work too.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    newshape: The result's shape: a number, or a tuple.
    order: The order in which elements are counted: ``"C"``, with the last axis fastest.
    out: An array to write the result to, which is then returned."""
def resize(a: ArrayLike, new_shape: ShapeLike) -> __Symbol: """Fill a new shape with the elements, over and over if they are too few.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    new_shape: The result's shape: a number, or a tuple."""
from mxnet.numpy.type_functions import result_type as result_type
def right_shift(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``x1 >> x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def rint(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The nearest integer; ties go to the even one. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def roll(a: ArrayLike, shift: ShapeLike, axis: AxesLike=None) -> __Symbol: """Shift elements along axes, or through the flat array. Those that leave at one end enter at the other.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    shift: By how many places, for each axis.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last."""
def rollaxis(a: ArrayLike, axis: int, start: int=0) -> __Symbol: """Move an axis to just before the one at ``start``.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last."""
def roots(*args: object, **kwargs: object) -> object: """NumPy's ``roots``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def rot90(m: ArrayLike, k: int=1, axes: Sequence[int]=(0, 1)) -> __Symbol: """Turn by ``k`` right angles, from the first of ``axes`` towards the second.

Args:
    m: The input: an array, or anything that ``np.array`` takes.
    k: The number of quarter turns.
    axes: The two axes of the plane to turn in."""
def round(x: object, decimals: int=0, out: Out=None) -> __Symbol: """Round to a number of decimal places; ties go to the even digit.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    decimals: The number of decimal places to keep; a negative one rounds to tens, hundreds and so on.
    out: An array to write the result to, which is then returned."""
def round_(x: object, decimals: int=0, out: Out=None) -> __Symbol: """Round to a number of decimal places; ties go to the even digit.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    decimals: The number of decimal places to keep; a negative one rounds to tens, hundreds and so on.
    out: An array to write the result to, which is then returned."""
def row_stack(arrays: Iterable[ArrayLike], out: __Out=None, **kwargs: object) -> __Symbol: """Join arrays along the first axis; vectors become rows.

Args:
    arrays: A list or tuple of arrays.
    out: An array to write the result to, which is then returned."""
def searchsorted(a: ArrayLike, v: ArrayLike, side: str='left', sorter: ArrayLike | None=None) -> __Symbol: """Where in a sorted vector, or one that the indices ``sorter`` sort, each of ``v`` would be inserted.

Args:
    a, v: The input: an array, or anything that ``np.array`` takes.
    side: Whether a value goes to the ``"left"`` or the ``"right"`` of its equals."""
def select(*args: object, **kwargs: object) -> object: """NumPy's ``select``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
from mxnet.numpy.arrayprint import set_printoptions as set_printoptions
def setdiff1d(*args: object, **kwargs: object) -> object: """NumPy's ``setdiff1d``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def setxor1d(*args: object, **kwargs: object) -> object: """NumPy's ``setxor1d``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
from mxnet.numpy.shapes import shape as shape
from mxnet.numpy.searching import shares_memory as shares_memory
def sign(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """-1, 0 or 1, by the sign. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def signbit(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """True where the sign bit is set. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def sin(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The sine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default.

Example:
    >>> mx.np.sin(mx.np.array([0, mx.np.pi / 2])).round(3).tolist()
    [0.0, 1.0]"""
def sinh(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The hyperbolic sine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
from mxnet.numpy.shapes import size as size
def sometrue(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False) -> __Symbol: """Whether an element is not zero, over some axes.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1."""
def sort(a: ArrayLike, axis: int | None=-1, descending: _bool | str=False, stable: _bool=True, *, kind: str | None=None, order: None=None) -> __Symbol: """A sorted copy. Every ``kind`` of sort is the same, stable one.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last.
    descending: Whether the largest comes first.
    stable, kind: NumPy's choice of algorithm. The sort is always stable.
    order: For arrays with fields, of which there are none."""
def spacing(*args: object, **kwargs: object) -> object: """NumPy's ``spacing``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def split(ary: ArrayLike, indices_or_sections: ShapeLike, axis: int=0) -> list[__Symbol]: """Split into a number of equal parts, or before each of some indices.

Args:
    ary: The input: an array, or anything that ``np.array`` takes.
    indices_or_sections: The number of parts, or the indices before which to cut.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last."""
def sqrt(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The square root. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default.

Example:
    >>> mx.np.sqrt(mx.np.array([4, 9])).tolist()
    [2.0, 3.0]"""
def square(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``x * x``. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default.

Example:
    >>> mx.np.square(mx.np.array([-2, 3])).tolist()
    [4.0, 9.0]"""
def squeeze(a: ArrayLike, axis: AxesLike=None, out: __Out=None) -> __Symbol: """Drop dimensions of 1: all of them, or those given.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last.
    out: An array to write the result to, which is then returned.

Example:
    >>> mx.np.squeeze(mx.np.ones((1, 3, 1)), axis=2).shape
    (1, 3)"""
def stack(arrays: Iterable[ArrayLike], axis: int=0, out: __Out=None) -> __Symbol: """Join arrays of one shape along a new axis.

Args:
    arrays: A list or tuple of arrays.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last.
    out: An array to write the result to, which is then returned."""
def std(a: ArrayLike, axis: AxesLike=None, dtype: DTypeLike | None=None, out: _Out | _bool=None, ddof: int=0, keepdims: _bool=False, **kwargs: object) -> __Symbol: """The standard deviation, with ``ddof`` less than the count for a divisor.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    out: An array to write the result to, which is then returned.
    ddof: What is taken from the number of elements in the divisor: 1 gives the unbiased variance.
    keepdims: Whether each reduced axis stays, with size 1."""
def subtract(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``x1 - x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def sum(a: ArrayLike, axis: AxesLike=None, dtype: DTypeLike | None=None, out: _Out | _bool=None, keepdims: _bool=False, initial: Number | None=None, where: ArrayLike | None=None) -> __Symbol: """The sum over some axes.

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
def swapaxes(a: ArrayLike, axis1: int, axis2: int) -> __Symbol: """Exchange two axes.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis1, axis2: The two axes."""
def take(a: ArrayLike, indices: ArrayLike, axis: int | None=None, mode: str='raise', out: _____Out=None) -> __Symbol: """The elements at some indices, along an axis or in the flat array. One out of range may ``clip`` or ``wrap``.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    indices: The positions, as integers.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last.
    mode: What becomes of an index out of range: ``"raise"``, ``"clip"`` or ``"wrap"``.
    out: An array to write the result to, which is then returned."""
def take_along_axis(arr: ArrayLike, indices: ArrayLike, axis: int | None=-1) -> __Symbol: """From each line along ``axis``, the elements at that line's indices.

Args:
    arr: The input: an array, or anything that ``np.array`` takes.
    indices: The positions, as integers.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last."""
def tan(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The tangent. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def tanh(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The hyperbolic tangent. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
from mxnet.symbol.numpy.linalg import tensordot as tensordot
def tile(A: ArrayLike, reps: ShapeLike) -> __Symbol: """Repeat the whole array along each axis.

Args:
    A: The input: an array, or anything that ``np.array`` takes.
    reps: How often to repeat the array along each axis, counted from the last."""
def trace(a: ArrayLike, offset: int=0, axis1: int=0, axis2: int=1, out: ____Out=None) -> __Symbol: """The sum of a diagonal of the plane of two axes.

Args:
    a: The input.
    offset: How far above the main diagonal; a negative one is below.
    axis1, axis2: The two axes.
    out: An array to write the result to, which is then returned."""
def transpose(a: ArrayLike, axes: Sequence[int] | None=None, out: __Out=None) -> __Symbol: """Reorder the axes; by default, reverse them.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axes: The axes, in their new order.
    out: An array to write the result to, which is then returned."""
def trapezoid(*args: object, **kwargs: object) -> object: """NumPy's ``trapezoid``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def trapz(*args: object, **kwargs: object) -> object: """NumPy's ``trapz``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def tri(N: int, M: int | None=None, k: int=0, dtype: DTypeLike | None=None, device: Device=None, order: str='C', **kwargs: object) -> __Symbol: """An ``N`` by ``M`` matrix with ones on and below diagonal ``k``.

Args:
    M: The number of columns; by default, as many as there are rows.
    k: How far above the main diagonal; a negative one is below.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    order: The order in which elements are counted: ``"C"``, with the last axis fastest."""
def tril(m: ArrayLike, k: int=0, out: __Out=None, **kwargs: object) -> __Symbol: """Set what is above diagonal ``k`` to zero.

Args:
    m: The input: an array, or anything that ``np.array`` takes.
    k: How far above the main diagonal; a negative one is below.
    out: An array to write the result to, which is then returned."""
def tril_indices(n: int, k: int=0, m: int | None=None, device: Device=None, **kwargs: object) -> tuple[__Symbol, ...]: """The rows and the columns of an ``n`` by ``m`` matrix's elements on and below diagonal ``k``.

Args:
    n: The number of rows.
    k: How far above the main diagonal; a negative one is below.
    m: The number of columns; by default, as many as there are rows.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
def tril_indices_from(arr: __Symbol, k: int=0) -> tuple[__Symbol, ...]: """``tril_indices`` for a matrix's shape.

Args:
    arr: The input: an array, or anything that ``np.array`` takes.
    k: How far above the main diagonal; a negative one is below."""
def trim_zeros(*args: object, **kwargs: object) -> object: """NumPy's ``trim_zeros``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def triu(m: ArrayLike, k: int=0, out: __Out=None, **kwargs: object) -> __Symbol: """Set what is below diagonal ``k`` to zero.

Args:
    m: The input: an array, or anything that ``np.array`` takes.
    k: How far above the main diagonal; a negative one is below.
    out: An array to write the result to, which is then returned."""
def triu_indices(n: int, k: int=0, m: int | None=None, device: Device=None, **kwargs: object) -> tuple[__Symbol, ...]: """The rows and the columns of an ``n`` by ``m`` matrix's elements on and above diagonal ``k``.

Args:
    n: The number of rows.
    k: How far above the main diagonal; a negative one is below.
    m: The number of columns; by default, as many as there are rows.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
def triu_indices_from(arr: __Symbol, k: int=0) -> tuple[__Symbol, ...]: """``triu_indices`` for a matrix's shape.

Args:
    arr: The input: an array, or anything that ``np.array`` takes.
    k: How far above the main diagonal; a negative one is below."""
def true_divide(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """``x1 / x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def trunc(x: ArrayLike, out: Out=None, **kwargs: object) -> __Symbol: """The nearest integer towards zero. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
from mxnet.numpy.utils import uint16 as uint16
from mxnet.numpy.utils import uint32 as uint32
from mxnet.numpy.utils import uint64 as uint64
from mxnet.numpy.utils import uint8 as uint8
def union1d(*args: object, **kwargs: object) -> object: """NumPy's ``union1d``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
from mxnet.numpy.searching import unique as unique
from mxnet.numpy.set_functions import unique_all as unique_all
from mxnet.numpy.set_functions import unique_counts as unique_counts
from mxnet.numpy.set_functions import unique_inverse as unique_inverse
def unique_values(x: ArrayLike) -> __Symbol: """The different elements, sorted.

Args:
    x: The input: an array, or anything that ``np.array`` takes."""
def unpackbits(*args: object, **kwargs: object) -> object: """NumPy's ``unpackbits``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def unravel_index(indices: object, shape: ShapeLike, order: Literal['C', 'F']='C') -> tuple[__Symbol, ...]: """Turn positions in a flat array of this shape into indices, an array for each axis.

Args:
    indices: The positions, as integers.
    shape: The shape of the array that the positions are in.
    order: The order in which elements are counted: ``"C"``, with the last axis fastest."""
def unwrap(*args: object, **kwargs: object) -> object: """NumPy's ``unwrap``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def vander(*args: object, **kwargs: object) -> object: """NumPy's ``vander``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def var(a: ArrayLike, axis: AxesLike=None, dtype: DTypeLike | None=None, out: _Out | _bool=None, ddof: int=0, keepdims: _bool=False, **kwargs: object) -> __Symbol: """The variance, with ``ddof`` less than the count for a divisor.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    out: An array to write the result to, which is then returned.
    ddof: What is taken from the number of elements in the divisor: 1 gives the unbiased variance.
    keepdims: Whether each reduced axis stays, with size 1."""
def vdot(a: ArrayLike, b: ArrayLike) -> __Symbol: """The dot product of the flattened arrays.

Args:
    a, b: The operands: arrays, or anything that ``np.array`` takes."""
def vsplit(ary: ArrayLike, indices_or_sections: ShapeLike) -> list[__Symbol]: """``split`` along axis 0.

Args:
    ary: The input: an array, or anything that ``np.array`` takes.
    indices_or_sections: The number of parts, or the indices before which to cut."""
def vstack(arrays: Iterable[ArrayLike], out: __Out=None, **kwargs: object) -> __Symbol: """Join arrays along the first axis; vectors become rows.

Args:
    arrays: A list or tuple of arrays.
    out: An array to write the result to, which is then returned."""
def where(condition: ArrayLike, x: ArrayLike | None=None, y: ArrayLike | None=None) -> __Symbol | Any: """``x`` where the condition is not zero, and ``y`` elsewhere. With neither, ``nonzero(condition)``.

Args:
    x: The input: an array, or anything that ``np.array`` takes."""
def zeros(shape: ShapeLike, dtype: DTypeLike | None=None, order: str='C', device: Device=None, **kwargs: object) -> __Symbol: """An array of zeros.

Args:
    shape: The result's shape: a number, or a tuple.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    order: The order in which elements are counted: ``"C"``, with the last axis fastest.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.

Example:
    >>> mx.np.zeros((1, 2)).tolist()
    [[0.0, 0.0]]"""
def zeros_like(a: ArrayLike, dtype: DTypeLike | None=None, order: str='C', device: Device=None, out: ___Out=None, **kwargs: object) -> __Symbol: """An array of zeros with the shape of ``a``, and by default its type.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    order: The order in which elements are counted: ``"C"``, with the last axis fastest.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
