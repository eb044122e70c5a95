"""Each optimizer's rule as one native pass, against the same rule on PyTorch's kernels."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import mxnet as mx
from mixtape.compile.backends.native import llvm, tables, updates
from mxnet import nd

SHAPES = [(7, 21), (3,), (64,), (600, 70)]
ELEMENTWISE = [
    "sgd",
    "nag",
    "signum",
    "adam",
    "adamw",
    "adabelief",
    "adamax",
    "nadam",
    "adagrad",
    "adadelta",
    "rmsprop",
    "ftml",
    "dcasgd",
]


def trained(name, settings, dtype, stype):
    rng = np.random.RandomState(0)
    mx.random.seed(0)
    momentum = {"momentum": 0.9} if name in ("sgd", "nag", "dcasgd") else {}
    updater = mx.optimizer.get_updater(mx.optimizer.create(name, learning_rate=0.01, **momentum, **settings))
    weights = [nd.array(rng.standard_normal(shape), dtype=dtype) for shape in SHAPES]
    for step in range(4):
        updater.optimizer.lr = 0.01 / (1 + step)
        grads = [(rng.standard_normal(shape).T * (rng.rand(shape[0]) < 0.6)).T for shape in SHAPES]
        updater(list(range(len(SHAPES))), [nd.array(grad, dtype=dtype).tostype(stype) for grad in grads], weights)
    return [weight.asnumpy() for weight in weights]


@pytest.mark.parametrize("name", [*ELEMENTWISE, "lamb", "ftrl", "sgld", "lars"])
@pytest.mark.parametrize(
    ("settings", "dtype", "stype"),
    [
        ({}, "float32", "default"),
        ({"wd": 0.1, "rescale_grad": 0.5, "clip_gradient": 0.7}, "float64", "default"),
        ({"wd": 0.1}, "float32", "row_sparse"),
    ],
)
def test_a_fused_update_equals_the_rule(name, settings, dtype, stype, monkeypatch):
    expected, runs, run = trained(name, settings, dtype, stype), [], tables.run
    monkeypatch.setattr(updates, "_HOT_ELEMENTS", 0)
    monkeypatch.setattr(tables, "run", lambda *arguments: runs.append(run(*arguments)))
    tolerance = 1e-4 if dtype == "float32" else 1e-10
    for ours, plain in zip(trained(name, settings, dtype, stype), expected):
        assert_allclose(ours, plain, rtol=tolerance, atol=tolerance)
    assert stype != "default" or name == "lars" or bool(runs) == (name in ELEMENTWISE)


def test_an_average_that_decays_ends_at_zero_and_other_arithmetic_keeps_its_subnormals(monkeypatch):
    monkeypatch.setattr(updates, "_HOT_ELEMENTS", 0)
    optimizer, weight = mx.optimizer.SGD(momentum=0.5), nd.ones(70)
    velocity = nd.full(70, 2e-38)
    optimizer.update(0, weight, nd.zeros(70), velocity)
    assert velocity.asnumpy().any() != llvm.processor().is_x86
    assert (nd.full(70, 2e-38) * 0.5).asnumpy().all()


def test_checks_are_remembered_for_the_very_tensors_and_only_while_they_live(monkeypatch):
    monkeypatch.setattr(updates, "_HOT_ELEMENTS", 0)
    monkeypatch.setattr(updates, "_checked", {})
    optimizer, weight, grad = mx.optimizer.SGD(learning_rate=1), nd.ones(70), nd.ones(70)
    for rate, wd, expected in ((1, 0, 0), (2, 0, -2), (1, 0.5, -2)):  # the last is another kernel
        optimizer.set_learning_rate(rate)
        optimizer.wd, version = wd, weight._tensor._version
        optimizer.update(0, weight, grad, None)
        assert weight.asnumpy().tolist() == [expected] * 70 and weight._tensor._version > version
    assert len(updates._checked) == 1
    with pytest.raises(mx.MXNetError, match="has a gradient of shape"):
        optimizer.update(0, weight, nd.ones(3), None)
    del grad
    assert not updates._checked
