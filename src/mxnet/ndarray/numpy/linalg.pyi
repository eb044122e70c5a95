# Written by tools/write_stubs.py.
from mxnet._types import ArrayLike
from mxnet.numpy import ndarray
from mxnet.numpy.linalg import cholesky as cholesky
from mxnet.numpy.linalg import cond as cond
from mxnet.numpy.linalg import cross as cross
from mxnet._stubs.numpy_linalg import det as det
from mxnet.numpy.linalg import diagonal as diagonal
from mxnet._stubs.numpy_linalg import eig as eig
def eigh(a: ArrayLike, upper: bool | str=False, **kwargs: object) -> tuple[ndarray, ...]: """The eigenvalues, ascending, and vectors of a symmetric matrix, read from its lower or upper triangle.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes.
    upper: Whether the upper triangle is meant, and not the lower."""
from mxnet._stubs.numpy_linalg import eigvals as eigvals
def eigvalsh(a: ArrayLike, upper: bool | str=False, **kwargs: object) -> ndarray: """The eigenvalues, ascending, of a symmetric matrix, read from its lower or upper triangle.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes.
    upper: Whether the upper triangle is meant, and not the lower."""
from mxnet._stubs.numpy_linalg import inv as inv
from mxnet.numpy.linalg import lstsq as lstsq
from mxnet.numpy.products import matmul as matmul
from mxnet.numpy.linalg import matrix_norm as matrix_norm
from mxnet.numpy.linalg import matrix_power as matrix_power
def matrix_rank(M: ArrayLike, tol: ArrayLike | None=None, hermitian: bool=False, **kwargs: object) -> ndarray: """The number of singular values above ``tol``, which MXNet 2.0 calls ``rtol``, or else above rounding errors.

Args:
    M: A matrix or, for most functions, a batch of them in the last two axes.
    hermitian: Whether the matrix is known to be symmetric."""
from mxnet.numpy.linalg import matrix_transpose as matrix_transpose
from mxnet.numpy.linalg import multi_dot as multi_dot
from mxnet.numpy.linalg import norm as norm
from mxnet.numpy.products import outer as outer
def pinv(a: ArrayLike, rtol: ArrayLike | None=None, hermitian: bool=False, **kwargs: object) -> ndarray: """The pseudo-inverse, which drops singular values of at most ``rtol`` times the largest, or rounding errors.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes.
    hermitian: Whether the matrix is known to be symmetric."""
from mxnet.numpy.linalg import qr as qr
from mxnet._stubs.numpy_linalg import slogdet as slogdet
from mxnet.numpy.linalg import solve as solve
from mxnet._stubs.numpy_linalg import svd as svd
from mxnet._stubs.numpy_linalg import svdvals as svdvals
from mxnet.numpy.products import tensordot as tensordot
from mxnet.numpy.linalg import tensorinv as tensorinv
from mxnet.numpy.linalg import tensorsolve as tensorsolve
from mxnet.numpy.linalg import trace as trace
from mxnet.numpy.linalg import vecdot as vecdot
from mxnet.numpy.linalg import vector_norm as vector_norm
