"""The same operators as ``mxnet.symbol.contrib``."""

from mxnet.symbol.contrib import *  # noqa: F403
