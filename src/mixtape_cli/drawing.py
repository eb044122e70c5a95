"""A model as a picture, laid out by Graphviz."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from mixtape.core.errors import MXNetError
from mixtape.system.extras import require
from mixtape_cli.model import Inputs, Layer, Model
from mixtape_cli.mxnet_model import MXNetModel
from mixtape_cli.report import by

if TYPE_CHECKING:
    from graphviz import Digraph


def draw(model: Model, inputs: Inputs, layers: Sequence[Layer]) -> "Digraph":
    """Draw a model. What no Symbol can hold is drawn from its layers, the unsupported ones in red."""
    graphviz = require("graphviz", "draw")
    from mxnet import symbol, visualization

    if isinstance(model, MXNetModel) and not model.unsupported:
        shapes = {name: tuple(each.shape) for given in (inputs, model.weights) for name, each in given.items()}
        used = {node.name: shapes[node.name] for node in model.graph.inputs if node.name in shapes}
        with suppress(MXNetError):  # some shape is unknown
            return visualization.plot_network(symbol.Symbol(model.graph.outputs), shape=used)
    drawing = graphviz.Digraph(node_attr={"shape": "box", "style": "filled"})
    ids = {name: f"input{number}" for number, name in enumerate(model.input_names)}
    refused = {name for names in model.unsupported.values() for name in names}
    for name, node in ids.items():
        drawing.node(node, visualization._label(name), shape="oval", fillcolor="#8dd3c7")
    for number, layer in enumerate(layers):
        color = "red" if layer.name in refused else "#fb8072" if layer.weights else "#ffffb3"
        drawing.node(str(number), visualization._label(layer.operator, layer.name), fillcolor=color)
        for source in layer.reads:
            given = inputs.get(source) if isinstance(source, str) else None
            shape = given and given.shape if isinstance(source, str) else layers[source].shapes[0]
            drawing.edge(ids[source] if isinstance(source, str) else str(source), str(number), shape and by(shape[1:]))
    return drawing


def svg(model: Model, inputs: Inputs, layers: Sequence[Layer]) -> bytes:
    """Lay the drawing out."""
    drawing, graphviz = draw(model, inputs, layers), require("graphviz", "draw")
    try:
        return drawing.pipe(format="svg")
    except graphviz.ExecutableNotFound:
        raise MXNetError("--svg needs Graphviz's program dot: apt install graphviz, or brew install graphviz") from None
    except graphviz.CalledProcessError as error:
        raise MXNetError(f"Graphviz cannot draw the graph: {error}") from None
