"""MXNet 1.9 saves a recurrent layer's parameters under other names than it has, and 2.0 as one vector."""

from pathlib import Path

import numpy as np
import pytest

import mxnet as mx
from mxnet.gluon import nn, rnn

LAYERS = {
    "stacked": lambda: rnn.LSTM(2, 2),
    "bidirectional": lambda: rnn.GRU(2, bidirectional=True),
    "projected": lambda: rnn.LSTM(2, projection_size=1),
}
RECORDED = Path(__file__).parents[3] / "recorded" / "files"
INPUTS = np.linspace(-1, 1, 6, dtype="float32").reshape(2, 1, 3)


def model(name):
    net = nn.HybridSequential()
    net.add(LAYERS[name]())
    return net


@pytest.mark.parametrize("name", LAYERS)
def test_the_originals_file_loads_and_ours_has_its_names(original, name, tmp_path):
    net, path = model(name), str(RECORDED / f"rnn-{name}-1.9.params")
    if original.recording:
        net.initialize(mx.init.Normal(1))
        net(mx.nd.array(INPUTS))
        net.save_parameters(path)
    net.load_parameters(path)
    net.save_parameters(str(tmp_path / "again"))
    original([net(mx.nd.array(INPUTS)), mx.nd.load(str(tmp_path / "again"))])


@pytest.mark.parametrize("name", LAYERS)
def test_every_naming_loads_in_both_dialects(name, tmp_path):
    from mxnet._dialect import DIALECTS, dialect

    def outputs(path):
        net = model(name)
        net.load_parameters(path)
        return net, net(mx.nd.array(INPUTS)).asnumpy()

    net, expected = outputs(RECORDED / f"rnn-{name}-1.9.params")
    mx.nd.save(tmp_path / "attributes", {f"0.{key}": p.data() for key, p in net[0]._reg_params.items()})
    for api in ("2.0", "1.9"):
        vars(dialect).update(vars(DIALECTS[api]))
        if api == "2.0":
            outputs(tmp_path / "attributes")[0].save_parameters(tmp_path / "flat")
        for path in (RECORDED / f"rnn-{name}-1.9.params", tmp_path / "attributes", tmp_path / "flat"):
            np.testing.assert_allclose(outputs(path)[1], expected, atol=1e-6)
