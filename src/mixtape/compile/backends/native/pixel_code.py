"""The code of the kernels on images. Sizes come with each call, so a kernel is compiled once for all images.

A kernel takes a list of floats, and one of addresses and sizes. A row must have at least ``NARROWEST`` pixels: its
last tile overlaps the one before, so no kernel may write to what it reads.
"""

from collections.abc import Callable
from functools import reduce
from itertools import count
from typing import NamedTuple

import torch

from mixtape.compile.backends.native.llvm import Carried, Function, Pointer, Vector, lanes

NARROWEST = 16
_FLOAT, _BYTE, _INDEX = torch.float32, torch.uint8, torch.int32
# From a tile's red, green and blue, and a way to read the call's next float, the new three.
Formula = Callable[[Carried, Callable[[], Vector]], Carried]


class Layout(NamedTuple):
    """How RGB pixels are stored."""

    dtype: torch.dtype
    in_planes: bool


class _Kernel(Function):
    def __init__(self) -> None:
        super().__init__("kernel", [])
        self.width, self._floats, self._words = min(lanes(_FLOAT), 8), count(), count()

    def text(self) -> str:
        # A moment's use of 512 bits slows the processor for the decoding that follows, by more than it saves.
        return super().text().replace('-width"="512"', '-width"="256" "min-legal-vector-width"="256"')

    def next_float(self) -> Vector:
        return Pointer(self, "%bases", _FLOAT).at(next(self._floats)).load(self.width, 0)

    def next_sizes(self, number: int) -> list[str]:
        return [self._next_word("i64") for _ in range(number)]

    def next_pointer(self, dtype: torch.dtype) -> Pointer:
        return Pointer(self, self._next_word("ptr"), dtype)

    def _next_word(self, kind: str) -> str:
        return self.line(f"load {kind}, ptr {Pointer(self, '%row', torch.int64).at(next(self._words)).name}, align 1")

    def row_of(self, image: Pointer, index: str | int, stride: str) -> Pointer:
        return image.at(stride, index) if isinstance(index, int) else image.at(self.line(f"mul i64 {index}, {stride}"))

    def across(self, pixels: str, body: Callable[[str], None]) -> None:
        """Write ``body(first pixel)`` for each tile of a row."""
        tiles = self.line(f"udiv i64 {self.line(f'add i64 {pixels}, {self.width - 1}')}, {self.width}")
        last = self.line(f"sub i64 {pixels}, {self.width}")
        self.loop(0, tiles, lambda n, _: body(self.bounded("min", self.line(f"mul i64 {n}, {self.width}"), last)))


def _larger(x: Vector, y: Vector | float) -> Vector:
    return (x < y).choose(y, x)


def _smaller(x: Vector, y: Vector | float) -> Vector:
    return (x > y).choose(y, x)


def _within(x: Vector, low: float, high: Vector | float) -> Vector:
    return _smaller(_larger(x, low), high)


def _joined(vectors: Carried) -> Vector:
    """Put 1, 2 or 4 vectors end to end."""
    pairs = [x.part(range(2 * x.width), y) for x, y in zip(vectors[::2], vectors[1::2])]
    return _joined(pairs) if pairs else vectors[0]


def _narrowed(x: Vector, dtype: torch.dtype) -> Vector:
    return x if dtype is _FLOAT else _within(x, 0, 255).to(_INDEX).to(_BYTE)


def _read(f: _Kernel, row: Pointer, x: str, plane: str | None) -> Carried:
    if plane:
        return [f.row_of(row.at(x), channel, plane).load(f.width).to(_FLOAT) for channel in range(3)]
    pixels = row.at(x, 3).load(3 * f.width)
    return [pixels.part(range(channel, pixels.width, 3)).to(_FLOAT) for channel in range(3)]


def _write(f: _Kernel, row: Pointer, x: str, plane: str | None, colors: Carried) -> None:
    colors = [_narrowed(color, row.dtype) for color in colors]
    if plane:
        for channel, color in enumerate(colors):
            f.row_of(row.at(x), channel, plane).store(color)
    else:
        row.at(x, 3).store(_joined([*colors, colors[0]]).part(at % 3 * f.width + at // 3 for at in range(3 * f.width)))


def mapper(formula: Formula, old: Layout, new: Layout) -> Function:
    """Apply a formula to each pixel of some images. Bytes saturate, and round down."""
    f = _Kernel()
    source, target = f.next_pointer(old.dtype), f.next_pointer(new.dtype)
    images, height, width, old_image, old_row, old_plane, new_image, new_row, new_plane = f.next_sizes(9)

    def row(n: str | int, y: str | int) -> None:
        reading = f.row_of(f.row_of(source, n, old_image), y, old_row)
        writing = f.row_of(f.row_of(target, n, new_image), y, new_row)

        def tile(x: str) -> None:
            colors = formula(_read(f, reading, x, old_plane if old.in_planes else None), f.next_float)
            _write(f, writing, x, new_plane if new.in_planes else None, colors)

        f.across(width, tile)

    def image(n: str | int, _: Carried) -> None:
        f.loop(0, height, lambda y, _: row(n, y))

    f.loop(0, images, image)
    return f


def quotient(colors: Carried, number: Callable[[], Vector]) -> Carried:
    """Takes a mean and a spread for each channel in turn."""
    return [(color - number()) / number() for color in colors]


def line(colors: Carried, number: Callable[[], Vector]) -> Carried:
    """Takes a factor, and then an offset for each channel."""
    factor = number()
    return [color.call("fmuladd", factor, number()) for color in colors]


def mixture(colors: Carried, number: Callable[[], Vector]) -> Carried:
    """Takes an offset, and then a row of weights for each channel."""
    offset = number()
    return [reduce(lambda total, color: color.call("fmuladd", number(), total), colors, offset) for _ in colors]


def hsl(colors: Carried, number: Callable[[], Vector]) -> Carried:
    """Takes the turns, saturation, lightness and lift of ``shift_hsl``."""
    (red, green, blue), (turns, saturation, lightness, lift) = colors, [number() for _ in range(4)]
    high, low = reduce(_larger, colors), reduce(_smaller, colors)
    chroma, light = high - low, (high + low) * 0.5
    is_red, is_green = red.eq(high), green.eq(high)
    lead = is_red.choose(green - blue, is_green.choose(blue - red, red - green))
    sixths = is_red.choose(0, is_green.choose(red.like(2), 4)) + lead / _larger(chroma, 1e-6) + 6 * turns
    share = _within(chroma / _larger(255 - (2 * light - 255).call("fabs"), 1e-6) + saturation * (1 / 255), 0, 1)
    changes = saturation.ne(0) | lightness.ne(0)
    light = changes.choose(_within(light + lightness, 0, 255), light)
    chroma = changes.choose(share * (255 - (2 * light - 255).call("fabs")), chroma)
    distances = [(x - 6 * (x * (1 / 6) + 0.5).call("floor")).call("fabs") for x in (sixths, sixths - 2, sixths - 4)]
    return [light + chroma * (_within(2 - distance, 0, 1) - 0.5) + lift for distance in distances]


def adder(dtype: torch.dtype) -> Function:
    """Add up each column of each channel, into one row of floats."""
    f = _Kernel()
    source, totals, (height, width, stride) = f.next_pointer(dtype), f.next_pointer(_FLOAT), f.next_sizes(3)

    def tile(x: str) -> None:
        def add(y: str | int, sums: Carried) -> Carried:
            start = f.row_of(source.at(x, 3), y, stride)
            return [total + start.at(n, f.width).load(f.width).to(_FLOAT) for n, total in enumerate(sums)]

        for n, total in enumerate(f.loop(0, height, add, [f.number(0, _FLOAT, f.width)] * 3)):
            totals.at(x, 3).at(n, f.width).store(total)

    f.across(width, tile)
    return f


class _Axis:
    """Which old pixels each new one mixes: tables of places and weights, with a row for each tap."""

    def __init__(self, f: _Kernel, taps: int | None) -> None:
        self._places, self._weights = f.next_pointer(_INDEX), f.next_pointer(_FLOAT)
        self._f, self._taps, (self._count, self._length) = f, taps, f.next_sizes(2)

    def place(self, tap: str | int, at: str | int, further: int = 0) -> str:
        entry = self._f.row_of(self._places, tap, self._length).at(at).at(further)
        return self._f.line(f"zext i32 {self._f.line(f'load i32, ptr {entry.name}')} to i64")

    def weights(self, tap: str | int, at: str | int) -> Pointer:
        return self._f.row_of(self._weights, tap, self._length).at(at)

    def mixed(self, terms: Callable[[str | int], list[tuple[Vector, Vector]]], start: Carried) -> Carried:
        """Add each tap's values times their weights."""

        def add(sums: Carried, tap: str | int) -> Carried:
            return [value.call("fmuladd", weight, total) for (value, weight), total in zip(terms(tap), sums)]

        if self._taps:
            return reduce(add, range(self._taps), start)
        return self._f.loop(0, self._count, lambda tap, sums: add(sums, tap), start)


def resampler(dtype: torch.dtype, channels: int, taps: int | None, to_planes: bool) -> Function:
    """Mix old rows into one of floats, and its pixels into a new row. ``taps`` is their number, if they are adjacent.

    With ``to_planes``, the bytes go on through ``quotient`` into planes of float32.
    """
    f = _Kernel()
    source, target, mixed = (
        f.next_pointer(dtype),
        f.next_pointer(_FLOAT if to_planes else dtype),
        f.next_pointer(_FLOAT),
    )
    height, width, stride, first, span = f.next_sizes(5)
    down, across = _Axis(f, taps), _Axis(f, taps)
    columns, spanned, plane = (
        source.at(first, channels),
        mixed.at(first, channels),
        f.line(f"mul i64 {height}, {width}"),
    )
    quarter = f.width // 4  # across, each pixel gets four lanes

    def row(y: str | int, _: Carried) -> None:
        def old_row(tap: str | int) -> tuple[Pointer, Vector]:
            return f.row_of(columns, down.place(tap, y), stride), down.weights(tap, y).load(f.width, 0)

        def from_rows(x: str) -> None:
            def terms(tap: str | int) -> list[tuple[Vector, Vector]]:
                start, share = old_rows[tap] if isinstance(tap, int) else old_row(tap)
                return [(start.at(x, channels).at(n, f.width).load(f.width).to(_FLOAT), share) for n in range(channels)]

            for n, total in enumerate(down.mixed(terms, [f.number(-0.0, _FLOAT, f.width)] * channels)):
                spanned.at(x, channels).at(n, f.width).store(total)

        def from_columns(x: str) -> None:
            def terms(tap: str | int) -> list[tuple[Vector, Vector]]:
                start, listed = (mixed.at(tap, channels), 0) if taps else (mixed, tap)
                pixels = [start.at(across.place(listed, x, n)).load(4) for n in range(f.width)]
                shares, firsts = across.weights(tap, x).load(f.width), range(0, f.width, quarter)
                return [
                    (_joined(pixels[n : n + quarter]), shares.part(sorted([*range(n, n + quarter)] * 4)))
                    for n in firsts
                ]

            sums = across.mixed(terms, [f.number(0.5 if dtype is _BYTE else -0.0, _FLOAT, f.width)] * 4)
            if to_planes:
                colors = [_joined(sums).part(range(channel, 4 * f.width, 4)) for channel in range(3)]
                colors = [(color if taps else _within(color, 0, 255)).call("floor") for color in colors]
                _write(f, f.row_of(target, y, width), x, plane, quotient(colors, f.next_float))
            else:
                kept = _joined([_narrowed(total, dtype) for total in sums]).part(
                    n for n in range(4 * f.width) if n % 4 < channels
                )
                target.at(f.line(f"mul i64 {y}, {width}"), channels).at(x, channels).store(kept)

        old_rows = [old_row(tap) for tap in range(taps or 0)]
        f.across(span, from_rows)
        f.across(width, from_columns)

    f.loop(0, height, row)
    return f


def warper() -> Function:
    """Sample RGB bytes bilinearly, at places that stay within limits. It reads one pixel and one row past those.

    Its floats are, for across and then down, the factors of x and y, an offset and the limit.
    """
    f = _Kernel()
    source, target, (height, width, stride) = f.next_pointer(_BYTE), f.next_pointer(_BYTE), f.next_sizes(3)
    axes = [[f.next_float() for _ in range(4)] for _ in range(2)]

    def spread(index: str | int) -> Vector:
        return f.joined([str(index)], torch.int64).to(_INDEX).part([0] * f.width)

    def between(first: Vector, second: Vector, share: Vector) -> Vector:
        return (second - first).call("fmuladd", share, first)

    def row(y: str | int, _: Carried) -> None:
        def tile(x: str) -> None:
            xs = (spread(x) + f.joined(list(map(str, range(f.width))), _INDEX)).to(_FLOAT)
            places = [a * xs + b * spread(y).to(_FLOAT) + c for a, b, c, _ in axes]
            places = [_smaller((place > 0).choose(place, 0), axis[3]) for place, axis in zip(places, axes)]  # NaN too
            left, top = (place.to(_INDEX) for place in places)
            across, down = places[0] - left.to(_FLOAT), places[1] - top.to(_FLOAT)
            offsets = (top * spread(stride) + left * 3).to(torch.int64)
            corners = [source.at(offsets.element(n)) for n in range(f.width)]
            # A word from each end of two pixels' six bytes.
            words = [
                f.joined([f.line(f"load i32, ptr {x.at(below).at(at).name}, align 1") for x in corners], _INDEX)
                for below in (0, stride)
                for at in (0, 2)
            ]
            colors = []
            for channel in range(3):
                a, b, c, d = ((x >> 8 * (channel + n % 2) & 255).to(_FLOAT) for n, x in enumerate(words))
                colors.append(between(between(a, b, across), between(c, d, across), down) + 0.5)
            _write(f, target.at(f.line(f"mul i64 {y}, {width}"), 3), x, None, colors)

        f.across(width, tile)

    f.loop(0, height, row)
    return f
