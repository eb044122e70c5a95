"""A whole step, from a CSR batch to a lazy update."""

import tracemalloc
from itertools import product

import numpy as np
import pytest
import torch
from torch.profiler import ProfilerActivity, profile

import mxnet as mx
from mixtape.kernels.sparse.pattern import read_rows
from mxnet import gluon

COLUMNS, WIDTH = 200_000, 4


def make_step(stype, optimizer):
    batch = mx.test_utils.rand_ndarray((8, COLUMNS), "csr", density=5 / COLUMNS)
    weight = gluon.Parameter("weight", shape=(COLUMNS, WIDTH), init="ones", stype=stype, grad_stype="row_sparse")
    weight.initialize()
    trainer = gluon.Trainer([weight], optimizer, {"wd": 0.1})

    def rows(numbers):
        return weight.data() if stype == "default" else weight.row_sparse_data(numbers)

    def step():
        with mx.autograd.record():
            loss = mx.nd.dot(batch, rows(batch.indices)).square().mean()
        loss.backward()
        gluon.utils.clip_global_norm([weight.grad()], 1)
        trainer.step(1)

    return step, batch, lambda: rows(mx.nd.arange(COLUMNS)).asnumpy()


@pytest.mark.parametrize(
    "stype, optimizer", [*product(["default", "row_sparse"], ["sgd", "adam", "adagrad"]), ("row_sparse", "ftrl")]
)
def test_a_step_changes_the_batchs_rows_and_allocates_less_than_a_byte_a_column(stype, optimizer):
    step, batch, values = make_step(stype, optimizer)
    step()  # makes the optimizer's state
    with profile(activities=[ProfilerActivity.CPU], profile_memory=True, acc_events=True) as profiler:
        tracemalloc.start()  # sees NumPy's memory, as the profiler sees PyTorch's
        try:
            step()
            numpy_peak = tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
    assert 0 < max(event.cpu_memory_usage for event in profiler.events()) < COLUMNS
    assert numpy_peak < COLUMNS
    assert np.flatnonzero((values() != 1).any(axis=1)).tolist() == np.unique(batch.indices.asnumpy()).tolist()


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float64])
@pytest.mark.parametrize("shape", [(5,), (5, 1), (5, 2, 3), (5, 0)])
@pytest.mark.parametrize("rows", [[], [3], [0, 2, 4]])
def test_rows_are_read_as_they_are_by_indexing(dtype, shape, rows):
    table, rows = torch.randn(shape).to(dtype), torch.tensor(rows, dtype=torch.int64)
    assert torch.equal(read_rows(table, rows), table[rows])
