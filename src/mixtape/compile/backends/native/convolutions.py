"""Convolutions and their gradients as instructions, chosen by shape: products, stencils, or Winograd's way.

Images have the axes (batch, rows, columns, channels), and filters (group, rows, columns, inputs, outputs).
"""

from collections.abc import Sequence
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
    elementwise,
    finite_check,
)
from mixtape.compile.backends.native.llvm import lanes
from mixtape.compile.backends.native.products import CACHE_BYTES
from mixtape.compile.backends.native.winograd import Winograd

_MOST_STENCIL_TAPS = 49
# Skipping the padding pays if less than this share of the taps meets the image.
_MOSTLY_IMAGE, _MANY_CHANNELS = 0.8, 64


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
        self._calls, self._change, self._winograd = calls, change, Winograd(calls, change)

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
        side, within = self._winograd.side(image, filters, result, grid), _windows_within(image, grid, counts)
        share = prod(sum(map(len, taps)) for taps in within) / prod([*counts, *grid.taps])
        if not side and groups == 1 and share < _MOSTLY_IMAGE and min(inputs, outputs) >= _MANY_CHANNELS:
            return self._tap_by_tap(image, filters.dropped(0), bias, result, grid, within)
        epilogue, others = plus_bias(bias), [*([bias.expand(result.layout.shape)] if bias else []), result]
        if inputs == outputs == 1 < groups and prod(grid.taps) <= _MOST_STENCIL_TAPS:
            taps = self._copy(filters.dropped(4).dropped(3).permute(1, 2, 0))
            operands = [self._channels_last(image), Ref.filled(0, image.layout.dtype, channels), taps]
            self._calls.append(Call(Stencil(grid, 3, epilogue), [*operands, *others]))
        elif side:
            self._winograd.forward(self._channels_last(image), filters, others, grid, side, epilogue)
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
                part = part.every(axis, phase, step)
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
        if side := self._winograd.side(image, result, head, grid):
            return self._winograd.filter_gradient(self._channels_last(image), head, result, grid, side)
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
