import json
import warnings

import numpy as np
import pytest
from blocks import Of, Traced
from numpy.testing import assert_allclose

import mxnet as mx
from mxnet import gluon, nd
from mxnet.gluon import nn

pytestmark = [pytest.mark.filterwarnings("error"), pytest.mark.api("2.0")]


def exported(net, shape, tmp_path):
    net.initialize()
    net.hybridize()
    net(mx.np.ones(shape))
    graph, weights = net.export(tmp_path / "net")
    return gluon.SymbolBlock.imports(graph, "data", weights)


FUNCTIONS = {
    "flatten": lambda net, F, x: net.dense(x.reshape(x.shape[0], -1)[:, :4]),
    "heads": lambda net, F, x: x.reshape(x.shape[0], x.shape[1], 2, -1).sum(axis=2),
    "merge": lambda net, F, x: x.reshape(x.shape[0] * x.shape[1], 4),
    "zeros": lambda net, F, x: mx.np.concatenate([x[:, 0], mx.np.ones((x.shape[0], 2))], axis=1),
    "subscripts": lambda net, F, x: x[..., None, ::-1][:, -1],
    "scalar": lambda net, F, x: x[0, -1, 2],
    "constant": lambda net, F, x: x * mx.np.array([1, 2, 3, 4]),
    "recurrent": lambda net, F, x: net.lstm(x),
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_an_export_from_forward_serves_other_batch_sizes_and_lengths(name, tmp_path):
    net = Traced(FUNCTIONS[name], dense=nn.Dense(2), lstm=gluon.rnn.LSTM(3))
    loaded = exported(net, (2, 3, 4), tmp_path)
    for shape in [(2, 3, 4), (5, 3, 4), (1, 7, 4)]:
        x = mx.np.array(np.random.randn(*shape), dtype="float32")
        assert_allclose(loaded(x).asnumpy(), net(x).asnumpy(), atol=1e-6, strict=True)
    assert "_subscript" not in {node["op"] for node in json.loads((tmp_path / "net-symbol.json").read_text())["nodes"]}


@pytest.mark.parametrize(
    ("function", "axes"),
    [
        (lambda x: x / x.shape[0], [0]),
        (lambda x: x.sum(axis=(2, 3)) / (x.shape[2] * x.shape[3]), [2, 3]),
        (lambda x: x[..., : x.shape[3] // 2], [3]),
        (lambda x: x * (x.shape[2] // 32 + 1), [2]),
        (lambda x: x + mx.np.array(np.linspace(0, 1, x.shape[3], dtype="float32")), [3]),
        (lambda x: sum(x[:, channel] for channel in range(x.shape[1])), [1]),
        (lambda x: x * {4: 0.5}[x.shape[2]], [2]),
        (lambda x: x.reshape(x.shape[0], x.shape[1], x.shape[2] * x.shape[3]), []),
    ],
)
def test_a_file_is_right_at_every_size_that_it_takes_and_names_one_that_it_holds(function, axes, tmp_path):
    shape = 2, 3, 4, 4
    with warnings.catch_warnings(record=True, action="always") as caught:
        loaded = exported(Traced(lambda _, F, x: function(x)), shape, tmp_path)
    assert ["takes only inputs in which" in str(warning.message) for warning in caught] == [True] * bool(axes)
    for axis in (None, *range(4)):
        x = mx.np.array(np.random.randn(*[70 if at == axis else n for at, n in enumerate(shape)]), dtype="float32")
        if axis in axes:
            with pytest.raises(mx.MXNetError, match=f"data_axis{axis}_must_be_{shape[axis]}"):
                loaded(x)
        else:
            assert_allclose(loaded(x).asnumpy(), function(x).asnumpy(), rtol=1e-5, atol=1e-6, strict=True)


@pytest.mark.api("1.9")
@pytest.mark.parametrize("kind", [Of, Traced])
def test_a_file_draws_and_updates_in_the_order_of_the_code(kind, tmp_path):
    def body(net, F, x):
        first, second = net.norm(F.Dropout(x, 0.5)), net.norm(F.Dropout(x * 3, 0.5))
        return second - first

    net, x = kind(body, norm=nn.BatchNorm(in_channels=4)), nd.random.normal(shape=(8, 4))
    net.initialize()
    net.hybridize()
    net(x)
    graph, weights = net.export(tmp_path / "net")
    found = []
    for block in (net, gluon.SymbolBlock.imports(graph, "data", weights)):
        mx.random.seed(0)
        with mx.autograd.train_mode():
            found.append([block(x), *[p.data() for p in block.collect_params(".*running_var").values()]])
    for ours, loaded in zip(*found, strict=True):
        assert_allclose(loaded.asnumpy(), ours.asnumpy(), rtol=1e-6)


@pytest.mark.api("1.9")
def test_in_mxnet_1_a_forward_runs_on_every_call_and_is_traced_only_for_export(tmp_path):
    class Fade(gluon.HybridBlock):
        def __init__(self):
            super().__init__()
            self.dense = nn.Dense(1, weight_initializer="ones")

        def forward(self, x):
            return self.dense(x.reshape((x.shape[0], -1))) * self.alpha

    net = Fade()
    net.initialize()
    net.hybridize()
    for net.alpha in (0, 0.5, 2):
        assert net(nd.ones((1, 1, 2))) == 2 * net.alpha
    assert net.dense._cached_graph
    graph, weights = net.export(tmp_path / "net")
    assert gluon.SymbolBlock.imports(graph, "data", weights)(nd.ones((2, 1, 2))).asnumpy().tolist() == [[4], [4]]


def test_a_function_is_refused_by_name_and_leaves_no_file(tmp_path):
    class Identity(mx.autograd.Function):
        def forward(self, x):
            return x

    with pytest.raises(mx.MXNetError, match="Function Identity cannot be saved"):
        exported(Traced(lambda _, F, x: Identity()(x)), (2,), tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_failed_load_changes_nothing_and_lists_every_problem(tmp_path):
    net = nn.HybridSequential()
    net.add(nn.Dense(2, in_units=1), nn.Dense(1, in_units=2))
    net.initialize(mx.init.One())
    nd.save(tmp_path / "p", {"0.weight": nd.zeros((2, 1)), "1.weight": nd.zeros((3, 3)), "stray": nd.zeros(1)})
    with pytest.raises(mx.MXNetError, match=r"(?s)'0.bias', '1.bias' is missing.*'stray'.*\(3, 3\)"):
        net.load_parameters(tmp_path / "p")
    assert net[0].weight.data().asnumpy().all()


def test_an_export_whose_parameters_fail_keeps_the_earlier_graph(tmp_path):
    net = nn.Dense(1)
    net.initialize()
    net.hybridize()
    net(nd.ones((1, 1)))
    (tmp_path / "m-symbol.json").write_text("earlier")
    (tmp_path / "m-0000.params").mkdir()
    with pytest.raises(OSError, match="cannot save"):
        net.export(tmp_path / "m")
    assert (tmp_path / "m-symbol.json").read_text() == "earlier"


def test_a_symbol_block_takes_a_shape_that_only_the_variable_declares():
    data = mx.sym.var("data")
    block = gluon.SymbolBlock(mx.sym.dot(data, mx.sym.var("weight", shape=(2, 3))), data)
    block.initialize(mx.init.One())
    assert block(mx.nd.ones((1, 2))).asnumpy().tolist() == [[2, 2, 2]]


def test_a_symbol_block_passes_over_an_initializer_that_was_noted_as_an_object():
    data = mx.sym.var("data")
    block = gluon.SymbolBlock(mx.sym.FullyConnected(data, num_hidden=1, attr={"__init__": mx.init.Xavier()}), data)
    block.initialize(mx.init.One())
    assert block(mx.nd.ones((1, 2))).asnumpy().tolist() == [[3]]
