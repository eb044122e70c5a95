"""Drawing nets and plans as graphs of ``pydot``, which the extra ``draw`` installs."""

from __future__ import annotations

import json
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np

from caffe2._base.protos import message_of
from caffe2._compose.references import listed
from caffe2.proto import caffe2_pb2
from caffe2.proto.caffe2_pb2 import OperatorDef
from mixtape.formats import files, images
from mixtape.system.extras import require

if TYPE_CHECKING:
    from pydot import Dot, Node

logger = logging.getLogger(__name__)
OP_STYLE = {"shape": "box", "color": "#0F9D58", "style": "filled", "fontcolor": "#FFFFFF"}
BLOB_STYLE = {"shape": "octagon"}
OpNodes = Callable[[OperatorDef, int], "Node"]


def _quoted(text: str) -> str:
    """Keep a name as text, whatever it means to Graphviz."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def _node(name: str, **style: object) -> Node:
    return require("pydot", "draw").Node(_quoted(name), **style)


def _edge(graph: Dot, source: Node, target: Node, **style: object) -> None:
    graph.add_edge(require("pydot", "draw").Edge(source, target, **style))


def _operators(source: object) -> Sequence[OperatorDef]:
    proto = message_of(source)
    return listed(getattr(proto, "op", proto))


def _graph(source: object, name: str | None, rankdir: str) -> Dot:
    proto = message_of(source)
    return require("pydot", "draw").Dot(_quoted(name or getattr(proto, "name", "") or "unnamed"), rankdir=rankdir)


def _title(op: OperatorDef, number: int) -> str:
    return f"{op.name + '/' if op.name else ''}{op.type} (op#{number})"


def GetOpNodeProducer(append_output: bool, **kwargs: object) -> OpNodes:
    """Return what makes an operator's node, in this style, and with ``append_output`` with its outputs' names."""
    return lambda op, op_id: _node("\n".join([_title(op, op_id), *(op.output if append_output else ())]), **kwargs)


def GetBlobNodeProducer(**kwargs: object) -> Callable[[str, str], Node]:
    """Return what makes a blob's node from a name and a label, in this style."""
    return lambda node_name, label: _node(node_name, label=_quoted(label), **kwargs)


def GetPydotGraph(
    operators_or_net: object,
    name: str | None = None,
    rankdir: str = "LR",
    op_node_producer: OpNodes | None = None,
    blob_node_producer: Callable[..., Node] | None = None,
) -> Dot:
    """Draw the operators, and a node for each value that a blob holds in turn."""
    graph, versions, nodes = _graph(operators_or_net, name, rankdir), Counter[str](), {}
    make_op = op_node_producer or GetOpNodeProducer(False, **OP_STYLE)

    def new_value(blob: str) -> Node:
        produce: Callable[..., Node] = blob_node_producer or GetBlobNodeProducer(**BLOB_STYLE)
        nodes[blob] = produce(f"{blob}#{versions[blob]}", label=blob)
        versions[blob] += 1
        graph.add_node(nodes[blob])
        return nodes[blob]

    for number, op in enumerate(_operators(operators_or_net)):
        graph.add_node(node := make_op(op, number))
        for blob in op.input:
            _edge(graph, nodes.get(blob) or new_value(blob), node)
        for blob in op.output:
            _edge(graph, node, new_value(blob))
    return graph


def GetPydotGraphMinimal(
    operators_or_net: object,
    name: str | None = None,
    rankdir: str = "LR",
    minimal_dependency: bool = False,
    op_node_producer: OpNodes | None = None,
) -> Dot:
    """Draw the operators alone. With ``minimal_dependency``, leave out the edges that follow from others."""
    graph, make_op = _graph(operators_or_net, name, rankdir), op_node_producer or GetOpNodeProducer(False, **OP_STYLE)
    writers: dict[str, int] = {}
    nodes, ancestors = [], list[set[int]]()
    for number, op in enumerate(_operators(operators_or_net)):
        nodes.append(make_op(op, number))
        graph.add_node(nodes[-1])
        parents = {writers[blob] for blob in op.input if blob in writers}
        further = set[int]().union(*[ancestors[parent] for parent in parents])
        for parent in sorted(parents - further if minimal_dependency else parents):
            _edge(graph, nodes[parent], nodes[-1])
        ancestors.append(parents | further)
        writers |= dict.fromkeys(op.output, number)
    return graph


def GetOperatorMapForPlan(plan_def: caffe2_pb2.PlanDef) -> Mapping[str, Sequence[OperatorDef]]:
    """List the operators of each of a plan's nets."""
    return {f"{plan_def.name}_{net.name or f'network_{at}'}": net.op for at, net in enumerate(plan_def.network)}


def _step_title(step: caffe2_pb2.ExecutionStep) -> str:
    return "\n".join([step.name, *(f"{field.name}: {x}" for field, x in step.ListFields() if isinstance(x, int))])


def GetPlanGraph(plan_def: caffe2_pb2.PlanDef, name: str | None = None, rankdir: str = "TB") -> Dot:
    """Draw a plan's steps and nets. Solid edges give their order, and dashed ones lead to a step's parts."""
    graph, numbers = _graph(plan_def, name, rankdir), count()

    def draw(items: Iterable[str | caffe2_pb2.ExecutionStep], parent: Node | None, at_once: bool) -> None:
        last = None
        for item in items:
            is_net, label = isinstance(item, str), _quoted(item if isinstance(item, str) else _step_title(item))
            graph.add_node(node := _node(str(next(numbers)), label=label, **(BLOB_STYLE if is_net else OP_STYLE)))
            if last is not None and not at_once:
                _edge(graph, last, node)
            elif parent is not None:
                _edge(graph, parent, node, style="dashed")
            if not isinstance(item, str):
                draw([*item.network, *item.substep], node, item.concurrent_substeps)
            last = node

    draw(plan_def.execution_step, None, at_once=False)
    return graph


def GetGraphInJson(operators_or_net: object, output_filepath: files.PathLike) -> None:
    """Write the ``nodes`` and ``edges`` of ``GetPydotGraph``'s drawing to a file."""
    nodes, edges, latest = list[dict[str, object]](), [], dict[str, int]()

    def new(label: str, kind: str, **more: object) -> int:
        nodes.append({"id": len(nodes), "label": label, "type": kind, **more})
        return len(nodes) - 1

    for number, op in enumerate(_operators(operators_or_net)):
        own = new(_title(op, number), "op", op_id=number)
        latest |= {blob: new(blob, "blob") for blob in dict.fromkeys(op.input) if blob not in latest}
        edges += [{"source": latest[blob], "target": own} for blob in op.input]
        latest |= {blob: new(blob, "blob") for blob in op.output}
        edges += [{"source": own, "target": latest[blob]} for blob in op.output]
    files.write(output_filepath, json.dumps({"nodes": nodes, "edges": edges}).encode())


def GetGraphPngSafe(func: Callable[..., Any], *args: object, **kwargs: object) -> bytes:
    """Render ``func(*args, **kwargs)`` as a PNG. If that fails, log why, and return an image of one pixel."""
    try:
        return func(*args, **kwargs).create_png()
    except Exception:
        logger.exception("the graph could not be drawn")
        return images.encode(np.zeros((1, 1, 3), np.uint8), ".png", 1)
