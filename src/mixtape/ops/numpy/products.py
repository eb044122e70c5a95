"""Products of vectors, matrices and tensors."""

from collections.abc import Callable
from functools import reduce

import torch
from torch import Tensor
from torch.nn import functional

from mixtape.core.attributes import Attrs, Shape
from mixtape.core.registry import operator
from mixtape.core.rules import Promoting, broadcast, forward
from mixtape.ops.numpy.promotion import cast, common_type, promoted
from mixtape.ops.numpy.reduce import total, total_type
from mixtape.ops.numpy.shape import diagonal
from mixtape.ops.operands import axes_of, widened


def _product(function: Callable[..., Tensor], *operands: Tensor) -> Tensor:
    arrays = promoted(*operands)
    if arrays[0].is_floating_point():
        return widened(function, *arrays)
    return cast(widened(function, *[x.long() for x in arrays]), arrays[0].dtype)  # nothing multiplies boolean matrices


def _contract(a: Tensor, b: Tensor, a_axes: Shape, b_axes: Shape) -> Tensor:
    a_axes, b_axes = axes_of(a_axes, a.ndim), axes_of(b_axes, b.ndim)
    if [a.shape[n] for n in a_axes] != [b.shape[n] for n in b_axes]:
        raise ValueError(f"axes {a_axes} of the first array do not match axes {b_axes} of the second")
    return _product(lambda x, y: torch.tensordot(x, y, (a_axes, b_axes)), a, b)


@operator("_np_dot", "_npi_dot", types=common_type)
def dot(a: Tensor, b: Tensor) -> Tensor:
    """Sum products over the last axis of ``a`` and the last but one of ``b``, or its only one."""
    if not a.ndim or not b.ndim:
        return _product(torch.mul, a, b)
    if b.ndim <= 2 and a.shape[-1] == b.shape[0]:
        return _product(torch.matmul, a, b)
    return _contract(a, b, (-1,), (max(b.ndim - 2, 0),))


@forward
def _matmul_shapes(attrs: Attrs, a: Shape, b: Shape) -> Shape:
    if not a or not b:
        raise ValueError("an operand has no dimensions; use *")
    if len({a[-1], b[-min(len(b), 2)]} - {-1}) > 1:
        raise ValueError(f"matrices of shapes {a} and {b} cannot be multiplied")
    return broadcast(a[:-2], b[:-2]) + a[-2:-1] + b[1:][-1:]


@operator("_npi_matmul", shapes=_matmul_shapes, types=common_type, narrow=True)
def matmul(a: Tensor, b: Tensor) -> Tensor:
    """The matrix product, broadcast over all axes but the last two."""
    return _product(torch.matmul, a, b)


@operator("_npi_tensordot", types=common_type)
def tensordot(a: Tensor, b: Tensor, *, a_axes_summed: Shape, b_axes_summed: Shape) -> Tensor:
    """Sum products over pairs of axes."""
    return _contract(a, b, a_axes_summed, b_axes_summed)


@operator("_npi_tensordot_int_axes", types=common_type)
def tensordot_by_count(a: Tensor, b: Tensor, *, axes: int) -> Tensor:
    """Sum products over the last ``axes`` axes of ``a`` and the first of ``b``."""
    if axes < 0:
        raise ValueError(f"axes must not be negative, and is {axes}")
    if not a.ndim or not b.ndim:  # MXNet scales by a number, whatever the count
        return _product(torch.mul, a, b)
    return _contract(a, b, tuple(range(-axes, 0)), tuple(range(axes)))


@operator("_npi_einsum", types=common_type, narrow=True)
def einsum(*data: Tensor, subscripts: str, optimize: int = 0) -> Tensor:
    """Sum products as Einstein's notation says. ``optimize`` is a hint about the order, which PyTorch chooses."""
    return _product(lambda *arrays: torch.einsum(subscripts, *arrays), *data)


@operator("_npi_kron", types=common_type)
def kron(a: Tensor, b: Tensor) -> Tensor:
    """The Kronecker product."""
    return torch.kron(*[x.contiguous() for x in promoted(a, b)])


@operator("_npi_cross", types=common_type)
def cross(a: Tensor, b: Tensor, *, axisa: int = -1, axisb: int = -1, axisc: int = -1) -> Tensor:
    """The cross product of vectors of 3 or 2 elements. For two of the latter it is a number."""
    a, b = promoted(a.movedim(axisa, -1), b.movedim(axisb, -1))
    if not {a.shape[-1], b.shape[-1]} <= {2, 3}:
        raise ValueError("the vectors must have 2 or 3 elements")
    spatial = [functional.pad(x, (0, 3 - x.shape[-1])) for x in (a, b)]
    result = torch.linalg.cross(*torch.broadcast_tensors(*spatial))
    return result[..., 2] if a.shape[-1] == b.shape[-1] == 2 else result.movedim(-1, axisc)


@operator("_np_trace", "_npi_trace", types=Promoting(lambda attrs, dtype: total_type(dtype, None)), wide=True)
def trace(data: Tensor, *, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Tensor:
    """The sum of a diagonal of the plane of two axes."""
    return total(diagonal(data, offset=offset, axis1=axis1, axis2=axis2), axis=-1)


@operator("_npi_polyval", types=common_type, wide=True)
def polyval(p: Tensor, x: Tensor) -> Tensor:
    """The polynomial with coefficients ``p``, highest first, at ``x``."""
    if p.ndim > 1:
        raise ValueError("the coefficients must be a vector")
    p, x = promoted(p, x)
    return reduce(lambda value, coefficient: value * x + coefficient, torch.atleast_1d(p), torch.zeros_like(x))
