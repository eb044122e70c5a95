# Written by tools/write_stubs.py.
from mxnet._calls.contrib import isfinite as isfinite, isinf as isinf, isnan as isnan, rand_zipfian as rand_zipfian
from mxnet._calls.control_flow import cond as cond, foreach as foreach, while_loop as while_loop
from mxnet._stubs.operators import CTCLoss as CTCLoss, CTCLoss as _ctc_loss, quantized_transpose as quantized_transpose
def AdaptiveAvgPooling2D(data=None, output_size=None, kernel=(), *, out=None, name=None, **kwargs): """Average over windows chosen so as to give ``output_size``, 1 by default. ``kernel`` plays no part."""
def BatchNormWithReLU(data=None, gamma=None, beta=None, moving_mean=None, moving_var=None, eps=0.001, momentum=0.9, fix_gamma=True, use_global_stats=False, output_mean_var=False, axis=1, cudnn_off=False, min_calib_range=None, max_calib_range=None, *, out=None, name=None, **kwargs): """``BatchNorm``, and then ``relu``."""
def BilinearResize2D(data=None, like=None, height=1, width=1, scale_height=None, scale_width=None, mode='size', align_corners=True, *, out=None, name=None, **kwargs): """Resize images to a size, by scales, to the size of ``like``, or to the next even or odd size.

"odd_scale" takes an odd size n to ``(n - 1) * scale + 1``."""
def DeformableConvolution(data=None, offset=None, weight=None, bias=None, kernel=None, stride=(), dilate=(), pad=(), num_filter=None, num_group=1, num_deformable_group=1, workspace=1024, no_bias=False, layout=None, *, out=None, name=None, **kwargs): """A 2-D convolution in which ``offset`` moves each tap of each deformable group down and across."""
def DeformablePSROIPooling(data=None, rois=None, trans=None, spatial_scale=None, output_dim=None, group_size=None, pooled_size=None, part_size=0, sample_per_part=1, trans_std=0.0, no_trans=False, *, out=None, name=None, **kwargs): """``PSROIPooling`` of bilinear samples, with bins moved by ``trans * trans_std`` of the region's size."""
def ModulatedDeformableConvolution(data=None, offset=None, mask=None, weight=None, bias=None, kernel=None, stride=(), dilate=(), pad=(), num_filter=None, num_group=1, num_deformable_group=1, workspace=1024, no_bias=False, im2col_step=64, layout=None, *, out=None, name=None, **kwargs): """``DeformableConvolution`` in which ``mask`` also scales each tap."""
def MultiBoxDetection(cls_prob=None, loc_pred=None, anchor=None, clip=True, threshold=0.01, background_id=0, nms_threshold=0.5, force_suppress=False, variances=(0.1, 0.1, 0.2, 0.2), nms_topk=-1, *, out=None, name=None, **kwargs): """Rows of class, score and corners, best first. Class -1 marks a row that is suppressed or unused."""
def MultiBoxPrior(data=None, sizes=(1.0,), ratios=(1.0,), clip=False, steps=(-1.0, -1.0), offsets=(0.5, 0.5), *, out=None, name=None, **kwargs): """Anchors around each pixel, in shares of the image: each size at the first ratio, then the other ratios."""
def MultiBoxTarget(anchor=None, label=None, cls_pred=None, overlap_threshold=0.5, ignore_label=-1.0, negative_mining_ratio=-1.0, negative_mining_thresh=0.5, minimum_negative_samples=0, variances=(0.1, 0.1, 0.2, 0.2), *, out=None, name=None, **kwargs): """Each anchor's regression target, its mask, and its class, with 0 for background.

A row of ``label`` is a class and corners; class -1 ends the list. Each object takes its best anchor, and other
anchors take an object that they overlap by more than ``overlap_threshold``. With ``negative_mining_ratio``, only
the hardest of the rest are background, and the others get ``ignore_label``."""
def MultiProposal(cls_prob=None, bbox_pred=None, im_info=None, rpn_pre_nms_top_n=6000, rpn_post_nms_top_n=300, threshold=0.7, rpn_min_size=16, scales=(4.0, 8.0, 16.0, 32.0), ratios=(0.5, 1.0, 2.0), feature_stride=16, output_score=False, iou_loss=False, *, out=None, name=None, **kwargs): """Each image's best regions after suppression, repeated if need be to number ``rpn_post_nms_top_n``.

A row of ``im_info`` is an image's height, width and scale. With ``iou_loss``, ``bbox_pred`` moves the corners."""
def PSROIPooling(data=None, rois=None, spatial_scale=None, output_dim=None, pooled_size=None, group_size=0, *, out=None, name=None, **kwargs): """The average in each bin of each region, from the channels that belong to the bin's position."""
Proposal = MultiProposal
def ROIAlign(data=None, rois=None, pooled_size=None, spatial_scale=None, sample_ratio=-1, position_sensitive=False, aligned=False, *, out=None, name=None, **kwargs): """The average of bilinear samples in each bin of each region: ``sample_ratio`` a side, or about one a pixel.

``aligned`` puts pixels' centres at halves. With ``position_sensitive``, each bin has channels of its own."""
def RROIAlign(data=None, rois=None, pooled_size=None, spatial_scale=None, sampling_ratio=-1, *, out=None, name=None, **kwargs): """``ROIAlign`` for rotated regions: an image's number, the centre's x and y, width, height, and degrees."""
def SparseEmbedding(data=None, weight=None, input_dim=None, output_dim=None, dtype=..., sparse_grad=False, *, out=None, name=None, **kwargs): """``Embedding`` whose weight always has a ``row_sparse`` gradient."""
def SyncBatchNorm(data=None, gamma=None, beta=None, moving_mean=None, moving_var=None, eps=0.001, momentum=0.9, fix_gamma=True, use_global_stats=False, output_mean_var=False, ndev=1, key='', *, out=None, name=None, **kwargs): """``BatchNorm_v1``, with the statistics of all workers' batches together.

One worker's devices take turns, so training needs a worker for each of the ``ndev`` devices."""
def adabelief_update(weight, grad, mean, var, rescale_grad, lr, eta, beta1=0.9, beta2=0.999, epsilon=1e-08, wd=0, clip_gradient=-1, out=None, name=None, **kwargs): """A step of adabelief, unless ``rescale_grad``, a number or an array, is 0 or not finite."""
def adamw_update(weight, grad, mean, var, rescale_grad, lr, eta, beta1=0.9, beta2=0.999, epsilon=1e-08, wd=0, clip_gradient=-1, out=None, name=None, **kwargs): """A step of adamw, unless ``rescale_grad``, a number or an array, is 0 or not finite."""
def allclose(a=None, b=None, rtol=1e-05, atol=1e-08, equal_nan=True, *, out=None, name=None, **kwargs): """1 if ``abs(a - b) <= atol + rtol * abs(b)`` everywhere, and else 0."""
def arange_like(data=None, start=0.0, step=1.0, repeat=1, axis=None, *, ctx=None, out=None, name=None, **kwargs): """Numbers from ``start``, ``step`` apart, each ``repeat`` times: in the input's shape, or as long as ``axis``.

They have the input's type, or a wider one if they are whole and that cannot hold them all."""
def bipartite_matching(data=None, is_ascend=False, threshold=None, topk=-1, *, out=None, name=None, **kwargs): """Greedily pair each matrix's rows and columns, at most ``topk`` times, while the score beats ``threshold``.

Returns each row's column and each column's row, or -1. With ``is_ascend``, lower scores are better."""
def boolean_mask(data=None, index=None, axis=0, *, out=None, name=None, **kwargs): """The slices along ``axis`` for which the vector ``index`` is not 0."""
def box_decode(data=None, anchors=None, std0=1.0, std1=1.0, std2=1.0, std3=1.0, clip=-1.0, format='center', *, out=None, name=None, **kwargs): """Corners from regression outputs and anchors, with no gradient. A positive ``clip`` bounds the log of growth."""
def box_encode(samples=None, matches=None, anchors=None, refs=None, means=None, stds=None, *, out=None, name=None, **kwargs): """Standardized regression targets from anchors to their matches in ``refs``, and the mask of positive samples."""
def box_iou(lhs=None, rhs=None, format='corner', *, out=None, name=None, **kwargs): """The intersection over union of every box in ``lhs`` with every box in ``rhs``. It has no gradient."""
def box_nms(data=None, overlap_thresh=0.5, valid_thresh=0.0, topk=-1, coord_start=2, score_index=1, id_index=-1, background_id=-1, force_suppress=False, in_format='corner', out_format='corner', *, out=None, name=None, **kwargs): """Sort each list of detections by score, drop those that a better one overlaps, and fill up with rows of -1.

Only the ``topk`` best above ``valid_thresh`` that are not background take part. If there is an ``id_index``,
classes do not suppress each other unless ``force_suppress``."""
box_non_maximum_suppression = box_nms
def count_sketch(data=None, h=None, s=None, out_dim=None, processing_batch_size=32, *, out=None, name=None, **kwargs): """Add element ``i`` of the last axis, times the sign ``s[i]``, to element ``h[i]`` of ``out_dim``."""
ctc_loss = _ctc_loss
def dequantize(data=None, min_range=None, max_range=None, out_type='float32', *, out=None, name=None, **kwargs): """The floats that a quantized array stands for."""
def div_sqrt_dim(data=None, *, out=None, name=None, **kwargs): """Divide by the square root of the last dimension."""
def dynamic_reshape(data=None, shape=None, *, out=None, name=None, **kwargs): """``reshape``, with the shape in an array."""
def edge_id(data=None, u=None, v=None, *, out=None, name=None, **kwargs): """The value that a ``csr`` array stores in each row ``u`` and column ``v``, or -1 where it stores none."""
def fft(data=None, compute_size=128, *, out=None, name=None, **kwargs): """The Fourier transform of the last axis, with real and imaginary parts alternating."""
def getnnz(data=None, axis=None, *, out=None, name=None, **kwargs): """Count the values that a ``csr`` array stores: in all, or along ``axis``."""
def gradientmultiplier(data=None, scalar=1, is_int=True, *, out=None, name=None, **kwargs): """A copy of the input, whose gradient is multiplied by ``scalar``."""
def group_adagrad_update(weight=None, grad=None, history=None, lr=None, rescale_grad=1, clip_gradient=-1, epsilon=1e-05, *, out=None, name=None, **kwargs): """A step of AdaGrad on a matrix, with one number in ``history`` for each row."""
def hawkesll(lda=None, alpha=None, beta=None, state=None, lags=None, marks=None, valid_length=None, max_time=None, *, out=None, name=None, **kwargs): """The log-likelihood of each row of marked events under Hawkes processes, and the ``state`` at ``max_time``.

The intensity of a mark is ``lda + alpha * beta * state``. Its state decays at the rate ``beta``, and each of its
events adds 1. ``lags`` are the times between events, of which the first ``valid_length`` count."""
def ifft(data=None, compute_size=128, *, out=None, name=None, **kwargs): """The real part of the inverse of ``fft``, not divided by the length."""
def index_array(data=None, axes=None, *, out=None, name=None, **kwargs): """Each element's coordinates along ``axes``, or along all, in a new last axis."""
def index_copy(old_tensor=None, index_vector=None, new_tensor=None, *, out=None, name=None, **kwargs): """A copy of ``old_tensor`` with the rows of ``new_tensor`` at the positions ``index_vector``."""
def interleaved_matmul_encdec_qk(queries=None, keys_values=None, heads=None, *, out=None, name=None, **kwargs): """Scaled products of queries with the keys in ``keys_values``, of shape (length, batch, heads * 2 * width)."""
def interleaved_matmul_encdec_valatt(keys_values=None, attention=None, heads=None, *, out=None, name=None, **kwargs): """The values in ``keys_values`` weighted by ``attention``, in shape (queries, batch, heads * width)."""
def interleaved_matmul_selfatt_qk(queries_keys_values=None, heads=None, *, out=None, name=None, **kwargs): """Scaled query-key products, from (length, batch, heads * 3 * width) to (batch * heads, length, length)."""
def interleaved_matmul_selfatt_valatt(queries_keys_values=None, attention=None, heads=None, *, out=None, name=None, **kwargs): """The values weighted by ``attention``, in shape (length, batch, heads * width)."""
def intgemm_fully_connected(data=None, weight=None, scaling=None, bias=None, num_hidden=None, no_bias=False, flatten=True, out_type='float32', *, out=None, name=None, **kwargs): """``data @ weight.T * scaling + bias``. Float data is first rounded to ``int8`` by its own largest magnitude."""
def intgemm_maxabsolute(data=None, *, out=None, name=None, **kwargs): """The largest magnitude."""
def intgemm_prepare_data(data=None, maxabs=None, *, out=None, name=None, **kwargs): """Round to ``int8``, with ``maxabs`` becoming 127."""
def intgemm_prepare_weight(weight=None, maxabs=None, already_quantized=False, *, out=None, name=None, **kwargs): """Make a weight for ``intgemm_fully_connected``, of floats or of what ``intgemm_prepare_data`` gave."""
def intgemm_take_weight(weight=None, indices=None, *, out=None, name=None, **kwargs): """Keep some of a prepared weight's output units."""
def mp_adabelief_update(weight, grad, mean, var, weight32, rescale_grad, lr, eta, beta1=0.9, beta2=0.999, epsilon=1e-08, wd=0, clip_gradient=-1, out=None, name=None, **kwargs): """``adabelief_update`` on ``weight32``, rounded to the weight's type."""
def mp_adamw_update(weight, grad, mean, var, weight32, rescale_grad, lr, eta, beta1=0.9, beta2=0.999, epsilon=1e-08, wd=0, clip_gradient=-1, out=None, name=None, **kwargs): """``adamw_update`` on ``weight32``, rounded to the weight's type."""
def multi_adabelief_update(weights, grads, mean, var, rescale_grad, lrs, wds, etas, out=None, name=None, size=0, **kwargs): """``adabelief_update`` on lists."""
def multi_adamw_update(weights, grads, mean, var, rescale_grad, lrs, wds, etas, out=None, name=None, size=0, **kwargs): """``adamw_update`` on lists."""
def multi_lamb_update(weights, grads, mean, var, step_count, lrs, wds, out=None, num_tensors=0, **kwargs): """A step of LAMB on lists."""
def multi_lans_update(weights, grads, mean, var, step_count, lrs, wds, out=None, num_tensors=0, **kwargs): """A step of LANS on lists."""
def multi_mp_adabelief_update(weights, grads, mean, var, weights32, rescale_grad, lrs, wds, etas, out=None, name=None, size=0, **kwargs): """``mp_adabelief_update`` on lists."""
def multi_mp_adamw_update(weights, grads, mean, var, weights32, rescale_grad, lrs, wds, etas, out=None, name=None, size=0, **kwargs): """``mp_adamw_update`` on lists."""
def multi_mp_lamb_update(weights, grads, mean, var, weights32, step_count, lrs, wds, out=None, num_tensors=0, **kwargs): """``multi_lamb_update`` on ``weights32``, rounded to the weights' type."""
def multi_mp_lans_update(weights, grads, mean, var, weights32, step_count, lrs, wds, out=None, num_tensors=0, **kwargs): """``multi_lans_update`` on ``weights32``, rounded to the weights' type."""
def quadratic(data=None, a=0.0, b=0.0, c=0.0, *, out=None, name=None, **kwargs): """``a * x**2 + b * x + c``."""
def quantize(data=None, min_range=None, max_range=None, out_type='uint8', *, out=None, name=None, **kwargs): """Round floats in a given range to 8 bits, and return them with the range that they stand for."""
def quantize_v2(data=None, out_type='int8', min_calib_range=None, max_calib_range=None, *, out=None, name=None, **kwargs): """Round floats to 8 bits, over a calibrated range or their own."""
def quantized_act(data=None, min_data=None, max_data=None, act_type=None, *, out=None, name=None, **kwargs): """ReLU, in the same range."""
def quantized_conv(data=None, weight=None, bias=None, min_data=None, max_data=None, min_weight=None, max_weight=None, min_bias=None, max_bias=None, kernel=None, stride=(), dilate=(), pad=(), num_filter=None, num_group=1, workspace=1024, no_bias=False, cudnn_tune=None, cudnn_off=False, layout=None, *, out=None, name=None, **kwargs): """``Convolution`` on 8 bits, giving ``int32``."""
def quantized_elemwise_add(lhs=None, rhs=None, lhs_min=None, lhs_max=None, rhs_min=None, rhs_max=None, min_calib_range=None, max_calib_range=None, *, out=None, name=None, **kwargs): """The sum: in 8 bits over a calibrated range, and otherwise as ``int32`` over any that it could have."""
def quantized_elemwise_mul(lhs=None, rhs=None, lhs_min=None, lhs_max=None, rhs_min=None, rhs_max=None, min_calib_range=None, max_calib_range=None, enable_float_output=False, *, out=None, name=None, **kwargs): """The product: as floats if asked, as ``int8`` over a calibrated range, and otherwise as ``int32``."""
def quantized_embedding(data=None, weight=None, min_weight=None, max_weight=None, input_dim=None, output_dim=None, dtype='float32', sparse_grad=False, *, out=None, name=None, **kwargs): """Rows of a quantized table, in its range. ``dtype`` and ``sparse_grad`` describe the table that it came from."""
def quantized_flatten(data=None, min_data=None, max_data=None, *, out=None, name=None, **kwargs): """``Flatten``, in the same range."""
def quantized_fully_connected(data=None, weight=None, bias=None, min_data=None, max_data=None, min_weight=None, max_weight=None, min_bias=None, max_bias=None, num_hidden=None, no_bias=False, flatten=True, *, out=None, name=None, **kwargs): """``FullyConnected`` on 8 bits, giving ``int32``."""
def quantized_pooling(data=None, min_data=None, max_data=None, kernel=(), pool_type='max', global_pool=False, cudnn_off=False, pooling_convention='valid', stride=(), pad=(), p_value=None, count_include_pad=None, layout=None, output_size=None, *, out=None, name=None, **kwargs): """``Pooling`` of the integers, in the same range."""
def requantize(data=None, min_range=None, max_range=None, out_type='int8', min_calib_range=None, max_calib_range=None, *, out=None, name=None, **kwargs): """Round quantized sums to 8 bits, over a calibrated range or their own."""
def round_ste(data=None, *, out=None, name=None, **kwargs): """``round``, through which the gradient passes unchanged."""
def sign_ste(data=None, *, out=None, name=None, **kwargs): """``sign``, through which the gradient passes unchanged."""
def sldwin_atten_context(score=None, value=None, dilation=None, w=None, symmetric=None, *, out=None, name=None, **kwargs): """The values in each window, weighted by ``score``."""
def sldwin_atten_mask_like(score=None, dilation=None, valid_length=None, w=None, symmetric=None, *, out=None, name=None, **kwargs): """1 where both a score's query and its key lie within ``valid_length``, and else 0."""
def sldwin_atten_score(query=None, key=None, dilation=None, w=None, symmetric=None, *, out=None, name=None, **kwargs): """Each query times the keys up to ``w`` steps of its head's ``dilation`` back, and ahead if symmetric."""
