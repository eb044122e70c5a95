"""Decompositions, inverses and norms. Matrices are the last two axes, and any before them are a batch."""

import math
from collections.abc import Callable, Iterable
from typing import Any, Literal, Unpack

import torch
from torch import Tensor, linalg

from mixtape.core.attributes import Attrs, Shape
from mixtape.core.registry import Definer, Options, Results, operator
from mixtape.core.rules import Promoting, broadcast, fixed_type, forward, same_shape
from mixtape.kernels import norms
from mixtape.ops.numpy.promotion import cast, inexact, inexact_type, promoted
from mixtape.ops.operands import axes_of

Triangle = Literal["L", "U"]


def _solved(function: Callable[..., Iterable[Tensor]], *inputs: Tensor) -> Any:
    """Call LAPACK, which needs float32 at least, and give floating results the inputs' type."""
    dtype = inexact(*[x.dtype for x in inputs])
    results = function(*[cast(x, torch.promote_types(dtype, torch.float32)) for x in inputs])
    if isinstance(results, Tensor):
        return cast(results, dtype)
    return [cast(result, dtype) if result.is_floating_point() else result for result in results]


def _define(name: str, **options: Unpack[Options]) -> Definer:
    options["wide"] = True
    return operator(f"_npi_{name}", **options)


def _simple(name: str, function: Callable[..., Iterable[Tensor]], text: str, **options: Unpack[Options]) -> None:
    options |= {"doc": text, "types": inexact_type}

    @_define(name, **options)
    def kernel(A: Tensor) -> Results:
        return _solved(function, A)


def _real(values: Tensor) -> Tensor:
    if values.imag.any():
        raise ValueError("the eigenvalues are complex, and there are no complex arrays")
    return values.real


def _svd(matrix: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    u, s, v = linalg.svd(matrix, full_matrices=False)
    if not v.numel():
        return u, s, v
    signs = v.detach().gather(-1, v.abs().argmax(-1, keepdim=True)).sign()  # as MXNet chooses them
    return u * signs.mT, s, v * signs


_simple("inv", linalg.inv, "The inverse.", shapes=same_shape)
_simple("det", linalg.det, "The determinant.")
_simple("slogdet", linalg.slogdet, "The determinant's sign, and the logarithm of its magnitude.", outputs=2)
_simple("qr", linalg.qr, "``q`` with orthonormal columns and an upper triangular ``r``, for ``q @ r``.", outputs=2)
_simple("svd", _svd, "``u``, ``s`` and ``v``, for ``u * s @ v``. Each row of ``v`` peaks above zero.", outputs=3)
_simple("svdvals", linalg.svdvals, "The singular values, largest first.")
_simple("eig", lambda a: map(_real, linalg.eig(a)), "Real eigenvalues, and their vectors as columns.", outputs=2)
_simple("eigvals", lambda a: _real(linalg.eigvals(a)), "The eigenvalues, which must be real.")


@_define("cholesky", shapes=same_shape, types=inexact_type)
def cholesky(A: Tensor, *, lower: bool = True) -> Tensor:
    """The lower triangular ``L`` for which ``L @ L.T`` is the input, or its transpose."""
    factor = _solved(linalg.cholesky, A)
    return factor if lower else factor.mT


@_define("eigh", types=inexact_type, outputs=2)
def eigh(A: Tensor, *, UPLO: Triangle = "L") -> list[Tensor]:
    """The eigenvalues, ascending, and vectors of the symmetric matrix that has this lower or upper triangle."""
    return _solved(lambda a: linalg.eigh(a, UPLO), A)


@_define("eigvalsh", types=inexact_type)
def eigvalsh(A: Tensor, *, UPLO: Triangle = "L") -> Tensor:
    """The eigenvalues, ascending, of the symmetric matrix that has this lower or upper triangle."""
    return _solved(lambda a: linalg.eigvalsh(a, UPLO), A)


@forward
def _solve_shapes(attrs: Attrs, a: Shape, b: Shape) -> Shape:
    core = 1 if len(b) == 1 or b == a[:-1] else 2
    return broadcast(a[:-2], b[:-core]) + b[-core:]


@_define("solve", shapes=_solve_shapes, types=inexact_type)
def solve(A: Tensor, B: Tensor) -> Tensor:
    """The ``x`` for which ``A @ x`` is ``B``: a matrix, or a vector for each matrix of ``A``."""
    return _solved(linalg.solve, A, B)


@_define("tensorinv", shapes=forward(lambda attrs, a: a[attrs.ind :] + a[: attrs.ind]), types=inexact_type)
def tensorinv(a: Tensor, *, ind: int = 2) -> Tensor:
    """The inverse with respect to ``tensordot`` over ``ind`` axes."""
    return _solved(lambda x: linalg.tensorinv(x, ind), a)


def _unknowns_last(ndim: int, axes: Shape | None) -> list[int]:
    last = axes_of(axes or (), ndim)
    return [*(n for n in range(ndim) if n not in last), *last]


@forward
def _tensorsolve_shapes(attrs: Attrs, a: Shape, b: Shape) -> Shape:
    return tuple(a[n] for n in _unknowns_last(len(a), attrs.a_axes)[len(b) - len(a) :])


@_define("tensorsolve", shapes=_tensorsolve_shapes, types=inexact_type)
def tensorsolve(a: Tensor, b: Tensor, *, a_axes: Shape | None = None) -> Tensor:
    """The ``x`` for which ``tensordot(a, x, x.ndim)`` is ``b``, once ``a_axes`` have been moved to the end."""
    a = a.permute(_unknowns_last(a.ndim, a_axes))
    if a.numel() != b.numel() ** 2:
        raise ValueError("there must be as many unknowns as equations")
    return solve(a.reshape(b.numel(), b.numel()), b.reshape(-1)).reshape(a.shape[b.ndim - a.ndim :])


@_define("pinv", types=Promoting(lambda attrs, dtype, cutoff: inexact(dtype)))
def pinv(A: Tensor, rcond: Tensor, *, hermitian: bool = False) -> Tensor:
    """The pseudo-inverse, which drops singular values of at most ``rcond`` times the largest."""
    return _solved(lambda a: linalg.pinv(a, rtol=rcond.detach().to(a.dtype), hermitian=hermitian), A)


@_define("pinv_scalar_rcond", types=inexact_type)
def pinv_with_number(A: Tensor, *, rcond: float | None = None, hermitian: bool = False) -> Tensor:
    """The pseudo-inverse. By default it drops the singular values that are rounding errors."""
    return _solved(lambda a: linalg.pinv(a, rtol=rcond, hermitian=hermitian), A)


def _rank(matrix: Tensor, **options: object) -> Tensor:
    if matrix.ndim < 2:
        return matrix.bool().any().long()
    return _solved(lambda a: [linalg.matrix_rank(a, **options)], matrix.detach())[0]


@_define("matrix_rank", types=fixed_type(torch.int64))
def matrix_rank(M: Tensor, tol: Tensor, *, hermitian: bool = False) -> Tensor:
    """The number of singular values above ``tol``."""
    return _rank(M, atol=tol.detach().double(), hermitian=hermitian)


@_define("matrix_rank_none_tol", types=fixed_type(torch.int64))
def matrix_rank_with_number(
    M: Tensor,
    *,
    finfoEps32: float | None = None,
    finfoEps64: float | None = None,
    hermitian: bool = False,
    tol: float | None = None,
    rtol: float | None = None,
) -> Tensor:
    """The number of singular values above ``tol``, or ``rtol`` times the largest, or else above rounding errors."""
    epsilon = finfoEps64 if M.dtype is torch.float64 else finfoEps32
    if epsilon and tol is None and rtol is None:
        rtol = epsilon * max(M.shape[-2:], default=1)
    return _rank(M, atol=tol, rtol=rtol, hermitian=hermitian)


@_define(
    "lstsq",
    shapes=forward(lambda attrs, a, b: [a[1:] + b[1:], (-1,), (), (min(a),)]),
    types=Promoting(lambda attrs, *types: [inexact(*types)] * 2 + [torch.int64, inexact(*types)]),
    outputs=4,
    reads_values=True,
    sized_by_values=True,
)
def lstsq(
    A: Tensor,
    B: Tensor,
    *,
    rcond: float = -1.0,
    finfoEps32: float | None = None,
    finfoEps64: float | None = None,
    new_default: bool = False,
) -> list[Tensor]:
    """The least-squares solution, its squared residuals if it is unique, the rank, and the singular values.

    Singular values of at most ``rcond`` times the largest count as zero. A negative one stands for the type's
    precision, and ``new_default`` for that times the longer side.
    """
    if A.ndim != 2 or B.ndim not in (1, 2) or len(A) != len(B):
        raise ValueError("it takes a matrix, and a vector or matrix with as many rows")

    def fit(a: Tensor, b: Tensor) -> list[Tensor]:
        epsilon = (finfoEps64 if a.dtype is torch.float64 else finfoEps32) or torch.finfo(a.dtype).eps
        cutoff = epsilon * max(a.shape) if new_default else epsilon if rcond < 0 else rcond
        x, rank = linalg.pinv(a, rtol=cutoff) @ b, linalg.matrix_rank(a.detach(), rtol=cutoff)
        residuals = (a @ x - b).square().sum(0).reshape(-1)
        return [x, residuals if rank == a.shape[1] < len(a) else residuals[:0], rank, linalg.svdvals(a)]

    return _solved(fit, A, B)


# What the ``flag`` of a norm says, where its ``ord`` cannot.
OF_ALL_ELEMENTS, BY_ORDER, SPECTRAL, FROBENIUS, NUCLEAR = range(-2, 3)


@_define("norm", types=inexact_type)
def norm(
    data: Tensor, *, ord: float = 2.0, axis: Shape | None = None, keepdims: bool = False, flag: int = BY_ORDER
) -> Tensor:
    """The norm of vectors along one axis, or of matrices in two. With no ``axis`` they are the last ones."""
    if axis is None and data.ndim > 2 and flag != OF_ALL_ELEMENTS:
        axis = (-2, -1)
    (data,), axes = promoted(data, rule=inexact), axes_of(axis, data.ndim)
    if flag in (OF_ALL_ELEMENTS, FROBENIUS):
        return _solved(lambda x: norms.norm(x, 2, axes or None, keepdims), data)
    if len(axes) == 1 and flag != NUCLEAR:
        return _solved(lambda x: norms.norm(x, ord, axes, keepdims), data)
    if len(axes) != 2 or abs(ord) not in (1, 2, math.inf):
        raise ValueError(f"there is no norm of order {'nuc' if flag == NUCLEAR else ord} over {len(axes)} axes")
    return _solved(lambda x: linalg.matrix_norm(x, "nuc" if flag == NUCLEAR else ord, axes, keepdims), data)
