"""The values and gradients that a monitor sees, under MXNet's names for them."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from functools import partial
from typing import Annotated

from torch import Tensor

from mixtape.core.registry import Operator
from mixtape.core.rules import same_shape
from mixtape.graph.ir import VIEW_NOTE, Entry, Graph, Node

Report = Callable[[Tensor], None]
Edge = tuple[Node | None, int]  # a reader and the position of its input. None reads the heads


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


def _report_gradient(data: Tensor, *, report: Annotated[Report, lambda report: report], shares: bool) -> Tensor:
    passed = data.view_as(data) if shares else data.clone()  # no sparse gradient passes through a view
    if passed.requires_grad:
        passed.register_hook(report)
    return passed


_tap = Operator(_report_gradient, ["tap"], shapes=same_shape, pure=False)


class GradientTaps:
    """A copy of a graph that keeps the gradient which each reader of the ``tapped`` values sends back to them.

    It must run node by node. Its first ``heads`` outputs get gradients, and any others are only looked at.
    """

    def __init__(self, graph: Graph, heads: int, tapped: Container[Entry]) -> None:
        self._source, self._heads = graph, graph.outputs[:heads]
        self._sent: dict[Edge, Tensor] = {}

        def tap(edge: Edge, value: Entry, shares: bool) -> Entry:
            attrs = {"report": partial(self._keep, edge), "shares": shares}
            return Entry(Node(_tap, value.name, [value], attrs, {VIEW_NOTE: "True"} if shares else None))

        def through_taps(reader: Node | None, old: Sequence[Entry], new: Sequence[Entry]) -> list[Entry]:
            return [
                tap((reader, position), value, entry in graph.volatile) if entry in tapped else value
                for position, (entry, value) in enumerate(zip(old, new))
            ]

        def read_through_taps(node: Node, inputs: list[Entry]) -> list[Entry] | None:
            return node.with_inputs(through_taps(node, node.inputs, inputs)).outputs if node.op else None

        copy = graph.rewrite(read_through_taps)
        self.graph = Graph([*through_taps(None, self._heads, copy.outputs), *copy.outputs[heads:]], graph.inputs)

    def _keep(self, edge: Edge, gradient: Tensor | None) -> None:
        if gradient is not None:
            self._sent[edge] = gradient.detach().clone()

    def take(self, inputs: bool, delivered: Mapping[Entry, Tensor]) -> Iterator[tuple[str, Tensor]]:
        """Name the gradients of the last backward pass, and with ``inputs`` those that each operator was given too.

        ``delivered`` has the gradients of variables that have one reader, and so need no tap.
        """
        sent, self._sent = self._sent, {}
        received: dict[Entry, list[Tensor]] = defaultdict(list)
        for position, entry in enumerate(self._heads):
            if (None, position) in sent:
                received[entry].append(sent[None, position])
        for node in reversed(self._source.nodes):
            totals = {entry.slot: sum(parts[1:], parts[0]) for entry in node.outputs if (parts := received[entry])}
            yield from (("sum_grad_output", totals[x.slot]) for x in node.outputs if len(received[x]) > 1)
            if inputs and node.op is not None and not node.has("loss"):
                yield from ((f"{node.name}_backward_input{slot}", total) for slot, total in totals.items())
            for position, entry in enumerate(node.inputs):
                if (gradient := sent.get((node, position), delivered.get(entry))) is not None:
                    received[entry].append(gradient)
                    yield f"{node.name}_backward_output{position if len(node.inputs) > 1 else ''}", gradient
