"""Writing a backward pass. Each buffer's gradient is a buffer of the same layout, so a view needs no gradient rule."""

from collections.abc import Callable, Sequence

from mixtape.compile.backends.native.instructions import COPY, Block, Buffer, Call, Loop, Ref, Steps, elementwise, zeros

# The backward pass of one forward step. They run in reverse order.
Tape = list[Callable[["Gradients"], None]]
_MOST_PEELED_ROUNDS = 3


class Gradients:
    """A backward pass in the making."""

    def __init__(self) -> None:
        self.blocks: dict[Steps | None, Block] = {None: []}
        self.scope: Steps | None = None
        self.owner = ""
        self.may_skip = False  # whether a loop may have no rounds
        self.reached: set[Buffer] = set()  # the roots that have a gradient
        self._written: set[Buffer] = set()
        self._buffers: dict[Buffer, Buffer] = {}
        self._only: dict[Buffer, tuple[Ref, Ref]] = {}  # a view, and its gradient: all that a buffer has got so far

    def emit(self, calls: Sequence[Call]) -> None:
        self.blocks[self.scope] += calls
        self._written.update(ref.buffer for call in calls for ref in call.written)

    def run(self, tape: Tape) -> None:
        """Write the backward passes of some forward steps."""
        for step in reversed(tape):
            step(self)

    def _buffer(self, value: Ref) -> Ref:
        """Find the view of the gradient's buffer. It is made ahead of any loop that the value outlives."""
        buffer, made = value.buffer, self._buffers.get(value.buffer)
        if buffer.parent is not None:
            parent = self._buffer(value._replace(buffer=buffer.parent)).buffer
            if made is None or made.parent is not parent:
                made = Buffer(buffer.size, buffer.scope).within(parent, buffer.offset, buffer.steps, buffer.stride)
        elif made is None:
            made = Buffer(buffer.size, buffer.scope, buffer.is_external)
            if buffer in self._only:
                view, gradient = self._only.pop(buffer)
                first = elementwise(COPY, [gradient, view._replace(buffer=made)], owner=self.owner)
            else:
                first = zeros(value._replace(buffer=made), self.owner)
            self.blocks[buffer.scope].append(first)
        self._buffers[buffer] = made
        return value._replace(buffer=made)

    def add(self, value: Ref, gradient: Ref) -> None:
        """Add to a value's gradient."""
        buffer = value.buffer
        is_first = buffer not in self._buffers and buffer not in self._only
        if is_first and buffer.parent is None and buffer.scope is self.scope and value.covers:
            self._only[buffer] = value, gradient
        else:
            self.emit([elementwise(COPY, [gradient, self._buffer(value)], True, self.owner)])
        self.reached.add(buffer.root)

    def of(self, value: Ref) -> Ref | None:
        """Return a value's gradient, which must be complete, or None if nothing has reached it."""
        if value.buffer.root not in self.reached:
            return None
        view, gradient = self._only.get(value.buffer, (None, None))
        return gradient if view and _same_view(view, value) else self._buffer(value)

    def forget(self, *buffers: Buffer) -> None:
        """Drop the gradients of buffers whose maker has had them, so that a loop's body can be written again."""
        for buffer in buffers:
            self.reached.discard(buffer)
            self._buffers.pop(buffer, None)
            self._only.pop(buffer, None)

    def delivered(self, value: Ref) -> Ref | None:
        """Return an input's gradient, in an external buffer."""
        view, gradient = self._only.get(value.buffer, (None, None))
        if view == value and gradient and gradient.is_whole and gradient.buffer in self._written:
            gradient.buffer.is_external = True
            return gradient
        return self._buffer(value) if value.buffer in self.reached else None

    def loop(self, forward: Loop, count: Ref, tape: Tape, carried: set[Buffer]) -> None:
        """Write a loop backwards. ``carried`` are the histories of its states.

        A state that no gradient reaches must not get zeros, which times an infinity are NaN. So the last rounds are
        written one by one, until a round reaches the same states as the one after it.
        """
        outer, steps, ever = self.scope, forward.steps, carried & self.reached
        self.may_skip |= count.buffer.content is None
        for skipped in range(_MOST_PEELED_ROUNDS + 1):
            if skipped == _MOST_PEELED_ROUNDS:
                self.reached |= ever
            before = carried & self.reached
            self.scope, self.blocks[steps] = steps, []
            self.run(tape)
            self.scope, after = outer, carried & self.reached
            ever |= after
            is_settled = after == before or skipped == _MOST_PEELED_ROUNDS
            most = forward.most if is_settled else 1
            if body := self.blocks.pop(steps):
                self.blocks[outer].append(Loop(steps, count, forward.start, body, True, skipped, most))
            if is_settled:
                break
        self.reached |= ever


def _same_view(first: Ref, second: Ref) -> bool:
    if (first.offset, first.layout.shape) != (second.offset, second.layout.shape):
        return False
    return all(a == b or size == 1 for size, a, b in zip(*first.layout[1:], second.layout.strides))
