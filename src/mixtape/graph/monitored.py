"""The values that a monitor sees, under MXNet's names for them."""

from collections.abc import Iterator

from mixtape.graph.ir import Entry, Graph


def monitored(graph: Graph, inputs: bool, variables: bool = False) -> Iterator[tuple[str, str, Entry]]:
    """Yield the name, operator and entry of each operator's outputs, after its ``inputs`` if those are wanted.

    With ``variables``, an input that is a variable comes under its own name first.
    """
    for node in graph.nodes:
        if node.op is None:
            continue
        names = node.op.options.get("monitored_as") or node.op.input_names(node.attrs, len(node.inputs))
        for name, entry in zip(names, node.inputs) if inputs else ():
            if variables and entry.node.op is None:
                yield entry.name, node.op.name, entry
            yield f"{node.name}_{name}", node.op.name, entry
        for entry in node.outputs:
            yield entry.name, node.op.name, entry
