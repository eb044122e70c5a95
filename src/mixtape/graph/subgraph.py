"""The body of a loop or a branch, as a graph of its own."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import torch
from torch import Tensor

from mixtape.core.attributes import Shape
from mixtape.core.registry import find
from mixtape.core.rules import Shapes, Types
from mixtape.graph import infer
from mixtape.graph.evaluate import Runner, evaluate
from mixtape.graph.infer import close_shapes
from mixtape.graph.ir import Entry, Graph, Node, variable, walk

T = TypeVar("T")


class Subgraph(Graph):
    """A graph that an operator holds, and runs or infers through as often as it needs."""

    def runner(self, inputs: Sequence[Tensor], device: torch.device) -> Runner:
        """Return what runs the graph on inputs like these. A compiled graph has subgraphs with a faster way."""
        return partial(evaluate, close_shapes(self, inputs))

    def _infer(
        self,
        solve: Callable[[dict[Entry, T]], Mapping[Entry, T]],
        inputs: Sequence[T | None],
        outputs: Sequence[T | None],
    ) -> tuple[list[T | None], list[T | None]]:
        entries = [*map(Entry, self.inputs), *self.outputs]
        known = solve({entry: value for entry, value in zip(entries, (*inputs, *outputs)) if value is not None})
        return [known.get(Entry(node)) for node in self.inputs], [known.get(entry) for entry in self.outputs]

    def shapes(self, inputs: Shapes, outputs: Shapes = ()) -> tuple[list[Shape | None], list[Shape | None]]:
        """Infer the shapes of the inputs and outputs from those that are known."""
        return self._infer(lambda known: infer.infer_shapes(self, known, guess=True), inputs, outputs)

    def types(self, inputs: Types, outputs: Types = ()) -> tuple[list[Any], list[Any]]:
        """Infer their types."""
        return self._infer(lambda known: infer.infer_types(self, known), inputs, outputs)


def cut_out(outputs: Sequence[Entry], own_inputs: Sequence[Entry], start: int) -> tuple[Subgraph, list[Entry]]:
    """Make a subgraph of the operators behind ``outputs`` that came after serial ``start``.

    Returns it with the outer value for each of its inputs: one of ``own_inputs``, or something that the body closed
    over. As MXNet requires, the inputs have distinct names, and each output has an operator of its own.
    """
    stand_ins = {entry: entry for entry in own_inputs}
    names = {entry.name for entry in own_inputs}
    copies: dict[Node, Node] = {}

    def inner(entry: Entry) -> Entry:
        if entry.node in copies:
            return Entry(copies[entry.node], entry.slot)
        if entry not in stand_ins:
            name = entry.name if entry.name not in names else f"{entry.name}_{len(names)}"
            names.add(name)
            stand_ins[entry] = variable(name)
        return stand_ins[entry]

    own_nodes = walk(outputs, lambda node: node.op is not None and node.serial > start)
    for node in sorted(own_nodes, key=lambda node: node.serial):
        copies[node] = node.with_inputs([inner(entry) for entry in node.inputs])
    heads: list[Entry] = []
    for head in map(inner, outputs):
        is_own = head.node.op is not None and head not in heads
        heads.append(head if is_own else Entry(Node(find("_copy"), f"{head.node.name}_copy{len(heads)}", [head])))
    subgraph = Subgraph(heads)
    outer = {stand_in.node: entry for entry, stand_in in stand_ins.items()}
    return subgraph, [outer[node] for node in subgraph.inputs]
