"""Products of vectors, matrices and tensors."""

import string
from typing import Any

from mixtape.core.errors import warn_of_stray
from mxnet._calls.keywords import check_ufunc_options
from mxnet._types import ArrayLike
from mxnet.numpy._calls import NpArray, Out, as_number, operands, public, run
from mxnet.numpy.shapes import ravel, reshape


def dot(a: ArrayLike, b: ArrayLike, out: Out = None) -> NpArray:
    """Sum products over the last axis of ``a`` and the last but one of ``b``, or its only one.

    Example:
        >>> mx.np.dot(mx.np.array([[1, 2], [3, 4]]), mx.np.array([1, 10])).tolist()
        [21.0, 43.0]
    """
    return run("_np_dot", a, b, out=out)


def matmul(a: ArrayLike, b: ArrayLike, out: Out = None, **kwargs: object) -> NpArray:
    """The matrix product, broadcast over all axes but the last two."""
    check_ufunc_options("matmul", kwargs)
    return run("_npi_matmul", a, b, out=out)


def inner(a: ArrayLike, b: ArrayLike) -> NpArray:
    """Sum products over the last axis of each."""
    a, b = operands(a, b)
    return a * b if 0 in (getattr(a, "ndim", None), getattr(b, "ndim", None)) else tensordot(a, b, (-1, -1))


def outer(a: ArrayLike, b: ArrayLike) -> NpArray:
    """The product of each element of ``a`` with each of ``b``, as a matrix."""
    a, b = operands(a, b)
    return reshape(a, (-1, 1)) * reshape(b, (1, -1))


def vdot(a: ArrayLike, b: ArrayLike) -> NpArray:
    """The dot product of the flattened arrays."""
    return dot(*map(ravel, operands(a, b)))


def tensordot(a: ArrayLike, b: ArrayLike, axes: Any = 2) -> NpArray:
    """Sum products over the last ``axes`` axes of ``a`` and the first of ``b``, or over a pair of lists of axes."""
    if as_number(axes) is not None:
        return run("_npi_tensordot_int_axes", a, b, axes=axes)
    a_axes, b_axes = axes
    return run("_npi_tensordot", a, b, a_axes_summed=a_axes, b_axes_summed=b_axes)


def _letters(axes: Any) -> str:
    return "".join("..." if axis is ... else (string.ascii_uppercase + string.ascii_lowercase)[axis] for axis in axes)


def einsum(*operands: object, out: Out = None, optimize: object = False, **kwargs: object) -> NpArray:
    """Sum products as Einstein's notation says: a string and then arrays, or each array followed by its axes."""
    for name in kwargs:
        warn_of_stray("einsum", name, ("out", "optimize"))
    if isinstance(operands[0], str):
        subscripts, *arrays = operands
    else:
        subscripts, arrays = ",".join(map(_letters, operands[1::2])), list(operands[:-1:2])
        subscripts += f"->{_letters(operands[-1])}" if len(operands) % 2 else ""
    return run("_npi_einsum", *arrays, subscripts=subscripts, optimize=int(bool(optimize)), out=out)


def kron(a: ArrayLike, b: ArrayLike) -> NpArray:
    """The Kronecker product."""
    return run("_npi_kron", a, b)


def cross(
    a: ArrayLike, b: ArrayLike, axisa: int = -1, axisb: int = -1, axisc: int = -1, axis: int | None = None
) -> NpArray:
    """The cross product of vectors of 3 or 2 elements. ``axis`` sets the axis of the vectors in all three arrays."""
    if axis is not None:
        axisa = axisb = axisc = axis
    return run("_npi_cross", a, b, axisa=axisa, axisb=axisb, axisc=axisc)


def trace(a: ArrayLike, offset: int = 0, axis1: int = 0, axis2: int = 1, out: Out = None) -> NpArray:
    """The sum of a diagonal of the plane of two axes."""
    return run("_np_trace", a, offset=offset, axis1=axis1, axis2=axis2, out=out)


def polyval(p: ArrayLike, x: ArrayLike) -> NpArray:
    """The polynomial with coefficients ``p``, highest first, at ``x``."""
    return run("_npi_polyval", p, x)


__all__ = public(globals())
