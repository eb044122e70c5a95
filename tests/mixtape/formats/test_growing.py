"""What the writers of records leave when they are killed, are never closed, or fail."""

import multiprocessing
import os
import signal

import pytest

import mxnet as mx
from caffe2.python import core
from mxnet.recordio import MXIndexedRecordIO, MXRecordIO

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="the writers run in forked processes")
KEPT_OPEN = []


def write_records(folder, records):
    writer = MXIndexedRecordIO(folder / "a.idx", folder / "a.rec", "w")
    for key, record in enumerate(records):
        writer.write_idx(key, record)
    return writer


def write_minidb(folder, records):
    transaction = core.C.create_db("minidb", str(folder / "a.db"), core.C.Mode.new).new_transaction()
    for record in records:
        transaction.put("key", record)
    return transaction


def read_minidb(folder):
    cursor = core.C.create_db("minidb", str(folder / "a.db"), core.C.Mode.read).new_cursor()
    while cursor.valid():
        yield cursor.value()
        cursor.next()


KINDS = {
    "records": (write_records, lambda folder: mx.gluon.data.RecordFileDataset(folder / "a.rec")),
    "minidb": (write_minidb, read_minidb),
}


def in_child(function):
    child = multiprocessing.get_context("fork").Process(target=function)
    child.start()
    child.join()
    return child.exitcode


def contents(folder, pattern="*"):
    return sorted(path.read_bytes() for path in folder.glob(pattern))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("killed", [False, True])
@pytest.mark.parametrize("earlier", [False, True])
def test_a_writer_that_never_closes_loses_nothing(tmp_path, kind, killed, earlier):
    write, read = KINDS[kind]
    if earlier:
        write(tmp_path, [b"old"])
    before = contents(tmp_path)

    def child():
        KEPT_OPEN.append(write(tmp_path, [b"one", b"two"]))
        if killed:
            os.kill(os.getpid(), signal.SIGKILL)

    assert in_child(child) == -signal.SIGKILL * killed
    assert list(read(tmp_path)) == [b"one", b"two"]
    assert contents(tmp_path, ".*.earlier1") == (before if killed else [])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("earlier", [False, True])
def test_a_full_disk_leaves_the_earlier_file_or_else_whole_records(tmp_path, kind, earlier):
    write, read = KINDS[kind]
    if earlier:
        write(tmp_path, [b"old"])

    def child():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
        with pytest.raises(mx.MXNetError, match=r"cannot save .*a\.(rec|db)"):
            write(tmp_path, [b"one", bytes(2000)])

    assert in_child(child) == 0
    assert list(read(tmp_path)) == [b"old" if earlier else b"one"] and not contents(tmp_path, ".*")


@pytest.mark.parametrize("kind", KINDS)
def test_a_write_protected_file_stays(tmp_path, kind, monkeypatch):
    write, read = KINDS[kind]
    write(tmp_path, [b"old"])
    monkeypatch.setattr(os, "access", lambda path, mode: path.suffix == ".idx")  # the superuser may write to anything
    with pytest.raises(OSError, match="it is write-protected"):
        write(tmp_path, [b"new"])
    assert list(read(tmp_path)) == [b"old"] and not contents(tmp_path, ".*")


def test_a_new_index_does_not_stay_beside_earlier_records(tmp_path):
    MXRecordIO(tmp_path / "a.rec", "w").write(b"old")
    with pytest.raises(KeyError), write_records(tmp_path, [b"new"]):
        raise KeyError
    assert os.listdir(tmp_path) == ["a.rec"] and MXRecordIO(tmp_path / "a.rec", "r").read() == b"old"


def test_a_child_leaves_its_parents_writer_alone(tmp_path):
    write_records(tmp_path, [b"old"])
    with write_records(tmp_path, [b"one"]) as writer:
        assert in_child(writer.close) == 0 and len(contents(tmp_path, ".*")) == 2
        writer.write_idx(1, b"two")
    assert list(KINDS["records"][1](tmp_path)) == [b"one", b"two"] and not contents(tmp_path, ".*")
