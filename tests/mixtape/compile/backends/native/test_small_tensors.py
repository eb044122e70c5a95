import gc
import pickle
import sys

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

import mxnet as mx
from mixtape.compile.backends.native.small_tensors import compiled
from mixtape.core import small

ARITHMETIC = {"broadcast_add": torch.add, "broadcast_sub": torch.sub, "broadcast_mul": torch.mul}
ARITHMETIC |= {"broadcast_div": torch.div}
SHAPES = [(), (1,), (7,), (16,), (3, 1, 11), (2,) * 8, (8192,)]


@pytest.fixture(autouse=True)
def hot(monkeypatch):
    for name, function in compiled().items():
        monkeypatch.setattr(small, name, function)


def assert_same(found, wanted):
    assert (found.shape, found.stride(), found.dtype) == (wanted.shape, wanted.stride(), wanted.dtype)
    np.testing.assert_array_equal(found.numpy(), wanted.numpy())


@pytest.mark.parametrize("shape", SHAPES)
def test_arithmetic_equals_pytorchs_in_every_bit(shape):
    a, b, number = torch.randn(shape), torch.randn(shape), torch.randn(())
    for name, function in ARITHMETIC.items():
        for lhs, rhs in ((a, b), (a, a), (a, number), (number, b)):
            assert_same(small.compute(name, lhs, rhs), function(lhs, rhs))
        target = a.clone()
        assert small.update(name, target, b) is target
        assert target._version == 1
        assert_same(target, function(a, b))
    assert_same(small.filled(a.shape, 0.3), torch.full(shape, 0.3))


@pytest.mark.parametrize("name", ["relu", "abs", "negative", "square", "exp", "log", "sqrt", "tanh", "sin", "erf"])
def test_functions_do_not_change_when_they_get_hot(name, monkeypatch):
    arrays = [mx.nd.random.normal(scale=5, shape=size) for size in (1, 5, 33, 8192)]
    found = [getattr(mx.nd, name)(x) for x in arrays]
    monkeypatch.setattr(small, "compute", lambda *_: None)
    for x, result in zip(arrays, found):
        assert_same(result._tensor, getattr(mx.nd, name)(x)._tensor)


@pytest.mark.parametrize(
    ("lhs", "rhs"),
    [
        (torch.ones(2, 3), torch.ones(3)),
        (torch.ones(2, 3), torch.ones(3, 2)),
        (torch.ones(2, 3), torch.ones(3, 2).t()),
        (torch.ones(3), torch.ones(1).expand(3)),
        (torch.ones(3), torch.ones(3, dtype=torch.float64)),
        (torch.ones(3), torch.ones(3, dtype=torch.int32)),
        (torch.ones(3), torch.ones(3, device="meta")),
        (torch.ones(3), torch.ones(3).to_sparse()),
        (torch.ones(3), torch.nn.Parameter(torch.ones(3))),
        (torch.ones(3), 1.0),
        (torch.ones(0), torch.ones(0)),
        (torch.ones(8193), torch.ones(8193)),
        (torch.ones((1,) * 9), torch.ones((1,) * 9)),
    ],
)
def test_what_does_not_suit_is_declined(lhs, rhs):
    for function in (small.compute, small.update):
        assert function("broadcast_mul", lhs, rhs) is None
        assert function("broadcast_mul", rhs, lhs) is None


def test_other_calls_are_declined():
    x = torch.arange(4.0)
    assert small.compute("gamma", x, x) is small.compute("copy", x) is None
    assert small.update("copy", x[1:], x[:-1]) is small.update("copy", torch.ones(()), x) is None
    for shape in ([2], (-2, -3), (2**62, 4), (2**70,), (0,), ("2",), (1,) * 9):
        assert small.filled(shape, 0.0) is None


def test_whatever_follows_pytorchs_calls_sees_them():
    class Watcher(TorchDispatchMode):
        def __torch_dispatch__(self, func, types, args=(), kwargs=None):
            seen.append(func.__name__)
            return func(*args, **kwargs or {})

    seen, x = [], mx.nd.ones(3)
    with Watcher():
        x * x
    assert seen == ["mul.Tensor"]


def test_results_are_ordinary_tensors_and_nothing_leaks():
    x = torch.arange(6.0)[2:]
    before = sys.getrefcount(x), sys.getrefcount(torch.Tensor)
    for _ in range(100):
        small.update("copy", small.compute("broadcast_add", x, x), x)
    assert (sys.getrefcount(x), sys.getrefcount(torch.Tensor)) == before
    view = small.compute("broadcast_add", x, x)[1:].numpy()
    gc.collect(0)
    assert view.tolist() == [6, 8, 10]
    assert pickle.loads(pickle.dumps(small.compute("square", x, x).share_memory_())).tolist() == [4, 9, 16, 25]


def test_a_weight_that_is_updated_natively_is_prepared_anew():
    net, x = mx.gluon.nn.Dense(1, in_units=2, use_bias=False), mx.nd.ones((1, 2))
    net.initialize(mx.init.One())
    net.hybridize()
    weight = net.weight.data()
    for wanted in (2, 4, 6):
        assert net(x).asscalar() == wanted
        weight += 1


def test_compiling_waits_for_a_count_of_calls(monkeypatch):
    native = {}
    monkeypatch.setattr(small, "compiler", lambda: native.setdefault("asked", {}))
    monkeypatch.setattr(small, "_calls", small._HOT_CALLS - 2)
    small._count()
    assert not native
    small._count()
    assert native
