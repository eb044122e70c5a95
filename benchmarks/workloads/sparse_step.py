"""A training step with lazy Adam: a 1,024 x 1,000,000 CSR batch, 40 values a row, times a weight 16 wide."""

import itertools

import numpy as np

ORIGINAL = "mxnet"
ROWS, VALUES_A_ROW, WIDTH = 1024, 40, 16


def batches(columns, per_row=VALUES_A_ROW):
    """Draw several batches, so that a step does not find its rows in the cache."""
    rng = np.random.RandomState(0)
    span = columns // per_row
    for _ in range(8):
        indices = rng.randint(span, size=(ROWS, per_row)) + span * np.arange(per_row)
        yield rng.rand(indices.size).astype("float32"), indices.ravel(), per_row * np.arange(ROWS + 1)


def prepare(columns=1_000_000, per_row=VALUES_A_ROW):
    import mxnet as mx

    matrices = [mx.nd.sparse.csr_matrix(parts, shape=(ROWS, columns)) for parts in batches(columns, per_row)]
    data = itertools.cycle(matrices)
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
