"""A graph in predict mode, as an ONNX model. Only ``model`` needs the package ``onnx``."""

from mixtape.export.onnx import (
    control,
    detection,
    elementwise,
    indexing,
    layers,
    noise,
    reductions,
    sequences,
    shapes,
    unlisted,
)
from mixtape.export.onnx.model import OPSET, RANDOM, encode, encode_batched, serialize
from mixtape.export.onnx.writer import TRANSLATORS, Input, NoTranslation, batch_axes, needed_inputs, translate
