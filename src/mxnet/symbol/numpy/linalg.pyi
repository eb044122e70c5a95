# Written by tools/write_stubs.py.
from collections.abc import Sequence
from mxnet._types import ArrayLike, AxesLike, Number
from mxnet.numpy._symbol import _Symbol
from mxnet.numpy.linalg import Out as _Out
from mxnet.numpy.products import Out
from typing import Any
def cholesky(a: ArrayLike, upper: bool=False) -> _Symbol: """The lower triangular ``L`` for which ``L @ L.T`` is the input, or its transpose.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes.
    upper: Whether the upper triangle is meant, and not the lower."""
def cond(x: ArrayLike, p: Number | str | None=None) -> _Symbol: """The condition number in the norm of order ``p``; by default, the largest singular value over the smallest.

Args:
    x: The input: an array, or anything that ``np.array`` takes."""
def cross(a: ArrayLike, b: ArrayLike, axis: int=-1) -> _Symbol: """The cross product of the vectors along an axis.

Args:
    a, b: The operands, which hold vectors along ``axis``.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last."""
def det(a: ArrayLike) -> Any: """The determinant.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes."""
def diagonal(a: ArrayLike, offset: int=0) -> _Symbol: """A diagonal of each matrix.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes.
    offset: How far above the main diagonal; a negative one is below."""
def eig(a: ArrayLike) -> Any: """Real eigenvalues, and their vectors as columns.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes."""
def eigh(a: ArrayLike, upper: bool | str=False, **kwargs: object) -> tuple[_Symbol, ...]: """The eigenvalues, ascending, and vectors of a symmetric matrix, read from its lower or upper triangle.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes.
    upper: Whether the upper triangle is meant, and not the lower."""
def eigvals(a: ArrayLike) -> Any: """The eigenvalues, which must be real.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes."""
def eigvalsh(a: ArrayLike, upper: bool | str=False, **kwargs: object) -> _Symbol: """The eigenvalues, ascending, of a symmetric matrix, read from its lower or upper triangle.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes.
    upper: Whether the upper triangle is meant, and not the lower."""
def inv(a: ArrayLike) -> Any: """The inverse.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes."""
def lstsq(a: ArrayLike, b: ArrayLike, rcond: Number | str='warn') -> tuple[_Symbol, ...]: """The least-squares solution, its squared residuals if it is unique, the rank, and the singular values.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes.
    b: The right-hand side.
    rcond: Singular values below this share of the largest count as zero."""
def matmul(a: ArrayLike, b: ArrayLike, out: Out=None, **kwargs: object) -> _Symbol: """The matrix product, broadcast over all axes but the last two.

Args:
    a, b: The operands: arrays, or anything that ``np.array`` takes.
    out: An array to write the result to, which is then returned.
    **kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default."""
def matrix_norm(x: ArrayLike, ord: Number | str='fro', axis: Sequence[int]=(-2, -1), keepdims: bool=False) -> _Symbol: """The norm of each matrix.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    ord: Which norm: a number, infinity, or for matrices also ``"fro"`` or ``"nuc"``.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last.
    keepdims: Whether each reduced axis stays, with size 1."""
def matrix_power(a: ArrayLike, n: int) -> _Symbol: """A square matrix multiplied by itself ``n`` times, or for a negative ``n`` its inverse.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes."""
def matrix_rank(M: ArrayLike, tol: ArrayLike | None=None, hermitian: bool=False, **kwargs: object) -> _Symbol: """The number of singular values above ``tol``, which MXNet 2.0 calls ``rtol``, or else above rounding errors.

Args:
    M: A matrix or, for most functions, a batch of them in the last two axes.
    hermitian: Whether the matrix is known to be symmetric."""
def matrix_transpose(a: ArrayLike) -> _Symbol: """Exchange the last two axes.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes."""
def multi_dot(arrays: Sequence[ArrayLike], *, out: _Out=None) -> _Symbol: """The product of two or more matrices, from left to right. The first and last may be vectors.

Args:
    arrays: A list or tuple of arrays.
    out: An array to write the result to, which is then returned."""
def norm(x: ArrayLike, ord: Number | str | None=None, axis: AxesLike=None, keepdims: bool=False) -> _Symbol: """The norm of vectors along one axis, or of matrices in two. By default, the 2-norm of all the elements.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    ord: Which norm: a number, infinity, or for matrices also ``"fro"`` or ``"nuc"``.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last.
    keepdims: Whether each reduced axis stays, with size 1."""
def outer(a: ArrayLike, b: ArrayLike) -> _Symbol: """The product of each element of ``a`` with each of ``b``, as a matrix.

Args:
    a, b: The operands: arrays, or anything that ``np.array`` takes."""
def pinv(a: ArrayLike, rtol: ArrayLike | None=None, hermitian: bool=False, **kwargs: object) -> _Symbol: """The pseudo-inverse, which drops singular values of at most ``rtol`` times the largest, or rounding errors.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes.
    hermitian: Whether the matrix is known to be symmetric."""
from mxnet.numpy.linalg import qr as qr
def slogdet(a: ArrayLike) -> Any: """The determinant's sign, and the logarithm of its magnitude.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes."""
def solve(a: ArrayLike, b: ArrayLike) -> _Symbol: """The ``x`` for which ``a @ x`` is ``b``: a matrix, or a vector for each matrix of ``a``.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes.
    b: The right-hand side."""
def svd(a: ArrayLike) -> Any: """``u``, ``s`` and ``v``, for ``u * s @ v``. Each row of ``v`` peaks above zero.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes."""
def svdvals(a: ArrayLike) -> Any: """The singular values, largest first.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes."""
def tensordot(a: ArrayLike, b: ArrayLike, axes: object=2) -> _Symbol: """Sum products over the last ``axes`` axes of ``a`` and the first of ``b``, or over a pair of lists of axes.

Args:
    a, b: The operands: arrays, or anything that ``np.array`` takes."""
def tensorinv(a: ArrayLike, ind: int=2) -> _Symbol: """The inverse with respect to ``tensordot`` over ``ind`` axes.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes."""
def tensorsolve(a: ArrayLike, b: ArrayLike, axes: AxesLike=None) -> _Symbol: """The ``x`` for which ``tensordot(a, x, x.ndim)`` is ``b``, once ``axes`` have been moved to the end.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes.
    b: The right-hand side."""
def trace(a: ArrayLike, offset: int=0) -> _Symbol: """The sum of a diagonal of each matrix.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes.
    offset: How far above the main diagonal; a negative one is below."""
def vecdot(a: ArrayLike, b: ArrayLike, axis: int | None=None) -> _Symbol: """The dot product of the vectors along an axis, by default the last.

Args:
    a, b: The operands, which hold vectors along ``axis``.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last."""
def vector_norm(x: ArrayLike, ord: float | None=None, axis: AxesLike=None, keepdims: bool=False) -> _Symbol: """The norm of the elements along any number of axes, taken as one vector.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    ord: Which norm: a number, infinity, or for matrices also ``"fro"`` or ``"nuc"``.
    axis: The axis, or where several make sense a tuple of them; a negative one counts from the last.
    keepdims: Whether each reduced axis stays, with size 1."""
