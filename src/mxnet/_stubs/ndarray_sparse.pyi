# Written by tools/write_stubs.py.
from collections.abc import Sequence
from mxnet._types import Number
from mxnet.ndarray.ndarray import NDArray
from mxnet.ndarray.op import ElementWiseSum as ElementWiseSum
from mxnet.ndarray.op import Embedding as Embedding
from mxnet.ndarray.op import FullyConnected as FullyConnected
from mxnet.ndarray.op import LinearRegressionOutput as LinearRegressionOutput
from mxnet.ndarray.op import LogisticRegressionOutput as LogisticRegressionOutput
from mxnet.ndarray.op import MAERegressionOutput as MAERegressionOutput
from mxnet.ndarray.op import abs as abs
def adagrad_update(weight: NDArray, grad: NDArray, history: NDArray, lr: Number | None=None, epsilon: Number | None=1e-07, wd: Number | None=0, rescale_grad: Number | None=1, clip_gradient: Number | None=-1, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """A step of AdaGrad, only in a ``row_sparse`` gradient's rows. ``history`` sums the squared gradients.

Args:
    weight: What is to be updated. Give it as ``out`` too, to update it in place.
    grad: The gradient of the loss.
    history: State of the weight's shape, which starts at zero and is updated in place.
    lr: The learning rate. Required.
    epsilon: What keeps a divisor from zero.
    wd: The weight decay.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    clip_gradient: The limit of each element of the rescaled gradient, if it is not negative.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
from mxnet.ndarray.op import adam_update as adam_update
def add(lhs: NDArray | Number, rhs: NDArray | Number) -> NDArray: """``add(lhs, rhs)``, elementwise, with a sparse result where the operands allow it."""
from mxnet.ndarray.op import add_n as add_n
from mxnet.ndarray.op import arccos as arccos
from mxnet.ndarray.op import arccosh as arccosh
from mxnet.ndarray.op import arcsin as arcsin
from mxnet.ndarray.op import arcsinh as arcsinh
from mxnet.ndarray.op import arctan as arctan
from mxnet.ndarray.op import arctanh as arctanh
from mxnet.ndarray.op import broadcast_add as broadcast_add
from mxnet.ndarray.op import broadcast_div as broadcast_div
from mxnet.ndarray.op import broadcast_minus as broadcast_minus
from mxnet.ndarray.op import broadcast_mul as broadcast_mul
from mxnet.ndarray.op import broadcast_plus as broadcast_plus
from mxnet.ndarray.op import broadcast_sub as broadcast_sub
def cast_storage(data: NDArray, stype: str | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Store the same values as ``default``, ``csr`` or ``row_sparse``.

Args:
    data: The input.
    stype: The storage type.
        One of 'default', 'row_sparse', 'csr'. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
from mxnet.ndarray.op import cbrt as cbrt
from mxnet.ndarray.op import ceil as ceil
from mxnet.ndarray.op import clip as clip
from mxnet.ndarray.op import concat as concat
from mxnet.ndarray.op import cos as cos
from mxnet.ndarray.op import cosh as cosh
from mxnet.ndarray.op import degrees as degrees
from mxnet.ndarray.op import digamma as digamma
def divide(lhs: NDArray | Number, rhs: NDArray | Number) -> NDArray: """``divide(lhs, rhs)``, elementwise, with a sparse result where the operands allow it."""
from mxnet.ndarray.op import dot as dot
from mxnet.ndarray.op import elemwise_add as elemwise_add
from mxnet.ndarray.op import elemwise_div as elemwise_div
from mxnet.ndarray.op import elemwise_mul as elemwise_mul
from mxnet.ndarray.op import elemwise_sub as elemwise_sub
from mxnet.ndarray.op import exp as exp
from mxnet.ndarray.op import expm1 as expm1
from mxnet.ndarray.op import fix as fix
from mxnet.ndarray.op import floor as floor
from mxnet.ndarray.op import ftrl_update as ftrl_update
from mxnet.ndarray.op import gamma as gamma
from mxnet.ndarray.op import gammaln as gammaln
from mxnet.ndarray.op import log as log
from mxnet.ndarray.op import log10 as log10
from mxnet.ndarray.op import log1p as log1p
from mxnet.ndarray.op import log2 as log2
from mxnet.ndarray.op import log_sigmoid as log_sigmoid
from mxnet.ndarray.op import make_loss as make_loss
from mxnet.ndarray.op import mean as mean
from mxnet.ndarray.op import mish as mish
def multiply(lhs: NDArray | Number, rhs: NDArray | Number) -> NDArray: """``multiply(lhs, rhs)``, elementwise, with a sparse result where the operands allow it."""
from mxnet.ndarray.op import negative as negative
from mxnet.ndarray.op import norm as norm
from mxnet.ndarray.op import radians as radians
from mxnet.ndarray.op import relu as relu
def retain(data: NDArray, indices: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Keep the rows of a ``row_sparse`` array that ``indices`` lists, and make the others zero.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
from mxnet.ndarray.op import rint as rint
from mxnet.ndarray.op import round as round
from mxnet.ndarray.op import rsqrt as rsqrt
from mxnet.ndarray.op import sgd_mom_update as sgd_mom_update
from mxnet.ndarray.op import sgd_update as sgd_update
from mxnet.ndarray.op import sigmoid as sigmoid
from mxnet.ndarray.op import sign as sign
from mxnet.ndarray.op import sin as sin
from mxnet.ndarray.op import sinh as sinh
from mxnet.ndarray.op import slice as slice
from mxnet.ndarray.op import sqrt as sqrt
from mxnet.ndarray.op import square as square
from mxnet.ndarray.op import stop_gradient as stop_gradient
def subtract(lhs: NDArray | Number, rhs: NDArray | Number) -> NDArray: """``subtract(lhs, rhs)``, elementwise, with a sparse result where the operands allow it."""
from mxnet.ndarray.op import sum as sum
from mxnet.ndarray.op import tan as tan
from mxnet.ndarray.op import tanh as tanh
from mxnet.ndarray.op import trunc as trunc
from mxnet.ndarray.op import where as where
from mxnet.ndarray.op import zeros_like as zeros_like
