"""The operators that have sparse kernels, on symbols."""

from typing import TYPE_CHECKING, Any

from mxnet._api import namespaces, sparse

namespaces.fill(globals(), "_sparse_", sparse.FUNCTIONS, on_symbols=True)

if TYPE_CHECKING:
    from mxnet._stubs.sparse import *  # noqa: F403

    def __getattr__(name: str) -> Any: ...
