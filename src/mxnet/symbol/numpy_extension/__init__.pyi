# Written by tools/write_stubs.py.
from collections.abc import Sequence
from mixtape.core.context import Context as __Context, current_context as _current_context
from mixtape.core.dtypes import DTypeLike
from mxnet._types import ArrayLike, Number, ShapeLike
from mxnet.context import Context as _Context
from mxnet.ndarray.utils import to_dlpack_for_write as _to_dlpack_for_write
from mxnet.numpy._symbol import _Symbol
from mxnet.numpy_extension.utils import onp
from mxnet.context import Context as Context
def Custom(*args: _Symbol, spec: object | None=None, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Run the operator that was registered as ``op_type``. Other keyword arguments reach it as strings.

Its auxiliary states follow its arguments.

It works on arrays, on symbols and in hybridized blocks. See ``mx.operator.CustomOp`` for how to write one.

Args:
    *args: The inputs, in the order of the description's ``list_arguments``. They may be given by those names too.
    spec: Internal: it is made from ``op_type`` and the other keyword arguments. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: ``op_type``, the registered name, and the arguments of the description's constructor.

Example:
    >>> class Scale(mx.operator.CustomOp):
    ...     def forward(self, is_train, req, in_data, out_data, aux):
    ...         self.assign(out_data[0], req[0], in_data[0] * self.factor)
    >>> @mx.operator.register("scale_by")
    ... class ScaleProp(mx.operator.CustomOpProp):
    ...     def __init__(self, factor):
    ...         super().__init__()
    ...         self.factor = float(factor)  # it arrives as text
    ...     def create_operator(self, ctx, shapes, dtypes):
    ...         op = Scale()
    ...         op.factor = self.factor
    ...         return op
    >>> mx.nd.Custom(mx.nd.array([1, 2]), op_type="scale_by", factor=3).asnumpy().tolist()
    [3.0, 6.0]"""
Device = _Context
def activation(data: object=..., act_type: object=..., *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Apply the function ``act_type`` to each element. "softrelu" is ``log(1 + exp(x))``.

"relu" is ``max(x, 0)``, "sigmoid" ``1 / (1 + exp(-x))``, and "softsign" ``x / (1 + abs(x))``. The shape stays.

Args:
    data: The input.
    act_type: The function.
        One of 'relu', 'sigmoid', 'tanh', 'softrelu', 'softsign', 'log_sigmoid', 'mish'. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.Activation(mx.nd.array([-2, 0, 3]), act_type="relu").asnumpy().tolist()
    [0.0, 0.0, 3.0]"""
def add_n(*args: _Symbol, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Add any number of arrays of one shape.

Args:
    *args: The inputs, one after another.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.add_n(mx.nd.array([1, 2]), mx.nd.array([10, 20]), mx.nd.array([100, 200])).asnumpy().tolist()
    [111.0, 222.0]"""
def arange_like(data: object=..., start: object=..., step: object=..., repeat: object=..., axis: object=..., *, ctx: __Context | str | None=None, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Numbers from ``start``, ``step`` apart, each ``repeat`` times: in the input's shape, or as long as ``axis``.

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
def batch_dot(lhs: object=..., rhs: object=..., transpose_a: object=..., transpose_b: object=..., forward_stype: object=..., *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Multiply the matrices in the last two axes, pair by pair.

Shapes (..., n, k) and (..., k, m) give (..., n, m).

Args:
    lhs: The left operand.
    rhs: The right operand.
    transpose_a, transpose_b: Whether to transpose the first operand, and the second, before multiplying.
    forward_stype: The result's storage type, where the operands are sparse; by default it follows from theirs.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.batch_dot(mx.nd.ones((8, 2, 3)), mx.nd.ones((8, 5, 3)), transpose_b=True).shape
    (8, 2, 5)
    >>> mx.npx.batch_dot(mx.np.ones((1, 1, 3)), mx.np.ones((1, 3, 1))).tolist()
    [[[3.0]]]"""
def batch_flatten(data: _Symbol | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Merge all dimensions but the first into one.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.Flatten(mx.nd.ones((2, 3, 4))).shape
    (2, 12)"""
def batch_norm(data: object=..., gamma: object=..., beta: object=..., moving_mean: object=..., moving_var: object=..., eps: object=..., momentum: object=..., fix_gamma: object=..., use_global_stats: object=..., output_mean_var: object=..., axis: object=..., cudnn_off: object=..., min_calib_range: object=..., max_calib_range: object=..., *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """``gamma * (data - mean) / sqrt(var + eps) + beta``, for each position along ``axis``.

Training uses the batch's mean and biased variance, and moves ``moving_mean`` and ``moving_var`` towards them,
keeping the share ``momentum``. Prediction and ``use_global_stats`` use the moving ones. ``fix_gamma`` takes gamma
as 1. ``output_mean_var`` adds the mean and ``1 / sqrt(var + eps)`` as outputs, which have no gradient.

The result has the input's shape. The other four inputs are vectors, with an element for each channel.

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
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> x, ones, zeros = mx.nd.array([[1], [5]]), mx.nd.ones(1), mx.nd.zeros(1)
    >>> with mx.autograd.train_mode():
    ...     mx.nd.BatchNorm(x, ones, zeros, zeros.copy(), ones.copy()).round().asnumpy().tolist()
    [[-1.0], [1.0]]"""
def batch_norm_with_relu(data: _Symbol | None=None, gamma: _Symbol | None=None, beta: _Symbol | None=None, moving_mean: _Symbol | None=None, moving_var: _Symbol | None=None, eps: Number | None=0.001, momentum: Number | None=0.9, fix_gamma: bool | int | None=True, use_global_stats: bool | int | None=False, output_mean_var: bool | int | None=False, axis: int | None=1, cudnn_off: bool | int | None=False, min_calib_range: Number | None=None, max_calib_range: Number | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """``BatchNorm``, and then ``relu``.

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
def bipartite_matching(data: _Symbol | None=None, is_ascend: bool | int | None=False, threshold: Number | None=None, topk: int | None=-1, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> list[_Symbol]: """Greedily pair each matrix's rows and columns, at most ``topk`` times, while the score beats ``threshold``.

Returns each row's column and each column's row, or -1. With ``is_ascend``, lower scores are better.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def box_decode(data: _Symbol | None=None, anchors: _Symbol | None=None, std0: Number | None=1.0, std1: Number | None=1.0, std2: Number | None=1.0, std3: Number | None=1.0, clip: Number | None=-1.0, format: str | None='center', *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Corners from regression outputs and anchors, with no gradient. A positive ``clip`` bounds the log of growth.

Args:
    data: The regression outputs, of shape (batch, anchors, 4).
    anchors: The reference boxes, along the last axis.
    std0, std1, std2, std3: What its x, y, width and height are multiplied by.
    format: "corner" for (left, top, right, bottom), or "center" for (x, y, width, height).
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def box_encode(samples: _Symbol | None=None, matches: _Symbol | None=None, anchors: _Symbol | None=None, refs: _Symbol | None=None, means: _Symbol | None=None, stds: _Symbol | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> list[_Symbol]: """Standardized regression targets from anchors to their matches in ``refs``, and the mask of positive samples.

Args:
    samples: For each anchor, 1 if it is positive, of shape (batch, anchors).
    matches: For each anchor, the row of ``refs`` that it is matched to.
    anchors: The reference boxes, along the last axis.
    refs: The true boxes' corners, of shape (batch, objects, 4).
    means, stds: Four numbers each: what the targets lose, and are then divided by.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def box_iou(lhs: _Symbol | None=None, rhs: _Symbol | None=None, format: str | None='corner', *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """The intersection over union of every box in ``lhs`` with every box in ``rhs``. It has no gradient.

Args:
    lhs: The left operand.
    rhs: The right operand.
    format: "corner" for (left, top, right, bottom), or "center" for (x, y, width, height).
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def box_nms(data: _Symbol | None=None, overlap_thresh: Number | None=0.5, valid_thresh: Number | None=0.0, topk: int | None=-1, coord_start: int | None=2, score_index: int | None=1, id_index: int | None=-1, background_id: int | None=-1, force_suppress: bool | int | None=False, in_format: str | None='corner', out_format: str | None='corner', *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Sort each list of detections by score, drop those that a better one overlaps, and fill up with rows of -1.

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
def broadcast_greater(lhs: _Symbol | None=None, rhs: _Symbol | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """``lhs > rhs``, elementwise, with broadcasting.

The shapes are lined up from the right, and an axis of size 1 is repeated to match the other operand's. Both operands
have one type, which is the result's too; true and false are 1 and 0.

Args:
    lhs: The left operand.
    rhs: The right operand.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.broadcast_greater(mx.nd.array([[2], [8]]), mx.nd.array([[2, 4]])).asnumpy().tolist()
    [[0.0, 0.0], [1.0, 1.0]]"""
def broadcast_like(lhs: _Symbol | None=None, rhs: _Symbol | None=None, lhs_axes: ShapeLike | None=None, rhs_axes: ShapeLike | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Broadcast ``lhs`` to the shape of ``rhs``, or only its ``lhs_axes`` to the sizes of ``rhs_axes``.

Args:
    lhs: The array to repeat along its axes of size 1.
    rhs: The array whose shape is followed. Its values play no part.
    lhs_axes, rhs_axes: Pairs of axes: each of the first gets the size of the second.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.broadcast_like(mx.nd.array([[1], [2]]), mx.nd.ones((2, 2))).asnumpy().tolist()
    [[1.0, 1.0], [2.0, 2.0]]"""
def cast(data: _Symbol | None=None, dtype: DTypeLike | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Convert the elements to ``dtype``.

A float loses its fraction when it becomes an integer. The shape stays.

Args:
    data: The input.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.cast(mx.nd.array([1.75, -2.5]), dtype="int32").asnumpy().tolist()
    [1, -2]"""
from mxnet._calls.control_flow import cond as cond
def constraint_check(input: object=..., msg: object=..., *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """True if every element is; otherwise it raises ``msg`` as a ValueError.

Args:
    input: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def contrib_calibrate_entropy(hist: _Symbol | None=None, hist_edges: _Symbol | None=None, num_quantized_bins: int | None=255, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> list[_Symbol]: """The magnitude at which to clip, and the KL divergence that ``num_quantized_bins`` levels then cause.

``hist`` has the counts of an odd number of bins around zero, which ``hist_edges`` bound.

Args:
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def contrib_quantize(data: _Symbol | None=None, min_range: _Symbol | None=None, max_range: _Symbol | None=None, out_type: str | None='uint8', *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> list[_Symbol]: """Round floats in a given range to 8 bits, and return them with the range that they stand for.

Args:
    data: The input.
    min_range, max_range: The range of floats that the data spans, each an array of one element.
    out_type: The result's element type.
        One of 'int8', 'uint8'.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def contrib_quantize_v2(data: _Symbol | None=None, out_type: str | None='int8', min_calib_range: Number | None=None, max_calib_range: Number | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> list[_Symbol]: """Round floats to 8 bits, over a calibrated range or their own. Data that has 8 bits keeps its integers.

"auto" gives ``uint8`` from zero up if the calibrated range has no negative part, and else ``int8``.

Args:
    data: The input.
    out_type: The result's element type.
        One of 'auto', 'int8', 'uint8'.
    min_calib_range, max_calib_range: The range that calibration found for the result. Only quantized graphs use it.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
from mxnet.numpy_extension import control_flow as control_flow
def convolution(data: object=..., weight: object=..., bias: object=..., kernel: object=..., stride: object=..., dilate: object=..., pad: object=..., num_filter: object=..., num_group: object=..., workspace: object=..., no_bias: object=..., cudnn_tune: object=..., cudnn_off: object=..., layout: object=..., *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Correlate ``data`` with ``num_filter`` filters over one, two or three axes, and add ``bias``.

The weight has shape ``(num_filter, channels / num_group, *kernel)``, with its channels last if the layout's are.

Along each spatial axis, a size ``n`` becomes ``(n + 2 * pad - dilate * (kernel - 1) - 1) // stride + 1``.

Args:
    data: A batch of shape (batch, channels, *spatial), unless ``layout`` says otherwise.
    weight: The filters.
    bias: What is added to each output channel; a vector.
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
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> images, filters = mx.nd.ones((1, 3, 8, 8)), mx.nd.ones((4, 3, 3, 3))
    >>> y = mx.nd.Convolution(images, filters, kernel=(3, 3), num_filter=4, no_bias=True)
    >>> y.shape, float(y[0, 0, 0, 0].asscalar())
    ((1, 4, 6, 6), 27.0)"""
from mxnet.context import cpu as cpu
from mxnet.context import cpu_pinned as cpu_pinned
from mxnet.context import cpu_shared as cpu_shared
def ctc_loss(data: _Symbol | None=None, label: _Symbol | None=None, data_lengths: _Symbol | None=None, label_lengths: _Symbol | None=None, use_data_lengths: bool | int | None=False, use_label_lengths: bool | int | None=False, blank_label: str | None='first', *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Each label sequence's negative log likelihood, given scores of shape (time, batch, classes) before softmax.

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
from mixtape.core.context import current_context as current_context
current_device = _current_context
def deconvolution(data: object=..., weight: object=..., bias: object=..., kernel: object=..., stride: object=..., dilate: object=..., pad: object=..., adj: object=..., target_shape: object=..., num_filter: object=..., num_group: object=..., workspace: object=..., no_bias: object=..., cudnn_tune: object=..., cudnn_off: object=..., layout: object=..., *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """The transpose of ``Convolution``, with a weight of shape ``(channels, num_filter / num_group, *kernel)``.

``pad`` is cut from both ends of the result and ``adj`` is given back at the far end. ``target_shape`` sets both.

Along each spatial axis, a size ``n`` becomes ``(n - 1) * stride - 2 * pad + dilate * (kernel - 1) + 1 + adj``.

Args:
    data: A batch of shape (batch, channels, *spatial), unless ``layout`` says otherwise.
    weight: The filters.
    bias: What is added to each output channel; a vector.
    kernel: The window's size along each spatial axis, such as ``(3, 3)``. Required.
    stride: How far apart the input's elements land along each spatial axis; 1 by default.
    dilate: The step between a window's taps along each spatial axis; 1 by default.
    pad: What is cut from both ends of each spatial axis.
    adj: What is added at the far end of each spatial axis.
    target_shape: The result's spatial size.
    num_filter: The number of output channels. Required.
    num_group: Into how many groups the channels fall, each of which has its own filters.
    workspace: A tuning hint, which changes nothing.
    no_bias: Whether to do without ``bias``.
    cudnn_tune, cudnn_off: A tuning hint, which changes nothing.
    layout: The order of the axes, such as ``"NCHW"`` or ``"NHWC"``; by default the channels come second.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> images, filters = mx.nd.ones((1, 3, 4, 4)), mx.nd.ones((3, 5, 2, 2))
    >>> mx.nd.Deconvolution(images, filters, kernel=(2, 2), stride=(2, 2), num_filter=5).shape
    (1, 5, 8, 8)"""
def deformable_convolution(data: _Symbol | None=None, offset: _Symbol | None=None, weight: _Symbol | None=None, bias: _Symbol | None=None, kernel: ShapeLike | None=None, stride: ShapeLike | None=(), dilate: ShapeLike | None=(), pad: ShapeLike | None=(), num_filter: int | None=None, num_group: int | None=1, num_deformable_group: int | None=1, workspace: int | None=1024, no_bias: bool | int | None=False, layout: str | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """A 2-D convolution in which ``offset`` moves each tap of each deformable group down and across.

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
def digamma(data: _Symbol | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """The derivative of ``gammaln``.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def dropout(data: _Symbol | None=None, p: Number | None=0.5, mode: str | None='training', axes: ShapeLike | None=(), cudnn_off: bool | int | None=False, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """In training, or "always", zero each element with probability ``p`` and scale the rest by ``1 / (1 - p)``.

All positions along ``axes`` share one choice.

Otherwise the result is the input, so its mean is the same in both modes.

Args:
    data: The input.
    p: The share of the elements to drop.
    mode: When to drop.
        One of 'training', 'always'.
    axes: The axes along which the mask is broadcast, such as ``(2, 3)`` to drop whole channels of images.
    cudnn_off: A tuning hint, which changes nothing.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.Dropout(mx.nd.ones(2), p=0.5).asnumpy().tolist()  # not in training
    [1.0, 1.0]
    >>> with mx.autograd.train_mode():
    ...     sorted(set(mx.nd.Dropout(mx.nd.ones(200), p=0.5).asnumpy().tolist()))
    [0.0, 2.0]"""
def embedding(data: _Symbol | None=None, weight: _Symbol | None=None, input_dim: int | None=None, output_dim: int | None=None, dtype: DTypeLike | None=..., sparse_grad: bool | int | None=False, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """The rows of ``weight`` that ``data`` names. Indices out of range are clipped.

With ``sparse_grad``, the weight's gradient is ``row_sparse``. ``dtype`` types a weight that a symbol creates.

The result has the shape ``(*data.shape, output_dim)``.

Args:
    data: The indices, of any shape and type.
    weight: The table, of shape (input_dim, output_dim).
    input_dim: The number of rows in the table: one more than the largest index. Required.
    output_dim: The length of each row of the table. Required.
    dtype: The type of the table, where a symbol creates it.
    sparse_grad: Whether the table's gradient is ``row_sparse``, and holds only the rows that were used.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> table = mx.nd.array([[0, 1], [2, 3], [4, 5]])
    >>> mx.nd.Embedding(mx.nd.array([2, 0]), table, input_dim=3, output_dim=2).asnumpy().tolist()
    [[4.0, 5.0], [0.0, 1.0]]"""
def erf(data: _Symbol | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """The error function.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def erfinv(data: _Symbol | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """The inverse error function.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
from mxnet._calls.control_flow import foreach as foreach
def from_dlpack(dlpack: object) -> _Symbol: """Make an array that shares the memory of a DLPack capsule, or of an object with ``__dlpack__``.

Args:
    dlpack: A DLPack capsule, or an object with ``__dlpack__``."""
def from_numpy(ndarray: onp.ndarray, zero_copy: bool=True) -> _Symbol: """Make an array with a NumPy array's dtype. With ``zero_copy`` it takes the memory over, leaving it read-only.

Args:
    ndarray: The NumPy array."""
def fully_connected(x: ArrayLike | None=None, weight: ArrayLike | None=None, bias: ArrayLike | None=None, num_hidden: int | None=None, no_bias: bool | None=None, flatten: bool=True, **kwargs: object) -> _Symbol: """``x @ weight.T + bias``. With ``no_bias``, the default in the 2.0 dialect, a bias that is given goes unused.

Args:
    x: The input: an array, or anything that ``np.array`` takes.
    weight, bias: The weights, of shape (num_hidden, features), and the vector that is added.
    num_hidden: The number of output features.
    flatten: Whether all axes but the first are the features, and not just the last.
    **kwargs: Further arguments of the operator, such as ``name``."""
def gamma(data: _Symbol | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """The gamma function.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def gammaln(data: _Symbol | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """The logarithm of the gamma function's magnitude.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.gammaln(mx.nd.array([5])).exp().round().asnumpy().tolist()  # 4!
    [24.0]"""
def gather_nd(data: _Symbol | None=None, indices: _Symbol | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """``data[indices[0], indices[1], ...]``.

Indices of shape (m, ...) index the first m axes, and the result has the shape
``indices.shape[1:] + data.shape[m:]``.

Args:
    data: The input.
    indices: A row of coordinates for each indexed axis.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.gather_nd(mx.nd.array([[1, 2], [3, 4]]), mx.nd.array([[1, 0], [0, 1]])).asnumpy().tolist()
    [3.0, 2.0]"""
from mxnet.util import get_cuda_compute_capability as get_cuda_compute_capability
from mxnet.context import gpu as gpu
from mxnet.context import gpu_memory_info as gpu_memory_info
def group_norm(data: object=..., gamma: object=..., beta: object=..., num_groups: object=..., eps: object=..., output_mean_var: object=..., *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Normalize each group of channels of each sample. ``gamma`` and ``beta`` are for each group or each channel.

``output_mean_var`` adds the mean and ``sqrt(var + eps)`` as outputs, which have no gradient.

Args:
    data: The input.
    gamma, beta: The learned scale and shift.
    num_groups: The number of groups, which must divide the channels.
    eps: What is added under the square root, to keep it from zero.
    output_mean_var: Whether the statistics are further outputs.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
from mxnet.symbol.numpy_extension import image as image
def index_add(a: _Symbol | None=None, ind: _Symbol | None=None, val: _Symbol | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """A copy with ``val`` added at ``[ind[0], ind[1], ...]``, as often as an index comes.

Args:
    a: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def index_update(a: _Symbol | None=None, ind: _Symbol | None=None, val: _Symbol | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """A copy with ``val`` at ``[ind[0], ind[1], ...]``.

Args:
    a: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def instance_norm(data: _Symbol | None=None, gamma: _Symbol | None=None, beta: _Symbol | None=None, eps: Number | None=0.001, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Normalize each channel of each sample over space, then scale by ``gamma`` and shift by ``beta``.

Args:
    data: The input.
    gamma, beta: The learned scale and shift.
    eps: What is added under the square root, to keep it from zero.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def interleaved_matmul_encdec_qk(queries: _Symbol | None=None, keys_values: _Symbol | None=None, heads: int | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Scaled products of queries with the keys in ``keys_values``, of shape (length, batch, heads * 2 * width).

Args:
    queries: Of shape (queries, batch, heads * width).
    heads: The number of attention heads. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def interleaved_matmul_encdec_valatt(keys_values: _Symbol | None=None, attention: _Symbol | None=None, heads: int | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """The values in ``keys_values`` weighted by ``attention``, in shape (queries, batch, heads * width).

Args:
    heads: The number of attention heads. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def interleaved_matmul_selfatt_qk(queries_keys_values: _Symbol | None=None, heads: int | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Scaled query-key products, from (length, batch, heads * 3 * width) to (batch * heads, length, length).

Args:
    queries_keys_values: For each head, its query, key and value side by side.
    heads: The number of attention heads. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def interleaved_matmul_selfatt_valatt(queries_keys_values: _Symbol | None=None, attention: _Symbol | None=None, heads: int | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """The values weighted by ``attention``, in shape (length, batch, heads * width).

Args:
    queries_keys_values: For each head, its query, key and value side by side.
    heads: The number of attention heads. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def intgemm_fully_connected(data: _Symbol | None=None, weight: _Symbol | None=None, scaling: _Symbol | None=None, bias: _Symbol | None=None, num_hidden: int | None=None, no_bias: bool | int | None=False, flatten: bool | int | None=True, out_type: str | None='float32', *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """``data @ weight.T * scaling + bias``. Float data is first rounded to ``int8`` by its own largest magnitude.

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
def intgemm_maxabsolute(data: _Symbol | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """The largest magnitude.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def intgemm_prepare_data(data: _Symbol | None=None, maxabs: _Symbol | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Round to ``int8``, with ``maxabs`` becoming 127.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def intgemm_prepare_weight(weight: _Symbol | None=None, maxabs: _Symbol | None=None, already_quantized: bool | int | None=False, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Make a weight for ``intgemm_fully_connected``, of floats or of what ``intgemm_prepare_data`` gave.

Args:
    weight: The learned weights.
    maxabs: The magnitude that becomes 127.
    already_quantized: Whether the weight is ``int8`` already.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def intgemm_take_weight(weight: _Symbol | None=None, indices: _Symbol | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Keep some of a prepared weight's output units.

Args:
    weight: The learned weights.
    indices: The units to keep.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
from mxnet.util import is_np_array as is_np_array
from mxnet.util import is_np_default_dtype as is_np_default_dtype
from mxnet.util import is_np_shape as is_np_shape
def layer_norm(data: _Symbol | None=None, gamma: _Symbol | None=None, beta: _Symbol | None=None, axis: int | None=-1, eps: Number | None=1e-05, output_mean_var: bool | int | None=False, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """``gamma * (data - mean) / sqrt(var + eps) + beta``, with the mean and variance taken along ``axis``.

``output_mean_var`` adds the mean and ``sqrt(var + eps)`` as outputs, which have no gradient.

Args:
    data: The input.
    gamma, beta: The learned scale and shift.
    axis: The axis to standardize along.
    eps: What is added under the square root, to keep it from zero.
    output_mean_var: Whether the statistics are further outputs.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def leaky_relu(data: _Symbol | None=None, gamma: _Symbol | None=None, act_type: str | None='leaky', slope: Number | None=0.25, lower_bound: Number | None=0.125, upper_bound: Number | None=0.334, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """A rectifier that lets something through below zero.

There, "leaky" is ``slope * x``, "elu" is ``slope * (exp(x) - 1)``, and "prelu" is ``gamma * x`` with a gamma for
each channel. "rrelu" draws each slope between the bounds in training, and takes their middle in prediction.

Args:
    data: The input.
    gamma: For "prelu", the learned slopes: one for each position along axis 1, or along axes 0 and 1.
    act_type: The function.
        One of 'leaky', 'prelu', 'rrelu', 'elu', 'selu', 'gelu', 'gelu_erf', 'gelu_tanh'.
    slope: The factor below zero, for "leaky" and "elu".
    lower_bound, upper_bound: The range of the slopes for "rrelu".
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.LeakyReLU(mx.nd.array([-2, 3]), slope=0.5).asnumpy().tolist()
    [-1.0, 3.0]"""
from mxnet.numpy_extension.utils import load as load
def log_softmax(data: object=..., axis: object=..., temperature: object=..., dtype: object=..., use_length: object=..., *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """The logarithm of ``softmax``, computed without overflow.

Args:
    data: The input.
    axis: The axis to work along; a negative one counts from the last.
    temperature: What the input is divided by first; 1 by default.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    use_length: Whether to insist on ``length``, which only ``softmax`` takes.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def masked_log_softmax(data: _Symbol | None=None, mask: _Symbol | None=None, axis: int | None=-1, temperature: Number | None=None, normalize: bool | int | None=True, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """``log_softmax`` over the positions where ``mask``, which broadcasts, is true. The others get ``-inf``.

Args:
    data: The input.
    axis: The axis to work along; a negative one counts from the last.
    temperature: What the input is divided by first; 1 by default.
    normalize: Whether to subtract the maximum first. The result is the same.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def masked_softmax(data: _Symbol | None=None, mask: _Symbol | None=None, axis: int | None=-1, temperature: Number | None=None, normalize: bool | int | None=True, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """``softmax`` over the positions where ``mask``, which broadcasts, is true. The others get 0.

Args:
    data: The input.
    axis: The axis to work along; a negative one counts from the last.
    temperature: What the input is divided by first; 1 by default.
    normalize: Whether to subtract the maximum first. The result is the same.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def modulated_deformable_convolution(data: _Symbol | None=None, offset: _Symbol | None=None, mask: _Symbol | None=None, weight: _Symbol | None=None, bias: _Symbol | None=None, kernel: ShapeLike | None=None, stride: ShapeLike | None=(), dilate: ShapeLike | None=(), pad: ShapeLike | None=(), num_filter: int | None=None, num_group: int | None=1, num_deformable_group: int | None=1, workspace: int | None=1024, no_bias: bool | int | None=False, im2col_step: int | None=64, layout: str | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """``DeformableConvolution`` in which ``mask`` also scales each tap.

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
def multibox_detection(cls_prob: _Symbol | None=None, loc_pred: _Symbol | None=None, anchor: _Symbol | None=None, clip: bool | int | None=True, threshold: Number | None=0.01, background_id: int | None=0, nms_threshold: Number | None=0.5, force_suppress: bool | int | None=False, variances: Number | Sequence[Number] | None=(0.1, 0.1, 0.2, 0.2), nms_topk: int | None=-1, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Rows of class, score and corners, best first. Class -1 marks a row that is suppressed or unused.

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
def multibox_prior(data: _Symbol | None=None, sizes: Number | Sequence[Number] | None=(1.0,), ratios: Number | Sequence[Number] | None=(1.0,), clip: bool | int | None=False, steps: Number | Sequence[Number] | None=(-1.0, -1.0), offsets: Number | Sequence[Number] | None=(0.5, 0.5), *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Anchors around each pixel, in shares of the image: each size at the first ratio, then the other ratios.

Args:
    data: A feature map, of which only the height and width matter.
    sizes, ratios: The anchors' sides, as shares of the image, and their widths over their heights.
    clip: Whether to keep corners within [0, 1].
    steps: The distance between anchors, down and across; by default, one pixel of the map.
    offsets: Where in its step an anchor's centre lies, down and across.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def multibox_target(anchor: _Symbol | None=None, label: _Symbol | None=None, cls_pred: _Symbol | None=None, overlap_threshold: Number | None=0.5, ignore_label: Number | None=-1.0, negative_mining_ratio: Number | None=-1.0, negative_mining_thresh: Number | None=0.5, minimum_negative_samples: int | None=0, variances: Number | Sequence[Number] | None=(0.1, 0.1, 0.2, 0.2), *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> list[_Symbol]: """Each anchor's regression target, its mask, and its class, with 0 for background.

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
def nonzero(x: object=..., *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """The indices of the elements that are not zero, a row for each.

Args:
    x: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def norm(data: _Symbol | None=None, ord: int | None=2, axis: ShapeLike | None=None, out_dtype: DTypeLike | None=None, keepdims: bool | int | None=False, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """The L1 or L2 norm of the elements along ``axis``, by default of all.

That is ``sum(abs(x))``, or ``sqrt(sum(x ** 2))``.

Args:
    data: The input.
    ord: Which norm.
        One of 1, 2.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    out_dtype: The result's type; by default the input's.
    keepdims: Whether each reduced axis stays, with size 1.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.norm(mx.nd.array([[3, 4], [6, 8]]), axis=1).asnumpy().tolist()
    [5.0, 10.0]"""
from mixtape.core.gpus import num_gpus as num_gpus
def one_hot(indices: object=..., depth: object=..., on_value: object=..., off_value: object=..., dtype: object=..., *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """A new last axis of size ``depth``, with ``on_value`` at each index that is in range.

Args:
    indices: The classes, in any shape.
    depth: The number of classes. Required.
    on_value, off_value: The value at an index, and everywhere else.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.one_hot(mx.nd.array([2, 0]), 3).asnumpy().tolist()
    [[0.0, 0.0, 1.0], [1.0, 0.0, 0.0]]"""
def pad(data: _Symbol | None=None, mode: str | None=None, pad_width: ShapeLike | None=None, constant_value: Number | None=0.0, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Pad each axis by two numbers of ``pad_width``, before and after. Only ``constant`` can pad the first two.

Args:
    data: The input.
    mode: What fills the padding: a number, the nearest element, or a mirror image without the edge itself.
        One of 'constant', 'edge', 'reflect'. Required.
    pad_width: Before and after for axis 0, then for axis 1, and so on. Required.
    constant_value: The number for "constant".
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> x = mx.nd.array([[[[1, 2]]]])
    >>> mx.nd.pad(x, mode="edge", pad_width=(0, 0, 0, 0, 0, 0, 1, 2)).asnumpy().tolist()
    [[[[1.0, 1.0, 2.0, 2.0, 2.0]]]]"""
def pick(data: object=..., index: object=..., axis: object=..., keepdims: object=..., mode: object=..., *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """One element from each line along ``axis``. ``index`` has the shape of ``data`` without that axis.

For a matrix and ``axis=1``, element ``i`` of the result is ``data[i, index[i]]``.

Args:
    data: The input.
    index: The position to take from each line.
    axis: The axis to work along; a negative one counts from the last.
    keepdims: Whether each reduced axis stays, with size 1.
    mode: What becomes of an index that is out of range.
        One of 'clip', 'wrap'.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.pick(mx.nd.array([[1, 2], [3, 4]]), mx.nd.array([1, 0])).asnumpy().tolist()
    [2.0, 3.0]"""
def pooling(data: object=..., kernel: object=..., pool_type: object=..., global_pool: object=..., cudnn_off: object=..., pooling_convention: object=..., stride: object=..., pad: object=..., p_value: object=..., count_include_pad: object=..., layout: object=..., output_size: object=..., *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Reduce each window, or with ``global_pool`` all of space, to its maximum, average, sum or ``p_value``-norm.

"valid" keeps the windows that fit, "full" also a last one that sticks out, and "same" one for each stride.
With ``output_size``, the windows are chosen so as to give that size.

With "valid", a size ``n`` becomes ``(n + 2 * pad - kernel) // stride + 1``.

Args:
    data: A batch of shape (batch, channels, *spatial).
    kernel: The window's size along each spatial axis, such as ``(3, 3)``.
    pool_type: How a window is reduced.
        One of 'max', 'avg', 'sum', 'lp'.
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
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> x = mx.nd.arange(8).reshape((1, 1, 2, 4))
    >>> mx.nd.Pooling(x, kernel=(2, 2), stride=(2, 2), pool_type="max").asnumpy().tolist()
    [[[[5.0, 7.0]]]]"""
def quantized_act(data: _Symbol | None=None, min_data: _Symbol | None=None, max_data: _Symbol | None=None, act_type: str | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> list[_Symbol]: """ReLU, in the same range.

Args:
    data: The input.
    min_data, max_data: The range of floats that the data spans, each an array of one element.
    act_type: The activation.
        One of 'relu'. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def quantized_conv(data: _Symbol | None=None, weight: _Symbol | None=None, bias: _Symbol | None=None, min_data: _Symbol | None=None, max_data: _Symbol | None=None, min_weight: _Symbol | None=None, max_weight: _Symbol | None=None, min_bias: _Symbol | None=None, max_bias: _Symbol | None=None, kernel: ShapeLike | None=None, stride: ShapeLike | None=(), dilate: ShapeLike | None=(), pad: ShapeLike | None=(), num_filter: int | None=None, num_group: int | None=1, workspace: int | None=1024, no_bias: bool | int | None=False, cudnn_tune: str | None=None, cudnn_off: bool | int | None=False, layout: str | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> list[_Symbol]: """``Convolution`` on 8 bits, giving ``int32``.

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
def quantized_elemwise_add(lhs: _Symbol | None=None, rhs: _Symbol | None=None, lhs_min: _Symbol | None=None, lhs_max: _Symbol | None=None, rhs_min: _Symbol | None=None, rhs_max: _Symbol | None=None, min_calib_range: Number | None=None, max_calib_range: Number | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> list[_Symbol]: """The sum: in 8 bits over a calibrated range, and otherwise as ``int32`` over any that it could have.

Args:
    lhs: The left operand.
    rhs: The right operand.
    lhs_min, lhs_max, rhs_min, rhs_max: The range of floats that each operand spans.
    min_calib_range, max_calib_range: The range that calibration found for the result. Only quantized graphs use it.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def quantized_elemwise_mul(lhs: _Symbol | None=None, rhs: _Symbol | None=None, lhs_min: _Symbol | None=None, lhs_max: _Symbol | None=None, rhs_min: _Symbol | None=None, rhs_max: _Symbol | None=None, min_calib_range: Number | None=None, max_calib_range: Number | None=None, enable_float_output: bool | int | None=False, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> list[_Symbol]: """The product: as floats if asked, as ``int8`` over a calibrated range, and otherwise as ``int32``.

Args:
    lhs: The left operand.
    rhs: The right operand.
    lhs_min, lhs_max, rhs_min, rhs_max: The range of floats that each operand spans.
    min_calib_range, max_calib_range: The range that calibration found for the result. Only quantized graphs use it.
    enable_float_output: Whether the result is float32.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def quantized_embedding(data: _Symbol | None=None, weight: _Symbol | None=None, min_weight: _Symbol | None=None, max_weight: _Symbol | None=None, input_dim: int | None=None, output_dim: int | None=None, dtype: str | None='float32', sparse_grad: bool | int | None=False, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> list[_Symbol]: """Rows of a quantized table, in its range. ``dtype`` and ``sparse_grad`` describe the table that it came from.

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
def quantized_flatten(data: _Symbol | None=None, min_data: _Symbol | None=None, max_data: _Symbol | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> list[_Symbol]: """``Flatten``, in the same range.

Args:
    data: The input.
    min_data, max_data: The range of floats that the data spans, each an array of one element.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def quantized_fully_connected(data: _Symbol | None=None, weight: _Symbol | None=None, bias: _Symbol | None=None, min_data: _Symbol | None=None, max_data: _Symbol | None=None, min_weight: _Symbol | None=None, max_weight: _Symbol | None=None, min_bias: _Symbol | None=None, max_bias: _Symbol | None=None, num_hidden: int | None=None, no_bias: bool | int | None=False, flatten: bool | int | None=True, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> list[_Symbol]: """``FullyConnected`` on 8 bits, giving ``int32``.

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
def quantized_pooling(data: _Symbol | None=None, min_data: _Symbol | None=None, max_data: _Symbol | None=None, kernel: ShapeLike | None=(), pool_type: str | None='max', global_pool: bool | int | None=False, cudnn_off: bool | int | None=False, pooling_convention: str | None='valid', stride: ShapeLike | None=(), pad: ShapeLike | None=(), p_value: int | None=None, count_include_pad: bool | int | None=None, layout: str | None=None, output_size: ShapeLike | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> list[_Symbol]: """``Pooling`` of the integers, in the same range. For an average with padding, that grows to hold zero.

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
def quantized_reshape(data: _Symbol | None=None, min_data: _Symbol | None=None, max_data: _Symbol | None=None, newshape: ShapeLike | None=None, reverse: bool | int | None=False, order: str | None='C', *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> list[_Symbol]: """``npx.reshape``, in the same range.

Args:
    data: The input.
    min_data, max_data: The range of floats that the data spans, each an array of one element.
    newshape: As for the operator on floats. Required.
    reverse: As for the operator on floats.
    order: As for the operator on floats.
        One of 'C', 'F'.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def quantized_transpose(data: _Symbol | None=None, min_data: _Symbol | None=None, max_data: _Symbol | None=None, axes: ShapeLike | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> list[_Symbol]: """``transpose``, in the same range.

Args:
    data: The input.
    min_data, max_data: The range of floats that the data spans, each an array of one element.
    axes: The new order of the axes.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
from mxnet.symbol.numpy_extension import random as random
def relu(data: _Symbol | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """``max(x, 0)``.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.relu(mx.nd.array([-2, 3])).asnumpy().tolist()
    [0.0, 3.0]
    >>> mx.npx.relu(mx.np.array([-2, 3])).tolist()
    [0.0, 3.0]"""
def requantize(data: _Symbol | None=None, min_range: _Symbol | None=None, max_range: _Symbol | None=None, out_type: str | None='int8', min_calib_range: Number | None=None, max_calib_range: Number | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> list[_Symbol]: """Round quantized sums to 8 bits, over a calibrated range or their own.

Args:
    data: The input.
    min_range, max_range: The range of floats that the data spans, each an array of one element.
    out_type: The result's element type.
        One of 'auto', 'int8', 'uint8'.
    min_calib_range, max_calib_range: The range that calibration found for the result. Only quantized graphs use it.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
from mxnet.util import reset_np as reset_np
def reshape(a: _Symbol | None=None, newshape: ShapeLike | None=None, reverse: bool | int | None=False, order: str | None='C', *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Give the same elements another shape.

In ``newshape``, -1 takes what is left, -2 copies a dimension, -3 drops one of size 1, -4 copies all that remain,
-5 merges two, and -6 splits one into the next two numbers. With ``reverse`` the codes are matched from the right.

Args:
    a: The input.
    order: The order in which elements are counted, with the last axis fastest.
        One of 'C', 'F'.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def reshape_like(lhs: _Symbol | None=None, rhs: _Symbol | None=None, lhs_begin: int | None=None, lhs_end: int | None=None, rhs_begin: int | None=None, rhs_end: int | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Give ``lhs`` the shape of ``rhs``, or replace a range of its dimensions with a range of those.

Args:
    lhs: The left operand.
    rhs: The right operand.
    lhs_begin, lhs_end: The range of the dimensions of ``lhs`` to replace; by default all.
    rhs_begin, rhs_end: The range of the dimensions of ``rhs`` that replace them; by default all.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def rnn(data: object=..., parameters: object=..., state: object=..., state_cell: object=..., sequence_length: object=..., state_size: object=..., num_layers: object=..., bidirectional: object=..., mode: object=..., p: object=..., state_outputs: object=..., projection_size: object=..., lstm_state_clip_min: object=..., lstm_state_clip_max: object=..., lstm_state_clip_nan: object=..., use_sequence_length: object=..., *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Run a stack of recurrent layers over ``data`` of shape (steps, batch, features), with dropout ``p`` between.

``parameters`` holds every weight and then every bias. States have the shape (layers * directions, batch, size).
With ``use_sequence_length``, each sample stops at its own length, and its later outputs are zero.

Args:
    data: The input.
    parameters: All weights and then all biases, in one vector.
    state, state_cell: The first hidden state and, for an LSTM, the first memory.
    sequence_length: Each sample's number of steps, of shape (batch,).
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
def roi_pooling(data: _Symbol | None=None, rois: _Symbol | None=None, pooled_size: ShapeLike | None=None, spatial_scale: Number | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """The maximum in each of ``pooled_size`` bins of each region, whose corners are scaled and rounded.

Args:
    data: Feature maps of shape (batch, channels, height, width).
    rois: A row for each region: its image's number in the batch, and then its box.
    pooled_size: The number of bins down and across each region. Required.
    spatial_scale: What takes the boxes' coordinates to the feature map's, such as 1 / 16. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def round_ste(data: _Symbol | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """``round``, through which the gradient passes unchanged.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
from mxnet.numpy_extension.utils import save as save
from mxnet.numpy_extension.utils import savez as savez
def scalar_poisson(lam: Number | None=1.0, shape: ShapeLike | None=(1,), dtype: DTypeLike | None=None, *, ctx: __Context | str | None=None, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Samples of the Poisson distribution with rate ``lam``.

Args:
    lam: The rate.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    ctx: The device of the result; by default the current context.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
from mxnet.symbol.numpy_extension.random import seed as seed
def sequence_last(data: _Symbol | None=None, sequence_length: _Symbol | None=None, use_sequence_length: bool | int | None=False, axis: int | None=0, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """The last step of each sequence. Lengths are clipped to between 1 and the number of steps.

Args:
    data: Sequences of shape (steps, batch, ...), or with ``axis=1`` (batch, steps, ...).
    sequence_length: Each sample's number of steps, of shape (batch,).
    use_sequence_length: Whether ``sequence_length`` is given. Without it, every sequence has all the steps.
    axis: The axis of the steps, 0 or 1.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def sequence_mask(data: _Symbol | None=None, sequence_length: _Symbol | None=None, use_sequence_length: bool | int | None=False, value: Number | None=0.0, axis: int | None=0, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Replace the steps past each sequence's length with ``value``.

Args:
    data: Sequences of shape (steps, batch, ...), or with ``axis=1`` (batch, steps, ...).
    sequence_length: Each sample's number of steps, of shape (batch,).
    use_sequence_length: Whether ``sequence_length`` is given. Without it, every sequence has all the steps.
    value: What the padding becomes.
    axis: The axis of the steps, 0 or 1.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> batch, lengths = mx.nd.ones((2, 3)), mx.nd.array([1, 2])
    >>> mx.nd.SequenceMask(batch, lengths, use_sequence_length=True, axis=1).asnumpy().tolist()
    [[1.0, 0.0, 0.0], [1.0, 1.0, 0.0]]"""
def sequence_reverse(data: _Symbol | None=None, sequence_length: _Symbol | None=None, use_sequence_length: bool | int | None=False, axis: int | None=0, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Reverse each sequence. The steps past its length stay where they are.

Args:
    data: Sequences of shape (steps, batch, ...), or with ``axis=1`` (batch, steps, ...).
    sequence_length: Each sample's number of steps, of shape (batch,).
    use_sequence_length: Whether ``sequence_length`` is given. Without it, every sequence has all the steps.
    axis: The axis of the steps, 0 or 1.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
from mxnet.util import set_np as set_np
from mxnet.util import set_np_default_dtype as set_np_default_dtype
def shape_array(data: _Symbol | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """The input's shape, as int64.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def sigmoid(data: _Symbol | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """``1 / (1 + exp(-x))``.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.sigmoid(mx.nd.array([0, 100])).asnumpy().tolist()
    [0.5, 1.0]"""
def sign_ste(data: _Symbol | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """``sign``, through which the gradient passes unchanged.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def sldwin_atten_context(score: _Symbol | None=None, value: _Symbol | None=None, dilation: _Symbol | None=None, w: int | None=None, symmetric: bool | int | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """The values in each window, weighted by ``score``.

Args:
    score: Of shape (batch, length, heads, window).
    value: Of shape (batch, length, heads, width).
    dilation: For each head, the step between the keys of a window.
    w: How many keys a window reaches to each side. Required.
    symmetric: Whether a window reaches ahead as well as back. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def sldwin_atten_mask_like(score: _Symbol | None=None, dilation: _Symbol | None=None, valid_length: _Symbol | None=None, w: int | None=None, symmetric: bool | int | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """1 where both a score's query and its key lie within ``valid_length``, and else 0.

Args:
    score: Of shape (batch, length, heads, window).
    dilation: For each head, the step between the keys of a window.
    w: How many keys a window reaches to each side. Required.
    symmetric: Whether a window reaches ahead as well as back. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def sldwin_atten_score(query: _Symbol | None=None, key: _Symbol | None=None, dilation: _Symbol | None=None, w: int | None=None, symmetric: bool | int | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Each query times the keys up to ``w`` steps of its head's ``dilation`` back, and ahead if symmetric.

Args:
    query, key: Of shape (batch, length, heads, width).
    dilation: For each head, the step between the keys of a window.
    w: How many keys a window reaches to each side. Required.
    symmetric: Whether a window reaches ahead as well as back. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def slice(data: _Symbol | None=None, begin: int | Sequence[int | None] | None=None, end: int | Sequence[int | None] | None=None, step: int | Sequence[int | None] | None=(), *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """``data[begin[0]:end[0]:step[0], begin[1]:end[1]:step[1], ...]``.

Axes that are not named stay whole.

Args:
    data: The input.
    begin, end: A number for each leading axis, or None for Python's default. Required.
    step: A number for each leading axis, or None for Python's default.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> x = mx.nd.array([[1, 2, 3], [4, 5, 6]])
    >>> mx.nd.slice(x, begin=(1, 0), end=(2, None), step=(1, 2)).asnumpy().tolist()
    [[4.0, 6.0]]"""
def slice_channel(data: _Symbol | None=None, num_outputs: int | None=None, axis: int | None=1, squeeze_axis: bool | int | None=False, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> list[_Symbol]: """Split into equal parts along ``axis``, which ``squeeze_axis`` then removes.

The result is a list of the parts, or the part itself if there is one.

Args:
    data: The input.
    num_outputs: The number of parts, which must divide the axis. Required.
    axis: The axis to work along; a negative one counts from the last.
    squeeze_axis: Whether each part loses the axis, which must then have size 1.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> [part.asnumpy().tolist() for part in mx.nd.split(mx.nd.array([[1, 2, 3, 4]]), num_outputs=2)]
    [[[1.0, 2.0]], [[3.0, 4.0]]]"""
def slice_like(data: _Symbol | None=None, shape_like: _Symbol | None=None, axes: ShapeLike | None=(), *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Cut ``axes``, or all, down to the sizes that they have in ``shape_like``.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def smooth_l1(data: _Symbol | None=None, scalar: Number | None=1.0, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """``(scalar * x)**2 / 2`` where ``abs(x) < 1 / scalar**2``, and ``abs(x) - 1 / (2 * scalar**2)`` elsewhere.

Args:
    data: The input.
    scalar: The inverse square root of the magnitude at which the parabola becomes a line.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.smooth_l1(mx.nd.array([0.5, -3]), scalar=1).asnumpy().tolist()
    [0.125, 2.5]"""
def softmax(data: object=..., length: object=..., axis: object=..., temperature: object=..., dtype: object=..., use_length: object=..., *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """``exp(x / temperature)``, scaled to sum to 1 along ``axis``. Positions from ``length`` on get 0.

Args:
    data: The input.
    length: For each line along ``axis``, how many positions count.
    axis: The axis to work along; a negative one counts from the last.
    temperature: What the input is divided by first; 1 by default.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    use_length: Whether to insist on ``length``, which only ``softmax`` takes.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.softmax(mx.nd.array([[0, 0], [1000, 0]])).asnumpy().tolist()
    [[0.5, 0.5], [1.0, 0.0]]"""
def softsign(data: _Symbol | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """``x / (1 + abs(x))``.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def stop_gradient(data: _Symbol | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """A copy of the input, through which the gradient is zero.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> x = mx.nd.array([3])
    >>> x.attach_grad()
    >>> with mx.autograd.record():
    ...     y = x * mx.nd.BlockGrad(x)  # also called stop_gradient
    >>> y.backward()
    >>> y.asnumpy().tolist(), x.grad.asnumpy().tolist()
    ([9.0], [3.0])"""
def sync_batch_norm(data: _Symbol | None=None, gamma: _Symbol | None=None, beta: _Symbol | None=None, moving_mean: _Symbol | None=None, moving_var: _Symbol | None=None, eps: Number | None=0.001, momentum: Number | None=0.9, fix_gamma: bool | int | None=True, use_global_stats: bool | int | None=False, output_mean_var: bool | int | None=False, ndev: int | None=1, key: str | None='', *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """``BatchNorm_v1``, with the statistics of all workers' batches together, or of those of ``ndev`` devices.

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
def tensor_poisson(lam: _Symbol | None=None, shape: ShapeLike | None=(), dtype: DTypeLike | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """For each element of the inputs, ``shape`` samples of the Poisson distribution with rate lam.

Args:
    lam: The rate.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
to_dlpack_for_read = _to_dlpack_for_write
from mxnet.ndarray.utils import to_dlpack_for_write as to_dlpack_for_write
def topk(data: _Symbol | None=None, axis: int | None=-1, k: int | None=1, ret_typ: str | None='indices', is_ascend: bool | int | None=False, dtype: DTypeLike | None=..., *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """The ``k`` largest values along ``axis``, or with ``is_ascend`` the smallest; all of them if ``k`` is below 1.

``ret_typ`` chooses their positions, the values, both, or a mask that is 1 at them. Of equal values, the
earlier comes first.

Along ``axis`` the result has size ``k``, except that a mask has the input's shape.

Args:
    data: The input.
    axis: The axis to work along; a negative one counts from the last.
    k: How many to take.
    ret_typ: What to return.
        One of 'both', 'indices', 'mask', 'value'.
    is_ascend: Whether the smallest comes first.
    dtype: The type of the positions.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> values, positions = mx.nd.topk(mx.nd.array([10, 30, 20]), k=2, ret_typ="both")
    >>> values.asnumpy().tolist(), positions.asnumpy().tolist()
    ([30.0, 20.0], [1.0, 2.0])"""
from mxnet.util import use_np as use_np
from mxnet.numpy_extension import utils as utils
from mxnet.ndarray.utils import waitall as waitall
from mxnet._calls.control_flow import while_loop as while_loop
