"""Saving under the name of a file that the program has open."""

import os
import shutil
import tempfile

import pytest

import mxnet as mx
from mixtape.formats import files


def save_records(name, size):
    records = mx.recordio.MXRecordIO(name, "w")
    records.write(b"x" * size)
    records.close()


SAVES = {
    "arrays": lambda name, size: mx.nd.save(name, [mx.nd.arange(size)]),
    "graph": lambda name, size: mx.sym.var("x" * size).save(name),
    "records": save_records,
}


@pytest.mark.parametrize("kind", SAVES)
def test_the_handle_reads_each_save(kind, tmp_path):
    with tempfile.NamedTemporaryFile(buffering=0, dir=tmp_path) as handle:
        for size in (20, 50, 3):
            SAVES[kind](handle.name, size)
            SAVES[kind](str(tmp_path / "plain"), size)
            handle.seek(0)
            assert handle.read() == (tmp_path / "plain").read_bytes()
    assert os.listdir(tmp_path) == ["plain"]


@pytest.mark.skipif(not os.path.isdir("/proc/self/fd"), reason="needs Linux's names for descriptors")
@pytest.mark.parametrize("kind", SAVES)
def test_a_file_with_no_name(kind, tmp_path):
    SAVES[kind](str(tmp_path / "plain"), 3)
    with tempfile.TemporaryFile(dir=tmp_path) as handle:
        SAVES[kind](f"/dev/fd/{handle.fileno()}", 3)
        assert handle.read() == (tmp_path / "plain").read_bytes()
    assert os.listdir(tmp_path) == ["plain"]


@pytest.mark.parametrize(("earlier", "seen"), [(b"", b"new"), (b"old", b"old")])
def test_a_mere_reader_keeps_any_earlier_content(earlier, seen, tmp_path):
    (path := tmp_path / "file").write_bytes(earlier)
    with open(path, "rb") as reader:
        files.write(path, b"new")
        assert (reader.read(), path.read_bytes()) == (seen, b"new")


def test_a_full_disk_leaves_the_content(tmp_path, monkeypatch):
    def fill(source, target):
        target.write(source.read(2))
        raise OSError("No space left on device")

    monkeypatch.setattr(shutil, "copyfileobj", fill)
    (path := tmp_path / "file").write_bytes(b"old")
    with open(path, "r+b") as handle:
        with pytest.raises(mx.MXNetError, match="No space"):
            files.write(path, b"new and longer")
        assert handle.read() == b"old"
