"""Convolutions and their gradients as instructions, chosen by shape: products, stencils, or Winograd's way.

Images have the axes (batch, rows, columns, channels), and filters (group, rows, columns, inputs, outputs).
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from math import gcd, prod

import numpy as np
import torch

from mixtape.compile.backends.native.instructions import (
    COPY,
    Apply,
    Call,
    Expression,
    Grid,
    Map,
    Number,
    Operand,
    Product,
    Ref,
    Stencil,
    Transform,
    elementwise,
    finite_check,
)
from mixtape.compile.backends.native.llvm import lanes
from mixtape.compile.backends.native.packing import panels
from mixtape.compile.backends.native.products import CACHE_BYTES, best_tile

# By the side of a tile, with infinity. The errors of the second are a third of those of 0, 1, -1, 2, -2.
_POINTS = {2: (0, 1, -1), 4: (0, 0.625, -0.625, 1.5, -1.5)}
_MOST_STENCIL_TAPS, _CHUNK_ELEMENTS = 49, 2**19
# Each of gap * gap parts is a call. Skipping the padding pays if less than this share of the taps meets the image.
_WIDEST_GAP, _MOSTLY_IMAGE, _MANY_CHANNELS = 8, 0.8, 64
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


def _reach(grid: Grid, counts: Sequence[int]) -> list[int]:
    """Count the rows and the columns that the windows cover, with the padding."""
    return [(count - 1) * step + (taps - 1) * gap + 1 for count, (taps, step, _, gap) in zip(counts, zip(*grid))]


def _is_padded(image: Ref, grid: Grid, counts: Sequence[int]) -> bool:
    spans = zip(_reach(grid, counts), grid.before, image.layout.shape[1:3])
    return any(before > 0 or need - before > size for need, before, size in spans)


def _windows_within(image: Ref, grid: Grid, counts: Sequence[int]) -> list[list[range]]:
    """For each axis and each of its taps, list the windows in which that tap meets the image and not its padding."""
    return [
        [
            range(max(-((tap * gap - before) // step), 0), min((size - 1 + before - tap * gap) // step + 1, count))
            for tap in range(taps)
        ]
        for size, count, (taps, step, before, gap) in zip(image.layout.shape[1:3], counts, zip(*grid))
    ]


def _undilated(image: Ref, others: Sequence[Ref], grid: Grid) -> list[Part]:
    """Cut a convolution of stride 1 into those between every ``gap``-th row and column, which have no gaps.

    ``others`` have the shape of its result.
    """
    found = []
    for phases in product(*map(range, grid.gap)):
        part, parts, margins = image, list(others), []
        for axis, phase, before, gap in zip((1, 2), phases, grid.before, grid.gap):
            part, parts = _every(part, axis, (phase - before) % gap, gap), [_every(x, axis, phase, gap) for x in parts]
            margins.append(-((phase - before) // gap))
        found.append((part, parts, grid._replace(before=tuple(margins), gap=(1, 1))))
    return found


def _every(ref: Ref, axis: int, first: int, step: int) -> Ref:
    return ref.narrow(axis, first, len(range(first, ref.layout.shape[axis], step)), step)


def _tile_count(result: Ref, side: int, gap: Sequence[int] = (1, 1)) -> int:
    batch, *counts, _ = result.layout.shape
    each = [sum(-(-len(range(at, count, step)) // side) for at in range(step)) for count, step in zip(counts, gap)]
    return batch * prod(each)


def plus_bias(bias: Ref | None) -> Expression:
    """Make the epilogue that adds a bias, if there is one."""
    dtype = bias and bias.layout.dtype
    return Apply("add", dtype, dtype, (Operand(0), Operand(1), Number("1", dtype))) if dtype else Operand(0)


def _joined(operands: Sequence[Ref], kernel: Product, adds: bool = False) -> Call:
    """Make a product, with its last batch axes taken into the rows wherever they continue them."""
    left, right, *others = operands
    while (at := len(others[-1].layout.shape) - 3) >= 0 and (
        others[-1].layout.shape[at] == 1 or not right.layout.strides[at]
    ):
        merged = [ref.merged(at) for ref in (left, *others)]
        if not all(merged):
            break
        (left, *others), right = filter(None, merged), right.narrow(at, 0, 1).dropped(at)
    return Call(kernel, [left, right, *others], adds)


class Convolver:
    """Adds to ``calls``. If the filters ``change`` from call to call, what is made of them has to be made each time."""

    def __init__(self, calls: list[Call], change: bool) -> None:
        self._calls, self._change = calls, change

    def _copy(self, source: Ref, target: Ref | None = None) -> Ref:
        target = target or Ref.new(*source.layout[:2])
        self._calls.append(elementwise(COPY, [source, target]))
        return target

    def _clear(self, target: Ref, bias: Ref | None = None) -> None:
        if prod(target.layout.shape) and bias:
            self._copy(bias.expand(target.layout.shape), target)
        elif prod(target.layout.shape):
            self._calls.append(elementwise(Map(Number("0", target.layout.dtype)), [target]))

    def _channels_last(self, image: Ref) -> Ref:
        return image if image.layout.strides[3] == 1 or image.layout.shape[3] == 1 else self._copy(image)

    def _windows(self, image: Ref, grid: Grid, counts: Sequence[int], groups: int) -> Ref:
        """See (group, batch, rows, columns, tap rows, tap columns, channels), of a padded copy if there must be one."""
        batch, *sizes, channels = image.layout.shape
        needed, is_padded = _reach(grid, counts), _is_padded(image, grid, counts)
        inner = padded = Ref.new(image.layout.dtype, (batch, *needed, channels))
        if channels < 16 and image.layout.strides[2] == 1:  # a few planes are as good, and quicker to copy
            inner = padded = Ref.new(image.layout.dtype, (batch, channels, *needed)).permute(0, 2, 3, 1)
        borders = []
        for axis, need, before, size in zip((1, 2), needed, grid.before, sizes):
            start = min(max(before, 0), need)
            length = max(min(size + before, need) - start, 0)
            borders += [inner.narrow(axis, 0, start), inner.narrow(axis, start + length, need - start - length)]
            inner, image = inner.narrow(axis, start, length), image.narrow(axis, start - before, length)
        if is_padded:
            if prod(inner.layout.shape):
                self._copy(image, inner)
            for border in borders:
                self._clear(border)
        elif channels >= 16:
            image = self._channels_last(image)
        source = padded if is_padded else image
        n, y, x, c = source.layout.strides
        strides = c * channels // groups, n, y * grid.step[0], x * grid.step[1], y * grid.gap[0], x * grid.gap[1], c
        return source.seen_as((groups, batch, *counts, *grid.taps, channels // groups), strides)

    def maximum(self, image: Ref, result: Ref, grid: Grid) -> None:
        """Pool. A result of integers gets the position of each maximum in its plane."""
        padding = Ref.filled(-np.inf, image.layout.dtype, image.layout.shape[3])
        self._calls.append(
            Call(
                Stencil(grid, own=2, finds=result.layout.dtype is torch.int64),
                [self._channels_last(image), padding, result],
            )
        )

    def forward(self, image: Ref, filters: Ref, bias: Ref | None, result: Ref, grid: Grid) -> None:
        """Correlate. The result's size says how many windows there are."""
        (groups, _, _, inputs, outputs), (batch, *counts, channels) = filters.layout.shape, result.layout.shape
        side, within = self._winograd_side(image, filters, result, grid), _windows_within(image, grid, counts)
        share = prod(sum(map(len, taps)) for taps in within) / prod([*counts, *grid.taps])
        if not side and groups == 1 and share < _MOSTLY_IMAGE and min(inputs, outputs) >= _MANY_CHANNELS:
            return self._tap_by_tap(image, filters.dropped(0), bias, result, grid, within)
        epilogue, others = plus_bias(bias), [*([bias.expand(result.layout.shape)] if bias else []), result]
        if inputs == outputs == 1 < groups and prod(grid.taps) <= _MOST_STENCIL_TAPS:
            taps = self._copy(filters.dropped(4).dropped(3).permute(1, 2, 0))
            operands = [self._channels_last(image), Ref.filled(0, image.layout.dtype, channels), taps]
            self._calls.append(Call(Stencil(grid, 3, epilogue), [*operands, *others]))
        elif side:
            parts = _undilated(self._channels_last(image), others, grid)
            data = self._transformed(parts, side, is_result=False)
            sums = _stacked(data.layout.dtype, side, data.layout.shape[1], outputs)
            for start, length in self._chunks(side, inputs, outputs):
                right, stride = self._transformed_filters(
                    filters.dropped(0).narrow(3, start, length), side, data.layout.shape[1]
                )
                self._calls.append(Call(Product(panel_stride=stride), [data, right, sums.narrow(2, start, length)]))
            kernel = Transform(_toom_cook("output", side), _tiles(side), True, epilogue)
            for tiles, (_, places, _) in zip(_by_part(sums, side, parts), parts):
                self._calls.append(Call(kernel, [tiles, Ref.number(0), *places]))
        else:
            left = self._windows(image, grid, counts, groups)
            order = sorted(range(3), key=lambda axis: -left.layout.strides[4 + axis])
            right = filters.permute(0, *[1 + axis for axis in order], 4)
            (group, *rest), shape = right.layout.strides, (groups, batch, counts[0], *right.layout.shape[1:])
            operands = [
                left.permute(0, 1, 2, 3, *[4 + axis for axis in order]),
                right.seen_as(shape, (group, 0, 0, *rest)),
            ]
            self._calls.append(
                _joined([*operands, *[_by_group(ref, groups) for ref in others]], Product(epilogue=epilogue))
            )
        if _is_padded(image, grid, counts) and not side:
            # PyTorch skips the padding, whose zeros would make an infinity NaN. Any one pixel has met every weight.
            pixel = result.dropped(0).dropped(0).dropped(0)
            is_large = self._change and prod(filters.layout.shape) > prod(result.layout.shape)
            self._calls += finite_check(pixel if is_large else filters)

    def _tap_by_tap(
        self, image: Ref, filters: Ref, bias: Ref | None, result: Ref, grid: Grid, within: Sequence[Sequence[range]]
    ) -> None:
        """Add each tap's products where it meets the image. Widely dilated filters mostly meet padding."""
        image = self._channels_last(image)
        self._clear(result, bias)
        for taps in product(*map(enumerate, within)):
            left, right, part = image, filters, result
            for axis, (tap, windows), (_, step, before, gap) in zip((1, 2), taps, zip(*grid)):
                left = left.narrow(axis, windows.start * step - before + tap * gap, len(windows), step)
                right, part = right.narrow(0, tap, 1).dropped(0), part.narrow(axis, windows.start, len(windows))
            if prod(part.layout.shape):
                right = right.expand((*part.layout.shape[:2], *right.layout.shape))
                self._calls.append(_joined([left, right, part], Product(), adds=True))
        # Some of PyTorch's kernels multiply the padding too. The result has met every weight, unless a tap is unused.
        is_large = self._change and prod(filters.layout.shape) > prod(result.layout.shape)
        self._calls += finite_check(result if is_large and all(map(all, within)) else filters)

    def image_gradient(self, head: Ref, filters: Ref, bias: Ref | None, result: Ref, grid: Grid) -> None:
        """Each phase of the stride is a correlation with those taps that reach it, in reverse.

        With a bias, this is a transposed convolution.
        """
        groups, _, _, inputs, outputs = filters.layout.shape
        if groups == 1 and inputs <= 4 and 1 < inputs * prod(grid.taps) <= 4 * outputs:
            return self._spread_planes(head, filters.dropped(0), bias, result, grid)
        head = self._channels_last(head)
        is_mostly_padding = 1.5 * prod(head.layout.shape[1:3]) * prod(grid.step) < prod(result.layout.shape[1:3])
        if is_mostly_padding and groups == 1 and outputs >= 32 and prod(grid.taps) > 1 and not any(grid.before):
            return self._spread(head, filters.dropped(0), bias, result, grid)
        for phases in product(*map(range, grid.step)):
            part, taps, axes = result, filters.permute(0, 1, 2, 4, 3), []
            for axis, phase, (size, step, before, gap) in zip((1, 2), phases, zip(*grid)):
                chosen = [tap for tap in range(size) if (phase + before - tap * gap) % step == 0] or [-1]
                part = _every(part, axis, phase, step)
                count = len(chosen) * (chosen[0] >= 0)
                taps = taps.narrow(axis, chosen[-1], count, -step // gcd(step, gap))
                axes.append((count, 1, (chosen[-1] * gap - phase - before) // step, gap // gcd(step, gap)))
            if prod(taps.layout.shape) and prod(part.layout.shape):
                self.forward(head, taps, bias, part, Grid(*zip(*axes)))
            else:
                self._clear(part, bias)

    def _spread(self, head: Ref, filters: Ref, bias: Ref | None, result: Ref, grid: Grid) -> None:
        """Add each tap's share of the gradient in its place. A small image has no products with padding so."""
        (batch, *counts, outputs), inputs = head.layout.shape, result.layout.shape[3]
        self._clear(result, bias)
        width, row = lanes(head.layout.dtype), grid.taps[1] * inputs
        is_ragged = grid.taps[1] * -(-inputs // width) > 1.2 * -(-row // width)
        if is_ragged and grid.gap[1] == 1 and result.layout.strides[2:] == (inputs, 1):
            return self._spread_rows(head, filters, result, grid)
        for tap in product(*map(range, grid.taps)):
            part, right = result, filters
            for axis, at, count, step, gap in zip((1, 2), tap, counts, grid.step, grid.gap):
                part, right = part.narrow(axis, at * gap, count, step), right.narrow(0, at, 1).dropped(0)
            right = right.permute(1, 0).expand((batch, counts[0], outputs, inputs))
            self._calls.append(_joined([head, right, part], Product(), adds=True))

    def _spread_rows(self, head: Ref, filters: Ref, result: Ref, grid: Grid) -> None:
        """Add a whole row of taps at once, column by column. Its shares lie side by side, and so fill the vectors."""
        (batch, down, along, outputs), (n, y, x, _) = head.layout.shape, result.layout.strides
        row, rows = grid.taps[1] * x, self._copy(filters.permute(0, 3, 1, 2))
        for tap, column in product(range(grid.taps[0]), range(along)):
            corner = result.narrow(1, tap * grid.gap[0], 1).narrow(2, column * grid.step[1], 1)
            operands = [
                head.narrow(2, column, 1).dropped(2),
                rows.narrow(0, tap, 1).seen_as((batch, outputs, row), (0, row, 1)),
                corner.seen_as((batch, down, row), (n, y * grid.step[0], 1)),
            ]
            self._calls.append(_joined(operands, Product(), adds=True))

    def _spread_planes(self, head: Ref, filters: Ref, bias: Ref | None, result: Ref, grid: Grid) -> None:
        """Find all taps' shares in one product, and add them to planes. A few channels would leave vectors empty."""
        (batch, *counts, outputs), (_, *sizes, inputs) = head.layout.shape, result.layout.shape
        dtype, rows, pixels = head.layout.dtype, prod(filters.layout.shape[:3]), prod(counts)
        left = self._copy(filters).seen_as((batch, rows, outputs), (0, outputs, 1))
        right = head.merged(1) or self._copy(head).seen_as((batch, pixels, outputs), (pixels * outputs, outputs, 1))
        shares = Ref.new(dtype, (batch, rows, pixels))
        self._calls.append(Call(Product(), [left, right.permute(0, 2, 1), shares]))
        planes = Ref.new(dtype, (batch, inputs, *[size + 2 * before for size, before in zip(sizes, grid.before)]))
        self._clear(planes.permute(0, 2, 3, 1), bias)
        for number, tap in enumerate(product(*map(range, grid.taps))):
            part = planes
            for axis, at, count, step, gap in zip((2, 3), tap, counts, grid.step, grid.gap):
                part = part.narrow(axis, at * gap, count, step)
            share = shares.narrow(1, number * inputs, inputs)
            share = share.seen_as(part.layout.shape, (rows * pixels, pixels, counts[1], 1))
            self._calls.append(elementwise(COPY, [share, part], adds=True))
        inner = planes.narrow(2, grid.before[0], sizes[0]).narrow(3, grid.before[1], sizes[1])
        self._copy(inner.permute(0, 2, 3, 1), result)

    def filter_gradient(self, image: Ref, head: Ref, result: Ref, grid: Grid) -> None:
        """Correlate the image with the gradient of the result."""
        (groups, _, _, inputs, outputs), (batch, *counts, _) = result.layout.shape, head.layout.shape
        dtype, head = head.layout.dtype, self._channels_last(head)
        if side := self._winograd_side(image, result, head, grid):
            parts = _undilated(self._channels_last(image), [head], grid)
            data, heads = (self._transformed(parts, side, is_result) for is_result in (False, True))
            heads, target = heads.permute(0, 2, 1), result.permute(4, 0, 0, 1, 2, 3)
            for start, length in self._chunks(side, inputs, outputs):
                sums = _stacked(dtype, side, length, inputs)
                self._calls.append(Call(Product(), [heads.narrow(1, start, length), data, sums]))
                operands = [_as_tiles(sums, side, length, (1, 1)), Ref.number(0), target.narrow(0, start, length)]
                self._calls.append(Call(Transform(_toom_cook("filter", side, True), _tiles(side), True), operands))
            return
        left, right = self._windows(image, grid, counts, groups).permute(0, 4, 5, 6, 1, 2, 3), _by_group(head, groups)
        sums, (group, *rest) = Ref.new(dtype, result.layout.shape), right.layout.strides
        if inputs == outputs == 1 < groups:
            sums = Ref.new(dtype, (*grid.taps, groups, 1, 1)).permute(2, 0, 1, 3, 4)
            space = left.layout.shape
            operands = [
                left,
                right.seen_as(space, (group, 0, 0, 0, *rest[:3])),
                sums.seen_as(space, (*sums.layout.strides[:4], 0, 0, 0)),
            ]
            self._calls.append(elementwise(Map(Apply("mul", dtype, dtype, (Operand(0), Operand(1)))), operands))
        else:
            right = right.seen_as((groups, *grid.taps, batch, *counts, outputs), (group, 0, 0, *rest))
            # A few samples at a time, which stay in the cache.
            chunk = max(CACHE_BYTES // (prod(counts) * (inputs + outputs) * dtype.itemsize), -(-256 // prod(counts)))
            for start in range(0, batch, chunk):
                length = min(chunk, batch - start)
                self._calls.append(
                    _joined([left.narrow(4, start, length), right.narrow(3, start, length), sums], Product(), start > 0)
                )
        if _is_padded(image, grid, counts):
            self._calls += finite_check(sums.dropped(1).dropped(1).dropped(1))  # which have met all of the head
        self._copy(sums, result)

    def _chunks(self, side: int, inputs: int, outputs: int) -> list[tuple[int, int]]:
        """Cut the output channels into runs whose transformed filters are still in the cache when they are used."""
        step = max(_CHUNK_ELEMENTS // ((side + 2) ** 2 * inputs * 64), 1) * 64 if self._change else outputs
        return [(start, min(step, outputs - start)) for start in range(0, outputs, step)]

    def _winograd_side(self, image: Ref, filters: Ref, result: Ref, grid: Grid) -> int:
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


def _by_group(image: Ref, groups: int) -> Ref:
    (*shape, channels), (*strides, stride) = image.layout[1:]
    return image.seen_as((groups, *shape, channels // groups), (stride * channels // groups, *strides, stride))


def as_image(ref: Ref) -> Ref:
    """See a tensor of ATen's, with one or two axes of space, as an image."""
    (batch, channels, *space), (n, c, *strides) = ref.layout[1:]
    return ref.seen_as((batch, *[1, *space][-2:], channels), (n, *[0, *strides][-2:], c))


def as_filters(ref: Ref, groups: int) -> Ref:
    """See a weight of ATen's as filters."""
    (outputs, *shape), (stride, *strides) = as_image(ref).layout[1:]
    return ref.seen_as((groups, *shape, outputs // groups), (stride * outputs // groups, *strides, stride))


def grid_of(taps: Sequence[int], step: Sequence[int], before: Sequence[int], gap: Sequence[int]) -> Grid:
    """Describe ATen's windows. A single number counts for each axis."""
    pairs = [
        (default, *[*given, *given][: len(taps)])[-2:]
        for given, default in zip((taps, step, before, gap), (1, 1, 0, 1))
    ]
    return Grid(*pairs)
