"""MXNet 1.9's name for ``mxnet.amp.lists.symbol_bf16``."""

from mxnet.amp.lists.symbol_bf16 import *  # noqa: F403
