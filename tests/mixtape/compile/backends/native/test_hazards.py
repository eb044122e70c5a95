"""What native code could get wrong beside its arithmetic: branches not taken, outliers, signals, threads and memory."""

import ctypes
import gc
import itertools
import operator
import os
import signal
from functools import partial

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

from mixtape.compile.backends.native import arenas, leases, tables
from mixtape.compile.backends.native.executable import Executable
from mixtape.compile.backends.native.instructions import Buffer, Layout
from mixtape.compile.backends.native.lowering import Lowering
from mixtape.core.array import expose
from mxnet import autograd, gluon, nd


def hybridized(function):
    net = gluon.nn.HybridLambda(function)
    net.hybridize()
    return net


def unit(F, x):
    length = F.sqrt(F.sum(x * x))
    return F.contrib.cond(length > 0, lambda: F.broadcast_div(x, length), lambda: x * 1)


def shrunk(F, x):
    length = F.sqrt(F.sum(x * x))
    return F.contrib.while_loop(lambda y: F.max(y) > 1, lambda y: ([], [F.broadcast_div(y, length + 1)]), [x * 1], 5)[1]


@pytest.mark.parametrize("function", [unit, shrunk])
def test_what_did_not_run_sends_no_gradient(function, native):
    net, x = hybridized(function), nd.zeros(3)
    x.attach_grad()
    for _ in range(3):
        with autograd.record():
            y = net(x)
        autograd.backward(y)
        assert x.grad.asnumpy().tolist() == [1, 1, 1]
    assert True in native


def test_an_output_that_first_gets_a_gradient_after_the_weights_have_changed(native):
    def heads(F, x, first, second):
        hidden = F.tanh(x * first)
        return hidden * hidden, F.exp(hidden) * second

    found = []
    for net in gluon.nn.HybridLambda(heads), hybridized(heads):
        arrays = [nd.array([0.5, -1]), nd.array([1, 2]), nd.array([3, 4])]
        for array in arrays:
            array.attach_grad()
        for output in 0, 0, 1:
            with autograd.record():
                results = net(*arrays)
            arrays[1] += 1
            results[output].backward()
        found.append([array.grad.asnumpy() for array in arrays])
    assert_allclose(*found, rtol=1e-4)
    assert native == [True] * 4


def test_compiling_does_not_rewind_the_draws_of_other_threads(native, monkeypatch):
    drawn, lower = [], Lowering._any_node

    def meanwhile(*arguments):
        drawn.append(nd.random.uniform().asscalar())
        return lower(*arguments)

    monkeypatch.setattr(Lowering, "_any_node", meanwhile)
    assert hybridized(lambda F, x: x * 2 + F.random.uniform(shape=1))(nd.zeros(1)).asscalar() not in drawn
    assert drawn and native == [True]


def test_an_outlier_stays_in_its_windows(native):
    rng = np.random.RandomState(0)
    x, weight = nd.array(rng.randn(1, 32, 24, 24)), nd.array(rng.randn(32, 32, 3, 3) / 17)

    def layer(F, x, weight):
        return F.Convolution(x, weight, kernel=(3, 3), num_filter=32, no_bias=True)

    net = hybridized(layer)
    net(x, weight)
    x[0, 0, 9, 9] = -1e9
    assert_allclose(net(x, weight).asnumpy(), layer(nd, x, weight).asnumpy(), rtol=1e-4, atol=1e-4)
    assert native == [True, False]


def test_a_signal_during_a_kernel_is_not_lost(native, monkeypatch):
    net, run = hybridized(lambda F, x: F.cumsum(x * 2) + 1), tables.run
    net(nd.ones(3))

    def expire(*_):
        raise TimeoutError

    def signalled(bases, rows):
        try:
            # Both in one call from C, so that the handler can first run in the table's callback.
            list(
                map(operator.call, [partial(kill, os.getpid(), signal.SIGUSR1), partial(tables._runner(), bases, rows)])
            )
        finally:
            monkeypatch.setattr(tables, "run", run)

    kill, before = ctypes.CDLL(None).kill, signal.signal(signal.SIGUSR1, expire)
    monkeypatch.setattr(tables, "run", signalled)
    try:
        with pytest.raises(TimeoutError):
            net(nd.ones(3))
    finally:
        signal.signal(signal.SIGUSR1, before)


def test_a_slow_call_with_old_weights_leaves_nothing_behind(native, monkeypatch):
    net, x, run = gluon.nn.Dense(40, in_units=40), nd.ones((8, 40)), Executable._run
    net.initialize("ones")
    net.hybridize()

    def overtaken(self, work, *arguments):
        result = run(self, work, *arguments)
        if work is self._ahead:  # as if another thread now stored new weights, and made a call
            monkeypatch.setattr(Executable, "_run", run)
            net.weight.set_data(nd.full((40, 40), 2))
            net(x)
        return result

    monkeypatch.setattr(Executable, "_run", overtaken)
    net(x)
    assert (net(x).asnumpy() == 80).all()


def test_shapes_of_a_like_size_share_their_arenas():
    first, second = leases.lessor("test", 70_000), leases.lessor("test", 100_000)
    address = first().address
    assert second().address == address
    del first, second
    gc.collect()
    assert not any(purpose == "test" for purpose, _ in leases._pools)


@pytest.mark.parametrize("seed", range(20))
def test_buffers_that_live_at_one_time_never_overlap(seed):
    rng, scratch = np.random.RandomState(seed), Buffer(0)
    sizes = rng.choice([100, 2**16, 3 * 2**16, 2**18, 2**19 + 64], 60).tolist()
    spans = {Buffer(size): [start, start + rng.randint(8)] for start, size in enumerate(sizes)}
    arenas._reuse(spans, scratch)
    for (a, (_, last)), (b, (first, _)) in itertools.combinations(spans.items(), 2):
        assert last < first or a.offset + a.size <= b.offset or b.offset + b.size <= a.offset
    assert max(x.offset + x.size for x in spans) <= scratch.size < sum(sizes) / 2


@pytest.mark.parametrize("reader", ["head", "input", "twin"])
def test_a_gradient_is_not_written_over_while_it_is_read(reader, native):
    found = []
    for active in (False, True):
        net = gluon.nn.HybridLambda(lambda F, w, v, x: F.dot(F.dot(w, x), w) + v * x)
        net.hybridize(active)
        w, v, x = (nd.array(np.random.RandomState(seed).randn(20, 20)) for seed in range(3))
        grads = [x * 2] * 2 if reader == "twin" else [x * 2, x * 3]
        autograd.mark_variables([w, v], grads)
        with autograd.record():
            y = net(w, v, w.grad if reader == "input" else x)
        y.backward(w.grad if reader == "head" else None)
        found.append([w.grad.asnumpy(), v.grad.asnumpy()])
    assert_allclose(*found, atol=1e-3)
    assert native == [True, True]


def test_a_block_that_is_applied_twice_gets_the_sum_of_its_gradients(native):
    net, w = hybridized(lambda F, x, w: x * w + 1), nd.array([2, 3])
    w.attach_grad()
    with autograd.record():
        y = net(net(nd.array([5, 7]), w), w)
    y.backward()
    assert w.grad.asnumpy().tolist() == [21, 43] and native == [True] * 4


def test_a_large_results_memory_is_used_again_only_once_nothing_has_it():
    allocate = leases.allocator(Layout(torch.float32, (2**18 + 3,), (1,)))
    holders = [allocate()[5:], allocate().numpy(), expose(allocate()).data_ptr()]
    taken = {holders[0].data_ptr() - 20, holders[1].ctypes.data, holders[2]}
    address = allocate().data_ptr()
    assert len(taken | {address}) == 4
    assert allocate().data_ptr() == address


def test_a_result_is_not_overwritten_while_only_its_storage_is_kept():
    allocate = leases.allocator(Layout(torch.float32, (2**18 + 5,), (1,)))
    storage = allocate().untyped_storage()
    assert allocate().data_ptr() != storage.data_ptr()
