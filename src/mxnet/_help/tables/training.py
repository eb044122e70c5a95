"""The arguments of optimizers, initializers, metrics, stores, modules and mixed precision."""

TABLE = """
[mxnet.optimizer]
__init__.**kwargs: = learning_rate wd rescale_grad clip_gradient lr_scheduler multi_precision begin_num_update
learning_rate: The size of a step, unless ``lr_scheduler`` decides it.
wd: The weight decay.
rescale_grad: What each gradient is multiplied by first. ``Trainer.step`` also divides by the batch size.
clip_gradient: The limit of each element of the rescaled gradient, or None.
lr_scheduler: An ``LRScheduler``, which gives the rate from the number of updates.
multi_precision: Whether a float16 weight follows a float32 copy, which takes the steps.
begin_num_update: The number of updates that count as done already.
param_idx2name: The weights' names by index, through which multipliers are found.
aggregate_num: How many weights an ``Updater`` hands over in one call.
momentum: The share of the velocity that each step keeps.
beta1 beta2: The shares that the running means of the gradient, and of its square, keep.
rho: The share that the running means of squares keep.
epsilon eps: What keeps a divisor from zero.
lazy_update: Whether a ``row_sparse`` gradient changes only its own rows.
correct_bias bias_correction: Whether to correct the running means for having started at zero.
lower_bound upper_bound: The limits of the weight's norm, or None.
clip_weights: The limit of each element of the new weight, or None.
beta: What is added to the root of the summed squares, which slows the first steps.
updates_per_epoch begin_epoch num_epochs: The length of an epoch, the first one's number, and how many there are.
index indices: The key by which a weight's state, multipliers and count of updates are kept.
weight weights: What is updated, in place.
grad grads: The gradient of the loss.
state states: What ``create_state`` made for the weight.
set_states.states: The bytes that ``get_states`` gave.
name: The optimizer's name, such as ``"sgd"`` or ``"adam"``.
create_optimizer.**kwargs: The arguments of its class, such as ``learning_rate``.
lr: The new learning rate.
args_lr_mult args_wd_mult args_lrscale: The factors, by the weights' names or indices.
optimizer: An ``Optimizer``.

[mxnet.lr_scheduler mxnet.misc]
base_lr: The rate after the warm-up, before any decay. An optimizer's ``learning_rate`` replaces it.
warmup_steps: The number of updates that the warm-up lasts.
warmup_begin_lr: The rate at which the warm-up starts.
warmup_mode: ``"linear"`` to rise to ``base_lr``, or ``"constant"`` to stay.
num_update: The number of updates so far.

[mxnet.initializer]
**kwargs: The subclass's arguments, which ``dumps`` writes out.
name attrs: The parameter's name, and its variable's attributes.
global_init: The initializer of the whole model.
param: A dict of arrays by name, or the path of a ``.params`` file.
patterns initializers: Regular expressions, and the initializer for each.
value: What to fill with.
rand_type: Whether the matrix is made from ``"uniform"`` or ``"normal"`` numbers.
rnd_type: ``"uniform"`` or ``"gaussian"``.
factor_type: Which fan counts: ``"in"``, ``"out"`` or ``"avg"``.

[mxnet.metric]
name: What ``get`` calls the score.
output_names label_names: The outputs and the labels that ``update_dict`` uses; by default all.
labels: The targets: an array, or a list of them.
preds: The predictions, in the same form.
_: The labels, which play no part.
label pred: The labels, and the predictions, as dicts by name.
metric: A name such as ``"acc"``, a metric, a function, or a list of these.
metrics: A list of what ``create`` takes.
index: The metric's position.
*args **kwargs: The arguments of the metric's class, which ``get_config`` gives back.
numpy_feval: The function, which returns a score or a (total, count).
allow_extra_outputs: Whether there may be more predictions than labels.
threshold: The score above which a prediction counts as positive.
class_type: ``"binary"``, ``"multiclass"`` or ``"multilabel"``.
average: How the scores of classes, or batches, are joined; see ``F1``.
has_global_stats: Whether to keep totals that outlive ``reset_local``.
eps: What keeps a logarithm finite.
ignore_label: A label whose samples do not count, such as that of padding.
axis: The axis of the classes in the predictions.
from_logits: Whether the predictions are scores before softmax.

[mxnet.kvstore]
key: An integer or a string, or a list of them.
value: An array for each key, or a list with one for each context.
priority: A hint about the order of work, which changes nothing.
capability: Its name.
name: The kind of store.

[mxnet.kvstore mxnet.module mxnet.contrib.svrg_optimization mxnet.gluon.trainer]
compression_params: How gradients are quantized as they are summed, such as ``{"type": "2bit", "threshold": 0.5}``.

[mxnet.module mxnet.model mxnet.executor_manager mxnet.callback mxnet._checkpoints mxnet.rnn.rnn]
prefix: What the paths of the checkpoint's files start with.
epoch: The epoch's number, which a checkpoint has in its file's name.
period: The number of epochs between checkpoints.
save_optimizer_states load_optimizer_states: Whether the optimizer's ``.states`` file is part of it.

[mxnet.module mxnet.model mxnet.executor_manager mxnet.callback mxnet.contrib.svrg_optimization]
ctx context contexts: A context, or a list of them among which each batch is dealt out.
work_load_list workload: Each context's share of a batch; by default, equal ones.
data_names label_names output_names: The names of the graph's data inputs, of its labels, and of its outputs.
arg_names param_names aux_names: The names of all arguments, of the parameters, and of the auxiliary states.
fixed_param_names: The parameters that are not trained.
state_names: The inputs that keep their values between batches; see ``set_states``.
group2ctxs: The context for each value of the nodes' ``ctx_group``. A graph cannot be spread over devices.
data_shapes label_shapes: A list of ``DataDesc``, or of (name, shape), as an iterator's ``provide_data`` is.
for_training: Whether there will be backward passes.
inputs_need_grad: Whether the data gets gradients too.
force_rebind force_init: Whether to do that step again if it has been done.
shared_module shared_group: Another of this kind, whose parameters are shared.
allow_missing: Whether the dicts may lack some parameters.
allow_extra allow_extra_params: Whether the dicts may have names that the graph lacks.
initializer: What fills the parameters for which no value is given.
kvstore: The store that sums the gradients, or its kind, such as ``"local"`` or ``"dist_sync"``.
optimizer: A name such as ``"sgd"`` or ``"adam"``, or an ``Optimizer``.
optimizer_params: The arguments for an optimizer that is given by name.
data_batch: A ``DataBatch``.
out_grads: The gradient of each output. Losses need none.
merge_multi_context: Whether the contexts' parts are joined, and not listed.
states: An array for each state, or a list with one for each context.
value: A number to fill the states with, in their place.
sparse_row_id_fn: A function that names the rows which a batch needs. All rows are at hand, so it is not needed.
train_data eval_data: A ``DataIter``.
eval_metric validation_metric metric: A metric or, where one is made, its name.
labels: The batch's list of labels.
pre_sliced: Whether ``labels`` has a list for each context.
num_batch: The most batches to run; by default all.
reset: Whether to reset the iterator first.
merge_batches: Whether the batches' outputs are joined.
always_output_list: Whether a single output comes in a list too.
begin_epoch num_epoch: The first epoch's number, and the one before which training stops.
epoch_size: The number of batches in an epoch; by default, one pass.
batch_end_callback eval_batch_end_callback: What gets a ``BatchEndParam`` after each batch of training, or evaluation.
score_end_callback eval_end_callback: What gets a ``BatchEndParam`` after an evaluation.
epoch_end_callback: What gets (epoch, symbol, parameters, auxiliary states) after each epoch.
monitor mon: A ``Monitor``.
sym_gen: A function from a bucket's key to its graph.
default_bucket_key bucket_key: A bucket's key. The default one is that of the largest.
sym_dict: The graphs by bucket key.
slices: Each context's slice of a batch.
begin end: The first output to give, and the one before which to stop.
load.**kwargs load_dict.**kwargs: Further arguments of the constructor.
module mod: The module.
take_labels: Whether it gets the labels.
name: What its output is named after.

[mxnet.module mxnet.contrib.svrg_optimization]
*args **kwargs: Those of ``Module``'s method of this name.
shapes: A list of ``DataDesc``, or of (name, shape).
batch field: A ``DataBatch``, or a list of them, and the name of the attribute to take.

[mxnet.model]
X y: The data, as an array or a ``DataIter``, and the labels that go with an array.
numpy_batch_size: The batch size for data that is given as an array.
**kwargs: The optimizer's arguments, such as ``learning_rate``.
FeedForward.eval_data: A ``DataIter``, or a pair of data and labels.

[mxnet.monitor]
sort: Whether to sort the statistics by name.
monitor_all: Whether the operators' inputs are watched too.
name array: The value's name, and the value.
exe: The executor.

[mxnet.contrib.tensorboard]
logging_dir: The folder of the event files.
prefix: What the metrics' names start with.

[mxnet.notebook.callback]
metrics: The row's values by column.
df_name: The table's name.
param: A ``BatchEndParam``.
*checkpoint: What ``fit`` passes after an epoch, which is not used.
*args: The objects.

[mxnet.amp]
target_dtype: The narrow type: ``"float16"`` or ``"bfloat16"``.
target_dtype_ops target_precision_ops: The names of operators to run in the narrow type.
fp32_ops: The names of operators to run in float32.
conditional_fp32_ops: The same, for those that need it only sometimes: each is ``(operator, attribute, values)``.
excluded_sym_names: The names of nodes to leave as they are.
cast_optional_params: Whether parameters are stored in the narrow type where they are only used in it.
bucketing_mod block: The model to convert.
optimizer_or_trainer: A ``gluon.Trainer``.
loss: The loss, or a list of them.
params: The parameters, whose gradients are checked.

[mxnet.contrib.quantization]
qsym: The graph that ``quantize_graph`` gave.
excluded_sym_names exclude_layers: The names of nodes that stay in floats.
exclude_layers_match: Parts of names; nodes that have one stay in floats.
excluded_op_names exclude_operators: The names of operators that stay in floats.
calib_mode: How ranges are found: ``"naive"`` by the extremes, ``"entropy"`` by a histogram, or ``"none"`` on each call.
calib_data: Batches to calibrate on.
num_calib_examples num_calib_batches: How much of that to use; by default all.
data_shapes: A ``DataDesc`` for each input.
quantized_dtype: ``"int8"``, ``"uint8"``, or ``"auto"`` to choose by each value's sign.
quantize_mode: ``"full"`` to convert all that can be, or ``"smart"`` only where it pays.
quantize_granularity: Whether a weight has one range (``"tensor-wise"``), or one for each output (``"channel-wise"``).
network: The block.
old_hist: The histogram so far.
"""
