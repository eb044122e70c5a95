"""``mx.onnx.export_model`` and the backend ``onnxruntime``, against the same models run here."""

import copy
import logging
import subprocess
import sys

import numpy as np
import onnx
import onnxruntime
import pytest

import mxnet as mx
from mixtape.compile.backends.onnx_runtime import Session
from mxnet import gluon, nd
from mxnet.gluon import nn

BOTH = pytest.mark.parametrize("api", [pytest.param(api, marks=pytest.mark.api(api)) for api in ("1.9", "2.0")])


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def drawn(shape):
    x = np.random.uniform(-1, 1, shape).astype("float32")
    return mx.np.array(x) if mx.is_np_array() else nd.array(x)


def flat(values):
    return [leaf for value in values for leaf in flat(value)] if isinstance(values, list | tuple) else [values]


def check(net, *calls, **options):
    """Export at the first call's shapes, and compare at every call's. Returns the file's graph."""
    calls = [[drawn(x) if isinstance(x, tuple) else x for x in call] for call in calls]
    net.initialize(mx.init.Xavier())
    net.hybridize()
    net(*calls[0])
    sym, params = net.export(None)
    order = [int(name[4:] or 0) for name in sym.list_inputs() if name.startswith("data")]
    path = mx.onnx.export_model(sym, params, [calls[0][position].shape for position in order], **options)
    onnx.checker.check_model(path, full_check=True)
    session = onnxruntime.InferenceSession(path)
    net.hybridize(False)
    for call in calls:
        feed = {each.name: call[position].asnumpy() for each, position in zip(session.get_inputs(), order)}
        for result, wanted in zip(session.run(None, feed), flat(net(*call)), strict=True):
            np.testing.assert_allclose(result, wanted.asnumpy(), 1e-3, 1e-4 * abs(result).max(), strict=True)
    return onnx.load(path).graph


def test_the_opset_is_the_lowest_that_will_do_or_the_one_asked_for():
    def written(sym, shapes, **options):
        model = onnx.load(mx.onnx.export_model(sym, {}, shapes, **options))
        return model.opset_import[0].version, model.ir_version, kinds(model.graph)

    x, grid = mx.sym.var("x"), mx.sym.var("grid")
    gelu, sampled = mx.sym.LeakyReLU(x, act_type="gelu"), mx.sym.BilinearSampler(x, grid, name="warp")
    shapes = [(1, 2, 3, 3)] * 2
    assert written(gelu, shapes[:1]) == (13, 7, {"Div", "Erf", "Add", "Mul", "Identity"})
    assert written(gelu, shapes[:1], opset_version=20) == (20, 9, {"Gelu", "Identity"})
    assert written(sampled, shapes)[:2] == (16, 8)
    assert written(x + x, shapes[:1], in_types="uint8")[0] == 14
    with pytest.raises(NotImplementedError, match=r"at opset 15: GridSample of float32 \(at warp\) needs opset 16"):
        written(sampled, shapes, opset_version=15)
    with pytest.raises(ValueError, match="from 13 to 23, not 11"):
        written(gelu, shapes[:1], opset_version=11)
    assert "BilinearSampler" in set(mx.onnx.get_operator_support(16)) - set(mx.onnx.get_operator_support(15))


def kinds(graph):
    return {node.op_type for node in graph.node}


def block(function, **children):
    """Make a block of ``function(self, F, *inputs)``."""
    net = type("Net", (gluon.HybridBlock,), {"hybrid_forward": function})()
    for name, child in children.items():
        setattr(net, name, child)
    return net


@pytest.mark.parametrize("name", ["resnet18_v2", "mobilenetv2_0.25", "squeezenet1.1"])
def test_zoo(name):
    side = 224 if name.startswith("squeezenet") else 32
    check(gluon.model_zoo.vision.get_model(name, classes=4), [(1, 3, side, side)], [(2, 3, side, side)])


@BOTH
@pytest.mark.parametrize(("kind", "layout"), [("LSTM", "TNC"), ("GRU", "NTC"), ("RNN", "TNC")])
def test_recurrent_layers_take_any_batch_and_length(api, kind, layout):
    net = nn.HybridSequential()
    net.add(getattr(gluon.rnn, kind)(4, 2, layout=layout, bidirectional=True), nn.Dense(3, flatten=False))
    assert kind in kinds(check(net, [(5, 2, 3)], [(5, 1, 3)], [(3, 4, 3)]))


def test_an_unrolled_cell():
    net = block(lambda self, F, x: self.cell.unroll(3, x, merge_outputs=True)[0], cell=gluon.rnn.LSTMCell(4))
    check(net, [(1, 3, 2)], [(5, 3, 2)])


def test_masked_attention():
    def attend(self, F, x, lengths):
        projected = self.project(x)
        scores = F.contrib.interleaved_matmul_selfatt_qk(projected, heads=2)
        valid = F.broadcast_like(F.repeat(lengths, 2).expand_dims(1), scores, lhs_axes=1, rhs_axes=1).astype("int32")
        weights = F.softmax(scores, valid, use_length=True)
        return self.norm(x + F.contrib.interleaved_matmul_selfatt_valatt(projected, weights, heads=2))

    net = block(attend, project=nn.Dense(12, flatten=False), norm=nn.LayerNorm())
    calls = [(5, 2, 4), nd.array([5, 2])], [(3, 3, 4), nd.array([1, 3, 2])]
    check(net, *calls, dynamic=True, dynamic_input_shapes=[(None, None, 4), (None,)])


@pytest.mark.api("2.0")
def test_attention_that_reads_its_shapes():
    class Attention(gluon.HybridBlock):
        def __init__(self):
            super().__init__()
            self.project = nn.Dense(8, flatten=False)

        def forward(self, x):
            batch, length, _ = x.shape
            heads = self.project(x).reshape(batch, length, 2, 4).transpose(0, 2, 1, 3)
            mixed = mx.npx.softmax(heads @ heads.swapaxes(2, 3) / 2) @ heads
            return mixed.transpose(0, 2, 1, 3).reshape(batch, length, 8)[:, 0]

    check(Attention(), [(2, 5, 3)], [(3, 5, 3)])


def test_foreach_is_a_scan():
    def scan(self, F, x, state):
        return F.contrib.foreach(lambda row, states: self.cell(row, states), x, [state])

    net = block(scan, cell=gluon.rnn.GRUCell(4, input_size=3))
    assert "Scan" in kinds(check(net, [(5, 2, 3), (2, 4)], [(2, 3, 3), (3, 4)]))


def test_while_loop_is_a_loop():
    def loop(self, F, x, count):
        return F.contrib.while_loop(lambda x, n: n > 0, lambda x, n: ([x], [2 * x + 1, n - 1]), [x, count], 4)

    calls = [[(batch, 3), nd.array([count])] for batch, count in ((1, 2), (3, 9), (2, 1))]
    assert "Loop" in kinds(check(block(loop), *calls))


def test_cond_is_an_if():
    net = block(
        lambda self, F, x: F.contrib.cond(x.sum() > 0, lambda: self.dense(x), lambda: -x), dense=nn.Dense(3, in_units=3)
    )
    assert "If" in kinds(check(net, [nd.ones((1, 3))], [-nd.ones((2, 3))], [nd.ones((4, 3))]))


def test_relu6_in_two_steps_is_one_clip():
    net = block(lambda self, F, x: F.minimum(F.maximum(9 * x, 0), 6))
    assert kinds(check(net, [(2, 9)])) == {"Mul", "Clip", "Identity"}


def classifier():
    out = mx.sym.SoftmaxOutput(mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=2, name="fc"), name="softmax")
    return out, {"fc_weight": nd.array([[1, 0, 0], [0, 1, 1]]), "fc_bias": nd.zeros(2)}


def shapes_of(path):
    return {each.name: each.shape for each in onnxruntime.InferenceSession(path).get_inputs()}


def test_files_and_objects_give_one_model_without_the_label():
    sym, params = classifier()
    mx.model.save_checkpoint("net", 0, sym, params, {})
    paths = [
        mx.onnx.export_model("net-symbol.json", "net-0000.params", [(1, 3)], np.float32, "files.onnx"),
        mx.onnx.export_model(sym, [params, {}], [(1, 3), (1,)], [np.float32] * 2, "pair.onnx"),
        mx.contrib.onnx.export_model(sym, params, input_shape=[(1, 3)], input_type="float32"),
    ]
    assert paths == ["files.onnx", "pair.onnx", "model.onnx"]
    for path in paths:
        assert shapes_of(path) == {"data": ["batch", 3]}
        (result,) = onnxruntime.InferenceSession(path).run(["softmax"], {"data": np.float32([[1, 1, 0], [9, 0, 9]])})
        np.testing.assert_allclose(result, 0.5)


def test_the_options(caplog):
    relu = mx.sym.relu(mx.sym.var("x") + 1, name="out")
    assert shapes_of(mx.onnx.export_model(relu, {}, [(2, 3)], dynamic=True)) == {"x": ["x_0", "x_1"]}
    assert shapes_of(mx.onnx.export_model(relu, {}, [(2, 3)], dynamic_input_shapes=[(2, 3)])) == {"x": [2, 3]}
    assert not onnx.load("model.onnx").graph.value_info
    with caplog.at_level(logging.INFO):
        mx.onnx.export_model(relu, {}, [(2, 3)], np.float64, verbose=True, run_shape_inference=True)
    assert "out (relu)" in caplog.text
    assert {each.type.tensor_type.elem_type for each in onnx.load("model.onnx").graph.value_info} == {
        onnx.TensorProto.DOUBLE
    }
    assert {"Convolution", "concat", "_foreach"} <= set(mx.onnx.get_operator_support())


def test_a_batch_that_cannot_be_free_is_fixed_with_a_warning():
    with pytest.warns(UserWarning, match="only the given shapes.*squeeze"):
        assert shapes_of(mx.onnx.export_model(mx.sym.squeeze(mx.sym.var("x")), {}, [(1, 3)])) == {"x": [1, 3]}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"in_shapes": None}, "a shape for each input"),
        ({"in_shapes": (1, 3)}, "a shape for each input"),
        ({"in_shapes": [(0, 3)]}, "must be known"),
        ({"in_shapes": [(1, 4)]}, "fc_weight"),
        ({"params": {}}, "params lacks are: data, fc_weight, fc_bias"),
        ({"in_types": [np.float32] * 2}, "in_types"),
        ({"dynamic_input_shapes": [(None, 4)]}, "does not fit"),
        ({"sym": "absent.json"}, "absent.json"),
    ],
)
def test_bad_arguments_leave_an_earlier_file_alone(tmp_path, arguments, cause):
    (tmp_path / "model.onnx").write_text("earlier")
    with pytest.raises(mx.MXNetError, match=cause):
        mx.onnx.export_model(**dict(zip(("sym", "params"), classifier()), in_shapes=[(1, 3)]) | arguments)
    assert (tmp_path / "model.onnx").read_text() == "earlier"


def test_a_python_operator_is_refused_by_name_with_all_else_that_is_lacking():
    mx.operator.register("onnx_shy")(type("Shy", (mx.operator.CustomOpProp,), {}))
    sym = mx.sym.gammaln(mx.sym.Custom(mx.sym.var("x"), op_type="onnx_shy", name="mine"), name="theirs")
    with pytest.raises(NotImplementedError, match=r"Python code of 'onnx_shy' \(at mine\); gammaln \(at theirs\)"):
        mx.onnx.export_model(sym, {}, [(1, 2)])


def test_importing_mxnet_loads_nothing_of_onnx():
    program = "import sys, mxnet; assert not {'onnx', 'onnxruntime'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.fixture
def runs(monkeypatch):
    """One item for each call of ONNX Runtime."""
    calls, call = [], Session.__call__
    monkeypatch.setattr(Session, "__call__", lambda self, tensors: calls.append(1) or call(self, tensors))
    return calls


@BOTH
def test_the_backend_predicts_there_and_trains_here(api, runs):
    net, x = nn.HybridSequential(), drawn((2, 2, 5, 5))
    net.add(nn.Conv2D(3, 3), nn.BatchNorm(), nn.Activation("relu"), nn.Dropout(0.5), nn.Dense(2))
    net.initialize()
    net.optimize_for(x, backend="onnxruntime")
    trainer = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.5})
    for batch in (x, x[:1]):
        with mx.autograd.record():
            loss = net(x) ** 2
        loss.backward()
        trainer.step(2)
        runs.clear()
        twin = copy.deepcopy(net)
        results = net(batch), twin(batch)
        twin.hybridize(False)
        for result in results:
            assert type(result) is type(x)
            np.testing.assert_allclose(result.asnumpy(), twin(batch).asnumpy(), 1e-4, 1e-5)
        assert len(runs) == 2
    net.hybridize()
    net(x)
    assert len(runs) == 2


def test_the_backend_refuses_what_it_cannot_run():
    x = nd.ones((1, 2))
    with pytest.raises(NotImplementedError, match="gammaln"):
        block(lambda self, F, x: F.gammaln(x)).optimize_for(x, backend="onnxruntime")
    with pytest.raises(NotImplementedError, match=r"needs a graph.*reads an array's values"):
        block(lambda self, F, x: x * x.sum().asscalar()).optimize_for(x, backend="onnxruntime")
    with pytest.raises(NotImplementedError, match=r"no backend 'openvino'.*onnxruntime"):
        nn.Flatten().optimize_for(x, backend="openvino")
    with pytest.raises(NotImplementedError, match="takes a block"):
        mx.sym.var("x").optimize_for("onnxruntime")


def test_a_backend_that_would_do_less_than_its_name_says_so():
    for ask in (mx.sym.var("x").optimize_for, lambda backend: nn.Dense(1).hybridize(backend=backend)):
        with pytest.raises(NotImplementedError, match="no backend 'TensorRT'"):
            ask("TensorRT")


@pytest.mark.parametrize("backend", ["MKLDNN", "ONEDNN", "default"])
def test_the_originals_backends_are_the_default_one(backend):
    net, x = nn.Conv2D(2, 1), drawn((1, 2, 3, 3))
    net.initialize()
    wanted = net(x).asnumpy()
    net.optimize_for(x, backend=backend, static_alloc=True)
    assert net._cached_graph
    np.testing.assert_allclose(net(x).asnumpy(), wanted, atol=1e-6)


def test_random_operators_are_exported_and_kept_from_the_backend():
    x, random = mx.sym.var("x"), mx.sym.random
    draws = (
        random.normal_like(x, 3, 2),
        random.normal(3, 2, (9000,)),
        random.uniform_like(x, 1, 5),
        random.uniform(1, 5, (9000,)),
    )
    session = onnxruntime.InferenceSession(mx.onnx.export_model(mx.sym.Group(draws), {}, [(1, 3)]))
    for result, spread in zip(
        session.run(None, {"x": np.zeros((3000, 3), "float32")}), (2, 2, 1.155, 1.155), strict=True
    ):
        np.testing.assert_allclose([result.size, result.mean(), result.std()], [9000, 3, spread], atol=0.15)
    with pytest.raises(NotImplementedError, match="seed"):
        gluon.SymbolBlock(draws[0], x).optimize_for(nd.ones(2), backend="onnxruntime")


@pytest.mark.parametrize(
    "options", [{}, {"nms_topk": 5}, {"threshold": 0.9}, {"threshold": 2}, {"force_suppress": True}]
)
def test_a_single_shot_detector(options):
    def detect(self, F, x):
        anchors = F.contrib.MultiBoxPrior(x, sizes=(0.5, 0.7))
        chances, codes = (head(x).transpose((0, 2, 3, 1)) for head in (self.classes, self.boxes))
        chances = F.softmax(9 * chances.reshape((0, -1, 3))).transpose((0, 2, 1))
        return F.contrib.MultiBoxDetection(chances, codes.flatten(), anchors, **options)

    check(block(detect, classes=nn.Conv2D(6, 1), boxes=nn.Conv2D(8, 1)), [(1, 3, 4, 4)], [(2, 3, 5, 3)], dynamic=True)


def test_categories_are_drawn_by_their_probabilities():
    x, chances = mx.sym.var("x"), np.array([[0.2, 0, 0.8], [0, 1, 0]], "float32")
    many = mx.sym.random.multinomial(x, shape=(50, 100), get_prob=True)
    draws = mx.sym.Group([many[0], many[1], mx.sym.random.multinomial(x, get_prob=False, dtype="float32")])
    session = onnxruntime.InferenceSession(mx.onnx.export_model(draws, {}, [(1, 3)]))
    drawn, logs, single = session.run(None, {"x": chances})
    assert (drawn.shape, drawn.dtype, single.shape, single.dtype, single[1]) == ((2, 50, 100), "int32", (2,), "f4", 1)
    for row, indices, found in zip(chances, drawn, logs, strict=True):
        np.testing.assert_allclose(np.bincount(indices.ravel(), minlength=3) / 5000, row, atol=0.04)
        np.testing.assert_allclose(np.exp(found), row[indices], rtol=1e-5)
    with pytest.raises(NotImplementedError, match="numbers of trials"):
        mx.onnx.export_model(mx.sym.random.multinomial(mx.sym.var("n"), x), {}, [(2,), (2, 3)])


def test_positions_that_their_type_would_round_are_refused(tmp_path):
    search = mx.sym.argmax(mx.sym.var("x"), axis=1)
    with pytest.raises(mx.MXNetError, match="more positions than the input's type can hold"):
        mx.onnx.export_model(search, {}, [(1, 5000)], [np.float16], tmp_path / "model.onnx")
