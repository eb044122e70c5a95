import numpy as np
import pytest

import mxnet as mx
from mxnet import gluon
from mxnet.gluon import rnn

STEPS, BATCH, WIDTH = 3, 2, 4
BOTH = [pytest.param(api, marks=pytest.mark.api(api)) for api in ("1.9", "2.0")]


def extra():
    return rnn if hasattr(rnn, "LSTMPCell") else gluon.contrib.rnn


def stack(kind, *cells):
    result = kind()
    for cell in cells:
        result.add(cell)
    return result


def gru(size=WIDTH):
    return rnn.GRUCell(size, input_size=WIDTH)


CELLS = {
    "rnn": lambda: rnn.RNNCell(3, "relu", input_size=WIDTH),
    "lstm": lambda: rnn.LSTMCell(3, input_size=WIDTH, activation="softsign", recurrent_activation="tanh"),
    "gru": gru,
    "lstmp": lambda: extra().LSTMPCell(3, 2, input_size=WIDTH),
    "stack": lambda: stack(rnn.SequentialRNNCell, gru(), rnn.DropoutCell(0.5), rnn.ResidualCell(gru())),
    "hybrid_stack": lambda: stack(rnn.HybridSequentialRNNCell, gru(), rnn.LSTMCell(2, input_size=WIDTH)),
    "zoneout": lambda: rnn.ZoneoutCell(gru(), 0.3, 0.4),
    "variational": lambda: extra().VariationalDropoutCell(gru(), 0.3, 0.3, 0.3),
    "bidirectional": lambda: rnn.BidirectionalCell(gru(), rnn.LSTMCell(2, input_size=WIDTH)),
}


def array(values):
    return (mx.np if mx.npx.is_np_array() else mx.nd).array(values, dtype="float32")


def filled(block):
    rng = np.random.RandomState(0)
    block.initialize()
    for _, parameter in sorted(block.collect_params().items()):
        parameter.set_data(array(rng.uniform(-0.6, 0.6, parameter.shape)))
    return block


def run(call, block, *shape):
    x = array(np.random.RandomState(1).standard_normal(shape))
    x.attach_grad()
    with mx.autograd.record(train_mode=False):
        output, states = call(x)
        loss = (output * output).sum() + sum(state.sum() for state in states)
    loss.backward(train_mode=False)
    return [output, states, x.grad, {name: p.grad() for name, p in sorted(block.collect_params().items())}]


@pytest.mark.parametrize("api", BOTH)
@pytest.mark.parametrize("lengths", [None, [3, 1]], ids=["whole", "valid_length"])
@pytest.mark.parametrize("name", CELLS)
def test_unroll_equals_original(name, lengths, api, original):
    cell = filled(CELLS[name]())
    options = {"layout": "TNC", "merge_outputs": True, "valid_length": lengths and array(lengths)}
    original(run(lambda x: cell.unroll(STEPS, x, **options), cell, STEPS, BATCH, WIDTH))


@pytest.mark.parametrize("kind", ["RNN", "LSTM", "GRU"])
@pytest.mark.parametrize("space", [(6,), (5, 4), (3, 4, 3)], ids=str)
def test_convolutional_cell_equals_original(kind, space, original):
    make = getattr(gluon.contrib.rnn, f"Conv{len(space)}D{kind}Cell")
    cell = filled(make((2, *space), 2, 2, 3, i2h_pad=1, i2h_dilate=2))
    original([repr(cell), cell.state_info(2)])
    original(run(lambda x: cell.unroll(2, x, merge_outputs=True), cell, 1, 2, 2, *space), atol=1e-4)


@pytest.mark.parametrize("name", CELLS)
def test_symbolic_names_equal_original(name, original):
    cell = CELLS[name]()
    outputs, _ = cell.unroll(2, [mx.sym.var("x0"), mx.sym.var("x1")], merge_outputs=False)
    graph = mx.sym.Group(list(outputs))
    original([repr(cell), sorted(graph.list_arguments()), graph.infer_shape(x0=(5, WIDTH), x1=(5, WIDTH))[1]])
    if name not in ("stack", "variational"):  # whose last operators have automatic names
        original(graph.list_outputs())


class Unrolled(gluon.HybridBlock):
    def __init__(self, cell):
        super().__init__()
        self.cell = cell

    def hybrid_forward(self, F, x):
        return self.cell.unroll(STEPS, x, merge_outputs=True)


@pytest.mark.parametrize("api", BOTH)
@pytest.mark.parametrize("name", sorted(CELLS.keys() - {"stack"}))
def test_hybridized_unroll_equals_eager_in_training(name, api, recwarn):
    net, x, results = filled(Unrolled(CELLS[name]())), array(np.random.randn(BATCH, STEPS, WIDTH)), []
    for active in (False, True):
        net.hybridize(active)
        mx.random.seed(0)
        with mx.autograd.train_mode():
            results.append(net(x)[0].asnumpy())
    np.testing.assert_allclose(*results, atol=1e-6)
    assert not recwarn.list


def test_a_stepped_cell_that_remembers_runs_eagerly_in_training():
    cell = filled(stack(rnn.HybridSequentialRNNCell, rnn.VariationalDropoutCell(gru(), drop_outputs=0.5)))
    cell.hybridize()
    x, states = mx.nd.ones((50, WIDTH)), cell.begin_state(50)
    with pytest.warns(Warning, match="remembers the steps before"), mx.autograd.train_mode():
        first, second = (cell(x, states)[0].asnumpy() == 0 for _ in range(2))
    assert first.any() and (first == second).all()


def test_dynamic_unroll_equals_unroll():
    cell, x, lengths = filled(CELLS["lstm"]()), mx.nd.array(np.random.randn(2, 3, WIDTH)), mx.nd.array([1, 3])
    got = rnn.dynamic_unroll(cell, x, cell.begin_state(2), layout="NTC", valid_length=lengths)
    want = cell.unroll(3, x, merge_outputs=True, valid_length=lengths)
    for ours, theirs in zip([got[0], *got[1]], [want[0], *want[1]], strict=True):
        np.testing.assert_allclose(ours.asnumpy(), theirs.asnumpy(), atol=1e-6)


LAYERS = {
    "rnn": lambda: rnn.RNN(3, 2, "tanh", input_size=WIDTH),
    "gru": lambda: rnn.GRU(3, layout="NTC", bidirectional=True, input_size=WIDTH),
    "lstm": lambda: rnn.LSTM(3, 2, bidirectional=True, input_size=WIDTH),
}


@pytest.mark.parametrize("api", BOTH)
@pytest.mark.parametrize("name", LAYERS)
def test_layer_equals_original(name, api, original):
    layer, x = LAYERS[name](), array(np.random.randn(3, 3, WIDTH))
    layer.infer_shape(x) if api == "2.0" else None
    filled(layer).hybridize()
    x.attach_grad()
    with mx.autograd.record():
        output, states = layer(x, [state + 0.1 for state in layer.begin_state(3)])
    output.backward()
    original([repr(layer), output, states, x.grad, {key: p.grad() for key, p in layer.collect_params().items()}])


@pytest.mark.parametrize("fused", [False, True])
def test_either_kind_of_file_loads_into_either_layer(fused, tmp_path, monkeypatch):
    from mxnet._dialect import dialect

    def network(kind):
        monkeypatch.setattr(dialect, "fused_rnn_parameter", kind)
        return stack(gluon.nn.HybridSequential, rnn.LSTM(3, 2, bidirectional=True, projection_size=2))

    saved, loaded, x = network(fused), network(not fused), mx.nd.array(np.random.randn(3, 2, WIDTH))
    saved.initialize(mx.init.Normal(1))
    saved.hybridize()
    want = saved(x).asnumpy()
    saved.save_parameters(tmp_path / "rnn.params")
    loaded.load_parameters(tmp_path / "rnn.params")
    np.testing.assert_allclose(loaded(x).asnumpy(), want, atol=1e-6)


def test_layer_in_float64_and_wrong_states(ctx):
    layer = rnn.GRU(3, dtype="float64")
    layer.initialize()
    x = mx.nd.ones((2, 5, WIDTH), dtype="float64")
    assert layer(x).dtype == np.float64
    with pytest.raises(ValueError, match=r"\(1, 5, 3\).*\(1, 4, 3\)"):
        layer(x, layer.begin_state(4))


@pytest.mark.parametrize("bidirectional", [False, True])
@pytest.mark.parametrize("kind", ["RNN", "LSTM", "GRU"])
def test_an_unfused_layer_shares_its_parameters_and_gives_the_same(kind, bidirectional):
    layer = getattr(mx.gluon.rnn, kind)(3, 2, dropout=0.5, bidirectional=bidirectional)
    stack, x = layer._unfuse(), mx.nd.random.normal(shape=(4, 2, 5))
    layer.initialize(mx.init.Normal(0.5))
    outputs, _ = stack.unroll(4, x, layout="TNC", merge_outputs=True)
    np.testing.assert_allclose(outputs.asnumpy(), layer(x).asnumpy(), atol=1e-5)
    assert dict(stack.collect_params()) == dict(layer.collect_params())
