"""MXNet 1.9's name for ``mxnet.amp.amp``."""

from mxnet.amp import __getattr__  # noqa: F401
from mxnet.amp.amp import *  # noqa: F403
from mxnet.amp.loss_scaler import LossScaler as LossScaler
