"""Let an activation or an addition write over an input that nothing else reads, the backward pass included."""

import torch
from torch import Tensor

from mixtape.compile.passes.matching import Call, Opaque, run_call
from mixtape.core.registry import AnyKernel, AnyOperator, Operator
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.ops.binary import add
from mixtape.ops.norm import batch_norm
from mixtape.ops.unary import relu, sigmoid, tanh

_WRITERS: dict[AnyOperator | None, AnyKernel] = {
    relu: torch.relu_,
    sigmoid: torch.sigmoid_,
    tanh: torch.tanh_,
    add: Tensor.add_,
}


def _in_place(
    target: Tensor, other: Tensor | None = None, *, write: Opaque[AnyKernel], call: Call, swapped: bool
) -> Tensor:
    # Writing to a view would make the backward pass copy the whole of its base.
    suitable = target.is_floating_point() and not (target.requires_grad and target._is_view())
    if other is None:
        return write(target) if suitable else run_call(call, [target])
    if suitable and target.shape == other.shape and target.dtype is other.dtype:
        return write(target, other)
    return run_call(call, [other, target] if swapped else [target, other])


IN_PLACE = Operator(_in_place, ["in_place"])


def reuse_buffers(graph: Graph) -> Graph:
    """Work in place on the results of layers, and on sums that were made in them."""
    spare = {Entry(node) for node in graph.nodes if node.kind is batch_norm or (node.kind and node.has("product"))}

    def reuse(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        for position, entry in enumerate(node.inputs if node.kind in _WRITERS else ()):
            if entry in spare and graph.uses[entry] == 1:
                if node.kind is add:
                    spare.add(Entry(node))
                settings = {"write": _WRITERS[node.kind], "call": node, "swapped": bool(position)}
                return node.stand_in(IN_PLACE, inputs[::-1] if position else inputs, **settings).outputs
        return None

    return graph.rewrite(reuse) if spare else graph
