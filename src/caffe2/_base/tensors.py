"""Tensors to and from NumPy arrays and messages. A tensor of strings is a NumPy array of bytes objects."""

from collections.abc import Iterator, Sequence
from math import prod

import numpy as np
import torch
from torch import Tensor

from caffe2._base.protos import CPU, raw
from caffe2.proto import caffe2_pb2
from mixtape.core import dtypes, gpus
from mixtape.core.errors import MXTypeError, MXValueError

Elements = Tensor | np.ndarray  # numbers, or else strings or records
_Proto = caffe2_pb2.TensorProto
DTYPES: dict[int, torch.dtype] = {
    _Proto.BYTE: torch.uint8,
    _Proto.FLOAT: torch.float32,
    _Proto.DOUBLE: torch.float64,
    **{_Proto.DataType.Value(name.upper()): dtypes.BY_NAME[name] for name in ("float16", "bool", "uint8", "uint16")},
    **{_Proto.DataType.Value(f"INT{bits}"): dtypes.BY_NAME[f"int{bits}"] for bits in (8, 16, 32, 64)},
}
_CODES = {dtype: code for code, dtype in DTYPES.items()}
NATIVE = frozenset(dtypes.TO_NUMPY[dtype] for dtype in _CODES)
_FIELDS = {_Proto.FLOAT: "float_data", _Proto.DOUBLE: "double_data", _Proto.INT64: "int64_data"}
_FIELDS |= {_Proto.STRING: "string_data", _Proto.UNDEFINED: "string_data", _Proto.BYTE: "byte_data"}  # else int32_data
CHUNK_SIZE = 1_000_000


def dtype_of(code: int | str) -> torch.dtype:
    """Read a ``DataType``, by number or by name."""
    dtype = DTYPES.get(dict(_Proto.DataType.items()).get(code.upper(), -1) if isinstance(code, str) else code)
    if dtype is None:
        raise MXTypeError(f"data type {code!r} is not a supported type of number")
    return dtype


def code_of(dtype: torch.dtype | np.dtype) -> int:
    """Undo ``dtype_of``. Only a tensor of strings has one of NumPy's types."""
    return _CODES[dtype] if isinstance(dtype, torch.dtype) else _Proto.STRING


def strings(items: Sequence[object]) -> np.ndarray:
    """Make a vector of strings, or of other things that are no numbers."""
    vector = np.empty(len(items), object)
    vector[:] = [raw(item) if isinstance(item, str) else item for item in items]
    return vector


def from_array(array: np.ndarray, device: torch.device = CPU) -> Tensor | np.ndarray:
    """Copy an array."""
    if array.dtype in NATIVE and device is CPU:
        return torch.from_numpy(array.copy())
    if array.dtype.kind in "OSU":
        items = array.ravel().tolist()
        if not all(isinstance(item, str | bytes) for item in items):
            raise MXTypeError("an array of objects must hold only strings")
        return np.array([raw(item) for item in items], object).reshape(array.shape)
    tensor = dtypes.tensor_from(array)
    if tensor.dtype not in _CODES:
        raise MXTypeError(f"Caffe2 has no tensors of type {array.dtype}")
    return tensor if device is CPU else gpus.moved(tensor, device)


def to_array(value: Tensor | np.ndarray) -> np.ndarray:
    """Copy a tensor."""
    return np.array(dtypes.numpy_view(value) if isinstance(value, Tensor) else value, order="C")


def to_protos(value: Tensor | np.ndarray, name: str, chunk_size: int = 0) -> Iterator[caffe2_pb2.TensorProto]:
    """Write a tensor as segments of ``chunk_size`` elements, or as one. A record becomes a message's bytes."""
    code, flat = code_of(value.dtype), to_array(value).ravel()
    if flat.size and hasattr(flat[0], "to_proto"):
        code, flat = _Proto.UNDEFINED, strings([record.to_proto("").SerializeToString() for record in flat])
    flat = flat.view(np.uint16) if code == _Proto.FLOAT16 else flat.view(np.uint8) if code == _Proto.BOOL else flat
    where = caffe2_pb2.DeviceOption(device_type=caffe2_pb2.CPU)
    if isinstance(value, Tensor) and value.is_cuda:
        where = caffe2_pb2.DeviceOption(device_type=caffe2_pb2.CUDA, device_id=value.device.index)
    step = chunk_size if chunk_size > 0 else max(flat.size, 1)
    for begin in range(0, max(flat.size, 1), step):
        part = flat[begin : begin + step]
        data = {_FIELDS.get(code, "int32_data"): part.tolist(), "segment": {"begin": begin, "end": begin + part.size}}
        yield _Proto(name=name, dims=value.shape, data_type=code, device_detail=where, **data)


def from_protos(segments: Sequence[caffe2_pb2.TensorProto]) -> np.ndarray:
    """Join a tensor's segments, which must cover it exactly."""
    code, shape = segments[0].data_type, tuple(segments[0].dims)
    dtype = np.dtype(object) if code in (_Proto.STRING, _Proto.UNDEFINED) else dtypes.TO_NUMPY[dtype_of(code)]
    parts: list[np.ndarray] = []
    count = 0
    for segment in sorted(segments, key=lambda segment: segment.segment.begin):
        if (segment.data_type, tuple(segment.dims), segment.segment.begin) != (code, shape, count):
            raise MXValueError(f"its segments are incomplete or do not fit together, at element {count}")
        if segment.storage_type == _Proto.RAW or code == _Proto.BYTE:
            parts.append(np.frombuffer(segment.raw_data or segment.byte_data, dtype))
        elif code == _Proto.FLOAT16:
            parts.append(np.array(segment.int32_data).astype(np.uint16).view(dtype))
        else:
            values = getattr(segment, _FIELDS.get(code, "int32_data"))
            parts.append(
                np.array(list(values), object) if dtype.hasobject else np.array(values).astype(dtype, copy=False)
            )
        count += parts[-1].size
    if count != prod(shape) or min(shape, default=0) < 0:
        raise MXValueError(f"it is incomplete: shape {shape} with {count} values")
    return (parts[0] if len(parts) == 1 and parts[0].flags.writeable else np.concatenate(parts)).reshape(shape)


def elements_of(tensor: caffe2_pb2.TensorProto) -> np.ndarray:
    """Read a tensor's elements as a vector, whatever its ``dims`` say. Records often leave those out."""
    flat = _Proto()
    flat.CopyFrom(tensor)
    flat.dims[:] = [len(getattr(tensor, _FIELDS.get(tensor.data_type, "int32_data")))]
    return from_protos([flat])
