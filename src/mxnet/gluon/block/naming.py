"""The prefixes that MXNet 1.9 gives blocks and their parameters."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from mxnet._dialect import dialect
from mxnet.gluon.parameter import ParameterDict, Shared
from mxnet.name import NameManager, Prefix


class _Open(threading.local):
    names: "Names | None" = None


_open = _Open()


class Names:
    """A block's prefix and parameters, and the count of each kind of block made in its name scope."""

    def __init__(self, prefix: str | None, shared: Shared, hint: str) -> None:
        parent = _open.names
        self._transparent = prefix == ""
        self._counts: Counter[str] = Counter()
        # Where parameters are known by their place in the tree, they take no automatic prefix.
        unprefixed = prefix is None and dialect.structural_names
        if prefix is None:
            prefix = f"{parent._next(hint) if parent else NameManager.current.get(None, hint)}_"
        self.prefix: str = parent.prefix + prefix if parent else prefix
        if shared is not None:
            self.params = ParameterDict(getattr(shared, "prefix", ""), shared)
        elif unprefixed or parent is None:
            self.params = ParameterDict("" if unprefixed else prefix)
        else:
            self.params = ParameterDict(parent.params.prefix + prefix, parent.params._shared)

    @classmethod
    def outside_any_scope(cls, prefix: str) -> "Names":
        """Make the names of a block whose whole prefix is known already."""
        outer, _open.names = _open.names, None
        try:
            return cls(prefix, None, "")
        finally:
            _open.names = outer

    def _next(self, hint: str) -> str:
        self._counts[hint] += 1
        return f"{hint}{self._counts[hint] - 1}"

    @contextmanager
    def scope(self) -> Iterator[None]:
        """Put the prefix before the names of the blocks and symbols made in a ``with`` block."""
        if self._transparent:
            yield
            return
        outer, _open.names = _open.names, self
        try:
            with Prefix(self.prefix):
                yield
        finally:
            _open.names = outer
