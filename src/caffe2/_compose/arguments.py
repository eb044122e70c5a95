"""Python values as an operator's arguments."""

import os
from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any

import numpy as np

from caffe2._runtime.protos import raw
from caffe2.proto import caffe2_pb2

_KINDS: list[tuple[Any, str, str, Any]] = [
    (Integral | np.bool_, "i", "ints", int),
    (Real, "f", "floats", float),
    (str | bytes, "s", "strings", raw),
    (os.PathLike, "s", "strings", os.fsencode),
    (caffe2_pb2.NetDef, "n", "nets", lambda net: net),
    (caffe2_pb2.TensorProto, "t", "tensors", lambda tensor: tensor),
]


def make_argument(key: str, value: Any) -> caffe2_pb2.Argument:
    """Make an Argument of a number, a string, a path, a net, a tensor, or a sequence or array of one of these."""
    if isinstance(value, np.ndarray):
        value = value.ravel().tolist()
        if value and type(value[0]) is float:
            return caffe2_pb2.Argument(name=key, floats=value)
    for kind, field, _, convert in _KINDS:
        if isinstance(value, kind):
            return caffe2_pb2.Argument(name=key, **{field: convert(value)})
    if hasattr(value, "SerializeToString") and hasattr(value, "DESCRIPTOR"):
        return caffe2_pb2.Argument(name=key, s=value.SerializeToString())
    if not isinstance(value, Iterable):
        raise ValueError(f"argument {key!r} cannot be of type {type(value).__name__}")
    items = list(value)
    types = set(map(type, items))
    for kind, _, field, convert in _KINDS:
        if all(issubclass(item_type, kind) for item_type in types):
            return caffe2_pb2.Argument(name=key, **{field: map(convert, items)})
    names = ", ".join(sorted(item_type.__name__ for item_type in types))
    raise ValueError(f"argument {key!r} must hold numbers, strings, nets or tensors alone, not {names}")
