import mmap

import numpy as np
import pytest
import torch

import mxnet as mx
from mixtape.compile.backends.native import pixel_code, pixels
from mixtape.ops import image_color as color
from mixtape.ops import image_geometry as geometry


@pytest.fixture
def agree(monkeypatch):
    """Check that a call runs native code, and gives what PyTorch's kernels give."""

    def check(function, *args, steps=1, **kwargs):
        calls, run = [], pixels._run
        with monkeypatch.context() as patch:
            patch.setattr(pixels, "_run", lambda *given: calls.append(run(*given)))
            quick = function(*args, **kwargs)
            assert calls
            calls.clear()
            patch.setenv("MIXTAPE_PASSES", "-native")
            plain = function(*args, **kwargs)
            assert not calls
        assert (quick.dtype, quick.shape) == (plain.dtype, plain.shape)
        errors = quick.double() - plain.double()
        assert errors.abs().max() <= (5e-3 if quick.is_floating_point() else steps)
        assert abs(errors.mean()) < 0.3

    return check


def picture(rng, dtype=torch.uint8, channels=3):
    """A view, whose rows do not follow each other."""
    height, width = rng.integers(1, 50), rng.integers(16, 70)
    return torch.from_numpy(rng.integers(256, size=(height, width + 3, channels))).to(dtype)[:, 2:-1]


def size_and_box(rng):
    size = rng.integers((16, 1), 90)
    part = rng.integers((16, 1), size + 1)
    return tuple(size.tolist()), (*rng.integers(size - part + 1).tolist(), *part.tolist())


@pytest.mark.parametrize(
    ("method", "dtype", "channels"),
    [*[(method, torch.uint8, 3) for method in range(5)], (1, torch.float32, 1), (2, torch.float32, 4)],
)
def test_resampling(agree, method, dtype, channels):
    rng = np.random.default_rng(method)
    for trial in range(8):
        size, box = size_and_box(rng)
        agree(geometry.resampled, picture(rng, dtype, channels), size, method, box, trial % 2, steps=min(method, 1))


@pytest.mark.parametrize("method", [geometry.LINEAR, geometry.CUBIC])
def test_resampling_to_planes_is_the_two_steps(method):
    rng = np.random.default_rng(method)
    for trial in range(8):
        arguments = picture(rng), (sized := size_and_box(rng))[0], method, sized[1], trial % 2
        expected = (geometry.resampled(*arguments).numpy() - (1, 2, 3)) / (4, 5, 6)
        planes = torch.empty(3, *expected.shape[:2])
        assert pixels.resample_to_planes(*arguments, (1, 2, 3), (4, 5, 6), planes)
        np.testing.assert_allclose(planes.permute(1, 2, 0), expected, rtol=1e-6)


def test_warping(agree):
    rng = np.random.default_rng(0)
    for _ in range(8):
        matrix = np.eye(2, 3) + rng.normal(0, (0.3, 0.3, 5), (2, 3))
        agree(geometry.warped, picture(rng), matrix, 77, geometry.LINEAR, size_and_box(rng)[1])


def test_a_border():
    image = picture(np.random.default_rng(0))
    framed = geometry.make_border(image, top=1, bot=0, left=2, right=3, values=(6.6, 8))
    for channel, fill in enumerate((7, 8, 0)):
        expected = np.pad(image[..., channel], ((1, 0), (2, 3)), constant_values=fill)
        np.testing.assert_array_equal(framed[..., channel], expected)


@pytest.mark.parametrize("dtype", [torch.uint8, torch.float32])
def test_colors(agree, dtype):
    rng = np.random.default_rng(0)
    for amount in (0, 0.6, 1.7):
        image = picture(rng, dtype)
        image[0, :3] = torch.tensor([[9, 9, 9], [255, 255, 0], [0, 7, 7]])  # ties for the strongest channel
        for adjust in (color.with_brightness, color.with_contrast, color.with_saturation, color.shift_hsl):
            agree(adjust, image, amount, color.MARGIN)
        agree(color.shift_hsl, image, -amount, color.TO_NEAREST, 40, -30)
        agree(color.with_lighting, torch.stack([image, image.flip(0)]), (amount, -1, 2), 0)
        agree(geometry.mirrored, image, steps=0)
        agree(color.to_tensor, image)
        agree(color.normalize, color.to_tensor(image), mean=(0.1, 0.2, 0.3), std=(0.5,))


def test_batches(agree):
    batch = torch.from_numpy(np.random.default_rng(0).integers(256, size=(5, 4, 21, 3), dtype="uint8"))[::2, 1:, 2:]
    agree(geometry.mirrored, batch, steps=0)
    agree(color.to_tensor, batch)
    agree(color.normalize, color.to_tensor(batch)[::2, :, 1:], mean=(0.1, 0.2, 0.3), std=(0.5,))


def test_gradients_still_flow():
    x = mx.nd.ones((2, 16, 3))
    x.attach_grad()
    with mx.autograd.record():
        y = mx.nd.image.to_tensor(mx.image.color_normalize(mx.nd.image.flip_left_right(x), [1, 2, 3], [1, 2, 4]))
    y.backward()
    np.testing.assert_allclose(x.grad.asnumpy() * 255, np.broadcast_to([1, 0.5, 0.25], x.shape), rtol=1e-6)


def test_a_parent_compiles_what_its_workers_needed(monkeypatch):
    compiled, variant = [], (pixel_code.warper, ())
    monkeypatch.setattr(pixels, "_needed", mmap.mmap(-1, len(pixels._VARIANTS)))
    pixels._compiled.__wrapped__(*variant)  # as in a worker, whose cache is lost
    monkeypatch.setattr(pixels, "_compiled", lambda *given: compiled.append(given))
    pixels._compile_for_workers()
    assert compiled == [variant]
