"""One product for a weight's gradient over all rounds of a loop, where each round's own would be too thin."""

from mixtape.compile.backends.native.instructions import (
    COPY,
    Apply,
    Block,
    Call,
    Loop,
    Map,
    Operand,
    Product,
    Ref,
    Steps,
    calls_in,
    elementwise,
    refs_in,
)

_FEWEST_ROUNDS, _MOST_TERMS, _NARROWEST = 4, 4, 16
_MOST_STACKED = 16 << 20  # bytes


def _rounds(loop: Loop) -> int:
    """Count the rounds of a backward loop that always runs down to round 0, and give 0 for any other."""
    count, start = loop.count.buffer.content, loop.start.buffer.content
    if not (loop.backwards and count and start == Ref.number(0).buffer.content):
        return 0
    rounds = memoryview(count).cast("q")[0] - loop.skipped
    return rounds if rounds <= loop.most else 0


def _factors(call: Call) -> list[Ref] | None:
    """See a call as adding ``left.T @ right`` to a matrix, and give those three."""
    dtype, shape, _ = call.operands[-1].layout
    if call.kernel == Product() and len(call.operands[0].layout.shape) == 3 and shape[0] == 1:
        left, right, result = (ref.dropped(0) for ref in call.operands)
        return [left.permute(1, 0), right, result]
    is_product = call.kernel == Map(Apply("mul", dtype, dtype, (Operand(0), Operand(1)))) and dtype.is_floating_point
    if is_product and len(shape) == 2 and all(ref.layout.dtype is dtype for ref in call.operands):
        left, right = sorted(call.operands[:2], key=lambda ref: abs(ref.layout.strides[1]))
        if not (left.layout.strides[1] or right.layout.strides[0] or call.operands[2].layout.repeats):
            return [left.narrow(1, 0, 1).permute(1, 0), right.narrow(0, 0, 1), call.operands[2]]
    return None


def _is_only_added_to(result: Ref, loop: Loop) -> bool:
    root = result.buffer
    additions = sum(call.adds and call.operands[-1].buffer is root for call in calls_in(loop.body))
    uses = sum(ref.buffer.root is root for ref in refs_in(loop.body))
    return root.parent is None and root.scope is not loop.steps and uses == additions


def _stacked(part: Ref, steps: Steps, rounds: int, owner: str) -> tuple[Call, Ref]:
    """Make the call that copies a round's rows to their place among those of all rounds."""
    dtype, (rows, columns), _ = part.layout
    stack, own = Ref.new(dtype, (1, rounds * rows, columns), steps.outer), Ref.new(dtype, (rows, columns), steps)
    own.buffer.within(stack.buffer, 0, steps, own.buffer.size)
    return elementwise(COPY, [part, own], owner=owner), stack


def _taken_out(loop: Loop) -> Block:
    """Have the body only collect the factors, and return the products that follow the loop."""
    rounds, body, after = _rounds(loop), Block(), Block()
    for call in loop.body:
        if rounds >= _FEWEST_ROUNDS and type(call) is Call and call.adds and (factors := _factors(call)):
            *parts, result = factors
            terms, (dtype, shape, _) = parts[0].layout.shape[0], result.layout
            is_thin = terms <= _MOST_TERMS and min(shape) >= _NARROWEST
            fits = rounds * terms * sum(shape) * dtype.itemsize <= _MOST_STACKED
            if is_thin and fits and _is_only_added_to(result, loop):
                copies, (left, right) = zip(*[_stacked(part, loop.steps, rounds, call.owner) for part in parts])
                body += copies
                operands = [left.permute(0, 2, 1), right, result.expand((1, *shape))]
                after.append(Call(Product(), operands, True, call.owner))
                continue
        body.append(call)
    loop.body[:] = body
    return after


def join_loop_products(block: Block) -> None:
    """Take thin products that only add up out of their loops."""
    instructions, block[:] = list(block), []
    for instruction in instructions:
        block.append(instruction)
        if type(instruction) is Loop:
            join_loop_products(instruction.body)
            block += _taken_out(instruction)
