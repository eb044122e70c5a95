"""Let an activation or an addition write over an input that nothing else reads, the backward pass included."""

import torch
from torch import Tensor

from mixtape.compile.passes.matching import ADDITIONS, Call, Opaque, name_of, run_call
from mixtape.core.registry import Operator
from mixtape.graph.ir import Entry, Graph, Node

# Their results are new buffers, which their gradients do not need.
_LAYERS = ("Convolution", "Deconvolution", "FullyConnected", "BatchNorm", "scale_and_shift")
_WRITERS = {"relu": torch.relu_, "sigmoid": torch.sigmoid_, "tanh": torch.tanh_} | dict.fromkeys(ADDITIONS, Tensor.add_)


def _in_place(target: Tensor, other: Tensor | None = None, *, write: Opaque, call: Call, swapped: bool) -> Tensor:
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
    spare = {Entry(node) for node in graph.nodes if name_of(node) in _LAYERS}

    def reuse(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        name = name_of(node)
        for position, entry in enumerate(node.inputs if name in _WRITERS else ()):
            if entry in spare and graph.uses[entry] == 1:
                if name in ADDITIONS:
                    spare.add(Entry(node))
                settings = {"write": _WRITERS[name], "call": node, "swapped": bool(position)}
                return Node(IN_PLACE, node.name, inputs[::-1] if position else inputs, settings).outputs
        return None

    return graph.rewrite(reuse) if spare else graph
