# Written by tools/write_stubs.py.
from collections.abc import Sequence
from mixtape.core.context import Context as __Context, current_context as _current_context
from mixtape.core.dtypes import DTypeLike
from mxnet._types import ArrayLike, Number, ShapeLike
from mxnet.context import Context as _Context
from mxnet.ndarray.utils import to_dlpack_for_write as _to_dlpack_for_write
from mxnet.numpy import ndarray
from mxnet.context import Context as Context
def Custom(*args: ndarray, spec: object | None=None, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Run the operator that was registered as ``op_type``. Other keyword arguments reach it as strings.

Its auxiliary states follow its arguments."""
Device = _Context
def activation(data: object=..., act_type: object=..., *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Apply the function ``act_type`` to each element. "softrelu" is ``log(1 + exp(x))``."""
def add_n(*args: ndarray, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Add any number of arrays of one shape."""
def arange_like(data: object=..., start: object=..., step: object=..., repeat: object=..., axis: object=..., *, ctx: __Context | str | None=None, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Numbers from ``start``, ``step`` apart, each ``repeat`` times: in the input's shape, or as long as ``axis``.

They have the input's type, or a wider one if they are whole and that cannot hold them all."""
def batch_dot(lhs: object=..., rhs: object=..., transpose_a: object=..., transpose_b: object=..., forward_stype: object=..., *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Multiply the matrices in the last two axes, pair by pair."""
def batch_flatten(data: ndarray, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Merge all dimensions but the first into one."""
def batch_norm(data: object=..., gamma: object=..., beta: object=..., moving_mean: object=..., moving_var: object=..., eps: object=..., momentum: object=..., fix_gamma: object=..., use_global_stats: object=..., output_mean_var: object=..., axis: object=..., cudnn_off: object=..., min_calib_range: object=..., max_calib_range: object=..., *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """``gamma * (data - mean) / sqrt(var + eps) + beta``, for each position along ``axis``.

Training uses the batch's mean and biased variance, and moves ``moving_mean`` and ``moving_var`` towards them,
keeping the share ``momentum``. Prediction and ``use_global_stats`` use the moving ones. ``fix_gamma`` takes gamma
as 1. ``output_mean_var`` adds the mean and ``1 / sqrt(var + eps)`` as outputs, which have no gradient."""
def batch_norm_with_relu(data: ndarray, gamma: ndarray, beta: ndarray, moving_mean: ndarray, moving_var: ndarray, eps: Number | None=0.001, momentum: Number | None=0.9, fix_gamma: bool | int | None=True, use_global_stats: bool | int | None=False, output_mean_var: bool | int | None=False, axis: int | None=1, cudnn_off: bool | int | None=False, min_calib_range: Number | None=None, max_calib_range: Number | None=None, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """``BatchNorm``, and then ``relu``."""
def bipartite_matching(data: ndarray, is_ascend: bool | int | None=False, threshold: Number | None=None, topk: int | None=-1, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> list[ndarray]: """Greedily pair each matrix's rows and columns, at most ``topk`` times, while the score beats ``threshold``.

Returns each row's column and each column's row, or -1. With ``is_ascend``, lower scores are better."""
def box_decode(data: ndarray, anchors: ndarray, std0: Number | None=1.0, std1: Number | None=1.0, std2: Number | None=1.0, std3: Number | None=1.0, clip: Number | None=-1.0, format: str | None='center', *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Corners from regression outputs and anchors, with no gradient. A positive ``clip`` bounds the log of growth."""
def box_encode(samples: ndarray, matches: ndarray, anchors: ndarray, refs: ndarray, means: ndarray, stds: ndarray, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> list[ndarray]: """Standardized regression targets from anchors to their matches in ``refs``, and the mask of positive samples."""
def box_iou(lhs: ndarray, rhs: ndarray, format: str | None='corner', *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """The intersection over union of every box in ``lhs`` with every box in ``rhs``. It has no gradient."""
def box_nms(data: ndarray, overlap_thresh: Number | None=0.5, valid_thresh: Number | None=0.0, topk: int | None=-1, coord_start: int | None=2, score_index: int | None=1, id_index: int | None=-1, background_id: int | None=-1, force_suppress: bool | int | None=False, in_format: str | None='corner', out_format: str | None='corner', *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Sort each list of detections by score, drop those that a better one overlaps, and fill up with rows of -1.

Only the ``topk`` best above ``valid_thresh`` that are not background take part. If there is an ``id_index``,
classes do not suppress each other unless ``force_suppress``."""
def broadcast_greater(lhs: ndarray, rhs: ndarray, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """``lhs > rhs``, elementwise, with broadcasting."""
def broadcast_like(lhs: ndarray, rhs: ndarray, lhs_axes: ShapeLike | None=None, rhs_axes: ShapeLike | None=None, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Broadcast ``lhs`` to the shape of ``rhs``, or only its ``lhs_axes`` to the sizes of ``rhs_axes``."""
def cast(data: ndarray, dtype: DTypeLike | None=None, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Convert the elements to ``dtype``."""
from mxnet._calls.control_flow import cond as cond
def constraint_check(input: object=..., msg: object=..., *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """True if every element is; otherwise it raises ``msg`` as a ValueError."""
def contrib_calibrate_entropy(hist: ndarray, hist_edges: ndarray, num_quantized_bins: int | None=255, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> list[ndarray]: """The magnitude at which to clip, and the KL divergence that ``num_quantized_bins`` levels then cause.

``hist`` has the counts of an odd number of bins around zero, which ``hist_edges`` bound."""
def contrib_quantize(data: ndarray, min_range: ndarray, max_range: ndarray, out_type: str | None='uint8', *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> list[ndarray]: """Round floats in a given range to 8 bits, and return them with the range that they stand for."""
def contrib_quantize_v2(data: ndarray, out_type: str | None='int8', min_calib_range: Number | None=None, max_calib_range: Number | None=None, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> list[ndarray]: """Round floats to 8 bits, over a calibrated range or their own. Data that has 8 bits keeps its integers.

"auto" gives ``uint8`` from zero up if the calibrated range has no negative part, and else ``int8``."""
from mxnet.numpy_extension import control_flow as control_flow
def convolution(data: object=..., weight: object=..., bias: object=..., kernel: object=..., stride: object=..., dilate: object=..., pad: object=..., num_filter: object=..., num_group: object=..., workspace: object=..., no_bias: object=..., cudnn_tune: object=..., cudnn_off: object=..., layout: object=..., *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Correlate ``data`` with ``num_filter`` filters over one, two or three axes, and add ``bias``.

The weight has shape ``(num_filter, channels / num_group, *kernel)``, with its channels last if the layout's are."""
from mxnet.context import cpu as cpu
from mxnet.context import cpu_pinned as cpu_pinned
from mxnet.context import cpu_shared as cpu_shared
def ctc_loss(data: ndarray, label: ndarray, data_lengths: ndarray | None=None, label_lengths: ndarray | None=None, use_data_lengths: bool | int | None=False, use_label_lengths: bool | int | None=False, blank_label: str | None='first', *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Each label sequence's negative log likelihood, given scores of shape (time, batch, classes) before softmax.

If the blank is the first class, labels are padded with 0; if the last, with -1. A label that cannot fit costs 0."""
from mixtape.core.context import current_context as current_context
current_device = _current_context
def deconvolution(data: object=..., weight: object=..., bias: object=..., kernel: object=..., stride: object=..., dilate: object=..., pad: object=..., adj: object=..., target_shape: object=..., num_filter: object=..., num_group: object=..., workspace: object=..., no_bias: object=..., cudnn_tune: object=..., cudnn_off: object=..., layout: object=..., *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """The transpose of ``Convolution``, with a weight of shape ``(channels, num_filter / num_group, *kernel)``.

``pad`` is cut from both ends of the result and ``adj`` is given back at the far end. ``target_shape`` sets both."""
def deformable_convolution(data: ndarray, offset: ndarray, weight: ndarray, bias: ndarray | None=None, kernel: ShapeLike | None=None, stride: ShapeLike | None=(), dilate: ShapeLike | None=(), pad: ShapeLike | None=(), num_filter: int | None=None, num_group: int | None=1, num_deformable_group: int | None=1, workspace: int | None=1024, no_bias: bool | int | None=False, layout: str | None=None, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """A 2-D convolution in which ``offset`` moves each tap of each deformable group down and across."""
def digamma(data: ndarray, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """The derivative of ``gammaln``."""
def dropout(data: ndarray, p: Number | None=0.5, mode: str | None='training', axes: ShapeLike | None=(), cudnn_off: bool | int | None=False, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """In training, or "always", zero each element with probability ``p`` and scale the rest by ``1 / (1 - p)``.

All positions along ``axes`` share one choice."""
def embedding(data: ndarray, weight: ndarray, input_dim: int | None=None, output_dim: int | None=None, dtype: DTypeLike | None=..., sparse_grad: bool | int | None=False, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """The rows of ``weight`` that ``data`` names. Indices out of range are clipped.

With ``sparse_grad``, the weight's gradient is ``row_sparse``. ``dtype`` types a weight that a symbol creates."""
def erf(data: ndarray, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """The error function."""
def erfinv(data: ndarray, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """The inverse error function."""
from mxnet._calls.control_flow import foreach as foreach
from mxnet.numpy_extension.utils import from_dlpack as from_dlpack
from mxnet.numpy_extension.utils import from_numpy as from_numpy
def fully_connected(x: ArrayLike | None=None, weight: ArrayLike | None=None, bias: ArrayLike | None=None, num_hidden: int | None=None, no_bias: bool | None=None, flatten: bool=True, **kwargs: object) -> ndarray: """``x @ weight.T + bias``. With ``no_bias``, the default in the 2.0 dialect, a bias that is given goes unused."""
def gamma(data: ndarray, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """The gamma function."""
def gammaln(data: ndarray, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """The logarithm of the gamma function's magnitude."""
def gather_nd(data: ndarray, indices: ndarray, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """``data[indices[0], indices[1], ...]``."""
from mxnet.util import get_cuda_compute_capability as get_cuda_compute_capability
from mxnet.context import gpu as gpu
from mxnet.context import gpu_memory_info as gpu_memory_info
def group_norm(data: object=..., gamma: object=..., beta: object=..., num_groups: object=..., eps: object=..., output_mean_var: object=..., *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Normalize each group of channels of each sample. ``gamma`` and ``beta`` are for each group or each channel.

``output_mean_var`` adds the mean and ``sqrt(var + eps)`` as outputs, which have no gradient."""
from mxnet.numpy_extension import image as image
def index_add(a: ndarray, ind: ndarray, val: ndarray, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """A copy with ``val`` added at ``[ind[0], ind[1], ...]``, as often as an index comes."""
def index_update(a: ndarray, ind: ndarray, val: ndarray, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """A copy with ``val`` at ``[ind[0], ind[1], ...]``."""
def instance_norm(data: ndarray, gamma: ndarray, beta: ndarray, eps: Number | None=0.001, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Normalize each channel of each sample over space, then scale by ``gamma`` and shift by ``beta``."""
def interleaved_matmul_encdec_qk(queries: ndarray, keys_values: ndarray, heads: int | None=None, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Scaled products of queries with the keys in ``keys_values``, of shape (length, batch, heads * 2 * width)."""
def interleaved_matmul_encdec_valatt(keys_values: ndarray, attention: ndarray, heads: int | None=None, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """The values in ``keys_values`` weighted by ``attention``, in shape (queries, batch, heads * width)."""
def interleaved_matmul_selfatt_qk(queries_keys_values: ndarray, heads: int | None=None, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Scaled query-key products, from (length, batch, heads * 3 * width) to (batch * heads, length, length)."""
def interleaved_matmul_selfatt_valatt(queries_keys_values: ndarray, attention: ndarray, heads: int | None=None, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """The values weighted by ``attention``, in shape (length, batch, heads * width)."""
def intgemm_fully_connected(data: ndarray, weight: ndarray, scaling: ndarray | None=None, bias: ndarray | None=None, num_hidden: int | None=None, no_bias: bool | int | None=False, flatten: bool | int | None=True, out_type: str | None='float32', *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """``data @ weight.T * scaling + bias``. Float data is first rounded to ``int8`` by its own largest magnitude."""
def intgemm_maxabsolute(data: ndarray, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """The largest magnitude."""
def intgemm_prepare_data(data: ndarray, maxabs: ndarray, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Round to ``int8``, with ``maxabs`` becoming 127."""
def intgemm_prepare_weight(weight: ndarray, maxabs: ndarray | None=None, already_quantized: bool | int | None=False, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Make a weight for ``intgemm_fully_connected``, of floats or of what ``intgemm_prepare_data`` gave."""
def intgemm_take_weight(weight: ndarray, indices: ndarray, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Keep some of a prepared weight's output units."""
from mxnet.util import is_np_array as is_np_array
from mxnet.util import is_np_default_dtype as is_np_default_dtype
from mxnet.util import is_np_shape as is_np_shape
def layer_norm(data: ndarray, gamma: ndarray, beta: ndarray, axis: int | None=-1, eps: Number | None=1e-05, output_mean_var: bool | int | None=False, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """``gamma * (data - mean) / sqrt(var + eps) + beta``, with the mean and variance taken along ``axis``.

``output_mean_var`` adds the mean and ``sqrt(var + eps)`` as outputs, which have no gradient."""
def leaky_relu(data: ndarray, gamma: ndarray | None=None, act_type: str | None='leaky', slope: Number | None=0.25, lower_bound: Number | None=0.125, upper_bound: Number | None=0.334, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """A rectifier that lets something through below zero.

There, "leaky" is ``slope * x``, "elu" is ``slope * (exp(x) - 1)``, and "prelu" is ``gamma * x`` with a gamma for
each channel. "rrelu" draws each slope between the bounds in training, and takes their middle in prediction."""
from mxnet.numpy_extension.utils import load as load
def log_softmax(data: object=..., axis: object=..., temperature: object=..., dtype: object=..., use_length: object=..., *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """The logarithm of ``softmax``, computed without overflow."""
def masked_log_softmax(data: ndarray, mask: ndarray, axis: int | None=-1, temperature: Number | None=None, normalize: bool | int | None=True, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """``log_softmax`` over the positions where ``mask``, which broadcasts, is true. The others get ``-inf``."""
def masked_softmax(data: ndarray, mask: ndarray, axis: int | None=-1, temperature: Number | None=None, normalize: bool | int | None=True, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """``softmax`` over the positions where ``mask``, which broadcasts, is true. The others get 0."""
def modulated_deformable_convolution(data: ndarray, offset: ndarray, mask: ndarray, weight: ndarray, bias: ndarray | None=None, kernel: ShapeLike | None=None, stride: ShapeLike | None=(), dilate: ShapeLike | None=(), pad: ShapeLike | None=(), num_filter: int | None=None, num_group: int | None=1, num_deformable_group: int | None=1, workspace: int | None=1024, no_bias: bool | int | None=False, im2col_step: int | None=64, layout: str | None=None, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """``DeformableConvolution`` in which ``mask`` also scales each tap."""
def multibox_detection(cls_prob: ndarray, loc_pred: ndarray, anchor: ndarray, clip: bool | int | None=True, threshold: Number | None=0.01, background_id: int | None=0, nms_threshold: Number | None=0.5, force_suppress: bool | int | None=False, variances: Number | Sequence[Number] | None=(0.1, 0.1, 0.2, 0.2), nms_topk: int | None=-1, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Rows of class, score and corners, best first. Class -1 marks a row that is suppressed or unused."""
def multibox_prior(data: ndarray, sizes: Number | Sequence[Number] | None=(1.0,), ratios: Number | Sequence[Number] | None=(1.0,), clip: bool | int | None=False, steps: Number | Sequence[Number] | None=(-1.0, -1.0), offsets: Number | Sequence[Number] | None=(0.5, 0.5), *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Anchors around each pixel, in shares of the image: each size at the first ratio, then the other ratios."""
def multibox_target(anchor: ndarray, label: ndarray, cls_pred: ndarray, overlap_threshold: Number | None=0.5, ignore_label: Number | None=-1.0, negative_mining_ratio: Number | None=-1.0, negative_mining_thresh: Number | None=0.5, minimum_negative_samples: int | None=0, variances: Number | Sequence[Number] | None=(0.1, 0.1, 0.2, 0.2), *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> list[ndarray]: """Each anchor's regression target, its mask, and its class, with 0 for background.

A row of ``label`` is a class and corners; class -1 ends the list. Each object takes its best anchor, and other
anchors take an object that they overlap by more than ``overlap_threshold``. With ``negative_mining_ratio``, only
the hardest of the rest are background, and the others get ``ignore_label``."""
def nonzero(x: object=..., *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """The indices of the elements that are not zero, a row for each."""
def norm(data: ndarray, ord: int | None=2, axis: ShapeLike | None=None, out_dtype: DTypeLike | None=None, keepdims: bool | int | None=False, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """The L1 or L2 norm of the elements along ``axis``, by default of all."""
from mixtape.core.gpus import num_gpus as num_gpus
def one_hot(indices: object=..., depth: object=..., on_value: object=..., off_value: object=..., dtype: object=..., *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """A new last axis of size ``depth``, with ``on_value`` at each index that is in range."""
def pad(data: ndarray, mode: str | None=None, pad_width: ShapeLike | None=None, constant_value: Number | None=0.0, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Pad each axis by two numbers of ``pad_width``, before and after. Only ``constant`` can pad the first two."""
def pick(data: object=..., index: object=..., axis: object=..., keepdims: object=..., mode: object=..., *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """One element from each line along ``axis``. ``index`` has the shape of ``data`` without that axis."""
def pooling(data: object=..., kernel: object=..., pool_type: object=..., global_pool: object=..., cudnn_off: object=..., pooling_convention: object=..., stride: object=..., pad: object=..., p_value: object=..., count_include_pad: object=..., layout: object=..., output_size: object=..., *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Reduce each window, or with ``global_pool`` all of space, to its maximum, average, sum or ``p_value``-norm.

"valid" keeps the windows that fit, "full" also a last one that sticks out, and "same" one for each stride.
With ``output_size``, the windows are chosen so as to give that size."""
def quantized_act(data: ndarray, min_data: ndarray, max_data: ndarray, act_type: str | None=None, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> list[ndarray]: """ReLU, in the same range."""
def quantized_conv(data: ndarray, weight: ndarray, bias: ndarray, min_data: ndarray, max_data: ndarray, min_weight: ndarray, max_weight: ndarray, min_bias: ndarray, max_bias: ndarray, kernel: ShapeLike | None=None, stride: ShapeLike | None=(), dilate: ShapeLike | None=(), pad: ShapeLike | None=(), num_filter: int | None=None, num_group: int | None=1, workspace: int | None=1024, no_bias: bool | int | None=False, cudnn_tune: str | None=None, cudnn_off: bool | int | None=False, layout: str | None=None, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> list[ndarray]: """``Convolution`` on 8 bits, giving ``int32``."""
def quantized_elemwise_add(lhs: ndarray, rhs: ndarray, lhs_min: ndarray, lhs_max: ndarray, rhs_min: ndarray, rhs_max: ndarray, min_calib_range: Number | None=None, max_calib_range: Number | None=None, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> list[ndarray]: """The sum: in 8 bits over a calibrated range, and otherwise as ``int32`` over any that it could have."""
def quantized_elemwise_mul(lhs: ndarray, rhs: ndarray, lhs_min: ndarray, lhs_max: ndarray, rhs_min: ndarray, rhs_max: ndarray, min_calib_range: Number | None=None, max_calib_range: Number | None=None, enable_float_output: bool | int | None=False, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> list[ndarray]: """The product: as floats if asked, as ``int8`` over a calibrated range, and otherwise as ``int32``."""
def quantized_embedding(data: ndarray, weight: ndarray, min_weight: ndarray, max_weight: ndarray, input_dim: int | None=None, output_dim: int | None=None, dtype: str | None='float32', sparse_grad: bool | int | None=False, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> list[ndarray]: """Rows of a quantized table, in its range. ``dtype`` and ``sparse_grad`` describe the table that it came from."""
def quantized_flatten(data: ndarray, min_data: ndarray, max_data: ndarray, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> list[ndarray]: """``Flatten``, in the same range."""
def quantized_fully_connected(data: ndarray, weight: ndarray, bias: ndarray, min_data: ndarray, max_data: ndarray, min_weight: ndarray, max_weight: ndarray, min_bias: ndarray, max_bias: ndarray, num_hidden: int | None=None, no_bias: bool | int | None=False, flatten: bool | int | None=True, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> list[ndarray]: """``FullyConnected`` on 8 bits, giving ``int32``."""
def quantized_pooling(data: ndarray, min_data: ndarray, max_data: ndarray, kernel: ShapeLike | None=(), pool_type: str | None='max', global_pool: bool | int | None=False, cudnn_off: bool | int | None=False, pooling_convention: str | None='valid', stride: ShapeLike | None=(), pad: ShapeLike | None=(), p_value: int | None=None, count_include_pad: bool | int | None=None, layout: str | None=None, output_size: ShapeLike | None=None, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> list[ndarray]: """``Pooling`` of the integers, in the same range."""
def quantized_reshape(data: ndarray, min_data: ndarray, max_data: ndarray, newshape: ShapeLike | None=None, reverse: bool | int | None=False, order: str | None='C', *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> list[ndarray]: """``npx.reshape``, in the same range."""
def quantized_transpose(data: ndarray, min_data: ndarray, max_data: ndarray, axes: ShapeLike | None=None, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> list[ndarray]: """``transpose``, in the same range."""
from mxnet.numpy_extension import random as random
def relu(data: ndarray, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """``max(x, 0)``."""
def requantize(data: ndarray, min_range: ndarray, max_range: ndarray, out_type: str | None='int8', min_calib_range: Number | None=None, max_calib_range: Number | None=None, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> list[ndarray]: """Round quantized sums to 8 bits, over a calibrated range or their own."""
from mxnet.util import reset_np as reset_np
def reshape(a: ndarray, newshape: ShapeLike | None=None, reverse: bool | int | None=False, order: str | None='C', *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Give the same elements another shape.

In ``newshape``, -1 takes what is left, -2 copies a dimension, -3 drops one of size 1, -4 copies all that remain,
-5 merges two, and -6 splits one into the next two numbers. With ``reverse`` the codes are matched from the right."""
def reshape_like(lhs: ndarray, rhs: ndarray, lhs_begin: int | None=None, lhs_end: int | None=None, rhs_begin: int | None=None, rhs_end: int | None=None, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Give ``lhs`` the shape of ``rhs``, or replace a range of its dimensions with a range of those."""
def rnn(data: object=..., parameters: object=..., state: object=..., state_cell: object=..., sequence_length: object=..., state_size: object=..., num_layers: object=..., bidirectional: object=..., mode: object=..., p: object=..., state_outputs: object=..., projection_size: object=..., lstm_state_clip_min: object=..., lstm_state_clip_max: object=..., lstm_state_clip_nan: object=..., use_sequence_length: object=..., *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Run a stack of recurrent layers over ``data`` of shape (steps, batch, features), with dropout ``p`` between.

``parameters`` holds every weight and then every bias. States have the shape (layers * directions, batch, size).
With ``use_sequence_length``, each sample stops at its own length, and its later outputs are zero."""
def roi_pooling(data: ndarray, rois: ndarray, pooled_size: ShapeLike | None=None, spatial_scale: Number | None=None, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """The maximum in each of ``pooled_size`` bins of each region, whose corners are scaled and rounded."""
def round_ste(data: ndarray, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """``round``, through which the gradient passes unchanged."""
from mxnet.numpy_extension.utils import save as save
from mxnet.numpy_extension.utils import savez as savez
def scalar_poisson(lam: Number | None=1.0, shape: ShapeLike | None=(1,), dtype: DTypeLike | None=None, *, ctx: __Context | str | None=None, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Samples of the Poisson distribution with rate ``lam``."""
def seed(seed: int, device: __Context | str='all', **kwargs: object) -> None: """Seed the generator of one device, or of all."""
def sequence_last(data: ndarray, sequence_length: ndarray | None=None, use_sequence_length: bool | int | None=False, axis: int | None=0, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """The last step of each sequence. Lengths are clipped to between 1 and the number of steps."""
def sequence_mask(data: ndarray, sequence_length: ndarray | None=None, use_sequence_length: bool | int | None=False, value: Number | None=0.0, axis: int | None=0, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Replace the steps past each sequence's length with ``value``."""
def sequence_reverse(data: ndarray, sequence_length: ndarray | None=None, use_sequence_length: bool | int | None=False, axis: int | None=0, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Reverse each sequence. The steps past its length stay where they are."""
from mxnet.util import set_np as set_np
from mxnet.util import set_np_default_dtype as set_np_default_dtype
def shape_array(data: ndarray, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """The input's shape, as int64."""
def sigmoid(data: ndarray, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """``1 / (1 + exp(-x))``."""
def sign_ste(data: ndarray, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """``sign``, through which the gradient passes unchanged."""
def sldwin_atten_context(score: ndarray, value: ndarray, dilation: ndarray, w: int | None=None, symmetric: bool | int | None=None, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """The values in each window, weighted by ``score``."""
def sldwin_atten_mask_like(score: ndarray, dilation: ndarray, valid_length: ndarray, w: int | None=None, symmetric: bool | int | None=None, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """1 where both a score's query and its key lie within ``valid_length``, and else 0."""
def sldwin_atten_score(query: ndarray, key: ndarray, dilation: ndarray, w: int | None=None, symmetric: bool | int | None=None, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Each query times the keys up to ``w`` steps of its head's ``dilation`` back, and ahead if symmetric."""
def slice(data: ndarray, begin: int | Sequence[int | None] | None=None, end: int | Sequence[int | None] | None=None, step: int | Sequence[int | None] | None=(), *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """``data[begin[0]:end[0]:step[0], begin[1]:end[1]:step[1], ...]``."""
def slice_channel(data: ndarray, num_outputs: int | None=None, axis: int | None=1, squeeze_axis: bool | int | None=False, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> list[ndarray]: """Split into equal parts along ``axis``, which ``squeeze_axis`` then removes."""
def slice_like(data: ndarray, shape_like: ndarray, axes: ShapeLike | None=(), *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """Cut ``axes``, or all, down to the sizes that they have in ``shape_like``."""
def smooth_l1(data: ndarray, scalar: Number | None=1.0, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """``(scalar * x)**2 / 2`` where ``abs(x) < 1 / scalar**2``, and ``abs(x) - 1 / (2 * scalar**2)`` elsewhere."""
def softmax(data: object=..., length: object=..., axis: object=..., temperature: object=..., dtype: object=..., use_length: object=..., *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """``exp(x / temperature)``, scaled to sum to 1 along ``axis``. Positions from ``length`` on get 0."""
def softsign(data: ndarray, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """``x / (1 + abs(x))``."""
def stop_gradient(data: ndarray, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """A copy of the input, through which the gradient is zero."""
def sync_batch_norm(data: ndarray, gamma: ndarray, beta: ndarray, moving_mean: ndarray, moving_var: ndarray, eps: Number | None=0.001, momentum: Number | None=0.9, fix_gamma: bool | int | None=True, use_global_stats: bool | int | None=False, output_mean_var: bool | int | None=False, ndev: int | None=1, key: str | None='', *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """``BatchNorm_v1``, with the statistics of all workers' batches together, or of those of ``ndev`` devices.

The contexts of one process know the layer by its ``key``, and each other by their copies of ``moving_mean``."""
def tensor_poisson(lam: ndarray, shape: ShapeLike | None=(), dtype: DTypeLike | None=None, *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """For each element of the inputs, ``shape`` samples of the Poisson distribution with rate lam."""
to_dlpack_for_read = _to_dlpack_for_write
from mxnet.ndarray.utils import to_dlpack_for_write as to_dlpack_for_write
def topk(data: ndarray, axis: int | None=-1, k: int | None=1, ret_typ: str | None='indices', is_ascend: bool | int | None=False, dtype: DTypeLike | None=..., *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """The ``k`` largest values along ``axis``, or with ``is_ascend`` the smallest; all of them if ``k`` is below 1.

``ret_typ`` chooses their positions, the values, both, or a mask that is 1 at them. Of equal values, the
earlier comes first."""
from mxnet.util import use_np as use_np
from mxnet.numpy_extension import utils as utils
from mxnet.ndarray.utils import waitall as waitall
from mxnet._calls.control_flow import while_loop as while_loop
