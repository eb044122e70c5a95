"""Rewriting a net so that it holds fewer values at once. A blob that shares its name can no longer be fetched."""

# ruff: noqa: F401
import copy
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from math import prod
from typing import Any, NamedTuple

from caffe2._base import protos, tensors
from caffe2._compose import ssa
from caffe2._compose.live_ranges import (
    AssignmentAlgorithm,
    Assignments,
    LiveRange,
    compute_assignments,
    compute_assignments_dp,
    compute_assignments_greedy,
    compute_blob_assignments,
    compute_ranges,
    get_memory_usage,
    get_updated_ranges,
    is_compatible,
    verify_assignments,
)
from caffe2._compose.references import BlobName, BlobReference
from caffe2._ops import DEFINITIONS
from caffe2._ops.gradients import parts_of
from caffe2._runtime.executors import dependencies
from caffe2.proto.caffe2_pb2 import DeviceOption, NetDef, OperatorDef
from caffe2.python import core, workspace


class Optimization(NamedTuple):
    """A rewritten net, its groups of blobs, and each blob's new name."""

    net: NetDef
    assignments: Assignments
    blob_assignments: dict[str, str]


class Statistics(NamedTuple):
    """The bytes in some blobs, and in those that replace them."""

    baseline_nbytes: int
    optimized_nbytes: int


def _copied(net: object) -> NetDef:
    return copy.deepcopy(protos.parse(NetDef, net, "the net"))


def _pinned(net: NetDef) -> set[str]:
    """Find the blobs that must keep their names: results, and those of operators that work on blobs and not values."""
    bound = [op for op in net.op if op.type not in DEFINITIONS or DEFINITIONS[op.type].options.get("binds")]
    names = [name for op in bound for part in protos.nested(op) for name in (*part.input, *part.output)]
    return {*names, *net.external_output, *(name for op in net.op for name in op.control_input)}


def _temporaries(
    net: NetDef, wanted: Callable[[str], bool], sizes: Mapping[str, int] | None = None
) -> dict[str, LiveRange]:
    pinned, ranges = _pinned(net), compute_ranges(net.op, sizes)
    return {name: x for name, x in ranges.items() if None not in x[:2] and name not in pinned and wanted(name)}


def apply_assignments(net: NetDef, blob_assignments: Mapping[str, str]) -> None:
    """Rename blobs in place."""
    for op in net.op:
        for names in (op.input, op.output):
            names[:] = [blob_assignments.get(name, name) for name in names]


def _shared(net: NetDef, ranges: Mapping[str, LiveRange], prefix: str) -> NetDef:
    by_device: dict[tuple[int, int], dict[str, LiveRange]] = defaultdict(dict)
    for name, x in ranges.items():
        option = net.op[x.defined].device_option
        by_device[option.device_type, option.device_id][name] = x
    groups = [x for each in by_device.values() for x in compute_assignments(each, (), AssignmentAlgorithm.GREEDY)]
    taken = {name for op in net.op for name in op.output}
    names = (name for number in range(len(taken) + len(groups)) if (name := f"{prefix}__m{number}_shared") not in taken)
    apply_assignments(net, {blob: name for group, name in zip(groups, names) if len(group) > 1 for blob, _ in group})
    return net


def _scope_prefix(namescope: str) -> str:
    return namescope and namescope.removesuffix("/") + "/"


def _names(blobs: Iterable[BlobName | core.GradientSlice] | None) -> set[str]:
    return {str(part) for blob in blobs or () for part in parts_of(blob)}


def share_grad_blobs(
    net: core.Net,
    losses: Iterable[BlobName],
    param_grads: Iterable[BlobName | core.GradientSlice],
    namescope: str,
    dont_share_blobs: Iterable[BlobName] | None = None,
    share_activations: bool = False,
    blob_shapes: Mapping[str, Sequence[int]] | None = None,
) -> NetDef:
    """Copy a net, in which the gradients within ``namescope`` share names once they are spent.

    ``losses``, ``param_grads`` and ``dont_share_blobs`` keep theirs. With ``share_activations``, the forward pass's
    blobs share too, but for the last two. ``blob_shapes`` lets blobs of like size go together.
    """
    proto, prefix = _copied(net), _scope_prefix(namescope)
    kept = _names(losses) | _names(param_grads) | _names(dont_share_blobs)
    first = next((at for at, op in enumerate(proto.op) if any("_grad" in x for x in op.output)), len(proto.op))
    activations = [name for op in proto.op[:first] for name in op.output][:-2] if share_activations else []

    def wanted(name: str) -> bool:
        return name.lstrip("_").startswith(prefix) and name not in kept and ("_grad" in name or name in activations)

    sizes = {name: prod(shape) for name, shape in (blob_shapes or {}).items()}
    return _shared(proto, _temporaries(proto, wanted, sizes), prefix)


def optimize_inference_for_dag(net: core.Net, input_blobs: Iterable[BlobName], namescope: str = "") -> NetDef:
    """Copy a net without gradients, in which the blobs between ``input_blobs`` and its results share names."""
    proto, kept = _copied(net), _names(input_blobs)
    if any(op.is_gradient_op for op in proto.op):
        raise AssertionError("this net has gradient operators; use share_grad_blobs")
    return _shared(proto, _temporaries(proto, lambda name: name not in kept), _scope_prefix(namescope))


def optimize_interference(
    net: NetDef,
    static_blobs: Collection[BlobName],
    ordering_function: Callable[[Any], Sequence[int]] | None = None,
    blob_sizes: Mapping[str, int] | None = None,
    algo: AssignmentAlgorithm = AssignmentAlgorithm.GREEDY,
) -> Optimization:
    """Let all blobs but ``static_blobs`` share names, in an order that is chosen from the operators' graph."""
    proto = _copied(net)
    if ordering_function is not None:
        ordered = [net.op[at] for at in ordering_function(compute_interference_graph(net.op))]
        del proto.op[:]
        proto.op.extend(ordered)
    assignments = compute_assignments(compute_ranges(proto.op, blob_sizes), _names(static_blobs) | _pinned(proto), algo)
    apply_assignments(proto, names := compute_blob_assignments(assignments))
    return Optimization(proto, assignments, names)


def optimize_inference_fast(net: NetDef, static_blobs: Collection[BlobName]) -> NetDef:
    """Copy a net, in which all blobs but ``static_blobs`` share names."""
    return optimize_interference(net, static_blobs).net


def compute_interference_graph(ops: Sequence[OperatorDef]) -> Any:
    """Make a ``networkx`` graph of the operators' positions, with an edge to each from those that it waits for."""
    import networkx  # type: ignore[import-untyped]  # which comes with PyTorch

    graph = networkx.DiGraph()
    graph.add_nodes_from((at, {"op": op}) for at, op in enumerate(ops))
    graph.add_edges_from((parent, at) for at, parents in enumerate(dependencies(ops)) for parent in parents)
    return graph


def topological_sort_traversal(g: Any) -> list[int]:
    """Order the nodes of a graph of operators, as they stand where it allows."""
    import networkx

    return list(networkx.lexicographical_topological_sort(g))


def topological_sort_traversal_longest_path(g: Any) -> list[int]:
    """Order the nodes so that the longest chain to each comes first, and short ones just before they are needed."""
    depth: dict[int, int] = {}
    for node in topological_sort_traversal(g):
        depth[node] = 1 + max((depth[parent] for parent in g.predecessors(node)), default=0)
    order: dict[int, None] = {}
    stack = sorted((node for node in g if not g.out_degree(node)), key=lambda x: (depth[x], -x))
    while stack:
        if waiting := [parent for parent in g.predecessors(stack[-1]) if parent not in order]:
            stack += sorted(waiting, key=lambda x: (depth[x], -x))
        else:
            order[stack.pop()] = None
    return list(order)


def release_blobs_when_used(
    netproto: NetDef,
    dont_free_blobs: Iterable[BlobName | core.GradientSlice],
    selector_fun: Callable[[str], bool] | None = None,
) -> NetDef:
    """Copy a net, with a Free after the last use of each blob that it makes and ``selector_fun`` accepts."""
    proto, kept, last = _copied(netproto), _names(dont_free_blobs), defaultdict(list)
    for name, x in _temporaries(
        proto, lambda name: name not in kept and (not selector_fun or selector_fun(name))
    ).items():
        if name not in proto.op[x.used].output:
            last[x.used].append(BlobReference(name))
    del proto.op[:]
    for position, op in enumerate(netproto.op):
        proto.op.extend([op, *[core.CreateOperator("Free", blob, blob) for blob in last[position]]])
    return proto


def estimate_memory_usage(
    protos: Iterable[NetDef], shapes: Mapping[str, Sequence[int]], types: Mapping[str, int], devicescope: DeviceOption
) -> tuple[int, int, dict[str, int]]:
    """Count the bytes that nets hold on one device at their end and at most, and those of each operator type."""
    held: dict[str, int] = {}
    most, by_type = 0, Counter[str]()
    for op in (op for proto in protos for op in proto.op if core.device_option_equal(op.device_option, devicescope)):
        for name in op.output:
            if op.type in ("Free", "Alias"):
                held.pop(name, None)
            elif name not in held and name in shapes and name in types:
                held[name] = prod(shapes[name]) * tensors.dtype_of(types[name]).itemsize
                by_type[op.type] += held[name]
        most = max(most, sum(held.values()))
    return sum(held.values()), most, by_type


def verify_inplace_blobs(net_a: NetDef, net_b: NetDef) -> bool:
    """Tell whether each operator that works in place in the first net does so in the second."""

    def in_place(op: OperatorDef) -> set[tuple[int, int]]:
        return {(i, o) for i, x in enumerate(op.input) for o, y in enumerate(op.output) if x == y}

    return all(a.type == b.type and in_place(a) <= in_place(b) for a, b in zip(net_a.op, net_b.op))


def verify_graph_equality(net_a: NetDef, net_b: NetDef) -> bool:
    """Tell whether two nets have the same operators, each reading from the same ones, whatever the blobs' names."""

    def structure(net: NetDef) -> list[object]:
        versions = ssa.get_ssa(net)[0]
        writers = ssa.get_output_producers(versions)
        sources = [[writers.get(version) for version in inputs] for inputs, _ in versions]
        return [(op.type, op.device_option, op.engine, each) for op, each in zip(net.op, sources)]

    return structure(net_a) == structure(net_b)


def blob_nbytes(blob: BlobName) -> int:
    """Give the size of a blob in the workspace, or 0 if it holds no numbers."""
    return getattr(workspace.C.Workspace.current.blob(blob).value, "nbytes", 0) if workspace.HasBlob(blob) else 0


def collect_blob_sizes(net: NetDef) -> dict[str, int]:
    """Give ``blob_nbytes`` for each blob of a net."""
    return {name: blob_nbytes(name) for op in net.op for name in (*op.input, *op.output)}


def compute_statistics(assignments: Assignments) -> Statistics:
    """Measure in the workspace what assignments save."""
    sizes = [[blob_nbytes(name) for name, _ in each] for each in assignments]
    return Statistics(sum(map(sum, sizes)), sum(map(max, sizes)))
