"""Checkpoints as training left them, and as they are passed around."""

import io
import json
import tarfile
import zipfile
from pathlib import Path

import numpy as np
import onnxruntime
import pytest

import mxnet as mx
from caffe2.python import core

S = mx.sym
X = np.random.RandomState(0).rand(2, 4).astype("float32")


def dense(x, name, width=3):
    return S.FullyConnected(x, num_hidden=width, name=name)


def save(outputs, shape=X.shape):
    """Save a checkpoint, and return a function that evaluates any part of it."""
    sym = S.Group(outputs)
    layers = [x for x in sym.get_internals() if x.list_inputs()[:1] == ["data"] and "label" not in str(x.list_inputs())]
    layers = S.Group([x for x in layers if x.list_attr().keys() & {"num_hidden", "num_filter"}])
    shapes = dict(zip(layers.list_arguments(), layers.infer_shape(data=shape)[0]))
    weights = {name: mx.nd.random.normal(shape=size) for name, size in shapes.items() if name != "data"}
    mx.model.save_checkpoint("net", 3, sym, weights, {})
    return lambda part, x=X: part.bind(mx.cpu(), {**weights, "data": mx.nd.array(x)}).forward()[0].asnumpy()


def assert_gives(expected, x=X, path="net.onnx"):
    results = onnxruntime.InferenceSession(path).run(None, {"data": x})
    for result, wanted in zip(results, expected, strict=True):
        np.testing.assert_allclose(result, wanted, atol=1e-5)


def test_a_detector_loses_its_targets(mixtape):
    data = S.var("data")
    head = S.Convolution(data, kernel=(1, 1), num_filter=6, name="head").reshape((0, 6, -1))
    scores, offsets = head.slice_axis(1, 0, 2), head.slice_axis(1, 2, 6).transpose((0, 2, 1)).flatten()
    anchors = S.contrib.MultiBoxPrior(data, sizes=(0.4,))
    goal, mask, classes = S.contrib.MultiBoxTarget(anchors, S.var("label"), scores)
    chances = S.SoftmaxOutput(scores, classes, multi_output=True, name="cls_prob")
    shown = [S.MakeLoss(x, grad_scale=0) for x in (classes, S.contrib.MultiBoxDetection(chances, offsets, anchors))]
    x = np.random.RandomState(0).rand(1, 3, 2, 2).astype("float32")
    value = save([chances, S.MakeLoss(S.smooth_l1(mask * (offsets - goal))), *shown], x.shape)
    assert "Left out what needs label" in mixtape("convert net --to onnx --shape 1,3,2,2")
    found = S.contrib.MultiBoxDetection(scores.softmax(axis=1), offsets, anchors)
    assert_gives([value(scores.softmax(axis=1), x), value(found, x)], x)


@pytest.mark.parametrize("shows", [False, True])
def test_a_text_reader_loses_its_ctc_loss(mixtape, shows):
    scores = dense(S.var("data"), "fc", 6)
    steps, chances = scores.reshape((0, 2, 3)).swapaxes(0, 1), scores.softmax()
    loss = S.MakeLoss(S.contrib.ctc_loss(steps, S.var("text"), S.var("lengths"), use_data_lengths=True))
    value = save([*[S.BlockGrad(chances)] * shows, loss])
    mixtape("convert net --to onnx")
    assert_gives([value(chances if shows else steps)])


def test_each_task_keeps_an_output(mixtape):
    shared = dense(S.var("data"), "shared")
    kind, age = dense(shared, "kind"), dense(shared, "age", 1)
    error = S.square(S.var("years") - age) * S.var("known")
    value = save([S.MakeLoss(error), S.SoftmaxOutput(kind, name="softmax"), S.BlockGrad(S.var("softmax_label"))])
    assert "The outputs are age, softmax" in mixtape("convert net --to onnx")
    assert_gives([value(age), value(kind.softmax())])
    mixtape("convert net --to onnx --output shared --output age_output")
    assert_gives([value(shared), value(age)])
    assert "Did you mean 'shared'?" in mixtape("convert net --to onnx --output sharde", 2)
    assert "use -o" in mixtape("convert net --to onnx --output net.onnx", 2)


def test_a_margin_that_needs_the_label_is_left_out(mixtape):
    scores, label = dense(S.var("data"), "fc"), S.var("identity")
    value = save([S.SoftmaxOutput(scores - S.one_hot(label, depth=3), label)])
    mixtape("convert net --to onnx")
    assert_gives([value(scores)])


def test_a_label_that_the_network_reads_stays_an_input(mixtape):
    label = S.var("label")
    sym = S.LinearRegressionOutput(dense(S.var("data") + label, "fc", 4), label)
    mx.model.save_checkpoint("net", 0, sym, {"fc_weight": mx.nd.ones((4, 4)), "fc_bias": mx.nd.ones(4)}, {})
    assert [each["name"] for each in mixtape("inspect net --json")["inputs"]] == ["data", "label"]


OPERATOR = """
import mxnet as mx

@mx.operator.register("loss_from_a_file")
class Loss(mx.operator.CustomOpProp):
    def list_arguments(self):
        return ["data", "label"]

    def infer_shape(self, shapes):
        return [shapes[0], shapes[0][:1]], shapes[:1]
"""


def test_a_python_loss_needs_its_module_or_a_cut(mixtape):
    scores = dense(S.var("data"), "fc")
    value = save([S.SoftmaxOutput(scores, name="head")])
    document = json.loads(Path("net-symbol.json").read_text())
    document["nodes"][-1].update(op="Custom", attrs={"op_type": "loss_from_a_file"})
    Path("net-symbol.json").write_text(json.dumps(document))
    Path("my_loss.py").write_text(OPERATOR)
    refusal = mixtape("convert net --to onnx", 2)
    assert "loss_from_a_file" in refusal and "--import" in refusal
    assert "No module named 'absent'" in mixtape("convert net --to onnx --import absent", 2)
    for flag in ("--output fc", "--import my_loss", "--import my_loss.py"):
        mixtape(f"convert net --to onnx {flag}")
        assert_gives([value(scores)])


def test_archives(mixtape):
    scores = dense(S.var("data"), "fc")
    value = save([scores])
    Path("net-shapes.json").write_text('[{"name": "data", "shape": [64, 2, 2]}]')
    with tarfile.open("model.tar.gz", "w:gz") as tar, zipfile.ZipFile("model.zip", "w") as zipped:
        for path in list(Path().glob("net-*")):
            tar.add(path, f"../out/{path}")
            tar.addfile(tarfile.TarInfo(f"../out/._{path}"), io.BytesIO())
            zipped.write(path)
            path.unlink()
    for name in ("model.tar.gz", "model.zip"):
        assert mixtape(f"convert {name} --to onnx --json")["weights"] == f"{name}/net-0003.params"
        assert_gives([value(scores)], X.reshape(2, 2, 2))
    assert "model's own files" in mixtape("convert model.zip --to onnx -o model.zip", 2)
    Path("model.tar.gz").write_bytes(Path("model.tar.gz").read_bytes()[:150])
    assert "cannot read model.tar.gz: it is truncated" in mixtape("inspect model.tar.gz", 2)


def test_our_safetensors_are_models(mixtape):
    scores = dense(S.var("data"), "fc")
    value = save([S.SoftmaxOutput(scores)])
    mixtape("convert net --to safetensors -o kept.safetensors")
    mixtape("convert kept.safetensors --to onnx")
    assert_gives([value(scores.softmax())], path="kept.onnx")
    Path("kept.safetensors").write_bytes(b"<html>")
    assert "HTML" in mixtape("inspect kept.safetensors", 2)


def test_a_caffe2_net_is_cut_and_kept_in_safetensors(mixtape):
    init, net = core.Net("init"), core.Net("net")
    init.ConstantFill([], "w", shape=[3, 4], value=0.5), init.ConstantFill([], "b", shape=[3], value=1.0)
    net.SoftmaxWithLoss([net.FC(["data", "w", "b"], "scores"), "label"], ["chances", "loss"])
    for name, each in (("init_net.pb", init), ("predict_net.pb", net)):
        Path(name).write_bytes(each.Proto().SerializeToString())
    mixtape("convert predict_net.pb --to safetensors -o net.safetensors --output scores")
    mixtape("convert net.safetensors --to onnx")
    assert_gives([X @ np.full((4, 3), 0.5) + 1])


@pytest.mark.parametrize("way", ["save_parameters", "save_params"])
def test_weights_of_the_zoo_bring_their_graph(mixtape, way):
    net, x = mx.gluon.model_zoo.vision.mobilenet0_25(classes=3), np.ones((1, 3, 32, 32), "float32")
    net.initialize(mx.init.Xavier(magnitude=6))
    expected = net(mx.nd.array(x)).asnumpy()
    getattr(net, way)("tuned.params")
    assert "those of mobilenet0.25" in mixtape("convert tuned.params --to onnx --shape 1,3,32,32")
    assert_gives([expected], x, "tuned.onnx")


@pytest.mark.parametrize("make", [mx.rnn.LSTMCell, mx.rnn.GRUCell, lambda n: mx.rnn.FusedRNNCell(n, 2, "gru", True)])
@pytest.mark.filterwarnings("ignore:NTC")
def test_an_unrolled_model_whose_gates_were_saved_apart(mixtape, make):
    cell, tokens = make(2), np.float32([[1, 0, 4], [2, 3, 3]])
    sym = cell.unroll(3, S.Embedding(S.var("data"), input_dim=5, output_dim=4), merge_outputs=True)[0]
    shapes = dict(zip(sym.list_arguments(), sym.infer_shape(data=tokens.shape)[0]))
    weights = {name: mx.nd.random.normal(shape=size) for name, size in shapes.items() if name != "data"}
    mx.rnn.save_rnn_checkpoint(cell, "net", 1, sym, weights, {})
    mixtape("convert net --to onnx")
    assert_gives([sym.bind(mx.cpu(), {**weights, "data": mx.nd.array(tokens)}).forward()[0].asnumpy()], tokens)


def test_a_loss_that_was_written_by_hand_leaves_the_probabilities(mixtape):
    chances = S.softmax(dense(S.var("data"), "fc"))
    value = save([S.MakeLoss(-S.sum(S.var("label") * S.log(chances + 1e-8)))])
    mixtape("convert net --to onnx")
    assert_gives([value(chances)])


def test_a_model_that_draws_is_compared_without_that_and_keeps_it(mixtape):
    mean = dense(S.var("data"), "fc")
    save([S.Dropout(mean)])
    assert "random noise" not in mixtape("convert net --to onnx")
    save([mean + S.random.normal_like(mean)])
    assert "random noise" in mixtape("convert net --to onnx")
    session = onnxruntime.InferenceSession("net.onnx")
    assert not np.array_equal(*[session.run(None, {"data": X})[0] for _ in range(2)])


def test_a_caffe2_net_loses_its_label(mixtape):
    init, net = core.Net("init"), core.Net("net")
    scores = net.FC(
        ["data", init.ConstantFill([], "w", shape=[3, 4], value=1.0), init.ConstantFill([], "b", shape=[3])]
    )
    net.Accuracy([net.SoftmaxWithLoss([scores, "label"], ["chances", "loss"])[0], "label"], "accuracy")
    for name, each in (("init_net.pb", init), ("predict_net.pb", net)):
        Path(name).write_bytes(each.Proto().SerializeToString())
    assert "Left out what needs label" in mixtape("convert predict_net.pb --to onnx -o net.onnx")
    assert_gives([X @ np.ones((4, 3))])
