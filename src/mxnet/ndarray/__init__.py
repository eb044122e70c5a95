"""Arrays with MXNet's own semantics, and every operator on them."""

from typing import TYPE_CHECKING, Any

from mxnet._api import arithmetic as _arithmetic
from mxnet._api import functions as _functions
from mxnet._api import namespaces as _namespaces
from mxnet._api.updates import *
from mxnet.ndarray import ndarray, sparse, utils
from mxnet.ndarray.cached_op import CachedOp
from mxnet.ndarray.ndarray import _DTYPE_MX_TO_NP, _DTYPE_NP_TO_MX, _STORAGE_TYPE_STR_TO_ID, NDArray
from mxnet.ndarray.utils import *

_namespaces.fill(globals(), "", _arithmetic.FUNCTIONS, _namespaces.shared(_functions))
globals().update(_namespaces.submodules(__name__))

if TYPE_CHECKING:
    from mxnet._stubs.ndarray import *

    def __getattr__(name: str) -> Any: ...
