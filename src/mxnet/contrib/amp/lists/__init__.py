"""MXNet 1.9's name for ``mxnet.amp.lists``."""

from mxnet.contrib.amp.lists import symbol_bf16, symbol_fp16
