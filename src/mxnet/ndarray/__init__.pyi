# Written by tools/write_stubs.py.
from collections.abc import Sequence
from mixtape.core.context import Context
from mixtape.core.dtypes import DTypeLike
from mxnet._types import Number, ShapeLike
from mxnet.ndarray import _internal as __internal, contrib as _contrib, image as _image, linalg as _linalg, numpy as _numpy, numpy_extension as _numpy_extension, op as _op, random as _random, sparse as _sparse
from mxnet.ndarray.ndarray import NDArray as _NDArray
from mxnet.ndarray.utils import to_dlpack_for_write as _to_dlpack_for_write
from mxnet.ndarray.op import Activation as Activation
from mxnet.ndarray.op import BatchNorm as BatchNorm
from mxnet.ndarray.op import BatchNorm_v1 as BatchNorm_v1
from mxnet.ndarray.op import BilinearSampler as BilinearSampler
from mxnet.ndarray.op import BlockGrad as BlockGrad
from mxnet.ndarray.op import CTCLoss as CTCLoss
from mxnet.ndarray.cached_op import CachedOp as CachedOp
from mxnet.ndarray.op import Cast as Cast
from mxnet.ndarray.op import Concat as Concat
from mxnet.ndarray.op import Convolution as Convolution
from mxnet.ndarray.op import Convolution_v1 as Convolution_v1
from mxnet.ndarray.op import Correlation as Correlation
from mxnet.ndarray.op import Crop as Crop
from mxnet.ndarray.op import CuDNNBatchNorm as CuDNNBatchNorm
from mxnet.ndarray.op import Custom as Custom
from mxnet.ndarray.op import Deconvolution as Deconvolution
from mxnet.ndarray.op import Dropout as Dropout
from mxnet.ndarray.op import ElementWiseSum as ElementWiseSum
from mxnet.ndarray.op import Embedding as Embedding
from mxnet.ndarray.op import Flatten as Flatten
from mxnet.ndarray.op import FullyConnected as FullyConnected
from mxnet.ndarray.op import GridGenerator as GridGenerator
from mxnet.ndarray.op import GroupNorm as GroupNorm
from mxnet.ndarray.op import IdentityAttachKLSparseReg as IdentityAttachKLSparseReg
from mxnet.ndarray.op import InstanceNorm as InstanceNorm
from mxnet.ndarray.op import L2Normalization as L2Normalization
from mxnet.ndarray.op import LRN as LRN
from mxnet.ndarray.op import LayerNorm as LayerNorm
from mxnet.ndarray.op import LeakyReLU as LeakyReLU
from mxnet.ndarray.op import LinearRegressionOutput as LinearRegressionOutput
from mxnet.ndarray.op import LogisticRegressionOutput as LogisticRegressionOutput
from mxnet.ndarray.op import MAERegressionOutput as MAERegressionOutput
from mxnet.ndarray.op import MakeLoss as MakeLoss
from mxnet.ndarray.ndarray import NDArray as NDArray
from mxnet.ndarray.op import Pad as Pad
from mxnet.ndarray.op import Pooling as Pooling
from mxnet.ndarray.op import Pooling_v1 as Pooling_v1
from mxnet.ndarray.op import RNN as RNN
from mxnet.ndarray.op import ROIPooling as ROIPooling
from mxnet.ndarray.op import Reshape as Reshape
from mxnet.ndarray.op import SVMOutput as SVMOutput
from mxnet.ndarray.op import SequenceLast as SequenceLast
from mxnet.ndarray.op import SequenceMask as SequenceMask
from mxnet.ndarray.op import SequenceReverse as SequenceReverse
from mxnet.ndarray.op import SliceChannel as SliceChannel
from mxnet.ndarray.op import Softmax as Softmax
from mxnet.ndarray.op import SoftmaxActivation as SoftmaxActivation
from mxnet.ndarray.op import SoftmaxOutput as SoftmaxOutput
from mxnet.ndarray.op import SpatialTransformer as SpatialTransformer
from mxnet.ndarray.op import SwapAxis as SwapAxis
from mxnet.ndarray.op import UpSampling as UpSampling
from mxnet.ndarray.op import WarpCTC as WarpCTC
from mxnet.ndarray.ndarray import _DTYPE_MX_TO_NP as _DTYPE_MX_TO_NP
from mxnet.ndarray.ndarray import _DTYPE_NP_TO_MX as _DTYPE_NP_TO_MX
from mxnet.ndarray.ndarray import _STORAGE_TYPE_STR_TO_ID as _STORAGE_TYPE_STR_TO_ID
from mxnet.ndarray import _internal as _internal
from mxnet.ndarray.op import abs as abs
from mxnet.ndarray.op import adam_update as adam_update
def add(*operands: _NDArray | Number, **kwargs: object) -> _NDArray: """``add(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
from mxnet.ndarray.op import add_n as add_n
def all_finite(data: _NDArray, init_output: bool=True, out: _NDArray | None=None, **kwargs: object) -> _NDArray: """``multi_all_finite`` of one array.

Args:
    data: The input.
    init_output: Whether the answer starts afresh, and not from what ``out`` holds.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    **kwargs: Further arguments of the operator, such as ``name``."""
from mxnet.ndarray.op import amp_cast as amp_cast
from mxnet.ndarray.op import amp_multicast as amp_multicast
def arange(start: float, stop: float | None=None, step: float=1.0, repeat: int=1, infer_range: bool | None=None, ctx: Context | None=None, dtype: DTypeLike | None=None, **kwargs: object) -> _NDArray: """Numbers from ``start`` up to ``stop`` (or from 0 up to ``start``), ``step`` apart, each ``repeat`` times.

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
from mxnet.ndarray.op import arccos as arccos
from mxnet.ndarray.op import arccosh as arccosh
from mxnet.ndarray.op import arcsin as arcsin
from mxnet.ndarray.op import arcsinh as arcsinh
from mxnet.ndarray.op import arctan as arctan
from mxnet.ndarray.op import arctanh as arctanh
from mxnet.ndarray.op import argmax as argmax
from mxnet.ndarray.op import argmax_channel as argmax_channel
from mxnet.ndarray.op import argmin as argmin
from mxnet.ndarray.op import argsort as argsort
from mxnet.ndarray.utils import array as array
from mxnet.ndarray.op import batch_dot as batch_dot
from mxnet.ndarray.op import batch_take as batch_take
from mxnet.ndarray.op import broadcast_add as broadcast_add
from mxnet.ndarray.op import broadcast_axes as broadcast_axes
from mxnet.ndarray.op import broadcast_axis as broadcast_axis
from mxnet.ndarray.op import broadcast_div as broadcast_div
from mxnet.ndarray.op import broadcast_equal as broadcast_equal
from mxnet.ndarray.op import broadcast_greater as broadcast_greater
from mxnet.ndarray.op import broadcast_greater_equal as broadcast_greater_equal
from mxnet.ndarray.op import broadcast_hypot as broadcast_hypot
from mxnet.ndarray.op import broadcast_lesser as broadcast_lesser
from mxnet.ndarray.op import broadcast_lesser_equal as broadcast_lesser_equal
from mxnet.ndarray.op import broadcast_like as broadcast_like
from mxnet.ndarray.op import broadcast_logical_and as broadcast_logical_and
from mxnet.ndarray.op import broadcast_logical_or as broadcast_logical_or
from mxnet.ndarray.op import broadcast_logical_xor as broadcast_logical_xor
from mxnet.ndarray.op import broadcast_maximum as broadcast_maximum
from mxnet.ndarray.op import broadcast_minimum as broadcast_minimum
from mxnet.ndarray.op import broadcast_minus as broadcast_minus
from mxnet.ndarray.op import broadcast_mod as broadcast_mod
from mxnet.ndarray.op import broadcast_mul as broadcast_mul
from mxnet.ndarray.op import broadcast_not_equal as broadcast_not_equal
from mxnet.ndarray.op import broadcast_plus as broadcast_plus
from mxnet.ndarray.op import broadcast_power as broadcast_power
from mxnet.ndarray.op import broadcast_sub as broadcast_sub
from mxnet.ndarray.op import broadcast_to as broadcast_to
from mxnet.ndarray import cached_op as cached_op
from mxnet.ndarray.op import cast as cast
from mxnet.ndarray.op import cast_storage as cast_storage
from mxnet.ndarray.op import cbrt as cbrt
from mxnet.ndarray.op import ceil as ceil
from mxnet.ndarray.op import choose_element_0index as choose_element_0index
from mxnet.ndarray.op import clip as clip
from mxnet.ndarray.op import col2im as col2im
from mxnet.ndarray.op import concat as concat
from mxnet.ndarray.utils import concatenate as concatenate
from mxnet.ndarray import contrib as contrib
from mxnet.ndarray.op import cos as cos
from mxnet.ndarray.op import cosh as cosh
from mxnet.ndarray.op import crop as crop
from mxnet.ndarray.op import ctc_loss as ctc_loss
from mxnet.ndarray.op import cumsum as cumsum
from mxnet.ndarray.op import degrees as degrees
from mxnet.ndarray.op import depth_to_space as depth_to_space
from mxnet.ndarray.op import diag as diag
from mxnet.ndarray.op import digamma as digamma
def divide(*operands: _NDArray | Number, **kwargs: object) -> _NDArray: """``divide(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
from mxnet.ndarray.op import dot as dot
from mxnet.ndarray.op import elemwise_add as elemwise_add
from mxnet.ndarray.op import elemwise_div as elemwise_div
from mxnet.ndarray.op import elemwise_mul as elemwise_mul
from mxnet.ndarray.op import elemwise_sub as elemwise_sub
from mxnet.ndarray.utils import empty as empty
def equal(*operands: _NDArray | Number, **kwargs: object) -> _NDArray: """``equal(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
from mxnet.ndarray.op import erf as erf
from mxnet.ndarray.op import erfinv as erfinv
from mxnet.ndarray.op import exp as exp
from mxnet.ndarray.op import expand_dims as expand_dims
from mxnet.ndarray.op import expm1 as expm1
def eye(N: int, M: int=0, k: int=0, ctx: Context | None=None, dtype: DTypeLike | None=None, **kwargs: object) -> _NDArray: """An ``N`` by ``M`` matrix (square if ``M`` is 0) with ones on diagonal ``k``.

Args:
    N, M: The numbers of rows and of columns.
    k: How far above the main diagonal; a negative one is below.
    ctx: The device of the result; by default the current context.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    **kwargs: Further arguments of the operator, such as ``name``.

Example:
    >>> mx.nd.eye(2, 3, k=1).asnumpy().tolist()
    [[0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]"""
from mxnet.ndarray import fast_paths as fast_paths
from mxnet.ndarray.op import fill_element_0index as fill_element_0index
from mxnet.ndarray.op import fix as fix
from mxnet.ndarray.op import flatten as flatten
from mxnet.ndarray.op import flip as flip
from mxnet.ndarray.op import floor as floor
from mxnet.ndarray.utils import from_dlpack as from_dlpack
from mxnet.ndarray.utils import from_numpy as from_numpy
from mxnet.ndarray.op import ftml_update as ftml_update
from mxnet.ndarray.op import ftrl_update as ftrl_update
def full(shape: ShapeLike, val: float, ctx: Context | None=None, dtype: DTypeLike | None=None, out: _NDArray | None=None, **kwargs: object) -> _NDArray: """``val`` in every element, float32 by default.

Args:
    shape: The result's shape: a number, or a tuple.
    val: The value.
    ctx: The device of the result; by default the current context.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    **kwargs: Further arguments of the operator, such as ``name``.

Example:
    >>> mx.nd.full((1, 2), 7).asnumpy().tolist()
    [[7.0, 7.0]]"""
from mxnet.ndarray.op import gamma as gamma
from mxnet.ndarray.op import gammaln as gammaln
from mxnet.ndarray.op import gather_nd as gather_nd
gen__internal = __internal
gen_contrib = _contrib
gen_image = _image
gen_linalg = _linalg
gen_op = _op
gen_random = _random
gen_sparse = _sparse
def greater(*operands: _NDArray | Number, **kwargs: object) -> _NDArray: """``greater(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
def greater_equal(*operands: _NDArray | Number, **kwargs: object) -> _NDArray: """``greater_equal(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
from mxnet.ndarray.op import hard_sigmoid as hard_sigmoid
from mxnet._calls.functions import histogram as histogram
def hypot(*operands: _NDArray | Number, **kwargs: object) -> _NDArray: """``hypot(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
from mxnet.ndarray.op import identity as identity
from mxnet.ndarray.op import im2col as im2col
from mxnet.ndarray import image as image
from mxnet.ndarray.op import khatri_rao as khatri_rao
from mxnet.ndarray.op import lamb_update_phase1 as lamb_update_phase1
from mxnet.ndarray.op import lamb_update_phase2 as lamb_update_phase2
def lesser(*operands: _NDArray | Number, **kwargs: object) -> _NDArray: """``lesser(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
def lesser_equal(*operands: _NDArray | Number, **kwargs: object) -> _NDArray: """``lesser_equal(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
from mxnet.ndarray import linalg as linalg
from mxnet.ndarray.op import linalg_det as linalg_det
from mxnet.ndarray.op import linalg_extractdiag as linalg_extractdiag
from mxnet.ndarray.op import linalg_extracttrian as linalg_extracttrian
from mxnet.ndarray.op import linalg_gelqf as linalg_gelqf
from mxnet.ndarray.op import linalg_gemm as linalg_gemm
from mxnet.ndarray.op import linalg_gemm2 as linalg_gemm2
from mxnet.ndarray.op import linalg_inverse as linalg_inverse
from mxnet.ndarray.op import linalg_makediag as linalg_makediag
from mxnet.ndarray.op import linalg_maketrian as linalg_maketrian
from mxnet.ndarray.op import linalg_potrf as linalg_potrf
from mxnet.ndarray.op import linalg_potri as linalg_potri
from mxnet.ndarray.op import linalg_slogdet as linalg_slogdet
from mxnet.ndarray.op import linalg_sumlogdiag as linalg_sumlogdiag
from mxnet.ndarray.op import linalg_syevd as linalg_syevd
from mxnet.ndarray.op import linalg_syrk as linalg_syrk
from mxnet.ndarray.op import linalg_trmm as linalg_trmm
from mxnet.ndarray.op import linalg_trsm as linalg_trsm
def linspace(start: float, stop: float, num: int, endpoint: bool=True, ctx: Context | None=None, dtype: DTypeLike | None=None, **kwargs: object) -> _NDArray: """``num`` evenly spaced numbers from ``start`` to ``stop``.

Args:
    endpoint: Whether ``stop`` is the last number.
    ctx: The device of the result; by default the current context.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    **kwargs: Further arguments of the operator, such as ``name``."""
from mxnet.ndarray.utils import load as load
from mxnet.ndarray.utils import load_frombuffer as load_frombuffer
from mxnet.ndarray.op import log as log
from mxnet.ndarray.op import log10 as log10
from mxnet.ndarray.op import log1p as log1p
from mxnet.ndarray.op import log2 as log2
from mxnet.ndarray.op import log_sigmoid as log_sigmoid
from mxnet.ndarray.op import log_softmax as log_softmax
def logical_and(*operands: _NDArray | Number, **kwargs: object) -> _NDArray: """``logical_and(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
from mxnet.ndarray.op import logical_not as logical_not
def logical_or(*operands: _NDArray | Number, **kwargs: object) -> _NDArray: """``logical_or(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
def logical_xor(*operands: _NDArray | Number, **kwargs: object) -> _NDArray: """``logical_xor(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
from mxnet.ndarray.op import make_loss as make_loss
from mxnet.ndarray.op import masked_log_softmax as masked_log_softmax
from mxnet.ndarray.op import masked_softmax as masked_softmax
from mxnet.ndarray.op import max as max
from mxnet.ndarray.op import max_axis as max_axis
def maximum(*operands: _NDArray | Number, **kwargs: object) -> _NDArray: """``maximum(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``.

Example:
    >>> mx.nd.maximum(mx.nd.array([1, 3]), 2).asnumpy().tolist()
    [2.0, 3.0]"""
from mxnet.ndarray.op import mean as mean
from mxnet.ndarray.op import min as min
from mxnet.ndarray.op import min_axis as min_axis
def minimum(*operands: _NDArray | Number, **kwargs: object) -> _NDArray: """``minimum(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``.

Example:
    >>> mx.nd.minimum(mx.nd.array([1, 3]), 2).asnumpy().tolist()
    [1.0, 2.0]"""
from mxnet.ndarray.op import mish as mish
def modulo(*operands: _NDArray | Number, **kwargs: object) -> _NDArray: """``modulo(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
from mxnet.ndarray.op import moments as moments
from mxnet.ndarray.utils import moveaxis as moveaxis
from mxnet.ndarray.op import mp_lamb_update_phase1 as mp_lamb_update_phase1
from mxnet.ndarray.op import mp_lamb_update_phase2 as mp_lamb_update_phase2
from mxnet.ndarray.op import mp_nag_mom_update as mp_nag_mom_update
from mxnet.ndarray.op import mp_sgd_mom_update as mp_sgd_mom_update
from mxnet.ndarray.op import mp_sgd_update as mp_sgd_update
def multi_all_finite(*data: _NDArray, init_output: bool=True, out: _NDArray | None=None, **kwargs: object) -> _NDArray: """1 if no input holds an infinity or NaN, and else 0. Without ``init_output``, a 0 in ``out`` stays.

Args:
    *data: The arrays.
    init_output: Whether the answer starts afresh, and not from what ``out`` holds.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    **kwargs: Further arguments of the operator, such as ``name``."""
from mxnet.ndarray.op import multi_lars as multi_lars
from mxnet.ndarray.op import multi_mp_sgd_mom_update as multi_mp_sgd_mom_update
from mxnet.ndarray.op import multi_mp_sgd_update as multi_mp_sgd_update
from mxnet.ndarray.op import multi_sgd_mom_update as multi_sgd_mom_update
from mxnet.ndarray.op import multi_sgd_update as multi_sgd_update
from mxnet.ndarray.op import multi_sum_sq as multi_sum_sq
def multiply(*operands: _NDArray | Number, **kwargs: object) -> _NDArray: """``multiply(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
from mxnet.ndarray.op import nag_mom_update as nag_mom_update
from mxnet.ndarray.op import nanprod as nanprod
from mxnet.ndarray.op import nansum as nansum
from mxnet.ndarray import ndarray as ndarray
from mxnet.ndarray.op import negative as negative
from mxnet.ndarray.op import norm as norm
from mxnet.ndarray.op import normal as normal
def not_equal(*operands: _NDArray | Number, **kwargs: object) -> _NDArray: """``not_equal(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
np = _numpy
npx = _numpy_extension
from mxnet.ndarray import numpy as numpy
from mxnet.ndarray import numpy_extension as numpy_extension
from mxnet.ndarray.op import one_hot as one_hot
def onehot_encode(indices: _NDArray, out: _NDArray) -> _NDArray: """Write ``one_hot`` of a vector to the matrix ``out``.

Args:
    indices: The column of the 1 in each row.
    out: An array, or a list of them, to write the result to. Symbols have no use for it."""
def ones(shape: ShapeLike, ctx: Context | None=None, dtype: DTypeLike | None=None, **kwargs: object) -> _NDArray: """Ones, float32 by default.

Args:
    shape: The result's shape: a number, or a tuple.
    ctx: The device of the result; by default the current context.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    **kwargs: Further arguments of the operator, such as ``name``.

Example:
    >>> mx.nd.ones((1, 2), dtype="int32").asnumpy().tolist()
    [[1, 1]]"""
from mxnet.ndarray.op import ones_like as ones_like
from mxnet.ndarray import op as op
from mxnet.ndarray.op import pad as pad
from mxnet.ndarray.op import pick as pick
def pow(*operands: _NDArray | Number, **kwargs: object) -> _NDArray: """``pow(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
def power(*operands: _NDArray | Number, **kwargs: object) -> _NDArray: """``power(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``.

Example:
    >>> mx.nd.power(mx.nd.array([1, 3]), 2).asnumpy().tolist()
    [1.0, 9.0]"""
from mxnet.ndarray.op import preloaded_multi_mp_sgd_mom_update as preloaded_multi_mp_sgd_mom_update
from mxnet.ndarray.op import preloaded_multi_mp_sgd_update as preloaded_multi_mp_sgd_update
from mxnet.ndarray.op import preloaded_multi_sgd_mom_update as preloaded_multi_sgd_mom_update
from mxnet.ndarray.op import preloaded_multi_sgd_update as preloaded_multi_sgd_update
from mxnet.ndarray.op import prod as prod
from mxnet.ndarray.op import quantized_reshape as quantized_reshape
from mxnet.ndarray.op import quantized_transpose as quantized_transpose
from mxnet.ndarray.op import radians as radians
from mxnet.ndarray import random as random
from mxnet.ndarray.op import random_binomial as random_binomial
from mxnet.ndarray.op import random_exponential as random_exponential
from mxnet.ndarray.op import random_gamma as random_gamma
from mxnet.ndarray.op import random_generalized_negative_binomial as random_generalized_negative_binomial
from mxnet.ndarray.op import random_negative_binomial as random_negative_binomial
from mxnet.ndarray.op import random_normal as random_normal
from mxnet.ndarray.op import random_pdf_dirichlet as random_pdf_dirichlet
from mxnet.ndarray.op import random_pdf_exponential as random_pdf_exponential
from mxnet.ndarray.op import random_pdf_gamma as random_pdf_gamma
from mxnet.ndarray.op import random_pdf_generalized_negative_binomial as random_pdf_generalized_negative_binomial
from mxnet.ndarray.op import random_pdf_negative_binomial as random_pdf_negative_binomial
from mxnet.ndarray.op import random_pdf_normal as random_pdf_normal
from mxnet.ndarray.op import random_pdf_poisson as random_pdf_poisson
from mxnet.ndarray.op import random_pdf_uniform as random_pdf_uniform
from mxnet.ndarray.op import random_poisson as random_poisson
from mxnet.ndarray.op import random_randint as random_randint
from mxnet.ndarray.op import random_uniform as random_uniform
from mxnet.ndarray.op import ravel_multi_index as ravel_multi_index
from mxnet.ndarray.op import rcbrt as rcbrt
from mxnet.ndarray.op import reciprocal as reciprocal
from mxnet.ndarray.op import relu as relu
from mxnet.ndarray.op import repeat as repeat
def reset_arrays(*data: object, num_arrays: int | None=None, name: str | None=None) -> list[_NDArray]: """Set every array to zero, in place.

Args:
    *data: The arrays.
    num_arrays: How many there are.
    name: The node's name in a graph, and its label in the profiler."""
from mxnet.ndarray.op import reshape as reshape
from mxnet.ndarray.op import reshape_like as reshape_like
from mxnet.ndarray.op import reverse as reverse
from mxnet.ndarray.op import rint as rint
from mxnet.ndarray.op import rmsprop_update as rmsprop_update
from mxnet.ndarray.op import rmspropalex_update as rmspropalex_update
from mxnet.ndarray.op import round as round
from mxnet.ndarray.op import rsqrt as rsqrt
from mxnet.ndarray.op import sample_binomial as sample_binomial
from mxnet.ndarray.op import sample_categorical as sample_categorical
from mxnet.ndarray.op import sample_exponential as sample_exponential
from mxnet.ndarray.op import sample_gamma as sample_gamma
from mxnet.ndarray.op import sample_generalized_negative_binomial as sample_generalized_negative_binomial
from mxnet.ndarray.op import sample_multinomial as sample_multinomial
from mxnet.ndarray.op import sample_negative_binomial as sample_negative_binomial
from mxnet.ndarray.op import sample_normal as sample_normal
from mxnet.ndarray.op import sample_poisson as sample_poisson
from mxnet.ndarray.op import sample_uniform as sample_uniform
from mxnet.ndarray.utils import save as save
from mxnet.ndarray.op import scatter_nd as scatter_nd
from mxnet.ndarray.op import sgd_mom_update as sgd_mom_update
from mxnet.ndarray.op import sgd_update as sgd_update
from mxnet.ndarray.op import shape_array as shape_array
from mxnet.ndarray.op import shuffle as shuffle
from mxnet.ndarray.op import sigmoid as sigmoid
from mxnet.ndarray.op import sign as sign
from mxnet.ndarray.op import signsgd_update as signsgd_update
from mxnet.ndarray.op import signum_update as signum_update
from mxnet.ndarray.op import sin as sin
from mxnet.ndarray.op import sinh as sinh
from mxnet.ndarray.op import size_array as size_array
from mxnet.ndarray.op import slice as slice
from mxnet.ndarray.op import slice_axis as slice_axis
from mxnet.ndarray.op import slice_like as slice_like
from mxnet.ndarray.op import smooth_l1 as smooth_l1
from mxnet.ndarray.op import softmax as softmax
from mxnet.ndarray.op import softmax_cross_entropy as softmax_cross_entropy
from mxnet.ndarray.op import softmin as softmin
from mxnet.ndarray.op import softsign as softsign
from mxnet.ndarray.op import sort as sort
from mxnet.ndarray.op import space_to_depth as space_to_depth
from mxnet.ndarray import sparse as sparse
from mxnet.ndarray.op import split as split
def split_v2(ary: _NDArray, indices_or_sections: ShapeLike, axis: int=0, squeeze_axis: bool=False) -> Sequence[_NDArray]: """Split into a number of equal parts, or before each of some indices.

Args:
    ary: The input.
    indices_or_sections: The number of equal parts, or the indices before which to cut.
    axis: The axis to work along; a negative one counts from the last.
    squeeze_axis: Whether each part loses ``axis``, which must then have size 1."""
from mxnet.ndarray.op import sqrt as sqrt
from mxnet.ndarray.op import square as square
from mxnet.ndarray.op import squeeze as squeeze
from mxnet.ndarray.op import stack as stack
from mxnet.ndarray.op import stop_gradient as stop_gradient
def subtract(*operands: _NDArray | Number, **kwargs: object) -> _NDArray: """``subtract(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
from mxnet.ndarray.op import sum as sum
from mxnet.ndarray.op import sum_axis as sum_axis
from mxnet.ndarray.op import swapaxes as swapaxes
from mxnet.ndarray.op import take as take
from mxnet.ndarray.op import tan as tan
from mxnet.ndarray.op import tanh as tanh
from mxnet.ndarray.op import tile as tile
to_dlpack_for_read = _to_dlpack_for_write
from mxnet.ndarray.utils import to_dlpack_for_write as to_dlpack_for_write
from mxnet.ndarray.op import topk as topk
from mxnet.ndarray.op import transpose as transpose
def true_divide(*operands: _NDArray | Number, **kwargs: object) -> _NDArray: """``true_divide(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast.

Args:
    *operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
    **kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``."""
from mxnet.ndarray.op import trunc as trunc
from mxnet.ndarray.op import uniform as uniform
from mxnet.ndarray.op import unravel_index as unravel_index
from mxnet.ndarray import utils as utils
from mxnet.ndarray.utils import waitall as waitall
from mxnet.ndarray.op import where as where
from mxnet.ndarray.utils import zeros as zeros
from mxnet.ndarray.op import zeros_like as zeros_like
