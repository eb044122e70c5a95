import random

import numpy as np
import pytest
from pictures import assert_box_is_white, boxed_scene, encoded, noise, passes, write_records
from PIL import Image

import mxnet as mx
from mxnet import image


def files():
    rgb = Image.fromarray(noise(2, 3))
    rgba, turned = rgb.copy(), Image.Exif()
    rgba.putalpha(100)
    turned[0x0112] = 6
    return {
        **{mode: encoded(rgba.convert(mode)) for mode in ("RGB", "RGBA", "L", "LA", "1")},
        "palette": encoded(rgba.quantize()),
        "16 bits": encoded(np.array([[300, 65535]], "uint16")),
        "CMYK": encoded(Image.new("CMYK", (1, 1), (10, 100, 200, 50)), "JPEG"),
        "EXIF": encoded(rgb, "JPEG", exif=turned, subsampling=0),
        "BMP": encoded(rgb, "BMP"),
    }


@pytest.mark.parametrize("kind", ["PNG", "BMP"])
def test_small_lossless_files_of_every_row_padding(kind):
    for width in range(1, 5):
        content = encoded(pixels := noise(3, width), kind)
        np.testing.assert_array_equal(image.imdecode(content).asnumpy(), pixels)
        with pytest.raises(mx.MXNetError, match="truncated"):
            image.imdecode(content[:-20] if kind == "PNG" else content[:-5])


@pytest.mark.parametrize("kind", files())
def test_decoding(original, kind):
    content = files()[kind]
    original([image.imdecode(content), image.imdecode(content, flag=0), image.imdecode(content, to_rgb=False)])


def test_bad_files_are_named(tmp_path):
    for content, cause in [(b"", "empty"), (b"<html>", "HTML"), (b"junk", "none of JPEG"), (files()["RGB"][:50], "")]:
        (tmp_path / "cat.jpg").write_bytes(content)
        with pytest.raises(mx.MXNetError, match=rf"cat\.jpg: .*{cause}"):
            image.imread(tmp_path / "cat.jpg")
    with pytest.warns(UserWarning, match="truncated JPEG"):
        assert image.imdecode(encoded(noise(32, 32), "JPEG")[:-100]).shape == (32, 32, 3)


def pixels(dtype="uint8"):
    return mx.nd.array(noise(7, 10), dtype=dtype)


@pytest.mark.parametrize("interp", [0, 1, 2, 3, 4, 9])
def test_resizing_bytes_is_within_one_of_opencv(original, interp):
    results = [image.resize_short(pixels()[:, :, :1], size, interp) for size in (3, 9)]
    assert {result.dtype for result in results} == {np.uint8}
    original([result.astype("float32") for result in results], atol=1.01)


def test_a_seed_gives_the_originals_crops(original):
    random.seed(3)
    for size in [(4, 3), (12, 4), (3, 9)]:
        crops = [image.random_crop(pixels(), size, 0), image.center_crop(pixels(), size, 0)]
        crops.append(image.random_size_crop(pixels(), size, 0.2, (0.5, 2), 0))
        original([(crop[:, :, 0], box) for crop, box in crops])


def test_a_seed_gives_the_originals_augmentations(original):
    steps = image.CreateAugmenter((3, 3, 4), 6, True, True, True, True, True, 0.3, 0.3, 0.3, 0.3, 0.3, 0.5, 0)
    original([step.dumps() for step in steps[:-1]])
    random.seed(1)
    for _ in range(4):
        original(image.SequentialAug(steps)(pixels()), atol=1e-4)


@pytest.mark.parametrize("zoom", ["", "zoom_in", "zoom_out"])
def test_rotation(original, zoom):
    batch, options = mx.nd.array(np.random.rand(2, 1, 3, 5)), {zoom: True} if zoom else {}
    original([image.imrotate(batch, mx.nd.array([30, -110]), **options), image.imrotate(batch[0], 70, **options)])
    original(image.random_rotate(batch, (-40, 40), **options))


@pytest.mark.api("2.0")
def test_numpy_semantics_reach_the_results():
    result = image.imdecode(files()["RGB"])
    for step in image.CreateAugmenter((3, 3, 4), 6, True, True, True, True, True, 0.3, 0.3, 0.3, 0.3, 0.3, 1):
        assert type(result := step(result)) is mx.np.ndarray


@pytest.mark.parametrize("handle", ["pad", "discard", "roll_over"])
@pytest.mark.parametrize("source", ["records", "shuffled", "files"])
def test_image_iter(original, tmp_path, source, handle):
    images = [noise(2, 2, seed) for seed in range(5)]
    options = {"path_imgrec": write_records(tmp_path, images, range(5))}
    if source == "shuffled":
        options.update(path_imgidx=str(tmp_path / "a.idx"), shuffle=True)
    if source == "files":
        for n, content in enumerate(images):
            (tmp_path / f"{n}.png").write_bytes(encoded(content))
        (tmp_path / "a.lst").write_text("".join(f"{n}\t{n}\t1\t{n}.png\n" for n in range(5)))
        options = {"path_imglist": str(tmp_path / "a.lst"), "path_root": str(tmp_path), "label_width": 2}
    batches = image.ImageIter(3, (3, 1, 1), last_batch_handle=handle, **options)
    original([batches.provide_data, batches.provide_label, passes(batches)])


def test_detection_labels_and_steps(original, tmp_path):
    labels = [[3, 5, 9, *[n, 0.1, 0.2, 0.5, 0.6] * (n % 2 + 1)] for n in range(3)]
    path = write_records(tmp_path, [noise(1, 1)] * 3, labels)
    batches, wider = (image.ImageDetIter(2, (3, 1, 1), path_imgrec=path) for _ in range(2))
    original([batches.provide_label, passes(batches, 2)])
    wider.reshape(label_shape=(3, 5))
    original([batches.sync_label_shape(wider).provide_label, batches.next().label])
    original([step.dumps() for step in image.CreateDetAugmenter((3, 4, 5), 6, 0.5, 0.5, 0.1, True, True, True, 0.1)])


def test_boxes_move_with_their_objects(tmp_path):
    options = {"rand_crop": 0.8, "rand_pad": 0.5, "rand_mirror": True, "inter_method": 0}
    batches = image.ImageDetIter(16, (3, 48, 48), path_imgrec=boxed_scene(tmp_path, 16), **options)
    batch = batches.next()
    assert len(np.unique(batch.label[0].asnumpy(), axis=0)) > 8
    for picture, label in zip(batch.data[0].asnumpy(), batch.label[0].asnumpy()):
        assert_box_is_white(picture[0], label[0, 1:])
    batches.reset()
    drawn = list(batches.draw_next(color=(1, 2, 3), id2labels={1: "box"}))
    assert len(drawn) == 16 and all((picture == (1, 2, 3)).all(-1).any() for picture in drawn)


@pytest.mark.parametrize("sizes", [(204, 224), (12, 34), (28, 36), (45, 39)], ids=str)
def test_enlarging_by_area_takes_opencvs_columns(original, sizes):
    row = mx.nd.array(noise(1, sizes[0])[..., :1])
    original(image.imresize(row, sizes[1], 2, interp=3)[0], atol=1e-3)


def test_an_image_without_objects_stays_in_the_pass(tmp_path):
    labels = [[2, 5, 1, 0.1, 0.1, 0.5, 0.5], [2, 5, *[-1] * 5]]
    path = write_records(tmp_path, [noise(4, 4)] * 2, labels)
    batch = image.ImageDetIter(2, (3, 4, 4), path_imgrec=path, rand_crop=1, rand_pad=1, rand_mirror=True).next()
    assert batch.pad == 0 and batch.label[0].asnumpy()[:, 0, 0].tolist() == [1, -1]
