"""Laying out messages."""

from collections.abc import Iterable


def _indent(s_: str, numSpaces: int) -> str:
    """Indent every line but the first."""
    return s_.replace("\n", "\n" + " " * numSpaces)


def _brief_print_list(lst: Iterable[object], limit: int = 7) -> str:
    """Quote items, leaving out the middle of more than ``limit``."""
    items = [f"'{item}'" for item in lst]
    return ", ".join([*items[: limit // 2], "...", *items[-limit // 2 :]] if len(items) > limit else items)
