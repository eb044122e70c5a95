# Written by tools/write_stubs.py.
from collections.abc import Sequence
from mxnet._types import Number
from mxnet.ndarray.ndarray import NDArray
def det(A: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The determinant.

Args:
    A: Matrices in the last two axes; the others are a batch.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def extractdiag(A: NDArray, offset: int | None=0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The diagonal that lies ``offset`` above the main one.

Args:
    A: Matrices in the last two axes; the others are a batch.
    offset: How far above the main diagonal; a negative one is below.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def extracttrian(A: NDArray, offset: int | None=0, lower: bool | int | None=True, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The triangle from diagonal ``offset`` outwards: a lower one row by row, an upper one column by column.

Args:
    A: Matrices in the last two axes; the others are a batch.
    offset: How far above the main diagonal; a negative one is below.
    lower: Whether the triangle is the lower one.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def gelqf(A: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> list[NDArray]: """``Q`` with orthonormal rows and a lower triangular ``L``, for which ``A = L @ Q``.

Args:
    A: Matrices in the last two axes; the others are a batch.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def gemm(A: NDArray, B: NDArray, C: NDArray, transpose_a: bool | int | None=False, transpose_b: bool | int | None=False, alpha: Number | None=1.0, beta: Number | None=1.0, axis: int | None=-2, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``gemm2``'s product plus ``beta * C``.

Args:
    A, B, C: Matrices in the last two axes; the others are a batch.
    transpose_a, transpose_b: Whether to transpose the first operand, and the second, before multiplying.
    alpha: What the product is multiplied by.
    axis: The axis of the rows. That of the columns is the last.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def gemm2(A: NDArray, B: NDArray, transpose_a: bool | int | None=False, transpose_b: bool | int | None=False, alpha: Number | None=1.0, axis: int | None=-2, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``alpha * A @ B``, each transposed if asked. The rows run along ``axis``.

Shapes (..., n, k) and (..., k, m) give (..., n, m).

Args:
    A, B: Matrices in the last two axes; the others are a batch.
    transpose_a, transpose_b: Whether to transpose the first operand, and the second, before multiplying.
    alpha: What the product is multiplied by.
    axis: The axis of the rows. That of the columns is the last.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> a, b = mx.nd.array([[1, 2]]), mx.nd.array([[3, 4]])
    >>> mx.nd.linalg.gemm2(a, b, transpose_b=True, alpha=2).asnumpy().tolist()
    [[22.0]]"""
def inverse(A: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The inverse.

Args:
    A: Matrices in the last two axes; the others are a batch.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def makediag(A: NDArray, offset: int | None=0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Square matrices that hold the last axis on the diagonal ``offset`` above the main one.

Args:
    A: The diagonals, along the last axis.
    offset: How far above the main diagonal; a negative one is below.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def maketrian(A: NDArray, offset: int | None=0, lower: bool | int | None=True, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Undo ``extracttrian``, with zeros outside the triangle.

Args:
    A: The triangles' elements, along the last axis.
    offset: How far above the main diagonal; a negative one is below.
    lower: Whether the triangle is the lower one.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def potrf(A: NDArray, lower: bool | int | None=True, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The Cholesky factor of a symmetric, positive definite matrix.

Args:
    A: Matrices in the last two axes; the others are a batch.
    lower: Whether the triangle is the lower one.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def potri(A: NDArray, lower: bool | int | None=True, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The inverse of the matrix whose Cholesky factor is ``A``.

Args:
    A: Matrices in the last two axes; the others are a batch.
    lower: Whether the triangle is the lower one.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def slogdet(A: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> list[NDArray]: """The determinant's sign, and the logarithm of its magnitude.

Args:
    A: Matrices in the last two axes; the others are a batch.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def sumlogdiag(A: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The sum of the logarithms on the diagonal.

Args:
    A: Matrices in the last two axes; the others are a batch.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def syevd(A: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> list[NDArray]: """The eigenvectors of a symmetric matrix, as rows whose largest element is positive, and its rising eigenvalues.

Args:
    A: Matrices in the last two axes; the others are a batch.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def syrk(A: NDArray, transpose: bool | int | None=False, alpha: Number | None=1.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``alpha * A @ A.T``, or with ``transpose`` ``alpha * A.T @ A``.

Args:
    A: Matrices in the last two axes; the others are a batch.
    transpose: Whether to transpose ``A`` first.
    alpha: What the product is multiplied by.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def trmm(A: NDArray, B: NDArray, transpose: bool | int | None=False, rightside: bool | int | None=False, lower: bool | int | None=True, alpha: Number | None=1.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``alpha * A @ B``, or with ``rightside`` ``alpha * B @ A``, for a triangular ``A``, transposed if asked.

Args:
    A, B: Matrices in the last two axes; the others are a batch.
    transpose: Whether to transpose ``A`` first.
    rightside: Whether ``A`` multiplies from the right.
    lower: Whether the triangle is the lower one.
    alpha: What the product is multiplied by.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def trsm(A: NDArray, B: NDArray, transpose: bool | int | None=False, rightside: bool | int | None=False, lower: bool | int | None=True, alpha: Number | None=1.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``trmm`` with the inverse of ``A``.

Args:
    A, B: Matrices in the last two axes; the others are a batch.
    transpose: Whether to transpose ``A`` first.
    rightside: Whether ``A`` multiplies from the right.
    lower: Whether the triangle is the lower one.
    alpha: What the product is multiplied by.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
