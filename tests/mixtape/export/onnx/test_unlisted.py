"""The operators that MXNet has no name for: against NumPy, their shape rules, and under ONNX Runtime at other sizes."""

import numpy as np
import pytest
import torch

from mixtape.compile.backends.onnx_runtime import Session
from mixtape.core.rules import ValueType
from mixtape.export import onnx
from mixtape.graph.infer import result_types
from mixtape.graph.ir import Graph, Node, variable
from mixtape.ops import unlisted

CASES = {
    "gather": (unlisted.gather, {"axis": 2}, lambda x: [np.int32([[2, -1]])], lambda x: x[:, :, [[2, -1]]]),
    "batched": (
        unlisted.gather,
        {"axis": 1, "batched": True},
        lambda x: [np.int64([1, 0])],
        lambda x: x[[0, 1], [1, 0]],
    ),
    "bags": (
        unlisted.embedding_bag,
        {},
        lambda x: [np.int32([2, 0, 1]), np.int64([1, 0, 1]), np.float32([2, 3, 4])],
        lambda x: np.stack([2 * x[1] + 3 * x[0], 0 * x[0], 4 * x[1]]),
    ),
    "mean": (unlisted.embedding_bag, {"mean": True}, lambda x: [np.int32([2])], lambda x: x.mean(0, keepdims=True)),
    "pad": (
        unlisted.pad_same,
        {"kernel": (3, 3), "stride": (2, 1)},
        lambda x: [],
        lambda x: np.pad(x, [(0, 0), (0, 0), (x.shape[2] % 2, 1), (1, 1)]),
    ),
    "resize": (unlisted.resize_nearest, {"scales": (2.0, 3.0)}, lambda x: [], lambda x: x.repeat(2, 2).repeat(3, 3)),
    "reshape": (unlisted.reshape_by, {"example": (2, 24)}, lambda x: [np.int64([0, -1])], lambda x: x.reshape(2, -1)),
}


@pytest.mark.parametrize("name", CASES)
def test_operator(name):
    op, attrs, others, expected = CASES[name]
    session = None
    for height in (4, 5):
        x = np.random.RandomState(height).rand(2, 2, height, 3).astype("float32")
        tensors = list(map(torch.from_numpy, [x, *others(x)]))
        if session is None:
            node = Node(op, "node", [variable(f"x{at}") for at in range(len(tensors))], attrs)
            (found,) = result_types(node, [ValueType(t.dtype, tuple(t.shape), tuple(t.shape)) for t in tensors])
            assert found.shape == expected(x).shape
            fed = {e.node: onnx.Input(tuple(t.shape), t.dtype, (2,)) for e, t in zip(node.inputs, tensors)}
            session = Session(onnx.encode(Graph(node.outputs), fed, {}))
        for result in (op(*tensors, **attrs), *session(tensors)):
            np.testing.assert_allclose(result.numpy(), expected(x), rtol=1e-5, strict=True)


@pytest.mark.parametrize(("index", "wrap"), [(3, True), (-4, True), (-1, False)])
def test_an_index_out_of_range_is_refused(index, wrap):
    with pytest.raises(IndexError, match=f"index {index} is out of range for 3"):
        unlisted.gather(torch.ones(3), torch.tensor([0, index]), wrap=wrap)
