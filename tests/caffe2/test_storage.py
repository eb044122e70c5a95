import struct

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from caffe2.proto import caffe2_pb2
from caffe2.python import core, utils, workspace

X = np.arange(6, dtype="float32").reshape(2, 3)
DAMAGE = {
    "empty": lambda good: b"",
    "truncated": lambda good: good[:-3],
    "LFS": lambda good: b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n",
    "HTML": lambda good: b"<!DOCTYPE html><html>404</html>",
}


def run(kind, inputs, outputs, **args):
    workspace.RunOperatorOnce(core.CreateOperator(kind, inputs, outputs, **{"db": "m.db", "db_type": "minidb", **args}))


def test_files_have_the_originals_bytes(tmp_path, original):
    workspace.FeedBlob("gpu/x", X)
    workspace.FeedBlob("note", "hi")
    workspace.FeedBlob("words", np.array([b"a", b"b"], object))
    workspace.RunOperatorOnce(core.CreateOperator("CreateCounter", [], "counter", init_count=4))
    workspace.RunOperatorOnce(core.CreateOperator("CreateMutex", [], "mutex"))
    names = ["gpu/x", "note", "words", "counter", "mutex"]
    run("Save", names, [], strip_prefix="gpu/")
    original((tmp_path / "m.db").read_bytes())
    run("Load", [], [], load_all=1, add_prefix="new/")
    workspace.RunOperatorOnce(core.CreateOperator("RetrieveCount", "new/counter", "count"))
    original([workspace.FetchBlob(name) for name in ("new/x", "new/note", "count")])


def test_chunks_are_joined_and_a_missing_one_is_noticed(tmp_path):
    workspace.FeedBlob("x", X)
    run("Save", ["x"], [], chunk_size=4)
    run("Load", [], ["y"], source_blob_names=["x"])
    assert_array_equal(workspace.FetchBlob("y"), X)
    content = (tmp_path / "m.db").read_bytes()
    (tmp_path / "m.db").write_bytes(content[: 8 + sum(struct.unpack_from("<ii", content))])
    with pytest.raises(RuntimeError, match=r"'x' in .*m\.db.*incomplete"):
        run("Load", [], ["x"])


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_checkpoint_is_named_and_changes_nothing(tmp_path, cause):
    for name in "ab":
        workspace.FeedBlob(name, X)
    run("Save", ["a", "b"], [])
    workspace.FeedBlob("a", -X)
    (tmp_path / "m.db").write_bytes(DAMAGE[cause]((tmp_path / "m.db").read_bytes()))
    with pytest.raises(RuntimeError, match=rf"m\.db.*{cause}"):
        run("Load", [], ["a", "b"])
    assert_array_equal(workspace.FetchBlob("a"), -X)


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_net_is_named(cause):
    net = core.Net("whole")
    net.Const(X)
    good = net.Proto().SerializeToString()
    with pytest.raises(RuntimeError, match=f"init net.*{cause}"):
        workspace.Predictor(DAMAGE[cause](good), good)
    with pytest.raises(RuntimeError, match=f"predict net.*{cause}"):
        workspace.Predictor(good, DAMAGE[cause](good))


def test_a_failed_save_keeps_the_old_file():
    workspace.FeedBlob("x", X)
    run("Save", ["x"], [])
    workspace.CreateBlob("empty")
    with pytest.raises(RuntimeError, match="'empty' holds nothing"):
        run("Save", ["empty", "x"], [])
    with pytest.raises(RuntimeError, match="cannot load absent"):
        run("Load", [], ["x", "absent"])
    run("Load", [], ["x", "absent"], allow_incomplete=1)
    with pytest.raises(RuntimeError, match="db_type must be one of 'minidb'"):
        run("Load", [], ["x"], db_type="lmdb")


def test_checkpoints_are_written_at_their_interval(tmp_path):
    for iteration in range(1, 5):
        workspace.FeedBlob("i", np.int64([iteration]))
        run("Checkpoint", ["i"], [], db="at%03d.db", every=2)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["at002.db", "at004.db"]


def test_batches_go_round_a_database(tmp_path, original):
    with open(tmp_path / "data.db", "wb") as file:
        for row in X:
            value = caffe2_pb2.TensorProtos(protos=[utils.NumpyArrayToCaffe2Tensor(row)]).SerializeToString()
            file.write(struct.pack("<ii", 1, len(value)) + b"k" + value)
    run("CreateDB", [], "reader", db=str(tmp_path / "data.db"))
    workspace.RunOperatorOnce(core.CreateOperator("TensorProtosDBInput", "reader", "batch", batch_size=3))
    original(workspace.FetchBlob("batch"))
