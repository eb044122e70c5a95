"""MXNet 2.0's module for ``Nadam``."""

from mxnet.optimizer.adaptive import Nadam as Nadam
