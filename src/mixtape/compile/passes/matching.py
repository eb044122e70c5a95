"""What several passes ask about a graph."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

import torch
from torch import Tensor

from mixtape.core import tape
from mixtape.core.rules import is_known, open_shape
from mixtape.graph.ir import Graph, Node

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


def has_open_shape(node: Node) -> bool:
    """Tell whether the node leaves a dimension to its consumers, as ``zeros((0, 4))`` does."""
    if node.op is None or node.op.shape_rule is not open_shape:
        return False
    return not is_known(node.op.infer_shapes([], [None], node.attrs)[1][0])
