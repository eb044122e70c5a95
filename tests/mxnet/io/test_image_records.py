import numpy as np
import pytest
from pictures import assert_box_is_white, boxed_scene, noise, passes, write_records

import mxnet as mx

FIXED = {
    "centre": {},
    "normalized": {"mean_r": 100, "mean_b": 5, "std_r": 50, "std_g": 2, "scale": 0.5, "mirror": True},
    "resized": {"resize": 5, "inter_method": 2},
    "enlarged": {"data_shape": (3, 9, 4)},
    "padded": {"pad": 2, "fill_value": 7, "data_shape": (3, 9, 4)},
    "crop_size": {"min_crop_size": 5, "max_crop_size": 5},
    "rotated": {"rotate": 90, "fill_value": 9},
    "zoomed": {"min_random_scale": 2, "max_random_scale": 2},
    "stretched": {"min_aspect_ratio": 3, "max_aspect_ratio": 3},
    "grey": {"data_shape": (1, 4, 4)},
    "uint8": {"dtype": "uint8"},
    "int8": {"dtype": "int8", "mean_g": 10.6},
}


@pytest.fixture
def records(tmp_path):
    return write_records(tmp_path, [noise(6, 8, seed) for seed in range(5)], range(5))


def images(records, **options):
    return mx.io.ImageRecordIter(**{"path_imgrec": records, "data_shape": (3, 4, 4), "batch_size": 2, **options})


@pytest.mark.parametrize("name", FIXED)
def test_fixed_augmentations(original, records, name):
    data = images(records, **FIXED[name], batch_size=1).next().data[0]
    original([np.dtype(data.dtype).name, data.astype("float32")], atol=2.01)  # OpenCV warps in 32nds of a pixel


def test_passes_and_the_mean_image(original, records, tmp_path):
    original(passes(images(records, data_shape=(3, 1, 1), batch_size=3, mean_img=str(tmp_path / "mean.bin"))))
    original(mx.nd.load(str(tmp_path / "mean.bin")))


def test_labels_from_a_list(original, records, tmp_path):
    (tmp_path / "a.lst").write_text("".join(f"{n}\t{n * 2}\t7\tx.png\n" for n in range(5)))
    original(images(records, path_imglist=str(tmp_path / "a.lst"), label_width=2).next().label)


RANDOM = [
    {"rand_crop": True}, {"rand_mirror": True}, {"random_resized_crop": True, "min_random_area": 0.3},
    {"max_rotate_angle": 30}, {"max_shear_ratio": 0.3}, {"max_aspect_ratio": 0.3}, {"min_random_scale": 0.7},
    {"min_crop_size": 3, "max_crop_size": 6}, {"brightness": 0.3}, {"contrast": 0.3}, {"saturation": 0.3},
    {"pca_noise": 0.3}, {"random_h": 30}, {"random_s": 30}, {"random_l": 30}, {"max_random_contrast": 0.3},
    {"max_random_illumination": 30}, {"inter_method": 10, "resize": 5}, {"shuffle": True},
]  # fmt: skip


@pytest.mark.parametrize("options", RANDOM, ids=lambda options: next(iter(options)))
def test_random_augmentations_vary_by_pass_and_not_by_thread_count(records, monkeypatch, options):
    monkeypatch.setattr("mxnet.io.image_records._TINY_BYTES", 0)  # or there is only ever one thread

    def pixels(threads):
        seen = passes(images(records, **options, batch_size=5, preprocess_threads=threads), 2)
        return [batches[0][0][0].asnumpy() for batches in seen]

    first, second = pixels(1)
    assert (first != second).any()
    np.testing.assert_array_equal([first, second], pixels(2))


def test_parts_cover_the_file_once(records):
    parts = [images(records, batch_size=1, num_parts=2, part_index=part, shuffle=True) for part in (0, 1)]
    assert sorted(batch.label[0].asscalar() for part in parts for batch in part) == [0, 1, 2, 3, 4]


def test_errors_name_the_file(records):
    with pytest.raises(mx.MXNetError, match=r"a\.rec, record at byte 0: it has 1 label"):
        images(records, label_width=2)


@pytest.mark.parametrize("mode", ["force", "fit", "shrink"])
def test_detection_labels(original, tmp_path, mode):
    labels = [[2, 5, *[n, 0.1, 0.2, 0.5, 0.6] * (n % 2 + 1)] for n in range(3)]
    path = write_records(tmp_path, [np.full((2, 4, 3), 9, "uint8")] * 3, labels)
    options = {"data_shape": (3, 3, 6), "batch_size": 2, "resize_mode": mode, "label_pad_width": 13}
    batch = mx.io.ImageDetRecordIter(path_imgrec=path, **options).next()
    original([batch.data[0][:, :, :2, :4], batch.label])


def test_boxes_move_with_their_objects(tmp_path):
    options = {"rand_crop_prob": 0.8, "min_crop_scales": (0.5, 0.7), "num_crop_sampler": 2, "rand_mirror_prob": 0.5}
    options |= {"rand_pad_prob": 0.5, "max_pad_scale": 2, "max_random_hue": 9, "random_hue_prob": 1}
    path = boxed_scene(tmp_path, 16)
    batch = mx.io.ImageDetRecordIter(path_imgrec=path, data_shape=(3, 48, 48), batch_size=16, **options).next()
    assert len(np.unique(batch.label[0].asnumpy(), axis=0)) > 8
    for image, label in zip(batch.data[0].asnumpy(), batch.label[0].asnumpy()):
        assert_box_is_white(image[0], label[7:11])


@pytest.mark.parametrize("seed", range(8))
def test_the_fused_pass_agrees_with_the_steps(tmp_path, monkeypatch, seed):
    rng = np.random.default_rng(seed)
    records = write_records(tmp_path, [noise(*rng.integers(1, 40, 2), n) for n in range(6)], range(6))
    options = {"data_shape": (3, *rng.integers((1, 12), 21).tolist()), "batch_size": 6, "rand_mirror": True}
    options |= {"mean_g": 9, "std_b": 2, "max_random_illumination": 5}
    options |= {"resize": 21, "rand_crop": True} if seed % 2 else {"random_resized_crop": True, "min_random_area": 0.3}
    fused = images(records, **options).next().data[0].asnumpy()
    monkeypatch.setenv("MIXTAPE_PASSES", "-native")
    np.testing.assert_allclose(fused, images(records, **options).next().data[0].asnumpy(), atol=1.01)


def test_kept_batches_are_not_overwritten(tmp_path):
    records = write_records(tmp_path, [noise(20, 24, seed) for seed in range(4)], range(4))
    batches = images(records, data_shape=(3, 16, 16), rand_crop=True, rand_mirror=True)
    rows = batches.next().data[0][1:]
    before = rows.asnumpy()
    passes(batches, 6)
    np.testing.assert_array_equal(rows.asnumpy(), before)


@pytest.mark.parametrize(
    "options",
    [
        {"pad": 3, "fill_value": 7, "mirror": True, "mean_g": 9, "std_b": 3, "scale": 2},
        {"data_shape": (1, 5, 17), "mirror": True, "dtype": "int8", "mean_r": 99},
        {"data_shape": (3, 7, 19), "dtype": "uint8"},
        {"data_shape": (3, 2, 3), "mean_img": "mean.bin"},
    ],
)
def test_a_whole_batch_equals_single_images(tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    records = write_records(tmp_path, [noise(7, 19, seed) for seed in range(3)], range(3))
    options = {"data_shape": (3, 8, 18), "batch_size": 3, **options}
    batches = images(records, **options)
    monkeypatch.setattr(batches.handle, "augmented", None)
    batches.next().data[0][:] = 0  # which must not reach the images that are kept
    batches.reset()
    together = batches.next().data[0].asnumpy()
    monkeypatch.setattr("mxnet.io.image_records._SMALL_BYTES", 0)
    np.testing.assert_allclose(together, images(records, **options).next().data[0].asnumpy(), rtol=1e-6)


def test_each_image_of_a_batch_has_its_own_crop_and_mirror(tmp_path):
    records = write_records(tmp_path, [image := noise(3, 16)], [0])
    options = {"pad": 1, "rand_crop": True, "rand_mirror": True, "dtype": "uint8"}
    batch = images(records, data_shape=(3, 3, 16), batch_size=200, **options).next().data[0].asnumpy()
    padded = np.pad(image, ((1, 1), (1, 1), (0, 0)), constant_values=255).transpose(2, 0, 1)
    crops = [padded[:, y : y + 3, x : x + 16][..., ::step] for y in range(3) for x in range(3) for step in (1, -1)]
    assert {x.tobytes() for x in batch} == {x.tobytes() for x in crops}
