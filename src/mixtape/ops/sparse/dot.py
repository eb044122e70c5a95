"""``dot`` with a ``csr`` operand."""

from torch import Tensor

from mixtape.core import storage
from mixtape.core.attributes import Attrs
from mixtape.core.gradient import Backward
from mixtape.core.storage import stype_of
from mixtape.kernels.sparse import pattern
from mixtape.kernels.sparse.products import product, transposed_product
from mixtape.ops.dot import dot
from mixtape.ops.operands import check_same_dtype
from mixtape.ops.sparse.attaching import gradient_of


def _flipped(matrix: Tensor) -> Tensor:
    return pattern.transposed(storage.convert(matrix, "csr")) if matrix.is_sparse else matrix.T


def _times(csr: Tensor, other: Tensor, transpose: bool) -> Tensor:
    """Multiply by a matrix or a vector."""
    inner = csr.shape[0 if transpose else 1]
    if inner != len(other):
        raise ValueError(f"the axes to multiply have sizes {inner} and {len(other)}")
    multiply = transposed_product if transpose else product
    if other.ndim == 2:
        return multiply(csr, storage.convert(other, "row_sparse") if other.is_sparse else other)
    result = multiply(csr, other.to_dense()[:, None])
    if result.is_sparse:
        return storage.from_coordinates(result._indices(), result._values()[:, 0], result.shape[:1])
    return result[:, 0]


@dot.sparse
def _dot(
    lhs: Tensor, rhs: Tensor, *, transpose_a: bool = False, transpose_b: bool = False, forward_stype: str | None = None
) -> Tensor | None:
    check_same_dtype(lhs, rhs)
    if stype_of(lhs) == "csr" and stype_of(rhs) != "csr" and rhs.ndim in (1, 2):
        result = _times(lhs, _flipped(rhs) if transpose_b and rhs.ndim == 2 else rhs, transpose_a)
        natural = "default" if transpose_b else stype_of(result)
    elif stype_of(rhs) == "csr" and not lhs.is_sparse and lhs.ndim == 2:
        result = _flipped(_times(rhs, lhs if transpose_a else lhs.T, not transpose_b))
        natural = "default" if transpose_a else "csr"
    else:
        return None
    return storage.convert(result, forward_stype or natural)


@gradient_of("dot")
def _dot_gradient(backward: Backward, attrs: Attrs) -> list[Tensor | None] | None:
    (grad,), (lhs, rhs) = backward.grads, backward.inputs
    if stype_of(lhs) != "csr":
        if backward.needed[1]:
            return None
        result = _times(rhs, _flipped(grad), attrs.transpose_b)
        return [result if attrs.transpose_a else _flipped(result)]
    if backward.needed[0]:
        return None
    result = _times(lhs, grad, not attrs.transpose_a)
    return [None, _flipped(result) if attrs.transpose_b and rhs.ndim == 2 else result]


dot.gradient_stypes = lambda a, stypes, head: (
    ["default", "row_sparse"] if stypes[0] == "csr" != head and not (a.transpose_a or a.transpose_b) else []
)
