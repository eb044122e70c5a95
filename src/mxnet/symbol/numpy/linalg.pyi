# Written by tools/write_stubs.py.
from collections.abc import Sequence
from mxnet._types import ArrayLike, AxesLike, Number
from mxnet.numpy._symbol import _Symbol
from mxnet.numpy.linalg import Out as _Out
from mxnet.numpy.products import Out
from typing import Any
def cholesky(a: ArrayLike, upper: bool=False) -> _Symbol: """The lower triangular ``L`` for which ``L @ L.T`` is the input, or its transpose."""
def cond(x: ArrayLike, p: Number | str | None=None) -> _Symbol: """The condition number in the norm of order ``p``; by default, the largest singular value over the smallest."""
def cross(a: ArrayLike, b: ArrayLike, axis: int=-1) -> _Symbol: """The cross product of the vectors along an axis."""
def det(a: ArrayLike) -> Any: """The determinant."""
def diagonal(a: ArrayLike, offset: int=0) -> _Symbol: """A diagonal of each matrix."""
def eig(a: ArrayLike) -> Any: """Real eigenvalues, and their vectors as columns."""
def eigh(a: ArrayLike, upper: bool | str=False, **kwargs: object) -> tuple[_Symbol, ...]: """The eigenvalues, ascending, and vectors of a symmetric matrix, read from its lower or upper triangle."""
def eigvals(a: ArrayLike) -> Any: """The eigenvalues, which must be real."""
def eigvalsh(a: ArrayLike, upper: bool | str=False, **kwargs: object) -> _Symbol: """The eigenvalues, ascending, of a symmetric matrix, read from its lower or upper triangle."""
def inv(a: ArrayLike) -> Any: """The inverse."""
def lstsq(a: ArrayLike, b: ArrayLike, rcond: Number | str='warn') -> tuple[_Symbol, ...]: """The least-squares solution, its squared residuals if it is unique, the rank, and the singular values."""
def matmul(a: ArrayLike, b: ArrayLike, out: Out=None, **kwargs: object) -> _Symbol: """The matrix product, broadcast over all axes but the last two."""
def matrix_norm(x: ArrayLike, ord: Number | str='fro', axis: Sequence[int]=(-2, -1), keepdims: bool=False) -> _Symbol: """The norm of each matrix."""
def matrix_power(a: ArrayLike, n: int) -> _Symbol: """A square matrix multiplied by itself ``n`` times, or for a negative ``n`` its inverse."""
def matrix_rank(M: ArrayLike, tol: ArrayLike | None=None, hermitian: bool=False, *, rtol: ArrayLike | None=None) -> _Symbol: """The number of singular values above ``tol``, or ``rtol`` times the largest, or else above rounding errors."""
def matrix_transpose(a: ArrayLike) -> _Symbol: """Exchange the last two axes."""
def multi_dot(arrays: Sequence[ArrayLike], *, out: _Out=None) -> _Symbol: """The product of two or more matrices, from left to right. The first and last may be vectors."""
def norm(x: ArrayLike, ord: Number | str | None=None, axis: AxesLike=None, keepdims: bool=False) -> _Symbol: """The norm of vectors along one axis, or of matrices in two. By default, the 2-norm of all the elements."""
def outer(a: ArrayLike, b: ArrayLike) -> _Symbol: """The product of each element of ``a`` with each of ``b``, as a matrix."""
def pinv(a: ArrayLike, rtol: ArrayLike | None=None, hermitian: bool=False, **kwargs: object) -> _Symbol: """The pseudo-inverse, which drops singular values of at most ``rtol`` times the largest, or rounding errors."""
from mxnet.numpy.linalg import qr as qr
def slogdet(a: ArrayLike) -> Any: """The determinant's sign, and the logarithm of its magnitude."""
def solve(a: ArrayLike, b: ArrayLike) -> _Symbol: """The ``x`` for which ``a @ x`` is ``b``: a matrix, or a vector for each matrix of ``a``."""
def svd(a: ArrayLike) -> Any: """``u``, ``s`` and ``v``, for ``u * s @ v``."""
def svdvals(a: ArrayLike) -> Any: """The singular values, largest first."""
def tensordot(a: ArrayLike, b: ArrayLike, axes: object=2) -> _Symbol: """Sum products over the last ``axes`` axes of ``a`` and the first of ``b``, or over a pair of lists of axes."""
def tensorinv(a: ArrayLike, ind: int=2) -> _Symbol: """The inverse with respect to ``tensordot`` over ``ind`` axes."""
def tensorsolve(a: ArrayLike, b: ArrayLike, axes: AxesLike=None) -> _Symbol: """The ``x`` for which ``tensordot(a, x, x.ndim)`` is ``b``, once ``axes`` have been moved to the end."""
def trace(a: ArrayLike, offset: int=0) -> _Symbol: """The sum of a diagonal of each matrix."""
def vecdot(a: ArrayLike, b: ArrayLike, axis: int | None=None) -> _Symbol: """The dot product of the vectors along an axis, by default the last."""
def vector_norm(x: ArrayLike, ord: float | None=None, axis: AxesLike=None, keepdims: bool=False) -> _Symbol: """The norm of the elements along any number of axes, taken as one vector."""
