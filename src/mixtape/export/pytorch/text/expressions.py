"""Expressions that are built by writing them: ``F.relu(x + 1)`` gives the source for just that.

Text becomes code only as an attribute's name, which is checked, or as a string's literal.
"""

from __future__ import annotations

import json
import keyword
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import torch as _torch

_LEVELS = {"or": 0, "|": 2, "^": 3, "&": 4, "<<": 5, ">>": 5, "+": 6, "-": 6, "*": 7, "/": 7, "//": 7, "%": 7, "@": 7}
COMPARISON, _UNARY, _POWER, _ATOM = 1, 8, 9, 10
_SIMPLE = re.compile(r"-?[\w.]+")


@dataclass(eq=False)
class Slot:
    """A place for an expression, which gets parentheses if it binds less tightly than ``level``."""

    content: Expr
    level: int = 0
    prefix: str = ""

    def __str__(self) -> str:
        content = self.content.resolved()
        return self.prefix + (f"({content})" if content.binding < self.level else str(content))


def _infix(symbol: str, reflected: bool = False) -> Callable[[Expr, object], Expr]:
    return lambda self, other: infix(other, symbol, self) if reflected else infix(self, symbol, other)


class Expr:
    """Some ``parts``, and then any ``items`` in ``brackets``. Any other attribute is one of the value's."""

    __iter__ = None  # which subscripts would otherwise supply, without end

    def __init__(
        self, *parts: str | Slot, binding: int = _ATOM, brackets: str = "", items: Sequence[Slot] = ()
    ) -> None:
        self.parts, self.binding, self.brackets, self.items = parts, binding, brackets, items

    def resolved(self) -> Expr:
        """Return the expression that is written in this one's place."""
        return self

    def slots(self) -> list[Slot]:
        """List the places of the operands."""
        return [*[part for part in self.parts if isinstance(part, Slot)], *self.items]

    def walk(self) -> Iterator[Expr]:
        """Yield this expression and all within it."""
        yield self
        for slot in self.slots():
            yield from slot.content.walk()

    def head(self) -> str:
        """Write all that comes before the brackets."""
        return "".join(map(str, self.parts))

    def __str__(self) -> str:
        lone = "," * (len(self.items) == 1 and self.brackets == "()" and not self.parts)
        return self.head() + self.brackets[:1] + ", ".join(map(str, self.items)) + lone + self.brackets[1:]

    def __getattr__(self, name: str) -> Expr:
        if name.startswith("__"):
            raise AttributeError(name)
        return attribute(self, name)

    def __call__(self, *args: object, **kwargs: object) -> Expr:
        """Make a call, without the keywords that are None."""
        items = [Slot(literal(x)) for x in args]
        items += [Slot(literal(x), prefix=f"{name}=") for name, x in kwargs.items() if x is not None]
        is_method = type(self) is Expr and self.binding == _ATOM and not self.brackets
        parts = [x if isinstance(x, str) else Slot(x.content, x.level) for x in self.parts]
        return Expr(*(parts if is_method else [Slot(self, _ATOM)]), brackets="()", items=items)

    def __getitem__(self, key: object) -> Expr:
        items = [Slot(literal(part)) for part in (key if isinstance(key, tuple) and key else (key,))]
        return Expr(Slot(self, _ATOM), brackets="[]", items=items)

    def __neg__(self) -> Expr:
        return Expr("-", Slot(self, _UNARY), binding=_UNARY)

    def __invert__(self) -> Expr:
        return Expr("~", Slot(self, _UNARY), binding=_UNARY)

    __add__, __radd__, __sub__, __rsub__ = _infix("+"), _infix("+", True), _infix("-"), _infix("-", True)
    __mul__, __rmul__, __truediv__, __rtruediv__ = _infix("*"), _infix("*", True), _infix("/"), _infix("/", True)
    __floordiv__, __mod__, __matmul__ = _infix("//"), _infix("%"), _infix("@")
    __pow__, __rpow__, __and__, __or__ = _infix("**"), _infix("**", True), _infix("&"), _infix("|")
    __lt__, __le__, __gt__, __ge__ = _infix("<"), _infix("<="), _infix(">"), _infix(">=")


class _Power(Expr):
    def head(self) -> str:
        base, exponent = map(str, self.parts)
        return (
            f"{base}**{exponent}"
            if _SIMPLE.fullmatch(base) and _SIMPLE.fullmatch(exponent)
            else f"{base} ** {exponent}"
        )


class Variable(Expr):
    """A local name, which is chosen last. Once it has a ``stand_in``, that is written in its place.

    A ``pinned`` one is assigned more than once, and so keeps a name of its own, after ``hint``.
    """

    def __init__(self, hint: str, pinned: bool = False) -> None:
        super().__init__()
        self.hint, self.pinned, self.spelling = hint, pinned, "x"
        self.stand_in: Expr | None = None

    def resolved(self) -> Expr:
        return self if self.stand_in is None else self.stand_in.resolved()

    def walk(self) -> Iterator[Expr]:
        return iter([self]) if self.stand_in is None else self.stand_in.walk()

    def __str__(self) -> str:
        return self.spelling if self.stand_in is None else str(self.stand_in)


def attribute(owner: Expr, name: str) -> Expr:
    """Write ``owner.name``."""
    if not (name.isascii() and name.isidentifier()) or keyword.iskeyword(name):
        raise ValueError(f"{name!r} is no identifier")
    return Expr(Slot(owner, _ATOM), f".{name}")


def infix(left: object, symbol: str, right: object) -> Expr:
    """Write two operands with an operator between them."""
    if symbol == "**":
        return _Power(Slot(literal(left), _ATOM), Slot(literal(right), _UNARY), binding=_POWER)
    level = _LEVELS.get(symbol, COMPARISON)
    first = Slot(literal(left), level + (level == COMPARISON))
    return Expr(first, f" {symbol} ", Slot(literal(right), level + 1), binding=level)


def starred(sequence: Expr) -> Expr:
    """Write ``*sequence``, among arguments or the members of a tuple."""
    return Expr("*", Slot(sequence, _ATOM))


def _slice(bounds: slice) -> Expr:
    given = [bounds.start, bounds.stop, *[bounds.step] * (bounds.step is not None)]
    space = " " * any(isinstance(bound, Expr) for bound in given)
    parts: list[str | Slot] = []
    for at, bound in enumerate(given):
        if at:
            parts.append(space * (given[at - 1] is not None) + ":" + space * (bound is not None))
        if bound is not None:
            parts.append(Slot(literal(bound)))
    return Expr(*parts)


def literal(value: object) -> Expr:
    """Write a number, a string, a type, a slice, or a container of those and of expressions."""
    if isinstance(value, Expr):
        return value
    if isinstance(value, list | tuple):
        return Expr(brackets="[]" if isinstance(value, list) else "()", items=[Slot(literal(x)) for x in value])
    if isinstance(value, dict):
        return Expr(brackets="{}", items=[Slot(literal(x), prefix=f"{literal(key)}: ") for key, x in value.items()])
    if isinstance(value, slice):
        return _slice(value)
    if isinstance(value, str):
        return Expr(json.dumps(value) if value.isascii() else ascii(value))
    if isinstance(value, _torch.dtype):
        return attribute(torch, str(value).removeprefix("torch."))
    if isinstance(value, float) and not math.isfinite(value):
        return torch.nan if math.isnan(value) else torch.inf if value > 0 else -torch.inf
    if value is None or value is ... or isinstance(value, int | float):
        text = "..." if value is ... else str(value).replace("e+", "e")
        return Expr(text, binding=_UNARY if text.startswith("-") else _ATOM)
    raise TypeError(f"{type(value).__name__} has no literal")


torch, F, nn, self_ = map(Expr, ("torch", "F", "nn", "self"))
