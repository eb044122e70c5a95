"""Giving each buffer its place: among what the backward pass needs, or in scratch memory that is used again."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

from mixtape.compile.backends.native.instructions import (
    Block,
    Buffer,
    Call,
    Loop,
    Map,
    Product,
    Stencil,
    Steps,
    own_refs,
)

ALIGNMENT, _SPLIT_BYTES = 64, 1 << 16
Spans = dict[Buffer, list[int]]  # the first and the last instruction at which each is needed


def _rounded(size: int) -> int:
    return -(-size // ALIGNMENT) * ALIGNMENT


def _overwritable(call: Call) -> list[Buffer]:
    """List the buffers in whose place a call could write its result, as it reads each element where it writes it."""
    if call.adds or not isinstance(call.kernel, Map | Product | Stencil):
        return []
    *sources, result = call.operands
    own = sources[: 0 if isinstance(call.kernel, Map) else call.kernel.own]
    unlike = {ref.buffer.root for ref in own} | {ref.buffer.root for ref in sources if ref[1:] != result[1:]}
    alike = [ref.buffer for ref in sources if ref.buffer.parent is None and ref.buffer not in unlike and ref.covers]
    return alike if result.covers and result.buffer.parent is None else []


def _spans(block: Block, places: dict[Buffer, tuple[int, list[Buffer]]]) -> Spans:
    """``places`` gets, for a buffer, the first instruction that writes it, and those that it could overwrite."""
    spans: Spans = {}
    clock = count()

    def visit(instructions: Block, used: set[Buffer]) -> None:
        for instruction in instructions:
            begin = end = next(clock)
            roots = [ref.buffer.root for ref in own_refs(instruction)]
            if type(instruction) is Loop:
                visit(instruction.body, inside := set[Buffer]())
                # What outlives a round is needed until the last one ends.
                roots, end = [*roots, *[root for root in inside if root.scope is not instruction.steps]], next(clock)
            elif type(instruction) is Call and roots[-1] not in spans:
                places[roots[-1]] = begin, _overwritable(instruction)
            used.update(roots)
            for root in roots:
                span = spans.setdefault(root, [begin, end])
                span[:] = min(span[0], begin), end

    visit(block, set())
    return {root: span for root, span in spans.items() if root.content is None and not root.is_external}


def _in_place(spans: Spans, places: dict[Buffer, tuple[int, list[Buffer]]]) -> Spans:
    """Let a result take the place of an operand that ends with its call, which saves a trip through memory."""
    for result, (now, operands) in places.items():
        ending = [x.root for x in operands if x.root in spans and spans[x.root][1] == now and x.scope is result.scope]
        if ending and result in spans and spans[result][0] == now:
            spans[ending[0]][1] = spans.pop(result)[1]
            result.within(ending[0], 0)
    return spans


def _depth(steps: Steps | None) -> int:
    return 0 if steps is None else 1 + _depth(steps.outer)


def _keep(buffers: Sequence[Buffer], saved: Buffer) -> None:
    """Lay buffers side by side. Those of a loop's body form a frame, of which there is one for each round."""
    by_scope: dict[Steps | None, list[Buffer]] = defaultdict(list)
    for buffer in buffers:
        by_scope[buffer.scope].append(buffer)
    while by_scope:
        steps = max(by_scope, key=_depth)
        frame = saved if steps is None else Buffer(0, steps)
        for buffer in by_scope.pop(steps):
            buffer.within(frame, frame.size)
            frame.size += _rounded(buffer.size)
        if steps is not None:
            by_scope[steps.outer].append(frames := Buffer(frame.size * steps.limit, steps.outer))
            frame.within(frames, 0, steps, frame.size)


def _joined(free: dict[int, list[int]]) -> defaultdict[int, list[int]]:
    """Join the free places that touch. They are listed by their sizes."""
    ends: dict[int, int] = {}  # with the start of each
    for start, size in sorted((start, size) for size, starts in free.items() for start in starts):
        ends[start + size] = ends.pop(start, start)
    joined = defaultdict[int, list[int]](list)
    for end, start in ends.items():
        joined[end - start].append(start)
    return joined


def _reuse(spans: Spans, scratch: Buffer) -> None:
    """Give each buffer the place of its size that was freed last, which is still in the cache, or part of a larger."""
    events = [(first, 0, at) for at, (first, _) in enumerate(spans.values())]
    events += [(last, 1, at) for at, (_, last) in enumerate(spans.values())]
    buffers, free, end = list(spans), defaultdict[int, list[int]](list), 0
    for _, is_freed, at in sorted(events):
        buffer = buffers[at]
        size = _rounded(buffer.size)
        if is_freed:
            free[size].append(buffer.offset)
            continue
        if not free[size] and size >= _SPLIT_BYTES:
            free = _joined(free)
        fitting = [each for each in free if each > size and free[each]] if size >= _SPLIT_BYTES else []
        if room := size if free[size] else min(fitting, default=0):
            buffer.within(scratch, free[room].pop())
            free[room - size] += [buffer.offset + size] * (room > size)
        else:
            last = next((each for each in free if size >= _SPLIT_BYTES and end - each in free[each]), 0)
            if last:
                free[last].remove(end - last)
            buffer.within(scratch, end - last)
            end += size - last
    scratch.size = max(scratch.size, end)


def place(forward: Block, backwards: Sequence[Block]) -> tuple[Buffer, Buffer]:
    """Make every buffer a part of one of two arenas, and return those: the scratch one, and the saved one."""
    scratch, saved = Buffer(0, is_external=True), Buffer(0, is_external=True)
    places: list[dict[Buffer, tuple[int, list[Buffer]]]] = [{} for _ in (forward, *backwards)]
    passes = list(map(_spans, (forward, *backwards), places))
    shared = dict.fromkeys(root for root in passes[0] if any(root in later for later in passes[1:]))
    _keep(list(shared), saved)
    for spans, own in zip(passes, places):
        _reuse(_in_place({root: span for root, span in spans.items() if root not in shared}, own), scratch)
    return scratch, saved
