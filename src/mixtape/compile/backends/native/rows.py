"""Kernels that look rows up and update them. Each is made for a width and a type of index, and any number of rows.

A kernel is given some words, and the positions among those of its addresses and then of its counts. It tells whether
it succeeded. It checks each index and length as it uses it, and one that updates a table checks them all first. Rows
are of float32, and lengths of int32.
"""

import ctypes
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

import torch

from mixtape.compile.backends.native.llvm import Carried, Function, Library, Pointer, Vector, lanes

Kernel = Callable[..., bool]
Index = str | int
Move = Callable[[Pointer], Pointer]
_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_void_p, ctypes.c_void_p)
_FLOAT, _INT, _LONG = torch.float32, torch.int32, torch.int64
_ROWS_AHEAD, _MOST_PARTS = 16, 16  # the parts of a row that are added up in registers at once


class _Writer(Function):
    """A kernel with operands of these types, and then ``counts``."""

    def __init__(self, types: Sequence[torch.dtype], counts: int, width: int = 1) -> None:
        super().__init__("rows", types)
        self.counts = [self.word(len(types) + at).load(1) for at in range(counts)]
        self.width, self.lanes = width, lanes(_FLOAT)

    def word(self, position: Index) -> Pointer:
        """Find one of the arguments."""
        return Pointer(self, "%words", _LONG).at(Pointer(self, "%row", _LONG).at(position).load(1).element(0))

    def _operand(self, position: int) -> str:
        return self.line(f"load ptr, ptr {self.word(position).name}")

    def text(self) -> str:
        head = 'define zeroext i1 @rows(ptr %words, ptr %row) nounwind "prefer-vector-width"="512" {'
        return "\n".join([head, *self._lines[1:], "ret i1 true", "failed:", "ret i1 false", "}"])

    def compiled(self) -> Kernel:
        library = Library.of([self])
        function = _SIGNATURE(library.address("rows"))
        function.library = library  # type: ignore[attr-defined]  # which owns the code
        return function

    def long(self, value: Index) -> Vector:
        return self.joined([str(value)], _LONG)

    def each(
        self, start: Vector | None, stop: Vector, body: Callable[[Index, Carried], Carried | None], *carried: Vector
    ) -> Carried:
        """Loop over a range that may be empty."""
        first, last = (start or self.long(0)).element(0), stop.element(0)
        before, after = self._block, self.loop(first, last, body, carried)
        names = [
            self.line(f"phi {x.type} [{x.name}, %{before}], [{y.name}, %{self._latch}]") for x, y in zip(carried, after)
        ]
        return [Vector(self, name, x.dtype, x.width) for name, x in zip(names, carried)]

    def _begin(self, label: str) -> None:
        self._latch = self._block  # where a loop's last round came from
        super()._begin(label)

    def checked(self, indices: Pointer, at: Index, size: Vector) -> str:
        """Read an index, which must be in ``range(size)``."""
        index = indices.at(at).load(1).to(_LONG)
        self.require((index >= 0) & (index < size))
        return index.element(0)

    def check_all(self, indices: Pointer, count: Vector, size: Vector) -> None:
        def check(at: Index, carried: Carried) -> None:
            self.checked(indices, at, size)

        self.each(None, count, check)

    def prefetch(self, table: Pointer, indices: Pointer, at: Index, count: Vector) -> None:
        """Fetch a row that is needed soon. That is harmless whatever the index."""
        ahead = self.long(at) + _ROWS_AHEAD
        index = indices.at((ahead < count).choose(ahead, self.long(at)).element(0)).load(1).to(_LONG)
        row = table.at((index * self.width).element(0))
        for start in range(0, min(self.width, 128), 16):
            row.at(start).prefetch()

    def parts(self, body: Callable[[Move, int], object]) -> None:
        """Write ``body(move, size)`` for each register's worth of a row, to which ``move`` takes a row's start."""
        self.tiles(self.width, self.lanes, lambda number, size: body(lambda x: x.at(number, self.lanes), size))

    def elements(self, count: Vector, body: Callable[[Move, int], None]) -> None:
        """Do as ``parts`` does, for any number of elements."""
        whole = count >> (self.lanes.bit_length() - 1)
        self.each(None, whole, lambda at, _: body(lambda x: x.at(at, self.lanes), self.lanes))
        self.each(whole * self.lanes, count, lambda at, _: body(lambda x: x.at(at), 1))

    def segments(self, lengths: Pointer, body: Callable[[Index, Vector, Vector], object]) -> None:
        """Write ``body(number, start, stop)`` for each segment. The first counts are of these, and of their rows."""
        count, total = self.counts[:2]

        def segment(number: Index, carried: Carried) -> Carried:
            (start,) = carried
            stop = start + lengths.at(number).load(1).to(_LONG)
            self.require((start <= stop) & (stop <= total))
            body(number, start, stop)
            return [stop]

        self.require(self.each(None, count, segment, self.long(0))[0].eq(total))


def _repeated(scalar: Vector, size: int) -> Vector:
    return scalar.part([0] * size)


def _inverse_length(start: Vector, stop: Vector) -> Vector:
    return 1 / (stop - start).to(_FLOAT).call("maxnum", 1)


def _sum_of_products(f: _Writer, first: Pointer, second: Pointer, decay: Vector | None = None) -> Vector:
    """Give the dot product of two rows or, with a ``decay``, the squared norm of ``first + decay * second``."""

    def products(at: Index, size: int) -> Vector:
        a, b = (x.at(at, f.lanes).load(size) for x in (first, second))
        return a * b if decay is None else (x := b.call("fmuladd", _repeated(decay, size), a)) * x

    whole, rest = divmod(f.width, f.lanes)
    zeros = [f.number(0, _FLOAT, f.lanes)]
    sums = [*f.loop(0, whole, lambda at, held: [held[0] + products(at, f.lanes)], zeros)] if whole else []
    total = f.number(0, _FLOAT, 1)
    for vector in [*sums, *([products(whole, rest)] if rest else [])]:
        call = f.call("float", f"llvm.vector.reduce.fadd.v{vector.width}f32", ["float 0.0", vector])
        total += f.joined([f.line(call.replace("call", "call reassoc", 1))], _FLOAT)
    return total


@lru_cache(maxsize=256)
def bags(width: int, index: torch.dtype, mean: bool, weighted: bool) -> Kernel:
    """``(result, table, indices, lengths, weights, segments, ids, table's rows)`` sums or averages each segment."""
    f = _Writer([_FLOAT, _FLOAT, index, _INT, _FLOAT], 3, width)
    (result, table, indices, lengths, weights), (_, count, size) = f.operands, f.counts
    block = _MOST_PARTS * f.lanes

    def segment(number: Index, start: Vector, stop: Vector) -> None:
        def columns(tile: Index, length: int) -> None:
            cuts = [(at, min(f.lanes, length - at)) for at in range(0, length, f.lanes)]

            def add(at: Index, sums: Carried) -> Carried:
                row = table.at(f.checked(indices, at, size), width).at(tile, block)
                f.prefetch(table, indices, at, count)
                terms = [row.at(column).load(n) for column, n in cuts]
                if weighted:
                    return [x.call("fmuladd", weights.at(at).load(x.width, 0), y) for x, y in zip(terms, sums)]
                return [x + y for x, y in zip(terms, sums)]

            for (column, n), total in zip(cuts, f.each(start, stop, add, *[f.number(0, _FLOAT, n) for _, n in cuts])):
                value = total * _repeated(_inverse_length(start, stop), n) if mean else total
                result.at(number, width).at(tile, block).at(column).store(value)

        f.tiles(width, block, columns)

    f.segments(lengths, segment)
    return f.compiled()


@lru_cache(maxsize=256)
def spread(width: int, mean: bool, weighted: bool) -> Kernel:
    """``(result, values, lengths, weights, segments, ids)`` gives each id its segment's row of the values."""
    f = _Writer([_FLOAT, _FLOAT, _INT, _FLOAT], 2, width)
    result, values, lengths, weights = f.operands

    def segment(number: Index, start: Vector, stop: Vector) -> None:
        def copy(at: Index, carried: Carried) -> None:
            source, target = values.at(number, width), result.at(at, width)
            factor = weights.at(at).load(1) if weighted else _inverse_length(start, stop) if mean else None
            f.parts(lambda to, n: to(target).store(to(source).load(n) * (_repeated(factor, n) if factor else 1)))

        f.each(start, stop, copy)

    f.segments(lengths, segment)
    return f.compiled()


@lru_cache(maxsize=256)
def bag_products(width: int, index: torch.dtype) -> Kernel:
    """``(result, values, table, indices, lengths, segments, ids, table's rows)``: each id's row times its segment's."""
    f = _Writer([_FLOAT, _FLOAT, _FLOAT, index, _INT], 3, width)
    result, values, table, indices, lengths = f.operands

    def segment(number: Index, start: Vector, stop: Vector) -> None:
        def multiply(at: Index, carried: Carried) -> None:
            row = table.at(f.checked(indices, at, f.counts[2]), width)
            result.at(at).store(_sum_of_products(f, row, values.at(number, width)))

        f.each(start, stop, multiply)

    f.segments(lengths, segment)
    return f.compiled()


@lru_cache(maxsize=256)
def gather(width: int, index: torch.dtype) -> Kernel:
    """``(result, table, indices, ids, table's rows)`` copies rows."""
    f = _Writer([_FLOAT, _FLOAT, index], 2, width)
    (result, table, indices), (count, size) = f.operands, f.counts

    def copy(at: Index, carried: Carried) -> None:
        source, target = table.at(f.checked(indices, at, size), width), result.at(at, width)
        f.prefetch(table, indices, at, count)
        f.parts(lambda to, n: to(target).store(to(source).load(n)))

    f.each(None, count, copy)
    return f.compiled()


def _updating(f: _Writer, tables: Sequence[Pointer], indices: Pointer, body: Callable[[str, Index], object]) -> Kernel:
    """Finish a kernel with ``body(row, position)`` for each index in turn. The counts are of those, and of rows."""
    count, size = f.counts

    def update(at: Index, carried: Carried) -> None:
        for table in tables:
            f.prefetch(table, indices, at, count)
        body(f.checked(indices, at, size), at)

    f.check_all(indices, count, size)
    f.each(None, count, update)
    return f.compiled()


def _add_scaled(target: Pointer, source: Pointer, factor: Vector, size: int) -> None:
    target.store(source.load(size).call("fmuladd", _repeated(factor, size), target.load(size)))


@lru_cache(maxsize=256)
def scatter_add(width: int, index: torch.dtype) -> Kernel:
    """``(table, indices, values, factor, ids, table's rows)`` adds ``factor * values`` to rows."""
    f = _Writer([_FLOAT, index, _FLOAT, _FLOAT], 2, width)
    table, indices, values, factor = *f.operands[:3], f.operands[3].load(1)

    def add(row: str, at: Index) -> None:
        f.parts(lambda to, n: _add_scaled(to(table.at(row, width)), to(values.at(at, width)), factor, n))

    return _updating(f, [table], indices, add)


@lru_cache(maxsize=256)
def adagrad(width: int, index: torch.dtype, row_wise: bool, epsilon: float, weight_decay: float) -> Kernel:
    """``(table, sums, indices, gradient, rate, ids, table's rows)`` adds Adagrad's steps to rows, one after another."""
    f = _Writer([_FLOAT, _FLOAT, index, _FLOAT, _FLOAT], 2, width)
    (table, sums, indices, gradient), rate = f.operands[:4], f.operands[4].load(1)

    def step(row: str, at: Index) -> None:
        weights, grads, shared = table.at(row, width), gradient.at(at, width), rate
        if row_wise:
            decay = f.number(weight_decay, _FLOAT, 1) if weight_decay else None
            total = sums.at(row).load(1) + _sum_of_products(f, grads, weights if decay else grads, decay) / width
            sums.at(row).store(total)
            shared = rate / (total.call("sqrt") + epsilon)

        def part(to: Move, size: int) -> None:
            weight, grad = to(weights).load(size), to(grads).load(size)
            grad = weight.call("fmuladd", weight_decay, grad) if weight_decay else grad
            change = grad * _repeated(shared, size)
            if not row_wise:
                place = to(sums.at(row, width))
                place.store(squares := grad.call("fmuladd", grad, place.load(size)))
                change /= squares.call("sqrt") + epsilon
            to(weights).store(weight + change)

        f.parts(part)

    return _updating(f, [table] if row_wise else [table, sums], indices, step)


@lru_cache(maxsize=256)
def zeros_for(width: int, index: torch.dtype) -> Kernel:
    """``(table, indices, ids, least, most, count)`` clears the rows up to the greatest index, and sets their count."""
    f = _Writer([_FLOAT, index], 3, width)
    (table, indices), (count, least, most) = f.operands, f.counts

    def needed(at: Index, carried: Carried) -> Carried:
        end = f.long(f.checked(indices, at, most)) + 1
        return [(end > carried[0]).choose(end, carried[0])]

    def clear(row: Index, carried: Carried) -> None:
        f.parts(lambda to, n: to(table.at(row, width)).store(f.number(0, _FLOAT, n)))

    (found,) = f.each(None, count, needed, least)
    f.each(None, found, clear)
    f.word(5).store(found)
    return f.compiled()


@lru_cache(maxsize=2)
def distinct(index: torch.dtype) -> Kernel:
    """``(values, places, indices, order, ids, count)`` lists and counts the distinct indices, given their sorted order.

    ``places`` gets the position of each index among the ``values``.
    """
    f = _Writer([index, _INT, index, _LONG], 1)
    (values, places, indices, order), (count,) = f.operands, f.counts

    def note(at: Index, carried: Carried) -> Carried:
        last, before = carried
        position = f.checked(order, at, count)
        value = indices.at(position).load(1)
        last += (value.ne(before) | (last < 0)).to(_LONG)
        values.at(last.element(0)).store(value)
        places.at(position).store(last)
        return [last, value]

    f.word(5).store(f.each(None, count, note, f.long(-1), f.number(0, index, 1))[0] + 1)
    return f.compiled()


@cache
def weighted_sum() -> Kernel:
    """``(target, its weight, term, its weight, elements)`` replaces the target with the sum."""
    f = _Writer([_FLOAT] * 4, 1)
    (target, term), (size,) = f.operands[::2], f.counts
    kept, factor = (x.load(1) for x in f.operands[1::2])

    def add(to: Move, n: int) -> None:
        old = to(target).load(n) * _repeated(kept, n)
        to(target).store(to(term).load(n).call("fmuladd", _repeated(factor, n), old))

    f.elements(size, add)
    return f.compiled()


@lru_cache(maxsize=16)
def momentum(kept: float, nesterov: bool) -> Kernel:
    """``(gradient, moment, weights, rate, elements)`` subtracts a step, which then replaces the gradient."""
    f = _Writer([_FLOAT] * 4, 1)
    (gradient, moment, weights), rate = f.operands[:3], f.operands[3].load(1)

    def update(to: Move, n: int) -> None:
        scaled = to(gradient).load(n) * _repeated(rate, n)
        moved = to(moment).load(n).call("fmuladd", kept, scaled)
        step = moved.call("fmuladd", kept, scaled) if nesterov else moved
        to(moment).store(moved)
        to(gradient).store(step)
        to(weights).store(to(weights).load(n) - step)

    f.elements(f.counts[0], update)
    return f.compiled()


@cache
def copy_words() -> Kernel:
    """``(target, count, *words)`` writes the words one after another."""
    f = _Writer([_LONG], 1)
    f.each(None, f.counts[0], lambda at, _: f.operands[0].at(at).store(f.word((f.long(at) + 2).element(0)).load(1)))
    return f.compiled()
