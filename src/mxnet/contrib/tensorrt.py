"""TensorRT, which is not supported."""

from mxnet._compat.refusals import refused

_REASON = "there is no TensorRT backend; export to ONNX, which TensorRT reads"

get_use_fp16, set_use_fp16 = refused("get_use_fp16", _REASON), refused("set_use_fp16", _REASON)
init_tensorrt_params = refused("init_tensorrt_params", _REASON)
