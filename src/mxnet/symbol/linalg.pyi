# Written by tools/write_stubs.py.
from collections.abc import Sequence
from mxnet._types import Number
from mxnet.symbol.symbol import Symbol
def det(A: Symbol | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """The determinant.

Args:
    A: Matrices in the last two axes; the others are a batch.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def extractdiag(A: Symbol | None=None, offset: int | None=0, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """The diagonal that lies ``offset`` above the main one.

Args:
    A: Matrices in the last two axes; the others are a batch.
    offset: How far above the main diagonal; a negative one is below.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def extracttrian(A: Symbol | None=None, offset: int | None=0, lower: bool | int | None=True, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """The triangle from diagonal ``offset`` outwards: a lower one row by row, an upper one column by column.

Args:
    A: Matrices in the last two axes; the others are a batch.
    offset: How far above the main diagonal; a negative one is below.
    lower: Whether the triangle is the lower one.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def gelqf(A: Symbol | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """``Q`` with orthonormal rows and a lower triangular ``L``, for which ``A = L @ Q``.

Args:
    A: Matrices in the last two axes; the others are a batch.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def gemm(A: Symbol | None=None, B: Symbol | None=None, C: Symbol | None=None, transpose_a: bool | int | None=False, transpose_b: bool | int | None=False, alpha: Number | None=1.0, beta: Number | None=1.0, axis: int | None=-2, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """``gemm2``'s product plus ``beta * C``.

Args:
    A, B, C: Matrices in the last two axes; the others are a batch.
    transpose_a, transpose_b: Whether to transpose the first operand, and the second, before multiplying.
    alpha: What the product is multiplied by.
    axis: The axis of the rows. That of the columns is the last.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def gemm2(A: Symbol | None=None, B: Symbol | None=None, transpose_a: bool | int | None=False, transpose_b: bool | int | None=False, alpha: Number | None=1.0, axis: int | None=-2, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """``alpha * A @ B``, each transposed if asked. The rows run along ``axis``.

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
def inverse(A: Symbol | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """The inverse.

Args:
    A: Matrices in the last two axes; the others are a batch.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def makediag(A: Symbol | None=None, offset: int | None=0, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Square matrices that hold the last axis on the diagonal ``offset`` above the main one.

Args:
    A: The diagonals, along the last axis.
    offset: How far above the main diagonal; a negative one is below.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def maketrian(A: Symbol | None=None, offset: int | None=0, lower: bool | int | None=True, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Undo ``extracttrian``, with zeros outside the triangle.

Args:
    A: The triangles' elements, along the last axis.
    offset: How far above the main diagonal; a negative one is below.
    lower: Whether the triangle is the lower one.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def potrf(A: Symbol | None=None, lower: bool | int | None=True, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """The Cholesky factor of a symmetric, positive definite matrix.

Args:
    A: Matrices in the last two axes; the others are a batch.
    lower: Whether the triangle is the lower one.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def potri(A: Symbol | None=None, lower: bool | int | None=True, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """The inverse of the matrix whose Cholesky factor is ``A``.

Args:
    A: Matrices in the last two axes; the others are a batch.
    lower: Whether the triangle is the lower one.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def slogdet(A: Symbol | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """The determinant's sign, and the logarithm of its magnitude.

Args:
    A: Matrices in the last two axes; the others are a batch.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def sumlogdiag(A: Symbol | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """The sum of the logarithms on the diagonal.

Args:
    A: Matrices in the last two axes; the others are a batch.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def syevd(A: Symbol | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """The eigenvectors of a symmetric matrix, as rows whose largest element is positive, and its rising eigenvalues.

Args:
    A: Matrices in the last two axes; the others are a batch.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def syrk(A: Symbol | None=None, transpose: bool | int | None=False, alpha: Number | None=1.0, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """``alpha * A @ A.T``, or with ``transpose`` ``alpha * A.T @ A``.

Args:
    A: Matrices in the last two axes; the others are a batch.
    transpose: Whether to transpose ``A`` first.
    alpha: What the product is multiplied by.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def trmm(A: Symbol | None=None, B: Symbol | None=None, transpose: bool | int | None=False, rightside: bool | int | None=False, lower: bool | int | None=True, alpha: Number | None=1.0, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """``alpha * A @ B``, or with ``rightside`` ``alpha * B @ A``, for a triangular ``A``, transposed if asked.

Args:
    A, B: Matrices in the last two axes; the others are a batch.
    transpose: Whether to transpose ``A`` first.
    rightside: Whether ``A`` multiplies from the right.
    lower: Whether the triangle is the lower one.
    alpha: What the product is multiplied by.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def trsm(A: Symbol | None=None, B: Symbol | None=None, transpose: bool | int | None=False, rightside: bool | int | None=False, lower: bool | int | None=True, alpha: Number | None=1.0, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """``trmm`` with the inverse of ``A``.

Args:
    A, B: Matrices in the last two axes; the others are a batch.
    transpose: Whether to transpose ``A`` first.
    rightside: Whether ``A`` multiplies from the right.
    lower: Whether the triangle is the lower one.
    alpha: What the product is multiplied by.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
