"""MXNet 2.0's module for ``AdamW``."""

from mxnet.optimizer.adaptive import AdamW as AdamW
