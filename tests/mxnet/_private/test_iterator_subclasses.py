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


def test_a_resized_iterators_getters(original):
    class Doubled(mx.io.ResizeIter):
        def getdata(self):
            return [x * 2 for x in super().getdata()]

    original([batch.data[0] for batch in Doubled(mx.io.NDArrayIter(np.arange(2.0)), 3)])


def test_indexed_records_go_through_read(original, tmp_path):
    class Reversed(mx.recordio.MXIndexedRecordIO):
        def read(self):
            return super().read()[::-1]

    paths = str(tmp_path / "a.idx"), str(tmp_path / "a.rec")
    records = Reversed(*paths, "w")
    records.write_idx(1, b"ab")
    records.write_idx(2, b"cd")
    records.close()
    original(Reversed(*paths, "r").read_idx(2).decode())


def test_a_flip_moves_a_subclasss_landmarks(original):
    class Flip(mx.image.DetHorizontalFlipAug):
        def _flip_label(self, label):
            super()._flip_label(label)
            label[:, 5] = 1 - label[:, 5]

    original(Flip(1)(mx.nd.ones((2, 2, 3)), np.float32([[0, 0.1, 0.1, 0.5, 0.5, 0.25]]))[1])


@pytest.mark.parametrize("name", ["DetRandomCropAug", "DetRandomPadAug"])
def test_update_labels(name, original):
    class Own(getattr(mx.image, name)):
        def _update_labels(self, label, box, height, width):
            self.seen = tuple(box[2:]), height, width
            return label + 1

    label = np.float32([[0, 0.2, 0.1, 0.9, 0.8]])
    image, moved = (step := Own())(mx.nd.ones((30, 40, 3)), label)
    assert step.seen == (image.shape[1::-1], 30, 40)
    original([moved, getattr(mx.image, name)()._update_labels(label, (2, 1, 45, 33), 30, 40)])
