"""Split off the work that depends on constants and weights alone, to be done once and not on every call."""

from collections.abc import Collection
from typing import NamedTuple

from mixtape.graph.ir import Entry, Graph, Node
from mixtape.ops.norm import batch_norm


class Split(NamedTuple):
    """Both take the whole graph's inputs. ``rest`` then takes the values that ``ahead`` computes from the weights."""

    ahead: Graph
    rest: Graph


def fixed_nodes(graph: Graph, weights: Collection[Node]) -> set[Node]:
    """Find the weights, and all that is computed from them alone."""
    # With weights, the graph is in predict mode, where a BatchNorm leaves its statistics alone.
    writers = (node for node in graph.nodes if not (weights and node.kind is batch_norm))
    written = {entry.node for node in writers for entry in node.written}
    written |= {
        entry.node for node in graph.nodes if node.is_view and graph.meets_writes(node) for entry in node.inputs
    }
    fixed = set(weights) - written
    for node in graph.nodes:
        repeatable = all(source in fixed for source, _ in node.inputs) and node.op and node.op.is_pure(node.attrs)
        if repeatable and node not in written:
            fixed.add(node)
    return fixed


def hoist_weights(graph: Graph, weights: Collection[Node]) -> Split:
    """Cut the graph where fixed values meet the others."""
    fixed = fixed_nodes(graph, weights)
    read_later = [entry for node in graph.nodes if node not in fixed for entry in node.inputs]
    stand_ins = {entry: entry.as_variable() for entry in read_later if entry.node.op and entry.node in fixed}

    def cut(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        if node in fixed or not any(entry in stand_ins for entry in node.inputs):
            return None
        return node.with_inputs([stand_ins.get(old, new) for old, new in zip(node.inputs, inputs)]).outputs

    inputs = [*graph.inputs, *[entry.node for entry in stand_ins.values()]]
    return Split(graph.with_outputs(stand_ins), Graph(graph.rewrite(cut).outputs, inputs))
