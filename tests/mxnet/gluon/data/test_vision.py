import gzip
import hashlib
import io
import pickle
import struct
import tarfile
import zipfile

import numpy as np
import pytest
from pictures import assert_box_is_white, boxed_scene, encoded, noise, write_records
from web import serving

import mxnet as mx
from mxnet.gluon.data import DataLoader, vision
from mxnet.gluon.data.vision import transforms as T


@pytest.fixture(autouse=True)
def repository(monkeypatch, tmp_path):
    pages = {}
    with serving(pages) as site:
        for name, value in {"MXNET_GLUON_REPO": site, "MXNET_HOME": str(tmp_path), "no_proxy": "*"}.items():
            monkeypatch.setenv(name, value)
        yield pages


def test_mnist_is_downloaded_or_found(repository, monkeypatch, tmp_path):
    with pytest.raises(mx.MXNetError, match=r"put it at .*datasets/fashion-mnist/t10k-images-idx3-ubyte\.gz"):
        vision.FashionMNIST(train=False)
    content = gzip.compress(struct.pack(">4i", 2051, 2, 28, 28) + bytes(784) + b"\x07" * 784)
    repository["/gluon/dataset/mnist/train-images-idx3-ubyte.gz"] = content
    monkeypatch.setattr(vision.MNIST, "_train_data", ("train-images-idx3-ubyte.gz", hashlib.sha1(content).hexdigest()))
    (tmp_path / "train-labels-idx1-ubyte").write_bytes(struct.pack(">2i", 2049, 2) + b"\x03\x09")
    image, label = vision.MNIST(tmp_path)[1]
    assert (image.shape, image.dtype, image.asnumpy().min(), label, label.dtype) == (
        (28, 28, 1),
        np.uint8,
        7,
        9,
        "int32",
    )


def test_cifar_is_unpacked(tmp_path):
    image = noise(32, 32)
    record = b"\x02\x2a" + image.transpose(2, 0, 1).tobytes()
    with tarfile.open(tmp_path / "cifar-100-binary.tar.gz", "w:gz") as archive:
        member = tarfile.TarInfo("cifar-100-binary/train.bin")
        member.size = len(record)
        archive.addfile(member, io.BytesIO(record))
    (tmp_path / "test_batch.bin").write_bytes(record[1:] * 2)
    sets = [vision.CIFAR100(tmp_path), vision.CIFAR100(tmp_path, True), vision.CIFAR10(tmp_path, train=False)]
    assert [(len(x), x[0][1]) for x in sets] == [(1, 2), (1, 42), (2, 42)]
    assert all((x[0][0].asnumpy() == image).all() for x in sets)
    with pytest.raises(mx.MXNetError, match=r"does not hold test\.bin"):
        vision.CIFAR100(tmp_path, train=False)


def test_wikitext(tmp_path):
    with zipfile.ZipFile(tmp_path / "wikitext-2-v1.zip", "w") as archive:
        archive.writestr("wikitext-2/wiki.valid.tokens", " b a b \n\n é <unk>\n")
    text = mx.gluon.contrib.data.WikiText2(tmp_path, "validation", seq_len=3)
    assert text.vocabulary.idx_to_token == ["<unk>", "<eos>", "b", "a", "é"] and text.frequencies["b"] == 2
    assert [[x.asnumpy().tolist() for x in text[i]] for i in (0, 1)] == [[[2, 3, 2], [3, 2, 1]], [[1, 4, 0], [4, 0, 1]]]


def test_vocabulary(original):
    from mxnet.contrib import text

    counts = text.utils.count_tokens_from_str("c B b\na d d d e", to_lower=True)
    words = text.vocab.Vocabulary(counts, 3, reserved_tokens=["e"])
    original([words.idx_to_token, words.to_indices(["b", "c"]), words.to_tokens(2)])


@pytest.mark.api("2.0")
def test_image_datasets(original, tmp_path):
    for n, name in enumerate(["dog/b.PNG", "dog/a.png", "cat/c.png"]):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(encoded(noise(1, 2, n)))
    folders = vision.ImageFolderDataset(str(tmp_path), flag=0)
    (tmp_path / "a.lst").write_text("4\t1\t2\tcat/c.png\n")
    records = vision.ImageRecordDataset(write_records(tmp_path, [noise(1, 2)] * 2, [1, [2, 3]]))
    listed = [vision.ImageListDataset(str(tmp_path), source) for source in ("a.lst", [[3, "dog/a.png"]])]
    original([folders.synsets, [[x[i] for i in range(len(x))] for x in (folders, records, *listed)]])


FIXED = {
    "resize": lambda: T.Resize(4, keep_ratio=True),
    "crop": lambda: T.CropResize(1, 2, 5, 3, size=(2, 4), interpolation=2),
    "centre": lambda: T.CenterCrop((4, 3)),
    "centre of too little": lambda: T.CenterCrop((12, 3), 0),
    "tensor": lambda: T.Compose([T.CenterCrop(2), T.ToTensor(), T.Normalize((0.1, 0.2, 0.3), 2), T.Cast("float16")]),
    "rotate": lambda: T.Compose([T.CenterCrop(4), T.ToTensor(), T.Rotate(20, zoom_in=True)]),
}


@pytest.mark.parametrize("name", FIXED)
def test_transforms_equal_the_originals(original, name):
    transform = FIXED[name]()
    original(transform(mx.nd.array(noise(7, 10))), rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("api", [pytest.param(api, marks=pytest.mark.api(api)) for api in ("1.9", "2.0")])
def test_a_hybridized_pipeline_equals_the_eager_one(api):
    steps = [T.RandomCrop(6, pad=2), T.RandomResizedCrop(4), T.RandomFlipLeftRight(), T.RandomFlipTopBottom()]
    steps += [T.RandomBrightness(0.3), T.RandomContrast(0.3), T.RandomSaturation(0.3), T.RandomHue(0.3)]
    steps += [T.RandomColorJitter(0.1, 0.1, 0.1, 0.1), T.RandomLighting(0.1), T.RandomGray(0.2), T.Cast()]
    pipeline = pickle.loads(pickle.dumps(T.HybridCompose([T.HybridRandomApply(T.RandomHue(0.4)), *steps])))
    image, results = mx.image.imdecode(encoded(noise(7, 10))), []
    for active in (False, True):
        pipeline.hybridize(active)
        pipeline(image)
        mx.random.seed(2)
        results.append([pipeline(image).asnumpy() for _ in range(6)])
    np.testing.assert_array_equal(*results)
    assert len(np.unique(results[0], axis=0)) == 6 and type(pipeline(image)) is type(image)


def test_random_apply_and_rotation():
    image = mx.nd.array(noise(4, 4))
    assert [T.RandomApply(T.ToTensor(), p)(image, 7)[0].shape for p in (0, 1)] == [(4, 4, 3), (3, 4, 4)]
    turned = [T.RandomRotation((10, 20), rotate_with_proba=p)(image).asnumpy() for p in (0, 1)]
    assert (turned[0] == image.asnumpy()).all() and (turned[1] != image.asnumpy()).any()


def test_records_are_read_in_forked_workers(tmp_path):
    images = [noise(2, 2, seed) for seed in range(8)]
    loader = DataLoader(vision.ImageRecordDataset(write_records(tmp_path, images, range(8))), 2, num_workers=2)
    np.testing.assert_array_equal(np.concatenate([x.asnumpy() for x, _ in loader]), images)


@pytest.mark.api("2.0")
def test_box_functions(original):
    from mxnet.gluon.contrib.data.vision.transforms.bbox import utils

    boxes = np.array([[1, 2, 6, 7, 0], [5, 5, 9, 8, 1], [0, 0, 3, 3, 2]], float)
    original([utils.bbox_crop(boxes, (3, 1, 3, 9), outside) for outside in (True, False)])
    original([utils.bbox_flip(boxes.copy(), (10, 9), True, True), utils.bbox_resize(boxes, (10, 9), (5, 18))])
    original([utils.bbox_translate(boxes, 1, 2), utils.bbox_iou(boxes, boxes[:2], 1)])
    original([utils.bbox_xywh_to_xyxy(boxes[:, :4]), utils.bbox_xyxy_to_xywh((1, 2, 6, 7))])
    original(utils.bbox_clip_xyxy((-1, 2, 6, 7), 5, 9))


@pytest.mark.api("2.0")
def test_augmenting_loaders(tmp_path):
    loaders, path = mx.gluon.contrib.data.vision, boxed_scene(tmp_path, 12)
    options = {"rand_crop": 0.8, "rand_pad": 0.5, "rand_mirror": True, "inter_method": 0}
    ((images, labels),) = loaders.ImageBboxDataLoader(12, (3, 48, 48), path, **options)
    assert len(np.unique(labels.asnumpy(), axis=0)) > 6
    for image, label in zip(images.asnumpy(), labels.asnumpy()):
        assert_box_is_white(image[0] * 255, label[0, :4] / 48)
    options = {"num_parts": 2, "mean": True, "std": True, "shuffle": True, "dtype": "int32"}
    ((images, _),) = loaders.ImageDataLoader(6, (3, 2, 3), path, **options)
    np.testing.assert_allclose(images.asnumpy()[:, 0], np.full((6, 2, 3), (255 - 123.68) / 58.395), rtol=1e-5)
