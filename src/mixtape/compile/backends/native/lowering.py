"""A graph as instructions. Loops stay loops, and each node comes from the template that its like have recorded."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from math import prod
from typing import NamedTuple

import torch
from torch import Tensor

from mixtape.compile.backends.native.gradients import Gradients, Tape
from mixtape.compile.backends.native.instructions import (
    COPY,
    Apply,
    Block,
    Buffer,
    Layout,
    LeaveUnless,
    Loop,
    Map,
    Number,
    Operand,
    Ref,
    Steps,
    Unlowerable,
    elementwise,
    zeros,
)
from mixtape.compile.backends.native.templates import Template, bound, instantiated
from mixtape.compile.passes.matching import movable
from mixtape.core.context import CPU
from mixtape.core.mode import mode
from mixtape.graph.evaluate import call_node, in_own_mode
from mixtape.graph.infer import close_shapes
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.ops.control import COND, FOREACH, WHILE_LOOP

_MOST_STEPS, _WIDEST_STATE = 512, 256
_MOST_HISTORY = 16 << 20  # bytes of a while_loop's states


class Value(NamedTuple):
    """Where a value will be, whether a gradient passes through it, and what it held in the call that is lowered."""

    ref: Ref
    is_wanted: bool
    example: Tensor


class Obstacle(Exception):
    """A node of the graph itself cannot be lowered. ``reason`` may be about a node in its subgraphs."""

    def __init__(self, node: Node, reason: str) -> None:
        super().__init__(reason)
        self.node, self.reason = node, reason


def small_steps(node: Node) -> int:
    """Count the steps of all of a recurrent operator's layers, if they are small and few enough to write out."""
    if not (
        node.has("recurrent")
        and node.has("library")
        and (data := node.inputs[0].type)
        and (state := node.inputs[2].type)
    ):
        return 0
    steps = data.example[0] * state.example[0]
    return steps if steps <= _MOST_STEPS and state.example[-1] <= _WIDEST_STATE else 0


def obstacle(graph: Graph, node: Node) -> str | None:
    """Say why a node can have no native form, as far as its traits tell."""
    assert node.op is not None
    if node.calls_python:
        return "it runs Python code"
    if (node.has("library") and not small_steps(node)) or (node.subgraphs and node.op not in _CONTROL):
        return "PyTorch has a tuned kernel for it"
    if node.has("makes_sparse"):
        return "it has a sparse result"
    if node.has_own_mode and node.subgraphs:
        return "it has autograd switches of its own"
    if any(entry.node.op for entry in graph.volatile.intersection((*node.inputs, *node.outputs))):
        return "another operator may write to its values"
    if node.has("reads_values") and not node.subgraphs:
        return "its Python code reads values"
    return None


def _name(node: Node) -> str:
    op = (node.origin or node).op
    return op.name if op else ""


def _owner(node: Node) -> str:
    return f"{_name(node)}\n{node.layer}"


class Lowering:
    """Writes the forward pass, running it for real alongside, and notes on a tape how to write the backward one."""

    def __init__(self, records: bool) -> None:
        self.block: Block = []
        self.tape: Tape = []
        self.written: set[Buffer] = set()  # the inputs that are updated in place
        self._records = records
        self._scope: Steps | None = None
        self._enclosing: list[tuple[Block, Tape, Steps | None]] = []
        self._templates: dict[object, Template] = {}
        self._node: Node | None = None  # of the graph itself, that is being lowered

    def graph(self, graph: Graph, inputs: Sequence[Value], same: Collection[int] = ()) -> list[Value]:
        """Lower a graph onto these values. In a loop's body, work on those that stay the ``same`` goes before it."""
        graph = close_shapes(graph, [value.example for value in inputs])
        values, remaining, is_outermost = dict(zip(map(Entry, graph.inputs), inputs)), graph.uses.copy(), not self._node
        fixed, can_move = {graph.inputs[position] for position in same}, movable(graph)
        for node in graph.schedule:
            if node.op is None:
                continue
            self._node = node if is_outermost else self._node
            try:
                if reason := obstacle(graph, node):
                    raise Unlowerable(reason)
                if same and all(x.node in fixed for x in node.inputs) and not node.subgraphs and can_move(node):
                    fixed.add(node)
                with self._before_loop() if node in fixed else nullcontext():
                    values.update(zip(node.outputs, self._any_node(graph, node, [values[x] for x in node.inputs])))
            except Obstacle:
                raise
            except Exception as error:  # also a kernel's own, as in a branch that is not taken
                reason = str(error) if isinstance(error, Unlowerable) else "it fails on the values at hand"
                raise Obstacle(
                    self._node or node, reason if is_outermost else f"{_name(node)} is in it: {reason}"
                ) from error
            remaining.subtract(node.inputs)
            for entry in node.inputs:
                if not remaining[entry]:
                    values.pop(entry, None)
        self._node = None if is_outermost else self._node
        return [values[entry] for entry in graph.outputs]

    def _any_node(self, graph: Graph, node: Node, inputs: list[Value]) -> list[Value]:
        if node.subgraphs:
            return _CONTROL[node.op](self, node, inputs)
        # The generator is put back at once, as other threads may draw while the rest is compiled.
        with CPU.same_random_state() if node.has("random") else nullcontext():
            results = self._operator(node, inputs)
        if graph.copies_an_input(node) and (self._records or graph.meets_writes(node)):
            return [self.copy(x, owner=_owner(node)) if x.ref.buffer.root.is_external else x for x in results]
        return results

    def _operator(self, node: Node, inputs: list[Value]) -> list[Value]:
        assert node.op is not None
        refs, wanted, examples = zip(*inputs) if inputs else ((), (), ())
        layouts, owner, scope, outermost = [ref.layout for ref in refs], _owner(node), self._scope, self._node
        settings = repr(node.attrs) if node.has_plain_attrs else id(node.attrs)
        key = node.op, settings, node.has_own_mode and repr(node.notes), wanted, *layouts
        if (template := self._templates.get(key)) is None:
            template = self._templates[key] = Template(node, layouts, wanted, examples)
        for position in template.written:
            if not refs[position].buffer.is_external or wanted[position]:
                raise Unlowerable("it writes to a value that the graph computes")
            self.written.add(refs[position].buffer)
        binding = {buffer: ref[:2] for buffer, ref in zip(template.inputs, refs)}
        self.block += instantiated(template.calls, binding, scope, owner)
        outputs = [bound(ref, binding, scope) for ref in template.outputs]
        results = call_node(node, examples, CPU.torch_device, in_own_mode(node.op.dense, node))
        if not template.is_view:
            # A gradient belongs to a buffer, so each result that can have one needs a buffer of its own.
            taken = {ref.buffer for ref in refs}
            for position, ref in enumerate(outputs):
                is_shared = ref.buffer in taken or ref.buffer.content is not None or ref.layout.repeats
                if is_shared and (template.differentiable[position] or ref.buffer.is_external):
                    outputs[position] = Ref.new(*ref.layout[:2], scope)
                    self.block.append(elementwise(COPY, [ref, outputs[position]], owner=owner))
                taken.add(ref.buffer)

        def backward(gradients: Gradients) -> None:
            gradients.owner = f"_backward_{owner}"
            heads = [gradients.of(ref) if has else None for ref, has in zip(outputs, template.differentiable)]
            if any(heads):
                try:
                    rule = template.gradient(tuple(head and head.layout for head in heads))
                except Exception as error:
                    reason = str(error) if isinstance(error, Unlowerable) else "its gradient fails"
                    raise Obstacle(outermost or node, reason) from error
                own = binding | {buffer: head[:2] for buffer, head in zip(rule.heads, heads) if buffer and head}
                gradients.emit(instantiated(rule.calls, own, scope, gradients.owner))
                for ref, result in zip(refs, rule.results):
                    if result is not None:
                        gradients.add(ref, bound(result, own, scope))
                gradients.forget(*[ref.buffer for ref, head in zip(outputs, heads) if head])

        if any(template.differentiable) and not template.is_view:
            self.tape.append(backward)
        return list(map(Value, outputs, template.differentiable, results))

    def copy(self, value: Value, target: Ref | None = None, owner: str = "") -> Value:
        """Copy a value, by default to a new buffer."""
        source, is_new = value.ref, target is None
        place = target or Ref.new(*source.layout[:2], self._scope)
        if source.layout[:2] != place.layout[:2]:
            raise Unlowerable("its states or branches are not alike")
        self.block.append(elementwise(COPY, [source, place], owner=owner))

        def backward(gradients: Gradients) -> None:
            gradients.owner = f"_backward_{owner}"
            if head := gradients.of(place):
                gradients.add(source, head)
            if is_new:
                gradients.forget(place.buffer)

        self.tape += [backward] * value.is_wanted
        return value._replace(ref=place)

    # Control flow.

    @contextmanager
    def _loop(
        self, count: Ref, limit: int, start: Ref | None = None, rounds: Ref | None = None, carried: Sequence[Ref] = ()
    ) -> Iterator[Steps]:
        """Lower a body. ``rounds`` will say how many ran, if that can be fewer than ``count``."""
        self._enclosing.append((self.block, self.tape, self._scope))
        loop, tape = Loop(Steps(self._scope, limit), count, start or Ref.number(0)), Tape()
        self.block, self.tape, self._scope = loop.body, tape, loop.steps
        yield loop.steps
        self.block, self.tape, self._scope = self._enclosing.pop()
        self.block.append(loop)
        self.tape.append(lambda gradients: gradients.loop(loop, rounds or count, tape, {ref.buffer for ref in carried}))

    @contextmanager
    def _before_loop(self) -> Iterator[None]:
        inner = self.block, self.tape, self._scope
        self.block, self.tape, self._scope = self._enclosing[-1]
        yield
        self.block, self.tape, self._scope = inner

    def _truth(self, value: Value, dtype: torch.dtype, test: str = "ne") -> Ref:
        if prod(value.ref.layout.shape) != 1:
            raise Unlowerable("its condition has several elements")
        result, own = Ref.new(dtype, (), self._scope), value.ref.layout.dtype
        kernel = Map(Apply(test, own, dtype, (Operand(0), Number("0", own))))
        self.block.append(elementwise(kernel, [value.ref.seen_as((), ()), result]))
        return result

    def _rounds(
        self,
        node: Node,
        states: Sequence[Value],
        is_wanted: bool,
        limit: int,
        body: Callable[[Steps, list[Value]], list[Value]],
        counter: Ref | None = None,
    ) -> list[Value]:
        """Lower a loop that stacks some results of ``body`` and carries the others. Returns stacks and last states.

        The backward pass needs each state's whole history. Without one, a state is kept in one place.
        """
        owner, scope, before, made = _owner(node), self._scope, self.block, list[Buffer]()
        self.tape.append(lambda gradients: gradients.forget(*made))
        length = limit + 1 if self._records else 1
        histories = [Ref.new(x.ref.layout.dtype, (length, *x.ref.layout.shape), scope) for x in states]
        states = [
            self.copy(x, _row(history, 0), owner)._replace(is_wanted=is_wanted and x.example.is_floating_point())
            for x, history in zip(states, histories)
        ]
        with self._loop(Ref.number(limit), limit, rounds=counter, carried=histories) as steps:
            at = [_row(history, 0, steps if self._records else None) for history in histories]
            results = body(steps, [state._replace(ref=ref) for state, ref in zip(states, at)])
            emitted, updated = results[: len(results) - len(states)], results[len(results) - len(states) :]
            stacks = [Ref.new(x.ref.layout.dtype, (limit, *x.ref.layout.shape), scope) for x in emitted]
            for value, stack in zip(emitted, stacks):
                self.copy(value, _row(stack, 0, steps), owner)
            if self._records:
                self._carry(updated, [_row(history, 1, steps) for history in histories], owner)
            else:
                for value, ref in zip([self.copy(value, owner=owner) for value in updated], at):
                    self.copy(value, ref, owner)
            if counter:
                before += map(zeros, [counter, *stacks])
                self.block.append(elementwise(Map(Number("1", torch.int64)), [counter], adds=True))
        finals = [state._replace(ref=_row(history, length - 1)) for state, history in zip(states, histories)]
        if counter and self._records:
            lasts = [Ref.new(*state.ref.layout[:2], scope) for state in states]
            with self._loop(Ref.number(1), 1, start=counter) as last:
                finals = [
                    self.copy(x._replace(ref=_row(h, 0, last)), ref, owner)
                    for x, h, ref in zip(states, histories, lasts)
                ]
            made += [ref.buffer for ref in lasts]
        made += [ref.buffer for ref in (*histories, *stacks)]
        return [
            Value(ref, x.is_wanted, x.example.expand(limit, *x.example.shape)) for x, ref in zip(emitted, stacks)
        ] + finals

    def _carry(self, updated: Sequence[Value], places: Sequence[Ref], owner: str) -> None:
        """Hand the states on to the next round. Backwards, each has a gradient only if that round gave it one."""
        for value, place in zip(updated, places):
            self.copy(value._replace(is_wanted=False), place, owner)
        sources = [value.ref if value.is_wanted else None for value in updated]

        def backward(gradients: Gradients) -> None:
            heads = list(map(gradients.of, places))
            gradients.reached -= {place.buffer.root for place in places}
            for source, head in zip(sources, heads):
                if source and head:
                    gradients.add(source, head)

        self.tape.append(backward)

    def _foreach(self, node: Node, inputs: list[Value]) -> list[Value]:
        attrs, (body,) = node.settings, node.subgraphs
        count, last = len(attrs.in_data_locs), len(attrs.in_data_locs) + len(attrs.in_state_locs)
        places = *attrs.in_data_locs, *attrs.in_state_locs, *attrs.remain_locs
        data = [
            self.copy(x, owner=_owner(node)) if self._records and x.ref.buffer.root.is_external else x
            for x in inputs[:count]
        ]
        if len({x.ref.layout.shape[:1] for x in data}) != 1 or not data[0].ref.layout.shape:
            raise Unlowerable("its data differ in length")
        if not mode.np_shape:  # where a row has at least one dimension
            data = [
                Value(x.ref.seen_as((len(x.example), 1), (*x.ref.layout.strides, 0)), x.is_wanted, x.example[:, None])
                if x.example.ndim == 1
                else x
                for x in data
            ]

        def step(steps: Steps, states: list[Value]) -> list[Value]:
            given = [*[Value(_row(x.ref, 0, steps), x.is_wanted, x.example[0]) for x in data], *states, *inputs[last:]]
            return self.graph(body, [given[places.index(place)] for place in range(len(places))], attrs.remain_locs)

        return self._rounds(node, inputs[count:last], any(x.is_wanted for x in inputs), len(data[0].example), step)

    def _while_loop(self, node: Node, inputs: list[Value]) -> list[Value]:
        attrs, (test, body) = node.settings, node.subgraphs
        variables = [attrs.func_input_locs[place] for place in attrs.func_var_locs]
        if not attrs.max_iterations or not test.is_pure:
            raise Unlowerable("it never runs, or its condition has effects")
        if self._records and attrs.max_iterations * sum(inputs[at].example.nbytes for at in variables) > _MOST_HISTORY:
            raise Unlowerable("it may end long before its max_iterations, for which room would have to be cleared")

        def step(steps: Steps, states: list[Value]) -> list[Value]:
            given = dict(enumerate(inputs)) | dict(zip(variables, states))
            (condition,) = self.graph(test, [given[at]._replace(is_wanted=False) for at in attrs.cond_input_locs])
            self.block.append(LeaveUnless(self._truth(condition, torch.bool)))
            same = [place for place, at in enumerate(attrs.func_input_locs) if at not in variables]
            return self.graph(body, [given[at] for at in attrs.func_input_locs], same)

        states, counter = [inputs[at] for at in variables], Ref.new(torch.int64, (), self._scope)
        return self._rounds(node, states, any(x.is_wanted for x in inputs), attrs.max_iterations, step, counter)

    def _cond(self, node: Node, inputs: list[Value]) -> list[Value]:
        """Each branch is a loop of one round, or of none."""
        attrs, scope, (test, *branches) = node.settings, self._scope, node.subgraphs
        (condition,) = self.graph(test, [inputs[at]._replace(is_wanted=False) for at in attrs.cond_input_locs])
        counts = [self._truth(condition, torch.int64, name) for name in ("ne", "eq")]
        places: list[Ref] = []
        self.tape.append(lambda gradients: gradients.forget(*[ref.buffer for ref in places]))
        sides = []
        for branch, wiring, count in zip(branches, (attrs.then_input_locs, attrs.else_input_locs), counts):
            with self._loop(count, 1):
                results = self.graph(branch, [inputs[at] for at in wiring])
                places += [] if places else [Ref.new(*x.ref.layout[:2], scope) for x in results]
                sides.append([self.copy(x, place, _owner(node)) for x, place in zip(results, places)])
        return [a._replace(is_wanted=a.is_wanted or b.is_wanted) for a, b in zip(*sides)]


_CONTROL: dict[object, Callable[[Lowering, Node, list[Value]], list[Value]]] = {
    FOREACH: Lowering._foreach,
    WHILE_LOOP: Lowering._while_loop,
    COND: Lowering._cond,
}


def _row(rows: Ref, index: int, steps: Steps | None = None) -> Ref:
    """See one row: the one at ``index``, or that many past the round at hand."""
    dtype, shape, strides = rows.layout
    layout, stride = Layout(dtype, shape[1:], strides[1:]), strides[0] * dtype.itemsize
    if steps is None:
        return Ref(rows.buffer, rows.offset + index * stride, layout)
    window = Buffer(layout.extent * dtype.itemsize, steps)
    return Ref(window.within(rows.buffer, rows.offset + index * stride, steps, stride), 0, layout)
