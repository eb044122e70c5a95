"""Recognising one step of a standard recurrent cell by its formula, whoever wrote it, and running many as a layer."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import torch
from torch import Tensor

from mixtape.compile.codegen import Code
from mixtape.compile.passes.matching import ADDITIONS, name_of
from mixtape.graph.ir import Entry, Graph, Node, variable, walk
from mixtape.kernels.recurrence.layers import GATES, PARTS, fast_layer

# A pattern is a name, which stands for the same value wherever it occurs, or a tuple of a kind and its operands.
Pattern = Any
Bindings = dict[str, Any]

_KINDS = dict.fromkeys(ADDITIONS, "+") | dict.fromkeys(("elemwise_mul", "broadcast_mul", "_npi_multiply"), "*")
_KINDS |= dict.fromkeys(("elemwise_sub", "broadcast_sub", "_npi_subtract"), "-")


def _operands(entry: Entry, kind: Any) -> list[Sequence[Any]]:
    """List the ways in which a value is the result of an operation of this kind."""
    node, name = entry.node, name_of(entry.node)
    if not name or node.op is None:
        return []
    if isinstance(kind, tuple):  # one of several equal parts
        if name not in ("SliceChannel", "_npi_split", "_split_v2") or node.attrs.get("squeeze_axis"):
            return []
        parts = node.attrs.get("num_outputs") or node.attrs.get("sections")
        return [node.inputs] if (entry.slot, parts) == kind and node.op.view(node.attrs).axis in (1, -1) else []
    if kind == "linear":
        return [(*node.inputs, node.attrs["num_hidden"])] if name == "FullyConnected" and len(node.inputs) == 3 else []
    if kind == "1 -" and name in ("_rminus_scalar", "_npi_rsubtract_scalar"):
        return [node.inputs] if node.attrs.get("scalar", 1) == 1 else []
    if kind == "1 -" and _KINDS.get(name) == "-":
        ones = node.inputs[0].node
        return [node.inputs[1:]] if name_of(ones) == "ones_like" and ones.inputs == node.inputs[1:] else []
    if _KINDS.get(name, name) != kind:
        return []
    return [node.inputs, node.inputs[::-1]] if kind in ("+", "*") else [node.inputs]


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
    i2h, h2h = ("linear", "x", "i2h_weight", "i2h_bias", "rows"), ("linear", "h", "h2h_weight", "h2h_bias", "rows")
    total = "+", i2h, h2h
    enter, keep, offered, emit = (((gate, 4), total) for gate in range(4))
    memory = "+", ("*", ("sigmoid", keep), "c"), ("*", ("sigmoid", enter), ("tanh", offered))
    reset, update = (("sigmoid", ("+", ((gate, 3), i2h), ((gate, 3), h2h))) for gate in range(2))
    candidate = "tanh", ("+", ((2, 3), i2h), ("*", reset, ((2, 3), h2h)))
    return [
        ("lstm", ("*", ("sigmoid", emit), ("tanh", ("as", "new_c", memory)))),
        ("gru", ("+", ("*", update, ("-", "h", candidate)), candidate)),
        ("gru", ("+", ("*", ("1 -", update), candidate), ("*", update, "h"))),
        ("rnn_tanh", ("tanh", total)),
        ("rnn_relu", ("relu", total)),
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


def steps_ending_in(output: Entry) -> Iterator[Step]:
    """Find the ways to read a value as a cell's output. Most formulas do not say which operand is the state."""
    for mode, formula in _FORMULAS:
        for found in _matches(formula, output, {}):
            states = (
                ((found["h"], found["c"]), (output, found["new_c"])) if "c" in found else ((found["h"],), (output,))
            )
            yield Step(mode, found["rows"], tuple(found[part] for part in PARTS[:4]), found["x"], *states)


class Cell:
    """Repeats a step: as one layer where the tensors are the usual ones, and else just as the graph has it."""

    def __init__(self, step: Step) -> None:
        self._step, self._count = step, len(step.states)

    @cached_property
    def _code(self) -> Code:
        stand_ins = {entry: variable(entry.name) for entry in self._step.inputs}
        copies: dict[Entry, Entry] = dict(stand_ins)
        for node in self._step.nodes:
            copies.update(zip(node.outputs, node.with_inputs([copies[entry] for entry in node.inputs]).outputs))
        return Code(Graph(copies[entry] for entry in self._step.new_states), [e.node for e in stand_ins.values()])

    def _is_usual(self, data: Tensor, others: Sequence[Tensor]) -> bool:
        if data.ndim != 3 or data.dtype not in (torch.float32, torch.float64):
            return False
        rows = self._step.rows
        size, excess = divmod(rows, GATES[self._step.mode])
        shapes = [*[(data.shape[1], size)] * self._count, (rows, data.shape[2]), (rows, size), (rows,), (rows,)]
        return not excess and all(x.shape == shape and x.dtype is data.dtype for x, shape in zip(others, shapes))

    def as_layer(self, data: Tensor, others: Sequence[Tensor]) -> list[Tensor] | None:
        """Return the stacked outputs and the last states, unless the states and weights in ``others`` are unusual."""
        if not self._is_usual(data, others):
            return None
        states = [state[None] for state in others[: self._count]]
        output, *finals = fast_layer(self._step.mode, data, states, others[self._count :])
        return [output, *[final[0] for final in finals]]

    def stepwise(self, rows: Sequence[Tensor], others: Sequence[Tensor]) -> list[Sequence[Tensor]]:
        """Return the first states, and those after each step."""
        history = [others[: self._count]]
        for row in rows:
            history.append(self._code([row, *history[-1], *others[self._count :]], row.device))
        return history
