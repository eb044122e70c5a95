"""Automatic names for symbols."""

from collections import Counter

from mxnet._scopes import Scoped


class NameManager(Scoped):
    """Numbers symbols by their kind: ``convolution0``, ``convolution1``. A ``with`` block counts afresh."""

    def __init__(self) -> None:
        self._counter: Counter[str] = Counter()

    def get(self, name: str | None, hint: str) -> str:
        """Return ``name``, or if there is none the next one for ``hint``."""
        if name:
            return name
        self._counter[hint] += 1
        return f"{hint}{self._counter[hint] - 1}"


class Prefix(NameManager):
    """Puts ``prefix`` before every name in a ``with`` block."""

    def __init__(self, prefix: str) -> None:
        super().__init__()
        self._prefix = prefix

    def get(self, name: str | None, hint: str) -> str:
        """Return the name with its prefix."""
        return self._prefix + super().get(name, hint)


def current() -> NameManager:
    """Return this thread's name manager."""
    return NameManager.current
