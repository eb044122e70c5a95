"""The same operators as ``mxnet.ndarray.contrib``."""

from mxnet import ndarray as _home

globals().update({name: value for name, value in vars(_home.contrib).items() if not name.startswith("_")})
