"""Segments, lengths, sequences, features, quantized tables and update rules, against the original's."""

import numpy as np
import pytest
from caffe2_cases import Cases, check, f, f32, i32, i64, pos, run

from caffe2.python import core, gradient_checker, workspace

CASES = Cases()
case, forward = CASES.case, CASES.forward


def bools(*values):
    return np.array(values, bool)


def texts(*values):
    return np.array([value.encode() for value in values], object)


LENGTHS, IDS, PICKS, WORDS = i32(2, 0, 3), i32(0, 0, 1, 2, 2), i64(3, 0, 3, 1, 2), texts("one", "", "three", "a", "one")

case("LengthsWeightedSum", f(5, 2), f(5), LENGTHS)
case("LengthsWeightedSum", f(5, 2), f(5), LENGTHS, grad_on_weights=True)
case("LengthsMax", f(5, 2), LENGTHS)
case("LengthsMax", f32(-1, -1, 2, 3, 3), LENGTHS)
forward("SparseLengthsPositionalWeightedSum", f(4, 2), f(3), PICKS, LENGTHS)
forward("SparseLengthsWeightedSumGradient", f(5), f(3, 2), LENGTHS)
case(" ".join(f"SortedSegmentRange{kind}" for kind in ["Sum", "Mean", "Max", "LogSumExp", "LogMeanExp"]), f(5, 2), IDS)
case("SortedSegmentWeightedSum UnsortedSegmentWeightedSum", f(5, 2), f(5), IDS)
case("UnsortedSegmentWeightedSum", f(3, 2), f(3), i32(2, 0, 2), num_segments=4)
for order in ("Sorted", "Unsorted"):
    case(f"Sparse{order}SegmentSum Sparse{order}SegmentMean", f(4, 2), PICKS, IDS)
    case(f"Sparse{order}SegmentWeightedSum", f(4, 2), f(5), PICKS, IDS)
case("ReduceFrontWeightedSum", f(3, 2), f(3))

forward("LengthsToRanges LengthsToOffsets LengthsRangeFill LengthsToWeights", LENGTHS)
forward("LengthsToOffsets", LENGTHS, include_last_offset=True)
forward("LengthsToWeights", LENGTHS, power=2.0)
forward("LengthsToShape", i32(3, 3))
forward("SegmentIdsToLengths SegmentIdsToRanges", i32(0, 0, 2))
forward("SegmentIdsToLengths SegmentIdsToRanges", i64(1, 1), f(4))
forward("LengthsSplit", i32(7, 0, 2), n_split=3)
forward("LengthsSplit", i32(7), i32(2))
forward("BooleanMaskLengths", LENGTHS, bools(1, 0, 1, 1, 0))
for data in (f(5, 2), WORDS):
    forward("LengthsGather", data, LENGTHS, i32(2, 1, 0, 2))
    forward("PadEmptySamples", LENGTHS, data, outputs=2)
    forward("Partition", PICKS, data, outputs=4)
    forward("LengthsPartition", LENGTHS, PICKS, data, outputs=6, pack_first_input=1)
forward("Partition", i32([-3, 4], [5, -1]), outputs=3, pack_first_input=1)
case("GatherByKey", i32(1, 2, 4), f(2, 2), f(1, 2))
forward("KeySplit", i64(1, 0, 1), outputs=3, categorical_limit=3)
case("LengthsTile", f(3, 2), LENGTHS)
forward("LengthsPad", f(5, 2), LENGTHS, target_length=4, padding_value=7.0)
forward("LengthsPad", IDS, LENGTHS, target_length=3)
case("LengthsTopK", f(5), i32(1, 0, 4), outputs=2, k=2)
RANGES = i32([[0, 1], [3, 2]], [[4, 1], [1, 0]])
forward("GatherRanges", f(5), RANGES, outputs=2)
forward("GatherRanges", WORDS, RANGES, outputs=2)
forward("GatherRangesToDense", f(5), RANGES, outputs=2, lengths=[1, 2])
forward("GatherRangesToDense", f(5), RANGES, i64(0, 1, 2, 9, 4), outputs=2, lengths=[2, 2])
case("SplitByLengths", f(2, 5), i32(1, 2, 0, 2), outputs=2, grad=(0, 1), axis=1)
forward("SplitByLengths", f(6), i32(1, 2), outputs=2, axis=0, use_scaling_lengths=True)
forward("MergeIdLists", LENGTHS, PICKS, i32(1, 1, 0), i64(3, 8), outputs=2)
for ratio in (0.0, 1.0):
    forward("SparseDropoutWithReplacement", PICKS, LENGTHS, outputs=2, ratio=ratio, replacement_value=-1)

case("PackSegments", LENGTHS, f(5, 2))
forward("PackSegments", LENGTHS, f(5), outputs=2, pad_minf=True, return_presence_mask=True, max_length=4)
forward("PackSegments", LENGTHS, f(5), max_length=2)
forward("PackSegments", LENGTHS, WORDS)
forward("PackSegments", i32(0, 0), f(0, 2))
case("UnpackSegments", LENGTHS, f(3, 3, 2))
forward("UnpackSegments", LENGTHS, f(3, 2), max_length=2)
case("PackRNNSequence", f(5, 2), LENGTHS)
case("UnpackRNNSequence ReversePackedSegs", f(3, 3, 2), LENGTHS)
forward("VariableLengthSequencePadding", f(3, 3, 2), LENGTHS, writes={0: 0})
case("SequenceMask", f(3, 4), LENGTHS, mode="sequence", fill_val=5.0)
case("SequenceMask", f(3, 2, 2), i32(2, 0, 1), mode="sequence", repeat_from_axis=2)
case("SequenceMask", f(3, 5), LENGTHS, mode="window", radius=1)
forward("SequenceMask", f(2, 3, 4), LENGTHS, mode="sequence", axis=2, batch=0)
for mode in ("upper", "lower", "upperdiag", "lowerdiag"):
    case("SequenceMask", f(2, 2, 3), mode=mode, axis=-1)
    forward("SequenceMask", f(2, 2, 3), mode=mode, axis=2, batch=0)
case("AddPadding", f(2, 2))
case("AddPadding", f(5, 2), LENGTHS, f(2), outputs=2, padding_width=2)
case("AddPadding", f(5, 2), LENGTHS, f(2), f(2), outputs=2, padding_width=1, end_padding_width=0)
case("RemovePadding", f(7, 2), i32(3, 4), outputs=2, end_padding_width=2)
forward("GatherPadding", f(7, 2), i32(3, 4), outputs=2)
forward("GatherPadding", f(7), i32(3, 4))
forward("CTCGreedyDecoder", f(6, 2, 3), i32(6, 4), outputs=2)
forward("CTCGreedyDecoder", f(6, 2, 2), outputs=2, merge_repeated=False)
forward("CTCBeamSearchDecoder", pos(5, 2, 3), i32(5, 3), outputs=3, beam_width=3, num_candidates=2, prune_threshold=0.2)
forward("ViterbiPath", f(4, 3), f(3, 3))
forward("SwapBestPath", f(3, 3), i32(2, 0, 1))

CLOCK = i32(3, 1), i32(1)
for drop in (0, 1):
    case(
        "LSTMUnit",
        f(1, 2, 2),
        f(1, 2, 2),
        f(1, 2, 8),
        *CLOCK,
        outputs=2,
        grad=(0, 1),
        drop_states=drop,
        forget_bias=0.5,
    )
    case("GRUUnit", f(1, 2, 2), f(1, 2, 6), *CLOCK, drop_states=drop)
case("LSTMUnit", f(1, 2, 1), f(1, 2, 1), f(1, 2, 4), i32(0), outputs=2, grad=(0, 1), sequence_lengths=False)
case("GRUUnit", f(1, 2, 1), f(1, 2, 3), i32(0), sequence_lengths=False)
WEIGHTS = [f(8, 3), f(8, 2), f(8), f(8)] * 2
forward("InferenceLSTM", f(3, 1, 3), f(2, 1, 2), f(2, 1, 2), *WEIGHTS, outputs=3, has_biases=True, bidirectional=True)

WIDE, COLUMNS = i64(2, 0, 3), i64(3, 0, 2, 1, 3)
case("BatchSparseToDense", WIDE, COLUMNS, f(5), dense_last_dim=4, default_value=9.0)
forward("BatchSparseToDense", WIDE, COLUMNS, f(5), f(1, 5))
case("BatchDenseToSparse", WIDE, COLUMNS, f(3, 4))
forward("SegmentOneHot", LENGTHS, COLUMNS, i64(4))
forward("DenseVectorToIdList", f32([0, 2, 1], [0, 0, 0]), outputs=2)
case(
    "SparseToDenseMask", i64(9, 2, 2, -1, 2), f(5, 2), f(2), LENGTHS, outputs=2, mask=[2, 7, 9], return_presence_mask=1
)
case("SparseToDenseMask", i32(2, 4), f(2), np.array(-1, "f"), mask=[4, 1])
forward("SparseToDenseMask", COLUMNS, WORDS, np.array(b"none", object), LENGTHS, mask=[3, 1])
A, B, KEYS = bools(1, 0, 1), bools(1, 1, 0), {"feature_ids": [7, 9]}
case("MergeSingleScalarFeatureTensors", f(3), A, f(3), B, outputs=3, grad=(2,), **KEYS)
case("MergeSingleListFeatureTensors", LENGTHS, f(5), A, i32(1, 2, 0), f(3), B, outputs=4, grad=(3,), **KEYS)
MAPS = LENGTHS, PICKS, f(5), A, i32(1, 2, 0), i64(4, 5, 6), f(3), B
case("MergeSingleMapFeatureTensors", *MAPS, outputs=5, grad=(4,), **KEYS)
case("MergeMultiScalarFeatureTensors", LENGTHS, PICKS, f(5), i32(1, 1, 0), i64(8, 9), f(2), outputs=3, grad=(2,))
FIRST, SECOND = (i32(1, 2), i64(1, 2, 3), LENGTHS), (i32(1, 1), i64(8, 9), i32(1, 2))
case("MergeMultiListFeatureTensors", *FIRST, f(5), *SECOND, f(3), outputs=4, grad=(3,))
case("MergeMultiMapFeatureTensors", *FIRST, PICKS, f(5), *SECOND, i64(4, 5, 6), f(3), outputs=5, grad=(4,))
forward("MergeDenseFeatureTensors", f(2, 2), bools([1, 1], [0, 1]), outputs=3, **KEYS)
forward("IndexHash", i32(0, -5, 2**31 - 1, 777), seed=3, modulo=1000)
forward("IndexHash", i64(0, -5, 2**50, 777), seed=11, modulo=99991)
forward("NGramFromCategorical", f32([5, 1, 2], [6, 0, 9]), col_ids=[0, 2], categorical_limits=[2, 2], vals=[5, 6, 1, 2])
forward("BatchOneHot", i64([1, 2], [4, 3]), i32(2, 3), i64(4, 1, 2, 3, 2))
forward("BatchBucketOneHot", f32([2, 3], [1, 5]), i32(2, 3), f32(1, 1, 1, 3, 4.5))
forward("BatchBucketize", f32([2, 0, 3], [1, 0, 5]), i32(2, 0), f32(3, 4, 1), i32(2, 1))

forward("StringPrefix StringSuffix", WORDS, length=2)
forward("StringStartsWith", WORDS, prefix="on")
forward("StringEndsWith", WORDS, suffix="e")
forward("StringEquals", WORDS, text="one")
forward("StringJoin", f32([1, 2.5], [3, 4]), delimiter=";", axis=1)
forward("StringJoin", i32(1, 2))
forward("StringJoin Copy FlattenToVec Shape", WORDS.reshape(1, 5))
forward("Cast", f32(1.5, 2), to=4)
forward("ConstantFill", shape=[2], value="word", dtype=4)
forward("Gather", WORDS, i32(2, 1))
forward("Concat", WORDS, WORDS, outputs=2, axis=0)
forward("BooleanMask", WORDS, bools(1, 1, 0, 0, 1))
forward("Slice", WORDS, starts=[1], ends=[3])
forward("DiagonalFill", shape=[3, 2], value=2.5)
forward("DiagonalFill", shape=[2, 2, 2], value=3, dtype=2)
forward("Float16ConstantFill", shape=[2], value=1.5)

QUANTIZERS = [f"FloatToFused{bits}BitRowwiseQuantized" for bits in (2, 4, 8)]
forward(" ".join(QUANTIZERS) + " FloatToFused8BitRowwiseQuantizedHalfScaleBias", f(2, 8))
forward("FloatToFused2BitFakeRowwiseQuantized FloatToFused4BitFakeRowwiseQuantized", f(2, 3))
forward(
    "HalfToFused4BitRowwiseQuantized HalfFloatToFused8BitRowwiseQuantized", np.float16([[1, 2.2, 3, 7], [2, 2, 2, 2]])
)
forward("FloatToRowwiseQuantized8Bits", f(2, 4), outputs=2)
forward("FloatToFusedRandRowwiseQuantized", f(2, 5), bitwidth=2, random=False)
LEVELS, SETTINGS = np.arange(16, dtype=np.uint8).reshape(4, 4) * 15, f32([0.5, 1], [0.25, -2], [2, 0], [1, 3])
for bits in (2, 4, 8):
    table = np.hstack([LEVELS, SETTINGS.astype("f" if bits == 8 else "e").view(np.uint8)])
    forward(f"Fused{bits}BitRowwiseQuantizedToFloat", table)
    forward(f"SparseLengthsSumFused{bits}BitRowwise SparseLengthsMeanFused{bits}BitRowwise", table, PICKS, LENGTHS)
    forward(f"SparseLengthsWeightedSumFused{bits}BitRowwise", table, f(5), PICKS, LENGTHS)
    forward(f"SparseLengthsMean{bits}BitRowwiseSparse", table, PICKS, LENGTHS, i32(1, -1, 0, 3))
    forward(f"SparseLengthsWeightedSum{bits}BitRowwiseSparse", table, f(5), PICKS, LENGTHS, i32(0))
forward("GatherFused8BitRowwise", table, i32(3, 0))
forward(
    "FusedRandRowwiseQuantizedToFloat", np.hstack([[[4, 1]] * 4, np.sort(SETTINGS).view(np.uint8), LEVELS]).astype("B")
)
forward("Rowwise8BitQuantizedToFloat", LEVELS, SETTINGS)
forward("SparseLengthsSum8BitsRowwise SparseLengthsMean8BitsRowwise", LEVELS, PICKS, LENGTHS, SETTINGS)
forward("SparseLengthsWeightedMean8BitsRowwise", LEVELS, f(5), PICKS, LENGTHS, SETTINGS)
forward("SparseLengthsSumSparseLookup", PICKS, LENGTHS, i32(1, -1, 0, 2), f(5), outputs=3)

ROWS, STATES, LR = (i32(2, 0, 2), f(3, 2)), {0: 0, 1: 1, 2: 2}, f32(-0.3)
forward("Adadelta", f(3), pos(3), pos(3), f(3), LR, outputs=3, decay=0.8)
forward("SparseAdadelta", f(4, 2), pos(4, 2), pos(4, 2), *ROWS, LR, outputs=3, writes=STATES)
forward("Wngrad", f(3), pos(1), f(3), LR, outputs=4)
forward("SparseWngrad", f(4, 2), pos(1), *ROWS, LR, outputs=2, writes=STATES)
forward("Storm", f(3), f(3), pos(1), f(3), LR, outputs=3, writes=STATES, momentum=2.0)
forward("SparseStorm", f(4, 2), f(4, 2), pos(1), *ROWS[::-1], LR, outputs=3, writes=STATES)
forward("Ftrl GFtrl", f(2, 3), pos(2, 3, 2), f(2, 3), outputs=2, writes=STATES, alpha=0.5, lambda1=0.9, lambda2=0.1)
forward("SparseFtrl", f(4, 2), pos(4, 2, 2), *ROWS, pos(1), outputs=2, writes=STATES)
forward("RowWiseSparseAdam", f(4, 2), f(4, 2), pos(4), i32(2, 0), f(2, 2), LR, i64(4), outputs=4, writes=STATES)
for step in (1, 30):
    inputs = f(4, 2), f(4, 2), pos(4, 2), *ROWS, LR, i64(step)
    forward("SparseAdam", *inputs, outputs=3, writes=STATES, enableRAdam=True, epsilon=0.1)
for prefix, moment in (("", pos(4, 2)), ("RowWise", pos(4))):
    name, bags = prefix + "SparseAdagradFusedWithSparseLengths{}Gradient", (f(3, 2), LR, i32(2, 0, 1))
    for kind in ("Sum", "Mean"):
        forward(name.format(kind), f(4, 2), moment, i64(3, 0, 3), *bags, outputs=2, writes=STATES, weight_decay=0.1)
    forward(
        name.format("WeightedSum"),
        f(4, 2),
        moment,
        f(3),
        i64(3, 0, 3),
        f(1, 2),
        LR,
        i32(3),
        outputs=3,
        writes={0: 0, 1: 1},
    )
for step, nesterov in ((1, 0), (4, 1)):
    inputs = f(3), f(3), pos(1), pos(1), f(3), f32(0.1, 0, -0.1), pos(3), pos(5), f(3), i64(step)
    forward(
        "YellowFin",
        *inputs,
        outputs=8,
        writes={at: at for at in range(8)},
        beta=0.8,
        curv_win_width=3,
        nesterov=nesterov,
    )
forward("RowWiseCounter", i64(1, 9, 3), np.ones(3), i64(0, 1), i64(5), outputs=2, writes=STATES, counter_halflife=2)
forward("SparseNormalize", f(4, 2), *ROWS, writes={0: 0}, norm=0.9)
forward("SparseNormalize", f(4, 2), ROWS[0], writes={0: 0}, use_max_norm=False, norm=5.0)
for p in (1.0, 2.0):
    forward("SparseLpRegularizer", f(4, 2), ROWS[0], writes={0: 0}, p=p, reg_lambda=0.3)
forward("EnsureClipped", f(4), min=-0.5, max=0.5)
forward("EnsureClipped", f(4, 2), *ROWS, writes={0: 0}, min=0.0)
forward("ClipTensorByScaling", f(3), f32(4), threshold=2.0)
forward("ClipTensorByScaling", f(3), f32(4), f32(3), threshold=2.0)
for step in (3, 4, 11):
    forward("WeightScale", f(2), i64(step), stepsize=2, upper_bound_iter=9, scale=0.5)
for normalized in (0, 1):
    forward("LearningRateAdaption", LR, f(3), f(3), lr_alpha=0.1, normalized_lr_adaption=normalized)

WARMUP = {"start_warmup_multiplier": 0.2, "constant_warmup_num_iter": 2, "linear_warmup_num_iter": 3}
PARTS = {"sub_policy_0_policy": "fixed", "sub_policy_0_lr_scale": 2.0, "sub_policy_1_policy": "exp"}
POLICIES = {
    "slope": {"num_iter_1": 2, "multiplier_1": 0.5, "num_iter_2": 6, "multiplier_2": 0.1},
    "pieceWarmup": {"m1": 0.1, "n1": 2, "m2": 0.2, "n2": 5},
    "constantThenLinearWarmup": WARMUP,
    "compositeCyclical": {**WARMUP, "cyclical_max_lr": 2.0, "cyclical_step_size": 2, "cyclical_decay": 0.5},
    "compositeCosine": {**WARMUP, "cosine_min_lr": 0.1, "cosine_max_lr": 2.0, "cosine_period": 3},
    "composite": {"sub_policy_num_iters": [3, 2], **PARTS, "sub_policy_1_gamma": 0.5},
}


@pytest.mark.parametrize("name", CASES)
def test_operator(name, original, device):
    check(CASES, name, original)


@pytest.mark.parametrize("policy", POLICIES)
def test_learning_rates(policy, original):
    original([run("LearningRate", i64(t), base_lr=-0.5, policy=policy, **POLICIES[policy])[0] for t in range(1, 11)])


def test_weights_of_segments_get_their_gradient():
    x, weights, ids = f32([1, 2], [3, 4]), f32(1, 1, 1), i32(1, 0, 1)
    for name, value in {"x": x, "w": weights, "at": i32(0, 1, 1), "ids": ids, "dy": f32([1, 0], [0, 10])}.items():
        workspace.FeedBlob(name, value)
    net = core.Net("weighted")
    net.SparseUnsortedSegmentWeightedSum(["x", "w", "at", "ids"], "y", grad_on_weights=True)
    grads = net.AddGradientOperators({"y": "dy"})
    workspace.RunNetOnce(net)
    assert workspace.FetchBlob(grads["w"]).tolist() == [20, 3, 40]


def test_a_tensor_train_table():
    cores = [np.random.randn(2, size).astype("f") for size in (4, 6, 6)]
    settings = {"factor_i": [2, 2, 2], "factor_j": [2, 1, 2], "ranks": [1, 2, 3, 1], "emb_size": 4}
    inputs, shapes = [*cores, i64(7, 1, 2), i32(2, 1)], [(2, 2, 2), (2, 2, 1, 3), (2, 3, 2)]
    table = np.einsum("aip,bpjq,cqk->cbaijk", *map(np.reshape, cores, shapes)).reshape(8, 4)
    bags = run("TTSparseLengthsSum", *inputs, outputs=4, **settings)[0]
    np.testing.assert_allclose(bags, [table[7] + table[1], table[2]], atol=1e-5)
    op = core.CreateOperator("TTSparseLengthsSum", list("abcil"), list("ypqr"), **settings)
    assert all(gradient_checker.GradientChecker(0.01, 0.01).CheckSimple(op, inputs, at, [0])[0] for at in range(3))


def test_rows_that_packing_cuts_get_no_gradient():
    workspace.FeedBlob("lengths", LENGTHS)
    workspace.FeedBlob("x", np.ones(5, "f"))
    net = core.Net("cut")
    grads = net.AddGradientOperators([net.PackSegments(["lengths", "x"], "y", max_length=2)])
    workspace.RunNetOnce(net)
    assert workspace.FetchBlob(grads["x"]).tolist() == [1, 1, 1, 1, 0]


def test_a_created_net_follows_changing_lengths_and_strings():
    net = core.Net("ragged")
    packed = net.PackSegments([net.Copy("lengths"), net.Copy(net.Copy("words"))])
    ids = net.LengthsRangeFill(net.Copy("lengths")).Copy()
    workspace.FeedBlob("words", WORDS)
    workspace.CreateNet(net, input_blobs=["lengths"])
    for lengths in ([2, 3], [4, 1]) * 3:
        workspace.FeedBlob("lengths", i32(*lengths))
        workspace.RunNet(net)
        assert workspace.FetchBlob(packed)[1, 0] == WORDS[lengths[0]]
        assert workspace.FetchBlob(ids).tolist() == [at for length in lengths for at in range(length)]


@pytest.mark.parametrize(
    ("kind", "inputs", "args", "cause"),
    [
        ("PackSegments", [i32(2, 2), f32(1, 2, 3)], {}, "add up to 4, but there are 3"),
        ("LengthsMax", [f32(1), i32(2, -1)], {}, "none of them negative"),
        ("LengthsGather", [f32(1), i32(1, 3), i32(1)], {}, "outside the 1 rows"),
        ("SortedSegmentRangeSum", [f32(1, 2), i32(0, 2)], {}, "without gaps"),
        ("GatherRangesToDense", [f32(1), i32([[0, 1]])], {"lengths": [2], "min_observation": 1}, "wrong length"),
        ("UniqueUniformFill", [], {"shape": [3], "min": 1, "max": 2}, "fewer than 3"),
    ],
)
def test_refusals(kind, inputs, args, cause):
    with pytest.raises(RuntimeError, match=f"{kind}.*{cause}"):
        run(kind, *inputs, **args)


def test_hot_sparse_adagrad_takes_the_same_steps():
    rows, grad, inputs = i32(3, 1), np.random.rand(2, 2**15).astype("f"), ["w", "h", "rows", "grad", "lr"]
    for name, value in zip(inputs, [*np.zeros((2, 4, 2**15), "f"), rows, grad, f32(-1)]):
        workspace.FeedBlob(name, value)
    workspace.RunOperatorMultiple(core.CreateOperator("SparseAdagrad", inputs, inputs[:2], epsilon=0.5), 250)
    expected = -sum(grad[:, :9] / (grad[:, :9] * np.sqrt(step) + 0.5) for step in range(1, 251))
    np.testing.assert_allclose(workspace.FetchBlob("w")[rows, :9], expected, rtol=1e-4)


def test_random_draws():
    (drawn,) = run("UniqueUniformFill", np.zeros(6), i32(2, 3, 99), min=0, max=7)
    assert sorted(drawn) == [0, 1, 4, 5, 6, 7]
    columns, values = run("WeightedSample", f32([0, 2, 0], [1, 0, 0]), f32([1, 2, 3], [4, 5, 6]), outputs=2)
    assert (columns.tolist(), values.tolist()) == ([[1], [0]], [[2], [4]])
    (many,) = run("WeightedMultiSampling", f32(1, 1, 4), num_samples=2000, random_seed=1)
    np.testing.assert_allclose(np.bincount(many) / 2000, [0.25, 0, 0.75], atol=0.04)
    (rounded,) = run("FloatToFusedRandRowwiseQuantized", f32([0, 1, *[0.3] * 2000]), bitwidth=1, random_seed=1)
    assert run("FusedRandRowwiseQuantizedToFloat", rounded)[0].mean() == pytest.approx(0.3, abs=0.04)
