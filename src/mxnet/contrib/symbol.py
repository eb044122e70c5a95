"""The same operators as ``mxnet.symbol.contrib``."""

from mxnet import symbol as _home

globals().update({name: value for name, value in vars(_home.contrib).items() if not name.startswith("_")})
