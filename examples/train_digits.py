"""Train a small CNN, with an activation written in Python, on handwritten digits; then export it and load it again.

The data is scikit-learn's copy of the UCI "Optical Recognition of Handwritten Digits" set (Alpaydin and Kaynak).
"""

import argparse
import os
import tempfile

import numpy as np
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from tqdm import trange

import mxnet as mx
from mxnet import autograd, gluon, nd
from mxnet.gluon import nn

BATCH = 32


class Swish(mx.operator.CustomOp):
    """x * sigmoid(x), with its gradient written by hand."""

    def forward(self, is_train, req, in_data, out_data, aux):
        self.assign(out_data[0], req[0], in_data[0] * nd.sigmoid(in_data[0]))

    def backward(self, req, out_grad, in_data, out_data, in_grad, aux):
        gate = nd.sigmoid(in_data[0])
        self.assign(in_grad[0], req[0], out_grad[0] * (gate + out_data[0] * (1 - gate)))


@mx.operator.register("swish")
class SwishProp(mx.operator.CustomOpProp):
    def create_operator(self, ctx, shapes, dtypes):
        return Swish()


class Classifier(gluon.HybridBlock):
    def __init__(self):
        super().__init__()
        with self.name_scope():
            self.features = nn.HybridSequential()
            for channels in (32, 64):
                self.features.add(nn.Conv2D(channels, 3, padding=1), nn.BatchNorm(), nn.Activation("relu"))
            self.features.add(nn.MaxPool2D(2), nn.Dense(128))
            self.dropout = nn.Dropout(0.3)
            self.scores = nn.Dense(10)

    def hybrid_forward(self, F, images):
        return self.scores(self.dropout(F.Custom(self.features(images), op_type="swish")))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=12)
    epochs = parser.parse_args().epochs
    mx.random.seed(0)
    np.random.seed(0)
    digits = load_digits()
    images, labels = digits.images[:, None].astype("float32") / 16, digits.target.astype("float32")
    train_x, test_x, train_y, test_y = train_test_split(images, labels, test_size=0.2, random_state=0)
    batches = gluon.data.DataLoader(gluon.data.ArrayDataset(train_x, train_y), BATCH, shuffle=True)

    net = Classifier()
    net.initialize(mx.init.Xavier())
    net.hybridize()
    trainer = gluon.Trainer(net.collect_params(), "adam", {"learning_rate": 0.002})
    cross_entropy = gluon.loss.SoftmaxCrossEntropyLoss()

    progress = trange(epochs, desc="training", unit="epoch")
    for epoch in progress:
        trainer.set_learning_rate(0.002 * (1 - epoch / epochs))
        total = 0.0
        for x, y in batches:
            with autograd.record():
                loss = cross_entropy(net(x), y)
            loss.backward()
            trainer.step(len(x))
            total += loss.sum().asscalar()
        progress.set_postfix(loss=f"{total / len(train_x):.4f}")

    scores = net(nd.array(test_x)).asnumpy()
    accuracy = (scores.argmax(axis=1) == test_y).mean()
    print(f"accuracy on {len(test_y)} held-out digits: {accuracy:.1%}")

    with tempfile.TemporaryDirectory() as folder:
        prefix = os.path.join(folder, "digits")
        net.export(prefix)
        reloaded = gluon.SymbolBlock.imports(f"{prefix}-symbol.json", ["data"], f"{prefix}-0000.params")
    again = reloaded(nd.array(test_x)).asnumpy()
    matching = (again.argmax(axis=1) == scores.argmax(axis=1)).sum()
    print(f"exported and reloaded: {matching} of {len(test_y)} predictions match", end=", ")
    print(f"largest difference in a score {np.abs(again - scores).max():.1e}")
    if accuracy < 0.97 or matching < len(test_y):
        raise SystemExit("the model is worse than it should be")


if __name__ == "__main__":
    main()
