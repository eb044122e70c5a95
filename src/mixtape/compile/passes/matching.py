"""What passes ask about a graph, and what the operators that they insert share."""

from collections.abc import Callable, Sequence
from typing import Annotated, TypeVar

import torch
from torch import Tensor

from mixtape.core import tape
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.ops.conv import convolution

T = TypeVar("T")
# An attribute that is handed to the kernel as it is.
Opaque = Annotated[T, lambda value: value]
# The node that an inserted one replaces. Its kernel serves the inputs that the inserted one has no better way for.
Call = Opaque[Node]


def run_call(call: Node, inputs: Sequence[Tensor]) -> Tensor:
    """Run the kernel of a node with one output on other inputs."""
    assert call.op is not None
    return call.op.dense(*call.op.arrange(inputs, call.attrs), **call.attrs)


def stacked(rows: Sequence[Tensor]) -> Tensor:
    """Stack values that eager code would hand to its operators one by one."""
    result = torch.stack(list(rows))
    for position, row in enumerate(rows):
        if tape.may_change(row):
            tape.stands_for(result.data[position], row)
    return result


def movable(graph: Graph) -> Callable[[Node], bool]:
    """Make a test for whether a node may run earlier, later or less often than it does."""

    def test(node: Node) -> bool:
        is_pure = node.op is not None and node.op.is_pure(node.attrs)
        return is_pure and not node.has_own_mode and not graph.meets_writes(node)

    return test


def are_float32(entries: Sequence[Entry]) -> bool:
    """Tell whether these values are known to be float32."""
    return all(entry.type is not None and entry.type.dtype is torch.float32 for entry in entries)


def is_channels_first_convolution(node: Node) -> bool:
    """Tell whether the node is a convolution with its channels on axis 1."""
    return node.kind is convolution and (node.settings.layout or "NC")[1] == "C"
