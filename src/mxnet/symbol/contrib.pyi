# Written by tools/write_stubs.py.
from collections.abc import Sequence
from mixtape.core.context import Context
from mixtape.core.dtypes import DTypeLike
from mxnet._calls.updates import Many, Rates
from mxnet._types import Number, ShapeLike
from mxnet.symbol.symbol import Symbol
def AdaptiveAvgPooling2D(data: Symbol | None=None, output_size: ShapeLike | None=None, kernel: ShapeLike | None=(), *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Average over windows chosen so as to give ``output_size``, 1 by default. ``kernel`` plays no part.

Of ``n`` rows, result row ``i`` of ``m`` covers those from ``floor(i * n / m)`` up to ``ceil((i + 1) * n / m)``.

Args:
    data: A batch of shape (batch, channels, *spatial).
    output_size: The spatial size to give: one number, or one for each axis.
    kernel: Accepted, as MXNet 2.0's files have it.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.contrib.AdaptiveAvgPooling2D(mx.nd.ones((1, 3, 17, 9)), output_size=(4, 2)).shape
    (1, 3, 4, 2)"""
def BatchNormWithReLU(data: Symbol | None=None, gamma: Symbol | None=None, beta: Symbol | None=None, moving_mean: Symbol | None=None, moving_var: Symbol | None=None, eps: Number | None=0.001, momentum: Number | None=0.9, fix_gamma: bool | int | None=True, use_global_stats: bool | int | None=False, output_mean_var: bool | int | None=False, axis: int | None=1, cudnn_off: bool | int | None=False, min_calib_range: Number | None=None, max_calib_range: Number | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """``BatchNorm``, and then ``relu``.

Args:
    data: The input.
    gamma, beta: The learned scale and shift.
    moving_mean, moving_var: The running statistics, which are auxiliary states.
    eps: What is added under the square root, to keep it from zero.
    momentum: The share of the running statistics that each training step keeps.
    fix_gamma: Whether ``gamma`` counts as 1, and gets no gradient.
    use_global_stats: Whether to use the running statistics in training too.
    output_mean_var: Whether the statistics are further outputs.
    axis: The axis of the channels.
    cudnn_off: A tuning hint, which changes nothing.
    min_calib_range, max_calib_range: The range that calibration found for the result. Only quantized graphs use it.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def BilinearResize2D(data: Symbol | None=None, like: Symbol | None=None, height: int | None=1, width: int | None=1, scale_height: Number | None=None, scale_width: Number | None=None, mode: str | None='size', align_corners: bool | int | None=True, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Resize images to a size, by scales, to the size of ``like``, or to the next even or odd size.

"odd_scale" takes an odd size n to ``(n - 1) * scale + 1``.

Each pixel is interpolated from its four nearest. The batch and the channels stay.

Args:
    data: Images of shape (batch, channels, height, width).
    like: For the mode "like", images whose size is taken.
    height, width: The result's size.
    scale_height, scale_width: What the size is multiplied by, in the place of those.
    mode: How the size is found.
        One of 'size', 'odd_scale', 'like', 'to_even_down', 'to_even_up', 'to_odd_down', 'to_odd_up'.
    align_corners: Whether the centres of the corner pixels line up, and not their outer edges.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.contrib.BilinearResize2D(mx.nd.array([[[[0, 4]]]]), height=1, width=3).asnumpy().tolist()
    [[[[0.0, 2.0, 4.0]]]]"""
def CTCLoss(data: Symbol | None=None, label: Symbol | None=None, data_lengths: Symbol | None=None, label_lengths: Symbol | None=None, use_data_lengths: bool | int | None=False, use_label_lengths: bool | int | None=False, blank_label: str | None='first', *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Each label sequence's negative log likelihood, given scores of shape (time, batch, classes) before softmax.

If the blank is the first class, labels are padded with 0; if the last, with -1. A label that cannot fit costs 0.

Args:
    data: The scores.
    label: The classes of each sample, of shape (batch, longest label).
    data_lengths, label_lengths: Each sample's number of steps, and of labels.
    use_data_lengths, use_label_lengths: Whether each of those is given.
    blank_label: Which class is the blank.
        One of 'first', 'last'.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def DeformableConvolution(data: Symbol | None=None, offset: Symbol | None=None, weight: Symbol | None=None, bias: Symbol | None=None, kernel: ShapeLike | None=None, stride: ShapeLike | None=(), dilate: ShapeLike | None=(), pad: ShapeLike | None=(), num_filter: int | None=None, num_group: int | None=1, num_deformable_group: int | None=1, workspace: int | None=1024, no_bias: bool | int | None=False, layout: str | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """A 2-D convolution in which ``offset`` moves each tap of each deformable group down and across.

A tap that falls between pixels is interpolated. With offsets of zero it is ``Convolution``.

Args:
    data: A batch of shape (batch, channels, *spatial), unless ``layout`` says otherwise.
    offset: The moves, of shape (batch, 2 * num_deformable_group * taps, *output size).
    weight: The filters, of shape (num_filter, channels / num_group, *kernel).
    bias: What is added to each output channel; a vector.
    kernel: The window's size along each spatial axis, such as ``(3, 3)``. Required.
    stride: The step between windows along each spatial axis; 1 by default.
    dilate: The step between a window's taps along each spatial axis; 1 by default.
    pad: The padding at both ends of each spatial axis; 0 by default.
    num_filter: The number of output channels. Required.
    num_group: Into how many groups the channels fall, each of which has its own filters.
    num_deformable_group: How many shares of the channels have offsets of their own.
    workspace: A tuning hint, which changes nothing.
    no_bias: Whether to do without ``bias``.
    layout: The order of the axes, such as ``"NCHW"`` or ``"NHWC"``; by default the channels come second.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> images, offsets, filters = mx.nd.ones((1, 1, 4, 4)), mx.nd.zeros((1, 18, 2, 2)), mx.nd.ones((1, 1, 3, 3))
    >>> y = mx.nd.contrib.DeformableConvolution(images, offsets, filters, kernel=(3, 3), num_filter=1, no_bias=True)
    >>> y.asnumpy().tolist()
    [[[[9.0, 9.0], [9.0, 9.0]]]]"""
def DeformablePSROIPooling(data: Symbol | None=None, rois: Symbol | None=None, trans: Symbol | None=None, spatial_scale: Number | None=None, output_dim: int | None=None, group_size: int | None=None, pooled_size: int | None=None, part_size: int | None=0, sample_per_part: int | None=1, trans_std: Number | None=0.0, no_trans: bool | int | None=False, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """``PSROIPooling`` of bilinear samples, with bins moved by ``trans * trans_std`` of the region's size.

Args:
    data: Feature maps of shape (batch, channels, height, width).
    rois: A row for each region: its image's number in the batch, and then its box.
    spatial_scale: What takes the boxes' coordinates to the feature map's, such as 1 / 16. Required.
    output_dim: The number of output channels. Required.
    group_size: The number of position-sensitive groups of channels along each side. Required.
    pooled_size: The number of bins down and across each region. Required.
    part_size: The number of cells along each side that have a move of their own; by default ``pooled_size``.
    sample_per_part: The number of samples along each side of a bin.
    no_trans: Whether to do without ``trans``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def ModulatedDeformableConvolution(data: Symbol | None=None, offset: Symbol | None=None, mask: Symbol | None=None, weight: Symbol | None=None, bias: Symbol | None=None, kernel: ShapeLike | None=None, stride: ShapeLike | None=(), dilate: ShapeLike | None=(), pad: ShapeLike | None=(), num_filter: int | None=None, num_group: int | None=1, num_deformable_group: int | None=1, workspace: int | None=1024, no_bias: bool | int | None=False, im2col_step: int | None=64, layout: str | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """``DeformableConvolution`` in which ``mask`` also scales each tap.

Args:
    data: A batch of shape (batch, channels, *spatial), unless ``layout`` says otherwise.
    offset: The moves, of shape (batch, 2 * num_deformable_group * taps, *output size).
    weight: The filters, of shape (num_filter, channels / num_group, *kernel).
    bias: What is added to each output channel; a vector.
    kernel: The window's size along each spatial axis, such as ``(3, 3)``. Required.
    stride: The step between windows along each spatial axis; 1 by default.
    dilate: The step between a window's taps along each spatial axis; 1 by default.
    pad: The padding at both ends of each spatial axis; 0 by default.
    num_filter: The number of output channels. Required.
    num_group: Into how many groups the channels fall, each of which has its own filters.
    num_deformable_group: How many shares of the channels have offsets of their own.
    workspace: A tuning hint, which changes nothing.
    no_bias: Whether to do without ``bias``.
    im2col_step: A tuning hint, which changes nothing.
    layout: The order of the axes, such as ``"NCHW"`` or ``"NHWC"``; by default the channels come second.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def MultiBoxDetection(cls_prob: Symbol | None=None, loc_pred: Symbol | None=None, anchor: Symbol | None=None, clip: bool | int | None=True, threshold: Number | None=0.01, background_id: int | None=0, nms_threshold: Number | None=0.5, force_suppress: bool | int | None=False, variances: Number | Sequence[Number] | None=(0.1, 0.1, 0.2, 0.2), nms_topk: int | None=-1, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Rows of class, score and corners, best first. Class -1 marks a row that is suppressed or unused.

Args:
    cls_prob: The probability of each class, for each anchor.
    loc_pred: The regression outputs, of shape (batch, anchors * 4).
    anchor: The anchors' corners, of shape (1, anchors, 4).
    clip: Whether to keep corners within [0, 1].
    threshold: The least score of a detection.
    background_id: The class of the background.
    nms_threshold: The overlap above which a better detection suppresses another.
    force_suppress: Whether different classes suppress each other too.
    variances: What the regression's x, y, width and height are scaled by.
    nms_topk: How many of the best take part in suppression; -1 for all.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def MultiBoxPrior(data: Symbol | None=None, sizes: Number | Sequence[Number] | None=(1.0,), ratios: Number | Sequence[Number] | None=(1.0,), clip: bool | int | None=False, steps: Number | Sequence[Number] | None=(-1.0, -1.0), offsets: Number | Sequence[Number] | None=(0.5, 0.5), *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Anchors around each pixel, in shares of the image: each size at the first ratio, then the other ratios.

Args:
    data: A feature map, of which only the height and width matter.
    sizes, ratios: The anchors' sides, as shares of the image, and their widths over their heights.
    clip: Whether to keep corners within [0, 1].
    steps: The distance between anchors, down and across; by default, one pixel of the map.
    offsets: Where in its step an anchor's centre lies, down and across.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def MultiBoxTarget(anchor: Symbol | None=None, label: Symbol | None=None, cls_pred: Symbol | None=None, overlap_threshold: Number | None=0.5, ignore_label: Number | None=-1.0, negative_mining_ratio: Number | None=-1.0, negative_mining_thresh: Number | None=0.5, minimum_negative_samples: int | None=0, variances: Number | Sequence[Number] | None=(0.1, 0.1, 0.2, 0.2), *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Each anchor's regression target, its mask, and its class, with 0 for background.

A row of ``label`` is a class and corners; class -1 ends the list. Each object takes its best anchor, and other
anchors take an object that they overlap by more than ``overlap_threshold``. With ``negative_mining_ratio``, only
the hardest of the rest are background, and the others get ``ignore_label``.

Args:
    anchor: The anchors' corners, of shape (1, anchors, 4).
    cls_pred: The scores, of shape (batch, classes, anchors), by which the hardest negatives are found.
    negative_mining_thresh: An anchor that overlaps an object by this much is no negative.
    minimum_negative_samples: The least number of negatives.
    variances: What the regression's x, y, width and height are scaled by.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def MultiProposal(cls_prob: Symbol | None=None, bbox_pred: Symbol | None=None, im_info: Symbol | None=None, rpn_pre_nms_top_n: int | None=6000, rpn_post_nms_top_n: int | None=300, threshold: Number | None=0.7, rpn_min_size: int | None=16, scales: Number | Sequence[Number] | None=(4.0, 8.0, 16.0, 32.0), ratios: Number | Sequence[Number] | None=(0.5, 1.0, 2.0), feature_stride: int | None=16, output_score: bool | int | None=False, iou_loss: bool | int | None=False, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Each image's best regions after suppression, repeated if need be to number ``rpn_post_nms_top_n``.

A row of ``im_info`` is an image's height, width and scale. With ``iou_loss``, ``bbox_pred`` moves the corners.

Args:
    cls_prob: The probability of each class, for each anchor.
    rpn_pre_nms_top_n, rpn_post_nms_top_n: How many regions to keep before suppression, and after it.
    threshold: The overlap above which a better region suppresses another.
    rpn_min_size: The least side of a region, in pixels of the original image.
    scales, ratios: The anchors' sides in units of ``feature_stride``, and their proportions.
    feature_stride: The image's pixels for each one of the feature map.
    output_score: Whether the scores are a second output.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def PSROIPooling(data: Symbol | None=None, rois: Symbol | None=None, spatial_scale: Number | None=None, output_dim: int | None=None, pooled_size: int | None=None, group_size: int | None=0, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """The average in each bin of each region, from the channels that belong to the bin's position.

Args:
    data: Feature maps of shape (batch, channels, height, width).
    rois: A row for each region: its image's number in the batch, and then its box.
    spatial_scale: What takes the boxes' coordinates to the feature map's, such as 1 / 16. Required.
    output_dim: The number of output channels. Required.
    pooled_size: The number of bins down and across each region. Required.
    group_size: The number of position-sensitive groups of channels along each side.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def Proposal(cls_prob: Symbol | None=None, bbox_pred: Symbol | None=None, im_info: Symbol | None=None, rpn_pre_nms_top_n: int | None=6000, rpn_post_nms_top_n: int | None=300, threshold: Number | None=0.7, rpn_min_size: int | None=16, scales: Number | Sequence[Number] | None=(4.0, 8.0, 16.0, 32.0), ratios: Number | Sequence[Number] | None=(0.5, 1.0, 2.0), feature_stride: int | None=16, output_score: bool | int | None=False, iou_loss: bool | int | None=False, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Each image's best regions after suppression, repeated if need be to number ``rpn_post_nms_top_n``.

A row of ``im_info`` is an image's height, width and scale. With ``iou_loss``, ``bbox_pred`` moves the corners.

Args:
    cls_prob: The probability of each class, for each anchor.
    rpn_pre_nms_top_n, rpn_post_nms_top_n: How many regions to keep before suppression, and after it.
    threshold: The overlap above which a better region suppresses another.
    rpn_min_size: The least side of a region, in pixels of the original image.
    scales, ratios: The anchors' sides in units of ``feature_stride``, and their proportions.
    feature_stride: The image's pixels for each one of the feature map.
    output_score: Whether the scores are a second output.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def ROIAlign(data: Symbol | None=None, rois: Symbol | None=None, pooled_size: ShapeLike | None=None, spatial_scale: Number | None=None, sample_ratio: int | None=-1, position_sensitive: bool | int | None=False, aligned: bool | int | None=False, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """The average of bilinear samples in each bin of each region: ``sample_ratio`` a side, or about one a pixel.

``aligned`` puts pixels' centres at halves. With ``position_sensitive``, each bin has channels of its own.

The result has the shape ``(regions, channels, *pooled_size)``. A box is (left, top, right, bottom).

Args:
    data: Feature maps of shape (batch, channels, height, width).
    rois: A row for each region: its image's number in the batch, and then its box.
    pooled_size: The number of bins down and across each region. Required.
    spatial_scale: What takes the boxes' coordinates to the feature map's, such as 1 / 16. Required.
    sample_ratio: The samples along each side of a bin, or -1 to suit the bin's size.
    position_sensitive: Whether the channels are divided among the bins.
    aligned: Whether to move the boxes by half a pixel.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> regions = mx.nd.array([[0, 0, 0, 16, 16], [0, 8, 8, 24, 30]])
    >>> mx.nd.contrib.ROIAlign(mx.nd.ones((1, 5, 8, 8)), regions, pooled_size=(2, 2), spatial_scale=0.25).shape
    (2, 5, 2, 2)"""
def RROIAlign(data: Symbol | None=None, rois: Symbol | None=None, pooled_size: ShapeLike | None=None, spatial_scale: Number | None=None, sampling_ratio: int | None=-1, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """``ROIAlign`` for rotated regions: an image's number, the centre's x and y, width, height, and degrees.

Args:
    data: Feature maps of shape (batch, channels, height, width).
    rois: A row for each region: its image's number in the batch, and then its box.
    pooled_size: The number of bins down and across each region. Required.
    spatial_scale: What takes the boxes' coordinates to the feature map's, such as 1 / 16. Required.
    sampling_ratio: The samples along each side of a bin, or -1 to suit the bin's size.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def SparseEmbedding(data: Symbol | None=None, weight: Symbol | None=None, input_dim: int | None=None, output_dim: int | None=None, dtype: DTypeLike | None=..., sparse_grad: bool | int | None=False, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """``Embedding`` whose weight always has a ``row_sparse`` gradient.

Args:
    data: The input.
    weight: The learned weights.
    input_dim: The number of rows in the table: one more than the largest index. Required.
    output_dim: The length of each row of the table. Required.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    sparse_grad: Whether the table's gradient is ``row_sparse``, and holds only the rows that were used.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def SyncBatchNorm(data: Symbol | None=None, gamma: Symbol | None=None, beta: Symbol | None=None, moving_mean: Symbol | None=None, moving_var: Symbol | None=None, eps: Number | None=0.001, momentum: Number | None=0.9, fix_gamma: bool | int | None=True, use_global_stats: bool | int | None=False, output_mean_var: bool | int | None=False, ndev: int | None=1, key: str | None='', *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """``BatchNorm_v1``, with the statistics of all workers' batches together, or of those of ``ndev`` devices.

The contexts of one process know the layer by its ``key``, and each other by their copies of ``moving_mean``.

Args:
    data: The input.
    gamma, beta: The learned scale and shift.
    moving_mean, moving_var: The running statistics, which are auxiliary states.
    eps: What is added under the square root, to keep it from zero.
    momentum: The share of the running statistics that each training step keeps.
    fix_gamma: Whether ``gamma`` counts as 1, and gets no gradient.
    use_global_stats: Whether to use the running statistics in training too.
    output_mean_var: Whether the statistics are further outputs.
    ndev: The number of devices that share the statistics.
    key: A name for this layer, the same on all of them.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> x, ones, zeros = mx.nd.array([[1], [5]]), mx.nd.ones(1), mx.nd.zeros(1)
    >>> with mx.autograd.train_mode():
    ...     y = mx.nd.contrib.SyncBatchNorm(x, ones, zeros, zeros.copy(), ones.copy(), key="bn")
    >>> y.round().asnumpy().tolist()
    [[-1.0], [1.0]]"""
def adabelief_update(weight: Symbol, grad: Symbol, mean: Symbol, var: Symbol, rescale_grad: Symbol | float, lr: float, eta: float, beta1: float=0.9, beta2: float=0.999, epsilon: float=1e-08, wd: float=0, clip_gradient: float=-1, out: Symbol | None=None, name: str | None=None, **kwargs: object) -> Symbol: """A step of adabelief, unless ``rescale_grad``, a number or an array, is 0 or not finite.

Args:
    weight: What is to be updated. Give it as ``out`` too, to update it in place.
    grad: The gradient of the loss.
    mean, var: The running means of the gradient and of its square, which are updated in place.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    lr: The learning rate.
    eta: A multiplier of the step.
    beta1, beta2: The shares that the running means of the gradient, and of its square, keep.
    epsilon: What keeps a divisor from zero.
    wd: The weight decay.
    clip_gradient: The limit of each element of the rescaled gradient, if it is not negative.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: Further arguments of the operator, such as ``beta1`` or ``clip_gradient``."""
def adamw_update(weight: Symbol, grad: Symbol, mean: Symbol, var: Symbol, rescale_grad: Symbol | float, lr: float, eta: float, beta1: float=0.9, beta2: float=0.999, epsilon: float=1e-08, wd: float=0, clip_gradient: float=-1, out: Symbol | None=None, name: str | None=None, **kwargs: object) -> Symbol: """A step of adamw, unless ``rescale_grad``, a number or an array, is 0 or not finite.

Args:
    weight: What is to be updated. Give it as ``out`` too, to update it in place.
    grad: The gradient of the loss.
    mean, var: The running means of the gradient and of its square, which are updated in place.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    lr: The learning rate.
    eta: A multiplier of the step.
    beta1, beta2: The shares that the running means of the gradient, and of its square, keep.
    epsilon: What keeps a divisor from zero.
    wd: The weight decay.
    clip_gradient: The limit of each element of the rescaled gradient, if it is not negative.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: Further arguments of the operator, such as ``beta1`` or ``clip_gradient``."""
def allclose(a: Symbol | None=None, b: Symbol | None=None, rtol: Number | None=1e-05, atol: Number | None=1e-08, equal_nan: bool | int | None=True, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """1 if ``abs(a - b) <= atol + rtol * abs(b)`` everywhere, and else 0.

Args:
    a: The input.
    equal_nan: Whether NaN counts as equal to NaN.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def arange_like(data: Symbol | None=None, start: Number | None=0.0, step: Number | None=1.0, repeat: int | None=1, axis: int | None=None, *, ctx: Context | str | None=None, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Numbers from ``start``, ``step`` apart, each ``repeat`` times: in the input's shape, or as long as ``axis``.

They have the input's type, or a wider one if they are whole and that cannot hold them all.

In a hybridized block, this counts along a size that is not known until the call.

Args:
    data: The array whose shape is followed. Its values play no part.
    start, step: The first number, and the distance to the next.
    repeat: How often each number comes.
    axis: The axis whose length the resulting vector has; by default the result has the whole shape.
    ctx: The device of the result; by default the current context.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.contrib.arange_like(mx.nd.ones((2, 3)), axis=1).asnumpy().tolist()
    [0.0, 1.0, 2.0]"""
def bipartite_matching(data: Symbol | None=None, is_ascend: bool | int | None=False, threshold: Number | None=None, topk: int | None=-1, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Greedily pair each matrix's rows and columns, at most ``topk`` times, while the score beats ``threshold``.

Returns each row's column and each column's row, or -1. With ``is_ascend``, lower scores are better.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def boolean_mask(data: Symbol | None=None, index: Symbol | None=None, axis: int | None=0, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """The slices along ``axis`` for which the vector ``index`` is not 0.

Args:
    data: The input.
    axis: The axis to work along; a negative one counts from the last.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def box_decode(data: Symbol | None=None, anchors: Symbol | None=None, std0: Number | None=1.0, std1: Number | None=1.0, std2: Number | None=1.0, std3: Number | None=1.0, clip: Number | None=-1.0, format: str | None='center', *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Corners from regression outputs and anchors, with no gradient. A positive ``clip`` bounds the log of growth.

Args:
    data: The regression outputs, of shape (batch, anchors, 4).
    anchors: The reference boxes, along the last axis.
    std0, std1, std2, std3: What its x, y, width and height are multiplied by.
    format: "corner" for (left, top, right, bottom), or "center" for (x, y, width, height).
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def box_encode(samples: Symbol | None=None, matches: Symbol | None=None, anchors: Symbol | None=None, refs: Symbol | None=None, means: Symbol | None=None, stds: Symbol | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Standardized regression targets from anchors to their matches in ``refs``, and the mask of positive samples.

Args:
    samples: For each anchor, 1 if it is positive, of shape (batch, anchors).
    matches: For each anchor, the row of ``refs`` that it is matched to.
    anchors: The reference boxes, along the last axis.
    refs: The true boxes' corners, of shape (batch, objects, 4).
    means, stds: Four numbers each: what the targets lose, and are then divided by.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def box_iou(lhs: Symbol | None=None, rhs: Symbol | None=None, format: str | None='corner', *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """The intersection over union of every box in ``lhs`` with every box in ``rhs``. It has no gradient.

Args:
    lhs: The left operand.
    rhs: The right operand.
    format: "corner" for (left, top, right, bottom), or "center" for (x, y, width, height).
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def box_nms(data: Symbol | None=None, overlap_thresh: Number | None=0.5, valid_thresh: Number | None=0.0, topk: int | None=-1, coord_start: int | None=2, score_index: int | None=1, id_index: int | None=-1, background_id: int | None=-1, force_suppress: bool | int | None=False, in_format: str | None='corner', out_format: str | None='corner', *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Sort each list of detections by score, drop those that a better one overlaps, and fill up with rows of -1.

Only the ``topk`` best above ``valid_thresh`` that are not background take part. If there is an ``id_index``,
classes do not suppress each other unless ``force_suppress``.

The result has the input's shape.

Args:
    data: Of shape (..., detections, fields), where the fields hold a score, a box and perhaps a class.
    overlap_thresh: The intersection over union above which the worse box is dropped.
    valid_thresh: The score that a detection must exceed.
    topk: How many of the best take part; -1 for all.
    coord_start, score_index, id_index: Which field starts the box, holds the score, and holds the class (-1 for
        none).
    background_id: A class to leave out, or -1.
    force_suppress: Whether boxes of different classes suppress each other too.
    in_format, out_format: "corner" for (left, top, right, bottom), or "center" for (x, y, width, height).
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> rows = mx.nd.array([[0, 0.5, 0, 0, 2, 2], [0, 0.75, 0, 0, 2, 3], [0, 0.25, 5, 5, 6, 6]])
    >>> mx.nd.contrib.box_nms(rows)[:, 1].asnumpy().tolist()  # the scores
    [0.75, 0.25, -1.0]"""
def box_non_maximum_suppression(data: Symbol | None=None, overlap_thresh: Number | None=0.5, valid_thresh: Number | None=0.0, topk: int | None=-1, coord_start: int | None=2, score_index: int | None=1, id_index: int | None=-1, background_id: int | None=-1, force_suppress: bool | int | None=False, in_format: str | None='corner', out_format: str | None='corner', *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Sort each list of detections by score, drop those that a better one overlaps, and fill up with rows of -1.

Only the ``topk`` best above ``valid_thresh`` that are not background take part. If there is an ``id_index``,
classes do not suppress each other unless ``force_suppress``.

The result has the input's shape.

Args:
    data: Of shape (..., detections, fields), where the fields hold a score, a box and perhaps a class.
    overlap_thresh: The intersection over union above which the worse box is dropped.
    valid_thresh: The score that a detection must exceed.
    topk: How many of the best take part; -1 for all.
    coord_start, score_index, id_index: Which field starts the box, holds the score, and holds the class (-1 for
        none).
    background_id: A class to leave out, or -1.
    force_suppress: Whether boxes of different classes suppress each other too.
    in_format, out_format: "corner" for (left, top, right, bottom), or "center" for (x, y, width, height).
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> rows = mx.nd.array([[0, 0.5, 0, 0, 2, 2], [0, 0.75, 0, 0, 2, 3], [0, 0.25, 5, 5, 6, 6]])
    >>> mx.nd.contrib.box_nms(rows)[:, 1].asnumpy().tolist()  # the scores
    [0.75, 0.25, -1.0]"""
def calibrate_entropy(hist: Symbol | None=None, hist_edges: Symbol | None=None, num_quantized_bins: int | None=255, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """The magnitude at which to clip, and the KL divergence that ``num_quantized_bins`` levels then cause.

``hist`` has the counts of an odd number of bins around zero, which ``hist_edges`` bound.

Args:
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
from mxnet._calls.control_flow import cond as cond
def count_sketch(data: Symbol | None=None, h: Symbol | None=None, s: Symbol | None=None, out_dim: int | None=None, processing_batch_size: int | None=32, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Add element ``i`` of the last axis, times the sign ``s[i]``, to element ``h[i]`` of ``out_dim``.

Args:
    data: The input.
    processing_batch_size: A tuning hint, which changes nothing.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def ctc_loss(data: Symbol | None=None, label: Symbol | None=None, data_lengths: Symbol | None=None, label_lengths: Symbol | None=None, use_data_lengths: bool | int | None=False, use_label_lengths: bool | int | None=False, blank_label: str | None='first', *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Each label sequence's negative log likelihood, given scores of shape (time, batch, classes) before softmax.

If the blank is the first class, labels are padded with 0; if the last, with -1. A label that cannot fit costs 0.

Args:
    data: The scores.
    label: The classes of each sample, of shape (batch, longest label).
    data_lengths, label_lengths: Each sample's number of steps, and of labels.
    use_data_lengths, use_label_lengths: Whether each of those is given.
    blank_label: Which class is the blank.
        One of 'first', 'last'.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def dequantize(data: Symbol | None=None, min_range: Symbol | None=None, max_range: Symbol | None=None, out_type: str | None='float32', *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """The floats that a quantized array stands for.

Args:
    data: The input.
    min_range, max_range: The range of floats that the data spans, each an array of one element.
    out_type: The result's element type.
        One of 'float32'.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def dgl_adjacency(data: Symbol | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """The graph with a float32 1 for each edge.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
from mxnet._calls.contrib import dgl_csr_neighbor_non_uniform_sample as dgl_csr_neighbor_non_uniform_sample
from mxnet._calls.contrib import dgl_csr_neighbor_uniform_sample as dgl_csr_neighbor_uniform_sample
def dgl_graph_compact(*args: Symbol, return_mapping: bool | int | None=None, graph_sizes: ShapeLike | None=None, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Drop the unused rows and columns of sampled graphs, which their vertices follow, as ``dgl_subgraph`` would.

Args:
    *args: The inputs, one after another.
    return_mapping: Whether each subgraph also comes with its edges' old ids. Required.
    graph_sizes: The number of vertices in each graph. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
from mxnet._calls.contrib import dgl_subgraph as dgl_subgraph
def div_sqrt_dim(data: Symbol | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Divide by the square root of the last dimension.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def dynamic_reshape(data: Symbol | None=None, shape: Symbol | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """``reshape``, with the shape in an array.

Args:
    data: The input.
    shape: A vector of the new sizes, which may have ``reshape``'s codes.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def edge_id(data: Symbol | None=None, u: Symbol | None=None, v: Symbol | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """The value that a ``csr`` array stores in each row ``u`` and column ``v``, or -1 where it stores none.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def fft(data: Symbol | None=None, compute_size: int | None=128, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """The Fourier transform of the last axis, with real and imaginary parts alternating.

Args:
    data: The input.
    compute_size: A tuning hint, which changes nothing.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
from mxnet._calls.control_flow import foreach as foreach
def getnnz(data: Symbol | None=None, axis: int | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Count the values that a ``csr`` array stores: in all, or along ``axis``.

Args:
    data: The input.
    axis: The axis to work along; a negative one counts from the last.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def gradientmultiplier(data: Symbol | None=None, scalar: Number | None=1, is_int: bool | int | None=True, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """A copy of the input, whose gradient is multiplied by ``scalar``.

Args:
    data: The input.
    is_int: Whether a file's ``scalar`` was written as an integer.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def group_adagrad_update(weight: Symbol | None=None, grad: Symbol | None=None, history: Symbol | None=None, lr: Number | None=None, rescale_grad: Number | None=1, clip_gradient: Number | None=-1, epsilon: Number | None=1e-05, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """A step of AdaGrad on a matrix, with one number in ``history`` for each row.

Args:
    weight: What is to be updated. Give it as ``out`` too, to update it in place.
    grad: The gradient of the loss.
    history: Each row's sum of mean squares, which is updated in place.
    lr: The learning rate. Required.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    clip_gradient: The limit of each element of the rescaled gradient, if it is not negative.
    epsilon: What keeps a divisor from zero.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def hawkesll(lda: Symbol | None=None, alpha: Symbol | None=None, beta: Symbol | None=None, state: Symbol | None=None, lags: Symbol | None=None, marks: Symbol | None=None, valid_length: Symbol | None=None, max_time: Symbol | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """The log-likelihood of each row of marked events under Hawkes processes, and the ``state`` at ``max_time``.

The intensity of a mark is ``lda + alpha * beta * state``. Its state decays at the rate ``beta``, and each of its
events adds 1. ``lags`` are the times between events, of which the first ``valid_length`` count.

Args:
    marks: Each event's kind, as an integer.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def ifft(data: Symbol | None=None, compute_size: int | None=128, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """The real part of the inverse of ``fft``, not divided by the length.

Args:
    data: The input.
    compute_size: A tuning hint, which changes nothing.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def index_array(data: Symbol | None=None, axes: ShapeLike | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Each element's coordinates along ``axes``, or along all, in a new last axis.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def index_copy(old_tensor: Symbol | None=None, index_vector: Symbol | None=None, new_tensor: Symbol | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """A copy of ``old_tensor`` with the rows of ``new_tensor`` at the positions ``index_vector``.

Args:
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def interleaved_matmul_encdec_qk(queries: Symbol | None=None, keys_values: Symbol | None=None, heads: int | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Scaled products of queries with the keys in ``keys_values``, of shape (length, batch, heads * 2 * width).

Args:
    queries: Of shape (queries, batch, heads * width).
    heads: The number of attention heads. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def interleaved_matmul_encdec_valatt(keys_values: Symbol | None=None, attention: Symbol | None=None, heads: int | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """The values in ``keys_values`` weighted by ``attention``, in shape (queries, batch, heads * width).

Args:
    heads: The number of attention heads. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def interleaved_matmul_selfatt_qk(queries_keys_values: Symbol | None=None, heads: int | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Scaled query-key products, from (length, batch, heads * 3 * width) to (batch * heads, length, length).

Args:
    queries_keys_values: For each head, its query, key and value side by side.
    heads: The number of attention heads. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def interleaved_matmul_selfatt_valatt(queries_keys_values: Symbol | None=None, attention: Symbol | None=None, heads: int | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """The values weighted by ``attention``, in shape (length, batch, heads * width).

Args:
    queries_keys_values: For each head, its query, key and value side by side.
    heads: The number of attention heads. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def intgemm_fully_connected(data: Symbol | None=None, weight: Symbol | None=None, scaling: Symbol | None=None, bias: Symbol | None=None, num_hidden: int | None=None, no_bias: bool | int | None=False, flatten: bool | int | None=True, out_type: str | None='float32', *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """``data @ weight.T * scaling + bias``. Float data is first rounded to ``int8`` by its own largest magnitude.

Args:
    data: The input.
    weight: The learned weights.
    bias: What is added to each output channel; a vector.
    num_hidden: The number of output features. Required.
    no_bias: Whether to do without ``bias``.
    flatten: Whether all axes but the first are the features, and not just the last.
    out_type: The result's element type.
        One of 'float32', 'int32'.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def intgemm_maxabsolute(data: Symbol | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """The largest magnitude.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def intgemm_prepare_data(data: Symbol | None=None, maxabs: Symbol | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Round to ``int8``, with ``maxabs`` becoming 127.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def intgemm_prepare_weight(weight: Symbol | None=None, maxabs: Symbol | None=None, already_quantized: bool | int | None=False, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Make a weight for ``intgemm_fully_connected``, of floats or of what ``intgemm_prepare_data`` gave.

Args:
    weight: The learned weights.
    maxabs: The magnitude that becomes 127.
    already_quantized: Whether the weight is ``int8`` already.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def intgemm_take_weight(weight: Symbol | None=None, indices: Symbol | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Keep some of a prepared weight's output units.

Args:
    weight: The learned weights.
    indices: The units to keep.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
from mxnet._calls.contrib import isfinite as isfinite
from mxnet._calls.contrib import isinf as isinf
from mxnet._calls.contrib import isnan as isnan
def mp_adabelief_update(weight: Symbol, grad: Symbol, mean: Symbol, var: Symbol, weight32: Symbol, rescale_grad: Symbol | float, lr: float, eta: float, beta1: float=0.9, beta2: float=0.999, epsilon: float=1e-08, wd: float=0, clip_gradient: float=-1, out: Symbol | None=None, name: str | None=None, **kwargs: object) -> Symbol: """``adabelief_update`` on ``weight32``, rounded to the weight's type.

Args:
    weight: What is to be updated. Give it as ``out`` too, to update it in place.
    grad: The gradient of the loss.
    mean, var: The running means of the gradient and of its square, which are updated in place.
    weight32: The float32 copy that takes the step, and is updated in place.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    lr: The learning rate.
    eta: A multiplier of the step.
    beta1, beta2: The shares that the running means of the gradient, and of its square, keep.
    epsilon: What keeps a divisor from zero.
    wd: The weight decay.
    clip_gradient: The limit of each element of the rescaled gradient, if it is not negative.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: Further arguments of the operator, such as ``beta1`` or ``clip_gradient``."""
def mp_adamw_update(weight: Symbol, grad: Symbol, mean: Symbol, var: Symbol, weight32: Symbol, rescale_grad: Symbol | float, lr: float, eta: float, beta1: float=0.9, beta2: float=0.999, epsilon: float=1e-08, wd: float=0, clip_gradient: float=-1, out: Symbol | None=None, name: str | None=None, **kwargs: object) -> Symbol: """``adamw_update`` on ``weight32``, rounded to the weight's type.

Args:
    weight: What is to be updated. Give it as ``out`` too, to update it in place.
    grad: The gradient of the loss.
    mean, var: The running means of the gradient and of its square, which are updated in place.
    weight32: The float32 copy that takes the step, and is updated in place.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    lr: The learning rate.
    eta: A multiplier of the step.
    beta1, beta2: The shares that the running means of the gradient, and of its square, keep.
    epsilon: What keeps a divisor from zero.
    wd: The weight decay.
    clip_gradient: The limit of each element of the rescaled gradient, if it is not negative.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: Further arguments of the operator, such as ``beta1`` or ``clip_gradient``."""
def multi_adabelief_update(weights: Many, grads: Many, mean: Many, var: Many, rescale_grad: Symbol | float, lrs: Rates, wds: Rates, etas: Rates, out: Many | None=None, name: str | None=None, size: int=0, **kwargs: object) -> Sequence[Symbol]: """``adabelief_update`` on lists.

Args:
    weights: What is to be updated. Give it as ``out`` too, to update it in place.
    grads: The gradient of the loss.
    mean, var: The running means of the gradient and of its square, which are updated in place.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    lrs, wds, etas: That value for each weight: its learning rate, its weight decay, or its multiplier ``eta``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    size: How many there are.
    **kwargs: Further arguments of the operator, such as ``beta1`` or ``clip_gradient``."""
def multi_adamw_update(weights: Many, grads: Many, mean: Many, var: Many, rescale_grad: Symbol | float, lrs: Rates, wds: Rates, etas: Rates, out: Many | None=None, name: str | None=None, size: int=0, **kwargs: object) -> Sequence[Symbol]: """``adamw_update`` on lists.

Args:
    weights: What is to be updated. Give it as ``out`` too, to update it in place.
    grads: The gradient of the loss.
    mean, var: The running means of the gradient and of its square, which are updated in place.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    lrs, wds, etas: That value for each weight: its learning rate, its weight decay, or its multiplier ``eta``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    size: How many there are.
    **kwargs: Further arguments of the operator, such as ``beta1`` or ``clip_gradient``."""
def multi_lamb_update(weights: Many, grads: Many, mean: Many, var: Many, step_count: Sequence[int], lrs: Rates, wds: Rates, out: Many | None=None, num_tensors: int=0, **kwargs: object) -> Sequence[Symbol]: """A step of LAMB on lists.

Args:
    weights: What is to be updated. Give it as ``out`` too, to update it in place.
    grads: The gradient of the loss.
    mean, var: The running means of the gradient and of its square, which are updated in place.
    step_count: The number of this step, from 1.
    lrs, wds: That value for each weight: its learning rate, its weight decay, or its multiplier ``eta``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    num_tensors: How many there are.
    **kwargs: Further arguments of the operator, such as ``beta1`` or ``clip_gradient``."""
def multi_lans_update(weights: Many, grads: Many, mean: Many, var: Many, step_count: Sequence[int], lrs: Rates, wds: Rates, out: Many | None=None, num_tensors: int=0, **kwargs: object) -> Sequence[Symbol]: """A step of LANS on lists.

Args:
    weights: What is to be updated. Give it as ``out`` too, to update it in place.
    grads: The gradient of the loss.
    mean, var: The running means of the gradient and of its square, which are updated in place.
    step_count: The number of this step, from 1.
    lrs, wds: That value for each weight: its learning rate, its weight decay, or its multiplier ``eta``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    num_tensors: How many there are.
    **kwargs: Further arguments of the operator, such as ``beta1`` or ``clip_gradient``."""
def multi_mp_adabelief_update(weights: Many, grads: Many, mean: Many, var: Many, weights32: Many, rescale_grad: Symbol | float, lrs: Rates, wds: Rates, etas: Rates, out: Many | None=None, name: str | None=None, size: int=0, **kwargs: object) -> Sequence[Symbol]: """``mp_adabelief_update`` on lists.

Args:
    weights: What is to be updated. Give it as ``out`` too, to update it in place.
    grads: The gradient of the loss.
    mean, var: The running means of the gradient and of its square, which are updated in place.
    weights32: The float32 copy that takes the step, and is updated in place.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    lrs, wds, etas: That value for each weight: its learning rate, its weight decay, or its multiplier ``eta``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    size: How many there are.
    **kwargs: Further arguments of the operator, such as ``beta1`` or ``clip_gradient``."""
def multi_mp_adamw_update(weights: Many, grads: Many, mean: Many, var: Many, weights32: Many, rescale_grad: Symbol | float, lrs: Rates, wds: Rates, etas: Rates, out: Many | None=None, name: str | None=None, size: int=0, **kwargs: object) -> Sequence[Symbol]: """``mp_adamw_update`` on lists.

Args:
    weights: What is to be updated. Give it as ``out`` too, to update it in place.
    grads: The gradient of the loss.
    mean, var: The running means of the gradient and of its square, which are updated in place.
    weights32: The float32 copy that takes the step, and is updated in place.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    lrs, wds, etas: That value for each weight: its learning rate, its weight decay, or its multiplier ``eta``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    size: How many there are.
    **kwargs: Further arguments of the operator, such as ``beta1`` or ``clip_gradient``."""
def multi_mp_lamb_update(weights: Many, grads: Many, mean: Many, var: Many, weights32: Many, step_count: Sequence[int], lrs: Rates, wds: Rates, out: Many | None=None, num_tensors: int=0, **kwargs: object) -> Sequence[Symbol]: """``multi_lamb_update`` on ``weights32``, rounded to the weights' type.

Args:
    weights: What is to be updated. Give it as ``out`` too, to update it in place.
    grads: The gradient of the loss.
    mean, var: The running means of the gradient and of its square, which are updated in place.
    weights32: The float32 copy that takes the step, and is updated in place.
    step_count: The number of this step, from 1.
    lrs, wds: That value for each weight: its learning rate, its weight decay, or its multiplier ``eta``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    num_tensors: How many there are.
    **kwargs: Further arguments of the operator, such as ``beta1`` or ``clip_gradient``."""
def multi_mp_lans_update(weights: Many, grads: Many, mean: Many, var: Many, weights32: Many, step_count: Sequence[int], lrs: Rates, wds: Rates, out: Many | None=None, num_tensors: int=0, **kwargs: object) -> Sequence[Symbol]: """``multi_lans_update`` on ``weights32``, rounded to the weights' type.

Args:
    weights: What is to be updated. Give it as ``out`` too, to update it in place.
    grads: The gradient of the loss.
    mean, var: The running means of the gradient and of its square, which are updated in place.
    weights32: The float32 copy that takes the step, and is updated in place.
    step_count: The number of this step, from 1.
    lrs, wds: That value for each weight: its learning rate, its weight decay, or its multiplier ``eta``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    num_tensors: How many there are.
    **kwargs: Further arguments of the operator, such as ``beta1`` or ``clip_gradient``."""
def quadratic(data: Symbol | None=None, a: Number | None=0.0, b: Number | None=0.0, c: Number | None=0.0, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """``a * x**2 + b * x + c``.

Args:
    data, a: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def quantize(data: Symbol | None=None, min_range: Symbol | None=None, max_range: Symbol | None=None, out_type: str | None='uint8', *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Round floats in a given range to 8 bits, and return them with the range that they stand for.

Args:
    data: The input.
    min_range, max_range: The range of floats that the data spans, each an array of one element.
    out_type: The result's element type.
        One of 'int8', 'uint8'.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def quantize_asym(data: Symbol | None=None, min_calib_range: Number | None=None, max_calib_range: Number | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Round ``data * scale + shift`` to ``uint8``, which then spans a calibrated range or the data's own.

Returns it with the scale and the shift. Data that has 8 bits is only shifted, if it has a sign.

Args:
    data: The input.
    min_calib_range, max_calib_range: The range that calibration found for the result. Only quantized graphs use it.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def quantize_v2(data: Symbol | None=None, out_type: str | None='int8', min_calib_range: Number | None=None, max_calib_range: Number | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Round floats to 8 bits, over a calibrated range or their own. Data that has 8 bits keeps its integers.

"auto" gives ``uint8`` from zero up if the calibrated range has no negative part, and else ``int8``.

Args:
    data: The input.
    out_type: The result's element type.
        One of 'auto', 'int8', 'uint8'.
    min_calib_range, max_calib_range: The range that calibration found for the result. Only quantized graphs use it.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def quantized_act(data: Symbol | None=None, min_data: Symbol | None=None, max_data: Symbol | None=None, act_type: str | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """ReLU, in the same range.

Args:
    data: The input.
    min_data, max_data: The range of floats that the data spans, each an array of one element.
    act_type: The activation.
        One of 'relu'. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def quantized_batch_norm(data: Symbol | None=None, gamma: Symbol | None=None, beta: Symbol | None=None, moving_mean: Symbol | None=None, moving_var: Symbol | None=None, min_data: Symbol | None=None, max_data: Symbol | None=None, eps: Number | None=0.001, momentum: Number | None=0.9, fix_gamma: bool | int | None=True, use_global_stats: bool | int | None=False, output_mean_var: bool | int | None=False, axis: int | None=1, cudnn_off: bool | int | None=False, min_calib_range: Number | None=None, max_calib_range: Number | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """``BatchNorm`` by the moving statistics, as ``int8`` over a calibrated range or its own.

Args:
    data: The input.
    gamma, beta: The learned scale and shift.
    moving_mean, moving_var: The running statistics, which are auxiliary states.
    min_data, max_data: The range of floats that the data spans, each an array of one element.
    eps: What is added under the square root, to keep it from zero.
    momentum: The share of the running statistics that each training step keeps.
    fix_gamma: Whether ``gamma`` counts as 1, and gets no gradient.
    use_global_stats: Whether to use the running statistics in training too.
    output_mean_var: Whether the statistics are further outputs.
    axis: The axis of the channels.
    cudnn_off: A tuning hint, which changes nothing.
    min_calib_range, max_calib_range: The range that calibration found for the result. Only quantized graphs use it.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def quantized_concat(*args: Symbol, num_args: int | None=None, dim: int | None=1, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """``Concat`` of ``num_args`` arrays, which the least and the greatest value of each follow, over all their ranges.

The result is ``uint8`` if all are, and else ``int8``.

Args:
    *args: The inputs, one after another.
    dim: The axis along which to join.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def quantized_conv(data: Symbol | None=None, weight: Symbol | None=None, bias: Symbol | None=None, min_data: Symbol | None=None, max_data: Symbol | None=None, min_weight: Symbol | None=None, max_weight: Symbol | None=None, min_bias: Symbol | None=None, max_bias: Symbol | None=None, kernel: ShapeLike | None=None, stride: ShapeLike | None=(), dilate: ShapeLike | None=(), pad: ShapeLike | None=(), num_filter: int | None=None, num_group: int | None=1, workspace: int | None=1024, no_bias: bool | int | None=False, cudnn_tune: str | None=None, cudnn_off: bool | int | None=False, layout: str | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """``Convolution`` on 8 bits, giving ``int32``.

Args:
    data: The input.
    weight: The learned weights.
    bias: What is added to each output channel; a vector.
    min_data, max_data: The range of floats that the data spans, each an array of one element.
    min_weight, max_weight: The range of floats that the weight spans.
    min_bias, max_bias: The range of floats that the bias spans.
    kernel: The window's size along each spatial axis, such as ``(3, 3)``. Required.
    stride: The step between windows along each spatial axis; 1 by default.
    dilate: The step between a window's taps along each spatial axis; 1 by default.
    pad: The padding at both ends of each spatial axis; 0 by default.
    num_filter: The number of output channels. Required.
    num_group: Into how many groups the channels fall, each of which has its own filters.
    workspace: A tuning hint, which changes nothing.
    no_bias: Whether to do without ``bias``.
    cudnn_tune, cudnn_off: A tuning hint, which changes nothing.
    layout: The order of the axes, such as ``"NCHW"`` or ``"NHWC"``; by default the channels come second.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def quantized_elemwise_add(lhs: Symbol | None=None, rhs: Symbol | None=None, lhs_min: Symbol | None=None, lhs_max: Symbol | None=None, rhs_min: Symbol | None=None, rhs_max: Symbol | None=None, min_calib_range: Number | None=None, max_calib_range: Number | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """The sum: in 8 bits over a calibrated range, and otherwise as ``int32`` over any that it could have.

Args:
    lhs: The left operand.
    rhs: The right operand.
    lhs_min, lhs_max, rhs_min, rhs_max: The range of floats that each operand spans.
    min_calib_range, max_calib_range: The range that calibration found for the result. Only quantized graphs use it.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def quantized_elemwise_mul(lhs: Symbol | None=None, rhs: Symbol | None=None, lhs_min: Symbol | None=None, lhs_max: Symbol | None=None, rhs_min: Symbol | None=None, rhs_max: Symbol | None=None, min_calib_range: Number | None=None, max_calib_range: Number | None=None, enable_float_output: bool | int | None=False, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """The product: as floats if asked, as ``int8`` over a calibrated range, and otherwise as ``int32``.

Args:
    lhs: The left operand.
    rhs: The right operand.
    lhs_min, lhs_max, rhs_min, rhs_max: The range of floats that each operand spans.
    min_calib_range, max_calib_range: The range that calibration found for the result. Only quantized graphs use it.
    enable_float_output: Whether the result is float32.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def quantized_embedding(data: Symbol | None=None, weight: Symbol | None=None, min_weight: Symbol | None=None, max_weight: Symbol | None=None, input_dim: int | None=None, output_dim: int | None=None, dtype: str | None='float32', sparse_grad: bool | int | None=False, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Rows of a quantized table, in its range. ``dtype`` and ``sparse_grad`` describe the table that it came from.

Args:
    data: The input.
    weight: The learned weights.
    min_weight, max_weight: The range of floats that the weight spans.
    input_dim: The number of rows in the table: one more than the largest index. Required.
    output_dim: The length of each row of the table. Required.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    sparse_grad: Whether the table's gradient is ``row_sparse``, and holds only the rows that were used.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def quantized_flatten(data: Symbol | None=None, min_data: Symbol | None=None, max_data: Symbol | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """``Flatten``, in the same range.

Args:
    data: The input.
    min_data, max_data: The range of floats that the data spans, each an array of one element.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def quantized_fully_connected(data: Symbol | None=None, weight: Symbol | None=None, bias: Symbol | None=None, min_data: Symbol | None=None, max_data: Symbol | None=None, min_weight: Symbol | None=None, max_weight: Symbol | None=None, min_bias: Symbol | None=None, max_bias: Symbol | None=None, num_hidden: int | None=None, no_bias: bool | int | None=False, flatten: bool | int | None=True, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """``FullyConnected`` on 8 bits, giving ``int32``.

Args:
    data: The input.
    weight: The learned weights.
    bias: What is added to each output channel; a vector.
    min_data, max_data: The range of floats that the data spans, each an array of one element.
    min_weight, max_weight: The range of floats that the weight spans.
    min_bias, max_bias: The range of floats that the bias spans.
    num_hidden: The number of output features. Required.
    no_bias: Whether to do without ``bias``.
    flatten: Whether all axes but the first are the features, and not just the last.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def quantized_pooling(data: Symbol | None=None, min_data: Symbol | None=None, max_data: Symbol | None=None, kernel: ShapeLike | None=(), pool_type: str | None='max', global_pool: bool | int | None=False, cudnn_off: bool | int | None=False, pooling_convention: str | None='valid', stride: ShapeLike | None=(), pad: ShapeLike | None=(), p_value: int | None=None, count_include_pad: bool | int | None=None, layout: str | None=None, output_size: ShapeLike | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """``Pooling`` of the integers, in the same range. For an average with padding, that grows to hold zero.

Args:
    data: The input.
    min_data, max_data: The range of floats that the data spans, each an array of one element.
    kernel: The window's size along each spatial axis, such as ``(3, 3)``.
    pool_type: How a window is reduced.
        One of 'max', 'avg'.
    global_pool: Whether one window covers all of space, whatever ``kernel`` is.
    cudnn_off: A tuning hint, which changes nothing.
    pooling_convention: How the number of windows is rounded.
        One of 'valid', 'full', 'same'.
    stride: The step between windows along each spatial axis; 1 by default.
    pad: The padding at both ends of each spatial axis; 0 by default.
    p_value: The power for ``pool_type="lp"``.
    count_include_pad: Whether an average counts the padding as zeros, as it does by default.
    layout: The order of the axes, such as ``"NCHW"`` or ``"NHWC"``; by default the channels come second.
    output_size: The spatial size to give: one number, or one for each axis.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def quantized_reshape(data: Symbol | None=None, min_data: Symbol | None=None, max_data: Symbol | None=None, shape: ShapeLike | None=(), reverse: bool | int | None=False, target_shape: ShapeLike | None=(), keep_highest: bool | int | None=False, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """``Reshape``, in the same range.

Args:
    data: The input.
    min_data, max_data: The range of floats that the data spans, each an array of one element.
    shape, reverse, target_shape, keep_highest: As for the operator on floats.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def quantized_rnn(data: Symbol | None=None, parameters: Symbol | None=None, state: Symbol | None=None, state_cell: Symbol | None=None, data_scale: Symbol | None=None, data_shift: Symbol | None=None, state_size: int | None=None, num_layers: int | None=None, bidirectional: bool | int | None=False, mode: str | None=None, p: Number | None=0.0, state_outputs: bool | int | None=False, projection_size: int | None=None, lstm_state_clip_min: Number | None=None, lstm_state_clip_max: Number | None=None, lstm_state_clip_nan: bool | int | None=False, use_sequence_length: bool | int | None=False, quantized: bool | int | None=True, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """An LSTM for prediction, in float32, on what ``quantize_asym`` gave. ``quantized`` is a mark that files have.

Args:
    data: The input.
    parameters: All weights and then all biases, in one vector.
    state, state_cell: The first hidden state and, for an LSTM, the first memory.
    data_scale, data_shift: What ``quantize_asym`` multiplied the data by, and added.
    state_size: The number of hidden units. Required.
    num_layers: The number of stacked layers. Required.
    bidirectional: Whether each layer also reads backwards, and joins both outputs.
    mode: The kind of cell.
        One of 'rnn_relu', 'rnn_tanh', 'lstm', 'gru'. Required.
    p: The dropout rate between layers, in training.
    state_outputs: Whether the last states are further outputs.
    projection_size: The size to which an LSTM projects its hidden state.
    lstm_state_clip_min, lstm_state_clip_max: The limits of an LSTM's memory at each step.
    lstm_state_clip_nan: Whether that clipping also replaces NaN.
    use_sequence_length: Whether ``sequence_length`` is given. Without it, every sequence has all the steps.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def quantized_transpose(data: Symbol | None=None, min_data: Symbol | None=None, max_data: Symbol | None=None, axes: ShapeLike | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """``transpose``, in the same range.

Args:
    data: The input.
    min_data, max_data: The range of floats that the data spans, each an array of one element.
    axes: The new order of the axes.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def rand_zipfian(true_classes: object, num_sampled: int, range_max: int, ctx: Context | None=None, *, device: Context | None=None) -> tuple[Symbol, Symbol, Symbol]: """Draw classes below ``range_max``, with replacement, each about as often as the inverse of its rank.

Returns them, and how often each of ``true_classes`` and each drawn class is expected in such a draw.

Args:
    num_sampled: How many classes to draw.
    ctx: The device of the result; by default the current context.
    device: Another name for ``ctx``."""
def requantize(data: Symbol | None=None, min_range: Symbol | None=None, max_range: Symbol | None=None, out_type: str | None='int8', min_calib_range: Number | None=None, max_calib_range: Number | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Round quantized sums to 8 bits, over a calibrated range or their own.

Args:
    data: The input.
    min_range, max_range: The range of floats that the data spans, each an array of one element.
    out_type: The result's element type.
        One of 'auto', 'int8', 'uint8'.
    min_calib_range, max_calib_range: The range that calibration found for the result. Only quantized graphs use it.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def round_ste(data: Symbol | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """``round``, through which the gradient passes unchanged.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def sign_ste(data: Symbol | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """``sign``, through which the gradient passes unchanged.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def sldwin_atten_context(score: Symbol | None=None, value: Symbol | None=None, dilation: Symbol | None=None, w: int | None=None, symmetric: bool | int | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """The values in each window, weighted by ``score``.

Args:
    score: Of shape (batch, length, heads, window).
    value: Of shape (batch, length, heads, width).
    dilation: For each head, the step between the keys of a window.
    w: How many keys a window reaches to each side. Required.
    symmetric: Whether a window reaches ahead as well as back. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def sldwin_atten_mask_like(score: Symbol | None=None, dilation: Symbol | None=None, valid_length: Symbol | None=None, w: int | None=None, symmetric: bool | int | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """1 where both a score's query and its key lie within ``valid_length``, and else 0.

Args:
    score: Of shape (batch, length, heads, window).
    dilation: For each head, the step between the keys of a window.
    w: How many keys a window reaches to each side. Required.
    symmetric: Whether a window reaches ahead as well as back. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def sldwin_atten_score(query: Symbol | None=None, key: Symbol | None=None, dilation: Symbol | None=None, w: int | None=None, symmetric: bool | int | None=None, *, out: Symbol | Sequence[Symbol] | None=None, name: str | None=None, **kwargs: object) -> Symbol: """Each query times the keys up to ``w`` steps of its head's ``dilation`` back, and ahead if symmetric.

Args:
    query, key: Of shape (batch, length, heads, width).
    dilation: For each head, the step between the keys of a window.
    w: How many keys a window reaches to each side. Required.
    symmetric: Whether a window reaches ahead as well as back. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
from mxnet._calls.control_flow import while_loop as while_loop
