import multiprocessing
import os
import random
import signal
import time

import numpy as np
import pytest

import mxnet as mx
from mxnet.gluon import data
from mxnet.gluon.data import dataloader

WORKERS = {"none": {}, "processes": {"num_workers": 2}, "threads": {"num_workers": 2, "thread_pool": True}}


def computed(function, count=6):
    return data.SimpleDataset(range(count)).transform(function)


@pytest.mark.parametrize("last", ["keep", "discard", "rollover"])
def test_batches_equal_the_originals(original, last):
    columns = mx.nd.arange(10).reshape(5, 2), mx.nd.arange(5), np.arange(5), [0.5] * 5, [(1, [2, 3])] * 5
    loader = data.DataLoader(data.ArrayDataset(*columns), 3, shuffle=True, last_batch=last)
    original([[len(loader), list(loader)] for _ in range(2)])


@pytest.mark.api("2.0")
def test_batchify_functions(original):
    samples = [([1, 2], np.ones((1, 3)), [5], "a"), ([3, 4], np.ones((2, 1)), [6, 7], "b")]
    functions = data.batchify
    group = functions.Group(functions.Stack(), functions.Pad(-1, "int32", 2), functions.Pad(0), functions.AsList())
    original([group(samples), list(data.DataLoader([[1, 2.5], [3, 4.5]], 2))])


def test_append_keeps_each_shape():
    assert [x.shape for x in data.batchify.Append()([[1, 2], mx.nd.ones((3, 1))])] == [(1, 2), (1, 3, 1)]


def test_datasets_and_samplers(original):
    numbers = data.SimpleDataset(list(range(10)))
    views = [numbers.shard(3, 1), numbers.take(3), numbers.filter(lambda n: n % 4 == 0), numbers.transform(str, False)]
    views += [numbers.sample(data.RandomSampler(4)), data.ArrayDataset(numbers, numbers).transform_first(str)]
    original([[view[i] for i in range(len(view))] for view in views])
    original([list(mx.gluon.contrib.data.IntervalSampler(7, 3, rollover)) for rollover in (True, False)])


def test_a_subclass_of_array_dataset_is_asked_for_its_samples():
    class Doubled(data.ArrayDataset):
        def __getitem__(self, index):
            return super().__getitem__(index) * 2

    assert next(iter(data.DataLoader(Doubled(np.arange(3)), 3))).asnumpy().tolist() == [0, 2, 4]


@pytest.mark.parametrize("workers", WORKERS)
@pytest.mark.parametrize("numpy", [False, True])
def test_workers_keep_the_order_and_the_semantics(workers, numpy):
    mx.npx.set_np(numpy, numpy)
    loader = data.DataLoader(computed(lambda n: (n, mx.is_np_array())), 2, **WORKERS[workers])
    with mx.autograd.record():
        batches = list(loader)
    assert [numbers.asnumpy().tolist() for numbers, _ in batches] == [[0, 1], [2, 3], [4, 5]]
    assert all(isinstance(flags, mx.np.ndarray) == numpy == flags.asnumpy()[0] for _, flags in batches)


class Fussy(Exception):
    def __init__(self, row, reason):
        super().__init__(f"row {row}: {reason}")


@pytest.mark.parametrize("workers", ["processes", "threads"])
def test_an_exception_arrives_in_place_and_the_pass_goes_on(workers):
    def sample(n):
        if n == 1:
            raise Fussy(n, "torn")
        return n

    batches = iter(data.DataLoader(computed(sample, 3), 1, **WORKERS[workers]))
    assert next(batches).asscalar() == 0
    with pytest.raises(Fussy, match="row 1: torn"):
        next(batches)
    assert next(batches).asscalar() == 2


def test_a_kept_exception_keeps_no_worker():
    with pytest.raises(KeyError, match="In a worker process") as caught:
        list(data.DataLoader(computed({}.__getitem__), 1, num_workers=2))
    assert caught.value.args == (0,) and not multiprocessing.active_children()


def test_death_and_delay_are_reported():
    with pytest.raises(mx.MXNetError, match="died: it was killed by SIGKILL"):
        list(data.DataLoader(computed(lambda n: os.kill(os.getpid(), signal.SIGKILL)), 1, num_workers=2))
    with pytest.raises(multiprocessing.TimeoutError, match="timeout="):
        list(data.DataLoader(computed(lambda n: time.sleep(60)), 1, num_workers=1, timeout=0.05))
    assert not multiprocessing.active_children()


def test_leaving_early_ends_the_workers():
    loader = data.DataLoader(computed(int, 100), 1, num_workers=2)
    for _ in loader:
        assert len(multiprocessing.active_children()) == 2
        break
    assert not multiprocessing.active_children()


def test_random_streams_differ_by_worker_and_pass_and_follow_the_seed():
    draws = computed(lambda n: [random.random(), np.random.rand(), mx.nd.random.uniform().asscalar()], 2)

    def two_passes():
        mx.random.seed(5)
        return [batch.asnumpy() for _ in range(2) for batch in data.DataLoader(draws, 1, num_workers=2)]

    first = two_passes()
    assert len(np.unique(first)) == 12
    np.testing.assert_array_equal(first, two_passes())


def test_a_librarys_own_pool():
    arguments = (np.arange(4), False, False)
    with multiprocessing.get_context("fork").Pool(1, dataloader._worker_initializer, arguments) as pool:
        batches = dataloader._MultiWorkerIter(pool, dataloader.default_mp_batchify_fn, [[0, 1], [3]], pin_memory=True)
        assert [(x.asnumpy().tolist(), x.context) for x in batches] == [
            ([0, 1], mx.cpu_pinned()),
            ([3], mx.cpu_pinned()),
        ]


def test_auto_reload_serves_whole_passes():
    loader = data.DataLoader(computed(int), 4, num_workers=1, auto_reload=True)
    assert [[len(batch) for batch in loader] for _ in range(2)] == [[4, 2]] * 2
    loader.clean()
    assert not multiprocessing.active_children()


def test_samples_that_cannot_be_stacked():
    with pytest.raises(mx.MXNetError, match=r"shapes \(0,\) and \(1,\).*Pad"):
        list(data.DataLoader(computed(np.zeros), 2))
    with pytest.raises(mx.MXNetError, match="type str"):
        list(data.DataLoader(["a"], 1))


def test_the_parts_of_the_first_loader():
    keys, batches, filed = dataloader.Queue(), dataloader.SimpleQueue(), {}
    for job in [(7, [2, 0]), (None, None)]:
        keys.put(job)
    dataloader.worker_loop_v1([5, 6, 7], keys, batches, dataloader.default_batchify_fn)
    batches.put((None, None))
    dataloader.fetcher_loop_v1(batches, filed)
    ours, theirs = map(dataloader.ConnectionWrapper, multiprocessing.Pipe())
    ours.send(dataloader.reduce_np_ndarray(filed[7].as_np_ndarray()))
    rebuild, arguments = theirs.recv()
    assert rebuild(*arguments).tolist() == [7, 5] and not theirs.poll()


def own_draws(kind):
    """Return a function that draws from a new generator."""
    if kind == "torch":
        import torch

        generator = torch.Generator().manual_seed(0)
        return lambda n: torch.rand((), generator=generator, dtype=torch.float64).item()
    rng = {"RandomState": np.random.RandomState, "Generator": np.random.default_rng, "Random": random.Random}[kind](0)
    return lambda n: rng.normalvariate(0, 1) if kind == "Random" else rng.normal()


def drawn(batches):
    return [value for batch in batches for value in batch.asnumpy().tolist()]


@pytest.mark.parametrize("kind", ["RandomState", "Generator", "Random", "torch"])
def test_one_worker_goes_on_with_the_datasets_own_generator(kind):
    loader, alone = (data.DataLoader(computed(own_draws(kind), 3), 2, num_workers=count) for count in (1, 0))
    for _ in range(2):
        assert drawn(loader) == drawn(alone)
        assert drawn([next(iter(loader))]) == drawn([next(iter(alone))])


@pytest.mark.parametrize("kind", ["RandomState", "Generator", "Random", "torch"])
def test_no_worker_or_pass_repeats_anothers_draws(kind):
    def passes(**options):
        loader = data.DataLoader(computed(own_draws(kind)), 1, num_workers=2, **options)
        values = [value for _ in range(3) for value in drawn(loader)]
        loader.clean()
        return values

    assert (first := passes()) == passes()
    assert len(set(first)) == len(set(passes(auto_reload=True))) == 18


def test_a_generator_that_the_loop_uses_too_is_not_wound_back():
    draw, expected = own_draws("RandomState"), own_draws("RandomState")
    batches = iter(data.DataLoader(computed(draw), 1, num_workers=1))
    assert [draw(0), *[draw(0) for _ in batches]] == [expected(0) for _ in range(7)]


@pytest.mark.parametrize("convert", [np.array, mx.nd.array])
def test_large_batches_outlive_their_workers_and_hold_no_descriptor(convert):
    values = np.random.default_rng(0).random((6, 2**18), np.float32)
    loader = mx.gluon.data.DataLoader(mx.gluon.data.SimpleDataset(list(map(convert, values))), 2, num_workers=2)
    list(loader)
    descriptors = len(os.listdir("/dev/fd"))
    batches = list(loader)
    assert len(os.listdir("/dev/fd")) <= descriptors
    batches[0] += 1
    np.testing.assert_array_equal(
        np.concatenate([x.asnumpy() for x in batches]), values + (np.arange(6) < 2)[:, None].astype("float32")
    )
