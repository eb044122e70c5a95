"""MXNet 2.0's module for ``LANS``."""

from mxnet.optimizer.adaptive import LANS as LANS
