"""Broadcasting arrays against each other."""

from mxnet._calls.operators import call
from mxnet._types import ArrayLike
from mxnet.numpy._calls import NpArray, operands

__all__ = ["broadcast_arrays"]


def broadcast_arrays(*args: ArrayLike) -> list[NpArray]:
    """Repeat each array to the shape to which they all broadcast."""
    arrays = operands(*args)
    # Chosen through a mask, not by reading shapes, so that a graph holds for any shapes.
    masks = [call("_npi_full_like", array, fill_value=1, dtype="bool") for array in arrays]
    for mask in masks[1:]:
        masks[0] = masks[0] & mask
    return [call("_npi_where", masks[0], array, array) for array in arrays]
