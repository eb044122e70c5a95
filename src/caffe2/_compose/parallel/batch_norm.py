"""Batch normalization over the batches of all devices as one."""

from collections.abc import Sequence
from itertools import pairwise

from caffe2._base.protos import arguments, make_argument
from caffe2._compose.references import unscoped_operator
from caffe2.proto.caffe2_pb2 import OperatorDef


def _beside(op: OperatorDef, kind: str, inputs: Sequence[str], outputs: Sequence[str], **args: object) -> OperatorDef:
    return unscoped_operator(kind, inputs, outputs, device_option=op.device_option, **args)


def _phases(ops: Sequence[OperatorDef]) -> list[Sequence[OperatorDef]]:
    """Cut a device's operators after each normalization that trains."""
    ends = [at + 1 for at, op in enumerate(ops) if op.type == "SpatialBN" and not arguments(op).get("is_test")]
    return [ops[start:end] for start, end in pairwise([0, *ends, len(ops)])]


def combine_forward(by_device: Sequence[Sequence[OperatorDef]]) -> list[OperatorDef]:
    """Order the devices' operators so that all reach each normalization together, and give it their sums."""
    phases, ops = list(map(_phases, by_device)), list[OperatorDef]()
    if len(set(map(len, phases))) > 1:
        raise ValueError("combine_spatial_bn needs the same normalizations on every device")
    *normalized, last = zip(*phases)
    for phase in normalized:
        norms, kinds = [part[-1] for part in phase], ("sums", "sumsq")
        own = [[f"{op.output[0]}_{kind}" for kind in kinds] for op in norms]
        totals = [f"{name}_combined" for name in own[0]]
        for part, op, sums in zip(phase, norms, own):
            ops += [*part[:-1], _beside(op, "ChannelStats", op.input[:1], sums, order=arguments(op).get("order"))]
        ops += [_beside(norms[0], "Sum", parts, [total]) for parts, total in zip(zip(*own), totals)]
        for op in norms:
            op.input.extend(totals)
            op.arg.append(make_argument("num_batches", len(norms)))
        ops += norms
    return ops + [op for part in last for op in part]


def combine_backward(ops: Sequence[OperatorDef]) -> list[OperatorDef]:
    """Give the gradients of each such normalization, which stand together, the sums that they need."""
    grads = [op for op in ops if op.type == "SpatialBNGradient" and arguments(op).get("num_batches", 1) > 1]
    before: dict[int, list[OperatorDef]] = {}
    while grads:
        count = arguments(grads[0])["num_batches"]
        group, grads = grads[:count], grads[count:]
        own = [[f"{op.output[0]}_{kind}" for kind in ("scale_sums", "bias_sums")] for op in group]
        totals, added = [f"{name}_combined" for name in own[0]], before.setdefault(id(group[0]), [])
        for op, sums in zip(group, own):
            x, _, dy, mean, spread = op.input[:5]
            added.append(
                _beside(op, "ChannelBackpropStats", [x, mean, spread, dy], sums, order=arguments(op).get("order"))
            )
            op.input[5:] = totals
        added += [_beside(group[0], "Sum", parts, [total]) for parts, total in zip(zip(*own), totals)]
    return [each for op in ops for each in (*before.get(id(op), ()), op)]
