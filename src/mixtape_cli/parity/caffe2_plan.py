"""A Caffe2 net, operator by operator. The original gets the same operators, for the CPU, and none that has effects."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from torch import Tensor

from caffe2._base import protos
from caffe2._runtime.operators import Operation
from caffe2.proto.caffe2_pb2 import NetDef, OperatorDef
from mixtape_cli.caffe2_model import Caffe2Model, read_net, run_operators
from mixtape_cli.parity.plan import Plan, Step


def _for_the_cpu(ops: Iterable[OperatorDef]) -> bytes:
    net = NetDef(op=ops)
    for op in (inner for outer in net.op for inner in protos.nested(outer)):
        op.ClearField("device_option")
        op.ClearField("engine")
    return net.SerializeToString()


def _run(
    op: OperatorDef, reads: Sequence[str], writes: Sequence[str], inputs: Sequence[Tensor], _: object
) -> list[Tensor]:
    values = run_operators([op], dict(zip(reads, inputs)))
    return [values[name] for name in writes if name in values]


def plan(model: Caffe2Model, feed: Mapping[str, Tensor]) -> Plan:
    """Lay out the operators that the model's outputs need."""
    model.run(feed, model.weights)  # which refuses an operator with effects before the original could run it
    ops, given = model.needed(), {**model.weights, **feed}
    keys = {name: f"given {name}" for name in given}
    steps, results = [], []
    for number, op in enumerate(ops):
        # A further result that nothing reads, such as a mask, may be anything.
        used = {*op.output[:1], *model.outputs(), *[name for later in ops[number + 1 :] for name in later.input]}
        reads, writes = [x for x in op.input if x in keys], [x for x in op.output if x in used - model.scopes]
        sources, made = [keys[x] for x in reads], [f"{number}_{slot}" for slot in range(len(writes))]
        keys.update(zip(writes, made))
        results.append(list(zip(made, writes)))
        if writes:
            steps.append(Step(op.name or writes[0], op.type, sources, made, partial(_run, op, reads, writes)))
    fills = read_net(model.weights_file).op if model.weights_file else []
    init = _for_the_cpu(op for op in fills if op.type.startswith("GivenTensor") or not Operation(op).has_effects)
    files = {"init.pb": init, "net.pb": _for_the_cpu(ops)}
    outputs = {keys[name]: name for name in model.outputs()}
    return Plan(steps, {f"given {name}": x for name, x in given.items()}, outputs, files, {"blobs": results}, feed)
