"""The arguments of arrays, symbols, autograd and ``mx.np``."""

TABLE = """
[mxnet]
ctx context: The device, such as ``mx.cpu()`` or ``mx.gpu(0)``.
dtype: The element type, such as ``"float32"`` or ``numpy.int64``.
stype: The storage type: ``"default"`` for dense, ``"csr"`` or ``"row_sparse"``.
device: The device. It is MXNet 2.0's name for ``ctx``.
grad_req grad_reqs: What a backward pass does with a gradient: ``"write"``, ``"add"``, or ``"null"`` for none.
fname filename: The file's path.
is_train: Whether to run in training mode, in which dropout and BatchNorm behave differently.
arg_params: The parameters, as a dict of arrays by name.
aux_params: The auxiliary states, such as BatchNorm's statistics, as a dict of arrays by name.
remove_amp_cast: Whether to leave out the casts that mixed precision added.
sym symbol: The graph, a ``Symbol``.
logger: Where progress is logged: a ``logging.Logger``, or that module.
verbose: Whether to log what is done.
batch_size: The number of examples in a batch.
klass: The class.
lr_mult wd_mult: What the optimizer multiplies this parameter's learning rate, and its weight decay, by.
dlpack: A DLPack capsule, or an object with ``__dlpack__``.
from_numpy.ndarray: The NumPy array.
to_dlpack_for_read.data to_dlpack_for_write.data: The array, whose memory the capsule shares.
source_array: The values: an array of any kind, nested lists, or a number.
retain_graph: Whether to keep what was recorded, for another backward pass.
train_mode: Whether operators run in training mode, in which dropout and BatchNorm behave differently.
handle: Internal: what the object wraps. Use the functions that make one.
writable: Whether the array may be written to.

[mxnet.context mixtape.core.context]
device_id: The device's number, from 0.
Context.*args Context.**kwargs: ``device_type``, such as "cpu" or "gpu", or a Context; and ``device_id``, from 0.
value: A Context, or text such as ``"gpu(1)"``.

[mxnet.ndarray mxnet.symbol]
shape: The size of each axis.
*shape: The new sizes: a tuple, or separate numbers.
reshape.**kwargs: ``shape`` by name, and ``reverse`` to match its codes from the right.
axis: The axis; a negative one counts from the last.

[mxnet.ndarray]
**kwargs: Further arguments of the operator, such as ``out``.
item.*args: The element's position in the flat array, or its index along each axis.
other: An array of the same shape, or a context.
begin end step: Where the slice starts, where it stops, and its step, along each axis.
value: The number to write.
out_grad: The gradient of the final result with respect to this array; ones by default.
arg1: The content, in any of the forms above.
retain.*args: ``indices``, the rows to keep.
arrays: The arrays, whose other axes must agree.
buf: The file's bytes.
tensor: The array.
source destination: The axes to move, and the positions at which they end up.
save.data: An array, a list of arrays, or a dict of them by name.

[mxnet.symbol mxnet.executor mxnet.symbol_doc]
args: The arguments' arrays: a list in the order of ``list_arguments()``, or a dict by name.
args_grad: The arrays that get the gradients, in the same forms.
aux_states aux: The auxiliary states' arrays: a list in the order of ``list_auxiliary_states()``, or a dict.
grad_req: ``"write"``, ``"add"`` or ``"null"``: one for all arguments, a list, or a dict by name.
group2ctx: The context for each value of the nodes' ``ctx_group``. All must be on the executor's device.
type_dict stype_dict: Element types, and storage types, by the arguments' names.
static_alloc: A tuning hint, which changes nothing.
simple_bind.**kwargs **input_shapes: The inputs' shapes, by name.
symbols: A list of symbols.
create_fn: The class of the result.
Symbol.*args Symbol.**kwargs: Accepted as an array's method takes them.
infer_shape.*args infer_shape_partial.*args infer_type.*args infer_type_partial.*args: Those of the arguments, in order.
infer_shape.**kwargs infer_shape_partial.**kwargs infer_type.**kwargs infer_type_partial.**kwargs: The same, by name.
eval.**kwargs forward.**kwargs: The arguments' arrays, by name.
astype.copy: Accepted as an array's method takes it; a symbol has no memory to share.
key: The attribute's name.
recursive: Refused if true; ``attr_dict`` covers the whole graph.
backend: The back end's name, such as ``"MKLDNN"``.
*more **hints: Further descriptions of the inputs, which change nothing.
wrt: The names of the variables.
json_str: What ``tojson`` gave.

[mxnet.executor]
allow_extra_params: Whether names that the graph lacks are passed over, and not refused.
partial_shaping: Whether arguments that are not named here may change shape too.
allow_up_sizing: Whether an array may grow, and so get new memory.
reshape.**kwargs: The new shapes, by name.
names: The arguments' names.
shape: The size of each axis.
numpy: Whether the array has NumPy's semantics.

[mxnet.autograd mxnet.contrib.autograd]
heads outputs: The recorded results to differentiate: an array, or a list of them.
head_grads out_grads: The gradient of the final result with respect to each of those; ones by default.
variables: The arrays with respect to which to differentiate.
is_recording: Whether operators are recorded from now on.

[mxnet.contrib.autograd]
is_train: Whether to record, and to run in training mode, from now on.

[mxnet.random mxnet.numpy_extension.random]
seed_state seed: An integer. The same one gives the same draws again.
seed.ctx seed.device: The context whose generator is seeded, or ``"all"``.

[mxnet.numpy mxnet.numpy_extension]
a x m v A M arr ar ary array val prototype: The input: an array, or anything that ``np.array`` takes.
x1 x2 b: The operands: arrays, or anything that ``np.array`` takes.
*args *arys *xi: The arrays.
seq arrays tup: A list or tuple of arrays.
axis: The axis, or where several make sense a tuple of them; a negative one counts from the last.
axis1 axis2: The two axes.
keepdims: Whether each reduced axis stays, with size 1.
out: An array to write the result to, which is then returned.
device: The device of the result; by default the current one. ``ctx`` is another name for it.
dtype: The result's element type, such as ``"float32"`` or ``np.int64``.
shape newshape new_shape: The result's shape: a number, or a tuple.
*shape: The new sizes: a tuple, or separate numbers.
order: The order in which elements are counted: ``"C"``, with the last axis fastest.
subok: NumPy's switch for subclasses, of which there are none.
k offset: How far above the main diagonal; a negative one is below.
indices: The positions, as integers.

[mxnet.numpy.ufuncs mxnet.numpy.products]
**kwargs: NumPy's options ``where``, ``casting``, ``order``, ``dtype`` and ``subok``, each only with its default.

[mxnet.numpy.ufuncs]
decimals: The number of decimal places to keep; a negative one rounds to tens, hundreds and so on.
a_min a_max: The lower and the upper limit.
nan posinf neginf: What replaces NaN, and each infinity.
equal_nan: Whether NaN counts as equal to NaN.

[mxnet.numpy._methods mxnet.numpy._ndarray]
**kwargs: Further arguments of the function of this name in ``np``.
*axes: The new order of the axes: a tuple, or separate numbers.
min max: The lower and the upper limit.
casting: NumPy's rule for which conversions are allowed.
value: The number to write.

[mxnet.numpy.arrayprint]
precision: The number of digits.
threshold: The number of elements above which an array is shown in part.
**kwarg: Further options of ``numpy.set_printoptions``.

[mxnet.numpy.creation]
object obj: The values: an array of any kind, nested lists, or a number.
from_dlpack.x: A DLPack capsule, or an object with ``__dlpack__``.
copy: Whether to copy even where nothing needs converting.
start stop: The first number, and where the numbers end.
endpoint: Whether ``stop`` is the last number.
n: The number of rows.
m M: The number of columns; by default, as many as there are rows.
dimensions: The grid's shape.

[mxnet.numpy.editing]
obj: An index, a slice, or several indices.
values: The values to add.
fill_diagonal.val: The value, or values, to write.
pad_width: How much to add: one number, (before, after), or such a pair for each axis.
mode: What fills the padding, such as ``"constant"``, ``"edge"``, ``"reflect"`` or ``"symmetric"``.
**kwargs: NumPy's options for that mode, such as ``constant_values``.
prepend append: Values to put before, and after, the input along the axis.

[mxnet.numpy.function_base]
copy: NumPy's switch for views. The results are copies either way.

[mxnet.numpy.io]
*args **kwargs: The arguments of ``numpy.genfromtxt``, such as the file and ``delimiter``.

[mxnet.numpy.linalg]
a M: A matrix or, for most functions, a batch of them in the last two axes.
b: The right-hand side.
cross.a cross.b vecdot.a vecdot.b: The operands, which hold vectors along ``axis``.
upper: Whether the upper triangle is meant, and not the lower.
mode: ``"reduced"`` or ``"r"``.
hermitian: Whether the matrix is known to be symmetric.
rcond: Singular values below this share of the largest count as zero.
ord: Which norm: a number, infinity, or for matrices also ``"fro"`` or ``"nuc"``.

[mxnet.numpy.products]
a b: The operands: arrays, or anything that ``np.array`` takes.
trace.a: The input.
*operands: The subscripts and the arrays.
optimize: A hint about the order of the products, which does not change the result.
axisa axisb axisc: The axis of the vectors in ``a``, in ``b``, and in the result.

[mxnet.numpy.random mxnet.numpy_extension.random]
size: The result's shape; by default, that to which the parameters broadcast.
*size: The result's dimensions.
**kwargs: ``dtype``, ``device`` and the like, as for the other samplers.
low high: The lower end, which may come, and the upper end, which does not.
loc: Where the distribution is centred.
scale: The distribution's spread: for a normal one, its standard deviation.
multivariate_normal.mean: The mean vectors.
lognormal.mean sigma: The mean and the standard deviation of the logarithm.
a b gamma.shape: The distribution's shape parameter.
choice.a: An array to draw from, or a number of integers.
dfnum dfden: The degrees of freedom above the line, and below it.
cov: The covariance matrices.
replace: Whether an element may be drawn again.
pvals: The probability of each category.
multinomial.shape: How many samples to draw for each distribution.

[mxnet.numpy.reductions]
axis: An axis or, for most reductions, a tuple of them. None takes in all the elements.
*args **kwargs: The further arguments of the function that does not skip NaN.
initial: A value that takes part beside the elements.
where: A mask of the elements that take part.
ddof: What is taken from the number of elements in the divisor: 1 gives the unbiased variance.
weights: Each element's weight: in the input's shape, or a vector along ``axis``.
overwrite_input: A hint, which changes nothing.
interpolation: What to give between two elements: "linear", "lower", "higher", "midpoint" or "nearest".

[mxnet.numpy.searching]
descending: Whether the largest comes first.
stable kind: NumPy's choice of algorithm. The sort is always stable.
sort.order argsort.order: For arrays with fields, of which there are none.
mode: What becomes of an index out of range: ``"raise"``, ``"clip"`` or ``"wrap"``.
side: Whether a value goes to the ``"left"`` or the ``"right"`` of its equals.
unravel_index.shape: The shape of the array that the positions are in.
return_index return_inverse return_counts: Whether to give each of the three further results.
weights: What each element counts for; 1 by default.
minlength: The least length of the result.
density normed: Whether to scale the counts to a density, whose integral is 1.
period: The period, if the coordinates go round as angles do.

[mxnet.numpy.shapes]
repeats: How often to repeat each element.
reps: How often to repeat the array along each axis, counted from the last.
indices_or_sections: The number of parts, or the indices before which to cut.
axes: The axes, in their new order.
source destination: The axes to move, and the positions at which they end up.
shift: By how many places, for each axis.
rot90.k: The number of quarter turns.
rot90.axes: The two axes of the plane to turn in.

[mxnet.numpy.type_functions]
from_ to type1 type2 dtype: An element type.
bits: The size of an element, in bits.
min max: The lowest and the highest finite value.
eps resolution precision: The gap above 1, the power of ten near that, and the number of reliable digits.
smallest_normal tiny: The smallest positive value with all its precision.
*arrays_and_dtypes: Arrays, numbers or element types.

[mxnet.numpy_extension._forms]
weight bias: The weights, of shape (num_hidden, features), and the vector that is added.
num_hidden: The number of output features.
flatten: Whether all axes but the first are the features, and not just the last.
**kwargs: Further arguments of the operator, such as ``name``.

[mxnet.numpy_extension.utils]
file: The file's path.
arr: What to save.
**kwds: Arrays to save under their names.

[mxnet.operator]
need_top_grad: Whether ``backward`` reads the outputs' gradients, as that of a loss does not.
in_data out_data: The lists of the inputs, and of the outputs.
out_grad in_grad: The lists of the outputs' gradients, and of the inputs'.
in_shapes in_dtypes: The shape, and the NumPy type, of each input.
get_symbol.*args get_symbol.**kwargs: The inputs, and the node's ``name``.
op_name: The operator's name.
narg names types: How many there are, the name of each, and what each accepts.

[mxnet.dlpack]
array_cls: The class of the arrays that it makes.

[mxnet.attribute]
**kwargs: The attributes, whose values are text.

[mxnet.name]
name: The name that the user gave, or None.
hint: The stem of an automatic name.
"""
