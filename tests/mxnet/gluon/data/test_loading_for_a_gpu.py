"""A DataLoader beside a GPU that is already in use."""

import gc

import numpy as np
import pytest
import torch

import mxnet as mx
from mxnet import gluon, nd
from mxnet.gluon.data import ArrayDataset, DataLoader

pytestmark = [pytest.mark.gpu, pytest.mark.skipif(not torch.cuda.device_count(), reason="there is no CUDA")]
VALUES = np.arange(24, dtype="float32").reshape(6, 4)


@pytest.fixture(autouse=True)
def started():
    nd.ones(1, mx.gpu()).wait_to_read()


@pytest.mark.parametrize("workers", [{}, {"num_workers": 2}, {"num_workers": 1, "thread_pool": True}], ids=str)
@pytest.mark.parametrize("pin", [False, True])
def test_batches_are_copied_while_the_gpu_computes(workers, pin, simulator):
    contexts, totals = [mx.gpu(0), mx.gpu(1)], [0, 0]
    with simulator.watch() as seen:
        for batch in DataLoader(ArrayDataset(VALUES), 2, pin_memory=pin, **workers):
            totals = [total + part for total, part in zip(totals, gluon.utils.split_and_load(batch, contexts))]
    assert not seen.waits and seen.uploads == {"pinned" if pin else "pageable": 6}
    assert [total.asnumpy().tolist() for total in totals] == VALUES.reshape(3, 2, 1, 4).sum(0).tolist()


def test_a_modules_batches_are_too(simulator):
    module = mx.mod.Module(
        mx.sym.SoftmaxOutput(mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=2), name="softmax"), context=mx.gpu()
    )
    batches = mx.io.NDArrayIter(VALUES, np.zeros(6), 2)
    module.fit(batches, num_epoch=1)
    with simulator.watch() as seen:
        for batch in batches:
            module.forward_backward(batch)
            module.update()
    assert not seen.waits and seen.uploads.total() == 6


def test_the_source_of_a_copy_may_change_at_once():
    source = nd.ones(2**20, mx.cpu_pinned())
    copy = source.as_in_context(mx.gpu())
    source[:] = 0
    assert copy.min().asscalar() == 1


@pytest.mark.parametrize("home", [mx.gpu(), mx.cpu_pinned()], ids=["on the device", "pinned"])
def test_a_dataset_that_a_fork_cannot_read_gets_threads(home):
    seen = []
    dataset = ArrayDataset(nd.array(VALUES, home), np.arange(6)).transform_first(lambda x: seen.append(1) or x * 2)
    batches = [x.asnumpy() for x, _ in DataLoader(dataset.take(4), 2, num_workers=2)]
    assert np.concatenate(batches).tolist() == (VALUES[:4] * 2).tolist() and len(seen) == 4


def test_workers_keep_away_from_cuda():
    def transform(row):
        mx.random.seed(1)
        nd.waitall()
        return nd.array(row, mx.cpu_pinned()) + (gc.get_freeze_count() > 0)

    with mx.gpu():
        batches = list(DataLoader(ArrayDataset(VALUES).transform(transform), 6, num_workers=1))
    assert batches[0].asnumpy().tolist() == (VALUES + 1).tolist()


def test_a_worker_that_asks_for_the_gpu_is_told_what_to_do():
    dataset = ArrayDataset(VALUES).transform(lambda row: nd.array(row, mx.gpu()))
    with pytest.raises(mx.MXNetError, match=r"forked after CUDA started.*thread_pool=True"):
        list(DataLoader(dataset, 2, num_workers=1))
    assert len(list(DataLoader(dataset, 2, num_workers=1, thread_pool=True))) == 3
