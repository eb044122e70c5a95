"""Putting one node in the place of many that ran at different times."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from heapq import heappop, heappush
from itertools import pairwise

from mixtape.compile.passes.matching import movable
from mixtape.graph.ir import Entry, Graph, Node

# New nodes over a graph's values, the earliest first, each with the values that its outputs stand for.
Merges = Mapping[Node, Sequence[Entry]]


def _in_order(graph: Graph, merges: Merges) -> Iterator[Node]:
    """Schedule the nodes: each merged one ahead of the values that it gives, and those that may not move in order.

    That leaves out one that would wait for itself, as in a decoder, whose input is its own last output.
    """
    can_move = movable(graph)
    edges = [(source, node) for node in (*graph.nodes, *merges) for source, _ in node.inputs]
    edges += pairwise(node for node in graph.schedule if node.op and not can_move(node))
    edges += [(merge, node) for merge, values in merges.items() for node, _ in values]
    followers: dict[Node, list[Node]] = defaultdict(list)
    for earlier, later in edges:
        followers[earlier].append(later)
    awaited = Counter(later for _, later in edges)
    ready = [(node.serial, node) for node in graph.schedule if not awaited[node]]

    def release(node: Node) -> None:
        for later in followers.pop(node, ()):
            awaited[later] -= 1
            if not awaited[later]:
                heappush(ready, (later.serial, later))

    def whatever_is_ready() -> Iterator[Node]:
        while ready:
            node = heappop(ready)[1]
            yield node
            release(node)

    yield from whatever_is_ready()
    for merge in merges:
        awaited[merge] = -1  # if it has not come by now, it never will
        release(merge)
        yield from whatever_is_ready()


def merged(graph: Graph, merges: Merges) -> Graph:
    """Make those of the merges that can be scheduled."""
    if not merges:
        return graph
    current: dict[Entry, Entry] = {}
    for node in _in_order(graph, merges):
        if node.op is not None:
            copy = node.with_inputs([current.get(entry, entry) for entry in node.inputs])
            for old, new in zip(merges.get(node) or node.outputs, copy.outputs):
                current.setdefault(old, new)  # a merged node's results stand, and nothing then reads what it replaced
    return graph.with_outputs(current.get(entry, entry) for entry in graph.outputs)
