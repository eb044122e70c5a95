"""Subscripts in graph files: MXNet's operators, with NumPy's results."""

import itertools
import json

import numpy as onp
import pytest

import mxnet as mx
from mxnet import gluon, np

DATA = onp.arange(60, dtype="float32").reshape(3, 4, 5)
PARTS = [1, -1, slice(1, None), slice(None, None, -2), slice(None), None, ...]


def operators(text):
    return {node["op"] for node in json.loads(text)["nodes"]}


def test_a_symbols_subscript_is_written_without_knowing_shapes():
    x = mx.sym.var("x").as_np_ndarray()
    for key in itertools.product(PARTS, repeat=3):
        if key.count(...) < 2:
            text = x[key].tojson()
            loaded = mx.sym.load_json(text)
            assert "_subscript" not in operators(text) and loaded.list_arguments() == ["x"]
            with mx.util.np_shape(True):
                (result,) = loaded.eval(x=mx.nd.array(DATA))
            onp.testing.assert_array_equal(result.asnumpy(), DATA[key], strict=True, err_msg=str(key))


def test_a_subscript_keeps_the_name_of_its_output():
    row = mx.sym.var("x").as_np_ndarray()[1, :2]
    assert mx.sym.load_json(row.tojson()).list_outputs() == row.list_outputs()


@pytest.mark.api("2.0")
@pytest.mark.parametrize(
    ("select", "portable"),
    [
        (lambda x, i: x[i], True),
        (lambda x, i: x[i[0]], True),
        (lambda x, i: x[1:, i], True),
        (lambda x, i: x[..., i.reshape(1, 2)], True),
        (lambda x, i: x[None, 1, i, ::-1], True),
        (lambda x, i: x[i, i], True),
        (lambda x, i: x[:, i.reshape(2, 1), i], True),
        (lambda x, i: x[x > 7], True),
        (lambda x, i: x[x[:, :, 0] > 7], True),
        (lambda x, i: x[x[:, 0, 0] > 7, :], True),
        (lambda x, i: x[i, :, i], False),
        (lambda x, i: x[1, :, i], False),
        (lambda x, i: x[i[0], i[1], i[0]], False),
        (lambda x, i: x[:, x[0, :, 0] > 7], False),
    ],
)
def test_index_arrays_in_an_exported_block(select, portable, tmp_path):
    class Select(gluon.HybridBlock):
        def forward(self, x, i):
            return select(x, i), i + 1

    index = onp.int32([2, -1])
    inputs = np.array(DATA), np.array(index, dtype="int32")
    block = Select()
    block.hybridize()
    block(*inputs)
    graph, _ = block.export(str(tmp_path / "select"))
    assert ("_subscript" not in operators((tmp_path / "select-symbol.json").read_text())) == portable
    result, _ = gluon.SymbolBlock.imports(graph, ["data0", "data1"])(*inputs)
    onp.testing.assert_array_equal(result.asnumpy(), select(DATA, index), strict=True)
