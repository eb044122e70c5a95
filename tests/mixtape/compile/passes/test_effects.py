"""Writes, losses and failures happen as often, and reach as far, as in eager code."""

import numpy as np
import pytest
from blocks import Of, Traced
from numpy.testing import assert_allclose
from op_calls import params
from op_cases import all_cases
from passes import optimized

import mxnet as mx
from mixtape.core.registry import find
from mxnet import autograd, gluon, nd
from mxnet.gluon import nn

pytestmark = pytest.mark.filterwarnings("ignore:The .*-th input to")


def normal(*shape):
    return nd.random.normal(shape=shape)


class Bump(autograd.Function):
    def forward(self, x):
        x += 1
        return x


def in_a_loop(net, F, x):
    count = F.zeros((1, 1, 1))
    return F.contrib.foreach(lambda row, _: (F.broadcast_add(F.exp(row), Bump()(count)), []), x, [])[0]


def between_readers(net, F, x):
    x = x * 2
    first = net.conv(x)
    return [Bump()(x), net.conv(x), net.norm(first)]


WRITERS = {
    "a constant": lambda net, F, x: Bump()(F.zeros(x.shape)) + x,
    "a reshaped constant": lambda net, F, x: Bump()(F.reshape(F.zeros(x.size), x.shape)) + x,
    "a constant in a loop": in_a_loop,
    "a copy": lambda net, F, x: Bump()(F.identity(x)) + x,
    "idle dropout": lambda net, F, x: Bump()(F.Dropout(x)) + x,
    "a copy's source": lambda net, F, x: (lambda y: F.identity(y) + Bump()(y))(x * 2),
    "its own result": lambda net, F, x: (lambda y: Bump()(Bump()(y)) + y)(x * 2),
    "an image": lambda net, F, x: (lambda y: Bump()(y) + y)(net.conv(x)),
    "a layer's data": between_readers,
    "a view": lambda net, F, x: (lambda y: Bump()(y.reshape((2, -1))).reshape(y.shape) + y)(x * 2),
    "a view's source": lambda net, F, x: (lambda y: y.reshape((4, 1, 3, 3)).reshape(y.shape) + Bump()(y))(x * 2),
    "a row of the argument": lambda net, F, x: Bump()(x[1]) + x,
    "a column, which is a copy": lambda net, F, x: Bump()(x[:, 1:]) + x,
    "a detached array": lambda net, F, x: (lambda y: Bump()(y.detach()) + y)(net.conv(x)),
    "what comes from a weight": lambda net, F, x: Bump()(net.conv.bias.data() * 2),
}


@pytest.mark.parametrize("passes", ["all", "none"])
@pytest.mark.parametrize("name", WRITERS)
def test_what_python_code_writes_reaches_what_it_reaches_eagerly(name, passes, monkeypatch):
    monkeypatch.setenv("MIXTAPE_PASSES", passes)
    net = Traced(WRITERS[name], conv=nn.Conv2D(16, 1, in_channels=2), norm=nn.BatchNorm(in_channels=16))
    net.initialize()
    x = normal(2, 2, 3, 3)

    def run():
        given = x.copy()
        results = net(given)
        return np.concatenate([y.asnumpy().ravel() for y in (given, *results)])

    expected = run()
    net.hybridize()
    for _ in range(3):
        assert_allclose(run(), expected, atol=1e-5)
    assert "def run" in net.debug_str(x.copy())


class Renormalize(gluon.HybridBlock):
    def __init__(self, read):
        super().__init__()
        self.read = read
        self.mean = self.params.get("mean", shape=(3,), grad_req="null", init="ones")
        self.var = self.params.get("var", shape=(3,), grad_req="null", init="ones")

    def hybrid_forward(self, F, x, mean, var):
        early = self.read(F, x, mean)
        return F.broadcast_add(F.BatchNorm(x, F.ones(3), F.zeros(3), mean, var, momentum=0.5), early)


@pytest.mark.parametrize(
    "read",
    [
        lambda F, x, mean: F.identity(mean),
        lambda F, x, mean: F.expand_dims(F.BlockGrad(mean), 0),
        lambda F, x, mean: F.broadcast_mul(x, mean),
    ],
)
def test_a_statistic_can_be_read_before_it_moves(read):
    x, found = normal(4, 3), []
    x.attach_grad()
    for active in (False, True):
        net = Renormalize(read)
        net.initialize()
        net.hybridize(active)
        with autograd.record():
            y = net(x)
        y.backward()
        found.append([y.asnumpy(), x.grad.asnumpy()])
    assert_allclose(*found, atol=1e-5)


@pytest.mark.parametrize(
    "function",
    [
        lambda net, F, x: [F.MakeLoss(F.square(x)), F.MakeLoss(F.square(x))],
        lambda net, F, x: F.SoftmaxOutput(x, F.zeros(3)) + F.SoftmaxOutput(x, F.zeros(3)),
        lambda net, F, x: F.contrib.foreach(lambda row, _: (F.exp(row) * F.make_loss(F.sum(x, 0)), []), x, [])[0],
    ],
)
def test_each_loss_head_counts(function):
    assert "def run" in optimized(Of(function), normal(3, 2))


def test_a_failed_call_moves_states_and_the_generator_once():
    def function(net, F, x, y):
        return F.dot(F.relu(net.norm(F.Dropout(x))), y)

    x, found = normal(4, 3), []
    for active in (False, True):
        net = Of(function, norm=nn.BatchNorm(in_channels=3))
        net.initialize()
        net.hybridize(active)
        mx.random.seed(0)
        with autograd.train_mode():
            net(x, nd.ones((3, 2)))
            with pytest.raises(mx.MXNetError, match="dot"):
                net(x, nd.ones((5, 2)))
        found.append([net.norm.running_mean.data().asnumpy(), normal(3).asnumpy()])
    assert_allclose(*found, atol=1e-6)


@pytest.mark.parametrize("case", params([case for case in all_cases() if case.family == "heads"]))
def test_no_loss_head_is_pure(case):
    op = find(case.op)
    assert not op.is_pure(op.parse(case.attrs))


def test_nothing_fails_in_a_loop_that_never_runs():
    def function(net, F, x, matrix):
        start = [Bump()(x * 0)]
        return F.contrib.while_loop(lambda v: F.sum(v) < 0, lambda v: ([], [v + F.linalg.potrf(matrix)]), start, 2)[1]

    net = Traced(function)
    net.hybridize()
    for sign in (1, 1, -1):
        assert net(nd.ones((1, 1)), sign * nd.ones((1, 1)))[0].asscalar() == 1


class Doubling(mx.operator.CustomOp):
    def forward(self, is_train, req, in_data, out_data, aux):
        in_data[0][:] *= 2


@mx.operator.register("doubling")
class DoublingProp(mx.operator.CustomOpProp):
    def create_operator(self, ctx, shapes, dtypes):
        return Doubling()


def test_a_write_to_a_view_reaches_its_source_on_symbols_and_in_a_file(tmp_path):
    net = Of(lambda _, F, x: (lambda y: F.Custom(y.reshape((2, 2)), op_type="doubling").reshape(4) + y)(x + 1))
    net.hybridize()
    assert net(nd.arange(4)).asnumpy().tolist() == [2, 4, 6, 8]
    loaded = gluon.SymbolBlock.imports(net.export(tmp_path / "net")[0], "data")
    assert loaded(nd.arange(4)).asnumpy().tolist() == [2, 4, 6, 8]


def rows_of(F, x):
    return F.split(F.reshape(x, (4, 2, -1)), 4, axis=0, squeeze_axis=True)


CHANGED_LATER = {
    "a convolution": lambda net, F, x: net.conv(x).square(),
    "a flattened batch": lambda net, F, x: net.dense(F.flatten(x)),
    "a copy": lambda net, F, x: net.dense(x.copy().astype("float32")),
    "a view": lambda net, F, x: net.dense(x.reshape((4, -1))),
    "a transposed weight": lambda net, F, x: F.dot(F.flatten(x), F.transpose(net.dense.weight.data())),
    "rows in one product": lambda net, F, x: F.concat(*[net.dense(x[i : i + 1]) for i in range(4)]),
    "an unrolled GRU": lambda net, F, x: net.gru.unroll(4, rows_of(F, x), merge_outputs=True)[0],
    "an unrolled LSTM": lambda net, F, x: net.lstm.unroll(4, [*x.reshape((4, 2, 9))], merge_outputs=True)[0],
    "a loop": lambda net, F, x: F.contrib.foreach(net.gru, x.reshape((4, 2, 9)), net.gru.begin_state(2))[0],
}


@pytest.mark.parametrize("name", CHANGED_LATER)
def test_a_write_between_forward_and_backward_acts_as_it_does_eagerly(name):
    layers = {"conv": nn.Conv2D(16, 3), "dense": nn.Dense(2, in_units=18)}
    net = Traced(CHANGED_LATER[name], gru=gluon.rnn.GRUCell(3), lstm=gluon.rnn.LSTMCell(3), **layers)
    net.initialize(mx.init.Uniform(0.5))
    given, found = normal(4, 2, 3, 3), []
    for active in (False, True, None):
        if active is not None:
            net.hybridize(active)
        x = given.copy()
        x.attach_grad()
        with autograd.record():
            y = net(x)
        weights = [p.data() for p in net.collect_params().values() if p._data]
        for array in (x, *weights):
            array *= -1
        y.backward()
        for array in weights:
            array *= -1
        found.append(np.concatenate([array.grad.asnumpy().ravel() for array in (x, *weights)]))
    assert_allclose(found[2], found[0], atol=1e-4)
