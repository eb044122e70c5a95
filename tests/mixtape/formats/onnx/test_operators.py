"""Every sample of every operator that has a translator, under ONNX Runtime."""

import numpy as np
import op_calls
import pytest
import torch
from op_cases import all_cases

from mixtape.formats import onnx
from mixtape.graph.codegen import Code
from mixtape.graph.ir import Graph, Node, variable
from mixtape.graph.onnx_runtime import Session
from mixtape.registry import find

CASES = [case for case in all_cases() if find(case.op) in onnx.TRANSLATORS]
# The samples with an argument that is refused, and what the error names.
REFUSED = {
    "activation-Dropout-3": "mode='always'",
    "linalg-_linalg_gemm2-1": "axis=1",
    "numpy_arrays-_np_reshape-0": "order='F'",
    "rnn-RNN-9": "projection_size",
    "rnn-RNN-13": "lstm_state_clip_min",
    "subscript-_subscript-1": "index array",
}


def test_every_translator_has_a_sample():
    assert {find(case.op) for case in CASES if case.id not in REFUSED} == set(onnx.TRANSLATORS)


@pytest.mark.parametrize("case", op_calls.params(CASES))
def test_sample(case):
    op_calls.semantics(case)
    op, tensors = find(case.op), [torch.from_numpy(array) for array in case.arrays()]
    entries = [variable(f"x{number}") for number in range(len(tensors))]
    attrs = op.parse(case.attrs() if callable(case.attrs) else case.attrs)
    graph = Graph(Node(op, "node", entries, attrs).outputs)
    nodes = [entry.node for entry in entries]

    def encoded(free):
        return onnx.encode(graph, {n: onnx.Input(tuple(x.shape), x.dtype, free) for n, x in zip(nodes, tensors)}, {})

    if case.id in REFUSED:
        with pytest.raises(onnx.NoTranslation, match=f"{op.name} with .*{REFUSED[case.id]}"):
            encoded(())
        return
    expected = Code(graph, nodes)(tensors, torch.device("cpu"))
    # Which axes a squeeze removes must not depend on a free size.
    for free in ((),) if "squeeze" in op.name and attrs.get("axis") is None else ((), range(8)):
        for result, wanted in zip(Session(encoded(free))(tensors), expected, strict=True):
            tolerance = max(case.tolerance, 1e-2 * (wanted.dtype is torch.float16))
            np.testing.assert_allclose(result.numpy(), wanted.numpy(), tolerance, tolerance, strict=True)
