"""Copying a net's message, whole or in part, with other names for its blobs."""

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence

from caffe2._base.protos import raw, text
from caffe2._compose import ssa
from caffe2.proto.caffe2_pb2 import NetDef, OperatorDef

Remaps = Mapping[str, Callable[..., None]]
# Those of a RecurrentNetwork's arguments that name blobs.
_NAMING_ARGUMENTS = {"timestep", "recurrent_states", "alias_src", "alias_dst", "link_internal", "link_external"}
_NAMING_ARGUMENTS |= {"backward_link_internal", "param_grads", "recompute_blobs_on_backward"}


def _rename(proto: OperatorDef, rename: Callable[[str], str], inner_prefix: str) -> None:
    """Rename an operator's blobs, and those of the nets that it runs among the same blobs."""
    for names in (proto.input, proto.output, proto.control_input):
        names[:] = [rename(name) for name in names]
    is_recurrent = proto.type.startswith("RecurrentNetwork")
    for argument in (argument for argument in proto.arg if is_recurrent and argument.name in _NAMING_ARGUMENTS):
        if argument.HasField("s"):
            argument.s = raw(rename(text(argument.s)))
        argument.strings[:] = [raw(rename(text(name))) for name in argument.strings]
    for argument in (argument for argument in proto.arg if is_recurrent and argument.name == "backward_link_external"):
        argument.strings[:] = [raw(rename(text(name).removesuffix("_grad")) + "_grad") for name in argument.strings]
    if proto.type in ("If", "While") or is_recurrent:
        for net in [argument.n for argument in proto.arg if argument.HasField("n")]:
            net.name = inner_prefix + net.name
            for names in (net.external_input, net.external_output):
                names[:] = [rename(name) for name in names]
            for op in net.op:
                _rename(op, rename, inner_prefix)


def renamed(net: NetDef, name: str, renames: Mapping[str, str], kept: Iterable[int] | None, hooks: Remaps) -> NetDef:
    """Copy a net, or its operators at the positions ``kept``. The hook for an operator's type may adjust its copy."""
    proto = copy.deepcopy(net)
    proto.name = name
    if kept is not None:
        del proto.op[:]
        proto.op.extend([net.op[position] for position in kept])
    prefix = f"{name}/" if name else ""
    for op in proto.op:
        _rename(op, lambda blob: renames.get(blob, blob), prefix)
        if op.type in hooks:
            hooks[op.type](op, prefix, renames)
    for names in (proto.external_input, proto.external_output):
        names[:] = [renames.get(blob, blob) for blob in names]
    return proto


def declare_loose_ends(proto: NetDef) -> None:
    """Make the external inputs what is read before it is written, and the external outputs what is never read."""
    versions = ssa.get_ssa(proto)[0]
    read = dict.fromkeys(version for inputs, _ in versions for version in inputs)
    written = {blob: version for _, outputs in versions for blob, version in outputs}
    proto.external_input[:] = [blob for blob, version in read if version == 0]
    proto.external_output[:] = [version[0] for version in written.items() if version not in read]


def part_between(
    net: NetDef, name: str, inputs: Mapping[str, str], outputs: Sequence[str]
) -> tuple[list[int], dict[str, str], list[str]]:
    """Find the operators from ``inputs``, which have new names, to ``outputs``; every new name; and what they read."""
    versions, latest = ssa.get_ssa(net, dict.fromkeys(inputs, 0))
    path = ssa.get_op_ids_in_path(versions, latest, inputs, outputs)
    if set(path) & set(ssa.get_op_ids_in_path(versions, latest, [], inputs)):
        raise AssertionError("cannot clone: an operator on the way to the outputs also leads to one of the inputs")
    outside = {blob: blob for position in path for blob, version in versions[position][0] if version == 0}
    renames = {blob: f"{name}/{blob}" if name else blob for blob in latest} | outside | dict(inputs)
    return path, renames, list(dict.fromkeys(renames[blob] for blob in (*inputs, *outside)))
