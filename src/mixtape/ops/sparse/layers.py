"""Layers with a ``row_sparse`` weight, or a ``csr`` input or label."""

from functools import partial

from torch import Tensor

from mixtape.core.attributes import Attrs
from mixtape.core.gradient import Backward
from mixtape.core.registry import find
from mixtape.core.storage import stype_of
from mixtape.kernels.sparse import pattern
from mixtape.kernels.sparse.products import product, transposed_product
from mixtape.ops import dense, heads
from mixtape.ops.operands import check_same_dtype
from mixtape.ops.sparse.attaching import gradient_of, kernel_of
from mixtape.ops.sparse.select import rows_gradient


@kernel_of("Embedding _contrib_SparseEmbedding")
def _embedding(data: Tensor, weight: Tensor, *, input_dim: int, output_dim: int, **attrs: object) -> Tensor | None:
    if data.is_sparse or stype_of(weight) != "row_sparse":
        return None
    return pattern.rows_of(weight, dense.embedding_rows(data, weight, input_dim, output_dim))


@gradient_of("Embedding _contrib_SparseEmbedding")
def _embedding_gradient(backward: Backward, attrs: Attrs) -> list[Tensor | None]:
    data, weight = backward.inputs
    rows = dense.embedding_rows(data, weight, attrs.input_dim, attrs.output_dim)
    return [None, rows_gradient(backward.grads[0], weight, rows)]


@dense.fully_connected.sparse
def _fully_connected(data: Tensor, weight: Tensor, bias: Tensor | None = None, **attrs: object) -> Tensor | None:
    if stype_of(data) == "row_sparse" or stype_of(weight) == "csr":
        return None
    weight, bias = weight.to_dense(), None if bias is None else bias.to_dense()
    if not data.is_sparse:
        return dense.fully_connected.dense(data, weight, bias, **attrs)
    check_same_dtype(data, weight)
    # On no rows at all, the dense kernel checks the shapes.
    dense.fully_connected.dense(weight.new_zeros((0, data.shape[1])), weight, bias, **attrs)
    result = product(data, weight.T)
    return result if bias is None else result + bias.flatten()


@gradient_of("FullyConnected")
def _fully_connected_gradient(backward: Backward, attrs: Attrs) -> list[Tensor | None] | None:
    (data, _, *biases), grad = backward.inputs, backward.grads[0].to_dense()
    if not data.is_sparse or backward.needed[0]:
        return None
    bias_grads = [grad.sum(0).reshape(bias.shape) for bias in biases if bias is not None]
    return [None, transposed_product(data, grad).to_dense().T, *bias_grads]


def _regression(name: str, data: Tensor, label: Tensor, **attrs: object) -> Tensor | None:
    """Only the gradient reads the label, which is no larger than the dense data."""
    return None if data.is_sparse else find(name).kernel(data, label, **attrs)


for _name in ("LinearRegressionOutput", "LogisticRegressionOutput", "MAERegressionOutput"):
    kernel_of(_name)(partial(_regression, _name))
heads.make_loss.sparse(heads.make_loss.kernel)
dense.embedding.gradient_stypes = lambda attrs, stypes, head: ["default", "row_sparse"] if attrs.sparse_grad else []
dense.sparse_embedding.gradient_stypes = lambda attrs, stypes, head: ["default", "row_sparse"]
