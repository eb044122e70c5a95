"""``mixtape inspect`` and ``mixtape convert``."""

import json
import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import onnxruntime
import pytest
import safetensors
from safetensors.numpy import load_file

import mxnet as mx
from caffe2.python import core, workspace
from mixtape.core.registry import find
from mixtape.export.onnx import TRANSLATORS

needs_dot = pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")


def save(prefix, sym, epoch=0, **shapes):
    arg_shapes, _, aux_shapes = sym.infer_shape(**shapes)

    def drawn(names, sizes):
        return {n: mx.nd.random.uniform(shape=s) for n, s in zip(names, sizes) if n not in shapes and "label" not in n}

    params = drawn(sym.list_arguments(), arg_shapes), drawn(sym.list_auxiliary_states(), aux_shapes)
    mx.model.save_checkpoint(prefix, epoch, sym, *params)
    return params[0] | params[1]


def cnn():
    x = mx.sym.BatchNorm(mx.sym.Convolution(mx.sym.var("data"), kernel=(3, 3), num_filter=2, name="conv"), name="norm")
    return mx.sym.SoftmaxOutput(mx.sym.FullyConnected(x, num_hidden=3, name="fc"), name="softmax")


@pytest.fixture
def checkpoint(mixtape):
    return save("net", cnn(), 7, data=(1, 1, 12, 12))


def save_nets(predict, placeholder=None, **weights):
    init = core.Net("init")
    for name, shape in weights.items():
        init.GivenTensorFill([], name, shape=shape, values=np.random.uniform(0.1, 1, shape).ravel())
    if placeholder:
        init.ConstantFill([], placeholder, shape=[1])
    for name, net in (("init_net.pb", init), ("predict_net.pb", predict)):
        Path(name).write_bytes(net.Proto().SerializeToString())
    return init.Proto(), predict.Proto()


@pytest.fixture
def nets(mixtape):
    net = core.Net("cnn")
    net.Relu(net.Conv(["image", "w", "b"], "conv", kernel=3, engine="NNPACK"), "conv")
    net.AveragePool(net.MaxPool("conv", "pool", kernel=3, stride=2, legacy_pad=3), "mean", global_pooling=True)
    net.Softmax(net.FC([net.Dropout("mean", ["kept", "mask"], is_test=1)[0], "fw", "fb"], "scores"), "classes")
    net.AddExternalOutput("classes")
    return save_nets(net, "image", w=[2, 3, 3, 3], b=[2], fw=[4, 2], fb=[4])


def edit(change):
    document = json.loads(Path("net-symbol.json").read_text())
    change({node["name"]: node for node in document["nodes"]})
    Path("net-symbol.json").write_text(json.dumps(document))


@pytest.mark.parametrize("name", ["net", "net-symbol.json", "net-0007.params", "."])
def test_inspect_a_checkpoint(mixtape, checkpoint, name):
    report = mixtape(f"inspect {name} --json")
    assert report["inputs"] == [{"name": "data", "shape": [1, 1, 12, 12], "dtype": "float32"}]
    assert [list(layer.values()) for layer in report["layers"]] == [
        ["conv", "Convolution", ["data"], [[1, 2, 10, 10]], 20],
        ["norm", "BatchNorm", ["conv"], [[1, 2, 10, 10]], 8],
        ["fc", "FullyConnected", ["norm"], [[1, 3]], 603],
        ["softmax", "SoftmaxOutput", ["fc"], [[1, 3]], 0],
    ]
    assert (report["parameters"], report["shapes_guessed"], report["unsupported"]) == (631, True, [])


def test_the_last_epoch_is_taken_unless_one_is_named(mixtape, checkpoint):
    for epoch in (9999, 10000):
        shutil.copy("net-0007.params", f"net-{epoch}.params")
    assert mixtape("inspect net --json")["weights"] == "net-10000.params"
    assert mixtape("inspect net-0007.params --json")["weights"] == "net-0007.params"


def test_extensions_in_capitals(mixtape, checkpoint):
    for path in Path().iterdir():
        path.rename(path.with_suffix(path.suffix.upper()))
    assert mixtape("inspect . --json")["weights"] == "net-0007.PARAMS"


def test_a_graph_or_weights_alone(mixtape, checkpoint):
    Path("apart").mkdir()
    shutil.move("net-0007.params", "apart")
    assert "4 layers, 631 parameters" in mixtape("inspect net --shape 4x1x12x12")
    assert "8 arrays, 631 parameters" in mixtape("inspect apart")
    assert "give --weights" in mixtape("convert net --to onnx", 2)
    assert "needs a graph" in mixtape("convert apart --to onnx", 2)
    assert "Wrote" in mixtape("convert apart --to safetensors")
    assert "Wrote" in mixtape("convert net --to onnx --weights apart/net-0007.params")


def test_nothing_is_guessed_where_anything_would_fit(mixtape):
    mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=2).save("net-symbol.json")
    assert mixtape("inspect net --json")["parameters"] is None
    assert mixtape("inspect net --shape 1,4 --json")["parameters"] == 10


def test_a_fixed_batch_is_mentioned(mixtape):
    save("net", mx.sym.FullyConnected(mx.sym.var("data") + mx.sym.ones((1, 4)), num_hidden=2), data=(1, 4))
    assert "takes no other batch size" in mixtape("convert net --to onnx")


def test_an_old_file_that_leaves_its_states_out(mixtape, checkpoint):
    edit(lambda nodes: nodes["norm"].update(inputs=nodes["norm"]["inputs"][:3]))
    assert mixtape("convert net --to onnx --json")["matches"]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"op": "Mystery"}, "Mystery"),
        ({"op": "Custom", "attrs": {"op_type": "unheard"}}, "'unheard'"),
        ({"attrs": {"novel": "1"}}, "'novel'"),
    ],
)
def test_an_unsupported_operator_is_listed_with_the_rest(mixtape, checkpoint, change, named):
    edit(lambda nodes: nodes["norm"].update(change))
    report = mixtape("inspect net --shape data=2,1,12,12 --json", 1)
    (unsupported,) = report["unsupported"]
    assert named in unsupported["operator"] and unsupported["layers"] == ["norm"]
    assert [layer["shapes"] for layer in report["layers"][:2]] == [[[2, 2, 10, 10]], [None]]
    assert report["parameters"] == 631
    assert named in mixtape("convert net --to onnx", 2)
    assert "Only the arrays" in mixtape("convert net --to safetensors")


def test_inspect_a_caffe2_net(mixtape, nets):
    report = mixtape("inspect predict_net.pb --shape 2,3,8,8 --json")
    assert [(layer["operator"], layer["shapes"][0]) for layer in report["layers"][1:3]] == [
        ("Relu", [2, 2, 6, 6]),
        ("MaxPool", [2, 2, 3, 3]),
    ]
    assert (report["parameters"], report["weights"]) == (68, "init_net.pb")
    nets[1].op[2].type = "Mystery"
    Path("predict_net.pbtxt").write_text("\ufeff" + str(nets[1]), newline="\r\n")
    assert "Unsupported: Mystery (at pool)" in mixtape("inspect predict_net.pbtxt", 1)


def test_a_net_gets_to_write_no_file(mixtape, nets):
    saving = core.CreateOperator("Save", ["w"], [], db=str(Path("saved").resolve()), db_type="minidb", absolute_path=1)
    for name, net in zip(("predict_net.pb", "init_net.pb"), nets[::-1]):
        net.op.append(saving)
        Path(name).write_bytes(net.SerializeToString())
        for command in ("inspect .", "convert . --to onnx"):
            assert ("Save is not run" in mixtape(command, 2)) if net is nets[0] else mixtape(command)
    assert not Path("saved").exists()


@needs_dot
@pytest.mark.parametrize(("model", "label"), [("net", "FullyConnected"), ("predict_net.pb", "MaxPool")])
def test_drawings(mixtape, checkpoint, nets, model, label):
    assert mixtape(f"inspect {model} --svg --json")["svg"] == f"{Path(model).stem}.svg"
    assert label in ElementTree.parse(f"{Path(model).stem}.svg").getroot().itertext()


@needs_dot
def test_names_stay_text(mixtape, checkpoint):
    edit(lambda nodes: nodes["norm"].update(op="Mystery", name='<b>"\\N&amp;\x1b[2J'))
    assert "\x1b" not in mixtape("inspect net --svg odd.svg", 1)
    assert '<b>"\\N&amp;\ufffd[2J' in ElementTree.parse("odd.svg").getroot().itertext()


def test_records(mixtape):
    file = mx.recordio.MXIndexedRecordIO("data.idx", "data.rec", "w")
    for number in range(3):
        image = np.zeros((4, 5 + number // 2, 3), np.uint8)
        file.write_idx(number, mx.recordio.pack_img((0, 2 * number, number, 0), image))
    file.write_idx(3, b"text")
    file.close()
    report = mixtape("inspect data.rec --json")
    assert report["images"] == [{"shape": [4, 5, 3], "count": 2}, {"shape": [4, 6, 3], "count": 1}]
    assert (report["records"], report["label_range"], report["index"]) == (4, [0, 4], "data.idx")
    assert "--svg needs a graph" in mixtape("inspect data.rec --svg", 2)
    Path("data.rec").write_bytes(Path("data.rec").read_bytes()[:-2])
    assert "truncated" in mixtape("inspect data.rec", 2)


def test_convert_a_checkpoint(mixtape, checkpoint):
    report = mixtape("convert net --to onnx --json")
    assert [each["inputs"]["data"][0] for each in report["comparisons"]] == [1, 3]
    assert report["largest_difference"] < 1e-4
    x = np.random.rand(5, 1, 12, 12).astype("float32")
    (result,) = onnxruntime.InferenceSession("net.onnx").run(None, {"data": x})
    module = mx.mod.Module.load("net", 7)
    module.bind([("data", x.shape)], for_training=False)
    np.testing.assert_allclose(result, module.predict(mx.nd.array(x)).asnumpy(), atol=1e-4)

    assert "largest difference 0" in mixtape("convert net --to safetensors -o w.safetensors")
    np.testing.assert_equal(load_file("w.safetensors"), {name: x.asnumpy() for name, x in checkpoint.items()})
    with safetensors.safe_open("w.safetensors", "numpy") as file:
        assert mx.sym.load_json(file.metadata()["graph"]).list_outputs() == ["softmax_output"]


def test_convert_a_caffe2_net_for_any_size(mixtape, nets):
    assert "Axis 2 and 3 may have any size" in mixtape("convert init_net.pb --to onnx")
    x = np.random.uniform(-1, 1, (5, 3, 10, 9)).astype("float32")
    (result,) = onnxruntime.InferenceSession("predict_net.onnx").run(["classes"], {"image": x})
    np.testing.assert_allclose(result, workspace.Predictor(*nets).run({"image": x})[0], atol=1e-5)
    mixtape("convert . --to safetensors")
    assert set(load_file("predict_net.safetensors")) == {"w", "b", "fw", "fb"}


def test_noise_is_kept_and_not_compared(mixtape):
    net = core.Net("stylizer")
    net.PackedInt8BGRANHWCToNCHWCStylizerPreprocess(["image", "mean"], "x")
    net.BRGNCHWCToPackedInt8BGRAStylizerDeprocess(["x", "mean"], "styled")
    save_nets(net, mean=[3])
    assert "random noise" in mixtape("convert . --to onnx --shape 1,8,8,4")
    (result,) = onnxruntime.InferenceSession("predict_net.onnx").run(
        None, {"image": np.full((4, 8, 8, 4), 128, "uint8")}
    )
    assert 8 < result[..., :3].std() < 12


def test_what_a_caffe2_net_lacks_is_named_at_once(mixtape):
    net = core.Net("odd")
    net.NanCheck(net.Dropout("x", ["y", "mask"])[0], "z")
    save_nets(net, "x")
    assert "Dropout with is_test=0 (at y); NanCheck (at z)" in mixtape("convert . --to onnx --shape 1,2", 2)


def test_several_inputs_with_tokens_and_states(mixtape):
    tokens, state = mx.sym.var("tokens"), mx.sym.var("state")
    x = mx.sym.Embedding(tokens, input_dim=9, output_dim=3, name="embed")
    save(
        "net",
        mx.sym.RNN(x, mx.sym.var("w"), state, state_size=4, num_layers=1, mode="gru"),
        tokens=(5, 1),
        state=(1, 1, 4),
    )
    np.save("tokens.npy", np.arange(5, dtype="int32").reshape(5, 1))
    report = mixtape("convert net --to onnx --sample tokens.npy --json")
    assert [list(each["inputs"].values()) for each in report["comparisons"]] == [
        [[5, 1], [1, 1, 4]],
        [[7, 1], [1, 1, 4]],
        [[5, 3], [1, 3, 4]],
    ]
    assert onnxruntime.InferenceSession("net.onnx").get_inputs()[0].type == "tensor(int32)"


def test_a_wrong_result_is_not_written(mixtape, checkpoint, monkeypatch):
    monkeypatch.setitem(TRANSLATORS, find("SoftmaxOutput"), lambda a, x: x * 0)
    assert "too large" in mixtape("convert net --to onnx", 1)
    assert not Path("net.onnx").exists()
    assert "Wrote net.onnx" in mixtape("convert net --to onnx --tolerance 1")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("inspect absent", "no file or folder absent"),
        ("inspect net --shape image=1,2", "the inputs are: data"),
        ("inspect net --shape 1,2 --shape 1,2", "too often"),
        ("inspect net --shape 1,1,9,9", "fc_weight"),
        ("inspect net --shape 99999,99999", "the limit"),
        ("inspect net --dtype float7", "float7"),
        ("inspect net --sample net-symbol.json", "as a .npy file"),
        ("inspect net --weights net-symbol.json", "not an MXNet array file"),
        ("convert net --to onnx -o net-0007.params", "model's own files"),
        ("convert net --to onnx -o absent/net.onnx", "cannot save absent/net.onnx"),
    ],
)
def test_errors(mixtape, checkpoint, line, cause):
    assert cause in mixtape(f"{line} --json", 2)["error"]


@pytest.mark.parametrize("name", ["bad.json", "bad.pb", "bad.pbtxt", "bad.params", "bad.rec", "bad.txt"])
@pytest.mark.parametrize("content", [b"<html>404</html>", b'{"nodes": [7', b"\xff\xfe\x00"])
def test_bad_files(mixtape, name, content):
    Path(name).write_bytes(content)
    message = mixtape(f"inspect {name}", 2)
    assert message.startswith("mixtape: error: ") and name in message


@pytest.mark.parametrize(
    ("module", "line", "extra"),
    [
        ("onnx", "convert net --to onnx", "onnx"),
        ("safetensors.torch", "convert net --to safetensors", "onnx"),
        ("graphviz", "inspect net --svg", "draw"),
    ],
)
def test_a_missing_extra_says_what_to_install(mixtape, checkpoint, monkeypatch, module, line, extra):
    monkeypatch.setitem(sys.modules, module, None)
    assert f"pip install 'mixtape-dl[{extra}]'" in mixtape(line, 2)
