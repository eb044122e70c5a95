"""Going over the public functions and classes, and giving each docstring its ``Args``. It runs at import."""

from types import FunctionType
from typing import Any, Literal, get_args, get_origin

from mixtape.core.registry import OPERATORS, AnyOperator
from mixtape.help import docstrings
from mixtape.help.completing import Completer
from mixtape.help.glossary import Glossary, Meanings
from mixtape.help.members import Member, innermost, parameters
from mxnet._calls import methods, operators
from mxnet._help import public
from mxnet._help.tables import arrays, data, gluon, tools, training
from mxnet._help.tables import operators as families

GLOSSARY = Glossary(arrays.TABLE, data.TABLE, gluon.TABLE, families.TABLE, tools.TABLE, training.TABLE)
_ON_SYMBOLS = (
    "\n\nHere it takes and gives symbols. Inputs that are left out, such as weights, become variables named after the"
    "\nnode. ``mx.nd`` has the same operator for arrays."
)
_OPERATORS: dict[object, AnyOperator] = {operators.function(name): op for name, op in OPERATORS.items()}


def _add_limits(op: AnyOperator, arguments: Meanings) -> None:
    """Say what the signature does not show: an attribute's choices, and whether it is required."""
    for name, attribute in op.attributes.items():
        if name in arguments:
            if get_origin(attribute.annotation) is Literal:
                choices = get_args(attribute.annotation)
                if not all(str(choice) in arguments[name] for choice in choices):
                    arguments[name] += f"\n        One of {', '.join(map(repr, choices))}."
            if name in op.required_attributes:
                arguments[name] += " Required."


class _Completer(Completer):
    """Also knows the functions that stand for operators, on arrays, on symbols and as methods."""

    def explain(self, source: FunctionType, own: Meanings, name: str, *owners: str) -> Meanings:
        if (op := _OPERATORS.get(source)) is None:
            return super().explain(source, own, name, *owners)
        arguments = self.glossary.explain(parameters(source), own, op.kernel.__module__, op.name, *owners)
        _add_limits(op, arguments)
        return arguments

    def _complete_symbolic(self, function: Any) -> None:
        self.done.add(function)
        shared = function.__wrapped__
        if shared not in self.done:
            self.complete_function(shared)
        function.__doc__ = shared.__doc__
        if innermost(shared) in _OPERATORS:
            function.__doc__ = shared.__doc__.replace("\n\nArgs:\n", f"{_ON_SYMBOLS}\n\nArgs:\n", 1)

    def complete_fluent(self, method: FunctionType, function: Any) -> None:
        """Give ``x.sum`` the help of ``sum``."""
        self.complete(function)
        self.done.add(method)
        prose, arguments, example = docstrings.split(function.__doc__)
        others = {"*args": "Those below, in order."} | dict(list(arguments.items())[1:])
        method.__doc__ = docstrings.join(f"{method.__doc__}\n\n{prose}", others, example)

    def complete(self, member: Member) -> None:
        if member not in self.done and not isinstance(member, type) and member.__code__.co_name == "on_symbols":
            self._complete_symbolic(member)
        else:
            super().complete(member)


_completer = _Completer(GLOSSARY, "MXNet")


def complete(namespace: str) -> None:
    """Complete the help of all that a namespace under ``mxnet`` offers."""
    for _, member in public.members(namespace):
        _completer.complete(member)


def complete_all() -> None:
    """Complete every namespace that ``import mxnet`` loads."""
    for name in methods.FLUENT:
        _completer.complete_fluent(getattr(methods.Methods, name), operators.function(name))
    for namespace in (*public.NAMESPACES, *public.SYMBOLIC):
        if namespace not in public.LOADED_LATER:
            complete(namespace)
    for _, member in public.others():
        _completer.complete(member)
