"""Lists of images, and labels that must not be rounded."""

import numpy as np
import pytest
from pictures import encoded, noise, write_records

import mxnet as mx
from mixtape.formats import labels


@pytest.fixture
def listing(tmp_path):
    (tmp_path / "a cat.png").write_bytes(encoded(noise(2, 2)))

    def write(text):
        (tmp_path / "a.lst").write_bytes(text.encode())
        return tmp_path / "a.lst"

    return write


def labels_of(batches):
    return batches.next().label[0].asnumpy().tolist()


@pytest.mark.parametrize("gap", ["\t", " ", "  ", " \t "])
def test_every_line_is_an_example(listing, gap):
    path = listing(
        "\ufeff" + "".join(f"{n}{gap}{y}{gap}a cat.png \r\n\r\n" for n, y in [(0, 1), (1, 2), (1, 2), (0, 3)])
    )
    assert labels_of(mx.image.ImageIter(4, (3, 2, 2), path_imglist=path, path_root=path.parent)) == [1, 2, 2, 3]
    assert [y.asscalar() for _, y in mx.gluon.data.vision.ImageListDataset(path.parent, path)] == [1, 2, 2, 3]


@pytest.mark.parametrize("text", ["0\t5\n1\t6\n", "1 6 7 up.png\n0 5.0 b\n", "0\t5\t12\n1\t6\t13\n0\t5\t12\n"])
def test_relabelling_needs_no_path(listing, tmp_path, text):
    options = {"path_imgrec": write_records(tmp_path, [noise(2, 2)] * 2, [0, 0]), "path_imglist": listing(text)}
    for kind in (mx.io.ImageRecordIter, mx.image.ImageIter):
        assert labels_of(kind(data_shape=(3, 2, 2), batch_size=2, **options)) == [5, 6]


@pytest.mark.parametrize("line", ["id\tlabel\tpath", "1\tb.png", "1\t1,5\tb.png", "1\t\t2\tb.png", "1;2;b.png"])
@pytest.mark.parametrize("read", [labels.read_list, labels.read_relabelling])
def test_a_bad_line_is_named(listing, read, line):
    with pytest.raises(mx.MXNetError, match=r"a\.lst, line 2"):
        read(listing(f"0\t1\ta.png\n{line}\n"))


def test_one_record_cannot_get_two_labels(listing):
    with pytest.raises(mx.MXNetError, match=r"line 2.*gives record 0 other labels"):
        labels.read_relabelling(listing("0 1\n0 2\n"))


@pytest.mark.parametrize("label", [25130987, 25130987.0, [1, 33511805], np.int32(2**31 - 1), 2**70 + 1, 1e39])
def test_pack_refuses_a_label_that_would_change(label):
    with pytest.raises(mx.MXNetError, match=r"would become .* in float32"):
        mx.recordio.pack((0, label, 0, 0), b"")


def test_pack_rounds_fractions():
    given = [2**24, 2**40, 0.1, 25130987.5, 1e30, np.inf, np.nan]
    header, _ = mx.recordio.unpack(mx.recordio.pack((0, given, 0, 0), b""))
    np.testing.assert_array_equal(header.label, np.float32(given))


@pytest.mark.parametrize("text", ["25130987", "25130987.000000"])
def test_a_lists_large_label_is_kept_or_refused(listing, tmp_path, text):
    path = listing(f"0\t{text}\ta cat.png\n")
    options = {"batch_size": 1, "data_shape": (3, 2, 2), "path_imglist": path}
    assert labels_of(mx.image.ImageIter(**options, path_root=tmp_path, dtype="int64")) == [25130987]
    assert mx.gluon.data.vision.ImageListDataset(tmp_path, path)[0][1].asnumpy().tolist() == [25130987]
    with pytest.raises(mx.MXNetError, match=r"25130987 would become 25130988.*int64"):
        mx.image.ImageIter(**options, path_root=tmp_path).next()
    with pytest.raises(mx.MXNetError, match="25130987 would become 25130988"):
        mx.io.ImageRecordIter(**options, path_imgrec=write_records(tmp_path, [noise(2, 2)], [0]))
