"""MXNet 2.0's module for ``Adam``."""

from mxnet.optimizer.adaptive import Adam as Adam
