import sys

import numpy as np
import pytest
from blocks import Of, Traced
from numpy.testing import assert_allclose
from passes import optimized

import mxnet as mx
from mxnet import autograd, nd
from mxnet.gluon import nn


def normal(*shape):
    return nd.random.normal(shape=shape)


def test_equal_expressions_are_computed_once():
    source = optimized(Of(lambda net, F, x: [F.sin(F.exp(x)) * F.sin(F.exp(x)), F.exp(x)]), normal(3))
    assert source.count("= exp") == source.count("= sin") == 1


def test_chance_and_the_sign_of_zero_keep_expressions_apart():
    net = Of(lambda net, F, x: [F.Dropout(x) - F.Dropout(x), F.sign(1 / (x * 0.0)) - F.sign(1 / (x * -0.0))])
    source = optimized(net, normal(20))
    assert source.count("= Dropout") == source.count("= _mul_scalar") == 2


def test_equal_outputs_have_buffers_of_their_own():
    net = Of(lambda net, F, x: [F.exp(x), F.exp(x)])
    net.hybridize()
    first, second = net(nd.zeros(2))
    first[:] = 5
    assert second.asnumpy().tolist() == [1, 1]


def test_constants_are_computed_once_and_never_handed_out():
    net = Of(lambda net, F, x: [F.reshape_like(F.sqrt(F.arange(4)), x), x + F.ones((2, 2))])
    source = optimized(net, normal(2, 2))
    assert "sqrt" not in source and "_ones" not in source
    net(normal(2, 2))[0][:] = 7
    assert_allclose(net(normal(2, 2))[0].asnumpy().ravel(), np.sqrt(range(4)), rtol=1e-6)


def test_copies_and_idle_dropout_go():
    net, x = Of(lambda net, F, x: F.Dropout(F.exp(F.identity(net.dense(x)))), dense=nn.Dense(2)), normal(2, 2)
    source = optimized(net, x)
    assert "_copy" not in source and "Dropout" in source and "Dropout" not in net.debug_str(x)


@pytest.mark.parametrize("higher", [False, True])
def test_activations_and_sums_reuse_dead_buffers(higher, ctx):
    def function(net, F, x):
        y = F.tanh(x + net.dense(x))
        shared = net.dense(y)
        return F.relu(shared) + F.sigmoid(F.broadcast_add(net.dense(F.sum(y, 0, keepdims=True)), shared))

    assert optimized(Of(function, dense=nn.Dense(3)), normal(2, 3), higher=higher).count("= in_place") == 4


def test_nothing_is_written_over_what_was_prepared_from_weights():
    net, x = Of(lambda net, F, x: net.dense(F.ones((1, 2))) + x, dense=nn.Dense(2)), normal(1, 2)
    optimized(net, x)
    assert (net(x).asnumpy() == net(x).asnumpy()).all()


@pytest.mark.parametrize("channels", [1, 3])
def test_images_stay_channels_last_in_training(channels, ctx):
    layers = nn.HybridSequential()
    layers.add(nn.Conv2D(16, 3), nn.BatchNorm(momentum=1), nn.Activation("relu"), nn.MaxPool2D(), nn.Conv2D(16, 1))
    net = Of(lambda net, F, x: (lambda y: [y, F.reshape(y, (0, -1))])(net.layers(x)), layers=layers)
    assert "channels_last" in optimized(net, normal(2, channels, 7, 6), tolerance=2e-3)


def test_batch_norm_folds_into_a_dense_layer():
    net, x = nn.HybridSequential(), normal(4, 3)
    net.add(nn.Dense(5), nn.BatchNorm(momentum=1, beta_initializer="uniform", running_mean_initializer="uniform"))
    assert "BatchNorm" in optimized(net, x, tolerance=1e-3) and "BatchNorm" not in net.debug_str(x)


@pytest.mark.parametrize("higher", [False, True])
@pytest.mark.parametrize(("axis", "mode", "keepdims"), [(-1, "clip", True), (2, "wrap", False), (0, "clip", False)])
def test_cross_entropy_is_one_call(axis, mode, keepdims, higher, monkeypatch, ctx):
    monkeypatch.setattr(sys.modules["mixtape.compile.passes.fuse_cross_entropy"], "MIN_SCORES", 0)
    net = Of(lambda net, F, x, labels: F.pick(F.log_softmax(x, axis=axis), labels, axis, keepdims, mode))
    labels = nd.arange(-2, 7).reshape((3, 3))
    assert "picked_log_softmax" in optimized(net, normal(3, 3, 3), labels, higher=higher)


def test_a_function_in_a_tuned_graph_runs_once_a_call():
    calls = []

    class Note(autograd.Function):
        def forward(self, x):
            calls.append(x.shape)
            return x + 1

    net = Traced(lambda net, F, x: F.relu(net.conv(Note()(x))), conv=nn.Conv2D(2, 1, in_channels=1))
    net.initialize()
    net.hybridize()
    for _ in range(3):
        source = net.debug_str(normal(1, 1, 2, 2))
    assert len(calls) == 3 and "fused_convolution" in source


def test_single_passes_can_be_turned_off(monkeypatch):
    def function(net, F, x):
        return F.exp(x) + F.exp(x)

    monkeypatch.setenv("MIXTAPE_PASSES", "-share_subexpressions,-onnxruntime")
    assert optimized(Of(function), normal(2)).count("= exp") == 2
    monkeypatch.setenv("MIXTAPE_PASSES", "fast")
    with pytest.raises(mx.MXNetError, match=r"MIXTAPE_PASSES is all, none, or.*-peel_loops.*not 'fast'"):
        optimized(Of(function), normal(2))
