"""The forms that MXNet gives NumPy's functions in graph files."""

import json

import numpy as onp
import pytest

import mxnet as mx
from mxnet import np

DATA = onp.arange(8, dtype="float32").reshape(2, 4)


def run_node(op, attrs, outputs=1):
    nodes = [
        {"op": "null", "name": "x", "inputs": []},
        {"op": op, "name": "y", "attrs": attrs, "inputs": [[0, 0, 0]]},
    ]
    graph = mx.sym.load_json(json.dumps({"nodes": nodes, "heads": [[1, slot, 0] for slot in range(outputs)]}))
    return [result.asnumpy().tolist() for result in graph.eval(x=mx.nd.array(DATA))]


@pytest.mark.parametrize(
    ("op", "attrs", "expected"),
    [
        ("_split_v2", {"axis": "1", "indices": "[]", "sections": "3"}, onp.array_split(DATA, 3, 1)),
        ("_npi_hsplit", {"axis": "0", "indices": "[]", "sections": "2"}, onp.hsplit(DATA, 2)),
        ("Custom", {"op_type": "empty_like_fallback", "dtype": "None", "order": "C", "shape": "None"}, [DATA * 0]),
        ("Custom", {"op_type": "resize_fallback", "new_shape": "(3, 3)"}, [onp.resize(DATA, (3, 3))]),
        (
            "Custom",
            {"op_type": "unravel_index_fallback", "shape": "(4, 2)"},
            [onp.stack(onp.unravel_index(DATA.astype(int), (4, 2)))],
        ),
    ],
)
def test_mxnets_spelling_is_read(op, attrs, expected):
    assert run_node(op, attrs, len(expected)) == [array.tolist() for array in expected]


def test_mxnets_spelling_is_written():
    x = mx.sym.var("x").as_np_ndarray()
    results = np.array_split(x, 3)[0], np.array_split(x, [1])[0], np.resize(x, (3, 3))
    assert [json.loads(y.tojson())["nodes"][1]["op"] for y in results] == ["_split_v2", "_npi_split", "Custom"]


def test_an_array_is_still_not_split_unequally_by_split_v2():
    with pytest.raises(ValueError, match="size 4 cannot be split into 3 equal parts"):
        mx.nd.split_v2(mx.nd.array(DATA), 3, axis=1)


def test_several_outputs_of_npx_are_a_list_of_symbols():
    outputs = mx.sym.npx.topk(mx.sym.var("x").as_np_ndarray(), ret_typ="both", name="top")
    assert isinstance(outputs, list) and [output.num_outputs for output in outputs] == [1, 1]
