import numpy as np
import pytest

from caffe2.proto import caffe2_pb2
from caffe2.python import brew, core, device_checker, model_helper, workspace

X = np.float32([[1, -2], [3, 4]])


def kind_of(blob):
    return caffe2_pb2.CUDA if workspace.FetchTorch(blob).is_cuda else caffe2_pb2.CPU


def test_blobs_are_fed_made_and_loaded_on_the_device(device):
    workspace.FeedBlob("x", X)
    net = core.Net("placed")
    net.Add(["x", net.GaussianFill([], "noise", shape=[2, 2], random_seed=1)], "y").EnsureCPUOutput([], "host")
    net.Save(["y"], [], db="y.db", db_type="minidb")
    net.Load([], ["loaded"], db="y.db", db_type="minidb", source_blob_names=["y"])
    workspace.RunNetOnce(net)
    assert {kind_of(blob) for blob in ("x", "noise", "y", "loaded")} == {device.device_type}
    assert kind_of("host") == caffe2_pb2.CPU
    np.testing.assert_allclose(workspace.FetchBlob("loaded"), X + workspace.FetchBlob("noise"))


@pytest.mark.parametrize("executor", ["simple", "dag"])
def test_python_operators_sit_between_others(device, executor):
    def double(inputs, outputs):
        outputs[0].feed(2 * inputs[-1].data)

    def add_one(inputs, outputs):
        outputs[0].data[...] += 1

    workspace.FeedBlob("x", X)
    net = core.Net("mixed")
    net.Proto().type, net.Proto().num_workers = executor, 2
    net.AddGradientOperators([net.Mul([net.Python(double, double)(net.Relu("x"), "twice"), "x"], "y")])
    net.Python(add_one)("y", "y").Negative([], "z")
    workspace.RunNetOnce(net)
    np.testing.assert_array_equal(workspace.FetchBlobs(["z", "x_grad"]), [-2 * X * X * (X > 0) - 1, 4 * X * (X > 0)])
    assert kind_of("z") == kind_of("x_grad") == device.device_type


def test_a_nets_device_is_its_operators_default(device):
    with core.scope.EmptyDeviceScope():
        net = core.Net("default")
        net.Dropout(net.ConstantFill([], "x", shape=[1000], value=1.0), ["y", "mask"], ratio=0.2, is_test=0)
    net.Proto().device_option.CopyFrom(device)
    workspace.RunNetOnce(net)
    assert kind_of("y") == device.device_type and set(workspace.FetchBlob("y").tolist()) == {0, 1.25}


def test_a_model_agrees_with_the_cpu(device):
    model = model_helper.ModelHelper("checked")
    x = brew.spatial_bn(model, brew.conv(model, "x", "conv", 1, 2, 2), "bn", 2, is_test=True)
    model.AddGradientOperators([brew.max_pool(model, x, "pool", kernel=2).SumSqrElements()])
    workspace.RunNetOnce(model.param_init_net)
    inputs = {name: workspace.FetchBlob(name) for name in model.GetAllParams()}
    inputs["x"] = np.random.randn(2, 1, 4, 4).astype("float32")
    assert device_checker.DeviceChecker(1e-3, [caffe2_pb2.DeviceOption(), device]).CheckNet(model.net, inputs)


def test_an_absent_gpu_is_named():
    absent = core.DeviceOption(caffe2_pb2.CUDA, workspace.NumGpuDevices())
    with pytest.raises(RuntimeError, match="there is no GPU"):
        workspace.FeedBlob("x", X, absent)
    with pytest.raises(RuntimeError, match=r"ConstantFill.*there is no GPU"):
        workspace.RunOperatorOnce(core.CreateOperator("ConstantFill", [], "x", device_option=absent))
