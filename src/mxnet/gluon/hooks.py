"""Handles for the hooks on a block, and when those run."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Self

from mixtape.core.mode import mode
from mixtape.graph.trace import NeedsArrays
from mxnet._calls import trees
from mxnet._calls.operators import is_symbolic
from mxnet._dialect import dialect

is_inferring = ContextVar("is_inferring", default=False)


@contextmanager
def inferring() -> Iterator[None]:
    """Mark a run on symbols that only finds shapes or types."""
    token = is_inferring.set(True)
    try:
        yield
    finally:
        is_inferring.reset(token)


def are_due(inputs: object) -> bool:
    """Tell whether forward hooks run now. Where they must get arrays, have a graph made from those."""
    if dialect.hooks_see_symbols or mode.capture is None or not is_symbolic(*trees.flatten(inputs)[0]):
        return True
    if is_inferring.get():
        return False
    raise NeedsArrays("a forward hook takes arrays, and not symbols")


class HookHandle:
    """Removes a hook on ``detach``, or at the end of a ``with`` block."""

    def __init__(self) -> None:
        self._hooks: dict[object, Callable[..., object]] = {}
        self._key = object()

    def attach(self, hooks_dict: dict[object, Callable[..., object]], hook: Callable[..., object]) -> Self:
        """Add a hook to a block's table, unless it is there already."""
        self._hooks = hooks_dict
        self._key = next((key for key, known in hooks_dict.items() if known is hook), self._key)
        hooks_dict[self._key] = hook
        return self

    def detach(self) -> None:
        """Take the hook out again."""
        self._hooks.pop(self._key, None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.detach()
