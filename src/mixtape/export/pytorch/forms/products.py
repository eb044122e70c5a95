"""Products of matrices, and linear algebra."""

from collections.abc import Sequence
from functools import reduce

from mixtape.export.pytorch.helpers import helper
from mixtape.export.pytorch.helpers.tensors import signed_svd
from mixtape.export.pytorch.members import Value
from mixtape.export.pytorch.text.expressions import Expr, attribute, starred, torch
from mixtape.export.pytorch.writer import Site, cast, translates
from mixtape.export.translation import Unsupported
from mixtape.ops.numpy import linalg


def _turned(x: Expr, turn: bool) -> Expr:
    return x.transpose(-2, -1) if turn else x


def _scaled(x: Expr, factor: float) -> Expr:
    return x if factor == 1 else x * factor


def _single(a: Site, result: Expr, rank: int | None) -> Expr:
    """Give a single number the dimension that ``mx.nd`` adds."""
    return result.reshape(1) if rank == 2 and a.result.known_rank == 1 else result


@translates("dot")
def _dot(a: Site, x: Value, y: Value) -> Expr:
    if x.known_rank == 2 == y.known_rank:
        return (x.T if a.transpose_a else x) @ (y.T if a.transpose_b else y)
    result = torch.tensordot(x, y, ([0 if a.transpose_a else -1], [-1 if a.transpose_b else 0]))
    return torch.atleast_1d(result) if {x.known_rank, y.known_rank} <= {1, None} else result


@translates("_np_dot")
def _numpy_dot(a: Site, x: Value, y: Value) -> Expr:
    first, second = a.alike(x, y)
    if not (x.rank and y.rank):
        return first * second
    return first @ second if y.rank <= 2 else torch.tensordot(first, second, ([-1], [-2]))


@translates("_npi_tensordot")
def _tensordot(a: Site, x: Value, y: Value) -> Expr:
    return torch.tensordot(*a.alike(x, y), (list(a.a_axes_summed), list(a.b_axes_summed)))


translates("batch_dot")(lambda a, x, y: _turned(x, a.transpose_a) @ _turned(y, a.transpose_b))
translates("_npi_matmul")(lambda a, x, y: reduce(Expr.__matmul__, a.alike(x, y)))
translates("_npi_tensordot_int_axes")(lambda a, x, y: torch.tensordot(*a.alike(x, y), a.axes))
translates("_npi_einsum")(lambda a, *xs: torch.einsum(a.subscripts, *a.alike(*xs)))
translates("_npi_kron")(lambda a, x, y: torch.kron(*[each.contiguous() for each in a.alike(x, y)]))
translates("_np_trace")(
    lambda a, x: x.diagonal(a.offset, a.axis1, a.axis2).sum(-1, dtype=None if x.is_float else a.result.kind)
)
translates("khatri_rao")(lambda a, *xs: reduce(lambda left, right: (left[:, None] * right).flatten(0, 1), xs))


@translates("_linalg_gemm2", "_linalg_gemm")
def _gemm(a: Site, x: Value, y: Value, addend: Value | None = None) -> Expr:
    first, second = (each if a.axis == -2 else each.movedim(a.axis, -2) for each in (x, y))
    result = _scaled(_turned(first, a.transpose_a) @ _turned(second, a.transpose_b), a.alpha)
    result = result if a.axis == -2 else result.movedim(-2, a.axis)
    return result if addend is None else result + _scaled(addend, a.beta)


def _triangle(a: Site, x: Value) -> Expr:
    return x.tril() if a.lower else x.triu()


@translates("_linalg_trmm")
def _triangular_product(a: Site, triangle: Value, x: Value) -> Expr:
    matrix = _turned(_triangle(a, triangle), a.transpose)
    return _scaled(x @ matrix if a.rightside else matrix @ x, a.alpha)


@translates("_linalg_trsm")
def _triangular_solution(a: Site, triangle: Value, x: Value) -> Expr:
    sides = {"upper": a.lower == a.transpose, "left": False if a.rightside else None}
    return _scaled(torch.linalg.solve_triangular(_turned(triangle, a.transpose), x, **sides), a.alpha)


@translates("_linalg_slogdet")
def _slogdet(a: Site, x: Value) -> Sequence[Expr]:
    parts = a.let(torch.linalg.slogdet(x))
    return [_single(a, parts[at], x.known_rank) for at in range(2)]


@translates("_linalg_gelqf")
def _lq(a: Site, x: Value) -> Sequence[Expr]:
    parts = a.let(torch.linalg.qr(_turned(x, True)))
    return [_turned(parts[at], True) for at in range(2)]


@translates("_linalg_syevd")
def _eigenvectors(a: Site, x: Value) -> Sequence[Expr]:
    parts = a.let(torch.linalg.eigh(x))
    rows = a.let(_turned(parts[1], True))
    return rows * rows.gather(-1, rows.abs().argmax(-1, keepdim=True)).sign(), parts[0]


translates("_linalg_syrk")(lambda a, x: _scaled(_turned(x, a.transpose) @ _turned(x, not a.transpose), a.alpha))
translates("_linalg_potrf")(lambda a, x: torch.linalg.cholesky(x, upper=not a.lower or None))
translates("_linalg_potri")(lambda a, x: torch.cholesky_inverse(_triangle(a, x), upper=not a.lower or None))
translates("_linalg_inverse")(lambda a, x: torch.linalg.inv(x))
translates("_linalg_det")(lambda a, x: _single(a, torch.linalg.det(x), x.known_rank))
translates("_linalg_sumlogdiag")(lambda a, x: _single(a, x.diagonal(0, -2, -1).log().sum(-1), x.known_rank))
translates("_linalg_extractdiag")(lambda a, x: x.diagonal(a.offset, -2, -1))
translates("_linalg_makediag")(lambda a, x: x.diag_embed(a.offset))
translates("_npi_cholesky")(lambda a, x: torch.linalg.cholesky(*a.alike(x), upper=not a.lower or None))


@translates("_npi_inv", "_npi_det", "_npi_slogdet", "_npi_qr", "_npi_svdvals")
def _by_its_name(a: Site, x: Value) -> Expr | Sequence[Expr]:
    name = a.op.name.removeprefix("_npi_")
    result = attribute(torch.linalg, name)(*a.alike(x))
    return a.unpack(result) if len(a.results) > 1 else result


translates("_npi_svd")(lambda a, x: a.unpack(helper(signed_svd)(*a.alike(x))))
translates("_npi_eigh")(lambda a, x: a.unpack(torch.linalg.eigh(*a.alike(x), a.UPLO)))
translates("_npi_eigvalsh")(lambda a, x: torch.linalg.eigvalsh(*a.alike(x), a.UPLO))
translates("_npi_solve")(lambda a, x, y: torch.linalg.solve(*a.alike(x, y)))
translates("_npi_tensorinv")(lambda a, x: torch.linalg.tensorinv(*a.alike(x), a.ind))


@translates("_npi_pinv", "_npi_pinv_scalar_rcond")
def _pseudo_inverse(a: Site, x: Value, cutoff: Value | None = None) -> Expr:
    share = a.rcond if cutoff is None else cast(cutoff, a.result.kind).detach()
    return torch.linalg.pinv(*a.alike(x), rtol=share, hermitian=a.hermitian or None)


@translates("_npi_norm")
def _norm(a: Site, x: Value) -> Expr:
    axes, data, keep = a.axis or tuple(range(x.rank)), cast(x, a.result.kind), a.keepdims or None
    axes = axes[-2:] if a.axis is None and a.flag != linalg.OF_ALL_ELEMENTS else axes
    if a.flag in (linalg.OF_ALL_ELEMENTS, linalg.FROBENIUS) or len(axes) == 1:
        order = None if a.flag in (linalg.OF_ALL_ELEMENTS, linalg.FROBENIUS) or a.ord == 2 else a.ord
        return torch.linalg.vector_norm(data, ord=order, dim=axes or None, keepdim=keep)
    return torch.linalg.matrix_norm(data, "nuc" if a.flag == linalg.NUCLEAR else a.ord, axes, keepdim=keep)


@translates("_npi_cross")
def _cross(a: Site, *pair: Value) -> Expr:
    axes = a.axisa, a.axisb
    if any((a.scope.shapes.get(entry) or [0] * 32)[axis] != 3 for entry, axis in zip(a.node.inputs, axes)):
        raise Unsupported("vectors of other than three elements")
    vectors = [x if axis == -1 else x.movedim(axis, -1) for x, axis in zip(a.alike(*pair), axes)]
    result = torch.linalg.cross(starred(torch.broadcast_tensors(*vectors)))
    return result if a.axisc == -1 else result.movedim(-1, a.axisc)
