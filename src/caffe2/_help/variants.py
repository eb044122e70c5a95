"""Functions that are another with some arguments settled. Unlike a ``partial``, each has a name and help."""

import functools
import inspect
from collections.abc import Callable
from typing import TypeVar

R = TypeVar("R")


def variant(name: str, summary: str, function: Callable[..., R], *args: object, **kwargs: object) -> Callable[..., R]:
    """Make the function of this full name, whose help is ``summary`` and then that of ``function``."""
    settled = functools.partial(function, *args, **kwargs)

    @functools.wraps(function)
    def call(*args: object, **kwargs: object) -> R:
        return settled(*args, **kwargs)

    call.__module__, _, call.__name__ = name.rpartition(".")
    call.__qualname__, call.__doc__ = call.__name__, f"{summary}\n\n{inspect.getdoc(function)}"
    vars(call)["__signature__"] = inspect.signature(settled)
    return call


def as_method(function: Callable[..., R], name: str, kind: type) -> Callable[..., R]:
    """Give a function that makes a class, and supplies its first argument, the help of that class."""
    function.__name__, function.__doc__ = name, kind.__doc__
    vars(function)["__signature__"] = _without_first(kind)
    return function


@functools.cache
def _without_first(kind: type) -> inspect.Signature:
    return inspect.Signature(list(inspect.signature(kind).parameters.values())[1:])
