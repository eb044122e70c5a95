import numpy as np
import pytest
from numpy.testing import assert_allclose

from caffe2.python import brew, cnn, core, model_helper, optimizer, workspace
from caffe2.python.modeling.initializers import Initializer

OPTIMIZERS = {
    "sgd": ("sgd", {"policy": "step", "stepsize": 2, "gamma": 0.5}),
    "nesterov": ("sgd", {"momentum": 0.9, "max_gradient_norm": 0.5}),
    "momentum": ("sgd", {"momentum": 0.9, "nesterov": False, "sparse_dedup_aggregator": "sum"}),
    "adagrad": ("adagrad", {"allow_lr_injection": True, "epsilon": 0.1}),
    "row-wise": ("adagrad", {"rowWise": True, "epsilon": 0.1}),
    "adam": ("adam", {"epsilon": 0.01, "sparse_dedup_aggregator": "mean"}),
    "rms_prop": ("rms_prop", {"momentum": 0.5}),
    "lars": ("sgd", {"lars": 0.5}),
    "decayed": ("adagrad", {"weight_decay": 0.5, "epsilon": 0.1}),
}


def train(model, feeds, steps=3):
    """Train from parameters that NumPy draws, as the fills differ between implementations."""
    workspace.RunNetOnce(model.param_init_net)
    rng = np.random.RandomState(0)
    for param in model.params:
        workspace.FeedBlob(param, rng.uniform(-0.5, 0.5, workspace.FetchBlob(param).shape).astype("float32"))
    for name, value in feeds.items():
        workspace.FeedBlob(name, value)
    workspace.CreateNet(model.net)
    workspace.RunNet(model.net, steps)
    return {str(param): workspace.FetchBlob(param) for param in model.GetAllParams()}


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_optimizers_follow_the_originals_path(name, original, device):
    kind, settings = OPTIMIZERS[name]
    model, feeds = model_helper.ModelHelper("optimized"), {"i": np.int32([0, 2, 0]), "label": np.int32([1, 0, 1])}
    table = model.create_param("table", [3, 2], Initializer("GaussianFill"))
    rows = model.Gather([table, "i"], "rows", dense_gradient=name in ("rms_prop", "lars"))
    scores = rows if name == "row-wise" else brew.fc(model, rows, "fc", 2, 2)  # the original wants all to be sparse
    model.AddGradientOperators([model.SoftmaxWithLoss([scores, "label"], ["p", "loss"])[1]])
    if model.weights:
        optimizer.add_weight_decay(model, 0.1)
    getattr(optimizer, f"build_{kind}")(model, 0.1, **settings)
    original(train(model, feeds))


@pytest.mark.parametrize("shape", [[3], [3, 1]])
@pytest.mark.parametrize("sparse", [False, True])
def test_adagrad_decays_no_vector_that_a_program_fills_itself(shape, sparse, original):
    model = model_helper.ModelHelper("own")
    model.params.append(model.param_init_net.ConstantFill([], "w", shape=shape))
    model.AddGradientOperators([model.Gather(["w", "i"], "rows") if sparse else model.net.Sqr("w", "squares")])
    optimizer.build_adagrad(model, 0.1, weight_decay=2, epsilon=1.0)
    original(train(model, {"i": np.int32([0, 2])}))


@pytest.mark.parametrize("order", ["NCHW", "NHWC"])
def test_a_cnn_trains_as_in_the_original(order, original, device):
    model = model_helper.ModelHelper("cnn", arg_scope={"order": order})
    with core.NameScope("net"), brew.arg_scope([brew.conv, brew.group_conv, brew.max_pool], pad=1):
        x = brew.conv(model, core.BlobReference("x"), "stem", 2, 4, 3, no_bias=True)
        x = brew.relu(model, brew.spatial_bn(model, x, "bn", 4, is_test=False), "bn")
        y = brew.instance_norm(model, brew.group_conv(model, x, "group", 4, 4, [3, 3], group=2), "in", 4)
        x = brew.max_pool(model, brew.sum(model, [x, y], "joined"), "pool", kernel=3, stride=2)
        y = brew.lrn(model, brew.prelu(model, x, "prelu"), "lrn", size=3, alpha=0.1, beta=0.5)
        x = brew.conv_transpose(model, brew.concat(model, [x, y], "both"), "up", 8, 2, 2, stride=2)
        x = brew.dropout(model, brew.average_pool(model, x, "mean", global_pooling=True), "drop", ratio=0.0, is_test=0)
        x = brew.softmax(model, brew.fc(model, brew.tanh(model, x, "tanh"), "fc", 2, 3), "p")
        loss = model.LabelCrossEntropy([x, core.BlobReference("label")], "losses").AveragedLoss([], "loss")
    original([[op.type, list(op.input), list(op.output)] for op in model.net.Proto().op])
    original([list(map(str, blobs)) for blobs in (model.weights, model.biases)])
    model.AddGradientOperators([loss])
    optimizer.build_sgd(model, 0.5)
    x = np.random.RandomState(1).randn(2, 2, 4, 4).astype("float32")
    feeds = {"x": x if order == "NCHW" else x.transpose(0, 2, 3, 1), "label": np.int32([0, 2])}
    original(train(model, feeds), rtol=1e-3, atol=1e-4)


def test_parameters_that_share_a_gradient_take_the_same_step(device):
    model = model_helper.ModelHelper("shared")
    model.AddGradientOperators([model.Sum([model.create_param(x, [1], Initializer("ConstantFill")) for x in "ab"])])
    optimizer.build_sgd(model, 0.1, momentum=0.5, nesterov=False)
    workspace.RunNetOnce(model.GetCompleteNet())
    assert_allclose(workspace.FetchBlobs("ab"), [[-0.1], [-0.1]])


def test_a_predictor_net_is_cut_from_a_training_net():
    model = cnn.CNNModelHelper(name="old")
    scores = model.FC(
        model.Relu(model.Conv("x", "conv", 1, 2, 2), "conv"), "fc", 2, 2, bias_init=model.ConstantInit(1.0)
    )
    model.AddGradientOperators([model.SquaredL2Distance([scores, "target"])])
    net, params = model_helper.ExtractPredictorNet(model.net.Proto(), ["x"], [scores], renames={"x": "data"})
    assert [op.type for op in net.Proto().op] == ["Conv", "Relu", "FC"] and params == sorted(map(str, model.params))
    (result,) = workspace.Predictor(model.param_init_net, net).run([np.zeros((1, 1, 2, 2), "float32")])
    assert result.tolist() == [[1, 1]]


def test_other_layers_train_as_in_the_original(original, device):
    model = model_helper.ModelHelper("others")
    x = brew.spatial_gn(model, brew.conv_nd(model, "x", "conv", 2, 4, [2, 1]), "gn", 4, group=2)
    x = brew.elementwise_linear(model, model.Flatten(x, "flat"), "linear", 8)
    brew.iter(model, "count")
    model.AddGradientOperators([model.SoftmaxWithLoss([x, "label"], ["p", "loss"])[1]])
    brew.add_weight_decay(model, 0.1)
    optimizer.build_sgd(model, 0.1)
    feeds = {"x": np.random.RandomState(1).randn(2, 2, 2, 2).astype("float32"), "label": np.int32([0, 5])}
    original([train(model, feeds), workspace.FetchBlob("count")], rtol=1e-3, atol=1e-4)


def test_an_exported_model_predicts_as_the_trained_one():
    from caffe2.python.predictor import mobile_exporter

    model, x = model_helper.ModelHelper("mobile"), np.float32([[1, 2, 4]])
    y = brew.layer_norm(model, brew.fc(model, "x", "fc", 3, 4), "y", 4)[0]
    train(model, {"x": x}, steps=1)
    nets, expected = mobile_exporter.Export(workspace, model.net, model.params), workspace.FetchBlob(y)
    workspace.ResetWorkspace()
    assert_allclose(workspace.Predictor(*[net.SerializeToString() for net in nets]).run([x])[0], expected)
