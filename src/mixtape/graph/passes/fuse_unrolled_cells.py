"""Run the steps of an unrolled standard cell as one recurrent layer."""

from collections.abc import Sequence

import torch
from torch import Tensor

from mixtape.graph.ir import Entry, Graph, Node
from mixtape.graph.passes.cells import Cell, Step, steps_ending_in
from mixtape.graph.passes.common import Opaque, movable, name_of
from mixtape.registry import Operator

MIN_STEPS = 3
# Each chain costs a walk over the graph.
MAX_CHAINS = 64


def _unrolled_layer(*inputs: Tensor, cell: Opaque, steps: int, states: int) -> Sequence[Tensor]:
    rows, others = inputs[:steps], inputs[steps:]
    alike = len({(row.shape, row.dtype) for row in rows}) == 1
    if alike and (results := cell.as_layer(torch.stack(rows), others)):
        return [*results[0].unbind(), *results[2:]]
    history = cell.stepwise(rows, others)
    return [*[after[0] for after in history[1:]], *history[-1][1:]]


UNROLLED_LAYER = Operator(_unrolled_layer, ["unrolled_layer"], outputs=lambda attrs: attrs.steps + attrs.states - 1)


def _chains(graph: Graph) -> list[list[Step]]:
    """Find the runs of steps that share their weights, and of which each starts from the states of the last."""
    can_move = movable(graph)
    by_end: dict[tuple[object, ...], list[Step]] = {}
    for node in graph.schedule:
        for step in steps_ending_in(Entry(node)):
            if all(map(can_move, step.nodes)):
                chain = by_end.pop((*step[:3], step.states), [])
                chain.append(step)
                by_end[*step[:3], step.new_states] = chain
    return [chain for chain in by_end.values() if len(chain) >= MIN_STEPS and _stands_alone(graph, chain)]


def _results(chain: Sequence[Step]) -> list[Entry]:
    return [*[step.new_states[0] for step in chain], *chain[-1].new_states[1:]]


def _stands_alone(graph: Graph, chain: Sequence[Step]) -> bool:
    """Tell whether the rest of the graph reads only what the layer gives."""
    inside, results = {node for step in chain for node in step.nodes}, set(_results(chain))
    read = [*graph.outputs, *[entry for node in graph.nodes if node not in inside for entry in node.inputs]]
    distinct = len(set(chain[-1].inputs)) == len(chain[-1].inputs)
    return distinct and all(entry in results for entry in read if entry.node in inside)


def _followers(graph: Graph, first: Node) -> set[Node]:
    """Find what must run after a node: its dependants, and the impure nodes that come after an impure one of them."""
    can_move, followers, ordered = movable(graph), {first}, False
    for node in graph.schedule:
        pinned = node.op is not None and not can_move(node)
        if (ordered and pinned) or any(source in followers for source, _ in node.inputs):
            followers.add(node)
            ordered = ordered or pinned
    return followers


def _fused(graph: Graph, chain: Sequence[Step]) -> Graph | None:
    first = chain[0].new_states[0].node
    followers = _followers(graph, first)
    sources = [*[step.data for step in chain], *chain[0].states, *chain[0].weights]
    if any(entry.node in followers for entry in sources):
        return None  # such as a decoder, whose input is its own last output
    settings = {"cell": Cell(chain[-1]), "steps": len(chain), "states": len(chain[0].states)}
    # All that the layer needs comes first, in its old order, and then the layer and whatever follows it.
    current: dict[Entry, Entry] = {}
    given = set(_results(chain))
    for node in sorted(graph.schedule, key=followers.__contains__):
        if node is first:
            layer = Node(UNROLLED_LAYER, node.name, [current.get(entry, entry) for entry in sources], settings)
            current.update(zip(_results(chain), layer.outputs))
        elif node.op is not None and not (node in followers and Entry(node) in given):
            current.update(zip(node.outputs, node.with_inputs([current.get(e, e) for e in node.inputs]).outputs))
    return Graph(current.get(entry, entry) for entry in graph.outputs)


def fuse_unrolled_cells(graph: Graph) -> Graph:
    """Fuse one chain at a time, since two that could each be fused may wait for each other."""
    for _ in range(MAX_CHAINS):
        products = (node for node in graph.nodes if name_of(node) == "FullyConnected")
        if not any(graph.uses[node.inputs[1]] >= MIN_STEPS for node in products):
            break
        fused = next(filter(None, (_fused(graph, chain) for chain in _chains(graph))), None)
        if fused is None:
            break
        graph = fused
    return graph
