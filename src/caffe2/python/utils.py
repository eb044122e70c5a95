"""Conversions between arrays, arguments and messages."""

import copy
import functools
import re
import sys
import traceback
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np
from google.protobuf import text_format
from google.protobuf.message import DecodeError

from caffe2._base import protos, tensors
from caffe2._base.protos import make_argument
from caffe2._compose.net import Net
from caffe2._compose.references import BlobName, BlobReference
from caffe2._ops.checks import memory_usage
from caffe2.proto import caffe2_pb2
from caffe2.proto.caffe2_pb2 import TensorProto
from caffe2.python import workspace
from mixtape.core.errors import MXNetError
from mixtape.formats import files

T = TypeVar("T")
OPTIMIZER_ITERATION_NAME = "optimizer_iteration"
ITERATION_MUTEX_NAME = "iteration_mutex"

# A message in binary starts with a tag and a length or a number, never with a word. Damaged text might pass for one.
_TEXT = re.compile(rb"(\xef\xbb\xbf)?\s*(#|[a-z_]+ ?[:{])[^\x00-\x08\x0e-\x1f]*")

MakeArgument = make_argument


def ArgsToDict(args: Iterable[caffe2_pb2.Argument]) -> dict[str, Any]:
    """Map each argument's name to its field's value."""
    return {arg.name: next((x for field, x in arg.ListFields() if field.name != "name"), None) for arg in args}


def OpAlmostEqual(
    op_a: caffe2_pb2.OperatorDef, op_b: caffe2_pb2.OperatorDef, ignore_fields: str | list[str] | None = None
) -> bool:
    """Compare two operators, apart from some fields."""
    first, second = copy.deepcopy(op_a), copy.deepcopy(op_b)
    for field in [ignore_fields] if isinstance(ignore_fields, str) else ignore_fields or ():
        first.ClearField(field)
        second.ClearField(field)
    return first == second


def Caffe2TensorToNumpyArray(tensor: TensorProto) -> np.ndarray:
    """Read a TensorProto."""
    return tensors.from_protos([tensor])


def NumpyArrayToCaffe2Tensor(arr: np.ndarray | np.generic, name: str | None = None) -> TensorProto:
    """Write an array as a TensorProto."""
    (tensor,) = tensors.to_protos(tensors.from_array(np.asarray(arr)), name or "")
    for field in ("segment", "device_detail", *([] if name else ["name"])):
        tensor.ClearField(field)
    return tensor


def NHWC2NCHW(tensor: np.ndarray) -> np.ndarray:
    """Move the channels from last to second."""
    return np.moveaxis(tensor, -1, 1)


def NCHW2NHWC(tensor: np.ndarray) -> np.ndarray:
    """Move the channels from second to last."""
    return np.moveaxis(tensor, 1, -1)


def TryReadProtoWithClass(cls: type[protos.M], s: str | bytes) -> protos.M:
    """Read a message from its text or its binary form."""
    content = protos.raw(s)
    if cause := files.impostor(content):
        raise DecodeError(f"the content is no {cls.__name__}: {cause}")
    try:
        return text_format.Parse(content.decode("utf-8-sig"), cls())
    except (text_format.ParseError, UnicodeError) as error:
        if isinstance(s, bytes) and not _TEXT.fullmatch(s):
            with suppress(DecodeError):
                return cls.FromString(s)
        raise DecodeError(f"the content is no {cls.__name__}, or is truncated or damaged; as text: {error}") from error


def GetContentFromProto(obj: object, function_map: Mapping[type, Callable[..., T]]) -> T | None:
    """Apply the function for a message's class, if there is one."""
    return function_map[type(obj)](obj) if type(obj) in function_map else None


def GetContentFromProtoString(s: str | bytes, function_map: Mapping[type, Callable[..., T]]) -> T | None:
    """Apply the function of the first class as which ``s`` can be read."""
    for cls, function in function_map.items():
        try:
            return function(TryReadProtoWithClass(cls, s))
        except DecodeError:
            continue
    raise DecodeError(f"the content is none of {', '.join(cls.__name__ for cls in function_map)}")


def ConvertProtoToBinary(proto_class: type[protos.M], filename: files.PathLike, out_filename: files.PathLike) -> None:
    """Rewrite a message's file in binary form."""
    try:
        message = TryReadProtoWithClass(proto_class, files.read(filename))
    except DecodeError as error:
        raise MXNetError(f"cannot read {filename}: {error}") from error
    files.write(out_filename, message.SerializeToString())


def GetGPUMemoryUsageStats() -> dict[str, Any]:
    """Count the bytes in use on GPUs, now (``total``, ``total_by_gpu``) and at most (``max_total``, ``max_by_gpu``)."""
    now, most = memory_usage().numpy()
    return {"total_by_gpu": now, "max_by_gpu": most, "total": now.sum(), "max_total": most.sum()}


def ResetBlobs(blobs: Iterable[BlobName]) -> None:
    """Empty these blobs of the current workspace."""
    for blob in blobs:
        workspace.ResetBlob(blob)


class DebugMode:
    """Opens the debugger where a function fails, if there is a terminal for it."""

    @classmethod
    def run(cls, func: Callable[[], T]) -> T:
        """Call ``func``, and raise what it raises."""
        try:
            return func()
        except Exception:
            if sys.stdin is not None and sys.stdin.isatty():
                import pdb

                traceback.print_exc()
                pdb.post_mortem()
            raise


def debug(f: Callable[..., T]) -> Callable[..., T]:
    """Decorate a function to run in DebugMode."""
    return functools.wraps(f)(lambda *args, **kwargs: DebugMode.run(lambda: f(*args, **kwargs)))


def raiseIfNotEqual(a: object, b: object, msg: str) -> None:
    """Raise if two values differ."""
    if a != b:
        raise RuntimeError(f"{msg}. {a} != {b}")


def EnumClassKeyVals(cls: type) -> dict[str, str]:
    """Collect a class's upper-case string constants."""
    return {name: getattr(cls, name) for name in dir(cls) if name.isupper() and isinstance(getattr(cls, name), str)}


def BuildUniqueMutexIter(
    init_net: Net, net: Net, iter: str | None = None, iter_mutex: str | None = None, iter_val: int = 0
) -> BlobReference:
    """Return the blob that counts a net's runs, adding its operators if they are not there yet."""
    count, mutex = BlobReference(iter or OPTIMIZER_ITERATION_NAME), BlobReference(iter_mutex or ITERATION_MUTEX_NAME)
    if not init_net.BlobIsDefined(count):
        cpu = caffe2_pb2.DeviceOption(device_type=caffe2_pb2.CPU, extra_info=["device_type_override:cpu"])
        init_net.ConstantFill([], count, shape=[1], value=iter_val, dtype=TensorProto.INT64, device_option=cpu)
        net.AtomicIter([init_net.CreateMutex([], mutex, device_option=cpu), count], count, device_option=cpu)
    return init_net.GetBlobRef(count)
