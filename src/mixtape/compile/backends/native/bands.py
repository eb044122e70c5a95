"""Running consecutive elementwise calls band by band: all of them on the first rows, then all on the next.

What one writes is then still in the cache for the next, and threads can share calls that are each too small for that.
Buffers must have their places, since a call may overwrite what an earlier one read.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import gcd
from typing import NamedTuple, TypeGuard

from mixtape.compile.backends.native.instructions import Band, Block, Buffer, Call, Layout, Loop, Map, Ref
from mixtape.compile.backends.native.kernels import cost_of

_FEWEST_BANDS, _BANDS_A_THREAD, _BAND_BYTES, _LONGEST_RUN = 16, 2, 16 << 10, 64


class _Use(NamedTuple):
    """The bytes of one operand. Its rows start at ``start`` in ``window``, and all their strides sum to ``span``."""

    is_written: bool
    root: Buffer
    extent: range  # in the root, in any round of a loop
    window: Buffer
    start: int
    span: int
    slack: int  # from the end of a row to the next


def _outermost(layout: Layout) -> int:
    return max(range(len(layout.shape)), key=lambda axis: layout.strides[axis] * (layout.shape[axis] > 1))


def cut(layouts: Sequence[Layout], count: int) -> tuple[list[Layout], list[int]]:
    """Give the operands of one of a call's bands, and the strides between those."""
    axis = _outermost(layouts[-1])
    rows = layouts[-1].shape[axis] // count
    shape = tuple(rows if at == axis else size for at, size in enumerate(layouts[-1].shape))
    return [x._replace(shape=shape) for x in layouts], [x.strides[axis] * rows for x in layouts]


def _use(ref: Ref, row: Layout, stride: int, rows: int, is_written: bool) -> _Use:
    window, start, size = ref.buffer, ref.offset, ref.layout.dtype.itemsize
    while window.parent is not None and window.steps is None:
        window, start = window.parent, start + window.offset
    root, low, high = window, start, start + ref.layout.extent * size
    while root.parent is not None:
        reach = root.stride * (root.steps.limit - 1) if root.steps else 0
        root, low, high = root.parent, low + root.offset + min(reach, 0), high + root.offset + max(reach, 0)
    return _Use(is_written, root, range(low, high), window, start, stride * rows * size, (stride - row.extent) * size)


def _rows(call: Call) -> tuple[int, list[_Use]]:
    """Count a call's rows, or give 0 unless they lie one after another in each operand that has them."""
    if not call.operands[-1].layout.shape:
        return 0, []
    layouts = [ref.layout for ref in call.operands]
    rows = layouts[-1].shape[_outermost(layouts[-1])]
    parts, strides = cut(layouts, rows)
    is_apart = all(stride >= part.extent for part, stride in zip(parts, strides) if stride)
    if not (strides[-1] and is_apart) or any(stride < 0 for layout in layouts for stride in layout.strides):
        return 0, []
    written = [False] * (len(layouts) - 1) + [True]
    return rows, list(map(_use, call.operands, parts, strides, [rows] * len(layouts), written))


def _clash(a: _Use, b: _Use) -> bool:
    """Tell whether one band of either could touch what another band of the other writes."""
    if a.root is not b.root or a.extent.stop <= b.extent.start or b.extent.stop <= a.extent.start:
        return False
    is_level = a.window is b.window and a.span == b.span != 0
    return not (is_level and max(a.start - a.slack, b.start - b.slack) <= min(a.start, b.start))


def _runs(calls: Sequence[Call]) -> Iterator[tuple[list[Call], int]]:
    """Yield the runs of calls, each with the most bands that it can have."""
    run: list[Call] = []
    uses, most = list[_Use](), 0
    for call in calls:
        rows, own = _rows(call)
        pairs = ((a, b) for a in own for b in uses if a.is_written or b.is_written)
        if not rows or gcd(most, rows) < _FEWEST_BANDS or len(run) == _LONGEST_RUN or any(_clash(*x) for x in pairs):
            yield run, most
            run, uses, most = [], [], 0
        if rows >= _FEWEST_BANDS:
            run, uses, most = [*run, call], [*uses, *own], gcd(most, rows)
    yield run, most


def _is_map(instruction: object) -> TypeGuard[Call]:
    return type(instruction) is Call and type(instruction.kernel) is Map


def _work(call: Call) -> int:
    assert type(call.kernel) is Map
    return cost_of(call.kernel, [ref.layout for ref in call.operands])


def form_bands(block: Block, least_work: int, threads: int) -> None:
    """Give a ``Band`` to the calls of each run that is worth sharing among threads."""
    for instruction in block:
        if type(instruction) is Loop:
            form_bands(instruction.body, least_work, threads)
    for _, stretch in groupby(block, key=_is_map):
        calls = list(filter(_is_map, stretch))
        for run, most in _runs(calls) if len(calls) > 1 and sum(map(_work, calls)) >= least_work else ():
            if len(run) < 2 or sum(map(_work, run)) < least_work or most < _BANDS_A_THREAD * threads:
                continue
            widest = max(ref.layout.extent * ref.layout.dtype.itemsize for call in run for ref in call.operands)
            wanted = max(widest // _BAND_BYTES, _FEWEST_BANDS // 2, _BANDS_A_THREAD * threads)
            band = Band(next((count for count in range(wanted, most) if most % count == 0), most))
            for call in run:
                call.band = band
