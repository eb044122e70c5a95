import pytest
import torch

from mixtape.core.registry import find
from mixtape.core.rules import ValueType
from mixtape.graph.infer import typed
from mixtape.graph.ir import Entry, Graph, Node, variable
from mixtape.graph.lint import lint

VECTOR = ValueType(torch.float32, (-1,), (3,))


def chain():
    first = Node(find("exp"), "first", [variable("x")])
    return typed(Graph(Node(find("relu"), "second", [Entry(first)]).outputs), [VECTOR])


FAULTS = {
    "not among its inputs": lambda node: setattr(node.inputs[0].node, "inputs", (variable("stray"),)),
    "runs before": lambda node: setattr(node, "serial", -1),
    "does not exist": lambda node: setattr(node, "inputs", (Entry(node.inputs[0].node, 1),)),
    "cannot take 2 inputs": lambda node: setattr(node, "inputs", node.inputs * 2),
    "cannot take the attributes": lambda node: setattr(node, "attrs", {"axis": 1}),
    "is noted as": lambda node: setattr(node, "types", [VECTOR._replace(dtype=torch.int32)]),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_is_named_with_the_pass(fault):
    lint(chain())
    graph = chain()
    FAULTS[fault](graph.outputs[0].node)
    with pytest.raises(AssertionError, match=f"after a_pass: .*{fault}"):
        lint(graph, "a_pass")
