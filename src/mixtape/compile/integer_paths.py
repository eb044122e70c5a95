"""Finding the graphs in which a gradient may pass through integers. Only eager code takes it there."""

from collections.abc import Sequence
from contextlib import suppress
from enum import IntEnum

import torch

from mixtape.core.errors import MXNetError
from mixtape.core.integers import is_integer_type
from mixtape.graph.infer import infer_types
from mixtape.graph.ir import PAUSED_NOTE, Entry, Graph, Node
from mixtape.ops.control import feeds_of

Type = torch.dtype | None


class Path(IntEnum):
    """How a value's gradient reaches the variables."""

    NONE = 0
    FLOATS = 1
    INTEGERS = 2


def _is_integer(dtype: Type) -> bool:
    return dtype is not None and is_integer_type(dtype)


def _casts_to_integers(node: Node) -> bool:
    return node.op is not None and node.op.converts and _is_integer(node.attrs["dtype"])


def has_casts_to_integers(graph: Graph) -> bool:
    """Look in the graph, and in the bodies of its loops and branches."""
    return any(_casts_to_integers(node) or any(map(has_casts_to_integers, node.subgraphs)) for node in graph.nodes)


def output_paths(graph: Graph, inputs: Sequence[Path], types: Sequence[Type]) -> list[Path]:
    """Follow the paths from the inputs. Where in doubt, a gradient is taken to pass."""
    entries = list(map(Entry, graph.inputs))
    known = {entry: dtype for entry, dtype in zip(entries, types) if dtype is not None}
    with suppress(MXNetError):  # as under mixed precision, which joins types that the rules do not
        known = infer_types(graph, known)
    paths = dict(zip(entries, inputs))
    for node in graph.schedule:
        if node.op is not None:
            given, typed = [paths[x] for x in node.inputs], [known.get(x) for x in node.inputs]
            found = _through(node, given, typed, [known.get(x) for x in node.outputs])
            paths.update(zip(node.outputs, found))
    return [paths[entry] for entry in graph.outputs]


def _through(node: Node, inputs: list[Path], types: list[Type], results: list[Type]) -> list[Path]:
    if node.has("no_gradient") or node.has("predicate") or PAUSED_NOTE in node.notes:
        return [Path.NONE] * len(results)
    if node.subgraphs:
        return _through_bodies(node, inputs, types)
    if node.has("mixes_types") and all(dtype is not None and dtype.is_floating_point for dtype in results):
        inputs = [path for path, dtype in zip(inputs, types) if not _is_integer(dtype)]
    path = max(inputs, default=Path.NONE)
    if path and _casts_to_integers(node):
        return [Path.INTEGERS]
    return [Path.NONE if path is Path.FLOATS and _is_integer(dtype) else path for dtype in results]


def _through_bodies(node: Node, inputs: list[Path], types: list[Type]) -> list[Path]:
    bodies, states = feeds_of(node)
    while True:
        sides = [output_paths(body, [inputs[at] for at in row], [types[at] for at in row]) for body, row in bodies]
        outputs = list(map(max, zip(*sides)))
        stacked = len(outputs) - len(states)
        after = {at: max(inputs[at], path) for at, path in zip(states, outputs[stacked:])}
        if all(inputs[at] is path for at, path in after.items()):
            return [*outputs[:stacked], *[after[at] for at in states]]
        inputs = [after.get(at, path) for at, path in enumerate(inputs)]
