"""Running a net once for each step of a sequence."""

from collections.abc import Iterable, Mapping, Sequence

from caffe2._base.protos import make_argument, text
from caffe2._compose.references import BlobName, BlobReference
from caffe2.proto.caffe2_pb2 import NetDef, OperatorDef
from caffe2.python import core, workspace

Pairs = Sequence[tuple[BlobName, BlobName]]


def _backward_net(step: NetDef, heads: Iterable[str]) -> tuple[NetDef, dict[str, str]]:
    """Differentiate a step net; return that, and the name of each blob's dense gradient."""
    ops, found = core.GradientRegistry.GetBackwardPass(step.op, {name: f"{name}_grad" for name in heads})
    grads = {}
    for blob, grad in found.items():
        grads[str(blob)] = f"{blob!s}_grad" if isinstance(grad, core.GradientSlice) else str(grad)
        if isinstance(grad, core.GradientSlice):
            ops.append(core.CreateOperator("SparseToDense", [*grad, blob], BlobReference(grads[str(blob)])))
    backward = NetDef(name=f"{step.name}_backward", type="simple", op=ops)
    backward.external_input[:] = sorted(core.get_undefined_blobs(core.get_ssa(backward)[0]))
    return backward, grads


def _links(prefix: str, links: Sequence[tuple[str, str, int]]) -> dict[str, object]:
    return {f"{prefix}_{part}": column for part, column in zip(("internal", "external", "offset"), zip(*links))}


def recurrent_net(
    net: core.Net,
    cell_net: core.Net,
    inputs: Pairs,
    initial_cell_inputs: Pairs,
    links: Mapping[BlobName, BlobName],
    timestep: BlobName | None = None,
    scope: str | None = None,
    outputs_with_grads: Sequence[int] = (0,),
    recompute_blobs_on_backward: Sequence[BlobName] | None = None,
    forward_only: bool = False,
) -> tuple[BlobReference, ...]:
    """Add an operator that runs ``cell_net`` for each step. Return two blobs a state: all its values, and the last.

    ``inputs`` pairs a blob of the cell with the sequence whose rows it gets, and ``initial_cell_inputs`` one with its
    first value. ``links`` names, for each of the latter, the blob from which it gets the next. The cell finds the
    step's number in ``timestep``, and its other inputs in ``net``. Gradients flow from the results at
    ``outputs_with_grads``, or with ``forward_only`` from none. ``recompute_blobs_on_backward`` is only a hint.
    """
    prefix, clock, step = net.Name() if scope is None else scope, text(timestep or "timestep"), cell_net.Proto()
    successors = {text(old): text(new) for old, new in links.items()}
    sequences = [(text(inner), text(outer)) for inner, outer in inputs]
    states = [(text(old), successors[text(old)], f"{prefix}/{text(old)}_states") for old, _ in initial_cell_inputs]
    fed = {clock, *(inner for inner, _ in sequences), *(old for old, _, _ in states)}
    outer = [name for name in step.external_input if name not in fed]
    args: dict[str, object] = {}
    if not forward_only:
        backward, grads = _backward_net(step, [new for _, new, _ in states])
        ways = [(grads.get(inner, f"{inner}_grad"), f"{whole}_grad", 0) for inner, whole in sequences]
        for old, new, whole in states:
            ways += [(f"{new}_grad", f"{whole}_grad", 1), (grads.get(old, f"{old}_grad"), f"{whole}_grad", 0)]
        params = {at: grads[name] for at, name in enumerate(outer, len(sequences) + len(states)) if name in grads}
        args = {"backward_step_net": backward, "param": list(params), "param_grads": list(params.values())}
        args |= {"outputs_with_grads": outputs_with_grads, **_links("backward_link", ways)}
    ways = [way for old, new, whole in states for way in ((old, whole, 0), (new, whole, 1))]
    outputs = [f"{new}_{part}" for _, new, _ in states for part in ("all", "last")]
    blobs = [*(whole for _, whole in sequences), *(first for _, first in initial_cell_inputs), *outer]
    return net.RecurrentNetwork(
        list(map(BlobReference, blobs)),
        [*map(BlobReference, outputs), f"{prefix}/step_workspaces"],
        alias_src=[whole for _, _, whole in states for _ in range(2)],
        alias_dst=outputs,
        alias_offset=[1, -1] * len(states),
        recurrent_states=[whole for _, _, whole in states],
        initial_recurrent_state_ids=range(len(sequences), len(sequences) + len(states)),
        **_links("link", ways + [(inner, whole, 0) for inner, whole in sequences]),
        enable_rnn_executor=1,
        step_net=step,
        timestep=clock,
        **args,
    )[:-1]


def set_rnn_executor_config(
    rnn_op: OperatorDef, num_threads: int | None = None, max_cuda_streams: int | None = None
) -> None:
    """Note how many threads and streams Caffe2's executor may use for an operator. They change nothing here."""
    if rnn_op.type not in ("RecurrentNetwork", "RecurrentNetworkGradient"):
        raise AssertionError(f"{rnn_op.type} is not a recurrent operator")
    settings = {"num_threads": num_threads, "max_cuda_streams": max_cuda_streams}
    rnn_op.arg.extend([make_argument(f"rnn_executor.{name}", x) for name, x in settings.items() if x is not None])


def retrieve_step_blobs(net: core.Net, prefix: str = "rnn") -> list[bytes]:
    """Copy the blobs of each step of a net's last run into the workspace, as ``<prefix>_<name><step>``.

    Returns their names.
    """
    found: list[BlobReference] = []
    for op in net.Proto().op:
        if op.type == "RecurrentNetwork":
            names = BlobReference(f"{prefix}_{len(found) + 1}")
            fetch = core.CreateOperator(
                "RecurrentNetworkBlobFetcher", BlobReference(op.output[-1]), names, prefix=prefix
            )
            workspace.RunOperatorOnce(fetch)
            found.append(workspace.FetchBlob(names))
    return [name for names in found for name in names.tolist()]
