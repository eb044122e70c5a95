"""Caffe2 nets whose course or sizes depend on the data, as ONNX models, against a workspace."""

import runpy
from pathlib import Path

import numpy as np
import onnx
import pytest
import torch

from caffe2.python import control_ops_util, core, model_helper, rnn_cell, workspace
from mixtape.compile.backends.onnx_runtime import Session
from mixtape.export.onnx import Input, NoTranslation
from mixtape.formats.onnx import import_model
from mixtape.graph.evaluate import evaluate
from mixtape_cli.caffe2_model import Caffe2Model

SAMPLES = runpy.run_path(Path(__file__).parents[1] / "caffe2" / "_ops" / "test_detection.py")["CASES"]
NO_FORM = "RMACRegions", "RoIAlignRotated"


def check(folder, net, outputs, *feeds, weights=()):
    """Export at the first feed's shapes, compare on each, and return the kinds of the model's nodes."""
    net.Proto().external_output[:] = outputs
    (folder / "net.pb").write_bytes(net.Proto().SerializeToString())
    model = Caffe2Model(folder / "net.pb", None, list(feeds[0]))
    model.weights = {name: torch.from_numpy(x) for name, x in dict(weights).items()}
    fed = [{name: torch.from_numpy(x) for name, x in feed.items()} for feed in feeds]
    content = model.to_onnx({name: Input(tuple(x.shape), x.dtype) for name, x in fed[0].items()})
    session, imported = Session(content), import_model(onnx.load_from_string(content))
    for feed, tensors in zip(feeds, fed):
        for pair in (dict(weights) | feed).items():
            workspace.FeedBlob(*pair)
        workspace.RunNetOnce(net)
        expected = [torch.from_numpy(x) for x in workspace.FetchBlobs(outputs)]
        again = evaluate(imported.graph, [(imported.weights | tensors)[x.name] for x in imported.graph.inputs], "cpu")
        for results in (session(list(tensors.values())), model.run(tensors, model.weights), again):
            torch.testing.assert_close(results, expected, rtol=1e-4, atol=1e-4)
    return {node.op_type for node in onnx.load_from_string(content).graph.node}


def drawn(*shape, low=-1, high=1):
    return np.random.uniform(low, high, shape).astype("float32")


@pytest.mark.parametrize("name", [name for name, case in SAMPLES.items() if case[1][0].shape[0]])
def test_detection_operator(name, tmp_path):
    kind, inputs, count, _, _, args = SAMPLES[name]
    feed = {f"x{n}": drawn(*x.shape, low=x.low, high=x.high) if hasattr(x, "low") else x for n, x in enumerate(inputs)}
    net, outputs = core.Net("one"), [f"y{number}" for number in range(count)]
    net.Proto().op.append(core.CreateOperator(kind, list(feed), outputs, **args))
    rotated = args.get("rotated") or (kind.startswith("GenerateProposals") and inputs[3].shape[1] == 5)
    if reason := "rotated" if rotated else "soft" if args.get("soft_nms_enabled") else kind * (kind in NO_FORM):
        with pytest.raises(NoTranslation, match=reason):
            check(tmp_path, net, outputs, feed)
    else:
        check(tmp_path, net, outputs[: 1 if kind == "RoIPool" else None], feed)


def detector():
    net = core.Net("fpn")
    maps = {2: net.Conv(["data", "w", "b"], "p2", kernel=4, stride=4)}
    maps[3] = net.MaxPool("p2", "p3", kernel=2, stride=2)
    for level, x in maps.items():
        heads = net.Sigmoid(net.Conv([x, "score_w"], kernel=1)), net.Conv([x, "move_w"], kernel=1)
        found = [f"rois{level}", f"scores{level}"]
        net.GenerateProposals([*heads, "im_info", "anchors"], found, spatial_scale=2.0**-level, min_size=4.0)
    levels = {"rpn_max_level": 3, "roi_max_level": 3, "roi_canonical_scale": 16, "roi_canonical_level": 3}
    net.CollectAndDistributeFpnRpnProposals(
        ["rois2", "rois3", "scores2", "scores3"], ["rois", "at2", "at3", "order"], rpn_post_nms_topN=20, **levels
    )
    pooled = [net.RoIAlign([x, f"at{n}"], pooled_h=2, pooled_w=2, spatial_scale=2.0**-n) for n, x in maps.items()]
    features = net.BatchPermutation([net.Concat(pooled, 2, axis=0)[0], "order"])
    chances = net.Softmax(net.FC([features, "class_w", "class_b"]))
    boxes = net.BBoxTransform(["rois", net.FC([features, "box_w", "box_b"]), "im_info"], weights=[10.0, 10.0, 5.0, 5.0])
    net.BoxWithNMSLimit([chances, boxes], ["score", "box", "class"], detections_per_im=7)
    shapes = {"w": (4, 3, 4, 4), "b": (4,), "score_w": (2, 4, 1, 1), "move_w": (8, 4, 1, 1)}
    shapes |= {"class_w": (3, 16), "class_b": (3,), "box_w": (12, 16), "box_b": (12,)}
    weights = {name: drawn(*shape) / 3 for name, shape in shapes.items()}
    return net, weights | {"anchors": np.float32([[-4, -4, 7, 7], [-10, -8, 13, 11]])}


def test_a_detector_with_a_pyramid(tmp_path):
    net, weights = detector()
    # In the last, every box is too small.
    feeds = [{"data": drawn(1, 3, 32, 40), "im_info": np.float32([[32, 40, scale]])} for scale in (1, 0.5, 99)]
    check(tmp_path, net, ["score", "box", "class", "rois"], *feeds, weights=weights)


def test_the_command_converts_a_detector_at_an_opset(tmp_path, mixtape):
    net, weights = detector()
    net.AddExternalOutput(core.BlobReference("box"))
    init = core.Net("init")
    for name, x in weights.items():
        init.GivenTensorFill([], name, shape=x.shape, values=x.ravel())
    for name, each in {"predict_net.pb": net, "init_net.pb": init}.items():
        (tmp_path / name).write_bytes(each.Proto().SerializeToString())
    mixtape("convert . --to onnx -o net.onnx --opset 15 --shape data=1,3,32,32 --shape im_info=1,3")
    assert onnx.load(tmp_path / "net.onnx").opset_import[0].version == 15
    assert "--opset belongs to --to onnx" in mixtape("convert . --to safetensors --opset 15", 2)


def is_positive(net, blob, result):
    total = net.ReduceSum(blob, axes=[0, 1], keepdims=0)
    return net.GT([total, net.ConstantFill([], shape=[], value=0.0)], result)


@pytest.mark.parametrize("has_else", [False, True])
def test_if(tmp_path, has_else):
    net, then, otherwise = map(core.Net, ("main", "then", "else"))
    net.Tanh("x", "y")
    then.FC([then.Relu("x"), "w", "b"], "y")
    otherwise.Negative("y", "y")
    control_ops_util.add_if_op(net, is_positive(net, "x", "go"), ["y"], then, otherwise if has_else else None)
    feeds = {"x": drawn(2, 3) + 1}, {"x": drawn(4, 3) - 1}, {"x": drawn(1, 3) + 1}
    assert "If" in check(tmp_path, net, ["y"], *feeds, weights={"w": drawn(3, 3), "b": drawn(3)})


def test_a_while_that_the_data_ends_with_an_if_inside(tmp_path):
    net, body, test, then = map(core.Net, ("main", "body", "test", "then"))
    net.Copy("x", "y")
    net.ConstantFill([], "rounds", shape=[1], value=0, dtype=core.DataType.INT32)
    body.Sub(["y", "step"], "y", broadcast=1)
    then.Add(["rounds", then.ConstantFill([], shape=[1], value=1, dtype=core.DataType.INT32)], "rounds")
    control_ops_util.add_if_op(body, is_positive(body, "y", "still"), ["rounds"], then)
    is_positive(test, "y", "go")
    net.ConstantFill([], "go", shape=[], value=True, dtype=core.DataType.BOOL)
    control_ops_util.add_while_op(net, "go", ["y", "rounds"], body, test)
    feeds = {"x": drawn(2, 3) + 3}, {"x": drawn(4, 3) - 1}, {"x": drawn(1, 3) + 6}
    assert "Loop" in check(tmp_path, net, ["y", "rounds"], *feeds, weights={"step": drawn(3, low=0.5)})


@pytest.mark.parametrize("grows", [False, True])
def test_a_counted_while_that_lists_few_of_its_blobs(tmp_path, grows):
    net, body, test = map(core.Net, ("main", "body", "test"))
    net.Copy("x", "y")
    for name, value in {"i": 0, "one": 1, "end": 3}.items():
        net.ConstantFill([], name, shape=[1], value=value, dtype=core.DataType.INT64)
    body.Add(["i", "one"], "i")
    body.Concat(["y", body.Sin("x")], ["y", "sizes"], axis=1) if grows else body.Add(["y", "x"], "y")
    body.Cos("y", "last")
    test.LT(["i", "end"], "go")
    net.LT(["i", "end"], "go")
    nets = {"loop_net": body.Proto(), "cond_net": test.Proto()}
    net.Proto().op.append(core.CreateOperator("While", ["go"], ["last"], **nets))
    assert ("Loop" in check(tmp_path, net, ["y", "last"], {"x": drawn(2, 3)}, {"x": drawn(3, 3)})) != grows


def test_branches_of_two_shapes_are_refused(tmp_path):
    net, then = core.Net("main"), core.Net("then")
    net.Copy("x", "y")
    then.Transpose("x", "y")
    control_ops_util.add_if_op(net, is_positive(net, "x", "go"), ["y"], then)
    with pytest.raises(NoTranslation, match="If with several shapes or types for 'y'"):
        check(tmp_path, net, ["y"], {"x": drawn(2, 3)})


def test_the_net_within_a_branch_has_the_name_that_caffe2_requires():
    net, then = core.Net("main"), core.Net("then")
    then.Relu("x", "y")
    control_ops_util.add_if_op(net, "go", ["y"], then)
    (do,) = net.Proto().op[-1].arg[0].n.op
    assert next(argument.n.name for argument in do.arg if argument.name == "net") == then.Proto().name


@pytest.mark.parametrize("is_given", [True, False])
def test_a_recurrent_network_is_a_loop_of_any_length(tmp_path, is_given):
    model = model_helper.ModelHelper("lstm")
    results = rnn_cell.LSTM(model, "x", "lengths", ("h", "c") if is_given else None, 3, 2, scope="lstm")
    workspace.RunNetOnce(model.param_init_net)
    weights = {op.output[0]: workspace.FetchBlob(op.output[0]) for op in model.param_init_net.Proto().op}
    feeds = [
        {"x": drawn(max(lengths), len(lengths), 3), "lengths": np.int32(lengths)}
        | {name: drawn(1, len(lengths), 2) for name in "hc" * is_given}
        for lengths in ([3, 2], [1, 5, 4])
    ]
    assert "Scan" in check(tmp_path, model.net, [str(results[0]), str(results[3])], *feeds, weights=weights)


def test_a_fill_follows_the_shape_of_its_input(tmp_path):
    net = core.Net("fill")
    net.Add(["x", net.ConstantFill(["x"], value=2.0)], "y")
    check(tmp_path, net, ["y"], {"x": drawn(2, 3)}, {"x": drawn(4, 3)})
