"""Train a Gluon block with PyTorch's DataLoader and optimizer; then fine-tune a PyTorch head on it with Gluon's."""

import numpy as np
import torch

import mixtape
import mxnet as mx
from mxnet import autograd, gluon, nd
from mxnet.gluon import nn

points = np.random.default_rng(0).normal(size=(512, 2)).astype("float32")
quadrants = (points[:, 0] > 0) * 2 + (points[:, 1] > 0)
mx.random.seed(0)
torch.manual_seed(0)

net = nn.HybridSequential()
net.add(nn.Dense(16, "relu", in_units=2), nn.Dense(4, in_units=16))
net.initialize(mx.init.Xavier())
net.hybridize()

module = mixtape.to_torch(net)
optimizer = torch.optim.Adam(module.parameters(), 0.05)
loader = torch.utils.data.DataLoader(gluon.data.ArrayDataset(nd.array(points), quadrants), 64, shuffle=True)
for _ in range(5):
    for x, y in loader:
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(module(x), y).backward()
        optimizer.step()
# The block has the same weights, with no copy.
print(f"the block, trained by PyTorch: {(net(nd.array(points)).asnumpy().argmax(1) == quadrants).mean():.3f}")

head = torch.nn.Sequential(torch.nn.Softmax(1), torch.nn.Linear(4, 2))
both, diagonal = nn.Sequential(), np.isin(quadrants, (0, 3))
both.add(net, mixtape.from_torch(head))
trainer = gluon.Trainer(both.collect_params(), "adam", {"learning_rate": 0.05})
for _ in range(60):
    with autograd.record():
        losses = gluon.loss.SoftmaxCrossEntropyLoss()(both(nd.array(points)), nd.array(diagonal))
    losses.backward()
    trainer.step(len(points))
scores = head(torch.from_dlpack(net(nd.array(points))))
print(f"the PyTorch head, trained by Gluon: {(scores.argmax(1).numpy() == diagonal).mean():.3f}")
