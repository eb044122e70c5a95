import numpy as np
import pytest
import torch

from mixtape.kernels import int8
from mixtape.kernels.int8 import Filters, Geometry, Layer, Operand
from mxnet import nd


def draw(rng, dtype, *shape):
    """Mostly extreme levels, whose pairs of products pass 16 bits."""
    ends = torch.iinfo(dtype)
    return torch.tensor(rng.choice([ends.max, ends.max, ends.max - 3, ends.min + 1, 1], shape), dtype=dtype)


def with_range(levels):
    top = float(torch.iinfo(levels.dtype).max)
    return levels, torch.tensor([-top * levels.dtype.is_signed]), torch.tensor([top])


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="PyTorch has no oneDNN here")
def test_the_kernels_are_in_use():
    assert int8.pair_limit() in (128, 256)


@pytest.mark.parametrize("seed", range(24))
def test_sums_are_exact_for_any_geometry(seed):
    rng = np.random.RandomState(seed)
    dims, groups, size = [2, 2, 1, 3][seed % 4], int(rng.choice([1, 1, 2, 16])), int(rng.choice([1, 3]))
    channels, count = rng.choice([1, 2, 3, 6, 8, 20] if groups < 16 else [1], 2).tolist()
    stride, pad, dilate = (tuple(rng.randint(low, 3, dims).tolist()) for low in (1, 0, 1))
    weight = draw(rng, torch.int8, count * groups, channels, *[size] * dims)
    filters = Filters(weight, torch.ones(len(weight)), window := Geometry(stride, pad, dilate, groups))
    if seed % 3:  # large weights in every pairing but that of neighbours
        weight = torch.tensor(rng.choice([1, 127], weight.shape), dtype=torch.int8)
        weight[:, 1::2] = 128 - weight[:, :-1:2].int()
        weight = weight // 2 + 1 if channels % 2 else weight
        filters = Filters(weight, torch.ones(len(weight)), window)
        assert filters.suit_kernels == (int8.pair_limit() is not None)
    for dtype, side in ((torch.uint8, 5), (torch.int8, 6), (torch.uint8, 9), (torch.int8, 11)):
        data = draw(rng, dtype, 1 + side % 2, channels * groups, *[side] * dims)
        wanted = torch.convolution(data.float(), weight.float(), None, stride, pad, dilate, False, [0] * dims, groups)
        assert torch.equal(filters.floats(Operand(data, 1.0), None), wanted)


@pytest.mark.parametrize("result", int8.NARROW)
@pytest.mark.parametrize("other", int8.NARROW)
@pytest.mark.parametrize("shape", [(2, 16, 4, 4), (1, 16, 1, 1)])
def test_an_addend_and_limits(result, other, shape):
    rng = np.random.RandomState(0)
    data, addend, bias = draw(rng, torch.int8, 2, 8, 4, 4), draw(rng, other, *shape), torch.linspace(-9, 9, 16)
    weight, kept = draw(rng, torch.int8, 16, 8, 1, 1) // 2, addend.clone()
    filters = Filters(weight, torch.full((16,), 0.01), Geometry((1, 1), (0, 0), (1, 1)))
    layer = Layer(filters, bias, dtype=result, high=500.0, limits=(-50 * result.is_signed, 400))
    found = int8.real(*layer(with_range(data), with_range(addend)))
    wanted = (torch.conv2d(data.float(), weight * 0.01, bias) + addend).clamp(*layer.limits)
    assert (found - wanted).abs().max() <= 0.51 * 500 / torch.iinfo(result).max and torch.equal(addend, kept)


def test_the_largest_products_do_not_saturate():
    data, weight = nd.full((2, 64), 255, dtype="uint8"), nd.full((16, 64), 127, dtype="int8")
    ranges = [nd.array([end]) for end in (0, 1, -1, 1)]
    sums = nd.contrib.quantized_fully_connected(data, weight, *ranges, num_hidden=16, no_bias=True)[0]
    assert (sums.asnumpy() == 64 * 255 * 127).all()


@pytest.mark.parametrize(("limit", "steps"), [(256, [1, 1]), (128, [1.5, 1]), (None, [1, 1])])
def test_weights_are_rounded_more_coarsely_only_where_the_kernels_need_that(monkeypatch, limit, steps):
    monkeypatch.setattr(int8, "pair_limit", lambda: limit)
    weight = torch.tensor([[1, 0.5, 0, 0], [1, -1, 0.5, 0.5]]) * 127
    assert int8.rounded_filters(*int8.as_filters(weight)).steps.tolist() == pytest.approx(steps)
