"""The older way to build a model, with ``brew``'s layers as methods."""

from collections.abc import Callable
from types import MethodType
from typing import Any

from caffe2.proto import caffe2_pb2
from caffe2.proto.caffe2_pb2 import DeviceOption
from caffe2.python import brew
from caffe2.python.model_helper import ModelHelper
from caffe2.python.modeling.initializers import Fill

_NAMES = """fc packed_fc conv conv_nd conv_transpose group_conv dropout lrn softmax spatial_bn spatial_gn instance_norm
    relu prelu concat depth_concat sum transpose iter accuracy max_pool average_pool add_weight_decay
    image_input max_pool_with_index"""
_LAYERS = {name.replace("_", ""): name for name in _NAMES.split()} | {"groupconv_deprecated": "group_conv_deprecated"}


class CNNModelHelper(ModelHelper):
    """A model on which ``Conv``, ``FC``, ``SpatialBN`` and the like make their own parameters."""

    XavierInit: Fill = ("XavierFill", {})
    MSRAInit: Fill = ("MSRAFill", {})
    ZeroInit: Fill = ("ConstantFill", {})

    def __init__(
        self,
        order: str = "NCHW",
        name: str | None = None,
        use_cudnn: bool = True,
        cudnn_exhaustive_search: bool = False,
        ws_nbytes_limit: int | None = None,
        init_params: bool = True,
        skip_sparse_optim: bool = False,
        param_model: ModelHelper | None = None,
    ) -> None:
        if order not in ("NCHW", "NHWC"):
            raise ValueError(f"order must be NCHW or NHWC, not {order!r}")
        defaults = {"order": order, "use_cudnn": use_cudnn, "cudnn_exhaustive_search": cudnn_exhaustive_search}
        super().__init__(name or "CNN", init_params, True, skip_sparse_optim, param_model, defaults)
        vars(self).update(defaults, ws_nbytes_limit=ws_nbytes_limit)

    def __getattr__(self, op_type: str) -> Callable[..., Any]:
        layer = _LAYERS.get(op_type.lower()) if op_type[0].isupper() else None
        return MethodType(getattr(brew, layer), self) if layer else super().__getattr__(op_type)

    def ConstantInit(self, value: float) -> Fill:
        """Describe a fill with one value."""
        return "ConstantFill", {"value": value}

    @property
    def CPU(self) -> DeviceOption:
        """The CPU's device option."""
        return DeviceOption(device_type=caffe2_pb2.CPU)

    @property
    def GPU(self) -> DeviceOption:
        """The first GPU's device option."""
        return DeviceOption(device_type=caffe2_pb2.CUDA)
