from itertools import product

import numpy as np
import pytest
import torch

import mxnet as mx
from mixtape.kernels.updates import step


@pytest.mark.parametrize("dtype", ["float32", "float64", "float16", "bfloat16"])
@pytest.mark.parametrize("shape", [(9,), (9, 2), (9, 2, 3)])
@pytest.mark.parametrize("rows", [[], [0, 3, 4, 7, 8]])
def test_a_lazy_update_is_the_dense_one_on_its_rows(dtype, shape, rows, ctx, monkeypatch):
    monkeypatch.setattr(step, "_CHUNK_BYTES", 16)
    start, grad = np.random.standard_normal((2, *shape))
    grad[np.setdiff1d(range(9), rows)] = 0
    results = []
    for stype in ("default", "row_sparse"):
        weight = mx.nd.array(start, dtype=dtype)
        updater = mx.optimizer.get_updater(mx.optimizer.Adam(0.5, wd=0.1, multi_precision=True))
        for _ in range(2):
            updater(0, mx.nd.array(grad, dtype=dtype).tostype(stype), weight)
        results.append(weight.asnumpy())
    expected = mx.nd.array(start, dtype=dtype).asnumpy()
    expected[rows] = results[0][rows]
    np.testing.assert_allclose(results[1], expected, rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize(
    "stype, name",
    [*product(["default", "row_sparse"], ["sgd", "adam", "adagrad", "nag", "lbsgd"]), ("row_sparse", "ftrl")],
)
def test_a_lazy_step_allocates_nothing_as_large_as_the_weight(name, stype):
    weight = mx.nd.ones((10_000, 4)).tostype(stype)
    grad = mx.nd.sparse.row_sparse_array((np.ones((2, 4), "float32"), [5, 9]), shape=weight.shape)
    updater = mx.optimizer.get_updater(mx.optimizer.create(name, wd=0.1))
    updater(0, grad, weight)
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU], profile_memory=True) as profile:
        updater(0, grad, weight)
    assert 0 < max(event.cpu_memory_usage for event in profile.events()) < 10_000


def test_the_tape_sees_updates_of_a_row_sparse_parameter():
    results = []
    for stype in ("default", "row_sparse"):
        param = mx.gluon.Parameter("weight", shape=(3, 2), stype=stype, grad_stype="row_sparse")
        param.initialize(mx.init.Constant(np.array([[0, 0], [1, 2], [3, 4]])))
        trainer, rows = mx.gluon.Trainer([param], "adam", {"learning_rate": 0.3}), mx.nd.array([0, 2])
        for _ in range(3):
            with mx.autograd.record():
                weight = param.data() if stype == "default" else param.row_sparse_data(rows)
                loss = (mx.nd.Embedding(rows, weight, 3, 2, sparse_grad=True) - 1).square()
            loss.backward()
            trainer.step(1)
        results.append(param._reduce().asnumpy())
    np.testing.assert_allclose(*results, rtol=1e-6)
