"""The code of kernels on windows of images, which have the axes (batch, rows, columns, channels)."""

import math
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import product

import torch

from mixtape.compile.backends.native import formulas
from mixtape.compile.backends.native.instructions import Grid, Layout, Stencil, Transform
from mixtape.compile.backends.native.kernels import Axis, across, finish, nest_indices
from mixtape.compile.backends.native.llvm import Function, Pointer, Vector, lanes
from mixtape.compile.backends.native.transposes import load_each, store_each

_HUGE = 2**20  # as the stand-ins for missing data are, and activations are not
Index = str | int


def _each_place(f: Function, shape: Sequence[int], body: Callable[..., None]) -> None:
    nest_indices(f, [Axis(size, ()) for size in shape[:3]], lambda indices, lengths: body(*indices))


def _at(pointer: Pointer, layout: Layout, *indices: Index) -> Pointer:
    return reduce(lambda moved, pair: moved.at(*pair), zip(indices, layout.strides), pointer)


def _window(
    image: Pointer, layout: Layout, grid: Grid, counts: Sequence[int], place: Sequence[Index], padding: Pointer | None
) -> list[Pointer]:
    """Find each point of one window. One outside the image is ``padding``, or else the nearest point before it."""
    f, lines = image.function, []
    for index, count, size, taps, step, before, gap in zip(place[1:], counts[1:], layout.shape[1:], *grid):
        first, points = f.line(f"mul i64 {index}, {step}"), []
        for offset in range(-before, taps * gap - before, gap):
            point = f.line(f"add i64 {first}, {offset}")
            is_safe = offset >= 0 and offset + (count - 1) * step < size
            if not is_safe and padding is None:
                point = f.bounded("min", point, size - 1)
            points.append((point, "true" if is_safe or padding is None else f.line(f"icmp ult i64 {point}, {size}")))
        lines.append(points)
    found = []
    for (y, in_rows), (x, in_columns) in product(*lines):
        pointer = _at(image, layout, place[0], y, x)
        if padding is not None and not in_rows == in_columns == "true":
            is_inside = f.line(f"and i1 {in_rows}, {in_columns}")
            pointer = pointer._replace(name=f.line(f"select i1 {is_inside}, ptr {pointer.name}, ptr {padding.name}"))
        found.append(pointer)
    return found


def write_stencil(f: Function, kernel: Stencil, layouts: Sequence[Layout], adds: bool) -> None:
    """Each channel's weighted sum, or maximum, over each window, or the place of that maximum."""
    (image, padding, *weights), result = f.operands[: kernel.own], layouts[-1]
    grid, channels = kernel.grid, result.shape[3]
    (tall, wide), (down, along) = grid.taps, grid.step
    # Windows that overlap are done two rows at a time, or each pixel would come from the second cache for each tap.
    together = 2 if weights and grid.gap[0] == 1 and down < tall <= 3 < result.shape[1] and f.is_shared else 1
    tile = lanes(result.dtype) * (2 if channels % (2 * lanes(result.dtype)) == 0 else 1)

    def place(indices: list[Index], lengths: list[int]) -> None:
        sample, band, column = indices
        tops = [f.line(f"add i64 {f.line(f'mul i64 {band}, {together}')}, {row}") for row in range(lengths[1])]
        joined = grid._replace(taps=(tall + (len(tops) - 1) * down, wide), step=(together * down, along))
        counts = 0, -(-result.shape[1] // together), result.shape[2]
        points = _window(image, layouts[0], joined, counts, indices, padding)
        others = list(zip(f.operands, layouts))[kernel.own :]
        rows = [[(_at(x, y, sample, top, column), y.strides[3]) for x, y in others] for top in tops]

        def part(number: Index, width: int) -> None:
            loaded = [point.at(number, tile).load(width) for point in points]
            taps = [x.at(number, tile).at(at * channels).load(width) for x in weights for at in range(tall * wide)]
            for row, spots in enumerate(rows):
                values = loaded[row * down * wide :][: tall * wide]
                if weights:
                    terms = zip(values[1:], taps[1:])
                    total = reduce(lambda so_far, x: x[0].call("fmuladd", x[1], so_far), terms, values[0] * taps[0])
                elif not kernel.finds:
                    total = reduce(formulas.maximum, values)
                else:
                    total = _place_of_maximum(values, grid, indices[1:], layouts[0].shape[2])
                here = [(pointer.at(number, tile * stride), stride) for pointer, stride in spots]
                here[-1][0].store(finish(total, kernel.epilogue, here, adds), here[-1][1])

        f.tiles(channels, tile, part)

    nest_indices(f, [Axis(size, (), count) for size, count in zip(result.shape, (1, together, 1))], place)


def _place_of_maximum(values: Sequence[Vector], grid: Grid, window: Sequence[Index], columns: int) -> Vector:
    """As in PyTorch, the first of equal values counts, and the last NaN."""
    f, best = values[0].function, values[0].like(-math.inf)
    top, left = (
        f.joined([f.line(f"trunc i64 {index} to i32")], torch.int32).part([0] * best.width) * step - before
        for index, step, before in zip(window, grid.step, grid.before)
    )
    corner, place = (
        top * columns + left,
        formulas.maximum(top, top.like(0)) * columns + formulas.maximum(left, left.like(0)),
    )
    for (y, x), value in zip(product(*map(range, grid.taps)), values):
        wins = (value > best) | value.ne(value)
        best, place = wins.choose(value, best), wins.choose(corner + (y * columns + x), place)
    return place.to(torch.int64)


def _combined(matrix: Sequence[Sequence[float]], values: Sequence[Vector]) -> list[Vector]:
    def total(row: Sequence[float]) -> Vector:
        (factor, first), *others = sorted([each for each in zip(row, values) if each[0]], key=lambda each: each[0] != 1)
        return reduce(
            lambda so_far, x: x[1].call("fmuladd", x[0], so_far), others, first if factor == 1 else first * factor
        )

    return list(map(total, matrix))


def write_transform(f: Function, kernel: Transform, layouts: Sequence[Layout], adds: bool) -> None:
    """``matrix @ tile @ matrix.T`` for each tile and channel."""
    source, result, matrix = layouts[0], layouts[-1], kernel.matrix
    counts = (source if len(source.shape) == 6 else result).shape
    tile, given = lanes(result.dtype), len(matrix[0])

    def offsets(layout: Layout) -> list[int]:
        return [i * layout.strides[3] + j * layout.strides[4] for i, j in product(range(layout.shape[3]), repeat=2)]

    def points(
        pointer: Pointer, layout: Layout, indices: Sequence[Index], padding: Pointer | None = None
    ) -> list[Pointer]:
        if len(layout.shape) == 4:
            return _window(pointer, layout, kernel.grid, counts, indices, padding)
        return list(map(_at(pointer, layout, *indices).at, offsets(layout)))

    def place(*indices: Index) -> None:
        sources = points(f.operands[0], source, indices, f.operands[1])
        others = [(points(x, y, indices), y.strides[-1]) for x, y in zip(f.operands[2:], layouts[2:])]

        def part(number: Index, width: int) -> None:
            stride = source.strides[-1]
            # A filter's taps lie side by side, and its channels apart.
            taps = (
                load_each(sources[0].at(number, tile * stride), offsets(source), width, stride)
                if _is_filter(source)
                else []
            )

            def load(at: int) -> Vector:
                return taps[at] if taps else sources[at].at(number, tile * stride).load(width, stride)

            columns = [_combined(matrix, [load(i * given + j) for i in range(given)]) for j in range(given)]
            stores, total, waits = [], None, adds or _is_filter(result)
            # The last point first, as those past the image's edge stand on the ones at the edge.
            for i, row in reversed(list(enumerate(zip(*columns)))):
                for j, value in reversed(list(enumerate(_combined(matrix, row)))):
                    spots = [(each[i * len(matrix) + j].at(number, tile * stride), stride) for each, stride in others]
                    if kernel.is_last:
                        total = value * value if total is None else value.call("fmuladd", value, total)
                    value = finish(value, kernel.epilogue, spots, adds)
                    stores.append((spots[-1][0], value)) if waits else spots[-1][0].store(value, result.strides[-1])
            if _is_filter(result):
                store_each(stores[-1][0], offsets(result), [x for _, x in reversed(stores)], result.strides[-1])
            else:
                for pointer, value in stores:
                    pointer.store(value, result.strides[-1])
            if total is not None:
                f.require(across(total < (_HUGE**2 if len(result.shape) == 4 else math.inf), Vector.__and__))

        f.tiles(counts[-1], tile, part)

    _each_place(f, counts, place)


def _is_filter(layout: Layout) -> bool:
    return len(layout.shape) == 6 and layout.strides[-1] != 1
