"""Following blobs through a net, in which a name may be written many times."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

Version = tuple[str, int]  # a blob's name, and how often it had been written
Ssa = Sequence[tuple[list[Version], list[Version]]]


def get_ssa(net: Any, blob_versions: dict[str, int] | None = None) -> tuple[Ssa, dict[str, int]]:
    """List each operator's inputs and outputs with their versions, and each blob's last version."""
    versions = {} if blob_versions is None else blob_versions
    if isinstance(net, list):
        return [get_ssa(item, versions) for item in net], versions  # type: ignore[misc]
    proto = net.Proto() if hasattr(net, "Proto") else net
    for name in proto.external_input:
        versions.setdefault(name, 0)
    ssa = []
    for op in proto.op:
        inputs = [(name, versions.setdefault(name, 0)) for name in op.input]
        versions.update({name: versions.get(name, 0) + 1 for name in op.output})
        ssa.append((inputs, [(name, versions[name]) for name in op.output]))
    return ssa, versions


def get_undefined_blobs(ssa: Ssa) -> set[str]:
    """Find the blobs that are read before anything writes them."""
    return {name for inputs, _ in ssa for name, version in inputs if version == 0}


def get_output_producers(ssa: Ssa) -> dict[Version, int]:
    """Find the operator that writes each version."""
    return {version: position for position, (_, outputs) in enumerate(ssa) for version in outputs}


def get_op_ids_in_path(
    ssa: Ssa, blob_versions: Mapping[str, int], inputs: Iterable[object], outputs: Iterable[object]
) -> list[int]:
    """Find the operators that it takes to get from ``inputs`` to ``outputs``."""
    given = {(str(name), blob_versions[str(name)]) for name in inputs}
    wanted = {(str(name), blob_versions[str(name)]) for name in outputs} - given
    path = []
    for position in reversed(range(len(ssa))):
        if not wanted.isdisjoint(ssa[position][1]):
            path.append(position)
            wanted |= set(ssa[position][0]) - given
    return path[::-1]
