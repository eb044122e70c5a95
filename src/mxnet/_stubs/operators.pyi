# Written by tools/write_stubs.py.
from mxnet._calls.functions import all_finite as all_finite, arange as arange, eye as eye, histogram as histogram, linspace as linspace, multi_all_finite as multi_all_finite, onehot_encode as onehot_encode, split_v2 as split_v2
def Activation(data=None, act_type=None, *, out=None, name=None, **kwargs): """Apply the function ``act_type`` to each element. "softrelu" is ``log(1 + exp(x))``."""
def BatchNorm(data=None, gamma=None, beta=None, moving_mean=None, moving_var=None, eps=0.001, momentum=0.9, fix_gamma=True, use_global_stats=False, output_mean_var=False, axis=1, cudnn_off=False, min_calib_range=None, max_calib_range=None, *, out=None, name=None, **kwargs): """``gamma * (data - mean) / sqrt(var + eps) + beta``, for each position along ``axis``.

Training uses the batch's mean and biased variance, and moves ``moving_mean`` and ``moving_var`` towards them,
keeping the share ``momentum``. Prediction and ``use_global_stats`` use the moving ones. ``fix_gamma`` takes gamma
as 1. ``output_mean_var`` adds the mean and ``1 / sqrt(var + eps)`` as outputs, which have no gradient."""
def BatchNorm_v1(data=None, gamma=None, beta=None, moving_mean=None, moving_var=None, eps=0.001, momentum=0.9, fix_gamma=True, use_global_stats=False, output_mean_var=False, *, out=None, name=None, **kwargs): """``BatchNorm`` along axis 1, whose third output is the variance itself."""
def BilinearSampler(data=None, grid=None, cudnn_off=None, *, out=None, name=None, **kwargs): """Read images at the places in ``grid``, whose two channels are x and y, from -1 to 1. Outside there are zeros."""
def BlockGrad(data=None, *, out=None, name=None, **kwargs): """A copy of the input, through which the gradient is zero."""
def CTCLoss(data=None, label=None, data_lengths=None, label_lengths=None, use_data_lengths=False, use_label_lengths=False, blank_label='first', *, out=None, name=None, **kwargs): """Each label sequence's negative log likelihood, given scores of shape (time, batch, classes) before softmax.

If the blank is the first class, labels are padded with 0; if the last, with -1. A label that cannot fit costs 0."""
def Cast(data=None, dtype=None, *, out=None, name=None, **kwargs): """Convert the elements to ``dtype``."""
def Concat(*args, dim=1, out=None, name=None, **kwargs): """Join arrays along the axis ``dim``, or flattened if that is None."""
def Convolution(data=None, weight=None, bias=None, kernel=None, stride=(), dilate=(), pad=(), num_filter=None, num_group=1, workspace=1024, no_bias=False, cudnn_tune=None, cudnn_off=False, layout=None, *, out=None, name=None, **kwargs): """Correlate ``data`` with ``num_filter`` filters over one, two or three axes, and add ``bias``.

The weight has shape ``(num_filter, channels / num_group, *kernel)``, with its channels last if the layout's are."""
Convolution_v1 = Convolution
def Correlation(data1=None, data2=None, kernel_size=1, max_displacement=1, stride1=1, stride2=1, pad_size=0, is_multiply=True, *, out=None, name=None, **kwargs): """Compare patches of ``data1`` with displaced ones of ``data2``, by mean product or mean absolute difference.

The patches are ``stride1`` apart. The displacements are ``stride2`` apart, and each gives one channel."""
def Crop(data=None, *args, offset=(0, 0), h_w=(0, 0), center_crop=False, out=None, name=None, **kwargs): """Cut images to the size ``h_w``, or that of a second input, at ``offset`` or at the centre."""
CuDNNBatchNorm = BatchNorm
def Custom(*args, spec=None, out=None, name=None, **kwargs): """Run the operator that was registered as ``op_type``. Other keyword arguments reach it as strings.

Its auxiliary states follow its arguments."""
def Deconvolution(data=None, weight=None, bias=None, kernel=None, stride=(), dilate=(), pad=(), adj=(), target_shape=(), num_filter=None, num_group=1, workspace=512, no_bias=True, cudnn_tune=None, cudnn_off=False, layout=None, *, out=None, name=None, **kwargs): """The transpose of ``Convolution``, with a weight of shape ``(channels, num_filter / num_group, *kernel)``.

``pad`` is cut from both ends of the result and ``adj`` is given back at the far end. ``target_shape`` sets both."""
def Dropout(data=None, p=0.5, mode='training', axes=(), cudnn_off=False, *, out=None, name=None, **kwargs): """In training, or "always", zero each element with probability ``p`` and scale the rest by ``1 / (1 - p)``.

All positions along ``axes`` share one choice."""
def ElementWiseSum(*args, out=None, name=None, **kwargs): """Add any number of arrays of one shape."""
def Embedding(data=None, weight=None, input_dim=None, output_dim=None, dtype=..., sparse_grad=False, *, out=None, name=None, **kwargs): """The rows of ``weight`` that ``data`` names. Indices out of range are clipped.

With ``sparse_grad``, the weight's gradient is ``row_sparse``. ``dtype`` types a weight that a symbol creates."""
def Flatten(data=None, *, out=None, name=None, **kwargs): """Merge all dimensions but the first into one."""
def FullyConnected(data=None, weight=None, bias=None, num_hidden=None, no_bias=False, flatten=True, *, out=None, name=None, **kwargs): """``data @ weight.T + bias``, over each sample's elements if ``flatten``, and else over the last axis."""
def GridGenerator(data=None, transform_type=None, target_shape=(0, 0), *, out=None, name=None, **kwargs): """Make a grid for ``BilinearSampler``: from six affine coefficients a sample, or from a flow in pixels."""
def GroupNorm(data=None, gamma=None, beta=None, num_groups=1, eps=1e-05, output_mean_var=False, *, out=None, name=None, **kwargs): """Normalize each group of channels of each sample. ``gamma`` and ``beta`` are for each group or each channel.

``output_mean_var`` adds the mean and ``sqrt(var + eps)`` as outputs, which have no gradient."""
def IdentityAttachKLSparseReg(data=None, moving_avg=None, sparseness_target=0.1, penalty=0.001, momentum=0.9, *, out=None, name=None, **kwargs): """The data, with a gradient that also draws each unit's moving average towards ``sparseness_target``."""
def InstanceNorm(data=None, gamma=None, beta=None, eps=0.001, *, out=None, name=None, **kwargs): """Normalize each channel of each sample over space, then scale by ``gamma`` and shift by ``beta``."""
def L2Normalization(data=None, eps=1e-10, mode='instance', *, out=None, name=None, **kwargs): """Divide by ``sqrt(sum(data ** 2) + eps)``, summing over each sample, over the channels, or over space."""
def LRN(data=None, alpha=0.0001, beta=0.75, knorm=2.0, nsize=None, *, out=None, name=None, **kwargs): """Divide by ``(knorm + alpha * m) ** beta``, where m is the mean square of the ``nsize`` nearest channels."""
def LayerNorm(data=None, gamma=None, beta=None, axis=-1, eps=1e-05, output_mean_var=False, *, out=None, name=None, **kwargs): """``gamma * (data - mean) / sqrt(var + eps) + beta``, with the mean and variance taken along ``axis``.

``output_mean_var`` adds the mean and ``sqrt(var + eps)`` as outputs, which have no gradient."""
def LeakyReLU(data=None, gamma=None, act_type='leaky', slope=0.25, lower_bound=0.125, upper_bound=0.334, *, out=None, name=None, **kwargs): """A rectifier that lets something through below zero.

There, "leaky" is ``slope * x``, "elu" is ``slope * (exp(x) - 1)``, and "prelu" is ``gamma * x`` with a gamma for
each channel. "rrelu" draws each slope between the bounds in training, and takes their middle in prediction."""
def LinearRegressionOutput(data=None, label=None, grad_scale=1.0, *, out=None, name=None, **kwargs): """The data, with half the squared error's gradient, averaged over each sample's outputs."""
def LogisticRegressionOutput(data=None, label=None, grad_scale=1.0, *, out=None, name=None, **kwargs): """The sigmoid, with the cross entropy's gradient, averaged over each sample's outputs."""
def MAERegressionOutput(data=None, label=None, grad_scale=1.0, *, out=None, name=None, **kwargs): """The data, with the absolute error's gradient, averaged over each sample's outputs."""
def MakeLoss(data=None, grad_scale=1.0, valid_thresh=0.0, normalization='null', *, out=None, name=None, **kwargs): """Mark the data as a loss, whose gradient is ``grad_scale``.

``normalization`` divides that by the number of elements above ``valid_thresh``, or by the batch size. As in
MXNet, the batch is all axes but the last, so that of a vector is 1."""
def Pad(data=None, mode=None, pad_width=None, constant_value=0.0, *, out=None, name=None, **kwargs): """Pad each axis by two numbers of ``pad_width``, before and after. Only ``constant`` can pad the first two."""
def Pooling(data=None, kernel=(), pool_type='max', global_pool=False, cudnn_off=False, pooling_convention='valid', stride=(), pad=(), p_value=None, count_include_pad=None, layout=None, output_size=None, *, out=None, name=None, **kwargs): """Reduce each window, or with ``global_pool`` all of space, to its maximum, average, sum or ``p_value``-norm.

"valid" keeps the windows that fit, "full" also a last one that sticks out, and "same" one for each stride.
With ``output_size``, the windows are chosen so as to give that size."""
def Pooling_v1(data=None, kernel=(), pool_type='max', global_pool=False, pooling_convention='valid', stride=(), pad=(), *, out=None, name=None, **kwargs): """The first ``Pooling``: the padding takes part in a maximum, and an average divides by the whole kernel."""
def RNN(data=None, parameters=None, state=None, state_cell=None, sequence_length=None, state_size=None, num_layers=None, bidirectional=False, mode=None, p=0.0, state_outputs=False, projection_size=None, lstm_state_clip_min=None, lstm_state_clip_max=None, lstm_state_clip_nan=False, use_sequence_length=False, *, out=None, name=None, **kwargs): """Run a stack of recurrent layers over ``data`` of shape (steps, batch, features), with dropout ``p`` between.

``parameters`` holds every weight and then every bias. States have the shape (layers * directions, batch, size).
With ``use_sequence_length``, each sample stops at its own length, and its later outputs are zero."""
def ROIPooling(data=None, rois=None, pooled_size=None, spatial_scale=None, *, out=None, name=None, **kwargs): """The maximum in each of ``pooled_size`` bins of each region, whose corners are scaled and rounded."""
def Reshape(data=None, shape=(), reverse=False, target_shape=(), keep_highest=False, *, out=None, name=None, **kwargs): """Give the same elements another shape.

In ``shape``, 0 copies a dimension, -1 takes what is left, -2 copies all that remain, -3 merges two, and -4 splits
one into the next two numbers. With ``reverse`` the codes are matched from the right. In ``target_shape``, which
the oldest files have instead, 0 takes what is left, and ``keep_highest`` keeps the first dimension."""
def SVMOutput(data=None, label=None, margin=1.0, regularization_coefficient=1.0, use_linear=False, *, out=None, name=None, **kwargs): """The data, with the gradient of the one-against-all hinge loss, which is squared unless ``use_linear``."""
def SequenceLast(data=None, sequence_length=None, use_sequence_length=False, axis=0, *, out=None, name=None, **kwargs): """The last step of each sequence. Lengths are clipped to between 1 and the number of steps."""
def SequenceMask(data=None, sequence_length=None, use_sequence_length=False, value=0.0, axis=0, *, out=None, name=None, **kwargs): """Replace the steps past each sequence's length with ``value``."""
def SequenceReverse(data=None, sequence_length=None, use_sequence_length=False, axis=0, *, out=None, name=None, **kwargs): """Reverse each sequence. The steps past its length stay where they are."""
def SliceChannel(data=None, num_outputs=None, axis=1, squeeze_axis=False, *, out=None, name=None, **kwargs): """Split into equal parts along ``axis``, which ``squeeze_axis`` then removes."""
def Softmax(data=None, label=None, grad_scale=1.0, ignore_label=-1.0, multi_output=False, use_ignore=False, preserve_shape=False, normalization='null', out_grad=False, smooth_alpha=0.0, *, out=None, name=None, **kwargs): """Softmax, with the gradient of the cross entropy against ``label``: classes, or probabilities like the data.

The classes are all of a sample, axis 1 with ``multi_output``, or the last axis with ``preserve_shape``.
``normalization`` divides the gradient by the batch size or by the number of labels other than ``ignore_label``,
which get no gradient with ``use_ignore``. ``out_grad`` multiplies it by the head gradient. ``smooth_alpha`` is the
probability that a label gives up to the other classes."""
def SoftmaxActivation(data=None, mode='instance', *, out=None, name=None, **kwargs): """``softmax`` over the last axis, or over the channels at each position."""
SoftmaxOutput = Softmax
def SpatialTransformer(data=None, loc=None, target_shape=(0, 0), transform_type=None, sampler_type=None, cudnn_off=None, *, out=None, name=None, **kwargs): """Warp each image by its six affine coefficients in ``loc``."""
def SwapAxis(data=None, dim1=0, dim2=0, *, out=None, name=None, **kwargs): """Exchange two axes."""
def UpSampling(data=None, *args, scale=None, num_filter=0, sample_type=None, multi_input_mode='concat', workspace=512, out=None, name=None, **kwargs): """Enlarge images ``scale`` times.

"nearest" repeats pixels, bringing any further inputs to the same size and joining them. "bilinear" is a
deconvolution of each channel, whose second input is the weight."""
def abs(data=None, *, out=None, name=None, **kwargs): """The absolute value."""
def adam_update(weight=None, grad=None, mean=None, var=None, lr=None, beta1=0.9, beta2=0.999, epsilon=1e-08, wd=0, rescale_grad=1, clip_gradient=-1, lazy_update=True, *, out=None, name=None, **kwargs): """``weight - lr * mean / (sqrt(var) + epsilon)``, after both averages take the gradient in."""
def add(*operands, **kwargs): """``add(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast."""
add_n = ElementWiseSum
def amp_cast(data=None, dtype=None, *, out=None, name=None, **kwargs): """Cast floating numbers, and leave others as they are. Saving a graph leaves this out by default."""
def amp_multicast(*args, num_outputs=None, cast_narrow=False, out=None, name=None, **kwargs): """Cast all inputs to the widest of their types, or with ``cast_narrow`` to the narrowest."""
def arccos(data=None, *, out=None, name=None, **kwargs): """The inverse cosine."""
def arccosh(data=None, *, out=None, name=None, **kwargs): """The inverse hyperbolic cosine."""
def arcsin(data=None, *, out=None, name=None, **kwargs): """The inverse sine."""
def arcsinh(data=None, *, out=None, name=None, **kwargs): """The inverse hyperbolic sine."""
def arctan(data=None, *, out=None, name=None, **kwargs): """The inverse tangent."""
def arctanh(data=None, *, out=None, name=None, **kwargs): """The inverse hyperbolic tangent."""
def argmax(data=None, axis=None, keepdims=False, *, out=None, name=None, **kwargs): """The position of the first largest value along ``axis``, or in the flattened array.

It has the input's type, or a wider one if that cannot hold every position."""
def argmax_channel(data=None, *, out=None, name=None, **kwargs): """``argmax`` along axis 1."""
def argmin(data=None, axis=None, keepdims=False, *, out=None, name=None, **kwargs): """The position of the first smallest value along ``axis``, or in the flattened array.

It has the input's type, or a wider one if that cannot hold every position."""
def argsort(data=None, axis=-1, is_ascend=True, dtype=..., *, out=None, name=None, **kwargs): """The positions that put the values in order along ``axis``. Equal values keep their order."""
def batch_dot(lhs=None, rhs=None, transpose_a=False, transpose_b=False, forward_stype=None, *, out=None, name=None, **kwargs): """Multiply the matrices in the last two axes, pair by pair."""
def batch_take(a=None, indices=None, *, out=None, name=None, **kwargs): """``a[i, indices[i]]`` for each row ``i``."""
def broadcast_add(lhs=None, rhs=None, *, out=None, name=None, **kwargs): """``lhs + rhs``, elementwise, with broadcasting."""
def broadcast_axes(data=None, axis=(), size=(), *, out=None, name=None, **kwargs): """Repeat each ``axis``, of size 1, to its ``size``."""
broadcast_axis = broadcast_axes
def broadcast_div(lhs=None, rhs=None, *, out=None, name=None, **kwargs): """``lhs / rhs``, elementwise, with broadcasting."""
def broadcast_equal(lhs=None, rhs=None, *, out=None, name=None, **kwargs): """``lhs == rhs``, elementwise, with broadcasting."""
def broadcast_greater(lhs=None, rhs=None, *, out=None, name=None, **kwargs): """``lhs > rhs``, elementwise, with broadcasting."""
def broadcast_greater_equal(lhs=None, rhs=None, *, out=None, name=None, **kwargs): """``lhs >= rhs``, elementwise, with broadcasting."""
def broadcast_hypot(lhs=None, rhs=None, *, out=None, name=None, **kwargs): """``sqrt(lhs**2 + rhs**2)``, elementwise, with broadcasting."""
def broadcast_lesser(lhs=None, rhs=None, *, out=None, name=None, **kwargs): """``lhs < rhs``, elementwise, with broadcasting."""
def broadcast_lesser_equal(lhs=None, rhs=None, *, out=None, name=None, **kwargs): """``lhs <= rhs``, elementwise, with broadcasting."""
def broadcast_like(lhs=None, rhs=None, lhs_axes=None, rhs_axes=None, *, out=None, name=None, **kwargs): """Broadcast ``lhs`` to the shape of ``rhs``, or only its ``lhs_axes`` to the sizes of ``rhs_axes``."""
def broadcast_logical_and(lhs=None, rhs=None, *, out=None, name=None, **kwargs): """``lhs and rhs``, elementwise, with broadcasting."""
def broadcast_logical_or(lhs=None, rhs=None, *, out=None, name=None, **kwargs): """``lhs or rhs``, elementwise, with broadcasting."""
def broadcast_logical_xor(lhs=None, rhs=None, *, out=None, name=None, **kwargs): """``bool(lhs) != bool(rhs)``, elementwise, with broadcasting."""
def broadcast_maximum(lhs=None, rhs=None, *, out=None, name=None, **kwargs): """``max(lhs, rhs)``, elementwise, with broadcasting."""
def broadcast_minimum(lhs=None, rhs=None, *, out=None, name=None, **kwargs): """``min(lhs, rhs)``, elementwise, with broadcasting."""
def broadcast_minus(lhs=None, rhs=None, *, out=None, name=None, **kwargs): """``lhs - rhs``, elementwise, with broadcasting."""
def broadcast_mod(lhs=None, rhs=None, *, out=None, name=None, **kwargs): """``lhs % rhs``, elementwise, with broadcasting."""
def broadcast_mul(lhs=None, rhs=None, *, out=None, name=None, **kwargs): """``lhs * rhs``, elementwise, with broadcasting."""
def broadcast_not_equal(lhs=None, rhs=None, *, out=None, name=None, **kwargs): """``lhs != rhs``, elementwise, with broadcasting."""
broadcast_plus = broadcast_add
def broadcast_power(lhs=None, rhs=None, *, out=None, name=None, **kwargs): """``lhs ** rhs``, elementwise, with broadcasting."""
broadcast_sub = broadcast_minus
def broadcast_to(data=None, shape=(), *, out=None, name=None, **kwargs): """Repeat axes of size 1 to reach ``shape``, in which 0 keeps a dimension."""
cast = Cast
def cast_storage(data=None, stype=None, *, out=None, name=None, **kwargs): """Store the same values as ``default``, ``csr`` or ``row_sparse``."""
def cbrt(data=None, *, out=None, name=None, **kwargs): """The real cube root."""
def ceil(data=None, *, out=None, name=None, **kwargs): """The nearest integer above."""
def choose_element_0index(data=None, index=None, axis=-1, keepdims=False, mode='clip', *, out=None, name=None, **kwargs): """One element from each line along ``axis``. ``index`` has the shape of ``data`` without that axis."""
def clip(data=None, a_min=None, a_max=None, *, out=None, name=None, **kwargs): """Limit the values to [``a_min``, ``a_max``]. The gradient passes at the limits too."""
def col2im(data=None, output_size=None, kernel=None, stride=(), dilate=(), pad=(), *, out=None, name=None, **kwargs): """Add columns, as ``im2col`` lays them out, back into an image of ``output_size``."""
concat = Concat
def cos(data=None, *, out=None, name=None, **kwargs): """The cosine of radians."""
def cosh(data=None, *, out=None, name=None, **kwargs): """The hyperbolic cosine."""
def crop(data=None, begin=None, end=None, step=(), *, out=None, name=None, **kwargs): """``data[begin[0]:end[0]:step[0], begin[1]:end[1]:step[1], ...]``."""
ctc_loss = CTCLoss
def cumsum(a=None, axis=None, dtype=None, *, out=None, name=None, **kwargs): """The running sum along ``axis``, or of the flattened array."""
def degrees(data=None, *, out=None, name=None, **kwargs): """Radians as degrees."""
def depth_to_space(data=None, block_size=None, *, out=None, name=None, **kwargs): """Spread channels over square blocks of pixels. A block's row and column vary slowest among the channels."""
def diag(data=None, k=0, axis1=0, axis2=1, *, out=None, name=None, **kwargs): """Put a vector on diagonal ``k`` of a matrix, or take that diagonal from two axes, as the last axis."""
def digamma(data=None, *, out=None, name=None, **kwargs): """The derivative of ``gammaln``."""
def divide(*operands, **kwargs): """``divide(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast."""
def dot(lhs=None, rhs=None, transpose_a=False, transpose_b=False, forward_stype=None, *, out=None, name=None, **kwargs): """Sum products over the last axis of ``lhs`` and the first of ``rhs``; transposing takes the other end."""
def elemwise_add(lhs=None, rhs=None, *, out=None, name=None, **kwargs): """``lhs + rhs``, elementwise, for arrays of one shape."""
def elemwise_div(lhs=None, rhs=None, *, out=None, name=None, **kwargs): """``lhs / rhs``, elementwise, for arrays of one shape."""
def elemwise_mul(lhs=None, rhs=None, *, out=None, name=None, **kwargs): """``lhs * rhs``, elementwise, for arrays of one shape."""
def elemwise_sub(lhs=None, rhs=None, *, out=None, name=None, **kwargs): """``lhs - rhs``, elementwise, for arrays of one shape."""
def equal(*operands, **kwargs): """``equal(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast."""
def erf(data=None, *, out=None, name=None, **kwargs): """The error function."""
def erfinv(data=None, *, out=None, name=None, **kwargs): """The inverse error function."""
def exp(data=None, *, out=None, name=None, **kwargs): """The exponential function."""
def expand_dims(data=None, axis=None, *, out=None, name=None, **kwargs): """Insert an axis of size 1."""
def expm1(data=None, *, out=None, name=None, **kwargs): """``exp(x) - 1``, exact near zero."""
def fill_element_0index(lhs=None, mhs=None, rhs=None, *, out=None, name=None, **kwargs): """A copy of the matrix ``lhs`` after ``lhs[i, rhs[i]] = mhs[i]`` for each row ``i``."""
def fix(data=None, *, out=None, name=None, **kwargs): """The nearest integer towards zero."""
flatten = Flatten
def flip(data=None, axis=None, *, out=None, name=None, **kwargs): """Reverse the order of the elements along each ``axis``."""
def floor(data=None, *, out=None, name=None, **kwargs): """The nearest integer below."""
def ftml_update(weight=None, grad=None, d=None, v=None, z=None, lr=None, beta1=0.6, beta2=0.999, epsilon=1e-08, t=None, wd=0, rescale_grad=1, clip_grad=-1, *, out=None, name=None, **kwargs): """Step ``t`` of follow the moving leader."""
def ftrl_update(weight=None, grad=None, z=None, n=None, lr=None, lamda1=0.01, beta=1, wd=0, rescale_grad=1, clip_gradient=-1, *, out=None, name=None, **kwargs): """A step of follow the regularized leader; for a ``row_sparse`` weight, only in such a gradient's rows."""
def gamma(data=None, *, out=None, name=None, **kwargs): """The gamma function."""
def gammaln(data=None, *, out=None, name=None, **kwargs): """The logarithm of the gamma function's magnitude."""
def gather_nd(data=None, indices=None, *, out=None, name=None, **kwargs): """``data[indices[0], indices[1], ...]``."""
def greater(*operands, **kwargs): """``greater(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast."""
def greater_equal(*operands, **kwargs): """``greater_equal(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast."""
def hard_sigmoid(data=None, alpha=0.2, beta=0.5, *, out=None, name=None, **kwargs): """``alpha * x + beta``, clipped to [0, 1]."""
def hypot(*operands, **kwargs): """``hypot(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast."""
def identity(data=None, *, out=None, name=None, **kwargs): """A copy of the input."""
def im2col(data=None, kernel=None, stride=(), dilate=(), pad=(), *, out=None, name=None, **kwargs): """Lay each window out as a column, giving shape ``(batch, channels * prod(kernel), windows)``."""
def khatri_rao(*args, out=None, name=None, **kwargs): """The Kronecker product of matrices, column by column."""
def lamb_update_phase1(weight=None, grad=None, mean=None, var=None, beta1=0.9, beta2=0.999, epsilon=1e-06, t=None, bias_correction=True, wd=None, rescale_grad=1, clip_gradient=-1, *, out=None, name=None, **kwargs): """Update LAMB's averages for step ``t``, and return the direction in which to move."""
def lamb_update_phase2(weight=None, g=None, r1=None, r2=None, lr=None, lower_bound=-1, upper_bound=-1, *, out=None, name=None, **kwargs): """``weight - lr * r1 / r2 * g``, where ``r1`` is the weight's norm, held within the bounds, and ``r2`` is g's."""
def lesser(*operands, **kwargs): """``lesser(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast."""
def lesser_equal(*operands, **kwargs): """``lesser_equal(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast."""
def linalg_det(A=None, *, out=None, name=None, **kwargs): """The determinant."""
def linalg_extractdiag(A=None, offset=0, *, out=None, name=None, **kwargs): """The diagonal that lies ``offset`` above the main one."""
def linalg_extracttrian(A=None, offset=0, lower=True, *, out=None, name=None, **kwargs): """The triangle from diagonal ``offset`` outwards: a lower one row by row, an upper one column by column."""
def linalg_gelqf(A=None, *, out=None, name=None, **kwargs): """``Q`` with orthonormal rows and a lower triangular ``L``, for which ``A = L @ Q``."""
def linalg_gemm(A=None, B=None, C=None, transpose_a=False, transpose_b=False, alpha=1.0, beta=1.0, axis=-2, *, out=None, name=None, **kwargs): """``gemm2``'s product plus ``beta * C``."""
def linalg_gemm2(A=None, B=None, transpose_a=False, transpose_b=False, alpha=1.0, axis=-2, *, out=None, name=None, **kwargs): """``alpha * A @ B``, each transposed if asked. The rows run along ``axis``."""
def linalg_inverse(A=None, *, out=None, name=None, **kwargs): """The inverse."""
def linalg_makediag(A=None, offset=0, *, out=None, name=None, **kwargs): """Square matrices that hold the last axis on the diagonal ``offset`` above the main one."""
def linalg_maketrian(A=None, offset=0, lower=True, *, out=None, name=None, **kwargs): """Undo ``extracttrian``, with zeros outside the triangle."""
def linalg_potrf(A=None, lower=True, *, out=None, name=None, **kwargs): """The Cholesky factor of a symmetric, positive definite matrix."""
def linalg_potri(A=None, lower=True, *, out=None, name=None, **kwargs): """The inverse of the matrix whose Cholesky factor is ``A``."""
def linalg_slogdet(A=None, *, out=None, name=None, **kwargs): """The determinant's sign, and the logarithm of its magnitude."""
def linalg_sumlogdiag(A=None, *, out=None, name=None, **kwargs): """The sum of the logarithms on the diagonal."""
def linalg_syevd(A=None, *, out=None, name=None, **kwargs): """The eigenvectors of a symmetric matrix, as rows whose largest element is positive, and its rising eigenvalues."""
def linalg_syrk(A=None, transpose=False, alpha=1.0, *, out=None, name=None, **kwargs): """``alpha * A @ A.T``, or with ``transpose`` ``alpha * A.T @ A``."""
def linalg_trmm(A=None, B=None, transpose=False, rightside=False, lower=True, alpha=1.0, *, out=None, name=None, **kwargs): """``alpha * A @ B``, or with ``rightside`` ``alpha * B @ A``, for a triangular ``A``, transposed if asked."""
def linalg_trsm(A=None, B=None, transpose=False, rightside=False, lower=True, alpha=1.0, *, out=None, name=None, **kwargs): """``trmm`` with the inverse of ``A``."""
def log(data=None, *, out=None, name=None, **kwargs): """The natural logarithm."""
def log10(data=None, *, out=None, name=None, **kwargs): """The logarithm to base 10."""
def log1p(data=None, *, out=None, name=None, **kwargs): """``log(1 + x)``, exact near zero."""
def log2(data=None, *, out=None, name=None, **kwargs): """The logarithm to base 2."""
def log_sigmoid(data=None, *, out=None, name=None, **kwargs): """``log(sigmoid(x))``, without overflow."""
def log_softmax(data=None, axis=-1, temperature=None, dtype=None, use_length=False, *, out=None, name=None, **kwargs): """The logarithm of ``softmax``, computed without overflow."""
def logical_and(*operands, **kwargs): """``logical_and(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast."""
def logical_not(data=None, *, out=None, name=None, **kwargs): """1 where the input is 0, and 0 elsewhere."""
def logical_or(*operands, **kwargs): """``logical_or(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast."""
def logical_xor(*operands, **kwargs): """``logical_xor(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast."""
def make_loss(data=None, *, out=None, name=None, **kwargs): """Mark the data as a loss, whose gradient is 1."""
def masked_log_softmax(data=None, mask=None, axis=-1, temperature=None, normalize=True, *, out=None, name=None, **kwargs): """``log_softmax`` over the positions where ``mask``, which broadcasts, is true. The others get ``-inf``."""
def masked_softmax(data=None, mask=None, axis=-1, temperature=None, normalize=True, *, out=None, name=None, **kwargs): """``softmax`` over the positions where ``mask``, which broadcasts, is true. The others get 0."""
def max(data=None, axis=None, keepdims=False, exclude=False, *, out=None, name=None, **kwargs): """The largest value along ``axis``: by default along all axes, and with ``exclude`` along all others."""
max_axis = max
def maximum(*operands, **kwargs): """``maximum(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast."""
def mean(data=None, axis=None, keepdims=False, exclude=False, *, out=None, name=None, **kwargs): """The mean along ``axis``: by default along all axes, and with ``exclude`` along all others."""
def min(data=None, axis=None, keepdims=False, exclude=False, *, out=None, name=None, **kwargs): """The smallest value along ``axis``: by default along all axes, and with ``exclude`` along all others."""
min_axis = min
def minimum(*operands, **kwargs): """``minimum(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast."""
def mish(data=None, *, out=None, name=None, **kwargs): """``x * tanh(log(1 + exp(x)))``."""
def modulo(*operands, **kwargs): """``modulo(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast."""
def moments(data=None, axes=None, keepdims=False, *, out=None, name=None, **kwargs): """The mean and the biased variance along ``axes``."""
def mp_lamb_update_phase1(weight=None, grad=None, mean=None, var=None, weight32=None, beta1=0.9, beta2=0.999, epsilon=1e-06, t=None, bias_correction=True, wd=None, rescale_grad=1, clip_gradient=-1, *, out=None, name=None, **kwargs): """``lamb_update_phase1`` on ``weight32``."""
def mp_lamb_update_phase2(weight=None, g=None, r1=None, r2=None, weight32=None, lr=None, lower_bound=-1, upper_bound=-1, *, out=None, name=None, **kwargs): """``lamb_update_phase2`` on ``weight32``, rounded to the weight's type."""
def mp_nag_mom_update(weight=None, grad=None, mom=None, weight32=None, lr=None, momentum=0, wd=0, rescale_grad=1, clip_gradient=-1, *, out=None, name=None, **kwargs): """``nag_mom_update`` on ``weight32``, rounded to the weight's type."""
def mp_sgd_mom_update(weight=None, grad=None, mom=None, weight32=None, lr=None, momentum=0, wd=0, rescale_grad=1, clip_gradient=-1, lazy_update=True, *, out=None, name=None, **kwargs): """``sgd_mom_update`` on ``weight32``, rounded to the weight's type."""
def mp_sgd_update(weight=None, grad=None, weight32=None, lr=None, wd=0, rescale_grad=1, clip_gradient=-1, lazy_update=True, *, out=None, name=None, **kwargs): """``sgd_update`` on ``weight32``, rounded to the weight's type."""
def multi_lars(lrs=None, weights_sum_sq=None, grads_sum_sq=None, wds=None, eta=None, eps=None, rescale_grad=1, *, out=None, name=None, **kwargs): """LARS's learning rate for each layer, from the sums of squares of its weight and of its gradient."""
def multi_mp_sgd_mom_update(*args, lrs=None, wds=None, momentum=0, rescale_grad=1, clip_gradient=-1, num_weights=1, out=None, name=None, **kwargs): """``sgd_mom_update`` for several weights. Each weight follows its float32 copy."""
def multi_mp_sgd_update(*args, lrs=None, wds=None, rescale_grad=1, clip_gradient=-1, num_weights=1, out=None, name=None, **kwargs): """``sgd_update`` for several weights. Each weight follows its float32 copy."""
def multi_sgd_mom_update(*args, lrs=None, wds=None, momentum=0, rescale_grad=1, clip_gradient=-1, num_weights=1, out=None, name=None, **kwargs): """``sgd_mom_update`` for several weights."""
def multi_sgd_update(*args, lrs=None, wds=None, rescale_grad=1, clip_gradient=-1, num_weights=1, out=None, name=None, **kwargs): """``sgd_update`` for several weights."""
def multi_sum_sq(*args, scale=1, out=None, name=None, **kwargs): """A float32 vector of each input's sum of squares, after it is multiplied by ``scale``."""
def multiply(*operands, **kwargs): """``multiply(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast."""
def nag_mom_update(weight=None, grad=None, mom=None, lr=None, momentum=0, wd=0, rescale_grad=1, clip_gradient=-1, *, out=None, name=None, **kwargs): """A step of gradient descent with Nesterov's momentum."""
def nanprod(data=None, axis=None, keepdims=False, exclude=False, *, out=None, name=None, **kwargs): """The product of all but NaN along ``axis``: by default along all axes, and with ``exclude`` along all others."""
def nansum(data=None, axis=None, keepdims=False, exclude=False, *, out=None, name=None, **kwargs): """The sum of all but NaN along ``axis``: by default along all axes, and with ``exclude`` along all others."""
def negative(data=None, *, out=None, name=None, **kwargs): """``-x``."""
def norm(data=None, ord=2, axis=None, out_dtype=None, keepdims=False, *, out=None, name=None, **kwargs): """The L1 or L2 norm of the elements along ``axis``, by default of all."""
def normal(loc=0.0, scale=1.0, shape=(1,), dtype=None, *, ctx=None, out=None, name=None, **kwargs): """Samples of the normal distribution with mean ``loc`` and deviation ``scale``."""
def not_equal(*operands, **kwargs): """``not_equal(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast."""
def one_hot(indices=None, depth=None, on_value=1, off_value=0, dtype=..., *, out=None, name=None, **kwargs): """A new last axis of size ``depth``, with ``on_value`` at each index that is in range."""
def ones_like(data=None, dtype=None, *, out=None, name=None, **kwargs): """Ones with the input's shape, and by default its type."""
pad = Pad
pick = choose_element_0index
def pow(*operands, **kwargs): """``pow(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast."""
def power(*operands, **kwargs): """``power(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast."""
def preloaded_multi_mp_sgd_mom_update(*args, momentum=0, rescale_grad=1, clip_gradient=-1, num_weights=1, out=None, name=None, **kwargs): """``multi_sgd_mom_update``, with lrs and wds as the last inputs. Each weight follows its float32 copy."""
def preloaded_multi_mp_sgd_update(*args, rescale_grad=1, clip_gradient=-1, num_weights=1, out=None, name=None, **kwargs): """``multi_sgd_update``, with lrs and wds as the last inputs. Each weight follows its float32 copy."""
def preloaded_multi_sgd_mom_update(*args, momentum=0, rescale_grad=1, clip_gradient=-1, num_weights=1, out=None, name=None, **kwargs): """``multi_sgd_mom_update``, with lrs and wds as the last inputs."""
def preloaded_multi_sgd_update(*args, rescale_grad=1, clip_gradient=-1, num_weights=1, out=None, name=None, **kwargs): """``multi_sgd_update``, with lrs and wds as the last inputs."""
def prod(data=None, axis=None, keepdims=False, exclude=False, *, out=None, name=None, **kwargs): """The product along ``axis``: by default along all axes, and with ``exclude`` along all others."""
def quantized_transpose(data=None, min_data=None, max_data=None, axes=None, *, out=None, name=None, **kwargs): """``transpose``, in the same range."""
def radians(data=None, *, out=None, name=None, **kwargs): """Degrees as radians."""
def random_binomial(n=1, p=1.0, shape=(1,), dtype=None, *, ctx=None, out=None, name=None, **kwargs): """Samples of the number of successes in ``n`` trials of probability ``p``."""
def random_exponential(lam=1.0, shape=(1,), dtype=None, *, ctx=None, out=None, name=None, **kwargs): """Samples of the exponential distribution with rate ``lam``."""
def random_gamma(alpha=1.0, beta=1.0, shape=(1,), dtype=None, *, ctx=None, out=None, name=None, **kwargs): """Samples of the gamma distribution with shape ``alpha`` and scale ``beta``."""
def random_generalized_negative_binomial(mu=1.0, alpha=1.0, shape=(1,), dtype=None, *, ctx=None, out=None, name=None, **kwargs): """Samples of the negative binomial distribution with mean ``mu`` and dispersion ``alpha``."""
def random_negative_binomial(k=1, p=1.0, shape=(1,), dtype=None, *, ctx=None, out=None, name=None, **kwargs): """Samples of the number of failures before ``k`` successes of probability ``p``."""
random_normal = normal
def random_pdf_dirichlet(sample=None, alpha=None, is_log=False, *, out=None, name=None, **kwargs): """The density of Dirichlet's distribution at each vector along the last axis, or its logarithm."""
def random_pdf_exponential(sample=None, lam=None, is_log=False, *, out=None, name=None, **kwargs): """The exponential density at each sample, or with ``is_log`` its logarithm."""
def random_pdf_gamma(sample=None, alpha=None, beta=None, is_log=False, *, out=None, name=None, **kwargs): """The gamma density at each sample, or with ``is_log`` its logarithm."""
def random_pdf_generalized_negative_binomial(sample=None, mu=None, alpha=None, is_log=False, *, out=None, name=None, **kwargs): """The generalized negative binomial density at each sample, or with ``is_log`` its logarithm."""
def random_pdf_negative_binomial(sample=None, k=None, p=None, is_log=False, *, out=None, name=None, **kwargs): """The negative binomial density at each sample, or with ``is_log`` its logarithm."""
def random_pdf_normal(sample=None, mu=None, sigma=None, is_log=False, *, out=None, name=None, **kwargs): """The normal density at each sample, or with ``is_log`` its logarithm."""
def random_pdf_poisson(sample=None, lam=None, is_log=False, *, out=None, name=None, **kwargs): """The poisson density at each sample, or with ``is_log`` its logarithm."""
def random_pdf_uniform(sample=None, low=None, high=None, is_log=False, *, out=None, name=None, **kwargs): """The uniform density at each sample, or with ``is_log`` its logarithm."""
def random_poisson(lam=1.0, shape=(1,), dtype=None, *, ctx=None, out=None, name=None, **kwargs): """Samples of the Poisson distribution with rate ``lam``."""
def random_randint(low=None, high=None, shape=(1,), dtype=..., *, ctx=None, out=None, name=None, **kwargs): """Integers from ``low`` up to ``high``, all equally likely."""
def random_uniform(low=0.0, high=1.0, shape=(1,), dtype=None, *, ctx=None, out=None, name=None, **kwargs): """Samples of the uniform distribution from ``low`` up to ``high``."""
def ravel_multi_index(data=None, shape=None, *, out=None, name=None, **kwargs): """Turn each column of coordinates into a position in the flattened array of this ``shape``."""
def rcbrt(data=None, *, out=None, name=None, **kwargs): """``1 / cbrt(x)``."""
def reciprocal(data=None, *, out=None, name=None, **kwargs): """``1 / x``."""
def relu(data=None, *, out=None, name=None, **kwargs): """``max(x, 0)``."""
def repeat(data=None, repeats=None, axis=None, *, out=None, name=None, **kwargs): """Repeat each element along ``axis``, or of the flattened array."""
reshape = Reshape
def reshape_like(lhs=None, rhs=None, lhs_begin=None, lhs_end=None, rhs_begin=None, rhs_end=None, *, out=None, name=None, **kwargs): """Give ``lhs`` the shape of ``rhs``, or replace a range of its dimensions with a range of those."""
reverse = flip
def rint(data=None, *, out=None, name=None, **kwargs): """The nearest integer; ties go down."""
def rmsprop_update(weight=None, grad=None, n=None, lr=None, gamma1=0.95, epsilon=1e-08, wd=0, rescale_grad=1, clip_gradient=-1, clip_weights=-1, rho=None, *, out=None, name=None, **kwargs): """A step of RMSProp, where ``n`` is the mean square. ``rho`` is MXNet 2.0's name for ``gamma1``."""
def rmspropalex_update(weight=None, grad=None, n=None, g=None, delta=None, lr=None, gamma1=0.95, gamma2=0.9, epsilon=1e-08, wd=0, rescale_grad=1, clip_gradient=-1, clip_weights=-1, rho=None, momentum=None, *, out=None, name=None, **kwargs): """A step of centered RMSProp, where ``n`` is the mean square and ``g`` the mean; MXNet 2.0 swaps the two.

``rho`` and ``momentum`` are its names for ``gamma1`` and ``gamma2``."""
def round(data=None, *, out=None, name=None, **kwargs): """The nearest integer; ties go away from zero."""
def rsqrt(data=None, *, out=None, name=None, **kwargs): """``1 / sqrt(x)``."""
def sample_binomial(n=None, p=None, shape=(), dtype=None, *, out=None, name=None, **kwargs): """For each element of the inputs, ``shape`` samples of the number of successes in n trials of probability p."""
def sample_categorical(data=None, shape=(), get_prob=False, dtype=..., *, out=None, name=None, **kwargs): """``shape`` indices from each distribution along the last axis, and with ``get_prob`` their log-probabilities."""
def sample_exponential(lam=None, shape=(), dtype=None, *, out=None, name=None, **kwargs): """For each element of the inputs, ``shape`` samples of the exponential distribution with rate lam."""
def sample_gamma(alpha=None, beta=None, shape=(), dtype=None, *, out=None, name=None, **kwargs): """For each element of the inputs, ``shape`` samples of the gamma distribution with shape alpha and scale beta."""
def sample_generalized_negative_binomial(mu=None, alpha=None, shape=(), dtype=None, *, out=None, name=None, **kwargs): """For each element of the inputs, ``shape`` samples of the negative binomial distribution with mean mu and dispersion alpha."""
def sample_multinomial(data=None, p=None, shape=(), get_prob=False, dtype=..., *, out=None, name=None, **kwargs): """With one input, ``sample_categorical``. With two, how often each category of ``p`` comes in ``data`` trials."""
def sample_negative_binomial(k=None, p=None, shape=(), dtype=None, *, out=None, name=None, **kwargs): """For each element of the inputs, ``shape`` samples of the number of failures before k successes of probability p."""
def sample_normal(mu=None, sigma=None, shape=(), dtype=None, *, out=None, name=None, **kwargs): """For each element of the inputs, ``shape`` samples of the normal distribution with mean mu and deviation sigma."""
def sample_poisson(lam=None, shape=(), dtype=None, *, out=None, name=None, **kwargs): """For each element of the inputs, ``shape`` samples of the Poisson distribution with rate lam."""
def sample_uniform(low=None, high=None, shape=(), dtype=None, *, out=None, name=None, **kwargs): """For each element of the inputs, ``shape`` samples of the uniform distribution from low up to high."""
def scatter_nd(data=None, indices=None, shape=None, *, out=None, name=None, **kwargs): """Zeros of this ``shape``, with ``data`` at ``[indices[0], indices[1], ...]``."""
def sgd_mom_update(weight=None, grad=None, mom=None, lr=None, momentum=0, wd=0, rescale_grad=1, clip_gradient=-1, lazy_update=True, *, out=None, name=None, **kwargs): """``weight + mom``, after ``mom = momentum * mom - lr * (grad + wd * weight)``."""
def sgd_update(weight=None, grad=None, lr=None, wd=0, rescale_grad=1, clip_gradient=-1, lazy_update=True, *, out=None, name=None, **kwargs): """``weight - lr * (grad + wd * weight)``; with ``lazy_update``, only in a ``row_sparse`` gradient's rows."""
def shape_array(data=None, *, out=None, name=None, **kwargs): """The input's shape, as int64."""
def shuffle(data=None, *, out=None, name=None, **kwargs): """The slices along the first axis, in a random order."""
def sigmoid(data=None, *, out=None, name=None, **kwargs): """``1 / (1 + exp(-x))``."""
def sign(data=None, *, out=None, name=None, **kwargs): """-1, 0 or 1, by the sign."""
def signsgd_update(weight=None, grad=None, lr=None, wd=0, rescale_grad=1, clip_gradient=-1, *, out=None, name=None, **kwargs): """``weight - lr * (sign(grad) + wd * weight)``."""
def signum_update(weight=None, grad=None, mom=None, lr=None, momentum=0, wd=0, rescale_grad=1, clip_gradient=-1, wd_lh=0, *, out=None, name=None, **kwargs): """A step by the sign of the averaged gradient. ``wd`` goes into the average, and ``wd_lh`` does not."""
def sin(data=None, *, out=None, name=None, **kwargs): """The sine of radians."""
def sinh(data=None, *, out=None, name=None, **kwargs): """The hyperbolic sine."""
def size_array(data=None, *, out=None, name=None, **kwargs): """The number of elements, as int64."""
slice = crop
def slice_axis(data=None, axis=None, begin=None, end=None, *, out=None, name=None, **kwargs): """The elements from ``begin`` up to ``end`` along one axis."""
def slice_like(data=None, shape_like=None, axes=(), *, out=None, name=None, **kwargs): """Cut ``axes``, or all, down to the sizes that they have in ``shape_like``."""
def smooth_l1(data=None, scalar=1.0, *, out=None, name=None, **kwargs): """``(scalar * x)**2 / 2`` where ``abs(x) < 1 / scalar**2``, and ``abs(x) - 1 / (2 * scalar**2)`` elsewhere."""
def softmax(data=None, length=None, axis=-1, temperature=None, dtype=None, use_length=False, *, out=None, name=None, **kwargs): """``exp(x / temperature)``, scaled to sum to 1 along ``axis``. Positions from ``length`` on get 0."""
def softmax_cross_entropy(data=None, label=None, *, out=None, name=None, **kwargs): """The sum over the rows of ``-log_softmax(data)`` at each row's ``label``."""
def softmin(data=None, axis=-1, temperature=None, dtype=None, use_length=False, *, out=None, name=None, **kwargs): """``softmax`` of ``-data``."""
def softsign(data=None, *, out=None, name=None, **kwargs): """``x / (1 + abs(x))``."""
def sort(data=None, axis=-1, is_ascend=True, *, out=None, name=None, **kwargs): """The values in order along ``axis``."""
def space_to_depth(data=None, block_size=None, *, out=None, name=None, **kwargs): """Undo ``depth_to_space``."""
split = SliceChannel
def sqrt(data=None, *, out=None, name=None, **kwargs): """The square root."""
def square(data=None, *, out=None, name=None, **kwargs): """``x * x``."""
def squeeze(data=None, axis=None, *, out=None, name=None, **kwargs): """Remove the axes ``axis``, or all of size 1. One axis always stays."""
def stack(*args, axis=0, out=None, name=None, **kwargs): """Join arrays of one shape along a new axis."""
stop_gradient = BlockGrad
def subtract(*operands, **kwargs): """``subtract(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast."""
def sum(data=None, axis=None, keepdims=False, exclude=False, *, out=None, name=None, **kwargs): """The sum along ``axis``: by default along all axes, and with ``exclude`` along all others."""
sum_axis = sum
swapaxes = SwapAxis
def take(a=None, indices=None, axis=0, mode='clip', *, out=None, name=None, **kwargs): """The slices at ``indices`` along ``axis``. ``mode`` says what becomes of an index out of range."""
def tan(data=None, *, out=None, name=None, **kwargs): """The tangent of radians."""
def tanh(data=None, *, out=None, name=None, **kwargs): """The hyperbolic tangent."""
def tile(data=None, reps=None, *, out=None, name=None, **kwargs): """Repeat the whole array ``reps`` times along each axis, counted from the last."""
def topk(data=None, axis=-1, k=1, ret_typ='indices', is_ascend=False, dtype=..., *, out=None, name=None, **kwargs): """The ``k`` largest values along ``axis``, or with ``is_ascend`` the smallest; all of them if ``k`` is below 1.

``ret_typ`` chooses their positions, the values, both, or a mask that is 1 at them. Of equal values, the
earlier comes first."""
def transpose(data=None, axes=(), *, out=None, name=None, **kwargs): """Put the axes in the order ``axes``, by default in reverse."""
def true_divide(*operands, **kwargs): """``true_divide(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast."""
trunc = fix
uniform = random_uniform
def unravel_index(data=None, shape=None, *, out=None, name=None, **kwargs): """Turn positions in the flattened array of this ``shape`` into coordinates, along a new first axis."""
def where(condition=None, x=None, y=None, *, out=None, name=None, **kwargs): """``x`` where ``condition`` is not 0, and ``y`` elsewhere. A vector as the condition chooses whole rows."""
def zeros_like(data=None, dtype=None, *, out=None, name=None, **kwargs): """Zeros with the input's shape, and by default its type."""
