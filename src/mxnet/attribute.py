"""Attributes for every symbol made in a block of code."""

from collections.abc import Mapping
from typing import Self

from mxnet._scopes import Scoped


class AttrScope(Scoped):
    """In ``with AttrScope(ctx_group="a"):`` each new symbol gets these attributes, and those of outer scopes."""

    def __init__(self, **kwargs: str) -> None:
        if not all(isinstance(value, str) for value in kwargs.values()):
            raise ValueError("attributes must be strings")
        self._attr = kwargs

    def get(self, attr: Mapping[str, str] | None) -> dict[str, str]:
        """Return the scope's attributes, overridden by ``attr``."""
        return {**self._attr, **(attr or {})}

    def __enter__(self) -> Self:
        self._attr = AttrScope.current.get(self._attr)
        return super().__enter__()


def current() -> AttrScope:
    """Return this thread's attribute scope."""
    return AttrScope.current
