"""Letting the parameters of one name scope be those of another."""

from collections import ChainMap
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from caffe2.python import scope


class ParameterSharingContext:
    """The scopes that stand for others."""

    def __init__(self) -> None:
        self._overrides: ChainMap[str, str] = ChainMap()

    def _resolved(self, prefix: str) -> str:
        longest = max((shared for shared in self._overrides if prefix.startswith(shared)), key=len, default=None)
        return prefix if longest is None else self._resolved(self._overrides[longest]) + prefix[len(longest) :]

    def get_parameter_name(self, name: str) -> str:
        """Give the full name of a parameter that is made in the current scope."""
        return self._resolved(scope.CurrentNameScope()) + name

    def add_scope_overrides(self, shared_scopes: dict[str, str]) -> None:
        """Let some scopes, given in full, stand for others."""
        self._overrides = self._overrides.new_child(shared_scopes)

    def pop(self) -> None:
        """Undo the last ``add_scope_overrides``."""
        self._overrides = self._overrides.parents


parameter_sharing_context = ParameterSharingContext()


@contextmanager
def ParameterSharing(shared_scopes: Mapping[str, str]) -> Iterator[None]:
    """For a block, let the parameters of each key's scope be those of its value's.

    Both are within the current scope.
    """

    def whole(name: str) -> str:
        return scope.CurrentNameScope() + (name and name.removesuffix("/") + "/")

    overrides = {whole(own): whole(other) for own, other in shared_scopes.items()}
    for own in (own for own, other in overrides.items() if other.startswith(own)):
        raise AssertionError(f"the scope {own!r} cannot stand for itself or one within it")
    parameter_sharing_context.add_scope_overrides(overrides)
    try:
        yield
    finally:
        parameter_sharing_context.pop()
