"""Handles for the hooks on a block."""

from collections.abc import Callable
from typing import Self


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
