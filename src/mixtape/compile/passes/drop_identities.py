"""Remove the nodes that only hand their input on, and would keep other passes from seeing their neighbours.

Dead code needs no pass: a graph is what its outputs depend on.
"""

from mixtape.graph.ir import Entry, Graph, Node
from mixtape.ops.activation import dropout
from mixtape.ops.identity import cast, copy
from mixtape.ops.precision import amp_cast


def drop_identities(graph: Graph, predicting: bool = False, in_loop: bool = False) -> Graph:
    """Remove copies, and casts and Dropouts that do nothing. One of an input stays if a backward pass may read it."""

    def drop(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        if node.op is None or graph.meets_writes(node) or (graph.copies_an_input(node) and not (predicting or in_loop)):
            return None
        if node.kind is dropout:
            attrs = node.settings
            return inputs if not attrs.p or (predicting and attrs.mode == "training" and 0 < attrs.p <= 1) else None
        is_idle_cast = (
            node.kind in (cast, amp_cast) and (given := inputs[0].type) and given.dtype is node.attrs["dtype"]
        )
        return inputs if node.kind is copy or is_idle_cast else None

    return graph.rewrite(drop) if graph.calls(copy, dropout, cast, amp_cast) else graph
