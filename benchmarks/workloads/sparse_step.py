"""A training step with lazy Adam: a 1,024 x 1,000,000 CSR batch, 40 values a row, times a weight 16 wide."""

import itertools

import numpy as np

ORIGINAL = "mxnet"
ROWS, VALUES_A_ROW, WIDTH = 1024, 40, 16


def batches(columns):
    """Draw several batches, so that a step does not find its rows in the cache."""
    rng = np.random.RandomState(0)
    span = columns // VALUES_A_ROW
    for _ in range(8):
        indices = rng.randint(span, size=(ROWS, VALUES_A_ROW)) + span * np.arange(VALUES_A_ROW)
        yield rng.rand(indices.size).astype("float32"), indices.ravel(), VALUES_A_ROW * np.arange(ROWS + 1)


def prepare(columns=1_000_000):
    import mxnet as mx

    data = itertools.cycle([mx.nd.sparse.csr_matrix(parts, shape=(ROWS, columns)) for parts in batches(columns)])
    weight = mx.nd.full((columns, WIDTH), 0.01).tostype("row_sparse")
    weight.attach_grad(stype="row_sparse")
    adam = mx.optimizer.Adam(lazy_update=True)
    state = adam.create_state(0, weight)

    def step():
        with mx.autograd.record():
            loss = mx.nd.sparse.dot(next(data), weight).square().mean()
        loss.backward()
        adam.update(0, weight, weight.grad, state)
        mx.nd.waitall()

    return step


def prepare_pytorch(columns=1_000_000):
    import torch

    data = itertools.cycle([[torch.from_numpy(part) for part in parts] for parts in batches(columns)])
    weight = torch.full((columns, WIDTH), 0.01)
    bag = torch.nn.EmbeddingBag(columns, WIDTH, mode="sum", sparse=True, include_last_offset=True, _weight=weight)
    adam = torch.optim.SparseAdam(bag.parameters())

    def step():
        values, indices, offsets = next(data)
        adam.zero_grad()
        bag(indices, offsets, values).square().mean().backward()
        adam.step()

    return step
