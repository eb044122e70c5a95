import os
import subprocess
import sys

import numpy as np
import pytest
from blocks import Of
from numpy.testing import assert_allclose

from mixtape.compile.backends import onnx_runtime
from mixtape.system import extras
from mxnet import nd
from mxnet.gluon import nn


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(onnx_runtime, "HOT_MULTIPLICATIONS", 1)


def network(last=lambda F, y: y):
    net = Of(lambda net, F, x: last(F, net.norm(net.conv(x))), conv=nn.Conv2D(4, 3), norm=nn.BatchNorm())
    net.initialize()
    net.hybridize()
    return net, nd.random.normal(shape=(1, 2, 5, 5))


def has_moved(net, x, calls=onnx_runtime.HotOnnxRuntime.earliest):
    for _ in range(calls):
        source = net.debug_str(x)
    return "ONNX Runtime" in source


def test_a_hot_graph_moves_and_moves_back_when_a_weight_changes():
    net, x = network()
    before = net(x).asnumpy()
    assert not has_moved(net, x, 2) and has_moved(net, x)
    assert_allclose(net(x).asnumpy(), before, atol=1e-6)
    assert net(nd.ones((3, 2, 4, 4))).shape == (3, 4, 2, 2)
    net.conv.weight.data()[:] *= 2
    assert_allclose(net(x).asnumpy(), 2 * before, atol=1e-6)
    assert not has_moved(net, x, 20) and has_moved(net, x, 12)


def test_the_work_done_decides_the_call_at_which_it_moves(monkeypatch):
    work = 4 * 3 * 3 * 2 * 3 * 3 + 2 * onnx_runtime.MULTIPLICATIONS_A_NODE
    monkeypatch.setattr(onnx_runtime, "HOT_MULTIPLICATIONS", 20 * work)
    net, x = network()
    assert not has_moved(net, x, 19) and has_moved(net, x, 1)


@pytest.mark.parametrize("value", [np.nan, np.inf, 3e38])
def test_data_that_could_overflow_does_not_go_there(value):
    net, x = network(lambda F, y: F.Pooling(F.relu(y * 1e3 - y * 1e2), global_pool=True))
    assert has_moved(net, x)
    x[0, :, 2, 2] = value
    assert np.isnan(net(x).asnumpy()).any()


def test_it_stays_if_the_graph_itself_makes_a_nan():
    assert not has_moved(*network(lambda F, y: F.concat(y, F.relu(y * 0 / 0) * 0)))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_forked_child_predicts_and_ends():
    program = """
import os, signal, sys, torch, mxnet as mx
torch.set_num_threads(2)
net, x = mx.gluon.nn.Conv2D(16, 3, weight_initializer="ones"), mx.nd.ones((4, 16, 32, 32))
net.initialize()
net.optimize_for(x, backend="onnxruntime")
if not (child := os.fork()):
    signal.alarm(30)
    net.bias.data()[:] = 1
    sys.exit(int(net(x).max().asscalar()) - 145)
sys.exit(os.waitpid(child, 0)[1] != 0)
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_it_stays_if_the_numbers_differ(monkeypatch):
    run = onnx_runtime.Session.__call__
    monkeypatch.setattr(onnx_runtime.Session, "__call__", lambda *args: [y * 1.01 for y in run(*args)])
    assert not has_moved(*network())


def test_it_stays_with_an_operator_that_jumps():
    assert not has_moved(*network(lambda F, y: F.argmax(y, axis=1)))


def test_it_stays_when_told_to(monkeypatch):
    monkeypatch.setenv("MIXTAPE_PASSES", "-onnxruntime")
    assert not has_moved(*network())


def test_its_telemetry_is_turned_off_before_it_loads(monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    monkeypatch.setattr(extras.importlib, "import_module", lambda name: os.environ.get("ORT_DISABLE_TELEMETRY"))
    assert extras.require("onnxruntime", "onnx") == "1"
