"""Blobs, and the tensors that Python code sees in them."""

from collections.abc import Sequence
from math import prod
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor

from caffe2._base import protos, tensors
from caffe2._base.cells import Cell
from caffe2._base.deferred import Deferred, handed_out
from caffe2._base.quantized import Int8Tensor
from caffe2.proto import caffe2_pb2
from mixtape.core.errors import MXNetError, MXTypeError, MXValueError

_LAZY = Cell, Deferred


class Blob:
    """A named place in a workspace. It holds nothing, a tensor, bytes, or an object such as a counter."""

    __slots__ = ("name", "content")

    def __init__(self, name: str = "") -> None:
        self.name = name
        self.content: object = None  # the value, or what can make it

    @property
    def value(self) -> Any:
        """What the blob holds. Call ``before_write`` or ``handed_out`` before anything writes into it."""
        content = self.content
        return content.value(self) if isinstance(content, _LAZY) else content

    @value.setter
    def value(self, value: object) -> None:
        self.content = value

    def feed(self, arg: object, device_option: caffe2_pb2.DeviceOption | None = None) -> bool:
        """Store a string, a copy of an array, or a torch tensor itself."""
        self.content = fed(self.name, arg, device_option)
        return True

    def fetch(self) -> Any:
        """Copy the content out. What is neither a tensor nor a string is described, in bytes."""
        if isinstance(content := self.content, Cell) and content.tensor is None:
            return content.elements().copy()
        if self.is_tensor():
            return tensors.to_array(self.value)
        if isinstance(self.value, bytes):
            return self.value
        if isinstance(self.value, Int8Tensor):
            raise MXTypeError(f"Use FetchInt8Blob for {self.name!r}, which is quantized")
        kind = "nullptr (uninitialized)" if self.value is None else type(self.value).__name__
        return f"{self.name}, a C++ native class of type {kind}.".encode()  # programs look for these words

    def is_tensor(self) -> bool:
        """Tell whether the blob holds a tensor."""
        return isinstance(self.value, Tensor | np.ndarray)

    def tensor(self) -> "TensorCPU":
        """See the blob as a tensor, making it an empty one if it is none."""
        if not self.is_tensor():
            self.value = torch.empty(0)
        return TensorCPU(self)

    as_tensor = tensor

    def to_torch(self) -> Tensor:
        """Return the torch tensor itself."""
        return handed_out(self.numbers())

    def numbers(self) -> Tensor:
        """Return the torch tensor, to be read and not kept."""
        if not isinstance(value := self.value, Tensor):
            raise MXTypeError(f"blob {self.name!r} does not hold a tensor of numbers")
        return value

    def to_protos(self, name: str, chunk_size: int = 0) -> list[caffe2_pb2.BlobProto]:
        """Write the content as one message for each chunk."""
        if self.is_tensor():
            parts = tensors.to_protos(self.value, name, chunk_size)
            return [caffe2_pb2.BlobProto(name=name, type="Tensor", tensor=part) for part in parts]
        if isinstance(self.value, bytes):
            return [caffe2_pb2.BlobProto(name=name, type="std::string", content=self.value)]
        if not hasattr(self.value, "to_proto"):
            raise MXTypeError(f"blob {self.name!r} holds nothing that can be saved")
        return [self.value.to_proto(name)]

    def serialize(self, name: object) -> bytes:
        """Write the content as a BlobProto."""
        return self.to_protos(protos.text(name))[0].SerializeToString()

    def deserialize(self, content: bytes) -> None:
        """Take the content of a BlobProto."""
        self.value = value_from([protos.parse(caffe2_pb2.BlobProto, content, f"the content for {self.name!r}")])


def _copied(array: np.ndarray, device: torch.device = protos.CPU) -> object:
    is_usual = array.dtype in tensors.NATIVE and device is protos.CPU
    return Cell(array.copy()) if is_usual else tensors.from_array(array, device)


def fed(name: str, arg: object, device_option: caffe2_pb2.DeviceOption | None) -> object:
    """Make the content of a blob that is fed."""
    if type(arg) is np.ndarray:
        return _copied(arg, protos.device_of(device_option))
    if isinstance(arg, Tensor):
        return handed_out(arg.detach().as_subclass(Tensor))
    if isinstance(arg, str | bytes):
        return protos.raw(arg)
    if isinstance(arg, np.ndarray | np.generic):
        return fed(name, np.asarray(arg), device_option)
    raise MXTypeError(f"cannot feed {name!r} with {type(arg).__name__}: give a NumPy array or a string")


class Stored(Protocol):
    """Another thing that a blob can hold and a file keep."""

    def to_proto(self, name: str) -> caffe2_pb2.BlobProto: ...

    @classmethod
    def from_proto(cls, proto: caffe2_pb2.BlobProto) -> "Stored": ...


# By their type's name in files.
STORED_TYPES: dict[str, type[Stored]] = {Int8Tensor.stored_as: Int8Tensor}


def _records(messages: np.ndarray) -> np.ndarray:
    """Caffe2 saves records without their content, so its files give none."""
    parsed = [protos.parse(caffe2_pb2.BlobProto, message, "a record") for message in messages.flat]
    if not all(record.content for record in parsed):
        return tensors.strings([])
    return tensors.strings([value_from([record]) for record in parsed]).reshape(messages.shape)


def value_from(chunks: Sequence[caffe2_pb2.BlobProto], device: torch.device | None = None) -> object:
    """Undo ``Blob.to_protos``. With no device, a tensor goes where it was saved from."""
    first = chunks[0]
    if first.type == "Tensor":
        array = tensors.from_protos([chunk.tensor for chunk in chunks])
        if first.tensor.data_type == caffe2_pb2.TensorProto.UNDEFINED:
            return _records(array)
        return tensors.from_array(array, device or protos.device_of(first.tensor.device_detail))
    if first.type == "std::string":
        return first.content
    if first.type not in STORED_TYPES:
        raise MXTypeError(f"blobs of type {first.type!r} are not supported")
    return STORED_TYPES[first.type].from_proto(first)


_NO_VIEW = np.empty(0)


class TensorCPU:
    """A blob's tensor, as a Python operator gets it."""

    __slots__ = ("_blob", "_seen", "_view")

    def __init__(self, blob: Blob | None = None) -> None:
        self._blob = blob or Blob()
        # The value that was last viewed, and its view: making one costs more than a small operator's arithmetic.
        self._seen: object = False
        self._view = _NO_VIEW

    def _value(self) -> Tensor | np.ndarray:
        blob = self._blob
        if blob.value is None:
            blob.value = torch.empty(0)
        elif not blob.is_tensor():
            raise MXNetError(f"blob {blob.name!r} does not hold a tensor")
        return blob.value

    @property
    def data(self) -> np.ndarray:
        """A writable view of the elements. A tensor on a GPU first moves to the CPU."""
        if self._blob.content is not self._seen:
            value = self._value()
            if isinstance(value, Tensor) and not (value.is_cpu and value.is_contiguous()):
                value = value.cpu().contiguous()
            self._seen = self._blob.content = value
            self._view = handed_out(value).numpy() if isinstance(value, Tensor) else value
        return self._view.view()

    @property
    def shape(self) -> tuple[int, ...]:
        """The length of each axis."""
        return self._view.shape if self._blob.content is self._seen else tuple(self._value().shape)

    def reshape(self, shape: Sequence[int]) -> None:
        """Change the shape and keep the type, float32 for a new blob. If the size changes, elements start at zero."""
        shape = tuple(shape)
        if shape == (self._view.shape if self._blob.content is self._seen else self.shape):
            return
        if min(shape, default=0) < 0:
            raise MXValueError(f"cannot give {self._blob.name!r} the shape {shape}")
        old = self.data
        if old.size == prod(shape):
            self._blob.value = self._blob.value.reshape(shape)
        else:
            self._blob.value = tensors.from_array(np.full(shape, b"" if old.dtype.hasobject else 0, old.dtype))

    def init(self, dims: Sequence[int], caffe_type: int) -> None:
        """Give the tensor a shape and a ``core.DataType``, and fill it with zeros."""
        if caffe_type == caffe2_pb2.TensorProto.STRING:
            self._blob.value = np.full(tuple(dims), b"", object)
        else:
            self._blob.value = torch.zeros(tuple(dims), dtype=tensors.dtype_of(caffe_type))

    def feed(self, array: np.ndarray) -> None:
        """Copy in an array, with its shape and type."""
        if not isinstance(array, (np.ndarray, np.generic)):
            raise MXTypeError(f"cannot feed {self._blob.name!r} with {type(array).__name__}: give a NumPy array")
        self._blob.content = _copied(np.asarray(array))

    def fetch(self) -> np.ndarray:
        """Copy the elements out."""
        return tensors.to_array(self._value())

    def to_torch(self) -> Tensor:
        """Return the torch tensor itself."""
        self._value()
        return self._blob.to_torch()

    _shape, _reshape = shape, reshape


class DLPackTensor:
    """The tensor of a ``blob``, as the operator ``PythonDLPack`` gives it. It stays on its device."""

    def __init__(self, blob: Blob) -> None:
        self._blob = blob

    @property
    def data(self) -> object:
        """A DLPack capsule of the elements, which may be written to."""
        tensor = self._blob.value = self._blob.tensor().to_torch().contiguous()
        return handed_out(tensor).__dlpack__()

    @property
    def _shape(self) -> list[int]:
        return list(self._blob.tensor().shape)

    def _reshape(self, shape: Sequence[int]) -> None:
        old = self._blob.tensor().to_torch()
        self._blob.value = old.reshape(shape) if old.numel() == prod(shape) else old.new_zeros(shape)

    def feed(self, capsule: object) -> None:
        """Copy in a ``capsule``, or an array that gives one."""
        self._blob.value = torch.from_dlpack(capsule).clone()
