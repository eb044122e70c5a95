"""Making control-flow nodes from Python functions, on symbols and under a trace alike."""

from collections.abc import Callable, Sequence
from typing import Any

import torch

from mixtape.core import dispatch
from mixtape.core.array import Array, wrap
from mixtape.core.errors import MXNetError
from mixtape.core.mode import mode
from mixtape.core.registry import AnyOperator, Values, find
from mixtape.graph.ir import Entry, Node, next_serial, variable, walk
from mixtape.graph.subgraph import Subgraph, cut_out
from mixtape.graph.trace import Capture, Tracer
from mxnet._calls.compose import compose, single_entry, symbol
from mxnet._types import Operand

Function = Callable[[list[Operand]], list[Any]]


class SymbolBodies:
    """Calls functions on placeholders, and joins the resulting subgraphs into one node."""

    def __init__(self, name: str | None) -> None:
        self.name = name
        self.closed_over: list[Entry] = []

    def _placeholder(self, entry: Entry, like: Operand, is_row: bool) -> Operand:
        return symbol([entry], like._is_numpy)

    def _call(self, function: Function, arguments: list[Operand]) -> tuple[list[Operand], list[Entry]]:
        results = function(arguments)
        return results, [single_entry(result, "control flow") for result in results]

    def _outer(self, entry: Entry) -> Operand:
        return symbol([entry])

    def _apply(self, op: AnyOperator, inputs: list[Operand], attrs: Values) -> list[Operand]:
        return [symbol([entry]) for entry in compose(op, inputs, attrs, False, self.name, op.name)._entries]

    def subgraph(
        self,
        function: Function,
        data: Sequence[Operand] = (),
        states: Sequence[Operand] = (),
        *,
        returns_states: bool = False,
    ) -> tuple[Subgraph, list[int], list[Operand]]:
        """Run ``function`` on a row of each of ``data`` and on ``states``.

        Returns its subgraph, its results, and for each input of the subgraph a position in the node's inputs, which
        are the data, the states and then what was closed over.
        """
        own = [variable(f"{kind}_{next_serial()}") for kind in ["row"] * len(data) + ["state"] * len(states)]
        likes = zip(own, (*data, *states), [True] * len(data) + [False] * len(states))
        start = next_serial()
        capture = mode.capture or Capture()
        capture.loop_depth += 1
        try:
            results, heads = self._call(function, [self._placeholder(*like) for like in likes])
        finally:
            capture.loop_depth -= 1
        if returns_states:
            heads = _using_all(heads, own, len(states), start)
        subgraph, sources = cut_out(heads, own, start)
        self.closed_over += [entry for entry in sources if entry not in own and entry not in self.closed_over]
        return subgraph, [[*own, *self.closed_over].index(entry) for entry in sources], results

    def apply(self, op: AnyOperator, inputs: Sequence[Operand], **attrs: object) -> list[Operand]:
        """Add the node, on ``inputs`` and all that its subgraphs closed over."""
        return self._apply(op, [*inputs, *map(self._outer, self.closed_over)], op.parse(attrs))


def _using_all(heads: list[Entry], own: list[Entry], states: int, start: int) -> list[Entry]:
    """A file can only name the rows and states that a body reads, so make it read them all.

    An unread row becomes a further step output, and an unread state lends its shape to its successor.
    """
    read = {*heads, *[entry for node in walk(heads, lambda node: node.serial > start) for entry in node.inputs]}
    rows, count = own[: len(own) - states], len(heads) - states
    successors = [
        new if old in read else Entry(Node(find("_identity_with_attr_like_rhs"), f"{old.name}_next", [new, old]))
        for new, old in zip(heads[count:], own[len(rows) :])
    ]
    return [*heads[:count], *[row for row in rows if row not in read], *successors]


class TracedBodies(SymbolBodies):
    """The same under a trace, where each function is rehearsed on real arrays and the node then runs for real."""

    def __init__(self, name: str | None, tracer: Tracer) -> None:
        super().__init__(name)
        self._tracer = tracer

    def _placeholder(self, entry: Entry, like: Any, is_row: bool) -> Operand:
        tensor = like._tensor
        if is_row:
            if like.ndim == 1 and like._is_numpy and not mode.np_shape:
                self._tracer.give_up("loops over an mxnet.numpy vector while NumPy's shapes are off")
            tensor = first_row(like)
        placeholder = wrap(tensor, like._ctx, like._is_numpy)
        self._tracer.bind(placeholder, entry)
        return placeholder

    def _call(self, function: Function, arguments: list[Operand]) -> tuple[list[Operand], list[Entry]]:
        with self._tracer.rehearsal():
            try:
                results = function(arguments)
            except MXNetError as error:
                # It may be a branch that these values would never take.
                self._tracer.give_up(f"has a branch or loop body that fails on the first values ({error})")
            return results, [self._tracer.entry_of(result) for result in results]

    def _outer(self, entry: Entry) -> Any:
        return self._tracer.array_of(entry)

    def _apply(self, op: AnyOperator, inputs: list[Any], attrs: Values) -> list[Operand]:
        return dispatch.invoke(op, inputs, attrs, False, name=self.name)


def first_row(data: Array) -> torch.Tensor:
    """Return what a loop's body gets of ``data`` in its first step, or zeros like that if there is no step."""
    tensor = data._tensor.to_dense()
    row = tensor[0] if len(tensor) else tensor.new_zeros(tensor.shape[1:])
    return row if row.ndim or data._is_numpy or mode.np_shape else row.reshape(1)
