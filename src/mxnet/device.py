"""MXNet 2.0's name for ``mxnet.context``."""

from mxnet.context import *  # noqa: F403
