import os
import pickle
import threading

import numpy as np
import pytest
from pictures import noise, write_records

import mxnet as mx
from mxnet import recordio

MARKER = bytes.fromhex("0a23d7ce")
RECORDS = [b"odd", MARKER, b"four" + MARKER + MARKER + b"x", b"x" + MARKER, b"eight..."]


def write(folder, key_type=int):
    writer = recordio.MXIndexedRecordIO(str(folder / "a.idx"), str(folder / "a.rec"), "w", key_type)
    for key, record in enumerate(RECORDS):
        writer.write_idx(key, record)
    writer.close()


def test_files_equal_the_originals_and_read_back(original, tmp_path):
    write(tmp_path)
    original([(tmp_path / name).read_bytes() for name in ("a.rec", "a.idx")])
    assert list(iter(recordio.MXRecordIO(str(tmp_path / "a.rec"), "r").read, None)) == RECORDS


def test_an_indexed_reader_seeks_and_pickles(tmp_path):
    write(tmp_path, str)
    reader = pickle.loads(pickle.dumps(recordio.MXIndexedRecordIO(tmp_path / "a.idx", tmp_path / "a.rec", "r", str)))
    assert [reader.read_idx("2"), reader.read()] == RECORDS[2:4]
    reader.seek("0")
    assert (reader.read(), reader.keys) == (b"odd", list("01234"))
    with pytest.raises(mx.MXNetError, match="not open for writing"):
        reader.write(b"")


def test_a_failed_writer_keeps_the_earlier_files(tmp_path):
    write(tmp_path)
    before = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(TypeError), recordio.MXIndexedRecordIO(tmp_path / "a.idx", tmp_path / "a.rec", "w") as writer:
        writer.write_idx(0, b"new")
        writer.write_idx(1, "text")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_dropped_writer_is_closed(tmp_path):
    recordio.MXRecordIO(tmp_path / "a.rec", "w").write(b"")
    assert os.listdir(tmp_path) == ["a.rec"] and recordio.MXRecordIO(tmp_path / "a.rec", "r").read() == b""


@pytest.mark.parametrize("label", [2.5, [1, 2, 3]], ids=["number", "vector"])
def test_headers(original, label):
    record = recordio.pack(recordio.IRHeader(0, label, 2**40, 3), b"image")
    original([record, recordio.unpack(record)])


def test_images_are_in_opencvs_order():
    pixels = noise(3, 4)
    record = recordio.pack_img((0, 1, 2, 3), pixels, img_fmt=".png")
    np.testing.assert_array_equal(recordio.unpack_img(record)[1], pixels)
    np.testing.assert_array_equal(mx.image.imdecode(recordio.unpack(record)[1]).asnumpy(), pixels[..., ::-1])
    grey = recordio.pack_img((0, 1, 2, 3), pixels[..., 0])
    assert [recordio.unpack_img(grey, flag)[1].shape for flag in (-1, 0, 1)] == [(3, 4), (3, 4), (3, 4, 3)]


def test_an_empty_index_or_list_is_no_empty_dataset(tmp_path):
    with recordio.MXRecordIO(tmp_path / "a.rec", "w") as writer:
        writer.write(b"one")
    for name in ("a.idx", "a.lst"):
        (tmp_path / name).touch()
    with pytest.raises(mx.MXNetError, match=r"a\.idx: it is empty"):
        mx.gluon.data.RecordFileDataset(tmp_path / "a.rec")
    with pytest.raises(mx.MXNetError, match=r"a\.lst: it is empty"):
        mx.image.ImageIter(1, (3, 2, 2), path_imglist=tmp_path / "a.lst", path_root=tmp_path)


def test_file_addresses(tmp_path):
    recordio.MXRecordIO(f"file://{tmp_path}/a.rec", "w").write(b"one")
    assert recordio.MXRecordIO(f"file://{tmp_path}/a.rec", "r").read() == b"one"


def test_a_repeated_key_hides_no_example(tmp_path):
    with recordio.MXIndexedRecordIO(tmp_path / "a.idx", tmp_path / "a.rec", "w") as writer:
        for record in RECORDS:
            writer.write_idx(7, record)
    assert list(mx.gluon.data.RecordFileDataset(tmp_path / "a.rec")) == RECORDS
    assert recordio.MXIndexedRecordIO(tmp_path / "a.idx", tmp_path / "a.rec", "r").read_idx(7) == RECORDS[-1]


@pytest.fixture
def pipe(tmp_path):
    if not hasattr(os, "mkfifo"):
        pytest.skip("needs named pipes")
    os.mkfifo(tmp_path / "pipe.rec")
    return tmp_path / "pipe.rec"


def feed(function, *arguments):
    threading.Thread(target=function, args=arguments, daemon=True).start()


def test_a_pipe_gives_each_record_as_it_comes(pipe):
    records, taken = [*RECORDS, b"", bytes(200000)], threading.Semaphore(0)

    def send():
        with recordio.MXRecordIO(pipe, "w") as writer:
            for record in records:
                writer.write(record)
                assert taken.acquire(timeout=60)

    feed(send)
    reader = recordio.MXRecordIO(pipe, "r")
    for record in records:
        assert reader.read() == record
        taken.release()
    assert reader.read() is None


def test_a_pipe_that_breaks_off_is_reported(pipe, tmp_path):
    write(tmp_path)
    feed(pipe.write_bytes, (tmp_path / "a.rec").read_bytes()[:-3])
    reader = recordio.MXRecordIO(pipe, "r")
    assert [reader.read() for _ in RECORDS[1:]] == RECORDS[:-1]
    with pytest.raises(mx.MXNetError, match=r"pipe\.rec.*truncated"):
        reader.read()


@pytest.mark.parametrize("indexed", [False, True])
@pytest.mark.parametrize("kind", [mx.io.ImageRecordIter, mx.image.ImageIter], ids=["io", "image"])
def test_iterators_read_a_pipe_in_every_pass(pipe, tmp_path, kind, indexed):
    write_records(tmp_path, [noise(2, 2)] * 4, range(4))
    feed(pipe.write_bytes, (tmp_path / "a.rec").read_bytes())
    options = {"path_imgidx": str(tmp_path / "a.idx")} if indexed else {}
    batches = kind(path_imgrec=str(pipe), data_shape=(3, 2, 2), batch_size=4, **options)
    for _ in range(2):
        assert [batch.label[0].asnumpy().tolist() for batch in batches] == [[0, 1, 2, 3]]
        batches.reset()
