"""MXNet 2.0's module for ``Adamax``."""

from mxnet.optimizer.adaptive import Adamax as Adamax
