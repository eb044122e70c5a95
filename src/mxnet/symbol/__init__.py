"""Graphs, and every operator on them."""

from typing import TYPE_CHECKING, Any

from mxnet._calls import namespaces as _namespaces
from mxnet.symbol import _internal, contrib, image, linalg, op, random, sparse, symbol
from mxnet.symbol.creation import full, ones, zeros
from mxnet.symbol.symbol import *

_namespaces.fill(globals(), "", _namespaces.TOP_LEVEL)

if TYPE_CHECKING:
    from mxnet._stubs.symbol import *

    def __getattr__(name: str) -> Any: ...
