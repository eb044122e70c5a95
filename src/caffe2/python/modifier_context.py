"""Optimizers, regularizers and normalizers by name, for the length of a ``with`` block."""

from collections import ChainMap
from typing import Any, Self

DEFAULT_MODIFIER = "DEFAULT"


class ModifierContext:
    """The names that are in force. A subclass is also ``context.DefaultManaged``."""

    def __init__(self) -> None:
        self._modifiers: ChainMap[str, object] = ChainMap()

    def _has_modifier(self, name: str) -> bool:
        """Tell whether a name is in force."""
        return name in self._modifiers

    def _get_modifier(self, name: str) -> Any:
        """Return what a name stands for."""
        if name not in self._modifiers:
            raise AssertionError(f"nothing is named {name!r} in this {type(self).__name__}")
        return self._modifiers[name]

    def push_modifiers(self, modifiers: dict[str, object]) -> None:
        """Add some names, which hide earlier ones."""
        self._modifiers = self._modifiers.new_child(modifiers)

    def pop_modifiers(self) -> None:
        """Undo the last ``push_modifiers``."""
        self._modifiers = self._modifiers.parents


class UseModifierBase:
    """Puts a dict of names in force for a block, or one thing as ``DEFAULT``."""

    def __init__(self, modifier_or_dict: object) -> None:
        self._modifiers = (
            modifier_or_dict if isinstance(modifier_or_dict, dict) else {DEFAULT_MODIFIER: modifier_or_dict}
        )

    def _context(self) -> ModifierContext:
        raise NotImplementedError(f"{type(self).__name__} must define _context")

    def __enter__(self) -> Self:
        self._context().push_modifiers(self._modifiers)
        return self

    def __exit__(self, *exception: object) -> None:
        self._context().pop_modifiers()
