"""A step net as the body of the engine's ``foreach``, which gets the passes, native code and the engine's gradient."""

from collections.abc import Sequence

import torch
from torch import Tensor

from caffe2._ops.symbols import Symbol, UnknownType, Value, call
from caffe2._runtime.lowering import Lowering
from caffe2._runtime.operators import Operation
from caffe2._runtime.recurrent.wiring import Wiring
from caffe2.proto.caffe2_pb2 import DeviceOption, OperatorDef
from mixtape.compile.program import Program
from mixtape.graph.ir import Graph, Node, variable
from mixtape.graph.subgraph import Subgraph
from mixtape.ops.control import FOREACH

# What a backward pass holds beside the operators that the built-in rules write.
_BOOKKEEPING = {"Sum", "Concat", "SparseToDense", "ConstantFill", "Copy"}


def _add(lowering: Lowering, op: OperatorDef, operation: Operation) -> None:
    """Lower an operator, so that the engine's gradient of it is Caffe2's."""
    if op.type == "Dropout" and operation.trait("random") and operation.attrs["generator"] is None:
        ratio = operation.attrs.get("ratio", 0.5)
        lowering.values[op.output[0]] = call("Dropout", lowering.values[op.input[0]], p=ratio, mode="always")
        return
    is_plain = operation.translates or "derive" in operation.options or operation.options.get("grad") == ""
    if not (operation.is_pure and is_plain) or op.type == "NegateGradient":
        raise UnknownType(op.type)
    for name, x in zip(op.output, lowering.add(operation, op.input, op.output)):
        if operation.options.get("grad") == "" and isinstance(x, Symbol) and x.is_floating_point():
            lowering.values[name] = call("BlockGrad", x)


class Loop:
    """A step net for inputs of one type and shape, and any number of steps. Raises UnknownType if it is no graph."""

    def __init__(self, wiring: Wiring, names: Sequence[str], inputs: Sequence[Tensor], option: DeviceOption) -> None:
        self._wiring, self._sequences, states = wiring, wiring.sequences(names), wiring.initial_states(inputs)
        self._check(names, list(states.values()))
        self._outer = [names.index(name) for name in wiring.outer_names]
        lowering = Lowering()
        rows = {names[at]: lowering.input(names[at], inputs[at].dtype, inputs[at].shape[1:]) for at in self._sequences}
        before = {name: lowering.input(name, x.dtype, x.shape) for name, x in states.items()}
        given = {names[at]: lowering.input(names[at], inputs[at].dtype, inputs[at].shape) for at in self._outer}
        clock = lowering.input(wiring.timestep, torch.int32, (1,))
        lowering.values.update([*given.items(), (wiring.timestep, clock)])
        for internal, external, offset, _ in wiring.links:
            if not offset:
                lowering.values[internal] = before[external] if external in before else rows[external].unsqueeze(0)
        for op in wiring.forward.op:
            placed = DeviceOption()
            placed.MergeFrom(option)
            placed.MergeFrom(op.device_option)
            _add(lowering, op, Operation(op, placed))
        after = {link.external: lowering.values.get(link.internal) for link in wiring.links if link.offset}
        finals = [self._next_state(lowering, after.get(name), old) for name, old in before.items()]
        heads = [lowering.symbol(x).entry for x in (*[x.squeeze(0) for x in finals], *finals)]
        self._constants = [x.to(inputs[0].device) for x in lowering.constants]
        symbols = [*rows.values(), clock, *before.values(), *given.values(), *lowering.constants.values()]
        body = Subgraph(heads, [x.entry.node for x in symbols])
        places, first, last = range(len(symbols)), len(rows) + 1, len(rows) + 1 + len(states)
        attrs = {"subgraphs": (body,), "num_outputs": len(heads), "num_out_data": len(finals)}
        attrs |= {"in_data_locs": (*places[:first],), "in_state_locs": (*places[first:last],)}
        outside = [variable(f"input{place}") for place in places]
        node = Node(FOREACH, "steps", outside, attrs | {"remain_locs": (*places[last:],)})
        self.program = Program(Graph(node.outputs, [entry.node for entry in outside]))
        self.is_random = bool(node.has("random"))
        self._clock = torch.empty(0)

    def _check(self, names: Sequence[str], states: Sequence[Tensor]) -> None:
        wiring = self._wiring
        own = {op.type for op in wiring.forward.op} | _BOOKKEEPING
        is_usual = (
            all(len(state) == 1 for state in states)
            and wiring.is_a_loop(names)
            and all(op.is_gradient_op or op.type in own for op in (wiring.backward.op if wiring.backward else ()))
        )
        if not is_usual:
            raise UnknownType("links or gradients that a loop cannot express")

    @staticmethod
    def _next_state(lowering: Lowering, new: Value | None, old: Symbol) -> Value:
        if new is None or (new.numel(), new.dtype) != (old.numel(), old.dtype):
            raise UnknownType("a state that the step net does not carry on")
        return lowering.symbol(new).reshape(old.shape)

    def run(self, inputs: Sequence[Tensor]) -> list[Tensor]:
        """Return the operator's outputs."""
        wiring, length, device = self._wiring, len(inputs[0]), inputs[0].device
        if len(clock := self._clock) != length:
            clock = self._clock = torch.arange(length, dtype=torch.int32, device=device)[:, None]
        tensors = [*[inputs[at] for at in self._sequences], clock, *wiring.initial_states(inputs).values()]
        results = self.program.run([*tensors, *[inputs[at] for at in self._outer], *self._constants], device)
        count, states = len(results) // 2, wiring.recurrent_states
        return [results[states.index(x) + count * (at < 0)] for x, at in zip(wiring.alias_src, wiring.alias_offset)]
