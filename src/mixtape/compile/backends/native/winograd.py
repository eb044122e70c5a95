"""Winograd's convolution with 3 x 3 filters: tiles and filters are transformed so that fewer products are needed."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from math import prod

import numpy as np
import torch

from mixtape.compile.backends.native.instructions import (
    Call,
    Expression,
    Grid,
    Product,
    Ref,
    Transform,
)
from mixtape.compile.backends.native.llvm import lanes
from mixtape.compile.backends.native.packing import panels
from mixtape.compile.backends.native.products import best_tile

# By the side of a tile, with infinity. The errors of the second are a third of those of 0, 1, -1, 2, -2.
_POINTS = {2: (0, 1, -1), 4: (0, 0.625, -0.625, 1.5, -1.5)}
_CHUNK_ELEMENTS = 2**19
_WIDEST_GAP = 8  # as each of gap * gap parts is a call
Part = tuple[Ref, list[Ref], Grid]
Matrix = tuple[tuple[float, ...], ...]


@cache
def _toom_cook(name: str, side: int, transposed: bool = False) -> Matrix:
    """One of the matrices for which ``output @ ((filter @ g) * (data @ d))`` correlates ``d`` with ``g``."""
    points = _POINTS[side]
    roots = [np.poly(np.delete(points, at)) for at in range(len(points))]
    matrix = {
        "data": np.array([*[[*each[::-1], 0] for each in roots], np.poly(points)[::-1]]),
        "filter": np.array(
            [*[point ** np.arange(3) / np.polyval(each, point) for point, each in zip(points, roots)], [0, 0, 1]]
        ),
        "output": np.array([*np.vander(points, side, True), np.eye(side)[-1]]).T,
    }[name].round(14)
    return tuple(map(tuple, (matrix.T if transposed else matrix).tolist()))


def _tiles(side: int) -> Grid:
    return Grid((side, side), (side, side), (0, 0), (1, 1))


def _undilated(image: Ref, others: Sequence[Ref], grid: Grid) -> list[Part]:
    """Cut a convolution of stride 1 into those between every ``gap``-th row and column, which have no gaps.

    ``others`` have the shape of its result.
    """
    found = []
    for phases in product(*map(range, grid.gap)):
        part, parts, margins = image, list(others), []
        for axis, phase, before, gap in zip((1, 2), phases, grid.before, grid.gap):
            part, parts = part.every(axis, (phase - before) % gap, gap), [x.every(axis, phase, gap) for x in parts]
            margins.append(-((phase - before) // gap))
        found.append((part, parts, grid._replace(before=tuple(margins), gap=(1, 1))))
    return found


def _tile_count(result: Ref, side: int, gap: Sequence[int] = (1, 1)) -> int:
    batch, *counts, _ = result.layout.shape
    each = [sum(-(-len(range(at, count, step)) // side) for at in range(step)) for count, step in zip(counts, gap)]
    return batch * prod(each)


class Winograd:
    """The part of a ``Convolver`` that takes this way. Images must have their channels last."""

    def __init__(self, calls: list[Call], change: bool) -> None:
        self._calls, self._change = calls, change

    def forward(self, image: Ref, filters: Ref, others: list[Ref], grid: Grid, side: int, epilogue: Expression) -> None:
        """Correlate. ``others`` are the epilogue's operands, and then the result."""
        parts, (*_, inputs, outputs) = _undilated(image, others, grid), filters.layout.shape
        data = self._transformed(parts, side, is_result=False)
        sums = _stacked(data.layout.dtype, side, data.layout.shape[1], outputs)
        for start, length in self._chunks(side, inputs, outputs):
            some = filters.dropped(0).narrow(3, start, length)
            right, stride = self._transformed_filters(some, side, data.layout.shape[1])
            self._calls.append(Call(Product(panel_stride=stride), [data, right, sums.narrow(2, start, length)]))
        kernel = Transform(_toom_cook("output", side), _tiles(side), True, epilogue)
        for tiles, (_, places, _) in zip(_by_part(sums, side, parts), parts):
            self._calls.append(Call(kernel, [tiles, Ref.number(0), *places]))

    def filter_gradient(self, image: Ref, head: Ref, result: Ref, grid: Grid, side: int) -> None:
        """Correlate the image with the gradient of the result."""
        parts, (*_, inputs, outputs) = _undilated(image, [head], grid), result.layout.shape
        data, heads = (self._transformed(parts, side, is_result) for is_result in (False, True))
        heads, target = heads.permute(0, 2, 1), result.permute(4, 0, 0, 1, 2, 3)
        for start, length in self._chunks(side, inputs, outputs):
            sums = _stacked(head.layout.dtype, side, length, inputs)
            self._calls.append(Call(Product(), [heads.narrow(1, start, length), data, sums]))
            operands = [_as_tiles(sums, side, length, (1, 1)), Ref.number(0), target.narrow(0, start, length)]
            self._calls.append(Call(Transform(_toom_cook("filter", side, True), _tiles(side), True), operands))

    def _chunks(self, side: int, inputs: int, outputs: int) -> list[tuple[int, int]]:
        """Cut the output channels into runs whose transformed filters are still in the cache when they are used."""
        step = max(_CHUNK_ELEMENTS // ((side + 2) ** 2 * inputs * 64), 1) * 64 if self._change else outputs
        return [(start, min(step, outputs - start)) for start in range(0, outputs, step)]

    def side(self, image: Ref, filters: Ref, result: Ref, grid: Grid) -> int:
        """Choose the side of Winograd's tiles, or 0 for a plain convolution."""
        (groups, _, _, inputs, outputs), (batch, *counts, _) = filters.layout.shape, result.layout.shape
        is_possible = (groups, grid.taps, grid.step, result.layout.dtype) == (1, (3, 3), (1, 1), torch.float32)
        has_parts = all(
            gap <= min(*sizes, _WIDEST_GAP) for gap, *sizes in zip(grid.gap, counts, image.layout.shape[1:])
        )
        if not (is_possible and has_parts) or min(inputs, outputs) < lanes(torch.float32):
            return 0
        # In multiplications: what it takes to transform a value, and to fetch or make one of a filter's.
        value, weight = 1.5 * lanes(torch.float32), 40 if self._change else 26

        def cost(side: int) -> float:
            if not side:
                return 0.85 * 9 * (batch * prod(counts) + weight)
            tiles = _tile_count(result, side, grid.gap)
            # Filters that are fixed come from memory while the products run.
            together = tiles + weight - 0.7 * min(tiles, weight) * (not self._change)
            return (side + 2) ** 2 * (together + tiles * (value / inputs + value / outputs))

        return min((0, *_POINTS), key=cost)

    def _transformed(self, parts: Sequence[Part], side: int, is_result: bool) -> Ref:
        """Transform each tile of the parts' images, or of their results' gradients, into (point, tile, channel)."""
        sources = [others[-1] if is_result else image for image, others, _ in parts]
        dtype, channels = sources[0].layout.dtype, sources[0].layout.shape[3]
        result = _stacked(dtype, side, sum(_tile_count(others[-1], side) for _, others, _ in parts), channels)
        for source, tiles, (_, _, grid) in zip(sources, _by_part(result, side, parts), parts):
            kernel = Transform(_toom_cook("output", side, True), _tiles(side))
            if not is_result:
                windows = kernel.grid._replace(taps=(side + 2,) * 2, before=grid.before)
                kernel = Transform(_toom_cook("data", side), windows)
            self._calls.append(Call(kernel, [source, Ref.filled(0, dtype, channels), tiles]))
        return result

    def _transformed_filters(self, filters: Ref, side: int, tiles: int) -> tuple[Ref, int]:
        """Transform filters straight into the panels of a product. Returns those, and the stride between them."""
        dtype, (_, _, inputs, outputs), (y, x, c, k) = filters.layout
        breadth, points = best_tile(tiles, outputs, dtype)[2], side + 2
        count, stride = -(-outputs // breadth), inputs * breadth
        point = _stacked(dtype, side, count * inputs, breadth)
        pitch = point.layout.strides[0]
        for first, number, length in panels(outputs, breadth):
            source = filters.narrow(3, first * breadth, 1).seen_as(
                (number, 1, inputs, 3, 3, length), (k * breadth, 0, c, y, x, k)
            )
            target = point.narrow(1, first * inputs, 1).seen_as(
                (number, 1, inputs, points, points, length), (stride, 0, breadth, points * pitch, pitch, 1)
            )
            self._calls.append(
                Call(Transform(_toom_cook("filter", side), _tiles(side)), [source, Ref.number(0), target])
            )
        return point.seen_as((points**2, inputs, outputs), (pitch, breadth, 1)), stride


def _stacked(dtype: torch.dtype, side: int, rows: int, columns: int) -> Ref:
    """Make a matrix for each of Winograd's points. Each starts in another set of the cache."""
    points, pitch = (side + 2) ** 2, -(-rows * columns // 32) * 32 + 16
    return Ref.new(dtype, (points, pitch)).seen_as((points, rows, columns), (pitch, columns, 1))


def _as_tiles(stacked: Ref, side: int, batch: int, counts: Sequence[int]) -> Ref:
    (pitch, row, _), (down, along), points = stacked.layout.strides, [-(-count // side) for count in counts], side + 2
    return stacked.seen_as(
        (batch, down, along, points, points, stacked.layout.shape[2]),
        (down * along * row, along * row, row, points * pitch, pitch, 1),
    )


def _by_part(stacked: Ref, side: int, parts: Sequence[Part]) -> Iterator[Ref]:
    """See each part's rows as its tiles."""
    first = 0
    for _, (*_, result), _ in parts:
        yield _as_tiles(stacked.narrow(1, first, 1), side, result.layout.shape[0], result.layout.shape[1:3])
        first += _tile_count(result, side)
