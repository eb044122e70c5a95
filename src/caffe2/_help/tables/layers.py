"""The arguments of a ``LayerModelHelper``, and of its layers."""

TABLE = """
[caffe2.python.layers caffe2.python.layer_model_helper caffe2.python.layer_model_instantiator]
model: The ``LayerModelHelper``.
param_name: The parameter's name. A string takes the current name scope.
shape: The length of each of its axes, or None for an object such as a mutex.
initializer: A fill, as ``("GaussianFill", {"std": 0.01})``.
optimizer: Its ``Optimizer``; by default, the model's ``default_optimizer``.
ps_param: For a table, a ``LayerPsParam``.
regularizer: A ``Regularizer`` for the parameter.

[caffe2.python.layer_model_helper caffe2.python.layer_model_instantiator caffe2.python.layer_test_util]
input_feature_schema: The ``schema`` of the inputs that every net reads.
trainer_extra_schema: The ``schema`` of the inputs that only training needs, such as labels.
use_attribution: Only kept, for tools that ask.
name: The field's name.
__init__.name: The model's name.
add_global_constant.name maybe_add_global_constant.name: The constant's name.
create_init_net.name: The net's name.
array: The constant's value.
dtype: Its NumPy type.
add_global_constant.initializer maybe_add_global_constant.initializer: Or a function from the blob to its fill.
NoOptim.*args NoOptim.**kwargs: Those of an optimizer's call.
initialize_params: Whether they do.
seed: The seed for the nets' operators.
apply_seed.net: The net whose operators are seeded.
prefix: How the name starts.
layer: A ``ModelLayer``.
loss value prediction: A record of blobs.
weight: Its weight.
white_set: The names of the fields to keep.
blob: The blob's full name.
modifier: A ``NetModifier``.
modify_output_record: Whether the modifiers' results join the net's output record.
train_net trainer_net: The net that takes a step.
train_init_net trainer_init_net: The net that runs once before it.
include_tags: If given, only the layers that have one of these tags are added.
shrink_output_schema.net assertNetContainOps.net: The net to look at.
out_schema: A record of blobs.
schema_obj: A ``schema`` field.
add_constants: Whether the init net fills the model's global constants.
num_iter: The number of runs.
spec_blobs: The blobs that are expected, or None for any. In a list, None stands for any one.
op_blobs: An operator's inputs or outputs.
spec_args: The arguments that are expected, as a dict.
op_args: An operator's ``arg``.
op_specs: An ``OpSpec`` for each operator, in order.
OpSpec.type: The operator's type.
OpSpec.input OpSpec.output: A list of blobs.
OpSpec.arg: A dict of all its arguments, or None for any.

[caffe2.python.layers]
input_record: The record of blobs that the layer reads.
name: The layer's name, with a number if that is taken. Those of its blobs start with it.
**kwargs: Those of every layer: ``tags`` and ``predict_input_record_fields``.
FC.**kwargs FCWithoutBias.**kwargs: ``tags``, ``predict_input_record_fields``, and arguments for the operator.
ModelLayer.**kwargs: Kept as ``self.kwargs``, for the layer's operators.
Functional.**kwargs: Further keywords for ``function``.
SamplingTrain.**kwargs: Further arguments of the prediction layer.
tags: Strings such as ``Tags.EXCLUDE_FROM_PREDICTION``.
context: The kind of net: one of ``InstantiationContext``.
output_dims output_dim: The width of the output's rows.
weight_init kernel_init w_init: The weight's fill, as ``("GaussianFill", {"std": 0.01})``.
bias_init b_init: The bias's fill, as ``("ConstantFill", {"value": 0.1})``.
weight_init_random bias_init_random: The fills of the fixed projection, as ``("GaussianFill", {"std": 0.01})``.
weight_init_learned bias_init_learned: The fills of the learned projection.
weight_optim kernel_optim bias_optim scale_optim: That parameter's ``Optimizer``; by default, the model's.
ArcCosineFeatureMap.weight_optim ArcCosineFeatureMap.bias_optim: That parameter's ``Optimizer``; by default, none.
weight_reg bias_reg: That parameter's ``Regularizer``.
uniform_weight_init_scale_numerator: The default fill is uniform within ``sqrt(this / the input's width)`` of zero.
SparseLookup.uniform_weight_init_scale_numerator: The default fill is uniform within ``sqrt(this / rows)`` of zero.
Conv.output_dim: The number of filters.
kernel_h kernel_w: The window's height and width.
stride_h stride_w: The window's step down and across.
pad_b pad_l pad_r pad_t: The zeros added at the bottom, left, right and top.
ratio: The share of the elements that become zero.
pairwise_similarity_func: ``"dot"`` or ``"cosine_similarity"``.
s: The power, a whole number from 0.
ArcCosineFeatureMap.scale scale_random: The deviation of the fixed weights, times the root of the input's width.
scale_learned: The first deviation of the learned weights, times the root of the input's width.
set_weight_as_global_constant: Whether the fixed projection is drawn now, and not by the init net.
initialize_output_schema: Whether the layer makes its output record. A subclass may make its own.
average_loss: Whether the loss is the mean, and not the sum.
pos_label_target neg_label_target: What a label above 0.5 becomes, and what any other does.
log_D_trick unjoined_lr_loss: As for the operator ``SigmoidCrossEntropyWithLogits``.
stop_grad_in_focal_factor: Whether that weight passes no gradient.
task_gamma task_gamma_lb: The factor by which each run lessens the logistic loss's weight, and the least weight.
label_prob: Whether a label is a row of probabilities, and not a class.
BatchSoftmaxLoss.scale: A factor for the loss.
average_by_batch_size: Whether weighted losses are divided by the number of rows, and not by the sum of the weights.
label: The ``Scalar`` of labels.
num_to_collect: The most rows that are kept.
dropout_prob_train dropout_prob_eval dropout_prob_predict: The chance that a list is replaced, in that kind of net.
replacement_value: The one id of a list that is replaced.
seed: What varies the hash.
use_hashing: Whether ids are hashed, and not only divided.
divisor: What ``use_divide_mod`` divides by.
output_names_or_num: The number of outputs, or their names.
check_field_metas: Whether the fields must agree in their metadata too.
estimation_method: What is learned: ``"log_std"`` or ``"inv_var"``.
pos_optim_method: What keeps an inverse variance positive: ``"log_barrier"`` or ``"pos_grad_proj"``.

[caffe2.python.layers.layers]
parameter: The parameter's blob.
LayerParameter.initializer: The ``OperatorDef`` that fills it.
get_next_blob_reference.name: The blob's own name.
register_layer.name layer_name: The name by which a model has the layer.
layer: A subclass of ``ModelLayer``.
create_layer.*args create_layer.**kwargs: The arguments of the layer's class, from the model on.
type: Their kind, such as ``"FLOAT"`` or ``"ID_LIST"``.
ids: The features' ids.
sparse_key: The blob of ids.
average_length: The usual number of ids in a row, or None.
record: A ``schema.List`` of ids, with or without scores.
almost_equal_schemas.record original_schema field scalar: A ``schema`` field.
almost_equal_schemas.*args **checks: The switches of ``schema.equal_schemas``.
value: The value of every element.
limit: The greatest absolute value.
condition: What must be true.
message: The error's text.
"""
