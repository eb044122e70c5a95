"""MXNet 1.9's name for ``mxnet.amp``."""

from mxnet.amp import __getattr__
from mxnet.amp.amp import *
from mxnet.contrib.amp import amp, lists, loss_scaler
