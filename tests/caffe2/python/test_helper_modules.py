"""Sharing memory, drawing, logging and guarding."""

import argparse
import json
import subprocess
import sys
import threading
from unittest import mock

import numpy as np
import pytest

from caffe2.python import (
    brew,
    checkpoint,
    core,
    data_workers,
    experiment_util,
    memonger,
    model_helper,
    net_drawer,
    net_printer,
    parallel_workers,
    task,
    utils,
    visualize,
    workspace,
)
from caffe2.python.functional import Functional
from caffe2.python.modeling.initializers import Initializer
from caffe2.python.predictor import predictor_exporter


@pytest.fixture
def model():
    model, x = model_helper.ModelHelper("chain"), "x"
    for number in range(4):
        x = brew.relu(
            model, brew.fc(model, x, f"fc{number}", 3, 3, bias_init=("ConstantFill", {"value": 1.0})), f"relu{number}"
        )
    model.net.Sum([x, "relu0"], "y")
    workspace.FeedBlob("x", np.random.randn(2, 3).astype("f"))
    workspace.RunNetOnce(model.param_init_net)
    return model


def names(net):
    return {name for op in net.op for name in op.output}


def results(net, wanted):
    for name in wanted:
        workspace.FeedBlob(name, np.float32([]))
    workspace.CreateNet(net, overwrite=True)
    workspace.RunNet(net.name, 3)
    return np.concatenate([x.ravel() for x in workspace.FetchBlobs(wanted)])


REWRITES = {
    "dag": lambda model: memonger.optimize_inference_for_dag(model.net, ["x"]),
    "fast": lambda model: memonger.optimize_inference_fast(model.Proto(), ["x"]),
    "ordered": lambda model: (
        memonger.optimize_interference(
            model.Proto(),
            ["x"],
            memonger.topological_sort_traversal_longest_path,
            None,
            memonger.AssignmentAlgorithm(1),
        ).net
    ),
}


@pytest.mark.parametrize("rewrite", REWRITES)
def test_inference_needs_few_blobs(model, rewrite):
    shared = REWRITES[rewrite](model)
    assert len(names(shared)) == 4 and memonger.verify_graph_equality(model.Proto(), shared)
    np.testing.assert_allclose(results(shared, ["y"]), results(model.Proto(), ["y"]), rtol=1e-6)


@pytest.mark.parametrize("activations", [False, True])
def test_gradients_share_blobs_and_are_freed(model, activations):
    model.AddGradientOperators([model.net.SumElements("y", "loss")])
    wanted = ["loss", *map(str, model.param_to_grad.values())]
    shared = memonger.share_grad_blobs(model.net, ["loss"], wanted[1:], "", share_activations=activations)
    freed = memonger.release_blobs_when_used(model.Proto(), wanted)
    assert len(names(shared)) <= len(names(model.Proto())) - 6 - 3 * activations
    expected = results(model.Proto(), wanted)
    for net in (shared, freed):
        np.testing.assert_allclose(results(net, wanted), expected, rtol=1e-5)
    assert b"uninitialized" in workspace.FetchBlob("fc1")
    shapes, types = workspace.InferShapesAndTypes([model.net])
    peaks = [
        memonger.estimate_memory_usage([x], shapes, types, core.DeviceOption(0))[1] for x in (freed, model.Proto())
    ]
    assert 0 < peaks[0] < peaks[1]


def test_drawings_keep_names_as_text(tmp_path):
    net = core.Net("a net")
    net.Sum([net.Relu(net.Relu('a:"b\\', "y"), "z"), "y"], "z")
    graph = net_drawer.GetPydotGraph(net)
    assert (len(graph.get_nodes()), len(graph.get_edges())) == (7, 7) and r'label="a:\"b\\"' in graph.to_string()
    assert [len(net_drawer.GetPydotGraphMinimal(net, minimal_dependency=x).get_edges()) for x in (False, True)] == [
        3,
        2,
    ]
    assert "num_iter: 3" in net_drawer.GetPlanGraph(core.Plan(core.execution_step("s", net, 3)).Proto()).to_string()
    assert net_drawer.GetGraphPngSafe(lambda: None).startswith(b"\x89PNG")
    net_drawer.GetGraphInJson(net, tmp_path / "net.json")
    assert len(json.loads((tmp_path / "net.json").read_text())["edges"]) == 7


def test_patches_are_tiled(monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    image = visualize.NCHW.ShowMultiple(np.arange(3.0).repeat(4).reshape(3, 1, 2, 2), bg_func=lambda _: 9)
    assert image[::3].tolist() == [[0, 0, 9, 1, 1], [2, 2, 9, 9, 9]]
    assert visualize.NHWC.ShowSingle(np.zeros(12)).shape == (2, 2, 3)


def test_a_log_has_a_line_for_each_call(tmp_path):
    log = experiment_util.ModelTrainerLog(str(tmp_path / "run"), argparse.Namespace(rate=1))
    for count in (10, 30):
        log.log(count, count // 10, {"loss": 0.5})
    _, header, *rows = next(tmp_path.glob("run_*.log")).read_text().splitlines()
    last = dict(zip(header.split(","), rows[1].split(",")))
    assert (last["input_count"], last["cumulative_batch_count"], last["loss"]) == ("20", "3", "0.5")


def test_a_hang_is_interrupted():
    code = "import time\nfrom caffe2.python.timeout_guard import CompleteInTimeOrDie as within\n"
    code += "with within(0.2): pass\ntime.sleep(0.3)\nprint('alive')\nwith within(0.1): time.sleep(60)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=30)
    assert done.returncode and done.stdout == "alive\n" and "not done after 0.1 seconds" in done.stderr


def test_debugging_passes_results_and_errors_on():
    divide = utils.debug(lambda x: 1 / x)
    assert divide(2) == 0.5
    with pytest.raises(ZeroDivisionError):
        divide(0)


def test_chunks_become_batches():
    net = core.Net("fed")

    def fetch(number, size):
        return [np.arange(6.0).reshape(3, 2), np.arange(3)]

    workers = data_workers.init_data_input_workers(net, ["x", "y"], fetch, batch_size=4, max_buffered_batches=2)
    workers.start()
    for expected in ([0, 1, 2, 0], [1, 2, 0, 1]):
        workspace.RunNetOnce(net)
        assert workspace.FetchBlob("y").tolist() == expected == (workspace.FetchBlob("x")[:, 0] / 2).tolist()
    assert workers.stop()


def test_a_failed_worker_stops_its_group():
    ended = threading.Event()
    workers = parallel_workers.init_workers(lambda number: 1 / 0, shutdown_fun=ended.set)
    workers.start()
    assert ended.wait(10) and workers.stop()


def test_operators_as_functions_and_at_once():
    halves = Functional.Split(np.float32([1, 2]), axis=0, num_output=2)
    assert (halves[0], halves["output_1"]) == (1, 2)
    workspace.StartImmediate()
    try:
        workspace.FeedImmediate("x", np.float32([-1, 2]))
        core.Net("eager").Relu("x", "y")
        assert workspace.FetchImmediate("y").tolist() == [0, 2] and not workspace.Blobs()
    finally:
        workspace.StopImmediate()


def test_printing_and_checking():
    net = core.Net("printed")
    net.Scale("x", "y", scale=2.0)
    assert net_printer.to_string(core.execution_step("s", net, 3), c2_syntax=False).splitlines()[::2] == [
        "with loop(3):",
        "    y = Scale(x, scale=2.0)",
    ]
    with checkpoint.Job() as job:
        task.Task(net)
    assert ".Scale(['x'], ['y'], scale=2.0)" in net_printer.to_string(job)
    with pytest.raises(AssertionError, match="Blob undefined: x"):
        net_printer.analyze(job)


def test_a_do_has_a_gradient():
    net, body = core.Net("outer"), core.Net("inner")
    body.Mul([body.Sqr("a", "square"), "a"], "b")
    scope = net.CreateScope([], "scope")
    net.Do(["x", scope], ["y", scope], net=body.Proto(), inner_blobs=["a", "b"], outer_blobs_idx=[0, 1])
    grads = net.AddGradientOperators(["y"])
    workspace.FeedBlob("x", np.float32([2]))
    workspace.RunNetOnce(net)
    assert workspace.FetchBlobs(["y", grads["x"]]) == [8, 12]


def test_another_net_takes_over_the_workers_input():
    first, second = core.Net("first"), core.Net("second")
    with core.NameScope("gpu_0"):
        workers = data_workers.init_data_input_workers(first, ["x"], lambda *_: [np.zeros((4, 3))], batch_size=4)
    workers.reset_data_input("gpu_0/", "train", second, 2)
    workers.start()
    workspace.RunNetOnce(second)
    assert workers.stop() and workspace.FetchBlob("gpu_0/x").shape == (2, 3)


def test_a_group_of_workers_tells_its_state_of_each_stage():
    calls, workers = mock.Mock(), parallel_workers.GlobalWorkerCoordinator()
    workers.add(parallel_workers.WorkerCoordinator("group", [0], calls.init, calls, calls.shutdown))
    workers.start()
    workers.stop()
    assert [name for name, *_ in calls.mock_calls] == ["init", "start", "shutdown", "stop", "cleanup"]


def test_brew_takes_caffe2s_keywords(model):
    assert brew.concat(model, blobs_in=["x", "y"], blob_out="both", axis=1) == "both"
    brew.spatial_gn(model, "both", "normal", 4, RunningMeanInitializer=Initializer, group=2)
    assert "RunningMeanInitializer" not in utils.ArgsToDict(model.Proto().op[-1].arg)
    with pytest.raises(TypeError):  # Caffe2 refuses it too, and has the order here
        brew.lrn(model, "x", "y", "NHWC", size=3)


def test_an_export_passes_its_keywords_to_save(tmp_path):
    (net := core.Net("sum")).Add(["x", "w"], "y")
    for name in "xwy":
        workspace.FeedBlob(name, np.zeros(6, "float32"))
    meta = predictor_exporter.PredictorExportMeta(net, ["w"], ["x"], ["y"])
    predictor_exporter.save_to_db("minidb", tmp_path / "model", meta, chunk_size=2)
    assert (tmp_path / "model").read_bytes().count(b"w#%") == 3
