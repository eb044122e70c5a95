"""Programs that give the same result on one worker and on several, and the worker that runs them under torchrun.

A program takes a store's name, and ``mine``, which picks this worker's rows of a batch.
"""

import os
import pickle
import runpy
import signal
import sys
import time
from pathlib import Path
from unittest import mock

import numpy as np
from blocks import Of, Traced
from torch import distributed as dist

import mxnet as mx
from mixtape.system import distributed
from mxnet import amp, autograd, gluon, nd
from mxnet.gluon import nn

RANK = int(os.environ.get("RANK", 0))
MOMENTUM = {"learning_rate": 0.1, "momentum": 0.9}
PROGRAMS = {}


def program(function):
    PROGRAMS[function.__name__] = function
    return function


def batch(step, *shape):
    return np.random.default_rng(step).normal(size=(8, *shape)).astype("float32")


def made(net, ctx=None):
    mx.random.seed(RANK)  # each worker starts elsewhere
    net.initialize(mx.init.Xavier(), ctx)
    return net


def stacked(*layers):
    net = nn.HybridSequential()
    net.add(*layers)
    return net


def mlp():
    return stacked(nn.Dense(4, "tanh", in_units=3), nn.Dense(2))  # the second waits for its shape


def weights(net):
    return [param._arrays()[0].asnumpy() for param in net.collect_params().values()]


def backward(net, x):
    with autograd.record():
        loss = (net(x if isinstance(x, nd.NDArray) else nd.array(x)) - 1).square()
    loss.backward()


def trained(net, store, batches, optimizer="sgd", options=MOMENTUM, **arguments):
    trainer = gluon.Trainer(net.collect_params(), optimizer, options, store, **arguments)
    for x in batches:
        backward(net, x)
        trainer.step(8)
    return weights(net)


@program
def dense(store, mine):
    return trained(made(mlp()), store, [mine(batch(step, 3)) for step in range(3)])


@program
def two_contexts_each_and_clipping(store, mine):
    contexts = [mx.cpu(0), mx.cpu(1)]
    net = made(mlp(), contexts)
    trainer = gluon.Trainer(net.collect_params(), "adam", kvstore=store, update_on_kvstore=False)
    for step in range(3):
        for part in gluon.utils.split_and_load(mine(batch(step, 3)), contexts):
            backward(net, part)
        trainer.allreduce_grads()
        for ctx in contexts:
            gluon.utils.clip_global_norm([param.grad(ctx) for param in net.collect_params().values()], 1)
        trainer.update(8)
    return [param.data(ctx).asnumpy() for param in net.collect_params().values() for ctx in contexts]


@program
def sparse_gradients(store, mine):
    net = made(stacked(nn.Embedding(50, 3, sparse_grad=True), nn.Dense(2)))
    rows = [[1, 1, 1, 1, 1, 7, 9, 30], [2, 3, 4, 5, 49, 49, 0, 2]]
    # With weight decay, a row that a dense gradient would touch shows.
    return trained(net, store, map(mine, np.array(rows)), options={**MOMENTUM, "wd": 0.1, "lazy_update": True})


@program
def sparse_weights(store, mine):
    net = made(gluon.contrib.nn.SparseEmbedding(50, 3))
    return trained(net, store, map(mine, np.arange(16).reshape(2, 8) * 7 % 11), "adagrad", {})


@program
def a_branch_that_one_worker_takes(store, mine):
    net = made(stacked(*[nn.Dense(2, in_units=3) for _ in range(3)]))
    trainer = gluon.Trainer(net.collect_params(), "sgd", {**MOMENTUM, "wd": 0.1}, store)
    for step in range(2):
        for layer in set(mine(np.arange(8) // 4 ^ step)):
            backward(net[int(layer)], batch(layer, 3))
        trainer.step(8, ignore_stale_grad=True)
    return weights(net)


@program
def batch_norm(store, mine):
    found = []
    for style in (None, Of, Traced):
        norm = nn.BatchNorm() if store == "local" else gluon.contrib.nn.SyncBatchNorm(num_devices=2)
        net = stacked(nn.Conv1D(3, 2, use_bias=False), norm, nn.Activation("tanh"), nn.Dense(2))
        if style:
            net = style(lambda block, F, x: block.net(x), net=net)
            net.hybridize()
        # Of unequal sizes, and in the last step only one worker has a shape that it has not seen.
        batches = [mine(batch(0, 2, 4) + 3, 3), mine(batch(1, 2, 4)[:7], 3)]
        found += trained(made(net), store, batches)
    return found


@program
def batch_norm_on_two_contexts_of_each_worker(store, mine):
    contexts = [mx.cpu(0)] if store == "local" else [mx.cpu(0), mx.cpu(1)]
    norm = nn.BatchNorm(in_channels=2) if store == "local" else gluon.contrib.nn.SyncBatchNorm(2)
    norm.initialize(ctx=contexts)
    trainer = gluon.Trainer(norm.collect_params(), "sgd", kvstore=store)
    with mx.autograd.record():
        losses = [norm(x).exp() for x in gluon.utils.split_and_load(mine(batch(0, 2, 4)), contexts)]
    mx.autograd.backward(losses)
    trainer.step(8)
    return [p.data(contexts[0]).asnumpy() for p in norm.collect_params().values()]


@program
def an_overflow_on_one_worker(store, mine):
    net, batches = made(mlp()), [batch(step, 3) for step in range(3)]
    batches[1][-1] = np.nan
    trainer = gluon.Trainer(net.collect_params(), "sgd", MOMENTUM, store)
    amp.init()
    amp.init_trainer(trainer)
    amp.disable()  # float16 would round a part and the whole differently
    for x in batches:
        with autograd.record(), amp.scale_loss(net(nd.array(mine(x))).square(), trainer) as scaled:
            scaled.backward()
        trainer.step(8)
    return [*weights(net), trainer._amp_loss_scaler.loss_scale, trainer.optimizer.num_update]


def fitted(symbol, store, data, labels):
    size = sum(map(len, labels)) // len(labels)
    joined = nd.array(np.concatenate(data))
    rows = joined.tostype("csr") if symbol.attr_dict().get("data") else joined
    module = mx.mod.Module(mx.sym.SoftmaxOutput(symbol, name="softmax"))
    mx.random.seed(RANK)
    batches = mx.io.NDArrayIter(rows, np.concatenate(labels), size, last_batch_handle="discard")
    module.fit(batches, num_epoch=2, kvstore=store, optimizer_params=MOMENTUM, initializer=mx.init.Xavier())
    return [array.asnumpy() for array in module.get_params()[0].values()]


@program
def module(store, mine):
    hidden = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=4).tanh()
    data = [mine(batch(step, 3)) for step in range(2)]
    return fitted(mx.sym.FullyConnected(hidden, num_hidden=2), store, data, [x[:, 0] > 0 for x in data])


@program
def sparse_module(store, mine):
    weight = mx.sym.var("weight", shape=(30, 2), stype="row_sparse")
    data = [mine(batch(step, 30) > 1.5) for step in range(2)]
    return fitted(mx.sym.sparse.dot(mx.sym.var("data", stype="csr"), weight), store, data, [x[:, 0] for x in data])


@program
def the_store_itself(store, mine):
    store = mx.kv.create(store)
    store.init(["half", "rows", "empty"], [nd.full(2, RANK + 1, dtype="float16"), *[nd.zeros((8, 2))] * 2])
    first, half, rows = nd.zeros(2), nd.zeros(2), nd.zeros((8, 2), stype="row_sparse")
    store.pull("half", first)
    store.set_optimizer(mx.optimizer.SGD(learning_rate=1, multi_precision=True))
    own = mine(np.arange(8))
    held = own[own > 5]  # none on worker 0
    sparse = nd.sparse.row_sparse_array((np.ones((len(held), 2)), held), shape=(8, 2))
    store.push(["half", "rows", "empty"], [nd.full(2, own.sum(), dtype="float16"), sparse, rows])
    store._barrier()
    store.pull("half", half)
    store.row_sparse_pull("rows", rows, row_ids=nd.array([7, 0]))
    return [first.asnumpy(), half.asnumpy(), rows.asnumpy()]


def resumable(store, mine, folder, before_step=lambda step: None):
    net, done = made(mlp()), len(list(folder.glob("*.params")))
    trainer = gluon.Trainer(net.collect_params(), "adam", {"learning_rate": 0.1}, store)
    if done:
        net.load_parameters(folder / f"{done - 1}.params")
        trainer.load_states(folder / f"{done - 1}.states")
    for step in range(done, 5):
        before_step(step)
        backward(net, mine(batch(step, 3)))
        trainer.step(8)
        if RANK == 0:
            trainer.save_states(folder / f"{step}.states")
            net.save_parameters(folder / f"{step}.params")
    return done, weights(net)


def my_rows(values, cut=4):
    return values[cut:] if RANK else values[:cut]


def failure(action):
    """Return the error's text, and the seconds until it came."""
    start = time.monotonic()
    try:
        action()
    except mx.MXNetError as error:
        return str(error), time.monotonic() - start


def first_life(folder):
    def die(step):
        if (RANK, step) == (1, 3):
            os.kill(os.getpid(), signal.SIGKILL)

    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # or torchrun would end the survivor before it notices
    (folder / "survivor").write_bytes(pickle.dumps(failure(lambda: resumable("dist_sync", my_rows, folder, die))))
    sys.exit(1)


def messages(store):
    """List the elements in each message of a step with 41 small arrays and a table of 100,000 rows."""
    net = made(stacked(nn.Embedding(100_000, 4, sparse_grad=True), *[nn.Dense(4) for _ in range(20)]))
    trainer, sizes = gluon.Trainer(net.collect_params(), "sgd", kvstore=store), {"all_reduce": [], "all_gather": []}

    def spy(name, real):
        return lambda *args, **options: (sizes[name].append(args[-1].numel()), real(*args, **options))[1]

    with mock.patch.object(distributed, "BUCKET_BYTES", 1000):
        for step in range(2):
            backward(net, [RANK, 99_999])
            with mock.patch.multiple(dist, **{name: spy(name, getattr(dist, name)) for name in sizes}):
                trainer.step(4)
            if not step:  # which also fills the store
                sizes["all_reduce"].clear(), sizes["all_gather"].clear()
    return sizes


def noisy():
    """Train with SGLD in each way that there is, from different seeds."""
    batches = [my_rows(batch(step, 3)) for step in range(2)]
    found = [
        trained(made(mlp()), "dist_sync", batches, "sgld", {}, update_on_kvstore=choice)[0] for choice in (None, False)
    ]
    model = mx.mod.Module(mx.sym.SoftmaxOutput(mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=2), name="softmax"))
    model.fit(mx.io.NDArrayIter(batches[0], np.zeros(4), 4), num_epoch=2, kvstore="dist_sync", optimizer="sgld")
    store, steps = mx.kv.create("dist_sync"), [nd.zeros(3), nd.zeros(3)]
    store.init(0, nd.zeros(3))
    store.set_optimizer(mx.optimizer.SGLD())
    for out in steps:
        store.pushpull(0, nd.zeros(3), out)
    arrays = [*model.get_params()[0].values(), steps[0], steps[1] - steps[0], nd.random.normal(shape=3)]
    return found + [array.asnumpy() for array in arrays]


def update_alone():
    net = made(mlp())
    trainer = gluon.Trainer(net.collect_params(), "sgd", kvstore="dist_sync")
    backward(net, my_rows(batch(0, 3)))
    trainer.update(8)


def second_life(folder):
    results = {"resumed": resumable("dist_sync", my_rows, folder)}
    for number, (name, function) in enumerate(PROGRAMS.items()):
        results[name] = function(("dist_sync", "dist_device_sync", "nccl")[number % 3], my_rows)
    results["module over nccl"] = module("nccl", my_rows)
    results["noisy"], results["update alone"] = noisy(), failure(update_alone)

    store = mx.kv.create("dist_sync")
    results["place"], results["messages"] = (store.rank, store.num_workers), messages(store)
    results["out of step"] = failure(lambda: store.init(999, nd.ones(2 + RANK)))
    rows = mx.io.CSVIter(
        data_csv=str(folder / "rows.csv"), data_shape=(1,), batch_size=2, num_parts=2, part_index=store.rank
    )
    results["share"] = [value for part in rows for value in part.data[0].asnumpy().ravel()]

    example = runpy.run_path(Path(__file__).parents[2] / "examples" / "train_on_workers.py")["train"]
    for epochs in (1, 2):
        results["example"] = example(folder / "example", epochs)
        store._barrier()

    dist.destroy_process_group()
    os.environ.update(MIXTAPE_DIST_TIMEOUT="3", TORCHELASTIC_RESTART_COUNT="once more")
    store = mx.kv.create("dist_sync")
    results["stalled"] = None if RANK else failure(store._barrier)
    (folder / f"results{RANK}").write_bytes(pickle.dumps(results))
    while not (folder / "results0").exists():  # alive, and silent
        time.sleep(0.1)


if __name__ == "__main__":
    (first_life if os.environ["TORCHELASTIC_RESTART_COUNT"] == "0" else second_life)(Path(sys.argv[1]))
