# Written by tools/write_stubs.py.
from collections.abc import Sequence
from mixtape.core.context import Context
from mixtape.core.dtypes import DTypeLike
from mxnet._types import Number, ShapeLike
from mxnet.symbol import _internal as __internal, contrib as _contrib, image as _image, linalg as _linalg, numpy as _numpy, numpy_extension as _numpy_extension, op as _op, random as _random, sparse as _sparse
from mxnet.symbol.symbol import Symbol as _Symbol, load_json as _load_json, var as _var
from mxnet.symbol.op import Activation as Activation
from mxnet.symbol.op import BatchNorm as BatchNorm
from mxnet.symbol.op import BatchNorm_v1 as BatchNorm_v1
from mxnet.symbol.op import BilinearSampler as BilinearSampler
from mxnet.symbol.op import BlockGrad as BlockGrad
from mxnet.symbol.op import CTCLoss as CTCLoss
from mxnet.symbol.op import Cast as Cast
from mxnet.symbol.op import Concat as Concat
from mxnet.symbol.op import Convolution as Convolution
from mxnet.symbol.op import Convolution_v1 as Convolution_v1
from mxnet.symbol.op import Correlation as Correlation
from mxnet.symbol.op import Crop as Crop
from mxnet.symbol.op import CuDNNBatchNorm as CuDNNBatchNorm
from mxnet.symbol.op import Custom as Custom
from mxnet.symbol.op import Deconvolution as Deconvolution
from mxnet.symbol.op import Dropout as Dropout
from mxnet.symbol.op import ElementWiseSum as ElementWiseSum
from mxnet.symbol.op import Embedding as Embedding
from mxnet.symbol.op import Flatten as Flatten
from mxnet.symbol.op import FullyConnected as FullyConnected
from mxnet.symbol.op import GridGenerator as GridGenerator
from mxnet.symbol.symbol import Group as Group
from mxnet.symbol.op import GroupNorm as GroupNorm
from mxnet.symbol.op import IdentityAttachKLSparseReg as IdentityAttachKLSparseReg
from mxnet.symbol.op import InstanceNorm as InstanceNorm
from mxnet.symbol.op import L2Normalization as L2Normalization
from mxnet.symbol.op import LRN as LRN
from mxnet.symbol.op import LayerNorm as LayerNorm
from mxnet.symbol.op import LeakyReLU as LeakyReLU
from mxnet.symbol.op import LinearRegressionOutput as LinearRegressionOutput
from mxnet.symbol.op import LogisticRegressionOutput as LogisticRegressionOutput
from mxnet.symbol.op import MAERegressionOutput as MAERegressionOutput
from mxnet.symbol.op import MakeLoss as MakeLoss
from mxnet.symbol.op import Pad as Pad
from mxnet.symbol.op import Pooling as Pooling
from mxnet.symbol.op import Pooling_v1 as Pooling_v1
from mxnet.symbol.op import RNN as RNN
from mxnet.symbol.op import ROIPooling as ROIPooling
from mxnet.symbol.op import Reshape as Reshape
from mxnet.symbol.op import SVMOutput as SVMOutput
from mxnet.symbol.op import SequenceLast as SequenceLast
from mxnet.symbol.op import SequenceMask as SequenceMask
from mxnet.symbol.op import SequenceReverse as SequenceReverse
from mxnet.symbol.op import SliceChannel as SliceChannel
from mxnet.symbol.op import Softmax as Softmax
from mxnet.symbol.op import SoftmaxActivation as SoftmaxActivation
from mxnet.symbol.op import SoftmaxOutput as SoftmaxOutput
from mxnet.symbol.op import SpatialTransformer as SpatialTransformer
from mxnet.symbol.op import SwapAxis as SwapAxis
from mxnet.symbol.symbol import Symbol as Symbol
from mxnet.symbol.op import UpSampling as UpSampling
Variable = _var
from mxnet.symbol.op import WarpCTC as WarpCTC
from mxnet.symbol import _internal as _internal
from mxnet.symbol.op import abs as abs
from mxnet.symbol.op import adam_update as adam_update
def add(*operands: _Symbol | Number, **kwargs: object) -> _Symbol: """``add(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
from mxnet.symbol.op import add_n as add_n
def all_finite(data: _Symbol, init_output: bool=True, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """``multi_all_finite`` of one array.

Args:
    data: The input.
    init_output: Whether the answer starts afresh, and not from what ``out`` holds.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    **kwargs: Further arguments of the operator, such as ``name``."""
from mxnet.symbol.op import amp_cast as amp_cast
from mxnet.symbol.op import amp_multicast as amp_multicast
def arange(start: float, stop: float | None=None, step: float=1.0, repeat: int=1, infer_range: bool | None=None, ctx: Context | None=None, dtype: DTypeLike | None=None, **kwargs: object) -> _Symbol: """Numbers from ``start`` up to ``stop`` (or from 0 up to ``start``), ``step`` apart, each ``repeat`` times.

With ``infer_range`` and no ``stop``, a symbol counts from ``start`` for as long as the operators that use it need.

Args:
    start, stop, step: The first number, the one before which they end, and the distance between them.
    repeat: How often each number comes.
    infer_range: Whether a symbol's length is left to shape inference.
    ctx: The device of the result; by default the current context.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    **kwargs: Further arguments of the operator, such as ``name``.

Example:
    >>> mx.nd.arange(1, 7, 2).asnumpy().tolist()
    [1.0, 3.0, 5.0]"""
from mxnet.symbol.op import arccos as arccos
from mxnet.symbol.op import arccosh as arccosh
from mxnet.symbol.op import arcsin as arcsin
from mxnet.symbol.op import arcsinh as arcsinh
from mxnet.symbol.op import arctan as arctan
from mxnet.symbol.op import arctanh as arctanh
from mxnet.symbol.op import argmax as argmax
from mxnet.symbol.op import argmax_channel as argmax_channel
from mxnet.symbol.op import argmin as argmin
from mxnet.symbol.op import argsort as argsort
from mxnet.symbol.op import batch_dot as batch_dot
from mxnet.symbol.op import batch_take as batch_take
from mxnet.symbol.op import broadcast_add as broadcast_add
from mxnet.symbol.op import broadcast_axes as broadcast_axes
from mxnet.symbol.op import broadcast_axis as broadcast_axis
from mxnet.symbol.op import broadcast_div as broadcast_div
from mxnet.symbol.op import broadcast_equal as broadcast_equal
from mxnet.symbol.op import broadcast_greater as broadcast_greater
from mxnet.symbol.op import broadcast_greater_equal as broadcast_greater_equal
from mxnet.symbol.op import broadcast_hypot as broadcast_hypot
from mxnet.symbol.op import broadcast_lesser as broadcast_lesser
from mxnet.symbol.op import broadcast_lesser_equal as broadcast_lesser_equal
from mxnet.symbol.op import broadcast_like as broadcast_like
from mxnet.symbol.op import broadcast_logical_and as broadcast_logical_and
from mxnet.symbol.op import broadcast_logical_or as broadcast_logical_or
from mxnet.symbol.op import broadcast_logical_xor as broadcast_logical_xor
from mxnet.symbol.op import broadcast_maximum as broadcast_maximum
from mxnet.symbol.op import broadcast_minimum as broadcast_minimum
from mxnet.symbol.op import broadcast_minus as broadcast_minus
from mxnet.symbol.op import broadcast_mod as broadcast_mod
from mxnet.symbol.op import broadcast_mul as broadcast_mul
from mxnet.symbol.op import broadcast_not_equal as broadcast_not_equal
from mxnet.symbol.op import broadcast_plus as broadcast_plus
from mxnet.symbol.op import broadcast_power as broadcast_power
from mxnet.symbol.op import broadcast_sub as broadcast_sub
from mxnet.symbol.op import broadcast_to as broadcast_to
from mxnet.symbol.op import cast as cast
from mxnet.symbol.op import cast_storage as cast_storage
from mxnet.symbol.op import cbrt as cbrt
from mxnet.symbol.op import ceil as ceil
from mxnet.symbol.op import choose_element_0index as choose_element_0index
from mxnet.symbol.op import clip as clip
from mxnet.symbol.op import col2im as col2im
from mxnet.symbol.op import concat as concat
from mxnet.symbol import contrib as contrib
from mxnet.symbol.op import cos as cos
from mxnet.symbol.op import cosh as cosh
from mxnet.symbol import creation as creation
from mxnet.symbol.op import crop as crop
from mxnet.symbol.op import ctc_loss as ctc_loss
from mxnet.symbol.op import cumsum as cumsum
from mxnet.symbol.op import degrees as degrees
from mxnet.symbol.op import depth_to_space as depth_to_space
from mxnet.symbol.op import diag as diag
from mxnet.symbol.op import digamma as digamma
def divide(*operands: _Symbol | Number, **kwargs: object) -> _Symbol: """``divide(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
from mxnet.symbol.op import dot as dot
from mxnet.symbol.op import elemwise_add as elemwise_add
from mxnet.symbol.op import elemwise_div as elemwise_div
from mxnet.symbol.op import elemwise_mul as elemwise_mul
from mxnet.symbol.op import elemwise_sub as elemwise_sub
def equal(*operands: _Symbol | Number, **kwargs: object) -> _Symbol: """``equal(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
from mxnet.symbol.op import erf as erf
from mxnet.symbol.op import erfinv as erfinv
from mxnet.symbol.op import exp as exp
from mxnet.symbol.op import expand_dims as expand_dims
from mxnet.symbol.op import expm1 as expm1
def eye(N: int, M: int=0, k: int=0, ctx: Context | None=None, dtype: DTypeLike | None=None, **kwargs: object) -> _Symbol: """An ``N`` by ``M`` matrix (square if ``M`` is 0) with ones on diagonal ``k``.

Args:
    N, M: The numbers of rows and of columns.
    k: How far above the main diagonal; a negative one is below.
    ctx: The device of the result; by default the current context.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    **kwargs: Further arguments of the operator, such as ``name``.

Example:
    >>> mx.nd.eye(2, 3, k=1).asnumpy().tolist()
    [[0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]"""
from mxnet.symbol.op import fill_element_0index as fill_element_0index
from mxnet.symbol.op import fix as fix
from mxnet.symbol.op import flatten as flatten
from mxnet.symbol.op import flip as flip
from mxnet.symbol.op import floor as floor
fromjson = _load_json
from mxnet.symbol.op import ftml_update as ftml_update
from mxnet.symbol.op import ftrl_update as ftrl_update
def full(shape: ShapeLike, val: float, dtype: DTypeLike | None=None, **kwargs: object) -> _Symbol: """``val`` in every element. A dimension of 0 is filled in from the operators that use them.

Args:
    shape: The result's shape: a number, or a tuple.
    val: The value.
    dtype: The element type, such as ``"float32"`` or ``numpy.int64``.
    **kwargs: Further arguments of the operator, such as ``name``."""
from mxnet.symbol.op import gamma as gamma
from mxnet.symbol.op import gammaln as gammaln
from mxnet.symbol.op import gather_nd as gather_nd
gen__internal = __internal
gen_contrib = _contrib
gen_image = _image
gen_linalg = _linalg
gen_op = _op
gen_random = _random
gen_sparse = _sparse
def greater(*operands: _Symbol | Number, **kwargs: object) -> _Symbol: """``greater(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
def greater_equal(*operands: _Symbol | Number, **kwargs: object) -> _Symbol: """``greater_equal(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
from mxnet.symbol.op import hard_sigmoid as hard_sigmoid
from mxnet._calls.functions import histogram as histogram
def hypot(*operands: _Symbol | Number, **kwargs: object) -> _Symbol: """``hypot(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
from mxnet.symbol.op import identity as identity
from mxnet.symbol.op import im2col as im2col
from mxnet.symbol import image as image
from mxnet.symbol.op import khatri_rao as khatri_rao
from mxnet.symbol.op import lamb_update_phase1 as lamb_update_phase1
from mxnet.symbol.op import lamb_update_phase2 as lamb_update_phase2
def lesser(*operands: _Symbol | Number, **kwargs: object) -> _Symbol: """``lesser(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
def lesser_equal(*operands: _Symbol | Number, **kwargs: object) -> _Symbol: """``lesser_equal(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
from mxnet.symbol import linalg as linalg
from mxnet.symbol.op import linalg_det as linalg_det
from mxnet.symbol.op import linalg_extractdiag as linalg_extractdiag
from mxnet.symbol.op import linalg_extracttrian as linalg_extracttrian
from mxnet.symbol.op import linalg_gelqf as linalg_gelqf
from mxnet.symbol.op import linalg_gemm as linalg_gemm
from mxnet.symbol.op import linalg_gemm2 as linalg_gemm2
from mxnet.symbol.op import linalg_inverse as linalg_inverse
from mxnet.symbol.op import linalg_makediag as linalg_makediag
from mxnet.symbol.op import linalg_maketrian as linalg_maketrian
from mxnet.symbol.op import linalg_potrf as linalg_potrf
from mxnet.symbol.op import linalg_potri as linalg_potri
from mxnet.symbol.op import linalg_slogdet as linalg_slogdet
from mxnet.symbol.op import linalg_sumlogdiag as linalg_sumlogdiag
from mxnet.symbol.op import linalg_syevd as linalg_syevd
from mxnet.symbol.op import linalg_syrk as linalg_syrk
from mxnet.symbol.op import linalg_trmm as linalg_trmm
from mxnet.symbol.op import linalg_trsm as linalg_trsm
def linspace(start: float, stop: float, num: int, endpoint: bool=True, ctx: Context | None=None, dtype: DTypeLike | None=None, **kwargs: object) -> _Symbol: """``num`` evenly spaced numbers from ``start`` to ``stop``.

Args:
    endpoint: Whether ``stop`` is the last number.
    ctx: The device of the result; by default the current context.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    **kwargs: Further arguments of the operator, such as ``name``."""
from mxnet.symbol.symbol import load as load
from mxnet.symbol.symbol import load_json as load_json
from mxnet.symbol.op import log as log
from mxnet.symbol.op import log10 as log10
from mxnet.symbol.op import log1p as log1p
from mxnet.symbol.op import log2 as log2
from mxnet.symbol.op import log_sigmoid as log_sigmoid
from mxnet.symbol.op import log_softmax as log_softmax
def logical_and(*operands: _Symbol | Number, **kwargs: object) -> _Symbol: """``logical_and(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
from mxnet.symbol.op import logical_not as logical_not
def logical_or(*operands: _Symbol | Number, **kwargs: object) -> _Symbol: """``logical_or(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
def logical_xor(*operands: _Symbol | Number, **kwargs: object) -> _Symbol: """``logical_xor(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
from mxnet.symbol.op import make_loss as make_loss
from mxnet.symbol.op import masked_log_softmax as masked_log_softmax
from mxnet.symbol.op import masked_softmax as masked_softmax
from mxnet.symbol.op import max as max
from mxnet.symbol.op import max_axis as max_axis
def maximum(*operands: _Symbol | Number, **kwargs: object) -> _Symbol: """``maximum(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``.

Example:
    >>> mx.nd.maximum(mx.nd.array([1, 3]), 2).asnumpy().tolist()
    [2.0, 3.0]"""
from mxnet.symbol.op import mean as mean
from mxnet.symbol.op import min as min
from mxnet.symbol.op import min_axis as min_axis
def minimum(*operands: _Symbol | Number, **kwargs: object) -> _Symbol: """``minimum(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``.

Example:
    >>> mx.nd.minimum(mx.nd.array([1, 3]), 2).asnumpy().tolist()
    [1.0, 2.0]"""
from mxnet.symbol.op import mish as mish
def modulo(*operands: _Symbol | Number, **kwargs: object) -> _Symbol: """``modulo(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
from mxnet.symbol.op import moments as moments
from mxnet.symbol.op import mp_lamb_update_phase1 as mp_lamb_update_phase1
from mxnet.symbol.op import mp_lamb_update_phase2 as mp_lamb_update_phase2
from mxnet.symbol.op import mp_nag_mom_update as mp_nag_mom_update
from mxnet.symbol.op import mp_sgd_mom_update as mp_sgd_mom_update
from mxnet.symbol.op import mp_sgd_update as mp_sgd_update
def multi_all_finite(*data: _Symbol, init_output: bool=True, out: _Symbol | None=None, **kwargs: object) -> _Symbol: """1 if no input holds an infinity or NaN, and else 0. Without ``init_output``, a 0 in ``out`` stays.

Args:
    *data: The arrays.
    init_output: Whether the answer starts afresh, and not from what ``out`` holds.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    **kwargs: Further arguments of the operator, such as ``name``."""
from mxnet.symbol.op import multi_lars as multi_lars
from mxnet.symbol.op import multi_mp_sgd_mom_update as multi_mp_sgd_mom_update
from mxnet.symbol.op import multi_mp_sgd_update as multi_mp_sgd_update
from mxnet.symbol.op import multi_sgd_mom_update as multi_sgd_mom_update
from mxnet.symbol.op import multi_sgd_update as multi_sgd_update
from mxnet.symbol.op import multi_sum_sq as multi_sum_sq
def multiply(*operands: _Symbol | Number, **kwargs: object) -> _Symbol: """``multiply(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
from mxnet.symbol.op import nag_mom_update as nag_mom_update
from mxnet.symbol.op import nanprod as nanprod
from mxnet.symbol.op import nansum as nansum
from mxnet.symbol.op import negative as negative
from mxnet.symbol.op import norm as norm
from mxnet.symbol.op import normal as normal
def not_equal(*operands: _Symbol | Number, **kwargs: object) -> _Symbol: """``not_equal(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
np = _numpy
npx = _numpy_extension
from mxnet.symbol import numpy as numpy
from mxnet.symbol import numpy_extension as numpy_extension
from mxnet.symbol.op import one_hot as one_hot
def onehot_encode(indices: _Symbol, out: _Symbol) -> _Symbol: """Write ``one_hot`` of a vector to the matrix ``out``.

Args:
    indices: The column of the 1 in each row.
    out: An array, or a list of them, to write the result to. Symbols have no use for it."""
def ones(shape: ShapeLike, dtype: DTypeLike | None=None, *, ctx: Context | None=None, **kwargs: object) -> _Symbol: """Ones. A dimension of 0 is filled in from the operators that use them.

Args:
    shape: The result's shape: a number, or a tuple.
    dtype: The element type, such as ``"float32"`` or ``numpy.int64``.
    ctx: The device, such as ``mx.cpu()`` or ``mx.gpu(0)``.
    **kwargs: Further arguments of the operator, such as ``name``."""
from mxnet.symbol.op import ones_like as ones_like
from mxnet.symbol import op as op
from mxnet.symbol.op import pad as pad
from mxnet.symbol.op import pick as pick
def pow(*operands: _Symbol | Number, **kwargs: object) -> _Symbol: """``pow(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
def power(*operands: _Symbol | Number, **kwargs: object) -> _Symbol: """``power(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``.

Example:
    >>> mx.nd.power(mx.nd.array([1, 3]), 2).asnumpy().tolist()
    [1.0, 9.0]"""
from mxnet.symbol.op import preloaded_multi_mp_sgd_mom_update as preloaded_multi_mp_sgd_mom_update
from mxnet.symbol.op import preloaded_multi_mp_sgd_update as preloaded_multi_mp_sgd_update
from mxnet.symbol.op import preloaded_multi_sgd_mom_update as preloaded_multi_sgd_mom_update
from mxnet.symbol.op import preloaded_multi_sgd_update as preloaded_multi_sgd_update
from mxnet.symbol.op import prod as prod
from mxnet.symbol.op import quantized_reshape as quantized_reshape
from mxnet.symbol.op import quantized_transpose as quantized_transpose
from mxnet.symbol.op import radians as radians
from mxnet.symbol import random as random
from mxnet.symbol.op import random_binomial as random_binomial
from mxnet.symbol.op import random_exponential as random_exponential
from mxnet.symbol.op import random_gamma as random_gamma
from mxnet.symbol.op import random_generalized_negative_binomial as random_generalized_negative_binomial
from mxnet.symbol.op import random_negative_binomial as random_negative_binomial
from mxnet.symbol.op import random_normal as random_normal
from mxnet.symbol.op import random_pdf_dirichlet as random_pdf_dirichlet
from mxnet.symbol.op import random_pdf_exponential as random_pdf_exponential
from mxnet.symbol.op import random_pdf_gamma as random_pdf_gamma
from mxnet.symbol.op import random_pdf_generalized_negative_binomial as random_pdf_generalized_negative_binomial
from mxnet.symbol.op import random_pdf_negative_binomial as random_pdf_negative_binomial
from mxnet.symbol.op import random_pdf_normal as random_pdf_normal
from mxnet.symbol.op import random_pdf_poisson as random_pdf_poisson
from mxnet.symbol.op import random_pdf_uniform as random_pdf_uniform
from mxnet.symbol.op import random_poisson as random_poisson
from mxnet.symbol.op import random_randint as random_randint
from mxnet.symbol.op import random_uniform as random_uniform
from mxnet.symbol.op import ravel_multi_index as ravel_multi_index
from mxnet.symbol.op import rcbrt as rcbrt
from mxnet.symbol.op import reciprocal as reciprocal
from mxnet.symbol.op import relu as relu
from mxnet.symbol.op import repeat as repeat
from mxnet.symbol.op import reshape as reshape
from mxnet.symbol.op import reshape_like as reshape_like
from mxnet.symbol.op import reverse as reverse
from mxnet.symbol.op import rint as rint
from mxnet.symbol.op import rmsprop_update as rmsprop_update
from mxnet.symbol.op import rmspropalex_update as rmspropalex_update
from mxnet.symbol.op import round as round
from mxnet.symbol.op import rsqrt as rsqrt
from mxnet.symbol.op import sample_binomial as sample_binomial
from mxnet.symbol.op import sample_categorical as sample_categorical
from mxnet.symbol.op import sample_exponential as sample_exponential
from mxnet.symbol.op import sample_gamma as sample_gamma
from mxnet.symbol.op import sample_generalized_negative_binomial as sample_generalized_negative_binomial
from mxnet.symbol.op import sample_multinomial as sample_multinomial
from mxnet.symbol.op import sample_negative_binomial as sample_negative_binomial
from mxnet.symbol.op import sample_normal as sample_normal
from mxnet.symbol.op import sample_poisson as sample_poisson
from mxnet.symbol.op import sample_uniform as sample_uniform
from mxnet.symbol.op import scatter_nd as scatter_nd
from mxnet.symbol.op import sgd_mom_update as sgd_mom_update
from mxnet.symbol.op import sgd_update as sgd_update
from mxnet.symbol.op import shape_array as shape_array
from mxnet.symbol.op import shuffle as shuffle
from mxnet.symbol.op import sigmoid as sigmoid
from mxnet.symbol.op import sign as sign
from mxnet.symbol.op import signsgd_update as signsgd_update
from mxnet.symbol.op import signum_update as signum_update
from mxnet.symbol.op import sin as sin
from mxnet.symbol.op import sinh as sinh
from mxnet.symbol.op import size_array as size_array
from mxnet.symbol.op import slice as slice
from mxnet.symbol.op import slice_axis as slice_axis
from mxnet.symbol.op import slice_like as slice_like
from mxnet.symbol.op import smooth_l1 as smooth_l1
from mxnet.symbol.op import softmax as softmax
from mxnet.symbol.op import softmax_cross_entropy as softmax_cross_entropy
from mxnet.symbol.op import softmin as softmin
from mxnet.symbol.op import softsign as softsign
from mxnet.symbol.op import sort as sort
from mxnet.symbol.op import space_to_depth as space_to_depth
from mxnet.symbol import sparse as sparse
from mxnet.symbol.op import split as split
def split_v2(ary: _Symbol, indices_or_sections: ShapeLike, axis: int=0, squeeze_axis: bool=False) -> Sequence[_Symbol]: """Split into a number of equal parts, or before each of some indices.

Args:
    ary: The input.
    indices_or_sections: The number of equal parts, or the indices before which to cut.
    axis: The axis to work along; a negative one counts from the last.
    squeeze_axis: Whether each part loses ``axis``, which must then have size 1."""
from mxnet.symbol.op import sqrt as sqrt
from mxnet.symbol.op import square as square
from mxnet.symbol.op import squeeze as squeeze
from mxnet.symbol.op import stack as stack
from mxnet.symbol.op import stop_gradient as stop_gradient
def subtract(*operands: _Symbol | Number, **kwargs: object) -> _Symbol: """``subtract(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
from mxnet.symbol.op import sum as sum
from mxnet.symbol.op import sum_axis as sum_axis
from mxnet.symbol.op import swapaxes as swapaxes
from mxnet.symbol import symbol as symbol
from mxnet.symbol.op import take as take
from mxnet.symbol.op import tan as tan
from mxnet.symbol.op import tanh as tanh
from mxnet.symbol.op import tile as tile
from mxnet.symbol.op import topk as topk
from mxnet.symbol.op import transpose as transpose
def true_divide(*operands: _Symbol | Number, **kwargs: object) -> _Symbol: """``true_divide(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
from mxnet.symbol.op import trunc as trunc
from mxnet.symbol.op import uniform as uniform
from mxnet.symbol.op import unravel_index as unravel_index
from mxnet.symbol.symbol import var as var
from mxnet.symbol.op import where as where
def zeros(shape: ShapeLike, dtype: DTypeLike | None=None, *, ctx: Context | None=None, **kwargs: object) -> _Symbol: """Zeros. A dimension of 0 is filled in from the operators that use them.

Args:
    shape: The result's shape: a number, or a tuple.
    dtype: The element type, such as ``"float32"`` or ``numpy.int64``.
    ctx: The device, such as ``mx.cpu()`` or ``mx.gpu(0)``.
    **kwargs: Further arguments of the operator, such as ``name``."""
from mxnet.symbol.op import zeros_like as zeros_like
