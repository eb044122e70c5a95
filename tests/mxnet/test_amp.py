import importlib
import json
import threading

import numpy as np
import pytest

import mxnet as mx
from mixtape.core import dtypes
from mxnet import amp, autograd, gluon, nd
from mxnet.gluon import nn

HALVES = ["float16", "bfloat16"]


@pytest.fixture(autouse=True)
def turn_off():
    yield
    amp.disable()


def kind(array):
    return dtypes.NAMES[array._tensor.dtype]


def normal(*shape):
    return nd.array(np.random.default_rng(len(shape)).normal(size=shape))


class Residual(gluon.HybridBlock):
    def __init__(self):
        super().__init__()
        with self.name_scope():
            self.conv, self.norm, self.out = nn.Conv2D(2, 3, padding=1), nn.BatchNorm(), nn.Dense(3)

    def hybrid_forward(self, F, x):
        return self.out(F.concat(F.relu(self.norm(self.conv(x))) + x, x, dim=1))


def made(block, hybridize=False):
    mx.random.seed(0)
    block.initialize(mx.init.Xavier())
    block.hybridize(hybridize)
    return block


def step(net, trainer, x, loss=lambda y: y.square().mean()):
    with autograd.record(), amp.scale_loss(loss(net(x)), trainer) as scaled:
        autograd.backward(scaled)
    trainer.step(1)


def scaled_trainer(net, scale=256.0):
    trainer = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.1, "momentum": 0.9})
    amp.init_trainer(trainer)
    trainer._amp_loss_scaler._loss_scale = scale
    return trainer


def weights(net):
    return np.concatenate([param.data().asnumpy().ravel() for param in net.collect_params().values()])


def test_both_module_paths_are_one_and_tell_whether_it_is_on():
    assert importlib.import_module("mxnet.contrib.amp.amp").init is mx.contrib.amp.init is amp.init
    assert not amp._amp_initialized
    amp.init()
    assert all(home._amp_initialized for home in (amp, amp.amp, mx.contrib.amp, mx.contrib.amp.amp))


@pytest.mark.parametrize("half", HALVES)
def test_each_rule_and_turning_it_off(half):
    x, w = normal(2, 3), normal(4, 3)
    amp.init(half)
    y = nd.FullyConnected(x, w, no_bias=True, num_hidden=4)
    assert [kind(z) for z in (y, y.relu(), y + y, y * 2, nd.Activation(y, "tanh"), y.take(x[0]))] == [half] * 6
    wide = y.exp(), y**2, 1 / y, y.sum(), y.softmax(), y + nd.ones((2, 4)), nd.Activation(y, "softrelu")
    assert {kind(z) for z in wide} == {"float32"}
    assert kind(nd.FullyConnected(x.astype("float64"), w.astype("float64"), no_bias=True, num_hidden=4)) == "float64"
    assert kind(nd.dot(x.tostype("csr"), w.T.astype(half))) == "float32"
    seen = []
    thread = threading.Thread(target=lambda: seen.append(kind(y.exp())))
    thread.start()
    thread.join()
    assert seen == ["float32"]
    amp.disable()
    assert kind(nd.FullyConnected(x, w, no_bias=True, num_hidden=4)) == "float32" and kind(y.exp()) == half


def test_lists_overrule_the_defaults():
    x = normal(2, 2)
    amp.init("float16", ["dot", "exp"], [("Activation", "act_type", ["tanh"])], ["FullyConnected"])
    assert kind(nd.dot(x, x)) == kind(x.exp()) == kind(nd.Activation(x.exp(), "relu")) == "float16"
    assert kind(nd.FullyConnected(x.exp(), x, x[0], num_hidden=2)) == kind(nd.Activation(x.exp(), "tanh")) == "float32"


def test_every_operator_is_in_one_list():
    lists = [
        f("float16") for f in (amp.list_lp16_ops, amp.list_fp32_ops, amp.list_widest_type_cast, amp.list_lp16_fp32_ops)
    ]
    assert [name in names for name, names in zip(["RNN", "softmax", "Concat", "relu"], lists)] == [True] * 4
    assert sum(map(len, lists)) == len(set().union(*lists))
    assert lists[0] == amp.lists.symbol_fp16.FP16_FUNCS == amp.lists.symbol_bf16.BF16_FUNCS


@pytest.mark.parametrize("half", HALVES)
def test_training_is_equal_hybridized_and_near_float32(half):
    x, results = normal(4, 2, 5, 5), []
    amp.init(half)
    for hybridize in (False, True):
        net = made(Residual(), hybridize)
        trainer = scaled_trainer(net)
        for _ in range(3):
            step(net, trainer, x)
        assert kind(net(x)) == half and {kind(p.data()) for p in net.collect_params().values()} == {"float32"}
        results.append((weights(net), net(x).asnumpy()))
    np.testing.assert_equal(*results)
    exact = made(Residual())
    trainer = scaled_trainer(exact, 1.0)
    amp.disable()
    for _ in range(3):
        step(exact, trainer, x)
    assert kind(net(x)) == "float32"
    assert 0 < abs(weights(exact) - results[0][0]).max() < (0.005 if half == "float16" else 0.05)


@pytest.mark.parametrize("half", HALVES)
@pytest.mark.parametrize("hybridize", [False, True])
def test_recurrent_layers_and_loops(half, hybridize):
    class Loop(gluon.HybridBlock):
        def __init__(self):
            super().__init__()
            self.cell, self.layer = gluon.rnn.RNNCell(3, input_size=3), gluon.rnn.LSTM(3, input_size=3)

        def hybrid_forward(self, F, x, state):
            return F.contrib.foreach(self.cell, self.layer(x), [state])[0]

    net, inputs = made(Loop(), hybridize), (normal(4, 2, 3), normal(2, 3))
    exact = net(*inputs).asnumpy()
    amp.init(half)
    assert kind(net(*inputs)) == half
    np.testing.assert_allclose(net(*inputs).asnumpy(), exact, atol=0.03)


def test_an_overflowed_step_is_skipped_and_the_scale_adapts():
    amp.init()
    net, x = made(nn.Dense(2, in_units=3)), normal(4, 3)
    trainer = scaled_trainer(net, 2.0**20)
    scaler, before = trainer._amp_loss_scaler, weights(net)
    step(net, trainer, x)
    assert scaler.loss_scale == 2**19 and (weights(net) == before).all() and trainer.optimizer.num_update == 0
    while not trainer.optimizer.num_update:
        step(net, trainer, x)
    assert np.isfinite(weights(net)).all() and (weights(net) != before).all()
    scaler._loss_scale, scaler._scale_seq_len = 4.0, 2
    step(net, trainer, x)
    assert scaler.loss_scale == 8 and not scaler.has_overflow(net.collect_params().values())


def test_scaling_saves_a_gradient_that_float16_would_lose_and_unscale_shows_it():
    amp.init()
    net = made(nn.Dense(1, in_units=1, use_bias=False))
    net.weight.set_data(nd.zeros((1, 1)))
    trainer = scaled_trainer(net, 2.0**16)
    with autograd.record(), amp.scale_loss([net(nd.ones((1, 1))).sum() * 1e-9], trainer) as scaled:
        autograd.backward(scaled)
    amp.unscale(trainer)
    trainer.step(1)
    np.testing.assert_allclose([net.weight.grad().asscalar(), weights(net)[0]], [1e-9, -1e-10], rtol=1e-2)


def test_an_output_layer_and_a_sparse_gradient_get_the_scale_too():
    amp.init()
    results = []
    for scale in (1.0, 64.0):
        net = nn.HybridSequential()
        net.add(nn.Embedding(5, 2, sparse_grad=True), nn.Dense(3, in_units=2))
        made(net)
        step(net, scaled_trainer(net, scale), nd.array([1, 3]), lambda y: nd.SoftmaxOutput(y, nd.array([0, 2])))
        results.append(weights(net))
    np.testing.assert_allclose(*results, atol=1e-6)


@pytest.mark.parametrize("half", HALVES)
@pytest.mark.parametrize("cast_weights", [False, True])
def test_a_converted_block_computes_what_init_would(half, cast_weights, tmp_path):
    net, x = made(Residual(), True), normal(4, 2, 5, 5)
    net(x)
    converted = amp.convert_hybrid_block(net, half, cast_optional_params=cast_weights)
    assert kind(converted.params[net.out.weight.name].data()) == (half if cast_weights else "float32")
    assert kind(converted.params[net.norm.gamma.name].data()) == kind(net.out.weight.data()) == "float32"
    result = converted(x).asnumpy()
    files = [converted.export(tmp_path / "converted", remove_amp_cast=False)]
    amp.init(half)
    np.testing.assert_allclose(net(x).asnumpy(), result, atol=0.02 if half == "bfloat16" else 0.002)
    files.append(net.export(tmp_path / "live", remove_amp_cast=False))
    amp.disable()
    for graph, values in files:
        loaded = gluon.SymbolBlock.imports(graph, "data", values)(x)
        assert kind(loaded) == half
        np.testing.assert_array_equal(loaded.asnumpy(), result)


def test_convert_symbol_casts_only_where_it_must():
    first = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=2, no_bias=True, name="a").relu()
    sym = mx.sym.FullyConnected(first, num_hidden=2, no_bias=True, name="b").softmax()

    def casts(**options):
        nodes = json.loads(amp.convert_symbol(sym, **options).tojson(remove_amp_cast=False))["nodes"]
        return [node["attrs"]["dtype"] for node in nodes if node["op"] == "amp_cast"]

    assert casts() == ["float16"] * 3 + ["float32"]
    assert casts(excluded_sym_names=["b"]) == ["float16"] * 2 + ["float32"]
    assert casts(fp32_ops=["FullyConnected"]) == []
    assert amp.convert_symbol(sym).list_arguments() == sym.list_arguments()


def summed_steps(steps):
    rows = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=2, flatten=False, name="fc")
    return mx.sym.SoftmaxOutput(rows.sum(axis=1), name="softmax"), ["data"], ["softmax_label"]


def predicted(module, steps):
    batch = mx.io.DataBatch([normal(2, steps, 3)], [nd.zeros(2)], bucket_key=steps)
    batch.provide_data, batch.provide_label = [("data", (2, steps, 3))], [("softmax_label", (2,))]
    if not module.binded:
        module.bind(batch.provide_data, batch.provide_label, for_training=False)
    if not module.params_initialized:
        module.init_params(mx.init.Xavier())
    module.forward(batch)
    return module.get_outputs()[0].asnumpy()


@pytest.mark.parametrize("cast_weights", [False, True])
def test_converted_modules_predict_as_under_init(cast_weights):
    buckets = mx.mod.BucketingModule(summed_steps, default_bucket_key=4)
    exact = predicted(buckets, 4)
    converted = amp.convert_bucketing_module(buckets, cast_optional_params=cast_weights)
    sym, *params = amp.convert_model(summed_steps(4)[0], *buckets.get_params(), cast_optional_params=cast_weights)
    assert kind(params[0]["fc_weight"]) == ("float16" if cast_weights else "float32")
    plain = mx.mod.Module(sym)
    plain.bind([("data", (2, 4, 3))], [("softmax_label", (2,))], for_training=False)
    plain.set_params(*params)
    found = predicted(converted, 4), predicted(converted, 2), predicted(plain, 4)  # bucket 2 is new
    assert 0 < abs(found[0] - exact).max() < 0.01
    amp.init()
    np.testing.assert_equal(found, [predicted(buckets, steps) for steps in (4, 2, 4)])


def test_mistakes_are_named():
    trainer, sym = gluon.Trainer([], "sgd"), mx.sym.var("data").relu()
    for call, message in [
        (lambda: amp.init("int8"), "float16 or bfloat16, not int8"),
        (lambda: amp.init(fp32_ops=["Convolutoin"]), "no operator 'Convolutoin'"),
        (lambda: amp.init("float16", ["dot"], None, ["dot"]), "dot cannot run both"),
        (lambda: amp.init(conditional_fp32_ops=[("Activation", "act", ["relu"])]), "no attribute 'act'"),
        (lambda: amp.init_trainer(trainer), r"call amp.init\(\) before"),
        (lambda: amp.init_trainer(trainer.optimizer), "gluon.Trainer, not with SGD"),
        (lambda: amp.unscale(trainer), "call amp.init_trainer"),
        (lambda: amp.convert_symbol(sym, excluded_sym_names=["fc9"]), "'fc9', which is not in the graph"),
    ]:
        with pytest.raises(mx.MXNetError, match=message):
            call()
    assert not amp._amp_initialized
