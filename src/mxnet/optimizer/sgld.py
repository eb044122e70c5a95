"""MXNet 2.0's module for ``SGLD``."""

from mxnet.optimizer.descent import SGLD as SGLD
