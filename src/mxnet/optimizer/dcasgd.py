"""MXNet 2.0's module for ``DCASGD``."""

from mxnet.optimizer.descent import DCASGD as DCASGD
