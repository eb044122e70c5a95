"""Nested containers of arrays or symbols, taken apart and put together again by PyTorch's ``pytree``."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import EllipsisType
from typing import Any

from torch.utils._pytree import TreeSpec, tree_flatten, tree_map, tree_unflatten

from mixtape.core.array import Array
from mxnet._calls.compose import SymbolBase, symbol
from mxnet._types import Operand


@dataclass(frozen=True)
class Structure:
    """All that a nest holds beside its arrays."""

    spec: TreeSpec
    # For each leaf, None for an array, or else its value and type, since 1 == 1.0 == True.
    slots: tuple[tuple[object, type] | None, ...]

    @functools.cached_property
    def _hash(self) -> int:
        return hash((self.spec, self.slots))

    def __hash__(self) -> int:
        return self._hash  # a hybridized block finds its graph by it, on every call


LEAF = Structure(tree_flatten(...)[1], (None,))


def _opened(leaf: object) -> object:
    """Make a plain container of one that ``pytree`` does not know."""
    if isinstance(leaf, SymbolBase) and len(leaf._entries) != 1:
        return [symbol([entry], leaf._is_numpy) for entry in leaf._entries]
    return list(leaf) if isinstance(leaf, list) else tuple(leaf) if isinstance(leaf, tuple) else leaf


def flatten(value: object, kind: type = Operand) -> tuple[list[Any], Structure]:
    """List the members of a ``kind`` in a value. A symbol with several outputs counts as a list of them."""
    if kind is Operand and isinstance(value, Array):
        return [value], LEAF
    if kind is Operand and type(value) is list and all(isinstance(member, Array) for member in value):
        return list(value), _structure_of(len(value))
    leaves, spec = tree_flatten(value)
    opened = list(map(_opened, leaves))
    if any(new is not old for new, old in zip(opened, leaves)):
        return flatten(tree_unflatten(opened, spec), kind)
    slots = tuple([None if isinstance(leaf, kind) else (leaf, type(leaf)) for leaf in leaves])
    structure = LEAF if spec.is_leaf() and slots == (None,) else Structure(spec, slots)
    return [leaf for leaf, slot in zip(leaves, slots) if slot is None], structure


def flatten_call(args: tuple[object, ...], kwargs: Mapping[str, object]) -> tuple[list[Any], Structure]:
    """``flatten((args, kwargs))``, without a walk for the usual call: of arrays, lists of them, and None."""
    arrays: list[object] = []
    lengths: list[int | EllipsisType | None] = []
    for value in args:
        if type(value) is list:
            arrays += value
            lengths.append(len(value))
        else:
            arrays += () if value is None else (value,)
            lengths.append(None if value is None else ...)
    if kwargs or not all(isinstance(array, Array) for array in arrays):
        return flatten((args, kwargs))
    return arrays, _structure_of(tuple(lengths))


@functools.lru_cache(256)
def _structure_of(lengths: int | tuple[int | EllipsisType | None, ...]) -> Structure:
    """Make the structure of a list of arrays, or of a call whose arguments are such lists, arrays (...) and None."""
    nest = tree_map(lambda length: [...] * length if isinstance(length, int) else length, lengths)
    return flatten(nest if isinstance(lengths, int) else (nest, {}), EllipsisType)[1]


def filled(structure: Structure, leaves: Iterable[object]) -> list[object]:
    """Put leaves among the constants, in a flat list. Any further ones are left out."""
    remaining = iter(leaves)
    return [next(remaining) if slot is None else slot[0] for slot in structure.slots]


def rebuild(structure: Structure, leaves: Iterable[object]) -> Any:
    """Undo ``flatten``, with other leaves."""
    return structure.spec.unflatten(filled(structure, leaves))


def constants(structure: Structure) -> list[object]:
    """List the values that are not arrays."""
    return [slot[0] for slot in structure.slots if slot]


def _of_lists(spec: TreeSpec, keep_dicts: bool) -> TreeSpec:
    if spec.is_leaf() or (keep_dicts and spec.type is dict):
        return spec
    return TreeSpec(list, None, [_of_lists(child, keep_dicts) for child in spec.children()])


def as_lists(value: object) -> object:
    """Make a list of every container but a dict."""
    leaves, spec = tree_flatten(value)
    return _of_lists(spec, keep_dicts=True).unflatten(leaves)


def outline(structure: Structure) -> Any:
    """Describe the nesting alone, as MXNet does: a list for a container, 0 for an array and -1 for anything else."""
    return _of_lists(structure.spec, keep_dicts=False).unflatten([-1 if slot else 0 for slot in structure.slots])


def from_outline(nesting: int | Sequence[object]) -> Structure:
    """Undo ``outline``. A positive number stands for that many arrays in a list."""
    nest = tree_map(lambda code: [...] * code if code > 0 else None if code else ..., as_lists(nesting))
    return flatten(nest, EllipsisType)[1]
