"""What subclasses of the iterators override and read."""

import numpy as np
import pytest
from PIL import Image

import mxnet as mx

BOXES = [[2, 5, kind, 0.1, 0.1, 0.5, 0.5] for kind in range(3)]


def labels_from(kind, labels, folder, **options):
    Image.new("RGB", (2, 2)).save(folder / "a.png")
    batches = kind(1, (3, 2, 2), imglist=[[label, "a.png"] for label in labels], path_root=str(folder), **options)
    return [batch.label[0] for batch in batches]


def test_an_image_iterators_hooks(original, tmp_path):
    seen = []

    class Own(mx.image.ImageIter):
        def reset(self):
            super().reset()
            self.offset = 10

        def next_sample(self):
            label, content = super().next_sample()
            return label.asnumpy() + self.offset, content

        def check_valid_image(self, data):
            seen.append(data.shape)

    original([labels_from(Own, [1, 2], tmp_path), seen])


@pytest.mark.filterwarnings("ignore:.*is left out")
def test_a_detection_iterators_hooks(original, tmp_path):
    def refuse(kind, objects):
        if objects[0, 0] == kind:
            raise RuntimeError("unwanted")
        return objects

    class Own(mx.image.ImageDetIter):
        def _estimate_label_shape(self):
            return 2, 5

        def _check_valid_label(self, label):
            refuse(0, label)

    original(labels_from(Own, BOXES, tmp_path, aug_list=[lambda image, objects: (image, refuse(2, objects))]))


def test_batchify(original):
    class Doubled(mx.io.NDArrayIter):
        def getdata(self):
            return [x * 2 for x in self._batchify(self.data)]

    original([batch.data[0] for batch in Doubled(np.arange(3.0), batch_size=2)])


@pytest.mark.parametrize("layout", ["NT", "TN"])
def test_sentences_with_labels_of_their_own(layout, original):
    class Tagged(mx.rnn.BucketSentenceIter):
        def reset(self):
            super().reset()
            self.ndlabel = [tokens[:, :2] * 10 for tokens in self.nddata]

    batch = Tagged([[1, 2, 3]], 1, layout=layout).next()
    original([batch.data[0], batch.label[0], batch.provide_label[0].shape])
