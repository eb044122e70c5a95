"""MXNet 2.0's module for ``AdaGrad``."""

from mxnet.optimizer.adaptive import AdaGrad as AdaGrad
