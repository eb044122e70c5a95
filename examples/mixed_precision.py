"""Train in half precision with loss scaling, on a GPU if there is one, and convert the result for prediction."""

import argparse

import numpy as np

import mxnet as mx
from mxnet import amp, autograd, gluon, nd
from mxnet.gluon import nn

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--dtype", choices=["float16", "bfloat16"], default="float16")
dtype = parser.parse_args().dtype
ctx = mx.gpu() if mx.context.num_gpus() else mx.cpu()
mx.random.seed(0)

# Noisy pictures with a bright row, or a bright column.
labels = np.arange(128) % 2
pictures = np.random.default_rng(0).normal(size=(128, 1, 8, 8))
pictures[labels == 0, :, 3] += 2
pictures[labels == 1, :, :, 3] += 2
pictures, labels = nd.array(pictures, ctx), nd.array(labels, ctx)

amp.init(dtype)
net = nn.HybridSequential()
net.add(nn.Conv2D(8, 3), nn.BatchNorm(), nn.Activation("relu"), nn.Dense(2))
net.initialize(mx.init.Xavier(), ctx)
net.hybridize()
trainer = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.05})
amp.init_trainer(trainer)

loss, steps = gluon.loss.SoftmaxCrossEntropyLoss(), 40
for _ in range(steps):
    with autograd.record(), amp.scale_loss(loss(net(pictures), labels), trainer) as scaled:
        autograd.backward(scaled)
    trainer.step(len(labels))
print(f"{steps - trainer.optimizer.num_update} of {steps} steps overflowed, and were skipped while the scale fell")

amp.disable()
net(pictures)
converted = amp.convert_hybrid_block(net, dtype, cast_optional_params=True)
print(f"accuracy in {dtype} on {ctx}: {(converted(pictures).argmax(1).asnumpy() == labels.asnumpy()).mean():.3f}")
