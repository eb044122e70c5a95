"""Going over the public functions and classes, and giving each docstring its ``Args``. It runs at import."""

import inspect
from collections.abc import Iterable, Sequence
from types import FunctionType
from typing import Any, Literal, get_args, get_origin

from mixtape.core.registry import OPERATORS, AnyOperator
from mxnet._calls import methods, operators
from mxnet._help import docstrings, glossary, public
from mxnet._help.docstrings import Parts

_STARS = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}
_ON_SYMBOLS = (
    "\n\nHere it takes and gives symbols. Inputs that are left out, such as weights, become variables named after the"
    "\nnode. ``mx.nd`` has the same operator for arrays."
)
_OPERATORS: dict[object, AnyOperator] = {operators.function(name): op for name, op in OPERATORS.items()}
_done: set[object] = set()


def _innermost(function: Any) -> Any:
    while hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    return function


def _parameters(function: Any) -> Sequence[str]:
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


def _explained(names: Iterable[str], own: dict[str, str], module: str, *owners: str) -> dict[str, str]:
    """Find each name's meaning in the docstring's own entries, among those of its owners, or among its family's."""
    entries = glossary.meanings(module)
    family, nearer = entries[""], own
    for owner in owners:
        if owner in entries:
            nearer = entries[owner] | nearer
    found = {}
    for name in names:
        if meaning := nearer.get(name) or family.get(name):
            if meaning[0] == "=":
                found[name] = "Any of those below."
                found |= {each: nearer.get(each) or family[each] for each in meaning[1:].split() if each not in found}
            else:
                found[name] = meaning
    return found | own  # which may explain what ** takes


def _add_limits(op: AnyOperator, arguments: dict[str, str]) -> None:
    """Say what the signature does not show: an attribute's choices, and whether it is required."""
    for name, attribute in op.attributes.items():
        if name in arguments:
            if get_origin(attribute.annotation) is Literal:
                choices = get_args(attribute.annotation)
                if not all(str(choice) in arguments[name] for choice in choices):
                    arguments[name] += f"\n        One of {', '.join(map(repr, choices))}."
            if name in op.required_attributes:
                arguments[name] += " Required."


def _complete_function(function: FunctionType, *owners: str, inherited: Parts | None = None) -> None:
    _done.add(function)
    if type(source := _innermost(function)) is not FunctionType:  # one of NumPy's
        return
    op = _OPERATORS.get(source)
    module = op.kernel.__module__ if op else source.__globals__["__name__"]
    if module.startswith(("mxnet", "mixtape")) and (names := _parameters(source)):
        prose, own, example = inherited or docstrings.split(function.__doc__ or "")
        arguments = _explained(names, own, module, op.name if op else function.__name__, *owners)
        if op:
            _add_limits(op, arguments)
        function.__doc__ = docstrings.join(prose or f"MXNet's ``{function.__name__}``.", arguments, example)


def _inherited(kind: type, name: str, function: FunctionType) -> Parts:
    """Take what still holds of the help of the method that one without a docstring replaces."""
    docs = (vars(base)[name].__doc__ for base in kind.__mro__[1:] if name in vars(base))
    prose, arguments, _ = docstrings.split(next(filter(None, docs), ""))
    return Parts(prose, {key: arguments[key] for key in _parameters(_innermost(function)) if key in arguments}, "")


def _complete_class(kind: type) -> None:
    _done.add(kind)
    for name, method in public.methods(kind):
        if method not in _done:
            _complete_function(
                method, kind.__name__, inherited=None if method.__doc__ else _inherited(kind, name, method)
            )
    makers = (vars(base).get(name) for base in kind.__mro__ for name in ("__new__", "__init__"))
    maker = _innermost(getattr(first := next(filter(None, makers)), "__func__", first))
    if kind.__doc__ and type(maker) is FunctionType:
        prose, own, example = docstrings.split(kind.__doc__)
        arguments = _explained(_parameters(maker), own, kind.__module__, kind.__name__, "__init__")
        kind.__doc__ = docstrings.join(prose, arguments, example)


def _complete_symbolic(function: Any) -> None:
    _done.add(function)
    shared = function.__wrapped__
    if shared not in _done:
        _complete_function(shared)
    function.__doc__ = shared.__doc__
    if _innermost(shared) in _OPERATORS:
        function.__doc__ = shared.__doc__.replace("\n\nArgs:\n", f"{_ON_SYMBOLS}\n\nArgs:\n", 1)


def _complete_fluent(method: Any, function: Any) -> None:
    """Give ``x.sum`` the help of ``sum``."""
    _complete(function)
    _done.add(method)
    prose, arguments, example = docstrings.split(function.__doc__)
    others = {"*args": "Those below, in order."} | dict(list(arguments.items())[1:])
    method.__doc__ = docstrings.join(f"{method.__doc__}\n\n{prose}", others, example)


def _complete(member: public.Member) -> None:
    if member in _done:
        return
    if isinstance(member, type):
        for base in reversed(public.bases(member)):
            if base not in _done:
                _complete_class(base)
    elif member.__code__.co_name == "on_symbols":
        _complete_symbolic(member)
    else:
        _complete_function(member)


def complete(namespace: str) -> None:
    """Complete the help of all that a namespace under ``mxnet`` offers."""
    for _, member in public.members(namespace):
        _complete(member)


def complete_all() -> None:
    """Complete every namespace that ``import mxnet`` loads."""
    for name in methods.FLUENT:
        _complete_fluent(getattr(methods.Methods, name), operators.function(name))
    for namespace in (*public.NAMESPACES, *public.SYMBOLIC):
        if namespace not in public.LOADED_LATER:
            complete(namespace)
    for _, member in public.others():
        _complete(member)
