"""Exporting models to ONNX."""

from mxnet.onnx.mx2onnx import export_model, get_operator_support
