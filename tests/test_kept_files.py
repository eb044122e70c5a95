"""A file of each format that we write, as a release wrote it. Every later version must open them all.

Running this module as a script writes those that are missing. Never write one again: if a format changes, add a file.
"""

import logging
import pickle
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import mxnet as mx
from caffe2.proto import caffe2_pb2
from caffe2.python import brew, core, model_helper, optimizer, utils, workspace
from caffe2.python.predictor.predictor_exporter import PredictorExportMeta
from mxnet import gluon, nd, sym
from mxnet.gluon.contrib.estimator import CheckpointHandler

KEPT = Path(__file__).parent / "recorded" / "files"
TABLE = np.float32([[0, 2, 0], [0, 0, 0], [4, 0, 5]])
TYPES = ("float16", "float32", "float64", "uint8", "int8", "int32", "int64", "bool")
STYPES = ("csr", "row_sparse")


def loops():
    """Sum the rows, double that until it reaches 100, and negate it if the data is positive."""
    data = sym.var("data")
    total = sym.contrib.foreach(lambda row, state: (row, state + row), data, sym.var("start"))[1]
    doubled = sym.contrib.while_loop(lambda x: x.sum() < 100, lambda x: ([], x * 2), total, 20)[1]
    return sym.contrib.cond(data.sum() > 0, lambda: -doubled, lambda: doubled + 1)


def dense():
    net = gluon.nn.Dense(3, in_units=3, use_bias=False, weight_initializer=mx.init.Constant(TABLE), prefix="fc_")
    net.initialize()
    return net


def stepped(net, trainer):
    with mx.autograd.record():
        net(nd.ones((1, 3))).backward()
    trainer.step(1)
    return net.weight.data().asnumpy()


def module():
    return mx.mod.Module(sym.FullyConnected(sym.var("data"), num_hidden=3, no_bias=True, name="fc"), label_names=None)


def fitted(model):
    if not model.binded:
        model.bind([("data", (1, 3))])
        model.init_params(mx.init.Constant(TABLE))
        model.init_optimizer(optimizer_params={"learning_rate": 1, "momentum": 0.5})
    model.forward(mx.io.DataBatch([nd.ones((1, 3))]), is_train=True)
    model.backward([nd.ones((1, 3))])
    model.update()
    return model.get_params()[0]["fc_weight"].asnumpy()


def database(kind, path, inputs=(), outputs=()):
    operator = core.CreateOperator(kind, list(inputs), list(outputs), db=str(path), db_type="minidb", absolute_path=1)
    workspace.RunOperatorOnce(operator)


def assorted():
    """Things whose pickles name modules other than the public ones."""
    layers = gluon.nn.HybridSequential()
    layers.add(dense(), gluon.nn.BatchNorm(), gluon.nn.HybridLambda("relu"))
    layers[1].initialize()
    layers.hybridize()
    layers(nd.eye(3))
    doubled = sym.var("data") * 2
    with pytest.raises(mx.MXNetError) as caught:
        nd.ones(2) + nd.ones(3)
    return {
        "hybridized": layers,
        "executor": doubled.bind(mx.cpu(), [nd.array(TABLE)]),
        "cached_op": nd.CachedOp(doubled),
        "error": caught.value,
        "scope": mx.autograd.record(),
        "functions": [mx.current_context, nd.ones, nd.random.uniform, nd.contrib.isnan, nd.contrib.foreach],
        "instances": [mx.optimizer.Adam(), mx.metric.Accuracy(), mx.contrib.text.vocab.Vocabulary(), mx.cpu(1)],
    }


def one_bucket(key):
    return module().symbol, ["data"], None


def in_training():
    """Things that hold the state of a run."""
    net, model, batches = dense(), module(), mx.io.NDArrayIter(TABLE, batch_size=1)
    stepped(net, trainer := gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 1, "momentum": 0.5}))
    model.logger = logging.getLogger("kept")
    model.bind([("data", (1, 3))])
    model.init_params(mx.init.Constant(TABLE))
    model.init_optimizer(optimizer_params={"learning_rate": 1})
    buckets = mx.mod.BucketingModule(one_bucket, 1, model.logger)
    buckets._sym_gen = None  # or the pickle would name this module
    batches.next()
    return net, trainer, model, buckets, batches


def grown():
    """Things whose classes have gained attributes, each by name."""
    model, blobs = model_helper.ModelHelper("kept"), workspace.C.Workspace()
    brew.fc(model, "x", "y", 3, 3, weight_init=("ConstantFill", {"value": 1.0}))
    model.AddGradientOperators([model.net.SumElements("y", "loss")])
    blobs.create_blob("table").feed(TABLE)
    layers = gluon.nn.HybridSequential()
    layers.add(dense(), gluon.nn.Flatten())
    return {
        "model": model,
        "rules": [optimizer.AdamOptimizer(1), optimizer.AdagradOptimizer(1)],
        "meta": PredictorExportMeta(model.net, ["y_w", "y_b"], ["x"], ["y"]),
        "blobs": (blobs, blobs.blobs["table"].tensor(), workspace.C.Mode.read, utils.MakeArgument),
        "initializers": [mx.init.FusedRNN(None, 2, 1, "gru", True), mx.init.RNNFused("gru", 1, 2, True)],
        "handler": CheckpointHandler(".", monitor=mx.metric.MAE(), save_best=True, mode="max"),
        "layers": layers,
    }


def write(folder):
    (folder / "grown.pickle").write_bytes(pickle.dumps(grown(), protocol=4))
    (folder / "training.pickle").write_bytes(pickle.dumps(in_training(), protocol=4))
    (folder / "assorted.pickle").write_bytes(pickle.dumps(assorted(), protocol=4))
    nd.save(folder / "dense.params", {name: nd.array(TABLE, dtype=name) for name in TYPES})
    nd.save(folder / "sparse.params", [nd.array(TABLE).tostype(stype) for stype in STYPES])
    with mx.np_shape():
        nd.save(folder / "numpy-shapes.params", [nd.array(3), nd.zeros((0, 2))])
    mx.npx.savez(folder / "arrays.npz", table=mx.np.array(TABLE), scalar=mx.np.array(3))
    mx.npx.save(folder / "array.npy", mx.np.array(TABLE))
    loops().save(folder / "loops-symbol.json")
    objects = [nd.array(TABLE), nd.array(TABLE).tostype("csr"), mx.np.array(TABLE), loops(), dense()]
    (folder / "objects.pickle").write_bytes(pickle.dumps(objects, protocol=4))

    net = dense()
    net.hybridize()
    trainer = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 1, "momentum": 0.5})
    stepped(net, trainer)
    net.export(folder / "exported")
    net.save(folder / "block")
    trainer.save_states(folder / "trainer.states")
    fitted(model := module())
    model.save_checkpoint(folder / "module", 1, save_optimizer_states=True)

    with mx.recordio.MXIndexedRecordIO(folder / "records.idx", folder / "records.rec", "w") as records:
        records.write_idx(7, mx.recordio.pack((0, [1, 2], 7, 0), b"seven"))
        records.write_idx(3, mx.recordio.pack((0, 4.5, 3, 0), bytes.fromhex("0a23d7ce")))

    init = core.Net("init")
    init.Const(TABLE, "table")
    (folder / "caffe2-net.pb").write_bytes(init.Proto().SerializeToString())
    workspace.RunNetOnce(init)
    workspace.FeedBlob("note", "hi")
    database("Save", folder / "caffe2.minidb", inputs=["table", "note"])


def test_array_files():
    for name, array in (loaded := nd.load(KEPT / "dense.params")).items():
        assert_array_equal(array.asnumpy(), TABLE.astype(name), strict=True)
    assert tuple(loaded) == TYPES
    for stype, array in zip(STYPES, nd.load(KEPT / "sparse.params"), strict=True):
        assert (array.stype, array.asnumpy().tolist()) == (stype, TABLE.tolist())
    assert [array.asnumpy().tolist() for array in nd.load(KEPT / "numpy-shapes.params")] == [3, []]
    named = {name: array.tolist() for name, array in mx.npx.load(KEPT / "arrays.npz").items()}
    assert named == {"table": TABLE.tolist(), "scalar": 3}
    assert mx.npx.load(KEPT / "array.npy")[0].tolist() == TABLE.tolist()


def check_loops(graph):
    assert_array_equal(graph.eval(data=nd.array(TABLE), start=nd.ones(3))[0].asnumpy(), (TABLE.sum(0) + 1) * -8)


def test_a_graph_with_control_flow():
    check_loops(sym.load(KEPT / "loops-symbol.json"))


def test_pickles():
    *arrays, graph, net = pickle.loads((KEPT / "objects.pickle").read_bytes())
    assert [type(array) for array in arrays] == [nd.NDArray, nd.sparse.CSRNDArray, mx.np.ndarray]
    assert [array.asnumpy().tolist() for array in arrays] == [TABLE.tolist()] * 3
    check_loops(graph)
    assert_array_equal(net(nd.eye(3)).asnumpy(), TABLE.T)


def test_pickles_that_name_modules_which_have_moved():
    kept, fresh = pickle.loads((KEPT / "assorted.pickle").read_bytes()), assorted()
    assert_allclose(kept["hybridized"](nd.eye(3)).asnumpy(), TABLE.T, rtol=1e-4)
    assert_array_equal(kept["executor"].forward()[0].asnumpy(), TABLE * 2)
    assert_array_equal(kept["cached_op"](nd.array(TABLE)).asnumpy(), TABLE * 2)
    assert isinstance(kept["error"], mx.MXNetError) and "broadcast_add" in str(kept["error"])
    with kept["scope"]:
        assert mx.autograd.is_recording()
    assert kept["functions"] == fresh["functions"]
    assert list(map(type, kept["instances"])) == list(map(type, fresh["instances"]))


@pytest.mark.parametrize("kept", [True, False])
def test_a_pickled_run_goes_on(kept):
    content = (KEPT / "training.pickle").read_bytes() if kept else pickle.dumps(in_training())
    net, trainer, model, buckets, batches = pickle.loads(content)
    assert_allclose(stepped(net, trainer), TABLE - 1 - 1.5)
    assert_allclose(fitted(model), TABLE - 1)
    buckets.bind([("data", (1, 3))])
    buckets.init_params(mx.init.Constant(TABLE))
    assert_allclose(buckets.get_params()[0]["fc_weight"].asnumpy(), TABLE)
    assert [batch.data[0].asnumpy()[0].tolist() for batch in batches] == TABLE[1:].tolist()


# Caffe2's Adam corrects its first step's bias as if it were the second.
@pytest.mark.parametrize(("rule", "step"), [(0, 0.1 / (1 - 0.9**2) * (1 + 0.999) ** 0.5), (1, 1)])
def test_a_pickled_caffe2_model_trains(rule, step):
    kept = pickle.loads((KEPT / "grown.pickle").read_bytes())
    model = kept["model"]
    for info in model.GetOptimizationParamInfo():
        kept["rules"][rule](model.net, model.param_init_net, info)
    with workspace.WorkspaceGuard(f"grown {rule}"):
        workspace.FeedBlob("x", TABLE)
        workspace.RunNetOnce(model.param_init_net)
        workspace.RunNetOnce(model.net.Clone("again"))
        assert_allclose(workspace.FetchBlob("y_w"), 1 - step, atol=1e-3)


def test_pickles_gain_what_their_classes_have_gained():
    kept, fresh = pickle.loads((KEPT / "grown.pickle").read_bytes()), grown()
    blobs, tensor, *named = kept["blobs"]
    assert blobs.blobs["table"].fetch().tolist() == tensor.data.tolist() == TABLE.tolist()
    assert tuple(named) == fresh["blobs"][2:]
    assert kept["meta"].train_plan_name() == fresh["meta"].train_plan_name()
    assert list(map(vars, kept["initializers"])) == list(map(vars, fresh["initializers"]))
    assert vars(kept["handler"]) | {"monitor": None} == vars(fresh["handler"]) | {"monitor": None}
    kept["layers"]._children.move_to_end("0")
    assert isinstance(kept["layers"][1], gluon.nn.Dense)


@pytest.mark.parametrize("api", [pytest.param(api, marks=pytest.mark.api(api)) for api in ("1.9", "2.0")])
def test_an_exported_block(api):
    net = gluon.SymbolBlock.imports(KEPT / "exported-symbol.json", "data", KEPT / "exported-0000.params")
    assert_array_equal(net(mx.util.default_array(np.eye(3, dtype="float32"))).asnumpy(), TABLE.T - 1)


def test_a_block_resumes_with_its_trainer():
    net = dense()
    net.load(KEPT / "block")
    trainer = gluon.Trainer(net.collect_params(), "adam")
    trainer.load_states(KEPT / "trainer.states")
    assert_allclose(stepped(net, trainer), TABLE - 1 - 1.5)


def test_a_module_resumes_from_its_checkpoint():
    model = mx.mod.Module.load(KEPT / "module", 1, load_optimizer_states=True, label_names=None)
    model.bind([("data", (1, 3))])
    model.init_optimizer(optimizer_params={"learning_rate": 1, "momentum": 0.5})
    assert_allclose(fitted(model), TABLE - 1 - 1.5)


def test_records():
    records = mx.recordio.MXIndexedRecordIO(KEPT / "records.idx", KEPT / "records.rec", "r")
    found = [mx.recordio.unpack(records.read_idx(key)) for key in records.keys]
    described = [(header.id, np.asarray(header.label).tolist(), content) for header, content in found]
    assert described == [(7, [1, 2], b"seven"), (3, 4.5, bytes.fromhex("0a23d7ce"))]


def test_caffe2s_files():
    with workspace.WorkspaceGuard("kept"):
        workspace.RunNetOnce(caffe2_pb2.NetDef.FromString((KEPT / "caffe2-net.pb").read_bytes()))
        assert_array_equal(workspace.FetchBlob("table"), TABLE)
        workspace.ResetWorkspace()
        database("Load", KEPT / "caffe2.minidb", outputs=["table", "note"])
        assert (workspace.FetchBlob("table").tolist(), workspace.FetchBlob("note")) == (TABLE.tolist(), b"hi")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write(Path(scratch))
        for written in Path(scratch).iterdir():
            if not (KEPT / written.name).exists():
                shutil.copy(written, KEPT)
