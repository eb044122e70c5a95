import pytest

import mxnet as mx
from mxnet import gluon

APIS = [pytest.param(api, marks=pytest.mark.api(api)) for api in ("1.9", "2.0")]


def test_parameters_take_their_variables_settings():
    data = mx.sym.var("data")
    frozen = mx.sym.var("frozen", shape=(1,), lr_mult=0, init=mx.init.Constant(2))
    spared = mx.sym.var("spared", shape=(1,), wd_mult=0, init="ones")
    with mx.AttrScope(lr_mult="0.5"):
        slow = mx.sym.var("slow", shape=(1,))
    block = gluon.SymbolBlock(data * frozen + spared + slow, data)
    block.initialize(mx.init.Constant(4))
    trainer = gluon.Trainer(block.collect_params(), "sgd", {"learning_rate": 0.5, "wd": 1})
    with mx.autograd.record():
        block(mx.nd.ones(1)).backward()
    trainer.step(1)
    values = {name: param.data().asscalar() for name, param in block.collect_params().items()}
    assert values == {"frozen": 2, "spared": 0.5, "slow": 2.75}


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("late", [False, True])
def test_settings_survive_export_and_imports(api, late, tmp_path):
    block, x = gluon.nn.Dense(1, in_units=2), (mx.np if api == "2.0" else mx.nd).ones((1, 2))
    block.initialize()
    block.hybridize()
    if late:
        block(x)
    block.weight.lr_mult, block.bias.wd_mult = 0, 0.5
    for _ in range(2):
        block(x)
        block.export(tmp_path / "net")
        block = gluon.SymbolBlock.imports(tmp_path / "net-symbol.json", "data", tmp_path / "net-0000.params")
        assert [(p.lr_mult, p.wd_mult) for p in block.collect_params().values()] == [(0, 1), (1, 0.5)]
