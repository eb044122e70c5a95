"""Linear algebra on the matrices in the last two axes."""

import math
from typing import Unpack

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs
from mixtape.core.registry import Definer, Options, operator
from mixtape.core.rules import Shapes, same_shape
from mixtape.ops.operands import check_same_dtype, legacy_scalar, widened


def _define(name: str, **options: Unpack[Options]) -> Definer:
    options["wide"] = True
    return operator(f"_linalg_{name}", f"linalg_{name}", **options)


def _turned(matrix: Tensor, transpose: bool) -> Tensor:
    return matrix.mT if transpose else matrix


def _scaled(matrix: Tensor, factor: float) -> Tensor:
    return matrix if factor == 1 else matrix * factor


def _check_batches(first: Tensor, second: Tensor) -> None:
    check_same_dtype(first, second)
    if min(first.ndim, second.ndim) < 2 or first.shape[:-2] != second.shape[:-2]:
        raise ValueError("the inputs must be matrices, or batches of matrices with one batch shape")


def _square(matrix: Tensor) -> Tensor:
    if matrix.ndim < 2 or matrix.shape[-1] != matrix.shape[-2]:
        raise ValueError("the matrices must be square")
    return matrix


def _triangle(matrix: Tensor, lower: bool) -> Tensor:
    return _square(matrix).tril() if lower else _square(matrix).triu()


@_define("gemm2")
def gemm2(
    A: Tensor, B: Tensor, *, transpose_a: bool = False, transpose_b: bool = False, alpha: float = 1.0, axis: int = -2
) -> Tensor:
    """``alpha * A @ B``, each transposed if asked. The rows run along ``axis``.

    Shapes (..., n, k) and (..., k, m) give (..., n, m).

    Example:
        >>> a, b = mx.nd.array([[1, 2]]), mx.nd.array([[3, 4]])
        >>> mx.nd.linalg.gemm2(a, b, transpose_b=True, alpha=2).asnumpy().tolist()
        [[22.0]]
    """
    if axis != -2:
        A, B = A.movedim(axis, -2), B.movedim(axis, -2)
    _check_batches(A, B)
    result = _scaled(widened(torch.matmul, _turned(A, transpose_a), _turned(B, transpose_b)), alpha)
    return result if axis == -2 else result.movedim(-2, axis)


@_define("gemm", extends=gemm2, omits=["axis"])
def gemm(A: Tensor, B: Tensor, C: Tensor, *, beta: float = 1.0, axis: int = -2, **attrs: object) -> Tensor:
    """``gemm2``'s product plus ``beta * C``."""
    check_same_dtype(A, C)
    product = gemm2.dense(A, B, axis=axis, **attrs)
    if product.shape != C.shape:
        raise ValueError(f"C must have the product's shape, {tuple(product.shape)}")
    return product.add(C, alpha=beta)


@_define("syrk")
def syrk(A: Tensor, *, transpose: bool = False, alpha: float = 1.0) -> Tensor:
    """``alpha * A @ A.T``, or with ``transpose`` ``alpha * A.T @ A``."""
    return gemm2(A, A, transpose_a=transpose, transpose_b=not transpose, alpha=alpha)


def _like_second(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    shape, triangle = inputs[1] or outputs[0], None
    if shape and len(shape) > 1:
        triangle = shape[:-2] + (shape[-1 if attrs.rightside else -2],) * 2
    return [triangle, outputs[0]], [shape]


@_define("trmm", shapes=_like_second)
def trmm(
    A: Tensor, B: Tensor, *, transpose: bool = False, rightside: bool = False, lower: bool = True, alpha: float = 1.0
) -> Tensor:
    """``alpha * A @ B``, or with ``rightside`` ``alpha * B @ A``, for a triangular ``A``, transposed if asked."""
    triangle = _turned(_triangle(A, lower), transpose)
    return gemm2(B, triangle, alpha=alpha) if rightside else gemm2(triangle, B, alpha=alpha)


@_define("trsm", shapes=_like_second)
def trsm(
    A: Tensor, B: Tensor, *, transpose: bool = False, rightside: bool = False, lower: bool = True, alpha: float = 1.0
) -> Tensor:
    """``trmm`` with the inverse of ``A``."""
    _check_batches(A, B)
    solution = torch.linalg.solve_triangular(_turned(A, transpose), B, upper=lower == transpose, left=not rightside)
    return _scaled(solution, alpha)


@_define("potrf", shapes=same_shape)
def potrf(A: Tensor, *, lower: bool = True) -> Tensor:
    """The Cholesky factor of a symmetric, positive definite matrix."""
    return torch.linalg.cholesky(A, upper=not lower)


@_define("potri", shapes=same_shape)
def potri(A: Tensor, *, lower: bool = True) -> Tensor:
    """The inverse of the matrix whose Cholesky factor is ``A``."""
    return torch.cholesky_inverse(_triangle(A, lower), upper=not lower)


@_define("inverse", shapes=same_shape)
def inverse(A: Tensor) -> Tensor:
    """The inverse."""
    return torch.linalg.inv(A)


@_define("det")
def det(A: Tensor) -> Tensor:
    """The determinant."""
    return legacy_scalar(torch.linalg.det(A))


@_define("slogdet", outputs=2)
def slogdet(A: Tensor) -> tuple[Tensor, ...]:
    """The determinant's sign, and the logarithm of its magnitude."""
    return tuple(map(legacy_scalar, torch.linalg.slogdet(A)))


@_define("sumlogdiag")
def sumlogdiag(A: Tensor) -> Tensor:
    """The sum of the logarithms on the diagonal."""
    return torch.atleast_1d(extractdiag(A).log().sum(-1))


@_define("gelqf", outputs=2)
def gelqf(A: Tensor) -> tuple[Tensor, Tensor]:
    """``Q`` with orthonormal rows and a lower triangular ``L``, for which ``A = L @ Q``."""
    if A.size(-2) > A.size(-1):
        raise ValueError("the matrices must not have more rows than columns")
    q, r = torch.linalg.qr(A.mT)
    return q.mT, r.mT


@_define("syevd", outputs=2)
def syevd(A: Tensor) -> tuple[Tensor, Tensor]:
    """The eigenvectors of a symmetric matrix, as rows whose largest element is positive, and its rising eigenvalues."""
    values, columns = torch.linalg.eigh(A)
    signs = columns.gather(-2, columns.abs().argmax(-2, keepdim=True)).sign()
    return (columns * signs).mT, values


@_define("extractdiag", view=True)
def extractdiag(A: Tensor, *, offset: int = 0) -> Tensor:
    """The diagonal that lies ``offset`` above the main one."""
    return _square(A).diagonal(offset, -2, -1)


@_define("makediag")
def makediag(A: Tensor, *, offset: int = 0) -> Tensor:
    """Square matrices that hold the last axis on the diagonal ``offset`` above the main one.

    Args:
        A: The diagonals, along the last axis.
    """
    return A.diag_embed(offset)


def _triangle_positions(size: int, offset: int, lower: bool, device: torch.device) -> Tensor:
    below = offset < 0 or (offset == 0 and lower)
    rows, columns = torch.tril_indices(size, size, -abs(offset), device=device)
    return rows * size + columns if below else columns * size + rows


@_define("extracttrian")
def extracttrian(A: Tensor, *, offset: int = 0, lower: bool = True) -> Tensor:
    """The triangle from diagonal ``offset`` outwards: a lower one row by row, an upper one column by column."""
    return _square(A).flatten(-2).index_select(-1, _triangle_positions(A.shape[-1], offset, lower, A.device))


@_define("maketrian")
def maketrian(A: Tensor, *, offset: int = 0, lower: bool = True) -> Tensor:
    """Undo ``extracttrian``, with zeros outside the triangle.

    Args:
        A: The triangles' elements, along the last axis.
    """
    side = math.isqrt(2 * A.size(-1))
    if side * (side + 1) != 2 * A.shape[-1]:
        raise ValueError(f"{A.shape[-1]} elements do not fill a triangle")
    size = side + abs(offset)
    zeros = A.new_zeros((*A.shape[:-1], size * size))
    return zeros.index_copy(-1, _triangle_positions(size, offset, lower, A.device), A).unflatten(-1, (size, size))
