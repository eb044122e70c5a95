"""What the blobs of a quantized net hold."""

from dataclasses import dataclass
from math import prod
from typing import Any, ClassVar

import numpy as np
import torch

from caffe2.proto import caffe2_pb2
from mixtape.core.attributes import Shape


@dataclass
class Int8Tensor:
    """Stands for ``levels * scale``. What is stored is ``levels + zero_point``, in bytes or, for a bias, in int32."""

    levels: Any  # a tensor, or a symbol in a graph; float32 for bytes
    scale: float
    zero_point: int
    stored_as: ClassVar[str] = "Int8TensorCPU"

    def stored(self) -> np.ndarray:
        """Copy the integers out."""
        kind = np.uint8 if self.levels.is_floating_point() else np.int32
        return (self.levels + self.zero_point).numpy(force=True).astype(kind, order="C")

    def to_proto(self, name: str) -> caffe2_pb2.BlobProto:
        """Write it for a file."""
        data = self.stored()
        fields = {"dims": data.shape, "data": data.ravel().tolist(), "data_type": data.dtype.name.upper()}
        fields |= {"name": name, "precision": 8, "scale": self.scale, "bias": self.zero_point, "is_signed": False}
        return caffe2_pb2.BlobProto(name=name, type=self.stored_as, qtensor=fields)

    @classmethod
    def from_proto(cls, proto: caffe2_pb2.BlobProto) -> "Int8Tensor":
        """Undo ``to_proto``."""
        held = proto.qtensor
        kind = np.uint8 if held.data_type == caffe2_pb2.TensorProto.UINT8 else np.int32
        return filled(np.array(held.data).astype(kind), tuple(held.dims), held.scale, int(held.bias))


def filled(data: np.ndarray, sizes: Shape, scale: float, zero_point: int) -> Int8Tensor:
    """Undo ``stored``, in the shape ``sizes``."""
    if data.size != prod(sizes):
        raise ValueError(f"{data.size} values do not fill the shape {sizes}")
    levels = data.astype(np.float32 if data.dtype == np.uint8 else np.int32) - zero_point
    return Int8Tensor(torch.from_numpy(levels).reshape(sizes), scale, zero_point)
