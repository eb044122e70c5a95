"""Which operators run in which precision. The lists describe; to change them, pass others to ``amp.init``."""

from mxnet.amp.lists import symbol_bf16, symbol_fp16
