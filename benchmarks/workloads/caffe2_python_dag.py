"""A dag net of 20 small Python operators on 2 workers, in Caffe2."""

import numpy as np

from caffe2.python import core, workspace

ORIGINAL = "caffe2"


def double(inputs, outputs):
    outputs[0].reshape(inputs[0].shape)
    outputs[0].data[...] = 2 * inputs[0].data


def prepare():
    net = core.Net("fan")
    for branch in range(20):
        net.Python(double)(["x"], [f"y{branch}"])
    net.Proto().type = "dag"
    net.Proto().num_workers = 2
    workspace.FeedBlob("x", np.ones((4, 4), "float32"))
    workspace.CreateNet(net)
    return lambda: workspace.RunNet(net)
