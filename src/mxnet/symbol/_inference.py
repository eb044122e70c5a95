"""Shape and type inference by the names of a graph's inputs."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import torch

from mixtape.core import dtypes
from mixtape.core.attributes import Shape
from mixtape.core.errors import MXNetError, suggestion, warn
from mixtape.core.rules import is_known
from mixtape.graph import infer
from mixtape.graph.ir import Entry, Graph, Node

# Lists for the arguments, outputs and auxiliary states, or three Nones, which every use would have to rule out.
Answer = tuple[list[Any] | Any, ...]


def check_names(names: Collection[str], inputs: Sequence[Node], surplus: int = 0) -> None:
    """Refuse names that no input has, and more values than there are inputs."""
    valid = [node.name for node in inputs]
    for name in sorted(set(names) - set(valid)):
        raise MXNetError(f"the graph has no input {name!r}.{suggestion(name, valid)} It has: {', '.join(valid[:30])}")
    if surplus > 0:
        raise MXNetError(f"{surplus} more values were given than the graph has arguments")


def by_entry(graph: Graph, args: Sequence[object], kwargs: Mapping[str, object]) -> dict[Entry, Any]:
    """Match values given by position or by name to the graph's inputs. Names that it lacks are passed over."""
    if args and kwargs:
        raise ValueError("give the values either by position or by name")
    arguments = [node for node in graph.inputs if node not in graph.aux]
    check_names((), arguments, len(args) - len(arguments))
    given = dict(zip(arguments, args)) | {node: kwargs.get(node.name) for node in graph.inputs if kwargs}
    return {Entry(node): value for node, value in given.items() if value is not None}


def given_shapes(graph: Graph, args: Sequence[object], kwargs: Mapping[str, object]) -> dict[Entry, Shape]:
    """Read users' shapes for the graph's inputs."""
    read = {entry: infer.from_user(shape) for entry, shape in by_entry(graph, args, kwargs).items()}
    return {entry: shape for entry, shape in read.items() if shape is not None}


def given_types(graph: Graph, args: Sequence[object], kwargs: Mapping[str, object]) -> dict[Entry, torch.dtype]:
    """Read users' types for the graph's inputs."""
    return {entry: dtypes.to_torch(dtype) for entry, dtype in by_entry(graph, args, kwargs).items()}


def _groups(graph: Graph) -> tuple[Sequence[Entry], ...]:
    arguments = [Entry(node) for node in graph.inputs if node not in graph.aux]
    return arguments, graph.outputs, [Entry(node) for node in graph.inputs if node in graph.aux]


def shapes(graph: Graph, args: Sequence[object], kwargs: Mapping[str, object], partial: bool) -> Answer:
    """Answer ``Symbol.infer_shape``."""
    check_names([name for name, value in kwargs.items() if value is not None], graph.inputs)
    known = infer.infer_shapes(graph, given_shapes(graph, args, kwargs))
    unknown = [entry.name for group in _groups(graph) for entry in group if not is_known(known.get(entry))]
    if unknown and not partial:
        warn(f"Cannot decide the shapes of {', '.join(unknown[:10])}; give more of the inputs' shapes")
        return None, None, None
    return tuple([infer.to_user(known.get(entry)) for entry in group] for group in _groups(graph))


def types(graph: Graph, args: Sequence[object], kwargs: Mapping[str, object], partial: bool) -> Answer:
    """Answer ``Symbol.infer_type``."""
    check_names([name for name, value in kwargs.items() if value is not None], graph.inputs)
    known = infer.infer_types(graph, given_types(graph, args, kwargs))
    unknown = [entry.name for group in _groups(graph) for entry in group if entry not in known]
    if unknown and not partial:
        warn(f"Cannot decide the types of {', '.join(unknown[:10])}; give more of the inputs' types")
        return None, None, None
    return tuple([dtypes.scalar_type(known[e]) if e in known else None for e in group] for group in _groups(graph))


def is_sized_by_values(graph: Graph) -> bool:
    """Answer ``Symbol.has_dynamic_shape_op``. An index counts as a mask if the graph shows that it is boolean."""
    known = infer.infer_types(graph, {})
    for node in graph.nodes:
        sized = node.op.options.get("sized_by_values", False) if node.op else False
        if callable(sized):
            sized = sized([torch.empty(0, dtype=known.get(entry)) for entry in node.inputs])
        if sized or any(map(is_sized_by_values, node.subgraphs)):
            return True
    return False
