"""MXNet 2.0's module for ``FTML``."""

from mxnet.optimizer.adaptive import FTML as FTML
