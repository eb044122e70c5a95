"""The same operators as ``mxnet.ndarray.contrib``."""

from mxnet.ndarray.contrib import *  # noqa: F403
