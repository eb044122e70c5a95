import zlib

import numpy as np
import pytest

import mxnet as mx
from mxnet import rnn


def stack(*cells):
    result = rnn.SequentialRNNCell()
    for cell in cells:
        result.add(cell)
    return result


CELLS = {
    "rnn": lambda: rnn.RNNCell(4, "relu"),
    "lstm": lambda: rnn.LSTMCell(4),
    "gru": lambda: rnn.GRUCell(4),
    "stack": lambda: stack(rnn.LSTMCell(3), rnn.DropoutCell(0.5), rnn.GRUCell(4)),
    "residual": lambda: rnn.ResidualCell(rnn.GRUCell(4)),
    "zoneout": lambda: rnn.ZoneoutCell(rnn.LSTMCell(4), 0.5, 0.5),
    "bidirectional": lambda: rnn.BidirectionalCell(rnn.LSTMCell(2, "l_"), rnn.GRUCell(3, "r_")),
    "fused": lambda: rnn.FusedRNNCell(3, 2, "lstm", bidirectional=True, get_next_state=True),
    "fused_stack": lambda: stack(rnn.FusedRNNCell(3, mode="gru"), rnn.DropoutCell(0.5), rnn.RNNCell(2)),
}


def values(symbol, shape):
    shapes = dict(zip(symbol.list_arguments(), symbol.infer_shape(data=shape)[0]))
    draw = lambda name: np.random.RandomState(zlib.crc32(name.encode())).uniform(-1, 1, shapes[name])  # noqa: E731
    return {name: mx.nd.array(draw(name)) for name in shapes}


def grouped(outputs, states):
    flat = lambda x: [y for each in x for y in flat(each)] if isinstance(x, list) else [x]  # noqa: E731
    return mx.sym.Group(flat([outputs, states]))


@pytest.mark.parametrize(("layout", "merge"), [("NTC", None), ("TNC", True), ("NTC", False)])
@pytest.mark.parametrize("kind", CELLS)
def test_unrolled(original, kind, layout, merge):
    cell = CELLS[kind]()
    graph = grouped(*cell.unroll(3, mx.sym.var("data"), layout=layout, merge_outputs=merge))
    args = values(graph, (2, 3, 4) if layout == "NTC" else (3, 2, 4))
    original([graph.list_arguments(), cell.state_shape, graph.bind(mx.cpu(), args).forward()])


@pytest.mark.parametrize("kind", ["rnn", "lstm", "gru", "residual", "bidirectional"])
def test_names_of_outputs_and_states(original, kind):
    cell = CELLS[kind]()
    states = cell.begin_state(mx.sym.Variable) if kind == "residual" else cell.begin_state(func=mx.sym.Variable)
    graph = grouped(*cell.unroll(2, [mx.sym.var("a"), mx.sym.var("b")], states))
    original([graph.list_outputs(), sorted(graph.list_arguments())])


@pytest.mark.parametrize("kind", ["ConvRNNCell", "ConvLSTMCell", "ConvGRUCell"])
def test_convolutional(original, kind):
    cell = getattr(rnn, kind)((2, 3, 6, 5), 2, h2h_dilate=(2, 1), i2h_stride=(2, 2))
    graph = grouped(*cell.unroll(2, mx.sym.var("data"), merge_outputs=True))
    args = values(graph, (2, 2, 3, 6, 5))
    original([sorted(args), cell.state_shape, graph.bind(mx.cpu(), args).forward()], atol=1e-4)


@pytest.mark.parametrize("kind", ["stack", "fused"])
def test_unpacked_weights(original, kind):
    cell = CELLS[kind]()
    args = values(grouped(*cell.unroll(3, mx.sym.var("data"))), (2, 3, 4))
    unpacked = cell.unpack_weights(args)
    original({name: [array.shape, array.sum()] for name, array in unpacked.items()})
    for name, array in cell.pack_weights(unpacked).items():
        np.testing.assert_array_equal(array.asnumpy(), args[name].asnumpy())


@pytest.mark.parametrize("mode", ["rnn_relu", "rnn_tanh", "lstm", "gru"])
def test_a_fused_cells_checkpoint_loads_into_its_unfused_stack(mode, tmp_path):
    fused = rnn.FusedRNNCell(3, 2, mode, bidirectional=True, dropout=0.5)
    graph, plain = (cell.unroll(3, mx.sym.var("data"), merge_outputs=True)[0] for cell in (fused, fused.unfuse()))
    args = values(graph, (2, 3, 4))
    rnn.do_rnn_checkpoint(fused, tmp_path / "net")(0, graph, args, {})
    loaded = rnn.load_rnn_checkpoint([fused.unfuse()], tmp_path / "net", 1)[1]
    np.testing.assert_allclose(plain.eval(**loaded)[0].asnumpy(), graph.eval(**args)[0].asnumpy(), atol=1e-5)


@pytest.mark.parametrize("kind", ["LSTMCell", "FusedRNNCell"])
def test_the_forget_bias_is_initialized(original, kind):
    graph = getattr(rnn, kind)(2, forget_bias=3.0).unroll(2, mx.sym.var("data"), merge_outputs=True)[0]
    module = mx.mod.Module(graph, label_names=None)
    module.bind([("data", (1, 2, 3))])
    module.init_params(mx.init.Constant(0.5))
    original(module.get_params()[0])


def test_shared_params_give_one_set_of_weights():
    first = rnn.GRUCell(4, "a_")
    outputs = stack(first, rnn.GRUCell(4, "b_", first.params)).unroll(2, mx.sym.var("data"), merge_outputs=True)[0]
    assert outputs.list_arguments() == ["data", "a_i2h_weight", "a_i2h_bias", "a_h2h_weight", "a_h2h_bias"]


def test_zoneout_keeps_a_share_of_the_old_states():
    cell = rnn.ZoneoutCell(rnn.RNNCell(500), zoneout_states=0.3)
    state = cell(mx.sym.var("data"), [mx.sym.ones((2, 500)) * 7])[1][0]
    result = state.bind(mx.cpu(), values(state, (2, 1))).forward(is_train=True)[0].asnumpy()
    assert 0.25 < (result == 7).mean() < 0.35


def test_misuse_is_explained():
    with pytest.raises(NotImplementedError, match="use unroll"):
        rnn.FusedRNNCell(2)(mx.sym.var("x"), [])
    with pytest.raises(AssertionError, match="single steps"):
        rnn.ZoneoutCell(rnn.FusedRNNCell(2))
    with pytest.raises(AssertionError, match="inside a modifier"):
        rnn.ResidualCell(rnn.GRUCell(2)).base_cell.begin_state()
    with pytest.raises(ValueError, match="lstm_i2h_i_weight"):
        rnn.LSTMCell(2).pack_weights({})
