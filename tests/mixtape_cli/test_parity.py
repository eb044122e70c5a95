"""``mixtape parity``. The original is played by a process of mixtape itself, in which one operator is made wrong."""

import sys
from pathlib import Path

import numpy as np
import pytest

import mxnet as mx
from caffe2.python import core

DISGUISE = """#!{python}
import runpy, sys, torch
sys.path.insert(0, {source!r})
import caffe2.python.workspace, caffe2.python.core, mxnet
from mixtape.core.registry import find
find("sigmoid").dense = find("sigmoid").kernel = lambda x: torch.sigmoid(x) + 0.25
class Hiding(dict):
    def __contains__(self, name):
        return name != "mixtape" and name in real
real, sys.argv = sys.modules, sys.argv[1:]
worker = runpy.run_path(sys.argv[0])["main"]
worker.__globals__["sys"] = type("sys", (), dict(vars(sys), modules=Hiding()))
worker(sys.argv[1])
"""
needs_scripts = pytest.mark.skipif(sys.platform == "win32", reason="it needs a script that runs as a program")


def script(text):
    Path("old/bin").mkdir(parents=True)
    Path("old/bin/python").write_text(text)
    Path("old/bin/python").chmod(0o755)


@pytest.fixture
def disguised(mixtape):
    script(DISGUISE.format(python=sys.executable, source=str(Path(mx.__file__).parents[1])))


@pytest.fixture
def checkpoint(mixtape):
    x = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=3, no_bias=True, name="fc")
    x = mx.sym.Dropout(mx.sym.Dropout(x, name="idle"), mode="always", name="noise")
    x = mx.sym.square(mx.sym.sigmoid(x, name="gate"), name="after")
    x = mx.sym.SoftmaxOutput(x, mx.sym.var("label") * 2, name="out")
    mx.model.save_checkpoint("net", 0, x, {"fc_weight": mx.nd.random.normal(shape=(3, 4))}, {})


@needs_scripts
def test_the_layer_that_differs_is_told_from_those_that_inherit_it(mixtape, disguised, checkpoint):
    report = mixtape("parity net --python old --shape 5,4 --json", 1)
    outcomes = {x["name"]: x["alone"] and (x["alone"]["matches"], x["so_far"]["matches"]) for x in report["layers"]}
    agrees, inherits = (True, True), (True, False)
    assert outcomes == {"fc": agrees, "idle": agrees, "noise": None, "gate": (False, False)} | {
        "after": inherits,
        "out": inherits,
    }
    assert not report["outputs"]["out_output"]["matches"]


@needs_scripts
def test_a_caffe2_net_that_agrees(mixtape, disguised):
    net, init = core.Net("net"), core.Net("init")
    init.GivenTensorFill([], "w", shape=[2, 3], values=np.arange(6, dtype="float32") - 2)
    init.ConstantFill([], "b", shape=[2], value=0.5)
    net.Relu(net.FC(["x", "w", "b"], "y"), "y")
    net.RunAllOnGPU()
    for name, each in {"predict_net.pb": net, "init_net.pb": init}.items():
        Path(name).write_bytes(each.Proto().SerializeToString())
    lines = mixtape("parity predict_net.pb --python old/bin/python").splitlines()
    assert [line.split() for line in lines[-5:-3]] == [["y", kind, "1x2", "0", "0"] for kind in ("FC", "Relu")]
    assert lines[-2:] == ["Output y: 0", "Layers that agree: 2 of 2."]


@needs_scripts
def test_the_originals_failure_is_passed_on(mixtape, checkpoint):
    script(f"#!{sys.executable}\nraise ImportError('no mxnet here')")
    assert "could not run the model: ImportError: no mxnet here" in mixtape("parity net --python old", 2)


def test_mixtape_is_no_proof_of_itself(mixtape, checkpoint):
    assert "is mixtape's, and not the original" in mixtape(f"parity net --python {sys.executable}", 2)
    assert "no such interpreter" in mixtape("parity net --python absent", 2)
