"""A symbol as a table or as a Graphviz drawing. This module is also ``mx.viz``."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from mixtape.core import dtypes
from mixtape.core.attributes import Shape
from mixtape.core.dtypes import DTypeLike
from mixtape.core.errors import MXValueError, warn
from mixtape.core.rules import is_known
from mixtape.graph import infer
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.system.extras import require
from mxnet.symbol import Symbol
from mxnet.symbol import _inference as inference

__all__ = ["plot_network", "print_summary"]

if TYPE_CHECKING:
    from graphviz import Digraph

_WEIGHT_ROLES = ("weight", "bias", "gamma", "beta", "parameters")
_WEIGHT_NAME = re.compile(r"(^|[_.])(weight|bias|gamma|beta|(moving|running)_(mean|var))$")
_INPUT_COLOR, _OTHER_COLOR = "#8dd3c7", "#fccde5"
_COLORS = {
    **dict.fromkeys(("Convolution", "Deconvolution", "FullyConnected", "RNN"), "#fb8072"),
    **dict.fromkeys(("Activation", "LeakyReLU"), "#ffffb3"),
    **dict.fromkeys(("BatchNorm", "LayerNorm", "InstanceNorm"), "#bebada"),
    **dict.fromkeys(("Concat", "Flatten", "Reshape", "reshape"), "#fdb462"),
    **dict.fromkeys(("SoftmaxOutput", "softmax"), "#b3de69"),
    "Pooling": "#80b1d3",
}


def _graph_of(symbol: Symbol) -> Graph:
    if not isinstance(symbol, Symbol):
        raise TypeError(f"expected a Symbol, not {type(symbol).__name__}")
    return symbol._graph


def _weights(graph: Graph) -> set[Node]:
    """Find the variables that are parameters or auxiliary states, by their names or by what operators take them as."""
    by_role = {
        source
        for node in graph.nodes
        if node.op
        for role, (source, _) in zip(node.op.input_names(node.attrs, len(node.inputs)), node.inputs)
        if role in _WEIGHT_ROLES
    }
    return {node for node in graph.inputs if node in by_role or node in graph.aux or _WEIGHT_NAME.search(node.name)}


def _shapes(graph: Graph, shape: Mapping[str, Shape] | None) -> dict[Entry, Shape]:
    types = infer.infer_types(graph, {}, dtypes.to_torch("float32"))
    shapes = infer.infer_shapes(graph, inference.given_shapes(graph, (), shape or {}), types)
    known = {entry: each for entry, each in shapes.items() if is_known(each)}
    if shape is not None and (missing := [node.name for node in graph.inputs if Entry(node) not in known]):
        raise MXValueError(f"the shapes of {', '.join(missing[:10])} do not follow from {dict(shape)}")
    return known


def _by(sizes: Sequence[int]) -> str:
    return "x".join(map(str, sizes))


def print_summary(
    symbol: Symbol,
    shape: Mapping[str, Shape] | None = None,
    line_length: int = 120,
    positions: Sequence[float] = (0.44, 0.64, 0.74, 1.0),
) -> None:
    """Print each layer's output shape without the batch axis, its number of parameters and the layers that it reads.

    ``shape`` gives the inputs' shapes by name, and ``positions`` the columns' right edges, as fractions of
    ``line_length`` or in characters. A shared parameter counts for the first layer that uses it.
    """
    graph = _graph_of(symbol)
    weights, shapes = _weights(graph), _shapes(graph, shape)
    edges = [int(edge * line_length if positions[-1] <= 1 else edge) for edge in positions]

    def row(*cells: object) -> str:
        text = ""
        for cell, edge in zip(cells, edges):
            text = f"{text}{cell}"[:edge].ljust(edge)
        return text

    shown = [node for node in graph.nodes if node.op or (node not in weights and not node.name.endswith("label"))]
    visible, uncounted, total, layers = set(shown), weights - graph.aux, 0, []
    for node in shown:
        sources = [source for source, _ in node.inputs]
        count = sum(math.prod(shapes.get(Entry(source), (0,))) for source in uncounted.intersection(sources))
        uncounted.difference_update(sources)
        total += count
        first, *others = [source.name for source in sources if source in visible] or [""]
        title = f"{node.name}({node.op.name if node.op else 'null'})"
        lines = [row(title, _by(shapes.get(Entry(node), ())[1:]), count, first)]
        layers.append("\n".join(lines + [row("", "", "", other) for other in others]))
    thin, thick = "_" * line_length, "=" * line_length
    header = row("Layer (type)", "Output Shape", "Param #", "Previous Layer")
    print(thin, header, thick, f"\n{thin}\n".join(layers), thick, f"Total params: {total}", thin, sep="\n")


def _caption(node: Node) -> list[str]:
    if node.op is None:
        return [node.name]
    kind, attrs = node.op.name, node.op.view(node.attrs)
    if kind in ("Convolution", "Deconvolution"):
        return [kind, f"{_by(attrs.kernel)}/{_by(attrs.stride or (1,))}, {attrs.num_filter}"]
    if kind == "Pooling":
        window = "global" if attrs.global_pool else f"{_by(attrs.kernel)}/{_by(attrs.stride or (1,))}"
        return [kind, f"{attrs.pool_type}, {window}"]
    if kind == "FullyConnected":
        return [kind, str(attrs.num_hidden)]
    if kind in ("Activation", "LeakyReLU"):
        return [kind, attrs.act_type]
    return [node.text_attrs()["op_type"] if kind == "Custom" else node.name]


def _label(*lines: str) -> str:
    """Keep text from being read as HTML, as an entity or as one of Graphviz's escapes."""
    printable = ("".join(c if c.isprintable() else "\ufffd" for c in line) for line in lines)
    return r"\n".join(line.replace("\\", "\\\\").replace("&", "&amp;").replace("<", "&lt;") for line in printable)


def plot_network(
    symbol: Symbol,
    title: str = "plot",
    save_format: str = "pdf",
    shape: Mapping[str, Shape] | None = None,
    dtype: Mapping[str, DTypeLike] | None = None,
    node_attrs: Mapping[str, str] | None = None,
    hide_weights: bool = True,
) -> "Digraph":
    """Return a ``graphviz.Digraph``, which shows itself in a notebook and has ``render``, ``pipe`` and ``source``.

    With the inputs' ``shape`` or ``dtype`` by name, the edges show them. ``node_attrs`` are Graphviz's, for every node.
    """
    graph = _graph_of(symbol)
    graphviz = require("graphviz", "draw")
    hidden = _weights(graph) if hide_weights else set()
    shapes = {} if shape is None else _shapes(graph, shape)
    types = {} if dtype is None else infer.infer_types(graph, inference.given_types(graph, (), dtype), None)
    repeats = Counter(node.name for node in graph.nodes)
    if twice := [name for name, count in repeats.items() if count > 1]:
        warn(f"several nodes have the same name: {', '.join(twice[:10])}", RuntimeWarning)
    ids = {
        node: node.name if repeats[node.name] == 1 and re.fullmatch(r"[\w.]+", node.name) else f"node {number}"
        for number, node in enumerate(graph.nodes)
        if node not in hidden
    }
    drawing = graphviz.Digraph(graphviz.escape(title), format=save_format)
    for node, name in ids.items():
        look = {"shape": "box" if node.op else "oval", "style": "filled", "width": "1.3", "height": "0.8"}
        look["fillcolor"] = _COLORS.get(node.op.name, _OTHER_COLOR) if node.op else _INPUT_COLOR
        drawing.node(name, _label(*_caption(node)), **{**look, **(node_attrs or {})})
        for entry in node.inputs:
            if entry.node in ids:
                text = _by(shapes.get(entry, ())[1:])
                text += f"({dtypes.NAMES[types[entry]]})" if types.get(entry) else ""
                drawing.edge(name, ids[entry.node], text or None, dir="back", arrowtail="open")
    return drawing
