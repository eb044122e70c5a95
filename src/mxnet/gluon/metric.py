"""MXNet 2.0's name for ``mx.metric``."""

from mxnet.metric import *  # noqa: F403
