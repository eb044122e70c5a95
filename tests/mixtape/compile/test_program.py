import numpy as np
import pytest
import torch
from blocks import Of, Traced
from numpy.testing import assert_allclose

import mxnet as mx
from mixtape.core.mode import scope
from mixtape.graph.trace import Capture
from mixtape.kernels import onednn
from mxnet import autograd, gluon, nd
from mxnet.gluon import nn


def unit(channels=4, kernel=3, activation="relu", **options):
    layers = nn.HybridSequential()
    layers.add(nn.Conv2D(channels, kernel, padding=kernel // 2, **options), nn.BatchNorm(scale=kernel > 1))
    layers.add(*[nn.Activation(activation)] * bool(activation))
    return layers


def residual(net, F, x):
    x = net.a(x)
    return F.relu(net.c(net.b(x)) + x)


def still_needed(net, F, x):
    x = net.a(x)
    return F.relu(net.c(net.b(x)) + x) * x


def sibling(net, F, x):
    x = net.a(x)
    return F.concat(net.c(x * 2) + x, net.b(x))


NETWORKS = {
    "residual": residual,
    "an addend that is read later": still_needed,
    "an addend that a sibling reads": sibling,
    "an addend that is the input": lambda net, F, x: (lambda y: net.c(y) + y)(net.a(x)),
    "a broadcast addend": lambda net, F, x: F.tanh(F.broadcast_add(net.c(x), F.mean(x, axis=1, keepdims=True))),
    "a result used twice": lambda net, F, x: (lambda y: F.clip(y, 0, 0.5) + F.LeakyReLU(y, slope=0.1))(net.c(x)),
    "clip and leaky": lambda net, F, x: F.LeakyReLU(net.c(F.clip(net.c(x), -0.2, 0.5)), slope=0.1),
    "pre-activation": lambda net, F, x: (lambda y: net.c(F.relu(net.c[1](y))) + y)(net.a(x)),
    "reshaped": lambda net, F, x: F.reshape(net.b(x), shape=(0, -1)),
}


def network(kind=Of, function=residual):
    net = kind(function, a=unit(use_bias=False), b=unit(groups=2, activation="sigmoid"), c=unit(4, 1, None))
    net.initialize()
    for child in (net.a, net.b, net.c):
        child(nd.ones((1, 4, 5, 5)))
    for name, parameter in net.collect_params().items():
        parameter.set_data(nd.random.uniform(0.5 if name.endswith("var") else -0.5, 1, parameter.shape))
    net.hybridize()
    return net


def eagerly(net, x):
    with scope(capture=Capture()):
        return net(x).asnumpy()


@pytest.mark.parametrize("kind", [Of, Traced])
@pytest.mark.parametrize("name", NETWORKS)
def test_the_tuned_path_fires_and_keeps_the_values(name, kind, ctx):
    net = network(kind, NETWORKS[name])
    for shape in [(2, 4, 6, 5), (1, 4, 9, 9), (2, 4, 6, 5)]:
        x = nd.random.normal(shape=shape)
        before = x.asnumpy()
        assert_allclose(net(x).asnumpy(), eagerly(net, x), rtol=1e-4, atol=1e-4)
        assert (x.asnumpy() == before).all()
    assert "fused_convolution" in net.debug_str(x) and "BatchNorm" not in net.debug_str(x)


def test_a_residual_block_is_three_calls_that_reuse_the_addend():
    net, x = network(), nd.ones((1, 4, 5, 5))
    net(x)
    calls = net.debug_str(x).splitlines()[2:-1]
    assert len(calls) == 3 and "reuse_addend=True" in calls[-1]


def train(net, weight):
    with autograd.record():
        y = net(nd.random.normal(shape=(2, 4, 5, 5)))
    y.backward()


def step(optimizer):
    def change(net, weight):
        with autograd.record(train_mode=False):
            y = net(nd.ones((1, 4, 5, 5)))
        y.backward()
        gluon.Trainer([weight], optimizer, {"learning_rate": 0.3}).step(1)

    return change


def through_a_recorded_view(net, weight):
    with autograd.record():
        view = weight.data().reshape((-1,))
    view[:] = 0.3


def through_a_function(net, weight):
    class Meddle(autograd.Function):
        def forward(self, w):
            w *= 2
            return w

    with autograd.record():
        Meddle()(weight.data())


def reloaded(net, weight):
    net.load_dict({name: p.data() * 0.5 for name, p in net._collect_params_with_prefix().items()})


CHANGES = {
    "set_data": lambda net, weight: weight.set_data(weight.data() * 2),
    "assignment": lambda net, weight: weight.data().__setitem__(1, 0.5),
    "in place": lambda net, weight: weight.data().__imul__(2),
    "a view": lambda net, weight: weight.data().reshape((-1,))[3:9].__iadd__(1),
    "a recorded view": through_a_recorded_view,
    "detached": lambda net, weight: weight.data().detach().__iadd__(1),
    "as NumPy's": lambda net, weight: weight.data().as_np_ndarray().__iadd__(1),
    "out": lambda net, weight: nd.square(weight.data(), out=weight.data()),
    "copyto": lambda net, weight: nd.ones(weight.shape).copyto(weight.data()),
    "an update operator": lambda net, w: nd.sgd_update(w.data(), nd.ones(w.shape), lr=0.3, out=w.data()),
    "sgd": step("sgd"),
    "adam": step("adam"),
    "moving statistics": train,
    "a function": through_a_function,
    "initialize": lambda net, weight: net.initialize(mx.init.One(), force_reinit=True),
    "load": reloaded,
}


@pytest.mark.parametrize("name", CHANGES)
def test_changing_a_weight_in_any_way_changes_the_next_result(name):
    net, x = network(), nd.random.normal(shape=(1, 4, 5, 5))
    before = net(x).asnumpy()
    CHANGES[name](net, net.a[0].weight)
    after = net(x).asnumpy()
    assert not np.allclose(after, before, atol=1e-3)
    assert_allclose(after, eagerly(net, x), rtol=1e-4, atol=1e-4)


def test_writes_through_shared_memory_are_seen_whenever_they_come():
    net, x = network(), nd.random.normal(shape=(1, 4, 5, 5))
    net(x)
    outside = torch.from_dlpack(net.a[0].weight.data())
    for value in (0.1, 0.2):
        net(x)
        outside.numpy().fill(value)
        assert_allclose(net(x).asnumpy(), eagerly(net, x), rtol=1e-4, atol=1e-4)


def test_an_executor_sees_changed_weights():
    graph = mx.sym.relu(mx.sym.Convolution(mx.sym.var("x"), kernel=(1, 1), num_filter=1, no_bias=True, name="c"))
    executor = graph.simple_bind(mx.cpu(), x=(1, 1, 1, 1))
    for value in (2, 3):
        executor.arg_dict["c_weight"][:] = value
        assert executor.forward(x=nd.ones((1, 1, 1, 1)))[0].asscalar() == value
    assert "fused_convolution" in executor.debug_str()


def test_errors_are_those_of_the_plain_graph():
    with pytest.raises(mx.MXNetError, match=r"^Convolution \(conv0_fwd\).*\(1, 3, 5, 5\)"):
        network()(nd.ones((1, 3, 5, 5)))


def test_with_python_operators_the_tuned_path_takes_and_refuses_what_eager_code_does():
    class Same(autograd.Function):
        def forward(self, x):
            return x

    net, x = network(Traced, lambda net, F, x: Same()(net.a(x * 2))), nd.random.normal(shape=(1, 4, 5, 5))
    for data in (x, x, x.astype("float16"), x.astype("float16")):
        assert_allclose(net(data).asnumpy(), eagerly(net, data), rtol=1e-2, atol=1e-2)
    assert "fused_convolution" in net.debug_str(x.astype("float16"))


def test_other_types_and_processors_without_onednn_stay_right(monkeypatch):
    net, x = network(), nd.random.normal(shape=(1, 4, 5, 5))
    monkeypatch.setattr(onednn, "is_live", lambda: False)
    assert_allclose(net(x).asnumpy(), eagerly(net, x), rtol=1e-4, atol=1e-4)
    net.cast("float64")
    assert_allclose(net(x.astype("float64")).asnumpy(), eagerly(net, x.astype("float64")), rtol=1e-12)


def test_the_passes_can_be_turned_off(monkeypatch):
    monkeypatch.setenv("MIXTAPE_PASSES", "none")
    net, x = network(), nd.ones((1, 4, 5, 5))
    net(x)
    assert "BatchNorm" in net.debug_str(x)


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="this PyTorch has no oneDNN")
def test_onednn_passes_its_self_check():
    assert onednn.is_live()


@pytest.mark.parametrize("bad", [np.nan, np.inf])
@pytest.mark.parametrize("place", ["data", "weight"])
def test_a_fused_activation_hides_no_nan(place, bad):
    net, x = network(function=lambda net, F, x: F.relu(net.c(net.a(x)))), nd.random.normal(shape=(1, 4, 5, 5))
    net(x)
    (x if place == "data" else net.a[0].weight.data())[0, :, 0] = bad
    expected = eagerly(net, x)
    assert np.isnan(expected).any()
    assert_allclose(net(x).asnumpy(), expected, rtol=1e-4, atol=1e-4)


def test_sharing_the_memory_of_data_does_not_outdate_the_weights(monkeypatch):
    net, x = network(), nd.ones((1, 4, 5, 5))
    first = net(x).asnumpy()
    monkeypatch.setattr(onednn.Convolution, "__init__", lambda *args: pytest.fail("the weights were packed again"))
    torch.from_dlpack(net(x))
    assert (net(nd.from_numpy(np.ones(x.shape, "float32"))).asnumpy() == first).all()


BIRTHS = {
    "a quotient": lambda net, F, x: net.a(x / x),
    "an overflow in the layer before": lambda net, F, x: net.b(net.a(x + 3e38)),
    "an addend": lambda net, F, x: F.relu(net.c(x) + F.sqrt(x - 1)),
    "a clipped quotient": lambda net, F, x: F.clip(net.c(x / x), 0, 6),
}


@pytest.mark.parametrize("name", BIRTHS)
def test_a_nan_born_inside_the_graph_reaches_the_output(name):
    net, x = network(function=BIRTHS[name]), nd.zeros((1, 4, 5, 5))
    assert np.isnan(eagerly(net, x)).any() and "fused_convolution" in net.debug_str(x)
    assert np.isnan(net(x).asnumpy()).any()
