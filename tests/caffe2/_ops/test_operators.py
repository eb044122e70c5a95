"""Each operator's results and gradients, against the original's."""

import numpy as np
import pytest
from caffe2_cases import Cases, check, f, f32, i32, i64, pos

from caffe2.python import core, workspace

CASES = Cases()
case, forward = CASES.case, CASES.forward
MASK, TIES = np.array([True, False, True]), np.float32([[1, 3, 3], [2, 2, 0]])

case("Abs Atan Cos Cosh Cube Elu Erf Exp Gelu HardSigmoid LeakyRelu Mish Negative Relu Selu Sigmoid Sin Sinh", f(5))
case("Softplus Softsign Sqr Swish Tanh ThresholdedRelu Copy Alias NegateGradient EnsureDense NanCheck Cbrt", f(5))
case("Acos Asin Log Logit Reciprocal Rsqrt Sqrt Tan", pos(5))
case("Elu LeakyRelu ThresholdedRelu HardSigmoid", f(6), alpha=0.7)
case("Relu Sigmoid Tanh Elu LeakyRelu Exp", f(5), writes={0: 0})
case("Selu", f(5), alpha=0.5, scale=2.0)
case("Gelu", f(5), fast_gelu=True)
case("ReluN", f(6), n=1.0)
case("Clip", f32(-2, -1, 0, 0.5, 2), min=-1.0, max=0.5)
case("Scale", f(3), scale=-1.5)
case("Pow", pos(4), exponent=2.5)
case("Pow", pos(4), f(4))
case("PRelu", f(2, 3, 2, 1), f(3))
case("PRelu", f(2, 1, 2, 3), f(3), order="NHWC")
case("PRelu", f(2, 3, 2, 1), f(1))
forward("Ceil Floor Sign StopGradient CopyFromCPUInput EnsureCPUOutput FloatToHalf IsEmpty HasElements Size", f(4))
forward("HalfToFloat", np.float16([1.5]))
forward("IsNaN", f32(1, np.nan))
forward("ReplaceNaN", f32(1, np.nan), value=3.0)
forward("Not", MASK)
forward("Cast", f(4), to=2)
forward("Cast", i32(0, 2), to="bool")
forward("Mod", i32(-3, 5), divisor=2)
forward("Mod", i32(-3, 5), divisor=2, sign_follow_divisor=True)

case("Add Sub Mul Div", f(2, 3), pos(2, 3))
case("Add Sub Mul Div", f(2, 1), pos(3))
case("Add Sub Mul Div", f(2, 3, 2), pos(3), broadcast=1, axis=1)
case("Add Mul", f(2, 3), pos(3), broadcast=1)
case("Add Mul", f(2, 3), pos(1), broadcast=1)
case("Add", f(2, 3, 1, 2), f(3), broadcast=1, axis_str="C")
case("Add", f(2, 3, 2), f(1, 3, 1), broadcast=1)
forward("Add Div BitwiseAnd BitwiseOr BitwiseXor", i32(-7, 6), i32(2, 3))
forward("EQ NE LT LE GT GE", TIES, f32(1, 2, 3), broadcast=1)
forward("And Or Xor", MASK, np.array([True, True, False]))
forward("Where", MASK, f(3), f(3))
forward("Conditional", MASK, f(3, 2), f(3, 2))
forward("SumReduceLike", f(2, 3, 2), f(3), axis=1)
forward("DivGradient", pos(3), f(3), f(3), outputs=2)  # as older nets have it
forward("ReduceFrontMeanGradient ReduceBackSumGradient", f(2), i64(2, 2))
forward("SumInt", i32(1, 2), i32(3, 4))
case("Sum Mean Max Min", f(3), f(3), f(3))
case("Max", f32(1, 2), f32(1, 3))
case("WeightedSum", f(3), f(1), f(3), f(1))
case("WeightedSum", f(3), f(1), f(3), f(1), grad_on_w=True)
forward("WeightedSum", f(3), f32(1), f(3), f(1), writes={0: 0})

forward("ConstantFill", shape=[2], value=1.5)
forward("ConstantFill", value=3)
forward("ConstantFill", f(2, 1), extra_shape=[2], value=True, dtype=5)
forward("ConstantFill", i64(1, 2), input_as_shape=1, value=2, dtype=2)
forward("GivenTensorFill GivenTensorDoubleFill", shape=[2, 1], values=[1.5, 2.0])
forward("GivenTensorIntFill GivenTensorInt16Fill GivenTensorInt64Fill GivenTensorBoolFill", shape=[2], values=[1, 0])
forward("GivenTensorByteStringToUInt8Fill", shape=[2], values=[b"a\xff"])
forward("RangeFill", shape=[2, 2])
forward("Range", i32(1), i32(8), i32(3))
forward("Range", f32(2.5))

case("FC", f(2, 3, 2), f(4, 6), f(4))
case("FC", f(2, 3, 2), f(2, 2, 2), f(4), axis=2, axis_w=2)
case("FCTransposed", f(2, 3), f(3, 4), f(4))
for a in (0, 1):
    for b in (0, 1):
        case("MatMul", f(*(2, 3)[:: 1 - 2 * a]), f(*(3, 4)[:: 1 - 2 * b]), trans_a=a, trans_b=b)
        case("BatchMatMul", f(2, *(2, 3)[:: 1 - 2 * a]), f(2, *(3, 1)[:: 1 - 2 * b]), trans_a=a, trans_b=b)
forward("MatMul", f(2, 2, 3), f(3, 2), axis_a=2)
forward("BatchMatMul", f(2, 2, 3), f(3, 2), broadcast=1)
case("ElementwiseLinear", f(2, 3), f(3), f(3))
case("DotProduct L1Distance SquaredL2Distance CosineSimilarity", f(2, 3), f(2, 3))

case("Conv Conv2D", f(2, 2, 4, 4), f(2, 2, 3, 3), f(2), kernel=3, pad=1, stride=2)
case("Conv", f(1, 4, 4, 2), f(3, 2, 3, 2), kernel_h=2, kernel_w=3, pad_t=1, pad_l=0, pad_b=0, pad_r=2, order="NHWC")
case("Conv", f(1, 4, 5, 4), f(2, 2, 2, 2), f(2), kernel=2, dilation=2, group=2)
case("Conv", f(1, 1, 5, 4), f(2, 1, 2, 2), f(2), kernel=2, stride=2, legacy_pad=2, no_gradient_to_input=1)
case("Conv Conv1D", f(1, 2, 5), f(2, 2, 2), f(2), kernels=[2], strides=[2], pads=[1, 0])
case("Conv", f(2, 3, 6, 5), f(2, 3, 2, 2), f(2), kernel=2, dilation=2, stride=2, pad_t=1, pad_l=1, pad_b=1, pad_r=1)
case("Conv3D", f(1, 1, 3, 3, 2), f(2, 1, 2, 2, 2), f(2), kernels=[2, 2, 2])
case("ConvTranspose", f(1, 2, 2, 2), f(2, 1, 3, 3), f(1), kernel=3, stride=2, pad=1, adj=1)
case("ConvTranspose", f(1, 2, 2, 2), f(2, 2, 2, 3), kernel=2, stride=2, order="NHWC")
case("ConvTranspose", f(1, 2, 2, 2), f(2, 1, 3, 3), f(2), kernel=3, group=2)
case("ConvTranspose", f(1, 1, 2, 2), f(1, 1, 3, 3), f(1), kernel=3, pad_t=1, pad_l=0, pad_b=0, pad_r=1)
case("MaxPool AveragePool MaxPool2D AveragePool2D LpPool", f(1, 2, 4, 5), kernel=2, stride=2)
case("MaxPool AveragePool", f(1, 4, 4, 2), kernel=3, stride=2, pad=1, order="NHWC")
case("MaxPool AveragePool", f(1, 1, 6, 5), kernel=3, stride=2, legacy_pad=3)
case("MaxPool AveragePool", f(1, 1, 5, 6), kernel=2, stride=2, pad=1, legacy_pad=3)
case("MaxPool AveragePool", f(1, 1, 5, 4), kernel=3, stride=2, legacy_pad=2)
case("MaxPool AveragePool", f(2, 2, 2, 3), global_pooling=True)
case("MaxPool1D AveragePool1D", f(1, 2, 5), kernels=[2], strides=[1], pads=[0, 1])
case("MaxPool3D AveragePool3D", f(1, 1, 3, 2, 3), kernels=[2, 2, 2])
case("AveragePool", f(1, 1, 3, 3), kernel=2, pad=1, count_include_pad=True)
case("MaxPool", TIES.reshape(1, 1, 2, 3), kernel=2)

case("NCHW2NHWC NHWC2NCHW", f(1, 2, 3, 2))
for mode in ("constant", "reflect", "edge"):
    case("PadImage", f(1, 1, 3, 3), pad_t=1, pad_l=2, pad_b=0, pad_r=1, mode=mode)
case("PadImage", f(1, 2, 2, 2), pad=1, value=2.0, order="NHWC")
forward("PadImage", f(1, 1, 3, 3), pad_t=-1, pad_l=0, pad_b=0, pad_r=-2)
case("ChannelShuffle", f(1, 6, 1, 2), group=2)
case("UpsampleBilinear", f(1, 1, 2, 3), height_scale=2.0, width_scale=1.5)
forward("UniformIntFill", i64(3, 2), np.array(4, "i"), np.array(3, "i"), input_as_shape=1)
case("ResizeNearest", f(1, 1, 2, 3), height_scale=2.0, width_scale=1.5)
forward("PackedInt8BGRANHWCToNCHWCStylizerPreprocess", np.uint8([[[[9, 20, 30, 40]]]]), f(3), noise_std=0.0)
forward("BRGNCHWCToPackedInt8BGRAStylizerDeprocess", f32(-4, 7.6, 300).reshape(1, 3, 1, 1), f32(1, 2, 3))

for order, shape in (("NCHW", (3, 2, 2, 1)), ("NHWC", (3, 2, 1, 2))):
    affine = f(*shape), f(2), f(2)
    case("SpatialBN", *affine, f(2), pos(2), outputs=5, writes={1: 3, 2: 4}, is_test=0, momentum=0.7, order=order)
    forward("SpatialBN", *affine, f(2), pos(2), is_test=1, epsilon=0.1, order=order)
    case("InstanceNorm", *affine, order=order, epsilon=0.1)
    case("InstanceNorm", *affine, outputs=3, order=order, epsilon=0.1)
    case("GroupNorm", *affine, outputs=3, group=1, order=order)
    case("AffineChannel", *affine, is_learnable=order == "NCHW", order=order)
    case("LRN", f(1, 4, 1, 4), outputs=2, size=3, alpha=0.5, beta=0.75, bias=2.0, order=order)
case("LayerNorm", f(2, 2, 3), outputs=3)
case("LayerNorm", f(2, 2, 3), f(3), f(3), outputs=3, axis=2, elementwise_affine=True)
case("Normalize", f(2, 3))
forward("NormalizeL1", f(2, 3), axis=0)
forward("Dropout", f(3), is_test=1)
case("Dropout", f(3), outputs=2, is_test=0, ratio=0.0)

case("Softmax", f(2, 2, 2))
case("Softmax", f(2, 2, 2), axis=-1)
case("SoftmaxWithLoss", f(3, 3), i32(0, 2, 2), outputs=2, grad=(1,), scale=2.0)
case("SoftmaxWithLoss", f(2, 3), i32(1, 2), pos(2), outputs=2, grad=(1,))
case("SoftmaxWithLoss", f(2, 3), i32(1, 2), pos(2), outputs=2, grad=(1,), average_by_batch_size=1)
case("SoftmaxWithLoss", f(1, 2), f32([0.3, 0.7]), outputs=2, grad=(1,), label_prob=1)
case("SpatialSoftmaxWithLoss", f(1, 3, 2, 2), i32([[0, 2], [-1, 1]]), outputs=2, grad=(1,))
case("SpatialSoftmaxWithLoss", f(1, 3, 1, 2), i32([[0, 2]]), pos(1, 1, 2), outputs=2, grad=(1,))
case("LabelCrossEntropy", f32([0, 1], [0.4, 0.6]), i32(0, 1))
case("CrossEntropy SigmoidCrossEntropyWithLogits", pos(2, 3), pos(2, 3))
case("SigmoidCrossEntropyWithLogits", f(2, 3), pos(2, 3), log_D_trick=True)
case("SigmoidCrossEntropyWithLogits", f(2, 3), pos(2, 3), unjoined_lr_loss=True)
case("WeightedSigmoidCrossEntropyWithLogits", f(2, 3), pos(2, 3), pos(2, 3))
case("MarginRankingCriterion", f(4), f(4), i32(1, -1, 1, -1), margin=0.5)
forward("Accuracy", TIES, i32(2, 0))
forward("Accuracy", f(4, 3), i32(2, 0, 1, 1), top_k=2)

REDUCTIONS = "ReduceSum ReduceMean ReduceMax ReduceMin ReduceL1 ReduceL2"
ENDS = "ReduceFrontSum ReduceFrontMean ReduceFrontMax ReduceBackSum ReduceBackMean ReduceBackMax"
case(REDUCTIONS, f(2, 3, 2), axes=[0, 2], keepdims=0)
case(f"{REDUCTIONS} {ENDS} AveragedLoss SumElements LpNorm", TIES)
case(ENDS, f(2, 3, 2), num_reduce_dim=2)
case(ENDS, f(3, 3), i32(1, 3, 2))
case("RowwiseMax ColwiseMax", f(2, 2, 3))
case("SumElements LpNorm", f(2, 2), average=True)
case("LpNorm", f(4), p=1)
case("Moments", f(2, 3), outputs=2, grad=(0, 1), axes=[1], keepdims=0)
forward("SumSqrElements ArgMax ArgMin Summarize Shape", TIES)
forward("SumElementsInt", i32(1, 2))
forward("ArgMax", f(2, 3), axis=0, keepdims=0)
case("TopK", TIES, outputs=3, k=2)
case("TopK", TIES, outputs=3, k=3, axis=0)

case("Reshape", f(2, 3, 2), outputs=2, shape=[0, -1])
case("Reshape", f(2, 3), i64(3, 2), outputs=2)
forward("Reshape", f(0, 4), outputs=2, shape=[0, 2, 2])
forward("Reshape", f(0, 4), outputs=2, shape=[0, -1, 2])
forward("Reshape", f(0), outputs=2, shape=[1, 0])
forward("SpatialBN", f(0, 2, 1, 1), f(2), f(2), f(2), pos(2), outputs=5, writes={1: 3, 2: 4}, is_test=0)
case("Flatten FlattenToVec Transpose", f(2, 1, 3))
case("Flatten", f(2, 2, 2), axis=2)
case("Transpose", f(2, 1, 3), axes=[1, 2, 0])
case("ExpandDims", f(2), dims=[2, 0])
case("Squeeze", f(1, 2, 1), dims=[0, 2])
case("PrependDim", f(4, 1), dim_size=2)
forward("ResizeLike", f(4), f(2, 2))
forward("MergeDim", f(2, 2, 1))
case("Concat DepthConcat", f(2, 1), f(2, 2), outputs=2)
case("Concat", f(2), f(2), outputs=2, axis=1, add_axis=1)
case("Concat", f(1, 1, 2, 1), f(1, 1, 2, 2), outputs=2, order="NHWC")
case("Split DepthSplit", f(2, 4), outputs=2, grad=(0, 1))
case("Split", f(3, 2), outputs=2, grad=(0, 1), axis=0, split=[1, 2])
case("Split", f(2, 3), i32(2, 1), outputs=2, grad=(0, 1), axis=-1)
case("Slice", f(2, 4), starts=[0, 1], ends=[-1, -2])
case("Slice", f(3, 2), i32(1, 0), i32(3, -1))
case("Tile", f(2, 2), tiles=2, axis=1)
case("Tile", f(2, 2), i32(3), i32(0))
forward("NumpyTile", f(1, 2), i64(2, 2))
case("Expand", f(2, 1), i64(2, 1, 3))

case("Gather", f(3, 2), i32(2, 0, 2))
case("Gather", f(3, 2), i64(2, 0, 2), dense_gradient=True)
case("Gather", f(2, 3), i32(2, 2), axis=1)
case("BatchGather", f(2, 3), i32([2, 0]))
case("BatchGather", f(2, 3, 2), i32([2, 0], [1, 1]), match_outer=True)
case("Gather", f(2, 1, 3), i32([[2, 0]], [[1, 1]]), axis=2, match_outer=True)
case("SparseToDense", i32(2, 0, 2), f(3, 2), f(4))
case("BooleanMask", f(3), MASK)
case("SparseLengthsSum SparseLengthsMean", f(4, 2), i64(3, 0, 3), i32(2, 0, 1))
case("SparseLengthsWeightedSum", f(4, 2), f(3), i32(3, 0, 3), i32(2, 0, 1))
case("SparseLengthsWeightedSum", f(4, 2), f(3), i32(3, 0, 3), i32(2, 1), grad_on_weights=True)
case("LengthsSum LengthsMean", f(3, 2), i32(2, 0, 1))
case("UnsortedSegmentSum UnsortedSegmentMean SortedSegmentSum SortedSegmentMean", f(3, 2), i32(0, 0, 1))
forward("LengthsToSegmentIds", i32(2, 0, 1))
forward("Unique", i32(3, 1, 3), outputs=2)
forward("OneHot", i64(2, 0), i64(3))
forward("ScatterAssign", f(3, 2), i32(2, 0), f(2, 2), writes={0: 0})
forward("ScatterWeightedSum", f(3, 2), pos(1), i32(2, 0, 2), f(3, 2), f(1), writes={0: 0})

for policy, settings in {
    "fixed": {},
    "step": {"stepsize": 3, "gamma": 0.5},
    "exp": {"gamma": 0.9},
    "inv": {"gamma": 0.1, "power": 0.75},
    "poly": {"max_iter": 20, "power": 2.0},
    "linearWarmup": {"num_iter": 10, "start_multiplier": 0.1},
    "constantWarmup": {"num_iter": 10, "multiplier": 0.3},
    "gate": {"num_iter": 5, "multiplier_1": 0.3, "multiplier_2": 0.6},
    "hill": {"num_iter": 5, "start_multiplier": 0.1, "gamma": 0.5, "power": 1.0, "end_multiplier": 0.1},
    "alter": {"active_period": 3, "inactive_period": 2, "active_first": False},
}.items():
    forward("LearningRate", i64(7), base_lr=-0.5, policy=policy, **settings)
ROWS, STATES = (i32(2, 0, 2), f(3, 2)), {0: 0, 1: 1, 2: 2}
for nesterov in (0, 1):
    settings = {"momentum": 0.8, "nesterov": nesterov}
    forward("MomentumSGD", f(3), f(3), pos(1), outputs=2, **settings)
    forward("MomentumSGDUpdate", f(3), f(3), pos(1), f(3), outputs=3, writes={0: 0, 1: 1, 2: 3}, **settings)
    inputs = f(3, 2), f(4, 2), pos(1), f(4, 2), ROWS[0]
    forward("SparseMomentumSGDUpdate", *inputs, outputs=3, writes={0: 0, 1: 1, 2: 3}, **settings)
forward("Adagrad", f(3), pos(3), f(3), f(1), outputs=2, decay=0.9, weight_decay=0.1)
forward("Adagrad", f(3), pos(3), f(3), f(1), outputs=4, epsilon=0.1)
forward("SparseAdagrad", f(4, 2), pos(4, 2), *ROWS, f(1), outputs=2, writes=STATES)
forward("RowWiseSparseAdagrad", f(4, 2), pos(4), *ROWS, f(1), outputs=2, writes=STATES)
forward("Adam", f(3), f(3), pos(3), f(3), f(1), i64(4), outputs=4, beta1=0.8)
forward("SparseAdam", f(4, 2), f(4, 2), pos(4, 2), *ROWS, f(1), i64(4), outputs=3, writes=STATES)
forward("RmsProp", f(3), pos(3), f(3), f(1), outputs=3, momentum=0.5)
forward("Lars", f(3), f(3), pos(1), pos(1), f32(9), offset=0.1)
forward("LearningRate", i64(23), base_lr=-0.5, policy="cosine", period=5, t_mult=2.0, lr_shrink=0.9, max_lr=1.0)
forward("LearningRate", i64(73), base_lr=-0.5, policy="cosine")
forward("LearningRate", i64(23), base_lr=-0.5, policy="cyclical", stepsize=5, max_lr=2.0, decay=0.5)
forward("LearningRate", i64(7), base_lr=0.001, policy="cyclical", stepsize=5)
forward("SumRelu", f(4), f(4))
forward("Iter", i64(4), writes={0: 0})

# Inputs that have one size but not one shape, and a count that is whole only in float32.
forward("WeightedSum", f(3, 1), f(1), f(3), f(1))
forward("Max", f(3, 1), f(3))
forward("Range", *[np.array(x, "float32") for x in (0, 0.3, 0.1)])


@pytest.mark.parametrize("name", CASES)
def test_operator(name, original, device):
    check(CASES, name, original)


def test_norms_of_values_whose_squares_overflow():
    workspace.FeedBlob("x", np.float32([[3e19, 4e19]]))
    for kind, expected in (("ReduceL2", [[5e19]]), ("Normalize", [[0.6, 0.8]])):
        workspace.RunOperatorOnce(core.CreateOperator(kind, "x", "y"))
        np.testing.assert_allclose(workspace.FetchBlob("y"), expected, rtol=1e-6)
