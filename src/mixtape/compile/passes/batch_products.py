"""Run the uses of one dense layer as one product, where their data can all be computed before the first of them."""

from collections import defaultdict
from collections.abc import Sequence

from torch import Tensor

from mixtape.compile.passes.matching import Call, movable, run_call, stacked
from mixtape.compile.passes.merging import merged
from mixtape.core.registry import Operator
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.ops.dense import fully_connected

MIN_USES = 3
# Larger products gain nothing, and would only hold more memory at once.
MAX_ELEMENTS = 2**22


def _batched_product(*inputs: Tensor, call: Call, uses: int) -> Sequence[Tensor]:
    rows, weights = inputs[:uses], inputs[uses:]
    alike = len({(row.shape, row.dtype, row.device) for row in rows}) == 1 and rows[0].ndim > 1
    if not alike or not 0 < uses * rows[0].numel() <= MAX_ELEMENTS:
        return [run_call(call, [row, *weights]) for row in rows]
    return run_call(call, [stacked(rows).flatten(0, 1), *weights]).chunk(uses)


BATCHED_PRODUCT = Operator(_batched_product, ["batched_product"], outputs=lambda attrs: attrs.uses)


def batch_products(graph: Graph) -> Graph:
    """Merge the ``FullyConnected`` nodes that share their weights, as the input products of an unrolled cell do."""
    can_move = movable(graph)
    groups: dict[tuple[object, ...], list[Node]] = defaultdict(list)
    for node in graph.schedule if graph.calls(fully_connected) else ():
        if node.kind is fully_connected and can_move(node):
            groups[node.inputs[1:], *sorted(node.attrs.items())].append(node)
    merges = {}
    for nodes in groups.values():
        if len(nodes) >= MIN_USES:
            inputs = [*[node.inputs[0] for node in nodes], *nodes[0].inputs[1:]]
            batched = nodes[0].stand_in(BATCHED_PRODUCT, inputs, call=nodes[0], uses=len(nodes))
            batched.types = [Entry(node).type for node in nodes]
            merges[batched] = list(map(Entry, nodes))
    return merged(graph, merges)
