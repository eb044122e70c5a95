"""The ends of a style transfer net, which become one graph with its layers."""

import numpy as np

from caffe2.python import core, workspace


def test_a_hot_net_gives_what_its_operators_give():
    rng, net = np.random.RandomState(0), core.Net("stylizer")
    for name, shape in {"mean": 3, "w": (3, 3, 3, 3), "b": 3, "scale": 3}.items():
        workspace.FeedBlob(name, rng.uniform(0, 0.5, shape).astype("f"))
    workspace.FeedBlob("image", rng.randint(0, 256, (1, 9, 12, 4)).astype("u1"))
    x = net.PackedInt8BGRANHWCToNCHWCStylizerPreprocess(["image", "mean"], "x", noise_size=7)
    x = x.AveragePool([], "pooled", kernel=2, stride=2).PadImage([], "padded", pads=[2, 1, 0, 3], mode="reflect")
    x = net.AffineChannel([net.ConvTranspose([x, "w", "b"], "large", kernel=3, stride=2), "scale", "b"], "y")
    net.AddExternalOutput(x, net.BRGNCHWCToPackedInt8BGRAStylizerDeprocess([x, "mean"], "styled"))
    workspace.RunNetOnce(net)
    y, styled, noisy = workspace.FetchBlobs(["y", "styled", "x"])
    noise = noisy.transpose(0, 2, 3, 1) - workspace.FetchBlob("image")[..., :3] + workspace.FetchBlob("mean")
    np.testing.assert_allclose(noise.ravel()[7:], noise.ravel()[:-7], atol=1e-4)
    assert noise.std() > 3
    workspace.CreateNet(net)
    workspace.RunNet(net, 80)
    np.testing.assert_allclose(workspace.FetchBlob("y"), y, rtol=1e-4, atol=1e-4)
    np.testing.assert_allclose(workspace.FetchBlob("styled"), styled.astype("i"), atol=1)
