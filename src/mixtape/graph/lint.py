"""Checking that a graph is well formed, which the tests do after every pass."""

from mixtape.graph.infer import result_types
from mixtape.graph.ir import Graph, Node


def _node_problem(node: Node) -> str | None:
    if node.types and len(node.types) != len(node.outputs):
        return f"has {len(node.outputs)} outputs, but {len(node.types)} types"
    if node.op is None:
        return "is a variable with inputs" if node.inputs else None
    if any(source.serial > node.serial for source, _ in node.inputs):
        return "runs before one of its inputs"
    if any(slot >= len(source.outputs) for source, slot in node.inputs):
        return "reads an output that does not exist"
    if len(node.op.input_names(node.attrs, len(node.inputs))) != len(node.inputs):
        return f"cannot take {len(node.inputs)} inputs"
    if not node.op.required_attributes <= node.attrs.keys() <= node.op.attributes.keys():
        return f"cannot take the attributes {', '.join(node.attrs)}"
    if node.op.shape_rule and any(node.types) and not node.subgraphs:
        for noted, found in zip(node.types, result_types(node, [entry.type for entry in node.inputs])):
            if noted and found and (noted.dtype, noted.example) != (found.dtype, found.example):
                return f"is noted as {noted}, but gives {found}"
    return None


def lint(graph: Graph, after: str = "") -> None:
    """Raise an AssertionError that names the first fault. ``after`` names the pass that made the graph."""
    listed = set(graph.inputs)
    problems = ["its inputs are not distinct variables"] * (
        len(listed) < len(graph.inputs) or any(x.op for x in listed)
    )
    problems += [f"{node} is not among its inputs" for node in graph.nodes if node.op is None and node not in listed]
    problems += [f"{node} {problem}" for node in graph.nodes if (problem := _node_problem(node))]
    if problems:
        raise AssertionError(f"the graph is malformed{after and f' after {after}'}: {problems[0]}")
    for node in graph.nodes:
        for subgraph in node.subgraphs:
            lint(subgraph, after)
