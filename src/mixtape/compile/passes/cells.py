"""Recognising one step of a standard recurrent cell by its formula, whoever wrote it, and running many as a layer."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import torch
from torch import Tensor

from mixtape.core.registry import find
from mixtape.graph.ir import Entry, Node, walk
from mixtape.graph.subgraph import Subgraph
from mixtape.kernels.recurrence.layers import GATES, PARTS, fast_layer
from mixtape.ops.binary import add, multiply, subtract
from mixtape.ops.create import ones_like
from mixtape.ops.dense import fully_connected
from mixtape.ops.join import split
from mixtape.ops.unary import relu, sigmoid, tanh

# A pattern is a name, which stands for the same value wherever it occurs, or a tuple of a kind and its operands.
Pattern: TypeAlias = "str | tuple[object, *tuple[Pattern, ...]]"
Bindings = dict[str, Any]
_ONE_MINUS, _FROM_NUMBER = "1 -", find("_rminus_scalar")


def _operands(entry: Entry, kind: object) -> list[Sequence[Entry | int]]:
    """List the ways in which a value is the result of an operation of this kind."""
    node = entry.node
    if isinstance(kind, tuple):  # one of several equal parts
        is_split = node.kind is split and not node.settings.squeeze_axis and node.settings.axis in (1, -1)
        return [node.inputs] if is_split and (entry.slot, len(node.outputs)) == kind else []
    if kind is _ONE_MINUS and node.kind is _FROM_NUMBER:
        return [node.inputs] if node.settings.scalar == 1 else []
    if kind is _ONE_MINUS and node.kind is subtract:
        ones = node.inputs[0].node
        return [node.inputs[1:]] if ones.kind is ones_like and ones.inputs == node.inputs[1:] else []
    if node.kind is not kind:
        return []
    if kind is fully_connected:
        return [(*node.inputs, node.attrs["num_hidden"])] if len(node.inputs) == 3 else []
    return [node.inputs, node.inputs[::-1]] if kind in (add, multiply) else [node.inputs]


def _matches(pattern: Pattern, value: Any, bound: Bindings) -> Iterator[Bindings]:
    if isinstance(pattern, str):
        if bound.get(pattern, value) == value:
            yield {**bound, pattern: value}
    elif pattern[0] == "as":
        yield from _all_match(pattern[1:], [value, value], bound)
    else:
        for operands in _operands(value, pattern[0]):
            yield from _all_match(pattern[1:], operands, bound)


def _all_match(patterns: Sequence[Pattern], values: Sequence[Any], bound: Bindings) -> Iterator[Bindings]:
    for found in _matches(patterns[0], values[0], bound):
        yield from _all_match(patterns[1:], values[1:], found) if patterns[1:] else [found]


def _formulas() -> list[tuple[str, Pattern]]:
    i2h, h2h = (
        (fully_connected, "x", "i2h_weight", "i2h_bias", "rows"),
        (fully_connected, "h", "h2h_weight", "h2h_bias", "rows"),
    )
    total = add, i2h, h2h
    enter, keep, offered, emit = (((gate, 4), total) for gate in range(4))
    memory = add, (multiply, (sigmoid, keep), "c"), (multiply, (sigmoid, enter), (tanh, offered))
    reset, update = ((sigmoid, (add, ((gate, 3), i2h), ((gate, 3), h2h))) for gate in range(2))
    candidate = tanh, (add, ((2, 3), i2h), (multiply, reset, ((2, 3), h2h)))
    return [
        ("lstm", (multiply, (sigmoid, emit), (tanh, ("as", "new_c", memory)))),
        ("gru", (add, (multiply, update, (subtract, "h", candidate)), candidate)),
        ("gru", (add, (multiply, (_ONE_MINUS, update), candidate), (multiply, update, "h"))),
        ("rnn_tanh", (tanh, total)),
        ("rnn_relu", (relu, total)),
    ]


_FORMULAS = _formulas()


class Step(NamedTuple):
    """One step of a cell. The first of its states is also its output."""

    mode: str
    rows: int
    weights: tuple[Entry, ...]
    data: Entry
    states: tuple[Entry, ...]
    new_states: tuple[Entry, ...]

    @property
    def inputs(self) -> tuple[Entry, ...]:
        return self.data, *self.states, *self.weights

    @property
    def nodes(self) -> list[Node]:
        """The nodes between the inputs and the new states."""
        sources = {entry.node for entry in self.inputs}
        return walk(self.new_states, lambda node: node not in sources)

    def as_subgraph(self) -> Subgraph:
        """Make a graph of the step alone, from its inputs to the new states."""
        copies = {entry: entry.as_variable() for entry in self.inputs}
        variables = [entry.node for entry in copies.values()]
        for node in self.nodes:
            copies.update(zip(node.outputs, node.with_inputs([copies[entry] for entry in node.inputs]).outputs))
        return Subgraph([copies[entry] for entry in self.new_states], variables)


def steps_ending_in(output: Entry) -> Iterator[Step]:
    """Find the ways to read a value as a cell's output. Most formulas do not say which operand is the state."""
    for mode, formula in _FORMULAS:
        for found in _matches(formula, output, {}):
            states = (
                ((found["h"], found["c"]), (output, found["new_c"])) if "c" in found else ((found["h"],), (output,))
            )
            yield Step(mode, found["rows"], tuple(found[part] for part in PARTS[:4]), found["x"], *states)


def as_layer(
    mode: str, rows: int, data: Tensor, states: Sequence[Tensor], weights: Sequence[Tensor]
) -> list[Tensor] | None:
    """Return the stacked outputs and the last states of a cell over all of ``data``, unless the tensors are unusual."""
    if data.ndim != 3 or data.dtype not in (torch.float32, torch.float64) or rows % GATES[mode]:
        return None
    size = rows // GATES[mode]
    shapes = [*[(data.shape[1], size)] * len(states), (rows, data.shape[2]), (rows, size), (rows,), (rows,)]
    if not all(x.shape == shape and x.dtype is data.dtype for x, shape in zip((*states, *weights), shapes)):
        return None
    output, *finals = fast_layer(mode, data, [state[None] for state in states], weights)
    return [output, *[final[0] for final in finals]]


def stepwise(
    step: Subgraph, data: Sequence[Tensor], states: Sequence[Tensor], weights: Sequence[Tensor]
) -> list[Sequence[Tensor]]:
    """Repeat a step just as the graph has it. Returns the first states, and those after each step."""
    history = [states]
    for row in data:
        inputs = [row, *history[-1], *weights]
        history.append(step.runner(inputs, row.device)(inputs, row.device))
    return history
