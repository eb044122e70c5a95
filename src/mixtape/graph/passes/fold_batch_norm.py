"""Fold a predict-mode BatchNorm into the weights of the convolution or dense layer before it."""

from collections.abc import Collection

from torch import Tensor

from mixtape.graph.ir import Entry, Graph, Node
from mixtape.graph.passes.common import name_of
from mixtape.graph.passes.hoist_weights import fixed_nodes
from mixtape.registry import Operator


def _fold(
    gamma: Tensor,
    beta: Tensor,
    mean: Tensor,
    var: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    *,
    eps: float,
    fix_gamma: bool,
) -> tuple[Tensor, Tensor]:
    if any(vector is not None and vector.shape != weight.shape[:1] for vector in (gamma, beta, mean, var, bias)):
        raise ValueError("the statistics do not suit the weights")
    scale = (var + eps).rsqrt() if fix_gamma else gamma * (var + eps).rsqrt()
    shift = beta + (-mean if bias is None else bias - mean) * scale
    return weight * scale.reshape(-1, *[1] * (weight.ndim - 1)), shift


FOLD = Operator(_fold, ["fold_batch_norm"], outputs=("weight", "bias"))


def is_channels_first_convolution(node: Node) -> bool:
    """Tell whether the node is a convolution with its channels on axis 1."""
    return name_of(node) == "Convolution" and (node.attrs.get("layout") or "NC")[1] == "C"


def fold_batch_norm(graph: Graph, weights: Collection[Node]) -> Graph:
    """Replace each such layer that only a BatchNorm reads, and that BatchNorm, with one layer."""
    if not weights or not graph.calls("BatchNorm"):
        return graph
    fixed = fixed_nodes(graph, weights)

    def fold(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        if node.op is None or name_of(node) != "BatchNorm":
            return None
        attrs, source = node.op.view(node.attrs), node.inputs[0]
        if attrs.axis != 1 or attrs.output_mean_var or graph.uses[source] != 1 or graph.meets_writes(source.node):
            return None
        parameters = (*source.node.inputs[1:], *node.inputs[1:])
        is_dense = name_of(source.node) == "FullyConnected" and source.node.attrs.get("flatten", True)
        is_layer = is_dense or is_channels_first_convolution(source.node)
        if not is_layer or any(entry.node not in fixed for entry in parameters):
            return None
        layer = inputs[0].node
        settings = {"eps": attrs.eps, "fix_gamma": attrs.fix_gamma}
        folded = Node(FOLD, node.name, [*inputs[1:], *layer.inputs[1:]], settings)
        arguments = [layer.inputs[0], *folded.outputs]
        return Node(layer.op, layer.name, arguments, {**layer.attrs, "no_bias": False}).outputs

    return graph.rewrite(fold)
