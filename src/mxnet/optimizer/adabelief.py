"""MXNet 2.0's module for ``AdaBelief``."""

from mxnet.optimizer.adaptive import AdaBelief as AdaBelief
