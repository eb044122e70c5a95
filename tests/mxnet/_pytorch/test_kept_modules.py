"""Modules and blocks of the bridge as the first release pickled them, which running this file under it does."""

import pickle
from pathlib import Path

import numpy as np
import torch

import mixtape
import mxnet as mx
from mxnet.gluon import nn

KEPT = Path(__file__).parents[2] / "recorded" / "files" / "bridge.pickle"
X = torch.arange(6.0).reshape(2, 3)


def bridged():
    net = nn.HybridSequential()
    net.add(nn.Dense(2, in_units=3, weight_initializer="ones"), nn.BatchNorm(in_channels=2, epsilon=0.0))
    net.initialize()
    net.hybridize()
    moved = mixtape.to_torch(net).double().eval()
    torch.nn.init.constant_(moved.get_parameter("1.beta"), 1)  # which the block no longer sees
    graph = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1, no_bias=True, name="fc")
    linear = torch.nn.Linear(3, 1, bias=False)
    torch.nn.init.ones_(linear.weight)
    return moved, mixtape.to_torch((graph, {"fc_weight": mx.nd.ones((1, 3))}, {})), mixtape.from_torch(linear)


def test_they_open_whole():
    moved, checkpoint, block = pickle.loads(KEPT.read_bytes())
    assert list(moved.state_dict()) == ["0.weight", "0.bias", "1.gamma", "1.beta", "1.running_mean", "1.running_var"]
    assert checkpoint.training and not moved.get_submodule("1").training
    assert moved(X.double()).tolist() == [[4, 4], [13, 13]]
    assert moved.get_submodule("0")(X.double()).tolist() == [[3, 3], [12, 12]]
    assert pickle.loads(pickle.dumps(checkpoint))(X).tolist() == [[3], [12]]
    bridged()[1].load_state_dict(checkpoint.state_dict())
    np.testing.assert_equal(block(mx.nd.array(X)).asnumpy(), [[3], [12]])


if __name__ == "__main__" and not KEPT.exists():
    KEPT.write_bytes(pickle.dumps(bridged()))
