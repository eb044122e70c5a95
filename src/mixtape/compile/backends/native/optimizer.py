"""Passes over instructions: fewer calls, fewer trips through memory, and products in the layouts that suit them."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from math import prod

import torch

from mixtape.compile.backends.native.concatenations import assemble_in_place
from mixtape.compile.backends.native.instructions import (
    COPY,
    Apply,
    Block,
    Buffer,
    Call,
    Check,
    Expression,
    Host,
    Layout,
    Loop,
    Map,
    Operand,
    Product,
    Ref,
    Stencil,
    Steps,
    Transform,
    calls_in,
    elementwise,
    own_refs,
)
from mixtape.compile.backends.native.kernels import size_of
from mixtape.compile.backends.native.loop_products import join_loop_products
from mixtape.compile.backends.native.packing import Packer
from mixtape.compile.backends.native.uniform import draw

_MOST_FUSED_OPERANDS, _MOST_FUSED_SIZE, _LONGEST_EPILOGUE = 7, 80, 8
_LARGE_REDUCTION = 2**17  # elements
_WITH_EPILOGUES = Product, Stencil, Transform


def _count(block: Block, reads: Counter[Buffer], writes: Counter[Buffer]) -> None:
    for instruction in block:
        if type(instruction) is Call:
            for ref in instruction.read:
                reads[ref.buffer.root] += 1
            for ref in instruction.written:
                writes[ref.buffer.root] += 1
        else:
            reads.update(ref.buffer.root for ref in own_refs(instruction))
            if type(instruction) is Loop:
                _count(instruction.body, reads, writes)


def _only_computes(call: Call) -> bool:
    return type(call.kernel) in (Map, *_WITH_EPILOGUES)


def _drop_unread(block: Block, reads: Counter[Buffer]) -> None:
    kept: Block = []
    for instruction in reversed(block):
        if type(instruction) is Loop:
            _drop_unread(instruction.body, reads)
        elif type(instruction) is Call and _only_computes(instruction):
            roots = [ref.buffer.root for ref in instruction.written]
            if not any(reads[root] or root.is_external for root in roots):
                reads.subtract(ref.buffer.root for ref in instruction.read)
                continue
        kept.append(instruction)
    block[:] = reversed(kept)


@lru_cache(maxsize=4096)
def _aligned(written: Layout, read: Layout, other: Layout) -> Layout | None:
    """One call writes a buffer and another reads it all. See an operand of the second along the axes of the first."""
    own = [(stride, size) for size, stride in zip(*written[1:]) if stride]
    if read.repeats or not read.extent == written.extent == prod(read.shape) == prod(size for _, size in own):
        return None
    runs: list[list[int]] = []
    for stride, size, theirs in sorted(zip(read.strides, read.shape, other.strides)):
        if runs and theirs * runs[-1][0] == runs[-1][2] * stride:
            runs[-1][1] = stride * size
        else:
            runs.append([stride, stride * size, theirs])
    strides = []
    for size, stride in zip(*written[1:]):
        found = [
            theirs * stride // low
            for low, high, theirs in runs
            if not stride % low and not high % max(stride * size, 1)
        ]
        if size > 1 and stride and not found:
            return None
        strides.append(found[0] if size > 1 and stride else 0)
    return Layout(other.dtype, written.shape, tuple(strides))


@lru_cache(maxsize=4096)
def _substituted(expression: Expression, operands: tuple[Expression, ...]) -> Expression:
    if isinstance(expression, Apply):
        return expression._replace(
            arguments=tuple(_substituted(x, operands) if isinstance(x, tuple) else x for x in expression.arguments)
        )
    return operands[expression.position] if isinstance(expression, Operand) else expression


def _operands(start: int, count: int) -> tuple[Expression, ...]:
    return tuple(map(Operand, range(start, start + count)))


class _Fuser:
    """Does away with a buffer that one call writes and one later call of the same block reads."""

    def __init__(self, reads: Counter[Buffer], writes: Counter[Buffer]) -> None:
        self._reads, self._writes = reads, writes

    def fuse(self, block: Block) -> None:
        makers: dict[Buffer, int] = {}
        last_use: dict[Buffer, int] = {}
        last_write: dict[Buffer, int] = {}
        dropped: set[int] = set()
        for now, call in enumerate(block):
            if type(call) is not Call:
                makers.clear()  # nothing moves across a loop, or a way out of one
                if type(call) is Loop:
                    self.fuse(call.body)
                continue
            for join in (_inlined, _as_epilogue) if call.kernel != COPY else (_inlined,):
                for position in reversed(range(len(call.operands) - 1)) if type(call.kernel) is Map else ():
                    at = makers.get(call.operands[position].buffer) if type(call.kernel) is Map else None
                    maker = None if at is None else block[at]
                    if (
                        type(maker) is Call
                        and at is not None
                        and _stay(maker.read, call, at, last_write)
                        and join(call, position, maker)
                    ):
                        dropped.add(at)
            at = makers.get(call.operands[0].buffer) if call.kernel == COPY else None
            maker = None if at is None else block[at]
            if (
                at is not None
                and type(maker) is Call
                and last_use.get(call.operands[1].buffer.root, -1) < at
                and _redirect(maker, call)
            ):
                dropped.add(now)
                now, call = at, maker
            for ref in call.operands:
                last_use[ref.buffer.root] = max(now, last_use.get(ref.buffer.root, -1))
            for ref in call.written:
                root = ref.buffer.root
                last_write[root] = now
                is_private = (
                    ref.buffer is root and not root.is_external and self._reads[root] == self._writes[root] == 1
                )
                if is_private and not call.adds and type(call.kernel) in (Map, *_WITH_EPILOGUES):
                    makers[root] = now
        block[:] = [instruction for at, instruction in enumerate(block) if at not in dropped]


def _share_operands(block: Block, reads: Counter[Buffer]) -> bool:
    """Have each call read a view once, as a PReLU can. Returns whether that left a buffer with one reader."""
    has_freed = False
    for call in calls_in(block):
        if type(call.kernel) is Map and len(distinct := list(dict.fromkeys(call.read))) < len(call.read):
            positions = tuple(Operand(distinct.index(ref)) for ref in call.read)
            call.kernel = call.kernel._replace(expression=_substituted(call.kernel.expression, positions))
            reads.subtract(ref.buffer.root for ref in call.read)
            reads.update(ref.buffer.root for ref in distinct)
            call.operands[:-1] = distinct
            has_freed |= any(reads[ref.buffer.root] == 1 for ref in distinct)
    return has_freed


def _inlined(call: Call, position: int, maker: Call) -> bool:
    """Compute an operand's elements where they are used."""
    *sources, made = maker.operands
    if not (isinstance(maker.kernel, Map) and isinstance(call.kernel, Map)) or made != call.operands[position]:
        return False
    inner, outer, count = maker.kernel.expression, call.kernel.expression, len(call.operands) - 1
    is_long = count + len(sources) > _MOST_FUSED_OPERANDS or size_of(inner) + size_of(outer) > _MOST_FUSED_SIZE
    converts = isinstance(inner, Operand) and sources[0].layout.dtype is not made.layout.dtype
    if is_long or converts or made.layout.repeats:
        return False
    inner, later = (
        _substituted(inner, _operands(position, len(sources))),
        _operands(position + len(sources), count - position - 1),
    )
    call.kernel = call.kernel._replace(expression=_substituted(outer, (*_operands(0, position), inner, *later)))
    call.operands[position : position + 1] = sources
    return True


def _as_epilogue(call: Call, position: int, maker: Call) -> bool:
    """Make an elementwise call the last step of the kernel whose result it reads."""
    (*sources, written), read, kernel = maker.operands, call.operands[position], maker.kernel
    if not (isinstance(call.kernel, Map) and isinstance(kernel, _WITH_EPILOGUES)) or call.operands[-1].layout.repeats:
        return False
    others = [ref for at, ref in enumerate(call.operands) if at != position]
    layouts = [_aligned(written.layout, read.layout, ref.layout) for ref in others]
    is_long = size_of(kernel.epilogue) + size_of(call.kernel.expression) > _LONGEST_EPILOGUE
    if is_long or read.offset != written.offset or None in layouts:
        return False
    further = _operands(1 + len(sources) - kernel.own, len(others) - 1)
    epilogue = _substituted(call.kernel.expression, (*further[:position], kernel.epilogue, *further[position:]))
    call.kernel, call.owner = kernel._replace(epilogue=epilogue), maker.owner
    call.operands = [*sources, *[Ref(*ref[:2], layout) for ref, layout in zip(others, layouts) if layout]]
    return True


def _stay(sources: Sequence[Ref], call: Call, since: int, last_write: dict[Buffer, int]) -> bool:
    """Tell whether what an earlier call read is still the same, until this call has ended."""
    target = call.operands[-1].buffer.root
    return not any(last_write.get(ref.buffer.root, -1) > since or ref.buffer.root is target for ref in sources)


def _redirect(maker: Call, copy: Call) -> bool:
    """Have a call write, or add, straight to where its result is copied."""
    (read, target), written = copy.operands, maker.operands[-1]
    same = read.offset == written.offset and read.layout.dtype is target.layout.dtype
    layout = _aligned(written.layout, read.layout, target.layout) if same and not target.layout.repeats else None
    if layout is not None:
        maker.operands[-1], maker.adds = target._replace(layout=layout), copy.adds
    return layout is not None


def _in_parts(call: Call, scope: Steps | None) -> list[Call]:
    """Reduce the slices of a large operand each by itself, which threads can share, and then their totals."""
    *sources, result = call.operands
    shape, strides = result.layout[1:]
    reduced = [axis for axis, stride in enumerate(strides) if not stride and shape[axis] > 1]
    if not (isinstance(call.kernel, Map) and sources and reduced and prod(shape) >= _LARGE_REDUCTION):
        return [call]
    widest = max(sources, key=lambda ref: ref.layout.extent).layout.strides
    axis = max((at for at, size in enumerate(shape) if size > 1), key=lambda at: widest[at])
    kept = [size if stride else 1 for size, stride in zip(shape, strides)]
    parts = max(count for count in range(1, 33) if shape[axis] % count == 0)
    if axis not in reduced or parts == 1 or 8 * parts * prod(kept) > prod(shape):
        return [call]
    cut = [parts, *[size // parts if at == axis else size for at, size in enumerate(shape)]]
    totals = Ref.new(result.layout.dtype, (parts, *kept), scope)
    slices = [x.seen_as(cut, (x.layout.strides[axis] * cut[1 + axis], *x.layout.strides)) for x in sources]
    return [
        elementwise(call.kernel, [*slices, totals.expand(cut)], owner=call.owner),
        elementwise(
            COPY._replace(reducer=call.kernel.reducer),
            [totals, result.seen_as(totals.layout.shape, (0, *strides))],
            call.adds,
            call.owner,
        ),
    ]


def _split_reductions(block: Block, scope: Steps | None) -> None:
    instructions, block[:] = list(block), []
    for instruction in instructions:
        if type(instruction) is Loop:
            _split_reductions(instruction.body, instruction.steps)
        block += (
            _in_parts(instruction, scope)
            if type(instruction) is Call and type(instruction.kernel) is Map
            else [instruction]
        )


_DRAW = Host(draw, "aten::rand", 1, draws=True, is_uniform=True)


def _draws(block: Block) -> list[Call]:
    return [call for call in calls_in(block) if type(call.kernel) is Host and call.kernel.draws]


def _join_draws(block: Block, scope: Steps | None) -> None:
    """Take the uniform numbers of many calls in one, which gives each the numbers that it would have drawn itself."""
    instructions, block[:], joined = list(block), [], None
    for instruction in instructions:
        wanted, steps = None, None
        if type(instruction) is Loop:
            _join_draws(instruction.body, instruction.steps)
            inner = _draws(instruction.body)
            is_regular = instruction.count.buffer.content and all(type(x) in (Call, Loop) for x in instruction.body)
            if (
                len(inner) == 1
                and inner[0].kernel is _DRAW
                and is_regular
                and any(x is inner[0] for x in instruction.body)
            ):
                instruction.body[:] = [each for each in instruction.body if each is not inner[0]]
                wanted, steps = inner[0], instruction.steps
            elif inner:
                joined = None
        elif type(instruction) is Call and type(instruction.kernel) is Host and instruction.kernel.draws:
            wanted, joined = (instruction, joined) if instruction.kernel.is_uniform else (None, None)
        if wanted is not None:
            if joined is None:
                block.append(joined := Call(_DRAW, [Ref.new(torch.float32, (0,), scope)], owner=wanted.owner))
            pool, part = joined.operands[0].buffer, wanted.operands[0].buffer
            part.within(pool, pool.size, steps, part.size)
            pool.size += part.size * (steps.limit if steps else 1)
            joined.operands[0] = joined.operands[0].seen_as((pool.size // 4,), (1,))
        if wanted is not instruction:
            block.append(instruction)


def _fixed(block: Block, weights: Collection[Buffer]) -> set[Buffer]:
    """Find the buffers that are computed from weights and constants alone, outside any loop."""
    calls = [each for each in block if type(each) is Call and _only_computes(each)]
    writes = Counter(ref.buffer.root for call in calls_in(block) for ref in call.written)
    fixed = set(weights) - writes.keys()
    for call in calls:
        if all(ref.buffer.root in fixed or ref.buffer.content is not None for ref in call.read):
            for root in (ref.buffer.root for ref in call.written):
                writes[root] -= 1
                if not writes[root] and not root.is_external:
                    fixed.add(root)
    return fixed


def optimize(forward: Block, backwards: Sequence[Block], weights: Collection[Buffer]) -> Block:
    """Improve a forward pass and its backward passes, in place. Returns the work on ``weights``, which is taken out."""
    blocks, reads, writes = [forward, *backwards], Counter[Buffer](), Counter[Buffer]()
    for block in blocks:
        _count(block, reads, writes)
    for block in reversed(blocks):
        _drop_unread(block, reads)
    for block in blocks:
        _Fuser(reads, writes).fuse(block)
        if _share_operands(block, reads):
            _Fuser(reads, writes).fuse(block)
        join_loop_products(block)
        _split_reductions(block, None)
        Packer(block, _fixed(block, weights) if weights else ()).pack(block)
    _join_draws(forward, None)
    fixed, ahead, rest = _fixed(forward, weights) if weights else set(), Block(), Block()
    for each in forward:
        decided = type(each) is Call and (each.read if type(each.kernel) is Check else each.written)
        is_fixed = decided and all(ref.buffer.root in fixed for ref in decided)
        (ahead if is_fixed else rest).append(each)
    forward[:] = rest
    if not ahead:  # whose buffers last from call to call
        assemble_in_place(blocks)
    return ahead
