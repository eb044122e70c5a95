"""Parts that MXNet kept apart from its main interface."""

from mxnet.contrib import amp, autograd
from mxnet.contrib import ndarray
from mxnet.contrib import ndarray as nd
from mxnet.contrib import symbol
from mxnet.contrib import symbol as sym
from mxnet.contrib import io
from mxnet.contrib import text
from mxnet.contrib import quantization
from mxnet.contrib import quantization as quant
from mxnet.contrib import tensorboard
from mxnet.contrib import tensorrt
from mxnet.contrib import onnx
