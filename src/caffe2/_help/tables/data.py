"""The arguments of records, readers, queues, tasks, checkpoints and model files."""

TABLE = """
[caffe2.python.schema caffe2._compose.fields]
schema original_schema field: A field: a ``Scalar``, a ``List`` or a ``Struct``.
schema_check.schema as_record.value: A field, or what ``as_record`` makes one of.
previous: The field that it must equal, if any.
schema_or_record: A field. If it lacks blobs, it gets new ones.
blob_record: A field whose columns are blobs.
array_record: A field whose columns are arrays.
arrays: A field whose columns are arrays, or a list of an array for each column.
ws: A ``workspace.C.Workspace``; by default, the current one.
NewRecord.net: The net in which the names are new.
throw_on_type_mismatch: Whether an array of another type than its column's is refused, and not converted.
keep_blobs: Whether the copy has the blobs too.
children: The fields within, by their names.
*fields: Fields, or NumPy types for scalars.
Struct.*fields: Pairs of a name and a field, or a NumPy type for a scalar.
keys values: A field, or a NumPy type for a scalar.
from_blob_list.values: A ``BlobReference`` or an array for each column.
keys_name values_name: The names of the pair's two fields.
lengths_blob: The blob or array of each row's number of items.
evicted_values: The blob or array of the ids that were dropped.
blob: A ``BlobReference``, an array or None.
dtype: A NumPy type. ``(np.float32, (3,))`` says that each row has three numbers.
core_type: A ``core.DataType``.
_outer_shape: Axes to put before those of the type.
metadata set_metadata.value: A ``Metadata``.
unsafe: Only silenced a warning.
item: The field's name.
default_value: What is returned if there is no such field.
num_fields: The number of columns.
name_prefix: What comes before each field's number.
check_field_names check_field_types check_field_metas: Whether the columns must agree in that respect.
col_names: The columns' names, in which ``:`` leads into a struct or a list.
col_types col_blobs col_metadata: A list with an entry for each column, or None.
categorical_limit: The number that all its ids are below.
expected_value: Its mean; for lengths, the usual one.
feature_specs: A ``FeatureSpec``.
feature_type: ``"FLOAT"``, ``"ID_LIST"``, ``"ID_SCORE_LIST"`` or ``"EMBEDDING"``.
feature_names feature_ids: A list with an entry for each feature.
feature_is_request_only: Whether the values are the same for all rows of a request.
desired_hash_size: The number of buckets into which ids are to be hashed.
feature_to_index: A dict from each feature to its positions in a row.

[caffe2.python]
setup_ex.init_net global_init_net: The net that runs once, before all threads.
finish_net exit_net global_finish_net: The net that runs once, after all threads.
local_init_net read_ex.init_net: The net that runs once on this thread, before its first batch.
local_finish_net read_ex.exit_net: The net that runs once on this thread, after its last batch.
read_net writer_net stop_condition_net: The net that runs for each batch.
reader: A ``dataio.Reader``.
loop_over: Whether it starts again at the end.
external_loggers: Refused, as the workers keep no metrics.
workspace_type: ``WorkspaceType.GLOBAL``, for new blobs to stay in the session's workspace, or ``PRIVATE``.
session_class: ``LocalSession``, or another subclass of ``Session``.

[caffe2.python.dataio caffe2.python.queue_util caffe2.python.record_queue caffe2.python.dataset]
schema: The records' ``schema`` field.
write.fields write_ex.fields: A blob for each column.
write_record.fields write_record_ex.fields: A record of blobs, or a blob for each column.
stop_blob: The boolean blob that ends the thread's loop.
reader_net_name: The name of the net that reads.
names: A field's name for each reader.
**kwargs: Whatever the subclass takes.
name: What the names of its blobs start with.
queue: The queue's blob.
*queues: The queues' blobs.
step: The step or net after which they close.
data_blobs: A blob for each column.
num_blobs: The number of columns.
field_names: What the names of the columns' blobs start with.
status: The boolean blob to write; by default, a new one.
num_dequeue_records: The number of records that each read joins.
enforce_unique_name: Changes nothing, as a queue's records have no names here.
value: A number, a list or an array.
dtype: Its NumPy type.
dataframe: A data frame, or a dict of columns, with one for each field.
multiple_of: What the number of rows must be divisible by.
cursor_name: The name of the blob that holds the position.
enforce_batch_size: Whether a last batch that is short is left out.
dataset: The ``Dataset``.
**settings: Arguments of the operator ``ReadRandomBatch``.
sort_by_field: The name of the column to sort by first, if any.
shuffle_size: The number of neighbouring batches among which rows are shuffled.
execution_step_with_progress.name: The step's name.
execution_step_with_progress.init_net: Not read.

[caffe2.python.db_file_reader caffe2.python.cached_reader caffe2.python.text_file_reader]
name: What the columns' names start with in the file.
filename: The file's path.

[caffe2.python.pipeline]
input: A reader, or what has a ``reader()``, such as a queue or a dataset.
output: A writer, or what has a ``writer()``; by default, a new queue.
normalize_processor_output.output: What a processor returned.
processor: A function from a record to a record, which may use ``ops``; or a net with an input and an output record.
num_threads: The number of threads, each with nets of its own.
num_runtime_threads: Or else the number of threads that run the same nets, each in a workspace of its own.
capacity: The number of batches that the new queue holds.
group: The ``TaskGroup`` to join; by default, the current one.
name: The task's name.
should_stop: A boolean blob.
NetProcessor.net: The net, which has an input and an output record.

[caffe2.python.parallel_workers caffe2.python.data_workers]
worker_name input_source_name queue_name name: The name of the group of threads.
num_worker_threads: The number of threads.
worker_ids: A number for each thread.
init_fun: ``f(coordinator, global_coordinator)``, which is called before the threads start.
shutdown_fun: ``f()``, which is called when they stop.
action: A function without arguments.
coordinator: A ``WorkerCoordinator``.
global_coordinator: The ``GlobalWorkerCoordinator`` that starts it.
max_buffered_batches: The most chunks that are fetched ahead.
net: The net or model that reads the batches.
state: An object whose ``start``, ``stop`` and ``cleanup`` are called as the threads start, stop and have ended.
namescope: The name scope in which the input was added, with its last slash.

[caffe2.python.task caffe2.python.session]
name: The name of the task, or of the step.
node: A ``Node`` or its name; by default, the current one.
add_node.node: A ``Node``.
Node.node: The machine's name.
Node.**kwargs: Settings for a session that spans machines.
step steps_or_nets: A step, a net, a ``NetBuilder``, or a list of these.
init_nets exit_nets: The nets that run before, and those that run after.
setup.init_net exit.exit_net: A net to add to, which is not needed here.
output names blob_or_record: A blob, a list of blobs or a record.
outputs: What can be fetched after the run: a blob, a record, or a list of these.
TaskOutputList.outputs: A list of ``TaskOutput``s.
fetch_output.output: A ``TaskOutput``.
task: A ``Task``.
net: A ``core.Net``.
interval_ms: The milliseconds between its runs.
report_interval: The seconds between its runs.
node_remap: A function from a node's name to that of the node which runs its tasks.
values: A handle for each blob.
_fetch_func: The function from a handle to its value.
target: The task or group that asks. An object whose ``_setup_target`` is another is passed over.
runnable: A net, a step, a plan, a task, a group of tasks, or what ``compile`` made of one.
setup_net_list: Nets that run first.
obj: What the session runs.

[caffe2.python.checkpoint]
init_group: The ``TaskGroup`` that runs first, unless the job resumes.
epoch_group: The group that runs for each epoch.
download_group exit_group: The groups that run at the end, in this order.
stop_conditions: ``TaskOutput``s, of which any that is true ends the job.
output: A boolean blob, or the ``TaskOutput`` of one.
job: The ``Job``.
num_epochs: The number of epochs.
epoch: The epoch's number, from 1. Epoch 0 is the state after the init group.
user_epoch: The epoch that the user asked for, if any.
retrieve_from_epoch: The epoch whose checkpoint names the blobs; by default, the workspace does.
db_prefix: The folder of the checkpoints.
path_prefix: What the files' paths start with, in place of that folder.
path_type: Their ``db_type``, in place of the manager's.
metadata_handler: An object with ``set_params``, ``write``, ``last_epoch`` and ``cp_accessible``, to track checkpoints.
nodes: ``Node``s, or their names.
blob_names: The names of the blobs to load.
session: The ``Session`` in which it runs.
checkpoint_manager: A ``CheckpointManager`` or a ``MultiNodeCheckpointManager``.
upload_task_group_builder: An ``UploadTaskGroupBuilder``, whose tasks run after the last epoch.

[caffe2.python.predictor]
workspace: The module ``workspace``, or another object whose ``FetchBlob`` gives the parameters.
Export.net predict_net: The ``core.Net`` or ``NetDef`` that predicts.
add_tensor.net net_def: A ``NetDef``.
add_tensor.name: The blob's full name.
blob: The array.
parameters inputs outputs blob_def blobs_order pre_load_blobs: The blobs' full names.
name submodelNetName: The model's name among several in one file, which ends the keys of its parts.
net_type: The executor of the saved net, such as ``"dag"``.
num_workers: That executor's number of threads.
trainer_prefix: What the keys of the training plans start with.
predictor_export_meta: A ``PredictorExportMeta``.
filename db_destination: The database's path.
save_to_db.**kwargs: Further arguments of the operator ``Save``, such as ``chunk_size``.
load_from_db.**kwargs: Further arguments of the operator ``CreateDB``.
use_ideep: Changes nothing.
meta_net_def: The ``MetaNetDef`` that describes the model.
project_str model_class_str version: Free text.
key net_name plan_name string: The part's key, such as ``predictor_constants.PREDICT_NET_TYPE``.
plan_def: A ``PlanDef``.
arg_name: The argument's name.
blob_type_prefix: How the roles' keys start.
protobuf_struct: A message.
serialized_protobuf: The message's bytes.
struct_type: Its class, such as ``caffe2_pb2.NetDef``.

[caffe2.python.onnx]
model: An ``onnx.ModelProto``.
node: An ``onnx.NodeProto``.
device device_str: ``"CPU"``, ``"CUDA"``, or as in ``"CUDA:1"``.
inputs: A list of arrays in the inputs' order, or a dict of them by name.
opset_version: The version of ONNX's operators.
**kwargs: Part of ONNX's interface for back ends. They mean nothing to this one.
run_model.**kwargs: Those of ``prepare``.
file: The file's path.
predict_net: The ``NetDef`` that predicts.
init_net: The ``NetDef`` that fills its weights.
net: A ``NetDef``.
value_info: A dict from each input's name to its type and shape, as ``(onnx.TensorProto.FLOAT, (1, 3, 8, 8))``.
shapes: A dict from each input's name to its shape.
names: The outputs' names.
arrays: An array for each.
"""
