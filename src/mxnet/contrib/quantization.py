"""Converting models to int8, which is not supported."""

from mxnet._compat.refusals import refused

_REASON = "models are not converted to int8; export to ONNX and quantize that with ONNX Runtime"
_NAMES = """
    calib_graph quantize_graph quantize_model quantize_model_mkldnn quantize_model_onednn quantize_net quantize_net_v2
"""

globals().update({name: refused(name, _REASON) for name in _NAMES.split()})
