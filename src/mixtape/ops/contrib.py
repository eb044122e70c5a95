"""Small operators of ``contrib``: masks and indices, scalings, and functions that bend their gradient."""

import math

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Scalar, Shape
from mixtape.core.registry import find, operator
from mixtape.core.rules import Shapes, fixed_type, forward, like_first, same_shape
from mixtape.ops import unary  # noqa: F401  (defines round and sign)
from mixtape.ops.index import indices_like, positions
from mixtape.ops.operands import contrib, data_type, guided_operator, normalize_axis, resized
from mixtape.ops.reshape import reshape


def _mask_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    data = inputs[0]
    return [None, data and (data[normalize_axis(attrs.axis, len(data))],)], [resized(data, attrs.axis, -1)]


@guided_operator("_contrib_boolean_mask", "_npi_boolean_mask", shapes=_mask_shapes, sized_by_values=True)
def boolean_mask(data: Tensor, index: Tensor, *, axis: int = 0) -> Tensor:
    """The slices along ``axis`` for which the vector ``index`` is not 0."""
    if index.shape != (data.size(axis),):
        raise ValueError(f"index must be a vector of {data.size(axis)} elements")
    return data.index_select(axis, index.nonzero()[:, 0])


@operator("_contrib_index_copy", shapes=like_first, types=data_type)
def index_copy(old_tensor: Tensor, index_vector: Tensor, new_tensor: Tensor) -> Tensor:
    """A copy of ``old_tensor`` with the rows of ``new_tensor`` at the positions ``index_vector``."""
    return old_tensor.index_copy(0, positions(index_vector, len(old_tensor), "raise"), new_tensor)


@operator(
    "_contrib_index_array", shapes=forward(lambda attrs, x: (*x, len(attrs.axes or x))), types=fixed_type(torch.int64)
)
def index_array(data: Tensor, *, axes: Shape | None = None) -> Tensor:
    """Each element's coordinates along ``axes``, or along all, in a new last axis."""
    if not data.ndim:
        return data.new_zeros(0, dtype=torch.int64)
    grids = torch.meshgrid([torch.arange(size, device=data.device) for size in data.shape], indexing="ij")
    return torch.stack([grids[normalize_axis(axis, data.ndim)] for axis in axes or range(data.ndim)], -1)


def _range_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    if attrs.axis is None:
        return same_shape(inputs, outputs, attrs)
    return [], [None if inputs[0] is None else (inputs[0][normalize_axis(attrs.axis, len(inputs[0]))],)]


@operator("_contrib_arange_like", "_npx_arange_like", shapes=_range_shapes, wide=True)
def arange_like(
    data: Tensor,
    *,
    start: float = 0.0,
    step: float = 1.0,
    repeat: int = 1,
    device: torch.device,
    axis: int | None = None,
) -> Tensor:
    """Numbers from ``start``, ``step`` apart, each ``repeat`` times: in the input's shape, or as long as ``axis``.

    They have the input's type, or a wider one if they are whole and that cannot hold them all.

    In a hybridized block, this counts along a size that is not known until the call.

    Args:
        data: The array whose shape is followed. Its values play no part.
        start, step: The first number, and the distance to the next.
        repeat: How often each number comes.
        axis: The axis whose length the resulting vector has; by default the result has the whole shape.

    Example:
        >>> mx.nd.contrib.arange_like(mx.nd.ones((2, 3)), axis=1).asnumpy().tolist()
        [0.0, 1.0, 2.0]
    """
    if repeat < 1:
        raise ValueError("repeat must be positive")
    if not data.is_floating_point():
        start, step = int(start), int(step)
    shape = data.shape if axis is None else (data.size(axis),)
    counts = torch.arange(math.prod(shape), device=device) // repeat
    numbers = (counts if (start, step) == (0, 1) else counts.double() * step + start).reshape(shape)
    if start % 1 or step % 1:
        return numbers.to(data.dtype)
    last = start + step * (max(len(counts) - 1, 0) // repeat)
    return indices_like(numbers, int(max(abs(start), abs(last))) + 1, data)


def _dynamic_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    return [], [None if inputs[1] is None or inputs[1][0] < 0 else (-1,) * inputs[1][0]]


@operator(
    "_contrib_dynamic_reshape",
    shapes=_dynamic_shapes,
    types=data_type,
    sized_by_values=True,
    reads_values=True,
    view=True,
)
def dynamic_reshape(data: Tensor, shape: Tensor) -> Tensor:
    """``reshape``, with the shape in an array.

    Args:
        shape: A vector of the new sizes, which may have ``reshape``'s codes.
    """
    return reshape(data, shape=tuple(shape.long().tolist()))


@operator("_contrib_quadratic", shapes=same_shape)
def quadratic(data: Tensor, *, a: float = 0.0, b: float = 0.0, c: float = 0.0) -> Tensor:
    """``a * x**2 + b * x + c``."""
    return (data * (data * a + b) + c).to(data.dtype)


@operator("_contrib_div_sqrt_dim", shapes=same_shape)
def div_sqrt_dim(data: Tensor) -> Tensor:
    """Divide by the square root of the last dimension."""
    return (data / math.sqrt(data.size(-1))).to(data.dtype)


@operator("_contrib_gradientmultiplier", shapes=same_shape, view=True)
def gradient_multiplier(data: Tensor, *, scalar: Scalar = 1, is_int: bool = True) -> Tensor:
    """A copy of the input, whose gradient is multiplied by ``scalar``."""
    return data


gradient_multiplier.gradient(lambda backward, attrs: [backward.grads[0] * attrs.scalar])

for _name in ("round", "sign"):
    _doc = f"``{_name}``, through which the gradient passes unchanged."
    _straight_through = operator(*contrib(f"{_name}_ste"), doc=_doc, shapes=same_shape)(find(_name).kernel)
    _straight_through.gradient(lambda backward, attrs: backward.grads)


@operator("_identity_with_attr_like_rhs", shapes=same_shape, types=data_type, view=True)
def identity_like(lhs: Tensor, rhs: Tensor) -> Tensor:
    """A copy of ``lhs``, whose shape inference takes from ``rhs``."""
    return lhs
