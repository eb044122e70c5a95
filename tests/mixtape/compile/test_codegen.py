import subprocess
import sys

import pytest

import mxnet as mx
from mxnet import nd


def test_names_and_attributes_from_a_file_stay_text():
    hostile = 'x"); raise SystemExit("ran\n'
    graph = mx.sym.relu(mx.sym.var(hostile), name=hostile, attr={"__note__": hostile})
    executor = mx.sym.load_json(graph.tojson()).bind(mx.cpu(), [nd.array([-1, 2])])
    assert executor.forward()[0].asnumpy().tolist() == [0, 2] and "SystemExit" not in executor.debug_str()


def test_a_deep_chain_runs_in_one_variable():
    graph = mx.sym.var("x")
    for _ in range(5000):
        graph = graph + 1
    executor = mx.sym.load_json(graph.tojson()).simple_bind(mx.cpu(), x=(1,))
    assert executor.forward(is_train=True)[0].asscalar() == 5000 and "v1" not in executor.debug_str()
    executor.backward()
    assert executor.grad_dict["x"].asscalar() == 1


def test_zeros_take_their_batch_size_from_a_consumer():
    state = mx.sym.FullyConnected(mx.sym.zeros((0, 4)), num_hidden=2, name="fc")
    executor = (mx.sym.var("x") + state).simple_bind(mx.cpu(), x=(3, 2))
    assert executor.arg_dict["fc_weight"].shape == (2, 4) and executor.forward()[0].shape == (3, 2)
    with pytest.raises(mx.MXNetError, match="nothing in the graph settles"):
        mx.sym.zeros((0, 4)).eval()


TRAINING_STEP = """
import sys
import mxnet as mx
from mxnet.gluon import nn
mx.random.seed(0)
net = nn.HybridSequential()
net.add(nn.Conv2D(2, 3), nn.BatchNorm(), nn.Activation("relu"), nn.MaxPool2D(), nn.Dropout(0.5), nn.Dense(3))
net.initialize()
net.hybridize()
x = mx.nd.ones((2, 1, 6, 6))
with mx.autograd.record():
    loss = mx.gluon.loss.SoftmaxCrossEntropyLoss()(net(x), mx.nd.zeros(2))
loss.backward(mx.nd.ones(2))
mx.gluon.Trainer(net.collect_params(), "adam").step(2)
net(x)
print(sorted({"torch._dynamo", "sympy", "scipy", "PIL"} & set(sys.modules)))
"""


def test_a_training_step_imports_nothing_slow():
    assert subprocess.check_output([sys.executable, "-c", TRAINING_STEP], text=True).strip() == "[]"
