"""What the operators do, where their functions' docstrings leave that out, and the blobs that they take and give.

A line is ``pattern [inputs -> outputs]: prose``, of which the last two parts are optional, and an indented one goes on
with it. It holds for each operator whose name the regular expression matches, and several lines add up. Inputs that
are left out are the function's own, and ``?`` marks what is optional. ``{reduction}`` is the one in the name.
"""

TABLE = r"""
Abs|Ceil|Cos|Cosh|Erf|Exp|Floor|Log|Sign|Sin|Sinh|Sqrt|Tan|Tanh: The function of this name, of each element.
Acos|Asin|Atan: The inverse trigonometric function of this name, of each element, in radians.
Cbrt: The cube root of each element.
Cube: ``x ** 3``.
Sqr: ``x ** 2``.
Rsqrt: ``1 / sqrt(x)``.
Reciprocal: ``1 / x``.
Negative: ``-x``.
Not: The opposite of each boolean.
IsNaN: 1 where an element is not a number, and 0 elsewhere.
Relu: ``max(x, 0)``.
ReluN: ``x``, clipped to between 0 and ``n``.
LeakyRelu: ``x`` where that is positive, and ``alpha * x`` elsewhere.
PRelu: ``x`` where that is positive, and ``slope * x`` elsewhere. There is one slope, or one for each channel.
Elu: ``x`` where that is positive, and ``alpha * (exp(x) - 1)`` elsewhere.
Selu: ``scale`` times ``Elu`` with this ``alpha``.
ThresholdedRelu: ``x`` where that is above ``alpha``, and 0 elsewhere.
Gelu: ``x`` times the normal distribution's cumulative function at ``x``.
Sigmoid: ``1 / (1 + exp(-x))``.
HardSigmoid: ``alpha * x + beta``, clipped to between 0 and 1.
Logit: ``log(x / (1 - x))``, with ``x`` kept ``eps`` away from 0 and 1.
Softsign: ``x / (1 + abs(x))``.
Softplus: ``log(1 + exp(x))``.
Swish: ``x * sigmoid(x)``.
Mish: ``x * tanh(softplus(x))``.
Clip: ``x``, clipped to between ``min`` and ``max``.
Scale: ``x * scale``.
Mod: The remainder of each integer by ``divisor``.
ReplaceNaN: Put ``value`` where an element is not a number.
Cast: Convert to another type.
HalfToFloat: Convert to float32.
Copy: A copy.
CopyCPUToGPU|CopyFromCPUInput: A copy on the operator's device.
CopyGPUToCPU|EnsureCPUOutput: The tensor on the CPU.
CopyOnDeviceLike: The tensor on the device of ``like``.
EnsureDense: A copy, through which a sparse gradient passes as a dense one.
NegateGradient: A copy, through which the gradient passes negated.
StopGradient: A copy, through which no gradient passes.
ZeroGradient: Give a blob a gradient of zeros.
Alias(WithName)? [x -> ]
Alias: Another name for the same tensor, without a copy.
Accumulate [x -> ]

Add: ``a + b``.
Sub: ``a - b``.
Mul [ -> the product]: ``a * b``.
Div: ``a / b``.
Pow: ``a ** b``, or with one input ``a ** exponent``.
EQ|NE|LT|LE|GT|GE: Compare ``a`` with ``b``, for booleans. The names stand for ``==``, ``!=``, ``<``, ``<=``, ``>``
    and ``>=``.
And|Or|Xor: The logical function of this name, of two tensors of booleans.
Bitwise(And|Or|Xor): The function of this name, of the bits of two tensors of integers.
Sum|SumInt|SumRelu|Max|Min|Mean [tensors of one shape -> ]
Sum|SumInt: The sum, element by element.
SumRelu: ``Relu`` of the sum.
Max|Min|Mean: The {reduction} of the inputs, element by element.
WeightedSum [each tensor, followed by its weight as a blob of one number -> ]: The sum of the weighted tensors.
SumReduceLike: Add ``a`` up over the axes that ``b`` lacks, for the shape of ``b``.
Where: ``a`` where the condition is true, and ``b`` elsewhere.
Conditional: The rows of ``a`` where the vector ``test`` is true, and those of ``b`` elsewhere.

FC: ``x @ weight.T + bias``, where the weight is (outputs, features).
FCTransposed: ``x @ weight + bias``, where the weight is (features, outputs).
MatMul [a, b -> ]: The product of two matrices.
BatchMatMul: The products of the matrices in the last two axes.
ElementwiseLinear: ``x * weight + bias``, with a weight and a bias for each column.
DotProduct: The dot product of each pair of rows.
L1Distance: The sum of absolute differences of each pair of rows.
SquaredL2Distance: Half the sum of squared differences of each pair of rows.
CosineSimilarity: The cosine of the angle between each pair of rows.
ConcatBatchMatMulBatchGatherOp [indices, then a matrix for each feature -> ]

Conv([123]D)?: A convolution. In NCHW, the weight is (filters, channels / group, the kernel's axes).
ConvRelu: ``Conv``, and then ``Relu``.
ConvTranspose: A transposed convolution. In NCHW, the weight is (channels, filters / group, the kernel's axes).
MaxPool([123]D)?: The maximum of each window.
MaxPoolWithIndex [ -> maxima, places]
AveragePool([123]D)?: The mean of each window.
LpPool: The ``p``-norm of each window.
PadImage: Pad the spatial axes, or by a negative pad crop them.
NCHW2NHWC: Move the channels from second to last.
NHWC2NCHW: Move the channels from last to second.
ChannelShuffle: Interleave the channels of the groups.
UpsampleBilinear|ResizeNearest [x, scales? -> ]
UpsampleBilinear: Resize images in NCHW, by linear interpolation.
ResizeNearest: Resize images, by taking the nearest pixel.
PackedInt8BGRANHWCToNCHWCStylizerPreprocess: Turn images of BGRA bytes in NHWC into floats in NCHW, less the mean.
BRGNCHWCToPackedInt8BGRAStylizerDeprocess: Add the mean to images in NCHW, and turn them into BGRA bytes in NHWC.

SpatialBN [x, scale, bias, running mean, running variance -> y; in training also the running mean and variance, and
    the batch's mean and inverse deviation]: Batch normalization, of each channel.
InstanceNorm|GroupNorm [ -> y, mean?, inverse deviation?]
InstanceNorm: Normalize each channel of each sample, scale it and shift it.
GroupNorm: Normalize each group of channels of each sample, and scale and shift each channel.
LayerNorm [x, scale?, bias? -> y, mean?, deviation?]: Normalize over the axes from ``axis`` on.
RMSNorm [ -> y, inverse root mean square]
AffineChannel: ``x * scale + bias``, with a scale and a bias for each channel.
LRN [ -> y, the base of the divisor?]: ``x / (bias + alpha * m) ** beta``, where ``m`` is the mean square of ``size``
    neighbouring channels.
Normalize: Divide by the Euclidean length along an axis.
NormalizeL1: Divide by the sum of absolute values along an axis.
Dropout [ -> y, mask?]: In training, zero some elements at random, and scale the rest so that the mean stays.
ScaleBlobs [any tensors -> each, scaled]
ReduceTailSum: The sum of each row, over all axes but the first.
ChannelStats [ -> sums, sums of squares]
ChannelBackpropStats [ -> the scale's gradient, the bias's]
BatchMoments [ -> means, mean squares]

Softmax: ``exp(x) / sum(exp(x))``, over all axes from ``axis`` on.
(Spatial)?SoftmaxWithLoss [scores, labels, weights? -> probabilities, loss]
SoftmaxWithLoss: The softmax of each row, and its mean cross entropy with the labels.
LabelCrossEntropy: ``-log(p[label])`` for each row of probabilities.
CrossEntropy: ``-sum(targets * log(p))`` for each row of probabilities.
SigmoidCrossEntropyWithLogits: The cross entropy of ``sigmoid(x)`` with the targets, averaged over the last axis.
WeightedSigmoidCrossEntropyWithLogits: ``SigmoidCrossEntropyWithLogits``, with a weight for each element.
MarginRankingCriterion: ``max(0, margin - signs * (a - b))``.
MakeTwoClass: Stack ``1 - p`` and ``p`` along a new last axis.
Accuracy: The share of the rows whose label is among their ``top_k`` highest scores.
AveragedLoss: The mean of all elements.
SoftmaxFocalLoss [ -> loss, probabilities]
LambdaRankNdcg [ -> losses, slopes]
HSoftmax [ -> losses, the nodes' scores and softmaxes]
HSoftmaxSearch [ -> names, losses]

Reduce(Sum|Mean|Max|Min): The {reduction} over some axes.
ReduceL1: The sum of absolute values over some axes.
ReduceL2: The Euclidean length over some axes.
ReduceFront(Sum|Mean|Max): The {reduction} over the first axes.
ReduceBack(Sum|Mean|Max): The {reduction} over the last axes.
Reduce(Front|Back)(Sum|Mean|Max): With ``lengths``, each result takes in only that many of its elements.
RowwiseMax: The maximum of each row, in a batch of matrices.
ColwiseMax: The maximum of each column, in a batch of matrices.
SumElements(Int)?: The sum of all elements.
SumSqrElements: The sum of the squares of all elements.
LpNorm: The sum of ``abs(x) ** p`` over all elements, without a root.
Moments [ -> mean, variance]: The mean and the variance over some axes.
ArgMax|ArgMin: The position of the {reduction} along an axis.
TopK [ -> values, positions along the axis, flat positions?]: The ``k`` greatest elements along an axis, or as many
    as a second input says.
FlexibleTopK|LengthsTopK [ -> values, positions]
Histogram|SelfBinningHistogram|Quantile [any tensors -> ]
SelfBinningHistogram [ -> edges, counts]
AccumulateHistogram [x -> this run's counts, those of all runs]
MultiClassAccuracy [ -> shares, counts]
APMeter [scores, labels -> ]
StumpFuncIndex [ -> low places, high places]
PiecewiseLinearTransform [x, and then bounds, slopes and intercepts if those are not arguments -> ]

Shape: The length of each axis, or of those in ``axes``.
Size: The number of elements.
IsEmpty: Whether there is no element.
HasElements [any tensors -> ]: Whether any of the inputs has an element.
Reshape [ -> y, the old shape]: The same elements in ``shape``, or in the shape that a second input holds.
ResizeLike: The same elements in the shape of ``like``.
Flatten: Make a matrix, whose rows are the axes before ``axis``.
FlattenToVec: Make a vector of all elements.
MergeDim: Merge the first two axes.
PrependDim: Split the first axis in two, of which the first has the length ``dim_size``.
ExpandDims: Insert axes of length 1 at the result's positions ``dims``.
Squeeze: Drop the axes ``dims``, which must have length 1.
Transpose: Put the axes in the order ``axes``; by default, reverse them.
(Depth)?Concat [any tensors -> y, each input's size along the axis]: Join tensors along an axis.
(Depth)?Split [ -> the parts]: Cut along an axis: into equal parts, or by ``split`` or a second input.
Slice [x, and then starts and ends if those are not arguments -> ]: Cut a range out of each axis.
Tile [x, tiles?, axis? -> ]: Repeat the whole tensor along an axis.
NumpyTile: Repeat the whole tensor along each axis, as often as ``repeats`` says.
Expand: Broadcast to the shape that ``sizes`` holds.

Gather: The rows, or the slices along ``axis``, that the indices name. The gradient of rows is sparse.
BatchGather: ``Gather`` along axis 1.
SparseToDense: Add each row of the values to the row that its index names, in a tensor of zeros.
ScatterAssign: Replace the rows of ``x`` at the indices, in place.
ScatterWeightedSum [x, its weight, indices, then pairs of rows and their weight -> ]: Replace the rows of ``x`` at the
    indices by the weighted sum, in place.
OneHot: A row of ``size`` zeros for each index, with a one at that index.
BooleanMask [ -> rows, their positions?]: The rows whose mask is true.
BooleanUnmask [pairs of a mask and values -> ]
Unique [ -> values, each element's position among them?]: The distinct elements, in ascending order.
QuantDecode [codebook, then tensors of codes -> a tensor for each]

(Constant|Float16Constant)Fill: A tensor with one value throughout.
GivenTensor\w*Fill: A tensor of the listed ``values``.
RangeFill: A tensor of 0, 1, 2 and so on, as floats.
(Float16)?UniformFill: Floats drawn evenly from ``min`` to ``max``.
UniformIntFill: Integers drawn evenly from ``min`` to ``max``, with both ends.
GaussianFill: Floats drawn from a normal distribution.
XavierFill: Floats drawn evenly within ``sqrt(3 / n)`` of zero, where ``n`` is the size of a row.
MSRAFill: Floats drawn from a normal distribution of variance ``2 / n``, where ``n`` is the size without axis 1.
ConstantFill [like?, value? -> ]
Uniform(Int)?Fill [like?, min?, max? -> ]
UniqueUniformFill [like?, avoided? -> ]
(Diagonal|Range|Gaussian|Xavier|MSRA|GivenTensor(|Double|Int|Bool|Int16|Int64|String|ByteStringToUInt8))Fill [like? -> ]
Range [stop; or start, stop, step? -> ]: The numbers from the start up to the stop, without it.

LengthsToSegmentIds: Give each row the number of its segment.
LengthsRangeFill: Give each row its position within its segment.
LengthsToRanges: Give each segment's first row and its length.
Lengths(Sum|Mean|Max): The {reduction} of each run of consecutive rows, whose sizes are ``lengths``.
LengthsWeightedSum: ``LengthsSum``, with a weight for each row.
SparseLengths(Sum|Mean) [table, indices, lengths -> ]: Look rows up in a table, and take the {reduction} of each run
    of them, whose sizes are ``lengths``.
SparseLengthsWeightedSum: ``SparseLengthsSum``, with a weight for each index.
SparseLengthsPositionalWeightedSum: ``SparseLengthsSum``, with weights.
(Sorted|Unsorted)Segment(Sum|Mean) [x, segments -> ]
(Sorted|Unsorted)SegmentWeightedSum [x, weights, segments -> ]
Sparse(Sorted|Unsorted)Segment(Sum|Mean) [table, indices, segments -> ]
Sparse(Sorted|Unsorted)SegmentWeightedSum [table, weights, indices, segments -> ]
(Sparse)?(Sorted|Unsorted)Segment(Sum|Mean|WeightedSum): The {reduction} of the rows of each segment, given each row's
    segment by its number.
SortedSegmentRange(Sum|Mean|Max|LogSumExp|LogMeanExp): Reduce the rows of each segment, whose ``ids`` rise from 0 and
    skip none.
TTSparseLengthsSum [three cores, indices, lengths -> sums, and three blobs for the gradient]
SparseLengths(Sum|Mean)Fused\dBitRowwise [table, indices, lengths -> ]
SparseLengthsWeightedSumFused\dBitRowwise [table, weights, indices, lengths -> ]
SparseLengths(Sum|Mean)\dBitRowwiseSparse [table, indices, lengths, mapping -> ]
SparseLengthsWeightedSum\dBitRowwiseSparse [table, weights, indices, lengths, mapping -> ]
SparseLengths(Sum|Mean)8BitsRowwise [table, indices, lengths, each row's scale and bias -> ]
SparseLengthsWeighted(Sum|Mean)8BitsRowwise [table, weights, indices, lengths, each row's scale and bias -> ]
SparseLengths\w+Bits?Rowwise(Sparse)?: Look rows up in a table that is quantized by rows, and take the {reduction} of
    each run of them, whose sizes are ``lengths``.
SparseLengthsSumSparseLookup [ -> ids, lengths, weights?]
\w+ToFused\dBitRowwiseQuantized\w*: Quantize each row to so many bits, and put its scale and bias after its bytes.
\w+ToFused\dBitFakeRowwiseQuantized: Quantize each row to so many bits, but store it as 8 bits are.
Fused\dBitRowwiseQuantized\w*To\w+: The floats that rows with their scale and bias stand for.
GatherFused8BitRowwise: Look rows up in a table of 8 bits with scales and biases, and give their floats.
FloatToRowwiseQuantized8Bits [ -> bytes, scales and biases]
PadEmptySamples [lengths, then features -> the same]
GatherRanges [ -> values, lengths]
GatherRangesToDense [ -> a matrix for each range]
SplitByLengths [ -> the parts]
MergeIdLists [pairs of lengths and ids -> lengths, ids]
SparseDropoutWithReplacement [ -> ids, lengths]
Partition [keys, then other tensors -> all of them for the first shard, then for the next]
LengthsPartition [lengths, keys, then other tensors -> all of them for the first shard, then for the next]
GatherByKey [keys, then each shard's rows -> ]
KeySplit [ -> a vector for each key]
DenseVectorToIdList [ -> lengths, columns]
SparseToDenseMask [ -> values, mask?]
MergeSingleScalarFeatureTensors [for each feature: values, presence -> ]
MergeSingleListFeatureTensors [for each feature: lengths, values, presence -> ]
MergeSingleMapFeatureTensors [for each feature: lengths, keys, values, presence -> ]
MergeMultiScalarFeatureTensors [for each map: lengths, ids, values -> ]
MergeMultiListFeatureTensors [for each map: lengths, ids, the lists' lengths, their values -> ]
MergeMultiMapFeatureTensors [for each map: lengths, ids, the inner maps' lengths, keys and values -> ]
Merge(Single|Multi)\w+FeatureTensors: Join features into one map from their ids for each sample.
Merge(\w+Scalar|Dense)FeatureTensors [ -> lengths, ids, values]
Merge\w+ListFeatureTensors [ -> lengths, ids, the lists' lengths, their values]
Merge\w+MapFeatureTensors [ -> lengths, ids, the inner maps' lengths, keys and values]
PackSegments [ -> packed, mask?]
(Add|Remove)Padding [ -> y, lengths?]
GatherPadding [ -> sum, the sum of those after?]
CTCGreedyDecoder [ -> lengths, labels]
CTCBeamSearchDecoder [ -> lengths, labels, chances?]

LSTMUnit [hidden, cell, gates, lengths (with ``sequence_lengths``), timestep -> hidden, cell]: One step of an LSTM.
GRUUnit [hidden, gates, lengths (with ``sequence_lengths``), timestep -> ]: One step of a GRU.
Recurrent [x, hidden, cell, weights -> outputs, hidden, cell, scratch, dropout states]: Layers of LSTMs or GRUs.
RecurrentParamGet [x, weights -> values]: One gate's weight or bias, from the vector of ``Recurrent``.
RecurrentParamSet [x, weights, values -> weights]: Replace one gate's weight or bias in the vector of ``Recurrent``.
InferenceLSTM [x, hidden, cell, then the weights -> outputs, hidden, cell]: An LSTM over a whole sequence.
RecurrentNetwork [sequences, first states, then other blobs that the step reads -> each alias, then a blob for the
    gradient]
RecurrentNetworkBlobFetcher [the last output of a ``RecurrentNetwork`` -> ]
If|While [the condition, then what the nets read -> what they write]
If: Run ``then_net`` if the condition holds, and else ``else_net``, among the same blobs.
While: Run ``loop_net`` as long as the condition holds, and ``cond_net`` before each check.
Do [blobs outside, then a scope -> blobs outside, then the scope]
CreateScope: Make the blob in which a ``Do`` keeps its workspace.
HasScope: Whether a ``Do`` has run in this scope.
ONNXWhile [the most rounds, the condition, then the states -> the states, then the stacked values]
Python(DLPack)? [any -> any]: Call a Python function. ``Net.Python`` writes the arguments.
PythonDLPack: A tensor's ``data`` is a DLPack capsule on its own device, and ``feed`` takes one.
ATen [the function's tensors -> its results]
ImportedGraph [one for each variable -> the graph's outputs]

MomentumSGD [ -> step, moment]: Set ``moment = momentum * moment + lr * grad``, and give the step to subtract.
(FP16|FP32|Sparse)?MomentumSGDUpdate [ -> step, moment, param]
MomentumSGDUpdate: ``MomentumSGD``, and subtract the step from the parameter.
SparseMomentumSGDUpdate [grad, moment, lr, param, indices -> ]: ``MomentumSGDUpdate`` on some rows, in place.
Adagrad [ -> param, moment, rates?, step?]: Add the squared gradient to the moment, and then
    ``lr * grad / (sqrt(moment) + epsilon)`` to the parameter.
(RowWise)?SparseAdagrad [param, moment, indices, grad, lr -> param, moment]
SparseAdagrad: ``Adagrad`` on some rows, in place.
RowWiseSparseAdagrad: ``SparseAdagrad`` with one moment for each row.
\w*SparseAdagradFusedWithSparseLengths(Sum|Mean)Gradient(Approx)? [param, moment, indices, the bags' gradient, lr,
    lengths -> param, moment]
\w*SparseAdagradFusedWithSparseLengthsWeightedSumGradient(Approx)? [param, moment, weights, indices, the bags'
    gradient, lr, lengths -> param, moment, the weights' gradient]
(RowWise)?(Sparse)?Adam [ -> param, mean, square, direction?]
Adam: Update the running means of the gradient and of its square, and add ``lr`` times the corrected
    ``mean / (sqrt(square) + epsilon)`` to the parameter.
(RowWise)?SparseAdam [param, mean, square, indices, grad, lr, iteration -> ]: ``Adam`` on some rows, in place.
RowWiseSparseAdam: There is one mean of squares for each row.
RmsProp [ -> step, square, moment]: Update the running mean of squares, and set
    ``moment = momentum * moment + lr * grad / sqrt(square + epsilon)``, which is the step.
Lars: A factor for the rate: ``trust / (norm(grad) / norm(param) + wd + offset)``, from ``lr_min`` to ``lr_max``.
(Sparse)?Adadelta [ -> param, square, delta]
Adadelta: Add Adadelta's step, times ``lr``, to the parameter.
SparseAdadelta [param, square, delta, indices, grad, lr -> ]: ``Adadelta`` on some rows, in place.
Wngrad [ -> param, bound, rate?, step?]: Add WNGrad's step to the parameter.
SparseWngrad [ -> param, bound]: ``Wngrad`` on some rows, in place.
(Sparse)?Storm [ -> param, moment, total]
Storm: Add STORM's step to the parameter.
SparseStorm [param, moment, total, grad, indices, lr -> ]: ``Storm`` on some rows, in place.
(G|Sparse)?Ftrl [ -> param, sums]
SparseFtrl [param, sums, indices, grad, rate? -> ]: ``Ftrl`` on some rows, in place.
YellowFin [the ten above -> the first eight]
RowWiseCounter [ -> last, counts]

Iter [the count -> ]: Add 1 to a count, which is the output too.
AtomicIter: Add 1 to a count, in place and under a mutex.
AtomicFetchAdd(64)? [mutex, a, b -> the sum, the old a]: Add two numbers, under a mutex.
CreateMutex: Make a lock.
CreateCounter: Make a counter that threads may share.
CountUp: Add 1 to a counter, and give what it was.
CountDown: Subtract 1 from a counter, and tell whether it was at 0 or below.
CheckCounterDone: Tell whether a counter is at 0 or below.
RetrieveCount: Give a counter's value.
ResetCounter: Set a counter, and give what it was.
CreateAtomicBool: Make a flag, which starts false.
CheckAtomicBool: Give a flag's value.
IndexGet: Give each key's number in an index, which takes new keys unless it is frozen. Then they get 0.
IndexStore: List an index's keys in their order.
IndexSize: Count an index's numbers, with 0.
KeyValueToMap: Make a map of integers. Of equal keys, the first counts.
MapToKeyValue [map -> keys, values]: List a map's entries.
CreateTensorVector: Make an empty list of tensors.
TensorVectorSize [list -> ]: Count the tensors in a list.
ConcatTensorVector [list -> ]: Join the tensors in a list along their first axis.
CollectTensor [lists, then a tensor for each -> the lists]
WeightedSample [ -> columns, values?]
LastNWindowCollector [ring, position, rows, mutex?, count? -> ring, position, count?]
ReservoirSampling [sample, count, rows, mutex, ids?, map?, inverse? -> sample, count, map?, inverse?]

CreateBlobsQueue: Make a queue of records, each of ``num_blobs`` blobs.
Close(Blobs|Rebatching)Queue: Close a queue, so that nothing waits on it any longer.
EnqueueBlobs [queue, then the blobs -> the blobs]: Add a record, once there is room. It fails if the queue closes first.
SafeEnqueueBlobs [queue, then the blobs -> the blobs, then a status]: Add a record, once there is room.
DequeueBlobs [ -> the blobs]: Take the oldest record, once there is one. It fails if the queue closes first.
(Safe|WeightedSample)DequeueBlobs [ -> the blobs, then a status]
SafeDequeueBlobs: Take the oldest records, once there are some.
WeightedSampleDequeueBlobs [queues -> ]
EnqueueRebatchingQueue [queue, then the blobs -> ]
DequeueRebatchingQueue|TensorProtosDBInput|TextFileReaderRead|UnPackRecords [ -> a blob for each column]
ImageInput [ -> images, labels, then any further outputs]
ResetCursor: Move a dataset's cursor back to the start.
GetCursorOffset: Give a cursor's position in the top rows, and in each level of lists.
ComputeOffset: Give where each top row of a dataset starts, in each level of lists.
ComputeOffset|ReadNextBatch|SortAndShuffle [cursor, then the columns -> ]
ReadRandomBatch [cursor, order, offsets, then the columns -> ]
CheckDatasetConsistency|TrimDataset|PackRecords [the columns -> ]
Read(Next|Random)Batch|TrimDataset|AtomicAppend [ -> a blob for each column]
UnPackRecords [records, then perhaps an example of each column -> ]
Append: Put new rows after those of a column.
AtomicAppend [mutex, the columns, their new rows -> ]
Save [the blobs -> none]: Write blobs to a database, which replaces the old one once it is whole.
Checkpoint|Snapshot [the iteration, then other blobs -> none]: Save all inputs at every so many iterations.
Load [readers? -> the blobs]: Read blobs from databases.
DBExists [none -> ]: Tell whether there is such a database.

Assert: Fail unless all elements are true.
Fail: Fail.
EnforceFinite: Fail if an element is infinite or not a number.
NanCheck [x, then any others -> ]: Pass ``x`` on, or fail if an element is infinite or not a number.
Print [x -> none]: Print a blob to the standard error.
Summarize [x -> ]: Give the minimum, the maximum, the mean and the deviation.
Free [the blobs -> the same blobs]: Empty blobs.
GetAllBlobNames|TimerBegin [none -> ]
AsyncNetBarrier|DataCouple [any blobs -> the first of them]
UnsafeCoalesce [any tensors -> each of them, then the buffer]
StatRegistryCreate: Make an empty registry of named totals.
StatRegistryExport [ -> names, totals, times]
WallClockTime: Give the nanoseconds since 1970.
TimerGet: Give the nanoseconds since a timer began.
TimerGetAndEnd: Give the nanoseconds since a timer began, and add them to its total.
TimerEnd: Add the time since a timer began to its total.
(Average|Increment|StdDev)Put [x -> none]: Add a blob's number to the process's totals, which ``StatRegistryExport``
    gives.

NCCL\w+ [a tensor for each device -> the results, on those devices]
(NCCL)?(Allreduce|Reduce): Add the tensors up.
(NCCL)?Broadcast: Copy the tensor ``root`` to all.
NCCLAllGather|Allgather: Give each the tensors of all.
(NCCL)?ReduceScatter: Add the tensors up, and give each its share of the sum.
Allreduce|Reduce|Broadcast|Allgather [world, then tensors -> the results]
ReduceScatter [world, tensors, then each process's number of elements -> the results]
Barrier [world, then any blobs -> any of them]
CreateCommonWorld [store? -> ]
(Clone|Destroy)CommonWorld [world -> ]
StoreSet [store, blob -> none]
StoreGet [store -> ]

GenerateProposals(CPP)? [ -> regions, scores]
BBoxTransform [ -> boxes, each image's number of regions?]
BoxWithNMSLimit [ -> scores, boxes, classes, each image's count?, the kept positions?, each class's count?]
Collect(AndDistributeFpn)?RpnProposals [the regions of each level, then their scores -> ]
CollectAndDistributeFpnRpnProposals [ -> all regions, those of each level, then the permutation]
DistributeFpnProposals [ -> the regions of each level, then the permutation]
RoIPoolF? [ -> maxima, places?]
PSRoIPool [ -> averages, channels?]
Int8GivenTensorFill [none -> ]
Int8ResizeNearest [x -> ]
Int8(Add|Sum)Relu [tensors of one shape -> ]
"""
