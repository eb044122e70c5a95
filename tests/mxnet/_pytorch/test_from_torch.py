import copy
import subprocess
import sys

import numpy as np
import pytest
import torch

import mixtape
import mxnet as mx
from mxnet import autograd, gluon, nd
from mxnet.gluon import nn

X = torch.tensor(np.random.default_rng(0).normal(size=(6, 3)), dtype=torch.float32)


def mlp():
    layers = torch.nn.Linear(3, 4), torch.nn.BatchNorm1d(4), torch.nn.ReLU(inplace=True), torch.nn.Linear(4, 2)
    return torch.nn.Sequential(*layers)


def step(net, trainer, contexts=(mx.cpu(),)):
    with autograd.record():
        losses = [net(part).square().sum() for part in gluon.utils.split_and_load(nd.array(X), contexts)]
    autograd.backward(losses)
    trainer.step(1)


def test_a_trainer_trains_the_module_as_a_pytorch_optimizer_would():
    module = mlp()
    twin, block = copy.deepcopy(module), mixtape.from_torch(module.eval())
    trainer = gluon.Trainer(block.collect_params(), "sgd", {"learning_rate": 0.05})
    for _ in range(3):
        step(block, trainer)
        twin.zero_grad()
        twin(X).square().sum().backward()
        for param in twin.parameters():
            param.data -= 0.05 * param.grad
    torch.testing.assert_close(module.state_dict(), twin.state_dict())
    np.testing.assert_allclose(block(nd.array(X)).asnumpy(), twin.eval()(X).detach(), atol=1e-5)
    assert not module.training and module[1].num_batches_tracked == 3


def test_inside_a_hybridized_block_it_runs_eagerly_and_passes_gradients():
    module = torch.nn.Sequential(torch.nn.ReLU(inplace=True), torch.nn.Linear(3, 2))
    before, net = module[1].weight.detach().clone(), nn.HybridSequential()
    net.add(nn.Dense(3, use_bias=False), mixtape.from_torch(module), nn.Dense(1, use_bias=False))
    net.initialize(mx.init.One())
    net.hybridize()
    x, source = nd.array(X), X.clone().requires_grad_()
    x.attach_grad()
    with pytest.warns(mixtape.EagerFallbackWarning, match="PyTorch module Sequential"), autograd.record():
        y = net(x)
    y.backward()
    module(source @ torch.ones(3, 3)).sum().backward()
    np.testing.assert_allclose(x.grad.asnumpy(), source.grad, atol=1e-6)
    assert torch.equal(module[1].weight, before) and source.grad.any()


def test_several_contexts_train_like_one():
    module, contexts = torch.nn.Linear(3, 2), [mx.cpu(0), mx.cpu(1)]
    twin = copy.deepcopy(module)
    for each, where in ((module, contexts), (twin, contexts[:1])):
        block = mixtape.from_torch(each)
        block.initialize(ctx=where)
        step(block, gluon.Trainer(block.collect_params(), "sgd"), where)
    torch.testing.assert_close(module.state_dict(), twin.state_dict())


def test_loading_casting_and_copying_keep_the_module_in_step(tmp_path):
    source, module = mlp(), mlp()
    mixtape.from_torch(source).save_parameters(tmp_path / "net.params")
    assert nd.load(tmp_path / "net.params").keys() == source.state_dict().keys()
    block = mixtape.from_torch(module)
    block.load_parameters(tmp_path / "net.params")
    torch.testing.assert_close(module.state_dict(), source.state_dict())
    twin = copy.deepcopy(block)
    step(twin, gluon.Trainer(twin.collect_params(), "sgd"))
    np.testing.assert_allclose(twin(nd.array(X)).asnumpy(), twin.module.eval()(X).detach(), atol=1e-6)
    block.cast("float64")
    torch.testing.assert_close(module.state_dict(), source.double().state_dict())


def test_nested_results_keywords_and_tied_weights():
    attention = mixtape.from_torch(torch.nn.MultiheadAttention(3, 1))
    output, nothing = attention(*[mx.np.array(X.numpy())] * 3, need_weights=False)
    assert nothing is None and isinstance(output, mx.np.ndarray)
    np.testing.assert_allclose(output.asnumpy(), attention.module(X, X, X)[0].detach(), atol=1e-6)

    module = torch.nn.Sequential(torch.nn.Linear(3, 3, bias=False), torch.nn.Linear(3, 3, bias=False))
    module[1].weight = module[0].weight
    block = mixtape.from_torch(module)
    (weight,) = block.collect_params().values()
    with autograd.record():
        y = block(nd.array(X))
    y.backward()
    np.testing.assert_allclose(weight.grad().asnumpy(), torch.autograd.grad(module(X).sum(), module[0].weight)[0])


def test_a_recurrent_module_and_a_sparse_embedding_train():
    class Tagger(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.table, self.lstm = torch.nn.Embedding(5, 2, sparse=True), torch.nn.LSTM(2, 2)

        def forward(self, words):
            return self.lstm(self.table(words))[0]

    block, words = mixtape.from_torch(Tagger()), [1, 3, 1]
    for _ in range(2):
        with autograd.record():
            y = block(nd.array(words, dtype="int64"))
        y.backward()
    block.module(torch.tensor(words)).sum().backward()
    for ours, theirs in zip(block.collect_params().values(), block.module.parameters(), strict=True):
        np.testing.assert_allclose(ours.grad().asnumpy(), theirs.grad.to_dense(), atol=1e-6)


def test_there_and_back():
    module = mlp().eval()
    again = mixtape.to_torch(mixtape.from_torch(module)).eval()
    assert again.state_dict().keys() == module.state_dict().keys()
    torch.testing.assert_close(*[torch.autograd.grad(m(X).sum(), list(m.parameters())) for m in (module, again)])


def test_mistakes_are_named(tmp_path):
    block = mixtape.from_torch(mlp())
    for action, message in [
        (lambda: mixtape.from_torch(nn.Dense(1)), "takes a torch.nn.Module, not Dense"),
        (lambda: mixtape.from_torch(torch.nn.LazyLinear(1)), "call a lazy module once"),
        (lambda: block(nd.ones((2, 7))), "(?s)PyTorch module Sequential.*shapes cannot be multiplied"),
        (lambda: (block.hybridize(), block(nd.array(X)), block.export(tmp_path / "net")), "PyTorch module Sequential"),
    ]:
        with pytest.raises(mx.MXNetError, match=message):
            action()


def test_the_engine_loads_no_front_end_until_one_of_the_two_is_asked_for():
    check = "import sys, mixtape.ops; assert 'mxnet' not in sys.modules; from mixtape import *; to_torch, from_torch"
    subprocess.run([sys.executable, "-c", check], check=True, timeout=120)
