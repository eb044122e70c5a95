"""The operators that have sparse kernels, on symbols."""

from typing import TYPE_CHECKING, Any

from mxnet._calls import namespaces

namespaces.fill(globals(), "_sparse_")

if TYPE_CHECKING:
    from mxnet._stubs.sparse import *  # noqa: F403

    def __getattr__(name: str) -> Any: ...
