"""MXNet 2.0's module for ``GroupAdaGrad``."""

from mxnet.optimizer.adaptive import GroupAdaGrad as GroupAdaGrad
