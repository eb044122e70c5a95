"""Graphs under ONNX Runtime, at the level of tensors."""

import sys

import pytest
import torch

from mixtape.compile.backends.onnx_runtime import OnnxRuntime, compile_graph
from mixtape.core.registry import find
from mixtape.export.onnx import NoTranslation
from mixtape.graph.ir import Graph, Node, variable

CPU = torch.device("cpu")
X, W = variable("x"), variable("w")
INPUTS = [W.node, X.node]
PRODUCT = Graph(Node(find("dot"), "product", [X, W]).outputs)


def test_a_session_takes_what_is_no_weight_in_any_strides():
    w, x = torch.randn(3, 2), torch.randn(3, 4).T
    session = compile_graph(PRODUCT, INPUTS, [w, x], {W.node})
    torch.testing.assert_close(session([2 * x]), [2 * x @ w])


def test_results_belong_to_the_caller():
    w, x = torch.ones(100), torch.zeros(100)
    session = compile_graph(Graph([W, X, X]), INPUTS, [w, x], {W.node})
    for result in session([x]):
        result += 5
    torch.testing.assert_close(session([x]), [torch.ones(100), torch.zeros(100), torch.zeros(100)])


def test_shapes_and_weights_may_change():
    run, w = OnnxRuntime(PRODUCT, INPUTS, {W.node}), torch.randn(3, 2)
    for rows in (4, 1, 4):
        x = torch.randn(rows, 3)
        torch.testing.assert_close(run([w, x], CPU), [x @ w])
        w += 1


def test_what_has_no_form_is_named():
    graph = Graph(Node(find("gammaln"), "here", [X]).outputs)
    with pytest.raises(NoTranslation, match=r"gammaln \(at here\)"):
        compile_graph(graph, [X.node], [torch.ones(2)], ())
    with pytest.raises(NoTranslation, match="dense arrays"):
        compile_graph(PRODUCT, INPUTS, [torch.eye(2), torch.eye(2).to_sparse()], ())


@pytest.mark.parametrize("module", ["onnx", "onnxruntime"])
def test_a_missing_package_says_what_to_install(monkeypatch, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=rf"needs {module}: pip install 'mixtape-dl\[onnx\]'"):
        compile_graph(PRODUCT, INPUTS, [torch.eye(2), torch.eye(2)], ())
