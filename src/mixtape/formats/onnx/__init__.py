"""A graph in predict mode, as an ONNX model. Only ``model`` needs the package ``onnx``."""

from mixtape.formats.onnx import control, detection, elementwise, indexing, layers, reductions, sequences, shapes
from mixtape.formats.onnx.model import OPSET, encode, encode_batched
from mixtape.formats.onnx.writer import TRANSLATORS, Input, NoTranslation, batch_axes, needed_inputs
