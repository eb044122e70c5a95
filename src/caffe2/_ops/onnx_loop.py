"""The loop into which Caffe2 turned ONNX's ``Loop``."""

from itertools import count

import torch

from caffe2._base.threads import check_still_wanted
from caffe2._ops.operands import truth
from caffe2._ops.registry import MANY, Given, Run, Site, define
from caffe2.proto.caffe2_pb2 import NetDef
from mixtape.core.errors import MXValueError


@define("ONNXWhile", binds=True, inputs=(2, MANY), outputs=(0, MANY))
def _onnx_while(
    site: Site,
    *,
    body: Given[NetDef],
    has_trip_count: bool = False,
    has_cond: bool = False,
    save_scopes: bool = False,
    disable_scopes: bool = False,
    num_loop_carried_deps: int = -1,
) -> Run:
    """Run ``body`` while the second input and then its own condition hold, at most as often as the first input says.

    The body takes the round's number, the condition and the states. It gives the condition, the states, and values
    to stack over the rounds, along their first axis if that has size 1. ``disable_scopes`` runs it among the outer
    blobs, and ``save_scopes`` changes no result.
    """
    (limit, condition), inner = site.inputs[:2], site.workspace if disable_scopes else site.workspace.child()
    states = site.inputs[2:][: None if num_loop_carried_deps < 0 else num_loop_carried_deps]
    if len(body.external_input) < 2 + len(states) or not len(states) < len(body.external_output) > len(site.outputs):
        raise MXValueError(f"{site.label}: the body's external inputs and outputs do not suit {len(states)} states")
    for name in () if disable_scopes else body.external_input[: 2 + len(states)]:
        inner.share(name, type(limit)(name))
    taken = [inner.create_blob(name) for name in body.external_input[: 2 + len(states)]]
    net = NetDef(device_option=site.option)
    net.MergeFrom(body)
    step, given = inner.bind_net(net).run, list(map(inner.blob, body.external_output))

    def run() -> None:
        values = [condition.numbers() if has_cond else torch.tensor([True]), *[x.numbers() for x in states]]
        rounds = []
        for number in range(int(limit.numbers())) if has_trip_count else count():
            if has_cond and not truth(values[0], condition.name):
                break
            check_still_wanted()
            for blob, value in zip(taken, [torch.tensor([number]), *values]):
                blob.value = value.clone()
            step()
            values = [blob.numbers() for blob in given[: len(values)]]
            rounds.append([blob.numbers().clone() for blob in given[len(values) :]])
        stacks = [(torch.cat if parts[0].shape[:1] == (1,) else torch.stack)(parts) for parts in zip(*rounds)]
        stacks = stacks or [torch.empty(0, dtype=torch.int32) for _ in given]
        for blob, value in zip(site.outputs, [*[x.clone() for x in values[1:]], *stacks]):
            blob.value = value

    return run
