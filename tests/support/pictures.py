"""Small images, and record files of them."""

import io

import numpy as np
from PIL import Image

import mxnet as mx


def noise(height, width, seed=0):
    return np.random.RandomState(seed).randint(0, 256, (height, width, 3)).astype("uint8")


def encoded(image, kind="PNG", **options):
    file = io.BytesIO()
    (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(file, kind, **options)
    return file.getvalue()


def write_records(folder, images, labels):
    """Write ``a.rec`` and ``a.idx``, and return the former's path."""
    writer = mx.recordio.MXIndexedRecordIO(str(folder / "a.idx"), str(folder / "a.rec"), "w")
    for key, (image, label) in enumerate(zip(images, labels)):
        writer.write_idx(key, mx.recordio.pack((0, label, key, 0), encoded(image)))
    writer.close()
    return str(folder / "a.rec")


def boxed_scene(folder, count=6):
    """Write records of a white rectangle on black, labelled with its box."""
    image = np.zeros((40, 60, 3), "uint8")
    image[8:24, 12:36] = 255
    return write_records(folder, [image] * count, [[2, 5, 1, 0.2, 0.2, 0.6, 0.6]] * count)


def assert_box_is_white(plane, box):
    """Check that a box, in shares of the image, is where the white pixels are."""
    rows, columns = np.nonzero(plane > 200)
    found = np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]) / np.tile(plane.shape[::-1], 2)
    np.testing.assert_allclose(found, box, atol=0.08)


def passes(iterator, count=3):
    """Collect the data, labels and padding of several passes."""
    seen = []
    for _ in range(count):
        seen.append([[[x.copy() for x in (*batch.data, *batch.label)], batch.pad] for batch in iterator])
        iterator.reset()
    return seen
