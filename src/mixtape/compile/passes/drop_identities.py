"""Remove the nodes that only hand their input on, and would keep other passes from seeing their neighbours.

Dead code needs no pass: a graph is what its outputs depend on.
"""

from mixtape.compile.passes.matching import name_of
from mixtape.graph.ir import Entry, Graph, Node


def drop_identities(graph: Graph, predicting: bool = False, in_loop: bool = False) -> Graph:
    """Remove copies, and each Dropout that drops nothing. One of an input stays while a backward pass may read it."""

    def drop(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        if node.op is None or graph.meets_writes(node) or (graph.copies_an_input(node) and not (predicting or in_loop)):
            return None
        if name_of(node) == "Dropout":
            attrs = node.op.view(node.attrs)
            return inputs if not attrs.p or (predicting and attrs.mode == "training" and 0 < attrs.p <= 1) else None
        return inputs if name_of(node) == "_copy" else None

    return graph.rewrite(drop) if graph.calls("_copy", "Dropout") else graph
