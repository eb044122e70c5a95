"""What several passes ask about a graph."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

from torch import Tensor

from mixtape.graph.ir import Entry, Graph, Node

ADDITIONS = ("elemwise_add", "broadcast_add", "_npi_add")

# The attribute ``call`` of a node that stands for one of the user's. Errors are reported in the terms of that one.
Call = Annotated[Node, lambda value: value]
Opaque = Annotated[Any, lambda value: value]


def name_of(node: Node) -> str:
    """Name a node's operator, or the function that an ``Activation`` applies. A variable has no name here."""
    if node.op is None or node.has_own_mode:
        return ""
    return node.attrs["act_type"] if node.op.name == "Activation" else node.op.name.replace("_npi_tanh", "tanh")


def run_call(call: Node, inputs: Sequence[Tensor]) -> Any:
    """Run a node's own kernel on other inputs."""
    assert call.op is not None
    return call.op.dense(*call.op.arrange(inputs, call.attrs), **call.attrs)


def movable(graph: Graph) -> Callable[[Node], bool]:
    """Make a test for whether a node may run earlier, later or less often than it does.

    It must be pure, and touch no value that another node may write to, as Python code may to any that it gets.
    """
    volatile: set[Entry] = set()
    for node in graph.nodes:
        if node.calls_python:
            volatile.update(node.inputs)
        elif node.op and node.op.writes:
            volatile.update(node.inputs[at] for at in node.op.written_positions(node.attrs, len(node.inputs)))

    def test(node: Node) -> bool:
        if node.op is None or node.has_own_mode or not node.op.is_pure(node.attrs):
            return False
        return not volatile or volatile.isdisjoint((*node.inputs, *node.outputs))

    return test
