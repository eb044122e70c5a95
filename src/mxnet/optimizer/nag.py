"""MXNet 2.0's module for ``NAG``."""

from mxnet.optimizer.descent import NAG as NAG
