"""The arguments of the checkers, the helpers for tests, the drawers and the small modules."""

TABLE = """
[caffe2.python.gradient_checker caffe2.python.device_checker caffe2.python.hypothesis_test_util \
caffe2.python.serialized_test]
inputs: An array for each of the operator's inputs.
outputs: An array for each of its outputs.
device_options: The ``DeviceOption``s to compare.
input_device_options: A dict from inputs' names to their ``DeviceOption``s, for those that lie elsewhere.
stepsize step_size: How far each element is moved, either way, for the differences.
threshold: The tolerance, both relative and absolute.
atol: The absolute tolerance.
rtol: The relative tolerance.
workspace_name: The workspace in which the check runs. It is emptied afterwards.
input_names: The inputs' blobs.
input_to_check assertGradientChecks.outputs_to_check: The position of the input whose gradient is checked.
outputs_to_check: The positions of the outputs that are compared.
outputs_with_grads outputs_with_grad_ids: The positions of the outputs from which gradients flow.
grad_ops gradient_operator: The gradient's ``OperatorDef``s.
grad_name grad: The gradient's blob, or a ``GradientSlice``.
like: An array of the gradient's shape and type.
ensure_outputs_are_inferred: Whether ``InferShapesAndTypes`` must find the outputs' shapes too.
net: The net to check.
nets: The nets to compare.
CompareNets.outputs: For each net, a list of the blobs that are compared.
outputs_with_grad: The blobs whose sum is differentiated.
inputs_with_grads: The blobs whose gradients are compared.
input_values CheckNet.inputs: A dict from blobs to the arrays that are fed.
Check.input_to_check: The blob whose gradient is checked.
print_net: Whether a failure's message shows the net.
blobs_to_check: The blobs that are compared.
ignore: Blobs that are not compared.
reference: A function from the inputs' arrays to a list of the outputs'.
output_to_grad: The name of the output from which a gradient flows, for ``grad_reference``.
grad_reference: ``f(output_gradient, outputs, inputs)``, which gives a gradient or None for each input.
as_kwargs: Whether the arrays are passed by their blobs' names.
init_net: A net that runs after the inputs are fed.
exception: The class of the error, or a tuple of classes.
regexp: A pattern that is searched for in its message.

[caffe2.python.hypothesis_test_util caffe2.python.serialized_test]
dims: The shape, or a strategy for it.
dtype: The elements' NumPy type.
itype: The indices' NumPy type.
elements: A strategy for the elements; by default, ``elements_of_type``.
unique: Whether all elements differ.
min_value max_value: The least and the greatest value.
min_dim max_dim: The least and the greatest number of axes.
min_len max_len: The least and the greatest length.
min_segments max_segments: The least and the greatest number of segments.
filter_: A function that an element must satisfy.
width: The floats' number of bits: 16, 32 or 64.
is_sorted: Whether the segments' numbers come in order.
segment_generator: ``f(rows, is_sorted=...)``, which gives the strategy for the segments.
allow_empty: Whether there may be no rows.
x: A number.
**kwargs: ``min_value`` and ``max_value``, for the length of each axis.
floats.**kwargs: Further arguments of hypothesis's ``floats``.
lengths.**kwargs: Not read. It takes the place of ``segment_ids``, and so gets ``is_sorted``.
lengths_tensor.*args lengths_tensor.**kwargs: Those of ``segmented_tensor``.
sparse_lengths_tensor.**kwargs: Those of ``sparse_segmented_tensor``.
settings.*args settings.**kwargs: Those of ``hypothesis.settings``.
*given_args **given_kwargs: The strategies for the test's arguments.

[caffe2._compose.trial]
name: The workspace's name.

[caffe2.python.test_util]
name: The blob's full name.
names: The blobs' full names.
type: The NumPy type.
*dims: The length of each axis.
offset: The least value.
**kwargs: = offset
net: A ``core.Net``.
a b: A string, or bytes.
encoding: That of the bytes.
test_method: The test.

[caffe2.python.memonger caffe2._compose.live_ranges]
net netproto net_a net_b: A ``NetDef``.
share_grad_blobs.net optimize_inference_for_dag.net: A ``core.Net``, which is not changed.
protos: ``NetDef``s, in the order in which they run.
ops linearized_ops: ``OperatorDef``s, in the order in which they run.
blob: The blob's full name.
namescope: The name scope, with which the shared blobs' names start too.
static_blobs: The blobs that keep their names, such as inputs, parameters and results.
dont_free_blobs: The blobs that are kept.
blob_sizes: A dict from blobs' names to their sizes, so that those of like size go together.
blob_assignments: A dict from blobs' names to their new ones.
shapes types: The two results of ``workspace.InferShapesAndTypes``.
devicescope: The ``DeviceOption`` of the operators that count.
ordering_function: A function from ``compute_interference_graph``'s result to the operators' new order.
g: A result of ``compute_interference_graph``.
algo: An ``AssignmentAlgorithm``.
defined: The position of the operator that first writes it.
used: The position of the operator that last reads it.
size: Its size, in any unit.
candidate_range: The blob's ``LiveRange``.
compute_assignments.ranges: A result of ``compute_ranges``.
ranges ranges_sorted assignment: A list of pairs of a blob's name and its ``LiveRange``.
assignments init_assignments init_assignment: Groups of blobs that can be one, as ``compute_assignments`` gives them.
baseline_nbytes optimized_nbytes: The bytes without sharing, and with it.

[caffe2.python.net_drawer caffe2.python.net_printer]
operators_or_net: A ``core.Net``, a ``NetDef`` or a list of ``OperatorDef``s.
plan_def: A ``PlanDef``.
name: The graph's name; by default, that of the net or plan.
rankdir: The direction of flow: ``"LR"``, ``"TB"``, ``"RL"`` or ``"BT"``.
op_node_producer: What makes an operator's node, as ``GetOpNodeProducer`` returns it.
blob_node_producer: What makes a blob's node, as ``GetBlobNodeProducer`` returns it.
GetOpNodeProducer.**kwargs GetBlobNodeProducer.**kwargs: Graphviz's attributes for the nodes, such as ``shape``.
output_filepath: The file's path.
to_string.obj: An operator, a net, a step, a plan, a task, a group of tasks or a job.
analyze.obj: What is checked.
_known: The blobs that each node has already, by its name.
net: The ``core.Net`` to copy.

[caffe2.python.visualize]
arr: An image, or a batch of them.
patch: An image: grey, in HWC, or a vector that fills a square.
patches: An array of such images.
cmap: Matplotlib's colour map for grey images.
bg_func: A function from the patches to the background's value.
*args **kwargs: Those of ``ShowMultiple``.

[caffe2.python.utils]
args: ``Argument`` messages, such as an operator's ``arg``.
iter iter_mutex: The names of the count and of its lock; by default, those that all optimizers share.
tensor: An array with a batch as its first axis.
Caffe2TensorToNumpyArray.tensor: A ``TensorProto``.
arr: The array.
name: The name to store with it.
cls proto_class: The message's class, such as ``caffe2_pb2.NetDef``.
s: The message, as text or in binary form.
filename out_filename: The paths of the file to read, and of the file to write.
obj: A message.
function_map: A dict from classes of messages to functions of one.
op_a op_b: An ``OperatorDef``.
ignore_fields: The name of a field that may differ, such as ``"debug_info"``, or a list of them.
blobs: The blobs' full names.
f: The function.
a b: The values to compare.
msg: How the error's text starts.

[caffe2.python.experiment_util]
runtime_args: The run's settings, as a dict or an object with attributes.
external_loggers: ``ExternalLogger``s, which get each line too.
log_dict additional_values: Values by the names of their columns.
str: The line.
input_count batch_count: The numbers of inputs, and of batches, since the start.

[caffe2.python.functional]
typename: The class's name.
field_names: The names of its fields.
*args **kwargs: Further arguments of ``collections.namedtuple``.

[caffe2.python.hsm_util]
tree_proto: A ``TreeProto``, whose ``root_node`` has been made by this module's functions.
nodes: The ``NodeProto``s to choose among.
words: The words' ids.
name: The node's name.

[caffe2.python.timeout_guard]
timeout_secs: The limit, in seconds.
"""
