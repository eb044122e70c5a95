"""Reading messages, their arguments and their device options."""

from typing import Any

import numpy as np
import torch
from google.protobuf.message import DecodeError

from caffe2.proto import caffe2_pb2
from mixtape.core.errors import MXNetError, MXTypeError, MXValueError
from mixtape.formats import files

CPU = torch.device("cpu")


def parse(kind: Any, source: Any, what: str) -> Any:
    """Get a message of this kind from itself, from its bytes, or from an object with ``Proto()``."""
    if hasattr(type(source), "Proto"):
        source = source.Proto()
    if isinstance(source, kind):
        return source
    if not isinstance(source, bytes | bytearray | memoryview):
        raise MXValueError(f"{what} must be a {kind.__name__} or its bytes, not {type(source).__name__}")
    content = bytes(source)
    if (cause := files.impostor(content)) and kind is not caffe2_pb2.DeviceOption:  # the default one is empty
        raise MXNetError(f"cannot read {what}: {cause}")
    try:
        return kind.FromString(content)
    except DecodeError as error:
        cause = f"its {len(content)} bytes are truncated, damaged or not a binary {kind.__name__}"
        if b"\nop {" in content:
            cause = "it is in the text format; read it with utils.TryReadProtoWithClass first"
        raise MXNetError(f"cannot read {what}: {cause}") from error


def text(name: Any) -> str:
    """Read a name that may be given as bytes or as a reference. ``raw`` gives bytes back, even if not UTF-8."""
    return name.decode(errors="surrogateescape") if isinstance(name, bytes) else str(name)


def raw(value: str | bytes) -> bytes:
    """Undo ``text``."""
    return value.encode(errors="surrogateescape") if isinstance(value, str) else value


def argument_value(argument: caffe2_pb2.Argument) -> Any:
    """Read whichever field is set. An argument with none is an empty list."""
    for field, value in argument.ListFields():
        match field.name:
            case "name":
                continue
            case "s":
                return text(value)
            case "strings":
                return [text(item) for item in value]
            case "floats":
                return np.array(value, np.float32)
            case "f" | "i" | "n" | "t":
                return value
            case _:
                return list(value)
    return []


def arguments(message: Any) -> dict[str, Any]:
    """Read an operator's or a net's arguments."""
    return {argument.name: argument_value(argument) for argument in message.arg}


def device_of(option: caffe2_pb2.DeviceOption | None) -> torch.device:
    """Find where tensors live under a device option."""
    if option is not None and not isinstance(option, caffe2_pb2.DeviceOption):
        if not isinstance(option, bytes):
            raise MXTypeError(f"a device option must be a DeviceOption, not {type(option).__name__}")
        option = parse(caffe2_pb2.DeviceOption, option, "the device option")
    if option is None or option.device_type in (caffe2_pb2.CPU, caffe2_pb2.MKLDNN, caffe2_pb2.IDEEP):
        return CPU
    if option.device_type not in (caffe2_pb2.CUDA, caffe2_pb2.HIP):
        raise MXNetError(f"device type {option.device_type} is not supported; there are CPU and CUDA")
    if not 0 <= option.device_id < torch.cuda.device_count():
        raise MXNetError(f"there is no GPU {option.device_id}: PyTorch finds {torch.cuda.device_count()}")
    return torch.device("cuda", option.device_id)
