import gzip
import struct

import numpy as np
import pytest
from pictures import noise, passes, write_records

import mxnet as mx


def saved(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return str(path)


@pytest.mark.parametrize("dtype", ["float32", "int64"])
def test_csv(original, tmp_path, dtype):
    data = saved(tmp_path / "x.csv", "".join(f"{n},{-n},1,2\n" for n in range(5)))
    label = saved(tmp_path / "y.csv", "5\n6\n7\n8\n9\n")
    batches = mx.io.CSVIter(data_csv=data, data_shape=(2, 2), label_csv=label, batch_size=3, dtype=dtype)
    original([str(batches.provide_data + batches.provide_label), passes(batches, 4)])


def test_without_round_batch_every_pass_starts_at_the_top(tmp_path):
    batches = mx.io.CSVIter(data_csv=saved(tmp_path / "x", "1\n2\n3"), data_shape="(1,)", batch_size=2, round_batch=0)
    firsts = [[(arrays[0][0, 0].asscalar(), pad) for arrays, pad in seen] for seen in passes(batches, 2)]
    assert firsts == [[(1, 0), (3, 1)]] * 2


def test_libsvm(original, tmp_path):
    data = saved(tmp_path / "x", "1 0:0.5 2:1.2\n-2\n-3 0:0.6 1:2.4 2:1.2\n4 2:-1.2\n")
    original(passes(mx.io.LibSVMIter(data_libsvm=data, data_shape=(3,), batch_size=3)))


def test_libsvm_with_sparse_labels(tmp_path):
    data, label = saved(tmp_path / "x", "1 0:1\n2\n"), saved(tmp_path / "y", "1\n-2 0:0.125\n")
    wide = mx.io.LibSVMIter(data_libsvm=data, data_shape=(3,), label_libsvm=label, label_shape=(3,), batch_size=2)
    labels = wide.next().label[0]
    assert (labels.stype, labels.asnumpy().tolist()) == ("csr", [[0, 0, 0], [0.125, 0, 0]])


@pytest.fixture
def digits(tmp_path):
    image = saved(tmp_path / "images", struct.pack(">4i", 2051, 5, 1, 2) + bytes(range(10)))
    return {"image": image, "label": saved(tmp_path / "labels", struct.pack(">2i", 2049, 5) + bytes(range(5)))}


@pytest.mark.parametrize("options", [{}, {"flat": True, "num_parts": 2, "part_index": 1}], ids=["whole", "part"])
def test_mnist(original, digits, options):
    original(passes(mx.io.MNISTIter(**digits, batch_size=2, shuffle=False, **options), 2))


def test_mnist_shuffles_images_with_their_labels(digits, tmp_path):
    saved(tmp_path / "images", gzip.compress((tmp_path / "images").read_bytes()))
    with pytest.warns(UserWarning, match=r"no argument 'flatt'.*'flat'"):
        mx.io.MNISTIter(**digits, batch_size=5, flatt=True)
    with pytest.warns(UserWarning, match="no argument '(input_shape|data_shape|and_mirror)'") as warned:
        batch = mx.io.MNISTIter(**digits, batch_size=5, input_shape=(4,), data_shape=(4,), and_mirror=False).next()
    assert len(warned) == 3
    labels = batch.label[0].asnumpy()
    assert sorted(labels) == [0, 1, 2, 3, 4] != labels.tolist()
    np.testing.assert_array_equal(batch.data[0].asnumpy()[:, 0, 0, 0] * 128, labels)


@pytest.mark.api("2.0")
def test_numpy_semantics_give_numpy_arrays(original, digits):
    original(type(mx.io.MNISTIter(**digits, batch_size=2).next().data[0]).__name__)


def test_files_that_do_not_fit_together(tmp_path):
    data, label = saved(tmp_path / "x", "1\n2\n"), saved(tmp_path / "y", "1\n")
    with pytest.raises(mx.MXNetError, match=r"x holds 2 examples, but .*y holds 1"):
        mx.io.CSVIter(data_csv=data, label_csv=label, data_shape=(1,), batch_size=1)
    with pytest.raises(mx.MXNetError, match="holds no examples"):
        mx.io.CSVIter(data_csv=saved(tmp_path / "z", "\n"), data_shape=(1,), batch_size=1)


@pytest.mark.parametrize("kind", ["csv", "records", "prefetched", "resized", "rolling arrays", "rolling images"])
def test_every_predict_and_score_sees_every_example(tmp_path, kind):
    rows = {"data_csv": saved(tmp_path / "x", "\n".join("0123456789")), "data_shape": (1,), "batch_size": 4}
    records = write_records(tmp_path, [noise(1, 1) * 0 + n for n in range(10)], range(10))
    images = {"path_imgrec": records, "data_shape": (3, 1, 1), "batch_size": 4}
    batches = {
        "csv": lambda: mx.io.CSVIter(**rows),
        "records": lambda: mx.io.ImageRecordIter(**images),
        "prefetched": lambda: mx.io.PrefetchingIter(mx.io.CSVIter(**rows)),
        "resized": lambda: mx.io.ResizeIter(mx.io.CSVIter(**rows), 3),
        "rolling arrays": lambda: mx.io.NDArrayIter(np.arange(10)[:, None], np.zeros(10), 4, False, "roll_over"),
        "rolling images": lambda: mx.image.ImageIter(**images, last_batch_handle="roll_over"),
    }[kind]()
    model = mx.mod.Module(mx.sym.var("data").flatten().max(axis=1), label_names=None)
    model.bind(batches.provide_data, for_training=False)
    model.init_params()
    list(batches)
    for _ in range(3):
        assert model.predict(batches).asnumpy().tolist() == list(range(10))
        seen = []
        model.score(batches, mx.metric.np(lambda label, output, seen=seen: seen.extend(output) or 0, "seen", True))
        assert seen[:10] == list(range(10))
