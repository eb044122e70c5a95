"""Nested lists, tuples and dicts of arrays or symbols, taken apart and put together again."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from mixtape.core.array import Array
from mxnet._calls.compose import SymbolBase, symbol

LEAF = "array"


class Branch(NamedTuple):
    """A container, and the structure of each member."""

    kind: type
    members: tuple[Any, ...]
    keys: tuple[Any, ...] = ()


class Constant(NamedTuple):
    """Anything that is neither an array nor a container. The type is there since 1 == 1.0 == True."""

    value: Any
    kind: type


Structure = str | Branch | Constant


def _structure(value: Any, leaves: list[Any]) -> Structure:
    if isinstance(value, SymbolBase) and len(value._entries) != 1:
        value = [symbol([entry], value._is_numpy) for entry in value._entries]
    if isinstance(value, Array | SymbolBase):
        leaves.append(value)
        return LEAF
    if isinstance(value, list | tuple):
        return Branch(type(value), tuple([_structure(member, leaves) for member in value]))
    if type(value) is dict:
        return Branch(dict, tuple([_structure(member, leaves) for member in value.values()]), tuple(value))
    return Constant(value, type(value))


def flatten(value: Any) -> tuple[list[Any], Structure]:
    """List the arrays or symbols in a value. A symbol with several outputs counts as a list of them."""
    leaves: list[Any] = []
    return leaves, _structure(value, leaves)


def _rebuilt(structure: Structure, leaves: Iterator[Any]) -> Any:
    if isinstance(structure, Constant):
        return structure.value
    if not isinstance(structure, Branch):
        return next(leaves)
    members = [_rebuilt(member, leaves) for member in structure.members]
    if structure.kind is dict:
        return dict(zip(structure.keys, members))
    return structure.kind(*members) if hasattr(structure.kind, "_fields") else structure.kind(members)


def rebuild(structure: Structure, leaves: Iterable[Any]) -> Any:
    """Undo ``flatten``, with other leaves."""
    return _rebuilt(structure, iter(leaves))


def constants(structure: Structure) -> list[Any]:
    """List the values that are not arrays."""
    if isinstance(structure, Branch):
        return [value for member in structure.members for value in constants(member)]
    return [structure.value] if isinstance(structure, Constant) else []


def outline(structure: Structure) -> Any:
    """Describe the nesting alone, as MXNet does: a list for a container, 0 for an array and -1 for anything else."""
    if isinstance(structure, Branch):
        return list(map(outline, structure.members))
    return -1 if isinstance(structure, Constant) else 0


def from_outline(nesting: Any) -> Structure:
    """Undo ``outline``. A positive number stands for that many arrays in a list."""
    if isinstance(nesting, int):
        return Branch(list, (LEAF,) * nesting) if nesting > 0 else Constant(None, type(None)) if nesting else LEAF
    return Branch(list, tuple(map(from_outline, nesting)))
