"""Operators that run nets.

For a gradient, an If or While gets a tape as its last output, on which it keeps each round's blobs.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import starmap
from typing import TYPE_CHECKING, NamedTuple

import torch
from torch import Tensor

from caffe2._base.protos import arguments, make_argument
from caffe2._base.threads import check_still_wanted
from caffe2._ops.operands import truth
from caffe2._ops.registry import MANY, Given, Run, Site, define
from caffe2.proto.caffe2_pb2 import NetDef
from mixtape.core.attributes import Shape
from mixtape.core.errors import MXValueError

if TYPE_CHECKING:
    from caffe2._runtime.workspace import Workspace

Subnet = Given[NetDef | None]


def _subnet(site: Site, proto: object, workspace: "Workspace | None" = None) -> Run:
    if proto is None:
        return lambda: None
    if not isinstance(proto, NetDef):
        raise MXValueError(f"{site.label}: its nets must be given as NetDefs, not as {type(proto).__name__}")
    net = NetDef(device_option=site.option)
    net.MergeFrom(proto)
    return (workspace or site.workspace).bind_net(net).run


def _empty_workspace(site: Site) -> "Workspace":
    return type(site.workspace)(root_folder=site.workspace.root_folder)


def _blob_names(net: NetDef) -> list[str]:
    return list(dict.fromkeys(name for op in net.op for name in (*op.input, *op.output)))


def opened(net: NetDef) -> tuple[NetDef, dict[str, str]]:
    """Look through the Do that may be all of a net: return the net within, and its names for the blobs outside."""
    if [op.type for op in net.op] != ["Do"]:
        return net, {name: name for name in _blob_names(net)}
    (do,), args = net.op, arguments(net.op[0])
    outer = list(dict.fromkeys([*do.input[:-1], *do.output[:-1]]))
    return args["net"], dict(zip(args.get("inner_blobs", ()), [outer[i] for i in args.get("outer_blobs_idx", ())]))


def before(name: str) -> str:
    """Name, on the tape, what an outer blob held before a round overwrote it."""
    return f"_{name}_before"


class Tape(NamedTuple):
    """An If's or While's inputs as it began, and after each round the number of the net that ran and its blobs."""

    inputs: list[object]
    rounds: list[tuple[int, dict[str, object]]]


def _copied(value: object) -> object:
    return value.clone() if isinstance(value, Tensor) else value


def _bodies(site: Site, protos: Sequence[Subnet], taped: bool) -> list[Run]:
    """Return what starts the tape, and what runs each net."""
    if not taped:
        return [lambda: None, *[_subnet(site, proto) for proto in protos]]
    tape, unchanged = site.outputs[-1], {}

    def begin() -> None:
        tape.value = Tape([_copied(blob.value) for blob in site.inputs], [])
        unchanged.update({blob: x for blob, x in zip(site.inputs, tape.value.inputs) if blob not in site.outputs})

    def recording(number: int, proto: NetDef) -> Run:
        net, outer = opened(proto)
        inner = site.workspace if net is proto else _empty_workspace(site)
        for name, outer_name in outer.items() if net is not proto else ():
            inner.share(name, site.workspace.blob(outer_name))
        body = _subnet(site, net, inner)
        blobs = {name: inner.blob(name) for name in _blob_names(net)}
        overwritten = {name for op in net.op for name in op.output if name in outer}

        def run() -> None:
            values = {before(name): _copied(blobs[name].value) for name in overwritten}
            body()
            values |= {name: unchanged[x] if x in unchanged else _copied(x.value) for name, x in blobs.items()}
            tape.value.rounds.append((number, values))

        return run

    return [begin, *[_subnet(site, None) if x is None else recording(number, x) for number, x in enumerate(protos)]]


@define("If", binds=True, inputs=(1, MANY), outputs=(0, MANY))
def _if(site: Site, *, then_net: Subnet, else_net: Subnet = None, taped: bool = False) -> Run:
    condition, (begin, then, otherwise) = site.inputs[0], _bodies(site, [then_net, else_net], taped)

    def run() -> None:
        begin()
        then() if truth(condition.value, condition.name) else otherwise()

    return run


@define("While", binds=True, inputs=(1, MANY), outputs=(0, MANY))
def _while(site: Site, *, loop_net: Subnet, cond_net: Subnet = None, taped: bool = False) -> Run:
    condition, (begin, check, body) = site.inputs[0], _bodies(site, [cond_net, loop_net], taped)

    def run() -> None:
        begin()
        check()
        while truth(condition.value, condition.name):
            check_still_wanted()
            body()
            check()

    return run


def _round_gradient(site: Site, net: NetDef) -> Callable[[dict[str, object], dict[int, Tensor]], None]:
    """Bind one net's backward pass, which turns the gradients after a round into those before it."""
    args, inner = arguments(net), _empty_workspace(site)
    for name in (*_blob_names(net), *net.external_input, *net.external_output):
        inner.create_blob(name)
    backward, blobs = _subnet(site, net, inner), inner.blobs
    heads = list(zip(net.external_input, args["head_of"], args["head_slots"]))
    results = list(zip(net.external_output, args["result_slots"]))

    def run(values: dict[str, object], grads: dict[int, Tensor]) -> None:
        for name, blob in blobs.items():
            blob.value = values.get(name)
        for head, name, slot in heads:
            blobs[head].value = grads.pop(slot) if slot in grads else _zeros_like(values[name])
        backward()
        for name, slot in results:
            if (grad := blobs[name].value) is not None:
                grads[slot] = grads[slot] + grad.to(grads[slot].device) if slot in grads else grad.clone()

    return run


def _zeros_like(value: object) -> Tensor | None:
    return torch.zeros_like(value) if isinstance(value, Tensor) else None


@define("DoGradient", "IfGradient", "WhileGradient", binds=True, inputs=(2, MANY), outputs=(1, MANY))
def _tape_gradient(site: Site, *, nets: Given[Sequence[NetDef]], given: Shape, wanted: Shape) -> Run:
    """A slot is a blob's first position among the forward operator's inputs and outputs."""
    backwards = [_round_gradient(site, net) for net in nets]

    def run() -> None:
        tape, grads = site.inputs[0].value, {slot: x.numbers().clone() for slot, x in zip(given, site.inputs[1:])}
        for number, values in reversed(tape.rounds):
            backwards[number](values, grads)
        for slot, blob in zip(wanted, site.outputs):
            blob.value = grads[slot] if slot in grads else _zeros_like(tape.inputs[slot])

    return run


@define("Do", binds=True, inputs=(1, MANY), outputs=(1, MANY))
def _do(
    site: Site,
    *,
    net: Subnet,
    inner_blobs: tuple[str, ...] = (),
    outer_blobs_idx: Shape = (),
    reuse_workspace: bool = False,
    copy_external_blobs: bool = False,
    saved_fwd_blobs: tuple[str, ...] = (),
    taped: bool = False,
) -> Run:
    """Run a net that sees only the blobs bound to its names. The last input and output is a scope's blob.

    For a gradient, that blob takes the tape, which has the copies that ``copy_external_blobs`` asks for.
    """
    outer = list(dict.fromkeys([*site.inputs[:-1], *site.outputs[:-1]]))
    if len(inner_blobs) != len(outer_blobs_idx) or not all(0 <= index < len(outer) for index in outer_blobs_idx):
        raise MXValueError(f"{site.label}: outer_blobs_idx must give each of inner_blobs one of {len(outer)} blobs")
    if saved_fwd_blobs or (taped and reuse_workspace):
        raise MXValueError(f"{site.label}: saved_fwd_blobs, and a gradient with reuse_workspace, are not supported")
    if taped:
        args = {"net": net, "inner_blobs": inner_blobs, "outer_blobs_idx": outer_blobs_idx}
        names = {"input": [x.name for x in site.inputs], "output": [x.name for x in site.outputs]}
        whole = NetDef(op=[{"type": "Do", "arg": starmap(make_argument, args.items()), **names}])
        begin, body = _bodies(site._replace(inputs=site.inputs[:-1]), [whole], taped)
        return lambda: (begin(), body())

    @lru_cache(maxsize=1)
    def body_in(inner: "Workspace") -> Run:
        for name, index in zip(inner_blobs, outer_blobs_idx):
            inner.share(name, outer[index])
        return _subnet(site, net, inner)

    def run() -> None:
        scope = site.inputs[-1].value
        inner = own
        if isinstance(scope, Scope):
            inner = scope.latest = (scope.latest or own) if reuse_workspace else own
        body_in(inner)()

    own = _empty_workspace(site)
    if not reuse_workspace:
        body_in(own)
    return run


class Scope:
    """Holds the workspace of the Do that ran last."""

    latest: "Workspace | None" = None


define("CreateScope", grad="", stateful=True)(lambda: Scope())


@define("HasScope", grad="", stateful=True)
def _has_scope(scope: Scope | Tape) -> Tensor:
    return torch.tensor([isinstance(scope, Tape) or scope.latest is not None])
