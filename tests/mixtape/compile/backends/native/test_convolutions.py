"""Native convolutions of random shapes, and their gradients, against PyTorch's in float64."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal

from mixtape.compile.backends.native import convolutions
from mixtape.compile.backends.native.convolutions import Convolver
from mixtape.compile.backends.native.winograd import Winograd
from mxnet import autograd, gluon, nd


def block(operator="Convolution", **settings):
    def layer(F, x, weight, bias, skip):
        return F.relu(getattr(F, operator)(x, weight, bias, no_bias=False, **settings) + skip)

    net = gluon.nn.HybridLambda(layer)
    net.hybridize()
    return net


def check(rng, shape, filters, kernel, stride, pad, dilate, groups, adj=None):
    sides = (filters, shape[1] // groups) if adj is None else (shape[1], filters // groups)
    values = [rng.standard_normal(each) for each in (shape, (*sides, *kernel), (filters,))]
    values[1] /= (values[1].size / filters) ** 0.5
    exact = [torch.tensor(value, requires_grad=True) for value in values]
    if adj is None:
        plain, settings = getattr(torch, f"conv{len(kernel)}d")(*exact, stride, pad, dilate, groups), {}
    else:
        plain = getattr(torch, f"conv_transpose{len(kernel)}d")(*exact, stride, pad, adj, groups, dilate)
        settings = {"operator": "Deconvolution", "adj": adj}
    # Far from relu's corner, where rounding would choose the gradient.
    skip = np.where(rng.rand(*plain.shape) < 0.7, 8.0, -8.0)
    head = rng.standard_normal(plain.shape)
    expected = (plain + torch.tensor(skip)).relu()
    expected.backward(torch.tensor(head))
    net = block(kernel=kernel, stride=stride, pad=pad, dilate=dilate, num_filter=filters, num_group=groups, **settings)
    arrays = list(map(nd.array, values))
    for array in arrays:
        array.attach_grad()
    with autograd.record():
        result = net(*arrays, nd.array(skip))
    result.backward(nd.array(head))
    for ours, theirs in zip([result, *[x.grad for x in arrays]], [expected.detach(), *[x.grad for x in exact]]):
        assert_allclose(ours.asnumpy(), theirs, atol=1e-5 * max(theirs.abs().max().item(), 1))


@pytest.mark.parametrize("seed", range(40))
def test_any_geometry(seed, native, request):
    rng = np.random.RandomState(seed)
    if seed % 3 == 0:
        request.getfixturevalue("as_if_large")
    kernel, stride, pad, dilate = (
        tuple(rng.choice(each, 1 + (seed % 5 > 0)).tolist())
        for each in ([1, 2, 3, 5], [1, 1, 2, 3], [0, 0, 1, 3], [1, 1, 2])
    )
    groups, inputs, outputs = [(1, 1, 10), (1, 3, 17), (1, 20, 40), (3, 4, 9), (19, 1, 1), (4, 1, 2), (1, 33, 1)][
        seed % 7
    ]
    space = [max((k - 1) * d + 1 - 2 * p, 1) + rng.randint(9) for k, d, p in zip(kernel, dilate, pad)]
    geometry, adj = (kernel, stride, pad, dilate, groups), None
    if seed % 4 == 1:  # transposed
        space, adj = [size + 2 * margin for size, margin in zip(space, pad)], tuple(map(int, rng.randint(stride)))
        inputs, outputs = outputs, inputs
    check(rng, (rng.randint(1, 4), groups * inputs, *space), groups * outputs, *geometry, adj)
    assert native == [True, True]


@pytest.mark.parametrize(
    ("shape", "stride", "dilate"), [((2, 20, 5, 7), (1, 1), (1, 1)), ((1, 6, 8, 7), (2, 2), (2, 1))]
)
def test_a_small_images_gradient_by_rows_of_taps(shape, stride, dilate, native, monkeypatch):
    calls, by_rows = [], Convolver._spread_rows
    monkeypatch.setattr(Convolver, "_spread_rows", lambda *args: calls.append(1) or by_rows(*args))
    monkeypatch.setattr(convolutions, "lanes", lambda dtype: 16)
    check(np.random.RandomState(0), shape, 33, (3, 5), stride, (0, 0), dilate, 1)
    assert calls and native == [True, True]


@pytest.mark.parametrize("seed", range(5))
def test_volumes(seed, native):
    rng = np.random.RandomState(seed)
    choices = [1, 2, 3, 3], [1, 1, 2], [0, 1, 2], [1, 1, 2]
    kernel, stride, pad, dilate = (tuple(rng.choice(each, 3).tolist()) for each in choices)
    space = [max((k - 1) * d + 1 - 2 * p, 1) + rng.randint(5) for k, d, p in zip(kernel, dilate, pad)]
    check(rng, (1 + seed % 2, [1, 3, 18][seed % 3], *space), 17, kernel, stride, pad, dilate, 1)
    assert native == [True, True]


def test_volumes_along_time_alone(native):
    check(np.random.RandomState(0), (2, 18, 7, 3, 4), 17, (3, 1, 1), (2, 1, 1), (1, 0, 0), (1, 1, 1), 1)
    assert native == [True, True]


@pytest.mark.parametrize(("stride", "dilate"), [((1, 1), (12, 3)), ((2, 3), (4, 6))])
def test_filters_that_mostly_meet_padding(stride, dilate, native):
    check(np.random.RandomState(0), (2, 64, 9, 10), 70, (3, 3), stride, dilate, dilate, 1)
    assert native == [True, True]


@pytest.mark.parametrize(("stride", "dilate"), [((1, 1), (1, 1)), ((2, 1), (1, 2))])
def test_a_small_image_with_no_padding(stride, dilate, native):
    check(np.random.RandomState(0), (3, 20, 9, 12), 50, (5, 4), stride, (0, 0), dilate, 1)
    assert native == [True, True]


@pytest.fixture(params=[2, 4])
def winograd(request, monkeypatch):
    monkeypatch.setattr(Winograd, "side", lambda *_: request.param)


@pytest.mark.parametrize(
    ("shape", "filters", "pad"),
    [
        ((2, 64, 8, 8), 32, (1, 1)),
        ((3, 19, 7, 13), 43, (0, 1)),
        ((1, 8, 1, 2), 8, (1, 3)),
        ((2, 256, 14, 9), 100, (2, 0)),
    ],
)
def test_winograd(shape, filters, pad, native, winograd):
    check(np.random.RandomState(0), shape, filters, (3, 3), (1, 1), pad, (1, 1), 1)
    assert native == [True, True]


@pytest.mark.parametrize(("pad", "dilate"), [((2, 2), (2, 2)), ((0, 4), (1, 3))])
def test_winograd_with_dilation(pad, dilate, native, winograd):
    check(np.random.RandomState(0), (2, 19, 9, 11), 20, (3, 3), (1, 1), pad, dilate, 1)
    assert native == [True, True]


@pytest.mark.parametrize(("channels", "size", "aligns"), [(3, (11, 4), True), (17, (3, 13), False), (16, (1, 1), True)])
def test_bilinear_resizing(channels, size, aligns, native):
    def layers(F, x, weight):
        x = F.Convolution(x, weight, kernel=(1, 1), num_filter=channels, no_bias=True)
        return F.contrib.BilinearResize2D(x, height=size[0], width=size[1], align_corners=aligns)

    net, weight = gluon.nn.HybridLambda(layers), nd.random.normal(shape=(channels, 2, 1, 1))
    x, head, found = nd.random.normal(shape=(2, 2, 5, 7)), nd.random.normal(shape=(2, channels, *size)), []
    x.attach_grad()
    for active in (False, True):
        net.hybridize(active)
        with autograd.record():
            y = net(x, weight)
        y.backward(head)
        found.append((y.asnumpy(), x.grad.asnumpy()))
    for ours, eager in zip(*found):
        assert_allclose(ours, eager, atol=1e-4)
    x[0, 0, 2, 2] = np.nan
    with autograd.record():
        assert_array_equal(np.isnan(net(x, weight).asnumpy()), np.isnan(layers(nd, x, weight).asnumpy()))
    assert native == [True, True, False]


@pytest.mark.parametrize("odd", [np.nan, np.inf])
def test_winograd_spreads_no_value_that_is_not_finite(odd, native, winograd):
    net, x = block(kernel=(3, 3), pad=(1, 1), num_filter=8), nd.ones((1, 8, 12, 12))
    others = nd.ones((8, 8, 3, 3)), nd.ones(8), nd.ones((1, 8, 12, 12))
    net(x, *others)
    x[0, 3, 5, 6] = odd
    assert (~np.isfinite(net(x, *others).asnumpy())).sum() == 8 * 9
    assert native == [True, False]


@pytest.mark.parametrize(("size", "gap"), [(20, 1), (64, 3), (64, 5)], ids=["padded", "tap by tap", "unused taps"])
def test_an_infinite_weight_meets_padding_as_in_eager_code(size, gap, native):
    def layer(F, x, weight):
        settings = {"kernel": (3, 3), "pad": (gap, gap), "dilate": (gap, gap), "stride": (2, 2)}
        return F.Convolution(x, weight, num_filter=size, no_bias=True, **settings)

    net, x, weight = gluon.nn.HybridLambda(layer), nd.ones((1, size, 5, 5)), nd.ones((size, size, 3, 3))
    net.hybridize()
    weight[3, 2, 0, 0] = np.inf
    weight.attach_grad()
    with autograd.record():
        assert_array_equal(net(x, weight).asnumpy(), layer(nd, x, weight).asnumpy())
    assert native == [False]


@pytest.mark.parametrize("seed", range(6))
def test_max_pooling_breaks_ties_as_eager_code_does(seed, native, as_if_large):
    rng = np.random.RandomState(seed)
    kernel, stride = rng.randint(2, 5, 2).tolist(), rng.randint(1, 4, 2).tolist()
    settings = {"pad": (seed % 2, 1), "pooling_convention": "full" if seed % 3 else "valid"}

    def layer(F, x):
        return F.Pooling(x, kernel=kernel, stride=stride, pool_type="max", **settings)

    net, x = gluon.nn.HybridLambda(layer), nd.array(rng.choice([0, 1, 1, 2, -np.inf] * 9 + [np.nan], (3, 19, 7, 9)))
    x.attach_grad()
    found = []
    for active in (False, True):
        net.hybridize(active)
        with autograd.record():
            y = net(x)
        y.backward(nd.arange(y.size).reshape(y.shape))
        found.append((y.asnumpy(), x.grad.asnumpy()))
    for ours, eager in zip(*found):
        assert_array_equal(ours, eager)
    assert native == [True, True]


def test_a_whole_network_follows_its_weights(native):
    net, x = gluon.model_zoo.vision.mobilenet_v2_0_25(classes=7), nd.random.normal(shape=(1, 3, 40, 33))
    net.initialize("xavier")
    with autograd.train_mode():
        net(nd.random.normal(shape=(4, 3, 40, 33)))
    weight = next(iter(net.collect_params().values()))
    first = net(x).asnumpy()
    weight.set_data(weight.data() * -2)
    second = net(x).asnumpy()
    net.hybridize()
    assert_allclose(net(x).asnumpy(), second, atol=1e-5 * np.abs(second).max())
    weight.set_data(weight.data() / -2)
    assert_allclose(net(x).asnumpy(), first, atol=1e-5 * np.abs(first).max())
    net(x)
    assert native == [True] * 5  # the work on the weights twice, and three calls


def test_other_widths_of_vectors(native, other_vectors):
    rng = np.random.RandomState(0)
    check(rng, (4, 40, 13, 12), 70, (3, 3), (1, 1), (1, 1), (1, 1), 1)
    check(rng, (2, 21, 9, 8), 37, (3, 2), (2, 1), (1, 0), (1, 1), 1)
    check(rng, (2, 35, 9, 8), 35, (3, 3), (2, 2), (1, 1), (1, 1), 35)
    assert native == [True] * 6


def test_images_pass_between_regions_and_out_with_their_channels_last(native):
    def layers(F, x, weight):
        first = F.Convolution(F.tanh(x) * 2, weight, kernel=(1, 1), num_filter=3, no_bias=True)
        second = F.contrib.box_nms(F.relu(first) + 1, coord_start=1, score_index=0)
        return first, F.tanh(first * second) + 1

    net, arrays = gluon.nn.HybridLambda(layers), [nd.random.normal(shape=x) for x in ((2, 3, 4, 5), (3, 3, 1, 1))]
    expected = net(*arrays)
    net.hybridize()
    for ours, theirs in zip(net(*arrays), expected):
        assert_allclose(ours.asnumpy(), theirs.asnumpy(), atol=1e-5)
    assert native == [True, True]


def test_a_weights_gradient_over_many_rows(native):
    rng = np.random.RandomState(0)
    x, weight, head = rng.randn(700, 8), rng.randn(400, 8), rng.randn(700, 400)
    net = gluon.nn.HybridLambda(lambda F, x, w: F.FullyConnected(x * 2, w, num_hidden=400, no_bias=True) + 1)
    net.hybridize()
    (trained := nd.array(weight)).attach_grad()
    with autograd.record():
        result = net(nd.array(x), trained)
    result.backward(nd.array(head))
    assert_allclose(trained.grad.asnumpy(), head.T @ x * 2, atol=1e-3)
    assert native == [True, True]


@pytest.mark.parametrize("layout", ["NHWC", "NCDHW"])
def test_windows_that_meet_only_padding_give_the_bias(layout, native):
    axes, is_last = len(layout) - 2, layout == "NHWC"
    geometry = {"kernel": (4, 1, 1), "stride": (1, 2, 3), "pad": (1, 1, 4), "dilate": (1, 1, 3)}
    settings = {name: sizes[-axes:] for name, sizes in geometry.items()}
    net = gluon.nn.HybridLambda(lambda F, *inputs: F.Convolution(*inputs, num_filter=4, layout=layout, **settings))
    shapes = [(3, 5, 1, 4), (4, 1, 1, 4)] if is_last else [(1, 1, 4, 5, 1), (4, 1, 4, 1, 1)]
    for active in (False, True):
        net.hybridize(active)
        y = net(*map(nd.ones, shapes), nd.arange(4)).asnumpy()
        assert y.size and (np.moveaxis(y, layout.index("C"), -1) == np.arange(4)).all()
