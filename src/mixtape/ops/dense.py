"""Layers with one weight matrix: FullyConnected and Embedding."""

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor

from mixtape.core import storage
from mixtape.core.attributes import Attrs, Shape
from mixtape.core.errors import InputShapeError
from mixtape.core.gradient import Backward, attach
from mixtape.core.registry import operator
from mixtape.core.rules import Inferred, Shapes, Spelling, Types, ValueType, from_data
from mixtape.kernels.products import linear
from mixtape.ops.operands import product, widened

USES_BIAS = {"bias": lambda attrs: not attrs.no_bias}


@from_data
def _fully_connected_shapes(attrs: Attrs, data: Shape, others: Shapes, outputs: Shapes) -> Inferred:
    result, units = outputs[0], attrs.num_hidden
    if not data:
        raise ValueError("data must have at least one dimension")
    batch, features = (data[:1], data[1:]) if attrs.flatten else (data[:-1], data[-1:])
    if result is not None and len(result) == len(batch) + 1:
        batch = tuple(size if size >= 0 else other for size, other in zip(batch, result))
    return [batch + features, (units, product(features)), (units,)], [(*batch, units)]


def _flattening(attrs: Attrs, inputs: Sequence[ValueType]) -> Spelling:
    return "FullyConnected", vars(attrs) | {"flatten": attrs.flatten or len(inputs[0].shape) == 2}


@operator(
    "FullyConnected",
    "_npx_fully_connected",
    "_sparse_FullyConnected",
    shapes=_fully_connected_shapes,
    uses=USES_BIAS,
    canonical=_flattening,
    per_sample=True,
    product=True,
)
def fully_connected(
    data: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    *,
    num_hidden: int,
    no_bias: bool = False,
    flatten: bool = True,
) -> Tensor:
    """``data @ weight.T + bias``, over each sample's elements if ``flatten``, and else over the last axis.

    With ``flatten``, (batch, ...) becomes (batch, num_hidden). Without, (..., features) becomes (..., num_hidden).

    Args:
        weight: Of shape (num_hidden, features).

    Example:
        >>> x, weight, bias = mx.nd.array([[1, 2]]), mx.nd.array([[1, 0], [1, 1], [0, 2]]), mx.nd.array([0, 0, 10])
        >>> mx.nd.FullyConnected(x, weight, bias, num_hidden=3).asnumpy().tolist()
        [[1.0, 3.0, 14.0]]
    """
    if flatten and data.ndim != 2:
        data = data.flatten(1) if data.ndim > 1 else data[:, None]
    if weight.shape != (num_hidden, data.shape[-1]):
        raise InputShapeError(f"weight must have shape {(num_hidden, data.shape[-1])}, not {tuple(weight.shape)}")
    if bias is not None and bias.shape != (num_hidden,):
        if bias.shape != (num_hidden, 1):  # a column is what a row_sparse bias has to be
            raise InputShapeError(f"bias must have shape {(num_hidden,)}, not {tuple(bias.shape)}")
        bias = bias[:, 0]
    return widened(linear, data, weight, bias)


def _embedding_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    data, result = inputs[0], outputs[0]
    weight = attrs.input_dim, attrs.output_dim
    return [None if result is None else result[:-1], weight], [None if data is None else (*data, attrs.output_dim)]


def _embedding_types(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    dtype = inputs[1] or outputs[0] or attrs.dtype
    return [None, dtype], [dtype]


_lookup = partial(operator, shapes=_embedding_shapes, types=_embedding_types, mixes_types=True)


def embedding_rows(data: Tensor, weight: Tensor, input_dim: int, output_dim: int) -> Tensor:
    """Check the table's shape, and turn ``data`` into numbers of its rows."""
    if weight.shape != (input_dim, output_dim):
        raise InputShapeError(f"weight must have shape {(input_dim, output_dim)}, not {tuple(weight.shape)}")
    return data.long().clamp(0, input_dim - 1)


def row_sparse_gradient(rows: Tensor, grad: Tensor, weight: Tensor) -> Tensor:
    """Sum the gradient of ``weight[rows]`` by row, allocating nothing of the table's size."""
    distinct, slots = rows.flatten().unique(return_inverse=True)
    width = weight.shape[1]
    values = grad.new_zeros(len(distinct), width).index_add(0, slots, grad.reshape(len(slots), width))
    return storage.from_rows(distinct, values, weight.shape)


@_lookup("Embedding", "_npx_embedding", "_sparse_Embedding", per_sample=True)
def embedding(
    data: Tensor,
    weight: Tensor,
    *,
    input_dim: int,
    output_dim: int,
    dtype: torch.dtype = torch.float32,
    sparse_grad: bool = False,
) -> Tensor:
    """The rows of ``weight`` that ``data`` names. Indices out of range are clipped.

    With ``sparse_grad``, the weight's gradient is ``row_sparse``. ``dtype`` types a weight that a symbol creates.

    The result has the shape ``(*data.shape, output_dim)``.

    Args:
        data: The indices, of any shape and type.
        weight: The table, of shape (input_dim, output_dim).
        dtype: The type of the table, where a symbol creates it.

    Example:
        >>> table = mx.nd.array([[0, 1], [2, 3], [4, 5]])
        >>> mx.nd.Embedding(mx.nd.array([2, 0]), table, input_dim=3, output_dim=2).asnumpy().tolist()
        [[4.0, 5.0], [0.0, 1.0]]
    """
    rows = embedding_rows(data, weight, input_dim, output_dim)
    if not (sparse_grad and weight.requires_grad):
        return torch.embedding(weight, rows)

    def gradient(backward: Backward) -> list[Tensor]:
        return [row_sparse_gradient(rows, backward.grads[0], backward.inputs[0])]

    return attach([torch.embedding(weight.detach(), rows)], [weight], gradient)[0]


@_lookup("_contrib_SparseEmbedding", extends=embedding)
def sparse_embedding(*inputs: Tensor, **attrs: object) -> Tensor:
    """``Embedding`` whose weight always has a ``row_sparse`` gradient."""
    return embedding.dense(*inputs, **attrs | {"sparse_grad": True})
