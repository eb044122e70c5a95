"""The name prefix and the device that each thread's new operators get."""

import copy
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from caffe2.proto.caffe2_pb2 import DeviceOption

_NAMESCOPE_SEPARATOR = "/"


class _Scopes(threading.local):
    name = ""
    device: DeviceOption | None = None


_scopes = _Scopes()


@contextmanager
def _holding(field: str, value: object) -> Iterator[None]:
    previous = getattr(_scopes, field)
    setattr(_scopes, field, value)
    try:
        yield
    finally:
        setattr(_scopes, field, previous)


def CurrentNameScope() -> str:
    """Return the prefix, which is empty or ends in a slash."""
    return _scopes.name


def CurrentDeviceScope() -> DeviceOption | None:
    """Return the device option, if one is in force."""
    return _scopes.device


@contextmanager
def NameScope(prefix: str, reset: bool = False) -> Iterator[None]:
    """Put ``prefix/`` before the names of blobs, after the enclosing prefix unless ``reset``."""
    if not isinstance(prefix, str):
        raise AssertionError(f"a name scope is a string, not {type(prefix).__name__}")
    with _holding("name", ("" if reset else _scopes.name) + (f"{prefix}/" if prefix else "")):
        yield


@contextmanager
def DeviceScope(scope: DeviceOption | None, node_name: str | None = None) -> Iterator[None]:
    """Give operators and fed blobs a device. The node name and extra information pass down from outer scopes."""
    if not (isinstance(scope, DeviceOption) or (not scope and node_name)):
        raise AssertionError("a device scope needs a DeviceOption or a node name")
    option, outer = copy.deepcopy(scope) if scope else DeviceOption(), _scopes.device
    if node_name := node_name or option.node_name or (outer and outer.node_name):
        option.node_name = node_name
    option.extra_info[:] = sorted([*option.extra_info, *(outer.extra_info if outer else ())])
    with _holding("device", option):
        yield


def EmptyNameScope() -> AbstractContextManager[None]:
    """Leave all name scopes for a block."""
    return _holding("name", "")


def EmptyDeviceScope() -> AbstractContextManager[None]:
    """Leave all device scopes for a block."""
    return _holding("device", None)
