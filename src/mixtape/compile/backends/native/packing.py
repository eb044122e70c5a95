"""Giving each product its operands in the layouts that suit it."""

from collections import Counter
from collections.abc import Container, Sequence
from functools import lru_cache
from itertools import chain
from math import inf, prod

from mixtape.compile.backends.native.instructions import (
    COPY,
    Block,
    Buffer,
    Call,
    Instruction,
    Layout,
    Loop,
    Product,
    Ref,
    Steps,
    calls_in,
    elementwise,
)
from mixtape.compile.backends.native.products import CACHE_BYTES, best_tile

_FIRST_CACHE_BYTES, _RUN = 32 << 10, 128


def panels(columns: int, breadth: int) -> list[tuple[int, int, int]]:
    """List the runs of equal panels: the first one's number, how many there are, and their columns."""
    whole, rest = divmod(columns, breadth)
    return [run for run in ((0, whole, breadth), (whole, 1, rest)) if run[1] and run[2]]


def _turned(operands: Sequence[Ref]) -> list[Ref]:
    """Give the operands of the transposed product."""
    left, right, *others = operands
    rank, batch = len(left.layout.shape), range(len(others[-1].layout.shape) - 2)
    rows = len(batch)
    factors = (
        right.permute(*batch, rank - 1, *range(rows, rank - 1)),
        left.permute(*batch, *range(rows + 1, rank), rows),
    )
    return [*factors, *[ref.permute(*batch, rows + 1, rows) for ref in others]]


@lru_cache(maxsize=4096)
def _cycles(right: Layout, result: Layout, uses: float) -> tuple[float, bool]:
    """Estimate a product's time, and say whether the right operand should first be copied into panels."""
    *batch, rows, columns = result.shape
    inner, is_scattered = prod(right.shape[len(batch) : -1]), right.strides[-1] != 1
    stores = prod(result.shape) * (result.strides[-1] != 1) * 2
    packed = prod(batch) * inner * best_tile(rows, columns, right.dtype)[0]
    direct = prod(batch) * inner * best_tile(rows, columns, right.dtype, is_scattered)[0]
    size = inner * columns * right.dtype.itemsize
    direct *= 1.3 if size > CACHE_BYTES else 1.08 if size > _FIRST_CACHE_BYTES else 1
    copied = prod(size for size, stride in zip(batch, right.strides) if stride) * inner * columns
    packed += copied * (1.5 if is_scattered else 0.6) / uses
    return stores + min(direct, packed), packed < direct


def _in_runs(call: Instruction) -> list[Instruction]:
    """Cut a long inner axis along which the left operand is strided, as in a weight's gradient.

    Each of its steps takes a line of the cache, which must still be there for the next rows.
    """
    if type(call) is not Call or call.kernel != Product() or len(call.operands[0].layout.shape) != 3:
        return [call]
    left, right, result = call.operands
    inner, stride = left.layout.shape[2], left.layout.strides[2]
    if inner < 2 * _RUN or stride < 16 or prod(left.layout.shape[1:]) * left.layout.dtype.itemsize < 4 * CACHE_BYTES:
        return [call]
    # Shorter runs keep both operands in the first cache, which pays while the result stays in the second.
    is_middling = 2 * CACHE_BYTES <= result.layout.extent * result.layout.dtype.itemsize <= 8 * CACHE_BYTES
    step = -(-inner // round(inner / (_RUN // 2 if is_middling else _RUN)))
    runs = [(start, min(step, inner - start)) for start in range(0, inner, step)]
    return [
        Call(call.kernel, [left.narrow(2, *run), right.narrow(1, *run), result], call.adds or run[0] > 0, call.owner)
        for run in runs
    ]


class Packer:
    """Turns each product the better way round. An operand that many read across its rows is copied once."""

    def __init__(self, block: Block, fixed: Container[Buffer]) -> None:
        self._fixed = fixed  # the buffers that are copied only when the weights change
        self._uses = Counter(
            ref[:2] for call in calls_in(block) if type(call.kernel) is Product for ref in call.operands[:2]
        )
        self._copies: dict[Buffer, dict[tuple[Ref, int], Ref]] = {}
        self._enclosing: list[tuple[Block, Loop, set[Buffer]]] = []  # with the roots that each loop writes

    def pack(self, block: Block, scope: Steps | None = None) -> None:
        instructions, block[:] = list(chain.from_iterable(map(_in_runs, block))), []
        for instruction in instructions:
            if type(instruction) is Loop:
                written = {ref.buffer.root for call in calls_in(instruction.body) for ref in call.written}
                self._outdate(written)
                self._enclosing.append((block, instruction, written))
                self.pack(instruction.body, instruction.steps)
                self._enclosing.pop()
                self._copies = {
                    root: {a: b for a, b in made.items() if b.buffer.scope is not instruction.steps}
                    for root, made in self._copies.items()
                }
            elif type(instruction) is Call:
                if type(instruction.kernel) is Product:
                    self._arrange(instruction, block, scope)
                if self._copies:
                    self._outdate({ref.buffer.root for ref in instruction.written})
            block.append(instruction)

    def _outdate(self, roots: set[Buffer]) -> None:
        for root in roots:
            self._copies.pop(root, None)

    def _outlived(self, ref: Ref) -> list[tuple[Block, Loop, set[Buffer]]]:
        """List the innermost loops throughout which a view stays as it is."""
        moving, buffer = set(), ref.buffer
        while buffer.parent is not None:
            moving.add(buffer.steps)
            buffer = buffer.parent
        moving.add(buffer.scope)
        changes = [
            at for at, (_, loop, written) in enumerate(self._enclosing) if buffer in written or loop.steps in moving
        ]
        return self._enclosing[max(changes, default=-1) + 1 :]

    def _arrange(self, call: Call, block: Block, scope: Steps | None) -> None:
        assert isinstance(call.kernel, Product)

        def cycles(operands: Sequence[Ref]) -> tuple[float, bool]:
            rounds = prod(loop.steps.limit for _, loop, _ in self._outlived(operands[1]))
            uses = max(self._uses[operands[1][:2]], 1) * rounds
            return _cycles(
                operands[1].layout,
                operands[-1].layout,
                inf if operands[1].buffer.root in self._fixed else min(uses, 64),
            )

        if call.kernel.panel_stride:
            return
        call.operands = min(call.operands, _turned(call.operands), key=cycles)
        if not cycles(call.operands)[1]:
            return
        source, (*batch, rows, columns) = call.operands[1], call.operands[-1].layout.shape
        dtype, shape, strides = source.layout
        breadth, inner = best_tile(rows, columns, dtype)[2], shape[len(batch) : -1]
        copies = self._copies.setdefault(source.buffer.root, {})
        if (source, breadth) not in copies:
            if outlived := self._outlived(source):
                block, scope = outlived[0][0], outlived[0][1].steps.outer
            own = [size if stride else 1 for size, stride in zip(batch, strides)]
            packed = Ref.new(dtype, (*own, -(-columns // breadth), *inner, breadth), scope)
            apart = (*strides[: len(batch)], strides[-1] * breadth, *strides[len(batch) :])
            for first, count, length in panels(columns, breadth):
                parts = [
                    x.narrow(len(batch), first, count).narrow(-1, 0, length)
                    for x in (source.seen_as(packed.layout.shape, apart), packed)
                ]
                block.append(elementwise(COPY, parts, owner=call.owner))
            copies[source, breadth] = packed.dropped(len(batch)).narrow(-1, 0, columns).expand(shape)
        call.kernel, call.operands[1] = (
            call.kernel._replace(panel_stride=prod(inner) * breadth),
            copies[source, breadth],
        )
