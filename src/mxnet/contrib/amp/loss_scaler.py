"""MXNet 1.9's name for ``mxnet.amp.loss_scaler``."""

from mxnet.amp.loss_scaler import LossScaler as LossScaler
