"""``mxnet.symbol.numpy._Symbol``."""

from typing import Any, NoReturn, Self

from mixtape.graph.trace import NeedsArrays
from mxnet._calls.compose import as_view
from mxnet._calls.operators import call
from mxnet._calls.subscripts import split_key
from mxnet.numpy._methods import NumpyMethods
from mxnet.symbol.symbol import Symbol


class NoArray(NeedsArrays, AttributeError):
    """A symbol was asked for an attribute that only an array has."""


def _absent(name: str) -> Any:
    def refuse(self: object) -> NoReturn:
        raise NoArray(f"a symbol has no {name}; only an array does")

    return property(refuse)


class _Symbol(NumpyMethods, Symbol, numpy=True):  # type: ignore[misc]
    """One or more outputs of a graph, with NumPy's semantics."""

    shape, ndim, size, dtype, item, tolist = map(_absent, ("shape", "ndim", "size", "dtype", "item", "tolist"))

    @property
    def num_outputs(self) -> int:
        """The number of outputs."""
        return len(self._entries)

    def __getitem__(self, key: Any) -> Self:
        """Choose among a group's outputs, or subscript a single output as if it were an array."""
        if len(self._entries) != 1 or isinstance(key, str):
            return super().__getitem__(key)
        key, indices = split_key(key)
        if not all(isinstance(index, Symbol) for index in indices):
            raise NeedsArrays("a symbol cannot be indexed with constant data; make that an input of the graph")
        return as_view(call("_subscript", self, *indices, key=key))
