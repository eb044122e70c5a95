"""MXNet 2.0's module for ``AdaDelta``."""

from mxnet.optimizer.adaptive import AdaDelta as AdaDelta
