"""Optimizers: rules that turn gradients into changes of the weights."""

import sys as _sys
from types import ModuleType as _ModuleType

from mxnet.ndarray import abs as NDabs
from mxnet.optimizer.adaptive import (
    FTML,
    LAMB,
    LANS,
    AdaBelief,
    AdaDelta,
    AdaGrad,
    Adam,
    Adamax,
    AdamW,
    Ftrl,
    GroupAdaGrad,
    Nadam,
    RMSProp,
)
from mxnet.optimizer.descent import DCASGD, LARS, LBSGD, NAG, SGD, SGLD, Signum, Test, ccSGD
from mxnet.optimizer.optimizer import Optimizer, create, register
from mxnet.optimizer.updater import Updater, get_updater

__all__ = [kind.__name__ for kind in Optimizer.opt_registry.values()]
__all__ += ["NDabs", "Optimizer", "Updater", "create", "get_updater", "register"]

# MXNet 2.0 has a module for each optimizer.
for _name, _kind in Optimizer.opt_registry.items():
    if _kind not in (Test, ccSGD, LBSGD):
        _name = {"adamw": "adamW", "groupadagrad": "contrib"}.get(_name, _name)
        globals()[_name] = _sys.modules[f"{__name__}.{_name}"] = _ModuleType(f"{__name__}.{_name}", _kind.__doc__)
        setattr(globals()[_name], _kind.__name__, _kind)
