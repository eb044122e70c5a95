import numpy as np
import pytest

import mxnet as mx
from mxnet.gluon import data
from mxnet.gluon.data import _columns
from mxnet.gluon.data.vision import transforms as T


class Own(mx.gluon.Block):
    def forward(self, x):
        return 255 - x


def images(shape=(6, 9, 17, 3)):
    return mx.nd.array(np.random.default_rng(0).integers(256, size=shape), dtype="uint8")


def one_by_one(dataset):
    return data.dataloader.default_batchify_fn([dataset[n] for n in range(len(dataset))])


def batch_of(dataset):
    return next(iter(data.DataLoader(dataset, len(dataset))))


CHAINS = {
    "flips": lambda: [T.RandomFlipLeftRight(), T.Compose([T.ToTensor(), T.Normalize(0.5, 0.2)])],
    "upside_down": lambda: [T.RandomFlipTopBottom(0.7)],
    "crops": lambda: [T.RandomCrop((16, 7), pad=2, pad_value=9), T.CenterCrop((5, 4)), T.ToTensor()],
    "enlarging": lambda: [T.CenterCrop(20), T.CropResize(1, 2, 17, 5, size=6)],
    "colors": lambda: [T.RandomContrast(0.5), T.ToTensor()],
    "own": lambda: [Own(), T.RandomFlipLeftRight(), T.ToTensor()],
}


@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize("name", CHAINS)
def test_a_batch_equals_its_samples(monkeypatch, name, channels):
    """With one random step, the draws come in the same order."""
    results, transformed = [], _columns.transformed
    monkeypatch.setattr(_columns, "transformed", lambda *given: results.append(transformed(*given)) or results[-1])
    source = images((6, 9, 17, channels))
    for column in (source, list(source)):
        dataset = data.ArrayDataset(column, np.arange(6)).sample([4, 0, 1, 5, 1])
        dataset = dataset.transform_first(T.Compose(CHAINS[name]()))
        mx.random.seed(1)
        expected = one_by_one(dataset)
        mx.random.seed(1)
        batch = batch_of(dataset)
        assert batch[0] is results[-1]
        for ours, theirs in zip(batch, expected, strict=True):
            assert ours.dtype == theirs.dtype
            np.testing.assert_allclose(ours.asnumpy(), theirs.asnumpy(), atol=1e-6)
    np.testing.assert_array_equal(source.asnumpy(), images(source.shape).asnumpy())


def test_hooks_see_each_sample():
    seen, inner = [], T.ToTensor()
    inner.register_forward_hook(lambda block, inputs, output: seen.append(output.shape))
    batch_of(data.ArrayDataset(images()).transform_first(T.Compose([inner, T.Normalize()])))
    assert seen == [(3, 9, 17)] * 6


def test_samples_of_several_sizes():
    samples = [(images((side, side, 3)), side) for side in (5, 70, 8)]
    dataset = data.SimpleDataset(samples).transform_first(T.Compose([T.Resize(4), T.ToTensor()]))
    for ours, theirs in zip(batch_of(dataset), one_by_one(dataset), strict=True):
        np.testing.assert_array_equal(ours.asnumpy(), theirs.asnumpy())


def test_a_dataset_may_fill_one_array_again():
    buffer = mx.nd.zeros((1, 1, 1))
    dataset = data.SimpleDataset(range(3)).transform(lambda n: mx.nd.full((1, 1, 1), 255 * n, out=buffer))
    assert batch_of(dataset.transform_first(T.ToTensor())).asnumpy().ravel().tolist() == [0, 1, 2]


@pytest.mark.parametrize("kind", [lambda x: x, list])
def test_a_mistake_names_the_operator(kind):
    with pytest.raises(mx.MXNetError, match=r"normalize.*\(3, 9, 17\)"):
        batch_of(data.ArrayDataset(kind(images())).transform_first(T.Compose([T.ToTensor(), T.Normalize((1, 2))])))
