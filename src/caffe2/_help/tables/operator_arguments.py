"""What the operators' arguments mean, by the module that defines them. An owner is an operator's name."""

TABLE = """
[caffe2]
order: ``"NCHW"`` or ``"NHWC"``: whether the channels come before the spatial axes or after them.
kernel: The window's size, on every axis.
stride: The window's step, on every axis; by default, 1.
dilation: The distance between the window's elements, on every axis; by default, 1.
pad: The padding, on every side; by default, none.
adj: For a transposed convolution, what is added to the output's size on every axis.
kernels strides dilations adjs: That setting, with a number for each spatial axis.
pads: The padding before each spatial axis, and then after each.
kernel_h kernel_w stride_h stride_w dilation_h dilation_w adj_h adj_w: That setting, for the height or the width alone.
pad_t pad_l pad_b pad_r: The padding at the top, left, bottom and right.
legacy_pad: 0 pads as asked, 1 not at all, 2 so that the size is divided by the stride, and 3 as Caffe's pooling did.
group: The number of groups into which the channels are split.
no_bias: A note for the gradient. Leaving the bias out of the inputs is enough.
no_gradient_to_input: Whether the first input gets no gradient.
global_pooling: Whether the window is the whole image.
height_scale width_scale temporal_scale: The factor by which that axis grows.
spatial_scale: The size of the feature map, over that of the image.
legacy_plus_one: Whether a box's width is 1 more than the difference of its ends.
epsilon: A small number that keeps a divisor from zero.
batch_size: The number of rows in a batch.
db db_name: The database's path.
db_type: ``"minidb"`` or ``"lmdb"``.
timeout_secs: The seconds after which a wait fails; 0 for no limit.
return_presence_mask: Only a note: the mask is given if there is a second output.
num_to_collect: The most that are kept.
grad_on_w grad_on_weights: Whether the weights get a gradient too.
num_reduce_dim: The number of axes that are reduced.
drop_states: Whether a sequence that has ended gets zeros, and not its last states.
is_test: Whether it runs for prediction, and not for training.
ratio: The chance that each is dropped.
min_block_size sync gpu_direct only_loss no_packing dynamic cross_device: A hint, which changes no result.
round_option enable_rnn_executor recompute_blobs_on_backward decode_threads: A hint, which changes no result.
taped keep_input: Set by ``AddGradientOperators``, so that the operator keeps what its gradient needs.

[caffe2._ops.unary]
fast_gelu: Whether the curve is approximated through ``tanh``.
sign_follow_divisor: Whether the remainder has the divisor's sign, and not the element's.
to: The new type: a ``core.DataType``, or its name.
from_type: The input's type, to which the gradient is cast; by default, found when that runs.
name is_backward: A note, which is only kept.

[caffe2._ops.binary]
broadcast: If set, the shape of ``b`` matches a run of the axes of ``a``. Otherwise they broadcast as in NumPy.
SumReduceLike.broadcast: Not read: the shape of ``b`` always matches a run of the axes of ``a``.
axis: With ``broadcast``, the axis at which that run starts; -1 puts it at the end.
axis_str: That axis as a letter of ``order``, such as ``"C"``.
broadcast_on_rows: Whether the condition is a vector, with an element for each row.

[caffe2._ops.products]
axis: The input's axes before this one make its rows, and the rest its columns.
axis_w: The same for the weight.
axis_a axis_b: That input's axes before this one make its rows, and the rest its columns.
trans_a trans_b: Whether that input is transposed first.
broadcast: Whether the axes before the last two may differ, and broadcast as in NumPy.
inp_sizes out_sizes: The factors of the input's width, and of the output's, one for each core.
tt_ranks: The ranks before, between and after the cores.

[caffe2._ops.pool]
count_include_pad: Whether the padding counts among a window's elements.

[caffe2._ops.patches]
block_size: The height and width of a block.

[caffe2._ops.image]
mode: What the padding holds.
value: That of constant padding.
ChannelShuffle.kernel: Not read.
noise_std: The deviation of the noise that is added.
noise_size: The number of elements after which the noise repeats.

[caffe2._ops.norm]
epsilon: What is added to the variance.
momentum: The share that the running mean and variance keep at each step.
SpatialBN.is_test: Whether it normalizes by the running statistics, and not by the batch's.
spatial: Must be true.
num_batches: The number of devices' batches. Above 1, two more inputs give their sums and their sums of squares.
elementwise_affine: Whether there are a scale and a bias.
is_learnable: Whether the scale and the bias get gradients.
Normalize.axis NormalizeL1.axis: The axis.

[caffe2._ops.losses]
axis: The first of the axes that together hold the classes.
scale: A factor for the loss.
label_prob: Whether a label is a row of probabilities, and not a class.
average_by_batch_size: Whether weighted losses are divided by the number of rows, and not by the sum of the weights.
log_D_trick: Whether the loss is ``(1 - 2 * target) * log(sigmoid(x))``, as for the generator of a GAN.
unjoined_lr_loss: Whether it is ``(1 - target) * softplus(x) - target * x``, where a positive row also came as negative.

[caffe2._ops.detectron]
scale: A factor for the loss.
UpsampleNearest.scale: The factor by which both axes grow.
num_classes: The number of channels that each anchor has.
gamma: The power of ``1 - p``, which lessens the loss of easy answers.
alpha: The weight of the foreground. The background has the rest of 1.
beta: The error at which the loss turns from a parabola into a line.

[caffe2._ops.reduce]
axes: The axes that are reduced; by default, all.
axis: The axis.
keepdims: Whether the reduced axes stay, with length 1.
average: Whether the sum is divided by the number of elements.

[caffe2._ops.statistics]
bin_edges: The edges, in ascending order.
num_bins num_buckets: The number of bins.
bin_spacing: How the edges are spread.
abs: Whether absolute values are taken first.
lower_bound upper_bound: Where the first bucket starts, and where the last ends.
quantile: The share, from 0 to 1.

[caffe2._ops.calibration]
boundaries: The boundaries, in ascending order.
threshold: The greatest value that counts as low.
percentile_raw: The known values of all columns, each column's in ascending order.
percentile_mapping: The percentile of an element that equals each of those.
percentile_lower percentile_upper: The percentiles just below, and just above, each of those.
lengths: The number of known values that each column has.
bounds: For each column, the ends of its pieces, which are one more than those.
slopes intercepts: For each column, a number for each of its pieces.

[caffe2._ops.shape]
axis: The axis; by default, that of the channels.
Flatten.axis: The first axis that goes into the columns.
Tile.axis: The axis.
add_axis: Whether that is an axis which the parts do not have.
shape: The new shape, in which one length may be -1, for whatever is left.
starts ends: For each axis, where the range starts, and before what it ends. -1 is the end itself.
tiles: The number of copies.

[caffe2._ops.int8]
Y_scale: The step between two of the result's levels.
Y_zero_point: The level that stands for zero.
Int8GivenTensorFill.shape Int8GivenIntTensorFill.shape: The result's shape.
values: The levels.
start_idx end_idx: The range along ``dim``.

[caffe2._ops.index]
axis: The axis along which it looks up.
wrap_indices: Whether a negative index counts from the end.
dense_gradient: Whether the gradient of rows is dense too.
match_outer: Whether the indices start with the axes before the gathered one, so that each row has its own.
output_first_dim: The number of rows; by default, that of a third input, or else enough for the indices.

[caffe2._ops.fill]
shape: The result's shape. With an input, that one's shape is taken instead.
extra_shape: Axes to put after those from the input.
input_as_shape: Whether the input's values are the shape.
value: The value.
values: The elements, row by row.
dtype: The result's type: a ``core.DataType``, or its name.
mean std: The distribution's mean and deviation.

[caffe2._ops.segments caffe2._ops.lengths caffe2._ops.features caffe2._ops.sequences caffe2._ops.rowwise]
num_segments: The number of segments; by default, enough for the greatest number.
factor_i factor_j: The three factors of the table's number of rows, and of their width.
ranks: The ranks before, between and after the cores.
pack_first_input: Whether each key is replaced by its quotient by the number of shards.
emb_size: The rows' width.
padding_value default_value: The value of the elements that are not given.
min_observation: The least number of samples that the two shares are taken of.
max_mismatched_ratio max_empty_ratio: The shares of ranges of the wrong length, and of empty ones, past which it fails.
SplitByLengths.axis: The axis; by default, that of the channels.
max_skipped_indices: The number of segments with a negative id, over all runs, at which it fails.
feature_ids: The id of each feature that comes by itself.
categorical_limits: How many of ``vals`` each column has.
pad_minf: Whether floats are padded with minus infinity.
mode: What is masked: past each row's length, outside its window, or a triangle, with or without the diagonal.
radius: How far a window reaches to each side of the centre that the second input gives.
padding_width: The number of rows before each sequence.
end_padding_width: The number after it; by default, the same.
merge_repeated: Whether a run of one label counts once.
beam_width: The number of prefixes that are kept at each step.
prune_threshold: The probability at or below which a label is not tried.
bitwidth: The bits of each value: 1, 2, 4 or 8.

[caffe2._ops.scaling caffe2._ops.search caffe2._ops.hierarchy caffe2._ops.imported]
scale amplitude: The factor.
eps: What is added to the mean square.
embedding_size: The number of values for each position.
hierarchy: The bytes of a ``HierarchyProto``, as ``hsm_util.create_hierarchy`` makes it.
HSoftmaxSearch.hierarchy: Not read.
tree: The bytes of a ``TreeProto``.
num_classes: The number of labels.

[caffe2._ops.cells caffe2._ops.cudnn]
forget_bias: What is added to the forget gate.
GRUUnit.forget_bias: Not read.
sequence_lengths: Whether the inputs hold each sequence's length.
num_layers: The number of layers.
has_biases: Whether the weights include biases.
batch_first: Whether the sequences are (batch, steps, width), and not (steps, batch, width).
bidirectional: Whether each layer also runs backwards.
hidden_size: The width of the states.
rnn_mode: The kind of cell.
input_mode: How the input enters the first layer: through a weight.
dropout: Either value stands for no dropout between the layers.
seed: That of the dropout, and so not read.
layer: The layer's number. In a bidirectional stack, each direction counts as one.
input_type: Whether the part acts on the input or on the state.
param_type: One of the names in ``rnn_cell.GetLSTMParamNames``.

[caffe2._runtime.recurrent]
step_net: The net for one step.
backward_step_net: The net for one step's gradient.
timestep: The name under which the step net finds the step's number.
recurrent_states: The names of the states, each of which has a row for each step, after its first value.
initial_recurrent_state_ids: The position among the inputs of each state's first value.
alias_src alias_dst alias_offset: For each output: the state, the output's name, and the row from which it is taken.
link_internal link_external link_offset: For each link: a step's blob, the sequence of which it is a row, and an offset.
link_window: For each link, the number of rows; by default, 1.
backward_link_internal backward_link_external backward_link_offset: The links of the backward step net.
param: The positions of the inputs whose gradients add up over the steps.
param_grads: The backward step net's names for those gradients.
outputs_with_grads: The positions of the outputs from which gradients flow.

[caffe2._ops.control caffe2._ops.onnx_loop caffe2._ops.python]
net: The ``NetDef`` to run.
inner_blobs: That net's names for blobs outside.
outer_blobs_idx: For each of those, the position among the distinct inputs and outputs.
reuse_workspace: Whether it goes on in the workspace of the scope's last ``Do``.
saved_fwd_blobs: Refused: it belongs to the gradients that Caffe2 itself wrote.
nets: The backward pass of each of the forward operator's nets.
given wanted: The positions, among the forward operator's blobs, of the gradients that it reads, and that it writes.
has_trip_count has_cond: Whether the first input counts, and whether the conditions do.
num_loop_carried_deps: The number of states; by default, all further inputs.
token: The key of a function in this process.
pickled_builder pickled_grad_builder: A saved ``(builder, args, kwargs)``, for the function and for its gradient.
pass_workspace grad_output_indices grad_input_indices: As for ``Net.Python``.

[caffe2._ops.updates caffe2._ops.adaptive caffe2._ops.rows]
momentum: The share of the moment that each step keeps.
nesterov: Whether the step looks ahead along the moment.
decay: The share of the running squares that each step keeps.
weight_decay: The multiple of the parameter that is added to its gradient.
beta1 beta2: The shares that the running means of the gradient, and of its square, keep.
enableRAdam: Whether the steps are rectified, as in RAdam.
Storm.momentum SparseStorm.momentum: Times the square of the rate, the share of the new gradient in the moment.
Storm.beta SparseStorm.beta: What is added to the total of squared gradients.
alpha: The learning rate, unless a further input gives it.
beta: What is added to the root of the total of squared gradients.
lambda1 lambda2: The weights of the L1 and the L2 penalty.
YellowFin.beta: The share that the running means keep.
curv_win_width: The number of recent gradients from which it estimates the curvature.
zero_debias: Whether the running means are corrected for having started at zero.

[caffe2._ops.constraints]
min max: The least and the greatest value.
scale: The factor.

[caffe2._ops.rates]
policy: The factor at iteration ``t``. ``"fixed"`` is 1, and the settings below name the other policies.
stepsize: For ``"step"``, the factor is ``gamma ** (t // stepsize)``. For ``"cyclical"``, half a cycle's length.
gamma: For ``"exp"``, the factor is ``gamma ** t``. For ``"inv"``, it is ``(1 + gamma * t) ** -power``.
power max_iter: For ``"poly"``, the factor is ``(1 - t / max_iter) ** power``.
num_iter: The length of the first phase of ``"linearWarmup"``, ``"constantWarmup"``, ``"gate"`` and ``"hill"``.
start_multiplier: For ``"linearWarmup"`` and ``"hill"``, the factor from which it rises to 1.
end_multiplier: For ``"hill"``, the least factor, as it then falls like ``"inv"``.
multiplier: For ``"constantWarmup"``, the factor before it becomes 1.
multiplier_1 multiplier_2: For ``"gate"`` and ``"slope"``, the first factor and the last.
num_iter_1 num_iter_2: For ``"slope"``, the iterations between which it moves from one to the other.
m1 n1 m2 n2 m3: For ``"pieceWarmup"``, the factor is ``m1`` before iteration ``n1``, ``m2`` before ``n2``, then ``m3``.
active_first active_period inactive_period: For ``"alter"``, whether 1 comes before 0, and how long each lasts.
min_lr max_lr: For ``"cosine"``, the least and the greatest factor. For ``"cyclical"``, ``max_lr`` is the peak rate.
period t_mult: For ``"cosine"``, the length of the first fall, and how many times longer each next one is.
lr_shrink decay: For ``"cosine"``, and for ``"cyclical"``, what each cycle's height is multiplied by.
start_warmup_multiplier: For ``"constantThenLinearWarmup"`` and the two composites after it, the first factor.
constant_warmup_num_iter linear_warmup_num_iter: How long that stays, and how long it then takes to rise to 1.
cyclical_max_lr cyclical_step_size cyclical_decay: For ``"compositeCyclical"``, the cycles after that warm-up.
cosine_min_lr cosine_max_lr cosine_period cosine_t_mult cosine_lr_shrink: The same for ``"compositeCosine"``.
lr_scale: For a part of a ``"composite"``, a further factor. ``sub_policy_num_iters`` lists the parts' lengths.
lr_alpha: How fast the rate moves.
normalized_lr_adaption: Whether it goes by the cosine.

[caffe2._ops.housekeeping caffe2._ops.state caffe2._ops.lookups caffe2._ops.queues caffe2._ops.stats \
caffe2._ops.checks]
FeedBlob.value: The string.
init_count: The counter's value.
key_dtype value_dtype: ``"int32"`` or ``"int64"``.
capacity: The most records that the queue holds.
num_blobs: The number of blobs in a record.
enforce_unique_name field_names: Changes nothing.
num_records: The most records to take.
reset: Whether the totals start again at zero.
stat_name: The total's name; by default, the blob's.
magnitude_expand: What the number is multiplied by, before it is cut to an integer.
bound: Whether a number past the range of int64 becomes its limit, and not an error.
default_value: The number for an empty blob.
error_msg: Text for the error.
to_file: Whether it writes to a file in the workspace's root folder, named after the blob.
limit: The most elements that are printed; by default, 1,000.
every_n: The number of runs from one print to the next.

[caffe2._ops.datasets caffe2._ops.readers caffe2._ops.storage caffe2._ops.strings caffe2._ops.text_files]
fields: The columns' names, as a ``schema`` field's ``field_names()`` gives them.
sort_by_field_idx: The position of the column to sort by; -1 for none.
enforce_batch_size: Whether a short batch counts as none.
value_blob_index: The position in each record of the blob that holds the string.
filename: The file's path.
field_types: For each field, ``core.DataType.FLOAT`` or ``STRING``.
absolute_path: Whether the path is taken as it is, and not within the workspace's root folder.
Checkpoint.db Snapshot.db: The database's path, in which ``%d`` stands for the iteration.
every: The number of iterations from one save to the next.
strip_prefix: Text that is dropped from each name, with all before it.
add_prefix: Text that is then put before each name.
blob_name_overrides: The names to store, one for each input.
source_blob_names: The stored names to read, one for each output.
chunk_size: The most elements in one record; 0 for no limit, and -1 for the default.
dbs: Several paths, in place of ``db``.
load_all: Whether all stored blobs are loaded, and not only the outputs.
allow_incomplete: Whether an output that is not stored is passed over, and not an error.
keep_device: Whether a tensor goes to the device that it was saved from, and not to the operator's.
axis: 0 for rows, or 1 for columns.

[caffe2._ops.image_input]
crop: The height and width of the images that it gives.
scale: The size to which the shorter side is scaled.
minsize: Or else the size to which a shorter side below it is scaled up.
random_scale: Or else the least and the greatest size, between which one is drawn for each image.
warp: Whether both sides get that size.
mirror: Whether training flips half of the images.
is_test: Whether it crops the centre, and changes nothing at random.
scale_jitter_type: 1 makes training take a box of random area and proportions; 0 does not.
bounding_ymin bounding_xmin bounding_height bounding_width: A box to cut out first, for records without their own.
color: Whether the images have blue, green and red, and not only grey.
use_caffe_datum: Whether a record is Caffe's ``Datum``, and not ``TensorProtos``.
mean std: What is subtracted from each pixel, and what it is then divided by.
mean_per_channel std_per_channel: The same, for each channel.
color_jitter: Whether training varies the saturation, the brightness and the contrast.
img_saturation img_brightness img_contrast: The greatest share by which each varies.
color_lighting color_lighting_std: Whether training shifts the colours along their principal components, and how far.
label_type: 0 is a class, 1 a list of classes, 2 a dense row, 3 classes with weights, 4 a weighted class, 5 a vector.
num_labels: The width of a label that is a row.
output_sizes: The number of elements that each further output has for an image.

[caffe2._ops.collectives]
root: The position of the tensor that is broadcast, or that gets the sum, among those of all processes.
path: The folder.
blob_name: The key in the store.
blob_names: Keys in the store, beside those that a second input holds.
add_value: What is added.
size rank: The number of processes, and this one's position among them.
interface: The network interface; by default, that of ``GLOO_SOCKET_IFNAME``.
transport: Must be ``"tcp"``.
timeout_ms: The milliseconds for which processes wait for each other.
mpi_rendezvous: Whether they meet through ``torchrun``'s variables even if there is a store.
status_blob: Must be empty: a failure is raised.

[caffe2._ops.detection caffe2._ops.regions]
pre_nms_topN post_nms_topN: The most regions that an image has before suppression, and after it.
nms_thresh nms: The overlap, as intersection over union, above which the weaker of two boxes is suppressed.
min_size: The least height and width of a region, in the image's pixels.
angle_bound_on angle_bound_lo angle_bound_hi: Whether a rotated box's degrees are kept in a range, and its ends.
clip_angle_thresh: The most degrees at which a rotated box is still clipped to the image.
apply_scale: Whether the boxes are scaled back by the image's scale in ``im_info``.
rotated: Whether a box is its centre, its size and degrees, and not two corners.
score_thresh: The score that a detection must exceed.
detections_per_im: The most detections in an image.
soft_nms_enabled: Whether an overlapping box loses some of its score, instead of being dropped.
soft_nms_method soft_nms_sigma: How that falls with the overlap, ``"linear"`` or ``"gaussian"``, and the latter's width.
soft_nms_min_score_thres: The score below which such a box is dropped after all.
cls_agnostic_bbox_reg: Whether a region has one box for all classes.
input_boxes_include_bg_cls: Whether the boxes start with those of the background.
output_classes_include_bg_cls: Whether the classes are numbered from 1, and not from 0.
rpn_min_level rpn_max_level: The first and the last level on which regions are proposed.
rpn_post_nms_topN: The most regions that are kept.
roi_min_level roi_max_level: The first and the last level from which regions are pooled.
roi_canonical_scale roi_canonical_level: A region of this side goes to this level, and one of twice that to the next.
should_output_softmax: Whether the probabilities are computed.
pooled_h pooled_w: The number of bins down and across.
sampling_ratio: The samples along each side of a bin; below 1, about one for each pixel.
aligned: Whether coordinates are moved by half a pixel, so that they name the pixels' centres.
output_dim: The result's number of channels.
"""
