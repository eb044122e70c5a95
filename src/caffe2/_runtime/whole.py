"""A whole net as one graph, for export: with its branches and loops, and past results whose sizes values decide."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

import torch
from torch import Tensor

from caffe2._base.protos import arguments
from caffe2._ops.control import opened
from caffe2._ops.operands import truth
from caffe2._ops.symbols import Symbol, UnknownType, Value, call
from caffe2._runtime.lowering import Lowering, apply
from caffe2._runtime.operators import Operation
from caffe2._runtime.recurrent.export import recur
from caffe2.proto.caffe2_pb2 import NetDef, OperatorDef
from mixtape.core.errors import MXValueError
from mixtape.core.registry import AnyOperator, Values
from mixtape.core.rules import ValueType
from mixtape.graph.ir import Entry, Node, next_serial
from mixtape.graph.subgraph import Subgraph, cut_out
from mixtape.ops import control, identity, proposals

Blobs = dict[Any, Any]
Runner = Callable[[Sequence[OperatorDef], Blobs], None]  # it updates the blobs
NETS = {"If": ("then_net", "else_net"), "While": ("cond_net", "loop_net")}
MOST_ROUNDS = 100_000  # of a loop that runs here, on inputs that nobody may have chosen
_MOST_UNROLLED, _NO_LIMIT = 1000, 2**62
_FOUND = 60  # the example for a size that values decide


def _bodies(op: OperatorDef) -> list[Sequence[OperatorDef]]:
    given = {argument.name: argument.n.op for argument in op.arg}
    return [given.get(name, []) for name in NETS[op.type]]


def _declared(ops: Iterable[OperatorDef], defined: set[str]) -> tuple[list[str], list[str]]:
    """Complete the blobs of each If and While, and return what the operators read from outside and what they write."""
    reads: dict[str, None] = {}
    writes: dict[str, None] = {}
    for op in ops:
        if op.type in NETS:
            there = defined | writes.keys()
            first, second = (_declared(body, there) for body in _bodies(op))
            outputs, made = [*first[1], *second[1]], first[1] if op.type == "While" else []
            # What a net may leave as it is counts as read.
            needed = [*first[0], *[x for x in second[0] if x not in made], *[x for x in outputs if x in there]]
            reads |= {name: None for name in needed if name not in writes}
            writes |= dict.fromkeys(made)
            op.input.extend([name for name in dict.fromkeys(needed) if name not in op.input])
            op.output.extend([name for name in dict.fromkeys(outputs) if name not in op.output])
        reads |= {name: None for name in op.input if name not in writes}
        writes |= dict.fromkeys(op.output)
    return list(reads), list(writes)


def declare_blobs(net: NetDef, given: Iterable[str]) -> None:
    """List, on each If and While, the blobs that its nets read and write, which Caffe2 leaves to the author."""
    _declared(net.op, {*given, *net.external_input})


def follow(op: OperatorDef, blobs: Blobs, run: Runner, most_rounds: int = MOST_ROUNDS) -> bool:
    """Run an operator that holds nets, on a condition that is a tensor. Returns whether it is one of those."""

    def holds() -> bool:
        if isinstance(condition := blobs.get(op.input[0]), Symbol):
            raise UnknownType("a condition that comes to depend on the input")
        return truth(condition, op.input[0])

    if op.type == "Do":
        net, outer = opened(NetDef(op=[op]))
        inner = {name: blobs[source] for name, source in outer.items() if source in blobs}
        run(net.op, inner)
        blobs.update({source: inner[name] for name, source in outer.items() if name in inner})
    elif op.type == "RecurrentNetwork":
        recur(op, blobs, run)
    elif op.type == "If":
        run(_bodies(op)[not holds()], blobs)
    elif op.type == "While":
        check, body = _bodies(op)
        for _ in range(most_rounds):
            run(check, blobs)
            if not holds():
                return True
            run(body, blobs)
        raise MXValueError(f"the While on {op.input[0]!r} takes more than {most_rounds} rounds")
    return op.type in ("Do", "If", "RecurrentNetwork", "CreateScope")


def _written(op: OperatorDef, *tables: Blobs) -> list[str]:
    return [name for name in op.output if all(isinstance(table.get(name), Tensor | Symbol) for table in tables)]


def _check_alike(name: str, first: Symbol, second: Symbol) -> None:
    if (first.dtype, first.shape, -1 in first.fixed) != (second.dtype, second.shape, -1 in second.fixed):
        raise UnknownType(f"several shapes or types for {name!r}")


class WholeLowering(Lowering):
    """Also makes ``_cond`` and ``_while_loop`` nodes. The shapes that it gives are examples, and not for users."""

    def node(self, op: AnyOperator, inputs: Sequence[Value], attrs: Values) -> list[Symbol]:
        if op.options.get("sized_by_values") is not True or op.shape_rule is None:
            return super().node(op, inputs, attrs)
        symbols = list(map(self.symbol, inputs))
        node = Node(op, self.name, [x.entry for x in symbols], attrs)
        unknown = [None] * len(node.outputs)
        types: Any = op.infer_types([x.dtype for x in symbols], unknown, attrs)[1]
        fixed, examples = (
            op.infer_shapes([getattr(x, part) for x in symbols], unknown, attrs)[1] for part in ("fixed", "shape")
        )
        counts = [_FOUND] * len(unknown)
        if op is proposals.by_level:  # whose parts add up to the whole
            counts = [0, *map(len, torch.empty(len(symbols[0])).tensor_split(len(unknown) - 1))]
        node.types = [
            ValueType(dtype, always or (), tuple(count if size < 0 else size for size in example or ()))
            for dtype, always, example, count in zip(types, fixed, examples, counts)
        ]
        return [Symbol(self, entry) for entry in node.outputs]

    def attempt(self, op: OperatorDef) -> Sequence[Value]:
        if op.type in ("RoIPool", "RoIPoolF") and len(op.output) == 2:  # the second is for the gradient
            self.values.pop(op.output[1], None)
            return super().attempt(OperatorDef(type=op.type, input=op.input, output=op.output[:1], arg=op.arg))
        if op.type == "ConstantFill" and (filled := self._filled_like(op)) is not None:
            self.values[op.output[0]] = filled
            return [filled]
        if op.type == "If" and isinstance(self.values.get(op.input[0]), Symbol):
            self._branch(op)
        elif op.type == "While":
            try:
                self._loop(op)
            except UnknownType:  # it may still be unrolled
                with suppress(UnknownType, MXValueError):
                    follow(op, self.values, self._run, _MOST_UNROLLED)
                    return []
                raise
        elif not follow(op, self.values, self._run):
            return super().attempt(op)
        return []

    def _filled_like(self, op: OperatorDef) -> Value | None:
        """Write a fill that takes the shape of a symbol, and adds no axes to it."""
        like, settings = [self.values.get(name) for name in op.input], arguments(op)
        if (
            len(like) != 1
            or not isinstance(like[0], Symbol)
            or any(map(settings.get, ("input_as_shape", "extra_shape")))
        ):
            return None
        (one,), self.name = apply(Operation(op), [torch.zeros((), dtype=like[0].dtype)]), op.name or op.output[0]
        return (
            call("_npi_full_like", like[0], fill_value=one.item(), dtype=one.dtype) if isinstance(one, Tensor) else None
        )

    def _run(self, ops: Sequence[OperatorDef], blobs: Blobs) -> None:
        outer, self.values = self.values, blobs
        try:
            for op in ops:
                self.attempt(op)
        finally:
            self.values = outer

    def _control(
        self,
        op: AnyOperator,
        name: str,
        parts: dict[str, tuple[Subgraph, list[Entry]]],
        like: Sequence[Symbol],
        **attrs: Any,
    ) -> list[Symbol]:
        """Add a node of subgraphs, each under the attribute that says which inputs it gets."""
        inputs = list(dict.fromkeys(entry for _, outer in parts.values() for entry in outer))
        attrs |= {key: tuple(map(inputs.index, outer)) for key, (_, outer) in parts.items()}
        attrs |= {"subgraphs": [graph for graph, _ in parts.values()], "num_outputs": len(like)}
        node = Node(op, name, inputs, op.parse(attrs))
        node.types = [x.entry.type for x in like]
        return [Symbol(self, entry) for entry in node.outputs]

    def _branch(self, op: OperatorDef) -> None:
        start, tables = next_serial(), [dict(self.values), dict(self.values)]
        for body, table in zip(_bodies(op), tables):
            self._run(body, table)
        names = _written(op, *tables)
        then, otherwise = ([self.symbol(table[name]) for name in names] for table in tables)
        for name, first, second in zip(names, then, otherwise):
            _check_alike(name, first, second)
        sides = {"cond": [self.symbol(self.values[op.input[0]])], "then": then, "else": otherwise}
        parts = {f"{key}_input_locs": cut_out([x.entry for x in side], [], start) for key, side in sides.items()}
        self.values.update(zip(names, self._control(control.COND, names[0], parts, then) if names else ()))

    def _loop(self, op: OperatorDef) -> None:
        (check, body), blobs = _bodies(op), dict(self.values)
        self._run(check, blobs)
        if (condition := blobs.get(op.input[0])) is None:
            raise UnknownType("an input of unknown shape")
        if set(op.output) - {*blobs, *op.input} and isinstance(condition, Tensor) and truth(condition, op.input[0]):
            self._run([*body, *check], blobs)  # a first round, for the blobs that have no value before it
        names = list(dict.fromkeys([op.input[0], *_written(op, blobs)]))
        first = [self.symbol(blobs[name]) for name in names]
        # Copies keep two states apart that start as one value.
        first = [self.node(identity.copy, [x], {})[0] for x in first]
        states = [Symbol(self, x.entry.as_variable()) for x in first]
        start, inner = next_serial(), blobs | dict(zip(names, states))
        self._run([*body, *check], inner)
        results = [self.symbol(inner[name]) for name in names]
        for name, before, after in zip(names, first, results):
            _check_alike(name, before, after)
        graph, outer = cut_out([x.entry for x in results], [], start)
        own = {state.entry: x.entry for state, x in zip(states, first)}
        read = dict(zip(outer, graph.inputs))
        sources = [*own, *[entry for entry in outer if entry not in own]]
        step = Subgraph(graph.outputs, [read.get(entry) or entry.as_variable().node for entry in sources])
        parts = {
            "cond_input_locs": cut_out([first[0].entry], [], next_serial()),
            "func_input_locs": (step, [own.get(entry, entry) for entry in sources]),
        }
        settings = {"num_out_data": 0, "max_iterations": _NO_LIMIT, "func_var_locs": tuple(range(len(names)))}
        self.values.update(
            blobs | dict(zip(names, self._control(control.WHILE_LOOP, names[-1], parts, first, **settings)))
        )
