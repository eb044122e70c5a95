"""MXNet 2.0's module for ``LARS``."""

from mxnet.optimizer.descent import LARS as LARS
