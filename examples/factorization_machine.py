"""A factorization machine that learns which users like which items, among 100,000 one-hot features.

The batches are CSR and the gradients row-sparse, so a step touches only the features in its batch.
"""

import numpy as np

import mxnet as mx
from mxnet import autograd, gluon

FEATURES, FACTORS, BATCH = 100_000, 4, 250


def make_ratings(count, users=100, items=100):
    """Draw pairs of a user and an item, and whether their hidden tastes match. No linear model can tell that."""
    columns = np.sort(np.random.choice(FEATURES, users + items, replace=False))
    tastes = np.random.randn(users + items, 2)
    pairs = np.stack([np.random.randint(users, size=count), users + np.random.randint(items, size=count)], axis=1)
    parts = np.ones(2 * count, "float32"), columns[pairs].ravel(), 2 * np.arange(count + 1)
    liked = tastes[pairs].prod(axis=1).sum(axis=1) > 0
    return mx.nd.sparse.csr_matrix(parts, shape=(count, FEATURES)), mx.nd.array(liked)


class FactorizationMachine(gluon.Block):
    def __init__(self):
        super().__init__()
        self.bias = gluon.Parameter("bias", shape=(1,), init="zeros")
        self.linear = gluon.Parameter("linear", shape=(FEATURES, 1), init="zeros", grad_stype="row_sparse")
        self.factors = gluon.Parameter(
            "factors", shape=(FEATURES, FACTORS), stype="row_sparse", grad_stype="row_sparse"
        )

    def forward(self, x):
        factors = self.factors.row_sparse_data(x.indices)
        # All products of two features: the square of the sum, less the sum of the squares.
        pairs = mx.nd.dot(x, factors).square() - mx.nd.dot(x.square(), factors.square())
        return self.bias.data() + mx.nd.dot(x, self.linear.data())[:, 0] + pairs.sum(axis=1) / 2


np.random.seed(0)
mx.random.seed(0)
data, labels = make_ratings(6000)
net = FactorizationMachine()
net.initialize(mx.init.Normal(0.1))
trainer = gluon.Trainer(net.collect_params(), "adam", {"learning_rate": 0.05, "lazy_update": True})
loss_function = gluon.loss.SigmoidBinaryCrossEntropyLoss()

for epoch in range(5):
    for start in range(0, 5000, BATCH):
        with autograd.record():
            loss = loss_function(net(data[start : start + BATCH]), labels[start : start + BATCH])
        loss.backward()
        trainer.step(BATCH)
    accuracy = ((net(data[5000:]) > 0) == labels[5000:]).mean().asscalar()
    print(f"epoch {epoch}: held-out accuracy {accuracy:.3f}")
print(f"the last step changed {len(net.factors.grad().indices)} of {FEATURES} rows")
