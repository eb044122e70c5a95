"""One training step of LeNet on a batch of 64, in Caffe2."""

import numpy as np

from caffe2.python import brew, model_helper, optimizer, workspace

ORIGINAL = "caffe2"


def prepare():
    model = model_helper.ModelHelper(name="lenet")
    x = brew.conv(model, "data", "conv1", dim_in=1, dim_out=20, kernel=5)
    x = brew.max_pool(model, x, "pool1", kernel=2, stride=2)
    x = brew.conv(model, x, "conv2", dim_in=20, dim_out=50, kernel=5)
    x = brew.max_pool(model, x, "pool2", kernel=2, stride=2)
    x = brew.relu(model, brew.fc(model, x, "fc3", dim_in=50 * 4 * 4, dim_out=500), "fc3")
    x = brew.fc(model, x, "scores", dim_in=500, dim_out=10)
    _, loss = model.SoftmaxWithLoss([x, "label"], ["probabilities", "loss"])
    model.AddGradientOperators([loss])
    optimizer.build_sgd(model, base_learning_rate=0.01)

    rng = np.random.RandomState(0)
    workspace.FeedBlob("data", rng.rand(64, 1, 28, 28).astype("float32"))
    workspace.FeedBlob("label", rng.randint(0, 10, 64).astype("int32"))
    workspace.RunNetOnce(model.param_init_net)
    workspace.CreateNet(model.net)
    return lambda: workspace.RunNet(model.net)
