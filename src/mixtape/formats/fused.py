"""The float subgraphs that MXNet's backends saved as single nodes, put back in line."""

from collections.abc import Mapping, Sequence

from mixtape.core.attributes import parser_for
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.ops.fused import Chain

# On a layer that is to be quantized together with what follows it: the library whose pass was asked for.
FUSED_NOTE = "__fused_by__"
_LAYERS = [f"_sg_{library}_{name}" for library in ("mkldnn", "onednn") for name in ("conv", "fully_connected")]


def is_float_subgraph(op_name: str, attrs: Mapping[str, str]) -> bool:
    """Tell whether a node that has a subgraph computes just what that does."""
    is_fused = op_name.startswith("_sg_") or op_name in ("_contrib_BatchNormWithReLU", "_CachedOp")
    return is_fused and not parser_for(bool)(attrs.get("quantized", False))


def in_line(op_name: str, name: str, subgraph: Graph, inputs: Sequence[Entry]) -> list[Entry]:
    """Put a subgraph on its node's inputs. If one operator gives its result, that takes the node's name."""
    variables: list[Node] = subgraph.inputs
    if op_name in _LAYERS:
        chain = Chain.of(subgraph)
        variables = [chain.variables[role] for role in chain.own_inputs]
        chain.layer.notes[FUSED_NOTE] = op_name.split("_")[2]
    if len(variables) != len(inputs):
        raise ValueError(f"its subgraph takes {len(variables)} inputs, not {len(inputs)}")
    outputs = subgraph.substitute(dict(zip(variables, inputs))).outputs
    if len(outputs) == 1 and subgraph.outputs[0].node.op:
        outputs[0].node.name = name
    return list(outputs)
