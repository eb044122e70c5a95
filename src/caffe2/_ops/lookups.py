"""Indexes, which number keys from 1 as they come, and maps from integers to integers."""

import threading
from collections.abc import Iterable

import torch
from torch import Tensor

from caffe2._base import tensors
from caffe2._base.blob import STORED_TYPES
from caffe2._base.tensors import Elements
from caffe2._ops.registry import define
from caffe2.proto import caffe2_pb2


class Index:
    """Numbers keys of one type, or strings for None. Once frozen, it gives unknown ones 0."""

    stored_as = "std::unique_ptr<caffe2::IndexBase>"

    def __init__(self, dtype: torch.dtype | None, max_elements: int) -> None:
        self._dtype, self._limit, self._lock, self.is_frozen = dtype, max_elements, threading.Lock(), False
        self.numbers: dict[object, int] = {}

    def _listed(self, keys: Elements) -> list[object]:
        if (keys.dtype if isinstance(keys, Tensor) else None) is not self._dtype:
            raise TypeError(f"the keys of this index are {self._dtype or 'strings'}")
        return keys.flatten().tolist()

    def _number(self, key: object) -> int:
        if key not in self.numbers and not self.is_frozen:
            if len(self.numbers) + 1 >= self._limit:
                raise ValueError(f"the index is full: max_elements is {self._limit}")
            self.numbers[key] = len(self.numbers) + 1
        return self.numbers.get(key, 0)

    def get(self, keys: Elements) -> Tensor:
        """Look keys up, and add the new ones."""
        with self._lock:
            return torch.tensor(list(map(self._number, self._listed(keys))), dtype=torch.int64).reshape(keys.shape)

    def load(self, keys: Elements) -> "Index":
        """Start again with these keys."""
        numbers = {key: number for number, key in enumerate(self._listed(keys), 1)}
        if len(numbers) != len(keys) or len(numbers) > self._limit:
            raise ValueError("the keys must be distinct, and no more than max_elements")
        self.numbers = numbers
        return self

    def keys(self) -> Elements:
        """List the keys in their order."""
        with self._lock:
            keys = list(self.numbers)
        return tensors.strings(keys) if self._dtype is None else torch.tensor(keys, dtype=self._dtype)

    def to_proto(self, name: str) -> caffe2_pb2.BlobProto:
        """Write it for a file."""
        (keys,), content = tensors.to_protos(self.keys(), name), f"{self._limit} {self.is_frozen:d}".encode()
        return caffe2_pb2.BlobProto(name=name, type=self.stored_as, tensor=keys, content=content)

    @classmethod
    def from_proto(cls, proto: caffe2_pb2.BlobProto) -> "Index":
        """Undo ``to_proto``."""
        keys, (limit, frozen) = tensors.from_array(tensors.from_protos([proto.tensor])), proto.content.split()
        index = cls(keys.dtype if isinstance(keys, Tensor) else None, int(limit)).load(keys)
        index.is_frozen = bool(int(frozen))
        return index


def _define_index(kind: str, dtype: torch.dtype | None) -> None:
    @define(f"{kind}IndexCreate", grad="", stateful=True)
    def create(*, max_elements: int = 2**31 - 1) -> Index:
        """Make an index whose numbers, with 0, stay below ``max_elements``."""
        return Index(dtype, max_elements)


for _kind, _dtype in {"Int": torch.int32, "Long": torch.int64, "String": None}.items():
    _define_index(_kind, _dtype)
define("IndexGet", grad="", stateful=True)(lambda index, keys: index.get(keys))
define("IndexStore", grad="", stateful=True)(lambda index: index.keys())
define("IndexSize", grad="", stateful=True)(lambda index: torch.tensor(len(index.numbers) + 1))


@define("IndexFreeze", grad="", stateful=True)
def _freeze(index: Index) -> Index:
    """Let an index take no more keys."""
    index.is_frozen = True
    return index


@define("IndexLoad", grad="", stateful=True)
def _load(index: Index, keys: Elements, *, skip_first_entry: bool = False) -> Index:
    """Replace an index's keys. With ``skip_first_entry``, the first stands for the number 0."""
    return index.load(keys[int(skip_first_entry) :])


_INTEGERS = {torch.int32: "int32_t", torch.int64: "int64_t"}


def _map_type(keys: torch.dtype, values: torch.dtype) -> str:
    if keys not in _INTEGERS or values not in _INTEGERS:
        raise TypeError("a map's keys and values must be int32 or int64")
    return f"(std::unordered_map<{_INTEGERS[keys]}, {_INTEGERS[values]}>)"


class Map:
    """Integers by integer keys."""

    def __init__(self, keys: torch.dtype, values: torch.dtype, entries: dict[int, int]) -> None:
        self._types, self._stored_as, self._entries = (keys, values), _map_type(keys, values), entries

    @classmethod
    def of(cls, keys: Tensor, values: Tensor) -> "Map":
        """Pair two tensors. Of equal keys, the first counts."""
        if keys.numel() != values.numel():
            raise ValueError("there must be a value for each key")
        return cls(keys.dtype, values.dtype, dict(zip(*[x.flatten().flip(0).tolist() for x in (keys, values)])))

    def columns(self) -> list[Tensor]:
        """Give the keys and the values."""
        parts: tuple[Iterable[int], ...] = self._entries, self._entries.values()
        return [torch.tensor(list(part), dtype=dtype) for part, dtype in zip(parts, self._types)]

    def to_proto(self, name: str) -> caffe2_pb2.BlobProto:
        """Write it for a file."""
        content = caffe2_pb2.TensorProtos(protos=[next(tensors.to_protos(x, name)) for x in self.columns()])
        return caffe2_pb2.BlobProto(name=name, type=self._stored_as, content=content.SerializeToString())

    @classmethod
    def from_proto(cls, proto: caffe2_pb2.BlobProto) -> "Map":
        """Undo ``to_proto``."""
        columns = caffe2_pb2.TensorProtos.FromString(proto.content).protos
        return cls.of(*[torch.tensor(tensors.from_protos([column])) for column in columns])


STORED_TYPES.update({Index.stored_as: Index} | {_map_type(a, b): Map for a in _INTEGERS for b in _INTEGERS})
define("KeyValueToMap", grad="", stateful=True)(lambda keys, values: Map.of(keys, values))
define("MapToKeyValue", outputs=(2, 2), grad="", stateful=True)(lambda held: held.columns())


@define("CreateMap", grad="", stateful=True)
def _create_map(*, key_dtype: int | str = "int32", value_dtype: int | str = "int32") -> Map:
    """Make an empty map."""
    return Map(tensors.dtype_of(key_dtype), tensors.dtype_of(value_dtype), {})
