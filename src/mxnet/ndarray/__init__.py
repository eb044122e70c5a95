"""Arrays with MXNet's own semantics, and every operator on them."""

from mxnet._calls import namespaces as _namespaces
from mxnet._calls.updates import *
from mxnet.ndarray import _internal, contrib, image, linalg, ndarray, op, random, sparse, utils
from mxnet.ndarray.cached_op import CachedOp
from mxnet.ndarray.ndarray import _DTYPE_MX_TO_NP, _DTYPE_NP_TO_MX, _STORAGE_TYPE_STR_TO_ID, NDArray
from mxnet.ndarray.utils import *

_namespaces.fill(globals(), "", _namespaces.TOP_LEVEL)
