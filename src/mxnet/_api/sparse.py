"""The operators that ``mx.nd.sparse`` and ``mx.sym.sparse`` list. They are the same ones as outside."""

from collections.abc import Callable
from typing import Any

from mxnet._api.calls import function

_NAMES = """
    dot sum mean norm add_n ElementWiseSum clip where slice concat zeros_like stop_gradient make_loss
    elemwise_add elemwise_sub elemwise_mul elemwise_div
    broadcast_add broadcast_plus broadcast_sub broadcast_minus broadcast_mul broadcast_div
    negative abs sign square sqrt rsqrt cbrt exp expm1 log log1p log2 log10 gamma gammaln digamma
    sin cos tan sinh cosh tanh arcsin arccos arctan arcsinh arccosh arctanh radians degrees
    floor ceil trunc fix round rint relu sigmoid log_sigmoid mish
    FullyConnected Embedding LinearRegressionOutput MAERegressionOutput LogisticRegressionOutput
    sgd_update sgd_mom_update adam_update ftrl_update
"""

FUNCTIONS: dict[str, Callable[..., Any]] = {name: function(name) for name in _NAMES.split()}
