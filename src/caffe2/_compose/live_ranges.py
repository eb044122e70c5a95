"""When each blob of a net is in use, and grouping blobs that are never in use together."""

import enum
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from caffe2.proto.caffe2_pb2 import OperatorDef


class LiveRange(NamedTuple):
    """The positions of a blob's first writer and its last reader, and its size. Any may be None."""

    defined: Any
    used: Any
    size: Any


Named = tuple[str, LiveRange]
Assignments = list[list[Named]]  # each is blobs that can be one, in the order of their use


class AssignmentAlgorithm(enum.Enum):
    """Whether blobs are placed in their order, or the largest first."""

    GREEDY = 0
    DYNAMIC_PROGRAMMING = 1


def compute_ranges(
    linearized_ops: Iterable[OperatorDef], blob_sizes: Mapping[str, int] | None = None
) -> dict[str, LiveRange]:
    """Find each blob's range. One that is read before it is written has no ``defined``."""
    ranges: dict[str, LiveRange] = {}
    for position, op in enumerate(linearized_ops):
        for name in op.input:
            ranges[name] = ranges.get(name, LiveRange(None, None, (blob_sizes or {}).get(name)))._replace(used=position)
        for name in op.output:
            known = ranges.setdefault(name, LiveRange(position, None, (blob_sizes or {}).get(name)))
            if name not in op.input:  # until something reads it, this value is a result
                ranges[name] = known._replace(used=None)
    return ranges


def get_updated_ranges(ranges: Sequence[Named], max_live: int | None = None) -> list[Named]:
    """Fill the gaps: a blob is there from the start, until ``max_live`` or after the last use of any, with size 1."""
    end = max((x.used or 0 for _, x in ranges), default=0) + 1 if max_live is None else max_live
    defaults = LiveRange(-1, end, 1)
    return [(name, LiveRange(*[b if a is None else a for a, b in zip(x, defaults)])) for name, x in ranges]


def is_compatible(candidate_range: LiveRange, assignment: Sequence[Named], static_blobs: Collection[str]) -> bool:
    """Tell whether a blob can follow those of an assignment."""
    name, last = assignment[-1]
    is_known = None not in (candidate_range.defined, last.defined, last.used)
    return name not in static_blobs and is_known and candidate_range.defined > last.used


def _largest(assignment: Sequence[Named]) -> int:
    return max((x.size for _, x in assignment), default=0)


def get_memory_usage(assignments: Assignments) -> int:
    """Add up the largest size in each assignment."""
    return sum(map(_largest, assignments))


def _placed(ranges: Iterable[Named], assignments: Assignments) -> Assignments:
    """Put each blob where it fits in time, and best in size."""
    for name, x in ranges:
        free = [each for each in assignments if all(y.used < x.defined or x.used < y.defined for _, y in each)]
        if not free:
            assignments.append([(name, x)])
        else:
            min(free, key=lambda each: abs(_largest(each) - x.size)).append((name, x))
    return [sorted(each, key=lambda named: named[1].defined) for each in assignments]


def compute_assignments_greedy(
    ranges_sorted: Sequence[Named], init_assignments: Assignments | None = None
) -> Assignments:
    """Place blobs in the given order, starting from some assignments."""
    return _placed(ranges_sorted, [list(each) for each in init_assignments or ()])


def compute_assignments_dp(
    ranges_sorted: Sequence[Named], init_assignment: Assignments | None, counter: object = None
) -> Assignments:
    """Place the largest blobs first, unless the given order needs less. There is no search for ``counter`` to count."""
    orders = sorted(ranges_sorted, key=lambda named: -named[1].size), ranges_sorted
    return min((compute_assignments_greedy(order, init_assignment) for order in orders), key=get_memory_usage)


def compute_assignments(
    ranges: Mapping[str, LiveRange], static_blobs: Collection[str], algo: AssignmentAlgorithm
) -> Assignments:
    """Group blobs. Each of ``static_blobs`` stays alone, as does one that the net does not both write and read."""
    alone = {*static_blobs, *(name for name, x in ranges.items() if None in x[:2])}
    ordered = sorted(get_updated_ranges(list(ranges.items())), key=lambda named: named[1].used)
    place = compute_assignments_greedy if algo is AssignmentAlgorithm.GREEDY else compute_assignments_dp
    return place([x for x in ordered if x[0] not in alone], []) + [[x] for x in ordered if x[0] in alone]


def verify_assignments(assignments: Assignments) -> None:
    """Refuse assignments whose blobs are in use together."""
    for each in assignments:
        for (first, before), (second, after) in pairwise(each):
            if before.used >= after.defined:
                raise AssertionError(f"{first} is still in use when {second} is written")


def compute_blob_assignments(assignments: Assignments) -> dict[str, str]:
    """Map each blob that shares to the last one of its assignment."""
    return {name: each[-1][0] for each in assignments if len(each) > 1 for name, _ in each}
