"""The code of Cholesky factors and triangular solutions of small matrices, for each of which LAPACK takes microseconds.

Operands have the axes (*batch, rows, columns). A result's rows are contiguous.
"""

from collections.abc import Sequence

import torch

from mixtape.compile.backends.native.instructions import Factor, Layout, Solve
from mixtape.compile.backends.native.kernels import Axis, nest
from mixtape.compile.backends.native.llvm import Carried, Function, Pointer, Vector, lanes

LARGEST_SIDE = 32
Index = str | int


def _batch_axes(layouts: Sequence[Layout]) -> list[Axis]:
    sizes = layouts[-1].shape[:-2]
    return [Axis(size, tuple(x.strides[at] for x in layouts)) for at, size in enumerate(sizes)]


def _at(pointer: Pointer, layout: Layout, row: Index, column: Index) -> Pointer:
    return pointer.at(row, layout.strides[-2]).at(column, layout.strides[-1])


def write_solve(f: Function, kernel: Solve, layouts: Sequence[Layout], adds: bool) -> None:
    """Substitute row by row, with vectors along the right side's columns."""
    matrix, given, result = layouts
    side, columns = result.shape[-2:]
    across = Axis(columns, (0, given.strides[-1], 1), lanes(result.dtype))

    def tile(pointers: Sequence[Pointer], lengths: Sequence[int]) -> None:
        (a, b, x), width = pointers, lengths[-1]

        def place(number: Index) -> Index:
            return f.line(f"sub i64 {side - 1}, {number}") if kernel.is_upper else number

        def finish(i: Index, rest: Vector) -> None:
            _at(x, result, i, 0).store(rest if kernel.has_unit_diagonal else rest / _at(a, matrix, i, i).load(width, 0))

        def row(number: Index, carried: Carried) -> None:
            i = place(number)

            def less(earlier: Index, rest: Carried) -> Carried:
                j = place(earlier)
                return [rest[0] - _at(a, matrix, i, j).load(width, 0) * _at(x, result, j, 0).load(width)]

            finish(i, f.loop(0, number, less, [_at(b, given, i, 0).load(width, given.strides[-1])])[0])

        finish(first := place(0), _at(b, given, first, 0).load(width, given.strides[-1]))
        f.loop(1, side, row)

    nest(f, [*_batch_axes(layouts), across], tile)


def write_factor(f: Function, kernel: Factor, layouts: Sequence[Layout], adds: bool) -> None:
    """Each row of the factor is the matrix's, less multiples of the rows above it, over the root of its pivot."""
    matrix, result = layouts
    side, width = result.shape[-1], lanes(result.dtype)
    pieces = [(start, min(width, side - start)) for start in range(0, side, width)]

    def whole(pointers: Sequence[Pointer], lengths: Sequence[int]) -> None:
        a, u = pointers

        def given(i: Index) -> Carried:
            return [_at(a, matrix, i, start).load(size, matrix.strides[-1]) for start, size in pieces]

        def finish(i: Index, rests: Carried) -> None:
            for (start, _), rest in zip(pieces, rests):
                _at(u, result, i, start).store(rest)
            pivot = _at(u, result, i, i).load(1)
            f.require(pivot > 0)
            root, diagonal = pivot.call("sqrt"), f.joined([str(i)], torch.int64)
            for (start, size), rest in zip(pieces, rests):
                columns = f.joined([str(at) for at in range(start, start + size)], torch.int64)
                is_kept = columns >= diagonal.part([0] * size)
                _at(u, result, i, start).store(is_kept.choose(rest / root.part([0] * size), 0))

        def row(i: Index, carried: Carried) -> None:
            def less(j: Index, rests: Carried) -> Carried:
                return [
                    rest - _at(u, result, j, i).load(size, 0) * _at(u, result, j, start).load(size)
                    for (start, size), rest in zip(pieces, rests)
                ]

            finish(i, f.loop(0, i, less, given(i)))

        finish(0, given(0))
        f.loop(1, side, row)

    nest(f, _batch_axes(layouts), whole)
