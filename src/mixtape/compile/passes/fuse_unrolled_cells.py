"""Run the steps of an unrolled standard cell as one recurrent layer."""

from collections import Counter
from collections.abc import Sequence

from torch import Tensor

from mixtape.compile.passes.cells import Step, as_layer, steps_ending_in, stepwise
from mixtape.compile.passes.matching import movable, stacked
from mixtape.compile.passes.merging import merged
from mixtape.core.registry import Operator
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.ops.control import Subgraphs
from mixtape.ops.dense import fully_connected

MIN_STEPS = 3


def _unrolled_layer(*inputs: Tensor, subgraphs: Subgraphs, cell: str, rows: int, steps: int) -> Sequence[Tensor]:
    data, states, weights = inputs[:steps], inputs[steps:-4], inputs[-4:]
    alike = len({(row.shape, row.dtype) for row in data}) == 1
    if alike and (results := as_layer(cell, rows, stacked(data), states, weights)):
        return [*results[0].unbind(), *results[2:]]
    history = stepwise(subgraphs[0], data, states, weights)
    return [*[after[0] for after in history[1:]], *history[-1][1:]]


UNROLLED_LAYER = Operator(
    _unrolled_layer, ["unrolled_layer"], outputs=lambda attrs: attrs.steps + len(attrs.subgraphs[0].outputs) - 1
)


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
    chains = [chain for chain in by_end.values() if len(chain) >= MIN_STEPS and _stands_alone(graph, chain)]
    return sorted(chains, key=lambda chain: chain[0].new_states[0].node.serial)


def _results(chain: Sequence[Step]) -> list[Entry]:
    return [*[step.new_states[0] for step in chain], *chain[-1].new_states[1:]]


def _stands_alone(graph: Graph, chain: Sequence[Step]) -> bool:
    """Tell whether the rest of the graph reads only what the layer gives, or else the steps would run beside it.

    The first step may do so, as two sequences that start from one state share a product.
    """
    inside = {node for step in chain[1:] for node in step.nodes}
    own_uses = Counter(entry for node in {*inside, *chain[0].nodes} for entry in node.inputs)
    hidden = {entry for node in inside for entry in node.outputs} - set(_results(chain))
    distinct = len(set(chain[-1].inputs)) == len(chain[-1].inputs)
    return distinct and all(own_uses[entry] == graph.uses[entry] for entry in hidden)


def _layer_for(chain: Sequence[Step]) -> Node:
    first = chain[0]
    inputs = [*[step.data for step in chain], *first.states, *first.weights]
    settings = {"subgraphs": (chain[-1].as_subgraph(),), "cell": first.mode, "rows": first.rows, "steps": len(chain)}
    layer = Node(UNROLLED_LAYER, first.new_states[0].node.name, inputs, settings)
    layer.types = [entry.type for entry in _results(chain)]
    return layer


def fuse_unrolled_cells(graph: Graph) -> Graph:
    """Put a layer in the place of each chain of steps whose data can all be computed before its first."""
    products = (node for node in graph.nodes if node.kind is fully_connected)
    if not any(graph.uses[node.inputs[1]] >= MIN_STEPS for node in products):
        return graph
    return merged(graph, {_layer_for(chain): _results(chain) for chain in _chains(graph)})
