# Written by tools/write_stubs.py.
from builtins import bool as _bool
from collections.abc import Sequence
from mixtape.core.context import Context
from mixtape.core.dtypes import DTypeLike
from mxnet._types import ArrayLike, AxesLike, Number, ShapeLike
from mxnet.numpy import ndarray
from mxnet.numpy.creation import Device, Out as ___Out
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
def abs(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The absolute value."""
def absolute(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The absolute value."""
def acos(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The inverse cosine."""
def acosh(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The inverse hyperbolic cosine."""
def add(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 + x2``. Either operand may be a number, and arrays broadcast."""
def all(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False) -> ndarray: """Whether no element is zero, over some axes."""
def allclose(*args: object, **kwargs: object) -> Any: """NumPy's ``allclose``, computed by NumPy: it has no gradient and cannot be in a graph."""
def alltrue(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False) -> ndarray: """Whether no element is zero, over some axes."""
def amax(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False, initial: Number | None=None) -> ndarray: """The largest element over some axes. Every tie gets the whole gradient."""
def amin(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False, initial: Number | None=None) -> ndarray: """The smallest element over some axes. Every tie gets the whole gradient."""
def any(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False) -> ndarray: """Whether an element is not zero, over some axes."""
from mxnet.numpy.shapes import append as append
def apply_along_axis(*args: object, **kwargs: object) -> Any: """NumPy's ``apply_along_axis``, computed by NumPy: it has no gradient and cannot be in a graph."""
def apply_over_axes(*args: object, **kwargs: object) -> Any: """NumPy's ``apply_over_axes``, computed by NumPy: it has no gradient and cannot be in a graph."""
def arange(start: object, stop: object=None, step: object=1, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> ndarray: """Numbers from ``start`` up to ``stop`` (or from 0 up to ``start``), ``step`` apart."""
def arccos(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The inverse cosine."""
def arccosh(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The inverse hyperbolic cosine."""
def arcsin(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The inverse sine."""
def arcsinh(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The inverse hyperbolic sine."""
def arctan(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The inverse tangent."""
def arctan2(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``math.atan2(x1, x2)``. Either operand may be a number, and arrays broadcast."""
def arctanh(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The inverse hyperbolic tangent."""
def argmax(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False) -> ndarray: """The index of the first largest element, along an axis or in the flat array."""
def argmin(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False) -> ndarray: """The index of the first smallest element, along an axis or in the flat array."""
def argpartition(*args: object, **kwargs: object) -> Any: """NumPy's ``argpartition``, computed by NumPy: it has no gradient and cannot be in a graph."""
def argsort(a: ArrayLike, axis: int | None=-1, descending: _bool | str=False, stable: _bool=True, *, kind: str | None=None, order: None=None) -> ndarray: """The indices that sort an array. Equal elements always keep their order."""
from mxnet.numpy.searching import argwhere as argwhere
from mxnet.numpy.ufuncs import around as around
def array(object: ArrayLike, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> ndarray: """Copy data into a new array. Lists and numbers give the default float, and an ``ndarray`` keeps its type."""
def array_equal(*args: object, **kwargs: object) -> Any: """NumPy's ``array_equal``, computed by NumPy: it has no gradient and cannot be in a graph."""
def array_equiv(*args: object, **kwargs: object) -> Any: """NumPy's ``array_equiv``, computed by NumPy: it has no gradient and cannot be in a graph."""
from mxnet.numpy.shapes import array_split as array_split
def asarray(obj: ArrayLike, dtype: DTypeLike | None=None, device: Device=None, copy: _bool | None=None, **kwargs: object) -> ndarray: """Like ``array``, but an array that needs no conversion is returned itself, and a lone number keeps its kind."""
def asin(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The inverse sine."""
def asinh(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The inverse hyperbolic sine."""
def atan(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The inverse tangent."""
def atan2(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``math.atan2(x1, x2)``. Either operand may be a number, and arrays broadcast."""
def atanh(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The inverse hyperbolic tangent."""
def atleast_1d(*arys: ArrayLike) -> Any: """Add dimensions of 1 to each array until it has 1."""
def atleast_2d(*arys: ArrayLike) -> Any: """Add dimensions of 1 to each array until it has 2."""
def atleast_3d(*arys: ArrayLike) -> Any: """Add dimensions of 1 to each array until it has 3."""
from mxnet.numpy.reductions import average as average
from mxnet.numpy.searching import bincount as bincount
def bitwise_and(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 & x2``. Either operand may be a number, and arrays broadcast."""
def bitwise_invert(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``~x``."""
def bitwise_left_shift(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 << x2``. Either operand may be a number, and arrays broadcast."""
def bitwise_not(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``~x``."""
def bitwise_or(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 | x2``. Either operand may be a number, and arrays broadcast."""
def bitwise_right_shift(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 >> x2``. Either operand may be a number, and arrays broadcast."""
def bitwise_xor(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 ^ x2``. Either operand may be a number, and arrays broadcast."""
def blackman(M: int, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> ndarray: """The Blackman window of ``M`` points."""
from mxnet.numpy.utils import bool as bool
from mxnet.numpy.utils import bool_ as bool_
from mxnet.numpy.utils import boolean_dtypes as boolean_dtypes
from mxnet.numpy.stride_tricks import broadcast_arrays as broadcast_arrays
from mxnet.numpy.shapes import broadcast_to as broadcast_to
from mxnet.numpy.type_functions import can_cast as can_cast
def cbrt(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The real cube root."""
def ceil(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The nearest integer above."""
def choose(*args: object, **kwargs: object) -> Any: """NumPy's ``choose``, computed by NumPy: it has no gradient and cannot be in a graph."""
from mxnet.numpy.ufuncs import clip as clip
def column_stack(arrays: Iterable[ArrayLike], out: __Out=None, **kwargs: object) -> ndarray: """Join vectors and matrices as columns."""
def compress(*args: object, **kwargs: object) -> Any: """NumPy's ``compress``, computed by NumPy: it has no gradient and cannot be in a graph."""
concat = _concatenate
from mxnet.numpy.shapes import concatenate as concatenate
def convolve(*args: object, **kwargs: object) -> Any: """NumPy's ``convolve``, computed by NumPy: it has no gradient and cannot be in a graph."""
from mxnet.numpy.creation import copy as copy
def copysign(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``math.copysign(x1, x2)``. Either operand may be a number, and arrays broadcast."""
def corrcoef(*args: object, **kwargs: object) -> Any: """NumPy's ``corrcoef``, computed by NumPy: it has no gradient and cannot be in a graph."""
def correlate(*args: object, **kwargs: object) -> Any: """NumPy's ``correlate``, computed by NumPy: it has no gradient and cannot be in a graph."""
def cos(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The cosine."""
def cosh(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The hyperbolic cosine."""
from mxnet.numpy.reductions import count_nonzero as count_nonzero
def cov(*args: object, **kwargs: object) -> Any: """NumPy's ``cov``, computed by NumPy: it has no gradient and cannot be in a graph."""
from mxnet.numpy.products import cross as cross
def cumprod(a: ArrayLike, axis: int | None=None, dtype: DTypeLike | None=None, out: _Out=None) -> ndarray: """The running product, along an axis or through the flat array."""
def cumsum(a: ArrayLike, axis: int | None=None, dtype: DTypeLike | None=None, out: _Out=None) -> ndarray: """The running sum, along an axis or through the flat array."""
def deg2rad(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """Degrees as radians."""
def degrees(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """Radians as degrees."""
from mxnet.numpy.editing import delete as delete
def diag(m: ArrayLike, k: int=0, out: __Out=None, **kwargs: object) -> ndarray: """Diagonal ``k`` of a matrix, or the matrix that has a vector there."""
from mxnet.numpy.searching import diag_indices_from as diag_indices_from
def diagflat(m: ArrayLike, k: int=0, out: __Out=None, **kwargs: object) -> ndarray: """The matrix with all the elements on diagonal ``k``."""
from mxnet.numpy.shapes import diagonal as diagonal
from mxnet.numpy.editing import diff as diff
def digitize(*args: object, **kwargs: object) -> Any: """NumPy's ``digitize``, computed by NumPy: it has no gradient and cannot be in a graph."""
def divide(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 / x2``. Either operand may be a number, and arrays broadcast."""
from mxnet.numpy.ufuncs import divmod as divmod
from mxnet.numpy.products import dot as dot
def dsplit(ary: ArrayLike, indices_or_sections: ShapeLike) -> list[ndarray]: """``split`` along axis 2."""
def dstack(arrays: Iterable[ArrayLike], out: __Out=None, **kwargs: object) -> ndarray: """Join arrays along the third axis."""
from mxnet.numpy.utils import dtype as dtype
from mxnet.numpy.utils import e as e
from mxnet.numpy.editing import ediff1d as ediff1d
from mxnet.numpy.products import einsum as einsum
def empty(shape: ShapeLike, dtype: DTypeLike | None=None, order: str='C', device: Device=None, **kwargs: object) -> ndarray: """An array whose values are not specified."""
def empty_like(prototype: ndarray, dtype: DTypeLike | None=None, device: object=None, order: str='C', subok: _bool=False, shape: ShapeLike | None=None, **kwargs: object) -> ndarray: """An array like ``prototype`` whose values are not specified."""
def equal(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 == x2``. Either operand may be a number, and arrays broadcast."""
def exp(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``e ** x``."""
def exp2(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``2 ** x``."""
from mxnet.numpy.shapes import expand_dims as expand_dims
def expm1(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``exp(x) - 1``, exact near zero."""
def extract(*args: object, **kwargs: object) -> Any: """NumPy's ``extract``, computed by NumPy: it has no gradient and cannot be in a graph."""
def eye(N: int, M: int | None=None, k: int=0, dtype: DTypeLike | None=None, device: Device=None, order: str='C', **kwargs: object) -> ndarray: """An ``N`` by ``M`` matrix with ones on diagonal ``k``."""
def fabs(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The absolute value."""
from mxnet.numpy.editing import fill_diagonal as fill_diagonal
from mxnet.numpy.type_functions import finfo as finfo
def fix(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The nearest integer towards zero."""
from mxnet.numpy.searching import flatnonzero as flatnonzero
from mxnet.numpy.shapes import flip as flip
from mxnet.numpy.shapes import fliplr as fliplr
from mxnet.numpy.shapes import flipud as flipud
from mxnet.numpy.utils import float16 as float16
from mxnet.numpy.utils import float32 as float32
from mxnet.numpy.utils import float64 as float64
from mxnet.numpy.ufuncs import float_power as float_power
from mxnet.numpy.utils import floating_dtypes as floating_dtypes
def floor(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The nearest integer below."""
def floor_divide(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 // x2``. Either operand may be a number, and arrays broadcast."""
def fmax(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``max(x1, x2), ignoring NaN``. Either operand may be a number, and arrays broadcast."""
def fmin(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``min(x1, x2), ignoring NaN``. Either operand may be a number, and arrays broadcast."""
def fmod(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``math.fmod(x1, x2)``. Either operand may be a number, and arrays broadcast."""
def frexp(*args: object, **kwargs: object) -> Any: """NumPy's ``frexp``, computed by NumPy: it has no gradient and cannot be in a graph."""
from mxnet.numpy.creation import from_dlpack as from_dlpack
def full(shape: ShapeLike, fill_value: ArrayLike, dtype: DTypeLike | None=None, order: str='C', device: Device=None, out: ___Out=None, **kwargs: object) -> ndarray: """An array in which every element is ``fill_value``, which may itself be an array to broadcast."""
def full_like(a: ArrayLike, fill_value: ArrayLike, dtype: DTypeLike | None=None, order: str='C', device: Device=None, out: ___Out=None, **kwargs: object) -> ndarray: """An array with the shape of ``a``, and by default its type, in which every element is ``fill_value``."""
def gcd(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``math.gcd(x1, x2)``. Either operand may be a number, and arrays broadcast."""
def genfromtxt(*args: object, device: Context | None=None, **kwargs: object) -> ndarray: """Read a table of numbers with NumPy's ``genfromtxt``, which takes the other arguments."""
def gradient(*args: object, **kwargs: object) -> Any: """NumPy's ``gradient``, computed by NumPy: it has no gradient and cannot be in a graph."""
def greater(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 > x2``. Either operand may be a number, and arrays broadcast."""
def greater_equal(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 >= x2``. Either operand may be a number, and arrays broadcast."""
def hamming(M: int, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> ndarray: """The Hamming window of ``M`` points."""
def hanning(M: int, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> ndarray: """The Hanning window of ``M`` points."""
def heaviside(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x2 if x1 == 0 else x1 > 0``. Either operand may be a number, and arrays broadcast."""
from mxnet.numpy.searching import histogram as histogram
def histogram2d(*args: object, **kwargs: object) -> Any: """NumPy's ``histogram2d``, computed by NumPy: it has no gradient and cannot be in a graph."""
def histogram_bin_edges(*args: object, **kwargs: object) -> Any: """NumPy's ``histogram_bin_edges``, computed by NumPy: it has no gradient and cannot be in a graph."""
def histogramdd(*args: object, **kwargs: object) -> Any: """NumPy's ``histogramdd``, computed by NumPy: it has no gradient and cannot be in a graph."""
def hsplit(ary: ArrayLike, indices_or_sections: ShapeLike) -> list[ndarray]: """``split`` along axis 1."""
def hstack(arrays: Iterable[ArrayLike], out: __Out=None, **kwargs: object) -> ndarray: """Join arrays along the second axis, or vectors end to end."""
def hypot(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``math.hypot(x1, x2)``. Either operand may be a number, and arrays broadcast."""
def i0(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The modified Bessel function of the first kind and order 0."""
def identity(n: int, dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> ndarray: """The identity matrix."""
from mxnet.numpy.type_functions import iinfo as iinfo
def in1d(ar1: onp.ndarray, ar2: onp.ndarray, assume_unique: _bool=False, invert: _bool=False, **kwargs: object) -> onp.ndarray: """NumPy's ``in1d``, computed by NumPy: it has no gradient and cannot be in a graph."""
def indices(dimensions: Sequence[int], dtype: DTypeLike | None=None, device: Device=None, **kwargs: object) -> ndarray: """For each axis of a grid, every point's index along it."""
from mxnet.numpy.utils import inf as inf
from mxnet.numpy.products import inner as inner
from mxnet.numpy.editing import insert as insert
from mxnet.numpy.utils import int16 as int16
from mxnet.numpy.utils import int32 as int32
from mxnet.numpy.utils import int64 as int64
from mxnet.numpy.utils import int8 as int8
from mxnet.numpy.utils import integer_dtypes as integer_dtypes
from mxnet.numpy.searching import interp as interp
def intersect1d(*args: object, **kwargs: object) -> Any: """NumPy's ``intersect1d``, computed by NumPy: it has no gradient and cannot be in a graph."""
def invert(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``~x``."""
from mxnet.numpy.ufuncs import isclose as isclose
def isfinite(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """True where the input is neither infinite nor NaN."""
def isin(*args: object, **kwargs: object) -> Any: """NumPy's ``isin``, computed by NumPy: it has no gradient and cannot be in a graph."""
def isinf(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """True where the input is infinite."""
def isnan(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """True where the input is NaN."""
def isneginf(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """True where the input is negative infinity."""
def isposinf(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """True where the input is positive infinity."""
def ix_(*args: object, **kwargs: object) -> Any: """NumPy's ``ix_``, computed by NumPy: it has no gradient and cannot be in a graph."""
from mxnet.numpy.products import kron as kron
def lcm(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``math.lcm(x1, x2)``. Either operand may be a number, and arrays broadcast."""
def ldexp(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 * 2 ** x2``. Either operand may be a number, and arrays broadcast."""
def left_shift(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 << x2``. Either operand may be a number, and arrays broadcast."""
def less(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 < x2``. Either operand may be a number, and arrays broadcast."""
def less_equal(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 <= x2``. Either operand may be a number, and arrays broadcast."""
def lexsort(*args: object, **kwargs: object) -> Any: """NumPy's ``lexsort``, computed by NumPy: it has no gradient and cannot be in a graph."""
def linspace(start: object, stop: object, num: int=50, endpoint: _bool=True, retstep: _bool=False, dtype: DTypeLike | None=None, axis: int=0, device: Device=None, **kwargs: object) -> ndarray | Any: """``num`` evenly spaced numbers, along ``axis`` if the ends are arrays. ``retstep`` adds the spacing."""
def log(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The logarithm to base e."""
def log10(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The logarithm to base 10."""
def log1p(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``log(1 + x)``, exact near zero."""
def log2(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The logarithm to base 2."""
def logaddexp(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``log(exp(x1) + exp(x2))``. Either operand may be a number, and arrays broadcast."""
def logical_and(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``bool(x1 and x2)``. Either operand may be a number, and arrays broadcast."""
def logical_not(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """True where the input is zero."""
def logical_or(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``bool(x1 or x2)``. Either operand may be a number, and arrays broadcast."""
def logical_xor(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``bool(x1) != bool(x2)``. Either operand may be a number, and arrays broadcast."""
def logspace(start: ArrayLike, stop: ArrayLike, num: int=50, endpoint: _bool=True, base: float=10.0, dtype: DTypeLike | None=None, axis: int=0, device: Device=None, **kwargs: object) -> ndarray: """``base`` to the power of ``num`` evenly spaced numbers."""
from mxnet.numpy.products import matmul as matmul
def max(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False, initial: Number | None=None) -> ndarray: """The largest element over some axes. Every tie gets the whole gradient."""
def maximum(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``max(x1, x2)``. Either operand may be a number, and arrays broadcast."""
may_share_memory = _shares_memory
from mxnet.numpy.reductions import mean as mean
from mxnet.numpy.reductions import median as median
from mxnet.numpy.function_base import meshgrid as meshgrid
def min(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False, initial: Number | None=None) -> ndarray: """The smallest element over some axes. Every tie gets the whole gradient."""
def min_scalar_type(*args: object, **kwargs: object) -> Any: """NumPy's ``min_scalar_type``, computed by NumPy: it has no gradient and cannot be in a graph."""
def minimum(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``min(x1, x2)``. Either operand may be a number, and arrays broadcast."""
def mod(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 % x2``. Either operand may be a number, and arrays broadcast."""
from mxnet.numpy.ufuncs import modf as modf
from mxnet.numpy.shapes import moveaxis as moveaxis
from mxnet.numpy.searching import msort as msort
def multiply(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 * x2``. Either operand may be a number, and arrays broadcast."""
from mxnet.numpy.utils import nan as nan
from mxnet.numpy.ufuncs import nan_to_num as nan_to_num
def nanargmax(*args: object, **kwargs: object) -> Any: """NumPy's ``nanargmax``, computed by NumPy: it has no gradient and cannot be in a graph."""
def nanargmin(*args: object, **kwargs: object) -> Any: """NumPy's ``nanargmin``, computed by NumPy: it has no gradient and cannot be in a graph."""
def nancumprod(a: ArrayLike, *args: object, **kwargs: object) -> ndarray: """``cumprod``, with NaN counted as 1."""
def nancumsum(a: ArrayLike, *args: object, **kwargs: object) -> ndarray: """``cumsum``, with NaN counted as 0."""
def nanmax(*args: object, **kwargs: object) -> Any: """NumPy's ``nanmax``, computed by NumPy: it has no gradient and cannot be in a graph."""
def nanmean(*args: object, **kwargs: object) -> Any: """NumPy's ``nanmean``, computed by NumPy: it has no gradient and cannot be in a graph."""
def nanmedian(*args: object, **kwargs: object) -> Any: """NumPy's ``nanmedian``, computed by NumPy: it has no gradient and cannot be in a graph."""
def nanmin(*args: object, **kwargs: object) -> Any: """NumPy's ``nanmin``, computed by NumPy: it has no gradient and cannot be in a graph."""
def nanpercentile(*args: object, **kwargs: object) -> Any: """NumPy's ``nanpercentile``, computed by NumPy: it has no gradient and cannot be in a graph."""
def nanprod(a: ArrayLike, *args: object, **kwargs: object) -> ndarray: """``prod``, with NaN counted as 1."""
def nanquantile(*args: object, **kwargs: object) -> Any: """NumPy's ``nanquantile``, computed by NumPy: it has no gradient and cannot be in a graph."""
def nanstd(*args: object, **kwargs: object) -> Any: """NumPy's ``nanstd``, computed by NumPy: it has no gradient and cannot be in a graph."""
def nansum(a: ArrayLike, *args: object, **kwargs: object) -> ndarray: """``sum``, with NaN counted as 0."""
def nanvar(*args: object, **kwargs: object) -> Any: """NumPy's ``nanvar``, computed by NumPy: it has no gradient and cannot be in a graph."""
from mxnet.numpy.shapes import ndim as ndim
def negative(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``-x``."""
from mxnet.numpy.utils import newaxis as newaxis
from mxnet.numpy.searching import nonzero as nonzero
def not_equal(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 != x2``. Either operand may be a number, and arrays broadcast."""
from mxnet.numpy.utils import numeric_dtypes as numeric_dtypes
def ones(shape: ShapeLike, dtype: DTypeLike | None=None, order: str='C', device: Device=None, **kwargs: object) -> ndarray: """An array of ones."""
def ones_like(a: ArrayLike, dtype: DTypeLike | None=None, order: str='C', device: Device=None, out: ___Out=None, **kwargs: object) -> ndarray: """An array of ones with the shape of ``a``, and by default its type."""
from mxnet.numpy.products import outer as outer
def packbits(*args: object, **kwargs: object) -> Any: """NumPy's ``packbits``, computed by NumPy: it has no gradient and cannot be in a graph."""
def pad(x: ArrayLike, pad_width: ArrayLike | None=None, mode: object='constant', **kwargs: object) -> ndarray: """Pad the edges. NumPy computes it for ``mean``, ``median``, ``linear_ramp``, and options other than one value."""
def partition(*args: object, **kwargs: object) -> Any: """NumPy's ``partition``, computed by NumPy: it has no gradient and cannot be in a graph."""
def percentile(a: ArrayLike, q: ArrayLike, axis: AxesLike=None, out: _Out=None, overwrite_input: _bool | None=None, interpolation: str='linear', keepdims: _bool=False, **kwargs: object) -> ndarray: """The values below which ``q`` in 100 of the elements lie. The input is never overwritten."""
permute_dims = _transpose
from mxnet.numpy.utils import pi as pi
def piecewise(*args: object, **kwargs: object) -> Any: """NumPy's ``piecewise``, computed by NumPy: it has no gradient and cannot be in a graph."""
def poly(*args: object, **kwargs: object) -> Any: """NumPy's ``poly``, computed by NumPy: it has no gradient and cannot be in a graph."""
def polyadd(*args: object, **kwargs: object) -> Any: """NumPy's ``polyadd``, computed by NumPy: it has no gradient and cannot be in a graph."""
def polydiv(*args: object, **kwargs: object) -> Any: """NumPy's ``polydiv``, computed by NumPy: it has no gradient and cannot be in a graph."""
def polyfit(*args: object, **kwargs: object) -> Any: """NumPy's ``polyfit``, computed by NumPy: it has no gradient and cannot be in a graph."""
def polyint(*args: object, **kwargs: object) -> Any: """NumPy's ``polyint``, computed by NumPy: it has no gradient and cannot be in a graph."""
def polymul(*args: object, **kwargs: object) -> Any: """NumPy's ``polymul``, computed by NumPy: it has no gradient and cannot be in a graph."""
def polysub(*args: object, **kwargs: object) -> Any: """NumPy's ``polysub``, computed by NumPy: it has no gradient and cannot be in a graph."""
from mxnet.numpy.products import polyval as polyval
from mxnet.numpy.ufuncs import positive as positive
def pow(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 ** x2``. Either operand may be a number, and arrays broadcast."""
def power(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 ** x2``. Either operand may be a number, and arrays broadcast."""
def prod(a: ArrayLike, axis: AxesLike=None, dtype: DTypeLike | None=None, out: _Out | _bool=None, keepdims: _bool=False, initial: Number | None=None, where: ArrayLike | None=None) -> ndarray: """The product over some axes."""
def product(a: ArrayLike, axis: AxesLike=None, dtype: DTypeLike | None=None, out: _Out | _bool=None, keepdims: _bool=False, initial: Number | None=None, where: ArrayLike | None=None) -> ndarray: """The product over some axes."""
from mxnet.numpy.type_functions import promote_types as promote_types
from mxnet.numpy.reductions import ptp as ptp
def quantile(a: ArrayLike, q: ArrayLike, axis: AxesLike=None, out: _Out=None, overwrite_input: _bool | None=None, interpolation: str='linear', keepdims: _bool=False, **kwargs: object) -> ndarray: """The values below which ``q`` in 1 of the elements lie. The input is never overwritten."""
def rad2deg(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """Radians as degrees."""
def radians(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """Degrees as radians."""
from mxnet.numpy.shapes import ravel as ravel
from mxnet.numpy.ufuncs import real as real
def reciprocal(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``1 / x``, in the type of ``x``."""
def remainder(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 % x2``. Either operand may be a number, and arrays broadcast."""
from mxnet.numpy.shapes import repeat as repeat
def reshape(a: ArrayLike, newshape: ShapeLike, order: str='C', out: __Out=None, **kwargs: object) -> ndarray: """Give the same elements another shape, in which one dimension may be -1."""
from mxnet.numpy.shapes import resize as resize
from mxnet.numpy.type_functions import result_type as result_type
def right_shift(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 >> x2``. Either operand may be a number, and arrays broadcast."""
def rint(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The nearest integer; ties go to the even one."""
from mxnet.numpy.shapes import roll as roll
from mxnet.numpy.shapes import rollaxis as rollaxis
def roots(*args: object, **kwargs: object) -> Any: """NumPy's ``roots``, computed by NumPy: it has no gradient and cannot be in a graph."""
from mxnet.numpy.shapes import rot90 as rot90
round = _around
round_ = _around
def row_stack(arrays: Iterable[ArrayLike], out: __Out=None, **kwargs: object) -> ndarray: """Join arrays along the first axis; vectors become rows."""
from mxnet.numpy.searching import searchsorted as searchsorted
def select(*args: object, **kwargs: object) -> Any: """NumPy's ``select``, computed by NumPy: it has no gradient and cannot be in a graph."""
from mxnet.numpy.arrayprint import set_printoptions as set_printoptions
def setdiff1d(*args: object, **kwargs: object) -> Any: """NumPy's ``setdiff1d``, computed by NumPy: it has no gradient and cannot be in a graph."""
def setxor1d(*args: object, **kwargs: object) -> Any: """NumPy's ``setxor1d``, computed by NumPy: it has no gradient and cannot be in a graph."""
from mxnet.numpy.shapes import shape as shape
from mxnet.numpy.searching import shares_memory as shares_memory
def sign(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """-1, 0 or 1, by the sign."""
def signbit(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """True where the sign bit is set."""
def sin(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The sine."""
def sinh(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The hyperbolic sine."""
from mxnet.numpy.shapes import size as size
def sometrue(a: ArrayLike, axis: AxesLike=None, out: _Out | _bool=None, keepdims: _bool=False) -> ndarray: """Whether an element is not zero, over some axes."""
def sort(a: ArrayLike, axis: int | None=-1, descending: _bool | str=False, stable: _bool=True, *, kind: str | None=None, order: None=None) -> ndarray: """A sorted copy. Every ``kind`` of sort is the same, stable one."""
def spacing(*args: object, **kwargs: object) -> Any: """NumPy's ``spacing``, computed by NumPy: it has no gradient and cannot be in a graph."""
from mxnet.numpy.shapes import split as split
def sqrt(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The square root."""
def square(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x * x``."""
from mxnet.numpy.shapes import squeeze as squeeze
from mxnet.numpy.shapes import stack as stack
def std(a: ArrayLike, axis: AxesLike=None, dtype: DTypeLike | None=None, out: _Out | _bool=None, ddof: int=0, keepdims: _bool=False, **kwargs: object) -> ndarray: """The standard deviation, with ``ddof`` less than the count for a divisor."""
def subtract(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 - x2``. Either operand may be a number, and arrays broadcast."""
def sum(a: ArrayLike, axis: AxesLike=None, dtype: DTypeLike | None=None, out: _Out | _bool=None, keepdims: _bool=False, initial: Number | None=None, where: ArrayLike | None=None) -> ndarray: """The sum over some axes."""
from mxnet.numpy.shapes import swapaxes as swapaxes
from mxnet.numpy.searching import take as take
from mxnet.numpy.searching import take_along_axis as take_along_axis
def tan(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The tangent."""
def tanh(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The hyperbolic tangent."""
from mxnet.numpy.products import tensordot as tensordot
from mxnet.numpy.shapes import tile as tile
from mxnet.numpy.products import trace as trace
from mxnet.numpy.shapes import transpose as transpose
def trapezoid(*args: object, **kwargs: object) -> Any: """NumPy's ``trapezoid``, computed by NumPy: it has no gradient and cannot be in a graph."""
def trapz(*args: object, **kwargs: object) -> Any: """NumPy's ``trapz``, computed by NumPy: it has no gradient and cannot be in a graph."""
def tri(N: int, M: int | None=None, k: int=0, dtype: DTypeLike | None=None, device: Device=None, order: str='C', **kwargs: object) -> ndarray: """An ``N`` by ``M`` matrix with ones on and below diagonal ``k``."""
def tril(m: ArrayLike, k: int=0, out: __Out=None, **kwargs: object) -> ndarray: """Set what is above diagonal ``k`` to zero."""
def tril_indices(n: int, k: int=0, m: int | None=None, device: Device=None, **kwargs: object) -> tuple[ndarray, ...]: """The rows and the columns of an ``n`` by ``m`` matrix's elements on and below diagonal ``k``."""
from mxnet.numpy.creation import tril_indices_from as tril_indices_from
def trim_zeros(*args: object, **kwargs: object) -> Any: """NumPy's ``trim_zeros``, computed by NumPy: it has no gradient and cannot be in a graph."""
def triu(m: ArrayLike, k: int=0, out: __Out=None, **kwargs: object) -> ndarray: """Set what is below diagonal ``k`` to zero."""
def triu_indices(n: int, k: int=0, m: int | None=None, device: Device=None, **kwargs: object) -> tuple[ndarray, ...]: """The rows and the columns of an ``n`` by ``m`` matrix's elements on and above diagonal ``k``."""
from mxnet.numpy.creation import triu_indices_from as triu_indices_from
def true_divide(x1: ArrayLike, x2: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """``x1 / x2``. Either operand may be a number, and arrays broadcast."""
def trunc(x: ArrayLike, out: Out=None, **kwargs: object) -> ndarray: """The nearest integer towards zero."""
from mxnet.numpy.utils import uint16 as uint16
from mxnet.numpy.utils import uint32 as uint32
from mxnet.numpy.utils import uint64 as uint64
from mxnet.numpy.utils import uint8 as uint8
def union1d(*args: object, **kwargs: object) -> Any: """NumPy's ``union1d``, computed by NumPy: it has no gradient and cannot be in a graph."""
from mxnet.numpy.searching import unique as unique
from mxnet.numpy.set_functions import unique_all as unique_all
from mxnet.numpy.set_functions import unique_counts as unique_counts
from mxnet.numpy.set_functions import unique_inverse as unique_inverse
from mxnet.numpy.set_functions import unique_values as unique_values
def unpackbits(*args: object, **kwargs: object) -> Any: """NumPy's ``unpackbits``, computed by NumPy: it has no gradient and cannot be in a graph."""
from mxnet.numpy.searching import unravel_index as unravel_index
def unwrap(*args: object, **kwargs: object) -> Any: """NumPy's ``unwrap``, computed by NumPy: it has no gradient and cannot be in a graph."""
def vander(*args: object, **kwargs: object) -> Any: """NumPy's ``vander``, computed by NumPy: it has no gradient and cannot be in a graph."""
def var(a: ArrayLike, axis: AxesLike=None, dtype: DTypeLike | None=None, out: _Out | _bool=None, ddof: int=0, keepdims: _bool=False, **kwargs: object) -> ndarray: """The variance, with ``ddof`` less than the count for a divisor."""
from mxnet.numpy.products import vdot as vdot
def vsplit(ary: ArrayLike, indices_or_sections: ShapeLike) -> list[ndarray]: """``split`` along axis 0."""
def vstack(arrays: Iterable[ArrayLike], out: __Out=None, **kwargs: object) -> ndarray: """Join arrays along the first axis; vectors become rows."""
from mxnet.numpy.ufuncs import where as where
def zeros(shape: ShapeLike, dtype: DTypeLike | None=None, order: str='C', device: Device=None, **kwargs: object) -> ndarray: """An array of zeros."""
def zeros_like(a: ArrayLike, dtype: DTypeLike | None=None, order: str='C', device: Device=None, out: ___Out=None, **kwargs: object) -> ndarray: """An array of zeros with the shape of ``a``, and by default its type."""
