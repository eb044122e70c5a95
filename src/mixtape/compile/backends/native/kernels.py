"""The code of elementwise kernels, reductions, gathers and scatters, for one set of layouts."""

import ast
import math
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import NamedTuple

import torch

from mixtape.compile.backends.native import formulas
from mixtape.compile.backends.native.instructions import Apply, Check, Expression, Indexed, Layout, Map, Number, Operand
from mixtape.compile.backends.native.llvm import Carried, Function, Pointer, Vector, lanes

_SUMMED_AT_ONCE = 256
_REDUCERS: dict[str, Callable[[Vector, Vector], Vector]] = {
    "sum": Vector.__add__,
    "max": formulas.maximum,
    "min": formulas.minimum,
}


class Axis(NamedTuple):
    """What one loop of a kernel walks along, ``tile`` elements at a time."""

    size: int
    strides: tuple[int, ...]  # of each operand, the result last
    tile: int = 1


def _axes(layouts: Sequence[Layout]) -> list[Axis]:
    """List the axes, the widest steps first, and join neighbours that every operand walks as one."""
    axes = [Axis(size, tuple(x.strides[at] for x in layouts)) for at, size in enumerate(layouts[-1].shape) if size > 1]
    joined: list[Axis] = []
    for axis in sorted(axes, key=lambda axis: (-axis.strides[-1], -sum(axis.strides))):
        if joined and joined[-1].strides == tuple(stride * axis.size for stride in axis.strides):
            axis = Axis(joined.pop().size * axis.size, axis.strides)
        joined.append(axis)
    return joined or [Axis(1, (1,) * len(layouts))]


def moved(pointers: Sequence[Pointer], index: str | int, axis: Axis) -> list[Pointer]:
    """Go on by ``index`` tiles."""
    return [pointer.at(index, stride * axis.tile) for pointer, stride in zip(pointers, axis.strides)]


def nest_indices(
    f: Function, axes: Sequence[Axis], body: Callable[[list[str | int], list[int]], None], as_tasks: bool = True
) -> None:
    """Write ``body(indices, lengths)`` for each tile. The first loop that threads can share evenly makes the tasks."""
    counts = [-(-axis.size // axis.tile) for axis in axes]
    tasks = max(range(len(axes)), key=lambda at: min(counts[at] * (4 - 3 * (counts[at] % 2)), 13), default=0)

    def level(indices: list[str | int], lengths: list[int]) -> None:
        if (depth := len(indices)) == len(axes):
            return body(indices, lengths)
        f.tiles(
            axes[depth].size,
            axes[depth].tile,
            lambda i, n: level([*indices, i], [*lengths, n]),
            as_tasks and depth == tasks,
        )

    level([], [])


def nest(
    f: Function, axes: Sequence[Axis], body: Callable[[Sequence[Pointer], list[int]], None], as_tasks: bool = True
) -> None:
    """Write ``body(pointers, lengths)`` for each tile."""

    def at(indices: list[str | int], lengths: list[int]) -> None:
        body(reduce(lambda pointers, pair: moved(pointers, *pair), zip(indices, axes), f.operands), lengths)

    nest_indices(f, axes, at, as_tasks)


def finish(value: Vector, epilogue: Expression, spots: Sequence[tuple[Pointer, int]], adds: bool) -> Vector:
    """Apply an epilogue. ``spots`` are the places and strides of its further operands, and then of the result."""
    *others, old = [partial(pointer.load, value.width, stride) for pointer, stride in spots]
    value = computed(epilogue, [value, *[load() for load in others]], value.function, value.width).to(
        spots[-1][0].dtype
    )
    return old() + value if adds else value


def computed(expression: Expression, inputs: Sequence[Vector], f: Function, width: int) -> Vector:
    """Write an expression of these vectors."""
    if isinstance(expression, Operand):
        return inputs[expression.position]
    if isinstance(expression, Number):
        is_special = expression.text.lstrip("-") in ("inf", "nan")
        return f.number(
            float(expression.text) if is_special else ast.literal_eval(expression.text), expression.dtype, width
        )
    arguments = [
        computed(each, inputs, f, width).to(expression.working) if isinstance(each, tuple) else each
        for each in expression.arguments
    ]
    return formulas.FORMULAS[expression.name](*arguments).to(expression.result)


def size_of(expression: Expression | str | bool | None) -> int:
    """Estimate an expression's instructions."""
    if not isinstance(expression, Apply):
        return 0
    return formulas.length_of(expression.name) + sum(map(size_of, expression.arguments))


def cost_of(kernel: Map, layouts: Sequence[Layout]) -> int:
    """Estimate a kernel's time, in multiplications of a product."""
    return math.prod(layouts[-1].shape) * (3 * len(layouts) + 2 * size_of(kernel.expression))


def across(vector: Vector, combine: Callable[[Vector, Vector], Vector]) -> Vector:
    """Reduce a vector to one element, by halves."""
    leftovers = []
    while vector.width > 1:
        half = vector.width // 2
        leftovers += [vector.part([2 * half])] if vector.width % 2 else []
        vector = combine(vector.part(range(half)), vector.part(range(half, 2 * half)))
    return reduce(combine, leftovers, vector)


def write_map(f: Function, kernel: Map, layouts: Sequence[Layout], adds: bool) -> None:
    """An expression at each place, reduced along the axes where the result has no stride."""
    axes, dtype, combine = _axes(layouts), layouts[-1].dtype, _REDUCERS[kernel.reducer]
    kept, reduced = [a for a in axes if a.strides[-1]], [a for a in axes if not a.strides[-1]]
    register = min(lanes(layout.dtype) for layout in layouts)

    def cost(axis: Axis) -> float:
        """Of an element, if vectors run along this axis."""
        scattered = sum(stride not in (0, 1) for stride in (axis.strides[:-1] if reduced else axis.strides))
        return scattered + len(layouts) / min(axis.size, register) + (not axis.strides[-1]) * 3 / axis.size

    along = min(reversed([*reduced, *kept]), key=cost)
    is_scattered = any(stride not in (0, 1) for stride in along.strides)
    tile = register * (1 if is_scattered or size_of(kernel.expression) > 30 else 4 if reduced else 2)

    def value(pointers: Sequence[Pointer], width: int) -> Vector:
        inputs = [pointer.load(width, stride) for pointer, stride in zip(pointers[:-1], along.strides)]
        return computed(kernel.expression, inputs, f, width).to(dtype)

    def neutral(width: int) -> Vector:
        largest = math.inf if dtype.is_floating_point else 1 if dtype is torch.bool else torch.iinfo(dtype).max
        lowest = -largest if dtype.is_floating_point else 0 if dtype is torch.bool else torch.iinfo(dtype).min
        return f.number({"sum": 0, "max": lowest, "min": largest}[kernel.reducer], dtype, width)

    def folded(
        over: Sequence[Axis], pointers: Sequence[Pointer], width: int, leaf: Callable[[Sequence[Pointer], int], Vector]
    ) -> Vector:
        """Reduce ``leaf`` along some axes. Each keeps a total of its own, which keeps long sums exact."""
        if not over:
            return leaf(pointers, width)

        if over[0].size >= 4 * _SUMMED_AT_ONCE and over[0].tile == 1:
            whole, rest = divmod(over[0].size, _SUMMED_AT_ONCE)
            blocks = Axis(whole, over[0].strides, _SUMMED_AT_ONCE)
            most = folded([blocks, over[0]._replace(size=_SUMMED_AT_ONCE), *over[1:]], pointers, width, leaf)
            return combine(
                most, folded([over[0]._replace(size=rest), *over[1:]], moved(pointers, whole, blocks), width, leaf)
            )

        def step(index: str | int, total: Carried) -> Carried:
            return [combine(total[0], folded(over[1:], moved(pointers, index, over[0]), width, leaf))]

        return f.loop(0, over[0].size, step, [neutral(width)])[0]

    def total_along(pointers: Sequence[Pointer], width: int) -> Vector:
        whole, rest = divmod(along.size, tile)
        tiled = Axis(whole, tuple(stride * tile for stride in along.strides))
        parts = [folded([tiled], pointers, tile, value)] if whole else []
        parts += [value(moved(pointers, whole, along._replace(tile=tile)), rest)] if rest else []
        return reduce(combine, [across(part, combine) for part in parts])

    def body(pointers: Sequence[Pointer], lengths: Sequence[int]) -> None:
        width = lengths[-1] if along.strides[-1] else 1
        others = [axis for axis in reduced if axis is not along]
        result = folded(others, pointers, width, value if along.strides[-1] else total_along)
        stride = along.strides[-1] or 1
        pointers[-1].store(pointers[-1].load(width, stride) + result if adds else result, stride)

    nest(
        f, [*[axis for axis in kept if axis is not along], *[along._replace(tile=tile)] * bool(along.strides[-1])], body
    )


def write_indexed(f: Function, kernel: Indexed, layouts: Sequence[Layout], adds: bool) -> None:
    """A gather or a scatter. A scatter goes in the order of its indices, as two of them may be equal."""
    shape = layouts[-1].shape
    axes = [Axis(size, tuple(x.strides[at] for x in layouts)) for at, size in enumerate(shape)] or _axes(layouts)
    along = axes[-1]

    def body(pointers: Sequence[Pointer], lengths: Sequence[int]) -> None:
        width = lengths[-1]
        source, index, target = pointers[0], pointers[1].load(1).to(torch.int64), pointers[2]
        f.require((index >= 0) & (index < kernel.size))
        if kernel.scatters:
            target = target.at(index.element(0), kernel.stride)
        else:
            source = source.at(index.element(0), kernel.stride)
        value = source.load(width, along.strides[0])
        target.store(target.load(width, along.strides[2]) + value if adds else value, along.strides[2])

    tile = lanes(layouts[0].dtype) if along.strides[2] and not along.strides[1] else 1
    nest(f, [*axes[:-1], along._replace(tile=tile)], body, as_tasks=not kernel.scatters)


def write_check(f: Function, kernel: Check, layouts: Sequence[Layout], adds: bool) -> None:
    """A test of one boolean."""
    found = f.operands[0].load(1).truth()
    f.require(found if kernel.expected else ~found)
