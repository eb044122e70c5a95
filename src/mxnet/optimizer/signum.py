"""MXNet 2.0's module for ``Signum``."""

from mxnet.optimizer.descent import Signum as Signum
