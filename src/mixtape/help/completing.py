"""Giving the docstrings of functions and classes their ``Args``."""

from types import FunctionType

from mixtape.help import docstrings
from mixtape.help.docstrings import Parts
from mixtape.help.glossary import Glossary, Meanings
from mixtape.help.members import OURS, Member, bases, innermost, methods, parameters


def _inherited(kind: type, name: str, function: FunctionType) -> Parts:
    """Take what still holds of the help of the method that one without a docstring replaces."""
    docs = (vars(base)[name].__doc__ for base in kind.__mro__[1:] if name in vars(base))
    prose, arguments, _ = docstrings.split(next(filter(None, docs), ""))
    names = parameters(source) if type(source := innermost(function)) is FunctionType else ()
    return Parts(prose, {key: arguments[key] for key in names if key in arguments}, "")


class Completer:
    """Completes each function and class once, from a glossary. ``framework`` names the original."""

    def __init__(self, glossary: Glossary, framework: str) -> None:
        self.glossary, self._framework = glossary, framework
        self.done: set[object] = set()

    def explain(self, source: FunctionType, own: Meanings, name: str, *owners: str) -> Meanings:
        """Find the meanings for the function ``name``, which is ``source`` within its decorators."""
        return self.glossary.explain(parameters(source), own, source.__globals__["__name__"], name, *owners)

    def complete_function(self, function: FunctionType, *owners: str, inherited: Parts | None = None) -> None:
        """Complete a function, or a method of the classes ``owners``."""
        self.done.add(function)
        if type(source := innermost(function)) is FunctionType and source.__globals__["__name__"].startswith(OURS):
            prose, own, example = inherited or docstrings.split(function.__doc__ or "")
            if arguments := self.explain(source, own, function.__name__, *owners):
                prose = prose or f"{self._framework}'s ``{function.__name__}``."
                function.__doc__ = docstrings.join(prose, arguments, example)

    def _complete_class(self, kind: type) -> None:
        self.done.add(kind)
        for name, method in methods(kind):
            if method not in self.done:
                inherited = None if method.__doc__ else _inherited(kind, name, method)
                self.complete_function(method, kind.__name__, inherited=inherited)
        makers = (vars(base).get(name) for base in kind.__mro__ for name in ("__new__", "__init__"))
        maker = innermost(getattr(first := next(filter(None, makers)), "__func__", first))
        if kind.__doc__ and type(maker) is FunctionType:
            prose, own, example = docstrings.split(kind.__doc__)
            arguments = self.glossary.explain(parameters(maker), own, kind.__module__, kind.__name__, "__init__")
            kind.__doc__ = docstrings.join(prose, arguments, example)

    def complete(self, member: Member) -> None:
        """Complete a function, or a class with its bases and their methods."""
        if member in self.done:
            return
        if not isinstance(member, type):
            return self.complete_function(member)
        for base in reversed(bases(member)):
            if base not in self.done:
                self._complete_class(base)
