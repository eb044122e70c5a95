"""Graphs, and every operator on them."""

from typing import TYPE_CHECKING, Any

from mxnet._api import arithmetic as _arithmetic
from mxnet._api import functions as _functions
from mxnet._api import namespaces as _namespaces
from mxnet.symbol import sparse, symbol
from mxnet.symbol.creation import full, ones, zeros
from mxnet.symbol.symbol import *

_namespaces.fill(globals(), "", _arithmetic.FUNCTIONS, _namespaces.shared(_functions), on_symbols=True)
globals().update(_namespaces.submodules(__name__, on_symbols=True))

if TYPE_CHECKING:
    from mxnet._stubs.symbol import *

    def __getattr__(name: str) -> Any: ...
