"""Caffe's record of one image, which ImageInput reads."""

from typing import TYPE_CHECKING, Any

from caffe2.proto._schema import define

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...


_DATUM = """1 channels: int32, 2 height: int32, 3 width: int32, 4 data: bytes, 5 label: int32, 6 float_data: float[],
    7 encoded: bool = false"""
define(globals(), {"Datum": _DATUM}, {})
