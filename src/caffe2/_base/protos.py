"""Messages, and the names, arguments and device options in them."""

import itertools
import os
import threading
from collections.abc import Callable, Container, Iterable, Iterator
from numbers import Integral, Real
from types import UnionType
from typing import Any, TypeVar

import numpy as np
import torch
from google.protobuf.message import DecodeError, Message

from caffe2.proto import caffe2_pb2
from caffe2.proto.caffe2_pb2 import DeviceOption, NetDef, OperatorDef
from mixtape.core.errors import MXNetError, MXTypeError, MXValueError
from mixtape.formats import files

M = TypeVar("M", bound=Message)
CPU = torch.device("cpu")


def message_of(source: object) -> object:
    """Look through an object with ``Proto()``, such as a net. Only its class is asked, as a net has any attribute."""
    return method(source) if (method := getattr(type(source), "Proto", None)) else source


def parse(kind: type[M], source: object, what: str) -> M:
    """Get a message of this kind from itself, from its bytes, or from an object with ``Proto()``."""
    source = message_of(source)
    if isinstance(source, kind):
        return source
    if not isinstance(source, bytes | bytearray | memoryview):
        raise MXValueError(f"{what} must be a {kind.__name__} or its bytes, not {type(source).__name__}")
    content = bytes(source)
    if (cause := files.impostor(content)) and kind is not DeviceOption:  # the default one is empty
        raise MXNetError(f"cannot read {what}: {cause}")
    try:
        return kind.FromString(content)
    except DecodeError as error:
        cause = f"its {len(content)} bytes are truncated, damaged or not a binary {kind.__name__}"
        if b"\nop {" in content:
            cause = "it is in the text format; read it with utils.TryReadProtoWithClass first"
        raise MXNetError(f"cannot read {what}: {cause}") from error


def text(name: object) -> str:
    """Read a name that may be given as bytes or as a reference. ``raw`` gives bytes back, even if not UTF-8."""
    return name.decode(errors="surrogateescape") if isinstance(name, bytes) else str(name)


class UniqueNames:
    """Hands out ``name``, then ``name_1``, ``name_2`` and so on."""

    def __init__(self) -> None:
        self._taken: dict[str, itertools.count[int]] = {}
        self._lock = threading.Lock()

    def claim(self, base: str) -> str:
        """Take the first free name of the series."""
        with self._lock:
            name = base
            while name in self._taken:
                name = f"{base}_{next(self._taken[base])}"
            self._taken[name] = itertools.count(1)
            return name


def raw(value: str | bytes) -> bytes:
    """Undo ``text``."""
    return value.encode(errors="surrogateescape") if isinstance(value, str) else value


_KINDS: list[tuple[type | UnionType, str, str, Callable[..., object]]] = [
    (Integral | np.bool_, "i", "ints", int),
    (Real, "f", "floats", float),
    (str | bytes, "s", "strings", raw),
    (os.PathLike, "s", "strings", os.fsencode),
    (NetDef, "n", "nets", lambda net: net),
    (caffe2_pb2.TensorProto, "t", "tensors", lambda tensor: tensor),
]


def make_argument(key: str, value: object) -> caffe2_pb2.Argument:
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


def argument_value(argument: caffe2_pb2.Argument) -> Any:
    """Read whichever field is set. An argument with none is an empty list."""
    field, value = next(((f.name, x) for f, x in argument.ListFields() if f.name != "name"), ("ints", ()))
    if field in ("s", "strings"):
        return text(value) if field == "s" else list(map(text, value))
    return value if field in ("f", "i", "n", "t") else np.array(value, np.float32) if field == "floats" else list(value)


def arguments(message: OperatorDef | NetDef) -> dict[str, Any]:
    """Read an operator's or a net's arguments."""
    return {argument.name: argument_value(argument) for argument in message.arg}


def nested(op: OperatorDef, within: Container[str] | None = None) -> Iterator[OperatorDef]:
    """Yield an operator and those of the nets that it holds, looking into all or only ``within`` these types."""
    yield op
    for argument in op.arg if within is None or op.type in within else ():
        for net in (argument.n, *argument.nets):
            for inner in net.op:
                yield from nested(inner, within)


def device_of(option: DeviceOption | None) -> torch.device:
    """Find where tensors live under a device option."""
    if option is not None and not isinstance(option, DeviceOption):
        if not isinstance(option, bytes):
            raise MXTypeError(f"a device option must be a DeviceOption, not {type(option).__name__}")
        option = parse(DeviceOption, option, "the device option")
    if option is None or option.device_type in (caffe2_pb2.CPU, caffe2_pb2.MKLDNN, caffe2_pb2.IDEEP):
        return CPU
    if option.device_type not in (caffe2_pb2.CUDA, caffe2_pb2.HIP):
        raise MXNetError(f"device type {option.device_type} is not supported; there are CPU and CUDA")
    if os.environ.get("MIXTAPE_CAFFE2_GPUS") == "cpu":
        return CPU
    if not 0 <= option.device_id < torch.cuda.device_count():
        hint = "To run what is placed on GPUs on the CPU, set MIXTAPE_CAFFE2_GPUS=cpu"
        raise MXNetError(f"there is no GPU {option.device_id}: PyTorch finds {torch.cuda.device_count()}. {hint}")
    return torch.device("cuda", option.device_id)
