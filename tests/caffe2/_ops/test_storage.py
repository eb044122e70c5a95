import os
import struct

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from caffe2.proto import caffe2_pb2
from caffe2.python import core, utils, workspace
from caffe2.python.predictor import mobile_exporter, predictor_exporter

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
    with pytest.raises(RuntimeError, match="db_type must be 'minidb' or 'lmdb'"):
        run("Load", [], ["x"], db_type="leveldb")


@pytest.mark.parametrize("pattern", ["at%03d.db", "at%03lld.db"])
def test_checkpoints_are_written_at_their_interval(tmp_path, pattern):
    for iteration in range(1, 5):
        workspace.FeedBlob("gpu_0/i", np.int64([iteration]))
        run("Checkpoint", ["gpu_0/i"], [], db=pattern, every=2, strip_prefix="gpu_0/")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["at002.db", "at004.db"]
    run("Load", [], ["i"], db="at002.db")
    assert workspace.FetchBlob("i").tolist() == [2]
    with pytest.raises(RuntimeError, match="a name of its own"):
        run("Load", [], ["a", "b"], db="at002.db", source_blob_names=["i", "i"])


def test_batches_go_round_a_database(tmp_path, original):
    with open(tmp_path / "data.db", "wb") as file:
        for row in X:
            value = caffe2_pb2.TensorProtos(protos=[utils.NumpyArrayToCaffe2Tensor(row)]).SerializeToString()
            file.write(struct.pack("<ii", 1, len(value)) + b"k" + value)
    run("CreateDB", [], "reader", db=str(tmp_path / "data.db"))
    workspace.RunOperatorOnce(core.CreateOperator("TensorProtosDBInput", "reader", "batch", batch_size=3))
    original(workspace.FetchBlob("batch"))


def test_a_database_is_written_and_read_from_python(tmp_path, original):
    path = str(tmp_path / "mine.db")
    for mode, keys in ((core.C.Mode.new, "ab"), (core.C.Mode.write, "c")):
        db = core.C.create_db("minidb", path, mode)
        transaction = db.new_transaction()
        for key in keys:
            transaction.put(key, key.encode() * 3)
        del transaction, db
    db, records = core.C.create_db("minidb", path, core.C.Mode.read), []
    cursor = db.new_cursor()
    while cursor.valid():
        records.append([cursor.key(), cursor.value()])
        cursor.next()
    original([records, (tmp_path / "mine.db").read_bytes()])


def test_a_path_serves_as_a_file_name(tmp_path):
    path = tmp_path / "modèle.db"
    workspace.FeedBlob("größe", X)
    run("Save", ["größe"], [], db=path, absolute_path=1)
    workspace.ResetWorkspace()
    run("Load", [], [], db=None, dbs=[path], absolute_path=1, load_all=1)
    assert_array_equal(workspace.FetchBlob("größe"), X)


def test_an_exported_predictor_is_the_originals_file(tmp_path, original):
    from caffe2.python.predictor import predictor_exporter as exporter

    path, net = tmp_path / "model.db", core.Net("exported")
    net.Mul(["x", "w"], "y")
    for name in "xw":
        workspace.FeedBlob(name, X)
    meta = exporter.PredictorExportMeta(net.Proto(), ["w"], ["x"], ["y"], shapes={"y": [1]})
    exporter.save_to_db("minidb", str(path), meta)
    ours = path.read_bytes()
    for content in (ours, bytes.fromhex(original.keep(ours.hex))):
        path.write_bytes(content)
        workspace.ResetWorkspace()
        loaded = exporter.prepare_prediction_net(str(path), "minidb")
        assert_array_equal(workspace.FetchBlob("x"), 0 * X)
        workspace.FeedBlob("x", X + 1)
        workspace.RunNet(loaded)
        assert_array_equal(workspace.FetchBlob("y"), X * (X + 1))


@pytest.mark.parametrize("cause", DAMAGE)
@pytest.mark.parametrize("as_text", [True, False])
def test_a_damaged_message_is_not_converted(tmp_path, cause, as_text):
    net = caffe2_pb2.NetDef(name="n", op=[core.CreateOperator("Relu", "x", "y")])
    (tmp_path / "net").write_bytes(DAMAGE[cause](str(net).encode() if as_text else net.SerializeToString()))
    with pytest.raises(RuntimeError, match=f"cannot read .*net: .*{cause}"):
        utils.ConvertProtoToBinary(caffe2_pb2.NetDef, tmp_path / "net", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_mutated_checkpoint_loads_or_gives_our_error(tmp_path):
    for name, value in {"x": X, "half": X.astype("float16"), "words": np.array([b"a"], object), "note": "hi"}.items():
        workspace.FeedBlob(name, value)
    workspace.RunOperatorOnce(core.CreateOperator("CreateCounter", [], "counter"))
    run("Save", workspace.Blobs(), [], chunk_size=4)
    good, refused = np.frombuffer((tmp_path / "m.db").read_bytes(), np.uint8), 0
    rounds = int(os.environ.get("MUTATION_ROUNDS", 300))
    for _ in range(rounds):
        content = good.copy()
        content[np.random.randint(len(good), size=2)] = np.random.randint(256, size=2)
        (tmp_path / "m.db").write_bytes(content.tobytes())
        try:
            run("Load", [], [], load_all=1)
        except RuntimeError as error:
            assert "m.db" in str(error)
            refused += 1
    assert rounds / 3 < refused < rounds


@pytest.mark.parametrize("dtype", ["float64", "float16", "int8", "uint8"])
def test_an_init_net_holds_its_weights_exactly(dtype):
    workspace.FeedBlob("w", weight := np.array([np.pi, 1 / 3, 100 + 1e-12]).astype(dtype))
    net = core.Net("copy")
    net.Copy("w", "y")
    init, _ = mobile_exporter.Export(workspace, net, ["w"])
    workspace.ResetWorkspace()
    workspace.RunNetOnce(init)
    assert (workspace.FetchBlob("w").dtype, workspace.FetchBlob("w").tolist()) == (dtype, weight.tolist())


def test_a_predictor_of_strings_is_exported(tmp_path):
    workspace.FeedBlob("words", np.array([b"abcd"], object))
    net = core.Net("prefixes")
    meta = predictor_exporter.PredictorExportMeta(net, [], ["words"], [net.StringPrefix("words", "starts")])
    workspace.RunNetOnce(net)
    predictor_exporter.save_to_db("minidb", tmp_path / "m.db", meta)
    assert predictor_exporter.prepare_prediction_net(tmp_path / "m.db", "minidb").external_outputs == ["starts"]
