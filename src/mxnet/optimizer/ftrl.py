"""MXNet 2.0's module for ``Ftrl``."""

from mxnet.optimizer.adaptive import Ftrl as Ftrl
