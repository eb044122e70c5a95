"""Compute once what a graph computes several times."""

from mixtape.compile.passes.matching import movable
from mixtape.graph.ir import Entry, Graph, Node


def share_subexpressions(graph: Graph) -> Graph:
    """Merge the pure nodes that have the same operator, inputs and attributes."""
    can_move = movable(graph)
    known: dict[object, Node] = {}
    first_of: dict[Node, Node] = {}
    for node in graph.schedule:
        if can_move(node) and node.has_plain_attrs:
            sources = [(first_of.get(source, source), slot) for source, slot in node.inputs]
            first_of[node] = known.setdefault((node.op, node.is_view, repr(sorted(node.attrs.items())), *sources), node)
    if len(known) == len(first_of):
        return graph
    made: dict[Node, list[Entry]] = {}

    def share(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        if first_of.get(node) is node:
            made[node] = node.with_inputs(inputs).outputs
        return made[first_of[node]] if node in first_of else None

    return graph.rewrite(share)
