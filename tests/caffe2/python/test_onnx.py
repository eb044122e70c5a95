"""Nets to ONNX, against ONNX Runtime, and back."""

import gc
import io
import zipfile

import numpy as np
import pytest
from numpy.testing import assert_allclose

from caffe2.python import core, workspace
from caffe2.python.onnx import backend, frontend, helper
from mixtape.system.extras import require

onnx = pytest.importorskip("onnx")
rng = np.random.RandomState(0)
X = rng.randn(2, 3, 5, 5).astype("f")
INFO = {"x": (onnx.TensorProto.FLOAT, X.shape)}


def convolutional():
    init, net = core.Net("init"), core.Net("predict")
    for name, shape in {"w": (4, 3, 3, 3), "b": (4,), "s": (4,), "fw": (2, 4), "fb": (2,)}.items():
        init.GivenTensorFill([], name, shape=shape, values=rng.randn(*shape))
    h = net.AffineChannel([net.Conv(["x", "w", "b"], "h", kernel=3), "s", "b"], "h").Relu([], "h")
    net.AddExternalOutput(net.FC([h.AveragePool([], "p", global_pooling=1), "fw", "fb"], "y"), h)
    return init.Proto(), net.Proto()


def quantized():
    init, net = core.Net("init"), core.Net("predict")
    init.Int8GivenTensorFill([], "w", shape=[2, 2, 2, 5], values=rng.bytes(40), Y_scale=2**-7, Y_zero_point=128)
    x = net.Int8Quantize("x", "q", Y_scale=2**-5, Y_zero_point=128)
    h = net.Int8ConvRelu([x, "w"], "h", kernel=2, order="NHWC", Y_scale=2**-4, Y_zero_point=0)
    net.AddExternalOutput(net.Int8Dequantize(h, "y"))
    return init.Proto(), net.Proto()


@pytest.mark.parametrize("make", [convolutional, quantized])
def test_there_and_back(make):
    nets = make()
    expected = helper.c2_native_run_net(*nets, {"x": X})[1]
    model = frontend.caffe2_net_to_onnx_model(*nets[::-1], INFO)
    onnx.checker.check_model(model)
    session, ready = require("onnxruntime", "onnx").InferenceSession(model.SerializeToString()), backend.prepare(model)
    init, net = backend.Caffe2Backend.onnx_graph_to_caffe2_net(model)
    predictor = workspace.Predictor(init.SerializeToString(), net.SerializeToString())
    again = frontend.caffe2_net_to_onnx_model(net, init, INFO)
    for found in session.run(None, {"x": X}), ready.run(X), predictor.run([X]), backend.run_model(again, [X]):
        for pair in zip(found, expected, strict=True):
            assert_allclose(*pair, rtol=1e-4, atol=1e-5)
    assert_allclose(ready.run({"x": X})["y"], expected.y, rtol=1e-4, atol=1e-5)
    workspace.RunNetOnce(init)
    workspace.FeedBlob("x", X)
    assert workspace.InferShapesAndTypes([net])[0]["y"] == list(expected.y.shape)


def test_an_input_without_a_description_is_named():
    with pytest.raises(ValueError, match="type and shape of x"):
        frontend.caffe2_net_to_onnx_model(*convolutional()[::-1])


def test_single_nodes_and_operators():
    (y,) = backend.run_node(onnx.helper.make_node("Reshape", ["x", "to"], ["y"]), [X, np.int64([0, -1])])
    assert y.shape == (2, 75)
    nodes, _ = frontend.Caffe2Frontend.caffe2_op_to_onnx_node(core.CreateOperator("Tanh", "x", "y"), {"x": [2]})
    assert nodes[0].op_type == "Tanh"


def test_weights_apart_from_the_model_and_a_freed_workspace():
    model = frontend.caffe2_net_to_onnx_model(*convolutional()[::-1], INFO)
    expected, content = backend.run_model(model, X), io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for tensor in model.graph.initializer:
            archive.writestr(tensor.name, tensor.raw_data)
            tensor.raw_data = b"__EXTERNAL"
        archive.writestr("__MODEL_PROTO", model.SerializeToString())
    assert_allclose(backend.prepare_zip_archive(content).run(X)[0], expected[0])
    gc.collect()
    assert not [name for name in workspace.Workspaces() if name.startswith("onnx")]
