"""MXNet 2.0's module for ``SGD``."""

from mxnet.optimizer.descent import SGD as SGD
