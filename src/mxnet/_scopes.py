"""Objects of which each thread has a current one."""

import threading
from typing import Self, TypeVar

S = TypeVar("S", bound="Scoped")


class _Stack(threading.local):
    def __init__(self, root: type) -> None:
        self.entered = [root()]


class _Current:
    def __get__(self, instance: object, owner: type[S]) -> S:
        return owner._stack().entered[-1]


class Scoped:
    """An instance is ``current``, for its whole family of classes, inside its ``with`` block."""

    current = _Current()
    _stacks: dict[type, _Stack] = {}

    @classmethod
    def _stack(cls) -> _Stack:
        root = cls.__mro__[cls.__mro__.index(Scoped) - 1]
        return cls._stacks.get(root) or cls._stacks.setdefault(root, _Stack(root))

    def __enter__(self) -> Self:
        self._stack().entered.append(self)
        return self

    def __exit__(self, *exception: object) -> None:
        self._stack().entered.pop()
