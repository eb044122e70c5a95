"""MXNet 2.0's module for ``LAMB``."""

from mxnet.optimizer.adaptive import LAMB as LAMB
