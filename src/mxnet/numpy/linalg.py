"""Linear algebra. Matrices are the last two axes, and any before them are a batch."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as onp

from mixtape.core.registry import find
from mixtape.ops.numpy import linalg as kernels
from mxnet._calls.keywords import renamed
from mxnet._calls.operators import call
from mxnet._types import ArrayLike, AxesLike, Number
from mxnet.numpy import creation, products, reductions, shapes, ufuncs
from mxnet.numpy._calls import NpArray, Out, as_number, named, operands, public, run
from mxnet.numpy.products import matmul, outer, tensordot

if TYPE_CHECKING:
    from mxnet._stubs.numpy_linalg import *  # noqa: F403

_EPSILONS = {"finfoEps32": 2.0**-23, "finfoEps64": 2.0**-52}


def _simple(name: str) -> Callable[..., Any]:
    op = find(f"_npi_{name}")

    def function(a: ArrayLike) -> Any:
        result = run(op.name, a)
        return tuple(result) if "outputs" in op.options else result

    return named(function, name, op.doc)


inv, det, slogdet, svd, svdvals, eig, eigvals = map(_simple, "inv det slogdet svd svdvals eig eigvals".split())  # noqa: SIM905


def cholesky(a: ArrayLike, upper: bool = False) -> NpArray:
    """The lower triangular ``L`` for which ``L @ L.T`` is the input, or its transpose."""
    return run("_npi_cholesky", a, lower=False if upper else None)


def qr(a: ArrayLike, mode: str = "reduced") -> Any:
    """``q`` with orthonormal columns and an upper triangular ``r``, for ``q @ r``. Mode ``"r"`` gives only that."""
    if mode not in ("reduced", "r", None):
        raise NotImplementedError(f"qr: mode={mode!r} is not supported; there are 'reduced' and 'r'")
    q, r = run("_npi_qr", a)
    return r if mode == "r" else (q, r)


def _triangle(upper: bool | str) -> str:
    return upper.upper() if isinstance(upper, str) else "U" if upper else "L"


@renamed(UPLO="upper")
def eigh(a: ArrayLike, upper: bool | str = False) -> tuple[NpArray, ...]:
    """The eigenvalues, ascending, and vectors of a symmetric matrix, read from its lower or upper triangle."""
    return tuple(run("_npi_eigh", a, UPLO=_triangle(upper)))


@renamed(UPLO="upper")
def eigvalsh(a: ArrayLike, upper: bool | str = False) -> NpArray:
    """The eigenvalues, ascending, of a symmetric matrix, read from its lower or upper triangle."""
    return run("_npi_eigvalsh", a, UPLO=_triangle(upper))


def solve(a: ArrayLike, b: ArrayLike) -> NpArray:
    """The ``x`` for which ``a @ x`` is ``b``: a matrix, or a vector for each matrix of ``a``."""
    return run("_npi_solve", a, b)


def tensorinv(a: ArrayLike, ind: int = 2) -> NpArray:
    """The inverse with respect to ``tensordot`` over ``ind`` axes."""
    return run("_npi_tensorinv", a, ind=ind)


def tensorsolve(a: ArrayLike, b: ArrayLike, axes: AxesLike = None) -> NpArray:
    """The ``x`` for which ``tensordot(a, x, x.ndim)`` is ``b``, once ``axes`` have been moved to the end."""
    return run("_npi_tensorsolve", a, b, a_axes=axes)


@renamed(rcond="rtol")
def pinv(a: ArrayLike, rtol: ArrayLike | None = None, hermitian: bool = False) -> NpArray:
    """The pseudo-inverse, which drops singular values of at most ``rtol`` times the largest, or rounding errors."""
    if rtol is None or as_number(rtol) is not None:
        return run("_npi_pinv_scalar_rcond", a, rcond=rtol, hermitian=hermitian)
    return run("_npi_pinv", a, rtol, hermitian=hermitian)


@renamed(rtol="tol")
def matrix_rank(M: ArrayLike, tol: ArrayLike | None = None, hermitian: bool = False) -> NpArray:
    """The number of singular values above ``tol``, which MXNet 2.0 calls ``rtol``, or else above rounding errors."""
    if tol is not None and as_number(tol) is None:
        return run("_npi_matrix_rank", M, tol, hermitian=hermitian)
    return run("_npi_matrix_rank_none_tol", M, **_EPSILONS, hermitian=hermitian, tol=tol)


def lstsq(a: ArrayLike, b: ArrayLike, rcond: Number | str = "warn") -> tuple[NpArray, ...]:
    """The least-squares solution, its squared residuals if it is unique, the rank, and the singular values."""
    cutoff = -1 if rcond in ("warn", None) else rcond
    return tuple(run("_npi_lstsq", a, b, rcond=cutoff, **_EPSILONS, new_default=rcond is None))


def norm(x: ArrayLike, ord: Number | str | None = None, axis: AxesLike = None, keepdims: bool = False) -> NpArray:
    """The norm of vectors along one axis, or of matrices in two. By default, the 2-norm of all the elements."""
    pair = isinstance(axis, Sequence) and len(axis) == 2
    if ord in ("fro", "f", "nuc"):
        if axis is not None and not pair:
            raise ValueError(f"norm: a vector has no norm of order {ord!r}")
        ord, flag = 2, kernels.NUCLEAR if ord == "nuc" else kernels.FROBENIUS
    elif ord is None:
        ord, flag = 2, kernels.OF_ALL_ELEMENTS if axis is None else kernels.FROBENIUS
    else:
        flag = kernels.SPECTRAL if pair and ord in (2, -2) else kernels.BY_ORDER
    return run("_npi_norm", x, ord=ord, axis=axis, keepdims=keepdims, flag=flag)


def matrix_norm(
    x: ArrayLike, ord: Number | str = "fro", axis: Sequence[int] = (-2, -1), keepdims: bool = False
) -> NpArray:
    """The norm of each matrix."""
    return norm(x, ord, axis, keepdims)


def vector_norm(x: ArrayLike, ord: float | None = None, axis: AxesLike = None, keepdims: bool = False) -> NpArray:
    """The norm of the elements along any number of axes, taken as one vector."""
    if ord in (None, 2):
        return norm(x, None, axis, keepdims)
    sizes = abs(operands(x)[0] / 1)
    if abs(ord) == math.inf:
        return (reductions.max if ord > 0 else reductions.min)(sizes, axis, keepdims=keepdims)
    if ord == 0:
        return reductions.sum(ufuncs.UFUNCS["sign"](sizes), axis, keepdims=keepdims)
    return reductions.sum(sizes**ord, axis, keepdims=keepdims) ** (1 / ord)


def cond(x: ArrayLike, p: Number | str | None = None) -> NpArray:
    """The condition number in the norm of order ``p``; by default, the largest singular value over the smallest."""
    if p in (None, 2, -2):
        values = svdvals(x)
        return values[..., -1] / values[..., 0] if p == -2 else values[..., 0] / values[..., -1]
    return matrix_norm(x, p) * matrix_norm(inv(x), p)


def matrix_power(a: ArrayLike, n: int) -> NpArray:
    """A square matrix multiplied by itself ``n`` times, or for a negative ``n`` its inverse."""
    if not isinstance(n, int | onp.integer):
        raise TypeError(f"matrix_power: n must be an integer, not {n!r}")
    (a,) = operands(a)
    if n == 0:
        return shapes.tril(shapes.triu(creation.ones_like(a)))
    result = base = inv(a) if n < 0 else creation.copy(a)
    for bit in f"{abs(n):b}"[1:]:
        result = result @ result @ base if bit == "1" else result @ result
    return result


def multi_dot(arrays: Sequence[ArrayLike], *, out: Out = None) -> NpArray:
    """The product of two or more matrices, from left to right. The first and last may be vectors."""
    if len(arrays) < 2:
        raise ValueError("multi_dot: it needs two or more arrays")
    return products.dot(functools.reduce(products.dot, arrays[:-1]), arrays[-1], out)


def matrix_transpose(a: ArrayLike) -> NpArray:
    """Exchange the last two axes."""
    return shapes.swapaxes(a, -1, -2)


def diagonal(a: ArrayLike, offset: int = 0) -> NpArray:
    """A diagonal of each matrix."""
    return shapes.diagonal(a, offset, -2, -1)


def trace(a: ArrayLike, offset: int = 0) -> NpArray:
    """The sum of a diagonal of each matrix."""
    return products.trace(a, offset, -2, -1)


def cross(a: ArrayLike, b: ArrayLike, axis: int = -1) -> NpArray:
    """The cross product of the vectors along an axis."""
    return products.cross(a, b, axis=axis)


def vecdot(a: ArrayLike, b: ArrayLike, axis: int | None = None) -> NpArray:
    """The dot product of the vectors along an axis, by default the last."""
    return reductions.sum(call("_npi_multiply", *operands(a, b)), -1 if axis is None else axis)


__all__ = [*public(globals()), "matmul", "outer", "tensordot"]
