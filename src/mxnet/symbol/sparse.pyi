# Written by tools/write_stubs.py.
from collections.abc import Sequence
from mxnet._types import Number
from mxnet.symbol.symbol import Symbol
from mxnet.symbol.op import ElementWiseSum as ElementWiseSum
from mxnet.symbol.op import Embedding as Embedding
from mxnet.symbol.op import FullyConnected as FullyConnected
from mxnet.symbol.op import LinearRegressionOutput as LinearRegressionOutput
from mxnet.symbol.op import LogisticRegressionOutput as LogisticRegressionOutput
from mxnet.symbol.op import MAERegressionOutput as MAERegressionOutput
from mxnet.symbol.op import abs as abs
def adagrad_update(weight: Symbol | None=None, grad: Symbol | None=None, history: Symbol | None=None, lr: Number | None=None, epsilon: Number | None=1e-07, wd: Number | None=0, rescale_grad: Number | None=1, clip_gradient: Number | None=-1, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """A step of AdaGrad, only in a ``row_sparse`` gradient's rows. ``history`` sums the squared gradients.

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
from mxnet.symbol.op import adam_update as adam_update
from mxnet.symbol.op import add_n as add_n
from mxnet.symbol.op import arccos as arccos
from mxnet.symbol.op import arccosh as arccosh
from mxnet.symbol.op import arcsin as arcsin
from mxnet.symbol.op import arcsinh as arcsinh
from mxnet.symbol.op import arctan as arctan
from mxnet.symbol.op import arctanh as arctanh
from mxnet.symbol.op import broadcast_add as broadcast_add
from mxnet.symbol.op import broadcast_div as broadcast_div
from mxnet.symbol.op import broadcast_minus as broadcast_minus
from mxnet.symbol.op import broadcast_mul as broadcast_mul
from mxnet.symbol.op import broadcast_plus as broadcast_plus
from mxnet.symbol.op import broadcast_sub as broadcast_sub
def cast_storage(data: Symbol | None=None, stype: str | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Store the same values as ``default``, ``csr`` or ``row_sparse``.

Args:
    data: The input.
    stype: The storage type.
        One of 'default', 'row_sparse', 'csr'. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
from mxnet.symbol.op import cbrt as cbrt
from mxnet.symbol.op import ceil as ceil
from mxnet.symbol.op import clip as clip
from mxnet.symbol.op import concat as concat
from mxnet.symbol.op import cos as cos
from mxnet.symbol.op import cosh as cosh
from mxnet.symbol.op import degrees as degrees
from mxnet.symbol.op import digamma as digamma
from mxnet.symbol.op import dot as dot
from mxnet.symbol.op import elemwise_add as elemwise_add
from mxnet.symbol.op import elemwise_div as elemwise_div
from mxnet.symbol.op import elemwise_mul as elemwise_mul
from mxnet.symbol.op import elemwise_sub as elemwise_sub
from mxnet.symbol.op import exp as exp
from mxnet.symbol.op import expm1 as expm1
from mxnet.symbol.op import fix as fix
from mxnet.symbol.op import floor as floor
from mxnet.symbol.op import ftrl_update as ftrl_update
from mxnet.symbol.op import gamma as gamma
from mxnet.symbol.op import gammaln as gammaln
from mxnet.symbol.op import log as log
from mxnet.symbol.op import log10 as log10
from mxnet.symbol.op import log1p as log1p
from mxnet.symbol.op import log2 as log2
from mxnet.symbol.op import log_sigmoid as log_sigmoid
from mxnet.symbol.op import make_loss as make_loss
from mxnet.symbol.op import mean as mean
from mxnet.symbol.op import mish as mish
from mxnet._calls import namespaces as namespaces
from mxnet.symbol.op import negative as negative
from mxnet.symbol.op import norm as norm
from mxnet.symbol.op import radians as radians
from mxnet.symbol.op import relu as relu
def retain(data: Symbol | None=None, indices: Symbol | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Keep the rows of a ``row_sparse`` array that ``indices`` lists, and make the others zero.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
from mxnet.symbol.op import rint as rint
from mxnet.symbol.op import round as round
from mxnet.symbol.op import rsqrt as rsqrt
from mxnet.symbol.op import sgd_mom_update as sgd_mom_update
from mxnet.symbol.op import sgd_update as sgd_update
from mxnet.symbol.op import sigmoid as sigmoid
from mxnet.symbol.op import sign as sign
from mxnet.symbol.op import sin as sin
from mxnet.symbol.op import sinh as sinh
from mxnet.symbol.op import slice as slice
from mxnet.symbol.op import sqrt as sqrt
from mxnet.symbol.op import square as square
from mxnet.symbol.op import stop_gradient as stop_gradient
from mxnet.symbol.op import sum as sum
from mxnet.symbol.op import tan as tan
from mxnet.symbol.op import tanh as tanh
from mxnet.symbol.op import trunc as trunc
from mxnet.symbol.op import where as where
from mxnet.symbol.op import zeros_like as zeros_like
