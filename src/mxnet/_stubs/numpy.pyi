# Written by tools/write_stubs.py.
from builtins import bool as _bool
from collections.abc import Sequence
from mixtape.core.context import Context
from mixtape.core.dtypes import DTypeLike
from mxnet._types import ArrayLike, AxesLike, Number, ShapeLike
from mxnet.numpy import ndarray
from mxnet.numpy.creation import Device, Out as ___Out
from mxnet.numpy.editing import Callable
from mxnet.numpy.fallback import onp
from mxnet.numpy.reductions import Out as _Out
from mxnet.numpy.searching import shares_memory as _shares_memory
from mxnet.numpy.shapes import Iterable, Out as __Out, concatenate as _concatenate, transpose as _transpose
from mxnet.numpy.ufuncs import Out, around as _around
from typing import Any
from mxnet.numpy.utils import NAN as NAN
from mxnet.numpy.utils import NINF as NINF
from mxnet.numpy.utils import NZERO as NZERO
from mxnet.numpy.utils import NaN as NaN
from mxnet.numpy.utils import PINF as PINF
from mxnet.numpy.utils import PZERO as PZERO
from mxnet.numpy import _symbol as _symbol
def abs(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The absolute value. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def absolute(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The absolute value. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def acos(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The inverse cosine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def acosh(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The inverse hyperbolic cosine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def add(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 + x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def all(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False) -> ndarray: """Whether no element is zero, over some axes.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1."""
def allclose(*args: object, **kwargs: object) -> object: """NumPy's ``allclose``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def alltrue(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False) -> ndarray: """Whether no element is zero, over some axes.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1."""
def amax(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False, initial: Number | None=None) -> ndarray: """The largest element over some axes. Every tie gets the whole gradient.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1.
    initial: A value that takes part beside the elements."""
def amin(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False, initial: Number | None=None) -> ndarray: """The smallest element over some axes. Every tie gets the whole gradient.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1.
    initial: A value that takes part beside the elements."""
def any(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False) -> ndarray: """Whether an element is not zero, over some axes.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1."""
from mxnet.numpy.shapes import append as append
def apply_along_axis(*args: object, **kwargs: object) -> object: """NumPy's ``apply_along_axis``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def apply_over_axes(*args: object, **kwargs: object) -> object: """NumPy's ``apply_over_axes``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def arange(start: Number | ndarray, stop: Number | ndarray | None=None, step: Number | ndarray=1, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> ndarray: """Numbers from ``start`` up to ``stop`` (or from 0 up to ``start``), ``step`` apart.

The result is a vector, by default of floats even if the arguments are integers.

Args:
    start, stop: The first number, and where the numbers end.
    step: The distance between the numbers.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.

Example:
    >>> mx.np.arange(1, 7, 2).tolist()
    [1.0, 3.0, 5.0]"""
def arccos(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The inverse cosine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def arccosh(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The inverse hyperbolic cosine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def arcsin(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The inverse sine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def arcsinh(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The inverse hyperbolic sine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def arctan(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The inverse tangent. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def arctan2(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``math.atan2(x1, x2)``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def arctanh(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The inverse hyperbolic tangent. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def argmax(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False) -> ndarray: """The index of the first largest element, along an axis or in the flat array.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1."""
def argmin(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False) -> ndarray: """The index of the first smallest element, along an axis or in the flat array.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1."""
def argpartition(*args: object, **kwargs: object) -> object: """NumPy's ``argpartition``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def argsort(a: ArrayLike, axis: int | None=-1, descending: _bool | str=False, stable: _bool=True, *, kind: str | None=None, order: None=None) -> ndarray: """The indices that sort an array. Equal elements always keep their order.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last.
    descending: Whether the largest comes first.
    stable, kind: NumPy's choice of algorithm. The sort is always stable.
    order: For arrays with fields, of which there are none."""
from mxnet.numpy.searching import argwhere as argwhere
from mxnet.numpy.ufuncs import around as around
def array(object: ArrayLike, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> ndarray: """Copy data into a new array. Lists and numbers give the default float, and an ``ndarray`` keeps its type.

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
from mxnet.numpy.shapes import array_split as array_split
def asarray(obj: ArrayLike, dtype: DTypeLike | None=None, device: Device=None, copy: _bool | None=None, **kwargs: object) -> ndarray: """Like ``array``, but an array that needs no conversion is returned itself, and a lone number keeps its kind.

Args:
    obj: The values: an array of any kind, nested lists, or a number.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    copy: Whether to copy even where nothing needs converting."""
def asin(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The inverse sine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def asinh(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The inverse hyperbolic sine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def atan(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The inverse tangent. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def atan2(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``math.atan2(x1, x2)``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def atanh(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The inverse hyperbolic tangent. It applies to each element, and the shape stays.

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
from mxnet.numpy.searching import bincount as bincount
def bitwise_and(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 & x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def bitwise_invert(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``~x``. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def bitwise_left_shift(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 << x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def bitwise_not(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``~x``. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def bitwise_or(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 | x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def bitwise_right_shift(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 >> x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def bitwise_xor(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 ^ x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def blackman(M: int, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> ndarray: """The Blackman window of ``M`` points.

Args:
    M: The number of columns; by default, as many as there are rows.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
from mxnet.numpy.utils import bool as bool
from mxnet.numpy.utils import bool_ as bool_
from mxnet.numpy.utils import boolean_dtypes as boolean_dtypes
from mxnet.numpy.stride_tricks import broadcast_arrays as broadcast_arrays
from mxnet.numpy.shapes import broadcast_to as broadcast_to
from mxnet.numpy.type_functions import can_cast as can_cast
def cbrt(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The real cube root. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def ceil(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The nearest integer above. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def choose(*args: object, **kwargs: object) -> object: """NumPy's ``choose``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
from mxnet.numpy.ufuncs import clip as clip
def column_stack(arrays: Iterable[ArrayLike], out: __Out=None, **kwargs: object) -> ndarray: """Join vectors and matrices as columns.

Args:
    arrays: A list or tuple of arrays.
    out: An array to write the result to, which is then returned."""
def compress(*args: object, **kwargs: object) -> object: """NumPy's ``compress``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
concat = _concatenate
from mxnet.numpy.shapes import concatenate as concatenate
def convolve(*args: object, **kwargs: object) -> object: """NumPy's ``convolve``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
from mxnet.numpy.creation import copy as copy
def copysign(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``math.copysign(x1, x2)``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def corrcoef(*args: object, **kwargs: object) -> object: """NumPy's ``corrcoef``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def correlate(*args: object, **kwargs: object) -> object: """NumPy's ``correlate``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def cos(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The cosine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def cosh(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The hyperbolic cosine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
from mxnet.numpy.reductions import count_nonzero as count_nonzero
def cov(*args: object, **kwargs: object) -> object: """NumPy's ``cov``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
from mxnet.numpy.products import cross as cross
def cumprod(a: ArrayLike, axis: int | None=None, dtype: DTypeLike | None=None, out: _Out=None) -> ndarray: """The running product, along an axis or through the flat array.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    out: An array to write the result to, which is then returned."""
def cumsum(a: ArrayLike, axis: int | None=None, dtype: DTypeLike | None=None, out: _Out=None) -> ndarray: """The running sum, along an axis or through the flat array.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    out: An array to write the result to, which is then returned."""
def deg2rad(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """Degrees as radians. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def degrees(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """Radians as degrees. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
from mxnet.numpy.editing import delete as delete
def diag(m: ArrayLike, k: int=0, out: __Out=None, **kwargs: object) -> ndarray: """Diagonal ``k`` of a matrix, or the matrix that has a vector there.

Args:
    m: The input: an array, or anything that ``np.array`` takes.
    k: How far above the main diagonal; a negative one is below.
    out: An array to write the result to, which is then returned."""
from mxnet.numpy.searching import diag_indices_from as diag_indices_from
def diagflat(m: ArrayLike, k: int=0, out: __Out=None, **kwargs: object) -> ndarray: """The matrix with all the elements on diagonal ``k``.

Args:
    m: The input: an array, or anything that ``np.array`` takes.
    k: How far above the main diagonal; a negative one is below.
    out: An array to write the result to, which is then returned."""
from mxnet.numpy.shapes import diagonal as diagonal
from mxnet.numpy.editing import diff as diff
def digitize(*args: object, **kwargs: object) -> object: """NumPy's ``digitize``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def divide(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 / x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
from mxnet.numpy.ufuncs import divmod as divmod
from mxnet.numpy.products import dot as dot
def dsplit(ary: ArrayLike, indices_or_sections: ShapeLike) -> list[ndarray]: """``split`` along axis 2.

Args:
    ary: The input: an array, or anything that ``np.array`` takes.
    indices_or_sections: The number of parts, or the indices before which to cut."""
def dstack(arrays: Iterable[ArrayLike], out: __Out=None, **kwargs: object) -> ndarray: """Join arrays along the third axis.

Args:
    arrays: A list or tuple of arrays.
    out: An array to write the result to, which is then returned."""
from mxnet.numpy.utils import dtype as dtype
from mxnet.numpy.utils import e as e
from mxnet.numpy.editing import ediff1d as ediff1d
from mxnet.numpy.products import einsum as einsum
def empty(shape: ShapeLike, dtype: DTypeLike | None=None, order: str='C', device: Device=None, **kwargs: object) -> ndarray: """An array whose values are not specified.

Args:
    shape: The result's shape: a number, or a tuple.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    order: The order in which elements are counted: ``"C"``, with the last axis fastest.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
def empty_like(prototype: ndarray, dtype: DTypeLike | None=None, device: object=None, order: str='C', subok: _bool=False, shape: ShapeLike | None=None, **kwargs: object) -> ndarray: """An array like ``prototype`` whose values are not specified.

Args:
    prototype: The input: an array, or anything that ``np.array`` takes.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    order: The order in which elements are counted: ``"C"``, with the last axis fastest.
    subok: NumPy's switch for subclasses, of which there are none.
    shape: The result's shape: a number, or a tuple."""
def equal(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 == x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def exp(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``e ** x``. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default.

Example:
    >>> mx.np.exp(mx.np.array([0, 3])).round().tolist()
    [1.0, 20.0]"""
def exp2(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``2 ** x``. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
from mxnet.numpy.shapes import expand_dims as expand_dims
def expm1(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``exp(x) - 1``, exact near zero. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def extract(*args: object, **kwargs: object) -> object: """NumPy's ``extract``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def eye(N: int, M: int | None=None, k: int=0, dtype: DTypeLike | None=None, device: Device=None, order: str='C', **kwargs: object) -> ndarray: """An ``N`` by ``M`` matrix with ones on diagonal ``k``.

Args:
    M: The number of columns; by default, as many as there are rows.
    k: How far above the main diagonal; a negative one is below.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    order: The order in which elements are counted: ``"C"``, with the last axis fastest."""
def fabs(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The absolute value. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
from mxnet.numpy.editing import fill_diagonal as fill_diagonal
from mxnet.numpy.type_functions import finfo as finfo
def fix(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The nearest integer towards zero. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
from mxnet.numpy.searching import flatnonzero as flatnonzero
from mxnet.numpy.shapes import flip as flip
from mxnet.numpy.shapes import fliplr as fliplr
from mxnet.numpy.shapes import flipud as flipud
from mxnet.numpy.utils import float16 as float16
from mxnet.numpy.utils import float32 as float32
from mxnet.numpy.utils import float64 as float64
from mxnet.numpy.ufuncs import float_power as float_power
from mxnet.numpy.utils import floating_dtypes as floating_dtypes
def floor(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The nearest integer below. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def floor_divide(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 // x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def fmax(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``max(x1, x2), ignoring NaN``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def fmin(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``min(x1, x2), ignoring NaN``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def fmod(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``math.fmod(x1, x2)``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def frexp(*args: object, **kwargs: object) -> object: """NumPy's ``frexp``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
from mxnet.numpy.creation import from_dlpack as from_dlpack
def full(shape: ShapeLike, fill_value: ArrayLike, dtype: DTypeLike | None=None, order: str='C', device: Device=None, out: ___Out=None, **kwargs: object) -> ndarray: """An array in which every element is ``fill_value``, which may itself be an array to broadcast.

Args:
    shape: The result's shape: a number, or a tuple.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    order: The order in which elements are counted: ``"C"``, with the last axis fastest.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
def full_like(a: ArrayLike, fill_value: ArrayLike, dtype: DTypeLike | None=None, order: str='C', device: Device=None, out: ___Out=None, **kwargs: object) -> ndarray: """An array with the shape of ``a``, and by default its type, in which every element is ``fill_value``.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    order: The order in which elements are counted: ``"C"``, with the last axis fastest.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
def gcd(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``math.gcd(x1, x2)``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def genfromtxt(*args: object, device: Context | None=None, **kwargs: object) -> ndarray: """Read a table of numbers with NumPy's ``genfromtxt``, which takes the other arguments.

Args:
    *args: The arguments of ``numpy.genfromtxt``, such as the file and ``delimiter``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    **kwargs: The arguments of ``numpy.genfromtxt``, such as the file and ``delimiter``."""
def gradient(*args: object, **kwargs: object) -> object: """NumPy's ``gradient``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def greater(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 > x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def greater_equal(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 >= x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def hamming(M: int, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> ndarray: """The Hamming window of ``M`` points.

Args:
    M: The number of columns; by default, as many as there are rows.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
def hanning(M: int, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> ndarray: """The Hanning window of ``M`` points.

Args:
    M: The number of columns; by default, as many as there are rows.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
def heaviside(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x2 if x1 == 0 else x1 > 0``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
from mxnet.numpy.searching import histogram as histogram
def histogram2d(*args: object, **kwargs: object) -> object: """NumPy's ``histogram2d``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def histogram_bin_edges(*args: object, **kwargs: object) -> object: """NumPy's ``histogram_bin_edges``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def histogramdd(*args: object, **kwargs: object) -> object: """NumPy's ``histogramdd``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def hsplit(ary: ArrayLike, indices_or_sections: ShapeLike) -> list[ndarray]: """``split`` along axis 1.

Args:
    ary: The input: an array, or anything that ``np.array`` takes.
    indices_or_sections: The number of parts, or the indices before which to cut."""
def hstack(arrays: Iterable[ArrayLike], out: __Out=None, **kwargs: object) -> ndarray: """Join arrays along the second axis, or vectors end to end.

Args:
    arrays: A list or tuple of arrays.
    out: An array to write the result to, which is then returned."""
def hypot(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``math.hypot(x1, x2)``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def i0(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The modified Bessel function of the first kind and order 0. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def identity(n: int, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> ndarray: """The identity matrix.

Args:
    n: The number of rows.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
from mxnet.numpy.type_functions import iinfo as iinfo
def in1d(ar1: onp.ndarray, ar2: onp.ndarray, assume_unique: _bool=False, invert: _bool=False, **kwargs: object) -> onp.ndarray: """NumPy's ``in1d``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def indices(dimensions: Sequence[int], dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> ndarray: """For each axis of a grid, every point's index along it.

Args:
    dimensions: The grid's shape.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
from mxnet.numpy.utils import inf as inf
from mxnet.numpy.products import inner as inner
from mxnet.numpy.editing import insert as insert
from mxnet.numpy.utils import int16 as int16
from mxnet.numpy.utils import int32 as int32
from mxnet.numpy.utils import int64 as int64
from mxnet.numpy.utils import int8 as int8
from mxnet.numpy.utils import integer_dtypes as integer_dtypes
from mxnet.numpy.searching import interp as interp
def intersect1d(*args: object, **kwargs: object) -> object: """NumPy's ``intersect1d``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def invert(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``~x``. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
from mxnet.numpy.ufuncs import isclose as isclose
def isfinite(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """True where the input is neither infinite nor NaN. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def isin(*args: object, **kwargs: object) -> object: """NumPy's ``isin``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def isinf(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """True where the input is infinite. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def isnan(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """True where the input is NaN. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def isneginf(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """True where the input is negative infinity. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def isposinf(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """True where the input is positive infinity. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def ix_(*args: object, **kwargs: object) -> object: """NumPy's ``ix_``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
from mxnet.numpy.products import kron as kron
def lcm(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``math.lcm(x1, x2)``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def ldexp(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 * 2 ** x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def left_shift(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 << x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def less(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 < x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def less_equal(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 <= x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def lexsort(*args: object, **kwargs: object) -> object: """NumPy's ``lexsort``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def linspace(start: object, stop: object, num: int=50, endpoint: _bool=True, retstep: _bool=False, dtype: DTypeLike | None=None, axis: int=0, device: Device=None, **kwargs: object) -> ndarray | Any: """``num`` evenly spaced numbers, along ``axis`` if the ends are arrays. ``retstep`` adds the spacing.

Args:
    start, stop: The first number, and where the numbers end.
    endpoint: Whether ``stop`` is the last number.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
def log(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The logarithm to base e. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default.

Example:
    >>> mx.np.log(mx.np.array([1, 20])).round().tolist()
    [0.0, 3.0]"""
def log10(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The logarithm to base 10. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def log1p(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``log(1 + x)``, exact near zero. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def log2(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The logarithm to base 2. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def logaddexp(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``log(exp(x1) + exp(x2))``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def logical_and(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``bool(x1 and x2)``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def logical_not(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """True where the input is zero. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def logical_or(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``bool(x1 or x2)``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def logical_xor(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``bool(x1) != bool(x2)``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def logspace(start: ArrayLike, stop: ArrayLike, num: int=50, endpoint: _bool=True, base: float=10.0, dtype: DTypeLike | None=None, axis: int=0, device: Device=None, **kwargs: object) -> ndarray: """``base`` to the power of ``num`` evenly spaced numbers.

Args:
    start, stop: The first number, and where the numbers end.
    endpoint: Whether ``stop`` is the last number.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
from mxnet.numpy.products import matmul as matmul
def max(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False, initial: Number | None=None) -> ndarray: """The largest element over some axes. Every tie gets the whole gradient.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1.
    initial: A value that takes part beside the elements."""
def maximum(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``max(x1, x2)``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
may_share_memory = _shares_memory
from mxnet.numpy.reductions import mean as mean
from mxnet.numpy.reductions import median as median
from mxnet.numpy.function_base import meshgrid as meshgrid
def min(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False, initial: Number | None=None) -> ndarray: """The smallest element over some axes. Every tie gets the whole gradient.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1.
    initial: A value that takes part beside the elements."""
def min_scalar_type(*args: object, **kwargs: object) -> object: """NumPy's ``min_scalar_type``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def minimum(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``min(x1, x2)``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def mod(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 % x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
from mxnet.numpy.ufuncs import modf as modf
from mxnet.numpy.shapes import moveaxis as moveaxis
from mxnet.numpy.searching import msort as msort
def multiply(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 * x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
from mxnet.numpy.utils import nan as nan
from mxnet.numpy.ufuncs import nan_to_num as nan_to_num
def nanargmax(*args: object, **kwargs: object) -> object: """NumPy's ``nanargmax``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def nanargmin(*args: object, **kwargs: object) -> object: """NumPy's ``nanargmin``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def nancumprod(a: ArrayLike, *args: object, **kwargs: object) -> ndarray: """``cumprod``, with NaN counted as 1.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    *args, **kwargs: The further arguments of the function that does not skip NaN."""
def nancumsum(a: ArrayLike, *args: object, **kwargs: object) -> ndarray: """``cumsum``, with NaN counted as 0.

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
def nanprod(a: ArrayLike, *args: object, **kwargs: object) -> ndarray: """``prod``, with NaN counted as 1.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    *args, **kwargs: The further arguments of the function that does not skip NaN."""
def nanquantile(*args: object, **kwargs: object) -> object: """NumPy's ``nanquantile``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def nanstd(*args: object, **kwargs: object) -> object: """NumPy's ``nanstd``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def nansum(a: ArrayLike, *args: object, **kwargs: object) -> ndarray: """``sum``, with NaN counted as 0.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    *args, **kwargs: The further arguments of the function that does not skip NaN."""
def nanvar(*args: object, **kwargs: object) -> object: """NumPy's ``nanvar``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
from mxnet.numpy.shapes import ndim as ndim
def negative(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``-x``. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
from mxnet.numpy.utils import newaxis as newaxis
from mxnet.numpy.searching import nonzero as nonzero
def not_equal(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 != x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
from mxnet.numpy.utils import numeric_dtypes as numeric_dtypes
def ones(shape: ShapeLike, dtype: DTypeLike | None=None, order: str='C', device: Device=None, **kwargs: object) -> ndarray: """An array of ones.

Args:
    shape: The result's shape: a number, or a tuple.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    order: The order in which elements are counted: ``"C"``, with the last axis fastest.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.

Example:
    >>> mx.np.ones((1, 2)).tolist()
    [[1.0, 1.0]]"""
def ones_like(a: ArrayLike, dtype: DTypeLike | None=None, order: str='C', device: Device=None, out: ___Out=None, **kwargs: object) -> ndarray: """An array of ones with the shape of ``a``, and by default its type.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    order: The order in which elements are counted: ``"C"``, with the last axis fastest.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
from mxnet.numpy.products import outer as outer
def packbits(*args: object, **kwargs: object) -> object: """NumPy's ``packbits``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def pad(x: ArrayLike, pad_width: ArrayLike | None=None, mode: str | Callable[..., object]='constant', **kwargs: object) -> ndarray: """Pad the edges. NumPy computes it for ``mean``, ``median``, ``linear_ramp``, and options other than one value.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    pad_width: How much to add: one number, (before, after), or such a pair for each axis.
    mode: What fills the padding, such as ``"constant"``, ``"edge"``, ``"reflect"`` or ``"symmetric"``.
    **kwargs: NumPy's options for that mode, such as ``constant_values``."""
def partition(*args: object, **kwargs: object) -> object: """NumPy's ``partition``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def percentile(a: ArrayLike, q: ArrayLike, axis: AxesLike=None, out: _Out=None, overwrite_input: _bool | None=None, interpolation: str='linear', keepdims: _bool=False, **kwargs: object) -> ndarray: """The values below which ``q`` in 100 of the elements lie. The input is never overwritten.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    overwrite_input: A hint, which changes nothing.
    interpolation: What to give between two elements: "linear", "lower", "higher", "midpoint" or "nearest".
    keepdims: Whether each reduced axis stays, with size 1."""
permute_dims = _transpose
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
from mxnet.numpy.products import polyval as polyval
from mxnet.numpy.ufuncs import positive as positive
def pow(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 ** x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def power(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 ** x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def prod(a: ArrayLike, axis: AxesLike=None, dtype: DTypeLike | None=None, out: _Out | _bool=None, keepdims: _bool=False, initial: Number | None=None, where: ArrayLike | None=None) -> ndarray: """The product over some axes.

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
def product(a: ArrayLike, axis: AxesLike=None, dtype: DTypeLike | None=None, out: _Out | _bool=None, keepdims: _bool=False, initial: Number | None=None, where: ArrayLike | None=None) -> ndarray: """The product over some axes.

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
from mxnet.numpy.reductions import ptp as ptp
def quantile(a: ArrayLike, q: ArrayLike, axis: AxesLike=None, out: _Out=None, overwrite_input: _bool | None=None, interpolation: str='linear', keepdims: _bool=False, **kwargs: object) -> ndarray: """The values below which ``q`` in 1 of the elements lie. The input is never overwritten.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    overwrite_input: A hint, which changes nothing.
    interpolation: What to give between two elements: "linear", "lower", "higher", "midpoint" or "nearest".
    keepdims: Whether each reduced axis stays, with size 1."""
def rad2deg(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """Radians as degrees. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def radians(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """Degrees as radians. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
from mxnet.numpy.shapes import ravel as ravel
from mxnet.numpy.ufuncs import real as real
def reciprocal(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``1 / x``, in the type of ``x``. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def remainder(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 % x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
from mxnet.numpy.shapes import repeat as repeat
def reshape(a: ArrayLike, newshape: ShapeLike, order: str='C', out: __Out=None, **kwargs: object) -> ndarray: """Give the same elements another shape, in which one dimension may be -1. ``npx.reshape``'s codes work too.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    newshape: The result's shape: a number, or a tuple.
    order: The order in which elements are counted: ``"C"``, with the last axis fastest.
    out: An array to write the result to, which is then returned."""
from mxnet.numpy.shapes import resize as resize
from mxnet.numpy.type_functions import result_type as result_type
def right_shift(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 >> x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def rint(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The nearest integer; ties go to the even one. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
from mxnet.numpy.shapes import roll as roll
from mxnet.numpy.shapes import rollaxis as rollaxis
def roots(*args: object, **kwargs: object) -> object: """NumPy's ``roots``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
from mxnet.numpy.shapes import rot90 as rot90
round = _around
round_ = _around
def row_stack(arrays: Iterable[ArrayLike], out: __Out=None, **kwargs: object) -> ndarray: """Join arrays along the first axis; vectors become rows.

Args:
    arrays: A list or tuple of arrays.
    out: An array to write the result to, which is then returned."""
from mxnet.numpy.searching import searchsorted as searchsorted
def select(*args: object, **kwargs: object) -> object: """NumPy's ``select``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
from mxnet.numpy.arrayprint import set_printoptions as set_printoptions
def setdiff1d(*args: object, **kwargs: object) -> object: """NumPy's ``setdiff1d``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def setxor1d(*args: object, **kwargs: object) -> object: """NumPy's ``setxor1d``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
from mxnet.numpy.shapes import shape as shape
from mxnet.numpy.searching import shares_memory as shares_memory
def sign(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """-1, 0 or 1, by the sign. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def signbit(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """True where the sign bit is set. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def sin(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The sine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default.

Example:
    >>> mx.np.sin(mx.np.array([0, mx.np.pi / 2])).round(3).tolist()
    [0.0, 1.0]"""
def sinh(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The hyperbolic sine. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
from mxnet.numpy.shapes import size as size
def sometrue(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False) -> ndarray: """Whether an element is not zero, over some axes.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out: An array to write the result to, which is then returned.
    keepdims: Whether each reduced axis stays, with size 1."""
def sort(a: ArrayLike, axis: int | None=-1, descending: _bool | str=False, stable: _bool=True, *, kind: str | None=None, order: None=None) -> ndarray: """A sorted copy. Every ``kind`` of sort is the same, stable one.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last.
    descending: Whether the largest comes first.
    stable, kind: NumPy's choice of algorithm. The sort is always stable.
    order: For arrays with fields, of which there are none."""
def spacing(*args: object, **kwargs: object) -> object: """NumPy's ``spacing``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
from mxnet.numpy.shapes import split as split
def sqrt(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The square root. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default.

Example:
    >>> mx.np.sqrt(mx.np.array([4, 9])).tolist()
    [2.0, 3.0]"""
def square(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x * x``. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default.

Example:
    >>> mx.np.square(mx.np.array([-2, 3])).tolist()
    [4.0, 9.0]"""
from mxnet.numpy.shapes import squeeze as squeeze
from mxnet.numpy.shapes import stack as stack
def std(a: ArrayLike, axis: AxesLike=None, dtype: DTypeLike | None=None, out: _Out | _bool=None, ddof: int=0, keepdims: _bool=False, **kwargs: object) -> ndarray: """The standard deviation, with ``ddof`` less than the count for a divisor.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    out: An array to write the result to, which is then returned.
    ddof: What is taken from the number of elements in the divisor: 1 gives the unbiased variance.
    keepdims: Whether each reduced axis stays, with size 1."""
def subtract(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 - x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def sum(a: ArrayLike, axis: AxesLike=None, dtype: DTypeLike | None=None, out: _Out | _bool=None, keepdims: _bool=False, initial: Number | None=None, where: ArrayLike | None=None) -> ndarray: """The sum over some axes.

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
from mxnet.numpy.shapes import swapaxes as swapaxes
from mxnet.numpy.searching import take as take
from mxnet.numpy.searching import take_along_axis as take_along_axis
def tan(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The tangent. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def tanh(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The hyperbolic tangent. It applies to each element, and the shape stays.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
from mxnet.numpy.products import tensordot as tensordot
from mxnet.numpy.shapes import tile as tile
from mxnet.numpy.products import trace as trace
from mxnet.numpy.shapes import transpose as transpose
def trapezoid(*args: object, **kwargs: object) -> object: """NumPy's ``trapezoid``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def trapz(*args: object, **kwargs: object) -> object: """NumPy's ``trapz``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def tri(N: int, M: int | None=None, k: int=0, dtype: DTypeLike | None=None, device: Device=None, order: str='C', **kwargs: object) -> ndarray: """An ``N`` by ``M`` matrix with ones on and below diagonal ``k``.

Args:
    M: The number of columns; by default, as many as there are rows.
    k: How far above the main diagonal; a negative one is below.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    order: The order in which elements are counted: ``"C"``, with the last axis fastest."""
def tril(m: ArrayLike, k: int=0, out: __Out=None, **kwargs: object) -> ndarray: """Set what is above diagonal ``k`` to zero.

Args:
    m: The input: an array, or anything that ``np.array`` takes.
    k: How far above the main diagonal; a negative one is below.
    out: An array to write the result to, which is then returned."""
def tril_indices(n: int, k: int=0, m: int | None=None, device: Device=None, **kwargs: object) -> tuple[ndarray, ...]: """The rows and the columns of an ``n`` by ``m`` matrix's elements on and below diagonal ``k``.

Args:
    n: The number of rows.
    k: How far above the main diagonal; a negative one is below.
    m: The number of columns; by default, as many as there are rows.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
from mxnet.numpy.creation import tril_indices_from as tril_indices_from
def trim_zeros(*args: object, **kwargs: object) -> object: """NumPy's ``trim_zeros``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def triu(m: ArrayLike, k: int=0, out: __Out=None, **kwargs: object) -> ndarray: """Set what is below diagonal ``k`` to zero.

Args:
    m: The input: an array, or anything that ``np.array`` takes.
    k: How far above the main diagonal; a negative one is below.
    out: An array to write the result to, which is then returned."""
def triu_indices(n: int, k: int=0, m: int | None=None, device: Device=None, **kwargs: object) -> tuple[ndarray, ...]: """The rows and the columns of an ``n`` by ``m`` matrix's elements on and above diagonal ``k``.

Args:
    n: The number of rows.
    k: How far above the main diagonal; a negative one is below.
    m: The number of columns; by default, as many as there are rows.
    device: The device of the result; by default the current one. ``ctx`` is another name for it."""
from mxnet.numpy.creation import triu_indices_from as triu_indices_from
def true_divide(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 / x2``. Either operand may be a number, and arrays broadcast.

Args:
    x1, x2: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def trunc(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The nearest integer towards zero. It applies to each element, and the shape stays.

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
from mxnet.numpy.set_functions import unique_values as unique_values
def unpackbits(*args: object, **kwargs: object) -> object: """NumPy's ``unpackbits``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
from mxnet.numpy.searching import unravel_index as unravel_index
def unwrap(*args: object, **kwargs: object) -> object: """NumPy's ``unwrap``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def vander(*args: object, **kwargs: object) -> object: """NumPy's ``vander``, computed by NumPy: it has no gradient and cannot be in a graph.

The arguments are those of the installed NumPy, whose help explains them."""
def var(a: ArrayLike, axis: AxesLike=None, dtype: DTypeLike | None=None, out: _Out | _bool=None, ddof: int=0, keepdims: _bool=False, **kwargs: object) -> ndarray: """The variance, with ``ddof`` less than the count for a divisor.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    out: An array to write the result to, which is then returned.
    ddof: What is taken from the number of elements in the divisor: 1 gives the unbiased variance.
    keepdims: Whether each reduced axis stays, with size 1."""
from mxnet.numpy.products import vdot as vdot
def vsplit(ary: ArrayLike, indices_or_sections: ShapeLike) -> list[ndarray]: """``split`` along axis 0.

Args:
    ary: The input: an array, or anything that ``np.array`` takes.
    indices_or_sections: The number of parts, or the indices before which to cut."""
def vstack(arrays: Iterable[ArrayLike], out: __Out=None, **kwargs: object) -> ndarray: """Join arrays along the first axis; vectors become rows.

Args:
    arrays: A list or tuple of arrays.
    out: An array to write the result to, which is then returned."""
from mxnet.numpy.ufuncs import where as where
def zeros(shape: ShapeLike, dtype: DTypeLike | None=None, order: str='C', device: Device=None, **kwargs: object) -> ndarray: """An array of zeros.

Args:
    shape: The result's shape: a number, or a tuple.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    order: The order in which elements are counted: ``"C"``, with the last axis fastest.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.

Example:
    >>> mx.np.zeros((1, 2)).tolist()
    [[0.0, 0.0]]"""
def zeros_like(a: ArrayLike, dtype: DTypeLike | None=None, order: str='C', device: Device=None, out: ___Out=None, **kwargs: object) -> ndarray: """An array of zeros with the shape of ``a``, and by default its type.

Args:
    a: The input: an array, or anything that ``np.array`` takes.
    dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
    order: The order in which elements are counted: ``"C"``, with the last axis fastest.
    device: The device of the result; by default the current one. ``ctx`` is another name for it.
    out: An array to write the result to, which is then returned."""
