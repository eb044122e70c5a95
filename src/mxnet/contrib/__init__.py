"""Parts that MXNet kept apart from its main interface."""

from mxnet.contrib import amp, autograd, io, ndarray, onnx, quantization, symbol, tensorboard, tensorrt, text
from mxnet.contrib import ndarray as nd
from mxnet.contrib import quantization as quant
from mxnet.contrib import symbol as sym
