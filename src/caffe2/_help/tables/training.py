"""The arguments of models, ``brew``, recurrent nets, optimizers and training on several devices."""

TABLE = """
[caffe2.python.model_helper caffe2.python.cnn caffe2.python.modeling]
name: The model's name, which its nets take.
init_params: Whether ``brew`` adds the operators that fill parameters.
allow_not_known_ops: Whether any operator may be called on the model, and not only those that need no parameters.
skip_sparse_optim: Whether optimizers leave out the parameters that have sparse gradients.
param_model: Another model, whose parameters and init net this one shares.
arg_scope: Default keywords for ``brew``, such as ``{"order": "NHWC"}``.
param_name: The parameter's name. A string takes the current name scope.
param: The parameter's blob.
params: Parameters' blobs.
shape: The length of each of its axes.
initializer: An ``Initializer``, or an ``ExternalInitializer``.
tags: One of ``ParameterTags``, or a list of them.
namescope: How their names start; by default, the current name scope. ``""`` takes all.
blob_out: The blob or blobs to write.
unused_blob_in: Not read.
CreateDB.**kwargs TensorProtosDBInput.**kwargs: Further arguments of the operator ``CreateDB``.
net_proto: The ``NetDef`` to cut from, of a model in test mode.
input_blobs output_blobs: The full names of the blobs at which the new net starts, and ends.
device: A ``DeviceOption`` for all its operators.
renames: A dict from old names of blobs to new ones.
disabled_inputs: Blobs whose readers are left out, such as labels.
ConstantInit.value: The value of every element.

[caffe2.python.modeling]
operator_name: The fill operator's type.
**kwargs kwargs: The fill operator's arguments.
initializer_class: ``Initializer`` or a subclass.
operator_name_and_kwargs default_operator_name_and_kwargs: A fill, as ``("GaussianFill", {"std": 0.01})``.
param_id key length: Notes for the caller, which are only kept.
grad: Its gradient's blob, or a ``GradientSlice``.
blob_copy: Its copies in other types, by ``core.DataType``.
shared_scopes: A dict from each name scope to the one whose parameters it takes.
get_parameter_name.name: The parameter's name, without any scope.
blobs: The full names of the blobs to watch.
logging_frequency: The number of runs between two prints of the result; below 1, it is never printed.
lower_bound upper_bound: Where the first bucket starts, and where the last ends.
p: 1 for the sum of absolute values, or 2 for the sum of squares.
grad_clip_method: ``"by_value"`` or ``"by_norm"``.
clip_norm_type: ``"l2_norm"`` or ``"l1_norm"``.
blobs_to_include: The parameters whose gradients are clipped; by default, all.
blobs_to_exclude: Parameters whose gradients are left alone.
modify_output_record: Whether the results join the net's output record.

[caffe2.python.modeling caffe2.python.layer_model_helper]
grad_map: A dict from blobs to their gradients, as ``AddGradientOperators`` returns it.
blob_to_device: A dict from blobs' names to the ``DeviceOption``s for the operators on them.

[caffe2.python.brew]
single_helper_or_list: A function of this module, or a list of them.
**kwargs: The defaults.
helper_or_helper_name: A function, or its name.

[caffe2._compose.layers]
blob_in: The input blob, or a list if the operator takes several.
blob_out: The output's name, with which those of the parameters start too.
dim_in: The input's number of features or channels.
dim_out: The output's number of features or channels.
layer_norm.dim_in: The input's shape from ``axis`` on.
dim: The number of features.
kernel: The window's size: one number, or one for each spatial axis.
group: The number of groups into which the channels are split. Each output sees only its own group.
weight_init: The weight's fill, as ``("GaussianFill", {"std": 0.01})``; by default, ``XavierFill``.
elementwise_linear.weight_init: The scale's fill, as ``("GaussianFill", {"std": 0.01})``; by default, ones.
bias_init: The bias's fill, as ``("ConstantFill", {"value": 0.1})``; by default, zeros.
slope_init: The slope's fill, as ``("ConstantFill", {"value": 0.1})``; by default, 0.25.
WeightInitializer BiasInitializer ScaleInitializer: An ``Initializer`` for that parameter, or the class of one.
RunningMeanInitializer RunningVarianceInitializer: An ``Initializer`` for that statistic, or the class of one.
spatial_gn.RunningMeanInitializer spatial_gn.RunningVarianceInitializer: Not read, as it keeps no statistics.
blobs_in: The input blobs.
init_scale initial_scale: The scale's first value.
init_bias initial_bias: The bias's first value.
transform_inputs: A function ``f(model, blob_out, inputs)`` that may change the operator's list of inputs.
axis: The first of the axes over which it normalizes.
epsilon: What is added to the variance.
num_channels: The number of slopes: 1, or one for each channel.
**kwargs: The operator's arguments, which ``help`` on its method of a net lists.
fc.**kwargs packed_fc.**kwargs: The arguments of ``FC``, such as ``axis``. ``freeze_bias`` keeps the bias as it starts.
conv.**kwargs conv_nd.**kwargs group_conv.**kwargs: The arguments of ``Conv``, such as ``stride`` and ``no_bias``.
conv_transpose.**kwargs: The arguments of ``ConvTranspose``, such as ``stride``, ``pad`` and ``no_bias``.
spatial_bn.**kwargs: The arguments of ``SpatialBN``: ``is_test``, ``epsilon`` and ``momentum``.
spatial_gn.**kwargs: The arguments of ``GroupNorm``: ``group``, ``epsilon`` and ``order``.
max_pool.**kwargs average_pool.**kwargs: The operator's arguments: ``kernel``, ``stride``, ``pad`` and others.
dropout.**kwargs: The operator's arguments: ``ratio`` and ``is_test``.
iter.blob_out: The count's name.
blobs_out: A blob for each tensor of a record.
image_input.blob_in: The reader, from ``CreateDB``.
image_input.blob_out: The blobs for the images, the labels and any further outputs.
use_gpu_transform: Whether ``ImageInput`` itself turns the images to NCHW.
external_blobs: The names of the blobs outside that the inner models may write.
then_model: The model that runs if the condition holds.
else_model: The model that runs otherwise.
loop_model: The model that runs as long as the condition holds.

[caffe2.python.models]
data: The blob of images, in NCHW.
label: The blob of labels, if there is to be a loss.
num_input_channels: The images' number of channels.
num_labels: The number of classes.
is_test: Whether batch norms use their running statistics, and not the batch's.
no_loss: Whether the network ends at its scores, before the softmax.
no_bias: Whether the convolutions go without a bias.
conv1_kernel conv1_stride: The window's size, and its step, in the first convolution.
final_avg_kernel: Changes nothing, as the last pooling is global.
num_width_per_group: The channels in each group, in the first stage. Each later stage doubles them.
kernel: The window's size.
stride: The window's step.
pad: The zeros added on each side.
group: The number of groups into which the channels are split.
input_filters in_channels: The input's number of channels.
output_filters num_filters out_channels channels: The output's number of channels.
spatial_batch_norm: Whether a batch norm follows each convolution.
bn_epsilon: What batch norms add to the variance.
width: ``"0.5x"``, ``"1.0x"``, ``"1.5x"`` or ``"2.0x"``.
prev_blob: The input blob.
prefix: What the names of its blobs start with.

[caffe2._compose.cells caffe2.python.rnn_cell caffe2.python.attention caffe2.python.recurrent]
name scope: What the names of its blobs and parameters start with.
scope.name s.name: The blob's own name.
forward_only: Whether it goes without a gradient, which saves memory.
initializer: An object whose ``create_states(model)`` makes the first states, where none are given.
inputs input_blob decoder_inputs: The sequence, as (steps, batch, width).
input_t: One step's input, as (1, batch, width).
seq_lengths decoder_input_lengths: Each sequence's length, as int32; or None if all are whole.
initial_states: A blob for each state, as (1, batch, width) or one vector for all; or None for the initializer's.
states: A blob for each state, as (1, batch, width).
timestep: The blob that holds the step's number.
outputs_with_grads: The positions of the results from which gradients flow.
extra_inputs: Further inputs, each a pair of a blob and its width, which join the hidden state.
cudnn_LSTM.initial_states: The hidden and the cell state, each as (layers, batch, width).
cudnn_LSTM.dim_out: The width of the states.
input_size dim_in decoder_input_dim: The input's width.
hidden_size decoder_state_dim decoder_hidden_state_dim: The width of the hidden state.
forget_bias: What is added to the forget gate, in a cell that has one.
drop_states: Whether a sequence that has ended gets zeros, and not its last states.
memory_optimization lstm_memory_optimization attention_memory_optimization: A hint, which changes no result.
__init__.**kwargs: = name forward_only initializer
**cell_kwargs: Further arguments of the cell's class.
apply_override.*args apply_override.**kwargs: Those named above, and perhaps ``extra_inputs``.
cell internal_cell: The cell within.
cells: The cells, from the one that reads the input on.
dropout_ratio: The share of the output's elements that become zero.
layer_id: The layer's position in the stack.
attention_type: One of ``AttentionType``.
encoder_outputs: What it attends to, as (length, batch, ``encoder_output_dim``).
encoder_outputs_transposed: What it attends to, as (batch, ``encoder_output_dim``, length).
encoder_output_dim: The width of the encoder's outputs.
encoder_lengths: Each encoded sequence's length, past which nothing gets weight; or None.
weighted_encoder_outputs: A projection of the encoder's outputs, as (length, batch, ``encoder_output_dim``).
decoder_hidden_state_t: The decoder's state at this step, as (1, batch, width).
initial_decoder_hidden_state initial_decoder_cell_state: The LSTM's first states, as (1, batch, width).
initial_attention_weighted_encoder_context: The first context, as (1, batch, ``encoder_output_dim``).
attention_weighted_encoder_context_t_prev: The context of the step before, as (1, batch, ``encoder_output_dim``).
coverage_t_prev: Each position's total weight so far, as (1, batch, length).
coverage_weights: What that total is multiplied by, as (length, batch, ``encoder_output_dim``).
MILSTMWithAttentionCell.*args MILSTMWithAttentionCell.**kwargs: The rest of ``LSTMWithAttentionCell``'s.
_layered_LSTM.*args _layered_LSTM.**kwargs: Further arguments of ``LSTM``.
create_lstm: The function that adds each layer.
lstm_pblobs: The last result of ``LSTM`` with ``return_params``.
param_values: For ``"input"`` and ``"recurrent"``, a dict of arrays by those names.
recurrent_net.inputs: Pairs of a blob of the cell and a sequence, as (steps, batch, width).
retrieve_step_blobs.net: A net that has run, and has a ``RecurrentNetwork``.
rnn_op: The ``OperatorDef`` of a ``RecurrentNetwork`` or of its gradient.
num_threads max_cuda_streams: The most that it may use.

[caffe2.python.crf caffe2.python.crf_predict]
num_classes: The number of classes, without the two for the start and the end.
predictions classes: The blob of scores, as (steps, classes).
labels: The blob of each step's right class.
transitions: The blob of scores for going from each class to each, with the start and the end.
transitions_blob: The parameter that holds those scores; by default, a new one.
input_blob: The padded scores after the first step.
initial_state: The padded scores of the first step.
crf_with_loss: The ``CRFWithLoss`` that was trained.

[caffe2._compose.optimizers caffe2.python.optimizer]
model: The ``ModelHelper``, after ``AddGradientOperators``.
base_learning_rate alpha lr: The learning rate, as a positive number.
policy: A policy of the operator ``LearningRate``, such as ``"fixed"`` or ``"step"``. Its settings are keywords too.
**kwargs: The policy's settings, such as ``stepsize`` and ``gamma``; see the operator ``LearningRate``.
momentum: The share of the last step that the next one keeps.
nesterov: Whether the step looks ahead along the momentum.
epsilon: A small number that keeps a divisor from zero.
decay: The share of the running total of squared gradients that each step keeps.
beta1 beta2: The shares that the running means of the gradient, and of its square, keep.
weight_decay: The multiple of the parameter that is added to its gradient.
sparse_dedup_aggregator: ``"sum"`` or ``"mean"``, to join a sparse gradient's repeated rows first; or None.
lars: If given, a dense parameter's rate is scaled by ``1 / (norm(grad) / norm(param) + lars)``.
rowWise: Whether a sparse parameter has one state of squares for each row, and not for each element.
output_effective_lr: Whether a dense parameter's rates are kept, in ``<param>_effective_lr``.
output_effective_lr_and_update: Whether its steps are kept too, in ``<param>_update``.
pruning_options swa_options ema_options: Refused, since their operators were never published.
lr_alpha: How fast ``use_lr_adaption`` moves the rate.
normalized_lr_adaption: Whether it goes by the cosine of the gradient and the last step, and not their product.
lambda1 lambda2: The weights of the L1 and the L2 penalty.
FtrlOptimizer.beta GFtrlOptimizer.beta: What is added to the root of the total of squared gradients.
StormOptimizer.beta: What is added to the total of squared gradients, whose cube root divides the rate.
StormOptimizer.momentum: Times the square of the rate, the share of the new gradient in the moment.
YellowFinOptimizer.beta: The share that its running means keep.
YellowFinOptimizer.policy YellowFinOptimizer.**kwargs: Not read, as it tunes the rate itself.
YellowFinOptimizer.sparse_dedup_aggregator: Not read, as it takes no sparse gradient.
curv_win_width: The number of recent gradients from which it estimates the curvature.
zero_debias: Whether the running means are corrected for having started at zero.
max_gradient_norm: If the norm of all gradients together is greater, the step is shortened in proportion.
allow_lr_injection: Whether the rate is multiplied by the factor that ``set_lr_injection`` sets.
parameters: The parameters to update; by default, those of the current name scope.
lr_injection_value scale: The factor.
lr_multiplier: A blob of one number, or None for none.
base_str: The blob's own part of the name.
learning_rate_blob: The rate's name; by default, one of this optimizer's own.
grad: The gradient: a blob, or a ``GradientSlice``.
param_name: The parameter's blob.
param_to_device: A dict from blobs' names to their ``DeviceOption``s.
default_device: The ``DeviceOption`` for what that dict lacks.
local: The blobs that belong to one parameter each.
shared: The blobs that serve all.

[caffe2.python.optimizer]
**kwargs: The settings of that optimizer's class.
build_sgd.**kwargs: = policy momentum nesterov sparse_dedup_aggregator lars
build_adam.**kwargs: = policy beta1 beta2 epsilon sparse_dedup_aggregator rowWise
build_adagrad.**kwargs: = policy epsilon decay weight_decay sparse_dedup_aggregator rowWise lars
build_rms_prop.**kwargs: = policy decay momentum epsilon

[caffe2.python.regularizer]
reg_lambda: The term's weight.
l1 l2: The weights of the sum of absolute values, and of the sum of squares.
k: The number of each row's greatest absolute values that go free.
discount_policy: A policy of the operator ``LearningRate``.
discount_options: That policy's settings; by default, ``gamma`` and ``power`` are 1.
left_open right_open: Whether the lower bound itself, or the upper one, is left out.

[caffe2.python.normalizer caffe2.python.layers]
momentum: The share that the running mean and variance keep at each step.
epsilon: What is added to the variance.
scale_init_value: The scale's first value.
use_layer_norm_op: Chose between two forms that compute the same.

[caffe2.python.modifier_context]
modifiers: A dict of things by their names.
name: A name that a ``with`` block has put in force, or ``"DEFAULT"``.

[caffe2.python]
modifier_or_dict: A dict by names, or the one thing that is to be ``"DEFAULT"``.

[caffe2.python.data_parallel_model caffe2._compose.parallel]
model_helper_obj: The ``ModelHelper``, without a forward pass yet.
model: A model that ``Parallelize`` or ``Parallelize_BMUF`` has built.
input_builder_fun: ``f(model)``, which adds one device's input.
forward_pass_builder_fun: ``f(model, loss_scale)``, which adds one device's forward pass and returns a list of losses.
param_update_builder_fun: ``f(model)``, which adds one device's updates.
optimizer_builder_fun: ``f(model)``, which adds the updates of all devices, as ``optimizer.build_sgd`` does.
post_sync_builder_fun: ``f(model)``, which adds to one device's init net after the first values are shared.
pre_grad_net_transformer_fun: ``f(model)``, which may rewrite the net before it gets its gradient.
net_transformer_fun: ``f(model, number of devices, prefix, device type)``, which may rewrite it afterwards.
devices: The devices' numbers; by default, all GPUs or all cores.
rendezvous: To join other processes, a dict with ``num_shards``, ``shard_id`` and the store's blob ``kv_handler``.
net_type: The net's executor, such as ``"dag"`` or ``"simple"``.
num_threads_per_device: The executor's threads for each device.
cpu_device: Whether the devices are CPUs, and not GPUs.
ideep: Whether they are IDEEP devices, which are CPUs here.
shared_model: Whether CPUs share one set of parameters.
combine_spatial_bn: Whether batch norms take their statistics from the batches of all devices of a process.
broadcast_computed_params: Whether each step copies the first device's running statistics to the others.
optimize_gradient_memory: Whether gradients share blobs once they are spent.
dynamic_memory_management: Whether blobs are freed after their last use.
blobs_to_keep: Blobs that are neither shared nor freed.
barrier_net_timeout_sec: The seconds for which processes wait for each other.
use_nccl max_concurrent_distributed_ops cpu_mode: A hint, which changes no result.
nesterov: Whether the block's step looks ahead along its momentum.
timeout_sec: The seconds after which the wait fails.
num_iterations: The number of steps.
blobs: The blobs' full names.
AddBlobSync.blobs inputs outputs: Blobs' names, without a device's scope.
device: The ``DeviceOption`` for all its operators.
ConvertNetForDevice.net: The net to copy.
param: A blob, or a ``GradientSlice``.

[caffe2.python.muji]
gpu_indices: Each blob's GPU; by default, its position in the list.
"""
