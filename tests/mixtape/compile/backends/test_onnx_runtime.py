"""Graphs under ONNX Runtime, at the level of tensors."""

import os
import subprocess
import sys

import pytest
import torch

from mixtape.compile.backends.onnx_runtime import OnnxRuntime
from mixtape.compile.program import Program
from mixtape.core.registry import find
from mixtape.export.onnx import NoTranslation
from mixtape.graph.ir import Graph, Node, variable
from mixtape.system import extras

CPU = torch.device("cpu")
X, W = variable("x"), variable("w")
PRODUCT = Node(find("dot"), "product", [X, W]).outputs


def program(outputs):
    return Program(Graph(outputs, [W.node, X.node]), [W.node], OnnxRuntime)


def test_results_belong_to_the_caller():
    inputs, copies = [torch.ones(100), torch.zeros(100)], program([W, X, X])
    for result in copies.run(inputs, CPU):
        result += 5
    torch.testing.assert_close(copies.run(inputs, CPU), [torch.ones(100), torch.zeros(100), torch.zeros(100)])


def test_shapes_strides_and_weights_may_change():
    product, w = program(PRODUCT), torch.randn(3, 2)
    for rows in (4, 1, 4):
        x = torch.randn(3, rows).T
        torch.testing.assert_close(product.run([w, x], CPU), [x @ w])
        assert "ONNX Runtime" in product.source([w, x], CPU)
        w += 1


def test_what_has_no_form_is_named():
    with pytest.raises(NoTranslation, match=r"gammaln \(at here\)"):
        program(Node(find("gammaln"), "here", [X]).outputs).run([torch.ones(2)] * 2, CPU)
    with pytest.raises(NoTranslation, match="dense arrays"):
        program(PRODUCT).run([torch.eye(2), torch.eye(2).to_sparse()], CPU)


@pytest.mark.parametrize("module", ["onnx", "onnxruntime"])
def test_a_missing_package_says_what_to_install(monkeypatch, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=rf"needs {module}: pip install 'mixtape-dl\[onnx\]'"):
        program(PRODUCT).run([torch.eye(2), torch.eye(2)], CPU)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_forked_child_predicts_and_ends():
    program = """
import os, signal, sys, torch, mxnet as mx
torch.set_num_threads(2)
net, x = mx.gluon.nn.Conv2D(16, 3, weight_initializer="ones"), mx.nd.ones((4, 16, 32, 32))
net.initialize()
net.optimize_for(x, backend="onnxruntime")
if not (child := os.fork()):
    signal.alarm(30)
    net.bias.data()[:] = 1
    sys.exit(int(net(x).max().asscalar()) - 145)
sys.exit(os.waitpid(child, 0)[1] != 0)
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_its_telemetry_is_turned_off_before_it_loads(monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    monkeypatch.setattr(extras.importlib, "import_module", lambda name: os.environ.get("ORT_DISABLE_TELEMETRY"))
    assert extras.require("onnxruntime", "onnx") == "1"
