"""Compute once what a graph computes several times."""

from typing import Any

import torch

from mixtape.compile.passes.matching import movable
from mixtape.graph.ir import Entry, Graph, Node


def _is_plain(value: Any) -> bool:
    """Tell whether ``repr`` says all about a value. Unlike ``==``, it tells 1 from 1.0 and 0.0 from -0.0."""
    if isinstance(value, tuple):
        return all(map(_is_plain, value))
    return value is None or isinstance(value, str | int | float | torch.dtype)


def share_subexpressions(graph: Graph) -> Graph:
    """Merge the pure nodes that have the same operator, inputs and attributes."""
    can_move = movable(graph)
    known: dict[Any, Node] = {}
    first_of: dict[Node, Node] = {}
    for node in graph.schedule:
        if can_move(node) and _is_plain(tuple(node.attrs.values())):
            sources = [(first_of.get(source, source), slot) for source, slot in node.inputs]
            first_of[node] = known.setdefault((node.op, repr(sorted(node.attrs.items())), *sources), node)
    if len(known) == len(first_of):
        return graph
    made: dict[Node, list[Entry]] = {}

    def share(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        if first_of.get(node) is node:
            made[node] = node.with_inputs(inputs).outputs
        return made[first_of[node]] if node in first_of else None

    return graph.rewrite(share)
