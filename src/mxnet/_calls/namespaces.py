"""Filling the modules of ``mx.nd``, ``mx.sym`` and ``mx.npx`` with operators. Their stubs list what each gets."""

import inspect
from collections.abc import Callable, Mapping
from types import ModuleType

from mixtape.core.registry import OPERATORS
from mxnet._calls import arithmetic, contrib, functions, random, updates
from mxnet._calls.operators import function, symbolic

Functions = Mapping[str, Callable[..., object]]

_ALSO_SPARSE = """
    dot sum mean norm add_n ElementWiseSum clip where slice concat zeros_like stop_gradient make_loss
    elemwise_add elemwise_sub elemwise_mul elemwise_div
    broadcast_add broadcast_plus broadcast_sub broadcast_minus broadcast_mul broadcast_div
    negative abs sign square sqrt rsqrt cbrt exp expm1 log log1p log2 log10 gamma gammaln digamma
    sin cos tan sinh cosh tanh arcsin arccos arctan arcsinh arccosh arctanh radians degrees
    floor ceil trunc fix round rint relu sigmoid log_sigmoid mish
    FullyConnected Embedding LinearRegressionOutput MAERegressionOutput LogisticRegressionOutput
    sgd_update sgd_mom_update adam_update ftrl_update
"""


def public(namespace: dict[str, object]) -> list[str]:
    """List the functions that a module defines, for its ``__all__``."""
    return [
        name
        for name, value in namespace.items()
        if not name.startswith("_") and inspect.isfunction(value) and value.__module__ == namespace["__name__"]
    ]


def shared(module: ModuleType) -> Functions:
    """Collect the functions in a module's ``__all__``, or without one those that it defines."""
    return {name: getattr(module, name) for name in getattr(module, "__all__", None) or public(vars(module))}


# What stands beside the operators of a prefix, or in their place.
_BESIDE: dict[str, Functions] = {
    "_": {"_set_value": functions._set_value},
    "_contrib_": {**shared(contrib), **updates.CONTRIB},
    "_random_": shared(random),
    "_sparse_": {name: function(name) for name in _ALSO_SPARSE.split()},
}
TOP_LEVEL = {**arithmetic.FUNCTIONS, **shared(functions)}


def fill(namespace: dict[str, object], prefix: str, extras: Functions | None = None) -> None:
    """Put a prefix's operators, without it, and then ``extras`` into a module. What the module defines itself stays.

    No prefix gives the public operators, and "_" gives every private one under its whole name.
    """
    if prefix in ("", "_"):
        found = {name: function(name) for name in OPERATORS if name.startswith("_") == bool(prefix)}
    else:
        found = {name.removeprefix(prefix): function(name) for name in OPERATORS if name.startswith(prefix)}
    on_symbols = str(namespace["__name__"]).startswith("mxnet.symbol")
    for name, value in {**found, **_BESIDE.get(prefix, {}), **(extras or {})}.items():
        namespace.setdefault(name, symbolic(value) if on_symbols else value)
