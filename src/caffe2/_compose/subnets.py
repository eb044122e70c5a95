"""If and While operators whose nets keep their own blobs to themselves."""

from collections.abc import Iterable

from caffe2._compose import ssa
from caffe2._compose.net import Net
from caffe2._compose.references import BlobName, BlobReference, references
from caffe2.proto import caffe2_pb2


def get_external_blob_names(net: Net, lexical_scope: Iterable[BlobName]) -> tuple[list[str], list[str]]:
    """List the blobs that a net reads from outside, and those of ``lexical_scope`` that it writes."""
    visible = set(map(str, lexical_scope))
    written = dict.fromkeys(name for op in net.Proto().op for name in op.output)
    return sorted(ssa.get_undefined_blobs(ssa.get_ssa(net)[0])), [name for name in written if name in visible]


def _add(
    net: Net, kind: str, condition: BlobName, lexical_scope: Iterable[BlobName], bodies: dict[str, Net | None]
) -> None:
    (condition,) = references(condition)
    visible = {*map(str, lexical_scope), *([str(condition)] if kind == "While" else [])}
    inputs, outputs = [str(condition)], []
    nets = {}
    for argument, body in bodies.items():
        if body is None:
            continue
        reads, writes = get_external_blob_names(body, visible)
        scope = str(net.CreateScope([], BlobReference(net.NextName(f"workspace_{argument}"))))
        bound = list(dict.fromkeys(reads + writes))
        wrapper = Net(f"do_{argument}")
        blobs = ([BlobReference(name) for name in (*names, scope)] for names in (reads, writes))
        inner = caffe2_pb2.NetDef(name=body.Proto().name, op=body.Proto().op, external_input=reads)
        wrapper.Do(*blobs, net=inner, inner_blobs=bound, outer_blobs_idx=range(len(bound)))
        nets[argument] = wrapper.Proto()
        inputs += [*reads, scope]
        outputs += [*writes, scope]
    getattr(net, kind)(*[list(map(BlobReference, dict.fromkeys(names))) for names in (inputs, outputs)], **nets)


def add_if_op(
    if_net: Net, cond_blob: BlobName, lexical_scope: Iterable[BlobName], then_net: Net, else_net: Net | None = None
) -> None:
    """Add an If. Of the blobs that its nets write, only those in ``lexical_scope`` are seen outside."""
    _add(if_net, "If", cond_blob, lexical_scope, {"then_net": then_net, "else_net": else_net})


def add_while_op(
    while_net: Net,
    cond_blob: BlobName,
    lexical_scope: Iterable[BlobName],
    loop_body_net: Net,
    condition_body_net: Net | None = None,
) -> None:
    """Add a While, whose ``condition_body_net`` runs before each check."""
    _add(while_net, "While", cond_blob, lexical_scope, {"loop_net": loop_body_net, "cond_net": condition_body_net})
