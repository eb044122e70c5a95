"""A graph in predict mode, as an ONNX model. Only ``model`` and ``opsets`` need the package ``onnx``."""

import importlib
import pkgutil

from mixtape.export.onnx.model import RANDOM, encode, encode_batched, serialize
from mixtape.export.onnx.opsets import OPSETS, check_opset
from mixtape.export.onnx.writer import SINCE, TRANSLATORS, Input, batch_axes, needed_inputs, translate
from mixtape.export.translation import NoTranslation

for _module in pkgutil.iter_modules(__path__, f"{__name__}."):  # each registers its translators
    importlib.import_module(_module.name)
