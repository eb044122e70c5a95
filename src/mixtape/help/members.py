"""Looking into functions and classes, quickly enough to do so at import."""

import inspect
from collections.abc import Iterator, Sequence
from types import FunctionType

Member = FunctionType | type
OURS = "mxnet", "caffe2", "mixtape"
_STARS = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}


def innermost(function: object) -> object:
    """Look through a function's decorators."""
    while hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    return function


def parameters(function: FunctionType) -> Sequence[str]:
    """Name a function's parameters, with their stars. ``inspect.signature`` would slow the import down."""
    if signature := vars(function).get("__signature__"):
        return [_STARS.get(each.kind, "") + name for name, each in signature.parameters.items()]
    code = function.__code__
    count = code.co_argcount + code.co_kwonlyargcount
    names, starred = list(code.co_varnames[:count]), iter(code.co_varnames[count:])
    if code.co_flags & inspect.CO_VARARGS:
        names.insert(code.co_argcount, f"*{next(starred)}")
    if code.co_flags & inspect.CO_VARKEYWORDS:
        names.append(f"**{next(starred)}")
    return names[1:] if names and names[0] in ("self", "cls") else names


def bases(kind: type) -> list[type]:
    """List a class and those of its bases that are ours, the nearest first."""
    return [base for base in kind.__mro__ if base.__module__.startswith(OURS)]


def methods(kind: type) -> Iterator[tuple[str, FunctionType]]:
    """List the public methods that a class itself defines."""
    for name, value in vars(kind).items():
        if name[0] != "_" and type(function := getattr(value, "__func__", value)) is FunctionType:
            yield name, function
