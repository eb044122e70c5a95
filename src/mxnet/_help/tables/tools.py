"""The arguments of the profiler, the helpers for tests, and the small modules."""

TABLE = """
[mxnet._compat.refusals]
*args **kwargs: Whatever MXNet takes. Every call raises ``NotImplementedError``.

[mxnet.profiler]
profile_process: ``"worker"``; there are no server processes.
**kwargs: The options above.
state: ``"run"`` or ``"stop"``.
mode: ``"symbolic"`` or ``"all"``.
format: ``"table"`` or ``"json"``.
sort_by: The column to sort by: ``"total"``, ``"avg"``, ``"min"``, ``"max"`` or ``"count"``.
ascending: Whether the smallest comes first.
name: Its name in the table and the trace.
domain: The ``Domain`` under which it stands.
value: The counter's value.
delta: The amount.
scope: ``"global"``, ``"process"`` or ``"thread"``.

[mxnet.cuda.nvtx]
name color: How the range looks in NVIDIA's profiler.

[mxnet.contrib.onnx]
model_file: The path of the ``.onnx`` file.

[mxnet.onnx]
onnx_file_path: Where to write the file.

[mxnet.visualization]
title save_format: The drawing's name, and the format in which ``render`` writes it.
hide_weights: Whether to leave out the variables that are parameters.
shape: The inputs' shapes by name.
dtype: The inputs' element types by name.

[mxnet.engine]
size: The number of operators. It is a hint, which changes nothing.

[mxnet.log]
name: The logger's name.
filemode: The mode in which the file is opened; by default it is appended to.
level: The least level that is written, such as ``logging.INFO``.

[mxnet.registry]
*aliases: The names.
*args **kwargs: The name, dict or JSON, and then the arguments of the class.
base_class: The class whose subclasses are registered.
nickname: What messages call that kind of thing.

[mxnet.runtime]
name feature_name: The flag's name, such as ``"CUDA"``.
enabled: Whether it is on.

[mxnet.util]
active is_np_default_dtype: Whether it is to be on.
func: A function, or a class.
module: The module's name.
value: Whether to treat them as zero.
d: The folder's path.
gpu_dev_id: The GPU's number.
name: The variable's name.
setenv.value: Its new value.
number: A Python or NumPy number.

[mxnet._calls.keywords mixtape.core.dtypes mxnet.numpy]
func function: The function to wrap.
number: A Python or NumPy number.
np_ufunc_legal_option.key np_ufunc_legal_option.value: The option's name, and its value.

[mxnet.base mxnet._private.modules]
function alias *args: The method that is refused, the Python operator that stands for it, and the types of its operands.
text: The text, or its bytes.
ctype values: The C type of the elements, and their values.

[mxnet.test_utils]
a b x y t1 t2 array1 array2: What to compare: arrays of any kind.
sym1 sym2: The graphs to compare.
dat the_input input1 input2 collapse_sum_like.a: The input.
rtol atol: The relative and the absolute tolerance.
tol default_tol: The tolerance that was asked for, if any, and the defaults by type.
equal_nan: Whether NaN counts as equal to NaN.
use_broadcast: Whether the shapes need only broadcast.
names: What a message calls the two.
mismatches: How many of the differing elements a failure lists.
shape *shapes shapes: The shape of each array.
index: The position.
maxError: Whether to call it the largest error.
axis keepdims: The axes to reduce, and whether they stay with size 1.
numpy_reduce_func: The reduction.
real_iter: The iterator whose batch is repeated.
model_name: The model's name.
dst_dir path: The folder to keep the files in.
generator: A function from a count to that many samples.
buckets probs: The values or ranges, and the probability of each.
nsamples: The number of samples to draw.
ppf: The quantile function.
nbuckets: The number of ranges.
sigma: The distribution's standard deviation.
rows columns size n: The number of rows, and of columns.
retry.n: How often to try.
data_init: A value for all stored elements, in the place of random ones.
modifier_func: A function to apply to each stored element.
density: The share of the elements, or rows, that are stored.
shuffle_csr_indices: Whether to shuffle the column numbers within each row.
distribution: Where a ``csr`` array's elements lie: ``"uniform"`` or ``"powerlaw"``.
x_low x_high y_low y_high low high: The bounds.
allow_zero_size: Whether a size may be 0.
num_dim: The number of axes.
population: The list to choose from.
csr: The matrix.
environment.*args: A name and a value, or a dict.
ctx_list: The settings.
scale: The deviation of the random arguments.
use_uniform: Whether those are uniform, and not normal.
rand_type: The type that they are rounded to.
raise_on_err: Whether a difference raises, and is not just printed.
location: The arguments' values: a list in the symbol's order, or a dict.
aux_states: The auxiliary states' values, in the same forms.
numeric_eps eps: The width of the central differences.
use_forward_train: Whether the forward passes run in training mode.
grad_stypes: The gradients' storage types.
N: The number of passes.
typ: ``"whole"`` or ``"forward"``.
check_speed.**kwargs: The inputs' shapes, by name.
executor: The bound ``Executor``.
**inputs data_l: The inputs.
test_grad: Whether to compare the gradients too.
opt1 opt2: The optimizers.
w_stype g_stype: The storage types of the weight and of the gradient.
compare_states: Whether the states must agree too.
"""
