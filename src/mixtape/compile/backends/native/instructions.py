"""What a graph is lowered to: instructions on strided views of buffers, and loops over them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import prod
from typing import NamedTuple

import numpy as np
import torch

from mixtape.core.attributes import Shape
from mixtape.core.dtypes import NAMES


class Unlowerable(Exception):
    """Something has no native form. The message says why, as in "it runs Python code"."""


class Steps:
    """The rounds of one loop, which its forward and backward passes share. ``limit`` bounds their number."""

    def __init__(self, outer: Steps | None, limit: int) -> None:
        self.outer, self.limit = outer, limit


class Buffer:
    """Memory for one round of ``scope``, or for the whole call if that is None.

    One that has a ``parent`` is a part of that, ``offset`` bytes in, and ``stride`` more in each round of ``steps``.
    """

    __slots__ = ("size", "scope", "parent", "offset", "steps", "stride", "content", "is_external")

    def __init__(self, size: int, scope: Steps | None = None, is_external: bool = False) -> None:
        self.size, self.scope, self.is_external = size, scope, is_external  # the caller brings an external one
        self.parent: Buffer | None = None
        self.offset = self.stride = 0
        self.steps: Steps | None = None
        self.content: bytes | None = None  # of a constant

    def within(self, parent: Buffer, offset: int, steps: Steps | None = None, stride: int = 0) -> Buffer:
        """Make this a part of another buffer."""
        self.parent, self.offset, self.steps, self.stride = parent, offset, steps, stride
        return self

    @property
    def root(self) -> Buffer:
        return self if self.parent is None else self.parent.root


class Layout(NamedTuple):
    """How elements lie in memory. Strides count elements, and are 0 along an axis that is broadcast or reduced."""

    dtype: torch.dtype
    shape: Shape
    strides: Shape

    @classmethod
    def dense(cls, dtype: torch.dtype, shape: Sequence[int]) -> Layout:
        return cls(dtype, tuple(shape), tuple(prod(shape[axis + 1 :]) for axis in range(len(shape))))

    @property
    def extent(self) -> int:
        """The number of elements from the first to the last."""
        return 1 + sum((size - 1) * stride for size, stride in zip(self.shape, self.strides))

    @property
    def repeats(self) -> bool:
        """Whether an element may stand at several places."""
        return _repeats(self.shape, self.strides)

    @property
    def overlaps(self) -> bool:
        """Whether it does so other than by broadcasting, as in sliding windows."""
        return _repeats(tuple(size if stride else 1 for size, stride in zip(self.shape, self.strides)), self.strides)


@lru_cache(maxsize=4096)
def _repeats(shape: Shape, strides: Shape) -> bool:
    reach = 0
    for stride, size in sorted(zip(strides, shape)):
        if size > 1 and stride <= reach:
            return True
        reach += stride * (size - 1)
    return False


class Ref(NamedTuple):
    """A view, ``offset`` bytes into a buffer."""

    buffer: Buffer
    offset: int
    layout: Layout

    @classmethod
    def new(cls, dtype: torch.dtype, shape: Sequence[int], scope: Steps | None = None, external: bool = False) -> Ref:
        return cls(Buffer(prod(shape) * dtype.itemsize, scope, external), 0, Layout.dense(dtype, shape))

    @classmethod
    def filled(cls, value: float, dtype: torch.dtype, *shape: int) -> Ref:
        """Make a constant."""
        ref = cls.new(dtype, shape)
        ref.buffer.content = np.full(shape, value, NAMES[dtype]).tobytes()
        return ref

    @classmethod
    def number(cls, value: int) -> Ref:
        """Make a constant count."""
        return cls.filled(value, torch.int64)

    @property
    def covers(self) -> bool:
        """Whether it has each element of its buffer once."""
        return prod(self.layout.shape) * self.layout.dtype.itemsize == self.buffer.size and not self.layout.repeats

    @property
    def is_whole(self) -> bool:
        """Whether it is a contiguous tensor that has a buffer of the call's own to itself."""
        buffer = self.buffer
        is_own = buffer.parent is buffer.scope is buffer.content is None and not buffer.is_external
        return is_own and self.covers and self.layout == Layout.dense(*self.layout[:2])

    def seen_as(self, shape: Sequence[int], strides: Sequence[int]) -> Ref:
        return Ref(self.buffer, self.offset, Layout(self.layout.dtype, tuple(shape), tuple(strides)))

    def permute(self, *axes: int) -> Ref:
        return self.seen_as([self.layout.shape[axis] for axis in axes], [self.layout.strides[axis] for axis in axes])

    def narrow(self, axis: int, start: int, length: int, step: int = 1) -> Ref:
        shape, strides = list(self.layout.shape), list(self.layout.strides)
        offset = self.offset + start * strides[axis] * self.layout.dtype.itemsize
        shape[axis], strides[axis] = length, strides[axis] * step
        return self._replace(offset=offset).seen_as(shape, strides)

    def every(self, axis: int, first: int, step: int) -> Ref:
        """See ``[first::step]`` along an axis."""
        return self.narrow(axis, first, len(range(first, self.layout.shape[axis], step)), step)

    def dropped(self, axis: int) -> Ref:
        """See the first element along an axis."""
        return self.permute(*[each for each in range(len(self.layout.shape)) if each != axis])

    def merged(self, axis: int) -> Ref | None:
        """See an axis and the next as one, if they can be."""
        (outer, inner), (far, near) = self.layout.shape[axis : axis + 2], self.layout.strides[axis : axis + 2]
        if outer > 1 < inner and far != near * inner:
            return None
        return self.dropped(axis + (inner == 1)).narrow(axis, 0, outer * inner)

    def expand(self, shape: Sequence[int]) -> Ref:
        """Broadcast to a shape."""
        own = [stride * (size > 1) for size, stride in zip(*self.layout[1:])]
        return self.seen_as(shape, [0] * (len(shape) - len(own)) + own)


# The expressions of elementwise kernels.


class Operand(NamedTuple):
    """An element of one of the instruction's inputs."""

    position: int


class Number(NamedTuple):
    """A constant, as its ``repr``, which tells 0.0 from -0.0."""

    text: str
    dtype: torch.dtype


class Apply(NamedTuple):
    """A formula, whose arguments are converted to ``working``. Those that are text, a flag or None pass as they are."""

    name: str
    working: torch.dtype
    result: torch.dtype
    arguments: tuple[Expression | str | bool | None, ...]


Expression = Operand | Number | Apply


# The kinds of kernel. With the layouts of its operands, one of these says all that a kernel's code depends on.


class Map(NamedTuple):
    """An expression at each place. Along the axes where the result has a stride of 0, it is reduced."""

    expression: Expression
    reducer: str = "sum"


class Product(NamedTuple):
    """Multiplies (*batch, rows, *inner) by (*batch, *inner, columns).

    The ``epilogue``, here and below, makes the result. Its first operand is what the kernel has computed, and the
    others follow the kernel's ``own`` inputs. With a ``panel_stride``, that is how far apart the right operand's tiles
    of columns are.
    """

    panel_stride: int = 0
    epilogue: Expression = Operand(0)
    own: int = 2


class Grid(NamedTuple):
    """Where the windows of an image are. Each field has a number for the rows and one for the columns."""

    taps: Shape
    step: Shape
    before: Shape  # the padding
    gap: Shape


class Stencil(NamedTuple):
    """Reduces each window. It takes an image, a point of padding and, unless it is to find the maximum, weights."""

    grid: Grid
    own: int
    epilogue: Expression = Operand(0)
    finds: bool = False  # it gives the maximum's position


class Transform(NamedTuple):
    """One of Winograd's. It takes tiles, (batch, rows, columns, i, j, channels), and a point of padding.

    The source or the result may be an image, whose tiles ``grid`` gives. The one that ``is_last`` fails the call on a
    value that is not finite, or in an image is huge, as the transforms would have spread that or its error over a tile.
    """

    matrix: tuple[tuple[float, ...], ...]
    grid: Grid
    is_last: bool = False
    epilogue: Expression = Operand(0)
    own: int = 2


class Indexed(NamedTuple):
    """A copy of ``inputs[0]``, with ``inputs[1] * stride`` added to its place, or to the result's if it ``scatters``.

    The call fails on an index outside ``range(size)``.
    """

    size: int
    stride: int
    scatters: bool


class Solve(NamedTuple):
    """Finds ``x`` in ``triangle @ x = given``, of which it takes the triangle and what is given."""

    is_upper: bool
    has_unit_diagonal: bool


class Factor(NamedTuple):
    """Cholesky's upper factor, of a matrix's upper triangle. The call fails unless that is positive definite."""


class Check(NamedTuple):
    """Fails the call unless the one input, a boolean, is as it was when the graph was lowered."""

    expected: bool


class Host(NamedTuple):
    """A call of PyTorch. ``function`` gets a tensor for each operand, and writes the last ``written`` of them."""

    function: Callable[..., None]
    name: str
    written: int
    draws: bool = False  # it takes random numbers
    is_uniform: bool = False  # it only fills its one operand from [0, 1)


COPY = Map(Operand(0))


@dataclass(eq=False)
class Band:
    """What consecutive calls share that run together on each of ``count`` bands of their rows."""

    count: int


@dataclass(slots=True)
class Call:
    """A kernel on its operands, of which the result is the last. With ``adds``, it is added to what is there."""

    kernel: Map | Product | Stencil | Transform | Indexed | Solve | Factor | Check | Host
    operands: list[Ref]
    adds: bool = False
    owner: str = ""  # for the profiler: the operator, and on a second line the layer
    band: Band | None = None

    @property
    def written(self) -> list[Ref]:
        count = self.kernel.written if type(self.kernel) is Host else type(self.kernel) is not Check
        return self.operands[len(self.operands) - count :]

    @property
    def read(self) -> list[Ref]:
        return self.operands if type(self.kernel) in (Host, Check) else self.operands[:-1]


def elementwise(kernel: Map, operands: Sequence[Ref], adds: bool = False, owner: str = "") -> Call:
    """Make a call on operands of one shape. Axes of 1 are dropped, so that equal calls look equal."""
    shape = operands[-1].layout.shape
    if 1 in shape:
        kept = [axis for axis, size in enumerate(shape) if size > 1]
        sizes = [shape[axis] for axis in kept]
        operands = [ref.seen_as(sizes, [ref.layout.strides[axis] for axis in kept]) for ref in operands]
    return Call(kernel, list(operands), adds, owner)


def finite_check(values: Ref) -> list[Call]:
    """Make the calls that fail unless all values are finite."""
    dtype, shape, _ = values.layout
    zero, total, verdict = Number("0", dtype), Ref.new(dtype, ()), Ref.new(torch.bool, ())
    return [
        elementwise(Map(Apply("mul", dtype, dtype, (Operand(0), zero))), [values, total.expand(shape)]),
        elementwise(Map(Apply("eq", dtype, torch.bool, (Operand(0), zero))), [total, verdict]),
        Call(Check(True), [verdict]),
    ]


def zeros(ref: Ref, owner: str = "") -> Call:
    """Make the call that clears all of a view's buffer."""
    dtype = ref.layout.dtype
    whole = Ref(ref.buffer, 0, Layout.dense(dtype, [ref.buffer.size // dtype.itemsize]))
    return elementwise(Map(Number("0", dtype)), [whole], owner=owner)


@dataclass(slots=True)
class Loop:
    """Runs ``body`` for ``count`` rounds from round ``start`` on.

    Backwards, it leaves out the last ``skipped`` of them and runs at most ``most``.
    """

    steps: Steps
    count: Ref
    start: Ref
    body: list[Instruction] = field(default_factory=list)
    backwards: bool = False
    skipped: int = 0
    most: int = 2**62


@dataclass(slots=True)
class LeaveUnless:
    """Ends the loop that it stands in, unless a boolean is true."""

    condition: Ref


Instruction = Call | Loop | LeaveUnless
Block = list[Instruction]


def calls_in(block: Block) -> Iterator[Call]:
    """Yield every call, those in loops included."""
    for instruction in block:
        if type(instruction) is Call:
            yield instruction
        elif type(instruction) is Loop:
            yield from calls_in(instruction.body)


def own_refs(instruction: Instruction) -> Sequence[Ref]:
    """List the views that an instruction names itself, and not through a body."""
    if isinstance(instruction, Call):
        return instruction.operands
    return [instruction.count, instruction.start] if isinstance(instruction, Loop) else [instruction.condition]


def refs_in(block: Block) -> Iterator[Ref]:
    """Yield every view that a block names, those in loops included."""
    for instruction in block:
        yield from own_refs(instruction)
        if type(instruction) is Loop:
            yield from refs_in(instruction.body)
