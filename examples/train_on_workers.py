"""Train one model on several workers, and carry on from the last checkpoint after a failure.

torchrun --nproc-per-node 2 --max-restarts 3 examples/train_on_workers.py
"""

import argparse
import os
from pathlib import Path

import numpy as np

import mxnet as mx
from mxnet import autograd, gluon
from mxnet.gluon import nn

BATCH = 64  # over all workers


def rings(count=1024):
    """Points, and whether each lies outside a circle."""
    points = np.random.default_rng(0).normal(size=(count, 2)).astype("float32")
    return gluon.data.ArrayDataset(points, (np.hypot(*points.T) > 1.2).astype("float32"))


def train(folder, epochs):
    store = mx.kv.create("dist_sync")
    mx.random.seed(store.rank)  # the weights differ only until the trainer hands out worker 0's
    np.random.seed(store.rank)
    ctx = mx.gpu(int(os.environ.get("LOCAL_RANK", 0))) if mx.context.num_gpus() else mx.cpu()
    # Every worker must take the same number of steps.
    data = rings()
    share = data.shard(store.num_workers, store.rank).take(len(data) // store.num_workers)
    loader = gluon.data.DataLoader(share, BATCH // store.num_workers, shuffle=True)

    net = nn.HybridSequential()
    net.add(
        nn.Dense(32), gluon.contrib.nn.SyncBatchNorm(num_devices=store.num_workers), nn.Activation("relu"), nn.Dense(2)
    )
    net.initialize(mx.init.Xavier(), ctx)
    net.hybridize()
    trainer = gluon.Trainer(net.collect_params(), "adam", {"learning_rate": 0.02}, kvstore=store)

    done = max((int(file.stem) for file in folder.glob("*.params")), default=0)
    if done:
        net.load_parameters(folder / f"{done}.params", ctx)
        trainer.load_states(folder / f"{done}.states")

    loss, accuracy = gluon.loss.SoftmaxCrossEntropyLoss(), mx.metric.Accuracy()
    for epoch in range(done + 1, epochs + 1):
        accuracy.reset()
        for points, labels in loader:
            points, labels = points.as_in_context(ctx), labels.as_in_context(ctx)
            with autograd.record():
                scores = net(points)
                losses = loss(scores, labels)
            losses.backward()
            trainer.step(len(points) * store.num_workers)
            accuracy.update(labels, scores)
        if store.rank == 0:
            folder.mkdir(parents=True, exist_ok=True)
            trainer.save_states(folder / f"{epoch}.states")
            net.save_parameters(folder / f"{epoch}.params")  # last, as it marks the checkpoint as whole
            print(f"epoch {epoch}: accuracy {accuracy.get()[1]:.3f}")
    return accuracy.get()[1]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "--folder", type=Path, default="checkpoints", help="for the checkpoints; all workers must see it"
    )
    parser.add_argument("--epochs", type=int, default=4)
    train(**vars(parser.parse_args()))
