"""Grids."""

from mxnet._types import ArrayLike
from mxnet.numpy._calls import NpArray
from mxnet.numpy.shapes import reshape
from mxnet.numpy.stride_tricks import broadcast_arrays

__all__ = ["meshgrid"]


def meshgrid(*xi: ArrayLike, indexing: str = "xy", sparse: bool = False, copy: bool = True) -> list[NpArray]:
    """Each vector along an axis of its own, repeated along the others unless ``sparse``. The results are copies.

    With ``indexing="xy"`` the first runs along the columns and the second along the rows; ``"ij"`` keeps the order.
    """
    if indexing not in ("xy", "ij"):
        raise ValueError(f"meshgrid: indexing must be 'xy' or 'ij', not {indexing!r}")
    axes = list(range(len(xi)))
    if indexing == "xy":
        axes[:2] = reversed(axes[:2])
    lines = [reshape(x, [-1 if n == axis else 1 for n in range(len(xi))]) for x, axis in zip(xi, axes)]
    return lines if sparse else broadcast_arrays(*lines)
