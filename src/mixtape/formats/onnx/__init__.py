"""Reading an ONNX model as a graph and its weights. It needs the package ``onnx``."""

from mixtape.formats.onnx.importer import Imported, import_model
from mixtape.formats.onnx.reading import interface, load
