"""Write the casts that automatic mixed precision makes in eager code into a graph."""

from collections.abc import Sequence

from torch import Tensor

from mixtape.compile.passes.matching import Call
from mixtape.core import amp
from mixtape.core.registry import Operator
from mixtape.graph.infer import with_types
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.ops.precision import amp_cast


def _cast_inputs(*inputs: Tensor, call: Call) -> Sequence[Tensor]:
    assert call.op is not None
    return amp.active.cast(call.op, call.attrs, inputs) if amp.active else inputs


# For a loss, whose gradient takes the loss scale, and where the types are known only when the graph runs.
CAST_INPUTS = Operator(_cast_inputs, ["cast_inputs"], outputs=lambda attrs: len(attrs.call.inputs))
CAST_INPUTS.run = CAST_INPUTS.dense  # type: ignore[method-assign]


def mixed_precision(graph: Graph) -> Graph:
    """Cast each operator's inputs as the active policy says. A loop's body gets its casts when it is compiled."""
    policy = amp.active
    if policy is None:
        return graph

    def cast(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        if node.op is None:
            return None
        types = [entry.type.dtype for entry in inputs if entry.type]
        if node.op in policy.losses or (node.op in policy.operators and len(types) < len(inputs)):
            states = node.op.written_positions(node.attrs, len(inputs))
            converted = node.stand_in(CAST_INPUTS, inputs, call=node).outputs
            inputs = [old if at in states else new for at, (old, new) in enumerate(zip(inputs, converted))]
        elif node.op in policy.operators:
            inputs = [
                entry if dtype is wanted else Entry(with_types(Node(amp_cast, node.name, [entry], {"dtype": wanted})))
                for entry, dtype, wanted in zip(inputs, types, policy.input_types(node.op, node.attrs, types))
            ]
        copy = with_types(node.with_inputs(inputs))
        copy.types = [None] * len(copy.outputs) if node.subgraphs else copy.types
        return copy.outputs

    return graph.rewrite(cast)
