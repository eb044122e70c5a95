import copy
import io

import numpy as np
import pytest
import torch
from blocks import Of, Traced
from torch.nn import functional

import mixtape
import mxnet as mx
from mxnet import autograd, gluon, nd
from mxnet.gluon import nn

both_ways = pytest.mark.parametrize("hybridize", [False, True])


def normal(*shape):
    return torch.tensor(np.random.default_rng(shape).normal(size=shape), dtype=torch.float32)


def cnn(hybridize=False):
    mx.random.seed(0)
    net = nn.HybridSequential()
    net.add(nn.Conv2D(2, 3), nn.BatchNorm(), nn.Activation("relu"), nn.Dense(3))
    net.initialize(mx.init.Xavier())
    net(nd.zeros((1, 1, 4, 4)))
    net.hybridize(hybridize)
    return net


def assert_close(found, expected, tolerance=1e-5):
    found, expected = (x.detach() if isinstance(x, torch.Tensor) else x.asnumpy() for x in (found, expected))
    np.testing.assert_allclose(found, expected, atol=tolerance)


@both_ways
def test_a_pytorch_optimizer_trains_the_block_as_a_trainer_would(hybridize):
    x, net, twin = normal(5, 1, 4, 4), cnn(hybridize), cnn()
    module = mixtape.to_torch(net)
    net(nd.array(x))  # a hybridized block now holds prepared weights, which must not go stale
    optimizer = torch.optim.SGD(module.parameters(), 0.1, momentum=0.9)
    trainer = gluon.Trainer(twin.collect_params(), "sgd", {"learning_rate": 0.1, "momentum": 0.9})
    for _ in range(3):
        optimizer.zero_grad()
        module(x).square().mean().backward()
        optimizer.step()
        with autograd.record():
            loss = twin(nd.array(x)).square().mean()
        loss.backward()
        trainer.step(1)
        assert_close(net(nd.array(x)), twin(nd.array(x)))
        with torch.inference_mode():
            assert_close(module.eval()(x), twin(nd.array(x)))
        module.train()
    assert_close(net[1].running_var.data(), twin[1].running_var.data())


def test_names_buffers_and_sharing_both_ways():
    net = cnn()
    module = mixtape.to_torch(net)
    assert list(dict(module.named_parameters())) == ["0.weight", "0.bias", "1.gamma", "1.beta", "3.weight", "3.bias"]
    assert list(dict(module.named_buffers())) == ["1.running_mean", "1.running_var"]
    net[3].bias.set_data(nd.array([1, 2, 3]))
    assert module.state_dict()["3.bias"].tolist() == [1, 2, 3]
    module.load_state_dict({name: torch.ones_like(value) for name, value in module.state_dict().items()})
    assert (net[0].weight.data().asnumpy() == 1).all()


def test_the_block_still_trains_in_gluon_and_the_module_follows():
    net, x = cnn(True), normal(2, 1, 4, 4)
    module = mixtape.to_torch(net).eval()
    before = module(x)
    with autograd.record():
        y = net(nd.array(x))
    y.backward()
    gluon.Trainer(net.collect_params(), "adam", {"learning_rate": 0.1}).step(1)
    assert_close(module(x), net(nd.array(x)))
    assert not torch.allclose(module(x), before)


def test_a_tied_weight_is_one_parameter():
    first = nn.Dense(2, in_units=2, use_bias=False)
    net = nn.Sequential()
    net.add(first, nn.Dense(2, in_units=2, use_bias=False, params=first.params))
    net.initialize()
    module, x = mixtape.to_torch(net), normal(3, 2)
    (weight,) = module.parameters()
    assert_close(*[torch.autograd.grad(y.sum(), weight)[0] for y in (module(x), x @ weight.T @ weight.T)])


class Softplus(mx.operator.CustomOp):
    def forward(self, is_train, req, in_data, out_data, aux):
        self.assign(out_data[0], req[0], np.log1p(np.exp(in_data[0].asnumpy())))

    def backward(self, req, out_grad, in_data, out_data, in_grad, aux):
        self.assign(in_grad[0], req[0], out_grad[0] * in_data[0].sigmoid())


@mx.operator.register("softplus_for_torch")
class SoftplusProp(mx.operator.CustomOpProp):
    def create_operator(self, ctx, shapes, dtypes):
        return Softplus()


class Reverse(autograd.Function):
    def forward(self, x):
        return x

    def backward(self, grad):
        return -grad


@both_ways
def test_python_operators_keep_their_gradients(hybridize):
    net = Traced(lambda block, F, x: Reverse()(F.Custom(x, op_type="softplus_for_torch")))
    net.hybridize(hybridize)
    module = mixtape.to_torch(net)
    for _ in range(2):
        x = normal(2, 3).requires_grad_()
        (y := module(x * 2)).sum().backward()
        assert_close(y, functional.softplus(x * 2))
        assert_close(x.grad, -2 * (x * 2).sigmoid())


@both_ways
def test_nested_arguments_and_second_derivatives(hybridize):
    layer = gluon.rnn.GRU(2, input_size=3)
    layer.initialize(mx.init.Xavier())
    layer.hybridize(hybridize)
    module, x, state = mixtape.to_torch(layer).double(), normal(2, 1, 3).double(), normal(1, 1, 2).double()
    output, (last,) = module(x, [state])
    assert output.dtype is torch.float64 and torch.equal(output[-1], last[0])
    assert torch.autograd.gradgradcheck(lambda x: module(x, [state])[0], [x.requires_grad_()], fast_mode=True)
    assert layer(nd.zeros((2, 1, 3))).dtype == np.float32


def test_sparse_gradients_reach_a_sparse_optimizer():
    table = nn.Embedding(9, 2, sparse_grad=True)
    table.initialize(mx.init.Zero())
    module = mixtape.to_torch(table)
    module(torch.tensor([4, 7, 4])).sum().backward()
    torch.optim.SparseAdam(module.parameters(), 1.0).step()
    assert_close(table.weight.data()[:, 0], -torch.eye(9)[[4, 7]].sum(0))


def test_numpy_blocks():
    class Scaled(gluon.HybridBlock):
        def forward(self, x):
            return {"sum": mx.np.sum(self.dense(x)), "input": x}

    mx.npx.set_np()
    net = Scaled()
    net.dense = nn.Dense(2, in_units=3)
    net.initialize()
    x = normal(4, 3).T.contiguous().T  # not contiguous
    found = mixtape.to_torch(net)(x)
    assert found["sum"].shape == () and torch.equal(found["input"], x)
    assert_close(found["sum"], net(mx.np.array(x.numpy()))["sum"])


@both_ways
def test_copies_are_independent(hybridize):
    module, x, file = mixtape.to_torch(cnn(hybridize)).eval(), normal(2, 1, 4, 4), io.BytesIO()
    expected = module(x).detach().clone()
    torch.save(module, file)
    twins = copy.deepcopy(module), torch.load(io.BytesIO(file.getvalue()), weights_only=False)
    torch.nn.init.zeros_(next(module.parameters()))
    for twin in twins:
        assert_close(twin(x), expected)
    assert not torch.allclose(module(x), expected)


def test_functional_call_and_freezing():
    module, x = mixtape.to_torch(cnn()).eval(), normal(2, 1, 4, 4)
    assert_close(torch.func.functional_call(module, {"3.bias": torch.ones(3)}, x), module(x) + 1)
    assert not module.requires_grad_(False)(x).requires_grad


def test_a_checkpoint_in_each_form_gives_the_true_gradient(tmp_path):
    weight, x = normal(3, 4), normal(2, 4).requires_grad_()
    sym = mx.sym.SoftmaxOutput(mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=3, no_bias=True, name="fc"))
    prefix, values = str(tmp_path / "net"), {"fc_weight": nd.array(weight)}
    mx.model.save_checkpoint(prefix, 2, sym, {"fc_weight": nd.zeros((3, 4))}, {})
    mx.model.save_checkpoint(prefix, 10, sym, values, {})
    expected = (x @ weight.T).softmax(1)
    (slope,) = torch.autograd.grad(expected[0, 0], x)
    for model in ((sym, values, {}), prefix, tmp_path / "net-symbol.json", f"{prefix}-0010.params"):
        module = mixtape.to_torch(model)
        assert list(module.state_dict()) == ["fc_weight"]
        assert_close(module(x), expected)
        assert_close(torch.autograd.grad(module(x)[0, 0], x)[0], slope)
    assert_close(mixtape.to_torch(prefix, epoch=2)(x), torch.full((2, 3), 1 / 3))


def test_an_export_keeps_its_inputs_in_order_and_its_statistics_as_buffers(tmp_path):
    net = Of(lambda block, F, a, b: block.norm(b - a * 2), norm=nn.BatchNorm())
    net.initialize()
    net.hybridize()
    a, b = normal(2, 3), normal(2, 3).exp()
    expected = net(nd.array(a), nd.array(b))
    module = mixtape.to_torch(net.export(tmp_path / "net")).eval()
    assert_close(module(a, b), expected)
    assert_close(mixtape.to_torch(tmp_path / "net", input_names=["data1", "data0"]).eval()(b, a), expected)
    assert len(list(module.buffers())) == len(list(module.parameters())) == 2


def test_mistakes_are_named(tmp_path):
    waiting, sparse = nn.Dense(2), gluon.contrib.nn.SparseEmbedding(3, 2)
    waiting.initialize()
    sparse.initialize()
    nd.save(str(tmp_path / "alone.params"), {"weight": nd.ones(1)})
    for arguments, message in [
        ([torch.nn.ReLU()], "takes a Block, a checkpoint or the path of one, not ReLU"),
        ([nn.Dense(2, in_units=1)], "not been initialized"),
        ([waiting], "deferred"),
        ([sparse], "stored as row_sparse"),
        ([cnn(), 3], "epoch is only for"),
        ([tmp_path / "net-0001.params", 2], "not of epoch 2"),
        ([tmp_path / "alone.params"], r"pass \(symbol file, params file\)"),
        ([tmp_path / "absent"], "absent-symbol.json"),
    ]:
        with pytest.raises((mx.MXNetError, RuntimeError), match=message):
            mixtape.to_torch(*arguments)


def recurrent():
    net = Of(lambda net, F, x: F.np.concatenate([net.gru(x).as_np_ndarray()] * 2, 2), gru=gluon.rnn.GRU(3))
    net.initialize()
    net(nd.ones((4, 2, 5)))
    return net


def with_constants():
    return Traced(lambda _, F, x: F.stop_gradient(x.reshape((x.shape[0], -1))) * F.array([[2]]))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("make", "traced", "other"),
    [
        (cnn, (2, 1, 4, 4), (3, 1, 4, 4)),
        (lambda: cnn(hybridize=True), (2, 1, 4, 4), (3, 1, 4, 4)),
        (recurrent, (4, 2, 5), (6, 3, 5)),
        (with_constants, (2, 3, 2), (3, 2, 2)),
    ],
)
def test_a_module_that_pytorch_traces_follows_its_input_and_its_weights(make, traced, other):
    module = mixtape.to_torch(make()).eval()
    script = torch.jit.trace(module, normal(*traced))
    for tensor in module.state_dict().values():
        tensor += 0.25
    assert_close(script(normal(*other)), module(normal(*other)))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda _, F, x: x if x.sum() > 0 else -x, "reads an array's values"),
        (lambda _, F, x: F.contrib.bipartite_matching(x, threshold=0.0)[0], "bipartite_matching"),
    ],
)
def test_what_a_trace_would_freeze_is_refused(function, cause):
    with pytest.raises(mx.MXNetError, match=cause):
        torch.jit.trace(mixtape.to_torch(Of(function)), normal(2, 6))
