"""The machine code of the 8-bit kernels.

A layer's tile is a few pixels by a block of filters, summed in registers. A table says where each *tap* of a pixel's
window starts: a tap is a pixel's channels or, if those are few, a row of the window. One outside the image reads a row
of padding.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial, reduce
from typing import Generic, NamedTuple, TypeVar

import torch

from mixtape.compile.backends.native.llvm import Carried, Function, Library, Pointer, Vector, processor
from mixtape.kernels import int8

OUTSIDE = 2**62  # in a table of taps
QUAD = 4  # the bytes whose products go into one sum
POOLED_BYTES, ROUNDED_PIXELS, PIECES_A_TASK = 32, 16, 64
_LINE = 16  # quads in a line of the cache
_BYTES, _WORDS, _FLOATS = torch.uint8, torch.int64, torch.float32
_AVX512_NAMES = {"pmadd.ub.sw": "pmaddubs.w", "pmadd.wd": "pmaddw.d"}
Scalar = int | str
Size = TypeVar("Size", int, str)


class Instructions(NamedTuple):
    """How many sums a register holds, and whether VNNI adds to them."""

    lanes: int
    has_vnni: bool


@cache
def instructions() -> Instructions | None:
    """Choose the instructions that the weights were rounded for. None if there are none, or oneDNN has AMX."""
    cpu, limit = processor(), int8.pair_limit()
    features = set(cpu.features.split(","))
    has_vnni = limit != int8.SAFE_PAIR
    if limit is None or cpu.vector_bytes < 32 or "+amx-int8" in features:
        return None
    return (
        None
        if has_vnni and not features & {"+avx512vnni", "+avxvnni"}
        else Instructions(cpu.vector_bytes // QUAD, has_vnni)
    )


class Tile(NamedTuple):
    """All that the code of a layer depends on."""

    instructions: Instructions
    pixels: int
    vectors: int
    quads: int  # in each round of the innermost loop
    adds_fours: bool  # whether the weights let a round's two quads be added in 16 bits
    result: torch.dtype
    addend: torch.dtype | None


class Sizes(NamedTuple, Generic[Size]):
    """What the code of a layer reads from memory: numbers, or their names there."""

    pixels: Size
    image_pixels: Size
    data_bytes: Size
    image_bytes: Size
    filters: Size
    blocks: Size
    taps: Size
    quads: Size
    tiles: Size
    task_tiles: Size
    least: Size
    zero: Size  # the data's level of it


class _Code(Function):
    """A kernel with arithmetic on positions, which are never negative."""

    def __init__(self, *types: torch.dtype) -> None:
        super().__init__("kernel", types)

    def words(self, place: Pointer, count: int) -> list[str]:
        return [place.at(at).load(1).element(0) for at in range(count)]

    def scalar(self, operation: str, a: Scalar, b: Scalar) -> str:
        if operation == "min":
            return self.line(self.call("i64", "llvm.umin.i64", [f"i64 {a}", f"i64 {b}"]))
        return self.line(f"{operation} i64 {a}, {b}")

    def over_pieces(self, count: str, body: Callable[[Scalar, Carried], None]) -> None:
        """Loop over the pieces of this thread's tasks."""
        first, end = (self.scalar("mul", task, PIECES_A_TASK) for task in ("%first", "%last"))
        self.loop(first, self.scalar("min", end, count), body)

    def if_below(self, at: str, end: Scalar, start: Pointer, otherwise: str) -> Pointer:
        choice = f"select i1 {self.scalar('icmp ult', at, end)}, ptr {start.at(at).name}, ptr {otherwise}"
        return start._replace(name=self.line(choice))

    def fetch(self, place: Pointer) -> None:
        self.say(self.call("void", "llvm.prefetch.p0", [f"ptr {place.name}", "i32 0", "i32 2", "i32 1"]))

    def greater(self, a: Vector, b: Vector, dtype: torch.dtype) -> Vector:
        return a.made(self.call(a.type, f"llvm.{'s' if dtype.is_signed else 'u'}max.v{a.width}i8", [a, b]))

    def widened(self, levels: Vector, dtype: torch.dtype) -> Vector:
        return levels.made(f"{'s' if dtype.is_signed else 'z'}ext {levels} to <{levels.width} x i32>", torch.int32)

    def x86(self, name: str, bits: int, *operands: tuple[int, Vector]) -> Vector:
        """Apply an instruction to registers, which it sees as elements of some bits, as it does its result."""
        like, size = operands[0][1], 32 * operands[0][1].width
        name = f"llvm.x86.avx2.{name}" if size == 256 else f"llvm.x86.avx512.{_AVX512_NAMES.get(name, name)}.512"
        seen = [f"<{size // n} x i{n}> {self.line(f'bitcast {x} to <{size // n} x i{n}>')}" for n, x in operands]
        kind = f"<{size // bits} x i{bits}>"
        return like.made(f"bitcast {kind} {self.line(self.call(kind, name, seen))} to {like.type}")

    def nearest(self, value: Vector) -> Vector:
        """Round floats to integers, halves to even ones."""
        zeros = self.number(0, torch.int32, value.width)
        if value.width == 8:
            return zeros.made(self.call(zeros.type, "llvm.x86.avx.cvt.ps2dq.256", [value]))
        return zeros.made(self.call(zeros.type, "llvm.x86.avx512.mask.cvtps2dq.512", [value, zeros, "i16 -1", "i32 4"]))


class _Layer(_Code):
    """Its factors are the greatest level and the addend's step, and then a scale and a bias for each filter."""

    def __init__(self, tile: Tile) -> None:
        result = _BYTES if tile.result in int8.NARROW else tile.result
        super().__init__(_BYTES, result, _BYTES, _WORDS, _WORDS, _BYTES, torch.int32, torch.int32, _FLOATS)
        self.data, self.result, self.addend, sizes, self.table = self.operands[:5]
        self.padding, self.weights, self.starts, self.factors = self.operands[5:]
        self.tile, self.lanes, self.n = tile, tile.instructions.lanes, Sizes(*self.words(sizes, len(Sizes._fields)))
        self.block = self.lanes * tile.vectors
        self.nowhere = self.line(f"alloca [{self.block} x float]")  # for the last tile's pixels past the end
        self.loop("%first", "%last", self._task)

    def _task(self, task: Scalar, _: Carried) -> None:
        first = self.scalar("mul", self.scalar("udiv", task, self.n.blocks), self.n.task_tiles)
        end = self.scalar("min", self.scalar("add", first, self.n.task_tiles), self.n.tiles)
        block = self.scalar("urem", task, self.n.blocks)
        self.loop(first, end, lambda tile, _: self._tile(tile, self.scalar("sub", tile, first), block))

    def _vectors(self, place: Pointer) -> list[Vector]:
        return [place.at(j, self.lanes).load(self.lanes) for j in range(self.tile.vectors)]

    def _add_products(self, total: Vector, levels: Sequence[Vector], weights: Sequence[Vector]) -> Vector:
        """Add the products of one quad or, in 16 bits at first, of two."""
        if self.tile.instructions.has_vnni:
            name = f"llvm.x86.avx512.vpdpbusd.{32 * self.lanes}"
            total = total.made(self.call(total.type, name, [total, *levels, *weights]))
        else:
            pairs, *others = (self.x86("pmadd.ub.sw", 16, (8, x), (8, w)) for x, w in zip(levels, weights))
            for other in others:
                words = f"<{2 * self.lanes} x i16>"
                a, b = (self.line(f"bitcast {x} to {words}") for x in (pairs, other))
                pairs = pairs.made(f"bitcast {words} {self.line(f'add {words} {a}, {b}')} to {pairs.type}")
            total += self.x86("pmadd.wd", 32, (16, pairs), (16, pairs.like(0x10001)))
        # This empty instruction keeps LLVM from regrouping the sums, for which there are no registers.
        return total.made(f'call {total.type} asm sideeffect "", "=v,0"({total})')

    def _tile(self, index: Scalar, in_task: str, block: str) -> None:
        n, tile, scalar = self.n, self.tile, self.scalar
        pixel, steps = scalar("mul", index, tile.pixels), scalar("mul", n.taps, n.quads)
        image = scalar("mul", scalar("udiv", pixel, n.image_pixels), n.image_bytes)
        places = self.table.at(scalar("urem", pixel, n.image_pixels))
        weights = self.weights.at(scalar("mul", block, steps), self.block)
        # Each tile fetches the next one's results, and a part of the next block's weights: a line in each round.
        part = scalar("urem", in_task, self.block * tile.quads // _LINE)
        coming = weights.at(steps, self.block).at(scalar("mul", part, steps), _LINE // tile.quads)
        column = scalar("mul", block, self.block)
        results = [
            scalar("add", scalar("mul", scalar("add", pixel, row), n.filters), column) for row in range(tile.pixels)
        ]
        for at in results:
            (self.addend if tile.addend else self.result).at(at).at(n.filters, tile.pixels).prefetch()

        rounds = scalar("udiv", n.quads, tile.quads)
        skipped = self.line(f"select i1 {scalar('icmp eq', n.zero, 0)}, i64 {OUTSIDE}, i64 0")

        def tap(at: Scalar, sums: Carried) -> Carried:
            offsets = self.words(places.at(scalar("mul", at, scalar("add", n.image_pixels, tile.pixels))), tile.pixels)
            starts = [
                self.if_below(scalar("add", image, x), n.data_bytes, self.data, self.padding.name) for x in offsets
            ]
            rows, before = [start._replace(dtype=torch.int32) for start in starts], scalar("mul", at, n.quads)
            columns, fetched = weights.at(before, self.block), coming.at(before, _LINE // tile.quads)
            following = rows[-1].at(n.quads, tile.pixels + 1)

            def quads(index: Scalar, sums: Carried) -> Carried:
                self.fetch(fetched.at(index, _LINE))
                self.fetch(following.at(index, 4 * tile.quads))
                first = columns.at(index, tile.quads * self.block)
                for group in [range(2)] if tile.adds_fours else [[quad] for quad in range(tile.quads)]:
                    own, totals = list(zip(*[self._vectors(first.at(quad, self.block)) for quad in group])), iter(sums)
                    levels = (
                        [row.at(index, tile.quads).at(q).load(self.lanes, stride=0) for q in group] for row in rows
                    )
                    sums = [self._add_products(next(totals), x, column) for x in levels for column in own]
                return sums

            # Zeros add nothing, so one round does for a tap that has only those.
            is_empty = scalar("icmp uge", reduce(partial(scalar, "and"), offsets, skipped), OUTSIDE)
            return self.loop(0, self.line(f"select i1 {is_empty}, i64 1, i64 {rounds}"), quads, sums)

        sums = self.loop(0, n.taps, tap, self._vectors(self.starts.at(column)) * tile.pixels)
        for row, at in enumerate(results):
            self._finish(sums[row * tile.vectors :][: tile.vectors], column, at)

    def _finish(self, sums: Sequence[Vector], column: str, at: str) -> None:
        """Scale a pixel's sums, add to them, and store them."""
        end, factors = self.scalar("mul", self.n.pixels, self.n.filters), self.factors.at(self.lanes).at(column)
        most, addend_step = (self.factors.at(i).load(self.lanes, stride=0) for i in range(2))
        terms = zip(sums, self._vectors(factors), self._vectors(factors.at(self.n.filters)))
        values = [total.to(_FLOATS).call("fmuladd", scale, bias) for total, scale, bias in terms]
        if self.tile.addend is not None:
            others = self._vectors(self.if_below(at, end, self.addend, self.nowhere))
            others = [self.widened(x, self.tile.addend).to(_FLOATS) for x in others]
            values = [other.call("fmuladd", addend_step, value) for other, value in zip(others, values)]
        result = self.if_below(at, end, self.result, self.nowhere)
        if self.tile.result in int8.NARROW:
            return result.store(self._packed([self.nearest((most < x).choose(most, x)) for x in values]))
        for j, value in enumerate(values):
            result.at(j, self.lanes).store(value)

    def _packed(self, whole: list[Vector]) -> Vector:
        a, b, c, d = (whole * QUAD)[:QUAD]
        halves = [(16, self.x86("packssdw", 16, (32, x), (32, y))) for x, y in ((a, b), (c, d))]
        packed = self.x86("packsswb" if self.tile.result.is_signed else "packuswb", 8, *halves)
        packed = packed.part(
            j + i for j in range(len(whole)) for i in range(0, self.lanes, QUAD)
        )  # each 128 bits apart
        levels = Vector(self, self.line(f"bitcast {packed} to <{self.block} x i8>"), _BYTES, self.block)
        least = self.joined([self.line(f"trunc i64 {self.n.least} to i8")], _BYTES).part([0] * self.block)
        return self.greater(levels, least, self.tile.result)


@cache
def layer(tile: Tile) -> Library:
    """Compile a layer. It takes the data, the result, the addend, and then what ``NativeFilters`` lays out."""
    return Library.of([_Layer(tile)])


@cache
def pooling(dtype: torch.dtype, averages: bool) -> Library:
    """Compile the maxima or averages of windows. It takes data, result, sizes, a table of taps and the padding."""
    f = _Code(_BYTES, _BYTES, _WORDS, _WORDS, _BYTES)
    data, result, sizes, table, padding = f.operands
    pixels, image_pixels, image_bytes, channels, taps = f.words(sizes, 5)

    def pixel(at: Scalar, _: Carried) -> None:
        image = data.at(f.scalar("mul", f.scalar("udiv", at, image_pixels), image_bytes))
        places, own = table.at(f.scalar("urem", at, image_pixels)), result.at(f.scalar("mul", at, channels))

        def piece(index: Scalar, _: Carried) -> None:
            start = f.scalar("min", f.scalar("mul", index, POOLED_BYTES), f.scalar("sub", channels, POOLED_BYTES))

            def tap(number: Scalar, most: Carried) -> Carried:
                (offset,) = f.words(places.at(f.scalar("mul", number, image_pixels)), 1)
                found = f.if_below(offset, image_bytes, image, padding.name).at(start).load(POOLED_BYTES)
                return [most[0] + f.widened(found, dtype) if averages else f.greater(most[0], found, dtype)]

            first = f.number(0, torch.int32, POOLED_BYTES) if averages else padding.load(POOLED_BYTES)
            (total,) = f.loop(0, taps, tap, [first])
            if averages:
                count = f.joined([taps], _WORDS).to(_FLOATS).part([0] * POOLED_BYTES)
                total = (total.to(_FLOATS) / count).call("rint").to(torch.int32)
            own.at(start).store(total)

        f.loop(0, f.scalar("udiv", f.scalar("add", channels, POOLED_BYTES - 1), POOLED_BYTES), piece)

    f.over_pieces(pixels, pixel)
    return Library.of([f])


@cache
def rounding(dtype: torch.dtype, channels: int) -> Library:
    """Compile ``int8.rounded`` of planes, with the channels put last. It takes data, result, sizes and factors."""
    f, width, top = _Code(_FLOATS, _BYTES, _WORDS, _FLOATS), ROUNDED_PIXELS, torch.iinfo(dtype).max
    data, result, sizes, factors = f.operands
    (pieces, image_pieces, pixels), (step, low) = f.words(sizes, 3), (factors.at(i).load(width, 0) for i in range(2))

    def rounded(x: Vector) -> Vector:
        x = x / step + x.like(0.5).call("copysign", x) if dtype.is_signed else (x - low) / step + 0.5
        x = (x > top).choose(top, (x < -top * dtype.is_signed).choose(-top * dtype.is_signed, x))
        return x.eq(x).choose(x, 0).to(torch.int32).to(_BYTES)

    def piece(index: Scalar, _: Carried) -> None:
        image = f.scalar("mul", f.scalar("udiv", index, image_pieces), f.scalar("mul", pixels, channels))
        start = f.scalar(
            "min", f.scalar("mul", f.scalar("urem", index, image_pieces), width), f.scalar("sub", pixels, width)
        )
        a, b, c, d = ([rounded(data.at(image).at(pixels, c).at(start).load(width)) for c in range(channels)] * QUAD)[
            :QUAD
        ]
        order = [channel * width + at for at in range(width) for channel in range(channels)]
        result.at(image).at(start, channels).store(a.part(range(2 * width), b).part(order, c.part(range(2 * width), d)))

    f.over_pieces(pieces, piece)
    return Library.of([f])
