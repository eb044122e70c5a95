"""The operator that holds an imported ONNX model, as a graph of the engine's operators."""

from collections.abc import Sequence
from typing import Annotated

import torch
from torch import Tensor

from caffe2._ops.registry import MANY, translate
from caffe2._ops.symbols import Symbol, Value
from mixtape.compile.program import Program
from mixtape.core.mode import scope
from mixtape.formats import symbol_json
from mixtape.graph.ir import Entry

WEIGHT_NOTE = "__weight__"  # on the variables that an init net fills


def _program(text: str) -> Program:
    graph = symbol_json.loads(text)
    if graph.calls_python:
        raise ValueError("it runs Python code")
    return Program(graph, [node for node in graph.inputs if WEIGHT_NOTE in node.notes])


@translate("ImportedGraph", inputs=(0, MANY), outputs=(1, MANY), random=lambda attrs: attrs.draws)
def _imported_graph(
    *inputs: Value, graph: Annotated[Program, _program], draws: bool = False, device: torch.device
) -> Sequence[Value]:
    """Run a ``graph``, given as symbol JSON, on a blob for each of its variables. ``draws`` says that it is random."""
    if len(inputs) != len(graph.graph.inputs):
        raise ValueError(f"the graph has {len(graph.graph.inputs)} inputs")
    tensors, symbols = [x for x in inputs if isinstance(x, Tensor)], [x for x in inputs if isinstance(x, Symbol)]
    with scope(np_shape=True):
        if not symbols:
            return graph.run(tensors, device)
        values = dict(zip(map(Entry, graph.graph.inputs), inputs))
        for node in graph.graph.schedule:
            if node.op is not None:
                values.update(
                    zip(node.outputs, symbols[0].builder.node(node.op, [values[x] for x in node.inputs], node.attrs))
                )
        return [values[entry] for entry in graph.graph.outputs]
