"""Classes whose instances are "current" within their ``with`` blocks, on each thread."""

import functools
import threading
from collections import defaultdict
from collections.abc import Callable
from typing import Literal, ParamSpec, Self, TypeVar, overload

P = ParamSpec("P")
R = TypeVar("R")


class _Stacks(threading.local):
    def __init__(self) -> None:
        self.of: dict[type, list[Managed]] = defaultdict(list)


_stacks = _Stacks()


class Managed:
    """An instance is current for its class and its bases, within its block or a function that it decorates."""

    @overload
    @classmethod
    def current(cls, value: object = None, required: Literal[True] = True) -> Self: ...

    @overload
    @classmethod
    def current(cls, value: object = None, *, required: bool) -> Self | None: ...

    @classmethod
    def current(cls, value: object = None, required: bool = True) -> "Managed | None":
        """Return ``value``, or else the innermost instance. If there is none and one is ``required``, raise."""
        if value is not None:
            if not isinstance(value, cls):
                raise AssertionError(f"this must be a {cls.__name__}, not a {type(value).__name__}")
            return value
        if not (stack := _stacks.of[cls]) and required:
            if not issubclass(cls, DefaultManaged):
                raise AssertionError(f"this must be within `with {cls.__name__}():`")
            stack.append(cls())
        return stack[-1] if stack else None

    def _managed_stacks(self) -> list[list["Managed"]]:
        kinds = [x for x in type(self).__mro__ if issubclass(x, Managed) and x not in (Managed, DefaultManaged)]
        return [_stacks.of[kind] for kind in kinds]

    def __enter__(self) -> Self:
        for stack in self._managed_stacks():
            stack.append(self)
        return self

    def __exit__(self, *exception: object) -> None:
        for stack in self._managed_stacks():
            stack.pop()

    def __call__(self, func: Callable[P, R]) -> Callable[P, R]:
        @functools.wraps(func)
        def within(*args: P.args, **kwargs: P.kwargs) -> R:
            with self:
                return func(*args, **kwargs)

        return within


class DefaultManaged(Managed):
    """As ``Managed``, where an instance is made when there is none."""
