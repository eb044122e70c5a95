"""The code of matrix products: tiles of the result that stay in registers, with vectors along their rows."""

from collections.abc import Sequence
from functools import lru_cache
from math import prod

import torch

from mixtape.compile.backends.native.instructions import Layout, Product
from mixtape.compile.backends.native.kernels import Axis, finish, moved, nest
from mixtape.compile.backends.native.llvm import Carried, Function, Pointer, Vector, lanes, processor
from mixtape.compile.backends.native.transposes import store_each

_LATENCY = 4.5  # cycles until a sum can take its next term
CACHE_BYTES = 256 << 10  # of the second level, which a core has to itself
_BYTES_A_CYCLE = 24  # from there
_MOST_UNROLLED, _SHORT_DEPTH, _ROWS_A_THREAD = 5, 64, 96


def _pieces(size: int, tile: int) -> list[tuple[int, int]]:
    """List the lengths of a range's tiles, each with how many there are."""
    return [(length, count) for length, count in ((tile, size // tile), (size % tile, 1)) if length and count]


@lru_cache(maxsize=4096)
def best_tile(rows: int, columns: int, dtype: torch.dtype, is_scattered: bool = False) -> tuple[float, int, int]:
    """Return the fewest cycles for a step of the inner axis, with the rows and columns of the tile that takes them."""
    width = lanes(dtype)
    vectors, load = -(-columns // width), width if is_scattered else 0.5

    def cycles(height: int, span: int) -> float:
        tiles = [(m, v, i * j) for m, i in _pieces(rows, height) for v, j in _pieces(vectors, span)]
        # Rows of whole cache lines, and no odd tiles at the edges, are worth a little.
        odd = 1 + 0.01 * len(tiles) + 0.02 * (span * width * dtype.itemsize % 64 > 0)
        stream = width * dtype.itemsize / _BYTES_A_CYCLE
        return odd * sum(
            count * (max(m * v / 2, m / 2 + v * load, v * stream, _LATENCY) + 0.1 * (m + v)) for m, v, count in tiles
        )

    return min(
        (cycles(height, span), height, span * width)
        for height in range(1, min(rows, 12) + 1)  # with more, LLVM runs out of registers
        for span in range(1, min(vectors, 6) + 1)
        if height * span + min(height, span) + 1 <= processor().registers
    )


def _inner_axes(left: Layout, right: Layout, batched: int) -> list[Axis]:
    axes: list[Axis] = []
    for size, *strides in zip(left.shape[batched + 1 :], left.strides[batched + 1 :], right.strides[batched:]):
        if size > 1 and axes and axes[-1].strides == tuple(stride * size for stride in strides):
            size *= axes.pop().size
        axes += [Axis(size, tuple(strides))] * (size > 1)
    return axes or [Axis(1, (0, 0))]


def _for_each_thread(axes: list[Axis]) -> tuple[list[Axis], list[Axis]]:
    """Cut the first of the axes of rows among the threads, if each gets enough to pay for reading every weight.

    The calls before and after share out rows too, so that each thread then finds its own in its cache.
    """
    first, count = axes[0], torch.get_num_threads()
    if count == 1 or first.size % count or prod(axis.size for axis in axes) < count * _ROWS_A_THREAD:
        return [], axes
    size = first.size // count
    return [Axis(count, tuple(stride * size for stride in first.strides))], [first._replace(size=size), *axes[1:]]


def write_product(f: Function, kernel: Product, layouts: Sequence[Layout], adds: bool) -> None:
    """``left @ right``, and then the epilogue."""
    (left, right, *others), dtype = layouts, layouts[0].dtype
    *batch, rows, columns = others[-1].shape
    width, depth, line = lanes(dtype), prod(left.shape[len(batch) + 1 :]), 64 // dtype.itemsize
    _, height, breadth = best_tile(rows, columns, dtype, right.strides[-1] != 1)
    batch_axes = [Axis(size, tuple(x.strides[at] for x in layouts)) for at, size in enumerate(batch) if size > 1]
    row_axis = Axis(rows, (left.strides[len(batch)], 0, *[x.strides[-2] for x in others]), height)
    step = kernel.panel_stride // breadth or right.strides[-1]
    column_axis = Axis(columns, (0, step, *[x.strides[-1] for x in others]), breadth)
    # The inner loops walk over the operand that stays in the cache.
    own, shared = [a for a in batch_axes if a.strides[1]], [a for a in batch_axes if not a.strides[1]]
    fits = depth * columns * dtype.itemsize <= CACHE_BYTES
    by_rows = fits and 4 * rows * prod(axis.size for axis in shared) > columns
    if f.is_shared and not (by_rows or own):
        own, (*shared, row_axis) = _for_each_thread([*shared, row_axis])
    order = [*own, *shared, row_axis, column_axis] if by_rows else [*own, column_axis, *shared, row_axis]
    # While the tiles go over one part of a large packed operand, each fetches its share of the next part.
    users = order[len(own) + (not by_rows) :]
    is_streamed = kernel.panel_stride and right.extent + columns * step > 2 * CACHE_BYTES // dtype.itemsize
    part = breadth * (column_axis.tiles if by_rows else 1)
    pace = -(-part // prod(axis.tiles for axis in users)) if is_streamed and (own or not by_rows) else 0
    for at, axis in enumerate(order):
        share = depth * pace * prod(each.tiles for each in order[at + 1 :]) // axis.tile
        order[at] = axis._replace(strides=(*axis.strides, share if at >= len(order) - len(users) else axis.strides[1]))
    inner = [
        axis._replace(strides=(*axis.strides, axis.strides[1] * pace // breadth))
        for axis in _inner_axes(left, right, len(batch))
    ]
    *outer, last = inner
    # No processor foresees reads that are a line apart or more, as those down the columns of a large left operand.
    is_left_scattered = (
        row_axis.strides[0] == 1 and last.strides[0] >= 4 * line and left.extent * dtype.itemsize > CACHE_BYTES
    )
    # With few terms in each sum, as in a weight's gradient for a small batch, stores to a large result set the pace.
    is_large = others[-1].strides[-1] == 1 and others[-1].extent * dtype.itemsize > CACHE_BYTES
    waits_for_result = is_large and depth <= _SHORT_DEPTH and not adds
    most = 1 if right.strides[-1] != 1 else _MOST_UNROLLED if f.is_shared or last.size <= _MOST_UNROLLED else 2

    def tile(pointers: Sequence[Pointer], lengths: Sequence[int]) -> None:
        count, length = lengths[-2:] if by_rows else (lengths[-1], lengths[len(own)])
        starts = range(0, length, width)
        places = [(row, start, min(width, length - start)) for row in range(count) for start in starts]
        strides = left.strides[len(batch)], right.strides[-1]
        is_rare = f.is_shared and (count < height < rows / 2 or length < breadth < columns / 2)  # not worth compiling
        unrolled = max(each for each in range(1, 2 if is_rare else most + 1) if last.size % each == 0)
        inner = [*outer, Axis(last.size // unrolled, last.strides, unrolled)]

        def summed(axes: Sequence[Axis], factors: Sequence[Pointer], sums: Carried) -> Carried:
            if axes:
                return f.loop(
                    0, axes[0].size, lambda i, so_far: summed(axes[1:], moved(factors, i, axes[0]), so_far), sums
                )
            for at in range(0, pace * unrolled, line):
                factors[2].at(at).prefetch(is_soon=False)
            for at in range(unrolled):
                if is_left_scattered:
                    factors[0].at(at, last.strides[0]).at(line).prefetch(is_soon=False)
                sums = _with_terms(sums, places, moved(factors, at, last), strides, count < len(starts))
            return sums

        for row in range(count) if waits_for_result else ():
            for start in range(0, length, line):
                pointers[-2].at(row * others[-1].strides[-2] + start).prefetch(is_soon=False)
        totals = summed(inner, [*pointers[:2], pointers[-1]], [f.number(0, dtype, x[2]) for x in places])
        _finish_tile(kernel, pointers[2:-1], others, totals, starts, adds)

    nest(f, order, tile, more=[f.operands[1].at(own[-1].strides[1] if by_rows and own else kernel.panel_stride)])


def _finish_tile(
    kernel: Product, pointers: Sequence[Pointer], layouts: Sequence[Layout], totals: Carried, starts: range, adds: bool
) -> None:
    """Apply the epilogue and write the result, a column of vectors at a time."""
    down, along = layouts[-1].strides[-2:]
    for at, start in enumerate(starts):
        values = []
        for row, total in enumerate(totals[at :: len(starts)]):
            spots = [
                (x.at(row * y.strides[-2] + start * y.strides[-1]), y.strides[-1]) for x, y in zip(pointers, layouts)
            ]
            values.append(finish(total, kernel.epilogue, spots, adds))
            if along == 1:
                spots[-1][0].store(values.pop())
        if values:
            store_each(pointers[-1].at(start * along), [row * down for row in range(len(values))], values, along)


def _with_terms(
    sums: Carried,
    places: Sequence[tuple[int, int, int]],
    factors: Sequence[Pointer],
    strides: tuple[int, int],
    by_vector: bool,
) -> list[Vector]:
    """Add one term to each sum, in the order that holds the fewest operands in registers."""
    scalars: dict[int, Vector] = {}
    vectors: dict[int, Vector] = {}
    updated = list(sums)
    for position, (row, start, size) in sorted(enumerate(places), key=lambda each: each[1][1] if by_vector else 0):
        if start not in vectors:
            vectors[start] = factors[1].at(start, strides[1]).load(size, strides[1])
        if row not in scalars:
            scalars[row] = factors[0].at(row, strides[0]).load(places[0][2], 0)
        scalar = scalars[row] if size == scalars[row].width else scalars[row].part(range(size))
        updated[position] = scalar.call("fmuladd", vectors[start], sums[position])
    return updated
