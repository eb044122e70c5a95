"""The code of elementwise kernels, reductions, gathers and scatters, for one set of layouts."""

import ast
import math
from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import product, takewhile
from typing import NamedTuple

import torch

from mixtape.compile.backends.native import formulas
from mixtape.compile.backends.native.instructions import Apply, Check, Expression, Indexed, Layout, Map, Number, Operand
from mixtape.compile.backends.native.llvm import Carried, Function, Pointer, Vector, lanes
from mixtape.compile.backends.native.transposes import load_each, store_each

_SUMMED_AT_ONCE, _FEWEST_TASKS, _FEWEST_TRANSPOSED = 256, 16, 2048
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

    @property
    def tiles(self) -> int:
        """The number of tiles."""
        return -(-self.size // self.tile)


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


def _shared(axes: Sequence[Axis]) -> list[int]:
    """Choose the loops whose rounds together make the tasks: the outermost, but for those of a few unequal tiles."""
    even = [at for at, axis in enumerate(axes) if axis.tiles * axis.tile < 1.06 * axis.size]
    chosen: list[int] = []
    for at in even if math.prod(axes[at].tiles for at in even) >= 8 else range(len(axes)):
        tasks = math.prod(axes[each].tiles for each in chosen)
        if axes[at].tiles > 1 and tasks < (_FEWEST_TASKS if at == len(axes) - 1 else 4 * _FEWEST_TASKS):
            chosen.append(at)
    return chosen


def nest_indices(
    f: Function, axes: Sequence[Axis], body: Callable[[list[str | int], list[int]], None], shareable: int | None = None
) -> None:
    """Write ``body(indices, lengths)`` for each tile. Threads may share the first ``shareable`` loops, or any."""
    shared = _shared(axes[:shareable]) if f.is_shared else []
    f.tasks = math.prod(axes[at].tiles for at in shared)

    def level(indices: list[str | int], lengths: list[int], first: str, last: str) -> None:
        if (depth := len(indices)) == len(axes):
            return body(indices, lengths)
        size, _, tile = axes[depth]
        if depth not in shared:
            return f.tiles(size, tile, lambda i, n: level([*indices, i], [*lengths, n], first, last))
        inner = math.prod(axes[at].tiles for at in shared if at > depth)

        def within(index: str | int, length: int) -> None:
            before = f.line(f"mul i64 {index}, {inner}")
            level([*indices, index], [*lengths, length], *[f.line(f"sub i64 {x}, {before}") for x in (first, last)])

        through = f.line(f"add i64 {last}, {inner - 1}")
        f.tiles(size, tile, within, (f.line(f"sdiv i64 {first}, {inner}"), f.line(f"sdiv i64 {through}, {inner}")))

    level([], [], "%first", "%last")


def nest(
    f: Function,
    axes: Sequence[Axis],
    body: Callable[[Sequence[Pointer], list[int]], None],
    shareable: int | None = None,
    more: Sequence[Pointer] = (),
) -> None:
    """Write ``body(pointers, lengths)`` for each tile. The pointers are the operands, and then ``more``."""

    def at(indices: list[str | int], lengths: list[int]) -> None:
        body(reduce(lambda pointers, pair: moved(pointers, *pair), zip(indices, axes), [*f.operands, *more]), lengths)

    nest_indices(f, axes, at, shareable)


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
    turns = len({layout.strides.index(1) for layout in layouts if 1 in layout.strides}) > 1
    return math.prod(layouts[-1].shape) * (12 * turns + 6 * len(layouts) + 2 * size_of(kernel.expression))


def across(vector: Vector, combine: Callable[[Vector, Vector], Vector]) -> Vector:
    """Reduce a vector to one element, by halves."""
    leftovers = []
    while vector.width > 1:
        half = vector.width // 2
        leftovers += [vector.part([2 * half])] if vector.width % 2 else []
        vector = combine(vector.part(range(half)), vector.part(range(half, 2 * half)))
    return reduce(combine, leftovers, vector)


def _contiguous(axes: Sequence[Axis], operand: int) -> list[Axis]:
    """List the axes along which an operand's elements lie side by side, from the innermost on."""
    found: list[Axis] = []
    for axis in sorted(axes, key=lambda axis: abs(axis.strides[operand])):
        if abs(axis.strides[operand]) == math.prod(each.size for each in found):
            found.append(axis)
    return found


def _write_transposing(f: Function, kernel: Map, axes: Sequence[Axis], along: Axis, adds: bool) -> bool:
    """Compute several vectors at a time, if those of an operand that is strided ``along`` them lie side by side."""
    operand = next(at for at, stride in enumerate(along.strides) if stride not in (0, 1))
    run, whole, count = _contiguous([axis for axis in axes if axis is not along], operand), list[Axis](), 1
    while run and count * run[0].size <= 16:
        count *= run[0].size
        whole.append(run.pop(0))
    onward = run[0]._replace(tile=max(16 // count // 2, 1) if count > 1 else 8) if run else Axis(1, along.strides)
    if count * min(onward.tile, onward.size) < 4:
        return False

    def body(pointers: Sequence[Pointer], lengths: Sequence[int]) -> None:
        length, width = lengths[-2:] if is_along_inside else lengths[:-3:-1]
        inner = [*whole, onward._replace(size=length)]
        places = list(product(*[range(axis.size) for axis in inner]))
        spots = [
            (pointer, [sum(i * axis.strides[at] for i, axis in zip(place, inner)) for place in places], stride)
            for at, (pointer, stride) in enumerate(zip(pointers, along.strides))
        ]
        columns = [load_each(x, offsets, width, stride) for x, offsets, stride in (spots if adds else spots[:-1])]
        values = [computed(kernel.expression, inputs, f, width).to(pointers[-1].dtype) for inputs in zip(*columns)]
        store_each(*spots[-1][:2], [*map(Vector.__add__, columns[-1], values)] if adds else values, spots[-1][2])

    # Whichever side has the shorter jumps takes them in the inner loop.
    is_along_inside = abs(along.strides[operand]) < max(map(abs, onward.strides))
    outer = [axis for axis in axes if not any(axis is each for each in (along, *whole, *run[:1]))]
    vectors = along._replace(tile=min(lanes(pointer.dtype) for pointer in f.operands))
    nest(f, [*outer, *([onward, vectors] if is_along_inside else [vectors, onward])], body)
    return True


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
    is_plain = len(layouts) > 1 and not reduced and size_of(kernel.expression) < 12
    is_worthwhile = is_scattered and is_plain and math.prod(layouts[-1].shape) >= _FEWEST_TRANSPOSED
    if is_worthwhile and _write_transposing(f, kernel, kept, along, adds):
        return
    tile = register * (1 if is_scattered or size_of(kernel.expression) > 30 else 4 if reduced else 2)
    if reduced and along.strides[-1] and (along.size % tile).bit_count() > 1:
        tile = register  # as LLVM carries a vector of any other width through a loop element by element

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
    if not any(layout.repeats for layout in layouts[:2]):  # each element has an index, so they go as they lie
        axes.sort(key=lambda axis: -axis.strides[1])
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
    apart = len(list(takewhile(lambda axis: axis.strides[2] or axis.size == 1, axes)))
    nest(f, [*axes[:-1], along._replace(tile=tile)], body, apart)


def write_check(f: Function, kernel: Check, layouts: Sequence[Layout], adds: bool) -> None:
    """A test of one boolean."""
    found = f.operands[0].load(1).truth()
    f.require(found if kernel.expected else ~found)
