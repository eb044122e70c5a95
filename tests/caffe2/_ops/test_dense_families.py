"""Patches, scaling, searches, calibration, statistics and the rarer losses, against the original's."""

import numpy as np
import pytest
from caffe2_cases import Cases, check, f, f32, i32, i64, pos, run

from caffe2.python import core, gradient_checker, utils, workspace

CASES = Cases()
case, forward = CASES.case, CASES.forward

case("Im2Col", f(2, 2, 5, 4), kernel_h=2, kernel_w=3, pad=1, stride=2)
case("Im2Col", f(1, 5, 4, 2), kernel=2, dilation=2, order="NHWC")
case("Col2Im", f(1, 8, 2, 2), f(1, 2, 3, 3), kernel=2)
case("LC LC2D", f(2, 2, 3, 4), f(2, 3, 3, 2, 2, 2), f(2, 3, 3), kernel=2)
case("LC", f(2, 3, 3, 2), f(2, 2, 3, 3, 3, 2), kernel=3, stride=2, pad=1, order="NHWC")
case("LC1D", f(2, 2, 4), f(3, 2, 2, 2), f(3, 2), kernels=[2], no_gradient_to_input=1)
case("LC3D", f(1, 2, 2, 2, 3), f(1, 1, 2, 2, 2, 2, 2, 2), f(1, 1, 2, 2), kernels=[2, 2, 2])
case("SpaceToBatch", f(2, 2, 2, 4), pad=1)
case("BatchToSpace", f(9, 1, 2, 1), block_size=3, pad=1)
case("ResizeNearest3D", f(1, 2, 2, 2, 2), temporal_scale=2.0, height_scale=2.0, width_scale=2.0)
forward("IntegralImage", f(1, 2, 2, 3))

case("RowMul", f(2, 3, 2), f(2))
case("SquareRootDivide", f(3, 2), i32(4, 0, 2))
forward("ScaleBlobs", f(2), f(1, 2), outputs=2, scale=0.5)
forward("Glu", f(2, 4, 2), dim=1)
forward("NormalizePlanarYUV", f(2, 3, 1, 2), f(1, 3), pos(1, 3))
case("RMSNorm", f(2, 2, 3), f(3), f(3), outputs=2, axis=2, eps=0.1)
case("RMSNorm", f(2, 2, 3), f(2, 3), f(2, 3), outputs=2)
for order in ("NCHW", "NHWC"):
    forward("ChannelStats", f(2, 3, 2, 2), outputs=2, order=order)
    case("BatchMoments", f(2, 3, 2, 2), outputs=2, grad=(0, 1), order=order)
    vectors, states = (f(2), f(2), f(2), pos(2), f(2), f32(30, 20)), {1: 3, 2: 4, 3: 5, 4: 6}
    forward("SpatialBN", f(2, 2, 1, 2), *vectors, outputs=5, writes=states, num_batches=2, is_test=0, order=order)
    inputs = f(2, 2, 1, 2), f(2), f(2, 2, 1, 2), f(2), pos(2), f(2), f(2)
    forward("SpatialBNGradient", *inputs, outputs=3, writes={1: 5, 2: 6}, num_batches=2, order=order)
forward("ChannelBackpropStats", f(2, 3, 2, 2), f(3), pos(3), f(2, 3, 2, 2), outputs=2)
forward("SinusoidPositionEncoding", i32([3, 3], [1, 1]), embedding_size=5, alpha=50.0, amplitude=2.0)

case("DotProductWithPadding", f(2, 3), f(2, 5), pad_value=0.5)
case("DotProductWithPadding", f(2, 6), f(2, 2), replicate=1)
forward("ConcatBatchMatMulBatchGatherOp", i32(3, 6, 7), f(2, 4), f(2, 4), f(2, 4))
forward("TT", f(1, 6), f(8), f(36), inp_sizes=[2, 3], out_sizes=[4, 2], tt_ranks=[1, 2, 1])

case("CosineEmbeddingCriterion", f(4), i32(1, -1, -1, 1), margin=0.2)
case("BernoulliJSD", pos(4), f32(0, 1, 0.3, 0.5))
case("MakeTwoClass", pos(2, 2))
case("PairWiseLoss", f(5, 1), f32(1, 0, 2, 2, 1)[:, None], i32(3, 0, 2))
case("PairWiseLoss", f(3), f32(1, 0, 1))
for switches in ({}, {"use_ndcg_as_loss": 1, "use_exp_gain": 0}, {"use_idcg_normalization": 0}):
    case("LambdaRankNdcg", f(7), f32(1, 0, 3, 2, 1, 0, 0), i32(3, 2, 0, 2), outputs=2, **switches)

forward("IsMemberOf", i32(1, 2, 3), value=[3, 1])
forward("IsMemberOf", np.array([b"a", b"b"], object), value=["b"])
forward("Find", i32(4, 2, 4), i32([4, 1], [2, 9]), missing_value=-7)
forward("FindDuplicateElements", f32(1, 2, 1, 1, 3))
forward("FindDuplicateElements", np.array([b"a", b"b", b"a"], object))
forward("BooleanUnmask", np.array([True, False, True]), f(2), np.array([False, True, True]), f(1))
case("FlexibleTopK", f(2, 3), i64(1, 3), outputs=2)
forward("Scatter", f(2, 3), i64([2, 0], [1, 2]), f(2, 2), writes={0: 0})
forward("CopyRowsToTensor", f(3, 2), i64(2, 0), f(2), writes={0: 0})
case("QuantDecode", f(4), np.uint8([[3, 0], [3, 1]]), i32(2, 3), outputs=2, grad=(0, 1))
forward("ByteWeightDequant", np.uint8([0, 9, 200, 255]), shape=[2, 2], min=-1.0, max=2.0)

forward("BatchBoxCox", f(3, 3), f32(0, 0.5, 2), pos(3))
forward("Bucketize", f32([0, 1], [2, 5]), boundaries=[1.0, 3.0])
forward("StumpFunc", f32(0, 1, 2), threshold=1.0, low_value=3.0, high_value=4.0)
forward("StumpFuncIndex", f32(2, 1, 0), outputs=2, threshold=1.0)
COLUMNS = f32([-1, 0], [1, 2.5], [1.5, 3], [3, 4])
forward("Percentile", COLUMNS, f32([1, 0.2], [2, 0.6], [0, 0.1], [2, 0.5], [3, 0.9]), i32(2, 3))
table = {"raw": [1.0, 2, 0, 2, 3], "mapping": [0.2, 0.6, 0.1, 0.5, 0.9], "lower": [0.1, 0.5, 0, 0.4, 0.8]}
table["upper"] = [0.3, 0.7, 0.2, 0.6, 1]
forward("BisectPercentile", COLUMNS, lengths=[2, 3], **{f"percentile_{key}": f32(*x) for key, x in table.items()})
forward("PiecewiseLinearTransform", COLUMNS, f32(0, 1, 2, 1, 2, 3.5), f(4), f(4))
lines = {"bounds": [0.0, 2.5, 3.5], "slopes": [1.0, 2.0], "intercepts": [0.5, -1.0], "binary": 1}
forward("PiecewiseLinearTransform", COLUMNS, **lines)
forward("PiecewiseLinearTransform", f(3), **lines)

forward("Histogram", COLUMNS, f(3), bin_edges=[0.0, 1.0, 3.0])
forward("SelfBinningHistogram", f(9), f(3), outputs=2, num_bins=3)
forward("SelfBinningHistogram", f(9), outputs=2, num_bins=3, bin_spacing="logarithmic", abs=1, logspace_start=0.5)
forward("SelfBinningHistogram", f32(2, 2), outputs=2, num_bins=2)
forward("SelfBinningHistogram", f(0), outputs=2, num_bins=2)
forward("AccumulateHistogram", COLUMNS, outputs=2, upper_bound=3.0, num_buckets=2)
forward("Quantile", f(9), f(4), quantile=0.3)
forward("Quantile", f(9), quantile=0.0, abs=0)
forward("Perplexity", pos(4))
forward("MultiClassAccuracy", f(6, 3), i32(0, 0, 2, 2, 0, 2), outputs=2)
forward("APMeter", f(5, 2), i32([1, 0], [0, 0], [1, 0], [0, 0], [1, 0]), buffer_size=4)

forward("ReduceMax ReduceMin ReduceMean", f(2, 0), axes=[1])
forward("Moments", f(2, 0), outputs=2, axes=[1])
forward("ReduceBackMean", i32([1, 2], [4, 9]))
case("MarginRankingCriterion", f32(1, 2), f32(0, 0), i32(1, 1))
case("CosineEmbeddingCriterion", f32(0, 1), i32(-1, 1))
case("LambdaRankNdcg", f(3), f32(1, 0, 3), i32(3), outputs=2, use_exp_gain=0)
forward("Perplexity", f(0))
case("LeakyRelu", f32(-1, 0, 1))
forward("FloatToHalf", f32(1e6, -1e6, 1), clip=1)
forward("RemoveDataBlocks", f(4, 2), i64(3, 0, 3))

case("Conv", f(1, 2, 4, 3), f(2, 2, 2, 2), kernel=2, pad_t=1, stride_h=2)
case("ConvTranspose", f(1, 2, 2, 3), f(2, 2, 2, 2), f(2), kernel=2, dilation=2)
case("Im2Col", f(1, 2, 4, 4), kernel=2, kernel_h=3, stride_w=2)
forward("Add", f(2, 3), f(2, 3), axis=0)
forward("ReduceSum", f(2, 3), axes=[1], keepdims=2)
forward("ReduceFrontMax", f(0, 2))
forward("Reshape", f(2, 0), outputs=2, shape=[0, -1])
forward("Slice", f(2, 0), starts=[0, 1], ends=[-1, -2])
forward("InstanceNorm", f(2, 3), f(3), f(3))
forward("FloatToFused8BitRowwiseQuantizedHalfScaleBias", f(4, 64))
forward("DiagonalFill", shape=[5, 2], value=2.0)
forward("SequenceMask", f(2, 2, 3), i32(1, 2, 0, 0), mode="sequence", batch=0, axis=2, fill_val=9.0)
forward("LearningRate", i64(5), base_lr=0.5, policy="slope", num_iter_1=2, num_iter_2=9, multiplier_1=0.5)
forward("LearningRate", i64(5), base_lr=0.5, policy="inv", gamma=0.0, power=1.0)
forward(
    "LearningRate", i64(9), base_lr=0.5, policy="compositeCosine", constant_warmup_num_iter=1, linear_warmup_num_iter=2
)


@pytest.mark.parametrize("name", CASES)
def test_operator(name, original, device):
    check(CASES, name, original)


def test_operators_that_remember_their_runs(original):
    net = core.Net("remembering")
    outputs = [net.Accumulate("x", "total", gamma=0.5), net.APMeter(["x", "labels"], "precision")]
    outputs += net.AccumulateHistogram("x", ["now", "ever"], num_buckets=2)
    rng = np.random.RandomState(0)
    workspace.FeedBlob("total", np.zeros((3, 2), "f"))
    for turn in range(3):
        workspace.FeedBlob("x", rng.rand(3, 2).astype("f"))
        workspace.FeedBlob("labels", rng.randint(2, size=(3, 2)).astype("i"))
        workspace.RunNet(net) if turn else workspace.CreateNet(net) and workspace.RunNet(net)
    original(workspace.FetchBlobs(outputs))


@pytest.mark.parametrize(("trips", "has_cond"), [(0, 1), (3, 0), (9, 1)])
def test_onnx_loop(trips, has_cond, original):
    body = core.Net("body")
    body.AddExternalInputs("round", "go", "state")
    doubled = body.Add(["state", "state"], "doubled")
    going = body.LT(["round", body.ConstantFill([], "last", shape=[1], value=1, dtype=core.DataType.INT64)], "going")
    body.AddExternalOutput(going, doubled, body.Sqr("state", "square"))
    inputs = np.array(trips), np.array(True), f32([1, 3])
    original(run("ONNXWhile", *inputs, outputs=2, body=body.Proto(), has_trip_count=1, has_cond=has_cond))


@pytest.mark.parametrize("kind", ["FbGemmPack", "FbGemmPackTranspose"])
def test_a_layer_with_a_packed_weight(kind, original):
    for name, shape in {"x": (2, 3), "w": (3, 3), "b": 3}.items():
        workspace.FeedBlob(name, np.random.RandomState(0).standard_normal(shape).astype("f"))
    workspace.RunOperatorsOnce(
        [core.CreateOperator(kind, "w", "p"), core.CreateOperator("FbFCPacked", list("xpb"), "y")]
    )
    original(workspace.FetchBlob("y"))


rng = np.random.RandomState(0)
IMAGE, FILTERS = rng.permutation(32).reshape(1, 2, 4, 4).astype("f") / 16, rng.randn(2, 2, 2, 2).astype("f")
SHIFTS = rng.uniform(0.2, 0.8, (1, 8, 2, 2)).astype("f")


def test_where_the_original_is_silently_wrong():
    assert run("SpaceToBatch", IMAGE, pad_t=2, pad_l=4, pad_b=6, pad_r=8)[0].shape == (4, 2, 6, 8)
    encoded = run("SinusoidPositionEncoding", i32([0, 1]), embedding_size=2, alpha=4.0)[0]
    np.testing.assert_allclose(encoded, [[[0, 1], [np.sin(1), np.cos(0.5)]]], rtol=1e-6)
    x, core = IMAGE[0, 0], IMAGE[0, 1, :, :3]
    y = run("TT", x, f32(0, 0, 0), core.ravel(), inp_sizes=[4], out_sizes=[3], tt_ranks=[1, 1])[0]
    np.testing.assert_allclose(y, x @ core, rtol=1e-6)


def test_an_alias_with_a_name():
    workspace.FeedBlob("x", IMAGE)
    workspace.RunOperatorOnce(core.CreateOperator("AliasWithName", "x", "y", arg=[utils.MakeArgument("name", "seen")]))
    assert workspace.FetchTorch("y") is workspace.FetchTorch("x")


def test_what_the_original_has_for_cuda_alone():
    moved = run("DeformConv", IMAGE, np.ones((1, 8, 3, 3), "f"), FILTERS, kernel=2)[0]
    np.testing.assert_allclose(moved[..., :2, :2], run("Conv", IMAGE, FILTERS, kernel=2)[0][..., 1:, 1:], atol=1e-5)
    y, places = run("MaxPoolWithIndex", IMAGE, outputs=2, kernel=3, pad=1, stride=2)
    np.testing.assert_array_equal(y, run("MaxPool", IMAGE, kernel=3, pad=1, stride=2)[0])
    np.testing.assert_array_equal(y.ravel(), np.take_along_axis(IMAGE.reshape(2, 16), places.reshape(2, 4), 1).ravel())


@pytest.mark.parametrize(
    ("kind", "inputs", "outputs", "args", "varied"),
    [
        ("DeformConv", [IMAGE, SHIFTS, FILTERS, f32(1, 2)], 1, {"kernel": 2, "stride": 2}, 4),
        ("MaxPoolWithIndex", [IMAGE], 2, {"kernel": 3, "pad": 1}, 1),
        ("IntegralImage", [IMAGE[..., :2, :3]], 1, {}, 1),
        ("Glu", [IMAGE[0, 0]], 1, {}, 1),
        ("CopyRowsToTensor", [IMAGE[0, 0], i32(1), IMAGE[0, 1, 0]], 1, {}, 1),
    ],
)
def test_gradients_that_cannot_be_recorded(kind, inputs, outputs, args, varied):
    op = core.CreateOperator(kind, list("abcd"[: len(inputs)]), list("yz"[:outputs]), **args)
    for position in range(varied):
        passed, *grads = gradient_checker.GradientChecker(0.01, 0.01).CheckSimple(op, inputs, position, [0])
        assert passed, grads
