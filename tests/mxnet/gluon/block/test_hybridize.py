import copy
import gc
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from blocks import Of, Traced
from numpy.testing import assert_allclose

import mxnet as mx
from mixtape import EagerFallbackWarning
from mxnet import autograd, gluon, nd
from mxnet.gluon import nn

STYLES = pytest.mark.parametrize("kind", [Of, Traced])
pytestmark = pytest.mark.filterwarnings("error")


def hybridized(kind, function, **children):
    net = kind(function, **children)
    net.initialize()
    net.hybridize()
    return net


def paused(net, F, x):
    with autograd.pause():
        scale = F.Dropout(x * x, p=0.9)
    return x * scale


def in_place(net, F, x):
    y = x * 2
    if not autograd.is_recording():
        y += 1
    return y


FUNCTIONS = {
    "broadcasts": lambda _, F, x: x + F.sum(x, axis=0, keepdims=True),
    "reads a shape": lambda _, F, x: x.reshape((x.shape[0] * 3,)) / x.shape[0],
    "takes a row": lambda _, F, x: x[0] * 2,
    "takes a column": lambda _, F, x: x[:, ::-2],
    "iterates": lambda _, F, x: F.add_n(*[row * row for row in x]),
    "detaches": lambda _, F, x: x * x.detach(),
    "pauses": paused,
    "asks for the mode": lambda _, F, x: x * 2 if autograd.is_training() else x * 3,
    "updates in place": in_place,
    "returns its input": lambda _, F, x: x,
    "makes a constant": lambda _, F, x: x * F.array([1, 2, 3]),
}


@STYLES
@pytest.mark.parametrize("name", FUNCTIONS)
def test_hybridized_equals_eager(kind, name, ctx):
    eager, net = kind(FUNCTIONS[name]), hybridized(kind, FUNCTIONS[name])
    for rows, recording in [(2, False), (2, False), (2, True), (4, True), (4, True), (2, False)]:
        values, results = np.random.randn(rows, 3), []
        for block in (eager, net):
            x = nd.array(values)
            x.attach_grad()
            with autograd.record() if recording else autograd.pause():
                y = block(x)
            if recording:
                y.backward()
            results.append((y.asnumpy(), x.grad.asnumpy()))
        for want, got in zip(*results):
            assert_allclose(got, want, rtol=1e-6)


@STYLES
def test_one_seed_gives_the_same_draws_eagerly_and_hybridized(kind):
    def noisy(_, F, x):
        dropped = F.Dropout(x, p=0.5, mode="always")
        return F.random.uniform(shape=(9,)) + dropped

    results = []
    for net in (kind(noisy), *[hybridized(kind, noisy)] * 2):
        mx.random.seed(3)
        results.append(net(nd.ones(9)).asnumpy().tolist())
    assert results[0] == results[1] == results[2]


def test_reading_a_value_warns_once_with_the_line_and_stays_right():
    net = hybridized(Traced, lambda _, F, x: x * 2 if x.sum().asscalar() > 0 else x * 3)
    with pytest.warns(EagerFallbackWarning, match=r"reads an array's values at .*test_hybridize.py:\d+"):
        assert net(nd.ones(1)).asscalar() == 2
    assert net(-nd.ones(1)).asscalar() == -3
    with pytest.raises(RuntimeError, match="reads an array's values"):
        net.export("never")


def test_writing_to_an_argument_runs_eagerly():
    def clear(_, F, x):
        x[0] = 0
        return x + 1

    net, arrays = hybridized(Traced, clear), [nd.ones(2), nd.ones(2)]
    with pytest.warns(EagerFallbackWarning, match="in place"):
        results = [net(x) for x in arrays]
    assert [x.asnumpy().tolist() for x in arrays + results] == [[0, 1]] * 2 + [[1, 2]] * 2


def test_a_closed_over_array_is_held_by_reference_and_gets_its_gradient():
    offset = nd.ones(2)
    net = hybridized(Traced, lambda _, F, x: x * offset)
    net(nd.ones(2))
    offset[:] = 5
    offset.attach_grad()
    with autograd.record():
        y = net(nd.full(2, 3))
    y.backward()
    assert y.asnumpy().tolist() == [15, 15] and offset.grad.asnumpy().tolist() == [3, 3]


def test_one_array_for_two_arguments():
    net, x = hybridized(Traced, lambda _, F, a, b: a - 2 * b), nd.ones(1)
    assert [net(x, x).asscalar(), net(x, x * 3).asscalar()] == [-1, -5]


@STYLES
def test_the_first_call_has_its_effects_once(kind):
    net = hybridized(kind, lambda net, F, x: net.norm(x), norm=nn.BatchNorm(momentum=0.5))
    with autograd.record():
        net(nd.full((4, 1), 8))
    assert net.norm.running_mean.data().asscalar() == 4


@STYLES
def test_outputs_keep_their_nesting_and_own_their_memory(kind):
    net, x = hybridized(kind, lambda _, F, x: (x, [x.reshape((-1,)), None], {"twice": x * 2})), nd.ones((1, 1))
    net(x)
    same, (flat, nothing), named = result = net(x)
    same[:] = 5
    assert type(result) is tuple and nothing is None
    assert [array.asscalar() for array in (x, flat, named["twice"])] == [1, 1, 2]


def test_keyword_arguments_are_part_of_the_key():
    class Scale(gluon.HybridBlock):
        def forward(self, x, factor=1, shift=None):
            return x * factor if shift is None else x * factor + shift

    net, x = Scale(), nd.ones(1)
    net.hybridize()
    calls = [{}, {"factor": 2}, {"factor": 3, "shift": x}, {"factor": 2}, {"factor": 3, "shift": x * 2}]
    assert [net(x, **kwargs).asscalar() for kwargs in calls] == [1, 2, 4, 2, 5]


@STYLES
def test_errors_name_the_operator_and_the_shapes(kind):
    net = hybridized(kind, lambda net, F, x: net.dense(x), dense=nn.Dense(2, in_units=3))
    net(nd.ones((1, 3)))
    with pytest.raises(mx.MXNetError, match=r"FullyConnected.*\(1, 4\).*\(2, 3\)"):
        net(nd.ones((1, 4)))
    assert net(nd.ones((5, 3))).shape == (5, 2)


@STYLES
def test_swapping_a_grandchild_or_its_parameter_changes_the_next_result(kind):
    def dense(value):
        layer = nn.Dense(1, use_bias=False, in_units=1)
        layer.initialize(mx.init.Constant(value))
        return layer

    net = kind(lambda net, F, x: net.inner(x), inner=kind(lambda net, F, x: net.dense(x), dense=dense(2)))
    net.hybridize()
    results = [net(nd.ones((1, 1))).asscalar()]
    net.inner.dense = dense(3)
    results.append(net(nd.ones((1, 1))).asscalar())
    net.inner.dense.share_parameters({"weight": dense(4).weight})
    assert [*results, net(nd.ones((1, 1))).asscalar()] == [2, 3, 4]


def test_the_cache_is_bounded_and_shapes_share_their_code():
    from mxnet.gluon.block.cache import MAX_GRAPHS

    net = hybridized(Traced, lambda _, F, x: x + 1)
    for size in range(1, MAX_GRAPHS + 10):
        net(nd.ones(size))
    graphs = net._graph_cache._graphs.values()
    assert len(graphs) == MAX_GRAPHS and len({id(graph.program) for graph in graphs}) == 1


@STYLES
def test_threads_may_make_the_first_call_at_once(kind):
    net = hybridized(kind, lambda net, F, x: net.dense(x), dense=nn.Dense(3))
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(lambda rows: net(nd.ones((rows, 4))).asnumpy(), [1, 2, 3] * 4))
    want = net.dense.weight.data().asnumpy().sum(1)
    assert all(np.allclose(result, want, atol=1e-6) for result in results)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda net: pickle.loads(pickle.dumps(net))])
def test_a_copy_trains_by_itself(duplicate):
    net, x = nn.HybridSequential(), nd.ones((2, 3))
    net.add(nn.Dense(2), nn.Dense(1))
    net.initialize()
    net.hybridize()
    before = net(x).asnumpy()
    twin = duplicate(net)
    with autograd.record():
        y = twin(x)
    y.backward()
    gluon.Trainer(twin.collect_params(), "sgd", {"learning_rate": 1}).step(1)
    assert (y.asnumpy() == before).all() and (net(x).asnumpy() == before).all() and (twin(x).asnumpy() != before).all()


@STYLES
def test_a_dropped_block_frees_its_weights_without_the_collector(kind):
    gc.disable()
    try:
        net = hybridized(kind, lambda net, F, x: net.conv(x), conv=nn.Conv2D(2, 1))
        net(nd.ones((1, 1, 2, 2)))
        weight = weakref.ref(net.conv.weight.data())
        del net
        assert weight() is None
    finally:
        gc.enable()


def test_an_operator_hook_sees_each_output():
    net, seen = hybridized(Of, lambda _, F, x: F.relu(x - 2, name="r")), []
    net.register_op_hook(lambda name, op, array: seen.append((op, array.asscalar())))
    net(nd.ones(1))
    assert seen == [("_minus_scalar", -1), ("relu", 0)]


def test_unknown_flags_are_reported_and_unknown_backends_refused():
    with pytest.warns(UserWarning, match="Did you mean 'static_alloc'"):
        nn.Dense(1).hybridize(static_aloc=True)
    with pytest.raises(NotImplementedError, match="Nonesuch"):
        nn.Dense(1).optimize_for(nd.ones(1), backend="Nonesuch")


@STYLES
@pytest.mark.api("2.0")
@pytest.mark.parametrize("active", [False, True])
def test_the_kinds_of_inputs_and_of_outputs_do_not_mix(kind, active):
    net = kind(lambda net, F, x, y=None: (x, x.as_nd_ndarray()))
    net.hybridize(active)
    with pytest.raises(TypeError, match=r"returns both mxnet\.numpy arrays and NDArrays"):
        net(mx.np.ones(1))
    for error in (TypeError, ValueError):
        with pytest.raises(error, match="both NDArrays and Symbols"):
            net(mx.np.ones(1), mx.sym.var("y"))


@pytest.mark.api("2.0")
def test_a_constants_value_has_numpys_semantics():
    assert type(gluon.Constant(np.ones(2)).value) is mx.np.ndarray


@pytest.mark.api("2.0")
def test_a_keyword_argument_that_cannot_be_a_key_runs_eagerly():
    class Scaled(gluon.HybridBlock):
        def forward(self, x, by=None):
            return x * float(by.sum())

    net = Scaled()
    net.hybridize()
    with pytest.warns(EagerFallbackWarning, match="Scaled runs eagerly.*numpy.ndarray"):
        assert [net(nd.ones(1), by=np.ones(size)).asscalar() for size in (2, 3)] == [2, 3]
    with pytest.raises(ValueError, match="not a ndarray"):
        net(nd.ones(1), np.ones(2))


class FirstBySymbols(gluon.HybridBlock):
    def hybrid_forward(self, F, x, y):
        return x + 1


class FirstByArrays(gluon.HybridBlock):
    def forward(self, x, y):
        return x + 1


@pytest.mark.parametrize("kind", [FirstBySymbols, FirstByArrays])
@pytest.mark.api("2.0")
def test_an_unused_input_is_reported_once(kind):
    net = kind()
    net.hybridize()
    with pytest.warns(UserWarning, match="1-th input to First.* is not used"):
        net(nd.ones(2), nd.ones(2))
    assert net(nd.ones(3), nd.ones(3)).asnumpy().tolist() == [2, 2, 2]


def test_get_graph_needs_neither_hybridize_nor_weights():
    inputs, output = nn.Dense(2, prefix="d_")._get_graph(nd.ones((1, 3)))
    assert ([x.name for x in inputs], output.list_arguments()) == (["data"], ["data", "d_weight", "d_bias"])
    _, output = FirstByArrays()._get_graph(nd.ones(2), nd.ones(2))
    assert output.eval(data0=nd.zeros(2))[0].asnumpy().tolist() == [1, 1]


def test_each_call_reads_the_arrays_that_the_parameters_have_by_then():
    net, x = nn.Dense(1, in_units=1, use_bias=False, weight_initializer="ones"), nd.ones((1, 1))
    net.initialize()
    net.hybridize()
    found = [net(x).asscalar()]
    net.weight._data[0] = x * 2
    found.append(net(x).asscalar())
    net.weight._data = [x * 3]
    found.append(net(x).asscalar())
    net.weight.data = lambda ctx=None: x * 4
    assert [*found, net(x).asscalar()] == [1, 2, 3, 4]
