"""Automatic mixed precision: training and prediction in float16 or bfloat16. This is also ``mx.contrib.amp``."""

from typing import Any

from mxnet.amp import amp, lists, loss_scaler
from mxnet.amp.amp import *


def __getattr__(name: str) -> bool:
    if name != "_amp_initialized":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return amp._amp_initialized
