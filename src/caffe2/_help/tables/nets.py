"""The arguments that recur everywhere, and those of workspaces, nets, steps and control flow."""

TABLE = """
[caffe2]
net: The ``core.Net`` to which operators are added.
init_net param_init_net: The net that runs once beforehand, and makes parameters and states.
model: The ``ModelHelper`` that gets the operators and the parameters.
op op_def: An ``OperatorDef``.
op_type operator_type: The operator's type, such as ``"Relu"``.
device_option: The device, as ``core.DeviceOption`` makes it.
gpu_id: The GPU's number.
node_name: The name of a machine in a job.
engine use_cudnn cudnn_exhaustive_search ws_nbytes_limit: A tuning hint, which changes no result.
order: ``"NCHW"`` or ``"NHWC"``: whether the channels come before the spatial axes or after them.
batch_size: The number of rows in a batch.
db db_path: The database's path.
db_type: ``"minidb"`` or ``"lmdb"``.
ys: The blobs to differentiate, in a list; or a dict from each to the blob that holds its gradient.
skip: The number of operators at the start that get no gradient.
overwrite: Whether it may replace a net of the same name.
root_folder: The folder to which the paths of ``Save`` and ``Load`` are relative.
warmup_runs warmup_iters: The number of runs before the timing starts.
main_runs main_iters: The number of runs that are timed.
run_individual: Whether each operator is timed too.
keep_schema: Whether the copy has the input and output records.
sequence_seed: Whether each operator's seed is ``seed`` plus its position.
iter_val: The count's first value.
cond_blob cond: A blob that holds one boolean.
GlobalInit.args: The program's name, and then flags such as ``"--caffe2_log_level=0"``.
methodName: The name of the test method to run.

[caffe2.python.workspace caffe2.python._import_c_extension caffe2._runtime caffe2._base.blob]
name: The blob's full name, or a reference to it. No name scope applies.
names: The blobs' full names, or references to them.
arr feed.arg: A NumPy array or a string, which is copied; or a torch tensor, which is shared.
content: The bytes of a ``BlobProto``.
net: A ``core.Net``, a ``NetDef`` or its bytes.
nets: Nets or their ``NetDef``s, in the order in which they would run.
proto: A ``NetDef``.
operator: An ``OperatorDef`` or its bytes.
operators: A list of ``OperatorDef``s or their bytes.
plan_or_step: A ``core.Plan``, a ``PlanDef`` or its bytes, or an ``ExecutionStep``.
num_iter num_runs: How many times it runs.
RunNet.name BenchmarkNet.name: A net that ``CreateNet`` was given, or its name.
benchmark_net.name delete_net.name: The name of a net that was created.
switch_workspace.name workspace_name: The workspace's name.
create_if_missing: Whether an unknown name makes a new workspace, and not an error.
parent_ws_name: The name of the workspace whose blobs are seen.
child_ws_name: The new workspace's name.
blob_dimensions: A dict from the names of the nets' inputs to their shapes.
blob_types: A dict from those names to their ``core.DataType``s; by default, float32.
StringifyProto.obj: A message, a net, a step, a plan or bytes.
run.obj: An ``OperatorDef``, a net, a step or a plan.
init_net predict_net: A ``NetDef`` or its bytes, as in the two files of a model.
run.inputs: A list of arrays, or a dict of them by the blobs' names.
parent: The workspace whose blobs this one sees too.
workspace: The workspace that holds the net's blobs.
once: Whether it will run only once, so that no graph is prepared.
share.blob TensorCPU.blob: A ``Blob``.
to_protos.name serialize.name: The name to store.
chunk_size: The most elements in one message; 0 for no limit.
shape dims: The length of each axis.
caffe_type: A ``core.DataType``.
array: A NumPy array.

[caffe2._base.databases]
path: The file's path, or for an LMDB the folder's.
mode: ``Mode.read``, ``Mode.write`` or ``Mode.new``.
db: The open database.
key: The record's key, as a string or bytes.
put.value: The record's content, as a string or bytes.

[caffe2._base.protos caffe2._compose.net]
key arg_name: The argument's name.
value arg_value: A number, a string, a net or a tensor, or a list or array of one of these.

[caffe2._compose.references caffe2.python.core]
name: The blob's name.
net: The net to which the blob's operator methods add.
inputs outputs: A blob or a list of blobs. A string takes the current name scope, and a ``BlobReference`` does not.
CreateOperator.name: The operator's own name, which drawings and errors show.
control_input: Blobs that the operator waits for, without reading them.
arg: Finished ``Argument`` messages.
debug_info: A note that is kept with the operator.
**kwargs: The operator's arguments, and perhaps a ``random_seed``.

[caffe2.python.core caffe2.python.scope]
f grad_f pass_workspace python_func_type: As for ``Net.Python``.
CreatePythonOperator.*args CreatePythonOperator.**kwargs: Further arguments of ``CreateOperator``.
device_id: The device's number among those of its type.
random_seed: The seed of the operators that draw.
numa_node_id extra_info: Notes that are kept in the message, and choose nothing here.
opt1 opt2: A ``DeviceOption``, or None.
ignore_node_name ignore_random_seed: Whether the two may differ in that field.
IsOperatorWithEngine.engine: The engine's name; ``""`` or ``"DEFAULT"`` for the one that there is.
clone_and_bind_net.net: The net to copy.
clone_and_bind_net.name: The copy's name.
clone_and_bind_net.inputs: A record of blobs, with all the fields of the net's input record.
op_output: A blob, a tuple of blobs or None.
scope: The ``DeviceOption``; None will do with a ``node_name``.

[caffe2.python.core caffe2._compose.devices]
device_type: ``caffe2_pb2.CPU``, ``caffe2_pb2.CUDA`` or another such constant.

[caffe2._compose.devices]
net: The ``core.Net`` to look at, which is not changed.
nets: The nets, in the order in which they run.
blob_to_device_init: A dict from the external inputs' names to their ``DeviceOption``s.
blob: The blob's name.
device src dst: A ``DeviceOption``.
blob_name_remapping: A dict from old names to new ones.

[caffe2._ops.builders]
builder: A function or class that makes a Python operator's function.

[caffe2._compose.backward caffe2._compose.history]
operators: The ``OperatorDef``s, in the order in which they run.
g_output: For each output, its gradient's blob, a ``GradientSlice`` or None.
in_versions out_versions: A dict from the names of its inputs, or of its outputs, to their versions.

[caffe2._compose.ssa]
net: A net, a ``NetDef``, or a list of those.
ssa: The first result of ``get_ssa``.
get_ssa.blob_versions: The versions to start from, by name. The dict is updated.
blob_versions: The second result of ``get_ssa``.

[caffe2._compose.net]
name_or_proto: The net's name, or a ``NetDef`` to copy.
add_attribute.name get_attributes.name: The key, under which there may be several objects.
obj: Any object.
blob blob_name: The blob's full name, or a reference to it.
prefix: How the name starts.
recover_input_record_by_prefix.prefix recover_output_record_by_prefix.prefix: What precedes each field's name.
output_id: A number to put after the name, for an operator with several outputs.
*inputs *outputs: The blobs' names, or references to them.
input_record: A ``schema`` field, with or without blobs.
record: A ``schema`` field whose columns are blobs of this net.
field_name: The new field's name.
new_ops: ``OperatorDef``s, which are copied.
op_idx: The position that it takes.
tensor: The blob to be replaced.
new_producer: The ``OperatorDef`` whose first output replaces it.
array: A number, a string, a list or an array.
blob_out: The result's blob; by default, a new name.
dtype: The NumPy type as which the values are read.
*msg_or_blobs: ``BlobReference``s, whose values are printed, and texts.
g: The ``GradientSlice``.
aggregator: ``"sum"`` or ``"mean"``.
seed: The seed.
seed_on_op_def: Whether each operator's seed is a hash of ``seed`` and of its definition, wherever it stands.
AppendNet.net: The net whose operators are copied.
AppendNet.device_option: The device for the copies; by default, they keep theirs.
Clone.name ClonePartial.name: The copy's name.
update_external_list: Whether the copy's external inputs and outputs are found anew, from its operators.
remap_funcs: A dict from operators' types to functions ``f(op, prefix, blob_remap)``, which adjust their copies.

[caffe2._compose.steps]
name default_name: The step's name.
to_execution_step.default_name: The name, if a new step is made.
get_net.name: The net's name.
get_all_attributes.name: The key that ``Net.add_attribute`` was given.
net: A ``core.Net``.
nets: The ``core.Net``s.
netlike: A ``core.Net``, a ``NetDef`` or a name.
step substep: An ``ExecutionStep``.
steps_or_nets step_or_nets: What runs, in its order.
name_or_step: The plan's name, or its first step.
step_proto plan_proto: The message, as ``Proto()`` gives it.
num_iter: How many times the step runs.
should_stop_blob: A boolean blob. The step repeats until that is true, which is checked after each net or substep.
only_once: Whether the step runs only once, even with a stop blob.
concurrent_substeps: Whether the substeps run at once, each on its own thread.
num_concurrent_instances: How many copies of the substeps run at once.
create_workspace: Whether the step's new blobs live in a child workspace, which ends with it.
report_net: A net that runs at intervals during the step, and once at its end.
report_interval: The seconds between the report net's runs.
run_every_ms interval: The milliseconds between this step's runs, beside its siblings.
*args **kwargs: Those of ``execution_step``.

[caffe2._compose.subnets]
if_net while_net: The net to which the operator is added.
then_net: What runs if the condition holds.
else_net: What runs otherwise.
loop_body_net: What runs as long as the condition holds.
lexical_scope: The names of the blobs outside that the inner nets may write.
net: The inner net.

[caffe2.python.control]
name: What the name of the new step or net starts with.
condition_blob_or_net: A boolean blob, or a net that computes one as its last external output, or else its last output.
condition_net: A net that computes a boolean.
condition_nets: Nets that each compute a boolean.
relation: ``"And"`` or ``"Or"``.
nets_or_steps *nets_or_steps: A net, a step, or a list of these.
true_nets_or_steps false_nets_or_steps: The first and the second branch: a net, a step, or a list of these.
*conditions: Pairs of a condition, which is a blob or a net, and what it guards; or one list of such pairs.
*blobs_with_bool_value: Pairs of a blob and a boolean, or one list of such pairs.

[caffe2.python.net_builder]
name: A name for the block, which goes before those of its nets.
net.name current_net.name: The name of a new net, to be started here.
as_step.name: The step's name; by default, the block's.
net.net: A finished net to append.
_stop_blob_required: Whether the block must contain a ``stop`` or a ``stop_if``.
_stop_blob: The blob that ends the block; by default, a new one.
_fullname: A name that does not start with the enclosing block's.
required: Whether it is an error, and not None, if there is none.
nets_or_builders: What is joined, in its order.
child: What is appended.
blob condition: A blob that holds one boolean.
interval_ms: The milliseconds between its runs.
has_stopped_blob: The blob that will tell whether the block was left early; by default, a new one.
earlier: The branch before this one.
"""
