"""Arguments and results that hold tensors, in any container that PyTorch can take apart."""

from collections.abc import Callable, Iterable
from typing import Any

from torch.utils import _pytree


def take_apart(nest: Any, kind: type) -> tuple[list[Any], Callable[[Iterable[Any]], Any]]:
    """List the members of this kind, with a function that builds the nest around others."""
    leaves, structure = _pytree.tree_flatten(nest)

    def rebuild(others: Iterable[Any]) -> Any:
        remaining = iter(others)
        return _pytree.tree_unflatten([next(remaining) if isinstance(x, kind) else x for x in leaves], structure)

    return [leaf for leaf in leaves if isinstance(leaf, kind)], rebuild
