import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from caffe2.python import core, utils, workspace

DTYPES = ["float16", "float32", "float64", "bool", "uint8", "int8", "uint16", "int16", "int32", "int64"]


def run(*args, **kwargs):
    return workspace.RunOperatorOnce(core.CreateOperator(*args, **kwargs))


@pytest.mark.parametrize("dtype", DTYPES)
def test_blobs_keep_their_type_through_feeding_and_serializing(dtype, original):
    x = np.arange(6).reshape(2, 3).astype(dtype)[:, ::-1]
    workspace.FeedBlob("x", x)
    original(workspace.SerializeBlob("x"))
    workspace.DeserializeBlob("y", workspace.SerializeBlob("x"))
    assert workspace.FetchBlob("y").dtype == dtype
    assert_array_equal(workspace.FetchBlob("y"), x)


def test_strings_and_empty_blobs(original):
    workspace.FeedBlob("text", "hé")
    workspace.blobs["words"] = np.array(["a", "bc"])
    workspace.CreateBlob("empty")
    original([workspace.FetchBlob("text"), workspace.blobs["words"].tolist(), workspace.FetchBlob("empty")])
    original(workspace.Blobs())


def test_feeding_a_tensor_message():
    workspace.FeedBlob("x", utils.NumpyArrayToCaffe2Tensor(np.int64([[1, 2]])))
    assert workspace.FetchBlob("x").tolist() == [[1, 2]]


def test_a_refused_value_leaves_no_blob():
    with pytest.raises(RuntimeError, match="'x' with list"):
        workspace.FeedBlob("x", [1.0])
    with pytest.raises(RuntimeError, match="Can't find blob: x"):
        workspace.FetchBlob("x")


def test_named_and_child_workspaces():
    workspace.FeedBlob("x", np.float32([1]))
    with pytest.raises(KeyError), workspace.WorkspaceGuard("other"):
        assert not workspace.HasBlob("x")
        raise KeyError
    assert workspace.CurrentWorkspace() == "default"
    with pytest.raises(RuntimeError, match="create_if_missing"):
        workspace.SwitchWorkspace("nowhere")
    child = workspace.C.Workspace(workspace.C.Workspace.current)
    child.run(core.CreateOperator("Scale", "x", "x", scale=3.0))
    child.run(core.CreateOperator("Copy", "x", "y"))
    assert list(child.blobs) == ["y"] and not workspace.HasBlob("y") and workspace.FetchBlob("x") == 3


def test_nets_are_created_once_and_run_by_name():
    net = core.Net("count")
    net.Iter("i", "i")
    workspace.FeedBlob("i", np.int64([0]))
    workspace.CreateNet(net.Proto().SerializeToString())
    with pytest.raises(RuntimeError, match="overwrite=True"):
        workspace.CreateNet(net)
    workspace.RunNet(net.Name(), 3)
    assert workspace.FetchBlob("i") == 3
    assert len(workspace.BenchmarkNet(net.Name(), 1, 2, True)) == 2
    workspace.ResetBlob("i")
    failing = core.Net("failing")
    failing.Relu("i", "y")
    workspace.CreateNet(failing)
    assert workspace.RunNet(failing, allow_fail=True) is False


@pytest.mark.parametrize(
    ("kind", "inputs", "args", "message"),
    [
        ("Rellu", ["x"], {}, "'Rellu'.*Did you mean 'Relu'"),
        ("Relu", ["x", "x"], {}, "Relu.*number of inputs must be 1"),
        ("Relu", ["absent"], {}, "non-existing input blob: absent"),
        ("Scale", ["x"], {"scale": "big"}, "scale must be float"),
        ("MaxPool", ["x"], {"kernel": 2, "stride": 0}, "MaxPool.*stride must be at least 1"),
        ("FC", ["x", "x", "x"], {}, r"FC\(x, x, x\).*float32\[2, 3\]"),
        ("Gather", ["x", "i"], {}, "index 7 is out of range for 2"),
        ("LabelCrossEntropy", ["x", "i"], {}, "label 7 is out of range for 3"),
        ("Add", ["x", "i"], {}, "one dtype"),
        ("ScatterAssign", ["x", "i", "x"], {}, "in place"),
        ("Relu", ["x"], {"device_option": core.DeviceOption(1, 99)}, "no GPU 99"),
    ],
)
def test_errors_name_the_operator_and_the_cause(kind, inputs, args, message):
    workspace.FeedBlob("x", np.ones((2, 3), "float32"))
    workspace.FeedBlob("i", np.int32([0, 7]))
    with pytest.raises(RuntimeError, match=message):
        run(kind, inputs, "y", **args)


@pytest.mark.parametrize("kind", ["Copy", "Flatten", "Transpose", "Sum", "StopGradient", "Split", "NCHW2NHWC"])
def test_an_output_never_shares_memory_with_another_blob(kind):
    workspace.FeedBlob("x", np.ones((2, 2, 2), "float32"))
    run(kind, "x", "y")
    workspace.C.Workspace.current.blobs["x"].tensor().data[...] = 5
    assert (workspace.FetchBlob("y") == 1).all()


def test_random_operators_follow_their_distributions_and_seeds():
    deviations = {"UniformFill": 12**-0.5, "GaussianFill": 1, "XavierFill": 200**-0.5, "MSRAFill": (2 / 400) ** 0.5}
    for kind, deviation in {**deviations, "UniformIntFill": 0.5}.items():
        for name, seed in zip("abc", (1, 1, 2)):
            run(kind, [], name, shape=[100, 50, 4], random_seed=seed)
        a, b, c = workspace.FetchBlobs("abc")
        assert a.std() == pytest.approx(deviation, rel=0.03) and (a == b).all() and (a != c).any()
    run("ConstantFill", [], "x", shape=[10000], value=1.0)
    run("Dropout", "x", ["y", "mask"], ratio=0.25, is_test=0, random_seed=0)
    y, mask = workspace.FetchBlobs(["y", "mask"])
    assert mask.mean() == pytest.approx(0.75, abs=0.02) and np.allclose(y, mask / 0.75)


def test_shapes_and_types_are_inferred(original):
    net = core.Net("shapes")
    net.Conv(["x", "w"], "c", kernel=3).MaxPool([], "p", kernel=2, stride=2).Flatten([], "f").Cast([], "i", to=2)
    net.SparseLengthsSum(["f", "indices", "lengths"], "bags")
    shapes = {"x": [2, 1, 8, 8], "w": [4, 1, 3, 3], "indices": [5], "lengths": [3]}
    types = {"x": 1, "w": 1, "indices": 10, "lengths": 2}
    original(workspace.InferShapesAndTypes([net], shapes, blob_types=types))


def test_inference_runs_no_python_and_changes_no_blob():
    workspace.FeedBlob("x", np.float32([1, 2]))
    net = core.Net("effects")
    net.WeightedSum(["x", net.Const([1.0], "one"), "x", "one"], "x")
    net.Python(lambda inputs, outputs: 1 / 0)("x", "y").Relu([], "z")
    assert workspace.InferShapesAndTypes([net])[0] == {"x": [2], "one": [1]}
    assert workspace.FetchBlob("x").tolist() == [1, 2]


def test_predictors_keep_to_themselves():
    def predictor(value):
        init, net = core.Net("init"), core.Net("predict")
        init.Const([value], "w")
        net.AddExternalOutput(net.Mul(["x", "w"], "y"))
        return workspace.Predictor(init.Proto(), net.Proto().SerializeToString())

    double, triple, x = predictor(2.0), predictor(3.0), np.float32([1])
    assert double.run([x])[0] == 2 and triple.run({"x": x})[0] == 3 and not workspace.Blobs()


def test_caffe2_trains_without_mxnet_dynamo_or_sympy():
    program = """
import sys
from caffe2.python import brew, model_helper, optimizer, workspace
model = model_helper.ModelHelper()
x = brew.conv(model, model.param_init_net.XavierFill([], "x", shape=[2, 1, 4, 4]), "c", 1, 2, 3)
model.AddGradientOperators([brew.fc(model, brew.average_pool(model, x, "p", kernel=2), "f", 2, 1).Sin()])
optimizer.build_adam(model, 0.1)
workspace.RunNetOnce(model.GetCompleteNet())
assert not {"mxnet", "sympy", "torch._dynamo"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", program], check=True)
