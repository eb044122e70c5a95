"""Imported ONNX models give what ONNX Runtime gives."""

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import helper, numpy_helper

import mxnet as mx
from mxnet.contrib.onnx._operators import _UNARY, OPERATORS

IMAGE, ROWS = (2, 4, 7, 6), (2, 3)
CASES = []


def case(kinds, *inputs, opset=18, outputs=1, **attrs):
    """A tuple is the shape of an input to feed, and anything else a constant."""
    CASES.extend(pytest.param(kind, inputs, opset, outputs, attrs, id=kind) for kind in kinds.split())


def weight(*shape):
    return np.random.RandomState(len(shape)).uniform(0.1, 1, shape).astype("float32")


case(" ".join(sorted(_UNARY.keys() - {"Not"})), ROWS)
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


def saved(path, kind, inputs, opset=18, outputs=1, attrs=None):
    names = ["" if x is None else f"x{number}" for number, x in enumerate(inputs)]
    fed = [helper.make_tensor_value_info(name, 1, x) for name, x in zip(names, inputs) if isinstance(x, tuple)]
    stored = [numpy_helper.from_array(np.array(x), n) for n, x in zip(names, inputs) if n and not isinstance(x, tuple)]
    node = helper.make_node(kind, names, [f"y{number}" for number in range(outputs)], **(attrs or {}))
    graph = helper.make_graph([node], "one", fed, [onnx.ValueInfoProto(name=name) for name in node.output], stored)
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)], ir_version=10), path)
    return path


def test_every_operator_has_a_case():
    assert {each.values[0] for each in CASES} == set(OPERATORS)


@pytest.mark.parametrize(("kind", "inputs", "opset", "outputs", "attrs"), CASES)
def test_operator(tmp_path, kind, inputs, opset, outputs, attrs):
    path = saved(tmp_path / "one.onnx", kind, inputs, opset, outputs, attrs)
    low = 0.1 if kind in ("Log", "Sqrt", "ReduceLogSum") else -1
    feed = {f"x{n}": np.random.uniform(low, 1, x).astype("float32") for n, x in enumerate(inputs) if type(x) is tuple}
    sym, args, states = mx.contrib.onnx.import_model(path)
    results = sym.bind(mx.cpu(), args | {k: mx.nd.array(x) for k, x in feed.items()}, aux_states=states).forward()
    for result, wanted in zip(results, onnxruntime.InferenceSession(path).run(None, feed), strict=True):
        np.testing.assert_allclose(result.asnumpy(), wanted, 1e-4, 1e-5, strict=True)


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
        ("Det", [(2, 2)], {}, "cannot be imported: Det"),
        ("DepthToSpace", [IMAGE], {"blocksize": 2, "mode": "CRD"}, "DepthToSpace with mode='CRD'"),
        ("ConvTranspose", [IMAGE, weight(4, 1, 2, 2)], {"output_shape": [8, 7]}, "ConvTranspose with output_shape"),
        ("Clip", [ROWS, ()], {}, "min computed when the model runs"),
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
