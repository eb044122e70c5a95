"""Automatic mixed precision: training and prediction in float16 or bfloat16. This is also ``mx.contrib.amp``."""

import sys
from typing import Any

from mxnet import contrib
from mxnet.amp import amp, lists, loss_scaler
from mxnet.amp.amp import *

# MXNet 1.9 has the same modules under contrib.
vars(contrib)["amp"] = sys.modules[__name__]
for _name in [name for name in sys.modules if f"{name}.".startswith("mxnet.amp.")]:
    sys.modules[_name.replace("mxnet.", "mxnet.contrib.", 1)] = sys.modules[_name]


def __getattr__(name: str) -> Any:
    if name != "_amp_initialized":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return amp._amp_initialized
