"""What the exporters share: which nodes a prediction needs, and how those without a form are refused."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import mixtape.ops  # noqa: F401  (fills the registry)
from mixtape.core.errors import MXNotImplementedError
from mixtape.core.registry import AnyOperator, find
from mixtape.graph.ir import Entry, Graph, Node

T = TypeVar("T")


class Unsupported(Exception):
    """A translator cannot express a node. The message says which part, such as ``mode='always'``."""

    def of(self, op: AnyOperator) -> str:
        """Name the operator with that part."""
        return f"{op.name} with {self}" if str(self) else op.name


class NoTranslation(MXNotImplementedError):
    """A format cannot express some of a graph's nodes."""


def refuse(start: str, refusals: Iterable[tuple[str, str]]) -> None:
    """Raise one error for all that has no form, if there is any, given what each is and where."""
    places: dict[str, list[str]] = {}
    for what, where in refusals:
        places.setdefault(what, []).append(where)
    if listed := [f"{what} (at {at[0]}{f' and {len(at) - 1} more' * (len(at) > 1)})" for what, at in places.items()]:
        raise NoTranslation(f"{start} {'; '.join(listed)}")


def refuse_python(node: Node) -> None:
    """Name the code of a Python operator, which no format can hold."""
    if node.op and node.op.calls_python:
        spec = node.attrs.get("spec")
        raise Unsupported(f"the Python code of {spec.op_type!r}" if spec else "Python code")


def register(
    table: dict[AnyOperator, Callable[..., T]], ops: Iterable[str | AnyOperator], translator: Callable[..., T]
) -> list[AnyOperator]:
    """Enter a translator for some operators, and return those."""
    found = [find(op) if isinstance(op, str) else op for op in ops]
    for op in found:
        if table.setdefault(op, translator) is not translator:
            raise ValueError(f"{op.name} is translated twice")
    return found


def read_by(node: Node) -> Sequence[Entry]:
    """List the inputs that a node's value depends on. Others give a loss its gradient, or inference its types."""
    return node.inputs[: 1 if node.has("loss") else node.attrs.get("values_read")]


def needed(graph: Graph) -> set[Node]:
    """Find the nodes that the outputs' values depend on, which labels are not among."""
    found = {entry.node for entry in graph.outputs}
    for node in reversed(graph.nodes):
        if node in found:
            found.update(entry.node for entry in read_by(node))
    return found


class NodeSite:
    """The node that a translator works on. Its attributes, with their defaults, read as this object's own."""

    def __init__(self, node: Node) -> None:
        assert node.op is not None
        self.node, self.op, self.attrs = node, node.op, {**node.op.defaults, **node.attrs}

    def __getattr__(self, name: str) -> Any:
        return self.attrs[name]

    def only(self, **allowed: object) -> None:
        """Refuse any other value of these attributes, if the operator has them."""
        for name, value in allowed.items():
            if self.attrs.get(name, value) != value:
                raise Unsupported(f"{name}={self.attrs[name]!r}")
