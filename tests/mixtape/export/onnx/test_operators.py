"""Every sample of every operator that has a translator, under ONNX Runtime and imported again."""

import numpy as np
import op_calls
import pytest
import torch
from onnx import load_from_string
from op_cases import all_cases

from mixtape.compile.backends.onnx_runtime import Session
from mixtape.compile.codegen import Code
from mixtape.core.errors import MXNetError
from mixtape.core.registry import find
from mixtape.export import onnx
from mixtape.formats.onnx import import_model
from mixtape.graph.evaluate import evaluate
from mixtape.graph.ir import Graph, Node, variable

CPU = torch.device("cpu")
# Random operators are checked by their distributions, in tests/mxnet/test_onnx.py.
EXACT = {op for op in onnx.TRANSLATORS if op.options.get("random") is not True}
CASES = [case for case in all_cases() if find(case.op) in EXACT]
# The samples with an argument that is refused, and what the error names.
REFUSED = {
    "activation-Dropout-3": "mode='always'",
    "linalg-_linalg_gemm2-1": "axis=1",
    "numpy_arrays-_np_reshape-0": "order='F'",
    "numpy_arrays-_npi_pad-1": "wider than its axis",
    "numpy_arrays-_npi_pad-2": "mode='maximum'",
    "roi-_contrib_ROIAlign-2": "position_sensitive",
    "spatial-GridGenerator-1": "warp",
    "numpy_linalg-_npi_norm-0": "Euclidean",
    "numpy_linalg-_npi_norm-1": "Euclidean",
    "subscript-_subscript-1": "index array",
}

# The samples whose types or settings need a later opset than their operator does.
LATER = {case.id: 18 for case in CASES if "bitwise" in case.op and case.id.endswith("-0")}
LATER["roi-_contrib_ROIAlign-1"] = 16


def test_every_translator_has_a_sample():
    assert {find(case.op) for case in CASES if case.id not in REFUSED} == EXACT


@pytest.mark.parametrize("case", op_calls.params(CASES))
def test_sample(case):
    op_calls.semantics(case)
    op, tensors = find(case.op), [torch.from_numpy(array) for array in case.arrays()]
    entries = [variable(f"x{number}") for number in range(len(tensors))]
    attrs = op.parse(case.attrs() if callable(case.attrs) else case.attrs)
    graph = Graph(Node(op, "node", entries, attrs).outputs)
    nodes = [entry.node for entry in entries]

    def encoded(free, opset=None):
        inputs = {node: onnx.Input(tuple(x.shape), x.dtype, free) for node, x in zip(nodes, tensors)}
        return onnx.encode(graph, inputs, {}, opset=opset)

    if case.id in REFUSED:
        with pytest.raises(onnx.NoTranslation, match=f"{op.name} with .*{REFUSED[case.id]}"):
            encoded(())
        return
    code = Code(graph, nodes)

    def compare(session, inputs, expected):
        for result, wanted in zip(session(inputs), expected, strict=True):
            tolerance = max(case.tolerance, 1e-2 * (wanted.dtype is torch.float16))
            np.testing.assert_allclose(result.numpy(), wanted.numpy(), tolerance, tolerance, strict=True)

    expected = code(tensors, CPU)
    compare(Session(encoded((), 21)), tensors, expected)
    if not tensors or ("squeeze" in op.name and attrs.get("axis") is None):  # its axes depend on the sizes
        return
    content = encoded(range(8))
    session, model = Session(content), load_from_string(content)
    compare(session, tensors, expected)
    assert model.opset_import[0].version == LATER.get(case.id, max(onnx.SINCE[op], 13))
    imported = import_model(model)

    def imported_again(inputs):
        values = imported.weights | dict(zip(imported.inputs, inputs))
        return evaluate(imported.graph, [values[node.name] for node in imported.graph.inputs], CPU)

    compare(imported_again, tensors, expected)
    # No size of the example may be baked in: lengthen each axis in turn, in every input that seems to share it.
    for axis, size in enumerate(tensors[0].shape if op.name != "GroupNorm" else ()):  # whose weights have two forms
        longer = [
            torch.cat([x, (0.9 * x).to(x.dtype)], axis) if x.shape[axis : axis + 1] == (size,) else x for x in tensors
        ]
        try:
            expected = code(longer, CPU)
        except MXNetError:
            continue
        compare(session, longer, expected)
        compare(imported_again, longer, expected)


@pytest.mark.parametrize(("dtype", "size"), [("float32", 1e30), ("float32", 1e-30), ("float64", 1e200), ("float32", 0)])
@pytest.mark.parametrize("name", ["norm", "_npi_norm", "L2Normalization"])
def test_a_norms_squares_neither_overflow_nor_vanish(name, dtype, size):
    x, normalizes = variable("x"), name == "L2Normalization"
    data = torch.tensor([[3 * size, -4 * size], [3, -4]], dtype=getattr(torch, dtype))
    graph = Graph(Node(find(name), "node", [x], {} if normalizes else {"axis": (1,)}).outputs)
    (result,) = Session(onnx.encode(graph, {x.node: onnx.Input((2, 2), data.dtype, (0, 1))}, {}))([data])
    lengths = np.array([5 * size, 5])
    expected = data.numpy() / np.hypot(lengths, 1e-5)[:, None] if normalizes else lengths
    np.testing.assert_allclose(result.numpy(), expected, rtol=1e-5)
