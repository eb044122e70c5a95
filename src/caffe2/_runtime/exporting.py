"""Operators as what the exporters take."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from torch import Tensor

from caffe2._ops.symbols import UnknownType
from caffe2._runtime.lowering import Lowering
from caffe2._runtime.whole import WholeLowering
from caffe2.proto.caffe2_pb2 import OperatorDef
from mixtape.core.errors import MXNetError
from mixtape.export.onnx import Input, NoTranslation
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.ops import identity


def graph_of(lowering: Lowering, outputs: Sequence[str]) -> Graph:
    """End at these blobs, in nodes of their names, since a model's outputs are named after their nodes."""
    if missing := [name for name in outputs if name not in lowering.values]:
        raise MXNetError(f"the net declares the output {missing[0]!r}, which no operator produces")
    return Graph([Entry(Node(identity.copy, name, [lowering.symbol(lowering.values[name]).entry])) for name in outputs])


def for_onnx(
    ops: Iterable[OperatorDef],
    inputs: Mapping[str, Input],
    weights: Mapping[str, Any],
    outputs: Sequence[str],
    free: Sequence[int] = (),
) -> tuple[Graph, dict[Node, Input], dict[Node, Tensor]]:
    """Return the graph, its inputs and its constants. No node fixes an input's free axes, nor the axes ``free``."""
    lowering = WholeLowering()
    symbols = {name: lowering.input(name, x.dtype, x.shape, {*free, *x.free}) for name, x in inputs.items()}
    lowering.values.update({**weights, **symbols})
    for name, weight in weights.items():
        lowering.symbol(getattr(weight, "levels", weight), name)
    for op in ops:
        try:
            lowering.attempt(op)
        except UnknownType as part:
            raise NoTranslation(f"ONNX has no form here for {op.type} with {part} (at {op.output[0]})") from None
    graph = graph_of(lowering, outputs)
    fed = {symbols[name].entry.node: each for name, each in inputs.items()}
    return graph, fed, {x.entry.node: held for held, x in lowering.constants.items()}
