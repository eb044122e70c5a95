"""The arguments that operators share, in ``mx.nd``, ``mx.sym`` and ``mx.npx``."""

TABLE = """
[mixtape.ops mxnet._calls]
data a x input: The input.
lhs: The left operand.
rhs: The right operand.
*args: The inputs, one after another.
axis: The axis to work along; a negative one counts from the last.
keepdims: Whether each reduced axis stays, with size 1.
dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
ctx: The device of the result; by default the current context.
device: Another name for ``ctx``.
out: An array, or a list of them, to write the result to. Symbols have no use for it.
name: The node's name in a graph, and its label in the profiler.
**kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.
cudnn_off cudnn_tune workspace im2col_step compute_size processing_batch_size: A tuning hint, which changes nothing.
is_int: Whether a file's ``scalar`` was written as an integer.
transpose_a transpose_b: Whether to transpose the first operand, and the second, before multiplying.
min_calib_range max_calib_range: The range that calibration found for the result. Only quantized graphs use it.
weight: The learned weights.
bias: What is added to each output channel; a vector.
no_bias: Whether to do without ``bias``.
num_hidden: The number of output features.
flatten: Whether all axes but the first are the features, and not just the last.
input_dim: The number of rows in the table: one more than the largest index.
kernel: The window's size along each spatial axis, such as ``(3, 3)``.
stride: The step between windows along each spatial axis; 1 by default.
dilate: The step between a window's taps along each spatial axis; 1 by default.
pad: The padding at both ends of each spatial axis; 0 by default.
num_filter: The number of output channels.
num_group: Into how many groups the channels fall, each of which has its own filters.
layout: The order of the axes, such as ``"NCHW"`` or ``"NHWC"``; by default the channels come second.
sequence_length: Each sample's number of steps, of shape (batch,).
use_sequence_length: Whether ``sequence_length`` is given. Without it, every sequence has all the steps.

[mixtape.ops.reduce]
axis axes: An axis or, for most reductions, a tuple of them. None takes in all the elements.
exclude: Whether to reduce all axes except those in ``axis``.

[mixtape.ops.conv mixtape.ops.deformable]
data: A batch of shape (batch, channels, *spatial), unless ``layout`` says otherwise.

[mixtape.ops.deformable]
offset: The moves, of shape (batch, 2 * num_deformable_group * taps, *output size).
num_deformable_group: How many shares of the channels have offsets of their own.
weight: The filters, of shape (num_filter, channels / num_group, *kernel).

[mixtape.ops.pool mixtape.ops.quantized]
pool_type: How a window is reduced.
global_pool: Whether one window covers all of space, whatever ``kernel`` is.
pooling_convention: How the number of windows is rounded.
p_value: The power for ``pool_type="lp"``.
count_include_pad: Whether an average counts the padding as zeros, as it does by default.
output_size: The spatial size to give: one number, or one for each axis.

[mixtape.ops.pool]
data: A batch of shape (batch, channels, *spatial).

[mixtape.ops.dense mixtape.ops.quantized]
output_dim: The length of each row of the table.
sparse_grad: Whether the table's gradient is ``row_sparse``, and holds only the rows that were used.

[mixtape.ops.dot]
forward_stype: The result's storage type, where the operands are sparse; by default it follows from theirs.

[mixtape.ops.norm mixtape.ops.quantized]
gamma beta: The learned scale and shift.
moving_mean moving_var: The running statistics, which are auxiliary states.
eps: What is added under the square root, to keep it from zero.
momentum: The share of the running statistics that each training step keeps.
fix_gamma: Whether ``gamma`` counts as 1, and gets no gradient.
use_global_stats: Whether to use the running statistics in training too.
output_mean_var: Whether the statistics are further outputs.
axis: The axis of the channels.
LayerNorm.axis: The axis to standardize along.
LRN.beta: The power of the divisor.

[mixtape.ops.rnn mixtape.ops.quantized]
parameters: All weights and then all biases, in one vector.
state state_cell: The first hidden state and, for an LSTM, the first memory.
state_size: The number of hidden units.
num_layers: The number of stacked layers.
bidirectional: Whether each layer also reads backwards, and joins both outputs.
mode: The kind of cell.
p: The dropout rate between layers, in training.
state_outputs: Whether the last states are further outputs.
projection_size: The size to which an LSTM projects its hidden state.
lstm_state_clip_min lstm_state_clip_max: The limits of an LSTM's memory at each step.
lstm_state_clip_nan: Whether that clipping also replaces NaN.

[mixtape.ops.quantized]
min_data max_data min_range max_range: The range of floats that the data spans, each an array of one element.
min_weight max_weight: The range of floats that the weight spans.
min_bias max_bias: The range of floats that the bias spans.
lhs_min lhs_max rhs_min rhs_max: The range of floats that each operand spans.
out_type: The result's element type.
data_scale data_shift: What ``quantize_asym`` multiplied the data by, and added.
enable_float_output: Whether the result is float32.
act_type: The activation.
dim: The axis along which to join.
axes: The new order of the axes.
shape newshape reverse target_shape keep_highest order: As for the operator on floats.

[mixtape.ops.attention]
heads: The number of attention heads.
queries_keys_values: For each head, its query, key and value side by side.
queries: Of shape (queries, batch, heads * width).
query key value: Of shape (batch, length, heads, width).
score: Of shape (batch, length, heads, window).
dilation: For each head, the step between the keys of a window.
w: How many keys a window reaches to each side.
symmetric: Whether a window reaches ahead as well as back.

[mixtape.ops.boxes]
format in_format out_format: "corner" for (left, top, right, bottom), or "center" for (x, y, width, height).
anchors: The reference boxes, along the last axis.

[mixtape.ops.detection]
anchor: The anchors' corners, of shape (1, anchors, 4).
cls_prob: The probability of each class, for each anchor.
variances: What the regression's x, y, width and height are scaled by.
clip: Whether to keep corners within [0, 1].
rpn_pre_nms_top_n rpn_post_nms_top_n: How many regions to keep before suppression, and after it.
threshold: The overlap above which a better region suppresses another.
rpn_min_size: The least side of a region, in pixels of the original image.
scales ratios: The anchors' sides in units of ``feature_stride``, and their proportions.
feature_stride: The image's pixels for each one of the feature map.
output_score: Whether the scores are a second output.

[mixtape.ops.roi]
data: Feature maps of shape (batch, channels, height, width).
rois: A row for each region: its image's number in the batch, and then its box.
pooled_size: The number of bins down and across each region.
spatial_scale: What takes the boxes' coordinates to the feature map's, such as 1 / 16.
output_dim: The number of output channels.
group_size: The number of position-sensitive groups of channels along each side.

[mixtape.ops.heads]
data: The predictions.
label: The targets. A symbol makes a variable ``NAME_label`` if it is left out.
grad_scale: What the gradient is multiplied by.

[mixtape.ops.image_color mixtape.ops.image_geometry]
data: An image of shape (height, width, channels), or a batch of them.
width height: The result's size, in pixels.
interp: Nearest (0), linear (1), cubic (2), by area (3) or Lanczos (4).

[mixtape.ops.index]
mode: What becomes of an index that is out of range.

[mixtape.ops.linalg]
A B C: Matrices in the last two axes; the others are a batch.
alpha: What the product is multiplied by.
axis: The axis of the rows. That of the columns is the last.
transpose: Whether to transpose ``A`` first.
rightside: Whether ``A`` multiplies from the right.
lower: Whether the triangle is the lower one.
offset: How far above the main diagonal; a negative one is below.

[mixtape.ops.order]
is_ascend: Whether the smallest comes first.
dtype: The type of the positions.

[mixtape.ops.random mixtape.ops.density mxnet._calls.random]
shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
sample: The values, whose last axis holds those of one distribution.
is_log: Whether to give the logarithm.
low high: The lower end, which may come, and the upper end, which does not.
mu loc: The mean.
sigma: The standard deviation.
alpha: The gamma distribution's shape, Dirichlet's concentrations, or the negative binomial's dispersion.
beta: The gamma distribution's second parameter.
lam: The rate.
n: The number of trials.
k: The number of successes to wait for.
p: The probability of a success, or of each category.
get_prob: Whether the samples' log-probabilities are a second output.

[mixtape.ops.sequence]
data: Sequences of shape (steps, batch, ...), or with ``axis=1`` (batch, steps, ...).
axis: The axis of the steps, 0 or 1.

[mixtape.ops.shape]
block_size: The side of a block, in pixels.

[mixtape.ops.softmax]
temperature: What the input is divided by first; 1 by default.
use_length: Whether to insist on ``length``, which only ``softmax`` takes.
normalize: Whether to subtract the maximum first. The result is the same.

[mixtape.ops.spatial]
data: Images of shape (batch, channels, height, width).
target_shape: The result's height and width.
transform_type: The kind of transformation.

[mixtape.ops.update mixtape.ops.update_many mxnet._calls.updates]
weight weights: What is to be updated. Give it as ``out`` too, to update it in place.
grad grads: The gradient of the loss.
weight32 weights32: The float32 copy that takes the step, and is updated in place.
mom: The velocity, which is updated in place.
mean var: The running means of the gradient and of its square, which are updated in place.
n z d v delta history: State of the weight's shape, which starts at zero and is updated in place.
lr: The learning rate.
wd: The weight decay.
lrs wds etas: That value for each weight: its learning rate, its weight decay, or its multiplier ``eta``.
eta: A multiplier of the step.
rescale_grad: What the gradient is multiplied by first, such as 1 / batch size.
clip_gradient clip_grad: The limit of each element of the rescaled gradient, if it is not negative.
clip_weights: The limit of each element of the new weight, if it is not negative.
momentum: The share of the velocity that each step keeps.
beta1 beta2: The shares that the running means of the gradient, and of its square, keep.
epsilon eps: What keeps a divisor from zero.
lazy_update: Whether a ``row_sparse`` gradient changes only its own rows.
t step_count: The number of this step, from 1.
bias_correction: Whether to correct the running means for having started at zero.
lower_bound upper_bound: The limits of the weight's norm, where they are not negative.
g: The direction from phase 1, or RMSProp's running mean.
r1 r2: The norms of the weight and of the direction.
num_weights num_tensors num_arrays size: How many there are.
*data: The arrays.

[mxnet._calls.updates]
**kwargs: Further arguments of the operator, such as ``beta1`` or ``clip_gradient``.

[mixtape.ops.update_many]
*args: The arrays of the first weight, in the single operator's order, then those of the second, and so on.

[mixtape.ops.update]
_contrib_group_adagrad_update.history: Each row's sum of mean squares, which is updated in place.
lamb_update_phase1.weight mp_lamb_update_phase1.weight: The weight, which this phase only reads.

[mxnet._calls.arithmetic]
*operands: ``lhs`` and ``rhs``: arrays or symbols whose shapes broadcast, or numbers.
**kwargs: ``lhs`` and ``rhs`` by name, or the operator's ``out`` and ``name``.

[mxnet._calls.functions mxnet.symbol.creation]
shape: The result's shape: a number, or a tuple.
val: The value.
endpoint: Whether ``stop`` is the last number.
ary: The input.
indices_or_sections: The number of equal parts, or the indices before which to cut.
squeeze_axis: Whether each part loses ``axis``, which must then have size 1.
indices: The column of the 1 in each row.
*data: The arrays.
init_output: Whether the answer starts afresh, and not from what ``out`` holds.
**kwargs: Further arguments of the operator, such as ``name``.

[mxnet._calls.random]
*args: The arguments of either form, in its order.
*shape: The dimensions of the samples.
**kwargs: Further arguments of the operator, such as ``name``.

[mxnet._calls.contrib mixtape.ops.sparse.graphs]
graph csr_matrix: The graph, as a ``csr`` matrix whose values are the edges' ids.
*data *seed_arrays: Vectors of vertices, one for each result.
return_mapping: Whether each subgraph also comes with its edges' old ids.
graph_sizes: The number of vertices in each graph.
num_sampled: How many classes to draw.

[mxnet._calls.contrib]
**kwargs: The operator's attributes, by name.

[mxnet._calls.control_flow]
name: The node's name in a graph.
"""
