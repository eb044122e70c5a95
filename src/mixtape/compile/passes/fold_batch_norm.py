"""Fold a predict-mode BatchNorm into the weights of the layer before it, or else into a scale and a shift."""

from collections.abc import Collection

import torch
from torch import Tensor

from mixtape.compile.passes.hoist_weights import fixed_nodes
from mixtape.compile.passes.matching import Call, are_float32, is_channels_first_convolution, run_call
from mixtape.core.registry import Operator
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.ops.dense import fully_connected
from mixtape.ops.norm import batch_norm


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


def _coefficients(*statistics: Tensor, eps: float, fix_gamma: bool) -> tuple[Tensor, Tensor]:
    gamma, beta, mean, var = statistics
    return _fold(gamma, beta, mean, var, torch.ones_like(gamma), eps=eps, fix_gamma=fix_gamma)


def _scale_and_shift(data: Tensor, scale: Tensor, shift: Tensor, *statistics: Tensor, call: Call) -> Tensor:
    if data.dtype is not scale.dtype or data.shape[1:2] != scale.shape:
        return run_call(call, [data, *statistics])
    shape = -1, *[1] * (data.ndim - 2)
    return torch.addcmul(shift.view(shape), data, scale.view(shape))


FOLD = Operator(_fold, ["fold_batch_norm"], outputs=("weight", "bias"))
COEFFICIENTS = Operator(_coefficients, ["batch_norm_coefficients"], outputs=("scale", "shift"))
SCALE_AND_SHIFT = Operator(_scale_and_shift, ["scale_and_shift"], product=True)


def fold_batch_norm(graph: Graph, weights: Collection[Node]) -> Graph:
    """Merge each BatchNorm into the convolution or dense layer that only it reads, where there is one."""
    if not weights or not graph.calls(batch_norm):
        return graph
    fixed = fixed_nodes(graph, weights)

    def can_absorb(result: Entry) -> bool:
        layer = result.node
        is_dense = layer.kind is fully_connected and layer.settings.flatten
        is_ours = graph.uses[result] == 1 and not graph.meets_writes(layer)
        has_fixed_weights = all(entry.node in fixed for entry in layer.inputs[1:]) and are_float32(layer.inputs[1:])
        return (is_dense or is_channels_first_convolution(layer)) and is_ours and has_fixed_weights

    def fold(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        if node.kind is not batch_norm or not are_float32(node.inputs[1:]):
            return None
        attrs, source = node.settings, node.inputs[0]
        if attrs.axis != 1 or attrs.output_mean_var or any(entry.node not in fixed for entry in node.inputs[1:]):
            return None
        settings = {"eps": attrs.eps, "fix_gamma": attrs.fix_gamma}
        if not can_absorb(source):
            coefficients = node.stand_in(COEFFICIENTS, inputs[1:], **settings).outputs
            return node.stand_in(SCALE_AND_SHIFT, [inputs[0], *coefficients, *inputs[1:]], call=node).outputs
        layer = inputs[0].node
        folded = node.stand_in(FOLD, [*inputs[1:], *layer.inputs[1:]], **settings)
        folded.types = [layer.inputs[1].type, inputs[1].type]
        return layer.with_inputs([layer.inputs[0], *folded.outputs], no_bias=False).outputs

    return graph.rewrite(fold)
