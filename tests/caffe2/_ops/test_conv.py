"""The special ways of convolutions and pooling, against the usual ones."""

import numpy as np
import pytest
from caffe2_cases import run

from caffe2._ops import conv, pool
from caffe2.python import core, workspace


@pytest.mark.parametrize(
    ("kernel", "args"),
    [
        ((1, 1), {}),
        ((1, 1), {"stride": 2, "no_gradient_to_input": 1}),
        ((3, 2), {"pad": 1, "stride_h": 2, "stride_w": 1}),
        ((2, 2), {"pads": [0, 1, 2, 0], "dilation": 2}),
        ((3, 3), {"legacy_pad": 2, "stride": 2}),
    ],
)
def test_products_give_what_the_kernel_does(monkeypatch, kernel, args):
    rng, net, found = np.random.RandomState(0), core.Net("small"), []
    net.AddGradientOperators([net.Conv(["x", "w", "b"], "y", kernels=kernel, **args).Tanh([], "z")])
    for name, shape in {"x": (2, 3, 4, 5), "w": (80, 3, *kernel), "b": (80,)}.items():
        workspace.FeedBlob(name, rng.uniform(-1, 1, shape).astype("float32"))
    workspace.RunNetOnce(net)
    expected, patches = {name: workspace.FetchBlob(name) for name in workspace.Blobs()}, conv._patches
    monkeypatch.setattr(conv, "_MANY_WEIGHTS", 0)
    monkeypatch.setattr(conv, "_patches", lambda *args: found.append(1) or patches(*args))
    workspace.CreateNet(net)
    for _ in range(3):
        workspace.RunNet(net)
        for name, value in expected.items():
            np.testing.assert_allclose(workspace.FetchBlob(name), value, 1e-4, 1e-4, err_msg=name, strict=True)
    assert len(found) >= 6


def test_an_adj_of_a_whole_stride_undoes_as_much_padding():
    rng, found = np.random.RandomState(0), []
    for name, shape in {"x": (1, 2, 3, 2), "w": (2, 3, 3, 3), "b": (3,)}.items():
        workspace.FeedBlob(name, rng.uniform(-1, 1, shape).astype("float32"))
    for args in ({"adj": 2, "pad": 2}, {"pads": [2, 2, 0, 0]}):
        net = core.Net("transposed")
        grads = net.AddGradientOperators([net.ConvTranspose(list("xwb"), "y", kernel=3, stride=2, **args).Tanh()])
        workspace.RunNetOnce(net)
        found.append(workspace.FetchBlobs(["y", *map(grads.get, "xwb")]))
    for pair in zip(*found):
        np.testing.assert_allclose(*pair, 1e-5, 1e-6, strict=True)


@pytest.mark.parametrize(
    ("shape", "args"),
    [
        ((2, 3, 4, 6), {"kernels": [2, 3], "strides": [2, 3]}),
        ((2, 4, 3, 2), {"kernel": 2, "stride": 2, "pads": [0, 1, 0, 0], "order": "NHWC"}),
        ((1, 2, 2, 4, 2), {"kernels": [2] * 3, "strides": [2] * 3}),
    ],
)
def test_pooled_tiles_get_the_gradient_of_any_windows(monkeypatch, shape, args):
    workspace.FeedBlob("x", np.random.RandomState(0).randint(3, size=shape).astype("float32"))  # with ties
    net, by_tiles, found = core.Net("tiles"), pool._by_tiles, []
    net.AddGradientOperators([net.MaxPool("x", "y", **args).Tanh()])
    workspace.RunNetOnce(net)
    expected = workspace.FetchBlob("x_grad")
    monkeypatch.setattr(pool, "is_recorded", lambda: True)
    monkeypatch.setattr(pool, "_by_tiles", lambda *args: found.append(1) or by_tiles(*args))
    workspace.RunNetOnce(net)
    np.testing.assert_array_equal(workspace.FetchBlob("x_grad"), expected, strict=True)
    assert found


def test_same_padding_allows_for_dilation():
    x, weight = np.float32(range(25)).reshape(1, 1, 5, 5), np.ones((1, 1, 3, 3), "f")
    same, padded = (run("Conv", x, weight, kernel=3, dilation=2, **args)[0] for args in ({"legacy_pad": 2}, {"pad": 2}))
    np.testing.assert_array_equal(same, padded)
