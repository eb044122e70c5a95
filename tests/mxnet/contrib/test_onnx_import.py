"""Imported ONNX models give what ONNX Runtime gives."""

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import helper, numpy_helper

import mxnet as mx
from mixtape.ops.onnx.elementwise import UNARY
from mixtape.ops.onnx.table import TRANSLATIONS

IMAGE, ROWS = (2, 4, 7, 6), (2, 3)
CASES = []


def case(kinds, *inputs, opset=18, outputs=1, **attrs):
    """A tuple is the shape of an input to feed, and anything else a constant."""
    CASES.extend(pytest.param(kind, inputs, opset, outputs, attrs, id=kind) for kind in kinds.split())


def weight(*shape):
    return np.random.RandomState(len(shape)).uniform(0.1, 1, shape).astype("float32")


def graph(text):
    return onnx.parser.parse_graph(text)


case(" ".join(sorted(UNARY.keys() - {"Not", "BitwiseNot", "Expm1", "Log1p"})), ROWS)
case("Identity Softplus HardSigmoid HardSwish LeakyRelu Elu Selu Dropout Flatten Transpose Softmax LogSoftmax", IMAGE)
case("Gelu", ROWS, opset=20, approximate="tanh")
case("Constant", value=numpy_helper.from_array(weight(2, 3)))
case("Add Sub Mul Div Sum Mean Max Min Equal Less Greater LessOrEqual GreaterOrEqual", ROWS, weight(3))
case("Pow Mul", ROWS, np.float32(2))
case("And Or Xor", np.array([True, False, True]), np.array([True, True, False]))
case("Not", np.array([True, False]))
case("PRelu", IMAGE, weight(4, 1, 1))
case("Clip", ROWS, None, np.float32(0.2))
case("Clip", ROWS, opset=7, min=0.0, max=0.5)
case("Cast", ROWS, to=onnx.TensorProto.DOUBLE)
case("Softmax Flatten", IMAGE, opset=9, axis=2)
case("Flatten", IMAGE, axis=0)
case("Conv", IMAGE, weight(6, 2, 3, 2), weight(6), group=2, pads=[1, 0, 2, 1], dilations=[1, 2])
case("Conv", IMAGE, weight(2, 4, 2, 3), strides=[2, 2], auto_pad="SAME_LOWER")
case("Conv", (2, 3, 8), weight(2, 3, 3), pads=[0, 2])
case("ConvTranspose", IMAGE, weight(4, 2, 3, 3), weight(2), strides=[2, 2], pads=[1, 0, 0, 1], output_padding=[1, 0])
case("MaxPool AveragePool", IMAGE, kernel_shape=[3, 3], strides=[2, 2], ceil_mode=1)
case("MaxPool AveragePool", IMAGE, opset=22, kernel_shape=[2, 2], strides=[2, 2], pads=[1, 1, 1, 1], ceil_mode=1)
case("MaxPool AveragePool", IMAGE, kernel_shape=[3, 2], pads=[1, 1, 1, 1])
case("AveragePool", IMAGE, kernel_shape=[2, 2], pads=[0, 0, 1, 1], count_include_pad=1)
case("GlobalMaxPool GlobalAveragePool", IMAGE)
case("BatchNormalization", IMAGE, *[weight(4) + n for n in range(4)], epsilon=0.1)
case("InstanceNormalization", IMAGE, weight(4), weight(4))
case("LayerNormalization", IMAGE, weight(6))
case("LRN", IMAGE, size=3, alpha=0.5)
case("Gemm", ROWS, weight(4, 3), weight(4), transB=1)
case("Gemm", ROWS, weight(2, 4), weight(1, 4), transA=1, alpha=2.0, beta=0.5)
case("MatMul", IMAGE, weight(6, 2))
case("ReduceSum ReduceMean ReduceMax ReduceMin ReduceProd ReduceL1 ReduceL2 ReduceSumSquare ReduceLogSum", ROWS, [1])
case("ReduceMean", IMAGE, opset=11, axes=[2, 3], keepdims=0)
case("ArgMax ArgMin", IMAGE, axis=1)
case("Reshape", IMAGE, [0, -1, 3])
case("Squeeze", (2, 1, 3), [1])
case("Unsqueeze", ROWS, [-1, 0])
case("Concat", ROWS, (2, 1), axis=-1)
case("Split", IMAGE, [1, 3], axis=1, outputs=2)
case("Split", IMAGE, axis=3, num_outputs=2, outputs=2)
case("Slice", IMAGE, [1, -1], [2**63 - 1, -(2**63) + 1], [1, 3], [1, -2])
case("Pad", IMAGE, [0, 0, 1, 2, 0, 0, 0, 1], mode="reflect")
case("Tile", ROWS, [2, 1])
case("Gather", IMAGE, [[0, -1]], axis=1)
case("Gather", IMAGE, np.int64(1), axis=2)
case("Resize", IMAGE, None, np.float32([1, 1, 2, 3]))
case("Resize", IMAGE, None, None, [2, 4, 9, 5], mode="linear")
case("Upsample", IMAGE, np.float32([1, 1, 2, 2]), opset=9)
case("DepthToSpace SpaceToDepth", (1, 4, 2, 4), blocksize=2)
case("DepthToSpace", (1, 8, 2, 3), blocksize=2, mode="CRD")
case("Celu ThresholdedRelu", ROWS, alpha=0.5)
case("IsInf", np.float32([1, np.inf, -np.inf]), detect_negative=0)
case("Shape Size NonZero", IMAGE)
case("Shape", IMAGE, start=1, end=-1)
case("Div Mod Pow BitwiseAnd BitwiseOr BitwiseXor", np.int32([-7, 7, 8]), np.int32([2, 3, 3]))
case("BitwiseNot", np.int32([5, -1]))
case("CastLike", ROWS, np.float64(1))
case("Where", np.array([True, False, True]), ROWS, np.float32(0))
case("Clip", ROWS, ())
case("Dropout", ROWS, outputs=2)
case("Hardmax LpNormalization", IMAGE, axis=1)
case("Hardmax LogSoftmax", IMAGE, opset=1, axis=2)
case("LpNormalization", IMAGE, p=1)
case("GlobalLpPool", IMAGE, p=3)
case("LpPool MaxPool", IMAGE, kernel_shape=[2, 2], dilations=[2, 1], pads=[1, 0, 0, 1])
case("LpPool", IMAGE, kernel_shape=[2, 3], strides=[2, 2], p=3)
case("MaxPool", IMAGE, kernel_shape=[3, 2], strides=[2, 2], pads=[1, 1, 1, 1], outputs=2)
case("AveragePool", IMAGE, kernel_shape=[3, 3], strides=[2, 2], pads=[1, 1, 1, 1], ceil_mode=1, count_include_pad=1)
case("ConvTranspose", IMAGE, weight(4, 1, 3, 3), strides=[2, 2], output_shape=[14, 12])
case("ConvTranspose", IMAGE, weight(4, 1, 3, 3), strides=[2, 2], auto_pad="SAME_UPPER")
case("DeformConv", IMAGE, weight(2, 4, 2, 2), (2, 8, 6, 5), opset=19)
case("LayerNormalization", IMAGE, weight(7, 6), axis=2, outputs=3)
case("GroupNormalization", IMAGE, weight(4), weight(4), opset=21, num_groups=2)
case("ReduceLogSumExp", IMAGE, [0, 2], keepdims=0)
case("ReduceSum ReduceMax", ROWS, keepdims=0)
case("ArgMax", np.float32([[1, 3, 3]]), axis=1, select_last_index=1)
case("CumSum", ROWS, np.int64(1), exclusive=1, reverse=1)
case("Einsum", ROWS, weight(3, 2), equation="ij, jk -> ki")
case("Det EyeLike Trilu", (3, 3))
case("TopK", IMAGE, [2], axis=1, largest=0, outputs=2)
case("Expand", (3, 1), [2, 1, 4])
case("Expand", (3, 1), [1, 4])
case("ConstantOfShape", [2, 3], value=numpy_helper.from_array(np.int32([7])))
case("Range", np.int64(9), np.int64(1), np.int64(-3))
case("Pad", ROWS, [1, -1, 0, 2], np.float32(3))
case("Slice", ROWS, [-9], [-20], [1], [-1])
case("GatherElements", ROWS, [[-1], [0]], axis=1)
case("GatherND", IMAGE, [[[1, -1]], [[0, 2]]], batch_dims=1)
case("ScatterElements", ROWS, [[0, 0], [2, -1]], (2, 2), axis=1, reduction="add")
case("Scatter", ROWS, [[1, 0, 1]], (1, 3), opset=9)
case("ScatterND", IMAGE, [[1, 2], [0, -1]], (2, 7, 6))
case("Compress", ROWS, np.array([False, True]), axis=1)
case("Unique", np.float32([3, 1, 3, 2]), sorted=0, outputs=4)
case("OneHot", [[0, -1]], np.int64(3), np.float32([2, 5]), axis=1)
case("Resize", IMAGE, None, np.float32([1, 1, 0.6, 1.5]), mode="cubic")
case("Resize", IMAGE, None, None, [2, 4, 3, 4], mode="linear", antialias=1)
case("Resize", IMAGE, None, np.float32([1, 1, 1.5, 0.5]), nearest_mode="ceil")
case("Upsample", IMAGE, opset=7, scales=[1.0, 1.0, 2.0, 1.5], mode="linear")
case("GridSample", IMAGE, (2, 3, 2, 2), padding_mode="border")
case("GridSample", IMAGE, (2, 3, 2, 2), align_corners=1)
case("MaxRoiPool", IMAGE, np.float32([[1, 0, 1, 4, 5]]), pooled_shape=[2, 2])
for opset in (10, 16):
    case("RoiAlign", IMAGE, np.float32([[0.5, 1, 4, 5]]), [1], opset=opset, output_height=2, sampling_ratio=2)
case("NonMaxSuppression", (2, 9, 4), (2, 2, 9), [3], np.float32([0.1]), np.float32([-0.5]))
for kind, gates in {"RNN": 1, "GRU": 3, "LSTM": 4}.items():
    cell = weight(2, gates * 2, 3) - 0.5, weight(2, gates * 2, 2) - 0.4, weight(2, gates * 4), np.int32([4, 2])
    both = {"hidden_size": 2, "direction": "bidirectional", "outputs": 2 + (kind == "LSTM")}
    case(kind, (4, 2, 3), *cell, **both, **{"linear_before_reset": 1} if kind == "GRU" else {})
    case(kind, (4, 2, 3), *cell, (2, 2, 2), **both, clip=0.7)
case("LSTM", (4, 2, 3), *[x[:1] for x in cell[:2]], *[None] * 4, weight(1, 6), hidden_size=2, direction="reverse")
case(
    "If",
    np.array(False),
    then_branch=graph("a () => (float[1] u) { u = Constant<value_floats=[1.0]>() }"),
    else_branch=graph("b () => (float[2] v) { v = Constant<value_floats=[2.0, 3.0]>() }"),
)
STEP = "step (int64 i, bool go, float[2,3] s) => (bool on, float[2,3] t, float[2,3] u)"
for rounds in (0, 3):
    body = graph(STEP + "{ on = Identity(go) t = Mul(s, x2) u = Neg(s) }")
    case("Loop", np.int64(rounds), np.array(True), ROWS, body=body, outputs=2)
body = graph("step (float[2] s, float[2] row) => (float[2] t, float[2] u) { t = Add(s, row) u = Neg(t) }")
case("Scan", (2,), ROWS, body=body, num_scan_inputs=1, scan_input_axes=[1], scan_input_directions=[1], outputs=2)

X, W = weight(2, 3, 4) - 0.5, weight(5, 12)
# ONNX Runtime has none of these.
BY_HAND = [
    ("Expm1", [X], 29, {}, np.expm1(X)),
    ("Log1p", [X], 29, {}, np.log1p(X)),
    ("Gemm", [X, W[:, :4]], 29, {"transB": 1}, X @ W[:, :4].T),
    ("FC", [X, W, W[:, 0]], 1, {}, X.reshape(2, 12) @ W.T + W[:, 0]),
    ("SpatialBN", [X, *[np.ones(3, "float32")] * 4], 1, {"epsilon": 3.0, "is_test": 1}, (X - 1) / 2 + 1),
    ("Add", [X, W[0, :3]], 1, {"broadcast": 1, "axis": 1, "consumed_inputs": [0]}, X + W[0, :3, None]),
    ("Cast", [X], 1, {"to": "DOUBLE"}, X.astype("float64")),
    ("Reshape", [X], 1, {"shape": [0, -1]}, X.reshape(2, 12)),
    ("Pad", [W], 1, {"paddings": [0, 1, 2, 0]}, np.pad(W, [(0, 2), (1, 0)])),
    ("Tile", [W, np.int64(2), np.int64(1)], 1, {}, np.tile(W, (1, 2))),
    ("TopK", [W], 1, {"k": 2}, -np.sort(-W)[:, :2]),
    ("PRelu", [X, W[0, :3]], 1, {}, np.where(X < 0, X * W[0, :3, None], X)),
    ("Upsample", [X[None]], 1, {"height_scale": 2.0, "width_scale": 1.0}, X[None].repeat(2, 2)),
]
RANDOM = [
    ("RandomNormal", [], {"shape": [50, 80], "mean": 3.0, "scale": 2.0, "seed": 1.0}, 3, 2),
    ("RandomNormalLike", [(50, 80)], {}, 0, 1),
    ("RandomUniform", [], {"shape": [4000], "low": 1.0, "high": 3.0}, 2, 3**-0.5),
    ("RandomUniformLike", [(4000,)], {}, 0.5, 12**-0.5),
    ("Multinomial", [np.log(np.float32([[2, 8]]))], {"sample_size": 4000}, 0.8, 0.4),
]


def saved(path, kind, inputs, opset=18, outputs=1, attrs=None):
    names = ["" if x is None else f"x{number}" for number, x in enumerate(inputs)]
    fed = [helper.make_tensor_value_info(name, 1, x) for name, x in zip(names, inputs) if isinstance(x, tuple)]
    stored = [numpy_helper.from_array(np.array(x), n) for n, x in zip(names, inputs) if n and not isinstance(x, tuple)]
    node = helper.make_node(kind, names, [f"y{number}" for number in range(outputs)], **(attrs or {}))
    graph = helper.make_graph([node], "one", fed, [onnx.ValueInfoProto(name=name) for name in node.output], stored)
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)], ir_version=10), path)
    return path


def test_every_operator_has_a_case():
    assert {each.values[0] for each in CASES} | {each[0] for each in BY_HAND + RANDOM} == set(TRANSLATIONS)


def results_of(path, feed):
    """Import a model, and run it after a trip through a graph file."""
    sym, args, states = mx.contrib.onnx.import_model(path)
    arrays = args | {name: mx.nd.array(np.atleast_1d(x), dtype=x.dtype) for name, x in feed.items()}
    return [x.asnumpy() for x in mx.sym.load_json(sym.tojson()).bind(mx.cpu(), arrays, aux_states=states).forward()]


@pytest.mark.parametrize(("kind", "inputs", "opset", "attrs", "expected"), BY_HAND)
def test_the_first_opset_and_the_last(tmp_path, kind, inputs, opset, attrs, expected):
    (result,) = results_of(saved(tmp_path / "one.onnx", kind, inputs, opset, 1, attrs), {})
    np.testing.assert_allclose(result, expected, 1e-5, 1e-6, strict=True)


@pytest.mark.parametrize(("kind", "inputs", "attrs", "mean", "spread"), RANDOM)
def test_draws(tmp_path, kind, inputs, attrs, mean, spread):
    path = saved(tmp_path / "one.onnx", kind, inputs, attrs=attrs)
    feed = {f"x{n}": np.zeros(x, "float32") for n, x in enumerate(inputs) if type(x) is tuple}
    sym, args, _ = mx.contrib.onnx.import_model(path)
    first, second = (sym.eval(**args, **{k: mx.nd.array(x) for k, x in feed.items()})[0].asnumpy() for _ in range(2))
    np.testing.assert_allclose([first.mean(), first.std()], [mean, spread], atol=0.1 * spread)
    assert (first != second).any()


def written(path, text, opset=13):
    onnx.save(helper.make_model(graph(text), opset_imports=[helper.make_opsetid("", opset)], ir_version=8), path)
    return path


def test_sizes_taken_from_the_input_leave_the_batch_free(tmp_path):
    path = written(
        tmp_path / "view.onnx",
        """view (float[1,2,3] x) => (float[1,6] y) <int64 zero = {0}, int64[1] axes = {0}, int64[1] rest = {-1}> {
            sizes = Shape(x) rows = Gather(sizes, zero) first = Unsqueeze(rows, axes)
            shape = Concat<axis=0>(first, rest) y = Reshape(x, shape) }""",
    )
    sym, args, _ = mx.contrib.onnx.import_model(path)
    assert not args and sym.infer_shape(x=(5, 2, 3))[1] == [(5, 6)]


def test_a_model_with_computed_settings_trains_in_gluon(tmp_path):
    path = written(
        tmp_path / "cut.onnx",
        """cut (float[n,m] x) => (float y) <float[4] w = {1, 2, 3, 4}, int64[1] zero = {0}, int64[1] one = {1}> {
            sizes = Shape(x) width = Gather(sizes, one) part = Slice(w, zero, width)
            scaled = Mul(x, part) y = ReduceSum<keepdims=0>(scaled) }""",
    )
    block = mx.contrib.onnx.import_to_gluon(path, mx.cpu())
    for width in (3, 2):
        with mx.autograd.record():
            total = block(mx.nd.ones((5, width)))
        total.backward()
        assert total.asnumpy().tolist() == [5 * sum(range(width + 1))]
        assert block.collect_params()["w"].grad().asnumpy().tolist() == [5] * width + [0] * (4 - width)


def test_an_old_classifier_has_the_layer_at_which_fine_tuning_cuts_it(tmp_path):
    path = written(
        tmp_path / "old.onnx",
        """old (float[1,2,2,2] x) => (float[1,1] y) <float[1,2] w = {1, 2}, float[1] b = {3}> {
            a = Relu(x) p = AveragePool<kernel_shape=[2,2]>(a) y = Gemm<transB=1, broadcast=1>(p, w, b) }""",
        opset=3,
    )
    with mx.name.NameManager():
        sym = mx.contrib.onnx.import_model(path)[0]
    assert sym.get_internals()["flatten0_output"].infer_shape(x=(4, 2, 2, 2))[1] == [(4, 2)]


@pytest.mark.parametrize(("kind", "inputs", "opset", "outputs", "attrs"), CASES)
def test_operator(tmp_path, kind, inputs, opset, outputs, attrs):
    path = saved(tmp_path / "one.onnx", kind, inputs, opset, outputs, attrs)
    low = 0.1 if kind in ("Log", "Sqrt", "ReduceLogSum") else -1
    feed = {f"x{n}": np.random.uniform(low, 1, x).astype("float32") for n, x in enumerate(inputs) if type(x) is tuple}
    feed = {name: np.asarray(x + (kind == "Acosh") * 2, "float32") for name, x in feed.items()}
    for result, wanted in zip(results_of(path, feed), onnxruntime.InferenceSession(path).run(None, feed), strict=True):
        np.testing.assert_allclose(result, np.atleast_1d(wanted), 1e-4, 1e-5, strict=True)


@pytest.mark.parametrize("api", [pytest.param(api, marks=pytest.mark.api(api)) for api in ("1.9", "2.0")])
def test_a_round_trip_into_gluon(tmp_path, api, ctx):
    net, x = mx.gluon.nn.HybridSequential(), mx.nd.random.uniform(shape=(3, 2, 5, 5))
    x = x.as_np_ndarray() if api == "2.0" else x
    net.add(mx.gluon.nn.Conv2D(4, 3), mx.gluon.nn.BatchNorm(), mx.gluon.nn.MaxPool2D(), mx.gluon.nn.Dense(2))
    net.initialize()
    net.optimize_for(x[:1])
    path = mx.contrib.onnx.export_model(*net.export(None), [(1, 2, 5, 5)], np.float32, tmp_path / "net.onnx")
    described = mx.contrib.onnx.get_model_metadata(path)
    assert described["input_tensor_data"] == [("data", (0, 2, 5, 5))]
    assert described["output_tensor_data"][0][1] == (0, 2)
    np.testing.assert_allclose(mx.contrib.onnx.import_to_gluon(path, ctx)(x).asnumpy(), net(x).asnumpy(), atol=1e-6)


@pytest.mark.parametrize(
    ("kind", "inputs", "attrs", "cause"),
    [
        ("DFT", [IMAGE], {}, "cannot be imported: DFT"),
        ("ScatterND", [ROWS, [[0]], (1, 3)], {"reduction": "mean"}, "ScatterND with reduction='mean'"),
        ("Relu", [ROWS], {"leak": 0.1}, "Relu with leak"),
        ("Cast", [ROWS], {"to": onnx.TensorProto.STRING}, "the type STRING"),
    ],
)
def test_what_is_lacking_is_named(tmp_path, kind, inputs, attrs, cause):
    with pytest.raises(NotImplementedError, match=rf"one\.onnx.*{cause}"):
        mx.contrib.onnx.import_model(saved(tmp_path / "one.onnx", kind, inputs, attrs=attrs))


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"\x3a\xff\x01a", "truncated"), (b"<html>", "HTML")])
def test_bad_files(tmp_path, content, cause):
    (tmp_path / "bad.onnx").write_bytes(content)
    with pytest.raises(mx.MXNetError, match=rf"bad\.onnx: .*{cause}"):
        mx.contrib.onnx.import_model(tmp_path / "bad.onnx")
