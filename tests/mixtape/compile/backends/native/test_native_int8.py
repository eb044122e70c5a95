import numpy as np
import pytest
import torch

from mixtape.compile.backends.native.int8 import calls, code
from mixtape.kernels import int8
from mixtape.kernels.int8 import Filters, Geometry, Operand, Result
from mixtape.ops.pool import pooling
from mixtape.ops.quantized import quantize_v2

pytestmark = pytest.mark.skipif(code.instructions() is None, reason="this processor has no 8-bit code of ours")


def levels(rng, dtype, *shape):
    return torch.tensor(rng.randint(torch.iinfo(dtype).min, torch.iinfo(dtype).max + 1, shape), dtype=dtype)


@pytest.mark.parametrize(
    ("count", "dtype", "other"),
    [(64, torch.uint8, torch.int8), (96, torch.int8, torch.uint8), (32, torch.int8, None), (50, torch.float32, None)],
)
def test_layers_give_the_rounded_sums_for_any_geometry(count, dtype, other):
    rng = np.random.RandomState(count)
    for channels in (1, 3, 6, 16, 18, 36):
        kernel, stride, pad, dilate = (tuple(rng.randint(low, 4, 2).tolist()) for low in (1, 1, 0, 1))
        window = Geometry(stride, pad, dilate if channels in (16, 36) else (dilate[0], 1))
        weight, bias = levels(rng, torch.int8, count, channels, *kernel) // 2, torch.linspace(-900, 900, count)
        weight = weight // 2 if channels == 16 else weight  # small enough to be added in fours
        filters = calls.NativeFilters.instead_of(Filters(weight, torch.linspace(1, 2, count), window))
        data = levels(rng, int8.NARROW[rng.randint(2)], rng.randint(1, 4), channels, *rng.randint(7, 12, 2))
        wanted = torch.conv2d(data.double() / 2, weight * filters.steps.double().view(-1, 1, 1, 1), None, *window)
        wanted, step = wanted + bias.view(-1, 1, 1), float(wanted.std()) / 50
        assert isinstance(filters, calls.NativeFilters)
        if dtype is torch.float32:
            found = filters.kernel(Operand(data, 0.5), bias, Result())(data)
            np.testing.assert_allclose(found, wanted, atol=step / 1000)
            continue
        addend = other and levels(rng, other, *wanted.shape).contiguous(memory_format=torch.channels_last)
        limits = -100 * dtype.is_signed + 3, 120
        run = filters.kernel(Operand(data, 0.5), bias, Result(dtype, step, limits), other and Operand(addend, step / 3))
        wanted = (wanted / step + (addend / 3 if other else 0)).clamp(*limits)
        for reuse in (False, True):
            found = run(data, addend, reuse)
            assert found.dtype is dtype and (found - wanted).abs().max() < 0.501


@pytest.mark.parametrize("sign", [1, -1])
def test_rounded_weights_never_overflow_16_bits(sign):
    weight = torch.rand(32, 32, 1, 1, generator=torch.Generator().manual_seed(0)) * sign
    filters = calls.NativeFilters.instead_of(int8.rounded_filters(weight, Geometry((1, 1), (0, 0), (1, 1))))
    data = torch.full((1, 32, 2, 2), 255, dtype=torch.uint8)
    found = filters.kernel(Operand(data, 1.0), None, Result())(data)
    np.testing.assert_allclose(found[0, :, 0, 0], 255 * filters.levels.sum((1, 2, 3)) * filters.steps, rtol=1e-6)
    assert filters._adds_fours != code.instructions().has_vnni


@pytest.mark.parametrize("dtype", int8.NARROW)
def test_maxima_and_averages_are_those_of_the_floats(dtype):
    rng = np.random.RandomState(0)
    for channels, convention in ((32, "valid"), (40, "full"), (96, "full"), (33, "valid")):
        kernel, stride, pad = (tuple(rng.randint(low, low + 2, 2).tolist()) for low in (2, 1, 0))
        data = levels(rng, dtype, 2, channels, 9, 8).contiguous(memory_format=torch.channels_last)
        found = calls.pooled(data, calls.Window(kernel, Geometry(stride, pad, (1, 1)), convention))
        wanted = pooling.dense(data.float(), kernel=kernel, stride=stride, pad=pad, pooling_convention=convention)
        assert torch.equal(found, wanted.clamp(min=torch.iinfo(dtype).min).to(dtype))
        assert torch.equal(calls.pooled(data, calls.Window()), data.float().mean((2, 3), True).round().to(dtype))


@pytest.mark.parametrize("out_type", ["int8", "uint8"])
@pytest.mark.parametrize("shape", [(2, 3, 9, 7), (3, 101), (2, 8, 5, 5)])
def test_rounding_is_the_operators(out_type, shape):
    data = torch.tensor(np.random.RandomState(0).randint(-600, 600, shape) / 4, dtype=torch.float32)
    data.view(-1)[:4] = torch.tensor([np.nan, np.inf, -np.inf, -0.0])
    for low, high in ((-127, 127), (-30, 225), (-1.3, 77.7), (0, 0)):
        wanted = quantize_v2.dense(data, out_type=out_type, min_calib_range=low, max_calib_range=high)
        assert torch.equal(calls.rounded(data, wanted), wanted[0])
