"""The gradient of an If, a While or a Do: one operator, which holds each of its nets' backward pass."""

import copy
from collections.abc import Collection, Sequence

from caffe2._base.protos import UniqueNames, make_argument
from caffe2._compose.backward import Backward, GradientRegistry, Ops
from caffe2._ops.control import before, opened
from caffe2._ops.gradients import GradientSlice, NamedGradient, Writer
from caffe2.proto.caffe2_pb2 import NetDef, OperatorDef

_NETS = {"If": ("then_net", "else_net"), "While": ("cond_net", "loop_net")}
_tapes = UniqueNames()


def _reading_old_values(ops: Sequence[OperatorDef], overwritten: set[str]) -> Ops:
    """Let operators read a loop's state under the name that it has on the tape, until one of them overwrites it."""
    renamed = []
    for op in ops:
        if op.type not in (*_NETS, "StopGradient"):  # the first two get their own tapes, so they must stay themselves
            op = copy.deepcopy(op)
            op.input[:] = [before(name) if name in overwritten else name for name in op.input]
        renamed.append(op)
        overwritten = overwritten.difference(op.output)
    return renamed


def _backward_net(body: NetDef, slots: Sequence[str], live: Collection[int]) -> tuple[NetDef, list[int]]:
    """Differentiate a net for the slots in ``live``; return the result, and the slots that it gives a gradient."""
    net, outer = opened(body)
    slot = {name: slots.index(outer_name) for name, outer_name in outer.items() if outer_name in slots}
    written = dict.fromkeys(name for op in net.op for name in op.output)
    heads = {name: f"_{name}_head" for name in written if slot.get(name) in live}
    backward = Backward(forward := _reading_old_values(net.op, slot.keys() & written), slot)
    slot |= {before(name): slot[name] for name in written if name in slot}
    backward.run(heads)
    for op, differentiated in zip(net.op, forward):  # which may have got an output, to keep what its gradient needs
        op.output.extend(differentiated.output[len(op.output) :])
        op.arg.extend(differentiated.arg[len(op.arg) :])
    results = {name: backward.parts[name, 0][0] for name in slot if backward.parts.get((name, 0))}
    for name, grad in results.items():
        if isinstance(grad, GradientSlice):
            results[name] = f"_{name}_dense_grad"
            backward.ops.append(OperatorDef(type="SparseToDense", input=[*grad, name], output=[results[name]]))
    args = {"head_of": list(heads), "head_slots": [slot[x] for x in heads], "result_slots": [slot[x] for x in results]}
    proto = NetDef(op=backward.ops, external_input=heads.values(), external_output=results.values())
    proto.arg.extend([make_argument(*pair) for pair in args.items()])
    return proto, [slot[name] for name in results]


@GradientRegistry.RegisterGradient("Do")
@GradientRegistry.RegisterGradient("If")
@GradientRegistry.RegisterGradient("While")
def _gradient(op: OperatorDef, output_grads: Sequence[NamedGradient | None]) -> tuple[Ops, list[NamedGradient | None]]:
    w, slots = Writer(op, output_grads), [*op.input, *op.output]
    given = {slots.index(name): w.grad(i) for i, name in enumerate(op.output) if w.output_grads[i] is not None}
    bodies = [NetDef(op=[op])] if op.type == "Do" else [w.args.get(name, NetDef()) for name in _NETS[op.type]]
    live = set(given)
    while True:  # in a loop, what one round reads the round before may have written
        nets, reached = zip(*[_backward_net(body, slots, live) for body in bodies])
        earlier, live = live, live.union(*reached)
        if op.type != "While" or live == earlier:
            break
    if wanted := sorted(slot for slot in live if slot < len(op.input)):
        if not w.args.get("taped"):
            if op.type == "Do":  # whose net may have got outputs for its gradient
                op.CopyFrom(bodies[0].op[0])
            else:
                op.output.append(_tapes.claim(f"_{op.output[0]}_tape"))
            op.arg.append(make_argument("taped", True))
        inputs, outputs = [op.output[-1], *given.values()], [w.result(slot) for slot in wanted]
        w.add(f"{op.type}Gradient", inputs, outputs, nets=nets, given=list(given), wanted=wanted)
    return w.ops, w.input_grads
