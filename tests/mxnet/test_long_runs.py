"""What a long run meets: other threads, Ctrl-C, a kill, and ever new shapes."""

import gc
import multiprocessing
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from blocks import Of, Traced

import mxnet as mx
from mixtape.compile import program
from mxnet import autograd, nd
from mxnet.gluon import nn

STYLES = pytest.mark.parametrize("kind", [Of, Traced])


@STYLES
def test_another_thread_sees_neither_a_trace_nor_a_name_scope(kind):
    seen = []

    def elsewhere():
        seen.append((nn.Dense(1, prefix="own_").prefix, (nd.ones(1) + 1).asscalar(), autograd.is_recording()))

    def body(net, F, x):
        with net.name_scope():
            thread = threading.Thread(target=elsewhere)
            thread.start()
            thread.join()
        return x * 2

    net = kind(body)
    net.hybridize()
    with autograd.record():
        assert [net(nd.ones(1)).asscalar() for _ in range(2)] == [2, 2]
    assert seen == [("own_", 2, False)]  # once, so the read of a value over there did not spoil the graph


@STYLES
def test_threads_may_call_one_block_with_shapes_and_modes_of_their_own(kind):
    net = kind(lambda net, F, x: net.dropout(x) * 2, dropout=nn.Dropout(0.5))
    net.hybridize()

    def values(size):
        with autograd.pause(train_mode=size % 2):
            return set(net(nd.ones(100 + size)).asnumpy())

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(values, range(100))) == [{2}, {0, 4}] * 50


@STYLES
def test_a_block_works_after_an_interrupt_in_its_first_call(kind):
    interrupts = [KeyboardInterrupt]

    def step(row, state):
        if interrupts:
            raise interrupts.pop()
        return row, state + row

    net = kind(lambda net, F, x: F.contrib.foreach(step, x, F.zeros(1))[1])
    net.hybridize()
    with pytest.raises(KeyboardInterrupt), autograd.record():
        net(nd.ones(3))
    assert (net(nd.ones(3)).asscalar(), autograd.is_recording(), nn.Dense(1).prefix) == (3, False, "dense0_")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_process_that_dies_while_saving_leaves_the_earlier_file(tmp_path):
    def die_while_saving():
        os.fsync = lambda descriptor: os._exit(9)
        nd.save(tmp_path / "p", [nd.zeros(1)])

    nd.save(tmp_path / "p", [nd.ones(1)])
    process = multiprocessing.get_context("fork").Process(target=die_while_saving)
    process.start()
    process.join()
    assert (process.exitcode, nd.load(tmp_path / "p")[0].asscalar()) == (9, 1)


@STYLES
def test_a_new_shape_at_every_step_leaves_nothing_behind(kind, monkeypatch):
    monkeypatch.setattr(program, "MAX_SLOTS", 64)
    net = kind(lambda net, F, x: net.dense(x), dense=nn.Dense(1, in_units=1))
    net.initialize()
    net.hybridize()
    trainer = mx.gluon.Trainer(net.collect_params(), "adam")

    def objects_after(sizes):
        for size in sizes:
            with autograd.record():
                net(nd.array([[1.0]] * size)).backward()
            trainer.step(size)
        gc.collect()
        return len(gc.get_objects())

    settled = objects_after(range(1, 100))
    assert objects_after(range(100, 300)) < settled + 100


def add_a_gradient(x):
    with autograd.record():
        y = x * 1
    y.backward()


def add_to_rows(x):
    x[:2] += 1
    x[2:] += 1


@pytest.mark.parametrize(
    "update",
    [
        lambda x: x.__iadd__(1),
        lambda x: x.as_np_ndarray().__isub__(mx.np.array(-1, dtype="int32")),
        lambda x: nd.broadcast_add(x, nd.ones(1), out=x),
        lambda x: nd.sgd_update(x, -nd.ones_like(x), lr=1, out=x),
        add_to_rows,
        add_a_gradient,
    ],
)
def test_threads_lose_none_of_each_others_updates(update):
    x = nd.zeros((4, 20_000))
    x.attach_grad("add")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(update, [x] * 400))
    assert set((x + x.grad).asnumpy().flat) == {400}


@STYLES
def test_a_small_result_holds_no_larger_buffer(kind):
    net = kind(lambda _, F, x: F.slice_axis(x + 1, axis=0, begin=-1, end=None))
    net.hybridize()
    x = nd.ones((100, 4))
    for result in (net(x), net(x), nd.topk(x.flatten().T, k=100, ret_typ="value")[:1].copy(), nd.split(x, 2, 0)[0]):
        assert result._tensor.untyped_storage().nbytes() == result.size * 4
