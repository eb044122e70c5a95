# Written by tools/write_stubs.py.
from mxnet._stubs.contrib import arange_like as arange_like, BatchNormWithReLU as _batch_norm_with_relu, bipartite_matching as bipartite_matching, box_decode as box_decode, box_encode as box_encode, box_iou as box_iou, box_nms as box_nms, quantize as _contrib_quantize, quantize_v2 as _contrib_quantize_v2, DeformableConvolution as _deformable_convolution, interleaved_matmul_encdec_qk as interleaved_matmul_encdec_qk, interleaved_matmul_encdec_valatt as interleaved_matmul_encdec_valatt, interleaved_matmul_selfatt_qk as interleaved_matmul_selfatt_qk, interleaved_matmul_selfatt_valatt as interleaved_matmul_selfatt_valatt, intgemm_fully_connected as intgemm_fully_connected, intgemm_maxabsolute as intgemm_maxabsolute, intgemm_prepare_data as intgemm_prepare_data, intgemm_prepare_weight as intgemm_prepare_weight, intgemm_take_weight as intgemm_take_weight, ModulatedDeformableConvolution as _modulated_deformable_convolution, MultiBoxDetection as _multibox_detection, MultiBoxPrior as _multibox_prior, MultiBoxTarget as _multibox_target, quantized_act as quantized_act, quantized_conv as quantized_conv, quantized_elemwise_add as quantized_elemwise_add, quantized_elemwise_mul as quantized_elemwise_mul, quantized_embedding as quantized_embedding, quantized_flatten as quantized_flatten, quantized_fully_connected as quantized_fully_connected, quantized_pooling as quantized_pooling, requantize as requantize, round_ste as round_ste, sign_ste as sign_ste, sldwin_atten_context as sldwin_atten_context, sldwin_atten_mask_like as sldwin_atten_mask_like, sldwin_atten_score as sldwin_atten_score, SyncBatchNorm as _sync_batch_norm
from mxnet._stubs.operators import Custom as Custom, Activation as _activation, ElementWiseSum as _add_n, batch_dot as batch_dot, Flatten as _batch_flatten, BatchNorm as _batch_norm, broadcast_greater as broadcast_greater, broadcast_like as broadcast_like, Cast as _cast, Convolution as _convolution, CTCLoss as _ctc_loss, Deconvolution as _deconvolution, digamma as digamma, Dropout as _dropout, Embedding as _embedding, erf as erf, erfinv as erfinv, gamma as gamma, gammaln as gammaln, gather_nd as gather_nd, GroupNorm as _group_norm, InstanceNorm as _instance_norm, LayerNorm as _layer_norm, LeakyReLU as _leaky_relu, log_softmax as log_softmax, masked_log_softmax as masked_log_softmax, masked_softmax as masked_softmax, norm as norm, one_hot as one_hot, Pad as _pad, choose_element_0index as _pick, Pooling as _pooling, quantized_transpose as quantized_transpose, relu as relu, reshape_like as reshape_like, RNN as _rnn, ROIPooling as _roi_pooling, random_poisson as _scalar_poisson, SequenceLast as _sequence_last, SequenceMask as _sequence_mask, SequenceReverse as _sequence_reverse, shape_array as shape_array, sigmoid as sigmoid, crop as _slice, SliceChannel as _slice_channel, slice_like as slice_like, smooth_l1 as smooth_l1, softmax as softmax, softsign as softsign, BlockGrad as _stop_gradient, sample_poisson as _tensor_poisson, topk as topk
activation = _activation
add_n = _add_n
batch_flatten = _batch_flatten
batch_norm = _batch_norm
batch_norm_with_relu = _batch_norm_with_relu
cast = _cast
def constraint_check(input=None, msg='Constraint violated.', *, out=None, name=None, **kwargs): """True if every element is; otherwise it raises ``msg`` as a ValueError."""
contrib_quantize = _contrib_quantize
contrib_quantize_v2 = _contrib_quantize_v2
convolution = _convolution
ctc_loss = _ctc_loss
deconvolution = _deconvolution
deformable_convolution = _deformable_convolution
dropout = _dropout
embedding = _embedding
def fully_connected(x=None, weight=None, bias=None, num_hidden=None, no_bias=None, flatten=True, **kwargs): """``x @ weight.T + bias``. With ``no_bias``, the default in the 2.0 dialect, a bias that is given goes unused."""
group_norm = _group_norm
def index_add(a=None, ind=None, val=None, *, out=None, name=None, **kwargs): """A copy with ``val`` added at ``[ind[0], ind[1], ...]``, as often as an index comes."""
def index_update(a=None, ind=None, val=None, *, out=None, name=None, **kwargs): """A copy with ``val`` at ``[ind[0], ind[1], ...]``."""
instance_norm = _instance_norm
layer_norm = _layer_norm
leaky_relu = _leaky_relu
modulated_deformable_convolution = _modulated_deformable_convolution
multibox_detection = _multibox_detection
multibox_prior = _multibox_prior
multibox_target = _multibox_target
def nonzero(x=None, *, out=None, name=None, **kwargs): """The indices of the elements that are not zero, a row for each."""
pad = _pad
pick = _pick
pooling = _pooling
def quantized_reshape(data=None, min_data=None, max_data=None, newshape=None, reverse=False, order='C', *, out=None, name=None, **kwargs): """``npx.reshape``, in the same range."""
def reshape(a=None, newshape=None, reverse=False, order='C', *, out=None, name=None, **kwargs): """Give the same elements another shape.

In ``newshape``, -1 takes what is left, -2 copies a dimension, -3 drops one of size 1, -4 copies all that remain,
-5 merges two, and -6 splits one into the next two numbers. With ``reverse`` the codes are matched from the right."""
rnn = _rnn
roi_pooling = _roi_pooling
scalar_poisson = _scalar_poisson
sequence_last = _sequence_last
sequence_mask = _sequence_mask
sequence_reverse = _sequence_reverse
slice = _slice
slice_channel = _slice_channel
stop_gradient = _stop_gradient
sync_batch_norm = _sync_batch_norm
tensor_poisson = _tensor_poisson
