"""TensorProtos, read so that packed floats stay the bytes that they are."""

from typing import TYPE_CHECKING, Any

from caffe2.proto._schema import define

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...


_MESSAGES = {
    "PackedTensor": "1 dims: int64[], 2 data_type: int32 = 1, 3 float_data: bytes[], 4 int32_data: int32[packed]",
    "PackedTensors": "1 protos: PackedTensor[]",
}
define(globals(), _MESSAGES, {})
