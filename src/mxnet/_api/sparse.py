"""The operators that ``mx.nd.sparse`` and ``mx.sym.sparse`` list. They are the same ones as outside."""

from collections.abc import Callable
from typing import Any

from mixtape.registry import OPERATORS
from mxnet._api.calls import function

_NAMES = """
    ElementWiseSum Embedding FullyConnected LinearRegressionOutput LogisticRegressionOutput MAERegressionOutput abs
    adam_update add_n arccos arccosh arcsin arcsinh arctan arctanh broadcast_add broadcast_div broadcast_minus
    broadcast_mul broadcast_plus broadcast_sub cbrt ceil clip concat cos cosh degrees digamma dot elemwise_add
    elemwise_div elemwise_mul elemwise_sub exp expm1 fix floor ftrl_update gamma gammaln log log10 log1p log2
    log_sigmoid make_loss mean mish negative norm radians relu rint round rsqrt sgd_mom_update sgd_update sigmoid sign
    sin sinh slice sqrt square stop_gradient sum tan tanh trunc where zeros_like
"""

FUNCTIONS: dict[str, Callable[..., Any]] = {name: function(name) for name in _NAMES.split() if name in OPERATORS}
