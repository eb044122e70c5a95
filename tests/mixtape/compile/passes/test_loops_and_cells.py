import random

import pytest
from blocks import Of, Traced
from passes import optimized

import mxnet as mx
from mixtape.compile.passes import peel_loops
from mxnet import autograd, gluon, nd
from mxnet.gluon import nn, rnn

pytestmark = pytest.mark.filterwarnings("ignore:The .*-th input to")

STEPS, BATCH, WIDTH = 5, 3, 4
CELLS = {
    "gru": lambda: rnn.GRUCell(WIDTH, input_size=WIDTH),
    "lstm": lambda: rnn.LSTMCell(WIDTH, input_size=WIDTH),
    "tanh": lambda: rnn.RNNCell(WIDTH, input_size=WIDTH),
    "relu": lambda: rnn.RNNCell(WIDTH, "relu", input_size=WIDTH),
}


def normal(*shape):
    return nd.random.normal(shape=shape)


def inputs_for(cell):
    return [normal(STEPS, BATCH, WIDTH), *[normal(*info["shape"]) for info in cell.state_info(BATCH)]]


def stack_of(*cells):
    stack = rnn.HybridSequentialRNNCell()
    for cell in cells:
        stack.add(cell)
    return stack


def looped(net, F, x, *states):
    outputs, states = F.contrib.foreach(net.cell, x, list(states))
    return [outputs, *states]


def unrolled(net, F, x, *states):
    outputs, states = net.cell.unroll(STEPS, x, list(states), layout="TNC", merge_outputs=True)
    return [outputs, *states]


@pytest.mark.parametrize("higher", [False, True])
@pytest.mark.parametrize("kind", [Of, Traced])
@pytest.mark.parametrize(("function", "layer"), [(looped, "recurrent_layer"), (unrolled, "unrolled_layer")])
@pytest.mark.parametrize("name", CELLS)
def test_a_standard_cell_becomes_one_layer(name, function, layer, kind, higher, ctx):
    cell = CELLS[name]()
    source = optimized(kind(function, cell=cell), *inputs_for(cell), higher=higher)
    assert source.count(f"= {layer}") == 1 and "= _foreach" not in source and "FullyConnected" not in source


@pytest.mark.parametrize(("function", "layer"), [(looped, "recurrent_layer"), (unrolled, "unrolled_layer")])
def test_a_stack_of_cells_becomes_as_many_layers(function, layer, ctx):
    cell = stack_of(CELLS["lstm"](), rnn.ResidualCell(CELLS["gru"]()), rnn.DropoutCell(0), CELLS["lstm"]())
    source = optimized(Of(function, cell=cell), *inputs_for(cell))
    assert source.count(f"= {layer}") == 3 and "= _foreach" not in source


@pytest.mark.parametrize("function", [looped, unrolled])
def test_dropout_between_cells_draws_what_eager_code_draws(function):
    cell = stack_of(CELLS["gru"](), rnn.DropoutCell(0.5), CELLS["lstm"](), rnn.DropoutCell(0.5))
    assert "_layer_" in optimized(Of(function, cell=cell), *inputs_for(cell))


def test_both_directions_are_fused():
    cell = rnn.BidirectionalCell(CELLS["lstm"](), CELLS["gru"]())
    assert optimized(Of(unrolled, cell=cell), *inputs_for(cell)).count("= unrolled_layer") == 2


def test_an_unroll_from_default_states_is_fused():
    net = Of(lambda net, F, x: net.cell.unroll(STEPS, x, layout="TNC", merge_outputs=True)[0], cell=CELLS["lstm"]())
    assert "unrolled_layer" in optimized(net, normal(STEPS, BATCH, WIDTH))


def test_a_gru_in_the_users_own_words_is_recognised():
    def step(net, F, x, h):
        driven, fed_back = F.split(net.i2h(x), 3, -1), F.split(net.h2h(h), 3, 1)
        reset, update = F.sigmoid(fed_back[0] + driven[0]), F.sigmoid(driven[1] + fed_back[1])
        h = h * update + (1 - update) * F.tanh(fed_back[2] * reset + driven[2])
        return h, h

    layers = {name: nn.Dense(3 * WIDTH, in_units=WIDTH) for name in ("i2h", "h2h")}
    net = Of(lambda net, F, x, h: F.contrib.foreach(lambda x, h: step(net, F, x, h), x, h), **layers)
    assert "recurrent_layer" in optimized(net, normal(STEPS, BATCH, WIDTH), normal(BATCH, WIDTH))


def feeds_itself(net, F, x, *states):
    x, states = F.sum(x, axis=0), list(states)
    for _ in range(STEPS):
        x, states = net.cell(F.sin(x), states)
    return x


def shows_its_memory(net, F, x, *states):
    def step(row, states):
        states = net.cell(row, states)[1]
        return states[-1], states

    return F.contrib.foreach(step, x, list(states))[0]


def with_lengths(net, F, x, *states):
    lengths = F.arange(BATCH) + 2
    outputs, states = net.cell.unroll(STEPS, x, list(states), "TNC", True, lengths)
    return [outputs, *states]


@pytest.mark.parametrize("function", [feeds_itself, shows_its_memory, with_lengths])
def test_a_cell_that_no_layer_can_stand_for_is_left(function):
    cell = CELLS["lstm"]()
    assert "_layer_" not in optimized(Of(function, cell=cell), *inputs_for(cell))


@pytest.mark.parametrize("function", [looped, unrolled])
def test_unusual_tensors_go_step_by_step(function):
    cell = CELLS["tanh"]()
    inputs = [normal(STEPS, BATCH, 2, 2), normal(BATCH, WIDTH)]
    assert "_layer_" in optimized(Of(function, cell=cell), *inputs)


def test_a_wrong_state_is_reported_in_the_users_terms():
    net = Of(looped, cell=CELLS["gru"]())
    net.initialize()
    net.hybridize()
    with pytest.raises(mx.MXNetError, match=r"foreach.*FullyConnected.*h2h"):
        net(normal(STEPS, BATCH, WIDTH), normal(BATCH, WIDTH + 1))


def test_only_what_waits_for_the_last_step_stays_in_the_loop(ctx):
    def function(net, F, tokens, h, context):
        def step(token, h):
            h = F.sin(net.i2h(F.concat(net.embed(token), F.exp(context))) + net.h2h(h))
            return F.log_softmax(net.decode(h)), h

        return F.contrib.foreach(step, tokens, h)

    layers = {name: nn.Dense(WIDTH) for name in ("i2h", "h2h", "decode")}
    net = Of(function, embed=nn.Embedding(7, WIDTH), **layers)
    tokens = nd.random.randint(0, 7, (STEPS, BATCH)).astype("float32")
    source = optimized(net, tokens, normal(BATCH, WIDTH), normal(BATCH, 2))
    before, after = source.split("= _foreach")
    assert (before.count("over_steps"), after.count("over_steps"), before.count("= exp")) == (3, 2, 1)


@pytest.mark.parametrize("shape", [(0, 2, 2), (3,), (3, 1), (3, 0, 2)])
def test_empty_and_flat_data_keep_their_meaning(shape):
    def function(net, F, x):
        return F.contrib.foreach(lambda row, _: (F.exp(row) * 2, []), x, [])[0]

    x, net = nd.full(shape, 1), Of(function)
    net.hybridize()
    assert "peeled_foreach" in net.debug_str(x)
    assert net(x).shape == (shape if len(shape) > 1 else (3, 1)) and (abs(net(x).asnumpy() - 5.43656) < 1e-4).all()


def test_what_is_the_same_at_each_step_of_a_while_loop_is_computed_once():
    def function(net, F, x, weight):
        def step(count, x):
            x = F.dot(x, F.tanh(weight))
            return [x], [count + 1, x]

        return F.contrib.while_loop(lambda count, x: count < 3, step, [F.zeros(1), x], max_iterations=5)[0]

    assert "= tanh" in optimized(Of(function), normal(2, 2), normal(2, 2))


def test_what_python_code_writes_to_stays_in_the_loop():
    class Count(autograd.Function):
        def forward(self, counter):
            counter += 1
            return counter + 0

    def function(net, F, x, counter):
        return F.contrib.foreach(lambda row, _: (Count()(counter) + F.square(counter) + F.exp(row), []), x, [])[0]

    net, x = Traced(function), nd.zeros((3, 1, 1))
    net.hybridize()
    for _ in range(3):
        assert net(x, nd.zeros((1, 1))).asnumpy().ravel().tolist() == [3, 7, 13]


def random_body(seed):
    def function(net, F, x, y, first, second, *fixed):
        def step(rows, states):
            choose, values = random.Random(seed), [*rows, *states, fixed[0]]
            for _ in range(choose.randint(1, 9)):
                a, b, small = choose.choice(values), choose.choice(values), choose.choice(fixed)
                values.append(
                    choose.choice(
                        [
                            lambda a, b, small: F.tanh(a) * b,
                            lambda a, b, small: F.broadcast_add(a, small),
                            lambda a, b, small: F.softmax(a, axis=choose.choice([0, 1, -1, -2])),
                            lambda a, b, small: net.dense(a),
                            lambda a, b, small: net.cell(a, [b])[0],
                            lambda a, b, small: F.split(F.concat(a, b, dim=(d := choose.randrange(2))), 2, d)[1],
                            lambda a, b, small: F.broadcast_sub(a, F.mean(b, axis=0, keepdims=True)),
                            lambda a, b, small: F.Dropout(a, 0.5) + b,
                        ]
                    )(a, b, small)
                )
            everything = sum(values[1:], values[0]) + 0 * net.dense(net.cell(rows[0], [rows[1]])[0])
            new_states = [choose.choice(values), choose.choice([values[-1], net.cell(rows[1], states[1:])[0]])]
            return [everything, *choose.sample(values, 2)], new_states

        outputs, states = F.contrib.foreach(step, [x, y], [first, second])
        return [*outputs, *states]

    return Of(function, dense=nn.Dense(WIDTH, in_units=WIDTH), cell=CELLS["gru"]())


@pytest.mark.parametrize("seed", range(30))
def test_any_body_keeps_its_values_and_gradients(seed):
    batch = random.Random(seed).choice([1, WIDTH, STEPS])
    shapes = *[(STEPS, batch, WIDTH)] * 2, *[(batch, WIDTH)] * 3, (1, WIDTH), (WIDTH,), (batch, 1)
    assert "peeled_foreach" in optimized(random_body(seed), *[normal(*shape) for shape in shapes])


@pytest.mark.api("2.0")
def test_a_cell_under_numpy_semantics_is_recognised():
    class Net(gluon.HybridBlock):
        def __init__(self):
            super().__init__()
            self.cell = CELLS["lstm"]()

        def forward(self, x, *states):
            return mx.npx.foreach(self.cell, x, list(states))[0]

    net = Net()
    assert "recurrent_layer" in optimized(net, *[x.as_np_ndarray() for x in inputs_for(net.cell)])


def test_a_softmax_with_lengths_is_right_in_a_loop():
    def function(net, F, x):
        lengths = F.cast(F.arange(BATCH) + 1, "int32")
        return F.contrib.foreach(lambda row, _: (F.softmax(F.exp(row), lengths, use_length=True), []), x, [])[0]

    assert "peeled_foreach" in optimized(Of(function), normal(STEPS, BATCH, WIDTH))


def test_a_body_settles_its_own_open_shapes():
    def step(row, _):
        return mx.sym.exp(row) + (mx.sym.zeros((0, 1)) + 1), []

    graph = mx.sym.contrib.foreach(step, mx.sym.var("x"), [])[0]
    assert graph.eval(x=nd.zeros((2, 1, 1)))[0].asnumpy().tolist() == [[[2]], [[2]]]


def test_any_number_of_unrolled_cells_is_fused_around_those_that_cannot_be():
    def function(net, F, x, h):
        for number in range(70):
            rows, state = [], h
            for time in range(3):
                state = net.cell(F.sin(state + x[time] if number % 35 == 1 else x[time]), [state])[0]
                rows.append(state)
            x = rows
        return x

    net = Traced(function, cell=CELLS["tanh"]())
    assert optimized(net, *inputs_for(net.cell)).count("= unrolled_layer") == 68


@pytest.mark.parametrize("name", ["RNNCell", "LSTMCell", "GRUCell"])
def test_the_cells_of_the_symbolic_interface_are_recognised(name):
    stack = mx.rnn.SequentialRNNCell()
    for prefix in "ab":
        stack.add(getattr(mx.rnn, name)(WIDTH, prefix=prefix))
    graph = mx.sym.load_json(stack.unroll(STEPS, mx.sym.var("x"), merge_outputs=True)[0].tojson())
    executor = graph.simple_bind(mx.cpu(), x=(BATCH, STEPS, WIDTH))
    executor.forward(is_train=True)
    assert executor.debug_str().count("= unrolled_layer") == 2


@pytest.mark.parametrize("limit", [("MAX_SAMPLES", 2 * BATCH), ("MAX_ELEMENTS", 2 * BATCH * WIDTH)])
def test_with_no_tape_a_long_loop_goes_in_pieces(limit, monkeypatch):
    lengths, as_layer = [], peel_loops.as_layer
    monkeypatch.setattr(peel_loops, *limit)
    monkeypatch.setattr(peel_loops, "as_layer", lambda *args: lengths.append(len(args[2])) or as_layer(*args))
    cell = CELLS["lstm"]()
    optimized(Of(looped, cell=cell), *inputs_for(cell))
    assert lengths[1:4] == [2, 2, 1] and lengths[-1] == STEPS


@pytest.mark.parametrize("kind", [Of, Traced])
def test_the_input_products_of_any_unrolled_cell_are_one(kind, ctx):
    cell = stack_of(*[rnn.ZoneoutCell(CELLS[name](), zoneout_states=0.3) for name in ("lstm", "gru")])
    inputs = [normal(STEPS, BATCH, WIDTH), *[normal(BATCH, WIDTH) for _ in range(3)]]
    source = optimized(kind(unrolled, cell=cell), *inputs)
    assert (source.count("= batched_product"), source.count("= FullyConnected")) == (2, 2 * STEPS)


def test_uses_of_a_layer_with_unlike_data_stay_right():
    net = Of(lambda net, F, *rows: [F.relu(net.dense(row)) for row in rows], dense=nn.Dense(2))
    assert "batched_product" in optimized(net, normal(1, 4), normal(3, 2, 2), normal(2, 4))


@pytest.mark.parametrize("name", CELLS)
def test_a_layer_gives_the_same_gradient_twice(name):
    cell = CELLS[name]()
    net, inputs = Of(looped, cell=cell), inputs_for(cell)
    net.initialize()
    net.hybridize()
    inputs[0].attach_grad()
    with autograd.record():
        outputs = net(*inputs)[0]
    first, second = (autograd.grad(outputs, inputs[0], retain_graph=True)[0].asnumpy() for _ in range(2))
    assert first.any() and (first == second).all()
