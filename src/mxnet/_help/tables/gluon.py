"""The arguments of Gluon's blocks, parameters, losses and distributions, and of recurrent cells."""

TABLE = """
[mxnet.gluon]
__init__.**kwargs: = prefix params
prefix: What the full names of the block's parameters start with; by default, a numbered name from its class.
params: A ``ParameterDict`` whose parameters the block shares, in the place of making its own.
F: The namespace of operators: ``mx.nd`` when the block runs eagerly, and ``mx.sym`` when it makes its graph.
x data: The input.
forward.*args hybrid_forward.*args: Further inputs.
infer_shape.*args: The inputs of a call.
hybridize.*flags hybridize.**kwargs: The flags of ``HybridBlock.hybridize``.
active: Whether to run as a graph.
ctx: A context or, where parameters are placed, a list of them, each of which gets a copy.
init default_init: An initializer, or its name.
force_reinit: Whether parameters that have values get new ones.
allow_missing: Whether a parameter may lack a saved value, and keep the one that it has.
ignore_extra: Whether saved values that no parameter takes are passed over, and not refused.
cast_dtype: Whether a saved value may have another type than its parameter.
dtype_source: Which type wins then: ``"current"`` or ``"saved"``.
param_dict: Arrays by name.
setattr.name setattr.value: The attribute's name, and its new value.
batch_axis: The axis that counts the samples.
activation: The name of a function of ``mx.nd.Activation``, such as ``"relu"``, to apply to the result.
use_bias: Whether a learned bias is added.
weight_initializer bias_initializer: An initializer, or its name. None leaves it to the one given to ``initialize``.
in_channels: The input's number of channels; with 0, the first call settles it.
input_dim output_dim: The number of rows in the table, and the length of each.

[mxnet.gluon.block]
block: The child.
register_child.name: Its name among the children; by default, its position.
shared: Parameters by structural name, as 2.0's ``collect_params`` gives them.
load.prefix save.prefix: What the files' paths start with.
monitor_all: Whether the inputs are shown too.
forward.**kwargs debug_str.**kwargs: Further inputs, by name.
epoch: The number in the name of the parameters' file.
symbol_file param_file: The paths of the graph's ``.json`` file, and of the ``.params`` file.
input_names: The name of the graph's input, such as ``"data"``, or a list of them.
*inputs *args: The inputs of a call.

[mxnet.gluon.hooks]
hooks_dict hook: The dict that holds the hooks, and the function to add to it.

[mxnet.gluon.parameter]
get.**kwargs: The arguments of ``Parameter``, such as ``shape`` and ``init``.
other: A ``ParameterDict``, or a dict of parameters.
restore_prefix: What to put before the saved names.
set_data.data: The values, in the parameter's shape.
Parameter.name: The name under which it is saved.
shape: The size of each axis.
differentiable: Whether it can have a gradient at all.
ParameterDict.prefix: What the names of its parameters start with.

[mxnet.gluon.trainer]
params: The parameters to train: what ``collect_params`` gives, or a list.
optimizer: A name such as ``"sgd"`` or ``"adam"``, or an ``Optimizer``.
lr: The new learning rate.
batch_size: What the gradients are divided by: the number of samples whose losses were summed.
ignore_stale_grad: Whether to pass over parameters that the last backward pass did not reach, and not refuse.

[mxnet.gluon.nn mxnet.gluon.contrib.nn]
*blocks: The blocks, in the order in which they run.
function: A function, or the name of one in ``mx.nd``.
weight bias gamma beta running_mean running_var hybrid_forward.alpha: That parameter, which the block passes in.
offset_weight offset_bias deformable_conv_weight deformable_conv_bias: That parameter, which the block passes in.
channels: The number of output channels.
kernel_size pool_size: The window's size: one number, or one for each spatial axis.
strides: The step between windows.
padding: The padding at both ends of each spatial axis.
dilation: The step between a window's taps.
groups: Into how many groups the channels fall, each of which has its own filters.
adj: Must be None, as this convolution is not transposed.
output_padding: What is added to the far end of each spatial axis of a transposed convolution.
layout: The order of the axes, such as ``"NCHW"`` or ``"NHWC"``; by default the channels come second.
num_deformable_group: How many shares of the channels have offsets of their own.
offset_weight_initializer offset_bias_initializer offset_use_bias: The same, for the convolution that gives the offsets.
op_name: The name of the operator that does the work.
ceil_mode: Whether to keep a last window that does not fit whole.
count_include_pad: Whether the padding counts as zeros in the mean.
approximation: ``"erf"`` or ``"tanh"``.
alpha_initializer: The slopes' initializer.
PReLU.in_channels: The number of slopes.
factor: How many times as long each spatial axis becomes: one number, or one for each.

[mxnet.gluon.nn._pooling]
strides: The step between windows; by default ``pool_size``.

[mxnet.gluon.nn.activations]
activation: The function's name.
Swish.beta: What the input of the sigmoid is multiplied by.

[mxnet.gluon.nn._normalization]
axis: The axis of the channels.
LayerNorm.axis: The axis to standardize along.
momentum: The share of the running statistics that each batch keeps.
epsilon: What is added to the variance, to keep it from zero.
center scale: Whether the shift ``beta``, and the scale ``gamma``, are learned.
use_global_stats: Whether to use the running statistics in training too.
beta_initializer gamma_initializer: The initializers of the shift and of the scale.
running_mean_initializer running_variance_initializer: The initializers of the running statistics.

[mxnet.gluon.loss]
weight: A number that the loss is multiplied by, or None.
pred: The predictions.
label target: The targets.
sample_weight: Weights that broadcast to the loss before its mean is taken, such as a column for the samples.
layout label_layout: Where the batch (N), the steps (T) and the classes (C) are, in the scores and in the labels.
pred_lengths label_lengths: Each sample's number of steps, and of labels.
input1 input2 x1 x2: Two batches of vectors, whose rows pair up.
positive negative: What each prediction should be near to, and far from.
label_format: ``"signed"`` or ``"binary"``.
epsilon: What keeps a logarithm finite.
pos_weight: What the loss of a positive label is multiplied by, for each class.

[mxnet.gluon.rnn mxnet.rnn mxnet.initializer mxnet.gluon.utils]
hidden_size num_hidden state_size: The number of hidden units.
num_layers: The number of stacked layers.
bidirectional: Whether each layer also reads backwards, and joins both outputs.
input_size: The number of input features; in a layer or cell, 0 leaves it to the first call.
projection_size: The size to which an LSTM projects its hidden state.
mode: The kind of cell: ``"lstm"``, ``"gru"``, ``"rnn_tanh"`` or ``"rnn_relu"``.
forget_bias: The first value of the forget gate's bias.
i2h_weight_initializer i2h_bias_initializer: The initializers of what acts on the input.
h2h_weight_initializer h2h_bias_initializer: The initializers of what acts on the hidden state.
h2r_weight_initializer: The initializer of the projection.

[mxnet.gluon.rnn mxnet.rnn]
inputs: One step's input, of shape (batch, ...), or where a sequence is taken, all steps in ``layout``.
states: The list of states, as ``begin_state`` or the previous step gave it.
begin_state: The list of first states; zeros by default.
length: The number of steps.
layout: Where the steps (T), the batch (N) and the features (C) are: ``"TNC"`` or ``"NTC"``.
valid_length sequence_length: Each sample's number of steps, of shape (batch,).
func: What makes each state, such as ``mx.nd.zeros``.
begin_state.**kwargs: Further arguments for ``func``, such as ``ctx`` or ``dtype``.
cell base_cell: The cell.
l_cell r_cell: The cell that reads forwards, and the one that reads backwards.
output_prefix: What the names of the joined outputs start with.
dropout rate: The share of the values that training zeroes; in a stack, between its layers.
drop_inputs drop_states drop_outputs: The dropout rate of each.
zoneout_outputs zoneout_states: The probability that an element keeps its last value.
activation: The function that squashes the new state, such as ``"tanh"``.
input_shape: The shape of one step's input, which in Gluon is without the batch.
hidden_channels: The number of channels of the state.
i2h_kernel i2h_stride i2h_pad i2h_dilate: The geometry of the convolution of the input.
h2h_kernel h2h_dilate: The geometry of the convolution of the state, whose kernel must be odd.
conv_layout: The order of the axes, such as ``"NCHW"``.
i2h_weight h2h_weight i2h_bias h2h_bias **others **params: The parameters, which the block passes in.
state_clip_min state_clip_max: The limits of the memory at each step.
state_clip_nan: Whether that clipping also replaces NaN.

[mxnet.gluon.rnn.rnn_layer]
__init__.**kwargs: = prefix params use_sequence_length
use_sequence_length: Whether a call also takes each sample's length.

[mxnet.rnn]
__init__.prefix: What the names of the cell's variables start with.
params: An ``RNNParams`` whose variables the cell shares.
args: Arrays by name.
get.name get.**kwargs: The variable's name, and the further arguments of ``mx.sym.Variable``.
cells: A cell, or a list of them.
input_prefix: What the names of the variables for the steps start with.
sentences: A list of sentences, each a list of tokens or of their numbers.
vocab: The numbers by token; by default a new dict is made.
invalid_label invalid_key: The number that pads a sentence, and the token that stands for it.
BucketSentenceIter.layout: ``"NT"`` for the batch first, or ``"TN"`` for the steps first.

[mxnet.gluon.utils]
arrays: The arrays, such as all gradients.
data: The batch.
ctx_list: The contexts.
even_split: Whether to refuse a batch that does not divide evenly.
param: The flat parameter.
sha1_hash: The SHA-1 that the file must have, in hexadecimal.
path: A file or a folder to save to; by default, the current folder.
verify_ssl: Whether to check the server's certificate.
src dst: The file's path, and the path that it takes.
shape: A shape, in which sizes may be unknown.

[mxnet.gluon.utils mxnet.test_utils]
url: The address.
overwrite: Whether to fetch it even if the file is there.
retries: How often to try again after a failure.

[mxnet.gluon.model_zoo]
name: The model's name, such as ``"resnet18_v1"``.
pretrained: Whether to load the weights that were trained on ImageNet.
root: The folder of the weights; by default ``~/.mxnet/models``.
**kwargs: Further arguments of the model's class, such as ``classes``.
classes: The number of outputs.
num_init_features: The channels of the first convolution.
dropout: The dropout rate after each layer.
multiplier: What all widths are multiplied by.
channels: The number of output channels or, for a whole network, that of each stage.
stride: The step of the convolution that shrinks the image.
downsample: Whether the shortcut has a convolution of its own.
block: The class of the residual blocks.
layers: The number of blocks, or convolutions, in each stage.
thumbnail: Whether the stem keeps the image's size, as suits small images.
version: Which version of the architecture.
num_layers: The depth.
batch_norm: Whether a BatchNorm follows each convolution.

[mxnet.gluon.probability]
validate_args: Whether to check that the parameters and values are within their constraints.
value: The values: an array whose last axes are one event.
size: The shape of the samples.
batch_shape: The shape of the batch of distributions.
event_dim: How many of a sample's last axes make one event.
prob logit: The probabilities, or else their log-odds or logarithms. Give one of the two.
logit2prob.logit prob2logit.prob: The values to convert.
num_events: The number of categories.
cov: The covariance matrix.
typeP typeQ: The classes of the two distributions.
set_default_validate_args.value: Whether they validate.
y: What the transformation gives for ``x``.
loss: The loss to add.
func: The block's ``forward``.
TransformBlock.*args: The arguments of ``HybridBlock``.
lower_bound upper_bound: The limit on that side.
constraint_seq: The constraints, one for each part.
lengths: The size of each part along the axis.
axis: The axis along which the parts lie.
constraint: The constraint.

[mxnet.gluon.contrib.estimator]
trainer: A ``Trainer`` of the net's parameters.
estimator: The ``Estimator`` that is running.
train_batch val_batch: A pair of data and labels.
train_data val_data: A ``DataLoader`` of (data, label).
train_metrics val_metrics metrics: A metric, or a list of them.
batch_processor: A ``BatchProcessor``, which says how one batch is run.
event_handlers: Further handlers to call.
*args **kwargs: What the estimator passes for this event.
model_dir: The folder of the checkpoints.
mode: Whether the monitored score is better at its ``"min"`` or its ``"max"``, or ``"auto"``.
epoch_period batch_period: After how many epochs, and batches, to act; None for never.
priority: Handlers with a lower number are called first.
"""
