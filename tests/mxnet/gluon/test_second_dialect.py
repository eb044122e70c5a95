"""Small things in which programs for MXNet 2.0 see a difference."""

import json

import numpy as onp
import pytest

import mxnet as mx
from mxnet import gluon, np
from mxnet.gluon import nn
from mxnet.gluon.data import ArrayDataset, DataLoader
from mxnet.util import use_np

pytestmark = pytest.mark.api("2.0")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"num_workers": 1}, ["float32", "float32", "int64"]),
        ({"num_workers": 1, "try_nopython": False}, ["float64", "uint8", "int64"]),
        ({}, ["float64", "uint8", "int64"]),
    ],
)
def test_workers_give_float32(options, expected):
    dataset = ArrayDataset(*[onp.ones((2, 3), dtype) for dtype in ("float64", "uint8", "int64")])
    (batch,) = DataLoader(dataset, 2, thread_pool=True, **options)
    assert [field.dtype.name for field in batch] == expected


def test_reprs():
    layer = nn.Conv1DTranspose(2, 3, in_channels=4)
    assert repr(layer) == "Conv1DTranspose(4 -> 2, kernel_size=(3,), stride=(1,))"
    assert repr(gluon.Parameter("w", shape=(2,), dtype="float32")) == "Parameter (shape=(2,), dtype=float32)"


def test_errors_are_of_the_classes_that_mxnet_raises():
    with pytest.raises(ValueError, match="'other' is not present"):
        nn.Dense(2).load_dict({"other": np.ones(2)}, allow_missing=True)
    with pytest.raises(AssertionError, match="same length"):
        ArrayDataset([1], [1, 2])
    for convert in (int, float):
        with pytest.raises(TypeError, match="not a scalar"):
            convert(np.ones(2))


@pytest.mark.parametrize("api", [pytest.param(api, marks=pytest.mark.api(api)) for api in ("1.9", "2.0")])
def test_use_np_on_a_class_changes_neither_tracing_nor_deferred_shapes(api, tmp_path):
    calls = []

    @use_np
    class Scale(gluon.HybridBlock):
        def __init__(self):
            super().__init__()
            self.factor = gluon.Parameter("factor", shape=(-1,), init="ones", allow_deferred_init=True)

        def infer_shape(self, x):
            self.factor.shape = x.shape[-1:]

        def forward(self, x):
            calls.append(x.shape)
            return x * self.factor.data() * 2

    @use_np
    class Derived(Scale):
        pass

    block = Derived()
    block.initialize()
    block.hybridize()
    assert [block(np.ones((1, 2))).tolist() for _ in range(3)] == [[[2, 2]]] * 3
    assert len(calls) == {"1.9": 3, "2.0": 1}[api]
    graph, parameters = block.export(str(tmp_path / "scale"))
    assert gluon.SymbolBlock.imports(graph, "data", parameters)(np.ones((1, 2))).asnumpy().tolist() == [[2, 2]]


def test_gelu_by_tanh():
    x = onp.float32([-2, 0.5, 3])
    expected = x / 2 * (1 + onp.tanh(onp.sqrt(2 / onp.pi) * (x + 0.044715 * x**3)))
    onp.testing.assert_allclose(nn.GELU(approximation="tanh")(np.array(x)).asnumpy(), expected, rtol=1e-5)
    with pytest.raises(ValueError, match="approximation"):
        nn.GELU(approximation="sigmoid")


@pytest.mark.parametrize("shape", [(2,), (-1,)])
def test_infer_shape_sees_the_first_inputs_once(shape):
    seen = []

    class Scale(gluon.HybridBlock):
        def __init__(self):
            super().__init__()
            self.factor = gluon.Parameter("factor", shape=shape, init="ones", allow_deferred_init=True)

        def infer_shape(self, x):
            self.factor.shape = x.shape[-1:]
            seen.append(x.shape)

        def forward(self, x):
            return x * self.factor.data()

    block = Scale()
    block.initialize()
    for rows in (1, 3):
        block(np.ones((rows, 2)))
        block.hybridize()
    assert seen == [(1, 2)]


def test_cells_are_sized_by_their_place_in_a_stack():
    x = np.ones((1, 4, 3))
    cells = [gluon.rnn.BidirectionalCell(gluon.rnn.GRUCell(2), gluon.rnn.GRUCell(2)) for _ in range(2)]
    for position, cell in enumerate([*cells, gluon.rnn.DropoutCell(0.5)]):
        cell.infer_shape(position, x, False)
    assert [cell.l_cell.i2h_weight.shape for cell in cells] == [(6, 3), (6, 4)]


def test_a_file_may_give_adaptive_pooling_the_settings_of_pooling():
    graph = json.loads(mx.sym.contrib.AdaptiveAvgPooling2D(mx.sym.var("x"), output_size=1).tojson())
    graph["nodes"][-1]["attrs"] |= {"pool_type": "max", "global_pool": "False"}
    (result,) = mx.sym.fromjson(json.dumps(graph)).eval(x=mx.nd.arange(4).reshape(1, 1, 2, 2))
    assert result.asscalar() == 1.5
