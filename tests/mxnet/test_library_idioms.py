"""Ways in which GluonTS, GluonCV and GluonNLP use MXNet, without the libraries."""

import json
import pickle

import numpy as np
import pytest

import mxnet as mx


def test_metric_module_exposes_ndarray():
    from mxnet.metric import ndarray

    assert ndarray is mx.nd


def test_a_context_is_saved_under_its_original_name():
    assert f"{mx.Context.__module__}.{mx.Context.__qualname__}" == "mxnet.context.Context"
    assert pickle.loads(pickle.dumps(mx.cpu(1))) == mx.cpu(1)


@pytest.mark.parametrize(("name", "value"), [("zeros_like", 0), ("ones_like", 1)])
def test_like_operators_take_a_type_and_the_inputs_context(name, value):
    x = mx.nd.array([3, 4], ctx=mx.cpu(1))
    graph = json.loads(getattr(mx.sym, name)(mx.sym.var("x"), dtype="int64", ctx=x.context).tojson())
    graph["nodes"][-1]["attrs"]["ctx"] = "gpu(0)"  # as MXNet would have written it
    loaded = mx.sym.load_json(json.dumps(graph))
    assert loaded.infer_type(x="float32")[1] == [np.int64]
    for result in getattr(mx.nd, name)(x, dtype="int64", ctx=x.context), loaded.eval(x.context, x=x)[0]:
        assert (result.dtype, result.context, result.asnumpy().tolist()) == (np.int64, x.context, [value] * 2)
    with pytest.raises(TypeError, match="ctx can only be that of the input"):
        getattr(mx.nd, name)(data=x, ctx=mx.cpu(0))


def test_broadcast_mul_takes_an_axis():
    x = mx.nd.array([3, 4])
    assert mx.nd.broadcast_mul(x, x, axis=-1).asnumpy().tolist() == [9, 16]


@pytest.mark.parametrize("name", ["normal", "gamma", "negative_binomial", "generalized_negative_binomial", "poisson"])
def test_a_nan_parameter_spoils_only_its_own_samples(name):
    parameters = [mx.nd.array([np.nan, 2]), mx.nd.array([0.5, 0.5])][: 1 if name == "poisson" else 2]
    samples = getattr(mx.nd, f"sample_{name}")(*parameters, shape=3).asnumpy()
    assert np.isnan(samples).tolist() == [[True] * 3, [False] * 3]


def test_learned_parameters_may_be_at_the_edge_of_their_range():
    zero, one = mx.nd.zeros(1), mx.nd.ones(1)
    assert mx.nd.sample_gamma(zero, one).asscalar() == pytest.approx(0)
    assert mx.nd.sample_exponential(zero).asscalar() == np.inf
    mx.random.seed(0)
    assert mx.nd.sample_normal(zero, -2 * one, shape=4000).asnumpy().std() == pytest.approx(2, rel=0.1)
    with pytest.raises(ValueError, match="lam must not be negative"):
        mx.nd.sample_poisson(-one)


class Doubled(mx.gluon.Parameter):
    """Takes a parameter's place and changes what is read from it, as weight dropout does."""

    def __init__(self, plain):
        super().__init__(plain.name, shape=plain.shape)
        for field in ("_var", "_data", "_grad", "_ctx_list", "_ctx_map", "_trainer"):
            setattr(self, field, getattr(plain, field))

    def data(self, ctx=None):
        return 2 * self._check_and_get(self._data, ctx)


class OnSymbols(mx.gluon.HybridBlock):
    def hybrid_forward(self, F, x, weight):
        return x * weight


class OnArrays(mx.gluon.HybridBlock):
    def forward(self, x):
        return x * self.weight.data()


@pytest.mark.parametrize("hybridize", [False, True])
@pytest.mark.parametrize("kind", [OnSymbols, OnArrays])
def test_a_parameter_subclass_changes_each_read_once(kind, hybridize):
    plain = mx.gluon.Parameter("weight", shape=(1,), init="ones")
    plain.initialize()
    net = kind()
    net.weight = Doubled(plain)
    net.hybridize(hybridize)
    trainer = mx.gluon.Trainer([net.weight], "sgd", {"learning_rate": 0.5})
    outputs = []
    for _ in range(3):
        with mx.autograd.record():
            y = net(mx.nd.array([3]))
        y.backward()
        trainer.step(1)
        outputs.append(y.asscalar())
    assert outputs == [6, -12, -30]
    assert net.weight._check_and_get(net.weight._grad, list)[0].asscalar() == 6


def test_private_views_and_parts_of_arrays():
    x = mx.nd.zeros((3, 2))
    x._sync_copyfrom(np.eye(3, 2))
    x._at(2)[:] = 5
    x._slice(0, 1)[:] = 0
    assert x.asnumpy().tolist() == [[0, 0], [0, 1], [5, 5]]
    with pytest.raises(ValueError, match="shape"):
        x._sync_copyfrom(np.ones(2))
    csr, rows = x.tostype("csr"), x.tostype("row_sparse")
    assert [csr._aux_data(i).asnumpy().tolist() for i in range(csr._num_aux)] == [[0, 0, 1, 3], [1, 0, 1]]
    assert (csr._data().asnumpy().tolist(), rows._aux_data(0).asnumpy().tolist()) == ([1, 5, 5], [1, 2])
    assert rows._aux_types == [rows._aux_type(0)] == [np.int64]


def test_the_default_context_as_an_attribute_of_the_class():
    with mx.cpu(1):
        assert mx.Context.default_ctx == mx.cpu(1)
        mx.Context.default_ctx = mx.cpu(2)
        assert mx.nd.ones(1).context == mx.cpu(2)
    assert mx.Context.default_ctx == mx.cpu(0)


@pytest.mark.parametrize("layout", ["NTC", "TNC"])
@pytest.mark.parametrize("hybrid", [False, True])
def test_an_unroll_written_with_the_private_helpers(layout, hybrid):
    helpers = mx.gluon.rnn.rnn_cell

    class Unrolled(mx.gluon.HybridBlock):
        def hybrid_forward(self, F, x, lengths):
            steps, axis, F, batch_size = helpers._format_sequence(3, x, layout, False, in_layout="NTC")
            states, outputs = helpers._get_begin_state(self.cell, F, None, steps, batch_size), []
            for step in steps:
                output, states = self.cell(step, states)
                outputs.append(output)
            return helpers._mask_sequence_variable_length(F, outputs, 3, lengths, axis, True)

    net, x, lengths = Unrolled(), mx.nd.arange(12).reshape(2, 3, 2), mx.nd.array([1, 3])
    net.cell = mx.gluon.rnn.LSTMCell(4, input_size=2)
    net.initialize()
    net.hybridize(hybrid)
    expected = net.cell.unroll(3, x, merge_outputs=True, valid_length=lengths)[0].asnumpy()
    np.testing.assert_allclose(net(x, lengths).asnumpy(), expected.swapaxes(1, layout.index("T")), atol=1e-6)
    assert [info["shape"] for info in helpers._cells_state_info([net.cell] * 2, 5)] == [(5, 4)] * 4
    assert [state.shape for state in helpers._cells_begin_state([net.cell] * 2, batch_size=5)] == [(5, 4)] * 4
