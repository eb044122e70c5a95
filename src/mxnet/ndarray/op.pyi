# Written by tools/write_stubs.py.
from collections.abc import Sequence
from mixtape.core.context import Context
from mixtape.core.dtypes import DTypeLike
from mxnet._types import Number, ShapeLike
from mxnet.ndarray.ndarray import NDArray
def Activation(data: NDArray, act_type: str | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Apply the function ``act_type`` to each element. "softrelu" is ``log(1 + exp(x))``.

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
def BatchNorm(data: NDArray, gamma: NDArray, beta: NDArray, moving_mean: NDArray, moving_var: NDArray, eps: Number | None=0.001, momentum: Number | None=0.9, fix_gamma: bool | int | None=True, use_global_stats: bool | int | None=False, output_mean_var: bool | int | None=False, axis: int | None=1, cudnn_off: bool | int | None=False, min_calib_range: Number | None=None, max_calib_range: Number | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``gamma * (data - mean) / sqrt(var + eps) + beta``, for each position along ``axis``.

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
def BatchNorm_v1(data: NDArray, gamma: NDArray, beta: NDArray, moving_mean: NDArray, moving_var: NDArray, eps: Number | None=0.001, momentum: Number | None=0.9, fix_gamma: bool | int | None=True, use_global_stats: bool | int | None=False, output_mean_var: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``BatchNorm`` along axis 1, whose third output is the variance itself.

Args:
    data: The input.
    gamma, beta: The learned scale and shift.
    moving_mean, moving_var: The running statistics, which are auxiliary states.
    eps: What is added under the square root, to keep it from zero.
    momentum: The share of the running statistics that each training step keeps.
    fix_gamma: Whether ``gamma`` counts as 1, and gets no gradient.
    use_global_stats: Whether to use the running statistics in training too.
    output_mean_var: Whether the statistics are further outputs.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def BilinearSampler(data: NDArray, grid: NDArray, cudnn_off: bool | int | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Read images at the places in ``grid``, whose two channels are x and y, from -1 to 1. Outside there are zeros.

Args:
    data: Images of shape (batch, channels, height, width).
    cudnn_off: A tuning hint, which changes nothing.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def BlockGrad(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """A copy of the input, through which the gradient is zero.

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
def CTCLoss(data: NDArray, label: NDArray, data_lengths: NDArray | None=None, label_lengths: NDArray | None=None, use_data_lengths: bool | int | None=False, use_label_lengths: bool | int | None=False, blank_label: str | None='first', *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Each label sequence's negative log likelihood, given scores of shape (time, batch, classes) before softmax.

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
def Cast(data: NDArray, dtype: DTypeLike | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Convert the elements to ``dtype``.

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
def Concat(*args: NDArray, dim: int | None=1, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Join arrays along the axis ``dim``, or flattened if that is None.

Their other axes must agree.

Args:
    *args: The inputs, one after another.
    dim: The axis. The default, 1, is that of the channels.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.concat(mx.nd.ones((2, 3)), mx.nd.ones((2, 4))).shape
    (2, 7)
    >>> mx.nd.concat(mx.nd.array([1]), mx.nd.array([2, 3]), dim=0).asnumpy().tolist()
    [1.0, 2.0, 3.0]"""
def Convolution(data: NDArray, weight: NDArray, bias: NDArray | None=None, kernel: ShapeLike | None=None, stride: ShapeLike | None=(), dilate: ShapeLike | None=(), pad: ShapeLike | None=(), num_filter: int | None=None, num_group: int | None=1, workspace: int | None=1024, no_bias: bool | int | None=False, cudnn_tune: str | None=None, cudnn_off: bool | int | None=False, layout: str | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Correlate ``data`` with ``num_filter`` filters over one, two or three axes, and add ``bias``.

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
def Convolution_v1(data: NDArray, weight: NDArray, bias: NDArray | None=None, kernel: ShapeLike | None=None, stride: ShapeLike | None=(), dilate: ShapeLike | None=(), pad: ShapeLike | None=(), num_filter: int | None=None, num_group: int | None=1, workspace: int | None=1024, no_bias: bool | int | None=False, cudnn_tune: str | None=None, cudnn_off: bool | int | None=False, layout: str | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Correlate ``data`` with ``num_filter`` filters over one, two or three axes, and add ``bias``.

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
def Correlation(data1: NDArray, data2: NDArray, kernel_size: int | None=1, max_displacement: int | None=1, stride1: int | None=1, stride2: int | None=1, pad_size: int | None=0, is_multiply: bool | int | None=True, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Compare patches of ``data1`` with displaced ones of ``data2``, by mean product or mean absolute difference.

The patches are ``stride1`` apart. The displacements are ``stride2`` apart, and each gives one channel.

Args:
    kernel_size: A patch's side, which is odd.
    max_displacement: The farthest that a patch is displaced along each axis.
    pad_size: The zeros added on each side.
    is_multiply: Whether to take the product, and not the difference.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def Crop(data: NDArray, *args: NDArray, offset: ShapeLike | None=(0, 0), h_w: ShapeLike | None=(0, 0), center_crop: bool | int | None=False, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Cut images to the size ``h_w``, or that of a second input, at ``offset`` or at the centre.

Args:
    data: Images of shape (batch, channels, height, width).
    *args: Optionally, images whose height and width are taken.
    offset: The top row and the left column of the cut.
    h_w: The result's height and width.
    center_crop: Whether to cut at the centre, whatever ``offset`` is.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.Crop(mx.nd.arange(9).reshape((1, 1, 3, 3)), offset=(1, 1), h_w=(1, 2)).asnumpy().tolist()
    [[[[4.0, 5.0]]]]"""
def CuDNNBatchNorm(data: NDArray, gamma: NDArray, beta: NDArray, moving_mean: NDArray, moving_var: NDArray, eps: Number | None=0.001, momentum: Number | None=0.9, fix_gamma: bool | int | None=True, use_global_stats: bool | int | None=False, output_mean_var: bool | int | None=False, axis: int | None=1, cudnn_off: bool | int | None=False, min_calib_range: Number | None=None, max_calib_range: Number | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``gamma * (data - mean) / sqrt(var + eps) + beta``, for each position along ``axis``.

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
def Custom(*args: NDArray, spec: object | None=None, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Run the operator that was registered as ``op_type``. Other keyword arguments reach it as strings.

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
def Deconvolution(data: NDArray, weight: NDArray, bias: NDArray | None=None, kernel: ShapeLike | None=None, stride: ShapeLike | None=(), dilate: ShapeLike | None=(), pad: ShapeLike | None=(), adj: ShapeLike | None=(), target_shape: ShapeLike | None=(), num_filter: int | None=None, num_group: int | None=1, workspace: int | None=512, no_bias: bool | int | None=True, cudnn_tune: str | None=None, cudnn_off: bool | int | None=False, layout: str | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The transpose of ``Convolution``, with a weight of shape ``(channels, num_filter / num_group, *kernel)``.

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
def Dropout(data: NDArray, p: Number | None=0.5, mode: str | None='training', axes: ShapeLike | None=(), cudnn_off: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """In training, or "always", zero each element with probability ``p`` and scale the rest by ``1 / (1 - p)``.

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
def ElementWiseSum(*args: NDArray, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Add any number of arrays of one shape.

Args:
    *args: The inputs, one after another.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.add_n(mx.nd.array([1, 2]), mx.nd.array([10, 20]), mx.nd.array([100, 200])).asnumpy().tolist()
    [111.0, 222.0]"""
def Embedding(data: NDArray, weight: NDArray, input_dim: int | None=None, output_dim: int | None=None, dtype: DTypeLike | None=..., sparse_grad: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The rows of ``weight`` that ``data`` names. Indices out of range are clipped.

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
def Flatten(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Merge all dimensions but the first into one.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.Flatten(mx.nd.ones((2, 3, 4))).shape
    (2, 12)"""
def FullyConnected(data: NDArray, weight: NDArray, bias: NDArray | None=None, num_hidden: int | None=None, no_bias: bool | int | None=False, flatten: bool | int | None=True, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``data @ weight.T + bias``, over each sample's elements if ``flatten``, and else over the last axis.

With ``flatten``, (batch, ...) becomes (batch, num_hidden). Without, (..., features) becomes (..., num_hidden).

Args:
    data: The input.
    weight: Of shape (num_hidden, features).
    bias: What is added to each output channel; a vector.
    num_hidden: The number of output features. Required.
    no_bias: Whether to do without ``bias``.
    flatten: Whether all axes but the first are the features, and not just the last.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> x, weight, bias = mx.nd.array([[1, 2]]), mx.nd.array([[1, 0], [1, 1], [0, 2]]), mx.nd.array([0, 0, 10])
    >>> mx.nd.FullyConnected(x, weight, bias, num_hidden=3).asnumpy().tolist()
    [[1.0, 3.0, 14.0]]"""
def GridGenerator(data: NDArray, transform_type: str | None=None, target_shape: ShapeLike | None=(0, 0), *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Make a grid for ``BilinearSampler``: from six affine coefficients a sample, or from a flow in pixels.

Args:
    data: The coefficients, of shape (batch, 6), or the flow, of shape (batch, 2, height, width).
    transform_type: The kind of transformation.
        One of 'affine', 'warp'. Required.
    target_shape: The result's height and width.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def GroupNorm(data: NDArray, gamma: NDArray, beta: NDArray, num_groups: int | None=1, eps: Number | None=1e-05, output_mean_var: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Normalize each group of channels of each sample. ``gamma`` and ``beta`` are for each group or each channel.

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
def IdentityAttachKLSparseReg(data: NDArray, moving_avg: NDArray, sparseness_target: Number | None=0.1, penalty: Number | None=0.001, momentum: Number | None=0.9, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The data, with a gradient that also draws each unit's moving average towards ``sparseness_target``.

Args:
    data: The predictions.
    moving_avg: Each unit's running mean, an auxiliary state.
    penalty: The weight of that pull.
    momentum: The share of the running mean that each step keeps.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def InstanceNorm(data: NDArray, gamma: NDArray, beta: NDArray, eps: Number | None=0.001, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Normalize each channel of each sample over space, then scale by ``gamma`` and shift by ``beta``.

Args:
    data: The input.
    gamma, beta: The learned scale and shift.
    eps: What is added under the square root, to keep it from zero.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def L2Normalization(data: NDArray, eps: Number | None=1e-10, mode: str | None='instance', *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Divide by ``sqrt(sum(data ** 2) + eps)``, summing over each sample, over the channels, or over space.

Args:
    data: The input.
    eps: What is added under the square root, to keep it from zero.
    mode: What is summed over: all but axis 0, axis 1, or all but axes 0 and 1.
        One of 'instance', 'channel', 'spatial'.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> (mx.nd.L2Normalization(mx.nd.array([[3, 4]])) * 10).round().asnumpy().tolist()
    [[6.0, 8.0]]"""
def LRN(data: NDArray, alpha: Number | None=0.0001, beta: Number | None=0.75, knorm: Number | None=2.0, nsize: int | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Divide by ``(knorm + alpha * m) ** beta``, where m is the mean square of the ``nsize`` nearest channels.

Args:
    data: The input.
    beta: The power of the divisor.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def LayerNorm(data: NDArray, gamma: NDArray, beta: NDArray, axis: int | None=-1, eps: Number | None=1e-05, output_mean_var: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``gamma * (data - mean) / sqrt(var + eps) + beta``, with the mean and variance taken along ``axis``.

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
def LeakyReLU(data: NDArray, gamma: NDArray | None=None, act_type: str | None='leaky', slope: Number | None=0.25, lower_bound: Number | None=0.125, upper_bound: Number | None=0.334, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """A rectifier that lets something through below zero.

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
def LinearRegressionOutput(data: NDArray, label: NDArray, grad_scale: Number | None=1.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The data, with half the squared error's gradient, averaged over each sample's outputs.

That gradient is ``grad_scale * (data - label) / outputs``. The label has as many elements as the data.

Args:
    data: The predictions.
    label: The targets. A symbol makes a variable ``NAME_label`` if it is left out.
    grad_scale: What the gradient is multiplied by.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> x = mx.nd.array([[3, 5]])
    >>> x.attach_grad()
    >>> with mx.autograd.record():
    ...     y = mx.nd.LinearRegressionOutput(x, mx.nd.array([[1, 1]]))
    >>> y.backward()
    >>> y.asnumpy().tolist(), x.grad.asnumpy().tolist()
    ([[3.0, 5.0]], [[1.0, 2.0]])"""
def LogisticRegressionOutput(data: NDArray, label: NDArray, grad_scale: Number | None=1.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The sigmoid, with the cross entropy's gradient, averaged over each sample's outputs.

Args:
    data: The predictions.
    label: The targets. A symbol makes a variable ``NAME_label`` if it is left out.
    grad_scale: What the gradient is multiplied by.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def MAERegressionOutput(data: NDArray, label: NDArray, grad_scale: Number | None=1.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The data, with the absolute error's gradient, averaged over each sample's outputs.

Args:
    data: The predictions.
    label: The targets. A symbol makes a variable ``NAME_label`` if it is left out.
    grad_scale: What the gradient is multiplied by.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def MakeLoss(data: NDArray, grad_scale: Number | None=1.0, valid_thresh: Number | None=0.0, normalization: str | None='null', *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Mark the data as a loss, whose gradient is ``grad_scale``.

``normalization`` divides that by the number of elements above ``valid_thresh``, or by the batch size. As in
MXNet, the batch is all axes but the last, so that of a vector is 1.

The result is the data itself. The gradient that reaches it is ignored.

Args:
    data: The loss.
    grad_scale: What the gradient is multiplied by.
    valid_thresh: The value above which an element counts, for "valid".
    normalization: What the gradient is divided by.
        One of 'null', 'batch', 'valid'.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> x = mx.nd.array([1, 2])
    >>> x.attach_grad()
    >>> with mx.autograd.record():
    ...     loss = mx.nd.MakeLoss(x * x, grad_scale=0.5)
    >>> loss.backward()
    >>> x.grad.asnumpy().tolist()
    [1.0, 2.0]"""
def Pad(data: NDArray, mode: str | None=None, pad_width: ShapeLike | None=None, constant_value: Number | None=0.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Pad each axis by two numbers of ``pad_width``, before and after. Only ``constant`` can pad the first two.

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
def Pooling(data: NDArray, kernel: ShapeLike | None=(), pool_type: str | None='max', global_pool: bool | int | None=False, cudnn_off: bool | int | None=False, pooling_convention: str | None='valid', stride: ShapeLike | None=(), pad: ShapeLike | None=(), p_value: int | None=None, count_include_pad: bool | int | None=None, layout: str | None=None, output_size: ShapeLike | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Reduce each window, or with ``global_pool`` all of space, to its maximum, average, sum or ``p_value``-norm.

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
def Pooling_v1(data: NDArray, kernel: ShapeLike | None=(), pool_type: str | None='max', global_pool: bool | int | None=False, pooling_convention: str | None='valid', stride: ShapeLike | None=(), pad: ShapeLike | None=(), *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The first ``Pooling``: the padding takes part in a maximum, and an average divides by the whole kernel.

Args:
    data: A batch of shape (batch, channels, *spatial).
    kernel: The window's size along each spatial axis, such as ``(3, 3)``.
    pool_type: How a window is reduced.
        One of 'max', 'avg', 'sum'.
    global_pool: Whether one window covers all of space, whatever ``kernel`` is.
    pooling_convention: How the number of windows is rounded.
        One of 'valid', 'full'.
    stride: The step between windows along each spatial axis; 1 by default.
    pad: The padding at both ends of each spatial axis; 0 by default.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def RNN(data: NDArray, parameters: NDArray, state: NDArray, state_cell: NDArray | None=None, sequence_length: NDArray | None=None, state_size: int | None=None, num_layers: int | None=None, bidirectional: bool | int | None=False, mode: str | None=None, p: Number | None=0.0, state_outputs: bool | int | None=False, projection_size: int | None=None, lstm_state_clip_min: Number | None=None, lstm_state_clip_max: Number | None=None, lstm_state_clip_nan: bool | int | None=False, use_sequence_length: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Run a stack of recurrent layers over ``data`` of shape (steps, batch, features), with dropout ``p`` between.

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
def ROIPooling(data: NDArray, rois: NDArray, pooled_size: ShapeLike | None=None, spatial_scale: Number | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The maximum in each of ``pooled_size`` bins of each region, whose corners are scaled and rounded.

Args:
    data: Feature maps of shape (batch, channels, height, width).
    rois: A row for each region: its image's number in the batch, and then its box.
    pooled_size: The number of bins down and across each region. Required.
    spatial_scale: What takes the boxes' coordinates to the feature map's, such as 1 / 16. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def Reshape(data: NDArray, shape: ShapeLike | None=(), reverse: bool | int | None=False, target_shape: ShapeLike | None=(), keep_highest: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Give the same elements another shape.

In ``shape``, 0 copies a dimension, -1 takes what is left, -2 copies all that remain, -3 merges two, and -4 splits
one into the next two numbers. With ``reverse`` the codes are matched from the right. In ``target_shape``, which
the oldest files have instead, 0 takes what is left, and ``keep_highest`` keeps the first dimension.

Args:
    data: The input.
    shape: The new sizes, or codes.
    reverse: Whether the codes are matched from the right.
    target_shape, keep_highest: The oldest files' form of ``shape``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> x = mx.nd.ones((2, 3, 4))
    >>> [mx.nd.reshape(x, shape=shape).shape for shape in [(0, -1), (-3, 0), (0, 0, -4, 2, 2)]]
    [(2, 12), (6, 4), (2, 3, 2, 2)]"""
def SVMOutput(data: NDArray, label: NDArray, margin: Number | None=1.0, regularization_coefficient: Number | None=1.0, use_linear: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The data, with the gradient of the one-against-all hinge loss, which is squared unless ``use_linear``.

Args:
    data: The predictions.
    label: The targets. A symbol makes a variable ``NAME_label`` if it is left out.
    margin: How far on the right side a score must be to cost nothing.
    regularization_coefficient: What the loss is multiplied by.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def SequenceLast(data: NDArray, sequence_length: NDArray | None=None, use_sequence_length: bool | int | None=False, axis: int | None=0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The last step of each sequence. Lengths are clipped to between 1 and the number of steps.

Args:
    data: Sequences of shape (steps, batch, ...), or with ``axis=1`` (batch, steps, ...).
    sequence_length: Each sample's number of steps, of shape (batch,).
    use_sequence_length: Whether ``sequence_length`` is given. Without it, every sequence has all the steps.
    axis: The axis of the steps, 0 or 1.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def SequenceMask(data: NDArray, sequence_length: NDArray | None=None, use_sequence_length: bool | int | None=False, value: Number | None=0.0, axis: int | None=0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Replace the steps past each sequence's length with ``value``.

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
def SequenceReverse(data: NDArray, sequence_length: NDArray | None=None, use_sequence_length: bool | int | None=False, axis: int | None=0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Reverse each sequence. The steps past its length stay where they are.

Args:
    data: Sequences of shape (steps, batch, ...), or with ``axis=1`` (batch, steps, ...).
    sequence_length: Each sample's number of steps, of shape (batch,).
    use_sequence_length: Whether ``sequence_length`` is given. Without it, every sequence has all the steps.
    axis: The axis of the steps, 0 or 1.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def SliceChannel(data: NDArray, num_outputs: int | None=None, axis: int | None=1, squeeze_axis: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> list[NDArray]: """Split into equal parts along ``axis``, which ``squeeze_axis`` then removes.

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
def Softmax(data: NDArray, label: NDArray, grad_scale: Number | None=1.0, ignore_label: Number | None=-1.0, multi_output: bool | int | None=False, use_ignore: bool | int | None=False, preserve_shape: bool | int | None=False, normalization: str | None='null', out_grad: bool | int | None=False, smooth_alpha: Number | None=0.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Softmax, with the gradient of the cross entropy against ``label``: classes, or probabilities like the data.

The classes are all of a sample, axis 1 with ``multi_output``, or the last axis with ``preserve_shape``.
``normalization`` divides the gradient by the batch size or by the number of labels other than ``ignore_label``,
which get no gradient with ``use_ignore``. ``out_grad`` multiplies it by the head gradient. ``smooth_alpha`` is the
probability that a label gives up to the other classes.

The result is the probabilities, in the data's shape, and the gradient is
``grad_scale * (result - one_hot(label))``.

Args:
    data: The predictions.
    label: The targets. A symbol makes a variable ``NAME_label`` if it is left out.
    grad_scale: What the gradient is multiplied by.
    ignore_label: A label that gets no gradient, and whether that applies.
    multi_output: Whether the classes are along axis 1, or along the last axis.
    use_ignore: A label that gets no gradient, and whether that applies.
    preserve_shape: Whether the classes are along axis 1, or along the last axis.
    normalization: What the gradient is divided by.
        One of 'null', 'batch', 'valid'.
    out_grad: Whether the head gradient counts.
    smooth_alpha: The amount of label smoothing.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> scores = mx.nd.zeros((1, 2))
    >>> scores.attach_grad()
    >>> with mx.autograd.record():
    ...     chances = mx.nd.SoftmaxOutput(scores, mx.nd.array([1]))
    >>> chances.backward()
    >>> chances.asnumpy().tolist(), scores.grad.asnumpy().tolist()
    ([[0.5, 0.5]], [[0.5, -0.5]])"""
def SoftmaxActivation(data: NDArray, mode: str | None='instance', *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``softmax`` over the last axis, or over the channels at each position.

Args:
    data: The input.
    mode: Which of the two.
        One of 'instance', 'channel'.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def SoftmaxOutput(data: NDArray, label: NDArray, grad_scale: Number | None=1.0, ignore_label: Number | None=-1.0, multi_output: bool | int | None=False, use_ignore: bool | int | None=False, preserve_shape: bool | int | None=False, normalization: str | None='null', out_grad: bool | int | None=False, smooth_alpha: Number | None=0.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Softmax, with the gradient of the cross entropy against ``label``: classes, or probabilities like the data.

The classes are all of a sample, axis 1 with ``multi_output``, or the last axis with ``preserve_shape``.
``normalization`` divides the gradient by the batch size or by the number of labels other than ``ignore_label``,
which get no gradient with ``use_ignore``. ``out_grad`` multiplies it by the head gradient. ``smooth_alpha`` is the
probability that a label gives up to the other classes.

The result is the probabilities, in the data's shape, and the gradient is
``grad_scale * (result - one_hot(label))``.

Args:
    data: The predictions.
    label: The targets. A symbol makes a variable ``NAME_label`` if it is left out.
    grad_scale: What the gradient is multiplied by.
    ignore_label: A label that gets no gradient, and whether that applies.
    multi_output: Whether the classes are along axis 1, or along the last axis.
    use_ignore: A label that gets no gradient, and whether that applies.
    preserve_shape: Whether the classes are along axis 1, or along the last axis.
    normalization: What the gradient is divided by.
        One of 'null', 'batch', 'valid'.
    out_grad: Whether the head gradient counts.
    smooth_alpha: The amount of label smoothing.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> scores = mx.nd.zeros((1, 2))
    >>> scores.attach_grad()
    >>> with mx.autograd.record():
    ...     chances = mx.nd.SoftmaxOutput(scores, mx.nd.array([1]))
    >>> chances.backward()
    >>> chances.asnumpy().tolist(), scores.grad.asnumpy().tolist()
    ([[0.5, 0.5]], [[0.5, -0.5]])"""
def SpatialTransformer(data: NDArray, loc: NDArray, target_shape: ShapeLike | None=(0, 0), transform_type: str | None=None, sampler_type: str | None=None, cudnn_off: bool | int | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Warp each image by its six affine coefficients in ``loc``.

Args:
    data: Images of shape (batch, channels, height, width).
    target_shape: The result's height and width.
    transform_type: The kind of transformation.
        One of 'affine'. Required.
    sampler_type: How pixels are interpolated.
        One of 'bilinear'. Required.
    cudnn_off: A tuning hint, which changes nothing.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def SwapAxis(data: NDArray, dim1: int | None=0, dim2: int | None=0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Exchange two axes.

Args:
    data: The input.
    dim1, dim2: The two axes.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.swapaxes(mx.nd.ones((2, 3, 4)), 0, 2).shape
    (4, 3, 2)"""
def UpSampling(data: NDArray, *args: NDArray, scale: int | None=None, num_filter: int | None=0, sample_type: str | None=None, multi_input_mode: str | None='concat', workspace: int | None=512, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Enlarge images ``scale`` times.

"nearest" repeats pixels, bringing any further inputs to the same size and joining them. "bilinear" is a
deconvolution of each channel, whose second input is the weight.

Args:
    data: Images of shape (batch, channels, height, width).
    *args: Further images or, for "bilinear", the weight.
    scale: What the height and the width are multiplied by. Required.
    num_filter: For "bilinear", the number of channels.
    sample_type: The method.
        One of 'nearest', 'bilinear'. Required.
    multi_input_mode: Whether several inputs are joined along the channels, or added.
        One of 'concat', 'sum'.
    workspace: A tuning hint, which changes nothing.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.UpSampling(mx.nd.array([[[[1, 2]]]]), scale=2, sample_type="nearest").asnumpy().tolist()
    [[[[1.0, 1.0, 2.0, 2.0], [1.0, 1.0, 2.0, 2.0]]]]"""
def WarpCTC(data: NDArray, label: NDArray, label_length: int | None=0, input_length: int | None=0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Softmax, with the gradient of the CTC loss, as MXNet's plug-in for Baidu's warp-ctc has it.

``data`` holds the scores of a batch for each of ``input_length`` steps in turn, as rows. ``label`` holds
``label_length`` classes for each sample. Class 0 is the blank, and is left out wherever it stands in a label.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def abs(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The absolute value.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.abs(mx.nd.array([-2, 3])).asnumpy().tolist()
    [2.0, 3.0]"""
def adam_update(weight: NDArray, grad: NDArray, mean: NDArray, var: NDArray, lr: Number | None=None, beta1: Number | None=0.9, beta2: Number | None=0.999, epsilon: Number | None=1e-08, wd: Number | None=0, rescale_grad: Number | None=1, clip_gradient: Number | None=-1, lazy_update: bool | int | None=True, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``weight - lr * mean / (sqrt(var) + epsilon)``, after both averages take the gradient in.

Args:
    weight: What is to be updated. Give it as ``out`` too, to update it in place.
    grad: The gradient of the loss.
    mean, var: The running means of the gradient and of its square, which are updated in place.
    lr: The learning rate. Required.
    beta1, beta2: The shares that the running means of the gradient, and of its square, keep.
    epsilon: What keeps a divisor from zero.
    wd: The weight decay.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    clip_gradient: The limit of each element of the rescaled gradient, if it is not negative.
    lazy_update: Whether a ``row_sparse`` gradient changes only its own rows.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def add_n(*args: NDArray, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Add any number of arrays of one shape.

Args:
    *args: The inputs, one after another.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.add_n(mx.nd.array([1, 2]), mx.nd.array([10, 20]), mx.nd.array([100, 200])).asnumpy().tolist()
    [111.0, 222.0]"""
def all_finite(data: NDArray, init_output: bool | int | None=True, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``multi_all_finite`` of one array."""
def amp_cast(data: NDArray, dtype: DTypeLike | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Cast floating numbers, and leave others as they are. Saving a graph leaves this out by default.

Args:
    data: The input.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def amp_multicast(*args: NDArray, num_outputs: int | None=None, cast_narrow: bool | int | None=False, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> list[NDArray]: """Cast all inputs to the widest of their types, or with ``cast_narrow`` to the narrowest.

Args:
    *args: The inputs, one after another.
    num_outputs: The number of inputs. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def arccos(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The inverse cosine.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def arccosh(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The inverse hyperbolic cosine.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def arcsin(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The inverse sine.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def arcsinh(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The inverse hyperbolic sine.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def arctan(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The inverse tangent.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def arctanh(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The inverse hyperbolic tangent.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def argmax(data: NDArray, axis: int | None=None, keepdims: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The position of the first largest value along ``axis``, or in the flattened array.

It has the input's type, or a wider one if that cannot hold every position.

Args:
    data: The input.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    keepdims: Whether each reduced axis stays, with size 1.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.argmax(mx.nd.array([[1, 2], [3, 4]]), axis=1).asnumpy().tolist()
    [1.0, 1.0]"""
def argmax_channel(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``argmax`` along axis 1.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def argmin(data: NDArray, axis: int | None=None, keepdims: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The position of the first smallest value along ``axis``, or in the flattened array.

It has the input's type, or a wider one if that cannot hold every position.

Args:
    data: The input.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    keepdims: Whether each reduced axis stays, with size 1.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def argsort(data: NDArray, axis: int | None=-1, is_ascend: bool | int | None=True, dtype: DTypeLike | None=..., *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The positions that put the values in order along ``axis``. Equal values keep their order.

The result has the input's shape.

Args:
    data: The input.
    axis: The axis to work along; a negative one counts from the last.
    is_ascend: Whether the smallest comes first.
    dtype: The type of the positions.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.argsort(mx.nd.array([30, 10, 20])).asnumpy().tolist()
    [1.0, 2.0, 0.0]"""
def batch_dot(lhs: NDArray, rhs: NDArray, transpose_a: bool | int | None=False, transpose_b: bool | int | None=False, forward_stype: str | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Multiply the matrices in the last two axes, pair by pair.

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
def batch_take(a: NDArray, indices: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``a[i, indices[i]]`` for each row ``i``.

Args:
    a: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def broadcast_add(lhs: NDArray, rhs: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``lhs + rhs``, elementwise, with broadcasting.

The shapes are lined up from the right, and an axis of size 1 is repeated to match the other operand's. Both operands
have one type, which is the result's too; true and false are 1 and 0.

Args:
    lhs: The left operand.
    rhs: The right operand.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.broadcast_add(mx.nd.array([[2], [8]]), mx.nd.array([[2, 4]])).asnumpy().tolist()
    [[4.0, 6.0], [10.0, 12.0]]"""
def broadcast_axes(data: NDArray, axis: ShapeLike | None=(), size: ShapeLike | None=(), *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Repeat each ``axis``, of size 1, to its ``size``.

Args:
    data: The input.
    axis: The axis to work along; a negative one counts from the last.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def broadcast_axis(data: NDArray, axis: ShapeLike | None=(), size: ShapeLike | None=(), *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Repeat each ``axis``, of size 1, to its ``size``.

Args:
    data: The input.
    axis: The axis to work along; a negative one counts from the last.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def broadcast_div(lhs: NDArray, rhs: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``lhs / rhs``, elementwise, with broadcasting.

The shapes are lined up from the right, and an axis of size 1 is repeated to match the other operand's. Both operands
have one type, which is the result's too; true and false are 1 and 0.

Args:
    lhs: The left operand.
    rhs: The right operand.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.broadcast_div(mx.nd.array([[2], [8]]), mx.nd.array([[2, 4]])).asnumpy().tolist()
    [[1.0, 0.5], [4.0, 2.0]]"""
def broadcast_equal(lhs: NDArray, rhs: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``lhs == rhs``, elementwise, with broadcasting.

The shapes are lined up from the right, and an axis of size 1 is repeated to match the other operand's. Both operands
have one type, which is the result's too; true and false are 1 and 0.

Args:
    lhs: The left operand.
    rhs: The right operand.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def broadcast_greater(lhs: NDArray, rhs: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``lhs > rhs``, elementwise, with broadcasting.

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
def broadcast_greater_equal(lhs: NDArray, rhs: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``lhs >= rhs``, elementwise, with broadcasting.

The shapes are lined up from the right, and an axis of size 1 is repeated to match the other operand's. Both operands
have one type, which is the result's too; true and false are 1 and 0.

Args:
    lhs: The left operand.
    rhs: The right operand.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def broadcast_hypot(lhs: NDArray, rhs: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``sqrt(lhs**2 + rhs**2)``, elementwise, with broadcasting.

The shapes are lined up from the right, and an axis of size 1 is repeated to match the other operand's. Both operands
have one type, which is the result's too; true and false are 1 and 0.

Args:
    lhs: The left operand.
    rhs: The right operand.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def broadcast_lesser(lhs: NDArray, rhs: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``lhs < rhs``, elementwise, with broadcasting.

The shapes are lined up from the right, and an axis of size 1 is repeated to match the other operand's. Both operands
have one type, which is the result's too; true and false are 1 and 0.

Args:
    lhs: The left operand.
    rhs: The right operand.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.broadcast_lesser(mx.nd.array([[2], [8]]), mx.nd.array([[2, 4]])).asnumpy().tolist()
    [[0.0, 1.0], [0.0, 0.0]]"""
def broadcast_lesser_equal(lhs: NDArray, rhs: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``lhs <= rhs``, elementwise, with broadcasting.

The shapes are lined up from the right, and an axis of size 1 is repeated to match the other operand's. Both operands
have one type, which is the result's too; true and false are 1 and 0.

Args:
    lhs: The left operand.
    rhs: The right operand.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def broadcast_like(lhs: NDArray, rhs: NDArray, lhs_axes: ShapeLike | None=None, rhs_axes: ShapeLike | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Broadcast ``lhs`` to the shape of ``rhs``, or only its ``lhs_axes`` to the sizes of ``rhs_axes``.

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
def broadcast_logical_and(lhs: NDArray, rhs: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``lhs and rhs``, elementwise, with broadcasting.

The shapes are lined up from the right, and an axis of size 1 is repeated to match the other operand's. Both operands
have one type, which is the result's too; true and false are 1 and 0.

Args:
    lhs: The left operand.
    rhs: The right operand.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def broadcast_logical_or(lhs: NDArray, rhs: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``lhs or rhs``, elementwise, with broadcasting.

The shapes are lined up from the right, and an axis of size 1 is repeated to match the other operand's. Both operands
have one type, which is the result's too; true and false are 1 and 0.

Args:
    lhs: The left operand.
    rhs: The right operand.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.broadcast_logical_or(mx.nd.array([0, 5]), mx.nd.array([0])).asnumpy().tolist()
    [0.0, 1.0]"""
def broadcast_logical_xor(lhs: NDArray, rhs: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``bool(lhs) != bool(rhs)``, elementwise, with broadcasting.

The shapes are lined up from the right, and an axis of size 1 is repeated to match the other operand's. Both operands
have one type, which is the result's too; true and false are 1 and 0.

Args:
    lhs: The left operand.
    rhs: The right operand.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def broadcast_maximum(lhs: NDArray, rhs: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``max(lhs, rhs)``, elementwise, with broadcasting.

The shapes are lined up from the right, and an axis of size 1 is repeated to match the other operand's. Both operands
have one type, which is the result's too; true and false are 1 and 0.

Args:
    lhs: The left operand.
    rhs: The right operand.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.broadcast_maximum(mx.nd.array([[2], [8]]), mx.nd.array([[2, 4]])).asnumpy().tolist()
    [[2.0, 4.0], [8.0, 8.0]]"""
def broadcast_minimum(lhs: NDArray, rhs: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``min(lhs, rhs)``, elementwise, with broadcasting.

The shapes are lined up from the right, and an axis of size 1 is repeated to match the other operand's. Both operands
have one type, which is the result's too; true and false are 1 and 0.

Args:
    lhs: The left operand.
    rhs: The right operand.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.broadcast_minimum(mx.nd.array([[2], [8]]), mx.nd.array([[2, 4]])).asnumpy().tolist()
    [[2.0, 2.0], [2.0, 4.0]]"""
def broadcast_minus(lhs: NDArray, rhs: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``lhs - rhs``, elementwise, with broadcasting.

The shapes are lined up from the right, and an axis of size 1 is repeated to match the other operand's. Both operands
have one type, which is the result's too; true and false are 1 and 0.

Args:
    lhs: The left operand.
    rhs: The right operand.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.broadcast_sub(mx.nd.array([[2], [8]]), mx.nd.array([[2, 4]])).asnumpy().tolist()
    [[0.0, -2.0], [6.0, 4.0]]"""
def broadcast_mod(lhs: NDArray, rhs: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``lhs % rhs``, elementwise, with broadcasting.

The shapes are lined up from the right, and an axis of size 1 is repeated to match the other operand's. Both operands
have one type, which is the result's too; true and false are 1 and 0.

Args:
    lhs: The left operand.
    rhs: The right operand.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def broadcast_mul(lhs: NDArray, rhs: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``lhs * rhs``, elementwise, with broadcasting.

The shapes are lined up from the right, and an axis of size 1 is repeated to match the other operand's. Both operands
have one type, which is the result's too; true and false are 1 and 0.

Args:
    lhs: The left operand.
    rhs: The right operand.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.broadcast_mul(mx.nd.array([[2], [8]]), mx.nd.array([[2, 4]])).asnumpy().tolist()
    [[4.0, 8.0], [16.0, 32.0]]"""
def broadcast_not_equal(lhs: NDArray, rhs: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``lhs != rhs``, elementwise, with broadcasting.

The shapes are lined up from the right, and an axis of size 1 is repeated to match the other operand's. Both operands
have one type, which is the result's too; true and false are 1 and 0.

Args:
    lhs: The left operand.
    rhs: The right operand.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def broadcast_plus(lhs: NDArray, rhs: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``lhs + rhs``, elementwise, with broadcasting.

The shapes are lined up from the right, and an axis of size 1 is repeated to match the other operand's. Both operands
have one type, which is the result's too; true and false are 1 and 0.

Args:
    lhs: The left operand.
    rhs: The right operand.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.broadcast_add(mx.nd.array([[2], [8]]), mx.nd.array([[2, 4]])).asnumpy().tolist()
    [[4.0, 6.0], [10.0, 12.0]]"""
def broadcast_power(lhs: NDArray, rhs: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``lhs ** rhs``, elementwise, with broadcasting.

The shapes are lined up from the right, and an axis of size 1 is repeated to match the other operand's. Both operands
have one type, which is the result's too; true and false are 1 and 0.

Args:
    lhs: The left operand.
    rhs: The right operand.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def broadcast_sub(lhs: NDArray, rhs: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``lhs - rhs``, elementwise, with broadcasting.

The shapes are lined up from the right, and an axis of size 1 is repeated to match the other operand's. Both operands
have one type, which is the result's too; true and false are 1 and 0.

Args:
    lhs: The left operand.
    rhs: The right operand.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.broadcast_sub(mx.nd.array([[2], [8]]), mx.nd.array([[2, 4]])).asnumpy().tolist()
    [[0.0, -2.0], [6.0, 4.0]]"""
def broadcast_to(data: NDArray, shape: ShapeLike | None=(), *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Repeat axes of size 1 to reach ``shape``, in which 0 keeps a dimension.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def cast(data: NDArray, dtype: DTypeLike | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Convert the elements to ``dtype``.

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
def cast_storage(data: NDArray, stype: str | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Store the same values as ``default``, ``csr`` or ``row_sparse``.

Args:
    data: The input.
    stype: The storage type.
        One of 'default', 'row_sparse', 'csr'. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def cbrt(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The real cube root.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def ceil(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The nearest integer above.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def choose_element_0index(data: NDArray, index: NDArray, axis: int | None=-1, keepdims: bool | int | None=False, mode: str | None='clip', *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """One element from each line along ``axis``. ``index`` has the shape of ``data`` without that axis.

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
def clip(data: NDArray, a_min: Number | None=None, a_max: Number | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Limit the values to [``a_min``, ``a_max``]. The gradient passes at the limits too.

Args:
    data: The input.
    a_min, a_max: The lower and the upper limit. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.clip(mx.nd.array([-5, 1, 5]), 0, 2).asnumpy().tolist()
    [0.0, 1.0, 2.0]"""
def col2im(data: NDArray, output_size: ShapeLike | None=None, kernel: ShapeLike | None=None, stride: ShapeLike | None=(), dilate: ShapeLike | None=(), pad: ShapeLike | None=(), *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Add columns, as ``im2col`` lays them out, back into an image of ``output_size``.

Args:
    data: The columns.
    kernel: The window's size along each spatial axis, such as ``(3, 3)``. Required.
    stride: The step between windows along each spatial axis; 1 by default.
    dilate: The step between a window's taps along each spatial axis; 1 by default.
    pad: The padding at both ends of each spatial axis; 0 by default.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def concat(*args: NDArray, dim: int | None=1, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Join arrays along the axis ``dim``, or flattened if that is None.

Their other axes must agree.

Args:
    *args: The inputs, one after another.
    dim: The axis. The default, 1, is that of the channels.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.concat(mx.nd.ones((2, 3)), mx.nd.ones((2, 4))).shape
    (2, 7)
    >>> mx.nd.concat(mx.nd.array([1]), mx.nd.array([2, 3]), dim=0).asnumpy().tolist()
    [1.0, 2.0, 3.0]"""
def cos(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The cosine of radians.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def cosh(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The hyperbolic cosine.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def crop(data: NDArray, begin: int | Sequence[int | None] | None=None, end: int | Sequence[int | None] | None=None, step: int | Sequence[int | None] | None=(), *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``data[begin[0]:end[0]:step[0], begin[1]:end[1]:step[1], ...]``.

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
def ctc_loss(data: NDArray, label: NDArray, data_lengths: NDArray | None=None, label_lengths: NDArray | None=None, use_data_lengths: bool | int | None=False, use_label_lengths: bool | int | None=False, blank_label: str | None='first', *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Each label sequence's negative log likelihood, given scores of shape (time, batch, classes) before softmax.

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
def cumsum(a: NDArray, axis: int | None=None, dtype: DTypeLike | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The running sum along ``axis``, or of the flattened array.

Args:
    a: The input.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def degrees(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Radians as degrees.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def depth_to_space(data: NDArray, block_size: int | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Spread channels over square blocks of pixels. A block's row and column vary slowest among the channels.

Args:
    data: The input.
    block_size: The side of a block, in pixels. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def diag(data: NDArray, k: int | None=0, axis1: int | None=0, axis2: int | None=1, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Put a vector on diagonal ``k`` of a matrix, or take that diagonal from two axes, as the last axis.

Args:
    data: The input.
    axis1, axis2: The two axes.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def digamma(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The derivative of ``gammaln``.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def dot(lhs: NDArray, rhs: NDArray, transpose_a: bool | int | None=False, transpose_b: bool | int | None=False, forward_stype: str | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Sum products over the last axis of ``lhs`` and the first of ``rhs``; transposing takes the other end.

Shapes (..., k) and (k, ...) give all their other axes in order. Two vectors give an array of one element.

Args:
    lhs: The left operand.
    rhs: The right operand.
    transpose_a, transpose_b: Whether to transpose the first operand, and the second, before multiplying.
    forward_stype: The result's storage type, where the operands are sparse; by default it follows from theirs.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.dot(mx.nd.array([[1, 2], [3, 4]]), mx.nd.array([[1], [10]])).asnumpy().tolist()
    [[21.0], [43.0]]"""
def elemwise_add(lhs: NDArray, rhs: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``lhs + rhs``, elementwise, for arrays of one shape.

Args:
    lhs: The left operand.
    rhs: The right operand.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.elemwise_add(mx.nd.array([1, 2]), mx.nd.array([10, 20])).asnumpy().tolist()
    [11.0, 22.0]"""
def elemwise_div(lhs: NDArray, rhs: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``lhs / rhs``, elementwise, for arrays of one shape.

Args:
    lhs: The left operand.
    rhs: The right operand.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def elemwise_mul(lhs: NDArray, rhs: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``lhs * rhs``, elementwise, for arrays of one shape.

Args:
    lhs: The left operand.
    rhs: The right operand.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.elemwise_mul(mx.nd.array([1, 2]), mx.nd.array([10, 20])).asnumpy().tolist()
    [10.0, 40.0]"""
def elemwise_sub(lhs: NDArray, rhs: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``lhs - rhs``, elementwise, for arrays of one shape.

Args:
    lhs: The left operand.
    rhs: The right operand.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def erf(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The error function.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def erfinv(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The inverse error function.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def exp(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The exponential function.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.exp(mx.nd.array([0, 3])).round().asnumpy().tolist()
    [1.0, 20.0]"""
def expand_dims(data: NDArray, axis: int | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Insert an axis of size 1.

Args:
    data: The input.
    axis: Where the result has it; -1 puts it last. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.expand_dims(mx.nd.ones((2, 3)), axis=1).shape
    (2, 1, 3)"""
def expm1(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``exp(x) - 1``, exact near zero.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def fill_element_0index(lhs: NDArray, mhs: NDArray, rhs: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """A copy of the matrix ``lhs`` after ``lhs[i, rhs[i]] = mhs[i]`` for each row ``i``.

Args:
    lhs: The left operand.
    rhs: The right operand.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def fix(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The nearest integer towards zero.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def flatten(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Merge all dimensions but the first into one.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.Flatten(mx.nd.ones((2, 3, 4))).shape
    (2, 12)"""
def flip(data: NDArray, axis: ShapeLike | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Reverse the order of the elements along each ``axis``.

Args:
    data: The input.
    axis: An axis, or a tuple of them. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.flip(mx.nd.array([[1, 2], [3, 4]]), axis=1).asnumpy().tolist()
    [[2.0, 1.0], [4.0, 3.0]]"""
def floor(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The nearest integer below.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.floor(mx.nd.array([-1.5, 1.5])).asnumpy().tolist()
    [-2.0, 1.0]"""
def ftml_update(weight: NDArray, grad: NDArray, d: NDArray, v: NDArray, z: NDArray, lr: Number | None=None, beta1: Number | None=0.6, beta2: Number | None=0.999, epsilon: Number | None=1e-08, t: int | None=None, wd: Number | None=0, rescale_grad: Number | None=1, clip_grad: Number | None=-1, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Step ``t`` of follow the moving leader.

Args:
    weight: What is to be updated. Give it as ``out`` too, to update it in place.
    grad: The gradient of the loss.
    d, v, z: State of the weight's shape, which starts at zero and is updated in place.
    lr: The learning rate. Required.
    beta1, beta2: The shares that the running means of the gradient, and of its square, keep.
    epsilon: What keeps a divisor from zero.
    t: The number of this step, from 1. Required.
    wd: The weight decay.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    clip_grad: The limit of each element of the rescaled gradient, if it is not negative.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def ftrl_update(weight: NDArray, grad: NDArray, z: NDArray, n: NDArray, lr: Number | None=None, lamda1: Number | None=0.01, beta: Number | None=1, wd: Number | None=0, rescale_grad: Number | None=1, clip_gradient: Number | None=-1, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """A step of follow the regularized leader; for a ``row_sparse`` weight, only in such a gradient's rows.

Args:
    weight: What is to be updated. Give it as ``out`` too, to update it in place.
    grad: The gradient of the loss.
    z, n: State of the weight's shape, which starts at zero and is updated in place.
    lr: The learning rate. Required.
    lamda1: The weight of the L1 penalty.
    beta: What is added to the root of ``n``, which slows the first steps.
    wd: The weight decay.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    clip_gradient: The limit of each element of the rescaled gradient, if it is not negative.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def gamma(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The gamma function.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def gammaln(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The logarithm of the gamma function's magnitude.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.gammaln(mx.nd.array([5])).exp().round().asnumpy().tolist()  # 4!
    [24.0]"""
def gather_nd(data: NDArray, indices: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``data[indices[0], indices[1], ...]``.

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
def hard_sigmoid(data: NDArray, alpha: Number | None=0.2, beta: Number | None=0.5, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``alpha * x + beta``, clipped to [0, 1].

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def identity(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """A copy of the input.

The gradient passes unchanged. In a graph, it gives a value a name of its own.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.identity(mx.nd.array([1, 2])).asnumpy().tolist()
    [1.0, 2.0]"""
def im2col(data: NDArray, kernel: ShapeLike | None=None, stride: ShapeLike | None=(), dilate: ShapeLike | None=(), pad: ShapeLike | None=(), *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Lay each window out as a column, giving shape ``(batch, channels * prod(kernel), windows)``.

Args:
    data: A batch of shape (batch, channels, *spatial), unless ``layout`` says otherwise.
    kernel: The window's size along each spatial axis, such as ``(3, 3)``. Required.
    stride: The step between windows along each spatial axis; 1 by default.
    dilate: The step between a window's taps along each spatial axis; 1 by default.
    pad: The padding at both ends of each spatial axis; 0 by default.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def khatri_rao(*args: NDArray, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The Kronecker product of matrices, column by column.

Args:
    *args: The inputs, one after another.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def lamb_update_phase1(weight: NDArray, grad: NDArray, mean: NDArray, var: NDArray, beta1: Number | None=0.9, beta2: Number | None=0.999, epsilon: Number | None=1e-06, t: int | None=None, bias_correction: bool | int | None=True, wd: Number | None=None, rescale_grad: Number | None=1, clip_gradient: Number | None=-1, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Update LAMB's averages for step ``t``, and return the direction in which to move.

Args:
    weight: The weight, which this phase only reads.
    grad: The gradient of the loss.
    mean, var: The running means of the gradient and of its square, which are updated in place.
    beta1, beta2: The shares that the running means of the gradient, and of its square, keep.
    epsilon: What keeps a divisor from zero.
    t: The number of this step, from 1. Required.
    bias_correction: Whether to correct the running means for having started at zero.
    wd: The weight decay. Required.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    clip_gradient: The limit of each element of the rescaled gradient, if it is not negative.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def lamb_update_phase2(weight: NDArray, g: NDArray, r1: NDArray, r2: NDArray, lr: Number | None=None, lower_bound: Number | None=-1, upper_bound: Number | None=-1, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``weight - lr * r1 / r2 * g``, where ``r1`` is the weight's norm, held within the bounds, and ``r2`` is g's.

Args:
    weight: What is to be updated. Give it as ``out`` too, to update it in place.
    g: The direction from phase 1, or RMSProp's running mean.
    r1, r2: The norms of the weight and of the direction.
    lr: The learning rate. Required.
    lower_bound, upper_bound: The limits of the weight's norm, where they are not negative.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def linalg_det(A: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The determinant.

Args:
    A: Matrices in the last two axes; the others are a batch.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def linalg_extractdiag(A: NDArray, offset: int | None=0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The diagonal that lies ``offset`` above the main one.

Args:
    A: Matrices in the last two axes; the others are a batch.
    offset: How far above the main diagonal; a negative one is below.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def linalg_extracttrian(A: NDArray, offset: int | None=0, lower: bool | int | None=True, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The triangle from diagonal ``offset`` outwards: a lower one row by row, an upper one column by column.

Args:
    A: Matrices in the last two axes; the others are a batch.
    offset: How far above the main diagonal; a negative one is below.
    lower: Whether the triangle is the lower one.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def linalg_gelqf(A: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> list[NDArray]: """``Q`` with orthonormal rows and a lower triangular ``L``, for which ``A = L @ Q``.

Args:
    A: Matrices in the last two axes; the others are a batch.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def linalg_gemm(A: NDArray, B: NDArray, C: NDArray, transpose_a: bool | int | None=False, transpose_b: bool | int | None=False, alpha: Number | None=1.0, beta: Number | None=1.0, axis: int | None=-2, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``gemm2``'s product plus ``beta * C``.

Args:
    A, B, C: Matrices in the last two axes; the others are a batch.
    transpose_a, transpose_b: Whether to transpose the first operand, and the second, before multiplying.
    alpha: What the product is multiplied by.
    axis: The axis of the rows. That of the columns is the last.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def linalg_gemm2(A: NDArray, B: NDArray, transpose_a: bool | int | None=False, transpose_b: bool | int | None=False, alpha: Number | None=1.0, axis: int | None=-2, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``alpha * A @ B``, each transposed if asked. The rows run along ``axis``.

Shapes (..., n, k) and (..., k, m) give (..., n, m).

Args:
    A, B: Matrices in the last two axes; the others are a batch.
    transpose_a, transpose_b: Whether to transpose the first operand, and the second, before multiplying.
    alpha: What the product is multiplied by.
    axis: The axis of the rows. That of the columns is the last.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> a, b = mx.nd.array([[1, 2]]), mx.nd.array([[3, 4]])
    >>> mx.nd.linalg.gemm2(a, b, transpose_b=True, alpha=2).asnumpy().tolist()
    [[22.0]]"""
def linalg_inverse(A: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The inverse.

Args:
    A: Matrices in the last two axes; the others are a batch.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def linalg_makediag(A: NDArray, offset: int | None=0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Square matrices that hold the last axis on the diagonal ``offset`` above the main one.

Args:
    A: The diagonals, along the last axis.
    offset: How far above the main diagonal; a negative one is below.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def linalg_maketrian(A: NDArray, offset: int | None=0, lower: bool | int | None=True, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Undo ``extracttrian``, with zeros outside the triangle.

Args:
    A: The triangles' elements, along the last axis.
    offset: How far above the main diagonal; a negative one is below.
    lower: Whether the triangle is the lower one.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def linalg_potrf(A: NDArray, lower: bool | int | None=True, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The Cholesky factor of a symmetric, positive definite matrix.

Args:
    A: Matrices in the last two axes; the others are a batch.
    lower: Whether the triangle is the lower one.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def linalg_potri(A: NDArray, lower: bool | int | None=True, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The inverse of the matrix whose Cholesky factor is ``A``.

Args:
    A: Matrices in the last two axes; the others are a batch.
    lower: Whether the triangle is the lower one.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def linalg_slogdet(A: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> list[NDArray]: """The determinant's sign, and the logarithm of its magnitude.

Args:
    A: Matrices in the last two axes; the others are a batch.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def linalg_sumlogdiag(A: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The sum of the logarithms on the diagonal.

Args:
    A: Matrices in the last two axes; the others are a batch.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def linalg_syevd(A: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> list[NDArray]: """The eigenvectors of a symmetric matrix, as rows whose largest element is positive, and its rising eigenvalues.

Args:
    A: Matrices in the last two axes; the others are a batch.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def linalg_syrk(A: NDArray, transpose: bool | int | None=False, alpha: Number | None=1.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``alpha * A @ A.T``, or with ``transpose`` ``alpha * A.T @ A``.

Args:
    A: Matrices in the last two axes; the others are a batch.
    transpose: Whether to transpose ``A`` first.
    alpha: What the product is multiplied by.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def linalg_trmm(A: NDArray, B: NDArray, transpose: bool | int | None=False, rightside: bool | int | None=False, lower: bool | int | None=True, alpha: Number | None=1.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``alpha * A @ B``, or with ``rightside`` ``alpha * B @ A``, for a triangular ``A``, transposed if asked.

Args:
    A, B: Matrices in the last two axes; the others are a batch.
    transpose: Whether to transpose ``A`` first.
    rightside: Whether ``A`` multiplies from the right.
    lower: Whether the triangle is the lower one.
    alpha: What the product is multiplied by.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def linalg_trsm(A: NDArray, B: NDArray, transpose: bool | int | None=False, rightside: bool | int | None=False, lower: bool | int | None=True, alpha: Number | None=1.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``trmm`` with the inverse of ``A``.

Args:
    A, B: Matrices in the last two axes; the others are a batch.
    transpose: Whether to transpose ``A`` first.
    rightside: Whether ``A`` multiplies from the right.
    lower: Whether the triangle is the lower one.
    alpha: What the product is multiplied by.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def log(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The natural logarithm.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.log(mx.nd.array([1, 0])).asnumpy().tolist()
    [0.0, -inf]"""
def log10(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The logarithm to base 10.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def log1p(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``log(1 + x)``, exact near zero.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def log2(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The logarithm to base 2.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def log_sigmoid(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``log(sigmoid(x))``, without overflow.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def log_softmax(data: NDArray, axis: int | None=-1, temperature: Number | None=None, dtype: DTypeLike | None=None, use_length: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The logarithm of ``softmax``, computed without overflow.

Args:
    data: The input.
    axis: The axis to work along; a negative one counts from the last.
    temperature: What the input is divided by first; 1 by default.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    use_length: Whether to insist on ``length``, which only ``softmax`` takes.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def logical_not(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """1 where the input is 0, and 0 elsewhere.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def make_loss(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Mark the data as a loss, whose gradient is 1.

Args:
    data: The predictions.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def masked_log_softmax(data: NDArray, mask: NDArray, axis: int | None=-1, temperature: Number | None=None, normalize: bool | int | None=True, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``log_softmax`` over the positions where ``mask``, which broadcasts, is true. The others get ``-inf``.

Args:
    data: The input.
    axis: The axis to work along; a negative one counts from the last.
    temperature: What the input is divided by first; 1 by default.
    normalize: Whether to subtract the maximum first. The result is the same.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def masked_softmax(data: NDArray, mask: NDArray, axis: int | None=-1, temperature: Number | None=None, normalize: bool | int | None=True, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``softmax`` over the positions where ``mask``, which broadcasts, is true. The others get 0.

Args:
    data: The input.
    axis: The axis to work along; a negative one counts from the last.
    temperature: What the input is divided by first; 1 by default.
    normalize: Whether to subtract the maximum first. The result is the same.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def max(data: NDArray, axis: ShapeLike | None=None, keepdims: bool | int | None=False, exclude: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The largest value along ``axis``: by default along all axes, and with ``exclude`` along all others.

The result has the input's type. If no axis is left, its shape is (1,).

Args:
    data: The input.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    keepdims: Whether each reduced axis stays, with size 1.
    exclude: Whether to reduce all axes except those in ``axis``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.max(mx.nd.array([[1, 2], [3, 4]]), axis=1).asnumpy().tolist()
    [2.0, 4.0]"""
def max_axis(data: NDArray, axis: ShapeLike | None=None, keepdims: bool | int | None=False, exclude: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The largest value along ``axis``: by default along all axes, and with ``exclude`` along all others.

The result has the input's type. If no axis is left, its shape is (1,).

Args:
    data: The input.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    keepdims: Whether each reduced axis stays, with size 1.
    exclude: Whether to reduce all axes except those in ``axis``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.max(mx.nd.array([[1, 2], [3, 4]]), axis=1).asnumpy().tolist()
    [2.0, 4.0]"""
def mean(data: NDArray, axis: ShapeLike | None=None, keepdims: bool | int | None=False, exclude: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The mean along ``axis``: by default along all axes, and with ``exclude`` along all others.

The result has the input's type. If no axis is left, its shape is (1,).

Args:
    data: The input.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    keepdims: Whether each reduced axis stays, with size 1.
    exclude: Whether to reduce all axes except those in ``axis``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.mean(mx.nd.array([[1, 2], [3, 4]]), axis=1).asnumpy().tolist()
    [1.5, 3.5]"""
def min(data: NDArray, axis: ShapeLike | None=None, keepdims: bool | int | None=False, exclude: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The smallest value along ``axis``: by default along all axes, and with ``exclude`` along all others.

The result has the input's type. If no axis is left, its shape is (1,).

Args:
    data: The input.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    keepdims: Whether each reduced axis stays, with size 1.
    exclude: Whether to reduce all axes except those in ``axis``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.min(mx.nd.array([[1, 2], [3, 4]]), axis=1).asnumpy().tolist()
    [1.0, 3.0]"""
def min_axis(data: NDArray, axis: ShapeLike | None=None, keepdims: bool | int | None=False, exclude: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The smallest value along ``axis``: by default along all axes, and with ``exclude`` along all others.

The result has the input's type. If no axis is left, its shape is (1,).

Args:
    data: The input.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    keepdims: Whether each reduced axis stays, with size 1.
    exclude: Whether to reduce all axes except those in ``axis``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.min(mx.nd.array([[1, 2], [3, 4]]), axis=1).asnumpy().tolist()
    [1.0, 3.0]"""
def mish(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``x * tanh(log(1 + exp(x)))``.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def moments(data: NDArray, axes: ShapeLike | None=None, keepdims: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> list[NDArray]: """The mean and the biased variance along ``axes``.

Args:
    data: The input.
    axes: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    keepdims: Whether each reduced axis stays, with size 1.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def mp_lamb_update_phase1(weight: NDArray, grad: NDArray, mean: NDArray, var: NDArray, weight32: NDArray, beta1: Number | None=0.9, beta2: Number | None=0.999, epsilon: Number | None=1e-06, t: int | None=None, bias_correction: bool | int | None=True, wd: Number | None=None, rescale_grad: Number | None=1, clip_gradient: Number | None=-1, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``lamb_update_phase1`` on ``weight32``.

Args:
    weight: The weight, which this phase only reads.
    grad: The gradient of the loss.
    mean, var: The running means of the gradient and of its square, which are updated in place.
    weight32: The float32 copy that takes the step, and is updated in place.
    beta1, beta2: The shares that the running means of the gradient, and of its square, keep.
    epsilon: What keeps a divisor from zero.
    t: The number of this step, from 1. Required.
    bias_correction: Whether to correct the running means for having started at zero.
    wd: The weight decay. Required.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    clip_gradient: The limit of each element of the rescaled gradient, if it is not negative.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def mp_lamb_update_phase2(weight: NDArray, g: NDArray, r1: NDArray, r2: NDArray, weight32: NDArray, lr: Number | None=None, lower_bound: Number | None=-1, upper_bound: Number | None=-1, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``lamb_update_phase2`` on ``weight32``, rounded to the weight's type.

Args:
    weight: What is to be updated. Give it as ``out`` too, to update it in place.
    g: The direction from phase 1, or RMSProp's running mean.
    r1, r2: The norms of the weight and of the direction.
    weight32: The float32 copy that takes the step, and is updated in place.
    lr: The learning rate. Required.
    lower_bound, upper_bound: The limits of the weight's norm, where they are not negative.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def mp_nag_mom_update(weight: NDArray, grad: NDArray, mom: NDArray, weight32: NDArray, lr: Number | None=None, momentum: Number | None=0, wd: Number | None=0, rescale_grad: Number | None=1, clip_gradient: Number | None=-1, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``nag_mom_update`` on ``weight32``, rounded to the weight's type.

Args:
    weight: What is to be updated. Give it as ``out`` too, to update it in place.
    grad: The gradient of the loss.
    mom: The velocity, which is updated in place.
    weight32: The float32 copy that takes the step, and is updated in place.
    lr: The learning rate. Required.
    momentum: The share of the velocity that each step keeps.
    wd: The weight decay.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    clip_gradient: The limit of each element of the rescaled gradient, if it is not negative.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def mp_sgd_mom_update(weight: NDArray, grad: NDArray, mom: NDArray, weight32: NDArray, lr: Number | None=None, momentum: Number | None=0, wd: Number | None=0, rescale_grad: Number | None=1, clip_gradient: Number | None=-1, lazy_update: bool | int | None=True, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``sgd_mom_update`` on ``weight32``, rounded to the weight's type.

Args:
    weight: What is to be updated. Give it as ``out`` too, to update it in place.
    grad: The gradient of the loss.
    mom: The velocity, which is updated in place.
    weight32: The float32 copy that takes the step, and is updated in place.
    lr: The learning rate. Required.
    momentum: The share of the velocity that each step keeps.
    wd: The weight decay.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    clip_gradient: The limit of each element of the rescaled gradient, if it is not negative.
    lazy_update: Whether a ``row_sparse`` gradient changes only its own rows.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def mp_sgd_update(weight: NDArray, grad: NDArray, weight32: NDArray, lr: Number | None=None, wd: Number | None=0, rescale_grad: Number | None=1, clip_gradient: Number | None=-1, lazy_update: bool | int | None=True, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``sgd_update`` on ``weight32``, rounded to the weight's type.

Args:
    weight: What is to be updated. Give it as ``out`` too, to update it in place.
    grad: The gradient of the loss.
    weight32: The float32 copy that takes the step, and is updated in place.
    lr: The learning rate. Required.
    wd: The weight decay.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    clip_gradient: The limit of each element of the rescaled gradient, if it is not negative.
    lazy_update: Whether a ``row_sparse`` gradient changes only its own rows.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def multi_all_finite(*args: NDArray, init_output: bool | int | None=True, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """1 if no input holds an infinity or NaN, and else 0. Without ``init_output``, a 0 in ``out`` stays."""
def multi_lars(lrs: NDArray, weights_sum_sq: NDArray, grads_sum_sq: NDArray, wds: NDArray, eta: Number | None=None, eps: Number | None=None, rescale_grad: Number | None=1, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """LARS's learning rate for each layer, from the sums of squares of its weight and of its gradient.

Args:
    lrs: That value for each weight: its learning rate, its weight decay, or its multiplier ``eta``.
    weights_sum_sq, grads_sum_sq: Those sums, as vectors with an element for each layer.
    wds: That value for each weight: its learning rate, its weight decay, or its multiplier ``eta``.
    eta: A multiplier of the step. Required.
    eps: What keeps a divisor from zero. Required.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def multi_mp_sgd_mom_update(*args: NDArray, lrs: Number | Sequence[Number] | None=None, wds: Number | Sequence[Number] | None=None, momentum: Number | None=0, rescale_grad: Number | None=1, clip_gradient: Number | None=-1, num_weights: int | None=1, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``sgd_mom_update`` for several weights. Each weight follows its float32 copy.

Args:
    *args: The arrays of the first weight, in the single operator's order, then those of the second, and so on.
    lrs, wds: That value for each weight: its learning rate, its weight decay, or its multiplier ``eta``. Required.
    momentum: The share of the velocity that each step keeps.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    clip_gradient: The limit of each element of the rescaled gradient, if it is not negative.
    num_weights: How many there are.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def multi_mp_sgd_update(*args: NDArray, lrs: Number | Sequence[Number] | None=None, wds: Number | Sequence[Number] | None=None, rescale_grad: Number | None=1, clip_gradient: Number | None=-1, num_weights: int | None=1, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``sgd_update`` for several weights. Each weight follows its float32 copy.

Args:
    *args: The arrays of the first weight, in the single operator's order, then those of the second, and so on.
    lrs, wds: That value for each weight: its learning rate, its weight decay, or its multiplier ``eta``. Required.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    clip_gradient: The limit of each element of the rescaled gradient, if it is not negative.
    num_weights: How many there are.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def multi_sgd_mom_update(*args: NDArray, lrs: Number | Sequence[Number] | None=None, wds: Number | Sequence[Number] | None=None, momentum: Number | None=0, rescale_grad: Number | None=1, clip_gradient: Number | None=-1, num_weights: int | None=1, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``sgd_mom_update`` for several weights.

Args:
    *args: The arrays of the first weight, in the single operator's order, then those of the second, and so on.
    lrs, wds: That value for each weight: its learning rate, its weight decay, or its multiplier ``eta``. Required.
    momentum: The share of the velocity that each step keeps.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    clip_gradient: The limit of each element of the rescaled gradient, if it is not negative.
    num_weights: How many there are.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def multi_sgd_update(*args: NDArray, lrs: Number | Sequence[Number] | None=None, wds: Number | Sequence[Number] | None=None, rescale_grad: Number | None=1, clip_gradient: Number | None=-1, num_weights: int | None=1, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``sgd_update`` for several weights.

Args:
    *args: The arrays of the first weight, in the single operator's order, then those of the second, and so on.
    lrs, wds: That value for each weight: its learning rate, its weight decay, or its multiplier ``eta``. Required.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    clip_gradient: The limit of each element of the rescaled gradient, if it is not negative.
    num_weights: How many there are.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def multi_sum_sq(*args: NDArray, scale: Number | None=1, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """A float32 vector of each input's sum of squares, after it is multiplied by ``scale``.

Args:
    *args: The arrays.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def nag_mom_update(weight: NDArray, grad: NDArray, mom: NDArray, lr: Number | None=None, momentum: Number | None=0, wd: Number | None=0, rescale_grad: Number | None=1, clip_gradient: Number | None=-1, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """A step of gradient descent with Nesterov's momentum.

Args:
    weight: What is to be updated. Give it as ``out`` too, to update it in place.
    grad: The gradient of the loss.
    mom: The velocity, which is updated in place.
    lr: The learning rate. Required.
    momentum: The share of the velocity that each step keeps.
    wd: The weight decay.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    clip_gradient: The limit of each element of the rescaled gradient, if it is not negative.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def nanprod(data: NDArray, axis: ShapeLike | None=None, keepdims: bool | int | None=False, exclude: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The product of all but NaN along ``axis``: by default along all axes, and with ``exclude`` along all others.

The result has the input's type. If no axis is left, its shape is (1,).

Args:
    data: The input.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    keepdims: Whether each reduced axis stays, with size 1.
    exclude: Whether to reduce all axes except those in ``axis``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def nansum(data: NDArray, axis: ShapeLike | None=None, keepdims: bool | int | None=False, exclude: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The sum of all but NaN along ``axis``: by default along all axes, and with ``exclude`` along all others.

The result has the input's type. If no axis is left, its shape is (1,).

Args:
    data: The input.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    keepdims: Whether each reduced axis stays, with size 1.
    exclude: Whether to reduce all axes except those in ``axis``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def negative(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``-x``.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def norm(data: NDArray, ord: int | None=2, axis: ShapeLike | None=None, out_dtype: DTypeLike | None=None, keepdims: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The L1 or L2 norm of the elements along ``axis``, by default of all.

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
def normal(loc: Number | None=0.0, scale: Number | None=1.0, shape: ShapeLike | None=(1,), dtype: DTypeLike | None=None, *, ctx: Context | str | None=None, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Samples of the normal distribution with mean ``loc`` and deviation ``scale``.

Args:
    loc: The mean.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    ctx: The device of the result; by default the current context.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def one_hot(indices: NDArray, depth: int | None=None, on_value: Number | None=1, off_value: Number | None=0, dtype: DTypeLike | None=..., *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """A new last axis of size ``depth``, with ``on_value`` at each index that is in range.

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
def ones_like(data: NDArray, dtype: DTypeLike | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Ones with the input's shape, and by default its type.

Args:
    data: The input.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.ones_like(mx.nd.array([[1, 2, 3]])).asnumpy().tolist()
    [[1.0, 1.0, 1.0]]"""
def pad(data: NDArray, mode: str | None=None, pad_width: ShapeLike | None=None, constant_value: Number | None=0.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Pad each axis by two numbers of ``pad_width``, before and after. Only ``constant`` can pad the first two.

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
def pick(data: NDArray, index: NDArray, axis: int | None=-1, keepdims: bool | int | None=False, mode: str | None='clip', *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """One element from each line along ``axis``. ``index`` has the shape of ``data`` without that axis.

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
def preloaded_multi_mp_sgd_mom_update(*args: NDArray, momentum: Number | None=0, rescale_grad: Number | None=1, clip_gradient: Number | None=-1, num_weights: int | None=1, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``multi_sgd_mom_update``, with lrs and wds as the last inputs. Each weight follows its float32 copy.

Args:
    *args: The arrays of the first weight, in the single operator's order, then those of the second, and so on.
    momentum: The share of the velocity that each step keeps.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    clip_gradient: The limit of each element of the rescaled gradient, if it is not negative.
    num_weights: How many there are.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def preloaded_multi_mp_sgd_update(*args: NDArray, rescale_grad: Number | None=1, clip_gradient: Number | None=-1, num_weights: int | None=1, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``multi_sgd_update``, with lrs and wds as the last inputs. Each weight follows its float32 copy.

Args:
    *args: The arrays of the first weight, in the single operator's order, then those of the second, and so on.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    clip_gradient: The limit of each element of the rescaled gradient, if it is not negative.
    num_weights: How many there are.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def preloaded_multi_sgd_mom_update(*args: NDArray, momentum: Number | None=0, rescale_grad: Number | None=1, clip_gradient: Number | None=-1, num_weights: int | None=1, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``multi_sgd_mom_update``, with lrs and wds as the last inputs.

Args:
    *args: The arrays of the first weight, in the single operator's order, then those of the second, and so on.
    momentum: The share of the velocity that each step keeps.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    clip_gradient: The limit of each element of the rescaled gradient, if it is not negative.
    num_weights: How many there are.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def preloaded_multi_sgd_update(*args: NDArray, rescale_grad: Number | None=1, clip_gradient: Number | None=-1, num_weights: int | None=1, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``multi_sgd_update``, with lrs and wds as the last inputs.

Args:
    *args: The arrays of the first weight, in the single operator's order, then those of the second, and so on.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    clip_gradient: The limit of each element of the rescaled gradient, if it is not negative.
    num_weights: How many there are.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def prod(data: NDArray, axis: ShapeLike | None=None, keepdims: bool | int | None=False, exclude: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The product along ``axis``: by default along all axes, and with ``exclude`` along all others.

The result has the input's type. If no axis is left, its shape is (1,).

Args:
    data: The input.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    keepdims: Whether each reduced axis stays, with size 1.
    exclude: Whether to reduce all axes except those in ``axis``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def quantized_reshape(data: NDArray, min_data: NDArray, max_data: NDArray, shape: ShapeLike | None=(), reverse: bool | int | None=False, target_shape: ShapeLike | None=(), keep_highest: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> list[NDArray]: """``Reshape``, in the same range.

Args:
    data: The input.
    min_data, max_data: The range of floats that the data spans, each an array of one element.
    shape, reverse, target_shape, keep_highest: As for the operator on floats.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def quantized_transpose(data: NDArray, min_data: NDArray, max_data: NDArray, axes: ShapeLike | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> list[NDArray]: """``transpose``, in the same range.

Args:
    data: The input.
    min_data, max_data: The range of floats that the data spans, each an array of one element.
    axes: The new order of the axes.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def radians(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Degrees as radians.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def random_binomial(n: Number | None=1, p: Number | None=1.0, shape: ShapeLike | None=(1,), dtype: DTypeLike | None=None, *, ctx: Context | str | None=None, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Samples of the number of successes in ``n`` trials of probability ``p``.

Args:
    n: The number of trials.
    p: The probability of a success, or of each category.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    ctx: The device of the result; by default the current context.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def random_exponential(lam: Number | None=1.0, shape: ShapeLike | None=(1,), dtype: DTypeLike | None=None, *, ctx: Context | str | None=None, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Samples of the exponential distribution with rate ``lam``.

Args:
    lam: The rate.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    ctx: The device of the result; by default the current context.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def random_gamma(alpha: Number | None=1.0, beta: Number | None=1.0, shape: ShapeLike | None=(1,), dtype: DTypeLike | None=None, *, ctx: Context | str | None=None, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Samples of the gamma distribution with shape ``alpha`` and scale ``beta``.

Args:
    alpha: The gamma distribution's shape, Dirichlet's concentrations, or the negative binomial's dispersion.
    beta: The gamma distribution's second parameter.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    ctx: The device of the result; by default the current context.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def random_generalized_negative_binomial(mu: Number | None=1.0, alpha: Number | None=1.0, shape: ShapeLike | None=(1,), dtype: DTypeLike | None=None, *, ctx: Context | str | None=None, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Samples of the negative binomial distribution with mean ``mu`` and dispersion ``alpha``.

Args:
    mu: The mean.
    alpha: The gamma distribution's shape, Dirichlet's concentrations, or the negative binomial's dispersion.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    ctx: The device of the result; by default the current context.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def random_negative_binomial(k: Number | None=1, p: Number | None=1.0, shape: ShapeLike | None=(1,), dtype: DTypeLike | None=None, *, ctx: Context | str | None=None, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Samples of the number of failures before ``k`` successes of probability ``p``.

Args:
    k: The number of successes to wait for.
    p: The probability of a success, or of each category.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    ctx: The device of the result; by default the current context.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def random_normal(loc: Number | None=0.0, scale: Number | None=1.0, shape: ShapeLike | None=(1,), dtype: DTypeLike | None=None, *, ctx: Context | str | None=None, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Samples of the normal distribution with mean ``loc`` and deviation ``scale``.

Args:
    loc: The mean.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    ctx: The device of the result; by default the current context.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def random_pdf_dirichlet(sample: NDArray, alpha: NDArray, is_log: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The density of Dirichlet's distribution at each vector along the last axis, or its logarithm.

Args:
    sample: The values, whose last axis holds those of one distribution.
    alpha: The gamma distribution's shape, Dirichlet's concentrations, or the negative binomial's dispersion.
    is_log: Whether to give the logarithm.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def random_pdf_exponential(sample: NDArray, lam: NDArray, is_log: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The exponential density at each sample, or with ``is_log`` its logarithm.

Args:
    sample: The values, whose last axis holds those of one distribution.
    lam: The rate.
    is_log: Whether to give the logarithm.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def random_pdf_gamma(sample: NDArray, alpha: NDArray, beta: NDArray, is_log: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The gamma density at each sample, or with ``is_log`` its logarithm.

Args:
    sample: The values, whose last axis holds those of one distribution.
    alpha: The gamma distribution's shape, Dirichlet's concentrations, or the negative binomial's dispersion.
    beta: The gamma distribution's second parameter.
    is_log: Whether to give the logarithm.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def random_pdf_generalized_negative_binomial(sample: NDArray, mu: NDArray, alpha: NDArray, is_log: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The generalized negative binomial density at each sample, or with ``is_log`` its logarithm.

Args:
    sample: The values, whose last axis holds those of one distribution.
    mu: The mean.
    alpha: The gamma distribution's shape, Dirichlet's concentrations, or the negative binomial's dispersion.
    is_log: Whether to give the logarithm.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def random_pdf_negative_binomial(sample: NDArray, k: NDArray, p: NDArray, is_log: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The negative binomial density at each sample, or with ``is_log`` its logarithm.

Args:
    sample: The values, whose last axis holds those of one distribution.
    k: The number of successes to wait for.
    p: The probability of a success, or of each category.
    is_log: Whether to give the logarithm.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def random_pdf_normal(sample: NDArray, mu: NDArray, sigma: NDArray, is_log: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The normal density at each sample, or with ``is_log`` its logarithm.

Args:
    sample: The values, whose last axis holds those of one distribution.
    mu: The mean.
    sigma: The standard deviation.
    is_log: Whether to give the logarithm.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def random_pdf_poisson(sample: NDArray, lam: NDArray, is_log: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The poisson density at each sample, or with ``is_log`` its logarithm.

Args:
    sample: The values, whose last axis holds those of one distribution.
    lam: The rate.
    is_log: Whether to give the logarithm.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def random_pdf_uniform(sample: NDArray, low: NDArray, high: NDArray, is_log: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The uniform density at each sample, or with ``is_log`` its logarithm.

Args:
    sample: The values, whose last axis holds those of one distribution.
    low, high: The lower end, which may come, and the upper end, which does not.
    is_log: Whether to give the logarithm.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def random_poisson(lam: Number | None=1.0, shape: ShapeLike | None=(1,), dtype: DTypeLike | None=None, *, ctx: Context | str | None=None, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Samples of the Poisson distribution with rate ``lam``.

Args:
    lam: The rate.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    ctx: The device of the result; by default the current context.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def random_randint(low: int | None=None, high: int | None=None, shape: ShapeLike | None=(1,), dtype: DTypeLike | None=..., *, ctx: Context | str | None=None, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Integers from ``low`` up to ``high``, all equally likely.

Args:
    low, high: The lower end, which may come, and the upper end, which does not. Required.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    ctx: The device of the result; by default the current context.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def random_uniform(low: Number | None=0.0, high: Number | None=1.0, shape: ShapeLike | None=(1,), dtype: DTypeLike | None=None, *, ctx: Context | str | None=None, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Samples of the uniform distribution from ``low`` up to ``high``.

Args:
    low, high: The lower end, which may come, and the upper end, which does not.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    ctx: The device of the result; by default the current context.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def ravel_multi_index(data: NDArray, shape: ShapeLike | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Turn each column of coordinates into a position in the flattened array of this ``shape``.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def rcbrt(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``1 / cbrt(x)``.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def reciprocal(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``1 / x``.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def relu(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``max(x, 0)``.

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
def repeat(data: NDArray, repeats: int | None=None, axis: int | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Repeat each element along ``axis``, or of the flattened array.

Args:
    data: The input.
    repeats: How often each element comes. Required.
    axis: The axis to work along; a negative one counts from the last.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.repeat(mx.nd.array([[1, 2]]), repeats=2, axis=1).asnumpy().tolist()
    [[1.0, 1.0, 2.0, 2.0]]"""
def reshape(data: NDArray, shape: ShapeLike | None=(), reverse: bool | int | None=False, target_shape: ShapeLike | None=(), keep_highest: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Give the same elements another shape.

In ``shape``, 0 copies a dimension, -1 takes what is left, -2 copies all that remain, -3 merges two, and -4 splits
one into the next two numbers. With ``reverse`` the codes are matched from the right. In ``target_shape``, which
the oldest files have instead, 0 takes what is left, and ``keep_highest`` keeps the first dimension.

Args:
    data: The input.
    shape: The new sizes, or codes.
    reverse: Whether the codes are matched from the right.
    target_shape, keep_highest: The oldest files' form of ``shape``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> x = mx.nd.ones((2, 3, 4))
    >>> [mx.nd.reshape(x, shape=shape).shape for shape in [(0, -1), (-3, 0), (0, 0, -4, 2, 2)]]
    [(2, 12), (6, 4), (2, 3, 2, 2)]"""
def reshape_like(lhs: NDArray, rhs: NDArray, lhs_begin: int | None=None, lhs_end: int | None=None, rhs_begin: int | None=None, rhs_end: int | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Give ``lhs`` the shape of ``rhs``, or replace a range of its dimensions with a range of those.

Args:
    lhs: The left operand.
    rhs: The right operand.
    lhs_begin, lhs_end: The range of the dimensions of ``lhs`` to replace; by default all.
    rhs_begin, rhs_end: The range of the dimensions of ``rhs`` that replace them; by default all.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def reverse(data: NDArray, axis: ShapeLike | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Reverse the order of the elements along each ``axis``.

Args:
    data: The input.
    axis: An axis, or a tuple of them. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.flip(mx.nd.array([[1, 2], [3, 4]]), axis=1).asnumpy().tolist()
    [[2.0, 1.0], [4.0, 3.0]]"""
def rint(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The nearest integer; ties go down.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def rmsprop_update(weight: NDArray, grad: NDArray, n: NDArray, lr: Number | None=None, gamma1: Number | None=0.95, epsilon: Number | None=1e-08, wd: Number | None=0, rescale_grad: Number | None=1, clip_gradient: Number | None=-1, clip_weights: Number | None=-1, rho: Number | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """A step of RMSProp, where ``n`` is the mean square. ``rho`` is MXNet 2.0's name for ``gamma1``.

Args:
    weight: What is to be updated. Give it as ``out`` too, to update it in place.
    grad: The gradient of the loss.
    n: State of the weight's shape, which starts at zero and is updated in place.
    lr: The learning rate. Required.
    epsilon: What keeps a divisor from zero.
    wd: The weight decay.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    clip_gradient: The limit of each element of the rescaled gradient, if it is not negative.
    clip_weights: The limit of each element of the new weight, if it is not negative.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def rmspropalex_update(weight: NDArray, grad: NDArray, n: NDArray, g: NDArray, delta: NDArray, lr: Number | None=None, gamma1: Number | None=0.95, gamma2: Number | None=0.9, epsilon: Number | None=1e-08, wd: Number | None=0, rescale_grad: Number | None=1, clip_gradient: Number | None=-1, clip_weights: Number | None=-1, rho: Number | None=None, momentum: Number | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """A step of centered RMSProp, where ``n`` is the mean square and ``g`` the mean; MXNet 2.0 swaps the two.

``rho`` and ``momentum`` are its names for ``gamma1`` and ``gamma2``.

Args:
    weight: What is to be updated. Give it as ``out`` too, to update it in place.
    grad: The gradient of the loss.
    n: State of the weight's shape, which starts at zero and is updated in place.
    g: The direction from phase 1, or RMSProp's running mean.
    delta: State of the weight's shape, which starts at zero and is updated in place.
    lr: The learning rate. Required.
    epsilon: What keeps a divisor from zero.
    wd: The weight decay.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    clip_gradient: The limit of each element of the rescaled gradient, if it is not negative.
    clip_weights: The limit of each element of the new weight, if it is not negative.
    momentum: The share of the velocity that each step keeps.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def round(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The nearest integer; ties go away from zero.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def rsqrt(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``1 / sqrt(x)``.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def sample_binomial(n: NDArray, p: NDArray, shape: ShapeLike | None=(), dtype: DTypeLike | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """For each element of the inputs, ``shape`` samples of the number of successes in n trials of probability p.

Args:
    n: The number of trials.
    p: The probability of a success, or of each category.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def sample_categorical(data: NDArray, shape: ShapeLike | None=(), get_prob: bool | int | None=False, dtype: DTypeLike | None=..., *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``shape`` indices from each distribution along the last axis, and with ``get_prob`` their log-probabilities.

Args:
    data: The probabilities, along the last axis.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    get_prob: Whether the samples' log-probabilities are a second output.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def sample_exponential(lam: NDArray, shape: ShapeLike | None=(), dtype: DTypeLike | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """For each element of the inputs, ``shape`` samples of the exponential distribution with rate lam.

Args:
    lam: The rate.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def sample_gamma(alpha: NDArray, beta: NDArray, shape: ShapeLike | None=(), dtype: DTypeLike | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """For each element of the inputs, ``shape`` samples of the gamma distribution with shape alpha and scale beta.

Args:
    alpha: The gamma distribution's shape, Dirichlet's concentrations, or the negative binomial's dispersion.
    beta: The gamma distribution's second parameter.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def sample_generalized_negative_binomial(mu: NDArray, alpha: NDArray, shape: ShapeLike | None=(), dtype: DTypeLike | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """For each element of the inputs, ``shape`` samples of the negative binomial distribution with mean mu and dispersion alpha.

Args:
    mu: The mean.
    alpha: The gamma distribution's shape, Dirichlet's concentrations, or the negative binomial's dispersion.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def sample_multinomial(data: NDArray, p: NDArray | None=None, shape: ShapeLike | None=(), get_prob: bool | int | None=False, dtype: DTypeLike | None=..., *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """With one input, ``sample_categorical``. With two, how often each category of ``p`` comes in ``data`` trials.

Args:
    data: The input.
    p: The probability of a success, or of each category.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    get_prob: Whether the samples' log-probabilities are a second output.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def sample_negative_binomial(k: NDArray, p: NDArray, shape: ShapeLike | None=(), dtype: DTypeLike | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """For each element of the inputs, ``shape`` samples of the number of failures before k successes of probability p.

Args:
    k: The number of successes to wait for.
    p: The probability of a success, or of each category.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def sample_normal(mu: NDArray, sigma: NDArray, shape: ShapeLike | None=(), dtype: DTypeLike | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """For each element of the inputs, ``shape`` samples of the normal distribution with mean mu and deviation sigma.

Args:
    mu: The mean.
    sigma: The standard deviation.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def sample_poisson(lam: NDArray, shape: ShapeLike | None=(), dtype: DTypeLike | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """For each element of the inputs, ``shape`` samples of the Poisson distribution with rate lam.

Args:
    lam: The rate.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def sample_uniform(low: NDArray, high: NDArray, shape: ShapeLike | None=(), dtype: DTypeLike | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """For each element of the inputs, ``shape`` samples of the uniform distribution from low up to high.

Args:
    low, high: The lower end, which may come, and the upper end, which does not.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def scatter_nd(data: NDArray, indices: NDArray, shape: ShapeLike | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Zeros of this ``shape``, with ``data`` at ``[indices[0], indices[1], ...]``.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def sgd_mom_update(weight: NDArray, grad: NDArray, mom: NDArray, lr: Number | None=None, momentum: Number | None=0, wd: Number | None=0, rescale_grad: Number | None=1, clip_gradient: Number | None=-1, lazy_update: bool | int | None=True, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``weight + mom``, after ``mom = momentum * mom - lr * (grad + wd * weight)``.

Args:
    weight: What is to be updated. Give it as ``out`` too, to update it in place.
    grad: The gradient of the loss.
    mom: The velocity, which is updated in place.
    lr: The learning rate. Required.
    momentum: The share of the velocity that each step keeps.
    wd: The weight decay.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    clip_gradient: The limit of each element of the rescaled gradient, if it is not negative.
    lazy_update: Whether a ``row_sparse`` gradient changes only its own rows.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def sgd_update(weight: NDArray, grad: NDArray, lr: Number | None=None, wd: Number | None=0, rescale_grad: Number | None=1, clip_gradient: Number | None=-1, lazy_update: bool | int | None=True, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``weight - lr * (grad + wd * weight)``; with ``lazy_update``, only in a ``row_sparse`` gradient's rows.

Args:
    weight: What is to be updated. Give it as ``out`` too, to update it in place.
    grad: The gradient of the loss.
    lr: The learning rate. Required.
    wd: The weight decay.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    clip_gradient: The limit of each element of the rescaled gradient, if it is not negative.
    lazy_update: Whether a ``row_sparse`` gradient changes only its own rows.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def shape_array(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The input's shape, as int64.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def shuffle(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The slices along the first axis, in a random order.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def sigmoid(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``1 / (1 + exp(-x))``.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.sigmoid(mx.nd.array([0, 100])).asnumpy().tolist()
    [0.5, 1.0]"""
def sign(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """-1, 0 or 1, by the sign.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def signsgd_update(weight: NDArray, grad: NDArray, lr: Number | None=None, wd: Number | None=0, rescale_grad: Number | None=1, clip_gradient: Number | None=-1, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``weight - lr * (sign(grad) + wd * weight)``.

Args:
    weight: What is to be updated. Give it as ``out`` too, to update it in place.
    grad: The gradient of the loss.
    lr: The learning rate. Required.
    wd: The weight decay.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    clip_gradient: The limit of each element of the rescaled gradient, if it is not negative.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def signum_update(weight: NDArray, grad: NDArray, mom: NDArray, lr: Number | None=None, momentum: Number | None=0, wd: Number | None=0, rescale_grad: Number | None=1, clip_gradient: Number | None=-1, wd_lh: Number | None=0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """A step by the sign of the averaged gradient. ``wd`` goes into the average, and ``wd_lh`` does not.

Args:
    weight: What is to be updated. Give it as ``out`` too, to update it in place.
    grad: The gradient of the loss.
    mom: The velocity, which is updated in place.
    lr: The learning rate. Required.
    momentum: The share of the velocity that each step keeps.
    wd: The weight decay.
    rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
    clip_gradient: The limit of each element of the rescaled gradient, if it is not negative.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def sin(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The sine of radians.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def sinh(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The hyperbolic sine.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def size_array(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The number of elements, as int64.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def slice(data: NDArray, begin: int | Sequence[int | None] | None=None, end: int | Sequence[int | None] | None=None, step: int | Sequence[int | None] | None=(), *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``data[begin[0]:end[0]:step[0], begin[1]:end[1]:step[1], ...]``.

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
def slice_axis(data: NDArray, axis: int | None=None, begin: int | None=None, end: int | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The elements from ``begin`` up to ``end`` along one axis.

Args:
    data: The input.
    axis: The axis to work along; a negative one counts from the last. Required.
    begin, end: The first position, and the one after the last. Negative ones count from the end; ``end`` may be
        None. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.slice_axis(mx.nd.array([[1, 2, 3], [4, 5, 6]]), axis=1, begin=1, end=None).asnumpy().tolist()
    [[2.0, 3.0], [5.0, 6.0]]"""
def slice_like(data: NDArray, shape_like: NDArray, axes: ShapeLike | None=(), *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Cut ``axes``, or all, down to the sizes that they have in ``shape_like``.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def smooth_l1(data: NDArray, scalar: Number | None=1.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``(scalar * x)**2 / 2`` where ``abs(x) < 1 / scalar**2``, and ``abs(x) - 1 / (2 * scalar**2)`` elsewhere.

Args:
    data: The input.
    scalar: The inverse square root of the magnitude at which the parabola becomes a line.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.smooth_l1(mx.nd.array([0.5, -3]), scalar=1).asnumpy().tolist()
    [0.125, 2.5]"""
def softmax(data: NDArray, length: NDArray | None=None, axis: int | None=-1, temperature: Number | None=None, dtype: DTypeLike | None=None, use_length: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``exp(x / temperature)``, scaled to sum to 1 along ``axis``. Positions from ``length`` on get 0.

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
def softmax_cross_entropy(data: NDArray, label: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The sum over the rows of ``-log_softmax(data)`` at each row's ``label``.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def softmin(data: NDArray, axis: int | None=-1, temperature: Number | None=None, dtype: DTypeLike | None=None, use_length: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``softmax`` of ``-data``.

Args:
    data: The input.
    axis: The axis to work along; a negative one counts from the last.
    temperature: What the input is divided by first; 1 by default.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    use_length: Whether to insist on ``length``, which only ``softmax`` takes.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def softsign(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``x / (1 + abs(x))``.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def sort(data: NDArray, axis: int | None=-1, is_ascend: bool | int | None=True, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The values in order along ``axis``.

Args:
    data: The input.
    axis: The axis to work along; a negative one counts from the last.
    is_ascend: Whether the smallest comes first.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def space_to_depth(data: NDArray, block_size: int | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Undo ``depth_to_space``.

Args:
    data: The input.
    block_size: The side of a block, in pixels. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def split(data: NDArray, num_outputs: int | None=None, axis: int | None=1, squeeze_axis: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> list[NDArray]: """Split into equal parts along ``axis``, which ``squeeze_axis`` then removes.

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
def sqrt(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The square root.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.sqrt(mx.nd.array([4, 9])).asnumpy().tolist()
    [2.0, 3.0]"""
def square(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``x * x``.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.square(mx.nd.array([-2, 3])).asnumpy().tolist()
    [4.0, 9.0]"""
def squeeze(data: NDArray, axis: ShapeLike | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Remove the axes ``axis``, or all of size 1. One axis always stays.

Args:
    data: The input.
    axis: An axis of size 1, or a tuple of them.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.squeeze(mx.nd.ones((1, 3, 1))).shape, mx.nd.squeeze(mx.nd.ones((1, 3, 1)), axis=2).shape
    ((3,), (1, 3))"""
def stack(*args: NDArray, axis: int | None=0, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Join arrays of one shape along a new axis.

Args:
    *args: The inputs, one after another.
    axis: Where the result has the new axis.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.stack(mx.nd.array([1, 2]), mx.nd.array([3, 4]), axis=1).asnumpy().tolist()
    [[1.0, 3.0], [2.0, 4.0]]"""
def stop_gradient(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """A copy of the input, through which the gradient is zero.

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
def sum(data: NDArray, axis: ShapeLike | None=None, keepdims: bool | int | None=False, exclude: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The sum along ``axis``: by default along all axes, and with ``exclude`` along all others.

The result has the input's type. If no axis is left, its shape is (1,).

Args:
    data: The input.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    keepdims: Whether each reduced axis stays, with size 1.
    exclude: Whether to reduce all axes except those in ``axis``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.sum(mx.nd.array([[1, 2], [3, 4]]), axis=1).asnumpy().tolist()
    [3.0, 7.0]"""
def sum_axis(data: NDArray, axis: ShapeLike | None=None, keepdims: bool | int | None=False, exclude: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The sum along ``axis``: by default along all axes, and with ``exclude`` along all others.

The result has the input's type. If no axis is left, its shape is (1,).

Args:
    data: The input.
    axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
    keepdims: Whether each reduced axis stays, with size 1.
    exclude: Whether to reduce all axes except those in ``axis``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.sum(mx.nd.array([[1, 2], [3, 4]]), axis=1).asnumpy().tolist()
    [3.0, 7.0]"""
def swapaxes(data: NDArray, dim1: int | None=0, dim2: int | None=0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Exchange two axes.

Args:
    data: The input.
    dim1, dim2: The two axes.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.swapaxes(mx.nd.ones((2, 3, 4)), 0, 2).shape
    (4, 3, 2)"""
def take(a: NDArray, indices: NDArray, axis: int | None=0, mode: str | None='clip', *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The slices at ``indices`` along ``axis``. ``mode`` says what becomes of an index out of range.

The result has the input's shape, with that of ``indices`` in the place of ``axis``.

Args:
    a: The input.
    indices: The positions, in any shape.
    axis: The axis to work along; a negative one counts from the last.
    mode: What becomes of an index that is out of range.
        One of 'clip', 'raise', 'wrap'.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.take(mx.nd.array([[1, 2], [3, 4]]), mx.nd.array([1, 1, 0])).asnumpy().tolist()
    [[3.0, 4.0], [3.0, 4.0], [1.0, 2.0]]"""
def tan(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The tangent of radians.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def tanh(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The hyperbolic tangent.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def tile(data: NDArray, reps: ShapeLike | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Repeat the whole array ``reps`` times along each axis, counted from the last.

Args:
    data: The input.
    reps: A count for each axis. If there are more counts than axes, the input gains axes in front. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.tile(mx.nd.array([1, 2]), reps=(2, 2)).asnumpy().tolist()
    [[1.0, 2.0, 1.0, 2.0], [1.0, 2.0, 1.0, 2.0]]"""
def topk(data: NDArray, axis: int | None=-1, k: int | None=1, ret_typ: str | None='indices', is_ascend: bool | int | None=False, dtype: DTypeLike | None=..., *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The ``k`` largest values along ``axis``, or with ``is_ascend`` the smallest; all of them if ``k`` is below 1.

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
def transpose(data: NDArray, axes: ShapeLike | None=(), *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Put the axes in the order ``axes``, by default in reverse.

Args:
    data: The input.
    axes: For each axis of the result, the input's axis that it is.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.transpose(mx.nd.ones((2, 3, 4)), axes=(0, 2, 1)).shape
    (2, 4, 3)"""
def trunc(data: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The nearest integer towards zero.

It applies to each element ``x``. The result has the input's shape and type.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def uniform(low: Number | None=0.0, high: Number | None=1.0, shape: ShapeLike | None=(1,), dtype: DTypeLike | None=None, *, ctx: Context | str | None=None, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Samples of the uniform distribution from ``low`` up to ``high``.

Args:
    low, high: The lower end, which may come, and the upper end, which does not.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    ctx: The device of the result; by default the current context.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def unravel_index(data: NDArray, shape: ShapeLike | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Turn positions in the flattened array of this ``shape`` into coordinates, along a new first axis.

Args:
    data: The input.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def where(condition: NDArray, x: NDArray, y: NDArray, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """``x`` where ``condition`` is not 0, and ``y`` elsewhere. A vector as the condition chooses whole rows.

Args:
    condition: In the shape of ``x``, or a vector with an element for each of its rows. One element serves
        for a whole vector.
    x, y: The values to choose from, of one shape.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.where(mx.nd.array([1, 0]), mx.nd.array([1, 2]), mx.nd.array([10, 20])).asnumpy().tolist()
    [1.0, 20.0]"""
def zeros_like(data: NDArray, dtype: DTypeLike | None=None, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Zeros with the input's shape, and by default its type.

Args:
    data: The input.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.zeros_like(mx.nd.array([[1, 2, 3]])).asnumpy().tolist()
    [[0.0, 0.0, 0.0]]"""
