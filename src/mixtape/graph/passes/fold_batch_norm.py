"""Fold a predict-mode BatchNorm into the weights of the convolution before it."""

from collections.abc import Collection

from torch import Tensor

from mixtape.graph.ir import Entry, Graph, Node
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
    return node.op is not None and node.op.name == "Convolution" and (node.attrs.get("layout") or "NC")[1] == "C"


def fold_batch_norm(graph: Graph, weights: Collection[Node]) -> Graph:
    """Replace each convolution that only a BatchNorm reads, and that BatchNorm, with one convolution."""
    fixed = fixed_nodes(graph, weights)

    def fold(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        if node.op is None or node.op.name != "BatchNorm" or node.has_own_mode:
            return None
        attrs, source = node.op.view(node.attrs), node.inputs[0]
        if attrs.axis != 1 or attrs.output_mean_var or graph.uses[source] != 1:
            return None
        parameters = (*source.node.inputs[1:], *node.inputs[1:])
        if not is_channels_first_convolution(source.node) or any(entry.node not in fixed for entry in parameters):
            return None
        convolution = inputs[0].node
        settings = {"eps": attrs.eps, "fix_gamma": attrs.fix_gamma}
        folded = Node(FOLD, node.name, [*inputs[1:], *convolution.inputs[1:]], settings)
        arguments = [convolution.inputs[0], *folded.outputs]
        return Node(convolution.op, convolution.name, arguments, {**convolution.attrs, "no_bias": False}).outputs

    return graph.rewrite(fold)
