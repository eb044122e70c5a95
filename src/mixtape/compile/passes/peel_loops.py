"""Move out of a loop all that does not have to wait for the step before.

What is the same at every step is computed once. In a ``foreach``, what treats samples alike is computed for all steps
together, before the loop or after it, and a standard cell becomes a recurrent layer. Often no loop is left.
"""

from collections import Counter
from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from mixtape.compile.passes.cells import Step, as_layer, steps_ending_in, stepwise
from mixtape.compile.passes.drop_identities import drop_identities
from mixtape.compile.passes.matching import Call, movable
from mixtape.compile.passes.rows import OVER_STEPS, is_rowwise
from mixtape.core import amp, tape
from mixtape.core.mode import mode
from mixtape.core.registry import Operator, Values
from mixtape.core.rules import ValueType
from mixtape.graph.ir import Entry, Graph, Node, variable
from mixtape.graph.subgraph import Subgraph
from mixtape.ops.control import FOREACH, WHILE_LOOP, Subgraphs

# With no tape, a loop holds the values of one step at a time. Its peeled form takes up to this much data at a time.
MAX_SAMPLES, MAX_ELEMENTS = 2048, 2**21


Prepare = Callable[[Graph, Sequence[ValueType | None]], Graph]


def _layer(data: Tensor, *others: Tensor, subgraphs: Subgraphs, cell: str, rows: int) -> Sequence[Tensor]:
    if results := as_layer(cell, rows, data, others[:-4], others[-4:]):
        return results
    history = stepwise(subgraphs[0], data.unbind(), others[:-4], others[-4:])
    if any((a.shape, a.dtype) != (b.shape, b.dtype) for a, b in zip(history[0], history[1])):
        raise ValueError("the states of a loop must stay alike")
    return [torch.stack([after[0] for after in history[1:]]), *history[-1]]


def _delayed(first: Tensor, outputs: Tensor) -> Tensor:
    return torch.cat((first[None], outputs[:-1]))


def _repeated(value: Tensor, data: Tensor) -> Tensor:
    return value.expand(len(data), *value.shape)


LAYER = Operator(_layer, ["recurrent_layer"], outputs=lambda attrs: 1 + len(attrs.subgraphs[0].outputs))
DELAYED, REPEATED = Operator(_delayed, ["delayed"]), Operator(_repeated, ["repeated"])


class _Remainder(Subgraph):
    """The body of a loop that has been peeled."""


class _Outside:
    """The values of a loop's body that are known outside it: ``once`` for all steps, or ``stacked`` over them."""

    def __init__(self, body: Graph, once: dict[Entry, Entry], stacked: dict[Entry, Entry]) -> None:
        self.body, self.once, self.stacked = body, once, stacked
        self.can_move = movable(body)

    def __contains__(self, entry: Entry) -> bool:
        return entry in self.once or entry in self.stacked

    def suits(self, node: Node) -> bool:
        """Tell whether the node could run outside, if all of its inputs were known there."""
        varying = [position for position, entry in enumerate(node.inputs) if entry not in self.once]
        return self.can_move(node) and (not varying or is_rowwise(node, varying))

    def lift(self, node: Node) -> None:
        """Compute the node outside, if it can be from what is known there."""
        if Entry(node) in self or not all(entry in self for entry in node.inputs) or not self.suits(node):
            return
        inputs = [self.once.get(entry) or self.stacked[entry] for entry in node.inputs]
        if varying := tuple(position for position, entry in enumerate(node.inputs) if entry in self.stacked):
            lifted = node.stand_in(OVER_STEPS, inputs, call=node, varying=varying)
            self.stacked.update(zip(node.outputs, lifted.outputs))
        else:
            self.once.update(zip(node.outputs, node.with_inputs(inputs).outputs))

    def lift_all(self) -> None:
        for node in self.body.schedule:
            self.lift(node)

    def remainder(self, outputs: Sequence[Entry]) -> tuple[Sequence[Entry], dict[Entry, Node]]:
        """Compute the outputs from what is left. Returns them, with the variable for each value that has gone."""
        stand_ins: dict[Entry, Entry] = {}

        def cut(node: Node, inputs: list[Entry]) -> list[Entry] | None:
            if node.op is not None and Entry(node) not in self:
                return None
            stand_ins.update({entry: entry.as_variable() if node.op else entry for entry in node.outputs})
            return [stand_ins[entry] for entry in node.outputs]

        rest = Graph(outputs).rewrite(cut)
        used = set(rest.inputs)
        return rest.outputs, {entry: stand_in.node for entry, stand_in in stand_ins.items() if stand_in.node in used}


def _row_type(data: ValueType | None) -> ValueType | None:
    return ValueType(data.dtype, data.shape[1:], data.example[1:]) if data and len(data.shape) > 1 else None


def _state_type(first: ValueType | None) -> ValueType | None:
    return None if amp.active else first  # whose casts may change it from step to step


class _Foreach:
    """Rebuilds one ``foreach`` as a graph over ``inputs``, which stand for the node's."""

    def __init__(self, node: Node, prepare: Prepare) -> None:
        self.node, attrs = node, node.settings
        self.inputs = [entry.as_variable() for entry in node.inputs]
        places = *attrs.in_data_locs, *attrs.in_state_locs, *attrs.remain_locs
        first, last = len(attrs.in_data_locs), len(attrs.in_data_locs) + len(attrs.in_state_locs)
        types = [entry.type for entry in node.inputs]
        types[:last] = [*map(_row_type, types[:first]), *map(_state_type, types[first:last])]
        body = prepare(node.subgraphs[0], [types[places.index(place)] for place in range(len(places))])
        pairs = [(Entry(body.inputs[place]), outer) for place, outer in zip(places, self.inputs)]
        body = drop_identities(body, in_loop=True)
        self.outside = _Outside(body, dict(pairs[last:]), dict(pairs[:first]))
        self.emitted = body.outputs[: attrs.num_out_data]
        self.initial = dict(pairs[first:last])
        self.updates = dict(zip(self.initial, body.outputs[attrs.num_out_data :]))  # of the states still in the loop
        self.finals: dict[Entry, Entry] = {}

    def _is_layer(self, step: Step) -> bool:
        outside = self.outside
        if [self.updates.get(state) for state in step.states] != list(step.new_states):
            return False
        if step.data not in outside.stacked or not all(weight in outside.once for weight in step.weights):
            return False
        # A layer gives the history of its first state, and of nothing else.
        inside = step.nodes
        own_uses = Counter([*step.new_states, *[entry for node in inside for entry in node.inputs]])
        hidden = {*step.states[1:], *[entry for node in inside for entry in node.outputs if entry not in outside]}
        private = all(own_uses[entry] == outside.body.uses[entry] for entry in hidden - {step.new_states[0]})
        return private and len(set(step.inputs)) == len(step.inputs) and all(map(outside.can_move, inside))

    def _peel_layer(self, step: Step) -> None:
        stacked, name = self.outside.stacked, step.new_states[0].node.name
        firsts = [self.initial[state] for state in step.states]
        inputs = [stacked[step.data], *firsts, *[self.outside.once[weight] for weight in step.weights]]
        settings = {"subgraphs": (step.as_subgraph(),), "cell": step.mode, "rows": step.rows}
        outputs, *finals = Node(LAYER, name, inputs, settings).outputs
        stacked[step.new_states[0]] = outputs
        stacked[step.states[0]] = Entry(Node(DELAYED, name, [firsts[0], outputs]))
        self.finals.update(zip(step.states, finals))
        for state in step.states:
            del self.updates[state]

    def _sweep(self) -> bool:
        """Move out the nodes and layers that can go. Tell whether a state went, which earlier nodes may have read."""
        before, ends = len(self.updates), {entry.node for entry in self.updates.values()}
        for node in self.outside.body.schedule:
            self.outside.lift(node)
            if node in ends and (step := next(filter(self._is_layer, steps_ending_in(Entry(node))), None)):
                self._peel_layer(step)
        return len(self.updates) < before

    def _needed_afterwards(self) -> list[Entry]:
        """Find the values that the loop must stack, for the outputs to be computed from them once it has ended."""
        outside = self.outside
        in_loop = {entry.node for entry in self.updates.values()}
        wanted = dict.fromkeys(self.emitted)
        for node in reversed(outside.body.nodes):
            if Entry(node) in outside:
                continue
            if node in in_loop or (not outside.suits(node) and any(entry in wanted for entry in node.outputs)):
                in_loop.update((node, *[source for source, _ in node.inputs]))
            elif any(entry in wanted for entry in node.outputs):
                wanted.update(dict.fromkeys(node.inputs))
        return [entry for entry in wanted if entry.node in in_loop and entry not in outside]

    def _add_loop(self, emitted: Sequence[Entry]) -> None:
        outside = self.outside
        results, variables = outside.remainder([*emitted, *self.updates.values()])
        # The first data always goes in, for its length, and so does each state, whether or not the body reads it.
        data = {variable("steps").node: self.inputs[0]}
        data |= {inner: outside.stacked[entry] for entry, inner in variables.items() if entry in outside.stacked}
        states = {state.node: self.initial[state] for state in self.updates}
        rest = {inner: outside.once[entry] for entry, inner in variables.items() if entry in outside.once}
        body = _Remainder(results, [*data, *states, *rest])
        places = tuple(range(len(body.inputs)))
        attrs: Values = {
            "subgraphs": (body,),
            "num_outputs": len(body.outputs),
            "num_out_data": len(emitted),
            "in_data_locs": places[: len(data)],
            "in_state_locs": places[len(data) : len(data) + len(states)],
            "remain_locs": places[len(data) + len(states) :],
        }
        outputs = Node(self.node.op, self.node.name, [*data.values(), *states.values(), *rest.values()], attrs).outputs
        outside.stacked.update(zip(emitted, outputs))
        self.finals.update(zip(self.updates, outputs[len(emitted) :]))

    def peeled(self) -> Subgraph:
        outside = self.outside
        while self._sweep():
            pass
        emitted = self._needed_afterwards()
        if emitted or self.updates:
            self._add_loop(emitted)
            outside.lift_all()
        outputs = [
            outside.stacked.get(entry) or Entry(Node(REPEATED, entry.name, [outside.once[entry], self.inputs[0]]))
            for entry in self.emitted
        ]
        return Subgraph([*outputs, *[self.finals[state] for state in self.initial]], [x.node for x in self.inputs])


def _peeled_foreach(*inputs: Tensor, call: Call, subgraphs: Subgraphs, device: torch.device) -> Sequence[Tensor]:
    """The subgraphs are the whole loop, peeled, and its body as it was."""

    def inner(tensors: Sequence[Tensor], device: torch.device) -> list[Tensor]:
        return subgraphs[0].runner(tensors, device)(tensors, device)

    count, emitted = len(call.attrs["in_data_locs"]), call.attrs["num_out_data"]
    data, others = list(inputs[:count]), list(inputs[count:])
    if not all(x.ndim > 1 and len(x) == len(data[0]) and x.numel() for x in data):
        return FOREACH(*inputs, **{**call.attrs, "subgraphs": subgraphs[1:]}, device=device)
    data = [x.clone() if tape.may_change(x) else x for x in data]  # as an eager loop copies its rows
    steps = max(1, min(min(MAX_SAMPLES // x.shape[1], MAX_ELEMENTS * len(x) // x.numel()) for x in data))
    if mode.recording or steps >= len(data[0]):
        return inner([*data, *others], device)
    pieces = []
    for part in zip(*[x.split(steps) for x in data]):
        results = inner([*part, *others], device)
        pieces.append(results[:emitted])
        others[: len(results) - emitted] = results[emitted:]
    return [*map(torch.cat, zip(*pieces)), *results[emitted:]]


PEELED_FOREACH = Operator(
    _peeled_foreach,
    ["peeled_foreach"],
    outputs=lambda attrs: attrs.call.attrs["num_outputs"],
    pure=lambda attrs: attrs.call.op.is_pure(attrs.call.attrs),
    mutates=lambda attrs: attrs.call.op.written_positions(attrs.call.attrs, len(attrs.call.inputs)),
)


def _peel_foreach(node: Node, inputs: list[Entry], prepare: Prepare) -> list[Entry] | None:
    graph = _Foreach(node, prepare).peeled()
    if all(other.op in (None, FOREACH) for other in graph.nodes):
        return None
    return node.stand_in(PEELED_FOREACH, inputs, call=node, subgraphs=(graph, *node.subgraphs)).outputs


def _peel_while_loop(node: Node, inputs: list[Entry], prepare: Prepare) -> list[Entry] | None:
    places, carried = node.attrs["func_input_locs"], node.attrs["func_var_locs"]
    types = [_state_type(inputs[x].type) if at in carried else inputs[x].type for at, x in enumerate(places)]
    test, body = node.subgraphs[0], prepare(node.subgraphs[1], types)
    fixed = {Entry(inner): inputs[places[at]] for at, inner in enumerate(body.inputs) if at not in carried}
    outside = _Outside(body, dict(fixed), {})
    outside.lift_all()
    if len(outside.once) == len(fixed):
        return None
    results, variables = outside.remainder(body.outputs)
    added = {inner: outside.once[entry] for entry, inner in variables.items() if entry.node.op}
    rest = Subgraph(results, [*body.inputs, *added])
    places = *places, *range(len(inputs), len(inputs) + len(added))
    return node.with_inputs([*inputs, *added.values()], subgraphs=(test, rest), func_input_locs=places).outputs


def peel_loops(graph: Graph, prepare: Prepare) -> Graph:
    """Rebuild each loop of the graph itself, whose body ``prepare`` makes typed and canonical.

    Loops within those are rebuilt when their own bodies first run.
    """

    def peel(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        if any(inner.has_open_shape for body in node.subgraphs for inner in body.nodes):
            return None  # only the whole body settles it
        if node.kind is FOREACH and not isinstance(node.subgraphs[0], _Remainder):
            return _peel_foreach(node, inputs, prepare)
        # What leaves a loop that never runs may fail, and Python code rules out a second try without this pass.
        return _peel_while_loop(node, inputs, prepare) if node.kind is WHILE_LOOP and not graph.calls_python else None

    return graph.rewrite(peel) if graph.calls(FOREACH, WHILE_LOOP) else graph
