"""MXNet 2.0's module for ``RMSProp``."""

from mxnet.optimizer.adaptive import RMSProp as RMSProp
