"""Reading ONNX models, and the older name for writing them."""

from mxnet.contrib.onnx._reader import get_model_metadata, import_model, import_to_gluon
from mxnet.onnx import export_model
